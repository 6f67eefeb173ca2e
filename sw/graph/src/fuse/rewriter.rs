//! Applies rules to each node in turn, and answers their questions about the graph.

use std::collections::HashMap;

use warpmesh_isa::Config;

use crate::graph::{Function, Graph, Node, Op, Tensor, TensorId, Type};

/// What should take a node's place, if anything.
pub type Rule = fn(&mut Rewriter, &Node) -> Option<Node>;

pub struct Rewriter<'a> {
    pub graph: &'a mut Graph,
    pub config: &'a Config,
    producers: HashMap<TensorId, usize>,
    /// The last node that read each tensor at the start.
    readers: HashMap<TensorId, usize>,
    /// By the nodes that are still needed, and as outputs.
    uses: HashMap<TensorId, usize>,
}

impl<'a> Rewriter<'a> {
    pub fn new(graph: &'a mut Graph, config: &'a Config) -> Self {
        let producers = graph.nodes.iter().enumerate().map(|(at, node)| (node.output, at)).collect();
        let reads =
            graph.nodes.iter().enumerate().flat_map(|(at, it)| it.op.operands().into_iter().map(move |id| (id, at)));
        let (readers, mut uses) = (reads.collect(), HashMap::new());
        let used = graph.nodes.iter().flat_map(|node| node.op.operands());
        used.chain(graph.outputs.iter().map(|port| port.tensor)).for_each(|id| *uses.entry(id).or_default() += 1);
        Self { graph, config, producers, readers, uses }
    }

    pub fn run(&mut self, rules: &[Rule]) {
        for at in 0..self.graph.nodes.len() {
            loop {
                let old = self.graph.nodes[at].clone();
                let Some(new) = rules.iter().find_map(|rule| rule(self, &old)) else { break };
                new.op.operands().into_iter().for_each(|id| *self.uses.entry(id).or_default() += 1);
                self.graph.nodes[at] = new;
                self.release(old.op.operands());
            }
        }
    }

    fn release(&mut self, mut operands: Vec<TensorId>) {
        while let Some(id) = operands.pop() {
            let uses = self.uses.get_mut(&id).expect("an operand is used");
            *uses -= 1;
            if *uses == 0 {
                operands.extend(self.producer(id).iter().flat_map(|node| node.op.operands()));
                self.graph[id].constant = None;
            }
        }
    }

    pub fn producer(&self, id: TensorId) -> Option<&Node> {
        self.producers.get(&id).map(|&at| &self.graph.nodes[at])
    }

    /// The one reader of the result of the node that is being rewritten.
    pub fn reader(&self, node: &Node) -> Option<&Node> {
        self.readers.get(&node.output).filter(|_| self.uses[&node.output] == 1).map(|&at| &self.graph.nodes[at])
    }

    /// The producer of a tensor that is not rounded, so that a fused operator need not make it.
    pub fn exact(&self, id: TensorId) -> Option<&Node> {
        self.producer(id).filter(|_| self.graph[id].ty == Type::Float)
    }

    /// The producer of a tensor that has one reader.
    pub fn sole(&self, id: TensorId) -> Option<&Node> {
        self.producer(id).filter(|_| self.uses[&id] == 1)
    }

    /// Both of those: a producer that its reader may absorb.
    pub fn absorbable(&self, id: TensorId) -> Option<&Node> {
        self.exact(id).and(self.sole(id))
    }

    /// The operands from which a tensor is made by this function alone.
    pub fn made_by<const N: usize>(&self, function: Function, id: TensorId) -> Option<[TensorId; N]> {
        operands_of(function, &self.exact(id)?.op)
    }

    /// What a tensor is the product of with a uniform constant, and that constant.
    pub fn scaled(&self, id: TensorId) -> Option<(TensorId, f32)> {
        let by = |[x, factor]: [TensorId; 2]| {
            Some((x, self.graph[factor].uniform()?)).filter(|_| self.graph[x].shape == self.graph[id].shape)
        };
        let divided = self.made_by(Function::Divide, id).and_then(by).map(|(x, divisor)| (x, 1.0 / divisor));
        divided.or_else(|| either_way(self.made_by(Function::Multiply, id)?).find_map(by))
    }

    /// A constant's value at each index along one axis of this shape, if it varies along no other.
    pub fn along(&self, id: TensorId, shape: &[usize], axis: usize) -> Option<Vec<f32>> {
        let tensor = &self.graph[id];
        let own_side = (axis + tensor.shape.len()).checked_sub(shape.len()).map(|axis| tensor.shape[axis]);
        let row = || tensor.constant.as_deref().filter(|it| own_side == Some(it.len())).map(Vec::from);
        tensor.uniform().map(|value| vec![value; shape[axis]]).or_else(row)
    }

    /// A new constant.
    pub fn vector(&mut self, values: Vec<f32>) -> TensorId {
        self.graph.add(Tensor::constant(&[values.len()], Type::Float, values))
    }
}

/// The operands of a map that applies this function alone.
pub fn operands_of<const N: usize>(wanted: Function, op: &Op) -> Option<[TensorId; N]> {
    match op {
        Op::Map { function, operands, activation: None } if *function == wanted => operands[..].try_into().ok(),
        _ => None,
    }
}

/// The operands of a commutative function, in both orders.
pub fn either_way([a, b]: [TensorId; 2]) -> impl Iterator<Item = [TensorId; 2]> {
    [[a, b], [b, a]].into_iter()
}

impl Node {
    /// One node for this one and the `next`, under this one's name.
    pub(super) fn joined(&self, next: &Self, op: Op) -> Self {
        let is_named = self.name == next.name || self.label.ends_with(&next.label);
        let label = if is_named { self.label.clone() } else { format!("{}+{}", self.label, next.label) };
        Self { name: self.name.clone(), label, op, output: next.output }
    }

    /// The same result from another operator.
    pub(super) fn recast(&self, label: &str, op: Op) -> Self {
        Self { name: self.name.clone(), label: label.into(), op, output: self.output }
    }
}
