//! The slave: it makes a request of the memory system for each beat, whatever its strobes, and moves the data.
//!
//! - A read's beats are all requested when its address is taken. Each is valid once it has been answered.
//! - A write's beat is requested, and is in memory, when both it and its address have been taken. The response is valid
//!   once the last beat has been answered.
//! - A beat outside main memory has no effect, reads as zeros, and is answered with DECERR.
//!
//! With a seed, it also takes the liberties of [`super::jitter`].

use std::collections::VecDeque;

use warpmesh_engine::{DmaPort, MainMemory, Request, Unmapped};
use warpmesh_isa::Config;

use super::jitter::{Jitter, Traits, WriteOrder};
use super::{Burst, BusError, Direction, MAX_BEAT_BYTES, Master, Offer, ReadBeat, Ready, Response};

/// A burst, shortened by the beats that have been served.
struct Transfer {
    rest: Burst,
    response: Response,
    /// The request whose answer R or B waits for.
    serial: u64,
    /// Beats of a write that have been served and are not yet in memory.
    uncommitted: usize,
}

impl Transfer {
    /// Moves on by one beat, and says whether that was the last.
    fn advance(&mut self, beat_bytes: usize) -> bool {
        self.rest.address = self.rest.address.wrapping_add(beat_bytes as u32);
        self.rest.beats -= 1;
        self.rest.beats == 0
    }
}

/// A beat that was taken from W.
struct Beat {
    address: u32,
    strobe: u128,
    data: [u8; MAX_BEAT_BYTES],
}

/// All that a reset ends.
#[derive(Default)]
struct Traffic {
    ready: Ready,
    ar_waits: bool,
    reads: VecDeque<Transfer>,
    /// The ID, response and last flag of the beat that is valid on R.
    read_beat: Option<(u8, Response, bool)>,

    writes: VecDeque<Transfer>,
    /// Beats that await their address or their turn, and beats that await their response.
    taken: VecDeque<Beat>,
    uncommitted: VecDeque<Beat>,
    written: VecDeque<Transfer>,
    b_valid: bool,

    /// The errors to come, indexed by [`Direction`].
    errors: [Option<BusError>; 2],
}

impl Traffic {
    /// The response of the next transfer that is not at fault itself.
    fn respond(&mut self, direction: Direction) -> Response {
        let error = &mut self.errors[direction as usize];
        match error.take() {
            None => Response::Okay,
            Some(BusError { after: 0, is_decode_error: true, .. }) => Response::DecodeError,
            Some(BusError { after: 0, .. }) => Response::SlaveError,
            Some(later) => {
                *error = Some(BusError { after: later.after - 1, ..later });
                Response::Okay
            }
        }
    }

    /// Puts the served beats of the burst `transfer` in memory.
    fn commit(uncommitted: &mut VecDeque<Beat>, transfer: &mut Transfer, memory: &mut MainMemory) {
        for Beat { address, strobe, data } in uncommitted.drain(..std::mem::take(&mut transfer.uncommitted)) {
            if let Err(access) = write_strobed(memory, address, &data, strobe) {
                memory.note_refusal(access);
                transfer.response = Response::DecodeError;
            }
        }
    }
}

pub(crate) struct Slave {
    beat_bytes: usize,
    max_bursts: usize,
    jitter: Option<Jitter>,

    traffic: Traffic,
    read_data: [u8; MAX_BEAT_BYTES],
}

impl Slave {
    /// With a `seed`, it is as disorderly as AXI allows.
    pub fn new(config: &Config, seed: Option<u64>) -> Self {
        Self {
            beat_bytes: config.axi_bytes as usize,
            max_bursts: DmaPort::depth(config) as usize,
            jitter: seed.map(Jitter::new),
            traffic: Traffic::default(),
            read_data: [0; MAX_BEAT_BYTES],
        }
    }

    /// Drops every transfer. A write that has not been answered may have reached memory in part.
    pub fn reset(&mut self) {
        self.traffic = Traffic::default();
    }

    /// Gives `error` when its turn comes, in place of any other that is still to come in that direction.
    pub fn fail(&mut self, error: BusError) {
        self.traffic.errors[error.direction as usize] = Some(error);
    }

    fn traits(&self) -> Traits {
        self.jitter.as_ref().map_or(Traits::ORDERLY, |it| it.traits)
    }

    /// Begins a cycle.
    pub fn offer(&mut self, memory: &mut MainMemory) -> Offer<'_> {
        let [ar_stalls, aw_stalls, w_stalls, r_stalls, b_stalls] =
            self.jitter.as_mut().map_or([false; 5], Jitter::stalls);
        let traits = self.traits();
        let is_due = |queue: &VecDeque<Transfer>, direction, memory: &MainMemory| {
            queue.front().is_some_and(|transfer| is_answered(memory, direction, transfer.serial))
        };
        if !r_stalls && self.traffic.read_beat.is_none() && is_due(&self.traffic.reads, Direction::Read, memory) {
            self.read(memory);
        }

