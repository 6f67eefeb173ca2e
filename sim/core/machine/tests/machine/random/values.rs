//! Random operands, biased to the corners.

use fastrand::Rng;

pub fn integer(rng: &mut Rng) -> u64 {
    let near = |rng: &mut Rng, base: u64| base.wrapping_add_signed(rng.i64(-2..=2));
    let power = 1 << rng.u32(..64);
    match rng.u8(..8) {
        0 => near(rng, 0),
        1 => near(rng, power),
        2 => near(rng, 1 << 31),
        3 => near(rng, 1 << 63),
        4 => (rng.i64(..) >> rng.u32(..64)) as u64,
        _ => rng.u64(..),
    }
}

/// A float with these field widths. A tame one is normal and near 1, so that whole warps stay on the host's arithmetic.
pub fn float(rng: &mut Rng, exponent_bits: u32, fraction_bits: u32, is_tame: bool) -> u64 {
    let (top, ones) = ((1 << exponent_bits) - 1, (1 << fraction_bits) - 1);
    let bias = top / 2;
    let exponent = match if is_tame { 0 } else { rng.u8(..12) } {
        0..3 => bias + rng.u64(..8) - 4,
        3 => bias - rng.u64(..2),
        4 => bias + [10, 11, 23, 24, 30, 31, 32, 52, 62, 63, 64][rng.usize(..11)],
        5 => 0,
        6 => rng.u64(..3),
        7 => top - rng.u64(..3),
        // Products of these fall on the edges of the range.
        8 => [bias / 2, bias + bias / 2][rng.usize(..2)] + rng.u64(..3),
        // So do these, when they are narrowed.
        9 => [bias.saturating_sub(127 + rng.u64(..26)), bias + 127][rng.usize(..2)],
        10 => [bias.saturating_sub(15 + rng.u64(..13)), bias + 15][rng.usize(..2)],
        _ => rng.u64(..=top),
    };
    let fraction = match rng.u8(..8) {
        0 | 1 => 0,
        2 => ones - rng.u64(..3),
        3 => rng.u64(..3),
        4 => ones << rng.u32(..fraction_bits),
        5 => rng.u64(..) << rng.u32(..fraction_bits),
        _ => rng.u64(..),
    };
    (u64::from(rng.bool()) << exponent_bits | exponent & top) << fraction_bits | fraction & ones
}
