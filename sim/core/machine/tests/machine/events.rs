//! What the cores tell of a run: accesses and their order, stalls, and the same under a shuffle.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use warpmesh_isa::Config;
use warpmesh_isa::map::{RESULT, SHARED_BASE, register};
use warpmesh_machine::{CoreEvent, Event, Interest, Machine, Observer, Outcome, Program, RunOptions, Stall};
use warpmesh_model::Model;

use crate::support::{RV64, assemble, link, shaped};

struct Log(Interest, Vec<(u64, CoreEvent)>);

impl Observer for Log {
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()> {
        if let Event::Core(event) = event {
            self.1.push((cycle, *event));
        }
        Ok(())
    }

    fn interest(&self) -> Interest {
        self.0
    }
}

/// Every event of a run, and the first word at [`RESULT`].
fn watch(config: &Config, elf: &[u8], shuffle: Option<u64>) -> (Outcome, Vec<(u64, CoreEvent)>, u32) {
    let mut machine = Machine::new(config, &Program::parse(elf).unwrap(), Box::new(Model::new(config))).unwrap();
    shuffle.into_iter().for_each(|seed| machine.shuffle(seed));
    let (mut log, mut result) = (Log(Interest::default(), Vec::new()), [0; 4]);
    (log.0.stalls, log.0.order) = (true, true);
    let outcome = machine.run(RunOptions::new(&mut io::sink()).max_cycles(1_000_000).observer(&mut log)).unwrap();
    assert!(outcome.is_success(), "{outcome:#?}");
    machine.read(RESULT, &mut result).unwrap();
    (outcome, log.1, u32::from_le_bytes(result))
}

/// The events of order, each as its warp, its lanes and what it says.
fn order(config: &Config, elf: &[u8]) -> Vec<String> {
    use CoreEvent::*;
    let of = |lanes: u32, row: [u32; 32]| {
        (0..32).filter(|lane| lanes >> lane & 1 != 0).map(|lane| row[lane]).collect::<Vec<_>>()
    };
    let describe = |(_, event)| {
        let (site, text) = match event {
            Access { site, kind, bytes, acquire, release, addresses, repeats, .. } => {
                let same = if repeats == 0 { String::new() } else { format!(" repeated in {repeats:b}") };
                let bits = [["", " rl"], [" aq", " aqrl"]][usize::from(acquire)][usize::from(release)];
                (site, format!("{kind:?}{bits} {bytes} {:x?}{same}", of(site.lanes, addresses)))
            }
            StackPointer { site, values } => (site, format!("sp {:x?}", of(site.lanes, values))),
            Fence { site, before, after } => (site, format!("fence {before} {after}")),
            Arrive { site, id } => (site, format!("arrive {id}")),
            Release { site, id } => (site, format!("release {id}")),
            Spawn { site, warps } => (site, format!("spawn {warps:b}")),
            Meet { site } => (site, "meet".into()),
            Enable { site, lanes } => (site, format!("enable {lanes:b}")),
            Disable { site } => (site, "disable".into()),
            WarpMask { site, warps } => (site, format!("warps {warps:b}")),
            RegisterRead { site, offset, value } => (site, format!("read {offset:x} {value}")),
            RegisterWrite { site, offset, value } => (site, format!("write {offset:x} {value}")),
            _ => return None,
        };
        Some(format!("{}/{:b} {text}", site.warp, site.lanes))
    };
    watch(config, elf, None).1.into_iter().filter_map(describe).collect()
}

#[test]
fn an_access_is_one_event_with_every_lanes_address() {
    let body = "lanes 3; li a1, 0xC0000000; slli a2, s0, 3; add a2, a2, a1; mv sp, a2; lw a2, 4(a2); sh a0, 2(sp)
        lr.w.aq a0, (a1); sc.w.rl x0, a0, (a1); li a1, SHARED; amoadd.w.aqrl a0, a0, (a1); fence rw, w; fence.i
        li a1, UNIT; addi a2, s0, 7; sw a2, 0x10(a1); csrr a0, CISC";
    let expected = [
        "0/1 meet",
        "0/1 enable 10",
        "0/11 sp [c0000000, c0000008]",
        "0/11 Load 4 [c0000004, c000000c]",
        "0/11 Store 2 [c0000002, c000000a] repeated in 10",
        "0/11 LoadReserved aq 4 [c0000000, c0000000]",
        "0/11 StoreConditional { succeeded: 1 } rl 4 [c0000000, c0000000]",
        "0/11 Amo aqrl 4 [ff000000, ff000000]",
        "0/11 fence 3 1",
        "0/11 Store 4 [ff013010, ff013010]",
        "0/1 write 10 7",
        "0/10 write 10 8",
        "0/11 read 20 0",
        "0/11 disable",
    ];
    assert_eq!(order(&shaped(1, 1, 8), &assemble(body)), expected);
}

#[test]
fn warps_and_lanes_tell_where_they_meet() {
    let body = "warps 2; barrier 3, 2; csrr a0, WARP; beqz a0, 1f; tmc x0
        1: lanes 7; csrr a0, WARP_MASK; split a1, s0; join a1; vote ANY, a0, s0; pred s0, x0";
    let expected = [
        "0/1 spawn 10",
        "1/1 arrive 3",
        "0/1 arrive 3",
        "0/1 release 3",
        "1/1 release 3",
        "1/1 disable",
        "0/1 meet",
        "0/1 enable 110",
        "0/111 warps 1",
        "0/111 meet",
        "0/111 meet",
        "0/101 disable",
        "0/10 disable",
    ];
    assert_eq!(order(&shaped(1, 2, 8), &assemble(body)), expected);
}

