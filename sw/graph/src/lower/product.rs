//! What convolutions and matrix products share: the operands' formats, the packed weights, and what follows the sums.
//!
//! On int8, constant weights get a symmetric scale for each column. The other operand's zero point then adds a constant
//! to each column's sums, which the bias takes off again.

use super::builder::{Builder, Refusal};
use super::warps::Operand;
use crate::call::{Argument, Call, Worker};
use crate::format::Format;
use crate::graph::{Activation, Epilogue, Function, Quantization, Tensor, TensorId};
use crate::layout::Layout;
use crate::view::View;

/// The largest bias, in steps of the sums. It leaves half of their range to the products.
const MOST_BIAS: f32 = (1 << 30) as f32;

/// A product as the unit sees it.
pub struct Product {
    /// Of the left operand, and of a right one that is not in `weights`.
    pub formats: [Format; 2],
    /// The right operand as a matrix of the unit's own numbers, if it was given as one.
    pub weights: Option<Vec<f32>>,
    /// In the accumulator's format.
    bias: Option<Vec<u8>>,
    /// On int8, what a sum of 1 stands for in each column.
    steps: Option<Vec<f32>>,
    epilogue: Epilogue,
}

impl Product {
    /// `weights` are the values of `b` as a matrix with so many columns. There is none if the unit cannot take an
    /// operand.
    pub fn new(
        builder: &Builder,
        [a, b]: [TensorId; 2],
        mut weights: Option<Vec<f32>>,
        columns: usize,
        epilogue: Epilogue,
    ) -> Option<Self> {
        let graph = builder.graph;
        let bias = epilogue.bias.and_then(|id| graph[id].constant.as_deref());
        if builder.config.element.is_float() {
            let bias = bias.map(|it| Format::Fp32.encode(it));
            return Some(Self { formats: [builder.element(); 2], weights, bias, steps: None, epilogue });
        }

        let left = graph[a].quantization().filter(|_| weights.is_some()).or_else(|| symmetric(&graph[a]))?;
        let (right, bias) = (symmetric(&graph[b])?, bias.map_or_else(|| vec![0.0; columns], Vec::from));
        let (mut scales, mut totals) = (vec![right.scale; columns], vec![0; columns]);
        if let Some(weights) = &mut weights {
            if graph[b].quantization() != Some(right) {
                scales = column_scales(weights, bias.iter().map(|it| it.abs() / left.scale / MOST_BIAS).collect());
            }
            for row in weights.chunks_mut(columns) {
                for ((weight, scale), total) in row.iter_mut().zip(&scales).zip(&mut totals) {
                    *weight = (*weight / scale).round_ties_even();
                    *total += *weight as i64;
                }
            }
        }
        let steps = Vec::from_iter(scales.iter().map(|scale| left.scale * scale));
        let start = |at: usize| (bias[at] / steps[at]).round() as i64 - i64::from(left.zero_point) * totals[at];
        let starts = Vec::from_iter((0..columns).map(|at| start(at) as i32));
        let bias = starts.iter().any(|&it| it != 0).then(|| starts.iter().flat_map(|it| it.to_le_bytes()).collect());
        Some(Self { formats: [left, right].map(Format::Int8), weights, bias, steps: Some(steps), epilogue })
    }

    /// Whether the call itself gives elements, from which `out` differs at most in its format.
    pub fn gives_elements(&self, out: Format) -> bool {
        let only_clamps = self.epilogue.activation.is_none_or(|it| it.clamp().is_some());
        self.steps.is_none() || out.quantization().is_some() && only_clamps && self.epilogue.residual.is_none()
    }

