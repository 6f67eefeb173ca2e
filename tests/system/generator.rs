//! `warpmesh gemm` away from the default configuration.

use std::collections::BTreeSet;

use warpmesh::Config;

use crate::matrix::Matrix;
use crate::support::{Folder, TINY, Warpmesh};

const BF16: &str = "--set element=bf16 --set dim=4 --set pe_stages=2";
const FP16: &str = "--set element=fp16 --set dim=4 --set axi_bytes=8";
const INT8: &str = "--config gemmini-int8";

/// Multiplies on the hardware, and returns the type and the values of C.
fn multiply(machine: &str, a: &Matrix, b: &Matrix) -> (String, Matrix) {
    let folder = crate::gemm::with_operands(a, b);
    folder.warpmesh(&format!("gemm a.npy b.npy {machine} --out c.npy")).is_exact();
    Matrix::from_npy(&folder.read("c.npy"))
}

#[test]
fn a_product_larger_than_the_smallest_array() {
    let a = Matrix::from_fn(4, 4, |i, j| (4 * i + j) as f64);
    let (_, c) = multiply(TINY, &a, &a);
    assert_eq!((c.at(0, 0), c.at(3, 3)), (56.0, 506.0));
    c.assert_is(&a.times(&a), "dim=2");
}

#[test]
fn shapes_ragged_on_every_side_work_on_each_type() {
    for (machine, kind) in [(TINY, "<f4"), (FP16, "<f2"), (BF16, "<f4"), (INT8, "<i4")] {
        for (m, n, k) in [(17, 33, 5), (3, 1, 35), (71, 19, 21)] {
            let (a, b) = (Matrix::small(m, k, 1), Matrix::small(k, n, 2));
            let (found_kind, c) = multiply(machine, &a, &b);
            assert_eq!(found_kind, kind, "{machine}");
            c.assert_is(&a.times(&b), &format!("{m}x{n}x{k} on {machine}"));
        }
        Folder::new().warpmesh(&format!("gemm 37x41x43 {machine} --activation relu --transpose-b")).is_exact();
    }
}

#[test]
fn bf16_sums_in_binary32_and_rounds_once() {
    let a = Matrix::from_fn(4, 4, |_, _| 1.195_312_5);
    assert_eq!(multiply(BF16, &a, &a).1.values, [5.71875; 16]);
}

#[test]
fn memory_timing_changes_the_cycles_but_not_the_bytes() {
    let folder = Folder::new();
    let run = |setting: &str| {
        folder.warpmesh(&format!("gemm 70x65x130 --set {setting} --out c.npy --report r.json")).is_exact();
        (folder.read("c.npy"), folder.json("r.json")["kernel_cycles"].as_u64().unwrap())
    };
    let (bytes, cycles) = run("dram_latency=1");
    for slow in [run("dram_latency=1000"), run("dram_bytes_per_cycle=1")] {
        assert!(slow.0 == bytes && slow.1 > cycles + 1000, "{} cycles against {cycles}", slow.1);
    }
}

#[test]
fn int8_is_exact_at_its_extremes() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut matrix = || Matrix::from_fn(512, 512, |i, _| if i % 5 == 0 { -128.0 } else { random.i8(..).into() });
    let (a, b) = (matrix(), matrix().transposed());
    let (_, c) = multiply(INT8, &a, &b);
    assert_eq!(c.at(0, 0), 512.0 * 128.0 * 128.0);
    c.assert_is(&a.times(&b), "int8");
}

fn every_preset_takes_a_bias_an_activation_and_both_transposes(is_long: bool) {
    let folder = Folder::with("d.npy", Matrix::small(150, 70, 1).npy("<i4"));
    let engine = if is_long { "rtl" } else { "model" };
    for preset in Config::PRESETS {
        let config = Config::preset(preset).unwrap();
        let activation = if config.element.is_float() { "swish" } else { "relu" };
        let transposes = if config.features.transposes { "--transpose-a --transpose-b" } else { "" };
        let options = format!("--bias d.npy --activation {activation} {transposes}");
        folder.warpmesh(&format!("gemm 150x70x90 --config {preset} --engine {engine} {options}")).succeeds();
    }
}

const SETTINGS: [(&str, &[&str]); 12] = [
    ("dim", &["2", "4", "8", "16", "32"]),
    ("element", &["int8", "fp32", "fp16", "bf16"]),
    ("scratchpad_kib", &["16", "256"]),
    ("accumulator_kib", &["8", "64"]),
    ("pe_stages", &["1", "3", "6"]),
    ("axi_bytes", &["4", "32", "128"]),
    ("cisc", &["none", "v1", "v2"]),
    ("cores", &["1", "3"]),
    ("warps", &["1", "8"]),
    ("lanes", &["1", "5", "32"]),
    ("dram_latency", &["1", "1000"]),
    ("dram_bytes_per_cycle", &["3", "64"]),
];

/// Configurations among which each pair of values of two settings occurs, found greedily, smallest arrays first.
fn pairwise_cover() -> Vec<Vec<usize>> {
    let pairs = |row: &[usize]| -> Vec<_> {
        (0..row.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| (i, row[i], j, row[j])).collect()
    };
    let values = |setting: usize| 0..SETTINGS[setting].1.len();
    let all = pairs(&[0; SETTINGS.len()]).into_iter();
    let all = all.flat_map(|(i, _, j, _)| values(i).flat_map(move |a| values(j).map(move |b| (i, a, j, b))));
    let (mut missing, mut cover, mut random) = (all.collect::<BTreeSet<_>>(), Vec::new(), fastrand::Rng::with_seed(0));
    while !missing.is_empty() {
        let candidates = (0..2000).map(|_| (0..SETTINGS.len()).map(|it| random.usize(values(it))).collect::<Vec<_>>());
        let best =
            candidates.max_by_key(|row| pairs(row).iter().filter(|pair| missing.contains(pair)).count()).unwrap();
        missing = &missing - &pairs(&best).into_iter().collect();
        cover.push(best);
    }
    cover.sort();
    cover
}

/// The two smallest run on the hardware and the rest on the model, or all on the hardware in a long run.
fn a_pairwise_cover_of_the_settings(is_long: bool) {
    let folder = Folder::with("d.npy", Matrix::small(1, 45, 1).npy("<i4"));
    for (index, row) in pairwise_cover().into_iter().enumerate() {
        let settings =
            SETTINGS.iter().zip(row).map(|((key, values), choice)| format!("--set {key}={} ", values[choice]));
        let engine = if is_long || index < 2 { "rtl" } else { "model" };
        let work = ["--transpose-a", "--transpose-b --activation relu", "--transpose-a --transpose-b"][index % 3];
        let settings: String = settings.collect();
        folder.warpmesh(&format!("gemm 67x45x71 --bias d.npy {work} --engine {engine} {settings}")).is_exact();
    }
}

warpmesh_testing::tiers! {
    long_cover:
    every_preset_takes_a_bias_an_activation_and_both_transposes,
    a_pairwise_cover_of_the_settings,
}
