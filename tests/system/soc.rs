//! The exported SoC: networks under LiteX's simulation, and each board's gateware. All are long, and need LiteX.

use std::path::Path;

use serde_json::Value;

use crate::builder::{Builder, DataType};
use crate::matrix::{Matrix, npy};
use crate::support::{Folder, Ran, Warpmesh, repository};

/// A folder with this preset's export in `unit`.
fn exported(preset: &str) -> Folder {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog --config {preset} --out unit")).succeeds();
    folder
}

fn build(folder: &Folder, arguments: &str) -> Ran {
    let python = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../soc-tools/bin/python");
    assert!(python.exists(), "LiteX is missing; `scripts/test --long soc` installs it");
    let ran = folder.run(python.to_str().unwrap(), &format!("unit/soc/build.py {arguments}"));
    print!("{}", ran.stdout);
    ran
}

#[track_caller]
fn prints(ran: &Ran, status: i32, words: &str) {
    assert!(ran.ends(status, &[]).stdout.contains(words), "no `{words}` in\n{}", ran.stdout);
}

/// Simulates `model` on `samples` of one `shape`. Each must give the `output_bytes` that it gives on the cluster's RTL.
fn simulate(preset: &str, board: &str, model: &[u8], shape: &str, samples: &[Vec<u8>], output_bytes: usize) -> Ran {
    let folder = exported(preset);
    let all = npy("<f4", false, &format!("({}, {shape})", samples.len()), &samples.concat());
    folder.write("model.onnx", model).write("all.npy", all);
    let on_cluster = |sample: &Vec<u8>| {
        folder.write("one.npy", npy("<f4", false, &format!("(1, {shape})"), sample));
        let files = "model.onnx --input one.npy --calibrate all.npy --out out.npy --emit network";
        folder.warpmesh(&format!("infer {files} --config {preset}")).succeeds();
        let file = folder.read("out.npy");
        String::from_iter(file[file.len() - output_bytes..].iter().map(|byte| format!("{byte:02x}")))
    };
    let expected = Vec::from_iter(samples.iter().map(on_cluster));

    let ran = build(&folder, &format!("simulate {board} network all.npy"));
    let printed = ran.succeeds().stdout.lines().filter_map(|line| Some(line.split_once(" has the bytes ")?.1));
    assert_eq!(Vec::from_iter(printed), expected);
    ran
}

#[test]
#[ignore = "long"]
fn long_soc_classifies_images_with_the_bytes_of_infer() {
    const SIDE: usize = 28;
    let [model, shirt] = ["fashion.onnx", "shirt.npy"].map(|it| std::fs::read(repository().join("examples").join(it)));
    let shirt = shirt.map(|file| file[file.len() - 4 * SIDE * SIDE..].to_vec()).unwrap();
    let bars = Matrix::from_fn(SIDE, SIDE, |_, x| f64::from(matches!(x, 9..=12 | 15..=18))).bytes("<f4");
    let ran = simulate("fpga-tiny", "ulx3s", &model.unwrap(), "1, 28, 28", &[shirt, bars], 4 * 10);
    prints(&ran, 0, "logits is largest at 6");
}

/// The example's products are over before the processor asks. This one is not, so the processor awaits the interrupt.
#[test]
#[ignore = "long"]
fn long_soc_waits_for_the_interrupt_of_a_long_product() {
    let (rows, depth, columns) = (16, 2048, 32);
    let mut model = Builder::new(17);
    let x = model.input("x", DataType::Float, &[1, rows, depth]);
    let weights = model.weights(DataType::Float, &[depth, columns], [-1.0, 1.0]);
    let product = model.node("MatMul", &[&x, &weights]);
    let (model, sample) = (model.output(&product).bytes(), Matrix::random(rows, depth, 1).bytes("<f4"));
    let ran = simulate("fpga-small", "arty", &model, &format!("{rows}, {depth}"), &[sample], 4 * rows * columns);
    assert!(ran.stdout.contains(" interrupts") && !ran.stdout.contains(" and 0 interrupts"), "{}", ran.stdout);
}

#[test]
#[ignore = "long"]
fn long_soc_refuses_samples_whose_axes_are_in_another_order() {
    let (folder, mut model) = (exported("fpga-tiny"), Builder::new(17));
    let x = model.input("x", DataType::Float, &[1, 2, 3]);
    let y = model.node("Relu", &[&x]);
    folder.write("model.onnx", model.output(&y).bytes()).write("x.npy", npy("<f4", false, "(1, 3, 2)", &[0; 24]));
    folder.warpmesh("infer model.onnx --config fpga-tiny --engine model --emit network").succeeds();
    prints(&build(&folder, "simulate ulx3s network x.npy"), 1, "x: its samples have another shape");
}

#[test]
#[ignore = "long"]
fn long_soc_refuses_a_folder_that_is_no_network_and_a_file_that_is_no_array() {
    let folder = exported("fpga-tiny");
    folder.write("x.npy", "text");
    build(&folder, "firmware ulx3s unit x.npy").ends(1, &["is not from `warpmesh infer --emit`"]);
    folder.write("unit/network.h", "");
    build(&folder, "firmware ulx3s unit x.npy").ends(1, &["cannot read x.npy"]);
}

#[test]
#[ignore = "long"]
fn long_boards_the_ulx3s_gets_a_bitstream_that_meets_its_timing() {
    let folder = exported("fpga-tiny");
    prints(&build(&folder, "gateware ulx3s"), 0, "the SoC fits an LFE5U-45F");
    assert!(folder.read("build/ulx3s/gateware/radiona_ulx3s.bit").len() > 100_000);
    let timing = folder.json("build/ulx3s/gateware/timing.json");
    let is_met = |clock: &Value| clock["achieved"].as_f64() >= Some(50.0);
    assert!(timing["fmax"].as_object().is_some_and(|it| !it.is_empty() && it.values().all(is_met)), "{timing}");
}

#[test]
#[ignore = "long"]
fn long_boards_the_arty_holds_the_smallest_preset() {
    prints(&build(&exported("fpga-tiny"), "gateware arty"), 0, "the SoC fits an XC7A35T");
}
