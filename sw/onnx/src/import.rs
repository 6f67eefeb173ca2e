//! Walks a model's nodes. One that depends on no input is computed now, and each other joins the graph and the
//! reference. A refusal does not end the walk, so that all are listed.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, ensure};
use tract_onnx::pb::NodeProto;
use warpmesh_graph::{Graph, MOST_BYTES, Move, Op, Port, Tensor, TensorId, Type};
use warpmesh_isa::Config;

use crate::error::{Error, Refusal};
use crate::model::Model;
use crate::operators::{self, Site};
use crate::reference::Reference;
use crate::step::{Fact, Step, guarded, outputs_of};
use crate::value::{Value, graph_type, integers, numpy_name, plain};

const UNSUPPORTED: &str = "the operator is not supported";

impl Model {
    /// The graph for inputs of these shapes, and its reference.
    pub fn import(&self, shapes: &[Vec<usize>], config: &Config) -> Result<(Graph, Reference), Error> {
        let constants = self.constants.iter().map(|(name, it)| (&**name, Value::Constant(it.clone(), None)));
        let (graph, reference, lost) = Default::default();
        let mut importer = Importer { model: self, config, graph, reference, values: constants.collect(), lost };
        for ((input, datum), shape) in self.inputs.iter().zip(shapes) {
            let fact = Fact { shape: shape.clone(), datum: plain(*datum) };
            check_size(shape)?;
            let tensor = importer.declare(&input.name, &fact);
            importer.graph.inputs.push(Port { name: input.name.clone(), scalar: input.scalar, tensor });
            importer.reference.inputs.push((input.name.clone(), fact));
        }

        let mut refusals = Vec::new();
        for node in &self.nodes {
            match guarded(|| importer.node(node)).map_err(anyhow::Error::downcast::<warpmesh_graph::Error>) {
                Ok(()) => {}
                Err(Ok(too_large)) => return Err(too_large.into()),
                Err(Err(reason)) => {
                    importer.lost.extend(outputs_of(node).map(|it| &**it));
                    refusals.push(Refusal::new(node, reason));
                }
            }
        }
        for (name, scalar) in self.outputs.iter().take(if refusals.is_empty() { usize::MAX } else { 0 }) {
            let node = NodeProto { name: name.clone(), op_type: "Output".into(), ..Default::default() };
            refusals.extend(importer.output(&node, *scalar).err().map(|reason| Refusal::new(&node, reason)));
        }
        importer.graph.prune();
        if refusals.is_empty() { Ok((importer.graph, importer.reference)) } else { Err(Error::Refused(refusals)) }
    }
}

struct Importer<'a> {
    model: &'a Model,
    config: &'a Config,
    graph: Graph,
    reference: Reference,
    values: HashMap<&'a str, Value>,
    /// What refused nodes would have made, and what depends on its values.
    lost: HashSet<&'a str>,
}

impl<'a> Importer<'a> {
    fn node(&mut self, node: &'a NodeProto) -> Result<()> {
        let translation = operators::find(node);
        if node.input.iter().any(|it| !it.is_empty() && !self.values.contains_key(&**it)) {
            // Without its operands' shapes, a node can be judged only by its operator.
            let varies = |name: &String| self.lost.contains(&**name) || self.is_variable(name);
            if node.input.iter().any(varies) && !["Shape", "Size"].contains(&&*node.op_type) {
                self.lost.extend(outputs_of(node).map(|it| &**it));
                translation.context(UNSUPPORTED)?;
            }
            return Ok(());
        }
        ensure!(self.model.tract.knows(node), UNSUPPORTED);
        let operands = Vec::from_iter(node.input.iter().map(|it| self.values.get(&**it).cloned()));
        self.foresee(node, &operands).iter().try_for_each(|it| check_size(it))?;
        let step = guarded(|| self.model.tract.step(node, &operands, &self.graph));
        let step = step.map_err(|error| self.explain(node, &operands, error))?;
        if let Some(tensors) = step.constants()? {
            let quantization = operators::constant_quantization(node, &operands);
            let values = tensors.into_iter().map(|it| Value::Constant(it, quantization));
            self.values.extend(outputs_of(node).map(|it| &**it).zip(values));
            return Ok(());
        }

        translation.map_or(Ok(()), |it| it.check_constants(&operands))?;
        let facts = step.facts().map_err(|error| if translation.is_some() { error } else { anyhow!(UNSUPPORTED) })?;
        facts.iter().try_for_each(|it| check_size(&it.shape))?;
        let first = self.graph.nodes.len();
        let mut site = Site::new(node, self.model.tract.opset, self.config, &mut self.graph, operands, &facts);
        match translation.context(UNSUPPORTED).and_then(|it| site.translate(it)) {
            Ok(values) => self.accept(node, step, values, first),
            Err(reason) => {
                outputs_of(node).zip(&facts).for_each(|(name, fact)| _ = self.declare(name, fact));
                Err(reason)
            }
        }
    }

