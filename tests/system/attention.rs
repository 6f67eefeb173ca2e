//! `warpmesh attention`, judged on inputs whose answers are known without a softmax.

use crate::matrix::{Matrix, npy};
use crate::support::{Folder, Warpmesh, repository};

const MATCHES: &str = "O matches the float64 reference";

fn with_operands(q: &Matrix, k: &Matrix, v: &Matrix) -> Folder {
    let folder = Folder::with("q.npy", q.npy("<f4"));
    folder.write("k.npy", k.fortran_npy("<f4")).write("v.npy", v.npy(">f8"));
    folder
}

#[test]
fn equal_scores_average_the_values_that_a_query_sees() {
    let (zeros, v) = (Matrix::from_fn(70, 9, |_, _| 0.0), Matrix::random(70, 9, 1));
    let folder = with_operands(&zeros, &Matrix::random(70, 9, 2), &v);
    for (mask, pairs) in [("", 70 * 70), ("--causal", 70 * 71 / 2)] {
        let run = format!("attention q.npy k.npy v.npy {mask} --engine model --out o.npy --report r.json");
        folder.warpmesh(&run).ends(0, &[MATCHES, "(70x9)"]);
        assert_eq!(folder.json("r.json")["macs"], 2 * pairs * 9);
        let (kind, o) = Matrix::from_npy(&folder.read("o.npy"));
        assert_eq!((&kind[..], o.rows, o.columns), ("<f4", 70, 9));
        for (n, found) in o.values.into_iter().enumerate() {
            let seen = if mask.is_empty() { 70 } else { n / 9 + 1 };
            let mean = (0..seen).map(|row| v.at(row, n % 9)).sum::<f64>() / seen as f64;
            assert!((found - mean).abs() < 1e-6, "element {n} is {found}, not {mean}: {run}");
        }
    }
}

/// Two sequences have four heads of 3 queries, which share two heads of 21 keys. A padding mask leaves them 5 keys and
/// none.
#[test]
fn heads_take_their_own_values_under_any_form_of_mask() {
    let v = Matrix::small(2 * 2 * 21, 6, 1);
    let folder = Folder::with("q.npy", npy("<f2", false, "(2, 4, 3, 6)", &[0; 2 * 144]));
    folder.write("v.npy", npy("<f8", false, "(2, 2, 21, 6)", &v.bytes("<f8")));
    for (preset, kind, seen, hidden) in [
        ("virgo-fp16", "|b1", 1.0, 0.0),
        ("virgo-fp32", "<i8", 1.0, 0.0),
        ("virgo-fp16", "<f4", -0.0, f32::MIN.into()),
        ("virgo-fp32", ">f8", 2.5, f64::NEG_INFINITY),
    ] {
        let mask = Matrix::from_fn(2, 21, |sequence, key| if sequence == 0 && key < 5 { seen } else { hidden });
        folder.write("mask.npy", npy(kind, false, "(2, 1, 1, 21)", &mask.bytes(kind)));
        let run = format!("attention q.npy v.npy v.npy --mask mask.npy --config {preset} --engine model --out o.npy");
        folder.warpmesh(&run).ends(0, &[MATCHES, "(2x4x3x6, with keys of 2x2x21x6)"]);
        let (kind, o) = Matrix::from_npy(&folder.read("o.npy"));
        assert_eq!((&kind[..], o.rows), (if preset == "virgo-fp16" { "<f2" } else { "<f4" }, 24));
        for (n, found) in o.values.into_iter().enumerate() {
            let mean = if n < 72 { (0..5).map(|key| v.at(n / 36 * 21 + key, n % 6)).sum::<f64>() / 5.0 } else { 0.0 };
            assert!((found - mean).abs() <= 1e-3 * mean.abs() + 1e-6, "element {n} is {found}, not {mean}: {run}");
        }
    }
}

#[test]
fn a_size_may_have_heads_and_other_keys() {
    let (folder, options) = (Folder::new(), "--keys 40 --key-heads 2 --causal --past 30 --scale 7 --report r.json");
    let run = format!("attention 2x4x5x8 {options} --config virgo-fp16 --set element=bf16 --engine model --out o.npy");
    folder.warpmesh(&run).ends(0, &["within bfloat16 rounding", "(2x4x5x8, with keys of 2x2x40x8)"]);
    assert_eq!(folder.json("r.json")["macs"], 2 * 8 * (31 + 32 + 33 + 34 + 35) * 8);
    assert_eq!(folder.matrix("o.npy").rows, 40);
}

