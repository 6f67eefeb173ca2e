//! The operators of models that are quantised already.
//!
//! The graph's quantised tensors stand for real numbers. So with one constant scale, `QuantizeLinear` only changes a
//! type, and `DequantizeLinear` does nothing. Anything else is arithmetic on the integers.

use anyhow::{Context, Result, ensure};
use tract_onnx::pb::NodeProto;
use tract_onnx::prelude::DatumType;
use warpmesh_graph::{Function, Quantization, Reduction, Tensor, TensorId, Type};

use super::products::{convolve, multiply};
use super::reductions::reduce_along;
use super::site::Site;
use crate::value::{Value, floats, graph_type};

const INT8: Type = Type::Quantized(Quantization::INT8);
const UINT8: Type = Type::Quantized(Quantization::UINT8);

/// What uint8 numbers exceed the int8 numbers by.
const UNSIGNED: f32 = 128.0;

/// What the scale and the zero point of these operands mean for integers of this type, if there is just one of each.
fn quantization(operands: &[Option<Value>], datum: DatumType) -> Option<Quantization> {
    let single = |value: &Value| floats(value.constant()?).ok().filter(|it| it.len() == 1).map(|it| it[0]);
    let scale = single(operands.get(1)?.as_ref()?).filter(|it| it.is_normal() && *it > 0.0)?;
    let zero_point = operands.get(2).and_then(Option::as_ref).map_or(Some(0.0), single)?;
    match datum {
        DatumType::I8 => Some(Quantization { scale, zero_point: zero_point as i8 }),
        DatumType::U8 => Some(Quantization { scale, zero_point: (zero_point - UNSIGNED) as i8 }),
        _ => None,
    }
}

/// That of the constant which a node makes, if it dequantises one.
pub fn constant_quantization(node: &NodeProto, operands: &[Option<Value>]) -> Option<Quantization> {
    quantization(operands, operands.first()?.as_ref()?.datum()).filter(|_| node.op_type == "DequantizeLinear")
}

pub fn quantize(site: &mut Site) -> Result<TensorId> {
    ensure!(site.value(2).is_some() || site.attribute("output_dtype", 0)? == 0, "it needs a zero point");
    let (x, datum) = (site.operand(0)?, site.results[0].datum);
    match quantization(&site.operands, datum).map(Type::Quantized) {
        Some(ty) if ty == site.graph[x].ty => Ok(x),
        Some(ty) => Ok(site.map_to(ty, Function::Identity, &[x])),
        None => by_axis(site, graph_type(datum), Function::Quantize, x),
    }
}

pub fn dequantize(site: &mut Site) -> Result<TensorId> {
    let value = site.value(0).context("it has no operand")?;
    let ty = quantization(&site.operands, value.datum()).map_or(Type::Float, Type::Quantized);
    match *value {
        Value::Codes(id, _) if site.graph[id].ty == ty => Ok(id),
        _ => site.operand(0).and_then(|x| by_axis(site, ty, Function::Dequantize, x)),
    }
}

/// A function of `x`, the scales and the zero points.
fn by_axis(site: &mut Site, ty: Type, function: Function, x: TensorId) -> Result<TensorId> {
    let mut rows = [site.operand(1)?, site.optional(2)?.unwrap_or_else(|| site.scalar(0.0))];
    for row in &mut rows {
        let is_single = site.graph[*row].elements() == 1;
        *row = if is_single { site.reshape(*row, &[]) } else { site.aligned(*row, x, site.axis(x, 1)?) };
    }
    Ok(site.map_to(ty, function, &[x, rows[0], rows[1]]))
}

/// The uint8 numbers, their scale and their zero point.
pub fn quantize_dynamically(site: &mut Site) -> Result<Vec<TensorId>> {
    let x = site.operand(0)?;
    let axes = Vec::from_iter(0..site.result().len());
    let [least, most] = [(Reduction::Min, Function::Min), (Reduction::Max, Function::Max)].map(|(all, both)| {
        let extreme = reduce_along(site, x, all, &axes, Type::Float);
        let extreme = site.reshape(extreme, &[]);
        site.map_with(both, extreme, &[0.0])
    });
    let range = site.map(Function::Subtract, &[most, least]);
    let scale = site.map_with(Function::Divide, range, &[u8::MAX.into()]);
    let divisor = site.map_with(Function::Max, scale, &[f32::MIN_POSITIVE]);
    let depth = site.map(Function::Negate, &[least]);
    let zero_point = site.map_to(UINT8, Function::Divide, &[depth, divisor]);
    Ok(vec![site.map_to(UINT8, Function::Quantize, &[x, divisor, zero_point]), scale, zero_point])
}

pub fn matmul(site: &mut Site) -> Result<TensorId> {
    let (a, b) = (Integers::new(site, 0)?, Integers::new(site, 1)?);
    let a = if site.shape(a.zero_point).len() == 1 { a.along(site, 2) } else { a };
    let depth = site.shape(a.x).last().copied().unwrap_or(1);
    // Every row of ones has the same product, and so has every column.
    let [a, b] = [Integers { ones: ones(site, &[1, depth]), ..a }, Integers { ones: ones(site, &[depth, 1]), ..b }];
    let y = product(site, [a, b], b.zero_point, depth, |site, a, b| Ok(multiply(site, [a, b], Type::Float)))?;
    Ok(site.reshape(y, site.result()))
}

