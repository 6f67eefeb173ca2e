//! A master on the unit's AXI4-Lite port. Each of the five channels stalls at random, and requests overlap.

use std::collections::VecDeque;

use warpmesh_cosim::{Handle, Response, Simulation};
use warpmesh_isa::map::register;

/// The strobes of a write of all four bytes.
pub const WHOLE_WORD: u64 = 0b1111;

/// Cycles for which a read may go unanswered. A write may wait for as long as the unit is busy.
const PATIENCE: u32 = 200;

#[derive(Clone, Copy)]
pub struct Write {
    pub offset: u32,
    pub value: u32,
    pub strobe: u64,
}

/// What the port did in one cycle.
#[derive(Default)]
pub struct Events {
    /// A write was answered, as it should have been.
    pub written: Option<Write>,
    /// A read of this offset was taken.
    pub asked: Option<u32>,
    /// The oldest read was answered with this.
    pub answer: Option<u32>,
}

struct Channel {
    valid: Handle,
    ready: Handle,
    payload: Vec<Handle>,
    /// For requests: those not yet taken, of which the first may be on offer.
    waiting: VecDeque<Vec<u64>>,
    /// What was on the channel in the last cycle and did not move.
    held: Option<Vec<u64>>,
    transfers: usize,
}

impl Channel {
    fn find(sim: &Simulation, name: &str, payload: &[&str]) -> Self {
        let port = |signal: &&str| sim.port(&format!("s_axil_{name}{signal}"));
        let (valid, ready, payload) = (port(&"valid"), port(&"ready"), payload.iter().map(port).collect());
        Self { valid, ready, payload, waiting: VecDeque::new(), held: None, transfers: 0 }
    }

    /// Offers the oldest request, or else noise that is not valid.
    fn offer(&self, sim: &mut Simulation, random: &mut fastrand::Rng) {
        let offered = self.waiting.front().filter(|_| self.held.is_some() || random.bool());
        sim.set(self.valid, offered.is_some().into());
        for (index, &port) in self.payload.iter().enumerate() {
            let noise = random.u64(..1 << sim.width(port));
            sim.set(port, offered.map_or(noise, |request| request[index]));
        }
    }

    /// The payload, if it moves in this cycle.
    fn sample(&mut self, sim: &Simulation) -> Result<Option<Vec<u64>>, String> {
        let offered = sim.is_high(self.valid).then(|| self.payload.iter().map(|&port| sim.get(port)).collect());
        if self.held.take().is_some_and(|held| offered != Some(held)) {
            return Err("an answer on AXI4-Lite changed before it was taken".into());
        }
        if offered.is_none() || !sim.is_high(self.ready) {
            self.held = offered;
            return Ok(None);
        }
        self.waiting.pop_front();
        self.transfers += 1;
        Ok(offered)
    }
}

pub struct Host {
    aw: Channel,
    w: Channel,
    b: Channel,
    ar: Channel,
    r: Channel,
    /// Writes that have not been answered.
    pub writes: VecDeque<Write>,
    reads: usize,
    read_waited: u32,
}

impl Host {
    pub fn new(sim: &Simulation) -> Self {
        let [aw, ar] = ["aw", "ar"].map(|name| Channel::find(sim, name, &["addr"]));
        let (w, r) = (Channel::find(sim, "w", &["data", "strb"]), Channel::find(sim, "r", &["data", "resp"]));
        Self { aw, w, b: Channel::find(sim, "b", &["resp"]), ar, r, writes: VecDeque::new(), reads: 0, read_waited: 0 }
    }

    /// Its address is that of its first byte.
    pub fn write(&mut self, write: Write) {
        self.aw.waiting.push_back(vec![(write.offset + write.strobe.trailing_zeros() % 4).into()]);
        self.w.waiting.push_back(vec![write.value.into(), write.strobe]);
        self.writes.push_back(write);
    }

    pub fn read(&mut self, address: u32) {
        self.ar.waiting.push_back(vec![address.into()]);
        self.reads += 1;
    }

    /// The offset of the word that the unit will read next.
    pub fn next_read(&self) -> Option<u32> {
        self.ar.waiting.front().map(|request| request[0] as u32 & !3)
    }

    pub fn drive(&self, sim: &mut Simulation, random: &mut fastrand::Rng) {
        [&self.aw, &self.w, &self.ar].iter().for_each(|channel| channel.offer(sim, random));
        // Short stalls and long ones, behind which the next request has to wait.
        let odds = if sim.cycle() % 256 < 64 { 8 } else { 2 };
        sim.set(self.b.ready, (random.u32(..odds) == 0).into()).set(self.r.ready, (random.u32(..odds) == 0).into());
    }

    /// Sees the ports just before the clock's edge.
    pub fn sample(&mut self, sim: &Simulation) -> Result<Events, String> {
        let early_write = sim.is_high(self.b.valid) && self.b.transfers == self.aw.transfers.min(self.w.transfers);
        if early_write || (sim.is_high(self.r.valid) && self.r.transfers == self.ar.transfers) {
            return Err("AXI4-Lite answered before it was asked".into());
        }
        let mut events =
            Events { asked: self.ar.sample(sim)?.map(|request| request[0] as u32 & !3), ..Events::default() };
        self.aw.sample(sim)?;
        self.w.sample(sim)?;
        if let Some(response) = self.b.sample(sim)? {
            events.written = self.writes.pop_front();
            let is_part_of_word = |it: Write| it.offset == register::CISC && (1..WHOLE_WORD).contains(&it.strobe);
            let is_refused = events.written.is_some_and(is_part_of_word);
            expect_response(response[0], if is_refused { Response::SlaveError } else { Response::Okay })?;
        }
        if let Some(response) = self.r.sample(sim)? {
            expect_response(response[1], Response::Okay)?;
            (events.answer, self.reads, self.read_waited) = (Some(response[0] as u32), self.reads - 1, 0);
        }
        self.read_waited += u32::from(self.reads > 0);
        if self.read_waited > PATIENCE { Err("a read on AXI4-Lite is never answered".into()) } else { Ok(events) }
    }
}

fn expect_response(found: u64, expected: Response) -> Result<(), String> {
    let expected = expected as u64;
    if found == expected { Ok(()) } else { Err(format!("AXI4-Lite responded with {found} instead of {expected}")) }
}
