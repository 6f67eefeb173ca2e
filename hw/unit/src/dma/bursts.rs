//! From matrix rows to AXI bursts.

use rust_hdl::prelude::*;
use warpmesh_isa::Config;

use crate::control::Fixed;
use crate::job::{Count, Transfer, Word};
use crate::shape::Shape;
use crate::stream::{Sink, Source};

/// No AXI burst may cross a multiple of this many bytes.
const AXI_PAGE_BYTES: u32 = 4096;
const AXI_MAX_BEATS: u32 = 256;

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

/// Covers each row with as few bursts as AXI allows, one a cycle. A row that does not touch main memory gets none.
/// The first is offered a cycle after its row is taken, and the next row is taken as the last leaves.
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
    beat_mask: Signal<Local, Word>,
    next_page: Signal<Local, Word>,
    burst_last: Signal<Local, Word>,
    length: Signal<Local, Word>,
    bytes: Signal<Local, Word>,
}

impl BurstSplitter {
    pub fn new(config: &Config) -> Self {
        let page = AXI_PAGE_BYTES.min(AXI_MAX_BEATS * config.axi_bytes);
        Self { shape: Shape::new(config), page_mask: Fixed::new((page - 1).to_bits()), ..Self::default() }
    }
}

impl Logic for BurstSplitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, active, first, last, ends_row, ends_job);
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
        self.next_page.next = (self.first.q.val() | self.page_mask.val()) + 1;
        if !self.active.q.val() || self.bursts.ready.val() {
            if !self.active.q.val() || self.ends_row.q.val() {
                self.active.d.next = self.rows.valid.val() && !self.rows.data.val().local_only;
                self.first.d.next = self.rows.data.val().address;
                self.last.d.next = self.rows.data.val().address + self.bytes.val() - 1;
                self.ends_row.d.next = (self.rows.data.val().address & self.page_mask.val()) + self.bytes.val()
                    <= self.page_mask.val() + 1;
                self.ends_job.d.next = self.rows.data.val().ends_job;
            } else {
                self.first.d.next = self.next_page.val();
                self.ends_row.d.next = self.next_page.val() == (self.last.q.val() & !self.page_mask.val());
            }
        }
        if self.rst.val() {
            self.active.d.next = false;
        }
    }
}
