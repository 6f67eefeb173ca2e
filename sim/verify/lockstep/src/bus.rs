//! Follows the unit's AXI port: which beats have moved, and what is outstanding.

use std::collections::VecDeque;

use warpmesh_cosim::{Direction, Handle, Response, Simulation};

use crate::log::{Access, Log};

const SLVERR: u64 = Response::SlaveError as u64;
const DECERR: u64 = Response::DecodeError as u64;

/// One channel in one cycle.
#[derive(Clone, Copy, Default)]
pub struct Handshake {
    pub valid: bool,
    ready: bool,
}

impl Handshake {
    pub fn moves(self) -> bool {
        self.valid && self.ready
    }

    pub fn waits(self) -> bool {
        self.valid && !self.ready
    }
}

/// The port in one cycle. The counts are those before the cycle's transfers.
#[derive(Clone, Copy, Default)]
pub struct Bus {
    pub ar: Handshake,
    pub r: Handshake,
    pub aw: Handshake,
    pub w: Handshake,
    pub b: Handshake,
    pub beats_to_read: usize,
    pub beats_to_write: usize,
    pub beats_without_address: usize,
    pub unanswered_writes: usize,
    /// The responses that move, indexed by [`Direction`].
    responses: [u64; 2],
}

impl Bus {
    pub fn moves(&self) -> bool {
        self.ar.moves() || self.r.moves() || self.aw.moves() || self.w.moves() || self.b.moves()
    }

    pub fn is_quiet(&self) -> bool {
        let outstanding = self.beats_to_read + self.beats_without_address + self.unanswered_writes;
        outstanding == 0 && !(self.ar.valid || self.aw.valid || self.w.valid)
    }

    /// The error responses that the unit takes, and whether each is DECERR.
    pub fn errors(&self) -> impl Iterator<Item = (Direction, bool)> + use<> {
        let responses = Direction::ALL.into_iter().zip(self.responses);
        responses.filter_map(|(direction, it)| matches!(it, SLVERR | DECERR).then_some((direction, it == DECERR)))
    }
}

struct Channel<const N: usize> {
    valid: Handle,
    ready: Handle,
    payload: [Handle; N],
}

impl<const N: usize> Channel<N> {
    fn find(sim: &Simulation, name: &str, payload: [&str; N]) -> Self {
        let port = |signal: &str| sim.port(&format!("m_axi_{name}{signal}"));
        Self { valid: port("valid"), ready: port("ready"), payload: payload.map(port) }
    }

    fn sample(&self, sim: &Simulation) -> Handshake {
        Handshake { valid: sim.is_high(self.valid), ready: sim.is_high(self.ready) }
    }
}

#[derive(Default)]
struct Outstanding {
    /// The address of each beat that is still to come.
    reads: VecDeque<u32>,
    writes: VecDeque<u32>,
    /// Beats that came before their address, and beats whose burst has not been answered.
    unplaced: VecDeque<Access>,
    unanswered: VecDeque<Access>,
    /// The beats in each write burst that has not been answered.
    bursts: VecDeque<usize>,
}

pub struct BusWatch {
    beat_bytes: u32,
    ar: Channel<2>,
    r: Channel<2>,
    aw: Channel<2>,
    w: Channel<2>,
    b: Channel<1>,
    outstanding: Outstanding,
}

impl BusWatch {
    pub fn new(sim: &Simulation, beat_bytes: u32) -> Self {
        let [ar, aw] = ["ar", "aw"].map(|name| Channel::find(sim, name, ["addr", "len"]));
        let (r, w) = (Channel::find(sim, "r", ["data", "resp"]), Channel::find(sim, "w", ["data", "strb"]));
        Self { beat_bytes, ar, r, aw, w, b: Channel::find(sim, "b", ["resp"]), outstanding: Outstanding::default() }
    }

    /// Logs each beat that is read, and each that is written once it has been answered: only then must it be visible.
    pub fn sample(&mut self, sim: &Simulation, cycle: u64, log: &mut Log) -> Bus {
        let Outstanding { reads, writes, unplaced, unanswered, bursts } = &mut self.outstanding;
        let mut bus = Bus {
            ar: self.ar.sample(sim),
            r: self.r.sample(sim),
            aw: self.aw.sample(sim),
            w: self.w.sample(sim),
            b: self.b.sample(sim),
            beats_to_read: reads.len(),
            beats_to_write: writes.len(),
            beats_without_address: unplaced.len(),
            unanswered_writes: bursts.len(),
            responses: [0; 2],
        };
        let beat_bytes = self.beat_bytes;
        let addresses = |channel: &Channel<2>| {
            let [first, length] = channel.payload.map(|port| sim.get(port) as u32);
            (0..length + 1).map(move |beat| first.wrapping_add(beat * beat_bytes))
        };

        if bus.ar.moves() {
            reads.extend(addresses(&self.ar));
        }
        if bus.r.moves() {
            let ([data, response], address) = (self.r.payload, reads.pop_front().unwrap_or_default());
            log.beats_read.push_back(Access { cycle, address, strobe: 0, data: sim.bytes(data).to_vec() });
            bus.responses[Direction::Read as usize] = sim.get(response);
        }
        if bus.aw.moves() {
            bursts.push_back(addresses(&self.aw).len());
            writes.extend(addresses(&self.aw));
        }
        if bus.w.moves() {
            let [data, strobe] = self.w.payload.map(|port| sim.bytes(port));
            let strobe = strobe.iter().rfold(0, |high, &low| high << 8 | u128::from(low));
            unplaced.push_back(Access { cycle, address: 0, strobe, data: data.to_vec() });
        }
        while let Some(&address) = writes.front()
            && let Some(beat) = unplaced.pop_front()
        {
            writes.pop_front();
            unanswered.push_back(Access { address, ..beat });
        }
        if bus.b.moves() {
            log.beats_written.extend(unanswered.drain(..bursts.pop_front().unwrap_or_default()));
            bus.responses[Direction::Write as usize] = sim.get(self.b.payload[0]);
        }
        bus
    }

    /// Logs the beats that will now never be answered, and forgets the rest.
    pub fn reset(&mut self, log: &mut Log) {
        log.beats_written.extend(std::mem::take(&mut self.outstanding).unanswered);
    }
}
