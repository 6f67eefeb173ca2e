//! What a graph knows of its tensors. On the host, values of every type are binary32 numbers in row-major order.

use std::sync::Arc;

/// A tensor of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TensorId(pub(super) usize);

/// What values a tensor can have. A result is rounded to the nearest of them, and saturates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// Any number. The compiler chooses the precision.
    Float,
    /// 256 evenly spaced numbers, held as int8.
    Quantized(Quantization),
    /// Whole numbers. Arithmetic on them is exact up to 2²⁴.
    Integer,
    /// 0 and 1.
    Bool,
}

/// The int8 value q stands for (q − `zero_point`) · `scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantization {
    /// Positive and finite.
    pub scale: f32,
    /// What stands for zero.
    pub zero_point: i8,
}

impl Quantization {
    /// The int8 numbers themselves.
    pub const INT8: Self = Self { scale: 1.0, zero_point: 0 };
    /// The numbers 0 to 255.
    pub const UINT8: Self = Self { scale: 1.0, zero_point: i8::MIN };

    /// What stands for the nearest value.
    pub fn quantize(self, value: f32) -> i8 {
        ((value / self.scale).round_ties_even() + f32::from(self.zero_point)) as i8
    }

    /// The value that `q` stands for.
    pub fn dequantize(self, q: i8) -> f32 {
        (f32::from(q) - f32::from(self.zero_point)) * self.scale
    }
}

/// A tensor's shape and type, and its values if they do not depend on an input.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    /// The sides, outermost first. It says nothing of the layout in memory.
    pub shape: Vec<usize>,
    /// Its type.
    pub ty: Type,
    /// The numbers themselves, whatever the type: never the integers that stand for them.
    pub constant: Option<Arc<[f32]>>,
}

impl Tensor {
    /// One whose values depend on an input.
    pub fn new(shape: &[usize], ty: Type) -> Self {
        Self { shape: shape.into(), ty, constant: None }
    }

    /// A constant.
    pub fn constant(shape: &[usize], ty: Type, values: impl Into<Arc<[f32]>>) -> Self {
        Self { shape: shape.into(), ty, constant: Some(values.into()) }
    }

    /// A float constant with no axes.
    pub fn scalar(value: f32) -> Self {
        Self::constant(&[], Type::Float, [value])
    }

    /// How many values it has.
    pub fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    /// The value of a constant whose elements are all the same.
    pub fn uniform(&self) -> Option<f32> {
        let (&first, rest) = self.constant.as_deref()?.split_first()?;
        rest.iter().all(|it| it.to_bits() == first.to_bits()).then_some(first)
    }

    /// The quantisation of a tensor that has one.
    pub fn quantization(&self) -> Option<Quantization> {
        if let Type::Quantized(it) = self.ty { Some(it) } else { None }
    }
}
