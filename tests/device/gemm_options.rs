//! `wm_gemm`'s strides, batches, scales, residuals and quantised results, against a plain reference.
//!
//! The data are small integers and the scales powers of two, so that floats are exact until their last rounding.

use std::ops::Range;

use bytemuck::{cast_slice, pod_collect_to_vec};
use fastrand::Rng;
use warpmesh_model::{Scalar, with_scalar};
use warpmesh_sw::gemm::{Activation, GemmArguments, Problem};
use warpmesh_sw::{Compiler, Optimization};

use crate::harness::{Arena, Bundled};

warpmesh_testing::tiers! {
    long_kernels:
    options_work_on_every_type,
    options_work_on_small_and_bare_machines,
}

type Kernel = Bundled<Problem>;

/// What fills the gaps of C, and must still be there afterwards.
pub const UNTOUCHED: f32 = 77.0;

/// A batch of matrices as they are stored, perhaps with gaps.
struct Stored {
    values: Vec<f32>,
    is_transposed: bool,
    stride: u32,
    next: u32,
    /// The two strides as they are given: 0 where there is no gap.
    given: (u32, u32),
}

impl Stored {
    fn random([count, rows, columns]: [u32; 3], is_transposed: bool, most: i32, rng: &mut Rng) -> Self {
        let (lines, length) = if is_transposed { (columns, rows) } else { (rows, columns) };
        let [gap, between] = [(); 2].map(|()| if rng.bool() { 0 } else { rng.u32(1..9) });
        let (stride, next) = (length + gap, lines * (length + gap) + between);
        let values = (0..count * next).map(|_| rng.i32(-most..=most) as f32).collect();
        let given = (if gap > 0 { stride } else { 0 }, if between > 0 { next } else { 0 });
        Self { values, is_transposed, stride, next, given }
    }

    /// A lone matrix stands for every one of the batch.
    fn index(&self, item: u32, row: u32, column: u32) -> usize {
        let (line, along) = if self.is_transposed { (column, row) } else { (row, column) };
        (item * self.next + line * self.stride + along) as usize % self.values.len()
    }

    fn at(&self, item: u32, row: u32, column: u32) -> f32 {
        self.values[self.index(item, row, column)]
    }
}

pub fn place<E: Scalar>(arena: &mut Arena, values: &[f32]) -> Range<usize> {
    arena.place(cast_slice(&Vec::from_iter(values.iter().map(|&it| E::nearest(it)))))
}

/// The numbers of what follows the sums.
pub fn random_epilogue(is_float: bool, rng: &mut Rng) -> GemmArguments {
    let activation = if rng.bool() { Activation::Relu } else { Activation::None };
    let residual_scale = [0.0f32, 0.5, -2.0][rng.usize(..3)].to_bits();
    let mut it = GemmArguments { activation, residual_scale, ..GemmArguments::default() };
    if !is_float {
        it.residual_offset = rng.i8(-9..9);
        if rng.bool() {
            (it.offset, it.least, it.most) = (rng.i8(-30..30), rng.i8(..0), rng.i8(0..));
        }
    }
    it
}

fn random_arguments(is_float: bool, longest: u32, rng: &mut Rng) -> GemmArguments {
    let mut it = GemmArguments { batch: rng.u32(..5), k: rng.u32(1..=longest), ..random_epilogue(is_float, rng) };
    [it.m, it.n] = [(); 2].map(|()| rng.u32(1..=longest));
    [it.transpose_a, it.transpose_b, it.broadcast_a, it.broadcast_b] = [(); 4].map(|()| rng.u8(..3) == 0);
    it.bias_is_row = rng.bool();
    it
}

/// The result of a sum that has been scaled and has its residual.
pub fn finished(it: &GemmArguments, is_float: bool, x: f32) -> f32 {
    let x = if it.activation == Activation::Relu { x.max(0.0) } else { x };
    let (least, most) = if it.least == 0 && it.most == 0 { (i8::MIN, i8::MAX) } else { (it.least, it.most) };
    if is_float { x } else { (x.round_ties_even() + f32::from(it.offset)).clamp(least.into(), most.into()) }
}