pub fn conv(site: &mut Site) -> Result<TensorId> {
    let (x, weights) = (Integers::new(site, 0)?, Integers::new(site, 1)?);
    let shape = site.shape(weights.x);
    let (weights, by_output) = (weights.along(site, shape.len()), weights.along(site, 3).zero_point);
    let y = product(site, [x, weights], by_output, shape[1..].iter().product(), convolve)?;
    Ok(site.reshape(y, site.result()))
}

/// An operand of a product of integers.
#[derive(Clone, Copy)]
struct Integers {
    x: TensorId,
    zero_point: TensorId,
    /// A constant that can take the place of `x` in the product.
    ones: TensorId,
}

fn ones(site: &mut Site, shape: &[usize]) -> TensorId {
    site.graph.add(Tensor::constant(shape, INT8, vec![1.0; shape.iter().product()]))
}

impl Integers {
    /// An int8 unit takes only int8 numbers, but for those that multiply constants.
    fn new(site: &mut Site, at: usize) -> Result<Self> {
        let (x, zero_point) = (site.operand(at)?, site.optional(at + 2)?.unwrap_or_else(|| site.scalar(0.0)));
        let ones = ones(site, &site.shape(x));
        let is_taken = site.config.element.is_float() || at == 0 && site.constant(1).is_some();
        if is_taken || site.graph[x].ty != UINT8 {
            return Ok(Self { x, zero_point, ones });
        }
        let excess = site.scalar(UNSIGNED);
        let [x, zero_point] = [x, zero_point].map(|it| less(site, INT8, it, excess, 1.0));
        Ok(Self { x, zero_point, ones })
    }

    /// With the zero points along the axis that is so many from the end.
    fn along(self, site: &mut Site, from_end: usize) -> Self {
        let (count, mut shape) = (site.graph[self.zero_point].elements(), vec![1; from_end]);
        shape[0] = count;
        let zero_point =
            Tensor { shape: if count == 1 { Vec::new() } else { shape }, ..site.graph[self.zero_point].clone() };
        match zero_point.constant {
            Some(_) => Self { zero_point: site.graph.add(zero_point), ..self },
            None => Self { zero_point: site.reshape(self.zero_point, &zero_point.shape), ..self },
        }
    }
}

/// (x − `zero_point`) · `factor`, which is a constant if it can be.
fn less(site: &mut Site, ty: Type, x: TensorId, zero_point: TensorId, factor: f32) -> TensorId {
    let (tensor, points) = (&site.graph[x], &site.graph[zero_point]);
    if let (Some(values), Some(all)) = (&tensor.constant, &points.constant)
        && let Some(axis) = points.shape.iter().position(|&it| it == all.len()).or(Some(0).filter(|_| all.len() == 1))
    {
        let run = tensor.shape.iter().rev().take(points.shape.len().saturating_sub(axis + 1)).product::<usize>();
        let values = values.iter().enumerate().map(|(at, value)| (value - all[at / run % all.len()]) * factor);
        return site.graph.add(Tensor::constant(&tensor.shape, ty, Vec::from_iter(values)));
    }
    let factor = site.scalar(factor);
    site.map_to(ty, Function::Dequantize, &[x, factor, zero_point])
}

/// The product of two operands less their zero points, with sums of `depth` terms. `by_output` is the right one's zero
/// points, as they lie in the result.
fn product(
    site: &mut Site,
    [a, b]: [Integers; 2],
    by_output: TensorId,
    depth: usize,
    multiply: impl Fn(&mut Site, TensorId, TensorId) -> Result<TensorId>,
) -> Result<TensorId> {
    if site.config.element.is_float() {
        // Narrow floats hold the differences exactly, and the sums once they are scaled down.
        let shrink = depth.next_power_of_two() as f32;
        let [a, b] = [(a, 1.0), (b, 1.0 / shrink)].map(|(it, by)| less(site, Type::Float, it.x, it.zero_point, by));
        let sums = multiply(site, a, b)?;
        return Ok(site.map_with(Function::Dequantize, sums, &[shrink, 0.0]));
    }
    // The differences need nine bits, so each zero point is taken off afterwards, by way of a product with ones.
    let without = |site: &mut Site, sums, zero_point, totals: &dyn Fn(&mut Site) -> Result<TensorId>| {
        if site.graph[zero_point].uniform() == Some(0.0) {
            return anyhow::Ok(sums);
        }
        let (totals, negated) = (totals(site)?, site.map(Function::Negate, &[zero_point]));
        Ok(site.map(Function::MultiplyAdd, &[totals, negated, sums]))
    };
    let times = |site: &mut Site, right| {
        let sums = multiply(site, a.x, right)?;
        without(site, sums, a.zero_point, &|site| multiply(site, a.ones, right))
    };
    let sums = times(site, b.x)?;
    without(site, sums, by_output, &|site| times(site, b.ones))
}
