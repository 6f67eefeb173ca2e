//! One queue's unfinished jobs.

use rust_hdl::prelude::*;

use crate::control::Fixed;
use crate::job::{Count, Footprint, Queue, Row};

/// A bit for each entry of the load, execute and store scoreboards.
pub type Entries = Bits<32>;

/// The number of an entry within its scoreboard.
type Place = Bits<4>;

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

/// One job's rows. A read conflicts with its writes, and a write with its reads too.
#[derive(Default, Documented, LogicBlock)]
struct Entry {
    clk: Signal<In, Clock>,
    scan: Scan,
    compares: Signal<In, Bit>,
    conflicts: Signal<Out, Bit>,
    fills: Signal<In, Bit>,
    reads_a: Fixed<Bit>,
    reads_b_and_d: Fixed<Bit>,
    rows: DFF<Footprint>,
}

impl Logic for Entry {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, rows);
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

        if self.fills.val() {
            self.rows.d.next = self.scan.job.val();
        }
    }
}

/// What one unfinished job, of any queue, does to this queue. Only the first job here that conflicts with it has to be
/// held back, since the others cannot pass that one.
#[derive(Default, Documented, LogicBlock)]
struct Hold {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    is_unfinished: Signal<In, Bit>,
    /// A job that conflicts with it enters.
    meets: Signal<In, Bit>,
    /// The places of the next job to enter, and of the next to start.
    fill_place: Signal<In, Place>,
    start_place: Signal<In, Place>,
    blocks: Signal<Out, Bit>,
    is_clear: DFF<Bit>,
    waiter: DFF<Place>,
}

impl Logic for Hold {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, is_clear, waiter);
        self.blocks.next = !self.is_clear.q.val() && self.waiter.q.val() == self.start_place.val();
        if self.is_clear.q.val() {
            self.waiter.d.next = self.fill_place.val();
        }
        // An entry stays free for a cycle before it is used again, which clears its holds.
        self.is_clear.d.next = !self.is_unfinished.val() || (self.is_clear.q.val() && !self.meets.val());
        if self.rst.val() {
            self.is_clear.d.next = true;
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
    _holds: usize,
    queue: Fixed<Queue>,
    first_entry: Fixed<Count>,
    entry: Vec<Entry>,
    hold: Vec<Hold>,
    fill_pointer: Pointer,
    start_pointer: Pointer,
    finish_pointer: Pointer,
    // One bit for each entry, from bit 0 on.
    used: DFF<Entries>,
    started: DFF<Entries>,
    hits: Signal<Local, Entries>,
    fill_place: Signal<Local, Place>,
    start_place: Signal<Local, Place>,
    next_job: Signal<Local, Entries>,
    /// That job was free a cycle ago, and did not start then.
    is_free: DFF<Bit>,
    count: DFF<Count>,
    is_ours: Signal<Local, Bit>,
}

impl Scoreboard {
    /// A scoreboard of `depth` entries, which have the bits of [`Entries`] from `first_entry` on. The three engines'
    /// scoreboards have `entries` in all.
    pub fn new(queue: Queue, depth: usize, first_entry: usize, entries: usize) -> Self {
        assert!(entries <= Entries::BITS && depth <= 1 << Place::BITS, "too many entries to track");
        let entry = |_| Entry {
            reads_a: Fixed::new(matches!(queue, Queue::Execute | Queue::Store)),
            reads_b_and_d: Fixed::new(queue == Queue::Execute),
            ..Entry::default()
        };
        let pointer = || Pointer { ring: Fixed::new(((1usize << depth) - 1).to_bits()), ..Pointer::default() };
        Self {
            _depth: depth,
            _holds: entries,
            hold: (0..entries).map(|_| Hold::default()).collect(),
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
        self.fill_place.next = 0.into();
        self.start_place.next = 0.into();
        for n in 0..self._depth {
            self.entry[n].clk.next = self.clk.val();
            Scan::link(&mut self.scan, &mut self.entry[n].scan);
            self.entry[n].fills.next = self.fill_pointer.passed.val().get_bit(n);
            self.entry[n].compares.next = self.scan.active.val() && !(self.is_ours.val() && self.scan.writes.val());
            if self.entry[n].conflicts.val() {
                self.hits.next = self.hits.val() | (bits::<32>(1) << n.to_bits::<8>());
            }
            if self.fill_pointer.at.val().get_bit(n) {
                self.fill_place.next = self.fill_place.val() | n.to_bits::<4>();
            }
            if self.start_pointer.at.val().get_bit(n) {
                self.start_place.next = self.start_place.val() | n.to_bits::<4>();
            }
        }
        self.conflicts.next = (self.hits.val() & self.used.q.val()) << self.first_entry.val();
        self.live.next = self.used.q.val() << self.first_entry.val();

        self.blockers.next = 0.into();
        for n in 0..self._holds {
            self.hold[n].clk.next = self.clk.val();
            self.hold[n].rst.next = self.rst.val();
            self.hold[n].is_unfinished.next = self.unfinished.val().get_bit(n);
            self.hold[n].meets.next = self.fill_pointer.steps.val() && self.scan.blockers.val().get_bit(n);
            self.hold[n].fill_place.next = self.fill_place.val();
            self.hold[n].start_place.next = self.start_place.val();
            if self.hold[n].blocks.val() {
                self.blockers.next = self.blockers.val() | (bits::<32>(1) << n.to_bits::<8>());
            }
        }
        self.blocked.next = self.blockers.val().any();
        self.next_job.next = self.start_pointer.at.val() & self.used.q.val() & !self.started.q.val();
        self.is_free.d.next = self.next_job.val().any() && !self.blocked.val() && !self.start.val();
        self.can_start.next = self.is_free.q.val();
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