fn check<E: Scalar>(kernel: &Kernel, longest: u32, rng: &mut Rng) {
    let (is_float, mut arena) = (kernel.config.element.is_float(), Arena::new());
    let mut it = random_arguments(is_float, longest, rng);
    let (GemmArguments { m, n, k, .. }, batch, most) = (it, it.batch.max(1), if is_float { 1 } else { 9 });
    let a = Stored::random([if it.broadcast_a { 1 } else { batch }, m, k], it.transpose_a, most, rng);
    let b = Stored::random([if it.broadcast_b { 1 } else { batch }, k, n], it.transpose_b, most, rng);
    let residual = Stored::random([batch, m, n], false, 60, rng);
    let bias = Vec::from_iter((0..if it.bias_is_row { n } else { m * n }).map(|_| rng.i32(-20..20) as f32));
    let mut scales = Vec::from_iter((0..n).map(|_| [0.25, 0.5, 1.0, 2.0, -0.5][rng.usize(..5)]));

    (it.a, it.b) = [&a, &b].map(|matrix| Arena::address(&place::<E>(&mut arena, &matrix.values))).into();
    ((it.a_stride, it.a_batch_stride), (it.b_stride, it.b_batch_stride)) = (a.given, b.given);
    (it.c_stride, it.c_batch_stride) = residual.given;
    if rng.bool() {
        it.bias = Arena::address(&place::<E::Sum>(&mut arena, &bias));
    }
    match rng.u8(..3) {
        0 => it.scales = Arena::address(&place::<f32>(&mut arena, &scales)),
        1 => (it.scale, scales) = (scales[0].to_bits(), vec![scales[0]; scales.len()]),
        _ => scales.fill(1.0),
    }
    let (has_residual, is_in_place) = [(false, false), (false, false), (true, false), (true, true)][rng.usize(..4)];
    let mut wanted = if is_in_place { residual.values.clone() } else { vec![UNTOUCHED; residual.values.len()] };
    let c = place::<E>(&mut arena, &wanted);
    *if is_float { &mut it.c } else { &mut it.quantized } = Arena::address(&c);
    if has_residual {
        it.residual = Arena::address(&if is_in_place { c.clone() } else { place::<E>(&mut arena, &residual.values) });
    }
    let sums = (kernel.config.clusters * kernel.config.accumulator_kib * 1024 + 4) as usize;
    let scratch = arena.place(&vec![0; (batch * (m + n) * k) as usize * size_of::<E>() + sums]);
    it.scratch = Arena::address(&scratch);

    let weight = if it.residual_scale == 0 { 1.0 } else { f32::from_bits(it.residual_scale) };
    for (item, i, j) in (0..batch * m * n).map(|at| (at / n / m, at / n % m, at % n)) {
        let first = if it.bias == 0 { 0.0 } else { bias[(i * n + j) as usize % bias.len()] };
        let sum = (0..k).fold(first, |sum, k| sum + a.at(item, i, k) * b.at(item, k, j));
        let added = if has_residual { weight * (residual.at(item, i, j) - f32::from(it.residual_offset)) } else { 0.0 };
        wanted[residual.index(item, i, j)] = finished(&it, is_float, sum * scales[j as usize] + added);
    }

    let case = format!("{it:?} on {}", kernel.description);
    let (_, after) = arena.run(&kernel.config, &kernel.program, &it.to_bytes(), &[&c, &scratch], &case);
    for (at, (got, wanted)) in pod_collect_to_vec::<u8, E>(&after[c]).into_iter().zip(wanted).enumerate() {
        assert_eq!(got.as_(), E::nearest(wanted).as_(), "element {at} of C: {case}");
    }
}

fn check_many(kernel: &Kernel, longest: u32, is_long: bool) {
    let rng = &mut Rng::with_seed(kernel.description.len() as u64);
    for _ in 0..if is_long { 400 } else { 24 } {
        with_scalar!(kernel.config.element, E => check::<E>(kernel, longest, rng));
    }
}

fn options_work_on_every_type(is_long: bool) {
    for machine in ["virgo-fp32", "virgo-fp16", "virgo-fp16 element=bf16 clusters=3 warps=2", "gemmini-int8"] {
        check_many(&Kernel::new(machine), 80, is_long);
    }
}

fn options_work_on_small_and_bare_machines(is_long: bool) {
    check_many(&Kernel::new("gemmini-int8 dim=2 scratchpad_kib=1 accumulator_kib=1 clusters=2 warps=2"), 80, is_long);
    check_many(&Kernel::new("fpga-small store_scale=false transposes=false cores=1 warps=1"), 30, is_long);
    let least = "virgo-fp32 dim=8 scratchpad_kib=1 accumulator_kib=1 cisc=none warps=3 lanes=5";
    check_many(&Kernel::built(least, Compiler::Gcc, Optimization::O2), 30, is_long);
}