const HART: &str = ".option norelax; .data; .balign 8; .globl tohost; tohost: .quad 0; .text; .globl _start
    _start: li sp, 0x3000; slli sp, sp, 18; lr.d a0, (sp); sc.d a0, a0, (sp); sc.d a0, a0, (sp)
    li a1, 16 << 48 | 16 << 32; .insn r 0x7B, 3, 2, x0, sp, a1; fence; li a0, 1; sd a0, tohost, a1";

#[test]
fn the_harts_fence_sees_an_idle_unit() {
    let expected = [
        "0/1 sp [3000]",
        "0/1 sp [c0000000]",
        "0/1 LoadReserved 8 [c0000000]",
        "0/1 StoreConditional { succeeded: 1 } 8 [c0000000]",
        "0/1 StoreConditional { succeeded: 0 } 8 [c0000000]",
        &format!("0/1 read {:x} 0", register::BUSY),
        "0/1 fence 15 15",
        "0/1 Store 8 [80001000]",
    ];
    assert_eq!(order(&Config::preset("gemmini-int8").unwrap(), &link(HART, RV64)), expected);
}

/// The cycles of each cause, once it is checked that each warp's stalls and issues cover the run without overlap.
fn stalls(config: &Config, elf: &[u8], shuffle: Option<u64>) -> BTreeMap<Stall, u64> {
    let (outcome, events, _) = watch(config, elf, shuffle);
    let (mut covered, mut causes) = (BTreeMap::new(), BTreeMap::new());
    for (cycle, event) in events {
        let (warp, from, until) = match event {
            CoreEvent::Issue { core, warp, .. } => ((core, warp), cycle, cycle + 1),
            CoreEvent::Stall { core, warp, cause, from, until } => {
                *causes.entry(cause).or_default() += until - from;
                ((core, warp), from, until)
            }
            _ => continue,
        };
        assert_eq!(covered.insert(warp, until).unwrap_or(0), from, "{event:?}");
    }
    assert!(covered.values().all(|&until| until == outcome.cycles), "{covered:?}");
    let counted = outcome.clusters[0].warp_cycles.stalls();
    assert_eq!(counted.filter(|it| it.1 != 0).collect::<BTreeMap<_, _>>(), causes);
    causes
}

#[test]
fn a_wait_is_charged_to_what_ends_it() {
    let cases = [
        ("nop", Stall::Gap, 3),
        ("j 1f; 1:", Stall::Control, 9),
        ("div a0, a0, a0; mv a0, a0", Stall::Arithmetic, 36),
        ("li a1, 0xC0000000; lw a0, (a1); mv a0, a0", Stall::MainMemory, 123),
        ("li a1, 0xC0000000; lw a0, (a1); fence", Stall::Fence, 115),
        ("li a1, SHARED; lw a0, (a1); mv a0, a0", Stall::SharedMemory, 13),
        ("li a1, UNIT; lw a0, 0x20(a1); mv a0, a0", Stall::UnitRead, 13),
    ];
    for (body, cause, cycles) in cases {
        assert_eq!(stalls(&shaped(1, 1, 8), &assemble(body), None)[&cause], cycles, "{body}");
    }
    let hart = stalls(&Config::preset("gemmini-int8").unwrap(), &link(HART, RV64), None);
    assert!(hart[&Stall::Fence] > 100, "{hart:?}");
}

#[test]
fn stalls_and_issues_fill_every_warps_time() {
    let body = format!(
        "warps; lanes; li a1, {SHARED_BASE}; slli a2, s0, 5; add a1, a1, a2; .rept 4; sw a0, (a1); .endr; lw a0, (a1); fence
        la a1, cell; lw a0, (a1); mul a0, a0, a0; barrier 0, 8
        csrr a0, mhartid; bnez a0, 1f; .rept 100; command 2, {RESULT}, 8 << 48 | 8 << 32; .endr;
        1: li a1, UNIT; lw a0, 0x20(a1); bnez a0, 1b"
    );
    let mut config = shaped(2, 8, 8);
    config.dram_bytes_per_cycle = 1;
    for shuffle in [None, Some(1)] {
        let causes = stalls(&config, &assemble(&body), shuffle);
        assert!(shuffle.is_some() || causes.keys().chain([&Stall::Channel]).eq(Stall::ALL), "{causes:?}");
    }
}

#[test]
fn a_shuffle_makes_a_race_bite_repeats_exactly_and_spares_a_correct_program() {
    let config = shaped(2, 4, 2);
    let racy = assemble(&format!("warps; csrr a0, mhartid; li a1, {RESULT}; sw a0, (a1)"));
    let winners: BTreeSet<_> = (0..100).map(|seed| watch(&config, &racy, Some(seed)).2).collect();
    assert_eq!(winners.len(), 8, "each warp should sometimes store last: {winners:?}");
    assert_eq!(watch(&config, &racy, Some(7)), watch(&config, &racy, Some(7)));

    let correct = assemble(&format!(
        "warps; lanes; li a1, SHARED; sw x0, (a1); fence; barrier 0, 4; li a0, 1; amoadd.w x0, a0, (a1); fence
        barrier 0, 4; lw a0, (a1); li a1, {RESULT}; sw a0, (a1)"
    ));
    (0..10).for_each(|seed| assert_eq!(watch(&config, &correct, Some(seed)).2, 16, "seed {seed}"));
}
