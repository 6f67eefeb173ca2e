//! Random calls on 32-bit integers that no float holds.

use fastrand::Rng;

use super::batch::{Arguments, Batch, Operator, Placed, Wanted};
use super::elements::{CLIPS, some_axes};
use super::rows::by_row;
use super::tensor::{Type, with};

/// An operation's number in `wm_map_op_t`, and its value.
type Operation = (usize, fn(i64, i64, i64) -> i64);

pub const OPERATIONS: [Operation; 16] = [
    (0, |a, _, _| a),
    (1, |a, _, _| -a),
    (2, |a, _, _| a.abs()),
    (7, |a, _, _| a),
    (14, |a, b, _| a + b),
    (15, |a, b, _| a - b),
    (16, |a, b, _| a * b),
    (18, |a, b, _| a.min(b)),
    (19, |a, b, _| a.max(b)),
    (21, |a, b, _| (a == b).into()),
    (22, |a, b, _| (a != b).into()),
    (23, |a, b, _| (a < b).into()),
    (24, |a, b, _| (a <= b).into()),
    (30, |a, b, c| a * b + c),
    (31, |a, b, c| a.max(b).min(c)),
    (32, |a, b, c| if a == 0 { c } else { b }),
];

/// Neighbours are common, and so are the ends of the range.
fn word(random: &mut Rng) -> i32 {
    let near = [0, 0, 1 << 27, -1 << 27, i32::MAX, i32::MIN, random.i32(..)];
    near[random.usize(..near.len())].saturating_add(random.i32(-2..=2))
}

fn words(batch: &mut Batch, shape: &[usize], broadcast: u32, word: fn(&mut Rng) -> i32) -> Placed {
    let mut tensor = batch.tensor_of(Type::Int32, shape, broadcast).unscaled();
    tensor.bytes = (0..tensor.bytes.len() / 4).flat_map(|_| word(&mut batch.random).to_le_bytes()).collect();
    batch.place(tensor)
}

fn word_at(x: &Placed, position: &[usize]) -> i32 {
    i32::from_le_bytes(x.tensor.bytes[x.tensor.place(position)].try_into().unwrap())
}

/// Successive turns take each operation.
pub fn map(batch: &mut Batch, turn: usize) {
    let ((op, operation), shape, clip) = (OPERATIONS[turn], batch.shape(0), batch.random.usize(..12).saturating_sub(9));
    let mut arguments = Arguments::shaped(&shape).numbers(&[op]);
    let operands = [false, true, true].map(|may_be_constant| {
        let broadcast = some_axes(&mut batch.random);
        let is_constant = may_be_constant && batch.random.u8(..4) == 0;
        if is_constant { Err(batch.random.i32(-3..=3)) } else { Ok(words(batch, &shape, broadcast, word)) }
    });
    for operand in &operands {
        arguments = match operand {
            Ok(placed) => arguments.tensor(placed),
            Err(value) => arguments.constant(*value as f32),
        };
    }
    let kind = if (21..=24).contains(&op) { Type::Uint8 } else { Type::Int32 };
    let out = batch.tensor_of(kind, &shape, 0).unscaled();
    let (out, (least, most)) = (batch.place(out), [(i32::MIN, i32::MAX), (0, i32::MAX), (0, 6)][clip]);
    batch.call((Operator::Map, arguments.tensor(&out).numbers(&[CLIPS[clip]])), (&out, &shape), |at| {
        let [a, b, c] = operands.each_ref().map(|it| it.as_ref().map_or_else(|value| *value, |it| word_at(it, at)));
        let value = operation(a.into(), b.into(), c.into()).clamp(least.into(), most.into());
        Wanted::Bytes(value.to_le_bytes()[..kind.bytes()].into())
    });
}

/// Successive turns take each operation that is exact.
pub fn reduce(batch: &mut Batch, turn: usize) {
    let (op, shape) = ([0, 3, 4, 5, 6, 7][turn], batch.shape(1));
    let axis = batch.random.usize(..shape.len());
    let reduced = with(&shape, axis, 1);
    let x = words(batch, &shape, 0, if op == 3 { |random| word(random) | 1 } else { word });
    let out = words(batch, &reduced, 0, word);
    let arguments = Arguments::shaped(&shape).numbers(&[axis, op]).tensor(&x).tensor(&out).numbers(&[0]);
    let rows = by_row(&shape, axis, |at| word_at(&x, at).into(), <[f64]>::to_vec);
    batch.call((Operator::Reduce, arguments), (&out, &reduced), |at| {
        let mut row = rows[at].iter().map(|&it| it as i32);
        let extreme = if op % 2 == 0 { row.clone().max() } else { row.clone().min() }.unwrap();
        let value = match op {
            0 => row.fold(0, i32::wrapping_add),
            3 => row.fold(1, i32::wrapping_mul),
            4 | 5 => extreme,
            _ => row.position(|it| it == extreme).unwrap() as i32,
        };
        Wanted::Bytes(value.to_le_bytes().into())
    });
}
