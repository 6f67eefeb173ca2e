//! Machines of several clusters.

use serde_json::Value;

use crate::support::{Folder, TINY, Warpmesh};

/// Each cluster's core 0 copies a word of shared memory to main memory, and adds its number.
const COPY: &str = "
    #include <vx_intrinsics.h>
    int out[8];
    int main(void) {
        out[vx_core_id()] = *(volatile int *)0xFF000000 + vx_core_id();
        return vx_core_id() == STATUS;
    }";

/// The report of a product that must come out right, without its one field that may vary.
fn report(folder: &Folder, arguments: &str) -> Value {
    folder.warpmesh(&format!("gemm {arguments} --report r.json")).is_exact();
    let mut report = folder.json("r.json");
    report["host_seconds"].take();
    report
}

#[test]
fn a_run_is_the_same_on_any_number_of_threads_and_however_it_is_watched() {
    let folder = Folder::new();
    let run = |options: &str| report(&folder, &format!("24x24x9 {TINY} --set clusters=3 --set cores=1 {options}"));
    let alone = run("--threads 1");
    for options in ["--threads 2", "--threads 8", "--lockstep", "--timeline t.json"] {
        assert_eq!(run(options), alone, "{options}");
    }
}

fn clusters_divide_the_work_and_the_bandwidth(is_long: bool) {
    let folder = Folder::new();
    let engines = ["--engine model", "--engine rtl"];
    for (engine, clusters) in engines.into_iter().flat_map(|it| [(it, 2), (it, if is_long { 8 } else { 4 })]) {
        let run = |options: String| report(&folder, &format!("64x64x16 {TINY} {engine} --set cores=1 {options}"));
        let cycles = |report: &Value| report["kernel_cycles"].as_u64().unwrap();
        let (one, several) = (run(String::new()), run(format!("--set clusters={clusters}")));
        assert!(4 * cycles(&several) < 3 * cycles(&one), "{several:#}");
        assert!(several["clusters"].as_array().unwrap().iter().all(|it| it["mesh_cycles"]["busy"] != 0));

        let starved = run(format!("--set clusters={clusters} --set dram_bytes_per_cycle=1"));
        let bytes = ["dma_read", "dma_written"].map(|it| starved["traffic"][it].as_u64().unwrap()).iter().sum::<u64>();
        assert!((0.98..1.25).contains(&(cycles(&starved) as f64 / bytes as f64)), "{starved:#}");
    }
}

#[test]
fn a_load_reaches_every_shared_memory_and_a_save_of_one_is_refused() {
    let folder = Folder::with("copy.c", COPY);
    folder.write("in.bin", 100u32.to_le_bytes());
    let run = "run copy.c --engine model --set clusters=3 --set cores=1 --load 0xFF000000:4=in.bin";
    folder.warpmesh(&format!("{run} -DSTATUS=9 --save out=out.bin")).succeeds();
    assert_eq!(folder.read("out.bin")[..16], [100u32, 101, 102, 0].map(u32::to_le_bytes).concat());
    folder.warpmesh(&format!("{run} -DSTATUS=2")).ends(1, &["status 1"]);
    folder.warpmesh(&format!("{run} -DSTATUS=9 --save 0xFF000000:4=s.bin")).refuses(&["its own shared memory"]);
}

#[test]
fn the_hart_has_no_clusters() {
    let folder = Folder::with("main.c", "int main(void) { return 0; }");
    folder.warpmesh("run main.c --target rv64 --engine model --set clusters=2").refuses(&["`clusters` must be 1"]);
}

#[test]
fn a_shuffled_run_depends_on_its_seed_alone() {
    let folder = Folder::new();
    let run = |options: &str| report(&folder, &format!("9x9x9 {TINY} --set clusters=2 --set cores=1 {options}"));
    let shuffled = run("--shuffle --seed 1");
    assert_eq!(run("--shuffle --seed 1 --timeline t.svg"), shuffled);
    assert_ne!(run("--shuffle --seed 2"), shuffled);
    assert_eq!(run("--seed 1"), run("--seed 2"));
}

warpmesh_testing::tiers!(long_commands: clusters_divide_the_work_and_the_bandwidth);
