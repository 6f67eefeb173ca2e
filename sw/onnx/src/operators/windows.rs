//! Sliding windows, and the pools.

use anyhow::{Context, Result, bail, ensure};
use warpmesh_graph::{Op, Pooling, TensorId, Type, Window};

use super::site::Site;

/// The window that leaves a side as it is.
pub const POINT: Window = Window { taps: 1, stride: 1, dilation: 1, before: 0, after: 0 };

/// The window along each side of `x`, from the node's attributes.
pub fn windows(site: &Site, x: TensorId, taps: &[usize]) -> Result<Vec<Window>> {
    let sides = &site.graph[x].shape[2..];
    let list = |name, count: usize, least: usize| {
        let list = site.node.get_attr_opt_vec(name)?.unwrap_or(vec![least; count]);
        ensure!(list.len() == count && list.iter().all(|&it| it >= least), "its {name} are {list:?}");
        Ok(list)
    };
    ensure!(taps.len() == sides.len() && !taps.contains(&0), "its window is {taps:?}");
    let (strides, dilations) = (list("strides", sides.len(), 1)?, list("dilations", sides.len(), 1)?);
    let (pads, auto_pad) = (list("pads", 2 * sides.len(), 0)?, site.attribute("auto_pad", "NOTSET")?);
    let window = |(at, &side): (usize, &usize)| {
        let window = Window { taps: taps[at], stride: strides[at], dilation: dilations[at], ..POINT };
        let same = (side.saturating_sub(1) / window.stride * window.stride + window.span()).saturating_sub(side);
        let (before, after) = match auto_pad {
            "NOTSET" | "" => (pads[at], pads[at + sides.len()]),
            "VALID" => (0, 0),
            "SAME_UPPER" => (same / 2, same.div_ceil(2)),
            "SAME_LOWER" => (same.div_ceil(2), same / 2),
            _ => bail!("its auto_pad is {auto_pad:?}"),
        };
        Ok(Window { before, after, ..window })
    };
    sides.iter().enumerate().map(window).collect()
}

pub fn average_pool(site: &mut Site) -> Result<TensorId> {
    pool(site, if site.attribute("count_include_pad", false)? { Pooling::PaddedAverage } else { Pooling::Average })
}

pub fn pool(site: &mut Site, pooling: Pooling) -> Result<TensorId> {
    let (x, taps) = (site.operand(0)?, site.node.get_attr_opt_vec("kernel_shape")?.context("it has no window")?);
    Ok(match windows(site, x, &taps)?[..] {
        [down, across] => pool_image(site, x, pooling, [down, across], site.result()),
        ref windows => windows
            .iter()
            .zip(2..)
            .fold(x, |x, (&window, axis)| pool_along(site, x, pooling, axis, window, site.result()[axis])),
    })
}

/// Pools along any one axis but the first, which then has this side.
pub fn pool_along(
    site: &mut Site,
    x: TensorId,
    pooling: Pooling,
    axis: usize,
    window: Window,
    side: usize,
) -> TensorId {
    let shape = site.shape(x);
    let image = |side| [shape[0], shape[1..axis].iter().product(), side, shape[axis + 1..].iter().product()];
    let columns = site.reshape(x, &image(shape[axis]));
    let pooled = pool_image(site, columns, pooling, [window, POINT], &image(side));
    site.reshape(pooled, &site.shape_with(x, axis, side))
}

fn pool_image(site: &mut Site, x: TensorId, pooling: Pooling, windows: [Window; 2], shape: &[usize]) -> TensorId {
    let ty = if pooling == Pooling::Max { site.graph[x].ty } else { Type::Float };
    site.push(Op::Pool { x, pooling, windows }, shape, ty)
}
