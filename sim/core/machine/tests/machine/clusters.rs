//! Several clusters on one main memory.

use std::time::Duration;

use warpmesh_engine::{Engine, MainMemory, Requests, Responses};
use warpmesh_isa::map::SHARED_BASE;
use warpmesh_isa::{Config, MeshState};
use warpmesh_machine::{Error, FindingKind, Machine, Program, RunOptions};
use warpmesh_model::Model;

use crate::support::{Run, assemble, shaped};

/// The model, slowed now and then so that rounds are worth spreading over threads, and each thread at its own pace.
struct Slow(Model, Duration);

impl Engine for Slow {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        self.0.tick(requests, memory)
    }

    /// This is asked once in each turn.
    fn needs_every_tick(&self) -> bool {
        std::thread::sleep(self.1);
        false
    }
}

fn config(clusters: u32) -> Config {
    let mut config = shaped(2, 1, 2);
    config.clusters = clusters;
    config
}

fn run_on(config: &Config, threads: usize, body: &str) -> Run {
    let program = Program::parse(&assemble(body)).unwrap();
    let delay = |cluster: u32| Duration::from_micros(if threads > 1 { 90 / u64::from(cluster + 1) } else { 0 });
    let engines = (0..config.clusters).map(|it| Box::new(Slow(Model::new(config), delay(it))) as _).collect();
    let (mut machine, mut console) = (Machine::with_engines(config, &program, engines).unwrap(), Vec::new());
    let outcome = machine.run(RunOptions::new(&mut console).max_cycles(200_000).threads(threads)).unwrap();
    Run { program, machine, outcome, console: String::from_utf8(console).unwrap(), issues: Vec::new() }
}

/// Runs on one thread and on several, and insists that no trace of the difference is left.
fn run(clusters: u32, body: &str) -> Run {
    let mut alone = run_on(&config(clusters), 1, body);
    for threads in [2, 8] {
        let mut spread = run_on(&config(clusters), threads, body);
        assert_eq!((&spread.outcome, &spread.console), (&alone.outcome, &alone.console));
        assert_eq!((spread.out(32), spread.cell()), (alone.out(32), alone.cell()));
    }
    alone
}

#[test]
fn atomics_hand_out_each_ticket_once() {
    let mut run = run(8, "lanes; la a1, cell; li a2, 1; .rept 4; amoadd.w a0, a2, (a1); add s1, s1, a0; .endr; put s1");
    assert_eq!((run.cell(), run.out(32).iter().sum::<u32>()), (128, (0..128).sum()));
}

#[test]
fn a_reservation_is_lost_to_another_clusters_store() {
    let increment = "1: lr.w a0, (a1); addi a0, a0, 1; sc.w a2, a0, (a1); bnez a2, 1b";
    assert_eq!(run(3, &format!("la a1, cell; .rept 5; {increment}; .endr")).cell(), 3 * 2 * 5);
}

#[test]
fn a_spin_lock_guards_plain_accesses() {
    let body = "
        la a1, cell; addi a3, a1, 64; li a2, 1
        .rept 3
    1:  amoswap.w.aq a0, a2, (a3); bnez a0, 1b
        lw a0, (a1); addi a0, a0, 1; sw a0, (a1); fence; sw x0, (a3)
        .endr";
    assert_eq!(run(4, body).cell(), 4 * 2 * 3);
}

#[test]
fn of_two_clusters_that_store_fence_and_load_one_sees_the_other() {
    let body = "
        csrr a0, CORE; andi a1, a0, 1; bnez a1, 1f
        slli a0, a0, 1; la a1, cell; add a1, a1, a0; li a2, 1; sw a2, (a1); fence
        xori a1, a1, 4; lw a0, (a1); put a0
    1:";
    assert_ne!(run(2, body).out(8), [0; 8]);
}

