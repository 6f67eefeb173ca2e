//! Models that cannot be compiled, and files that are not models.

use warpmesh::infer::Feed;
use warpmesh_testing::{repository, tiers};

use crate::builder::Builder;
use crate::builder::DataType::{Float, Int64};
use crate::run::compile;

fn refusal(model: &[u8]) -> String {
    compile(model, &Feed::default(), "virgo-fp16").err().expect("it is refused").to_string()
}

/// A model with one input, whose output is what `build` returns.
fn model(shape: &[usize], build: impl FnOnce(&mut Builder, &str) -> String) -> Vec<u8> {
    let mut model = Builder::new(17);
    let x = model.input("x", Float, shape);
    let y = build(&mut model, &x);
    model.output(&y).bytes()
}

#[test]
fn one_list_names_every_node_that_is_refused() {
    let message = refusal(&model(&[1, 2, 4, 4, 4], |model, x| {
        let (weights, sides) = (model.weights(Float, &[2, 2, 1, 1, 1], [0.0, 1.0]), model.input("sides", Int64, &[2]));
        let y = model.node("Sin", &[x]);
        let y = model.node("Conv", &[&y, &weights]);
        let y = model.node("Reshape", &[&y, &sides]);
        let y = model.node("Relu", &[&y]);
        let y = model.node("org.example.Relu", &[&y]);
        model.node("Cos", &[&y])
    }));
    let expected = "cannot compile these nodes of the model:
  `Sin0` (Sin): the operator is not supported
  `Conv1` (Conv): only convolutions in one or two dimensions are supported
  `Reshape2` (Reshape): its operand 2 depends on an input, and must be a constant
  `Relu4` (org.example.Relu): the operator is not supported
  `Cos5` (Cos): the operator is not supported";
    assert_eq!(message, expected);
}

#[test]
fn a_node_without_a_name_of_its_own_has_that_of_its_output() {
    let message = refusal(&model(&[2], |model, x| {
        let y = ["Sin", "Cos", "Tan"].into_iter().fold(x.into(), |x: String, operator| model.node(operator, &[&x]));
        model.graph.node.iter_mut().zip(["twice", "twice", ""]).for_each(|(node, name)| node.name = name.into());
        y
    }));
    assert!(["`twice` (Sin)", "`Cos1` (Cos)", "`Tan2` (Tan)"].iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn any_operator_may_make_a_constant_or_be_unused() {
    let model = model(&[2, 3], |model, x| {
        model.node("NonZero", &[x]);
        let shape = model.node("Shape", &[x]);
        let zeros = model.node("ConstantOfShape", &[&shape]);
        let ones = model.node("Cos", &[&zeros]);
        model.node("Add", &[x, &ones])
    });
    compile(&model, &Feed::default(), "virgo-fp16").unwrap();
}

#[test]
fn operands_that_do_not_fit_are_shown() {
    let message = refusal(&model(&[1, 3, 8, 8], |model, x| {
        let weights = model.weights(Float, &[4, 5, 3, 3], [0.0, 1.0]);
        model.node("Conv", &[x, &weights])
    }));
    assert!(
        message.contains("`Conv0` (Conv): it cannot be computed from operands of [1, 3, 8, 8], [4, 5, 3, 3]"),
        "{message}"
    );
}

#[test]
fn a_tensor_too_large_for_memory_is_refused_before_it_is_made() {
    for (operator, is_constant) in [("Expand", false), ("Expand", true), ("ConstantOfShape", true), ("Tile", true)] {
        let message = refusal(&model(&[1, 1], |model, x| {
            let (one, sides) = (model.constant(Float, &[1, 1], &[1.0]), model.list(&[1 << 20, 1 << 20]));
            let operands = [if is_constant { &one } else { x }, &sides];
            let y = model.node(operator, &operands[usize::from(operator == "ConstantOfShape")..]);
            model.node("Add", &[x, &y])
        }));
        assert!(message.contains("needs at least 1048576 MiB of main memory"), "{operator}: {message}");
    }
}

#[test]
fn a_file_that_is_no_model_is_refused_with_the_cause() {
    let whole = model(&[2], |model, x| model.node("Relu", &[x]));
    let short_weights = model(&[2], |model, x| {
        let weights = model.constant(Float, &[2], &[1.0]);
        model.node("Add", &[x, &weights])
    });
    let cases: [(&[u8], _); 7] = [
        (b"", "it is empty"),
        (&whole[..whole.len() / 2], "it is cut short"),
        (b"\x93NUMPY\x01\x00", "another format"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (&model(&[2], |model, _| model.node("Relu", &["y"])), "`Relu0` reads `y`, which nothing before it makes"),
        (&model(&[2], |_, _| "y".into()), "nothing makes its output `y`"),
        (&short_weights, "in the weights `constant0`"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(bytes);
        assert!(message.contains("model.onnx as an ONNX model") && message.contains(cause), "{message}");
    }
}

/// The nodes are at the start of the file, and the inputs at its end.
fn damage_is_never_a_panic(is_long: bool) {
    let whole = std::fs::read(repository().join("examples/fashion.onnx")).unwrap();
    let (mut random, mut feed) = (fastrand::Rng::with_seed(0), Feed::default());
    feed.shapes.push((String::new(), vec![1, 1, 28, 28]));
    let (count, mut refused) = (if is_long { 3000 } else { 60 }, 0);
    for _ in 0..count {
        let mut bytes = whole.clone();
        let at = (random.usize(..900) + whole.len() - 100) % whole.len();
        bytes[at] = if random.bool() { random.u8(..) } else { random.u8(..4) };
        refused += usize::from(compile(&bytes, &feed, "virgo-fp16").is_err());
    }
    assert!((1..count).contains(&refused), "{refused}");
}

tiers!(long_networks: damage_is_never_a_panic);
