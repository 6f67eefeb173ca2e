//! The operators. Each is defined on the numbers that its operands stand for, whatever their types, and takes the shape
//! and the type of its result from its node's output. Images are [batch, channels, height, width].

use super::tensor::TensorId;

/// `wm_activation_t`, which defines them.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Relu,
    Swish,
    Gelu,
    GeluTanh,
    Sigmoid,
    Tanh,
    Relu6,
    HardSwish,
    HardSigmoid,
    Elu,
    Selu,
    Softplus,
    Softsign,
    Mish,
}

impl Activation {
    /// The range of an activation that only clamps.
    pub fn clamp(self) -> Option<[f32; 2]> {
        match self {
            Self::Relu => Some([0.0, f32::INFINITY]),
            Self::Relu6 => Some([0.0, 6.0]),
            _ => None,
        }
    }
}

/// `wm_map_op_t`, which defines them.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Identity,
    Negate,
    Abs,
    Sign,
    Reciprocal,
    Sqrt,
    Round,
    Floor,
    Ceil,
    Truncate,
    Not,
    Exp,
    Log,
    Erf,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    LeakyRelu,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    And,
    Or,
    Xor,
    Elu,
    Power,
    MultiplyAdd,
    Clip,
    Where,
    Quantize,
    Dequantize,
}

/// `wm_reduce_op_t`, which defines them.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Mean,
    SumOfSquares,
    Product,
    Max,
    Min,
    Argmax { takes_last: bool },
    Argmin { takes_last: bool },
}

/// `wm_pool_op_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The padding takes no part in it.
    Max,
    /// Of the pixels in the image.
    Average,
    /// Counting the padding as zeros.
    PaddedAverage,
}

/// A window's path along the height or the width. Only the padding may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its side.
    pub taps: usize,
    /// Pixels from one window to the next.
    pub stride: usize,
    /// Pixels from one tap to the next.
    pub dilation: usize,
    /// Padding above or left of the image.
    pub before: usize,
    /// Padding below or right of it.
    pub after: usize,
}

impl Window {
    /// The pixels from its first tap to its last.
    pub fn span(&self) -> usize {
        (self.taps - 1) * self.dilation + 1
    }

    /// How many windows fit along a side of so many pixels.
    pub fn outputs(&self, inputs: usize) -> usize {
        (self.before + inputs + self.after).checked_sub(self.span()).map_or(0, |spare| spare / self.stride + 1)
    }
}

/// What follows the sums of a product: activation(sums + bias + residual). Only fusion needs to set it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epilogue {
    /// A constant vector, with a value for each column or output channel.
    pub bias: Option<TensorId>,
    /// It has the shape of the result.
    pub residual: Option<TensorId>,
    /// It comes last.
    pub activation: Option<Activation>,
}

/// A convolution.
#[derive(Clone, Debug, PartialEq)]
pub struct Conv {
    /// The images.
    pub x: TensorId,
    /// [outputs, channels / groups, height, width].
    pub weights: TensorId,
    /// Down and across.
    pub windows: [Window; 2],
    /// It divides both the channels and the outputs.
    pub groups: usize,
    /// What follows the sums.
    pub epilogue: Epilogue,
    /// The maximum over this square window follows that. Only fusion sets it.
    pub pool: Option<Window>,
}

/// [.., m, k] times [.., k, n]. The leading axes are broadcast.
#[derive(Clone, Debug, PartialEq)]
pub struct MatMul {
    /// The left operand.
    pub a: TensorId,
    /// The right.
    pub b: TensorId,
    /// What follows the sums.
    pub epilogue: Epilogue,
}

/// LayerNorm or RMSNorm of `x` + `residual`, along the last axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Norm {
    /// The input.
    pub x: TensorId,
    /// It has the same shape.
    pub residual: Option<TensorId>,
    /// One row.
    pub gain: Option<TensorId>,
    /// Likewise.
    pub bias: Option<TensorId>,
    /// It is added to the variance.
    pub epsilon: f32,
    /// The mean is not subtracted.
    pub is_rms: bool,
}

/// softmax(`scale` · Q Kᵀ + `mask`) V. Only fusion makes it, for a machine that can do it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attention {
    /// [.., length, head], with at most two leading axes.
    pub q: TensorId,
    /// Kᵀ, which is [.., head, keys].
    pub keys: TensorId,
    /// [.., keys, head].
    pub v: TensorId,
    /// It is broadcast to [.., length, keys].
    pub mask: Option<TensorId>,
    /// What multiplies the scores.
    pub scale: f32,
}

/// Another arrangement of a tensor's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// The same values in row-major order.
    Reshape,
    /// Axis i of the result is this list's ith.
    Transpose(Vec<usize>),
    /// For each axis, the first index and the step, which may be negative.
    Slice(Vec<(usize, isize)>),
    /// NumPy's broadcasting.
    Expand,
}

/// An operator with its operands.
#[allow(missing_docs)]
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// activation(function(operands)), with NumPy's broadcasting. An identity into another type converts or quantises.
    Map {
        function: Function,
        operands: Vec<TensorId>,
        activation: Option<Activation>,
    },
    Conv(Conv),
    MatMul(MatMul),
    Norm(Norm),
    Attention(Attention),
    /// If the result has a side one longer than the windows that fit, its last runs past the padding.
    Pool {
        x: TensorId,
        pooling: Pooling,
        windows: [Window; 2],
    },
    /// The result keeps these axes, which ascend, with size 1. An index is found along one axis only.
    Reduce {
        x: TensorId,
        reduction: Reduction,
        axes: Vec<usize>,
    },
    Softmax {
        x: TensorId,
        axis: usize,
        is_log: bool,
    },
    /// NumPy's `take_along_axis`, with the indices broadcast to the result. A negative one counts from the end.
    Gather {
        x: TensorId,
        indices: TensorId,
        axis: usize,
    },
    Concat {
        parts: Vec<TensorId>,
        axis: usize,
    },
    /// The result has the type of `x`.
    Move {
        x: TensorId,
        how: Move,
    },
}

impl Op {
    /// A function of operands.
    pub fn map(function: Function, operands: &[TensorId]) -> Self {
        Self::Map { function, operands: operands.into(), activation: None }
    }

    /// An activation alone.
    pub fn activate(activation: Activation, x: TensorId) -> Self {
        Self::Map { function: Function::Identity, operands: vec![x], activation: Some(activation) }
    }

    /// The tensors that it reads.
    pub fn operands(&self) -> Vec<TensorId> {
        self.clone().operands_mut().into_iter().map(|it| *it).collect()
    }

    /// The same, so that they can be replaced.
    pub fn operands_mut(&mut self) -> Vec<&mut TensorId> {
        match self {
            Self::Map { operands, .. } | Self::Concat { parts: operands, .. } => operands.iter_mut().collect(),
            Self::Conv(Conv { x: a, weights: b, epilogue, .. }) | Self::MatMul(MatMul { a, b, epilogue }) => {
                [a, b].into_iter().chain(&mut epilogue.bias).chain(&mut epilogue.residual).collect()
            }
            Self::Norm(Norm { x, residual, gain, bias, .. }) => {
                [x].into_iter().chain(residual).chain(gain).chain(bias).collect()
            }
            Self::Attention(Attention { q, keys, v, mask, .. }) => [q, keys, v].into_iter().chain(mask).collect(),
            Self::Gather { x, indices, .. } => vec![x, indices],
            Self::Pool { x, .. } | Self::Reduce { x, .. } | Self::Softmax { x, .. } | Self::Move { x, .. } => vec![x],
        }
    }
}
