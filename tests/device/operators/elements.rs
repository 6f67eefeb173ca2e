//! Random calls of `wm_map`, `wm_copy` and `wm_gather`.

use fastrand::Rng;

use super::batch::{Arguments, Batch, Operator, Placed, Wanted};
use super::number;
use super::tensor::{Tensor, Type, with};
use crate::activations::ACTIVATIONS;

/// An operation's inputs, its relative error, and its value.
type Operation = (usize, f64, fn(f32, f32, f32) -> f32);

/// In the order of `wm_map_op_t`.
pub const OPERATIONS: [Operation; 35] = [
    (1, 0.0, |a, _, _| a),
    (1, 0.0, |a, _, _| -a),
    (1, 0.0, |a, _, _| a.abs()),
    (1, 0.0, |a, _, _| if a == 0.0 { 0.0 } else { a.signum() }),
    (1, 0.0, |a, _, _| 1.0 / a),
    (1, 0.0, |a, _, _| a.sqrt()),
    (1, 0.0, |a, _, _| a.round_ties_even()),
    (1, 0.0, |a, _, _| a.floor()),
    (1, 0.0, |a, _, _| a.ceil()),
    (1, 0.0, |a, _, _| a.trunc()),
    (1, 0.0, |a, _, _| (a == 0.0).into()),
    (1, 1e-6, |a, _, _| a.exp()),
    (1, 1e-6, |a, _, _| a.ln()),
    (1, 1e-6, |a, _, _| libm::erff(a)),
    (2, 0.0, |a, b, _| a + b),
    (2, 0.0, |a, b, _| a - b),
    (2, 0.0, |a, b, _| a * b),
    (2, 0.0, |a, b, _| a / b),
    (2, 0.0, |a, b, _| a.min(b)),
    (2, 0.0, |a, b, _| a.max(b)),
    (2, 0.0, |a, b, _| if a < 0.0 { a * b } else { a }),
    (2, 0.0, |a, b, _| (a == b).into()),
    (2, 0.0, |a, b, _| (a != b).into()),
    (2, 0.0, |a, b, _| (a < b).into()),
    (2, 0.0, |a, b, _| (a <= b).into()),
    (2, 0.0, |a, b, _| (a != 0.0 && b != 0.0).into()),
    (2, 0.0, |a, b, _| (a != 0.0 || b != 0.0).into()),
    (2, 0.0, |a, b, _| ((a != 0.0) != (b != 0.0)).into()),
    (2, 1e-6, |a, b, _| if a < 0.0 { b * a.exp_m1() } else { a }),
    (2, 3e-5, |a, b, _| a.powf(b)),
    (3, 0.0, |a, b, c| a.mul_add(b, c)),
    (3, 0.0, |a, b, c| if a.is_nan() { a } else { a.max(b).min(c) }),
    (3, 0.0, |a, b, c| if a == 0.0 { c } else { b }),
    (3, 0.0, |a, b, c| (a / b).round_ties_even() + c),
    (3, 0.0, |a, b, c| (a - c) * b),
];

pub const QUANTIZE: usize = 33;

/// None, ReLU and ReLU6.
pub const CLIPS: [usize; 3] = [0, 1, 7];

fn any_number(random: &mut Rng) -> f32 {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e9, -8_388_607.5, 1e-20];
    if random.u8(..30) == 0 { odd[random.usize(..odd.len())] } else { number(random) }
}

pub fn some_axes(random: &mut Rng) -> u32 {
    if random.bool() { 0 } else { random.u32(..64) }
}

