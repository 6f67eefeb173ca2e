//! Other arrangements of all of a tensor's values.

use anyhow::{Result, bail, ensure};
use warpmesh_graph::{Move, Tensor, TensorId, Type};

use super::site::Site;
use crate::value::integers;

pub fn reshape(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    ensure!(site.graph[x].elements() == site.result().iter().product::<usize>(), "it changes the number of elements");
    Ok(site.reshape(x, site.result()))
}

/// The result and the mask, which keeps everything.
pub fn dropout(site: &mut Site) -> Result<Vec<TensorId>> {
    let is_set = |at| site.constant(at).map(|it| it.cast_to_scalar::<f32>().is_ok_and(|it| it != 0.0));
    ensure!(is_set(2) != Some(true) || is_set(1) == Some(false), "it is in training mode");
    let kept = site.graph.add(Tensor::constant(&[], Type::Bool, [1.0]));
    Ok(vec![site.operand(0)?, site.moved(kept, Move::Expand, site.result())])
}

pub fn transpose(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    let order = site.node.get_attr_opt_vec("perm")?.unwrap_or_else(|| (0..site.result().len()).rev().collect());
    Ok(site.transpose(x, &order))
}

pub fn expand(site: &mut Site) -> Result<TensorId> {
    let x = site.operand(0)?;
    Ok(site.moved(x, Move::Expand, site.result()))
}

pub fn tile(site: &mut Site) -> Result<TensorId> {
    let (mut x, counts) = (site.operand(0)?, site.constant(1).map_or(Ok(Vec::new()), integers)?);
    for (axis, count) in counts.into_iter().enumerate().filter(|it| it.1 != 1) {
        let shape = site.shape(x);
        let copies = |count| [&shape[..axis], &[count], &shape[axis..]].concat();
        let one = site.reshape(x, &copies(1));
        let all = site.moved(one, Move::Expand, &copies(count as usize));
        x = site.reshape(all, &site.shape_with(x, axis, site.result()[axis]));
    }
    Ok(x)
}

pub fn depth_to_space(site: &mut Site) -> Result<TensorId> {
    let (x, block) = (site.operand(0)?, site.node.get_attr("blocksize")?);
    let (&[batch, _, height, width], channels) = (&site.shape(x)[..], site.result()[1]) else {
        bail!("it needs images")
    };
    Ok(match site.attribute("mode", "DCR")? {
        "DCR" => shuffle(site, x, [batch, block, block, channels, height, width], [0, 3, 4, 1, 5, 2]),
        _ => shuffle(site, x, [batch, channels, block, block, height, width], [0, 1, 4, 2, 5, 3]),
    })
}

pub fn space_to_depth(site: &mut Site) -> Result<TensorId> {
    ensure!(site.attribute("mode", "DCR")? == "DCR", "only the mode DCR is supported");
    let (x, block) = (site.operand(0)?, site.node.get_attr("blocksize")?);
    let (&[batch, _, height, width], channels) = (site.result(), site.shape(x)[1]) else { bail!("it needs images") };
    Ok(shuffle(site, x, [batch, channels, height, block, width, block], [0, 3, 5, 1, 2, 4]))
}

fn shuffle(site: &mut Site, x: TensorId, shape: [usize; 6], order: [usize; 6]) -> TensorId {
    let blocks = site.reshape(x, &shape);
    let shuffled = site.transpose(blocks, &order);
    site.reshape(shuffled, site.result())
}
