//! From segments to beats: the store engine's window, and the W channel.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Memory, Module, Net};

use super::bursts::Burst;
use super::segments::Placement;
use super::window::Window;
use crate::job::{Count, Cursor};
use crate::memory::{first_elements, masked};
use crate::permute::rotate_up;
use crate::shape::{Shape, Widths};
use crate::stream::Sink;

/// Admits segments while the window has space, and sends each beat once no later segment can add to it. It can
/// do both in every cycle. When W stalls, the window fills and then `segments` waits.
///
/// A segment is written with whatever follows it, to the length of a chunk. Those bytes are overwritten later, or fall
/// outside the strobes.
#[derive(Default, Documented, LogicBlock, Shaped, Wired)]
pub struct Packer {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub segments: Sink<Placement>,
    pub bursts: Sink<Burst>,
    /// The bytes `first_byte..=last_byte` of the beat at `beat_position` go to the W channel's registers.
    pub sends: Signal<Out, Bit>,
    pub beat_position: Signal<Out, Cursor>,
    pub first_byte: Signal<Out, Count>,
    pub last_byte: Signal<Out, Count>,
    pub beat_valid: Signal<Out, Bit>,
    pub beat_ready: Signal<In, Bit>,
    pub beat_last: Signal<Out, Bit>,
    shape: Shape,
    complete: DFF<Cursor>,
    sent: DFF<Cursor>,
    beat: DFF<Bits<8>>,
    offered: DFF<Bit>,
    offered_last: DFF<Bit>,
    /// No two cursors are twice the window apart, so only these bits need comparing.
    wrap_mask: Signal<Local, Cursor>,
    chunk_mask: Signal<Local, Cursor>,
    /// From the chunk that is being sent to the one where the segment starts.
    lead: Signal<Local, Cursor>,
    ends_burst: Signal<Local, Bit>,
}

impl Logic for Packer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, complete, sent, beat, offered, offered_last);
        self.wrap_mask.next = (self.shape.window_bytes.val() << 1) - 1;
        self.chunk_mask.next = self.wrap_mask.val() & !(self.shape.chunk_bytes.val() - 1);
        self.lead.next =
            (self.segments.data.val().first & self.chunk_mask.val()) - (self.sent.q.val() & self.chunk_mask.val());
        self.segments.ready.next = (self.lead.val() & self.chunk_mask.val())
            <= self.shape.window_bytes.val() - (self.shape.chunk_bytes.val() << 1);
        if self.segments.valid.val() && self.segments.ready.val() {
            self.complete.d.next = self.segments.data.val().settled;
        }

        self.beat_position.next = self.sent.q.val();
        self.beat_valid.next = self.offered.q.val();
        self.beat_last.next = self.offered_last.q.val();
        self.ends_burst.next = self.beat.q.val() == self.bursts.data.val().length;
        self.sends.next = self.bursts.valid.val()
            && ((self.complete.q.val() ^ self.sent.q.val()) & self.wrap_mask.val()).any()
            && (!self.offered.q.val() || self.beat_ready.val());
        self.bursts.ready.next = self.sends.val() && self.ends_burst.val();
        self.first_byte.next = 0.into();
        if !self.beat.q.val().any() {
            self.first_byte.next = self.bursts.data.val().first_byte;
        }
        self.last_byte.next = bit_cast::<8, _>(self.shape.bus_bytes.val()) - 1;
        if self.ends_burst.val() {
            self.last_byte.next = self.bursts.data.val().last_byte;
        }

        if self.sends.val() {
            self.sent.d.next = self.sent.q.val() + self.shape.bus_bytes.val();
            self.offered.d.next = true;
            self.offered_last.d.next = self.ends_burst.val();
            self.beat.d.next = self.beat.q.val() + 1;
            if self.ends_burst.val() {
                self.beat.d.next = 0.into();
            }
        } else if self.beat_ready.val() {
            self.offered.d.next = false;
        }

        if self.rst.val() {
            self.complete.d.next = 0.into();
            self.sent.d.next = 0.into();
            self.beat.d.next = 0.into();
            self.offered.d.next = false;
            self.offered_last.d.next = false;
        }
    }
}

/// Adds the window and the W channel, whose outputs are all registers. When the [`Packer`] `packs`, `data` is written
/// from `position` on.
///
/// Cost: a [`Window`], and a rotator as wide as a chunk.
pub fn window(m: &mut Module, widths: &Widths, packer: &PackerPorts, packs: &Net, position: &Net, data: &Net) {
    let window = Window::new(m, widths);
    let unrotated = m.wire("unrotated", data.resize(widths.chunk));
    let rotated = rotate_up(m, "rotated", &unrotated, &window.lane(position));
    for ((lane, address), byte) in window.run(m, position).zip(rotated.lanes(8)) {
        m.write(lane, packs, address, &byte);
    }

    let chunk = window.chunk(&packer.beat_position);
    let read = |lanes: &[Memory]| Net::from_lanes(lanes.iter().map(|lane| lane.read(&chunk)));
    let beats: Vec<_> = window.lanes.chunks(widths.bus / 8).map(read).collect();
    let bytes = widths.bus / 8;
    let up_to_last = !(!Net::literal(1, bytes) << &packer.last_byte);
    let strobe = m.wire("strobe", up_to_last & !first_elements(&packer.first_byte, bytes));
    let beat = m.wire("beat", window.beat(&packer.beat_position).map_or(beats[0].clone(), |it| it.select(&beats)));
    for (name, value) in [("wdata", masked(&beat, &strobe)), ("wstrb", strobe)] {
        let register = m.state_reset(name, value.width());
        m.update(&register, &packer.sends, value);
        m.output(&format!("m_axi_{name}"), register);
    }
    m.output("m_axi_wlast", &packer.beat_last);
    m.output("m_axi_wvalid", &packer.beat_valid);
    let ready = m.input("m_axi_wready", 1);
    m.drive(&packer.beat_ready, ready);
}
