//! Counting, shifting and rounding of plain bit vectors.
//!
//! These use whole-word operators and avoid `?:` on data, because Verilator turns the first into one instruction each
//! and the second into a branch that the host cannot predict.
//!
//! A *sticky* value has lost some low bits, and has its lowest bit set if any of them was. It still rounds correctly
//! at any place two or more bits up.

use warpmesh_hdl::{Net, width_for};

use super::Pipeline;

/// `x + constant`, wrapping at `width` bits.
pub fn offset(x: &Net, constant: i32, width: usize) -> Net {
    let size = Net::literal(constant.unsigned_abs().into(), width);
    match constant {
        0 => x.resize(width),
        1.. => x.resize(width) + size,
        _ => x.resize(width) - size,
    }
}

/// Bits needed for every two's complement value from `min` to `max`.
pub fn signed_width_for(min: i32, max: i32) -> usize {
    width_for(min.unsigned_abs().max(max.unsigned_abs()) as usize) + 1
}

/// `x` if `keep` is set, else zero.
pub fn only_if(keep: Net, x: &Net) -> Net {
    keep.repeat(x.width()) & x
}

/// [`Net::mux`] for a condition that is as likely as not.
pub fn choose(condition: &Net, then: &Net, otherwise: &Net) -> Net {
    otherwise ^ only_if(condition.clone(), &(then ^ otherwise))
}

/// `-x` if `negate` is set, else `x`.
pub fn negate_if(negate: &Net, x: &Net) -> Net {
    (x ^ negate.repeat(x.width())) + negate.resize(x.width())
}

/// `x`, or the largest value of `width` bits if that is less.
pub fn clamp(x: &Net, width: usize) -> Net {
    if x.width() <= width {
        x.resize(width)
    } else {
        x.resize(width) | x.bits(x.width() - 1, width).any().repeat(width)
    }
}

/// The top `width` bits of `x`: padded with zeros if it is narrower, sticky if it is wider.
pub fn top_bits(x: &Net, width: usize) -> Net {
    match x.width().checked_sub(width) {
        None => Net::concat([x, &Net::zero(width - x.width())]),
        Some(0) => x.clone(),
        Some(extra) => Net::concat([x.slice(extra + 1, width - 1), x.bits(extra, 0).any()]),
    }
}

/// 1 if `x >> distance` drops a set bit, as wide as `x`.
pub fn dropped(x: &Net, distance: &Net) -> Net {
    (x & !(!Net::zero(x.width()) << distance)).any().resize(x.width())
}

/// The digits of `distance` in base 4, highest first: each as a distance, after the lowest bit that it has.
fn digits(distance: &Net) -> impl Iterator<Item = (usize, Net)> {
    let lows = (0..distance.width()).step_by(2).rev();
    lows.map(|low| (low, distance.slice(low, (distance.width() - low).min(2)).shifted_up(low)))
}

/// `x >> distance`, sticky. A digit at a time, the bits that fall off need no mask as wide as `x`.
pub fn shift_right_sticky(p: &mut Pipeline, x: &Net, distance: &Net) -> Net {
    let (mut x, mut sticky) = (x.clone(), Net::zero(x.width()));
    for (low, digit) in digits(distance) {
        sticky = sticky | dropped(&x, &digit);
        x = p.wire(&format!("right_by_{}", 1 << low), &x >> digit);
    }
    x | sticky
}

/// The top `width` bits of `x << distance`, sticky. Each digit keeps only what later ones can bring into those.
pub fn shift_left_sticky(p: &mut Pipeline, x: &Net, distance: &Net, width: usize) -> Net {
    digits(distance).fold(x.clone(), |x, (low, digit)| {
        let moved = p.wire(&format!("left_by_{}", 1 << low), x << digit);
        top_bits(&moved, moved.width().min(width + (1 << low) - 1))
    })
}

/// Whether to add one after dropping the two low bits of sticky `x`, so as to round to nearest with ties to even.
pub fn rounds_up(x: &Net) -> Net {
    x.bit(1) & (x.bit(2) | x.bit(0))
}

/// The number of zeros above the highest set bit of `x`, if that is at most `most`; otherwise at least `most`. If
/// `inverts` is set, it is ones that are counted.
///
/// Each level finds which quarter of its window holds that bit, which gives two bits of the count and the next window.
pub fn leading_zeros(p: &mut Pipeline, x: &Net, inverts: Option<&Net>, most: usize) -> Net {
    let mut digits = Vec::new();
    let mut window = x.clone();
    for low in (0..width_for(most)).step_by(2).rev() {
        let quarter = 1 << low;
        let skips = |count: usize| {
            let top = window.slice(window.width() - count * quarter, count * quarter);
            inverts.map_or(top.is(0), |it| top.equals(it.repeat(top.width())))
        };
        let digit = match most / quarter {
            1 => skips(1),
            2 => Net::concat([skips(2), skips(1) ^ skips(2)]),
            _ => Net::concat([skips(2), skips(1) ^ skips(2) ^ skips(3)]),
        };
        let digit = p.wire(&format!("zeros_by_{quarter}"), digit);
        if low > 0 {
            let moved = p.wire(&format!("skip_by_{quarter}"), &window << Net::concat([&digit, &Net::zero(low)]));
            window = moved.slice(moved.width() - quarter, quarter);
        }
        digits.push(digit);
    }
    Net::concat(digits)
}
