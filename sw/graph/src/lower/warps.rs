//! What every call of an operator on the warps needs, and the copies and conversions that are made of such calls.

use super::builder::{Builder, Refusal};
use crate::call::{Argument, Call, Worker, braced};
use crate::format::Format;
use crate::graph::{Activation, Function, Quantization, TensorId};
use crate::layout::{Layout, merge_axes, row_major, trailing};
use crate::view::View;

/// `WM_MAX_RANK`.
const MAX_RANK: usize = 6;

/// An operand of `wm_map`.
#[derive(Clone)]
pub enum Operand {
    View(View),
    /// Every element is this.
    Uniform(f32),
}

impl Call {
    /// Sets a `wm_tensor_t` that is dense.
    pub fn tensor(&mut self, field: &str, view: &View) -> &mut Self {
        self.address(&format!("{field}.data"), view).format(field, view.format)
    }

    fn format(&mut self, field: &str, format: Format) -> &mut Self {
        self.variant(&format!("{field}.type"), "WM", format);
        if let Some(Quantization { scale, zero_point }) = format.quantization() {
            self.float(&format!("{field}.scale"), scale).byte(&format!("{field}.zero_point"), zero_point);
        }
        self
    }

    /// Sets a `wm_tensor_t` that has the call's shape, with strides only if it is not broadcast from a dense one.
    pub fn laid_out(&mut self, field: &str, view: &View) -> &mut Self {
        let stored = Vec::from_iter(view.layout.axes().map(|(size, stride)| if stride == 0 { 1 } else { size }));
        self.pass(&format!("{field}.data"), Argument::ByRows(view.clone())).format(field, view.format);
        if view.layout.strides != Layout::row_major(&stored).strides {
            return self.strides(field, view);
        }
        let repeats = (0..stored.len()).filter(|&axis| stored[axis] != view.shape()[axis]);
        self.set(&format!("{field}.broadcast"), repeats.map(|axis| 1 << axis).sum::<u32>())
    }

    pub fn strides(&mut self, field: &str, view: &View) -> &mut Self {
        self.set(&format!("{field}.strides"), format!("(const int32_t[]){}", braced(&view.layout.strides)))
    }

    /// Sets the `shape` and the tensors, as [`merged`] gives them. Returns how many axes are before the one that is
    /// kept, and how many after.
    pub fn tensors(
        &mut self,
        tensors: &[(&str, &View)],
        order: &[usize],
        kept: Option<usize>,
    ) -> Result<[usize; 2], Refusal> {
        let (views, before) = merged(&Vec::from_iter(tensors.iter().map(|it| it.1)), order, kept)?;
        for (axis, &size) in views[0].shape().iter().enumerate() {
            let are_rows = axis == 0 && (kept.is_none() || before > 0);
            self.pass(
                &format!("shape[{axis}]"),
                if are_rows { Argument::Rows(size) } else { Argument::Constant(size.to_string()) },
            );
        }
        tensors.iter().zip(&views).for_each(|((field, _), view)| _ = self.laid_out(field, view));
        Ok([before, views[0].shape().len() - 1 - before])
    }
}

/// Tensors of one shape with their axes put in this order and merged, except the one that is `kept`; and its place.
pub fn merged(views: &[&View], order: &[usize], kept: Option<usize>) -> Result<(Vec<View>, usize), Refusal> {
    let layouts = Vec::from_iter(views.iter().map(|it| it.layout.transposed(order)));
    let (layouts, kept) = merge_axes(&layouts, order.iter().position(|&axis| kept == Some(axis)));
    if layouts[0].shape.len() > MAX_RANK {
        return Err("its tensors have more than 6 axes that cannot be merged");
    }
    Ok((views.iter().zip(layouts).map(|(view, layout)| view.with(layout)).collect(), kept))
}

impl Builder<'_> {
    /// A tensor as an operand that is broadcast to `out`.
    pub fn operand(&mut self, id: TensorId, out: &View) -> Operand {
        let tensor = &self.graph[id];
        let order = trailing(&out.layout.order(), tensor.shape.len());
        tensor.uniform().map_or_else(|| Operand::View(self.view_as(id, self.format(id), &order)), Operand::Uniform)
    }

    /// `out` = activation(function(operands)).
    pub fn map(
        &mut self,
        function: Function,
        operands: &[Operand],
        activation: Option<Activation>,
        out: &View,
    ) -> Result<(), Refusal> {
        let order = out.layout.order();
        if function != Function::Identity && activation.is_some_and(|it| it.clamp().is_none()) {
            let before = self.allocate(out.shape(), Format::Fp32, &order);
            self.map(function, operands, None, &before)?;
            return self.map(Function::Identity, &[Operand::View(before)], activation, out);
        }
        let (mut call, mut views) = (Call::new("map", Worker::Warps), Vec::new());
        for (field, operand) in ["a", "b", "c"].into_iter().zip(operands) {
            match operand {
                Operand::View(view) => views.push((field, view.with(view.layout.expanded(out.shape())))),
                Operand::Uniform(value) => _ = call.float(&format!("{field}.value"), *value),
            }
        }
        let tensors = Vec::from_iter(views.iter().map(|(field, view)| (*field, view)).chain([("out", out)]));
        call.variant("op", "WM_MAP", function).activation(activation).tensors(&tensors, &order, None)?;
        self.calls.push(call);
        Ok(())
    }

    /// Stores a tensor's values in another place, and perhaps another format.
    pub fn store(&mut self, x: &View, out: &View) -> Result<(), Refusal> {
        if x.format != out.format {
            return self.map(Function::Identity, &[Operand::View(x.clone())], None, out);
        }
        let mut call = Call::new("copy", Worker::Warps);
        call.tensors(&[("x", x), ("out", out)], &out.layout.order(), None)?;
        self.calls.push(call);
        Ok(())
    }

    /// A dense copy.
    pub fn copy(&mut self, x: &View, format: Format, order: &[usize]) -> Result<View, Refusal> {
        let out = self.allocate(x.shape(), format, order);
        self.store(x, &out).map(|()| out)
    }

    /// A tensor in this format, in any layout.
    pub fn converted(&mut self, id: TensorId, format: Format) -> Result<View, Refusal> {
        let x = self.view_as(id, format, &row_major(self.graph[id].shape.len()));
        if x.format == format { Ok(x) } else { self.copy(&x, format, &x.layout.order()) }
    }

    /// A tensor in this format, and dense in this order.
    pub fn arranged(&mut self, id: TensorId, format: Format, order: &[usize]) -> Result<View, Refusal> {
        let x = self.view_as(id, format, order);
        if x.format == format && x.layout.is_dense(order) { Ok(x) } else { self.copy(&x, format, order) }
    }

    /// The same values under another shape, which are copied if need be.
    pub fn reshaped(&mut self, x: &View, shape: &[usize]) -> Result<View, Refusal> {
        match x.layout.reshaped(shape) {
            Some(layout) => Ok(x.with(layout)),
            None => Ok(self.copy(x, x.format, &row_major(x.shape().len()))?.with(Layout::row_major(shape))),
        }
    }

    /// Has `write` make a result in this format, and then converts it if `out` has another.
    pub fn through(
        &mut self,
        format: Format,
        out: &View,
        write: impl FnOnce(&mut Self, &View) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        if format == out.format {
            return write(self, out);
        }
        let first = self.allocate(out.shape(), format, &out.layout.order());
        write(self, &first)?;
        self.store(&first, out)
    }
}
