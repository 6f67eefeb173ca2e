//! Attention's masks, as users give them and as the kernel takes them.

use super::size::four_sides;
use crate::error::{Result, bail};
use crate::{Array, Scalar};

/// An addend that is no higher hides its key: minus the type's largest power of two.
fn hiding(element: Scalar) -> f64 {
    -2f64.powi(if element == Scalar::F16 { 15 } else { 127 })
}

/// A mask of floats as elements, or one of ones and zeros as booleans.
pub fn convert(mask: &Array, element: Scalar) -> Result<Array> {
    let is_additive = mask.scalar().is_float();
    let is_valid = |value: f64| if is_additive { value < f64::INFINITY } else { value == 0.0 || value == 1.0 };
    if let Some(n) = mask.values().position(|value| !is_valid(value)) {
        let rule = match is_additive {
            true => "a mask of floats holds numbers to add, or -inf",
            false => "a mask of integers holds 1 where a key is seen and 0 where it is hidden; give addends as floats",
        };
        bail!(Value, "mask{:?} is {}, but {rule}", mask.index(n), mask.get(n));
    }
    if !is_additive {
        return mask.clone().convert(Scalar::Bool);
    }
    let addend = |n| Some(mask.get(n)).filter(|&it| it > hiding(element)).unwrap_or(f64::NEG_INFINITY);
    Array::from_fn(element, mask.shape(), addend)
}

/// The elements between a mask's sequences, heads and rows, which are 0 where it is broadcast.
pub fn strides(mask: &Array) -> [usize; 3] {
    let sides = four_sides(mask.shape()).expect("a mask whose shape was checked");
    [0, 1, 2].map(|n| if sides[n] == 1 { 0 } else { sides[n + 1..].iter().product() })
}

/// What a converted mask adds to the score of a key, for the query in this sequence, head and row; unless it hides it.
pub fn addend(mask: &Array, query: [usize; 3], key: usize) -> Option<f64> {
    as_addend(mask, mask.get(strides(mask).iter().zip(query).map(|(stride, n)| stride * n).sum::<usize>() + key))
}

/// All that a converted mask adds to the keys that it does not hide.
pub fn addends(mask: &Array) -> impl Iterator<Item = f64> {
    mask.values().filter_map(|value| as_addend(mask, value))
}

fn as_addend(mask: &Array, value: f64) -> Option<f64> {
    match mask.scalar() {
        Scalar::Bool => (value != 0.0).then_some(0.0),
        element => (value > hiding(element)).then_some(value),
    }
}
