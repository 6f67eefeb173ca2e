//! Which warp each core issues from in each cycle: round robin among those that are ready.
//!
//! Warps that will soon be ready are kept on a wheel with a slot for each coming cycle, so a choice is a few operations
//! on masks, and a warp or a core costs nothing until its time. The wheels are only an index of [`Warp::ready`].

use std::hint::select_unpredictable;
use std::ops::Range;

use warpmesh_isa::Config;

use super::timing::NEVER;
use super::warp::Warp;

/// Bit `i` stands for warp `i` of a wheel.
pub type Warps = u64;

const SLOTS: u64 = u64::BITS as u64;

/// Schedules as many whole cores as have their warps in one mask.
pub struct Wheel {
    /// The indices in the cluster of its warps, which it numbers from 0.
    pub warps: Range<usize>,
    /// Warps that are ready and have been passed over.
    ready: Warps,
    /// The warps that are asked before the others of their core: those above the latest to issue.
    pub first: Warps,
    /// Warps that a debugger keeps from issuing.
    pub held: Warps,
    /// The slots of `due` that are not empty.
    occupied: u64,
    /// Warps that become ready too late for the wheel, and the first cycle in which one does.
    far: Warps,
    horizon: u64,
    /// The warps that become ready in each coming cycle.
    due: [Warps; SLOTS as usize],
    /// For each warp, all those of its core.
    core_of: [Warps; Warps::BITS as usize],
}

/// A warp's turn, and what that leaves of the wheel's masks.
pub struct Pick {
    /// [`NEVER`] if there is no warp to pick.
    pub cycle: u64,
    pub index: usize,
    /// The ready warps of the cores that have yet to issue in that cycle.
    pub candidates: Warps,
    ready: Warps,
    first: Warps,
}

impl Wheel {
    /// Warps on one wheel.
    pub fn capacity(config: &Config) -> usize {
        (Warps::BITS - Warps::BITS % config.warps) as usize
    }

    /// A cluster's wheels, with no warp on them.
    pub fn all(config: &Config) -> Box<[Self]> {
        let first_core = Warps::MAX >> (Warps::BITS - config.warps);
        let core_of = std::array::from_fn(|warp| first_core << (warp - warp % config.warps as usize));
        let (all, capacity) = ((config.cores * config.warps) as usize, Self::capacity(config));
        let wheel = |base| Self {
            warps: base..all.min(base + capacity),
            ready: 0,
            first: Warps::MAX,
            held: 0,
            occupied: 0,
            far: 0,
            horizon: NEVER,
            due: [0; _],
            core_of,
        };
        (0..all).step_by(capacity).map(wheel).collect()
    }

    /// Adds a warp that becomes ready in a cycle that has not begun. It is on no wheel while it issues or is blocked.
    #[inline(always)]
    pub fn add(&mut self, index: usize, cycle: u64, now: u64) {
        let warp = 1 << index;
        if cycle - now < SLOTS {
            self.due[slot(cycle)] |= warp;
            self.occupied |= 1 << slot(cycle);
        } else if cycle != NEVER {
            self.far |= warp;
            self.horizon = self.horizon.min(cycle);
        }
    }

    /// Indexes `warps` afresh, before the cycle `now`.
    pub fn rebuild(&mut self, now: u64, warps: &[Warp]) {
        (self.ready, self.occupied, self.far, self.horizon, self.due) = (0, 0, 0, NEVER, [0; _]);
        warps.iter().enumerate().for_each(|(index, warp)| self.add(index, warp.ready.cycle().max(now), now));
    }

    /// Begins the cycle `now`, and returns the warps that are ready in it.
    #[inline(always)]
    pub fn turn_to(&mut self, now: u64, warps: &[Warp]) -> Warps {
        if now >= self.horizon {
            self.bring_near(now, warps);
        }
        self.occupied &= !(1 << slot(now));
        self.ready |= std::mem::take(&mut self.due[slot(now)]);
        self.ready
    }

    /// Picks a warp from the first core among `candidates`, and takes that core out of them. Returns the warp's index.
    #[inline(always)]
    pub fn pick(&mut self, candidates: &mut Warps) -> usize {
        let pick = self.choose(0, *candidates, self.ready);
        (*candidates, self.ready, self.first) = (pick.candidates, pick.ready, pick.first);
        pick.index
    }

    #[inline(always)]
    fn choose(&self, cycle: u64, candidates: Warps, ready: Warps) -> Pick {
        let core = self.core_of[lowest(candidates)];
        let (own, first) = (candidates & core, candidates & core & self.first);
        let index = lowest(select_unpredictable(first != 0, first, own));
        let first = self.first & !core | core & !1 << index;
        Pick { cycle, index, candidates: candidates & !core, ready: ready & !(1 << index), first }
    }

    /// The next pick, in the cycle `now` or a later one, unless a warp is added before it. This takes no branch.
    #[inline(always)]
    pub fn predict(&self, now: u64, candidates: Warps) -> Pick {
        let busy = self.occupied.rotate_right(slot(now) as u32) | u64::from(self.ready != 0) << 1;
        let wait = select_unpredictable(candidates != 0, 0, busy.trailing_zeros());
        let cycle = now + u64::from(wait);
        let ready = self.ready | self.due[slot(cycle)];
        let pick = self.choose(cycle, select_unpredictable(candidates != 0, candidates, ready), ready);
        Pick { cycle: select_unpredictable(ready != 0, cycle, NEVER), ..pick }
    }

    /// Begins the cycle of a pick that was [foreseen](Self::foresee) and makes it, unless a far warp may come first.
    #[inline(always)]
    pub fn confirm(&mut self, pick: &Pick) -> bool {
        if pick.cycle >= self.horizon {
            return false;
        }
        self.occupied &= !(1 << slot(pick.cycle));
        (self.due[slot(pick.cycle)], self.ready, self.first) = (0, pick.ready, pick.first);
        true
    }

    /// The first cycle after `now` in which a warp is ready.
    #[inline(always)]
    pub fn next_due(&self, now: u64) -> u64 {
        // As a branch, this lets the host go on before it knows when this cycle's warps will be ready again.
        if self.ready | self.due[slot(now + 1)] != 0 {
            return now + 1;
        }
        std::hint::cold_path();
        let ahead = self.occupied.rotate_right(slot(now) as u32);
        self.horizon.min(if ahead == 0 { NEVER } else { now + u64::from(ahead.trailing_zeros()) })
    }

    /// Moves everything on by some cycles, as has been done with the warps.
    pub fn postpone(&mut self, cycles: u64) {
        self.due.rotate_right(slot(cycles));
        self.occupied = self.occupied.rotate_left(slot(cycles) as u32);
        self.horizon = NEVER.min(self.horizon + cycles);
    }

    #[inline(never)]
    fn bring_near(&mut self, now: u64, warps: &[Warp]) {
        let mut far = std::mem::take(&mut self.far);
        self.horizon = NEVER;
        while far != 0 {
            let index = lowest(far);
            self.add(index, warps[index].ready.cycle(), now);
            far &= far - 1;
        }
    }
}

#[inline(always)]
fn slot(cycle: u64) -> usize {
    (cycle % SLOTS) as usize
}

#[inline(always)]
fn lowest(warps: Warps) -> usize {
    (warps.trailing_zeros() % Warps::BITS) as usize
}
