//! The one order in main memory that the unit keeps: a loop's loads see what earlier MVOUTs have stored.

use rust_hdl::prelude::*;

use crate::job::{Count, Footprint, Queue};
use crate::stream::{Sink, Source};

/// Holds a loop's load back, and with it all later jobs, until every earlier MVOUT has finished. Other jobs pass within
/// the cycle. Stores finish in order, so counting them is enough, and no address is compared.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct LoadGate {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub decoded: Sink<Footprint>,
    /// The command that the job comes from.
    pub is_of_loop: Signal<In, Bit>,
    pub is_of_mvout: Signal<In, Bit>,
    pub jobs: Source<Footprint>,
    pub store_done: Signal<In, Bit>,
    /// The unfinished stores, and those of them up to the latest MVOUT.
    stores: DFF<Count>,
    awaited: DFF<Count>,
    is_open: Signal<Local, Bit>,
    passes_store: Signal<Local, Bit>,
    stores_after: Signal<Local, Count>,
}

impl Logic for LoadGate {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, stores, awaited);
        self.is_open.next =
            !(self.is_of_loop.val() && self.decoded.data.val().queue == Queue::Load && self.awaited.q.val().any());
        self.jobs.valid.next = self.decoded.valid.val() && self.is_open.val();
        self.jobs.data.next = self.decoded.data.val();
        self.decoded.ready.next = self.jobs.ready.val() && self.is_open.val();

        self.passes_store.next =
            self.decoded.valid.val() && self.jobs.ready.val() && self.decoded.data.val().queue == Queue::Store;
        self.stores_after.next = self.stores.q.val() + self.passes_store.val();
        if self.store_done.val() {
            self.stores_after.next = self.stores_after.val() - 1;
        }
        self.stores.d.next = self.stores_after.val();
        if self.passes_store.val() && self.is_of_mvout.val() {
            self.awaited.d.next = self.stores_after.val();
        } else if self.store_done.val() && self.awaited.q.val().any() {
            self.awaited.d.next = self.awaited.q.val() - 1;
        }
        if self.rst.val() {
            self.stores.d.next = 0.into();
            self.awaited.d.next = 0.into();
        }
    }
}
