//! Turns each node into calls of the operator library. A move is only another view, and a copy is made wherever an
//! operator cannot take the layout or the format that its operand has.

mod add;
mod attention;
mod builder;
mod conv;
mod matmul;
mod operators;
mod product;
mod warps;

use warpmesh_isa::Config;

use self::builder::{Builder, Refusal};
use crate::call::Call;
use crate::error::Error;
use crate::graph::{Graph, Move, Node, Op, Port, TensorId};
use crate::layout::{CHANNELS_LAST, Layout, row_major};
use crate::view::{Buffer, View};

/// The calls for neighbouring nodes of one name.
pub struct Stage {
    pub name: String,
    pub label: String,
    pub calls: Vec<Call>,
    /// The last node's result, and where it is.
    pub result: (TensorId, View),
}

/// A program, but for the addresses of its buffers.
pub struct Lowered {
    pub buffers: Vec<Buffer>,
    pub stages: Vec<Stage>,
    pub inputs: Vec<View>,
    pub outputs: Vec<View>,
}

/// The label of a layer that only puts an output into its own form.
const COPY: &str = "Copy";

pub fn lower(graph: &Graph, config: &Config) -> Result<Lowered, Error> {
    let (mut builder, mut stages) = (Builder::new(graph, config), Vec::<Stage>::new());
    let mut add_stage = |builder: &mut Builder, name: &str, label: &str, id: TensorId, view: Result<View, Refusal>| {
        let view = view.map_err(|reason| Error::Node { name: name.into(), label: label.into(), reason })?;
        let (calls, result) = (std::mem::take(&mut builder.calls), (id, view.clone()));
        match stages.last_mut().filter(|last| last.name == name) {
            Some(last) => {
                last.calls.extend(calls);
                if label != COPY && label.len() > last.label.len() {
                    last.label = label.into();
                }
                last.result = result;
            }
            None if calls.is_empty() => {}
            None => stages.push(Stage { name: name.into(), label: label.into(), calls, result }),
        }
        Ok(view)
    };
    for node in &graph.nodes {
        let result = builder.lower(node).map(|()| builder.view(node.output));
        add_stage(&mut builder, &node.name, &node.label, node.output, result)?;
    }
    let inputs = Vec::from_iter(graph.inputs.iter().map(|port| builder.view(port.tensor)));
    let mut outputs = Vec::new();
    for Port { name, tensor, .. } in &graph.outputs {
        let result = builder.output(*tensor, &inputs);
        outputs.push(add_stage(&mut builder, name, COPY, *tensor, result)?);
    }
    Ok(Lowered { buffers: builder.buffers, stages, inputs, outputs })
}

impl Builder<'_> {
    fn lower(&mut self, node: &Node) -> Result<(), Refusal> {
        let (output, tensor) = (node.output, &self.graph[node.output]);
        if tensor.elements() == 0 {
            return Ok(());
        }
        let is_empty = |id: &TensorId| self.graph[*id].elements() == 0;
        if node.op.operands().iter().any(is_empty) && !matches!(node.op, Op::Concat { .. }) {
            return Err("an operand is empty");
        }
        match &node.op {
            Op::Map { function, operands, activation } => {
                let out = self.define(output, &self.order_among(operands, &tensor.shape));
                let operands = Vec::from_iter(operands.iter().map(|&id| self.operand(id, &out)));
                match self.add_on_unit(*function, &operands, *activation, &out) {
                    Some(call) => self.calls.push(call),
                    None => self.map(*function, &operands, *activation, &out)?,
                }
                Ok(())
            }
            Op::Conv(conv) => self.conv(conv, output),
            Op::MatMul(matmul) => self.matmul(matmul, output),
            Op::Attention(attention) => self.attention(attention, output),
            Op::Norm(norm) => self.norm(norm, output),
            &Op::Pool { x, pooling, windows } => {
                let format = self.views.get(&x).map_or_else(|| self.format(x), |it| it.format);
                let (x, out) = (self.arranged(x, format, &CHANNELS_LAST)?, self.define(output, &CHANNELS_LAST));
                self.pool(&x, pooling, windows, &out)
            }
            Op::Reduce { x, reduction, axes } => {
                let x = self.view(*x);
                let out = self.define(output, &x.layout.order());
                self.reduce(&x, *reduction, axes, &out)
            }
            &Op::Softmax { x, axis, is_log } => self.softmax(x, axis, is_log, output),
            &Op::Gather { x, indices, axis } => self.gather(x, indices, axis, output),
            Op::Concat { parts, axis } => self.concat(parts, *axis, output),
            Op::Move { x, how } => self.moved(*x, how, output),
        }
    }

    fn moved(&mut self, x: TensorId, how: &Move, output: TensorId) -> Result<(), Refusal> {
        let (x, shape) = (self.view(x), &self.graph[output].shape);
        if let Some(layout) = x.layout.moved(how, shape) {
            self.views.insert(output, x.with(layout));
            return Ok(());
        }
        // Images that were not row-major, as after a shuffle of their channels, are most likely wanted as NHWC again.
        let is_image = shape.len() == CHANNELS_LAST.len() && x.layout.strides.last() != Some(&1);
        let as_image = is_image.then(|| Layout::dense(shape, &CHANNELS_LAST).reshaped(x.shape())).flatten();
        let out = self.define(output, &if as_image.is_some() { CHANNELS_LAST.into() } else { row_major(shape.len()) });
        self.store(&x, &out.with(as_image.unwrap_or_else(|| Layout::row_major(x.shape()))))
    }

    /// The host only changes the order of an output's axes. So the program must have written all of it and no more.
    fn output(&mut self, id: TensorId, inputs: &[View]) -> Result<View, Refusal> {
        let view = self.view(id);
        let bytes = view.layout.elements() * view.format.bytes();
        let is_whole = matches!(self.buffers[view.buffer], Buffer::Variable(all) if all == bytes);
        let is_written = inputs.iter().all(|input| input.buffer != view.buffer);
        if bytes == 0 || is_whole && is_written && view.layout.is_dense(&view.layout.order()) {
            return Ok(view);
        }
        self.copy(&view, view.format, &row_major(view.shape().len()))
    }
}
