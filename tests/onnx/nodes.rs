//! ONNX's own tests of single nodes, from Debian's libonnx-testdata or the folder in `WARPMESH_ONNX_TESTS`.
//!
//! Compiling a program takes far longer than running one of these, so many are joined into one model.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use prost::Message;
use tract_onnx::data_resolver::FopenDataResolver;
use tract_onnx::pb::{GraphProto, ModelProto, TensorProto, ValueInfoProto, type_proto};
use tract_onnx::prelude::DatumType;
use warpmesh::infer::Feed;
use warpmesh::{Array, Quiet, Scalar};
use warpmesh_testing::{repository, tiers};

use crate::builder::{Builder, DataType};
use crate::run::{compile, simulator};

const MACHINE: &str = "virgo-fp32";
const CASES_IN_A_MODEL: usize = 40;

/// These are rewritten into operators that run on the device.
const REWRITTEN: [&str; 3] = ["QLinearConv", "QLinearMatMul", "Upsample"];
/// These are computed on the host, for the cases that spell an operator out.
const FOLDED: [&str; 5] = ["Constant", "ConstantOfShape", "Range", "Shape", "Size"];

/// The cases that are refused, by a part of their names, and a part of the message.
const REFUSED: &[(&str, &str)] = &[
    ("training_dropout", "training mode"),
    ("training_mode", "it cannot have 3 outputs"),
    ("STRING", "is text"),
    ("maxpool_with_argmax", "its output 2 is not supported"),
    ("crop_and_resize", "coordinates"),
    ("dynamicquantizelinear", "must be a constant"),
    // These cases' inputs do not have the shapes that their models state.
    ("castlike", "but the model takes"),
];

/// These expect a side of the result to be a fraction. The specification, onnxruntime and tract all round it down.
const DISPUTED: [&str; 2] =
    ["test_resize_downsample_scales_cubic_align_corners", "test_resize_downsample_scales_linear_align_corners"];

struct Case {
    name: String,
    opset: i64,
    graph: GraphProto,
    inputs: Vec<TensorProto>,
    outputs: Vec<TensorProto>,
}

