//! The Virgo project's GEMM kernel, unmodified.

use crate::matrix::Matrix;
use crate::support::{Folder, is_long, repository};

/// A folder with a link to the kernel, which is someone else's and is kept beside the repository.
pub fn with_kernel() -> Option<Folder> {
    let inputs = repository().join("../shared/inputs");
    if !inputs.is_dir() {
        let test = std::thread::current();
        eprintln!("SKIPPED {}: there is no ../shared/inputs/virgo_gemm.cpp", test.name().unwrap_or_default());
        return None;
    }
    let folder = Folder::new();
    std::os::unix::fs::symlink(inputs.join("virgo_gemm.cpp"), folder.path("virgo_gemm.cpp")).unwrap();
    Some(folder)
}

fn gives_the_known_results(build: &str) {
    let Some(folder) = with_kernel() else { return };
    for (side, first, crc) in [(64, 5_462_016.0, 0x96AB_3F75), (128, 88_432_640.0, 0x648E_98EC)] {
        for engine in ["rtl", "model"] {
            let run = format!("run virgo_gemm.cpp {build} --gemm {side}x{side}x{side} --engine {engine} --out c.npy");
            let ran = folder.warpmesh(&run);
            let console: Vec<_> = ran.succeeds().stdout.lines().collect();
            assert_eq!(console[..3], ["start", "", "complete"], "{run}");
            assert!(console[3].starts_with("total cycles: "), "{run}");
            assert_eq!(console.len(), 4 + side / 8, "{run}");
            let c = folder.matrix("c.npy");
            assert_eq!((c.at(0, 0), crc32fast::hash(&c.bytes("<f4"))), (first, crc), "{run}");
        }
    }
}

#[test]
fn under_clang() {
    gives_the_known_results("");
}

#[test]
fn under_clang_for_radiance() {
    gives_the_known_results("-DRADIANCE");
}

#[test]
fn races_but_passes_in_lockstep() {
    let Some(folder) = with_kernel() else { return };
    folder.warpmesh("run virgo_gemm.cpp --gemm 128x128x128 --lockstep").succeeds();
}

#[test]
fn under_gcc() {
    gives_the_known_results("--compiler gcc");
}

#[test]
fn under_gcc_for_radiance() {
    gives_the_known_results("--compiler gcc -DRADIANCE");
}

/// The kernel's strides are eight bits wide, so N and K stop at 192.
#[test]
fn is_exact_on_random_data_at_every_size_it_can_do() {
    let Some(folder) = with_kernel() else { return };
    folder.warpmesh("cc virgo_gemm.cpp -o kernel.elf").succeeds();
    let pairs = [64, 128, 192].into_iter().flat_map(|n| [64, 128, 192].map(|k| (n, k)));
    for ((n, k), m) in pairs.zip([320, 64, 192, 256, 128, 64, 64, 128, 64]) {
        for m in if is_long() { vec![64, 128, 192, 256, 512] } else { vec![m] } {
            let (a, b) = (Matrix::random(m, k, 1), Matrix::random(k, n, 2));
            folder.write("a.npy", a.npy("<f4")).write("b.npy", b.npy("<f4"));
            folder.warpmesh("run kernel.elf --a a.npy --b b.npy --out c.npy --report r.json").succeeds();
            folder.matrix("c.npy").assert_is(&a.times_in_blocks(&b, 8), &format!("{m}x{n}x{k}"));
            assert_eq!(folder.json("r.json")["macs"], m * n * k);
        }
    }
}
