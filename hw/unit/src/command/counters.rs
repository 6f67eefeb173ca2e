//! COUNTER: eight event counters and a snapshot of them.

use documented::Documented;
use rust_hdl::prelude::*;
use warpmesh_hdl::{Bundle, Module, Net, Ports};
use warpmesh_isa::Opcode;
use warpmesh_isa::fields::counter;
use warpmesh_isa::map::event;

use crate::control::{Code, Wired};
use crate::dma::load::LoadEngine;
use crate::dma::store::StoreEngine;
use crate::hazard::Tracker;
use crate::job::{Command, Count, Cursor, Word};
use crate::queue::up_down_counter;

const COUNTERS: usize = 1 << counter::INDEX.width;

/// What the engines did in one cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Activity {
    pub loading: Bit,
    pub executing: Bit,
    pub storing: Bit,
    pub loads_queued: Count,
    pub executes_queued: Count,
    pub stores_queued: Count,
    pub bytes_read: Cursor,
    pub bytes_written: Cursor,
    pub reads_outstanding: Bits<16>,
    pub writes_outstanding: Bits<16>,
}

/// One counter with its snapshot. In each cycle it counts, adds or copies what it is bound to, and it wraps.
#[derive(Default, Documented, LogicBlock)]
struct Counter {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    activity: Signal<In, Activity>,
    operands: Signal<In, Bits<128>>,
    /// A COUNTER command arrives, and whether it names this counter.
    accessed: Signal<In, Bit>,
    named: Signal<In, Bit>,
    live: Signal<Out, Word>,
    kept: Signal<Out, Word>,
    count: DFF<Word>,
    snapshot: DFF<Word>,
    bound: DFF<Bits<6>>,
    is_level: DFF<Bit>,
    now: Signal<Local, Activity>,
    /// The bound event names exactly the engines that are working.
    happens: Signal<Local, Bit>,
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, count, snapshot, bound, is_level);
        self.now.next = self.activity.val();
        self.live.next = self.count.q.val();
        self.kept.next = self.snapshot.q.val();

        if self.now.val().loading && self.now.val().storing && self.now.val().executing {
            self.happens.next = self.bound.q.val() == event::ALL_THREE.to_bits();
        } else if self.now.val().loading && self.now.val().storing {
            self.happens.next = self.bound.q.val() == event::LOAD_AND_STORE.to_bits();
        } else if self.now.val().loading && self.now.val().executing {
            self.happens.next = self.bound.q.val() == event::LOAD_AND_EXECUTE.to_bits();
        } else if self.now.val().storing && self.now.val().executing {
            self.happens.next = self.bound.q.val() == event::STORE_AND_EXECUTE.to_bits();
        } else {
            self.happens.next = (self.now.val().loading && self.bound.q.val() == event::ONLY_LOAD.to_bits())
                || (self.now.val().storing && self.bound.q.val() == event::ONLY_STORE.to_bits())
                || (self.now.val().executing && self.bound.q.val() == event::ONLY_EXECUTE.to_bits());
        }

        if !self.is_level.q.val() {
            self.count.d.next = self.count.q.val()
                + (self.happens.val()
                    || (self.now.val().loading && self.bound.q.val() == event::LOAD_ACTIVE.to_bits())
                    || (self.now.val().storing && self.bound.q.val() == event::STORE_ACTIVE.to_bits())
                    || (self.now.val().executing && self.bound.q.val() == event::EXECUTE_ACTIVE.to_bits()));
        } else if self.bound.q.val() == event::LOADS_QUEUED.to_bits() {
            self.count.d.next = bit_cast::<32, _>(self.now.val().loads_queued);
        } else if self.bound.q.val() == event::STORES_QUEUED.to_bits() {
            self.count.d.next = bit_cast::<32, _>(self.now.val().stores_queued);
        } else if self.bound.q.val() == event::EXECUTES_QUEUED.to_bits() {
            self.count.d.next = bit_cast::<32, _>(self.now.val().executes_queued);
        } else if self.bound.q.val() == event::BYTES_READ.to_bits() {
            self.count.d.next = self.count.q.val() + bit_cast::<32, _>(self.now.val().bytes_read);
        } else if self.bound.q.val() == event::BYTES_WRITTEN.to_bits() {
            self.count.d.next = self.count.q.val() + bit_cast::<32, _>(self.now.val().bytes_written);
        } else if self.bound.q.val() == event::READ_LATENCY.to_bits() {
            self.count.d.next = self.count.q.val() + bit_cast::<32, _>(self.now.val().reads_outstanding);
        } else if self.bound.q.val() == event::WRITE_LATENCY.to_bits() {
            self.count.d.next = self.count.q.val() + bit_cast::<32, _>(self.now.val().writes_outstanding);
        }

        if self.accessed.val() {
            if self.operands.val().get_bit(counter::RESET.lsb) {
                self.count.d.next = 0.into();
            }
            if self.operands.val().get_bit(counter::TAKE_SNAPSHOT.lsb) {
                self.snapshot.d.next = self.count.q.val();
            }
            if self.named.val() && self.operands.val().get_bit(counter::BIND.lsb) {
                self.count.d.next = 0.into();
                self.bound.d.next = self.operands.val().get_bits::<6>(counter::EVENT.lsb);
                self.is_level.d.next = self.operands.val().get_bit(counter::LEVEL.lsb);
            }
        }
        if self.rst.val() {
            self.count.d.next = 0.into();
            self.bound.d.next = 0.into();
            self.is_level.d.next = false;
        }
    }
}

