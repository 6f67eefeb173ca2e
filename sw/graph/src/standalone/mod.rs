//! A network as a folder of C for a scalar processor, which drives the unit and does the work of the warps.
//!
//! It makes the same calls as the cluster's program, one after another. The fixed files are in `standalone/`, beside
//! `src/`. Of the model's text, only the names of its inputs and outputs get into the folder, as string literals.

mod calls;
mod literal;
mod memory;
mod tensors;

use std::collections::BTreeSet;

use warpmesh_isa::fields::identity::{ACCUMULATOR_LOG, CISC, DIM_LOG, ELEMENT, SCRATCHPAD_LOG};
use warpmesh_isa::{Config, Field};

use self::memory::Memory;
use crate::call::{Call, Worker};
use crate::error::Error;
use crate::graph::{Graph, Op};
use crate::lower::lower;
use crate::plan::{self, ALIGNMENT};
use crate::schedule::{self, Step};

/// The operators whose results depend on the cluster's size.
const FOLDS: [&str; 3] = ["norm", "reduce", "softmax"];

/// The path and the text of each file, but for the driver's. The paths are the same for every network.
pub fn standalone(graph: &Graph, config: &Config) -> Result<Vec<(String, String)>, Error> {
    check(graph, config)?;
    let program = lower(graph, config)?;
    let steps = schedule::steps(&program, config);
    let memory = Memory::new(&program, &steps, config)?;
    let calls = Vec::from_iter(steps.iter().flat_map(|Step { call, beside, .. }| {
        [call].into_iter().chain(beside).map(|it| (it, beside.is_some() && it.worker == Worker::Warps))
    }));
    let (functions, table) = calls::write(&calls, &memory);
    let operators = operators(calls.iter().map(|it| it.0));
    let [identity, mask] = identity(config);
    let values = [
        ("INPUTS", graph.inputs.len().to_string()),
        ("OUTPUTS", graph.outputs.len().to_string()),
        ("WEIGHT_BYTES", memory.weights.len().to_string()),
        ("ARENA_BYTES", memory.arena_bytes.to_string()),
        ("EXCHANGE_BYTES", memory.exchange_bytes.to_string()),
        ("ALIGNMENT", ALIGNMENT.to_string()),
        ("IDENTITY", format!("{identity:#X}")),
        ("IDENTITY_MASK", format!("{mask:#X}")),
        ("HEADERS", includes(&operators, "h")),
        ("INPUT_TABLE", tensors::table(&graph.inputs, &program.inputs, &memory)),
        ("OUTPUT_TABLE", tensors::table(&graph.outputs, &program.outputs, &memory)),
        ("FUNCTIONS", functions),
        ("CALLS", table),
    ];
    // A name has no `@` once it is a literal.
    let fill = |text: &str| values.iter().fold(text.to_owned(), |text, it| text.replace(&format!("@{}@", it.0), &it.1));
    let (folds, mut others): (BTreeSet<_>, _) = operators.iter().partition(|it| FOLDS.contains(it));
    others.insert("scalar");
    let own = [
        ("README.md", include_str!("../../standalone/README.md").into()),
        ("config.toml", config.to_toml()),
        ("network.h", fill(include_str!("../../standalone/network.h"))),
        ("network.c", fill(include_str!("../../standalone/network.c"))),
        ("network_tensors.c", include_str!("../../standalone/network_tensors.c").into()),
        ("network_weights.c", weights(&memory.weights)),
        ("network_operators.c", library("The operators that work as one thread.", "", &others)),
        ("network_folds.c", library("The operators that sum along rows.", "#define WM_TAKES_TURNS 1\n", &folds)),
    ];
    let library = warpmesh_sw::scalar_files(config).map(|(name, text)| (format!("lib/{name}"), text.into()));
    Ok(own.into_iter().map(|(name, text)| (name.into(), text)).chain(library).collect())
}

fn check(graph: &Graph, config: &Config) -> Result<(), Error> {
    if config.clusters > 1 {
        return Err(Error::SeveralUnits(config.clusters));
    }
    if let Some(node) = graph.nodes.iter().find(|it| matches!(it.op, Op::Attention(_))) {
        let reason = "fused attention needs shared memory, which a processor cannot reach; with `transposes=false` it \
                      is not fused, and the C still runs on a unit that has that part";
        return Err(Error::Node { name: node.name.clone(), label: node.label.clone(), reason });
    }
    plan::check_size(graph)
}

/// What the IDENTITY register must hold, and in which bits. A unit may have more parts.
fn identity(config: &Config) -> [u32; 2] {
    let bits = |field: Field| field.put(field.max()) as u32;
    let identity = config.identity() & !bits(CISC);
    let sizes = [DIM_LOG, ELEMENT, SCRATCHPAD_LOG, ACCUMULATOR_LOG].map(bits);
    [identity, sizes.into_iter().fold(identity, |mask, field| mask | field)]
}

/// The library's sources that these calls need.
fn operators<'a>(calls: impl Iterator<Item = &'a Call>) -> BTreeSet<&'static str> {
    let needs = |call: &Call| match call.header() {
        "conv" => vec!["conv", "gemm", "copy", "pool", "reduce"],
        "gemm" => vec!["gemm", "copy"],
        "pool" => vec!["pool", "reduce"],
        other => vec![other],
    };
    calls.flat_map(needs).collect()
}

fn includes(operators: &BTreeSet<&str>, extension: &str) -> String {
    operators.iter().map(|it| format!("#include <warpmesh/{it}.{extension}>\n")).collect()
}

fn library(purpose: &str, defines: &str, operators: &BTreeSet<&str>) -> String {
    format!("{}{defines}#include <warpmesh/scalar.h>\n\n{}", opening(purpose), includes(operators, "c"))
}

fn weights(bytes: &[u8]) -> String {
    format!(
        "{}#include \"network.h\"\n\nconst uint8_t network_weights[] __attribute__((aligned(NETWORK_ALIGNMENT))) ={};\n",
        opening("The network's constants."),
        literal::bytes(bytes)
    )
}

fn opening(purpose: &str) -> String {
    format!("/* {purpose} Generated by `warpmesh infer --emit`; do not edit. */\n")
}
