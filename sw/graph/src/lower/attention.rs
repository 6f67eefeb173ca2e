//! Attention, with `wm_attention`.

use super::builder::{Builder, Refusal};
use crate::call::{Call, Worker};
use crate::graph::{Attention, TensorId};
use crate::layout::row_major;
use crate::view::View;

impl Builder<'_> {
    pub fn attention(&mut self, attention: &Attention, output: TensorId) -> Result<(), Refusal> {
        let shape = &self.graph[output].shape;
        let last = shape.len() - 1;
        let q = self.converted(attention.q, self.element())?;
        let q = self.with_rows(q)?;
        let keys = self.converted(attention.keys, self.element())?;
        let swapped = [&row_major(last - 1)[..], &[last, last - 1]].concat();
        let k = self.with_rows(keys.with(keys.layout.transposed(&swapped)))?;
        let v = self.converted(attention.v, self.element())?;
        let v = self.with_rows(v)?;

        let [batch, heads, length, head] = last_four(shape, 1);
        let (mut call, key_length) = (Call::new("attention", Worker::Both), k.shape()[last - 1]);
        call.set("batch", batch).set("heads", heads).set("length", length).set("key_length", key_length);
        call.set("head", head).float("scale", attention.scale).heads("q", &q).heads("k", &k).heads("v", &v);
        call.products = vec![[batch * heads, length, key_length, head], [batch * heads, length, head, key_length]];
        if let Some(mask) = attention.mask {
            let mask = self.converted(mask, self.element())?;
            let mut mask = mask.with(mask.layout.expanded(&[&shape[..last], &[key_length]].concat()));
            if !has_rows(&mask) {
                mask = self.copy(&mask, mask.format, &row_major(shape.len()))?;
            }
            call.heads("mask", &mask);
        }
        // Heads that were split from one tensor can then be joined again without a copy.
        let order = q.layout.order().into_iter().filter(|&axis| axis != last).chain([last]);
        let out = self.define(output, &Vec::from_iter(order));
        self.through(self.element(), &out, |builder, out| {
            call.heads("o", out);
            builder.calls.push(call);
            Ok(())
        })
    }

    /// The same values in contiguous rows, none of which is repeated.
    fn with_rows(&mut self, x: View) -> Result<View, Refusal> {
        let suits = has_rows(&x) && x.layout.distinct_elements() == x.layout.elements();
        if suits { Ok(x) } else { self.copy(&x, x.format, &row_major(x.shape().len())) }
    }
}

impl Call {
    /// Sets an array with its strides.
    fn heads(&mut self, field: &str, view: &View) -> &mut Self {
        for (name, stride) in
            ["batch_stride", "head_stride", "stride"].into_iter().zip(last_four(&view.layout.strides, 0))
        {
            self.set(&format!("{field}_{name}"), stride);
        }
        self.address(field, view)
    }
}

fn has_rows(view: &View) -> bool {
    matches!(view.layout.axes().next_back(), Some((1, _) | (_, 1))) && view.layout.strides.iter().all(|&it| it >= 0)
}

fn last_four<T: Copy>(values: &[T], missing: T) -> [T; 4] {
    std::array::from_fn(|at| (at + values.len()).checked_sub(4).map_or(missing, |at| values[at]))
}
