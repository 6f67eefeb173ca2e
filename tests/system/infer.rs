//! `warpmesh infer`: its options, its report and its findings. `tests/onnx` checks the operators.

use serde_json::Value;
use warpmesh_isa::Config;

use crate::builder::{Builder, DataType};
use crate::matrix::{Matrix, npy};
use crate::support::{Folder, Warpmesh, repository};

const FASHION: &str = "infer examples/fashion.onnx --input examples/shirt.npy";
const MATCHES: &str = "matches the reference";

fn with_examples() -> Folder {
    let folder = Folder::new();
    folder.link("examples", repository().join("examples"));
    folder
}

/// The layers of a report, which must account for all its cycles and multiply-adds.
fn layers(report: &Value) -> &[Value] {
    let layers = report["layers"].as_array().unwrap();
    let sum = |field: &str| layers.iter().map(|it| it[field].as_u64().unwrap()).sum::<u64>();
    assert_eq!(report["kernel_cycles"], sum("cycles"));
    assert_eq!(report["macs"], sum("macs"));
    for layer in layers {
        let [own, shared, bound] = ["cycles", "shared_cycles", "bound_cycles"].map(|it| layer[it].as_u64().unwrap());
        assert!(own > 0 && (layer["macs"] == 0 || own + shared >= bound), "{layer}");
    }
    layers
}

/// A product with constant weights of up to this size.
fn linear(model: &mut Builder, x: &str, shape: [usize; 2], size: f32) -> String {
    let weights = model.weights(DataType::Float, &shape, [-size, size]);
    model.node("MatMul", &[x, &weights])
}

fn the_example_runs_on_any_machine_and_draws_no_finding(is_long: bool) {
    let folder = with_examples();
    let others =
        ["fpga-small --set clusters=2", "virgo-fp16 --set element=bf16 --compiler gcc", "virgo-fp32 --set cores=1 -O0"];
    let machines = if is_long { [&Config::PRESETS[..], &others].concat() } else { vec!["gemmini-int8", others[0]] };
    for machine in machines {
        let run = format!("{FASHION} --config {machine} --engine model --check --report r.json");
        folder.warpmesh(&run).ends(0, &["Conv+Relu+MaxPool", "total", MATCHES, "the check found nothing"]);
        let report = folder.json("r.json");
        assert_eq!(report["macs"], 1_483_328);
        assert!(layers(&report).iter().all(|it| it["error"].as_f64().unwrap() < 0.05), "{report}");
        assert!(report["outputs"][0]["cosine"].as_f64().unwrap() > 0.999);
    }
}

#[test]
fn both_engines_give_the_same_bytes_and_a_timeline_shows_the_layers() {
    let folder = with_examples();
    let run = |options: &str| folder.warpmesh(&format!("{FASHION} --config gemmini-int8 {options}"));
    run("--engine model --out model.npy").succeeds();
    run("--lockstep --out rtl.npy --report r.json --timeline t.json --timeline t.svg").succeeds();
    assert_eq!(folder.read("rtl.npy"), folder.read("model.npy"));
    let (report, trace, picture) = (folder.json("r.json"), folder.json("t.json"), folder.text("t.svg"));
    for layer in layers(&report) {
        let is_its =
            |it: &Value| [&it["name"], &it["ts"], &it["dur"]] == [&layer["name"], &layer["start"], &layer["cycles"]];
        assert!(trace["traceEvents"].as_array().unwrap().iter().any(is_its), "{layer}");
        assert!(picture.contains(&format!("<title>{}</title>", layer["name"].as_str().unwrap())));
    }
}

fn the_warps_work_beside_the_unit_without_a_race(is_long: bool) {
    let mut model = Builder::new(20);
    let x = model.input("x", DataType::Float, &[128, 384]);
    let y = linear(&mut model, &x, [384, 384], 0.1);
    let y = model.node("Gelu", &[&y]);
    let y = linear(&mut model, &y, [384, 384], 0.1);
    let (y, gain) = (model.node("Add", &[&y, &x]), model.weights(DataType::Float, &[384], [0.5, 2.0]));
    let y = model.node("LayerNormalization", &[&y, &gain]);
    let y = linear(&mut model, &y, [384, 384], 0.1);
    let folder = Folder::with("m.onnx", model.output(&y).bytes());
    for options in
        &["", "--set clusters=2 --set cores=2 --set lanes=24 --set warps=4 --shuffle"][..1 + usize::from(is_long)]
    {
        let run = format!("infer m.onnx --config virgo-fp16 --engine model --check --report r.json {options}");
        folder.warpmesh(&run).ends(0, &[MATCHES]);
        let report = folder.json("r.json");
        let begin_early = layers(&report).iter().map(|it| it["shared_cycles"] != 0);
        assert_eq!(Vec::from_iter(begin_early), [false, false, true, false, true]);
        assert!(layers(&report).iter().all(|it| it["error"].as_f64().unwrap() < 0.002), "{report}");
    }
}

