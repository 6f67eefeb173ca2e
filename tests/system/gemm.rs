//! `warpmesh gemm` on the default preset, judged by the tests' own arithmetic.

use crate::matrix::{Matrix, npy};
use crate::support::{Folder, Warpmesh};

pub fn with_operands(a: &Matrix, b: &Matrix) -> Folder {
    let folder = Folder::with("a.npy", a.npy("<f4"));
    folder.write("b.npy", b.npy("<f4"));
    folder
}

#[test]
fn ragged_shapes_are_rounded_in_blocks_on_both_engines() {
    for (m, n, k) in [(1, 1, 1), (17, 33, 5), (1, 130, 9), (67, 1, 71), (65, 70, 129)] {
        let (a, b) = (Matrix::random(m, k, 1), Matrix::random(k, n, 2));
        let folder = with_operands(&a, &b);
        for engine in ["rtl", "model"] {
            folder.warpmesh(&format!("gemm a.npy b.npy --engine {engine} --out {engine}.npy")).is_exact();
        }
        folder.matrix("rtl.npy").assert_is(&a.times_in_blocks(&b, 8), &format!("{m}x{n}x{k}"));
        assert_eq!(folder.read("rtl.npy"), folder.read("model.npy"));
    }
}

#[test]
fn the_bias_is_a_matrix_a_row_or_a_vector() {
    let (a, b, d) = (Matrix::small(9, 20, 1), Matrix::small(20, 75, 2), Matrix::small(9, 75, 3));
    let (folder, product, row) = (with_operands(&a, &b), a.times(&b), Matrix::from_fn(1, 75, |_, j| d.at(0, j)));
    let vector = npy("<f4", false, "(75,)", &row.bytes("<f4"));
    for (file, rows) in [(d.npy("<f4"), 9), (row.npy("<f4"), 1), (vector, 1)] {
        folder.write("d.npy", file).warpmesh("gemm a.npy b.npy --bias d.npy --out c.npy").is_exact();
        let expected = Matrix::from_fn(9, 75, |i, j| product.at(i, j) + d.at(i % rows, j));
        folder.matrix("c.npy").assert_is(&expected, &format!("a bias of {rows} rows"));
    }
}

#[test]
fn activations_apply_to_every_element() {
    let (a, b) = (Matrix::random(70, 24, 1), Matrix::random(24, 90, 2));
    let (folder, product) = (with_operands(&a, &b), a.times_in_blocks(&b, 8));
    folder.warpmesh("gemm a.npy b.npy --activation relu --out c.npy").is_exact();
    folder.matrix("c.npy").assert_is(&Matrix::from_fn(70, 90, |i, j| product.at(i, j).max(0.0)), "ReLU");

    for engine in ["rtl", "model"] {
        let run = format!("gemm a.npy b.npy --activation swish --engine {engine} --out {engine}.npy");
        folder.warpmesh(&run).ends(0, &["within the tolerance"]);
    }
    assert_eq!(folder.read("rtl.npy"), folder.read("model.npy"));
    for (found, x) in folder.matrix("rtl.npy").values.into_iter().zip(product.values) {
        let expected = x / (1.0 + (-x).exp());
        assert!((found - expected).abs() <= 1e-6 * expected.abs(), "swish({x}) is {expected}, not {found}");
    }
}

#[test]
fn gelu_has_its_published_values() {
    let (x, gelu) =
        ([-3.0, -1.0, 0.0, 0.5, 2.0], [-0.004_049_694_1, -0.158_655_254, 0.0, 0.345_731_231, 1.954_499_736]);
    let folder = with_operands(&Matrix::from_fn(5, 1, |i, _| x[i]), &Matrix::from_fn(1, 1, |_, _| 1.0));
    folder.warpmesh("gemm a.npy b.npy --activation gelu --engine model --out c.npy").ends(0, &["tolerance for GELU"]);
    for (found, expected) in folder.matrix("c.npy").values.into_iter().zip(gelu) {
        assert!((found - expected).abs() <= 1e-6 * f64::abs(expected), "{found}, not {expected}");
    }
}

