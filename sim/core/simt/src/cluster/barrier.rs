//! The cluster's barriers. Each spans all cores, and its count is in warps of one core.

use crate::CoreEvent;
use crate::lanes::Mask;

pub const BARRIERS: u32 = CoreEvent::FIRST_GROUP_BARRIER;

pub struct Barriers {
    /// The counter has just enough bits for a core's warps.
    count_mask: u32,
    /// By barrier, then by core.
    cores: [Box<[Arrivals]>; BARRIERS as usize],
}

/// Which barrier, and how many warps of each core it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival {
    pub id: u32,
    pub warps: u32,
}

#[derive(Clone, Copy, Default)]
struct Arrivals {
    warps: Mask,
    is_ready: bool,
}

impl Barriers {
    pub fn new(cores: u32, warps: u32) -> Self {
        let gatherings = || vec![Arrivals::default(); cores as usize].into();
        Self { count_mask: warps.next_power_of_two() - 1, cores: std::array::from_fn(|_| gatherings()) }
    }

    /// What the operands of `bar` mean.
    pub fn arrival(&self, id: u32, count: u32) -> Arrival {
        Arrival { id: id % BARRIERS, warps: (count.wrapping_sub(1) & self.count_mask) + 1 }
    }

    /// Takes a warp out of any barrier that it waits at.
    pub fn forget(&mut self, core: usize, warp: u32) {
        for here in self.cores.iter_mut().map(|cores| &mut cores[core]).filter(|it| it.warps >> warp & 1 != 0) {
            *here = Arrivals { warps: here.warps & !(1 << warp), is_ready: false };
        }
    }

    /// Counts a warp in. If that opens the barrier, returns the warps that go on, core by core.
    pub fn arrive(&mut self, core: usize, warp: u32, arrival: Arrival) -> Option<Vec<Mask>> {
        let cores = &mut self.cores[arrival.id as usize];
        let here = &mut cores[core];
        here.warps |= 1 << warp;
        here.is_ready |= here.warps.count_ones() >= arrival.warps;
        cores.iter().all(|it| it.is_ready).then(|| cores.iter_mut().map(|it| std::mem::take(it).warps).collect())
    }
}