#[test]
fn a_wrong_output_names_the_first_layer_that_went_wrong() {
    let mut model = Builder::new(13);
    let x = model.input("x", DataType::Float, &[4, 8]);
    let y = [100.0, 3e4, 1e-4].into_iter().fold(x, |x, size| linear(&mut model, &x, [8, 8], size));
    let folder = Folder::with("m.onnx", model.output(&y).bytes());
    let run = folder.warpmesh("infer m.onnx --config virgo-fp16 --engine model --out y.npy");
    run.ends(
        1,
        &["mismatch: `MatMul2`", "the first layer that went wrong is `MatMul1`", "write nothing after a finding"],
    );
    assert_eq!(folder.names(), ["m.onnx"]);
}

#[test]
fn the_logarithm_of_a_sum_of_powers_that_overflow_is_right_and_passes_the_check() {
    for reduction in ["ReduceLogSumExp", "ReduceLogSumExp keepdims=0"] {
        for size in [-2000.0, 100.0, 2000.0] {
            let mut model = Builder::new(13);
            let x = model.input("x", DataType::Float, &[2, 4]);
            let y = model.node(reduction, &[&x]);
            let folder = Folder::with("m.onnx", model.output(&y).bytes());
            folder.write("x.npy", Matrix::from_fn(2, 4, |_, _| size).fortran_npy("<f4"));
            folder.warpmesh("infer m.onnx --engine model --input x.npy --out y.npy").succeeds();
            let y = f32::from_le_bytes(*std::fs::read(folder.path("y.npy")).unwrap().last_chunk().unwrap());
            assert!((f64::from(y) - size - 8f64.ln()).abs() < 1e-3, "{y} for {size}");
        }
    }
}

/// The two scales are folded into the weights, where they cancel.
#[test]
fn a_reference_that_overflows_is_named_as_a_suspect() {
    let mut model = Builder::new(13);
    let x = model.input("x", DataType::Float, &[1, 3]);
    let weights = model.constant(DataType::Float, &[3, 2], &[1.0; 6]);
    let y = [1e37, 1e-37].into_iter().fold(model.node("MatMul", &[&x, &weights]), |y, scale| {
        let scale = model.constant(DataType::Float, &[], &[scale]);
        model.node("Mul", &[&y, &scale])
    });
    let folder = Folder::with("m.onnx", model.output(&y).bytes());
    folder.write("x.npy", Matrix::from_fn(1, 3, |_, _| 100.0).fortran_npy("<f4"));
    folder.warpmesh("infer m.onnx --engine model --input x.npy").ends(1, &["the reference has an infinity"]);
}

/// The weights of the last class round to those of the first in fp16, and the first of two equals wins.
#[test]
fn an_index_is_judged_by_the_score_that_it_chose() {
    // In the second case the sums overflow, so the first class ties with one that has twice its score.
    for (first, last, status) in [(0.5, 0.5001, 0), (5e3, 1e4, 1)] {
        let mut model = Builder::new(13);
        let x = model.input("x", DataType::Float, &[2, 2]);
        let weights = model.constant(DataType::Float, &[2, 3], &[first, 0.1, last].repeat(2));
        let scores = model.node("MatMul", &[&x, &weights]);
        let class = model.node("ArgMax axis=1 keepdims=0", &[&scores]);
        let folder = Folder::with("m.onnx", model.output(&class).bytes());
        folder.write("x.npy", Matrix::from_fn(2, 2, |_, _| 16.0).fortran_npy("<f4"));
        folder.warpmesh("infer m.onnx --config virgo-fp16 --engine model --input x.npy --out y.npy").ends(status, &[]);
        assert!(status != 0 || folder.read("y.npy").ends_with(&[0; 16]));
    }
}