#[test]
fn scales_make_int8_results_with_or_without_the_units_help() {
    let (a, b) = (Matrix::small(21, 40, 1), Matrix::small(40, 37, 2));
    let (folder, product) = (with_operands(&a, &b), a.times(&b));
    let scale = |column: usize| [0.25, 8.0, -0.5, 0.0][column % 4];
    folder.write("each.npy", Matrix::from_fn(1, 37, |_, j| scale(j)).npy("<f8"));
    folder.write("one.npy", npy("<f4", false, "()", &0.25f32.to_le_bytes()));
    for machine in ["gemmini-int8", "fpga-small", "fpga-small --set store_scale=false"] {
        for (file, columns) in [("each", 37), ("one", 1)] {
            let run = format!("gemm a.npy b.npy --scale {file}.npy --config {machine} --engine model --out c.npy");
            folder.warpmesh(&run).is_exact();
            let scaled = |i, j| (product.at(i, j) * scale(j % columns)).round_ties_even().clamp(-128.0, 127.0) + 0.0;
            folder.matrix("c.npy").assert_is(&Matrix::from_fn(21, 37, scaled), &run);
        }
    }
    folder.write("nan.npy", Matrix::from_fn(1, 1, |_, _| f64::NAN).npy("<f4"));
    folder.refuses_each(&[
        ("gemm a.npy b.npy --scale one.npy", &["needs an int8 unit"]),
        ("gemm 1x2x3 --scale each.npy --config gemmini-int8", &["each.npy is 1x37", "one row of 2"]),
        ("gemm 1x2x3 --scale nan.npy --config gemmini-int8", &["NaN", "finite"]),
    ]);
}

#[test]
fn the_bound_is_the_arrays_or_the_memorys() {
    let folder = Folder::new();
    for (options, bound) in [
        ("65x33x65", 9 * 5 * 65),
        ("1x64x64 --set dram_bytes_per_cycle=4", 64 + 64 * 64 + 64),
        ("256x256x64 --set clusters=2", 8 * 32 * 256 / 2),
    ] {
        folder.warpmesh(&format!("gemm {options} --engine model --report r.json")).ends(0, &["\nbound "]);
        assert_eq!(folder.json("r.json")["bound_cycles"], bound, "{options}");
    }
}

/// The unit alone would take 32 cycles for the 17 rows.
#[test]
fn the_warps_transpose_a_ragged_a_if_they_have_room() {
    let source = "#include <warpmesh/gemm.h>
        static elem_t a[200][17] = {[199][16] = 3}, b[200][2000] = {[199][1999] = 5};
        static acc_t c[17][2000];
        int main(void) {
          const wm_gemm_t gemm = {.a = a[0], .b = b[0], .c = c[0], .m = 17, .n = 2000, .k = 200, .transpose_a = true};
          return !wm_gemm(&gemm) || c[16][1999] != 15 || wm_gemm_scratch_elements(&gemm) != sizeof a;
        }";
    let (folder, machine) = (Folder::with("no_room.c", source), "--config gemmini-int8 --engine model --check");
    folder.warpmesh(&format!("run no_room.c {machine}")).succeeds();
    folder.warpmesh(&format!("gemm 17x2000x200 --transpose-a {machine} --report r.json")).is_exact();
    let [cycles, bound] = ["kernel_cycles", "bound_cycles"].map(|it| folder.json("r.json")[it].as_f64().unwrap());
    assert!(cycles < 1.4 * bound, "{cycles} against {bound}");
}

#[test]
fn a_side_may_be_a_vocabulary() {
    for size in ["2x151936x3", "1048576x1x1", "1x1x1048576"] {
        Folder::new().warpmesh(&format!("gemm {size} --config virgo-fp16 --engine model")).is_exact();
    }
}

#[test]
fn infinities_nans_and_subnormals_pass_the_check_on_every_float_type() {
    let column = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -0.0, 1e-40, -1e-40, -1e-7, -20.0, -100.0, 6e4];
    let folder =
        with_operands(&Matrix::from_fn(10, 1, |i, _| column[i]), &Matrix::from_fn(1, 2, |_, j| [1.0, 0.25][j]));
    for machine in ["", "--set element=fp16 --engine model", "--set element=bf16 --engine model"] {
        for activation in ["none", "relu", "swish", "gelu"] {
            folder.warpmesh(&format!("gemm a.npy b.npy {machine} --activation {activation} --out c.npy")).succeeds();
            let c = folder.matrix("c.npy");
            assert!(c.at(0, 0) == f64::INFINITY && c.at(2, 0).is_nan(), "{machine} {activation}: {c:?}");
        }
    }
}

#[test]
fn either_operand_or_both_may_be_transposed() {
    let (a, b) = (Matrix::random(19, 42, 1), Matrix::random(42, 27, 2));
    let folder = with_operands(&a, &b);
    folder.write("at.npy", a.transposed().npy("<f4")).write("bt.npy", b.transposed().npy("<f4"));
    let both = "at.npy bt.npy --transpose-a --transpose-b";
    let on_the_cores = &format!("{both} --set transposes=false --engine model");
    for operands in ["at.npy b.npy --transpose-a", "a.npy bt.npy --transpose-b", both, on_the_cores] {
        folder.warpmesh(&format!("gemm {operands} --out c.npy")).is_exact();
        folder.matrix("c.npy").assert_is(&a.times_in_blocks(&b, 8), operands);
    }
}

