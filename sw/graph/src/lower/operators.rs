//! The operators that run on the warps. Each result keeps the order of its operand's axes, so that images stay NHWC.

use super::builder::{Builder, Refusal};
use super::warps::{Operand, merged};
use crate::call::{Call, Worker};
use crate::format::Format;
use crate::graph::{Function, Norm, Pooling, Reduction, TensorId, Window};
use crate::layout::{CHANNELS_LAST, Layout, row_major, trailing};
use crate::view::View;

impl Builder<'_> {
    pub fn concat(&mut self, parts: &[TensorId], axis: usize, output: TensorId) -> Result<(), Refusal> {
        let largest = parts.iter().filter_map(|id| self.views.get(id)).max_by_key(|it| it.layout.elements());
        let order = largest.map_or_else(|| row_major(self.graph[output].shape.len()), |it| it.layout.order());
        let (out, mut start) = (self.define(output, &order), 0);
        for &id in parts.iter().filter(|&&id| self.graph[id].elements() > 0) {
            let count = self.graph[id].shape[axis];
            let part = out.with(out.layout.part(axis, start, count));
            match self.operand(id, &part) {
                Operand::View(x) => self.store(&x, &part)?,
                uniform => self.map(Function::Identity, &[uniform], None, &part)?,
            }
            start += count;
        }
        Ok(())
    }

    pub fn gather(&mut self, x: TensorId, indices: TensorId, axis: usize, output: TensorId) -> Result<(), Refusal> {
        let shape = &self.graph[output].shape;
        let x = self.view_as(x, self.format(output), &row_major(shape.len()));
        let is_image = shape.len() == CHANNELS_LAST.len() && x.layout.is_dense(&CHANNELS_LAST);
        let order = if is_image { CHANNELS_LAST.into() } else { row_major(shape.len()) };
        let indices = self.arranged(indices, Format::Int32, &trailing(&order, self.graph[indices].shape.len()))?;
        let indices = indices.with(indices.layout.expanded(shape));
        let out = self.define(output, &order);
        self.through(x.format, &out, |builder, out| {
            let mut call = Call::new("gather", Worker::Warps);
            let (mut views, kept) = merged(&[&x.with(x.layout.expanded(shape)), &indices, out], &order, Some(axis))?;
            views[0].layout.strides[kept] = x.layout.strides[axis];
            call.list("shape", views[2].shape()).tensor("x", &views[0]).strides("x", &views[0]);
            call.laid_out("indices", &views[1]).laid_out("out", &views[2]);
            call.set("axis", kept).set("size", x.shape()[axis]);
            builder.calls.push(call);
            Ok(())
        })
    }

    pub fn softmax(&mut self, x: TensorId, axis: usize, is_log: bool, output: TensorId) -> Result<(), Refusal> {
        let x = self.view(x);
        let order = x.layout.order();
        let (mut call, out) = (Call::new("softmax", Worker::Warps), self.define(output, &order));
        let [_, inner_axes] = call.tensors(&[("x", &x), ("out", &out)], &order, Some(axis))?;
        call.set("inner_axes", inner_axes).set("is_log", is_log);
        self.calls.push(call);
        Ok(())
    }

    pub fn norm(&mut self, norm: &Norm, output: TensorId) -> Result<(), Refusal> {
        let mut call = Call::new(if norm.is_rms { "rms_norm" } else { "layer_norm" }, Worker::Warps);
        let (x, residual) = (self.view(norm.x), norm.residual.map(|id| self.view(id)));
        let last = x.shape().len() - 1;
        let order = Vec::from_iter(x.layout.order().into_iter().filter(|&axis| axis != last).chain([last]));
        let out = self.define(output, &order);
        let tensors = [("x", &x), ("out", &out)].into_iter().chain(residual.as_ref().map(|it| ("residual", it)));
        call.float("epsilon", norm.epsilon.max(f32::MIN_POSITIVE)).tensors(
            &Vec::from_iter(tensors),
            &order,
            Some(last),
        )?;
        for (field, id) in [("gain", norm.gain), ("bias", norm.bias)] {
            if let Some(id) = id {
                call.tensor(field, &self.arranged(id, Format::Fp32, &row_major(self.graph[id].shape.len()))?);
            }
        }
        self.calls.push(call);
        Ok(())
    }

    /// `out` has the rank of `x`. The axes become one, which takes a copy unless they are neighbours in memory.
    pub fn reduce(&mut self, x: &View, reduction: Reduction, axes: &[usize], out: &View) -> Result<(), Refusal> {
        let (folded, others): (Vec<_>, Vec<_>) = x.layout.order().into_iter().partition(|axis| axes.contains(axis));
        let length = folded.iter().map(|&axis| x.shape()[axis]).product();
        let shape = Vec::from_iter(others.iter().map(|&axis| x.shape()[axis]).chain([length]));
        let rows = self.reshaped(&x.with(x.layout.transposed(&[&others[..], &folded].concat())), &shape)?;
        let results = out.layout.transposed(&others);
        let results = out.with(Layout::new(results.offset, results.axes().chain([(length, 0)])));

        let mut call = Call::new("reduce", Worker::Warps);
        let [axis, _] =
            call.tensors(&[("x", &rows), ("out", &results)], &row_major(shape.len()), Some(others.len()))?;
        call.set("axis", axis).variant("op", "WM_REDUCE", reduction);
        if let Reduction::Argmax { takes_last } | Reduction::Argmin { takes_last } = reduction {
            call.set("takes_last", takes_last);
        }
        self.calls.push(call);
        Ok(())
    }

    /// Both images are dense NHWC.
    pub fn pool(&mut self, x: &View, pooling: Pooling, windows: [Window; 2], out: &View) -> Result<(), Refusal> {
        if windows.iter().any(|it| it.before.max(it.after) >= it.span()) {
            return Err("its padding is as wide as its window");
        }
        let mut call = Call::new("pool", Worker::Warps);
        for (field, size) in ["batch", "channels", "height", "width"].into_iter().zip(x.shape()) {
            call.set(field, size);
        }
        for (field, Window { taps, stride, dilation, before, after }) in ["down", "across"].into_iter().zip(windows) {
            call.list(field, [taps, stride, dilation, before, after]);
        }
        let rounds_up = (0..2).any(|side| out.shape()[2 + side] > windows[side].outputs(x.shape()[2 + side]));
        call.variant("op", "WM_POOL", pooling).set("rounds_up", rounds_up).tensor("x", x).tensor("out", out);
        self.calls.push(call);
        Ok(())
    }
}
