//! The unit as an AXI master.

use warpmesh_isa::fields::error;
use warpmesh_isa::map::{OPERAND_A, RAM_BASE, RESULT, SHARED_BASE, register};
use warpmesh_isa::{Opcode, Violation};

use crate::host::{DIM, Host, ROW_BYTES, Setup, during, small_config, transfers};

const PORTS_ONLY: Setup = Setup { latency: None, stalls: None, depth: Some(1) };

/// What main memory holds wherever a store must not write.
const UNTOUCHED: u8 = 0xA5;

/// Random bytes that make finite numbers at any alignment.
fn fill(host: &mut Host, address: u32, count: u32, rng: &mut fastrand::Rng) {
    let bytes: Vec<u8> = (0..count).map(|_| rng.u8(1..0x7F)).collect();
    host.memory.write(address, &bytes).unwrap();
}

/// Moves a tile in and out again, each side given as (address, stride), and checks every byte around it.
fn copy(host: &mut Host, from: (u32, u32), to: (u32, u32), [rows, columns]: [u32; 2], rng: &mut fastrand::Rng) {
    const MARGIN: u32 = 128;
    let mut expected = vec![UNTOUCHED; (rows * to.1 + 2 * MARGIN) as usize];
    host.memory.write(to.0 - MARGIN, &expected).unwrap();
    fill(host, from.0, rows * from.1 + 4 * columns, rng);
    for row in 0..rows {
        let bytes = host.bytes(from.0 + row * from.1, 4 * columns);
        expected[(MARGIN + row * to.1) as usize..][..bytes.len()].copy_from_slice(&bytes);
    }
    host.load_stride(0, from.1);
    host.store_stride(to.1);
    host.transfer(Opcode::Mvin, from.0, 0, [rows, columns]);
    host.transfer(Opcode::Mvout, to.0, 0, [rows, columns]);
    assert!(!host.fence().error);
    let found = host.bytes(to.0 - MARGIN, expected.len() as u32);
    assert_eq!(found, expected, "{rows} x {columns} from {from:#x?} to {to:#x?}");
}

#[test]
fn enough_reads_are_in_flight_to_hide_a_long_latency() {
    let mut host = Host::new(Setup { latency: Some(1000), ..PORTS_ONLY });
    host.multiply(8, [OPERAND_A, OPERAND_A, 0]);
    let trace = host.finish();
    let (requests, beats) = (transfers(&trace, "ar"), transfers(&trace, "r"));
    assert_eq!(beats[0] - requests[0], 1000);

    let early: Vec<u64> = requests.into_iter().filter(|&cycle| cycle < beats[0]).collect();
    let early_beats: u128 = during(&trace, "m_axi_arlen", &early).iter().map(|length| length + 1).sum();
    assert!(early_beats * u128::from(small_config().axi_bytes) >= 4096, "only {early_beats} beats were in flight");
}

#[test]
fn many_writes_are_in_flight() {
    let mut host = Host::new(Setup { latency: Some(1000), ..PORTS_ONLY });
    host.multiply(8, [0, 0, RESULT]);
    let trace = host.finish();
    let first_reply = transfers(&trace, "b")[0];
    let early = transfers(&trace, "aw").iter().filter(|&&cycle| cycle < first_reply).count();
    assert!(early >= 32, "only {early} bursts were in flight");
}

#[test]
fn a_row_that_crosses_4_kib_is_two_bursts() {
    let mut host = Host::new(PORTS_ONLY);
    let beat = small_config().axi_bytes;
    let (from, to) = (OPERAND_A + 4096, RESULT + 4096);
    copy(&mut host, (from - 7, 64), (to - 40, 64), [1, 16], &mut fastrand::Rng::with_seed(0));
    let trace = host.finish();
    let bursts = |channel: &str| {
        let cycles = transfers(&trace, channel);
        let [addresses, lengths] =
            ["addr", "len"].map(|port| during(&trace, &format!("m_axi_{channel}{port}"), &cycles));
        addresses.into_iter().zip(lengths).map(|(address, length)| (address as u32, length + 1)).collect::<Vec<_>>()
    };
    assert_eq!(bursts("ar"), [(from - beat, 1), (from, 2)]);
    assert_eq!(bursts("aw"), [(to - 2 * beat, 2), (to, 1)]);
}

#[test]
fn strobes_cover_exactly_the_stored_bytes() {
    let mut host = Host::new(PORTS_ONLY);
    copy(&mut host, (OPERAND_A, ROW_BYTES), (RESULT + 27, 64 + 6), [2, 3], &mut fastrand::Rng::with_seed(0));
    let trace = host.finish();
    // Twelve bytes from byte 27 of one beat, and twelve from byte 1 of another.
    assert_eq!(during(&trace, "m_axi_wstrb", &transfers(&trace, "w")), [0x1F << 27, 0x7F, 0xFFF << 1]);
}

fn tiles_of_any_shape_and_alignment_survive_stalls(is_long: bool) {
    let seeds = if is_long { 100 } else { 6 };
    for seed in 0..seeds {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut host = Host::new(Setup { latency: Some(rng.u32(1..20)), stalls: Some(seed), ..PORTS_ONLY });
        for _ in 0..25 {
            let shape = [rng.u32(1..=DIM), rng.u32(1..=small_config().max_move_columns())];
            let mut near_boundary = |base| (base + 4096 - rng.u32(..200), 4 * shape[1] + rng.u32(..40));
            copy(&mut host, near_boundary(OPERAND_A), near_boundary(RESULT), shape, rng);
        }
        host.finish();
    }
}

#[test]
fn a_bus_error_sets_error_and_the_unit_goes_on() {
    for (opcode, address, violation) in [
        (Opcode::Mvin, RAM_BASE - 2 * ROW_BYTES, Violation::BusRead),
        (Opcode::Mvin, SHARED_BASE, Violation::BusRead),
        (Opcode::Mvout, RAM_BASE - 2 * ROW_BYTES, Violation::BusWrite),
        (Opcode::Mvout, SHARED_BASE, Violation::BusWrite),
    ] {
        let mut host = Host::new(Setup { stalls: Some(address.into()), ..PORTS_ONLY });
        host.load_stride(0, ROW_BYTES);
        host.store_stride(ROW_BYTES);
        host.transfer(opcode, address, 0, [DIM, DIM]);
        assert!(host.fence().error);
        assert_eq!(error::CAUSE.get(host.read_register(register::ERROR)), violation as u64);
        assert_eq!(host.read_register(register::STATUS), 0);
        assert_eq!(host.memory.first_refusal().map(|access| access.address), Some(address));

        host.write_register(register::ERROR, 0);
        copy(&mut host, (OPERAND_A, ROW_BYTES), (RESULT, ROW_BYTES), [DIM, DIM], &mut fastrand::Rng::with_seed(0));
        host.finish();
    }
}

warpmesh_testing::tiers!(long_blocks: tiles_of_any_shape_and_alignment_survive_stalls);
