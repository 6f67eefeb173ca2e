//! Reductions along some axes.

use anyhow::{Result, ensure};
use warpmesh_graph::{Function, Op, Reduction, TensorId, Type};

use super::elementwise::typed;
use super::site::Site;
use crate::value::graph_type;

/// The result keeps the axes, with size 1.
pub fn reduce_along(site: &mut Site, x: TensorId, reduction: Reduction, axes: &[usize], ty: Type) -> TensorId {
    let mut shape = site.shape(x);
    axes.iter().for_each(|&axis| shape[axis] = 1);
    site.push(Op::Reduce { x, reduction, axes: axes.into() }, &shape, ty)
}

/// A reduction, with a function of each element `before` it and one of each result `after`.
pub fn reduce(
    site: &mut Site,
    before: Option<Function>,
    reduction: Reduction,
    after: Option<Function>,
) -> Result<TensorId> {
    let (x, datum) = (site.operand(0)?, site.results[0].datum);
    ensure!(graph_type(datum) != Type::Bool, "truth values cannot be reduced");
    let x = before.map_or(x, |function| site.map(function, &[x]));
    let after = after.or((datum.is_integer() && reduction == Reduction::Mean).then_some(Function::Truncate));
    let ty = if after.is_some() { Type::Float } else { graph_type(datum) };
    let y = reduce_along(site, x, reduction, &axes(site, x)?, ty);
    let y = after.map_or(y, |function| typed(site, function, &[y]));
    Ok(site.reshape(y, site.result()))
}

/// The largest is taken off first, so that no exponential overflows.
pub fn log_sum_exp(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    let axes = axes(site, x)?;
    let largest = reduce_along(site, x, Reduction::Max, &axes, Type::Float);
    let largest = site.map_with(Function::Clip, largest, &[f32::MIN, f32::MAX]);
    let shifted = site.map(Function::Subtract, &[x, largest]);
    let powers = site.map(Function::Exp, &[shifted]);
    let sum = reduce_along(site, powers, Reduction::Sum, &axes, Type::Float);
    let logarithm = site.map(Function::Log, &[sum]);
    let y = site.map(Function::Add, &[logarithm, largest]);
    Ok(site.reshape(y, site.result()))
}

/// Over each channel of each image.
pub fn global(site: &mut Site, reduction: Reduction) -> Result<TensorId> {
    let x = site.operand(0)?;
    Ok(reduce_along(site, x, reduction, &Vec::from_iter(2..site.result().len()), Type::Float))
}

pub fn index(site: &mut Site, reduction: fn(bool) -> Reduction) -> Result<TensorId> {
    let (x, reduction) = (site.operand(0)?, reduction(site.attribute("select_last_index", false)?));
    let y = reduce_along(site, x, reduction, &[site.axis(x, 0)?], Type::Integer);
    Ok(site.reshape(y, site.result()))
}

fn axes(site: &Site, x: TensorId) -> Result<Vec<usize>> {
    let listed = site.list("axes", 1)?.unwrap_or_default();
    let listed = listed.into_iter().map(|axis| site.resolve(x, axis)).collect::<Result<Vec<_>>>()?;
    let takes_all = listed.is_empty() && !site.attribute("noop_with_empty_axes", false)?;
    Ok((0..site.shape(x).len()).filter(|axis| takes_all || listed.contains(axis)).collect())
}
