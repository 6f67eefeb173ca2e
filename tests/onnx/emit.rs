//! Networks that are emitted for a scalar processor give the same bytes as on the cluster.

use std::fs;

use warpmesh::infer::Feed;
use warpmesh::{Array, Quiet, Scalar};
use warpmesh_testing::{repository, tiers};

use crate::builder::{Builder, DataType};
use crate::processor::{Processor, feed, flags};
use crate::random::graph;
use crate::run::{compile, simulator};

#[track_caller]
fn agrees(what: &str, model: &[u8], feed: &Feed, machine: &str, flags: &str) -> Processor {
    let network = compile(model, feed, machine).unwrap_or_else(|error| panic!("{what} on {machine}: {error}"));
    let processor = Processor::new(&network, flags);
    processor.agrees(what, &network.run(&simulator(machine), &mut Quiet).unwrap(), feed, machine);
    processor
}

fn the_example_agrees(is_long: bool) {
    let model = fs::read(repository().join("examples/fashion.onnx")).unwrap();
    let machines = ["fpga-small", "gemmini-int8", "virgo-fp16", "virgo-fp32"];
    for machine in &machines[..if is_long { machines.len() } else { 1 }] {
        agrees("the example", &model, &feed(&model), machine, flags(is_long));
    }
}

/// On a float unit, attention is emitted only without a transposer.
fn random_graphs_agree(is_long: bool) {
    let machines = [
        "virgo-fp16 transposes=false",
        "gemmini-int8",
        "fpga-small",
        "virgo-fp32 dim=4 transposes=false lanes=3",
        "fpga-small transposes=false store_scale=false load_scale=false",
        "virgo-fp16 element=bf16 transposes=false cores=1",
    ];
    for (seed, machine) in (100..if is_long { 124 } else { 102 }).zip(machines.iter().cycle()) {
        let model = graph(seed).bytes();
        agrees(&format!("seed {seed}"), &model, &feed(&model), machine, flags(is_long));
    }
}

/// The shapes take each of the library's ways: a lane to a row, a warp, several warps with and without teams, columns,
/// and the norms' dense rows.
fn sums_along_rows_keep_the_cluster_s_order(is_long: bool) {
    let mut model = Builder::new(17);
    let shapes = [([300, 7], 1), ([37, 75], 1), ([2, 2100], 1), ([90, 20], 0), ([5, 320], 0), ([19, 96], 1)];
    for (number, (shape, axis)) in shapes.into_iter().enumerate() {
        let x = model.input(&format!("x{number}"), DataType::Float, &shape);
        let (gain, far) = (model.weights(DataType::Float, &shape[1..], [0.5, 1.5]), model.scalar(3.0));
        let shifted = model.node("Add", &[&x, &far]);
        let mut results = vec![
            model.node(&format!("ReduceMean axes={axis},"), &[&x]),
            model.node(&format!("Softmax axis={axis}"), &[&x]),
            model.node("LayerNormalization", &[&shifted, &gain]),
        ];
        if is_long {
            results.push(model.node(&format!("ArgMax axis={axis}"), &[&x]));
            results.push(model.node(&format!("LogSoftmax axis={axis}"), &[&x]));
            results.push(model.node("LayerNormalization", &[&x, &gain, &gain]));
        }
        results.iter().for_each(|it| _ = model.output(it));
    }
    let (model, machines) = (model.bytes(), ["fpga-small", "virgo-fp16 lanes=5", "virgo-fp32 cores=1 warps=1 lanes=1"]);
    for machine in &machines[..if is_long { machines.len() } else { 1 }] {
        agrees("the sums", &model, &feed(&model), machine, flags(is_long));
    }
}

tiers!(long_networks: the_example_agrees, random_graphs_agree, sums_along_rows_keep_the_cluster_s_order);

#[test]
fn names_stay_text_and_failures_are_statuses() {
    const NAME: &str = "\"*/ ??/ @CALLS@ \\\n#error é1";
    let mut model = Builder::new(17);
    let (rows, table) = (model.input(NAME, DataType::Int64, &[3]), model.weights(DataType::Float, &[2, 5], [0.0, 1.0]));
    let found = model.node("Gather", &[&table, &rows]);
    let model = model.output(&found).output(NAME).bytes();
    let mut feed = feed(&model);
    let processor = agrees("the lookup", &model, &feed, "fpga-small", flags(false));

    assert!(processor.run(&feed, "fpga-small column_scale=true").is_ok());
    for other in ["fpga-small dim=4", "fpga-small transposes=false"] {
        assert!(processor.run(&feed, other).unwrap_err().contains("config.toml"));
    }
    feed.inputs[0].1 = Array::from_fn(Scalar::I64, &[3], |at| at as f64).unwrap();
    assert!(processor.run(&feed, "fpga-small").unwrap_err().contains("an index is out of range"));
}

#[test]
fn what_a_processor_cannot_do_is_refused() {
    let mut model = Builder::new(17);
    let [q, k, v] = [("q", [8, 4]), ("k", [4, 8]), ("v", [8, 4])].map(|it| model.input(it.0, DataType::Float, &it.1));
    let scores = model.node("MatMul", &[&q, &k]);
    let weights = model.node("Softmax", &[&scores]);
    let result = model.node("MatMul", &[&weights, &v]);
    let model = model.output(&result).bytes();
    let emit =
        |machine| compile(&model, &Feed::default(), machine).unwrap().emit().map(drop).map_err(|it| it.to_string());
    assert!(
        emit("virgo-fp32").is_err_and(|it| it.contains("`Softmax1` (Attention)") && it.contains("transposes=false"))
    );
    assert!(emit("fpga-small clusters=2").is_err_and(|it| it.contains("clusters=1")));
    assert_eq!(emit("virgo-fp32 transposes=false"), Ok(()));
}
