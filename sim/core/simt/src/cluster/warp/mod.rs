//! A warp, and the instructions that stop, start and gather its lanes.
//!
//! Lanes wait individually, and one that waits never holds up the others. A `join` opens as soon as its own lanes have
//! come. Everything else is decided by [`Warp::settle`] when no lane is left to run: unless a lane waits at a channel,
//! first collectives, then barriers, then `tmc`. Lanes meet by what they wait for, never by PC, because compilers
//! duplicate these instructions.

mod group;
mod settle;

use warpmesh_isa::Config;

pub use self::group::{Member, Request, Window};
pub use self::settle::Settled;
use super::barrier::{Arrival, BARRIERS};
use super::fast::Prepared;
use super::flow::Flow;
use super::registers::Registers;
use super::timing::{Gaps, Scoreboard};
use crate::cycle_counts::CycleCounts;
use crate::lanes::{Mask, each, lowest, those};
use crate::riscv::{Collective, Format, Instruction, Op};
use crate::stall::{Stall, Until};
use crate::{Activity, CoreEvent, Fault, FaultKind, Journal, LanesAt, Site};

const MAX_SPLITS: usize = 7;

/// The fields that every issue uses come first, to share the host's cache lines.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Warp {
    /// The instruction at the group's PC.
    pub next: Prepared,
    pub registers: Registers,
    /// When it may issue next.
    pub ready: Until,
    /// The core's index in the cluster.
    pub home: usize,
    pub flow: Flow,
    /// The last instruction that it issued.
    pub latest: LanesAt,
    pub counts: CycleCounts,
    pub scoreboard: Scoreboard,
    /// The number within the core.
    pub number: u32,
    /// The core's number among those of all clusters.
    pub core: u32,
    /// The warp's index in the cluster.
    pub index: usize,
    /// Which wheel schedules it.
    pub wheel: usize,
    /// The PC and the `rd` of the latest read of WARP_MASK by all runnable lanes.
    pub mask_read: Option<(u32, u8)>,
    /// Its place in a work-group, if it has one.
    pub member: Option<Member>,
    pub window: Window,
    /// The lanes that exist.
    all: Mask,
    lanes: Box<[Lane]>,
    /// Splits so far, which gives each one an identity.
    splits: u64,
    /// The lanes that stopped last.
    last_stopped: Mask,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Lane {
    /// Means something only while the lane is enabled and not runnable.
    wait: Wait,
    splits: Vec<Split>,
}

