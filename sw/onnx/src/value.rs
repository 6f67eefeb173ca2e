//! The values that a model names, and their types in ONNX, in NumPy and in the graph.

use std::sync::Arc;

use anyhow::{Result, bail};
use tract_onnx::prelude::{DatumType, IntoArcTensor, Tensor};
use warpmesh_graph::{Graph, Quantization, TensorId, Type};

/// What the importer knows of a value.
#[derive(Clone)]
pub enum Value {
    /// It depends on no input. It has a quantisation if the model dequantised it with one scale.
    Constant(Arc<Tensor>, Option<Quantization>),
    /// It is this tensor of the graph.
    Tensor(TensorId, DatumType),
    /// It is the integers that stand for the values of this quantised tensor.
    Codes(TensorId, DatumType),
}

impl Value {
    pub fn constant(&self) -> Option<&Arc<Tensor>> {
        if let Self::Constant(tensor, _) = self { Some(tensor) } else { None }
    }

    pub fn datum(&self) -> DatumType {
        match self {
            Self::Constant(tensor, _) => tensor.datum_type(),
            Self::Tensor(_, datum) | Self::Codes(_, datum) => *datum,
        }
    }

    pub fn shape<'a>(&'a self, graph: &'a Graph) -> &'a [usize] {
        match self {
            Self::Constant(tensor, _) => tensor.shape(),
            Self::Tensor(id, _) | Self::Codes(id, _) => &graph[*id].shape,
        }
    }
}

/// The type in which the host computes. All floats are binary32, and tract's symbolic sizes are plain numbers.
pub fn plain(datum: DatumType) -> DatumType {
    match datum {
        DatumType::TDim => DatumType::I64,
        _ if datum.is_float() => DatumType::F32,
        _ => datum,
    }
}

/// A tensor in its [`plain`] type.
pub fn to_plain(tensor: Arc<Tensor>) -> Result<Arc<Tensor>> {
    match plain(tensor.datum_type()) {
        datum if datum == tensor.datum_type() => Ok(tensor),
        datum => Ok(tensor.cast_to_dt(datum)?.into_owned().into_arc_tensor()),
    }
}

pub fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.cast_to::<f32>()?.try_as_plain_ram()?.as_slice()?.to_vec())
}

pub fn integers(tensor: &Tensor) -> Result<Vec<i64>> {
    Ok(tensor.cast_to::<i64>()?.try_as_plain_ram()?.as_slice()?.to_vec())
}

pub fn graph_type(datum: DatumType) -> Type {
    match datum {
        DatumType::Bool => Type::Bool,
        DatumType::I8 => Type::Quantized(Quantization::INT8),
        DatumType::U8 => Type::Quantized(Quantization::UINT8),
        _ if datum.is_float() => Type::Float,
        _ => Type::Integer,
    }
}

/// NumPy has no bfloat16, and binary32 holds all of its values.
pub fn numpy_name(datum: DatumType) -> Result<&'static str> {
    Ok(match datum {
        DatumType::Bool => "bool",
        DatumType::I8 => "int8",
        DatumType::I16 => "int16",
        DatumType::I32 => "int32",
        DatumType::I64 => "int64",
        DatumType::U8 => "uint8",
        DatumType::U16 => "uint16",
        DatumType::U32 => "uint32",
        DatumType::U64 => "uint64",
        DatumType::F16 => "float16",
        DatumType::F32 | DatumType::BF16 => "float32",
        DatumType::F64 => "float64",
        _ => bail!("its elements are not numbers"),
    })
}