        let traffic = &mut self.traffic;
        if !traffic.b_valid && !b_stalls && is_due(&traffic.written, Direction::Write, memory) {
            let response = traffic.respond(Direction::Write);
            let transfer = &mut traffic.written[0];
            if transfer.response == Response::Okay {
                transfer.response = response;
            }
            Traffic::commit(&mut traffic.uncommitted, transfer, memory);
            traffic.b_valid = true;
        }
        let beats_owed = || traffic.writes.iter().map(|it| it.rest.beats as usize).sum::<usize>();
        let aw_waits = traits.write_order == WriteOrder::DataFirst && traffic.taken.len() <= beats_owed();
        let w_waits = traits.write_order == WriteOrder::AddressFirst && traffic.taken.len() >= beats_owed();
        traffic.ready = Ready {
            ar: !ar_stalls && (traffic.ar_waits || !traits.waits_for_valid) && traffic.reads.len() < self.max_bursts,
            aw: !aw_stalls && !aw_waits && traffic.writes.len() + traffic.written.len() < self.max_bursts,
            w: !w_stalls && !w_waits && traffic.taken.len() < traits.write_buffer,
        };
        let data = &self.read_data[..self.beat_bytes];
        Offer {
            ready: traffic.ready,
            r: traffic.read_beat.map(|(id, response, last)| ReadBeat { id, data, response, last }),
            b: traffic.written.front().filter(|_| traffic.b_valid).map(|write| (write.rest.id, write.response)),
            noise: self.jitter.as_mut().map(Jitter::noise),
        }
    }

    /// What the last [`Self::offer`] was ready for.
    pub fn ready(&self) -> Ready {
        self.traffic.ready
    }

    /// Whether it draws random numbers, which it does in idle cycles too.
    pub fn is_random(&self) -> bool {
        self.jitter.is_some()
    }

    /// Ends the cycle.
    pub fn clock(&mut self, master: &Master, memory: &mut MainMemory) {
        let transfer = |rest, serial| Transfer { rest, response: Response::Okay, serial, uncommitted: 0 };
        let (traffic, now, beat_bytes) = (&mut self.traffic, memory.dma.now(), self.beat_bytes as u32);
        traffic.ar_waits = master.ar.is_some() && !traffic.ready.ar;
        if let Some(burst) = master.ar.filter(|_| traffic.ready.ar) {
            traffic.reads.push_back(transfer(burst, memory.dma[Direction::Read].issued()));
            for beat in 0..burst.beats {
                let address = burst.address.wrapping_add(beat * beat_bytes);
                memory.dma.request(Request { cycle: now, address, bytes: beat_bytes, ..Request::default() });
            }
        }
        if let Some(burst) = master.aw.filter(|_| traffic.ready.aw) {
            traffic.writes.push_back(transfer(burst, 0));
        }
        if let Some(beat) = master.w.filter(|_| traffic.ready.w) {
            traffic.taken.push_back(Beat { address: 0, strobe: beat.strobe, data: beat.padded() });
        }
        if master.r_ready {
            traffic.read_beat = None;
        }
        if master.b_ready && traffic.b_valid {
            traffic.written.pop_front();
            traffic.b_valid = false;
        }
        self.write(memory);
        memory.dma.advance_to(now + 1);
    }

    fn read(&mut self, memory: &mut MainMemory) {
        let (traffic, data) = (&mut self.traffic, &mut self.read_data[..self.beat_bytes]);
        let mut response = traffic.respond(Direction::Read);
        let transfer = &mut traffic.reads[0];
        if let Err(access) = memory.read(transfer.rest.address, data) {
            memory.note_refusal(access);
            data.fill(0);
            response = Response::DecodeError;
        }
        let last = transfer.advance(self.beat_bytes);
        transfer.serial += 1;
        memory.dma.retire(Direction::Read, transfer.serial);
        traffic.read_beat = Some((transfer.rest.id, response, last));
        if last {
            traffic.reads.pop_front();
        }
    }

    /// Serves a beat, if one has its address and there is room for another request.
    fn write(&mut self, memory: &mut MainMemory) {
        let (lands_late, traffic) = (self.traits().lands_late, &mut self.traffic);
        let Some(transfer) = traffic.writes.front_mut() else { return };
        let oldest = memory.dma[Direction::Write].issued().checked_sub(self.max_bursts as u64);
        let has_room = oldest.is_none_or(|serial| is_answered(memory, Direction::Write, serial));
        let Some(beat) = traffic.taken.pop_front_if(|_| has_room) else { return };
        let (dma, bytes) = (&mut memory.dma, self.beat_bytes as u32);
        let (address, is_partial) = (transfer.rest.address, [beat.strobe.count_ones() < bytes; 2]);
        transfer.serial = dma.request(Request { cycle: dma.now(), address, bytes, is_write: true, is_partial });
        dma.retire(Direction::Write, oldest.unwrap_or(0).min(traffic.written.front().map_or(u64::MAX, |it| it.serial)));
        traffic.uncommitted.push_back(Beat { address: transfer.rest.address, ..beat });
        transfer.uncommitted += 1;
        if !lands_late {
            Traffic::commit(&mut traffic.uncommitted, transfer, memory);
        }
        if transfer.advance(self.beat_bytes) {
            traffic.written.extend(traffic.writes.pop_front());
        }
    }
}

fn is_answered(memory: &MainMemory, direction: Direction, serial: u64) -> bool {
    memory.dma[direction].answer(serial).is_some_and(|answer| answer.last <= memory.dma.now())
}

/// Writes each run of strobed bytes.
fn write_strobed(memory: &mut MainMemory, address: u32, data: &[u8], mut strobe: u128) -> Result<(), Unmapped> {
    while strobe != 0 {
        let start = strobe.trailing_zeros();
        let end = start + (strobe >> start).trailing_ones();
        memory.write(address.wrapping_add(start), &data[start as usize..end as usize])?;
        strobe &= u128::MAX.unbounded_shl(end);
    }
    Ok(())
}
