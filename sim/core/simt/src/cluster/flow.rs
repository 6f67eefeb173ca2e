//! Where each lane of a warp is, and which lanes issue next.
//!
//! Every lane has its own PC. The *leader* is the runnable lane that is deepest in calls and, among those, has the
//! lowest PC; the *group* is every runnable lane at the leader's PC. That brings the sides of a branch together again
//! without help from the compiler. A lane that is passed over ages each time the group loops, and at [`AGE_LIMIT`] the
//! others yield to it, so a lane may spin on another lane of its own warp.
//!
//! While the group is all the runnable lanes, nothing is kept per lane and a step is one assignment.

use crate::calls::Calls;
use crate::lanes::{MAX_LANES, Mask, each, those};

const AGE_LIMIT: u8 = 64;

#[derive(Clone, PartialEq, Eq)]
pub struct Flow {
    /// The group's PC.
    pub pc: u32,
    /// Empty exactly when no lane is runnable.
    pub group: Mask,
    /// Lanes in the group, counted when it is formed.
    pub group_size: u32,
    /// Lanes that are runnable or waiting.
    pub enabled: Mask,
    pub runnable: Mask,
    yielded: Mask,
    /// Lanes whose age is not zero.
    aged: Mask,
    lanes: Box<Lanes>,
}

#[derive(Clone, PartialEq, Eq)]
struct Lanes {
    /// Out of date for the group's lanes. A waiting lane's is that of the instruction it waits at.
    pcs: [u32; MAX_LANES],
    depths: [i32; MAX_LANES],
    ages: [u8; MAX_LANES],
    calls: Box<[Calls]>,
}

impl Flow {
    /// A warp with every lane disabled.
    pub fn new(lanes: u32) -> Self {
        Self {
            pc: 0,
            group: 0,
            group_size: 0,
            enabled: 0,
            runnable: 0,
            yielded: 0,
            aged: 0,
            lanes: Box::new(Lanes {
                pcs: [0; MAX_LANES],
                depths: [0; MAX_LANES],
                ages: [0; MAX_LANES],
                calls: vec![Calls::default(); lanes as usize].into(),
            }),
        }
    }

    /// Sends the whole group to `pc`.
    #[inline(always)]
    pub fn go_to(&mut self, pc: u32) {
        if self.group == self.runnable {
            self.pc = pc;
        } else {
            self.part(self.group, pc, pc);
        }
    }

    /// Sends some `lanes` of the group to `pc` and the rest to `otherwise`.
    #[inline(never)]
    pub fn part(&mut self, lanes: Mask, pc: u32, otherwise: u32) {
        self.place(lanes, pc);
        self.place(self.group & !lanes, otherwise);
        self.choose();
    }

    /// Says where some of the group go. When all have been placed, [`Self::choose`] must follow.
    #[inline]
    pub fn place(&mut self, lanes: Mask, pc: u32) {
        each(lanes).for_each(|lane| self.lanes.pcs[lane] = pc);
    }

    /// Forms the next group.
    pub fn choose(&mut self) {
        if self.runnable & !self.yielded == 0 {
            self.yielded &= !self.runnable;
        }
        let rank = |lane: usize| i64::from(!self.lanes.depths[lane]) << 32 | i64::from(self.lanes.pcs[lane]);
        if let Some(leader) = each(self.runnable & !self.yielded).map(rank).min() {
            self.pc = leader as u32;
        }
        self.group = those(self.runnable, |lane| self.lanes.pcs[lane] == self.pc);
        self.group_size = self.group.count_ones();
        self.forget_age(self.group);
    }

    fn forget_age(&mut self, lanes: Mask) {
        each(self.aged & lanes).for_each(|lane| self.lanes.ages[lane] = 0);
        self.aged &= !lanes;
        self.yielded &= !lanes;
    }

    /// Notes that the group's instruction takes a lane backwards.
    #[inline(always)]
    pub fn note_loop(&mut self) {
        if self.group != self.runnable {
            self.age(self.runnable & !self.group);
        }
    }

    #[inline(never)]
    fn age(&mut self, passed_over: Mask) {
        each(passed_over).for_each(|lane| self.lanes.ages[lane] += 1);
        self.aged |= passed_over;
        let oldest = those(passed_over, |lane| self.lanes.ages[lane] == AGE_LIMIT);
        if oldest != 0 {
            // Those that have yet to yield go first, or two groups that spin could keep a third waiting for ever.
            let unserved = oldest & !self.yielded;
            self.forget_age(self.enabled);
            self.yielded = self.enabled & !if unserved != 0 { unserved } else { oldest };
        }
    }

    pub fn note_call(&mut self) {
        for lane in each(self.group) {
            self.lanes.calls[lane].note(self.lanes.depths[lane], self.pc);
            self.lanes.depths[lane] = self.lanes.depths[lane].wrapping_add(1);
        }
    }

    pub fn note_return(&mut self) {
        each(self.group).for_each(|lane| self.lanes.depths[lane] = self.lanes.depths[lane].wrapping_sub(1));
    }

    /// Makes the whole group wait at its instruction.
    pub fn suspend(&mut self) -> Mask {
        self.place(self.group, self.pc);
        self.runnable &= !self.group;
        std::mem::take(&mut self.group)
    }

    /// Lets waiting lanes go on. Every instruction that waits is four bytes long.
    pub fn resume(&mut self, lanes: Mask) {
        each(lanes).for_each(|lane| self.lanes.pcs[lane] = self.lanes.pcs[lane].wrapping_add(4));
        self.runnable |= lanes;
    }

    pub fn disable(&mut self, lanes: Mask) {
        self.enabled &= !lanes;
        self.runnable &= !lanes;
        self.forget_age(lanes);
    }

    /// Enables `lanes` as though they were waiting where the lane `beside` is.
    pub fn enable_beside(&mut self, lanes: Mask, beside: usize) {
        for lane in each(lanes) {
            self.lanes.pcs[lane] = self.lanes.pcs[beside];
            self.lanes.depths[lane] = self.lanes.depths[beside];
            self.lanes.calls[lane] = self.lanes.calls[beside];
        }
        self.enabled |= lanes;
    }

    /// Starts some lanes of a stopped warp.
    pub fn start(&mut self, pc: u32, lanes: Mask) {
        (self.enabled, self.runnable) = (lanes, lanes);
        each(lanes).for_each(|lane| (self.lanes.pcs[lane], self.lanes.depths[lane]) = (pc, 0));
        self.choose();
    }

    pub fn pc_of(&self, lane: usize) -> u32 {
        if self.group >> lane & 1 != 0 { self.pc } else { self.lanes.pcs[lane] }
    }

    /// The calls that a lane is inside, innermost first.
    pub fn callers<const N: usize>(&self, lane: usize) -> [u32; N] {
        self.lanes.calls[lane].innermost(self.lanes.depths[lane])
    }
}