/// Successive turns take each operation, and then each activation.
pub fn map(batch: &mut Batch, turn: usize) {
    let (op, activation) = match turn % (OPERATIONS.len() + ACTIVATIONS.len()) {
        op if op < OPERATIONS.len() => (op, CLIPS[batch.random.usize(..8).saturating_sub(5)]),
        beyond => (0, beyond - OPERATIONS.len()),
    };
    let ((inputs, error, operation), shape) = (OPERATIONS[op], batch.shape(0));
    let mut arguments = Arguments::shaped(&shape).numbers(&[op]);
    let mut operands: Vec<Result<Placed, f32>> = Vec::new();
    for index in 0..3 {
        operands.push(if index >= inputs || batch.random.u8(..if index == 0 { 30 } else { 5 }) == 0 {
            Err(number(&mut batch.random))
        } else {
            let broadcast = some_axes(&mut batch.random);
            let tensor = batch.tensor(&shape, broadcast);
            Ok(batch.input(tensor, any_number))
        });
        arguments = match &operands[index] {
            Ok(placed) => arguments.tensor(placed),
            Err(value) => arguments.constant(*value),
        };
    }
    let out = match &operands[0] {
        _ if op == QUANTIZE => {
            let kind = [Type::Int8, Type::Uint8][batch.random.usize(..2)];
            let tensor = batch.tensor_of(kind, &shape, 0).unscaled();
            batch.place(tensor)
        }
        Ok(a) => batch.output_or(a, &shape),
        Err(_) => batch.output(&shape),
    };
    let error = match (activation, out.tensor.layout.kind.bytes()) {
        (clip, _) if CLIPS.contains(&clip) => error,
        (_, 4) => 3e-5,
        _ => 2e-4,
    };
    batch.call((Operator::Map, arguments.tensor(&out).numbers(&[activation])), (&out, &shape), |at| {
        let [a, b, c] = [0, 1, 2].map(|i| operands[i].as_ref().map_or_else(|value| *value, |it| it.tensor.get(at)));
        let value = ACTIVATIONS[activation].1(f64::from(operation(a, b, c)).clamp(-1e100, 1e100));
        Wanted::Near(value, if error == 0.0 { 0.0 } else { error * value.abs() + 1e-37 })
    });
}

/// An input of random bits, and an output of its type.
fn source_and_destination(batch: &mut Batch, from: &[usize], to: &[usize]) -> (Placed, Placed) {
    let broadcast = some_axes(&mut batch.random) & some_axes(&mut batch.random);
    let mut x = batch.tensor(from, broadcast);
    batch.random.fill(&mut x.bytes);
    let out = batch.tensor_of(x.layout.kind, to, 0);
    (batch.place(x), batch.place(out))
}

fn bytes_at(x: &Placed, position: &[usize]) -> Wanted {
    Wanted::Bytes(x.tensor.bytes[x.tensor.place(position)].into())
}

pub fn copy(batch: &mut Batch, _: usize) {
    let shape = batch.shape(0);
    let (x, out) = source_and_destination(batch, &shape, &shape);
    let arguments = Arguments::shaped(&shape).tensor(&x).tensor(&out);
    batch.call((Operator::Copy, arguments), (&out, &shape), |at| bytes_at(&x, at));
}

/// Some have an index that is just out of range.
pub fn gather(batch: &mut Batch, turn: usize) {
    let shape = batch.shape(1);
    let (axis, size) = (batch.random.usize(..shape.len()), batch.random.usize(1..12));
    let (x, out) = source_and_destination(batch, &with(&shape, axis, size), &shape);
    let broadcast = if batch.random.bool() { 63 & !(1 << axis) } else { some_axes(&mut batch.random) };
    let indices = Tensor::new(Type::Int32, &shape, broadcast, true, &mut batch.random).unscaled();
    let limit = size as i32;
    let mut indices = indices.filled(|| batch.random.i32(-limit..limit) as f32);
    let has_stray = turn % 5 == 4;
    if has_stray {
        let at = 4 * batch.random.usize(..indices.bytes.len() / 4);
        indices.bytes[at..at + 4].copy_from_slice(&[limit, -limit - 1][turn % 2].to_le_bytes());
    }
    let indices = batch.place(indices);
    let arguments = Arguments::shaped(&shape).numbers(&[axis, size]).tensor(&x).tensor(&indices).tensor(&out);
    if has_stray {
        return batch.invalid_call(Operator::Gather, arguments, &out);
    }
    batch.call((Operator::Gather, arguments), (&out, &shape), |at| {
        bytes_at(&x, &with(at, axis, (indices.get(at) as i32).rem_euclid(limit) as usize))
    });
}
