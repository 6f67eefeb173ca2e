//! Parts of tensors, and tensors of parts.

use anyhow::{Context, Result, bail, ensure};
use warpmesh_graph::{Move, Op, Tensor, TensorId, Type};

use super::site::Site;
use crate::value::{floats, graph_type, integers};

pub fn slice(site: &mut Site) -> Result<TensorId> {
    let (x, starts) = (site.operand(0)?, site.list("starts", 1)?.unwrap_or_default());
    let axes = site.list("axes", 3)?.unwrap_or_else(|| (0..starts.len() as i64).collect());
    let steps = site.list("steps", 4)?.unwrap_or(vec![1; starts.len()]);
    let mut paths = vec![(0, 1); site.result().len()];
    for ((start, axis), step) in starts.into_iter().zip(axes).zip(steps) {
        let axis = site.resolve(x, axis)?;
        let side = site.shape(x)[axis] as i64;
        let start = if start < 0 { start + side } else { start };
        paths[axis] = (start.min(side - 1).max(0) as usize, step.clamp(-side, side) as isize);
    }
    Ok(site.moved(x, Move::Slice(paths), site.result()))
}

pub fn split(site: &mut Site) -> Result<Vec<TensorId>> {
    let x = site.operand(0)?;
    let (axis, mut end) = (site.axis(x, 0)?, 0);
    let sides = site.results.iter().map(|it| it.shape[axis]);
    ensure!(sides.clone().sum::<usize>() == site.shape(x)[axis], "its parts do not add up to its operand");
    let parts = sides.map(|side| {
        end += side;
        part(site, x, axis, end - side, side)
    });
    Ok(parts.collect())
}

fn part(site: &mut Site, x: TensorId, axis: usize, start: usize, count: usize) -> TensorId {
    let shape = site.shape_with(x, axis, count);
    let paths = (0..shape.len()).map(|it| (if it == axis { start } else { 0 }, 1)).collect();
    if shape == site.shape(x) { x } else { site.moved(x, Move::Slice(paths), &shape) }
}

pub fn gather(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    let axis = site.axis(x, 0)?;
    let y = if let Some(indices) = site.constant(1) {
        let side = site.shape(x)[axis] as i64;
        let indices = integers(indices)?;
        if let Some(index) = indices.iter().find(|it| !(-side..side).contains(it)) {
            bail!("its index {index} is outside a side of {side}");
        }
        take(site, x, axis, &Vec::from_iter(indices.into_iter().map(|it| it.rem_euclid(side) as usize)))
    } else {
        let indices = site.operand(1)?;
        let mut shape = vec![1; site.shape(x).len()];
        shape[axis] = site.graph[indices].elements();
        let indices = site.reshape(indices, &shape);
        site.push(Op::Gather { x, indices, axis }, &site.shape_with(x, axis, shape[axis]), site.graph[x].ty)
    };
    Ok(site.reshape(y, site.result()))
}

/// The places of `x` with these indices along an axis. Neighbours cost nothing.
pub fn take(site: &mut Site, x: TensorId, axis: usize, indices: &[usize]) -> TensorId {
    if indices.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
        return part(site, x, axis, indices[0], indices.len());
    }
    let shape = site.shape_with(x, axis, indices.len());
    let indices = site.along(x, axis, Type::Integer, indices.iter().map(|&it| it as f32).collect());
    site.push(Op::Gather { x, indices, axis }, &shape, site.graph[x].ty)
}

pub fn gather_elements(site: &mut Site) -> Result<TensorId> {
    let (mut x, indices) = (site.operand(0)?, site.operand(1)?);
    let axis = site.axis(x, 0)?;
    for (other, &side) in site.result().iter().enumerate().filter(|it| it.0 != axis) {
        ensure!(side <= site.shape(x)[other], "its indices are larger than its operand");
        x = part(site, x, other, 0, side);
    }
    Ok(site.push(Op::Gather { x, indices, axis }, site.result(), site.graph[x].ty))
}

pub fn concat(site: &mut Site) -> Result<TensorId> {
    let parts = site.all_operands()?;
    let axis = site.axis(parts[0], 0)?;
    Ok(site.push(Op::Concat { parts, axis }, site.result(), graph_type(site.results[0].datum)))
}

pub fn pad(site: &mut Site) -> Result<TensorId> {
    let (mut x, pads) = (site.operand(0)?, site.list("pads", 1)?.context("it has no pads")?);
    let (before, after) = pads.split_at(pads.len() / 2);
    let axes = site.list("axes", 3)?.unwrap_or_else(|| (0..before.len() as i64).collect());
    let filler = site.constant(2).map_or_else(|| site.attribute("value", 0.0), |it| Ok(floats(it)?[0]))?;
    let (mode, ty) = (site.attribute("mode", "constant")?, graph_type(site.results[0].datum));
    for ((axis, &before), &after) in axes.into_iter().zip(before).zip(after) {
        let axis = site.resolve(x, axis)?;
        let side = site.shape(x)[axis] as i64 + before.min(0) + after.min(0);
        ensure!(side > 0, "it keeps nothing of its operand");
        x = part(site, x, axis, (-before).max(0) as usize, side as usize);
        let (before, after) = (before.max(0), after.max(0));
        let source: fn(i64, i64) -> i64 = match mode {
            _ if before + after == 0 => continue,
            "edge" => |at, side| at.clamp(0, side - 1),
            "reflect" => |at, side| side - 1 - (at.rem_euclid((2 * side - 2).max(1)) - (side - 1)).abs(),
            "constant" => {
                let [before, after] = [before, after].map(|count| {
                    let shape = site.shape_with(x, axis, count as usize);
                    site.graph.add(Tensor::constant(&shape, ty, vec![filler; shape.iter().product()]))
                });
                let shape = site.shape_with(x, axis, site.result()[axis]);
                x = site.push(Op::Concat { parts: vec![before, x, after], axis }, &shape, ty);
                continue;
            }
            _ => bail!("the mode {mode:?} is not supported"),
        };
        x = take(site, x, axis, &Vec::from_iter((-before..side + after).map(|at| source(at, side) as usize)));
    }
    Ok(x)
}
