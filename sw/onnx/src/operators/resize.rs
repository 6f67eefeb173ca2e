//! Resize, one axis at a time: each place in the result is a weighted sum of one, two or four in the operand.

use anyhow::{Result, bail, ensure};
use warpmesh_graph::{Function, TensorId, Type};

use super::indexing::take;
use super::site::Site;
use crate::value::floats;

pub fn resize(site: &mut Site) -> Result<TensorId> {
    let mut x = site.operand(0)?;
    ensure!(!site.attribute("antialias", false)?, "antialiasing is not supported");
    ensure!(site.attribute("keep_aspect_ratio_policy", "stretch")? == "stretch", "it can only stretch");
    let is_nearest = site.attribute("mode", "nearest")? == "nearest";
    ensure!(is_nearest || site.results[0].datum.is_float(), "only floats can be interpolated");
    for (axis, scale) in scales(site, x)?.into_iter().enumerate() {
        let (from, to) = (site.shape(x)[axis], site.result()[axis]);
        let places = (0..to).map(|at| taps(site, source(site, at, [from, to], scale)?, from));
        let places = places.collect::<Result<Vec<_>>>()?;
        let mut sum = None;
        for tap in 0..places[0].len() {
            let (indices, weights): (Vec<_>, Vec<_>) = places.iter().map(|it| it[tap]).unzip();
            if weights.iter().all(|&it| it == 0.0) {
                continue;
            }
            let (term, is_whole) = (take(site, x, axis, &indices), weights.iter().all(|&it| it == 1.0));
            let weights = site.along(x, axis, Type::Float, weights);
            sum = Some(match sum {
                None if is_whole => term,
                None => site.map(Function::Multiply, &[term, weights]),
                Some(sum) => site.map(Function::MultiplyAdd, &[term, weights, sum]),
            });
        }
        x = sum.unwrap_or(x);
    }
    Ok(x)
}

/// For every axis.
fn scales(site: &Site, x: TensorId) -> Result<Vec<f32>> {
    let ratios = site.result().iter().zip(site.shape(x)).map(|(&to, from)| to as f32 / from as f32);
    let mut scales = Vec::from_iter(ratios);
    if let Some(given) = site.constant(if site.opset < 11 { 1 } else { 2 }) {
        let axes = site.node.get_attr_opt_vec("axes")?.unwrap_or_else(|| (0..scales.len() as i64).collect());
        for (axis, scale) in axes.into_iter().zip(floats(given)?) {
            scales[site.resolve(x, axis)?] = scale;
        }
    }
    Ok(scales)
}

/// Where a place of the result lies in the operand.
fn source(site: &Site, at: usize, sides: [usize; 2], scale: f32) -> Result<f32> {
    let (at, [from, to]) = (at as f32, sides.map(|it| it as f32));
    let centered = (at + 0.5) / scale - 0.5;
    Ok(match site.attribute("coordinate_transformation_mode", "half_pixel")? {
        _ if scale == 1.0 => at,
        "pytorch_half_pixel" | "align_corners" if to == 1.0 => 0.0,
        "half_pixel" | "pytorch_half_pixel" => centered,
        "half_pixel_symmetric" => centered + (from - to / scale) / 2.0,
        "align_corners" => at * (from - 1.0) / (to - 1.0),
        "asymmetric" => at / scale,
        "tf_half_pixel_for_nn" => centered + 0.5,
        other => bail!("the coordinates {other:?} are not supported"),
    })
}

/// The indices and the weights that give the value at a place along a side.
fn taps(site: &Site, place: f32, side: usize) -> Result<Vec<(usize, f32)>> {
    let around = |reach: i32, weight: &dyn Fn(f32) -> f32| {
        let indices = (1 - reach..=reach).map(|it| place.floor() + it as f32);
        Vec::from_iter(indices.map(|index| (index, weight((index - place).abs()))))
    };
    let a = site.attribute("cubic_coeff_a", -0.75)?;
    let cubic =
        |t: f32| if t <= 1.0 { ((a + 2.0) * t - a - 3.0) * t * t + 1.0 } else { a * (t - 1.0) * (t - 2.0).powi(2) };
    let mut taps = match (site.attribute("mode", "nearest")?, site.attribute("nearest_mode", "round_prefer_floor")?) {
        ("linear", _) => around(1, &|t| 1.0 - t),
        ("cubic", _) => around(2, &cubic),
        ("nearest", "floor") => vec![(place.floor(), 1.0)],
        ("nearest", "ceil") => vec![(place.ceil(), 1.0)],
        ("nearest", "round_prefer_floor") => vec![((place - 0.5).ceil(), 1.0)],
        ("nearest", "round_prefer_ceil") => vec![((place + 0.5).floor(), 1.0)],
        (mode, rounding) => bail!("the mode {mode:?}, {rounding:?} is not supported"),
    };
    if site.attribute("exclude_outside", false)? && taps.len() > 1 {
        taps.iter_mut().filter(|it| !(0.0..side as f32).contains(&it.0)).for_each(|it| it.1 = 0.0);
        let total: f32 = taps.iter().map(|it| it.1).sum();
        taps.iter_mut().for_each(|it| it.1 /= total);
    }
    Ok(taps.into_iter().map(|(index, weight)| ((index as usize).min(side - 1), weight)).collect())
}
