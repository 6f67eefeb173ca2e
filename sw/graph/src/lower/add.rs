//! Sums of quantised tensors, which an int8 unit adds far sooner than the warps.

use super::builder::Builder;
use super::warps::Operand;
use crate::call::{Call, Worker};
use crate::graph::{Activation, Function};
use crate::view::View;

/// How far the rounding of the weights may move a result, in its own steps.
const MOST_ERROR: f32 = 0.5;

impl Builder<'_> {
    /// The call of `wm_add` that does a map, if there is one.
    pub fn add_on_unit(
        &self,
        function: Function,
        operands: &[Operand],
        activation: Option<Activation>,
        out: &View,
    ) -> Option<Call> {
        let (Function::Add, [Operand::View(a), Operand::View(b)]) = (function, operands) else { return None };
        let is_like_out = |it: &View| it.shape() == out.shape() && it.layout.strides == out.layout.strides;
        if self.config.element.is_float() || !is_like_out(a) || !is_like_out(b) {
            return None;
        }
        let [left, right, result] = [a.format.quantization()?, b.format.quantization()?, out.format.quantization()?];
        let (weights, scale, error) = nearest_multiples([left.scale, right.scale].map(|it| it / result.scale));
        if error * f32::from(u8::MAX) > MOST_ERROR {
            return None;
        }
        let mut call = Call::new("add", Worker::Unit);
        call.quantized_range(result, activation)?.set("count", out.layout.elements()).float("scale", scale);
        call.address("a", a).byte("a_weight", weights[0]).byte("a_offset", left.zero_point);
        call.address("b", b).byte("b_weight", weights[1]).byte("b_offset", right.zero_point);
        call.address("out", out);
        Some(call)
    }
}

/// The two int8 multiples of one step that come nearest to these positive numbers, that step, and their error.
fn nearest_multiples(numbers: [f32; 2]) -> ([i8; 2], f32, f32) {
    let candidates = (1..=i8::MAX).map(|most| {
        let step = numbers[0].max(numbers[1]) / f32::from(most);
        let weights = numbers.map(|it| (it / step).round() as i8);
        (weights, step, (0..2).map(|at| (f32::from(weights[at]) * step - numbers[at]).abs()).sum::<f32>())
    });
    candidates.min_by(|a, b| a.2.total_cmp(&b.2)).expect("there are candidates")
}
