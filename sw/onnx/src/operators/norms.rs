//! The normalisations, and softmax.

use anyhow::{Context, Result, ensure};
use warpmesh_graph::{Function, Norm, Op, Pooling, Reduction, TensorId, Type, Window};

use super::reductions::reduce_along;
use super::site::Site;
use super::windows::{POINT, pool_along};
use crate::value::floats;

const EPSILON: f32 = 1e-5;

pub fn batch(site: &mut Site) -> Result<TensorId> {
    ensure!(!site.attribute("training_mode", false)?, "it is in training mode");
    let (x, epsilon) = (site.operand(0)?, site.attribute("epsilon", EPSILON)?);
    let row = |at| floats(site.constant(at).context("it lacks an operand")?);
    let (gain, bias, mean, variance) = (row(1)?, row(2)?, row(3)?, row(4)?);
    let factors = Vec::from_iter(gain.iter().zip(variance).map(|(gain, variance)| gain / (variance + epsilon).sqrt()));
    let addends = bias.iter().zip(mean).zip(&factors).map(|((bias, mean), factor)| bias - mean * factor).collect();
    let [factors, addends] = [factors, addends].map(|it| site.along(x, 1, Type::Float, it));
    Ok(site.map(Function::MultiplyAdd, &[x, factors, addends]))
}

pub fn instance(site: &mut Site) -> Result<TensorId> {
    let (x, gain, bias) = (site.operand(0)?, site.operand(1)?, site.operand(2)?);
    let [gain, bias] = [gain, bias].map(|it| site.aligned(it, x, 1));
    let normal = normalize(site, x, 2, false)?;
    Ok(site.map(Function::MultiplyAdd, &[normal, gain, bias]))
}

pub fn rms(site: &mut Site) -> Result<TensorId> {
    let (x, gain) = (site.operand(0)?, site.operand(1)?);
    let normal = normalize(site, x, site.axis(x, -1)?, true)?;
    Ok(site.map(Function::Multiply, &[normal, gain]))
}

/// The result, the mean, and the reciprocal of the standard deviation. Those that nothing reads are pruned.
pub fn layer(site: &mut Site) -> Result<Vec<TensorId>> {
    let (x, gain) = (site.operand(0)?, site.operand(1)?);
    let axis = site.axis(x, -1)?;
    let axes = Vec::from_iter(axis..site.shape(x).len());
    let mean = reduce_along(site, x, Reduction::Mean, &axes, Type::Float);
    let centered = site.map(Function::Subtract, &[x, mean]);
    let squares = site.map(Function::Multiply, &[centered, centered]);
    let variance = reduce_along(site, squares, Reduction::Mean, &axes, Type::Float);
    let variance = site.map_with(Function::Add, variance, &[site.attribute("epsilon", EPSILON)?]);
    let precision = site.map_with(Function::Power, variance, &[-0.5]);

    let normal = normalize(site, x, axis, false)?;
    let scaled = site.map(Function::Multiply, &[normal, gain]);
    Ok(vec![site.optional(2)?.map_or(scaled, |bias| site.map(Function::Add, &[scaled, bias])), mean, precision])
}

fn normalize(site: &mut Site, x: TensorId, axis: usize, is_rms: bool) -> Result<TensorId> {
    let epsilon = site.attribute("epsilon", EPSILON)?;
    Ok(by_rows(site, x, axis, |x| Op::Norm(Norm { x, residual: None, gain: None, bias: None, epsilon, is_rms })))
}

/// Before opset 13, a softmax is over its axis and all after it.
pub fn softmax(site: &mut Site, is_log: bool) -> Result<TensorId> {
    let x = site.operand(0)?;
    if site.opset < 13 {
        let axis = site.axis(x, 1)?;
        return Ok(by_rows(site, x, axis, |x| Op::Softmax { x, axis, is_log }));
    }
    Ok(site.push(Op::Softmax { x, axis: site.axis(x, -1)?, is_log }, site.result(), Type::Float))
}

/// Applies an operator to `x` with one axis in place of this one and all after it.
fn by_rows(site: &mut Site, x: TensorId, axis: usize, op: impl Fn(TensorId) -> Op) -> TensorId {
    let shape = site.shape(x);
    let merged = [&shape[..axis], &[shape[axis..].iter().product()]].concat();
    let rows = site.reshape(x, &merged);
    let result = site.push(op(rows), &merged, Type::Float);
    site.reshape(result, &shape)
}

pub fn local_response(site: &mut Site) -> Result<TensorId> {
    let (x, taps) = (site.operand(0)?, site.node.get_attr::<usize>("size")?);
    ensure!(taps > 0, "its size is 0");
    let squares = site.map(Function::Multiply, &[x, x]);
    let window = Window { taps, before: (taps - 1) / 2, after: taps / 2, ..POINT };
    let mean = pool_along(site, squares, Pooling::PaddedAverage, 1, window, site.result()[1]);
    let line = [site.attribute("alpha", 1e-4)?, site.attribute("bias", 1.0)?];
    let base = site.map_with(Function::MultiplyAdd, mean, &line);
    let factor = site.map_with(Function::Power, base, &[-site.attribute("beta", 0.75)?]);
    Ok(site.map(Function::Multiply, &[x, factor]))
}
