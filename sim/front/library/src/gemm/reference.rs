//! Judges the bundled kernel's C against the reference model's.

use bytemuck::{cast_slice, pod_collect_to_vec};
use half::{bf16, f16};
use warpmesh_isa::Config;
use warpmesh_model::{Scalar as Number, Sum};
use warpmesh_sw::gemm::Kernel;

use super::Gemm;
use crate::{Activation, Array, Finding, FindingKind, Scalar, Size};

/// How far swish and GELU may be from their true values in float32, relative to those values.
const TOLERANCE: f64 = 1e-6;

/// Below this, the device's functions may give 0.
const NEGLIGIBLE: f64 = 1e-37;

/// The finding that names the first wrong element of `c`, if there is one.
pub(super) fn mismatch(gemm: &Gemm, config: &Config, size: Size, c: &Array) -> Option<Finding> {
    let dim = config.dim as usize;
    let reference = match gemm.scales(size) {
        Some(scales) => quantized(gemm, sums::<i8>(gemm, dim, size), &scales),
        None => warpmesh_model::with_scalar!(config.element, E => if config.element.is_float() {
            narrowed::<E>(gemm, sums::<E>(gemm, dim, size))
        } else {
            narrowed::<<E as Number>::Sum>(gemm, sums::<E>(gemm, dim, size))
        }),
    };
    compare(c, &Array::from_bytes(c.scalar(), c.shape(), reference), gemm.activation)
}

fn sums<E: Number>(gemm: &Gemm, dim: usize, Size { m, n, k }: Size) -> Vec<E::Sum> {
    let operand = |array: &Array, is_transposed: bool| -> Vec<E> {
        pod_collect_to_vec(if is_transposed { array.transposed() } else { array.clone() }.bytes())
    };
    let (a, b) = (&operand(&gemm.a, gemm.transpose_a), &operand(&gemm.b, gemm.transpose_b));
    let bias: Option<Vec<E::Sum>> = gemm.bias.as_ref().map(|bias| pod_collect_to_vec(bias.bytes()));
    let product = warpmesh_model::Gemm { dim, m, n, k, a, b, bias: bias.as_deref() };
    if gemm.kernel == Kernel::Unit { product.sums() } else { chained(&product) }
}

/// The bytes of an int8 C.
fn quantized(gemm: &Gemm, sums: Vec<i32>, scales: &[f32]) -> Vec<u8> {
    let least = if gemm.activation == Activation::Relu { 0 } else { i8::MIN };
    let scaled = |(&sum, scale): (&i32, &f32)| ((sum as f32 * scale).round_ties_even() as i8).max(least) as u8;
    sums.iter().zip(scales.iter().cycle()).map(scaled).collect()
}

/// The bytes of a C of type `R`, before any activation but ReLU.
fn narrowed<R: Number>(gemm: &Gemm, sums: Vec<R::Sum>) -> Vec<u8> {
    let store = |sum: R::Sum| R::narrow(if gemm.activation == Activation::Relu { sum.relu() } else { sum });
    cast_slice(&sums.into_iter().map(store).collect::<Vec<R>>()).into()
}

/// The sums as the cores make them: from the bias, by one fused multiply-add for each k.
fn chained<E: Number>(&warpmesh_model::Gemm { m, n, k, a, b, bias, .. }: &warpmesh_model::Gemm<E>) -> Vec<E::Sum> {
    let zero = [bytemuck::Zeroable::zeroed()];
    let mut sums: Vec<E::Sum> = bias.unwrap_or(&zero).iter().copied().cycle().take(m * n).collect();
    for (sums, a) in sums.chunks_mut(n).zip(a.chunks(k)) {
        for (a, b) in a.iter().zip(b.chunks(n)) {
            sums.iter_mut().zip(b).for_each(|(sum, b)| *sum = sum.fuse(a.widen(), b.widen()));
        }
    }
    sums.into_iter().map(Sum::quieted).collect()
}

fn compare(c: &Array, reference: &Array, activation: Activation) -> Option<Finding> {
    let (scalar, is_exact) = (c.scalar(), matches!(activation, Activation::None | Activation::Relu));
    let expected = reference.values().map(|value| activation.apply(value));
    let is_right = |found: f64, expected: f64| {
        let is_close = !is_exact && expected.is_finite() && (found - expected).abs() <= tolerance(scalar, expected);
        found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan() || is_close
    };
    let mut wrong = c.values().zip(expected).enumerate().filter(|&(_, (found, expected))| !is_right(found, expected));
    let (n, (found, expected)) = wrong.next()?;
    let (index, count, all) = (c.index(n), 1 + wrong.count(), c.values().len());
    let message = format!("C{index:?} is {found:?}, but should be {expected:?}; {count} of {all} elements are wrong");
    Some(Finding::new(FindingKind::Mismatch, message))
}

fn tolerance(scalar: Scalar, expected: f64) -> f64 {
    let (relative, least_normal): (f64, f64) = match scalar {
        Scalar::F16 => (f16::EPSILON.into(), f16::MIN_POSITIVE.into()),
        Scalar::Bf16 => (bf16::EPSILON.into(), bf16::MIN_POSITIVE.into()),
        _ => (TOLERANCE, f32::MIN_POSITIVE.into()),
    };
    (relative * expected.abs().max(least_normal)).max(NEGLIGIBLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(found: [f32; 2], reference: [f32; 2], is_swish: bool) -> Option<String> {
        let array = |values: [f32; 2]| Array::from_bytes(Scalar::F32, &[1, 2], cast_slice(&values).into());
        let activation = if is_swish { Activation::Swish } else { Activation::None };
        compare(&array(found), &array(reference), activation).map(|finding| finding.to_string())
    }

    #[test]
    fn one_bit_is_a_mismatch_that_names_its_element() {
        assert_eq!(
            judge([1.0, 2f32.next_up()], [1.0, 2.0], false).unwrap(),
            "mismatch: C[0, 1] is 2.000000238418579, but should be 2.0; 1 of 2 elements are wrong"
        );
        assert!(judge([0.0, 1.0], [-0.0, 1.0], false).is_some());
        assert!(judge([f32::NAN, 1.0], [0.0, 1.0], false).is_some());
        assert_eq!(judge([f32::NAN, 1.0], [-f32::NAN, 1.0], false), None);
    }

    #[test]
    fn swish_is_held_to_its_tolerance() {
        let exact = 0.731_058_6;
        assert_eq!(judge([exact * (1.0 + 5e-7), -0.0], [1.0, -200.0], true), None);
        assert!(judge([exact * (1.0 + 2e-6), -0.0], [1.0, -200.0], true).is_some());
        assert!(judge([exact, 1e30], [1.0, f32::INFINITY], true).is_some());
    }
}
