//! One node while it is translated: its operands, attributes and results, and the means to add to the graph.

use anyhow::{Context, Result, ensure};
use tract_onnx::pb::NodeProto;
use tract_onnx::pb_helpers::AttrScalarType;
use tract_onnx::prelude::{DatumType, Tensor as Constant};
use warpmesh_graph::{Function, Graph, Move, Op, Quantization, Tensor, TensorId, Type};
use warpmesh_isa::Config;

use crate::step::Fact;
use crate::value::{Value, floats, graph_type, integers};

/// An operator of ONNX.
pub struct Operator {
    pub name: &'static str,
    translation: Translation,
    /// This operand and all after it must be constants.
    first_constant: usize,
    codes: Codes,
}

enum Translation {
    One(fn(&mut Site) -> Result<TensorId>),
    Several(fn(&mut Site) -> Result<Vec<TensorId>>),
}

/// When a result is [`Value::Codes`].
#[derive(PartialEq)]
enum Codes {
    Never,
    /// If the first operand is, from whose elements the operator only selects.
    Selected,
    /// If its tensor is not that of the integers themselves.
    Made,
}

impl Operator {
    pub const fn new(name: &'static str, translate: fn(&mut Site) -> Result<TensorId>) -> Self {
        Self { name, translation: Translation::One(translate), first_constant: usize::MAX, codes: Codes::Never }
    }

    pub const fn several(name: &'static str, translate: fn(&mut Site) -> Result<Vec<TensorId>>) -> Self {
        Self { name, translation: Translation::Several(translate), first_constant: usize::MAX, codes: Codes::Never }
    }

    pub const fn constant_from(self, first_constant: usize) -> Self {
        Self { first_constant, ..self }
    }

    pub const fn selecting(self) -> Self {
        Self { codes: Codes::Selected, ..self }
    }

    pub const fn quantizing(self) -> Self {
        Self { codes: Codes::Made, ..self }
    }

    pub fn check_constants(&self, operands: &[Option<Value>]) -> Result<()> {
        for (at, operand) in operands.iter().enumerate().skip(self.first_constant) {
            let is_constant = operand.as_ref().is_none_or(|it| it.constant().is_some());
            ensure!(is_constant, "its operand {} depends on an input, and must be a constant", at + 1);
        }
        Ok(())
    }
}

pub struct Site<'a> {
    pub node: &'a NodeProto,
    pub opset: i64,
    pub config: &'a Config,
    pub graph: &'a mut Graph,
    /// `None` for one that is left out.
    pub operands: Vec<Option<Value>>,
    pub results: &'a [Fact],
}

impl<'a> Site<'a> {
    pub fn new(
        node: &'a NodeProto,
        opset: i64,
        config: &'a Config,
        graph: &'a mut Graph,
        operands: Vec<Option<Value>>,
        results: &'a [Fact],
    ) -> Self {
        Self { node, opset, config, graph, operands, results }
    }

    /// The results that the node does not leave out.
    pub fn translate(&mut self, operator: &Operator) -> Result<Vec<Value>> {
        let mut is_coded = operator.codes == Codes::Made;
        if let (Codes::Selected, Some(Some(first))) = (&operator.codes, self.operands.first_mut())
            && let Value::Codes(id, datum) = *first
        {
            (*first, is_coded) = (Value::Tensor(id, datum), true);
        }
        let ids = match operator.translation {
            Translation::One(translate) => vec![translate(self)?],
            Translation::Several(translate) => translate(self)?,
        };
        let wanted = self.node.output.iter().enumerate().filter(|it| !it.1.is_empty());
        let value = |((at, _), fact): ((usize, _), &Fact)| {
            let id = *ids.get(at).with_context(|| format!("its output {} is not supported", at + 1))?;
            let tensor = &self.graph[id];
            ensure!(tensor.shape == fact.shape, "its result is {:?}, and should be {:?}", tensor.shape, fact.shape);
            let is_coded = is_coded && tensor.ty != graph_type(fact.datum);
            Ok(if is_coded { Value::Codes(id, fact.datum) } else { Value::Tensor(id, fact.datum) })
        };
        wanted.zip(self.results).map(value).collect()
    }
}

/// What the model says.
impl<'a> Site<'a> {
    pub fn value(&self, at: usize) -> Option<&Value> {
        self.operands.get(at)?.as_ref()
    }

    /// An operand as a tensor of the graph.
    pub fn operand(&mut self, at: usize) -> Result<TensorId> {
        self.optional(at)?.with_context(|| format!("its operand {} is missing", at + 1))
    }

    pub fn optional(&mut self, at: usize) -> Result<Option<TensorId>> {
        let Some(value) = self.value(at).cloned() else { return Ok(None) };
        let ty = graph_type(value.datum());
        ensure!(value.datum() != DatumType::String, "its operand {} is text", at + 1);
        Ok(Some(match value {
            Value::Tensor(id, _) => id,
            Value::Constant(tensor, quantization) => self.graph.add(Tensor::constant(
                tensor.shape(),
                quantization.map_or(ty, Type::Quantized),
                floats(&tensor)?,
            )),
            Value::Codes(id, datum) => {
                let Quantization { scale, zero_point } = self.graph[id].quantization().context("codes have a scale")?;
                let zero_point = f32::from(zero_point) + if datum == DatumType::U8 { 128.0 } else { 0.0 };
                let [scale, zero_point] = [scale, zero_point].map(|it| self.scalar(it));
                self.map_to(ty, Function::Quantize, &[id, scale, zero_point])
            }
        }))
    }