impl Case {
    /// `None` unless it tests operators that we take, on tensors.
    fn read(folder: &Path) -> Option<Self> {
        let model = ModelProto::decode(&*fs::read(folder.join("model.onnx")).unwrap()).unwrap();
        let graph = model.graph.unwrap();
        let is_taken = |name: &str| warpmesh_onnx::operators().chain(REWRITTEN).any(|it| it == name);
        let mut operators = graph.node.iter().map(|it| &*it.op_type).filter(|it| !FOLDED.contains(it)).peekable();
        let has_tensors = graph.input.iter().all(|it| it.r#type.as_ref().unwrap().value.is_some());
        if operators.peek().is_none() || !operators.all(is_taken) || !has_tensors {
            return None;
        }
        // Older files have bfloat16 numbers as uint16.
        let tensor = |(port, bytes): (&ValueInfoProto, Vec<u8>)| {
            let type_proto::Value::TensorType(ty) = port.r#type.clone().unwrap().value.unwrap();
            TensorProto { data_type: ty.elem_type, ..TensorProto::decode(&*bytes).unwrap() }
        };
        let tensors = |kind: &str, ports: &[ValueInfoProto]| {
            let files = (0..).map_while(|at| fs::read(folder.join(format!("test_data_set_0/{kind}_{at}.pb"))).ok());
            ports.iter().zip(files).map(tensor).collect()
        };
        let (name, opset) = (folder.file_name()?.to_str()?.into(), model.opset_import[0].version);
        Some(Self {
            name,
            opset,
            inputs: tensors("input", &graph.input),
            outputs: tensors("output", &graph.output),
            graph,
        })
    }

    /// Makes constants of as few of the last inputs as the compiler will take.
    fn prepare(&mut self) -> Result<(), String> {
        loop {
            let outcome = join(&[self]).and_then(|(model, feed)| Ok(compile(&model, &feed, MACHINE)?));
            match outcome.map_err(|error| error.to_string()) {
                Err(message) if message.contains("must be a constant") && self.inputs.len() > 1 => {
                    let name = self.graph.input.pop().unwrap().name;
                    self.graph.initializer.push(TensorProto { name, ..self.inputs.pop().unwrap() });
                }
                outcome => return outcome.map(drop),
            }
        }
    }
}

/// One model for cases of one opset, and its inputs.
fn join(cases: &[&Case]) -> anyhow::Result<(Vec<u8>, Feed)> {
    let (mut all, mut feed) = (Builder::new(cases[0].opset), Feed::default());
    for case in cases {
        let mut graph = case.graph.clone();
        let names =
            graph.node.iter_mut().flat_map(|it| it.input.iter_mut().chain(&mut it.output).chain([&mut it.name]));
        let names = names.chain(graph.input.iter_mut().chain(&mut graph.output).map(|it| &mut it.name));
        for name in names.chain(graph.initializer.iter_mut().map(|it| &mut it.name)).filter(|it| !it.is_empty()) {
            *name = format!("{}/{name}", case.name);
        }
        for (input, tensor) in graph.input.iter().zip(&case.inputs) {
            feed.inputs.push((input.name.clone(), array(tensor)?));
        }
        all.graph.merge(&*graph.encode_to_vec())?;
    }
    Ok((all.bytes(), feed))
}

fn array(tensor: &TensorProto) -> anyhow::Result<Array> {
    let tensor = tract_onnx::tensor::load_tensor(&FopenDataResolver, tensor, None)?;
    anyhow::ensure!(tensor.datum_type() != DatumType::String, "its input is text");
    let numbers = tensor.cast_to::<f64>()?;
    let numbers = numbers.try_as_plain_ram()?.as_slice::<f64>()?;
    Ok(Array::from_fn(Scalar::F64, tensor.shape(), |at| numbers[at])?)
}

/// With the tolerances of ONNX's own runner, but for the absolute one, which allows for sums that cancel.
fn is_close(ours: &Array, theirs: &TensorProto) -> bool {
    let relative = if theirs.data_type == DataType::Bfloat16 as i32 { 1.0 / 64.0 } else { 1e-3 };
    let theirs = array(theirs).unwrap();
    let is_close =
        |(a, b): (f64, f64)| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= 1e-6 + relative * b.abs();
    ours.shape() == theirs.shape() && ours.values().zip(theirs.values()).all(is_close)
}

/// What is wrong with these cases, on the device or in the reference.
fn faults(cases: &[&Case]) -> Vec<String> {
    let (model, feed) = join(cases).unwrap();
    let inference = match compile(&model, &feed, MACHINE).and_then(|it| it.run(&simulator(MACHINE), &mut Quiet)) {
        Ok(inference) if !inference.outputs.is_empty() => inference,
        Ok(inference) => return vec![format!("{:?}", inference.run.report.findings)],
        Err(error) => return vec![error.to_string()],
    };
    let expected = cases.iter().flat_map(|case| &case.outputs);
    let wrong = inference.outputs.iter().zip(expected).filter(|((_, ours), theirs)| !is_close(ours, theirs));
    let unlike = inference.run.report.outputs.iter().flatten().filter(|it| it.error > it.tolerance);
    let unlike = unlike.map(|it| format!("{} differs from the reference", it.name));
    wrong.map(|((name, _), _)| format!("{name} is wrong")).chain(unlike).collect()
}

fn onnx_s_node_tests_pass(is_long: bool) {
    let own = std::env::var_os("WARPMESH_ONNX_TESTS").map(PathBuf::from);
    let folder = own.clone().unwrap_or("/usr/share/libonnx-testdata/data/node".into());
    let entries = folder.read_dir().expect("libonnx-testdata is installed");
    let mut cases = Vec::from_iter(entries.filter_map(|it| Case::read(&it.unwrap().path())));
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    if !is_long {
        cases.retain(|it| it.opset == 13);
        cases.dedup_by(|a, b| a.graph.node[0].op_type == b.graph.node[0].op_type);
    }

    let (mut problems, mut by_opset, all) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), cases.len());
    for case in cases.iter_mut().filter(|it| !DISPUTED.contains(&&*it.name)) {
        match (case.prepare(), REFUSED.iter().find(|it| case.name.contains(it.0))) {
            (Ok(()), _) => by_opset.entry(case.opset).or_default().push(&*case),
            (Err(message), Some((_, reason))) if message.contains(reason) => {}
            (Err(message), _) => problems.push(format!("{}: {message}", case.name)),
        }
    }
    problems.extend(by_opset.values().flat_map(|it| it.chunks(CASES_IN_A_MODEL)).flat_map(faults));
    let passed: usize = by_opset.values().map(Vec::len).sum();
    assert!(problems.is_empty() && passed > 0, "{passed} of {all} ran\n{}", problems.join("\n"));
    if is_long && own.is_none() {
        assert!(manual().contains(&format!("{passed} of the {all}")), "{passed} of the {all} pass");
    }
}

tiers!(long_networks: onnx_s_node_tests_pass);

fn manual() -> String {
    fs::read_to_string(repository().join("docs/networks.md")).unwrap().replace('\n', " ")
}

#[test]
fn the_manual_lists_every_operator() {
    let manual = manual();
    let words = Vec::from_iter(manual.split(|it: char| !it.is_alphanumeric()));
    let missing = Vec::from_iter(warpmesh_onnx::operators().chain(REWRITTEN).filter(|it| !words.contains(it)));
    assert_eq!(missing, [""; 0]);
}
