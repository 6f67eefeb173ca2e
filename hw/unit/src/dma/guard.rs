//! Between the DMA engines and the bus: what a soft reset and the address of a failed read need.

use warpmesh_hdl::{Bundle, Module, Net, ports, width_for};

use super::store::BURSTS_IN_FLIGHT;
use crate::queue::{Fifo, fifo, up_down_counter};

/// The depth of the FIFO in which read bursts wait for their data. It covers the longest `dram_latency`.
const READS_IN_FLIGHT: usize = 1024;
/// The cycles for which the unit's reset must be held, a power of two.
const RESET_CYCLES: usize = 4;

ports! {
    /// The ports of the [`guard`].
    pub struct Guard { dma: Bundle, m_axi: Bundle, sees: Bundle, stop, is_stopping, clears, read_address }
}

/// Passes on `valid` and `ready` of AR, AW and W within the cycle, and follows the bursts that are in flight.
///
/// After `stop`, no new burst is offered, but every one that has been offered on any channel runs to its end. Once all
/// are answered, `clears` resets the engines and all before them. `is_stopping` lasts until that is over, which is for
/// as long as the memory takes: AXI has no way to call a burst back.
///
/// `read_address` is that of the burst whose beat moved in the cycle before. `sees_*` are copies of the bus's signals.
#[docs_const]
pub fn guard() -> Module {
    let mut m = Module::new("guard").documented(GUARD_DOCS);
    let stop = m.input("stop", 1);
    let address = m.input("sees_araddr", u32::BITS as usize);
    let [wlast, rvalid, rready, rlast, bvalid, bready] =
        ["wlast", "rvalid", "rready", "rlast", "bvalid", "bready"].map(|name| m.input(&format!("sees_{name}"), 1));
    let stopping = m.state_reset("stopping", 1);

    let reads = Fifo::from(m.instance("reads", fifo("read_queue", address.layout(), READS_IN_FLIGHT)));
    let ar_starts = gate(&mut m, "ar", !&stopping & &reads.push.ready, Net::flag(true));
    m.drive(&reads.push.valid, ar_starts);
    m.drive(&reads.push.data, address);
    let read_ended = m.reg_reset("read_ended", rvalid & rready & rlast);
    m.drive(&reads.pop.ready, read_ended);
    m.output("read_address", &reads.pop.data);

    // Either of AW and W may run ahead. This is by how many bursts AW does, as a signed number.
    let width = width_for(2 * BURSTS_IN_FLIGHT);
    let [aw_starts, w_starts] = ["aw_starts", "w_starts"].map(|name| m.declare(name, 1));
    let lead = up_down_counter(&mut m, "lead", width, aw_starts.clone(), w_starts.clone());
    let starts = gate(&mut m, "aw", !&stopping | lead.msb(), Net::flag(true));
    m.drive(&aw_starts, starts);
    let starts = gate(&mut m, "w", !&stopping | (lead.any() & !lead.msb()), wlast);
    m.drive(&w_starts, starts);
    let unanswered = up_down_counter(&mut m, "unanswered", width, aw_starts, bvalid & bready);

    let is_quiet = m.wire("is_quiet", !(&reads.occupied | lead.any() | unanswered.any()));
    let (clearing, cycles) = (m.state_reset("clearing", 1), m.state_reset("cycles", width_for(RESET_CYCLES - 1)));
    let ends = m.wire("ends", cycles.all());
    m.update(&cycles, &clearing, &cycles + Net::literal(1, cycles.width()));
    m.update(&clearing, Net::flag(true), &stopping & is_quiet & !&ends);
    m.update(&stopping, &stop | ends, &stop);
    m.output("is_stopping", stopping);
    m.output("clears", clearing);
    m
}

/// Adds the handshake of one channel, on which a burst is first offered only while it `may_start`, and ends with the
/// transfer that `is_last`. Returns whether one starts.
fn gate(m: &mut Module, channel: &str, may_start: Net, is_last: Net) -> Net {
    let (wanted, ready) = (m.input(&format!("dma_{channel}valid"), 1), m.input(&format!("m_axi_{channel}ready"), 1));
    let is_open = m.state_reset(&format!("{channel}_is_open"), 1);
    let passes = m.wire(&format!("{channel}_passes"), &is_open | may_start);
    let valid = m.output(&format!("m_axi_{channel}valid"), wanted & &passes);
    m.output(&format!("dma_{channel}ready"), &ready & passes);
    m.update(&is_open, &valid, !(ready & is_last));
    valid & !is_open
}

impl Guard {
    /// Brings the AXI ports of the `engines` out as the module's own, with the guard in their handshakes.
    pub fn expose(&self, m: &mut Module, engines: [&Bundle; 2]) {
        let (mut inner, mut outer) = (Bundle::default(), Bundle::default());
        for (name, net) in engines.into_iter().flat_map(|it| &it.members) {
            let guarded = self.m_axi.members.iter().find(|it| it.0 == *name);
            inner.members.extend(guarded.map(|_| (name.clone(), net.clone())));
            outer.members.push((name.clone(), guarded.map_or(net, |it| &it.1).clone()));
        }
        m.join(&inner, &self.dma);
        m.expose("m_axi", &outer);
        for (name, copy) in &self.sees.members {
            let signal = m[&format!("m_axi_{name}")].resize(copy.width());
            m.drive(copy, signal);
        }
    }
}
