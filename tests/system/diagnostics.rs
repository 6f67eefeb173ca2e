//! What the user is told about a program that goes wrong.

use serde_json::Value;

use crate::support::{Folder, TINY, Warpmesh};

/// Runs `source` on both engines, expecting one finding of `kind` that has `words` and points at the line marked HERE.
#[track_caller]
fn finds(kind: &str, source: &str, options: &str, words: &[&str]) -> Value {
    let folder = Folder::with("broken.c", source);
    let mut report = Value::Null;
    for engine in ["model", "rtl"] {
        let ran = folder.warpmesh(&format!("run broken.c {TINY} --engine {engine} --report r.json {options}"));
        ran.ends(1, words);
        report = folder.json("r.json");
        let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
        assert!(ran.stderr.contains(&format!("{kind}: {}", finding["message"].as_str().unwrap())), "{}", ran.stderr);
        assert_eq!(finding["kind"], kind);
        if let Some(index) = source.lines().position(|line| line.contains("HERE")) {
            let is_here = |at: &Value| at["file"].as_str().unwrap().ends_with("broken.c") && at["line"] == index + 1;
            assert!(finding["locations"].as_array().unwrap().iter().any(is_here), "{finding}");
        }
    }
    report
}

#[test]
fn a_fault_names_the_lane_the_function_and_the_address() {
    let source = "
        #include <vx_spawn.h>
        void scribble(int task, void *unused) {
          if (task == 77) *(volatile int *)0x1234 = 1; // HERE
        }
        int main(void) { vx_spawn_tasks_contiguous(256, scribble, 0); }";
    finds("fault", source, "", &["core 1", "warp 1", "lane 5", "scribble", "1234"]);
}

#[test]
fn a_deadlock_names_the_barrier() {
    let source = "
        #include <vx_intrinsics.h>
        int main(void) {
          if (vx_core_id() == 2) vx_barrier(3, 1); // HERE
        }";
    finds("deadlock", source, "", &["core 2", "barrier 3", "main"]);
}

#[test]
fn a_barrier_that_warp_0_skips_is_a_deadlock_not_a_hang() {
    let source = "
        #include <vx_intrinsics.h>
        #include <vx_spawn.h>
        static void task(int id, void *arg) {
          if (vx_warp_id() != 0) vx_barrier(0, NUM_WARPS); // HERE
        }
        int main(void) { vx_spawn_tasks_cluster(256, task, 0); }";
    finds("deadlock", source, "--max-cycles 1e6", &["barrier 0", "waiting for the other warps of its core to stop"]);
}

#[test]
fn the_cycle_limit_says_where_the_program_was() {
    let source = "
        volatile int flag;
        int main(void) {
          while (!flag) {} // HERE
        }";
    let report = finds("cycle-limit", source, "--max-cycles 2e4", &["cores 0-3", "main", "unit: idle"]);
    assert_eq!(report["cycles"], 20_000);
}

#[test]
fn a_bad_command_names_the_command_and_the_field() {
    let source = "
        #include <include/gemmini.h>
        #include <vx_intrinsics.h>
        elem_t data[DIM + 1][DIM];
        int main(void) {
          if (vx_core_id() != 0) return 0;
          gemmini_config_ld(sizeof data[0]);
          gemmini_extended_mvin(data, 0, DIM, DIM + 1); // HERE
          gemmini_fence();
        }";
    finds("bad-command", source, "", &["MVIN", "`rows`"]);
}

#[test]
fn a_dma_outside_memory_names_the_address() {
    let source = "
        #include <include/gemmini.h>
        #include <vx_intrinsics.h>
        int main(void) {
          if (vx_core_id() == 0) gemmini_mvin(0x4000, 0);
          gemmini_fence();
        }";
    finds("fault", source, "", &["0x00004000"]);
}

#[test]
fn a_gemm_that_is_cut_short_leaves_a_report_and_no_result() {
    let folder = Folder::new();
    folder.warpmesh("gemm 64x64x64 --max-cycles 3000 --out c.npy --report r.json").ends(1, &["cycle-limit", "unit"]);
    assert_eq!(folder.json("r.json")["findings"][0]["kind"], "cycle-limit");
    assert_eq!(folder.names(), ["r.json"]);
}

#[test]
fn commands_that_the_unit_takes_but_that_cannot_be_meant_are_findings() {
    let source = "
        #include <include/gemmini.h>
        static elem_t a[2 * DIM][2 * DIM], b[2 * DIM][2 * DIM], c[2 * DIM][2 * DIM];
        int main(void) {
          for (int state = 0; state < 2; state++) gemmini_extended3_config_ld(sizeof a[0], 1, false, state);
          gemmini_config_st(sizeof c[0]);
          gemmini_extended_config_ex(WEIGHT_STATIONARY, 0, 0, 1, false, MISTAKE == 5);
          if (MISTAKE == 1) gemmini_mvin(a, BANK_NUM * BANK_ROWS);
          const int wide = 2 * DIM, stride = MISTAKE == 2 ? DIM : wide, turn = MISTAKE == 3, relu = MISTAKE == 4;
          gemmini_loop_ws(2, 2, 2, 0, 0, 0, a, b, NULL, c, stride, wide, 0, wide, turn, 0, 0, 0, 0, relu, 0, 0, 0);
          gemmini_fence();
        }";
    let folder = Folder::with("broken.c", source);
    folder.warpmesh("run broken.c --target rv64 --engine model -DMISTAKE=0").succeeds();
    let mistakes = ["is past the last", "by the loop's stride", "transposing A", "asks for ReLU", "transposing B"];
    for (words, number) in mistakes.into_iter().zip(1..) {
        let run = format!("run broken.c --target rv64 --engine model -DMISTAKE={number} --report r.json");
        for options in ["", "--check"] {
            let line = if number == 1 { "broken.c:8" } else { "broken.c:10" };
            folder.warpmesh(&format!("{run} {options}")).ends(1, &[words, line, "cure: "]);
            assert_eq!(folder.json("r.json")["findings"].as_array().unwrap().len(), 1, "{run} {options}");
        }
    }
}
