//! Finds a new job's blockers.

use rust_hdl::prelude::*;

use super::scoreboard::Entries;
use crate::job::{Footprint, Queue, Row};
use crate::shape::Shape;
use crate::stream::Sink;

/// Which of the job's ranges the scoreboards are shown, between taking the job and entering it.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Phase {
    Idle,
    Writes,
    ReadsA,
    ReadsB,
    ReadsD,
    Enter,
}

/// Shows the scoreboards one range of a job's rows in each cycle, gathers their conflicts, and enters the job in its
/// own when that has room. A load takes three cycles, a store four and a product six.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Scanner {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub jobs: Sink<Footprint>,
    pub scan_job: Signal<Out, Footprint>,
    pub scan_active: Signal<Out, Bit>,
    pub scan_writes: Signal<Out, Bit>,
    pub scan_first: Signal<Out, Row>,
    pub scan_end: Signal<Out, Row>,
    pub scan_enter: Signal<Out, Bit>,
    pub scan_blockers: Signal<Out, Entries>,
    pub conflicts: Signal<In, Entries>,
    pub unfinished: Signal<In, Entries>,
    pub has_room: Signal<In, Bit>,
    pub holding: Signal<Out, Bit>,
    shape: Shape,
    phase: DFF<Phase>,
    job: DFF<Footprint>,
    row_first: DFF<Row>,
    row_end: DFF<Row>,
    blockers: DFF<Entries>,
}

impl Logic for Scanner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, phase, job, row_first, row_end, blockers);
        self.holding.next = self.phase.q.val() != Phase::Idle;
        self.scan_job.next = self.job.q.val();
        self.scan_active.next = self.holding.val() && self.phase.q.val() != Phase::Enter;
        self.scan_writes.next = self.phase.q.val() == Phase::Writes;
        self.scan_first.next = self.row_first.q.val();
        self.scan_end.next = self.row_end.q.val();
        self.scan_enter.next = self.phase.q.val() == Phase::Enter && self.has_room.val();
        self.scan_blockers.next = self.blockers.q.val();
        self.jobs.ready.next = !self.holding.val();

        self.blockers.d.next = (self.blockers.q.val() | self.conflicts.val()) & self.unfinished.val();
        match self.phase.q.val() {
            Phase::Writes => {
                self.row_first.d.next = self.job.q.val().a_first;
                self.row_end.d.next = self.job.q.val().a_end;
                self.phase.d.next = Phase::ReadsA;
                if self.job.q.val().queue == Queue::Load {
                    self.phase.d.next = Phase::Enter;
                } else if self.job.q.val().queue == Queue::Loop {
                    self.blockers.d.next = self.unfinished.val();
                    self.phase.d.next = Phase::Enter;
                }
            }
            Phase::ReadsA => {
                self.row_first.d.next = self.job.q.val().b_first;
                self.row_end.d.next = self.job.q.val().b_end;
                self.phase.d.next = Phase::ReadsB;
                if self.job.q.val().queue == Queue::Store {
                    self.phase.d.next = Phase::Enter;
                }
            }
            Phase::ReadsB => {
                self.row_first.d.next = self.job.q.val().d_first;
                self.row_end.d.next = self.job.q.val().d_end;
                self.phase.d.next = Phase::ReadsD;
            }
            Phase::ReadsD => self.phase.d.next = Phase::Enter,
            _ => {
                if self.scan_enter.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }

        if self.jobs.valid.val() && self.jobs.ready.val() {
            self.job.d.next.queue = self.jobs.data.val().queue;
            self.job.d.next.write_first = self.jobs.data.val().write_first & self.shape.row_mask.val();
            self.job.d.next.write_end = self.jobs.data.val().write_end & self.shape.row_mask.val();
            self.job.d.next.a_first = self.jobs.data.val().a_first & self.shape.row_mask.val();
            self.job.d.next.a_end = self.jobs.data.val().a_end & self.shape.row_mask.val();
            self.job.d.next.b_first = self.jobs.data.val().b_first & self.shape.row_mask.val();
            self.job.d.next.b_end = self.jobs.data.val().b_end & self.shape.row_mask.val();
            self.job.d.next.d_first = self.jobs.data.val().d_first & self.shape.row_mask.val();
            self.job.d.next.d_end = self.jobs.data.val().d_end & self.shape.row_mask.val();
            self.row_first.d.next = self.jobs.data.val().write_first & self.shape.row_mask.val();
            self.row_end.d.next = self.jobs.data.val().write_end & self.shape.row_mask.val();
            self.blockers.d.next = 0.into();
            self.phase.d.next = Phase::Writes;
        }
        if self.rst.val() {
            self.phase.d.next = Phase::Idle;
        }
    }
}
