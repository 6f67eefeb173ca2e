//! The registers, the command queue, the counters and the shared-memory port.

use warpmesh_engine::Direction;
use warpmesh_engine::{MeshCycles, SharedAccess};
use warpmesh_isa::MeshState;
use warpmesh_isa::Opcode::*;

use crate::*;

#[test]
fn operands_are_kept_after_a_command_is_issued() {
    let mut unit = Bench::new("virgo-fp32");
    unit.put(B, &[5f32]);
    unit.write(register::RS2_HIGH, 0x1_0001);
    unit.write(register::RS1_LOW, B as u32);
    unit.write(register::INST, 2 << 25);
    unit.write(register::RS1_LOW, C as u32);
    unit.write(register::INST, 3 << 25 | 0x0020_B07B);
    assert_eq!(unit.get::<f32>(C, 1), [5.0]);
}

#[test]
fn a_full_queue_stalls_the_writer_and_loops_count_down_in_order() {
    let mut unit = Bench::new("virgo-attention");
    let compute = 1 << 16;
    unit.write(register::CISC, compute);
    assert_eq!([register::BUSY, register::OCCUPANCY].map(|it| unit.read(it)), [1, 1]);
    (1..20).for_each(|_| unit.write(register::CISC, compute));
    assert!(unit.cycles > 4096, "twenty loops cannot all have been queued at once");

    let mut seen = vec![unit.read(register::OCCUPANCY)];
    while unit.read(register::BUSY) == 1 {
        seen.push(unit.read(register::OCCUPANCY));
    }
    seen.push(unit.read(register::OCCUPANCY));
    seen.dedup();
    assert!(seen[0] > 8);
    assert_eq!(seen, (0..=seen[0]).rev().collect::<Vec<_>>());
}

#[test]
fn a_waiting_preload_is_not_busy_and_status_shows_who_waits() {
    let mut unit = Bench::new("virgo-fp32");
    unit.issue(Preload, tile(0, 8, 8), tile(ACC, 8, 8));
    unit.fence();
    assert!(unit.cycles < 10);
    unit.issue(Mvin, A, tile(0, 8, 8));
    unit.issue(ComputePreloaded, tile(8, 8, 8), GARBAGE);
    let status = (0..30).map(|_| unit.read(register::STATUS)).last();
    assert_eq!(status, Some(0x23));
}

#[test]
fn the_first_error_is_kept_until_it_is_cleared() {
    let mut unit = Bench::new("virgo-fp32");
    unit.write(register::CISC, 16);
    unit.write(register::CISC, 5);
    unit.issue(Mvin, A, 0);
    unit.fence();
    assert_eq!([register::ERROR, register::ERROR_INDEX].map(|it| unit.read(it)), [0x502, 3]);
    unit.write(register::ERROR, 0);
    unit.issue(Mvout, 0x100, tile(0, 1, 2));
    unit.fence();
    assert_eq!(unit.read(register::ERROR), 33);
    assert_eq!(unit.memory.first_refusal().map(|it| (it.address, it.bytes)), Some((0x100, 8)));
}

#[test]
fn the_port_sees_scratchpad_rows_as_bytes() {
    let mut unit = Bench::new("gemmini-int8");
    unit.load(3, 2, &[1i8, 2]);
    unit.fence();
    let access =
        |strobe| Requests { shared: Some(SharedAccess { line: 1, strobe, data: [7; 32] }), ..Default::default() };
    unit.tick(access(1 << 17));
    unit.tick(access(0));
    let line = (0..9).find_map(|_| unit.tick(Requests::default()).shared_data).unwrap();
    assert_eq!(line[15..19], [0, 1, 7, 0]);
    assert_eq!(unit.rows::<i8>(3, 1, 2), [1, 7]);
}

#[test]
fn counters_count_and_snapshots_stand_still() {
    let mut unit = Bench::new("gemmini-int8");
    unit.issue(Counter, 9 << 12 | 1 << 3, 0);
    unit.issue(Counter, 12 << 12 | 1 << 4 | 1 << 3, 0);
    let load = |unit: &mut Bench| {
        unit.issue(Mvin, A, tile(0, 16, 16));
        unit.fence();
    };
    load(&mut unit);
    let once = unit.issue(Counter, 1 << 2, 0);
    assert!((116..150).contains(&once), "sixteen rows and a latency of 100 took {once} cycles");
    load(&mut unit);
    assert_eq!([1 << 1, 1 << 4, 1, 0].map(|rs1| unit.issue(Counter, rs1, 0)), [once, 0, 2 * once, 0]);
}

#[test]
fn shorter_bursts_are_more_but_a_memory_that_takes_one_a_cycle_is_no_slower() {
    let [long, short] = [256, 2].map(|beats| {
        let mut unit = Bench::new(&format!("gemmini-int8 axi_bytes=4 axi_burst_beats={beats}"));
        unit.issue(Counter, 1 << 31 | 6 << 12 | 1 << 3, 0);
        unit.issue(Mvin, A, tile(0, 2, 16));
        unit.fence();
        (unit.cycles, unit.issue(Counter, 0, 0))
    });
    // The counter sums the latencies, of 100 cycles and a little, of two bursts and of four.
    assert_eq!((long.0, long.1 / 100, short.1 / 100), (short.0, 2, 4));
}

#[test]
fn skipping_quiet_cycles_is_the_same_as_ticking_through_them() {
    let run = |skips: bool| {
        let mut unit = Bench::new("gemmini-int8 dram_bytes_per_cycle=11");
        unit.issue(LoopBounds, 3 | 5 << 16 | 7 << 32, 3 | 2 << 16 | 4 << 32);
        unit.issue(LoopAddressesAb, A + 3, B);
        unit.issue(LoopAddressesDc, 0, C);
        unit.issue(LoopWs, 0, 0);
        unit.issue(Mvin, A, tile(9000, 16, 64));
        unit.issue(Mvout, C, tile(9000, 16, 64));
        let (mut mesh, mut ticks) = (MeshCycles::default(), 0);
        loop {
            let lookahead = unit.model.lookahead(&Requests::default(), &unit.memory);
            if !lookahead.busy {
                return (mesh, unit.memory.dma.moved(Direction::Read), unit.memory.dma.moved(Direction::Write), ticks);
            }
            if skips {
                // A promise ends with the memory system's next answers, which come every 100 cycles from the first on.
                let until_answers = 100 - (unit.memory.dma.now() - 1) % 100;
                mesh += unit.model.skip(lookahead.cycles.min(until_answers), &mut unit.memory);
            }
            mesh.count(unit.tick(Requests::default()).activity.mesh, 1);
            ticks += 1;
        }
    };
    let ((mesh, read, written, ticks), skipped) = (run(false), run(true));
    assert_eq!((mesh, read, written), (skipped.0, skipped.1, skipped.2));
    assert_eq!(mesh[MeshState::Busy], (3 * 16 - 3) * 2 * 4);
    assert!(skipped.3 * 20 < ticks, "{} ticks of {ticks} were left", skipped.3);
}