#[test]
fn a_racy_program_repeats_exactly() {
    let body =
        "lanes; csrr s1, mhartid; la a1, cell; .rept 40; lw a0, (a1); add a0, a0, s1; sw a0, (a1); .endr; put a0";
    assert_ne!(run(5, body).cell(), 0);
}

#[test]
fn each_cluster_has_its_own_shared_memory_and_barriers() {
    let body = "
        li a1, SHARED; lw s1, 4(a1); csrr a0, CORE; amoadd.w x0, a0, (a1); fence
        li a2, 4; bltu a0, a2, 1f; barrier 1, 1
    1:  barrier 0, 1; lw a0, (a1); add a0, a0, s1; put a0
        .section .shared, \"aw\"; .word 0, 100";
    let mut run = run(3, body);
    assert_eq!(run.out(12), [101, 0, 101, 0, 105, 0, 105, 0, 109, 0, 109, 0]);
    assert!(matches!(run.machine.read(SHARED_BASE, &mut [0]), Err(Error::WhoseSharedMemory(3))));
}

#[test]
fn a_finding_names_its_cluster() {
    let message = |culprit: &str, kind| {
        let finding = run(3, &format!("csrr a0, CORE; li a1, 3; bne a0, a1, 2f; {culprit}; 2:")).finding();
        assert_eq!(finding.kind, kind);
        assert!(finding.message.contains("cluster 1, core 1, warp 0, lane 0"), "{finding}");
        finding.message
    };
    assert!(message("lw a0, (x0)", FindingKind::Fault).contains("matrix unit of cluster 1: idle"));
    assert!(message("command 100, 0, 0", FindingKind::BadCommand).starts_with("the matrix unit of cluster 1 refused"));
    let deadlock = message("barrier 0, 1", FindingKind::Deadlock);
    assert!(deadlock.starts_with("no thread of cluster 1 can run") && deadlock.contains("core by core: 0, 1"));

    // Another cluster might yet store what it waits for.
    let limit =
        run_on(&config(3), 1, "csrr a0, CORE; li a1, 2; bltu a0, a1, 2f; la a1, cell; 1: lw a0, (a1); beqz a0, 1b; 2:");
    let finding = limit.finding();
    assert_eq!((finding.kind, limit.outcome.cycles), (FindingKind::CycleLimit, 200_000));
    assert!(finding.message.contains("clusters 1-2, cores 0-1, warp 0, lane 0: running"), "{finding}");
}

#[test]
fn units_share_the_bandwidth_evenly_and_use_all_of_it() {
    // Core 0 of each cluster loads 200 blocks of 256 bytes, into rows that do not conflict.
    let body = "
        csrr a0, CORE; andi a0, a0, 1; bnez a0, 2f
        command 0, 0x3F800000 << 32 | 8 << 16 | 1, 32
        command 2, 0xA0000000, 8 << 48 | 8 << 32; li a0, 8; li a1, 1600
    1:  sw a0, 0x18(t6); sw t5, (t6); addi a0, a0, 8; bne a0, a1, 1b
    2:";
    for clusters in [1, 2, 8] {
        let mut config = config(clusters);
        config.dram_bytes_per_cycle = 3;
        let outcome = run_on(&config, 1, body).outcome;
        assert!(outcome.is_success(), "{outcome:#?}");
        let least = u64::from(clusters) * 200 * 256 / 3;
        assert!((least..least + 1000).contains(&outcome.cycles), "{} cycles, for {least}", outcome.cycles);
        for cluster in outcome.clusters {
            assert_eq!((cluster.traffic.dma_read, cluster.mesh_cycles.total()), (200 * 256, outcome.cycles));
            assert_eq!(cluster.mesh_cycles[MeshState::Busy], 0);
        }
    }
}

#[test]
fn a_machine_refuses_the_wrong_number_of_engines() {
    let program = Program::parse(&assemble("")).unwrap();
    let error = Machine::new(&config(2), &program, Box::new(Model::new(&config(2)))).err().unwrap();
    assert_eq!(error.to_string(), "2 clusters need as many engines, not 1");
}