    /// The shape of a constant that may be far larger than its operands, without making it.
    fn foresee(&mut self, node: &NodeProto, operands: &[Option<Value>]) -> Option<Vec<usize>> {
        let first = operands.first()?.as_ref()?.constant()?;
        if node.op_type == "ConstantOfShape" {
            return integers(first).ok()?.into_iter().map(|side| side.try_into().ok()).collect();
        }
        let unknown = Value::Tensor(self.graph.add(Tensor::new(first.shape(), Type::Float)), first.datum_type());
        let operands = [&[Some(unknown)], operands.get(1..).filter(|it| !it.is_empty())?].concat();
        Some(guarded(|| self.model.tract.step(node, &operands, &self.graph)?.facts()).ok()?.pop()?.shape)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|it| it.constant().is_none())
    }

    /// Why tract would not take a node, for someone who knows only the model.
    fn explain(&self, node: &NodeProto, operands: &[Option<Value>], error: anyhow::Error) -> anyhow::Error {
        let Some(operator) = operators::find(node) else { return anyhow!(UNSUPPORTED) };
        let shapes = operands.iter().flatten().map(|it| format!("{:?}", it.shape(&self.graph)));
        let misfit = || {
            anyhow!(
                "it cannot be computed from operands of {}: {}",
                Vec::from_iter(shapes).join(", "),
                error.root_cause()
            )
        };
        operator.check_constants(operands).err().unwrap_or_else(misfit)
    }

    /// Names a node's results. The graph's nodes from `first` on are those that make them.
    fn accept(&mut self, node: &'a NodeProto, step: Step, values: Vec<Value>, first: usize) -> Result<()> {
        for (name, value) in outputs_of(node).zip(values) {
            if let Value::Tensor(id, _) = value {
                let unshaped = |id: &TensorId| match self.graph.nodes[first..].iter().find(|it| it.output == *id)?.op {
                    Op::Move { x, how: Move::Reshape } => Some(x),
                    _ => None,
                };
                self.reference.tensors.insert(name.clone(), std::iter::successors(Some(id), unshaped).collect());
            }
            self.values.insert(name, value);
        }
        self.reference.steps.push(step);
        Ok(())
    }

    /// A value that no node of the graph makes.
    fn declare(&mut self, name: &'a str, fact: &Fact) -> TensorId {
        let id = self.graph.add(Tensor::new(&fact.shape, graph_type(fact.datum)));
        self.values.insert(name, Value::Tensor(id, fact.datum));
        self.reference.tensors.insert(name.into(), vec![id]);
        id
    }

    fn output(&mut self, port: &NodeProto, scalar: Option<&'static str>) -> Result<()> {
        let (name, value) = (port.name.clone(), self.values[&*port.name].clone());
        let scalar = scalar.filter(|it| it.starts_with("float") && value.datum().is_float());
        let scalar = scalar.map_or_else(|| numpy_name(value.datum()), Ok)?;
        self.reference.constants.extend(value.constant().map(|it| (name.clone(), it.clone())));
        let tensor = Site::new(port, 0, self.config, &mut self.graph, vec![Some(value)], &[]).operand(0)?;
        let tensors = self.reference.tensors.entry(name.clone()).or_default();
        if !tensors.contains(&tensor) {
            tensors.push(tensor);
        }
        self.graph.outputs.push(Port { name, scalar, tensor });
        Ok(())
    }
}

/// Refuses a tensor that would not fit even at a byte an element, before anything of its size is made.
fn check_size(shape: &[usize]) -> Result<(), warpmesh_graph::Error> {
    match shape.iter().fold(1u64, |all, &side| all.saturating_mul(side as u64)) {
        bytes if bytes > MOST_BYTES => Err(warpmesh_graph::Error::TooLarge { bytes, limit: MOST_BYTES }),
        _ => Ok(()),
    }
}
