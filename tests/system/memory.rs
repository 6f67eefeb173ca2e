//! The memory system, as a run shows it.

use serde_json::Value;

use crate::support::{Folder, TINY, Warpmesh, repository};

const DEVICES: [&str; 4] = ["ddr3-1600", "ddr4-3200", "lpddr4-2400", "hbm2"];

struct Figures(Value);

impl Figures {
    fn of(arguments: &str) -> Self {
        let folder = Folder::new();
        folder.link("programs", repository().join("tests/memory"));
        folder.warpmesh(&format!("{arguments} --report r.json")).succeeds();
        assert_eq!(folder.names(), ["programs", "r.json"], "{arguments}");
        let mut report = folder.json("r.json");
        report["host_seconds"].take();
        Self(report)
    }

    fn get(&self, path: &str) -> u64 {
        self.0.pointer(path).and_then(Value::as_u64).unwrap()
    }

    fn dram_bytes(&self) -> [u64; 2] {
        [self.get("/traffic/dram_read"), self.get("/traffic/dram_written")]
    }
}

#[test]
fn every_byte_of_the_cores_and_of_the_hart_pays() {
    for program in ["stream.cpp", "hart.c --target rv64"] {
        let run = Figures::of(&format!("run programs/{program} -DN=65536 --engine model --set dram_bytes_per_cycle=1"));
        let [read, written] = run.dram_bytes();
        assert!([read, written].iter().all(|bytes| (1 << 18..1 << 19).contains(bytes)), "{read} and {written}");
        assert!(run.get("/cycles") >= read + written, "{program}");
    }
}

#[test]
fn a_kernel_on_fragments_pays_for_its_result_within_its_own_cycles() {
    let run = Figures::of("gemm 64x64x8 --kernel wmma --engine model --set dram_bytes_per_cycle=1");
    assert!(run.get("/kernel_cycles") > 4 * (64 * 64 + 2 * 64 * 8));
}

/// Settings of the memory system, drawn at random.
fn random_memory(rng: &mut fastrand::Rng, has_device: bool) -> String {
    let cache = format!("--set l2_kib={} --set l1_mshrs={}", [0, 0, 16, 256][rng.usize(..4)], 1 << rng.u32(2..7));
    match has_device {
        true => format!("{cache} --set dram={} --set dram_channels={}", DEVICES[rng.usize(..4)], rng.u32(1..3)),
        false => {
            format!("{cache} --set dram_latency={} --set dram_bytes_per_cycle={}", rng.u32(1..300), rng.u32(1..20))
        }
    }
}

/// Behind a cache or a device one run in ten may stray, since one cycle can decide on either engine whether clusters
/// stay in step and share their fetches, or whether a refresh is met.
fn the_engines_agree_and_keep_within_the_bandwidth_when_cores_and_units_compete(is_long: bool) {
    let (rng, mut missed) = (&mut fastrand::Rng::with_seed(1), Vec::new());
    let cases = if is_long { 60 } else { 10 };
    for case in 0..cases {
        let (has_device, clusters) = (case % 2 == 1, rng.u32(1..=4));
        let memory = random_memory(rng, has_device);
        let run = format!("run programs/compete.c -DN={} --set clusters={clusters} {memory}", 1 << rng.u32(11..17));
        let [rtl, model] = ["rtl", "model"].map(|engine| Figures::of(&format!("{run} --engine {engine}")));
        for it in [&rtl, &model] {
            let (bytes, bandwidth) = (it.dram_bytes().iter().sum::<u64>(), it.get("/config/dram_bytes_per_cycle"));
            assert!(bytes <= bandwidth * it.get("/cycles"), "{run}");
        }
        let error = model.get("/kernel_cycles") as f64 / rtl.get("/kernel_cycles") as f64 - 1.0;
        println!("{:+.2} % {run}", 100.0 * error);
        assert!(has_device || rtl.get("/config/l2_kib") > 0 || error.abs() <= 0.03, "{run}");
        missed.extend((error.abs() > if has_device { 0.05 } else { 0.03 }).then_some((error, run)));
    }
    assert!(10 * missed.len() <= cases, "{missed:#?}");
}