/// What a lane waits for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Wait {
    #[default]
    Join,
    Tmc(Mask),
    Barrier(Arrival),
    Collective {
        op: Collective,
        rd: u8,
        value: u32,
        control: u32,
    },
    Mma(Format),
    Channel {
        request: Request,
        rd: u8,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Split {
    identity: u64,
    group: Mask,
    side: Mask,
}

impl Warp {
    pub fn new(cluster: u32, home: u32, number: u32, wheel: usize, config: &Config) -> Self {
        let (core, lanes) = (cluster * config.cores + home, config.lanes);
        let index = (home * config.warps + number) as usize;
        Self {
            next: Instruction::new(Op::Illegal).into(),
            flow: Flow::new(lanes),
            latest: LanesAt::default(),
            registers: Registers::new(lanes),
            scoreboard: Scoreboard::default(),
            ready: Until::never(Stall::Stopped),
            counts: CycleCounts::new(core, number),
            home: home as usize,
            index,
            wheel,
            core,
            number,
            mask_read: None,
            member: None,
            window: Window::default(),
            all: Mask::MAX >> (Mask::BITS - lanes),
            lanes: vec![Lane::default(); lanes as usize].into(),
            splits: 0,
            last_stopped: 0,
        }
    }

    pub fn start(&mut self, pc: u32, lanes: Mask) {
        self.lanes.iter_mut().for_each(|lane| lane.splits.clear());
        self.flow.start(pc & !1, lanes);
    }

    /// Stops every lane wherever it is, before the cycle `now`.
    pub fn halt(&mut self, now: u64, journal: &mut Journal) {
        if self.flow.enabled != 0 {
            self.counts.wait(self.ready, now, journal);
            self.ready = Until::never(Stall::Stopped);
            self.flow.suspend();
            self.disable(self.flow.enabled, journal);
            journal.record_stop(self.core, self.number);
        }
    }

    /// Takes the group's instruction, which tells when the warp will be ready.
    #[inline(always)]
    pub fn prepare(&mut self, next: &Prepared) {
        self.ready = self.scoreboard.ready_for(&next.it);
        self.next = *next;
    }

    /// Counts the next instruction as issued in the cycle `now`. The one after it must wait for at least `gap`.
    #[inline(always)]
    pub fn count_issue(&mut self, now: u64, gap: Until) {
        self.counts.instructions.count(&self.next.it, self.flow.group_size.into());
        self.counts.issue(self.ready, now);
        self.latest = LanesAt { pc: self.flow.pc, lanes: self.flow.group };
        self.scoreboard.earliest = gap.later_by(now);
    }

    /// Goes on to the following instruction, with a result that is `done` then.
    #[inline(always)]
    pub fn retire(&mut self, done: Until, gaps: &Gaps) {
        self.result_at(done, gaps);
        self.flow.go_to(self.following());
    }

    #[inline(always)]
    pub fn result_at(&mut self, done: Until, gaps: &Gaps) {
        self.scoreboard.written(self.next.it.rd, done.later_by(gaps.dependency));
    }

    #[inline(always)]
    pub fn following(&self) -> u32 {
        self.flow.pc.wrapping_add(self.next.it.bytes.into())
    }

    /// The group's lanes in which bit 0 of `register` is set.
    pub fn predicate(&self, register: u8) -> Mask {
        those(self.flow.group, |lane| self.registers.get(register, lane) & 1 != 0)
    }

    /// An operand that describes the whole warp.
    pub fn uniform(&self, register: u8) -> u32 {
        self.registers.get(register, lowest(self.flow.group))
    }

    /// The enabled lanes, or those on `lane`'s side of its innermost split.
    pub fn thread_mask(&self, lane: usize) -> Mask {
        self.flow.enabled & self.lanes[lane].splits.last().map_or(Mask::MAX, |split| split.side)
    }

    /// Whether the instruction at `pc` reads WARP_MASK into a register in which the whole group has `warps` already.
    pub fn would_read_again(&self, pc: u32, warps: Mask) -> bool {
        self.mask_read
            .is_some_and(|(at, rd)| at == pc && each(self.flow.group).all(|lane| self.registers.get(rd, lane) == warps))
    }

    /// Makes the group wait.
    pub fn wait(&mut self, reason: impl Fn(&Registers, usize) -> Wait) {
        each(self.flow.suspend()).for_each(|lane| self.lanes[lane].wait = reason(&self.registers, lane));
    }

    pub fn tmc(&mut self, mask: Mask, journal: &mut Journal) {
        if mask == 0 {
            let group = self.flow.suspend();
            self.disable(group, journal);
        } else {
            self.wait(|_, _| Wait::Tmc(mask));
        }
    }

    pub fn pred(&mut self, true_lanes: Mask, restore: Mask, journal: &mut Journal) {
        let group = self.flow.suspend();
        let (kept, started) =
            if true_lanes != 0 { (true_lanes, 0) } else { (group & restore, restore & self.all & !self.flow.enabled) };
        self.enable(started, group, journal);
        self.flow.resume(kept | started);
        self.disable(group & !kept, journal);
    }

    /// Returns the token: whether the group disagrees.
    pub fn split(&mut self, true_lanes: Mask) -> Result<bool, Box<Fault>> {
        let group = self.flow.group;
        if true_lanes == 0 || true_lanes == group {
            return Ok(false);
        }
        let full = those(group, |lane| self.lanes[lane].splits.len() == MAX_SPLITS);
        if full != 0 {
            return Err(self.fault(FaultKind::SplitTooDeep(MAX_SPLITS), full));
        }
        self.splits += 1;
        for lane in each(group) {
            let side = if true_lanes >> lane & 1 != 0 { true_lanes } else { group & !true_lanes };
            self.lanes[lane].splits.push(Split { identity: self.splits, group, side });
        }
        Ok(true)
    }

    pub fn join(&mut self, token: u8, journal: &mut Journal) -> Result<(), Box<Fault>> {
        let group = self.flow.group;
        let joining = those(group, |lane| self.registers.get(token, lane) != 0);
        let stray = those(joining, |lane| self.lanes[lane].splits.is_empty());
        if stray != 0 {
            return Err(self.fault(FaultKind::JoinWithoutSplit, stray));
        }
        self.wait(|_, _| Wait::Join);
        self.flow.resume(group & !joining);
        self.open_joins(journal);
        Ok(())
    }

    /// Enables `lanes` as though they were waiting with the lowest of `starters`.
    fn enable(&mut self, lanes: Mask, starters: Mask, journal: &mut Journal) {
        if lanes != 0 {
            journal.record_if(|it| it.order || it.calls, || CoreEvent::Enable { site: self.site(starters), lanes });
            self.flow.enable_beside(lanes, lowest(starters));
        }
    }

    fn disable(&mut self, lanes: Mask, journal: &mut Journal) {
        if lanes != 0 {
            journal.record_order(|| CoreEvent::Disable { site: self.site(lanes) });
            self.last_stopped = lanes;
            self.flow.disable(lanes);
            self.open_joins(journal);
        }
    }

    /// What a lane asks of a channel, and where the answer goes, if it waits at one.
    pub fn request(&self, lane: usize) -> Option<(Request, u8)> {
        let Wait::Channel { request, rd } = self.lanes[lane].wait else { return None };
        ((self.flow.enabled & !self.flow.runnable) >> lane & 1 != 0).then_some((request, rd))
    }

    pub fn waiting(&self, test: impl Fn(Wait) -> bool) -> Mask {
        those(self.flow.enabled & !self.flow.runnable, |lane| test(self.lanes[lane].wait))
    }

    fn open_joins(&mut self, journal: &mut Journal) {
        let mut joining = self.waiting(|wait| wait == Wait::Join);
        while joining != 0 {
            let innermost = |lane: usize| *self.lanes[lane].splits.last().expect("a lane at a join is in a split");
            let split = innermost(lowest(joining));
            let arrived = those(joining, |lane| innermost(lane).identity == split.identity);
            joining &= !arrived;
            if arrived == split.group & self.flow.enabled {
                // Lanes that were disabled inside the split leave it too.
                each(split.group).for_each(|lane| self.lanes[lane].splits.retain(|it| it.identity < split.identity));
                journal.record_order(|| CoreEvent::Meet { site: self.site(arrived) });
                self.flow.resume(arrived);
            }
        }
    }

    /// Whether it is in the cycle `now` just as `earlier` was in the cycle `then`, but for its counts.
    pub fn repeats(&self, now: u64, earlier: &Self, then: u64) -> bool {
        self.registers == earlier.registers
            && (self.next.it, self.mask_read, self.splits) == (earlier.next.it, earlier.mask_read, earlier.splits)
            && self.scoreboard.repeats(now, &earlier.scoreboard, then)
            && self.flow == earlier.flow
            && self.lanes == earlier.lanes
    }

    /// `lanes`, at the instruction where the lowest of them is.
    pub fn site(&self, lanes: Mask) -> Site {
        let first = lowest(lanes);
        Site {
            core: self.core,
            warp: self.number,
            lanes,
            pc: self.flow.pc_of(first),
            callers: self.flow.callers(first),
        }
    }

    #[cold]
    pub fn fault(&self, kind: FaultKind, lanes: Mask) -> Box<Fault> {
        Box::new(Fault { kind, site: self.site(lanes) })
    }

    /// What each enabled lane is doing or, if there is none, where the last ones stopped.
    pub fn threads(&self, is_polling: bool) -> impl Iterator<Item = (Site, Activity)> {
        let shown = if self.flow.enabled == 0 { self.last_stopped } else { self.flow.enabled };
        each(shown).map(move |lane| {
            let activity = match self.lanes[lane].wait {
                _ if self.flow.enabled == 0 => Activity::Stopped,
                _ if self.flow.runnable >> lane & 1 != 0 && is_polling => Activity::Warps,
                _ if self.flow.runnable >> lane & 1 != 0 => Activity::Running,
                Wait::Join => Activity::Join,
                Wait::Tmc(_) => Activity::Tmc,
                Wait::Barrier(Arrival { id: BARRIERS.., .. }) => Activity::GroupBarrier,
                Wait::Channel { request: Request { channel, is_write, .. }, .. } => {
                    Activity::Channel { channel, is_write }
                }
                Wait::Barrier(Arrival { id, warps }) => Activity::Barrier { id, warps },
                Wait::Collective { .. } | Wait::Mma(_) => Activity::Collective,
            };
            (self.site(1 << lane), activity)
        })
    }
}