#[test]
fn a_score_far_above_the_rest_picks_its_value() {
    let wanted = |row: usize| row * 7 % 100;
    let k = Matrix::from_fn(100, 100, |i, j| if i == j { 90.0 } else { 0.0 });
    let (q, v) = (Matrix::from_fn(100, 100, |i, j| k.at(wanted(i), j)), Matrix::random(100, 100, 1));
    let folder = with_operands(&q, &k, &v);
    folder.warpmesh("attention q.npy k.npy v.npy --engine model --out o.npy").ends(0, &[MATCHES]);
    folder.matrix("o.npy").assert_is(&Matrix::from_fn(100, 100, |i, j| v.at(wanted(i), j)), "a permutation");
}

#[test]
fn values_that_cancel_under_large_scores_are_no_mismatch() {
    for (seed, (length, head, score)) in (0..).zip([(2, 64, 30.0), (8, 128, 30.0), (8, 16, 60.0), (130, 8, 900.0)]) {
        let near = |seed| {
            let noise = Matrix::random(length, head, seed);
            Matrix::from_fn(length, head, |i, j| (score / (head as f64).sqrt()).sqrt() + 1e-3 * noise.at(i, j))
        };
        let v = Matrix::from_fn(length, head, |i, _| [1.0, -1.0][i % 2]);
        let folder = with_operands(&near(seed), &near(seed + 10), &v);
        folder.warpmesh("attention q.npy k.npy v.npy --engine model --out o.npy").ends(0, &[MATCHES]);
        assert!(folder.matrix("o.npy").values.iter().all(|it| it.abs() < 0.02));
    }
}

#[test]
fn subnormal_values_under_huge_scores_are_no_mismatch() {
    let (q, v) = (Matrix::from_fn(9, 8, |_, _| 594_603.56), Matrix::from_fn(9, 8, |_, j| 1e-43 * j as f64));
    for sign in [1.0, -1.0] {
        let k = Matrix::from_fn(9, 8, |i, j| sign * q.at(i, j) * (i + 1) as f64 / 9.0);
        with_operands(&q, &k, &v).warpmesh("attention q.npy k.npy v.npy --causal --engine model").ends(0, &[MATCHES]);
    }
}

