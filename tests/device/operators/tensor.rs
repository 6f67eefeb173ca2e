//! Tensors of random types and layouts, as the host sees them.

use fastrand::Rng;
use half::{bf16, f16};
use warpmesh_isa::Element;

/// `wm_type_t`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Fp32 = 1,
    Fp16,
    Bf16,
    Int8,
    Uint8,
    Int32,
}

impl Type {
    pub const ALL: [Self; 6] = [Self::Fp32, Self::Fp16, Self::Bf16, Self::Int8, Self::Uint8, Self::Int32];

    pub fn of(element: Element) -> Self {
        match element {
            Element::Fp32 => Self::Fp32,
            Element::Fp16 => Self::Fp16,
            Element::Bf16 => Self::Bf16,
            Element::Int8 => Self::Int8,
        }
    }

    pub fn bytes(self) -> usize {
        [4, 2, 2, 1, 1, 4][self as usize - 1]
    }

    /// The least and the greatest of an integer type.
    pub fn range(self) -> Option<(i64, i64)> {
        match self {
            Self::Int8 => Some((-128, 127)),
            Self::Uint8 => Some((0, 255)),
            Self::Int32 => Some((i32::MIN.into(), i32::MAX.into())),
            _ => None,
        }
    }
}

/// Every position in a shape, in row-major order.
pub fn positions(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<'_> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut position = vec![0; shape.len()];
        for (coordinate, size) in position.iter_mut().zip(shape).rev() {
            (*coordinate, rest) = (rest % size, rest / size);
        }
        position
    })
}

/// A position or a shape, with another value on one axis.
pub fn with(position: &[usize], axis: usize, value: usize) -> Vec<usize> {
    let mut changed = position.to_vec();
    changed[axis] = value;
    changed
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub kind: Type,
    pub broadcast: u32,
    pub strides: Vec<isize>,
    pub is_dense: bool,
    /// Where in the bytes the first element is, in elements.
    pub origin: usize,
    pub scale: f32,
    pub zero_point: i32,
}

#[derive(Clone)]
pub struct Tensor {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

impl Tensor {
    /// Unless it is dense, its axes are in any order and direction, with gaps. It holds a pattern.
    pub fn new(kind: Type, shape: &[usize], broadcast: u32, is_dense: bool, random: &mut Rng) -> Self {
        let mut order: Vec<_> = (0..shape.len()).rev().filter(|axis| broadcast >> axis & 1 == 0).collect();
        if !is_dense && random.bool() {
            random.shuffle(&mut order);
        }
        let (mut strides, mut origin, mut span) = (vec![0; shape.len()], 0, 1);
        for axis in order {
            let mut seldom = || !is_dense && random.u8(..5) == 0;
            let (stride, is_reversed) = (span + usize::from(seldom()), seldom());
            strides[axis] = if is_reversed { -(stride as isize) } else { stride as isize };
            origin += if is_reversed { stride * (shape[axis] - 1) } else { 0 };
            span = stride * shape[axis];
        }
        let (scale, zero_point) = match kind.range() {
            Some((least, most)) if random.u8(..4) != 0 => (
                [0.0625, 0.03 + 0.1 * random.f32()][random.usize(..2)],
                (least + most) as i32 / 2 + random.i32(-40..40),
            ),
            _ => (0.0, 0),
        };
        let layout = Layout { kind, broadcast, strides, is_dense, origin, scale, zero_point };
        Self { layout, bytes: vec![0xEE; span * kind.bytes()] }
    }

    /// The same, with no scale or zero point.
    pub fn unscaled(mut self) -> Self {
        (self.layout.scale, self.layout.zero_point) = (0.0, 0);
        self
    }

    pub fn filled(mut self, mut value: impl FnMut() -> f32) -> Self {
        let bytes = self.layout.kind.bytes();
        self.bytes = (0..self.bytes.len() / bytes).flat_map(|_| self.encode(value())).collect();
        self
    }

    /// The bytes of an element.
    pub fn place(&self, position: &[usize]) -> std::ops::Range<usize> {
        let Layout { kind, strides, origin, .. } = &self.layout;
        let offset: isize = position.iter().zip(strides).map(|(&at, stride)| at as isize * stride).sum();
        let start = origin.wrapping_add_signed(offset) * kind.bytes();
        start..start + kind.bytes()
    }

    pub fn get(&self, position: &[usize]) -> f32 {
        self.decode(&self.bytes[self.place(position)])
    }

    fn scale(&self) -> f32 {
        if self.layout.scale == 0.0 { 1.0 } else { self.layout.scale }
    }

    pub fn decode(&self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let integer = |value: f32| (value - self.layout.zero_point as f32) * self.scale();
        match self.layout.kind {
            Type::Fp32 => f32::from_bits(bits),
            Type::Fp16 => f16::from_bits(bits as u16).into(),
            Type::Bf16 => bf16::from_bits(bits as u16).into(),
            Type::Int8 => integer((bits as i8).into()),
            Type::Uint8 | Type::Int32 => integer(bits as i32 as f32),
        }
    }

    pub fn encode(&self, value: f32) -> Vec<u8> {
        let kind = self.layout.kind;
        let bits = match (kind, kind.range()) {
            (Type::Fp16, _) => f16::from_f32(value).to_bits().into(),
            (Type::Bf16, _) => bf16::from_f32(value).to_bits().into(),
            (_, None) => value.to_bits(),
            (_, Some((least, most))) => {
                let stand_in = if kind == Type::Int32 { f32::INFINITY } else { f32::NEG_INFINITY };
                let rounded = (if value.is_nan() { stand_in } else { value } / self.scale()).round_ties_even();
                (i64::from(rounded as i32) + i64::from(self.layout.zero_point)).clamp(least, most) as u32
            }
        };
        bits.to_le_bytes()[..kind.bytes()].into()
    }
}
