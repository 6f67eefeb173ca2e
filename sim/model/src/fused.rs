//! The inner loop of every product: chains of fused multiply-adds.
//!
//! A fused multiply-add has one correct result, so the bits are the same with the host's instruction or without it.

use crate::Sum;

/// Columns summed at once, as one host vector.
const LANES: usize = 8;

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
    for (sums, a) in sums.chunks_exact_mut(width).zip(a.chunks_exact(depth)) {
        let (vectors, rest) = sums.as_chunks_mut::<LANES>();
        for (index, vector) in vectors.iter_mut().enumerate() {
            chain(vector, a, &b[index * LANES..], width);
        }
        for (index, sum) in rest.iter_mut().enumerate() {
            chain(std::array::from_mut(sum), a, &b[vectors.len() * LANES + index..], width);
        }
    }
}

#[inline(always)]
fn chain<S: Sum, const N: usize>(sums: &mut [S; N], a: &[S], b: &[S], width: usize) {
    let mut running = *sums;
    for (k, &a) in a.iter().enumerate() {
        let b = &b[k * width..][..N];
        for lane in 0..N {
            running[lane] = running[lane].fuse(a, b[lane]);
        }
    }
    for lane in 0..N {
        sums[lane] = running[lane].quieted();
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
            let (a, b) = (floats(2 * 4), floats(4 * 11));
            let (mut chosen, mut portable) = ([0.0; 2 * 11], [0.0; 2 * 11]);
            multiply_add(&mut chosen, &a, &b, 4, 11);
            chains(&mut portable, &a, &b, 4, 11);
            assert_eq!(chosen.map(f32::to_bits), portable.map(f32::to_bits));
        }
    }
}
