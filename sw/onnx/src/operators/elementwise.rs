//! Activations, arithmetic, comparisons and casts.

use anyhow::{Context, Result, ensure};
use warpmesh_graph::{Activation, Function, Op, TensorId, Type};

use super::site::Site;
use crate::value::graph_type;

/// A function of all the operands.
pub fn apply(site: &mut Site, function: Function) -> Result<TensorId> {
    ensure!(site.attribute("axis", -1)? < 0, "broadcasting by an axis, as before opset 7, is not supported");
    let operands = site.all_operands()?;
    Ok(typed(site, function, &operands))
}

/// A function of these operands.
pub fn apply_to(site: &mut Site, function: Function, operands: [usize; 2]) -> Result<TensorId> {
    let operands = [site.operand(operands[0])?, site.operand(operands[1])?];
    Ok(typed(site, function, &operands))
}

/// A function into the type of the node's result. As in C, integers are truncated, and narrow ones wrap around.
pub fn typed(site: &mut Site, function: Function, operands: &[TensorId]) -> TensorId {
    use Function::*;
    let datum = site.results[0].datum;
    let ty = graph_type(datum);
    let is_fractional = datum.is_integer() && matches!(function, Divide | Sqrt | Log);
    if is_fractional {
        let exact = site.map(function, operands);
        return typed(site, Truncate, &[exact]);
    }
    let overflows = matches!(function, Identity | Truncate | Negate | Abs | Add | Subtract | Multiply);
    if !(overflows && datum.is_integer() && datum.size_of() <= 2) {
        return site.map_to(ty, function, operands);
    }
    let (exact, period) = (site.map(function, operands), (1 << (8 * datum.size_of())) as f32);
    let periods = site.map_with(MultiplyAdd, exact, &[1.0 / period, if datum.is_signed() { 0.5 } else { 0.0 }]);
    let (periods, period) = (site.map(Floor, &[periods]), site.scalar(-period));
    site.map_to(ty, MultiplyAdd, &[periods, period, exact])
}

/// A function of two, over any number of operands.
pub fn fold(site: &mut Site, function: Function) -> Result<TensorId> {
    site.all_operands()?.into_iter().reduce(|all, x| typed(site, function, &[all, x])).context("it has no operands")
}

pub fn mean(site: &mut Site) -> Result<TensorId> {
    let sum = fold(site, Function::Add)?;
    Ok(site.scale(sum, 1.0 / site.operands.len() as f32))
}

pub fn cast(site: &mut Site) -> Result<TensorId> {
    let (x, to) = (site.operand(0)?, site.results[0].datum);
    let from = site.value(0).context("it has no operand")?.datum();
    ensure!(to.is_copy(), "its result is text");
    Ok(match (site.graph[x].ty, graph_type(to)) {
        _ if from == to => x,
        (Type::Float, Type::Float) => x,
        (_, Type::Bool) => {
            let zero = site.scalar(0.0);
            site.map_to(Type::Bool, Function::NotEqual, &[x, zero])
        }
        (_, Type::Float) => site.map(Function::Identity, &[x]),
        _ => typed(site, if from.is_float() { Function::Truncate } else { Function::Identity }, &[x]),
    })
}

pub fn clip(site: &mut Site) -> Result<TensorId> {
    let mut operands = vec![site.operand(0)?];
    for (at, name, default) in [(1, "min", f32::NEG_INFINITY), (2, "max", f32::INFINITY)] {
        let bound = site.attribute(name, default)?;
        operands.push(site.optional(at)?.unwrap_or_else(|| site.scalar(bound)));
    }
    Ok(typed(site, Function::Clip, &operands))
}

pub fn activate(site: &mut Site, activation: Activation) -> Result<TensorId> {
    let x = site.operand(0)?;
    Ok(site.push(Op::activate(activation, x), site.result(), graph_type(site.results[0].datum)))
}

pub fn gelu(site: &mut Site) -> Result<TensorId> {
    activate(
        site,
        if site.attribute("approximate", "none")? == "tanh" { Activation::GeluTanh } else { Activation::Gelu },
    )
}

pub fn swish(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    let scaled = site.scale(x, site.attribute("alpha", 1.0)?);
    let gate = site.push(Op::activate(Activation::Sigmoid, scaled), site.result(), Type::Float);
    Ok(site.map(Function::Multiply, &[x, gate]))
}

pub fn hard_sigmoid(site: &mut Site) -> Result<TensorId> {
    let (x, line) = (site.operand(0)?, [site.attribute("alpha", 0.2)?, site.attribute("beta", 0.5)?]);
    let ramp = site.map_with(Function::MultiplyAdd, x, &line);
    Ok(site.map_with(Function::Clip, ramp, &[0.0, 1.0]))
}

/// A function of the operand and the attribute `alpha`.
pub fn with_alpha(site: &mut Site, function: Function, default: f32) -> Result<TensorId> {
    let (x, alpha) = (site.operand(0)?, site.attribute("alpha", default)?);
    Ok(site.map_with(function, x, &[alpha]))
}

pub fn thresholded_relu(site: &mut Site) -> Result<TensorId> {
    let (x, threshold, zero) = (site.operand(0)?, site.scalar(site.attribute("alpha", 1.0)?), site.scalar(0.0));
    let passes = site.map_to(Type::Bool, Function::Less, &[threshold, x]);
    Ok(site.map(Function::Where, &[passes, x, zero]))
}

pub fn selu(site: &mut Site) -> Result<TensorId> {
    let elu = with_alpha(site, Function::Elu, 1.673_263_2)?;
    Ok(site.scale(elu, site.attribute("gamma", 1.050_701)?))
}

pub fn celu(site: &mut Site) -> Result<TensorId> {
    let (x, alpha) = (site.operand(0)?, site.attribute("alpha", 1.0)?);
    ensure!(alpha > 0.0, "its alpha is not positive");
    let scaled = site.scale(x, 1.0 / alpha);
    let elu = site.push(Op::activate(Activation::Elu, scaled), site.result(), Type::Float);
    Ok(site.scale(elu, alpha))
}
