//! Random calls of the operators that fold many elements into each result.

use std::collections::HashMap;

use super::batch::{Arguments, Batch, Operator, Placed, Wanted};
use super::number;
use super::tensor::{Tensor, Type, positions, with};

/// The relative error of a sum in binary32, of as many terms as these tests have.
const SUM_ERROR: f64 = 2e-6;

/// Something about each row along an axis, to be looked up by any position in the row.
pub fn by_row<T>(
    shape: &[usize],
    axis: usize,
    element: impl Fn(&[usize]) -> f64,
    summary: impl Fn(&[f64]) -> T,
) -> HashMap<Vec<usize>, T> {
    let row = |first: &[usize]| Vec::from_iter((0..shape[axis]).map(|at| element(&with(first, axis, at))));
    positions(&with(shape, axis, 1)).map(|first| (first.clone(), summary(&row(&first)))).collect()
}

fn sum(terms: impl Iterator<Item = f64> + Clone, divisor: f64) -> Wanted {
    Wanted::Near(terms.clone().sum::<f64>() / divisor, SUM_ERROR * terms.map(f64::abs).sum::<f64>() / divisor)
}

fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// Successive turns take each operation.
pub fn reduce(batch: &mut Batch, turn: usize) {
    let shape = batch.shape(1);
    let axis = batch.random.usize(..shape.len());
    reduce_along(batch, turn % 8, shape, axis);
}

/// As in a global pooling: down short columns, of which there are more than threads.
pub fn reduce_columns(batch: &mut Batch, turn: usize) {
    let shape = batch.wide_rows();
    reduce_along(batch, [0, 1, 4, 5][turn % 4], shape, 1);
}

fn reduce_along(batch: &mut Batch, op: usize, shape: Vec<usize>, axis: usize) {
    let takes_last = batch.random.bool();
    let (x, reduced) = (batch.tensor(&shape, 0), with(&shape, axis, 1));
    let x = match op {
        3 => batch.input(x.unscaled(), |random| 1.0 + (random.f32() - 0.5) / 16.0),
        4.. => batch.input(x, |random| if random.u8(..20) == 0 { f32::NAN } else { number(random) }),
        _ => batch.input(x, number),
    };
    let out = if op >= 6 { batch.tensor_of(Type::Int32, &reduced, 0).unscaled() } else { batch.tensor(&reduced, 0) };
    let out = batch.place(out);
    let arguments = Arguments::shaped(&shape).numbers(&[axis, op]).tensor(&x).tensor(&out);
    let rows = by_row(&shape, axis, |at| x.get(at), <[f64]>::to_vec);
    batch.call((Operator::Reduce, arguments.numbers(&[takes_last.into()])), (&out, &reduced), |at| {
        let (row, sign) = (rows[at].iter().copied(), if op.is_multiple_of(2) { 1.0 } else { -1.0 });
        let extreme = sign * greatest(&Vec::from_iter(row.clone().map(|it| sign * it)));
        let mut places = row.clone().enumerate().filter(|it| it.1 == extreme).map(|it| it.0 as f64);
        match op {
            0 => sum(row, 1.0),
            1 => sum(row, shape[axis] as f64),
            2 => sum(row.map(|it| it * it), 1.0),
            3 => Wanted::Near(row.clone().product(), row.product::<f64>() * shape[axis] as f64 * 6e-8),
            4 | 5 => Wanted::Near(extreme, 0.0),
            _ => Wanted::Near(if takes_last { places.next_back() } else { places.next() }.unwrap_or(0.0), 0.0),
        }
    });
}

/// By turns the numbers are ordinary, far from zero, partly masked, and partly NaN or infinite.
pub fn softmax(batch: &mut Batch, turn: usize) {
    let (shape, is_log) = (batch.shape(1), turn % 3 == 2);
    let axis = batch.random.usize(..shape.len());
    let x = batch.tensor(&shape, 0);
    let is_float = x.layout.kind.range().is_none();
    let x = batch.input(x, |random| match turn % 4 {
        1 => 4.0 * number(random) + 1000.0,
        2 if is_float && random.u8(..4) == 0 => f32::NEG_INFINITY,
        3 if is_float && random.usize(..2 * shape[axis]) == 0 => [f32::NAN, f32::INFINITY][random.usize(..2)],
        _ => number(random),
    });
    let out = batch.output_or(&x, &shape);
    let arguments = Arguments::shaped(&shape).numbers(&[shape.len() - 1 - axis]).tensor(&x).tensor(&out);
    let rows = by_row(
        &shape,
        axis,
        |at| x.get(at),
        |row| {
            let most = greatest(row);
            (most, row.iter().map(|it| (it - most).exp()).sum::<f64>().ln())
        },
    );
    let (relative, absolute) = match out.tensor.layout.kind {
        Type::Fp32 | Type::Int32 => (1e-5, 1e-37),
        Type::Fp16 => (8e-4, 3e-8),
        Type::Bf16 => (5e-3, 1e-37),
        Type::Int8 | Type::Uint8 => (3e-4, 0.0),
    };
    batch.call((Operator::Softmax, arguments.numbers(&[is_log.into()])), (&out, &shape), |at| {
        let (most, log_sum) = rows[&with(at, axis, 0)];
        let log = x.get(at) - most - log_sum;
        if is_log {
            Wanted::Near(log, SUM_ERROR * (1.0 - log))
        } else {
            Wanted::Near(log.exp(), relative * log.exp() + absolute)
        }
    });
}

