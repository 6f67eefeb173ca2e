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

/// Correcting such scores scales all the weights, and so what underflows in their products.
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
    for (header, right, wrong) in [
        ("attention_plan.h", "0x1.715476p0f", "0x1.7174p0f"),
        ("attention_softmax.h", "step->query + me.column + 1,", "step->query + me.column + 2,"),
        ("attention_softmax.h", "0x1.EBF9BCp-3f", "0x1.ECF9BCp-3f"),
    ] {
        for file in std::fs::read_dir(repository().join("sw/device/lib/warpmesh")).unwrap().map(Result::unwrap) {
            let (name, text) = (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
            folder.write(&format!("warpmesh/{name}"), if name == header { text.replace(right, wrong) } else { text });
        }
        folder.warpmesh("attention 40x16 --causal -I. --engine model").ends(1, &["mismatch: O["]);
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
    folder.write("nan.npy", with(f64::NAN)).write("huge.npy", with(1e37));
    folder.write("tall.npy", Matrix::random(5, 3, 1).npy("<f4"));
    folder.write("heads.npy", npy("<f4", false, "(2, 2, 3)", &fine.bytes("<f4")));
    for (arguments, words) in [
        ("64", &["SEQxDIM"][..]),
        ("8x8x8", &["SEQxDIM"]),
        ("0x8", &["sequence length is 0"]),
        ("999999x8", &["sequence length is 999999", "524288"]),
        ("8x129", &["head size is 129", "1 to 128"]),
        ("q.npy", &["three files"]),
        ("q.npy k.npy", &["three files"]),
        ("q.npy k.npy missing.npy", &["missing.npy"]),
        ("q.npy tall.npy v.npy", &["q.npy is 4x3 and tall.npy is 5x3"]),
        ("heads.npy heads.npy heads.npy", &["heads.npy is 2x2x3", "two dimensions"]),
        ("q.npy nan.npy v.npy", &["K[2, 1] is NaN"]),
        ("huge.npy huge.npy v.npy", &["scores may overflow"]),
        ("q.npy k.npy huge.npy", &["V reaches 1.0e37"]),
        ("8x8 --config virgo-fp16", &["element = fp32", "virgo-attention"]),
        ("8x8 --config gemmini-int8", &["element = fp32"]),
        ("8x8 --set transposes=false", &["transposes = true"]),
        ("8x128 --set scratchpad_kib=16", &["scratchpad_kib = 32"]),
    ] {
        folder.warpmesh(&format!("attention {arguments} --out o.npy")).refuses(words);
    }
    assert!(!folder.path("o.npy").exists());
}
