//! The Virgo project's GEMM kernel, unmodified, and programs of our own in the style of its later kernels.

use crate::matrix::Matrix;
use crate::support::{Folder, Warpmesh, repository, shared_input};

/// A folder with a link to the kernel, which is someone else's and is kept beside the repository.
pub fn with_kernel() -> Folder {
    let kernel = shared_input("virgo_gemm.cpp");
    let folder = Folder::new();
    folder.link("virgo_gemm.cpp", kernel);
    folder
}

fn gives_the_known_results(build: &str) {
    let folder = with_kernel();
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
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_under_clang() {
    gives_the_known_results("");
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_under_clang_for_radiance() {
    gives_the_known_results("-DRADIANCE");
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_races_but_passes_in_lockstep() {
    let folder = with_kernel();
    folder.warpmesh("run virgo_gemm.cpp --gemm 128x128x128 --lockstep").succeeds();
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_under_gcc() {
    gives_the_known_results("--compiler gcc");
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_under_gcc_for_radiance() {
    gives_the_known_results("--compiler gcc -DRADIANCE");
}

/// The kernel's strides are eight bits wide, so N and K stop at 192.
fn is_exact_on_random_data(is_long: bool) {
    let folder = with_kernel();
    folder.warpmesh("cc virgo_gemm.cpp -o kernel.elf").succeeds();
    let pairs = [64, 128, 192].into_iter().flat_map(|n| [64, 128, 192].map(|k| (n, k)));
    for ((n, k), m) in pairs.zip([320, 64, 192, 256, 128, 64, 64, 128, 64]) {
        for m in if is_long { vec![64, 128, 192, 256, 512] } else { vec![m] } {
            let (a, b) = (Matrix::random(m, k, 1), Matrix::random(k, n, 2));
            folder.write("a.npy", a.npy("<f4")).write("b.npy", b.npy("<f4"));
            folder.warpmesh("run kernel.elf --a a.npy --b b.npy --out c.npy --report r.json").succeeds();
            folder.matrix("c.npy").assert_is(&a.times_in_blocks(&b, 8), &format!("{m}x{n}x{k}"));
            assert_eq!(folder.json("r.json")["macs"], m * n * k);
        }
    }
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_is_exact_at_every_size_it_can_do() {
    is_exact_on_random_data(false);
}

#[test]
#[ignore = "long, and needs ../shared/inputs"]
fn long_kernels_shared_kernel_is_exact_at_every_size() {
    is_exact_on_random_data(true);
}

/// A folder with a program from `tests/programs/virgo`, and the ways to run it.
fn with_program(name: &str, is_long: bool) -> (Folder, Vec<&'static str>) {
    let source = std::fs::read(repository().join("tests/programs/virgo").join(name)).unwrap();
    let mut ways = vec!["--engine model", "--engine model --compiler gcc"];
    ways.extend(is_long.then_some("--lockstep"));
    (Folder::with(name, source), ways)
}

fn a_gemm_in_the_later_style_runs(is_long: bool) {
    let (folder, ways) = with_program("gemm.cpp", is_long);
    let (a, b) = (Matrix::small(256, 384, 1), Matrix::small(384, 128, 2));
    folder.write("a.npy", a.npy("<f2")).write("b.npy", b.npy("<f2"));
    for way in ways {
        let run = format!("run gemm.cpp --config virgo-fp16 --a a.npy --b b.npy --out c.npy --report r.json {way}");
        assert_eq!(folder.warpmesh(&run).succeeds().stdout, "4 tiles\n");
        folder.matrix("c.npy").assert_is(&a.times(&b), &run);
        assert!(folder.json("r.json")["utilization"].as_f64().unwrap() > 0.79, "{run}");
    }
}

fn an_attention_in_the_later_style_agrees_with_the_bundled_one(is_long: bool) {
    let (folder, ways) = with_program("attention.cpp", is_long);
    let [q, k, v] = [1, 2, 3].map(|seed| Matrix::random(192, 64, seed));
    for (name, matrix) in [("q", &q), ("k", &k), ("kt", &k.transposed()), ("v", &v)] {
        folder.write(&format!("{name}.npy"), matrix.npy("<f4"));
    }
    let arguments: [u64; 5] = [64 << 32 | 192, 0xA000_0000, 0xA100_0000, 0xA200_0000, 0xC000_0000];
    folder.write("args.bin", arguments.map(u64::to_le_bytes).concat());
    folder.warpmesh("attention q.npy k.npy v.npy --engine model --out wanted.npy").succeeds();
    let files = "--load 0x9FFF0000:40=args.bin --load 0xA0000000:49152=q.npy --load 0xA1000000:49152=kt.npy \
                 --load 0xA2000000:49152=v.npy --save 0xC0000000:49152=o.bin";
    for way in ways {
        folder.warpmesh(&format!("run attention.cpp --config virgo-attention {files} {way}")).succeeds();
        let (found, wanted) = (folder.read("o.bin"), folder.matrix("wanted.npy").values);
        for (n, (&bytes, wanted)) in found.as_chunks().0.iter().zip(wanted).enumerate() {
            let found = f64::from(f32::from_le_bytes(bytes));
            assert!((found - wanted).abs() < 1e-6, "element {n} is {found}, not {wanted}: {way}");
        }
    }
}

warpmesh_testing::tiers! {
    long_kernels:
    a_gemm_in_the_later_style_runs,
    an_attention_in_the_later_style_agrees_with_the_bundled_one,
}
