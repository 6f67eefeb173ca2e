use warpmesh_graph::Function::*;
use warpmesh_graph::{Conv, Graph, Op, TensorId};

use crate::sketch::Sketch;

fn labels(graph: &Graph) -> Vec<&str> {
    graph.nodes.iter().map(|node| &*node.label).collect()
}

/// What becomes of a function of one input.
fn fusion_of(function: impl FnOnce(&mut Sketch, TensorId) -> TensorId) -> String {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[3, 8]);
    let y = function(&mut sketch, x);
    labels(&sketch.fused(&[y], "virgo-fp32")).join(" ")
}

#[test]
fn a_batch_normalisation_goes_into_the_weights_and_the_bias() {
    let mut sketch = Sketch::default();
    let (x, row) = (sketch.input(&[1, 2, 4, 4]), sketch.constant(&[2, 1, 1]));
    let y = sketch.conv(x, 1);
    let y = sketch.map(Subtract, &[y, row]);
    let y = sketch.map(Multiply, &[y, row]);
    let y = sketch.by(Max, y, 0.0);
    let graph = sketch.fused(&[y], "virgo-fp32");
    assert_eq!(labels(&graph), ["Conv+Subtract+Multiply+Relu"]);
    let Op::Conv(Conv { weights, epilogue, .. }) = graph.nodes[0].op else { panic!() };
    assert_eq!(graph[weights].constant.as_deref().unwrap(), [1.0, 2.0, 6.0, 8.0]);
    assert_eq!(graph[epilogue.bias.unwrap()].constant.as_deref().unwrap(), [-1.0, -4.0]);
}

#[test]
fn only_a_float_unit_fuses_a_residual_and_nothing_fuses_a_result_that_is_needed() {
    let fused = |preset, is_needed: bool| {
        let mut sketch = Sketch::default();
        let x = sketch.input(&[1, 2, 4, 4]);
        let sums = sketch.conv(x, 3);
        let y = sketch.map(Add, &[x, sums]);
        let y = sketch.by(Max, y, 0.0);
        labels(&sketch.fused(&[y, sums][..1 + usize::from(is_needed)], preset)).join(" ")
    };
    assert_eq!(fused("virgo-fp16", false), "Conv+Add+Relu");
    assert_eq!(fused("virgo-fp16", true), "Conv Add+Relu");
    assert_eq!(fused("gemmini-int8", false), "Conv Add+Relu");
}

#[test]
fn an_activation_is_found_however_it_is_spelt() {
    let gelu = |half: f32| {
        fusion_of(|it, x| {
            let x = it.by(Multiply, x, 3.0);
            let y = it.by(Divide, x, std::f32::consts::SQRT_2);
            let y = it.map(Erf, &[y]);
            let y = it.by(Add, y, 1.0);
            let x = it.by(Multiply, x, half);
            it.map(Multiply, &[x, y])
        })
    };
    assert_eq!(gelu(0.5), "Multiply Gelu");
    assert!(gelu(0.501).contains("Erf"));
    let swish = fusion_of(|it, x| {
        let y = it.map(Negate, &[x]);
        let y = it.map(Exp, &[y]);
        let y = it.by(Add, y, 1.0);
        it.map(Divide, &[x, y])
    });
    assert_eq!(swish, "Swish");
}

#[test]
fn a_clamp_that_is_nearly_an_activation_is_not_one() {
    let clamp = |least, most| {
        fusion_of(|it, x| {
            let y = it.by(Max, x, least);
            it.by(Min, y, most)
        })
    };
    assert_eq!(clamp(0.0, 6.0), "Relu6");
    assert_eq!(clamp(0.0, 1e9), "Relu Min");
    assert_eq!(clamp(1e-12, 6.0), "Max Min");
}

#[test]
fn a_spelt_out_norm_becomes_one_node() {
    let norm = |centres: bool| {
        fusion_of(|it, x| {
            let mean = it.mean(x);
            let x = if centres { it.map(Subtract, &[x, mean]) } else { x };
            let y = it.by(Power, x, 2.0);
            let y = it.mean(y);
            let y = it.by(Add, y, 1e-5);
            let y = it.map(Sqrt, &[y]);
            let (y, row) = (it.map(Divide, &[x, y]), it.constant(&[8]));
            let y = it.map(Multiply, &[y, row]);
            it.map(Add, &[y, row])
        })
    };
    assert_eq!([norm(true), norm(false)], ["LayerNormalization", "RMSNormalization"]);
}

#[test]
fn attention_is_fused_where_the_machine_has_it() {
    let fused = |preset| {
        let mut sketch = Sketch::default();
        let (x, mask) = (sketch.input(&[2, 5, 8]), sketch.input(&[5]));
        let keys = sketch.transpose(x, &[0, 2, 1]);
        let y = sketch.matmul(x, keys);
        let y = sketch.by(Divide, y, 4.0);
        let y = sketch.map(Add, &[y, mask]);
        let y = sketch.push("Softmax", Op::Softmax { x: y, axis: 2, is_log: false }, &[2, 5, 5]);
        let y = sketch.matmul(y, x);
        sketch.fused(&[y], preset)
    };
    let graph = fused("virgo-fp16");
    assert!(matches!(&graph.nodes[..], [_, it] if matches!(&it.op, Op::Attention(it) if it.scale == 0.25)));
    assert!(labels(&fused("gemmini-int8")).contains(&"Softmax"));
}
