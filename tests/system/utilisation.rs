//! The bundled kernels' utilisation on the RTL, against its targets.
//!
//! `scripts/test --long utilisation` measures and prints the whole table.

use crate::support::{Folder, Warpmesh};

/// Each run, and its least utilisation in percent. Those on other hardware than the default are for the long test.
const TARGETS: [(&str, f64); 15] = [
    ("gemm 256x256x256 --activation swish", 95.0),
    ("gemm 256x256x256 --config virgo-fp16", 95.0),
    ("gemm 512x512x512 --config virgo-fp16", 98.0),
    ("gemm 1024x1024x1024 --config virgo-fp16", 99.0),
    ("gemm 256x256x320 --config virgo-fp16", 95.0),
    ("gemm 320x448x256 --config virgo-fp16", 95.0),
    ("gemm 256x1024x256 --config virgo-fp16", 95.0),
    ("gemm 1024x256x256 --config virgo-fp16", 95.0),
    ("gemm 256x256x1088 --config virgo-fp16", 95.0),
    ("gemm 256x256x256 --config gemmini-int8", 95.0),
    ("gemm 512x512x512 --config gemmini-int8", 95.0),
    ("attention 1024x64 --config virgo-attention", 97.8),
    ("attention 1024x64 --config virgo-fp16", 70.0),
    ("attention 1024x64 --config virgo-attention --causal", 85.0),
    ("attention 512x128 --config virgo-attention", 85.0),
];

fn every_target_is_met(is_long: bool) {
    let (folder, mut missed) = (Folder::new(), Vec::new());
    for (run, target) in TARGETS.into_iter().filter(|(run, _)| is_long || !run.contains("--config")) {
        folder.warpmesh(&format!("{run} --report r.json")).succeeds();
        let report = folder.json("r.json");
        let percent = 100.0 * report["utilization"].as_f64().unwrap();
        println!("| `{run}` | {} | {percent:.1} % |", report["kernel_cycles"]);
        missed.extend((percent < target).then(|| format!("{run}: {percent:.1} %, not {target} %")));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

warpmesh_testing::tiers!(long_utilisation: every_target_is_met);
