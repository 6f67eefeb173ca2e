use warpmesh_graph::{Activation, Error, Function, Op};
use warpmesh_isa::Config;

use crate::sketch::Sketch;

#[test]
fn a_chain_of_layers_shares_its_buffers_and_its_code() {
    let chain = |length| {
        let mut sketch = Sketch::default();
        let x = sketch.input(&[1, 8, 32, 32]);
        let y = (0..length).fold(x, |x, _| sketch.conv(x, 3));
        sketch.compiled(y, "virgo-fp32")
    };
    let [short, long] = [4, 40].map(chain);
    assert_eq!((long.layers.len(), long.sources.len()), (40, 2));
    assert_eq!(long.memory, short.memory);
}

#[test]
fn a_move_is_copied_only_where_strides_cannot_describe_it() {
    let layers = |shape: &[usize]| {
        let mut sketch = Sketch::default();
        let x = sketch.input(&[4, 6, 8]);
        let y = sketch.transpose(x, &[1, 0, 2]);
        let y = sketch.reshape(y, shape);
        let y = sketch.map(Function::Exp, &[y]);
        Vec::from_iter(sketch.compiled(y, "virgo-fp32").layers.into_iter().map(|it| it.label))
    };
    assert_eq!(layers(&[2, 3, 4, 8]), ["Exp"]);
    assert_eq!(layers(&[24, 8]), ["Reshape", "Exp"]);
}

#[test]
fn an_activation_between_long_products_runs_beside_them() {
    let layers = |depth| {
        let mut sketch = Sketch::default();
        let x = sketch.input(&[128, depth]);
        let y = sketch.linear(x, 512);
        let y = sketch.push("Gelu", Op::activate(Activation::Gelu, y), &[128, 512]);
        let y = sketch.linear(y, depth);
        Vec::from_iter(sketch.compiled(y, "virgo-fp16").layers.into_iter().map(|it| (it.label, it.begins_early)))
    };
    assert_eq!(layers(512), [("MatMul".into(), false), ("Gelu".into(), false), ("MatMul".into(), true)]);
    assert_eq!(layers(64), [("MatMul+Gelu".into(), false), ("MatMul".into(), false)]);
}

#[test]
fn tensors_that_fit_one_by_one_but_not_together_are_refused() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1 << 14, 1 << 14]);
    let y = sketch.map(Function::Exp, &[x]);
    let error = warpmesh_graph::compile(&sketch.fused(&[y], "virgo-fp32"), &Config::default()).unwrap_err();
    assert!(matches!(error, Error::TooLarge { bytes, .. } if bytes == 2 << 30), "{error}");
}
