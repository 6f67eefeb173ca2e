//! One node as a tract model of its own. So every value keeps its name, and every error has its node.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Once, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use tract_onnx::Onnx;
use tract_onnx::model::ParsingContext;
use tract_onnx::pb::{ModelProto, NodeProto, TensorProto};
use tract_onnx::tract_hir::internal::*;
use tract_onnx::tract_hir::ops::{activations::Clip, binary::BinIntoHir, math};
use warpmesh_graph::Graph;

use crate::error::Refusal;
use crate::value::{Value, plain, to_plain};

/// What tract needs to know of the file that a node is from.
pub struct Tract {
    onnx: Onnx,
    pub opset: i64,
    folder: PathBuf,
}

/// The shape and the type of a result.
#[derive(Clone)]
pub struct Fact {
    pub shape: Vec<usize>,
    pub datum: DatumType,
}

/// A node whose operands have known shapes. It holds those that are constant.
pub struct Step {
    pub node: NodeProto,
    /// The names of the other operands.
    pub inputs: Vec<String>,
    model: TypedModel,
    plan: OnceLock<Arc<TypedRunnableModel>>,
}

impl Tract {
    pub fn new(opset: i64, folder: PathBuf) -> Self {
        Self { onnx: tract_onnx::onnx(), opset, folder }
    }

    pub fn load(&self, tensor: &TensorProto) -> Result<Tensor> {
        tract_onnx::tensor::load_tensor(&*self.onnx.provider, tensor, self.folder.to_str())
    }

    /// Whether tract has a node's operator, and it gives the same result each time, from its operands alone.
    pub fn knows(&self, node: &NodeProto) -> bool {
        let is_random = node.op_type.starts_with("Random") || node.op_type == "Multinomial";
        let has_subgraph = node.attribute.iter().any(|it| it.g.is_some());
        node.domain.is_empty() && self.onnx.op_register.0.contains_key(&node.op_type) && !is_random && !has_subgraph
    }

    /// `operands` has a place for each input that the node leaves out, too.
    pub fn step(&self, node: &NodeProto, operands: &[Option<Value>], graph: &Graph) -> Result<Step> {
        let context = ParsingContext {
            // A Resize in an older model was an Upsample.
            onnx_operator_set_version: if node.op_type == "Resize" { self.opset.max(10) } else { self.opset },
            framework: &self.onnx,
            model: &ModelProto::default(),
            parent_graphs: Vec::new(),
            model_dir: self.folder.to_str(),
            template: InferenceModel::default(),
        };
        let (mut model, mut wires, mut inputs) = (InferenceModel::default(), Vec::new(), Vec::new());
        for (name, value) in node.input.iter().zip(operands).filter_map(|(name, it)| Some((name, it.as_ref()?))) {
            let label = wires.len().to_string();
            wires.push(match value.constant() {
                Some(tensor) => model.add_const(label, tensor.clone())?,
                None => {
                    inputs.push(name.clone());
                    model.add_source(label, InferenceFact::dt_shape(value.datum(), value.shape(graph)))?
                }
            });
        }
        let op = |node: &NodeProto| anyhow::Ok(self.onnx.op_register.0[&node.op_type](&context, node)?.0);
        let outputs = if node.op_type == "ReduceLogSumExp" {
            wire_log_sum_exp(&mut model, node, &wires, op)?
        } else {
            model.wire_node("node", op(node)?, &wires)?
        };
        ensure!(outputs.len() == outputs_of(node).count(), "it cannot have {} outputs", node.output.len());
        model.select_output_outlets(&outputs)?;
        Ok(Step { node: node.clone(), inputs, model: model.into_typed()?, plan: OnceLock::new() })
    }
}

/// tract's own overflows once an element is above 88, so the largest is taken off before it and added back after it.
fn wire_log_sum_exp(
    model: &mut InferenceModel,
    node: &NodeProto,
    wires: &[OutletId],
    op: impl Fn(&NodeProto) -> Result<Box<dyn InferenceOp>>,
) -> Result<TVec<OutletId>> {
    let (&x, axes) = wires.split_first().context("it has no operand")?;
    let with_axes = |x| [&[x], axes].concat();
    let maximum = NodeProto { op_type: "ReduceMax".into(), ..node.clone() };
    let mut keeping_axes = maximum.clone();
    keeping_axes.attribute.retain(|it| it.name != "keepdims");
    let largest = model.wire_node("largest", op(&keeping_axes)?, wires)?;
    let largest = model.wire_node("finite", expand(Clip::new(Some(f32::MIN), Some(f32::MAX))), &largest)?[0];
    let shifted = model.wire_node("shifted", math::Sub.into_hir(), &[x, largest])?[0];
    let reduced = model.wire_node("reduced", op(node)?, &with_axes(shifted))?[0];
    let offset = model.wire_node("offset", op(&maximum)?, &with_axes(largest))?[0];
    model.wire_node("node", math::Add.into_hir(), &[reduced, offset])
}

impl Step {
    /// The results, if they depend on no input. A shape does not.
    pub fn constants(&self) -> Result<Option<Vec<Arc<Tensor>>>> {
        let known = self.typed_facts()?.into_iter().map(|it| it.konst.clone()).collect::<Option<Vec<_>>>();
        match known {
            Some(tensors) => tensors.into_iter().map(to_plain).collect::<Result<_>>().map(Some),
            None if self.inputs.is_empty() => self.run(Vec::new()).map(Some),
            None => Ok(None),
        }
    }

    pub fn facts(&self) -> Result<Vec<Fact>> {
        let fact = |it: &TypedFact| {
            let shape = it.shape.as_concrete().context("the shape of its result depends on the values of an input")?;
            Ok(Fact { shape: shape.into(), datum: plain(it.datum_type) })
        };
        self.typed_facts()?.into_iter().map(fact).collect()
    }

    pub fn run(&self, inputs: Vec<Arc<Tensor>>) -> Result<Vec<Arc<Tensor>>> {
        if self.plan.get().is_none() {
            self.plan.set(self.model.clone().into_optimized()?.into_runnable()?).ok();
        }
        let outputs = self.plan.wait().run(inputs.into_iter().map(IntoTValue::into_tvalue).collect())?;
        outputs.into_iter().map(|it| to_plain(it.into_arc_tensor())).collect()
    }

    fn typed_facts(&self) -> Result<Vec<&TypedFact>> {
        (0..self.model.outputs.len()).map(|at| self.model.output_fact(at)).collect()
    }
}

/// The names of the results that a node does not leave out.
pub fn outputs_of(node: &NodeProto) -> impl Iterator<Item = &String> {
    node.output.iter().filter(|it| !it.is_empty())
}

impl Refusal {
    pub(crate) fn new(node: &NodeProto, reason: impl ToString) -> Self {
        let operator =
            if node.domain.is_empty() { node.op_type.clone() } else { format!("{}.{}", node.domain, node.op_type) };
        Self { node: node.name.clone(), operator, reason: reason.to_string() }
    }
}

/// tract panics on some malformed nodes, and on integers that it cannot divide or add. Within `work`, that is an error
/// like any other, and prints nothing.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info);
            }
        }));
    });
    let outer = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(outer);
    result.unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(|it| &**it).or(payload.downcast_ref().copied());
        Err(anyhow!("tract, the reference, failed on it ({})", message.unwrap_or_default().escape_debug()))
    })
}
