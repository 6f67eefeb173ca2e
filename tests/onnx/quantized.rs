//! The three forms in which onnxruntime writes a quantised model.

use warpmesh_testing::tiers;

use crate::builder::Builder;
use crate::builder::DataType::{Float, Int8, Int32, Uint8};
use crate::run::matches;

const IMAGES: [usize; 4] = [1, 8, 6, 6];
const KERNELS: [usize; 4] = [8, 8, 3, 3];
/// Some of each channel's weights saturate, as its largest does when a scale is chosen for it.
const WEIGHTS: [f32; 2] = [-150.0, 150.0];

/// The scale and the zero point of uint8 numbers.
fn range(model: &mut Builder, scale: f32, zero_point: f32) -> [String; 2] {
    [model.scalar(scale), model.constant(Uint8, &[], &[zero_point])]
}

/// A residual block and a pool, with a `QuantizeLinear` and a `DequantizeLinear` between each two operators.
fn qdq(model: &mut Builder, x: &str) -> String {
    let round = |model: &mut Builder, x: &str, scale, zero_point| {
        let [scale, zero_point] = range(model, scale, zero_point);
        let codes = model.node("QuantizeLinear", &[x, &scale, &zero_point]);
        model.node("DequantizeLinear", &[&codes, &scale, &zero_point])
    };
    let x = round(model, x, 0.008, 120.0);
    let (weights, scales) = (model.weights(Int8, &KERNELS, WEIGHTS), model.weights(Float, &[8], [0.001, 0.002]));
    let weights = model.node("DequantizeLinear axis=0", &[&weights, &scales]);
    let y = model.node("Conv pads=1,1,1,1", &[&x, &weights]);
    let y = round(model, &y, 0.02, 130.0);
    let y = model.node("Add", &[&x, &y]);
    let y = round(model, &y, 0.01, 0.0);
    let y = model.node("MaxPool kernel_shape=2,2 strides=2,2", &[&y]);
    round(model, &y, 0.01, 0.0)
}

/// A classifier of operators on integers.
fn qlinear(model: &mut Builder, x: &str) -> String {
    let [[xs, xz], [ys, yz], [ss, sz]] =
        [(0.008, 120.0), (0.02, 130.0), (0.01, 0.0)].map(|it| range(model, it.0, it.1));
    let (ws, wz) = (model.scalar(0.0015), model.constant(Int8, &[], &[0.0]));
    let (kernels, matrix) = (model.weights(Int8, &KERNELS, WEIGHTS), model.weights(Int8, &[8, 8], WEIGHTS));
    let bias = model.weights(Int32, &[8], [-20000.0, 20000.0]);
    let x = model.node("QuantizeLinear", &[x, &xs, &xz]);
    let y = model.node("QLinearConv pads=1,1,1,1", &[&x, &xs, &xz, &kernels, &ws, &wz, &ys, &yz, &bias]);
    let y = model.node("com.microsoft.QLinearAdd", &[&x, &xs, &xz, &y, &ys, &yz, &ss, &sz]);
    let y = model.node("MaxPool kernel_shape=2,2", &[&y]);
    let y = model.node("com.microsoft.QLinearGlobalAveragePool", &[&y, &ss, &sz, &ss, &sz]);
    let y = model.node("Flatten", &[&y]);
    model.node("com.microsoft.QGemm transB=1", &[&y, &ss, &sz, &matrix, &ws, &wz, &bias])
}

/// A convolution and two products, each of which quantises its input by its range. Their sums are too large for fp16.
fn dynamic(model: &mut Builder, x: &str) -> String {
    let layers = [
        ("ConvInteger pads=1,1,1,1", &KERNELS[..], Uint8, 117.0),
        ("MatMulInteger", &[6, 5], Int8, 0.0),
        ("MatMulInteger", &[5, 7], Uint8, 120.0),
    ];
    layers.into_iter().fold(x.into(), |x, (operator, shape, ty, middle)| {
        let [codes, scale, zero_point] = model.nodes("DynamicQuantizeLinear", &[&x]);
        let weights = model.weights(ty, shape, [middle - 117.0, middle + 127.0]);
        let (middle, step) = (model.constant(ty, &[], &[middle]), model.scalar(0.002));
        let sums = model.node(operator, &[&codes, &weights, &zero_point, &middle]);
        let (sums, step) = (model.node("Cast to=1", &[&sums]), model.node("Mul", &[&scale, &step]));
        model.node("Mul", &[&sums, &step])
    })
}

fn quantised_models_keep_their_own_rounding(is_long: bool) {
    let mut model = Builder::new(13);
    let x = model.input("x", Float, &IMAGES);
    for form in [qdq, qlinear, dynamic] {
        let y = form(&mut model, &x);
        model.output(&y);
    }
    for machine in ["gemmini-int8", "virgo-fp16", "virgo-fp32", "fpga-small"].iter().take(if is_long { 4 } else { 2 }) {
        let report = matches("a quantised model", &model.bytes(), machine).run.report;
        for output in report.outputs.unwrap() {
            // A step of any of the results is about 1e-2 of it, and only near-ties may round the other way.
            assert!(output.error < 5e-3, "{machine}: {output:?}");
        }
    }
}

tiers!(long_networks: quantised_models_keep_their_own_rounding);
