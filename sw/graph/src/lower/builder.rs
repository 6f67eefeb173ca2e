//! The state of lowering: the buffers, where each tensor is, and the calls so far.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use warpmesh_isa::Config;

use crate::call::Call;
use crate::format::Format;
use crate::graph::{Function, Graph, Op, TensorId, Type};
use crate::layout::{Layout, row_major};
use crate::view::{Buffer, BufferId, View};

/// Why the operator library cannot do a node.
pub type Refusal = &'static str;

pub struct Builder<'a> {
    pub graph: &'a Graph,
    pub config: &'a Config,
    pub buffers: Vec<Buffer>,
    pub calls: Vec<Call>,
    /// The tensors that the program has, but for constants, which each reader arranges as it likes.
    pub views: HashMap<TensorId, View>,
    constants: HashMap<Arc<[u8]>, BufferId>,
    /// The tensors that have the unit's format if they are floats.
    narrow: HashSet<TensorId>,
}

impl<'a> Builder<'a> {
    pub fn new(graph: &'a Graph, config: &'a Config) -> Self {
        // Those of products must. Those that come to them by moves, sums and norms lose little, and are quicker so.
        let mut narrow = HashSet::new();
        for node in graph.nodes.iter().rev() {
            let spreads = match node.op {
                Op::Conv(_) | Op::MatMul(_) | Op::Attention(_) | Op::Norm(_) => true,
                Op::Move { .. } | Op::Concat { .. } | Op::Gather { .. } | Op::Map { function: Function::Add, .. } => {
                    narrow.contains(&node.output)
                }
                _ => false,
            };
            if spreads {
                narrow.extend(node.op.operands().into_iter().chain([node.output]));
            }
        }
        let (buffers, calls, views, constants) = Default::default();
        Self { graph, config, buffers, calls, views, constants, narrow }
    }

    /// The format of the unit's operands.
    pub fn element(&self) -> Format {
        self.config.element.into()
    }

    /// The format in which a tensor is made.
    pub fn format(&self, id: TensorId) -> Format {
        match self.graph[id].ty {
            Type::Float if self.config.element.is_float() && self.narrow.contains(&id) => self.element(),
            Type::Float => Format::Fp32,
            Type::Quantized(quantization) => Format::Int8(quantization),
            Type::Integer => Format::Int32,
            Type::Bool => Format::Uint8,
        }
    }

    pub fn reserve(&mut self, bytes: usize) -> BufferId {
        self.buffers.push(Buffer::Variable(bytes));
        self.buffers.len() - 1
    }

    /// A dense tensor in a new buffer.
    pub fn allocate(&mut self, shape: &[usize], format: Format, order: &[usize]) -> View {
        let layout = Layout::dense(shape, order);
        View { buffer: self.reserve(layout.elements() * format.bytes()), format, layout }
    }

    /// Makes room for a tensor of the graph.
    pub fn define(&mut self, id: TensorId, order: &[usize]) -> View {
        let view = self.allocate(&self.graph[id].shape, self.format(id), order);
        self.views.insert(id, view.clone());
        view
    }

    /// A constant with these bytes. Equal ones share a buffer.
    pub fn constant(&mut self, bytes: Vec<u8>, format: Format, layout: Layout) -> View {
        let buffer = *self.constants.entry(bytes.into()).or_insert_with_key(|bytes| {
            self.buffers.push(Buffer::Constant(bytes.clone()));
            self.buffers.len() - 1
        });
        View { buffer, format, layout }
    }

    /// A constant vector.
    pub fn vector(&mut self, values: &[f32], format: Format) -> View {
        self.constant(format.encode(values), format, Layout::row_major(&[values.len()]))
    }

    /// Where a tensor is. A constant is laid out in this format and order, and an input that nothing has read yet in
    /// this order.
    pub fn view_as(&mut self, id: TensorId, format: Format, order: &[usize]) -> View {
        let tensor = &self.graph[id];
        if let Some(values) = &tensor.constant {
            let bytes = format.encode(&Layout::row_major(&tensor.shape).transposed(order).gather(values));
            return self.constant(bytes, format, Layout::dense(&tensor.shape, order));
        }
        self.views.get(&id).cloned().unwrap_or_else(|| self.define(id, order))
    }

    /// [`Self::view_as`], for a reader to which it makes no difference.
    pub fn view(&mut self, id: TensorId) -> View {
        self.view_as(id, self.format(id), &row_major(self.graph[id].shape.len()))
    }

    /// The order of the first of these tensors that has this shape and is in memory already, or else row-major.
    pub fn order_among(&self, ids: &[TensorId], shape: &[usize]) -> Vec<usize> {
        let mut layouts = ids.iter().filter_map(|id| Some(&self.views.get(id)?.layout));
        layouts.find(|it| it.shape == shape).map_or_else(|| row_major(shape.len()), Layout::order)
    }
}
