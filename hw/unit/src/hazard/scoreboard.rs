//! One queue's unfinished jobs.

use rust_hdl::prelude::*;

use crate::control::Fixed;
use crate::job::{Count, Footprint, Queue, Row};

/// A bit for each entry of the load, execute and store scoreboards.
pub type Entries = Bits<32>;

/// What [`super::scanner::Scanner`] shows to every scoreboard.
#[derive(Default, LogicInterface)]
pub struct Scan {
    pub job: Signal<In, Footprint>,
    /// `first..end` is a range that the job reads or, with `writes`, writes.
    pub active: Signal<In, Bit>,
    pub writes: Signal<In, Bit>,
    pub first: Signal<In, Row>,
    pub end: Signal<In, Row>,
    /// The job enters its scoreboard, with these blockers.
    pub enter: Signal<In, Bit>,
    pub blockers: Signal<In, Entries>,
}

/// One job's rows and blockers. A read conflicts with its writes, and a write with its reads too.
#[derive(Default, Documented, LogicBlock)]
struct Entry {
    clk: Signal<In, Clock>,
    scan: Scan,
    compares: Signal<In, Bit>,
    conflicts: Signal<Out, Bit>,
    fills: Signal<In, Bit>,
    unfinished: Signal<In, Entries>,
    waits: Signal<Out, Bit>,
    waits_for: Signal<Out, Entries>,
    reads_a: Fixed<Bit>,
    reads_b_and_d: Fixed<Bit>,
    rows: DFF<Footprint>,
    blockers: DFF<Entries>,
}

impl Logic for Entry {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, rows, blockers);
        self.conflicts.next = false;
        if self.compares.val() {
            self.conflicts.next = (self.scan.first.val() < self.rows.q.val().write_end
                && self.rows.q.val().write_first < self.scan.end.val())
                || (self.scan.writes.val()
                    && self.reads_a.val()
                    && self.scan.first.val() < self.rows.q.val().a_end
                    && self.rows.q.val().a_first < self.scan.end.val())
                || (self.scan.writes.val()
                    && self.reads_b_and_d.val()
                    && ((self.scan.first.val() < self.rows.q.val().b_end
                        && self.rows.q.val().b_first < self.scan.end.val())
                        || (self.scan.first.val() < self.rows.q.val().d_end
                            && self.rows.q.val().d_first < self.scan.end.val())));
        }

        // An entry stays free for a cycle before it is used again, which clears its bit in every set of blockers.
        self.waits.next = self.blockers.q.val().any();
        self.waits_for.next = self.blockers.q.val();
        if self.fills.val() {
            self.rows.d.next = self.scan.job.val();
            self.blockers.d.next = self.scan.blockers.val() & self.unfinished.val();
        } else {
            self.blockers.d.next = self.blockers.q.val() & self.unfinished.val();
        }
    }
}

/// A one-hot pointer that goes round a scoreboard.
#[derive(Default, Documented, LogicBlock)]
struct Pointer {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    steps: Signal<In, Bit>,
    at: Signal<Out, Entries>,
    /// `at` in a cycle where it steps, else 0.
    passed: Signal<Out, Entries>,
    ring: Fixed<Entries>,
    position: DFF<Entries>,
    ahead: Signal<Local, Entries>,
}

impl Logic for Pointer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, position);
        self.at.next = self.position.q.val();
        self.ahead.next = (self.position.q.val() << 1) & self.ring.val();
        self.passed.next = 0.into();
        if self.steps.val() {
            self.passed.next = self.position.q.val();
            self.position.d.next = self.ahead.val();
        }
        if self.rst.val() || (self.steps.val() && !self.ahead.val().any()) {
            self.position.d.next = 1.into();
        }
    }
}

/// A ring of entries, which enter, start and finish in order. `conflicts` answers within the cycle. `can_start` is a
/// register, so jobs start at most every other cycle.
///
/// Within one queue only a read after a write is a conflict: an engine reads in order and writes in order, but may
/// read ahead of its own writes.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Scoreboard {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub scan: Scan,
    /// The entries that conflict with the range being scanned.
    pub conflicts: Signal<Out, Entries>,
    /// The job being scanned belongs here, and there is an entry for it.
    pub has_room: Signal<Out, Bit>,
    /// This scoreboard's entries that are in use, and those of all scoreboards.
    pub live: Signal<Out, Entries>,
    pub unfinished: Signal<In, Entries>,
    pub can_start: Signal<Out, Bit>,
    pub start: Signal<In, Bit>,
    pub finish: Signal<In, Bit>,
    pub jobs: Signal<Out, Count>,
    pub running: Signal<Out, Bit>,
    pub blocked: Signal<Out, Bit>,
    /// The blockers of the oldest job that has not started.
    pub blockers: Signal<Out, Entries>,
    /// The underscore keeps a field out of the hardware.
    _depth: usize,
    queue: Fixed<Queue>,
    first_entry: Fixed<Count>,
    entry: Vec<Entry>,
    fill_pointer: Pointer,
    start_pointer: Pointer,
    finish_pointer: Pointer,
    // One bit for each entry, from bit 0 on.
    used: DFF<Entries>,
    started: DFF<Entries>,
    hits: Signal<Local, Entries>,
    waiting: Signal<Local, Entries>,
    next_job: Signal<Local, Entries>,
    /// That job was free a cycle ago, and did not start then.
    is_free: DFF<Bit>,
    count: DFF<Count>,
    is_ours: Signal<Local, Bit>,
}

