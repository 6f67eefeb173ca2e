//! `run --out` saves only a C that the program computed, and the summary counts what overflowed.

use crate::matrix::Matrix;
use crate::support::{Folder, TINY, Warpmesh};

/// Has the first core of each cluster do `STEP` for its share of the 12 elements of C, which has the type `T`.
const KERNEL: &str = r#"
#include <stdint.h>
#include <vx_intrinsics.h>
#include <warpmesh/clusters.h>
int main(void) {
  volatile T *const c = (T *)0xC0000000;
  if (!wm_is_first_core()) return 0;
  for (int i = wm_cluster_id(); i < 12; i += WM_CLUSTERS) { STEP; }
}
"#;

const RUN: &str = "run k.c --gemm 3x4x1 --out c.npy --report r.json";
const TYPES: [(&str, &str); 4] =
    [("fp32", "uint32_t"), ("fp16", "uint16_t"), ("bf16", "uint16_t"), ("int8", "uint32_t")];

fn kernel(kind: &str, step: &str) -> Folder {
    Folder::with("k.c", format!("#define T {kind}\n#define STEP {step}\n{KERNEL}"))
}

#[track_caller]
fn is_withheld(folder: &Folder, options: &str, words: &[&str]) {
    folder.warpmesh(&format!("{RUN} {options}")).ends(1, words);
    assert_eq!(folder.json("r.json")["findings"][0]["kind"], "uninitialized");
    assert!(!folder.path("c.npy").exists());
}

#[test]
fn the_first_element_that_is_not_written_is_named() {
    is_withheld(&kernel("float", "(void)c"), "--engine model", &["C[0, 0] was never written; 12 of 12"]);
    for (element, kind) in TYPES {
        let folder = kernel(kind, "if (i != 7 && i != 10) c[i] = 1");
        is_withheld(&folder, &format!("--engine model --set element={element}"), &["C[1, 3] was never", "2 of 12"]);
    }
    let half = kernel("uint16_t", "c[2 * i] = 1; if (i != 5) c[2 * i + 1] = 1");
    is_withheld(&half, "--engine model --set clusters=3", &["C[1, 1] was never", "1 of 12"]);
}

#[test]
fn the_pattern_itself_is_a_result_like_any_other() {
    for (element, kind) in TYPES {
        let folder = kernel(kind, "c[i] = (T)(0xDEADBEEF >> (i * sizeof(T) % 4 * 8))");
        folder.warpmesh(&format!("{RUN} --engine model --set element={element} --save 0xC0000000:4=c.bin")).succeeds();
        assert_eq!(folder.read("c.bin"), 0xDEAD_BEEF_u32.to_le_bytes());
    }
}

#[test]
fn a_result_that_depends_on_the_pattern_is_not_computed() {
    let step = "c[i] = i < 6 ? 1 : c[i] + 1";
    let words = ["C[1, 2] was computed from what C held before the run", "6 of 12"];
    for (element, kind) in TYPES {
        is_withheld(&kernel(kind, step), &format!("--engine model --set element={element}"), &words);
    }
    is_withheld(&kernel("float", step), &format!("{TINY} --engine rtl"), &words);
    is_withheld(&kernel("float", step), "--engine model --set clusters=2", &words);
}

#[test]
fn a_relu_does_not_hide_that_its_input_was_not_computed() {
    for (element, kind) in [("fp32", "float"), ("fp16", "int16_t"), ("bf16", "int16_t"), ("int8", "int32_t")] {
        let folder = kernel(kind, "T v = c[i]; c[i] = v > 0 ? v : 0");
        is_withheld(&folder, &format!("--engine model --set element={element}"), &["C[0, 0] was computed", "12 of 12"]);
    }
}

#[test]
fn old_contents_may_be_read_if_they_do_not_matter_or_were_loaded() {
    let counting = Matrix::from_fn(3, 4, |i, j| (4 * i + j) as f64);
    for (step, options) in [
        ("c[i] = 0.0f * c[i] + i", "--engine model --set clusters=2"),
        ("c[i] = 0.0f * c[i] + i", TINY),
        ("c[i] = 0; c[i] += i", "--engine model"),
        ("if (i) c[i] += i", "--engine model --load 0xC0000000:48=zeros"),
    ] {
        let folder = kernel("float", step);
        folder.write("zeros", [0; 48]).warpmesh(&format!("{RUN} {options}")).succeeds();
        folder.matrix("c.npy").assert_is(&counting, step);
    }
}

#[test]
fn the_summary_counts_results_that_overflowed() {
    let folder = kernel("float", "c[i] = i < 11 ? i * 1e38f : __builtin_nanf(\"\")");
    let words = ["overflow      7 of 12 elements of C are infinite, first at [1, 0]", "1 of 12 elements of C are NaN"];
    folder.warpmesh(&format!("{RUN} --engine model")).ends(0, &words);

    folder.write("a.npy", Matrix::from_fn(2, 2, |i, _| [1.0, -300.0][i]).npy("<f2"));
    folder.write("b.npy", Matrix::from_fn(2, 2, |_, j| [1.0, 300.0][j]).npy("<f2"));
    let gemm = |config| folder.warpmesh(&format!("gemm a.npy b.npy --engine model --config {config}"));
    gemm("virgo-fp16").ends(0, &["1 of 4 elements of C are infinite, first at [1, 1]"]);
    assert!(!gemm("virgo-fp32").succeeds().stderr.contains("overflow"));
}
