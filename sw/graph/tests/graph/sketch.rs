//! Writes graphs briefly.

use warpmesh_graph::{
    Compiled, Conv, Function, Graph, MatMul, Move, Op, Port, Reduction, Tensor, TensorId, Type, Window,
};
use warpmesh_isa::Config;

#[derive(Default)]
pub struct Sketch(pub Graph);

impl Sketch {
    pub fn input(&mut self, shape: &[usize]) -> TensorId {
        let tensor = self.0.add(Tensor::new(shape, Type::Float));
        self.0.inputs.push(Port { name: format!("x{}", self.0.inputs.len()), scalar: "float32", tensor });
        tensor
    }

    /// It holds 1, 2, 3 and so on.
    pub fn constant(&mut self, shape: &[usize]) -> TensorId {
        let values = Vec::from_iter((1..=shape.iter().product::<usize>()).map(|it| it as f32));
        self.0.add(Tensor::constant(shape, Type::Float, values))
    }

    pub fn push(&mut self, label: &str, op: Op, shape: &[usize]) -> TensorId {
        self.0.push(&format!("n{}", self.0.nodes.len()), label, op, Tensor::new(shape, Type::Float))
    }

    /// The result has the first operand's shape.
    pub fn map(&mut self, function: Function, operands: &[TensorId]) -> TensorId {
        self.push(&format!("{function:?}"), Op::map(function, operands), &self.0[operands[0]].shape.clone())
    }

    pub fn by(&mut self, function: Function, x: TensorId, number: f32) -> TensorId {
        let number = self.0.add(Tensor::scalar(number));
        self.map(function, &[x, number])
    }

    pub fn matmul(&mut self, a: TensorId, b: TensorId) -> TensorId {
        let mut shape = self.0[a].shape.clone();
        *shape.last_mut().unwrap() = *self.0[b].shape.last().unwrap();
        self.push("MatMul", Op::MatMul(MatMul { a, b, epilogue: Default::default() }), &shape)
    }

    pub fn linear(&mut self, x: TensorId, outputs: usize) -> TensorId {
        let weights = self.constant(&[*self.0[x].shape.last().unwrap(), outputs]);
        self.matmul(x, weights)
    }

    /// It keeps the image's shape.
    pub fn conv(&mut self, x: TensorId, taps: usize) -> TensorId {
        let shape = self.0[x].shape.clone();
        let weights = self.constant(&[shape[1], shape[1], taps, taps]);
        let windows = [Window { taps, stride: 1, dilation: 1, before: taps / 2, after: taps / 2 }; 2];
        self.push(
            "Conv",
            Op::Conv(Conv { x, weights, windows, groups: 1, epilogue: Default::default(), pool: None }),
            &shape,
        )
    }

    /// Along the last axis.
    pub fn mean(&mut self, x: TensorId) -> TensorId {
        let mut shape = self.0[x].shape.clone();
        *shape.last_mut().unwrap() = 1;
        self.push("Mean", Op::Reduce { x, reduction: Reduction::Mean, axes: vec![shape.len() - 1] }, &shape)
    }

    pub fn transpose(&mut self, x: TensorId, order: &[usize]) -> TensorId {
        let shape = Vec::from_iter(order.iter().map(|&axis| self.0[x].shape[axis]));
        self.push("Transpose", Op::Move { x, how: Move::Transpose(order.into()) }, &shape)
    }

    pub fn reshape(&mut self, x: TensorId, shape: &[usize]) -> TensorId {
        self.push("Reshape", Op::Move { x, how: Move::Reshape }, shape)
    }

    pub fn fused(mut self, outputs: &[TensorId], preset: &str) -> Graph {
        self.0.outputs.extend(outputs.iter().map(|&tensor| Port { name: "y".into(), scalar: "float32", tensor }));
        warpmesh_graph::fuse(&mut self.0, &Config::preset(preset).unwrap());
        self.0
    }

    pub fn compiled(self, output: TensorId, preset: &str) -> Compiled {
        warpmesh_graph::compile(&self.fused(&[output], preset), &Config::preset(preset).unwrap()).unwrap()
    }
}
