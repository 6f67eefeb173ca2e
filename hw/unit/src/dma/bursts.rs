//! From matrix rows to AXI bursts.

use rust_hdl::prelude::*;
use warpmesh_isa::Config;

use crate::control::Fixed;
use crate::job::{Count, Transfer, Word};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// One INCR burst of whole beats.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Burst {
    /// Aligned to the bus.
    pub address: Word,
    /// Beats, less one.
    pub length: Bits<8>,
    /// The first byte wanted in the first beat, and the last in the last beat.
    pub first_byte: Count,
    pub last_byte: Count,
    pub ends_job: Bit,
}

/// Covers each row with bursts, one a cycle, of which none leaves its page. A row that does not touch main memory gets
/// none. The first is offered a cycle after its row is taken, and the next row is taken as the last leaves.
///
/// A row that is continued leaves the beat that it does not fill to the next, so it too may get no burst.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct BurstSplitter {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub rows: Sink<Transfer>,
    pub bursts: Source<Burst>,
    shape: Shape,
    /// The address bits that may change within a burst.
    page_mask: Fixed<Word>,
    active: DFF<Bit>,
    /// The first and last bytes of what is left of the row.
    first: DFF<Word>,
    last: DFF<Word>,
    /// They lie in one page.
    ends_row: DFF<Bit>,
    ends_job: DFF<Bit>,
    /// The next row continues the last, and its first beat is wanted from this byte on.
    continues: DFF<Bit>,
    left_over: DFF<Word>,
    beat_mask: Signal<Local, Word>,
    next_page: Signal<Local, Word>,
    burst_last: Signal<Local, Word>,
    length: Signal<Local, Word>,
    // Of the row that is offered.
    bytes: Signal<Local, Word>,
    first_byte: Signal<Local, Word>,
    /// From its first byte to some byte of its last beat.
    reach: Signal<Local, Word>,
    has_beat: Signal<Local, Bit>,
}

impl BurstSplitter {
    pub fn new(config: &Config) -> Self {
        let page = config.burst_boundary();
        Self { shape: Shape::new(config), page_mask: Fixed::new((page - 1).to_bits()), ..Self::default() }
    }
}

impl Logic for BurstSplitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, first, last, ends_row, ends_job, continues, left_over);
        self.beat_mask.next = bit_cast::<32, _>(self.shape.bus_bytes.val() - 1);
        self.burst_last.next = self.page_mask.val();
        if self.ends_row.q.val() {
            self.burst_last.next = self.last.q.val() & self.page_mask.val();
        }
        self.length.next = (self.burst_last.val() >> self.shape.bus_log.val())
            - ((self.first.q.val() & self.page_mask.val()) >> self.shape.bus_log.val());

        self.bursts.valid.next = self.active.q.val();
        self.bursts.data.next.address = self.first.q.val() & !self.beat_mask.val();
        self.bursts.data.next.length = bit_cast::<8, _>(self.length.val());
        self.bursts.data.next.first_byte =
            bit_cast::<8, _>(self.first.q.val()) & bit_cast::<8, _>(self.beat_mask.val());
        self.bursts.data.next.last_byte =
            bit_cast::<8, _>(self.burst_last.val()) & bit_cast::<8, _>(self.beat_mask.val());
        self.bursts.data.next.ends_job = self.ends_job.q.val() && self.ends_row.q.val();
        self.rows.ready.next = !self.active.q.val() || (self.bursts.ready.val() && self.ends_row.q.val());

        self.bytes.next = bit_cast::<32, _>(self.rows.data.val().columns) << self.shape.element_log.val();
        if self.rows.data.val().wide {
            self.bytes.next = bit_cast::<32, _>(self.rows.data.val().columns) << self.shape.sum_log.val();
        }
        self.first_byte.next = self.rows.data.val().address & self.beat_mask.val();
        if self.continues.q.val() {
            self.first_byte.next = self.left_over.q.val() & self.beat_mask.val();
        }
        self.reach.next = self.bytes.val() - 1;
        self.has_beat.next = true;
        if self.rows.data.val().is_continued {
            self.reach.next = self.bytes.val() - bit_cast::<32, _>(self.shape.bus_bytes.val());
            self.has_beat.next = self.bytes.val() > (!self.rows.data.val().address & self.beat_mask.val());
        }
        if self.rows.valid.val() && self.rows.ready.val() {
            self.continues.d.next = self.rows.data.val().is_continued;
            self.left_over.d.next = self.first_byte.val();
            if self.has_beat.val() {
                self.left_over.d.next = 0.into();
            }
        }

        self.next_page.next = (self.first.q.val() | self.page_mask.val()) + 1;
        if !self.active.q.val() || self.bursts.ready.val() {
            if !self.active.q.val() || self.ends_row.q.val() {
                self.active.d.next = self.rows.valid.val() && !self.rows.data.val().local_only && self.has_beat.val();
                self.first.d.next = (self.rows.data.val().address & !self.beat_mask.val()) | self.first_byte.val();
                self.last.d.next = self.rows.data.val().address + self.reach.val();
                if self.rows.data.val().is_continued {
                    self.last.d.next = (self.rows.data.val().address + self.reach.val()) | self.beat_mask.val();
                }
                self.ends_row.d.next =
                    (self.rows.data.val().address & self.page_mask.val()) + self.reach.val() < self.page_mask.val() + 1;
                self.ends_job.d.next = self.rows.data.val().ends_job;
            } else {
                self.first.d.next = self.next_page.val();
                self.ends_row.d.next = self.next_page.val() == (self.last.q.val() & !self.page_mask.val());
            }
        }
        if self.rst.val() {
            self.active.d.next = false;
            self.continues.d.next = false;
        }
    }
}