warpmesh_testing::tiers!(long_memory: the_engines_agree_and_keep_within_the_bandwidth_when_cores_and_units_compete);

#[test]
fn the_engines_agree_on_what_a_device_that_holds_the_units_back_moves() {
    let run = "gemm 128x128x16 --set dram=ddr3-1600 --set clusters=8";
    let [rtl, model] = ["rtl", "model"].map(|engine| Figures::of(&format!("{run} --engine {engine}")));
    for figure in ["/kernel_cycles", "/traffic/dram_written"] {
        assert!(20 * rtl.get(figure).abs_diff(model.get(figure)) < rtl.get(figure), "{figure}");
    }
}

#[test]
fn a_store_to_part_of_a_line_does_not_bring_the_rest_into_the_l2() {
    let program = "volatile char x[1 << 16];
        int main(void) { for (int i = 0; i < 1 << 16; i += 32) x[i] = 1; for (int i = 1; i < 1 << 16; i += 32) x[i]; }";
    let folder = Folder::with("part.c", program);
    folder.warpmesh("run part.c --target rv64 --engine model --set l2_kib=1024 --report r.json").succeeds();
    assert!(folder.json("r.json")["traffic"]["dram_read"].as_u64() >= Some(1 << 16));
}

#[test]
fn the_last_write_backs_count_against_the_cycle_limit() {
    let folder = Folder::new();
    folder.link("programs", repository().join("tests/memory"));
    let run = "run programs/stream.cpp -DN=16384 --engine model --set l2_kib=1024 --set dram_bytes_per_cycle=1";
    folder
        .warpmesh(&format!("{run} --max-cycles 120000"))
        .ends(1, &["cycle-limit: the caches were still writing back"]);
}

#[test]
fn a_run_is_the_same_on_any_threads_and_whoever_watches() {
    for memory in ["dram_bytes_per_cycle=5", "dram=ddr4-3200 --set l2_kib=32"] {
        for (clusters, other) in [(3, "--threads 3"), (1, "--timeline /dev/null"), (1, "--check")] {
            let run =
                format!("run programs/compete.c -DN=4096 --engine model --set clusters={clusters} --set {memory}");
            assert_eq!(
                Figures::of(&format!("{run} --threads 1")).0,
                Figures::of(&format!("{run} {other}")).0,
                "{other}"
            );
        }
    }
}

#[test]
fn an_l2_that_holds_the_operands_fetches_them_once() {
    let run = |kib| Figures::of(&format!("gemm 192x192x192 --engine model --set l2_kib={kib}"));
    let (without, with, matrix) = (run(0), run(1024), 192 * 192 * 4);
    assert!(without.dram_bytes()[0] >= 4 * matrix && without.get("/traffic/l2_hits") == 0);
    assert!((2 * matrix..2 * matrix + 4096).contains(&with.dram_bytes()[0]) && with.dram_bytes()[1] >= matrix);
    assert!(with.get("/traffic/l2_hits") > with.get("/traffic/l2_misses") && with.get("/traffic/l2_misses") > 0);
}

#[test]
fn lockstep_passes_behind_a_cache_and_a_device() {
    Figures::of(&format!("gemm 9x20x14 {TINY} --lockstep --set dram=lpddr4-2400 --set l2_kib=1 --set clusters=2"));
}

#[test]
fn bad_settings_are_refused_by_name() {
    Folder::new().refuses_each(&[
        ("gemm 8x8x8 --set dram=ddr5", &["`dram` must be simple, ddr3-1600"]),
        ("gemm 8x8x8 --set dram=hbm2 --set dram_channels=0", &["dram_channels = 0 is refused"]),
        ("gemm 8x8x8 --set dram=hbm2 --set dram_channels=3", &["try dram_channels = 4"]),
        ("gemm 8x8x8 --set clock_mhz=0", &["clock_mhz = 0 is refused"]),
        ("gemm 8x8x8 --set l2_kib=1000000", &["l2_kib = 1000000 is refused"]),
    ]);
}
