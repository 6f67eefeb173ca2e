//! The inner loop of every product: chains of fused multiply-adds.
//!
//! A fused multiply-add has one correct result, so the bits are the same with the host's instruction or without it.

use crate::Sum;

/// Columns summed at once, as one host vector.
const LANES: usize = 8;

/// Rows summed at once. They share each row of `b`, and their chains keep the host's multiplier full.
const ROWS: usize = 4;

/// Continues each of `sums` (rows × `width`) with one chain over `a` (rows × `depth`) and `b` (`depth` × `width`), in
/// ascending order of depth.
pub(crate) fn multiply_add<S: Sum>(sums: &mut [S], a: &[S], b: &[S], depth: usize, width: usize) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("fma") && is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "fma,avx2")]
        fn with_fma<S: Sum>(sums: &mut [S], a: &[S], b: &[S], depth: usize, width: usize) {
            chains(sums, a, b, depth, width);
        }
        #[expect(unsafe_code)]
        // SAFETY: the host has both of the features that the function enables.
        return unsafe { with_fma(sums, a, b, depth, width) };
    }
    chains(sums, a, b, depth, width);
}

#[inline(always)]
fn chains<S: Sum>(sums: &mut [S], a: &[S], b: &[S], depth: usize, width: usize) {
    let (mut sums, mut a) = (sums.chunks_exact_mut(ROWS * width), a.chunks_exact(ROWS * depth));
    for (sums, a) in sums.by_ref().zip(a.by_ref()) {
        strip::<S, ROWS>(sums, a, b, depth, width);
    }
    for (sums, a) in sums.into_remainder().chunks_exact_mut(width).zip(a.remainder().chunks_exact(depth)) {
        strip::<S, 1>(sums, a, b, depth, width);
    }
}

/// The chains of `M` rows.
#[inline(always)]
fn strip<S: Sum, const M: usize>(sums: &mut [S], a: &[S], b: &[S], depth: usize, width: usize) {
    let a = std::array::from_fn(|row| &a[row * depth..][..depth]);
    for vector in 0..width / LANES {
        tile::<S, M, LANES>(&mut sums[vector * LANES..], a, &b[vector * LANES..], width);
    }
    for column in width - width % LANES..width {
        tile::<S, M, 1>(&mut sums[column..], a, &b[column..], width);
    }
}

/// The chains of their first `N` columns.
#[inline(always)]
fn tile<S: Sum, const M: usize, const N: usize>(sums: &mut [S], a: [&[S]; M], b: &[S], width: usize) {
    let mut running = [[S::zero(); N]; M];
    for (row, running) in running.iter_mut().enumerate() {
        running.copy_from_slice(&sums[row * width..][..N]);
    }
    for k in 0..a[0].len() {
        let b = &b[k * width..][..N];
        for (running, a) in running.iter_mut().zip(&a) {
            for lane in 0..N {
                running[lane] = running[lane].fuse(a[k], b[lane]);
            }
        }
    }
    for (row, running) in running.iter().enumerate() {
        let sums = &mut sums[row * width..][..N];
        for lane in 0..N {
            sums[lane] = running[lane].quieted();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_instruction_gives_the_portable_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            // Each mask keeps exponents close enough to interact: anything, near 1, or with subnormal products.
            let (keep, set) = rng.choice([(!0, 0), (0x83FF_FFFF, 0x3C00_0000), (0x81FF_FFFF, 0x1E00_0000)]).unwrap();
            let mut floats = |count| (0..count).map(|_| f32::from_bits(rng.u32(..) & keep | set)).collect::<Vec<_>>();
            let (a, b) = (floats(6 * 4), floats(4 * 11));
            let (mut chosen, mut portable) = ([0.0; 6 * 11], [0.0; 6 * 11]);
            multiply_add(&mut chosen, &a, &b, 4, 11);
            chains(&mut portable, &a, &b, 4, 11);
            let sum = |at: usize| (0..4).fold(0.0, |sum: f32, k| sum.fuse(a[at / 11 * 4 + k], b[k * 11 + at % 11]));
            assert_eq!(portable.map(f32::to_bits), std::array::from_fn(|at| sum(at).quieted().to_bits()));
            assert_eq!(chosen.map(f32::to_bits), portable.map(f32::to_bits));
        }
    }
}
