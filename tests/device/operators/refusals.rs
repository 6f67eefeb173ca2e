//! Calls that are valid but for one argument.

use super::batch::{Arguments, Batch, Operator, Wanted};
use super::elements::{OPERATIONS, QUANTIZE};
use super::tensor::{Tensor, Type};
use crate::activations::ACTIVATIONS;

/// The words of a `wm_tensor_t`.
const DATA: usize = 0;
const TYPE: usize = 1;
const BROADCAST: usize = 2;
const SCALE: usize = 4;
const ZERO_POINT: usize = 5;

/// Each operator is called once as it should be, on zeros, and then with each list of words changed.
pub fn add_all(batch: &mut Batch) {
    let (shape, first, next) = ([1, 2, 2, 4], Arguments::SHAPE_WORDS, Arguments::TENSOR_WORDS);
    let tensor = |batch: &mut Batch, kind| Tensor::new(kind, &shape, 0, true, &mut batch.random).unscaled();
    let [x, indices] = [Type::Fp32, Type::Int32].map(|kind| tensor(batch, kind)).map(|it| batch.input(it, |_| 0.0));
    let shaped = |numbers: &[usize]| Arguments::shaped(&shape).numbers(numbers).tensor(&x);
    let mut check = |operator, before: Arguments, after: &[usize], value, changes: &[&[(usize, usize)]]| {
        let out_at = before.words.len();
        let of_out = [(DATA, 0), (TYPE, 7), (BROADCAST, 2), (BROADCAST, 8), (SCALE, (-1f32).to_bits() as usize)];
        let of_out = of_out.map(|(word, value)| vec![(out_at + word, value)]);
        for change in changes.iter().map(|it| it.to_vec()).chain(of_out).chain([vec![]]) {
            let out = tensor(batch, Type::Fp32);
            let out = batch.place(out);
            let mut arguments = before.clone().tensor(&out).numbers(after);
            change.iter().for_each(|&(word, value)| arguments.words[word] = value as u32);
            if change.is_empty() {
                batch.call((operator, arguments), (&out, &shape), |_| Wanted::Near(value, 0.0));
            } else {
                batch.invalid_call(operator, arguments, &out);
            }
        }
    };

    let (a, activation) = (first + 1, first + 1 + 4 * next);
    let of_map: [&[_]; 10] = [
        &[(1, 0)],
        &[(0, 1 << 27)],
        &[(0, 1 << 28)],
        &[(first, OPERATIONS.len())],
        &[(first, QUANTIZE)],
        &[(activation, ACTIVATIONS.len())],
        &[(first, 1), (activation, 2)],
        &[(a + DATA, 0x8000_0002)],
        &[(a + TYPE, Type::Int8 as usize), (a + ZERO_POINT, 128)],
        &[(a + TYPE, Type::Uint8 as usize), (a + ZERO_POINT, usize::MAX)],
    ];
    check(Operator::Map, shaped(&[0]).constant(0.0).constant(0.0), &[0], 0.0, &of_map);
    check(Operator::Copy, shaped(&[]), &[], 0.0, &[&[(first + DATA, 0)], &[(first + TYPE, Type::Fp16 as usize)]]);
    let of_gather: [&[_]; 3] = [&[(first, 4)], &[(first + 1, 0)], &[(first + 2 + next + TYPE, Type::Int8 as usize)]];
    check(Operator::Gather, shaped(&[1, 2]).tensor(&indices), &[], 0.0, &of_gather);
    check(Operator::Reduce, shaped(&[0, 0]), &[0], 0.0, &[&[(first, 4)], &[(first + 1, 8)], &[(first + 1, 6)]]);
    check(Operator::Softmax, shaped(&[0]), &[0], 0.25, &[&[(first, 4)]]);
    let of_norm: [&[_]; 2] = [&[(0, 0), (1, 0), (2, 0), (3, 0)], &[(first + 5 * next, (-1f32).to_bits() as usize)]];
    check(Operator::LayerNorm, shaped(&[]).constant(0.0).constant(0.0).constant(0.0), &[0], 0.0, &of_norm);
    let pool = Arguments::default().numbers(&shape).numbers(&[0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]).tensor(&x);
    let of_pool =
        [(1, 0), (1, 1 << 15), (3, 0), (4, 3), (5, 3), (8, 1), (16 + DATA, 0), (16 + BROADCAST, 1)].map(|it| [it]);
    check(Operator::Pool, pool, &[], 0.0, &of_pool.each_ref().map(|it| &it[..]));
}