#[test]
fn a_layer_that_ends_in_an_output_keeps_its_operator() {
    let mut model = Builder::new(13);
    let x = model.input("x", DataType::Int64, &[4]);
    let y = model.node("Add", &[&x, &x]);
    let folder = Folder::with("m.onnx", model.output(&y).bytes());
    folder.warpmesh("infer m.onnx --engine model --report r.json").succeeds();
    assert_eq!(folder.json("r.json")["layers"][0]["op"], "Add");
}

/// Rows of `table` by `ids`, and where those are negative.
fn with_lookup() -> Folder {
    let mut model = Builder::new(13);
    let (table, ids) = (model.input("table", DataType::Float, &[4, 3]), model.input("ids", DataType::Int64, &[2]));
    let (rows, zero) = (model.node("Gather", &[&table, &ids]), model.scalar(0.0));
    let signs = model.node("Less", &[&rows, &zero]);
    let folder = Folder::with("m.onnx", model.output(&rows).output(&signs).bytes());
    folder.write("table.npy", Matrix::from_fn(4, 3, |row, column| (3 * row + column) as f64 - 4.0).fortran_npy("<f8"));
    for (name, ids) in [("ids.npy", [-1i64, 1]), ("stray.npy", [4, 0]), ("huge.npy", [1 << 40, 0])] {
        folder.write(name, npy("<i8", false, "(2,)", ids.map(i64::to_le_bytes).as_flattened()));
    }
    folder
}

#[test]
fn inputs_and_outputs_go_by_name_and_keep_the_models_types() {
    let (folder, run) = (with_lookup(), "infer m.onnx --engine model --input table=table.npy");
    folder.warpmesh(&format!("{run} --input ids=ids.npy --out Less1=signs.npy --out rows.npy")).ends(0, &[MATCHES]);
    let (kind, rows) = Matrix::from_npy(&folder.read("rows.npy"));
    assert_eq!((&*kind, &rows.values[..]), ("<f4", &[5.0, 6.0, 7.0, -1.0, 0.0, 1.0][..]));
    let signs = folder.read("signs.npy");
    assert!(String::from_utf8_lossy(&signs).contains("|b1") && signs.ends_with(&[0, 0, 0, 1, 0, 0]));
    folder.warpmesh(&format!("{run} --input ids=stray.npy")).ends(1, &["`Gather0` (Gather): an index is out of range"]);
}

#[test]
fn bad_inputs_and_outputs_are_refused_before_the_run() {
    let folder = with_lookup();
    folder.write("fashion.onnx", std::fs::read(repository().join("examples/fashion.onnx")).unwrap());
    folder.write("nan.npy", npy("<f4", false, "(1, 4, 3)", [f32::NAN.to_le_bytes(); 12].as_flattened()));
    folder.refuses_each(&[
        ("infer m.onnx --calibrate table=nan.npy --config fpga-tiny", &["element [0, 0, 0] is NaN"]),
        ("infer m.onnx --config fpga-tiny --emit . --report network.h", &["names this file twice"]),
        ("infer absent.onnx", &["absent.onnx"]),
        ("infer m.onnx --input table=table.npy", &["`ids` (2 of int64) is missing"]),
        ("infer m.onnx --input table.npy", &["2 inputs", "`table` (4x3 of float32)"]),
        ("infer m.onnx --input tabel=table.npy", &["no input `tabel`"]),
        ("infer m.onnx --input ids=ids.npy --input ids=ids.npy", &["given twice"]),
        ("infer m.onnx --input table=ids.npy --input ids=ids.npy", &["a vector of 2", "takes 4x3"]),
        ("infer m.onnx --input table=table.npy --input ids=huge.npy", &["element [0]", "2^24"]),
        ("infer m.onnx --out z=z.npy", &["no output `z`", "`Less1`"]),
        ("infer m.onnx --out m.onnx", &["m.onnx"]),
        ("infer fashion.onnx", &["?x1x28x28", "free sizes"]),
        ("infer fashion.onnx --shape 1x0x28x28", &["sizes from 1 up"]),
        ("infer fashion.onnx --shape 99999999999x1x28x28", &["the limit is 1344 MiB"]),
        ("infer fashion.onnx --shape 1x1x28x28 --calibrate table.npy --config gemmini-int8", &["no stack of inputs"]),
    ]);
}

warpmesh_testing::tiers! {
    long_networks:
    the_example_runs_on_any_machine_and_draws_no_finding,
    the_warps_work_beside_the_unit_without_a_race,
}