/// `-I` comes before the bundled headers, so a faulty one can be slipped in.
#[test]
fn a_kernel_with_a_small_fault_is_a_mismatch() {
    let folder = Folder::new();
    for (options, header, right, wrong) in [
        ("", "attention_plan.h", "1 / __builtin_sqrtf", "1.0004f / __builtin_sqrtf"),
        ("", "attention_steps.h", "+ query + 1 :", "+ query + 2 :"),
        ("--config virgo-fp16", "attention_softmax.h", "0x1.53DA0Ep-5f", "0x1.5Ap-5f"),
        ("--config virgo-fp16 --scale 100", "attention_softmax.h", "is_large ? -maximum : 0", "0"),
    ] {
        for file in std::fs::read_dir(repository().join("sw/device/lib/warpmesh")).unwrap().map(Result::unwrap) {
            let (name, text) = (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
            folder.write(&format!("warpmesh/{name}"), if name == header { text.replace(right, wrong) } else { text });
        }
        folder.warpmesh(&format!("attention 40x16 --causal {options} -I. --engine model")).ends(1, &["mismatch: O["]);
    }
}

#[test]
fn both_engines_give_the_same_bits() {
    let folder = Folder::new();
    for (name, engine) in [("rtl", "--lockstep"), ("model", "--engine model")] {
        folder.warpmesh(&format!("attention 75x43 --causal --seed 3 {engine} --out {name}.npy")).ends(0, &[MATCHES]);
    }
    assert_eq!(folder.read("rtl.npy"), folder.read("model.npy"));
}

/// `-I` comes before the bundled headers, so a kernel that does nothing can be slipped in.
#[test]
fn a_wrong_result_is_a_mismatch_and_is_not_saved() {
    let folder = Folder::with("o.npy", "old");
    folder.write("warpmesh/attention.h", "#include <stdbool.h>\n#define wm_attention(request) true\n");
    folder.warpmesh("attention 2x3 -I. --engine model --out o.npy").ends(1, &["mismatch: O[", "6 of 6"]);
    assert_eq!(folder.text("o.npy"), "old");
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let fine = Matrix::random(4, 3, 1);
    let folder = with_operands(&fine, &fine, &fine);
    let with = |value: f64| Matrix::from_fn(4, 3, |i, j| if (i, j) == (2, 1) { value } else { 0.0 }).npy("<f4");
    folder.write("nan.npy", with(f64::NAN)).write("huge.npy", with(1e38));
    folder.write("tall.npy", Matrix::random(5, 3, 1).npy("<f4"));
    folder.write("wide.npy", Matrix::random(4, 4, 1).npy("<f4")).write("large.npy", with(1e4));
    for (name, shape) in [("two", "(2, 2, 3)"), ("four", "(4, 1, 3)"), ("row", "(12,)"), ("five", "(1, 1, 2, 2, 3)")] {
        folder.write(&format!("{name}.npy"), npy("<f4", false, shape, &fine.bytes("<f4")));
    }
    folder.write("counts.npy", Matrix::from_fn(1, 4, |_, j| j as f64).npy("<i4"));
    for (arguments, words) in [
        ("64", &["SEQxDIM"][..]),
        ("8x8x8x8x8", &["BATCHxHEADSxSEQxDIM"]),
        ("9999x9999x9999x8", &["Q has", "the limit is 67108864"]),
        ("6x8x8 --key-heads 4", &["6 heads cannot share 4 key heads"]),
        ("8x8 --keys 0", &["number of keys is 0"]),
        ("8x8 --scale -1", &["scale must be from"]),
        ("8x8 --past 1", &["--causal"]),
        ("q.npy k.npy v.npy --keys 4", &["--keys"]),
        ("8x8 --mask q.npy", &["q.npy is 4x3", "1x1x8x8"]),
        ("4x8 --keys 3 --mask nan.npy", &["mask[2, 1] is NaN"]),
        ("4x8 --mask counts.npy", &["mask[0, 2] is 2", "as floats"]),
        ("0x8", &["sequence length is 0"]),
        ("999999x8", &["sequence length is 999999", "524288"]),
        ("8x129", &["head size is 129", "1 to 128"]),
        ("q.npy", &["three files"]),
        ("q.npy k.npy", &["three files"]),
        ("q.npy k.npy missing.npy", &["missing.npy"]),
        ("q.npy tall.npy v.npy", &["tall.npy is 5x3 and v.npy is 4x3", "K and V"]),
        ("q.npy wide.npy wide.npy", &["wide.npy is 4x4", "one head size"]),
        ("two.npy k.npy v.npy", &["two.npy is 2x2x3", "as many dimensions"]),
        ("two.npy four.npy four.npy", &["number of key heads is 4"]),
        ("row.npy row.npy row.npy", &["row.npy is a vector of 12", "two to four dimensions"]),
        ("q.npy five.npy five.npy", &["five.npy is 1x1x2x2x3", "two to four dimensions"]),
        ("q.npy nan.npy v.npy", &["K[2, 1] is NaN"]),
        ("huge.npy huge.npy v.npy", &["scores may overflow"]),
        ("q.npy k.npy huge.npy", &["V reaches 1.0e38"]),
        ("large.npy large.npy v.npy --config virgo-fp16", &["scores may overflow float16"]),
        ("q.npy k.npy large.npy --config virgo-fp16", &["V reaches 1.0e4", "beyond 4.0e3"]),
        ("8x8 --config gemmini-int8", &["element = fp32"]),
        ("8x8 --set transposes=false", &["transposes = true"]),
        ("8x128 --set scratchpad_kib=16", &["scratchpad_kib = 32"]),
    ] {
        folder.warpmesh(&format!("attention {arguments} --out o.npy")).refuses(words);
    }
    assert!(!folder.path("o.npy").exists());
}