    pub fn all_operands(&mut self) -> Result<Vec<TensorId>> {
        (0..self.operands.len()).map(|at| self.operand(at)).collect()
    }

    /// An operand that is a constant, unless it is left out or empty.
    pub fn constant(&self, at: usize) -> Option<&Constant> {
        self.value(at)?.constant().map(|it| &**it).filter(|it| it.volume() > 0)
    }

    pub fn attribute<T: AttrScalarType<'a>>(&self, name: &str, default: T) -> Result<T> {
        Ok(self.node.get_attr_opt(name)?.unwrap_or(default))
    }

    /// A list that was an attribute in older versions of the operator, and is a constant operand in newer ones.
    pub fn list(&self, name: &str, at: usize) -> Result<Option<Vec<i64>>> {
        self.constant(at).map_or_else(|| self.node.get_attr_opt_vec(name), |it| integers(it).map(Some))
    }

    /// The attribute `axis`, as an axis of `x`.
    pub fn axis(&self, x: TensorId, default: i64) -> Result<usize> {
        self.resolve(x, self.attribute("axis", default)?)
    }

    /// A negative axis counts from the end.
    pub fn resolve(&self, x: TensorId, axis: i64) -> Result<usize> {
        let rank = self.graph[x].shape.len() as i64;
        ensure!((-rank..rank).contains(&axis), "its operand has no axis {axis}");
        Ok(axis.rem_euclid(rank) as usize)
    }

    /// The shape of the first result.
    pub fn result(&self) -> &'a [usize] {
        &self.results[0].shape
    }
}

/// What the graph gets.
impl Site<'_> {
    pub fn shape(&self, x: TensorId) -> Vec<usize> {
        self.graph[x].shape.clone()
    }

    /// The shape of `x` with one side changed.
    pub fn shape_with(&self, x: TensorId, axis: usize, side: usize) -> Vec<usize> {
        let mut shape = self.shape(x);
        shape[axis] = side;
        shape
    }

    pub fn push(&mut self, op: Op, shape: &[usize], ty: Type) -> TensorId {
        self.graph.push(&self.node.name, &self.node.op_type, op, Tensor::new(shape, ty))
    }

    pub fn scalar(&mut self, value: f32) -> TensorId {
        self.graph.add(Tensor::scalar(value))
    }

    /// A constant that varies only along one axis of `x`.
    pub fn along(&mut self, x: TensorId, axis: usize, ty: Type, values: Vec<f32>) -> TensorId {
        let mut shape = vec![1; self.graph[x].shape.len()];
        shape[axis] = values.len();
        self.graph.add(Tensor::constant(&shape, ty, values))
    }

    /// A vector or a single number, shaped so that it is broadcast along one axis of `x`.
    pub fn aligned(&mut self, vector: TensorId, x: TensorId, axis: usize) -> TensorId {
        let mut shape = vec![1; self.graph[x].shape.len() - axis];
        shape[0] = self.graph[vector].elements();
        self.reshape(vector, &shape)
    }

    pub fn map(&mut self, function: Function, operands: &[TensorId]) -> TensorId {
        self.map_to(Type::Float, function, operands)
    }

    pub fn map_to(&mut self, ty: Type, function: Function, operands: &[TensorId]) -> TensorId {
        let shape = operands.iter().fold(Vec::new(), |all, &id| broadcast(&all, &self.graph[id].shape));
        self.push(Op::map(function, operands), &shape, ty)
    }

    /// A function of `x` and then of some numbers.
    pub fn map_with(&mut self, function: Function, x: TensorId, numbers: &[f32]) -> TensorId {
        let operands = Vec::from_iter([x].into_iter().chain(numbers.iter().map(|&it| self.scalar(it))));
        self.map(function, &operands)
    }

    pub fn scale(&mut self, x: TensorId, factor: f32) -> TensorId {
        if factor == 1.0 { x } else { self.map_with(Function::Multiply, x, &[factor]) }
    }

    pub fn moved(&mut self, x: TensorId, how: Move, shape: &[usize]) -> TensorId {
        self.push(Op::Move { x, how }, shape, self.graph[x].ty)
    }

    pub fn reshape(&mut self, x: TensorId, shape: &[usize]) -> TensorId {
        if self.graph[x].shape == shape { x } else { self.moved(x, Move::Reshape, shape) }
    }

    pub fn transpose(&mut self, x: TensorId, order: &[usize]) -> TensorId {
        let shape = Vec::from_iter(order.iter().map(|&axis| self.graph[x].shape[axis]));
        self.moved(x, Move::Transpose(order.into()), &shape)
    }
}

/// NumPy's broadcasting.
pub fn broadcast(a: &[usize], b: &[usize]) -> Vec<usize> {
    let side = |shape: &[usize], from_end| shape.iter().rev().nth(from_end).copied().filter(|&it| it != 1);
    (0..a.len().max(b.len())).rev().map(|at| side(a, at).or(side(b, at)).unwrap_or(1)).collect()
}