impl Scoreboard {
    /// A scoreboard of `depth` entries, which have the bits of [`Entries`] from `first_entry` on.
    pub fn new(queue: Queue, depth: usize, first_entry: usize) -> Self {
        assert!(queue == Queue::Loop || first_entry + depth <= Entries::BITS, "too many entries to track");
        let entry = |_| Entry {
            reads_a: Fixed::new(matches!(queue, Queue::Execute | Queue::Store)),
            reads_b_and_d: Fixed::new(queue == Queue::Execute),
            ..Entry::default()
        };
        let pointer = || Pointer { ring: Fixed::new(((1usize << depth) - 1).to_bits()), ..Pointer::default() };
        Self {
            _depth: depth,
            queue: Fixed::new(queue),
            first_entry: Fixed::new(first_entry.to_bits()),
            entry: (0..depth).map(entry).collect(),
            fill_pointer: pointer(),
            start_pointer: pointer(),
            finish_pointer: pointer(),
            ..Self::default()
        }
    }
}

impl Logic for Scoreboard {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, used, started, is_free, count);
        self.fill_pointer.clk.next = self.clk.val();
        self.fill_pointer.rst.next = self.rst.val();
        self.start_pointer.clk.next = self.clk.val();
        self.start_pointer.rst.next = self.rst.val();
        self.finish_pointer.clk.next = self.clk.val();
        self.finish_pointer.rst.next = self.rst.val();

        self.is_ours.next = self.scan.job.val().queue == self.queue.val();
        self.has_room.next = self.is_ours.val() && !(self.fill_pointer.at.val() & self.used.q.val()).any();
        self.fill_pointer.steps.next = self.is_ours.val() && self.scan.enter.val();
        self.start_pointer.steps.next = self.start.val();
        self.finish_pointer.steps.next = self.finish.val();

        self.hits.next = 0.into();
        self.waiting.next = 0.into();
        for n in 0..self._depth {
            self.entry[n].clk.next = self.clk.val();
            Scan::link(&mut self.scan, &mut self.entry[n].scan);
            self.entry[n].unfinished.next = self.unfinished.val();
            self.entry[n].fills.next = self.fill_pointer.passed.val().get_bit(n);
            self.entry[n].compares.next = self.scan.active.val() && !(self.is_ours.val() && self.scan.writes.val());
            if self.entry[n].conflicts.val() {
                self.hits.next = self.hits.val() | (bits::<32>(1) << n.to_bits::<8>());
            }
            if self.entry[n].waits.val() {
                self.waiting.next = self.waiting.val() | (bits::<32>(1) << n.to_bits::<8>());
            }
        }
        self.conflicts.next = (self.hits.val() & self.used.q.val()) << self.first_entry.val();
        self.live.next = self.used.q.val() << self.first_entry.val();

        self.next_job.next = self.start_pointer.at.val() & self.used.q.val() & !self.started.q.val();
        self.is_free.d.next = (self.next_job.val() & !self.waiting.val()).any() && !self.start.val();
        self.can_start.next = self.is_free.q.val();
        self.blocked.next = (self.next_job.val() & self.waiting.val()).any();
        self.blockers.next = 0.into();
        for n in 0..self._depth {
            if self.next_job.val().get_bit(n) {
                self.blockers.next = self.blockers.val() | self.entry[n].waits_for.val();
            }
        }
        self.running.next = self.started.q.val().any();
        self.jobs.next = self.count.q.val();

        self.used.d.next = (self.used.q.val() | self.fill_pointer.passed.val()) & !self.finish_pointer.passed.val();
        self.started.d.next =
            (self.started.q.val() | self.start_pointer.passed.val()) & !self.finish_pointer.passed.val();
        if self.fill_pointer.steps.val() && !self.finish.val() {
            self.count.d.next = self.count.q.val() + 1;
        } else if self.finish.val() && !self.fill_pointer.steps.val() {
            self.count.d.next = self.count.q.val() - 1;
        }
        if self.rst.val() {
            self.used.d.next = 0.into();
            self.started.d.next = 0.into();
            self.is_free.d.next = false;
            self.count.d.next = 0.into();
        }
    }
}
