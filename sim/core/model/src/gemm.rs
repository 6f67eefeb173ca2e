//! A whole matrix product on the host, rounded as the unit rounds it.

use num_traits::Zero;

use crate::fused::multiply_add;
use crate::{Scalar, Sum};

/// C = D + A·B, with every matrix dense and row-major.
///
/// The accumulator starts as the bias. Each block of `dim` terms along K, padded with zeros, is one fused chain from
/// +0, and the blocks are added to the accumulator in ascending order. With no bias, the first block replaces it.
///
/// ```
/// let gemm = warpmesh_model::Gemm { dim: 8, m: 1, n: 2, k: 2, a: &[1i8, 2], b: &[3, 4, 5, 6], bias: Some(&[100, 0]) };
/// assert_eq!(gemm.sums(), [113, 16]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Gemm<'a, E: Scalar> {
    /// The side of the array.
    pub dim: usize,
    /// Rows of A and C.
    pub m: usize,
    /// Columns of B and C.
    pub n: usize,
    /// Columns of A, and rows of B.
    pub k: usize,
    /// A.
    pub a: &'a [E],
    /// B.
    pub b: &'a [E],
    /// D: either `m` × `n` values, or one row that is repeated.
    pub bias: Option<&'a [E::Sum]>,
}

impl<E: Scalar> Gemm<'_, E> {
    /// C as the accumulator holds it. A store then applies [`Scalar::relu`] if asked, and [`Scalar::narrow`].
    ///
    /// # Panics
    /// If a size is zero, or a slice's length disagrees with the sizes.
    pub fn sums(&self) -> Vec<E::Sum> {
        let Self { dim, m, n, k, a, b, bias } = *self;
        assert!(a.len() == m * k && b.len() == k * n, "A and B must be {m} × {k} and {k} × {n}");
        assert!(bias.is_none_or(|bias| [n, m * n].contains(&bias.len())), "D must be {m} × {n} or one such row");

        let zero = E::Sum::zero();
        let mut c = bias.map_or_else(|| vec![zero; m * n], |bias| bias.repeat(m * n / bias.len()));
        let mut block = vec![zero; n];
        let (mut a_part, mut b_strip) = (vec![zero; dim], vec![zero; dim * n]);
        for first in (0..k).step_by(dim) {
            widen_and_pad(&mut b_strip, &b[first * n..]);
            for (c_row, a_row) in c.chunks_exact_mut(n).zip(a.chunks_exact(k)) {
                widen_and_pad(&mut a_part, &a_row[first..]);
                block.fill(zero);
                multiply_add(&mut block, &a_part, &b_strip, dim, n);
                if first == 0 && bias.is_none() {
                    c_row.copy_from_slice(&block);
                } else {
                    c_row.iter_mut().zip(&block).for_each(|(sum, &term)| *sum = sum.plus(term));
                }
            }
        }
        c
    }
}

fn widen_and_pad<E: Scalar>(to: &mut [E::Sum], from: &[E]) {
    to.fill(Zero::zero());
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from.widen());
}