    /// Completes a call whose field `result` takes unquantised results, and has the warps do what it cannot. `out` is
    /// dense, and its innermost axis is that of the `columns`.
    pub fn finish(
        self,
        builder: &mut Builder,
        mut call: Call,
        result: &str,
        out: &View,
        columns: usize,
    ) -> Result<(), Refusal> {
        let (order, gives_elements) = (out.layout.order(), self.gives_elements(out.format));
        let Epilogue { residual, activation, .. } = self.epilogue;
        let width = out.shape()[columns];
        let by_rows = |it: &View| {
            let offset = it.layout.offset;
            Argument::ByRows(it.with(Layout { offset, ..Layout::row_major(&[it.layout.elements() / width, width]) }))
        };
        if let Some(bias) = self.bias {
            call.address("bias", &builder.constant(bias, Format::Int32, Layout::row_major(&[width])));
        }
        let Some(steps) = self.steps else {
            if let Some(residual) = residual {
                call.pass("residual", by_rows(&builder.arranged(residual, builder.element(), &order)?));
            }
            if residual.is_some() || activation.is_some_and(|it| it != Activation::Relu) {
                call.worker = Worker::Both;
            }
            return builder.through(builder.element(), out, |builder, out| {
                call.activation(activation).pass(result, by_rows(out));
                builder.calls.push(call);
                Ok(())
            });
        };
        if let Some(quantization) = out.format.quantization().filter(|_| gives_elements) {
            let scales = Vec::from_iter(steps.iter().map(|step| step / quantization.scale));
            call.address("scales", &builder.vector(&scales, Format::Fp32)).pass("quantized", by_rows(out));
            if !builder.config.features.column_scale {
                call.worker = Worker::Both;
            }
            call.quantized_range(quantization, activation);
            builder.calls.push(call);
            return Ok(());
        }
        let sums = builder.allocate(out.shape(), Format::Int32, &order);
        call.pass(result, by_rows(&sums));
        builder.calls.push(call);
        let steps = builder.vector(&steps, Format::Fp32);
        let along = (0..order.len()).map(|axis| if axis == columns { (width, 1) } else { (1, 0) });
        let mut operands = vec![Operand::View(sums), Operand::View(steps.with(Layout::new(0, along)))];
        operands.extend(residual.map(|id| builder.operand(id, out)));
        let function = if residual.is_some() { Function::MultiplyAdd } else { Function::Multiply };
        builder.map(function, &operands, activation, out)
    }
}

impl Call {
    /// Sets the `offset`, `least` and `most` of a quantised result, unless the activation does more than clamp.
    pub fn quantized_range(&mut self, result: Quantization, activation: Option<Activation>) -> Option<&mut Self> {
        let range = activation.map_or(Some([f32::MIN, f32::MAX]), Activation::clamp)?;
        let [least, most] = range.map(|it| result.quantize(it));
        Some(self.byte("offset", result.zero_point).byte("least", least).byte("most", most))
    }
}

/// A quantisation with zero point 0 that spans a constant or a quantised tensor.
fn symmetric(tensor: &Tensor) -> Option<Quantization> {
    let largest = match (tensor.quantization(), &tensor.constant) {
        (Some(own @ Quantization { zero_point: 0, .. }), _) => return Some(own),
        (_, Some(values)) => values.iter().fold(0.0, |most, it| it.abs().max(most)),
        (Some(own), None) => own.dequantize(i8::MAX).max(-own.dequantize(i8::MIN)),
        (None, None) => return None,
    };
    Some(Quantization { scale: scale_for(largest), zero_point: 0 })
}

/// A scale for each column of a matrix, which is no less than these.
fn column_scales(matrix: &[f32], least: Vec<f32>) -> Vec<f32> {
    let mut largest = vec![0f32; least.len()];
    for row in matrix.chunks(least.len()) {
        largest.iter_mut().zip(row).for_each(|(most, it)| *most = most.max(it.abs()));
    }
    let scale = |(largest, least): (f32, f32)| scale_for(largest.max(least * f32::from(i8::MAX)));
    largest.into_iter().zip(least).map(scale).collect()
}

fn scale_for(largest: f32) -> f32 {
    Some(largest / f32::from(i8::MAX)).filter(|it| it.is_normal()).unwrap_or(1.0)
}
