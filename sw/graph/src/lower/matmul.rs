//! Matrix products, with `wm_gemm`.

use warpmesh_isa::Element;
use warpmesh_sw::gemm::{Problem, Scale};

use super::builder::{Builder, Refusal};
use super::product::Product;
use super::warps::Operand;
use crate::call::{Argument, Call, Worker};
use crate::format::Format;
use crate::graph::{Function, MatMul, Reduction, Tensor, TensorId, Type};
use crate::layout::{Layout, row_major};
use crate::view::View;

impl Builder<'_> {
    pub fn matmul(&mut self, matmul: &MatMul, output: TensorId) -> Result<(), Refusal> {
        let (left, right, shape) = (&self.graph[matmul.a], &self.graph[matmul.b], &self.graph[output].shape);
        let (&[ref leading @ .., m, n], Some(&k)) = (&shape[..], left.shape.last()) else {
            return Err("its operands are not matrices");
        };
        let out = self.define(output, &row_major(shape.len()));
        let (batch, is_shared) = (leading.iter().product::<usize>(), right.elements() == k * n);
        let weights = right.constant.as_deref().filter(|_| is_shared).map(Vec::from);
        let is_int8 = |tensor: &Tensor| tensor.quantization().is_some_and(|it| it.zero_point == 0);
        let is_exact = match self.config.element {
            Element::Int8 => is_int8(right) && (weights.is_some() || is_int8(left)),
            element => element == Element::Fp32,
        };
        let product = Product::new(self, [matmul.a, matmul.b], weights, n, matmul.epilogue);
        let Some(product) = product.filter(|_| is_exact || self.graph[output].ty != Type::Integer) else {
            return self.matmul_on_warps(matmul, &out);
        };

        let a = self.converted(matmul.a, product.formats[0])?;
        let b = match &product.weights {
            Some(weights) => self.vector(weights, self.element()).with(Layout::row_major(&[k, n])),
            None => self.converted(matmul.b, product.formats[1])?,
        };
        // Products that share B are one taller product, if A's rows follow on.
        let is_one = is_shared && a.layout.reshaped(&[batch * m, k]).is_some();
        let (batch, m) = if is_one { (1, batch * m) } else { (batch, m) };
        let [a, b] = [(a, [m, k]), (b, [k, n])].map(|(it, sides)| match is_one {
            true => it,
            false => it.with(it.layout.expanded(&[leading, &sides].concat())),
        });

        let mut call = Call::new("gemm", Worker::Unit);
        call.set("n", n).set("k", k).set("bias_is_row", true).products.push([batch, m, n, k]);
        let (a, transpose_a) = self.matrices(&mut call, "a", &a, [batch, m, k])?;
        let (b, transpose_b) = self.matrices(&mut call, "b", &b, [batch, k, n])?;
        if batch == 1 && !transpose_a {
            call.pass("m", Argument::Rows(m)).pass("a", Argument::ByRows(a.with(a.layout.transposed(&[1, 2]))));
        } else {
            call.set("m", m).set("batch", batch).address("a", &a);
        }
        let unscaled =
            Problem { m: m as u32, n: n as u32, k: (batch * k) as u32, transpose_a, transpose_b, ..Problem::default() };
        if unscaled.scratch_bytes(self.config) > 0 {
            call.worker = Worker::Both;
        }
        let scale = if self.config.element.is_float() { Scale::None } else { Scale::Columns };
        let scratch = self.reserve(Problem { scale, ..unscaled }.scratch_bytes(self.config) as usize);
        call.address("b", &b).pass("scratch", Argument::Scratch(scratch));
        product.finish(self, call, "c", &out, shape.len() - 1)
    }

    /// Sets the strides of an operand, which is copied unless its rows or its columns are contiguous. Returns it, and
    /// whether it is transposed.
    fn matrices(&mut self, call: &mut Call, field: &str, x: &View, shape: [usize; 3]) -> Result<(View, bool), Refusal> {
        let lines = |layout: &Layout| {
            let [next, down, across] = layout.strides[..] else { unreachable!("a batch of matrices") };
            let stride = |[lines, length]: [usize; 2], outer: isize, inner: isize| {
                let fits = next >= 0 && (length == 1 || inner == 1) && (lines == 1 || outer >= length as isize);
                fits.then_some(if outer == length as isize { 0 } else { outer })
            };
            let by_rows = stride([shape[1], shape[2]], down, across).map(|it| (it, false));
            by_rows.or_else(|| stride([shape[2], shape[1]], across, down).map(|it| (it, true)))
        };
        let mut x = self.reshaped(x, &shape)?;
        if lines(&x.layout).is_none() {
            x = self.copy(&x, x.format, &row_major(shape.len()))?;
        }
        let (stride, is_transposed) = lines(&x.layout).expect("a dense copy has contiguous rows");
        call.set(&format!("{field}_stride"), stride).set(&format!("transpose_{field}"), is_transposed);
        match x.layout.strides[0] {
            0 => call.set(&format!("broadcast_{field}"), true),
            next => call.set(&format!("{field}_batch_stride"), next),
        };
        Ok((x, is_transposed))
    }

    /// In binary32, for operands that the unit cannot take. Every product is stored before any is summed.
    fn matmul_on_warps(&mut self, matmul: &MatMul, out: &View) -> Result<(), Refusal> {
        let with_axis = |view: View, from_end: usize| {
            let mut axes = Vec::from_iter(view.layout.axes());
            axes.insert(axes.len() - from_end, (1, 0));
            view.with(Layout::new(view.layout.offset, axes))
        };
        let (a, b, rank) = (self.view(matmul.a), self.view(matmul.b), out.shape().len());
        let mut shape = out.shape().to_vec();
        shape.insert(rank - 1, b.shape()[b.shape().len() - 2]);
        let products = self.allocate(&shape, Format::Fp32, &row_major(rank + 1));
        self.map(Function::Multiply, &[with_axis(a, 0), with_axis(b, 2)].map(Operand::View), None, &products)?;
        let (k, n) = (shape[rank - 1], shape[rank]);
        self.calls.last_mut().expect("the map").products.push([1, out.layout.elements() / n, n, k]);

        let sums = self.allocate(out.shape(), Format::Fp32, &row_major(rank));
        self.reduce(&products, Reduction::Sum, &[rank - 1], &with_axis(sums.clone(), 1))?;
        for addend in [matmul.epilogue.bias, matmul.epilogue.residual].into_iter().flatten() {
            let operands = [Operand::View(sums.clone()), self.operand(addend, out)];
            self.map(Function::Add, &operands, None, &sums)?;
        }
        self.map(Function::Identity, &[Operand::View(sums)], matmul.epilogue.activation, out)
    }
}