#[test]
fn the_seed_alone_decides_the_data() {
    let folder = Folder::new();
    let result = |options: &str| {
        folder.warpmesh(&format!("gemm 9x10x11 --engine model --out c.npy {options}")).is_exact();
        folder.matrix("c.npy")
    };
    assert_eq!(result("--seed 7"), result("--seed 7 --transpose-a --transpose-b --compiler gcc -O0"));
    assert_ne!(result("--seed 7"), result("--seed 8"));
}

#[test]
fn runs_repeat_exactly() {
    let run = || {
        let folder = Folder::new();
        folder.warpmesh("gemm 70x70x70 --activation swish --out c.npy --report r.json").succeeds();
        let mut report = folder.json("r.json");
        report["host_seconds"].take();
        (folder.read("c.npy"), report)
    };
    assert_eq!(run(), run());
}

#[test]
fn the_report_adds_up_and_the_array_is_kept_busy() {
    let folder = Folder::new();
    let ran = folder.warpmesh("gemm 256x256x256 --report r.json");
    assert_eq!(ran.ends(0, &["cycles", "utilisation"]).stdout, "");
    let report = folder.json("r.json");
    let number = |field: &str| report[field].as_f64().unwrap_or_else(|| panic!("no {field} in {report}"));
    assert_eq!((&report["format"], &report["engine"]), (&1.into(), &"rtl".into()));
    assert_eq!((&report["config"]["dim"], &report["config"]["element"]), (&8.into(), &"fp32".into()));
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(report["macs"], 256 * 256 * 256);
    assert!(number("kernel_cycles") < number("cycles"));
    assert!((number("utilization") - number("macs") / (64.0 * number("kernel_cycles"))).abs() < 1e-12);
    assert!((0.9..1.0).contains(&number("utilization")), "{report}");
    assert!(number("thread_instructions") > 0.0 && number("host_seconds") > 0.0);
}

#[test]
fn padding_is_not_counted_as_work() {
    let folder = Folder::new();
    folder.warpmesh("gemm 17x33x5 --engine model --report r.json").is_exact();
    assert_eq!(folder.json("r.json")["macs"], 17 * 33 * 5);
}

/// `-I` comes before the bundled headers, so a wrong swish can be slipped into the kernel.
#[test]
fn a_wrong_result_is_a_mismatch_and_is_not_saved() {
    let folder = with_operands(&Matrix::from_fn(2, 1, |i, _| i as f64), &Matrix::from_fn(1, 3, |_, j| (j / 2) as f64));
    let identities = ["wm_swish(x)", "wm_swish_to(x, precision)", "wm_logistic(dividend, u, x, precision)"];
    folder.write("warpmesh/swish.h", identities.map(|it| format!("#define {it} (x)\n")).concat()).write("c.npy", "old");
    let ran = folder.warpmesh("gemm a.npy b.npy --activation swish -I. --engine model --out c.npy --report r.json");
    ran.ends(1, &["mismatch: C[1, 2] is 1.0, but should be 0.731", "1 of 6"]);
    assert_eq!(folder.json("r.json")["findings"][0]["kind"], "mismatch");
    assert_eq!(folder.text("c.npy"), "old");
}

#[test]
fn the_cores_kernels_take_one_fused_multiply_add_for_each_k() {
    let (m, n, k) = (21, 43, 19);
    let (a, b) = (Matrix::random(m, k, 1), Matrix::random(k, n, 2));
    let (folder, product) = (with_operands(&a, &b), a.times_in_blocks(&b, k));
    folder.write("at.npy", a.transposed().npy("<f4")).write("bt.npy", b.transposed().npy("<f4"));
    for kernel in ["wmma", "simt"] {
        for operands in [
            "a.npy b.npy --check",
            "at.npy b.npy --transpose-a --compiler gcc --set clusters=2",
            "at.npy bt.npy --transpose-a --transpose-b --set lanes=16",
        ] {
            folder.warpmesh(&format!("gemm {operands} --kernel {kernel} --engine model --out c.npy")).is_exact();
            folder.matrix("c.npy").assert_is(&product, &format!("{kernel} with {operands}"));
        }
    }
}

#[test]
fn the_cores_kernels_take_every_type_bias_and_activation() {
    let folder = Folder::with("row.npy", Matrix::small(1, 37, 1).npy("<f4"));
    folder.write("all.npy", Matrix::small(13, 37, 1).npy("<f4"));
    for kernel in ["wmma", "simt"] {
        let run = |options| folder.warpmesh(&format!("gemm 13x37x18 --kernel {kernel} --engine model {options}"));
        run("--config gemmini-int8 --bias all.npy --activation relu --transpose-b").is_exact();
        run("--config virgo-fp16 --bias row.npy --activation swish").ends(0, &["within the tolerance"]);
    }
    folder.warpmesh("gemm 8x8x8 --kernel wmma --set lanes=4").refuses(&["`lanes` to be a multiple of 8", "it is 4"]);
    folder.warpmesh("gemm 8x8x8 --kernel tensor").refuses(&["unit", "wmma", "simt"]);
}
