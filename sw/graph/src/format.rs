//! How the device holds a number.

use half::{bf16, f16};
use warpmesh_isa::Element;

use crate::graph::Quantization;

/// A `wm_type_t`, with its scale and zero point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Fp32,
    Fp16,
    Bf16,
    Int8(Quantization),
    Uint8,
    Int32,
}

impl From<Element> for Format {
    fn from(element: Element) -> Self {
        match element {
            Element::Fp32 => Self::Fp32,
            Element::Fp16 => Self::Fp16,
            Element::Bf16 => Self::Bf16,
            Element::Int8 => Self::Int8(Quantization::INT8),
        }
    }
}

impl Format {
    pub fn bytes(self) -> usize {
        match self {
            Self::Fp32 | Self::Int32 => 4,
            Self::Fp16 | Self::Bf16 => 2,
            Self::Int8(_) | Self::Uint8 => 1,
        }
    }

    pub fn quantization(self) -> Option<Quantization> {
        if let Self::Int8(it) = self { Some(it) } else { None }
    }

    /// The bytes of the nearest values.
    pub fn encode(self, values: &[f32]) -> Vec<u8> {
        let values = values.iter().copied();
        match self {
            Self::Fp32 => values.flat_map(f32::to_le_bytes).collect(),
            Self::Fp16 => values.flat_map(|it| f16::from_f32(it).to_le_bytes()).collect(),
            Self::Bf16 => values.flat_map(|it| bf16::from_f32(it).to_le_bytes()).collect(),
            Self::Int8(quantization) => values.map(|it| quantization.quantize(it) as u8).collect(),
            Self::Uint8 => values.map(|it| it as u8).collect(),
            Self::Int32 => values.flat_map(|it| (it as i32).to_le_bytes()).collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        fn each<const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().copied().map(decode).collect()
        }
        match self {
            Self::Fp32 => each(bytes, f32::from_le_bytes),
            Self::Fp16 => each(bytes, |it| f16::from_le_bytes(it).into()),
            Self::Bf16 => each(bytes, |it| bf16::from_le_bytes(it).into()),
            Self::Int8(quantization) => each(bytes, |[it]| quantization.dequantize(it as i8)),
            Self::Uint8 => each(bytes, |[it]| it.into()),
            Self::Int32 => each(bytes, |it| i32::from_le_bytes(it) as f32),
        }
    }
}
