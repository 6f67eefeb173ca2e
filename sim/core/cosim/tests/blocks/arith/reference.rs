//! What the arithmetic must give, on bit patterns, worked out with LLVM's soft float.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use warpmesh_isa::Element;

const EVEN: Round = Round::NearestTiesToEven;

pub fn width(element: Element) -> u32 {
    8 * element.bytes()
}

pub fn mask(width: u32) -> u32 {
    u32::MAX >> (32 - width)
}

fn float<F: Float>(bits: u32) -> F {
    F::from_bits((bits & mask(F::BITS as u32)).into())
}

fn bits<F: Float>(value: F) -> u32 {
    (if value.is_nan() { F::NAN } else { value }).to_bits() as u32
}

fn convert<F: FloatConvert<T>, T: Float>(x: u32) -> u32 {
    bits::<T>(float::<F>(x).convert(&mut false).value)
}

fn multiply<F: Float>(x: u32, y: u32) -> u32 {
    bits((float::<F>(x) * float::<F>(y)).value)
}

fn scale_integer(x: i32, scale: u32) -> u32 {
    let product = (Single::from_i128(x.into()).value * float(scale)).value;
    if product.is_nan() { 0 } else { u32::from(product.to_i128_r(8, EVEN, &mut false).value as u8) }
}

pub fn widen(element: Element, x: u32) -> u32 {
    match element {
        Element::Fp32 => x,
        Element::Fp16 => convert::<Half, Single>(x),
        Element::Bf16 => convert::<BFloat, Single>(x),
        Element::Int8 => x as i8 as u32,
    }
}

pub fn to_element(element: Element, x: u32) -> u32 {
    match element {
        Element::Fp32 => x,
        Element::Fp16 => convert::<Single, Half>(x),
        Element::Bf16 => convert::<Single, BFloat>(x),
        Element::Int8 => u32::from((x as i32).clamp(-128, 127) as u8),
    }
}

pub fn multiply_add(element: Element, a: u32, b: u32, sum: u32) -> u32 {
    let (a, b) = (widen(element, a), widen(element, b));
    if element.is_float() {
        bits(float::<Single>(a).mul_add(float(b), float(sum)).value)
    } else {
        a.wrapping_mul(b).wrapping_add(sum)
    }
}

pub fn add(element: Element, a: u32, b: u32) -> u32 {
    if element.is_float() { bits((float::<Single>(a) + float(b)).value) } else { a.wrapping_add(b) }
}

pub fn scale_element(element: Element, x: u32, scale: u32) -> u32 {
    match element {
        Element::Fp32 => multiply::<Single>(x, scale),
        Element::Fp16 => multiply::<Half>(x, scale),
        Element::Bf16 => {
            let x: Double = float::<BFloat>(x).convert(&mut false).value;
            let exact = (x * float::<Single>(scale).convert(&mut false).value).value;
            bits::<BFloat>(exact.convert(&mut false).value)
        }
        Element::Int8 => scale_integer((x as i8).into(), scale),
    }
}

pub fn scale_sum(element: Element, x: u32, scale: u32) -> u32 {
    if element.is_float() { to_element(element, multiply::<Single>(x, scale)) } else { scale_integer(x as i32, scale) }
}

/// On a value of `width` bits, which is a float if `element` is one.
pub fn relu(element: Element, width: u32, enable: u32, x: u32) -> u32 {
    let sign = 1 << (width - 1);
    if enable == 1 && x >= sign + u32::from(element.is_float()) { 0 } else { x }
}

pub fn shift(element: Element, x: u32, places: u32) -> u32 {
    if element.is_float() {
        multiply::<Single>(x, 0.5f32.powi(places as i32).to_bits())
    } else {
        ((f64::from(x as i32) / f64::from(1u32 << places)).round_ties_even() as i32).clamp(-1 << 19, (1 << 19) - 1)
            as u32
    }
}

pub fn max(element: Element, a: u32, b: u32) -> u32 {
    let at_top = |x: u32| x << (32 - width(element));
    let order = |a: &u32, b: &u32| match element {
        Element::Int8 => (*a as i8).cmp(&(*b as i8)),
        _ => f32::from_bits(at_top(*a)).total_cmp(&f32::from_bits(at_top(*b))),
    };
    std::cmp::max_by(a, b, order)
}
