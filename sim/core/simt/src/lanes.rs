//! Sets of lanes.

/// Most lanes in a warp.
pub const MAX_LANES: usize = 32;

/// Bit `i` stands for lane `i`.
pub type Mask = u32;

/// The members of `mask`, in ascending order.
#[inline(always)]
pub fn each(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let lane = lowest(mask);
            mask &= mask - 1;
            lane
        })
    })
}

/// The lowest member of a mask that is not empty.
#[inline(always)]
pub fn lowest(mask: Mask) -> usize {
    mask.trailing_zeros() as usize % MAX_LANES
}

/// The members of `mask` that pass `test`.
#[inline(always)]
pub fn those(mask: Mask, test: impl Fn(usize) -> bool) -> Mask {
    each(mask).fold(0, |passed, lane| passed | Mask::from(test(lane)) << lane)
}
