//! The bundled kernels' utilisation on the RTL, against its targets.
//!
//! `scripts/test --long utilisation` measures and prints the whole tables.

use crate::matrix::Matrix;
use crate::support::{Folder, Warpmesh};

/// Each run, and its least utilisation in percent. Those on other hardware than the default are for the long test.
const TARGETS: [(&str, f64); 18] = [
    ("gemm 256x256x256 --activation swish", 95.0),
    ("gemm 256x256x256 --config virgo-fp16", 95.0),
    ("gemm 512x512x512 --config virgo-fp16", 98.0),
    ("gemm 1024x1024x1024 --config virgo-fp16", 99.0),
    ("gemm 256x256x320 --config virgo-fp16", 95.0),
    ("gemm 320x448x256 --config virgo-fp16", 95.0),
    ("gemm 256x1024x256 --config virgo-fp16", 95.0),
    ("gemm 1024x256x256 --config virgo-fp16", 95.0),
    ("gemm 256x256x1088 --config virgo-fp16", 95.0),
    ("gemm 256x256x256 --config virgo-fp16 --set dram_bytes_per_cycle=18", 93.0),
    ("gemm 512x512x512 --config virgo-fp16 --set dram_bytes_per_cycle=18", 96.0),
    ("gemm 1024x1024x1024 --config virgo-fp16 --set dram_bytes_per_cycle=18", 98.0),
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

/// Each product, and the factor and the cycles by which it may exceed its bound. A row of bias is named for its length.
const SHAPES: [(&str, f64, f64); 10] = [
    ("1x1x1", 1.1, 1000.0),
    ("3136x64x64 --bias 64.npy --activation relu", 1.1, 1000.0),
    ("784x96x24 --bias 96.npy --activation relu", 1.1, 1000.0),
    ("1024x1024x16", 1.1, 1000.0),
    ("128x128x32 --transpose-b", 1.1, 1000.0),
    ("16x384x1536 --bias 384.npy", 1.1, 1000.0),
    ("128x1536x384 --bias 1536.npy --activation swish", 1.15, 1000.0),
    ("128x1536x384 --bias 1536.npy --activation gelu", 1.15, 1000.0),
    ("256x256x256 --set clusters=4 --set dram_bytes_per_cycle=128", 1.15, 2000.0),
    ("512x512x512 --set clusters=4 --set dram_bytes_per_cycle=128", 1.15, 2000.0),
];

/// The short form takes the model's estimate, on one preset.
fn products_are_near_their_bounds(is_long: bool) {
    let (folder, mut missed) = (Folder::new(), Vec::new());
    for n in [64, 96, 384, 1536] {
        folder.write(&format!("{n}.npy"), Matrix::small(1, n, 1).npy("<f4"));
    }
    let (presets, engine) = if is_long { (3, "rtl") } else { (1, "model") };
    for preset in &["virgo-fp16", "gemmini-int8", "virgo-fp32"][..presets] {
        let is_possible = |run: &str| !(preset.ends_with("int8") && (run.ends_with("swish") || run.ends_with("gelu")));
        for (run, factor, fixed) in SHAPES.into_iter().filter(|it| is_possible(it.0)) {
            folder.warpmesh(&format!("gemm {run} --config {preset} --engine {engine} --report r.json")).succeeds();
            let report = folder.json("r.json");
            let [cycles, bound] = ["kernel_cycles", "bound_cycles"].map(|it| report[it].as_f64().unwrap());
            let row = format!("| `{preset}` | `{run}` | {cycles} ({:.2}) |", cycles / bound);
            println!("{row}");
            missed.extend((cycles > factor * bound + fixed).then_some(row));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

warpmesh_testing::tiers!(long_utilisation: every_target_is_met, products_are_near_their_bounds);