/// Acts on a COUNTER command as it enters the command queue, so without waiting for older commands. `result` holds the
/// value from before the command, from the next cycle on. It never stalls.
///
/// Cost: two 32-bit registers and an adder for each counter.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Counters {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub entering_valid: Signal<In, Bit>,
    pub entering_data: Signal<In, Command>,
    pub activity: Signal<In, Activity>,
    pub result: Signal<Out, Word>,
    counter: [Counter; COUNTERS],
    answer: DFF<Word>,
    reads_snapshot: DFF<Bit>,
    operands: Signal<Local, Bits<128>>,
    accessed: Signal<Local, Bit>,
}

impl Logic for Counters {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, answer, reads_snapshot);
        self.result.next = self.answer.q.val();
        self.operands.next = self.entering_data.val().operands;
        self.accessed.next = self.entering_valid.val() && self.entering_data.val().number == Opcode::Counter.to_bits();
        for n in 0..COUNTERS {
            self.counter[n].clk.next = self.clk.val();
            self.counter[n].rst.next = self.rst.val();
            self.counter[n].activity.next = self.activity.val();
            self.counter[n].operands.next = self.operands.val();
            self.counter[n].accessed.next = self.accessed.val();
            self.counter[n].named.next = self.operands.val().get_bits::<3>(counter::INDEX.lsb).index() == n;
            if self.accessed.val() && self.counter[n].named.val() {
                self.answer.d.next = self.counter[n].live.val();
                if self.reads_snapshot.q.val() {
                    self.answer.d.next = self.counter[n].kept.val();
                }
            }
        }
        if self.accessed.val() {
            if self.operands.val().get_bit(counter::RESET.lsb)
                || self.operands.val().get_bit(counter::LEAVE_SNAPSHOT.lsb)
            {
                self.reads_snapshot.d.next = false;
            } else if self.operands.val().get_bit(counter::TAKE_SNAPSHOT.lsb) {
                self.reads_snapshot.d.next = true;
            }
        }
        if self.rst.val() {
            self.answer.d.next = 0.into();
            self.reads_snapshot.d.next = false;
        }
    }
}

/// Adds the counters to the top module, beside the instances that they watch, and returns their result.
pub fn add(m: &mut Module, entering: &Bundle, tracker: &Tracker, load: &LoadEngine, store: &StoreEngine) -> Net {
    let fires = |axi: &Bundle, channel: &str| &axi[&format!("{channel}valid")] & &axi[&format!("{channel}ready")];
    let answered = fires(&load.m_axi, "r") & &load.m_axi["rlast"];
    let reads = up_down_counter(m, "reads_outstanding", 16, fires(&load.m_axi, "ar"), answered);
    let writes = up_down_counter(m, "writes_outstanding", 16, fires(&store.m_axi, "aw"), fires(&store.m_axi, "b"));
    let activity = Net::record([
        ("loading", tracker.load.running.clone()),
        ("executing", tracker.execute.running.clone()),
        ("storing", tracker.store.running.clone()),
        ("loads_queued", tracker.load.jobs.clone()),
        ("executes_queued", tracker.execute.jobs.clone()),
        ("stores_queued", tracker.store.jobs.clone()),
        ("bytes_read", load.bytes.clone()),
        ("bytes_written", store.bytes.clone()),
        ("reads_outstanding", reads),
        ("writes_outstanding", writes),
    ]);
    let counters = Counters::default().instance(m, "counters");
    let activity = m.reg_reset("activity", activity);
    m.drive(&counters.activity, activity);
    m.join(entering, &counters.bundle().group("entering"));
    counters.result
}
