//! Convolutions and matrix products. Biases and factors are maps of their own, which fusion takes back in.

use anyhow::{Result, bail};
use warpmesh_graph::{Conv, Epilogue, Function, MatMul, Op, TensorId, Type};

use super::site::{Site, broadcast};
use super::windows::{POINT, windows};
use crate::value::graph_type;

pub fn conv(site: &mut Site) -> Result<TensorId> {
    let (x, weights) = (site.operand(0)?, site.operand(1)?);
    let mut y = convolve(site, x, weights)?;
    if let Some(bias) = site.optional(2)? {
        let bias = site.aligned(bias, y, 1);
        y = site.map(Function::Add, &[y, bias]);
    }
    Ok(site.reshape(y, site.result()))
}

/// The result always has a height and a width.
pub fn convolve(site: &mut Site, x: TensorId, weights: TensorId) -> Result<TensorId> {
    let windows = match windows(site, x, &site.shape(weights)[2..])?[..] {
        [down] => [down, POINT],
        [down, across] => [down, across],
        _ => bail!("only convolutions in one or two dimensions are supported"),
    };
    let image = |shape: &[usize]| [shape[0], shape[1], shape[2], shape.get(3).map_or(1, |it| *it)];
    let [x, weights] = [x, weights].map(|it| site.reshape(it, &image(&site.shape(it))));
    let groups = site.attribute("group", 1)?;
    let conv = Conv { x, weights, windows, groups, epilogue: Epilogue::default(), pool: None };
    Ok(site.push(Op::Conv(conv), &image(site.result()), Type::Float))
}

pub fn gemm(site: &mut Site) -> Result<TensorId> {
    let mut matrices = [site.operand(0)?, site.operand(1)?];
    for (matrix, flag) in matrices.iter_mut().zip(["transA", "transB"]) {
        if site.attribute(flag, false)? {
            *matrix = site.transpose(*matrix, &[1, 0]);
        }
    }
    let product = multiply(site, matrices, graph_type(site.results[0].datum));
    let product = site.scale(product, site.attribute("alpha", 1.0)?);
    let (beta, Some(c)) = (site.attribute("beta", 1.0)?, site.optional(2)?) else { return Ok(product) };
    if beta == 0.0 {
        return Ok(product);
    }
    let c = site.scale(c, beta);
    Ok(site.map(Function::Add, &[product, c]))
}

pub fn matmul(site: &mut Site) -> Result<TensorId> {
    let operands = [site.operand(0)?, site.operand(1)?];
    let product = multiply(site, operands, graph_type(site.results[0].datum));
    Ok(site.reshape(product, site.result()))
}

/// A vector is a row on the left and a column on the right.
pub fn multiply(site: &mut Site, [mut a, mut b]: [TensorId; 2], ty: Type) -> TensorId {
    if let [depth] = site.shape(a)[..] {
        a = site.reshape(a, &[1, depth]);
    }
    if let [depth] = site.shape(b)[..] {
        b = site.reshape(b, &[depth, 1]);
    }
    let [left, right] = [a, b].map(|it| site.shape(it));
    let [(left, rows), (right, columns)] = [&left, &right].map(|it| it.split_at(it.len() - 2));
    let shape = [broadcast(left, right), vec![rows[0], columns[1]]].concat();
    site.push(Op::MatMul(MatMul { a, b, epilogue: Epilogue::default() }), &shape, ty)
}