/// In some, the mean is far greater than the deviation.
pub fn norm(batch: &mut Batch, turn: usize) {
    let shape = batch.shape(1);
    norm_of(batch, turn, shape);
}

/// As in a transformer: dense floats, in rows of whole half tiles.
pub fn dense_norm(batch: &mut Batch, _: usize) {
    let shape = batch.dense_rows();
    let turn = 4 * batch.random.usize(..3) + batch.random.usize(..3);
    norm_of(batch, turn, shape);
}

fn norm_of(batch: &mut Batch, turn: usize, shape: Vec<usize>) {
    let centres = turn.is_multiple_of(2);
    let (axis, offset) = (shape.len() - 1, if turn.is_multiple_of(3) { 300.0 } else { 0.0 });
    let x = batch.tensor(&shape, 0);
    let x = batch.input(x, |random| number(random) + offset);
    let mut arguments = Arguments::shaped(&shape).tensor(&x);
    let [residual, gain, bias] = [0, (1 << axis) - 1, (1 << axis) - 1].map(|broadcast| {
        let kind = if broadcast != 0 && turn % 4 < 3 { Type::Fp32 } else { batch.kind() };
        let tensor = batch.tensor_of(kind, &shape, broadcast);
        (batch.random.u8(..3) != 0 || broadcast != 0 && batch.random.bool()).then(|| batch.input(tensor, number))
    });
    for optional in [&residual, &gain, &bias] {
        arguments = if let Some(placed) = optional { arguments.tensor(placed) } else { arguments.constant(0.0) };
    }
    let (out, given) = (batch.output_or(&x, &shape), [0.0, 0.25f32][batch.random.usize(..2)]);
    let get = |it: &Option<Placed>, at: &[usize], otherwise| it.as_ref().map_or(otherwise, |it| it.get(at));
    let y = |at: &[usize]| f64::from((x.get(at) + get(&residual, at, 0.0)) as f32);
    let rows = by_row(&shape, axis, y, |row| {
        let mean = if centres { row.iter().sum::<f64>() / row.len() as f64 } else { 0.0 };
        let variance = row.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / row.len() as f64;
        (mean, (variance + if given == 0.0 { 1e-5 } else { given.into() }).sqrt())
    });
    let operator = if centres { Operator::LayerNorm } else { Operator::RmsNorm };
    batch.call((operator, arguments.tensor(&out).numbers(&[given.to_bits() as usize])), (&out, &shape), |at| {
        let ((mean, deviation), gain, bias) = (rows[&with(at, axis, 0)], get(&gain, at, 1.0), get(&bias, at, 0.0));
        let size = gain.abs() * (1.0 + (y(at).abs() + mean.abs()) / deviation) + bias.abs();
        Wanted::Near((y(at) - mean) / deviation * gain + bias, SUM_ERROR * size)
    });
}

/// `wm_pool_side_t`, and for each window the coordinates that it has in the padded image.
fn side(batch: &mut Batch, size: usize, is_global: bool, rounds_up: bool) -> ([usize; 5], Vec<Vec<isize>>) {
    let random = &mut batch.random;
    let (kernel, stride, dilation) = (random.usize(1..=size.min(4)), random.usize(1..4), random.usize(1..3));
    let dilation = if (kernel - 1) * dilation < size { dilation } else { 1 };
    let span = (kernel - 1) * dilation + 1;
    let (before, after) = (random.usize(..span), random.usize(..span));
    if is_global {
        return ([0; 5], vec![(0..size as isize).collect()]);
    }
    let end = before + size + after;
    let fits =
        |start: &usize| start + span <= end || rounds_up && start + span < end + stride && *start < before + size;
    let taps =
        |start| (start..end).step_by(dilation).take(kernel).map(|at: usize| at as isize - before as isize).collect();
    ([kernel, stride, dilation, before, after], (0..).step_by(stride).take_while(fits).map(taps).collect())
}

pub fn pool(batch: &mut Batch, turn: usize) {
    let (op, rounds_up, random) = (turn % 3, batch.random.bool(), &mut batch.random);
    let channels = [1, 3, 8, 24, 64, 70, 128, 256][random.usize(..8)];
    let size = [random.usize(1..3), random.usize(1..9), random.usize(1..9), channels];
    let (down, rows) = side(batch, size[1], turn % 4 == 3, rounds_up);
    let (across, columns) = side(batch, size[2], turn % 4 == 3 || turn % 8 == 2, rounds_up);
    let x = Tensor::new(batch.kind(), &size, 0, true, &mut batch.random);
    let shape = [size[0], rows.len(), columns.len(), channels];
    let (x, out) = (batch.input(x, number), batch.output(&shape));
    let arguments = Arguments::default().numbers(&size).numbers(&[op]).numbers(&down).numbers(&across);
    batch.call(
        (Operator::Pool, arguments.numbers(&[rounds_up.into()]).tensor(&x).tensor(&out)),
        (&out, &shape),
        |at| {
            let window =
                rows[at[1]].iter().flat_map(|&y| columns[at[2]].iter().map(move |&x| (y as usize, x as usize)));
            let inside = window.clone().filter(|&(row, column)| row < size[1] && column < size[2]);
            let values: Vec<_> = inside.map(|(row, column)| x.get(&[at[0], row, column, at[3]])).collect();
            match op {
                0 => Wanted::Near(greatest(&values), 0.0),
                _ => sum(values.iter().copied(), if op == 1 { values.len() } else { window.count() } as f64),
            }
        },
    );
}
