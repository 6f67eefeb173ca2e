//! The slave's timing and its effect on main memory.
//!
//! - A read's first beat is valid `dram_latency` cycles after its address was taken, at the earliest.
//! - A write's response is valid `dram_latency` cycles after its last beat was taken, at the earliest. Each beat is in
//!   memory by then.
//! - Every beat, whatever its strobes, draws on one budget of `dram_bytes_per_cycle`. Reads and writes take turns when
//!   it does not stretch to both.
//! - A beat outside main memory has no effect, reads as zeros, and is answered with DECERR.

use std::collections::VecDeque;

use warpmesh_engine::{Bandwidth, MainMemory, Unmapped};
use warpmesh_isa::Config;

use super::stalls::Stalls;
use super::{Burst, MAX_BEAT_BYTES, Master, Offer, ReadBeat, Ready, Response};

/// Bursts that may be outstanding in each direction, beyond the one for each cycle of latency.
const SPARE_BURSTS: usize = 16;

/// A burst, shortened by the beats that have been served.
struct Transfer {
    rest: Burst,
    response: Response,
    /// The first cycle in which R or B may be valid.
    due: u64,
}

impl Transfer {
    /// Moves on by one beat, and says whether that was the last.
    fn advance(&mut self, beat_bytes: usize) -> bool {
        self.rest.address = self.rest.address.wrapping_add(beat_bytes as u32);
        self.rest.beats -= 1;
        self.rest.beats == 0
    }
}

pub(crate) struct Slave {
    beat_bytes: usize,
    latency: u64,
    bytes_per_cycle: u64,
    max_bursts: usize,
    /// For AR, AW, W, R and B.
    stalls: Option<[Stalls; 5]>,

    cycle: u64,
    /// Bytes that may still move.
    credit: u64,
    write_goes_first: bool,
    ready: Ready,

    reads: VecDeque<Transfer>,
    /// The ID, response and last flag of the beat that is valid on R.
    read_beat: Option<(u8, Response, bool)>,
    read_data: [u8; MAX_BEAT_BYTES],

    writes: VecDeque<Transfer>,
    /// The strobes of a beat that was taken from W and awaits its address or its turn.
    write_beat: Option<u128>,
    write_data: [u8; MAX_BEAT_BYTES],
    written: VecDeque<Transfer>,
    b_valid: bool,
}

impl Slave {
    /// With a `stall_seed`, every channel stalls at random.
    pub fn new(config: &Config, stall_seed: Option<u64>) -> Self {
        let max_bursts = config.dram_latency as usize + SPARE_BURSTS;
        let stalls = stall_seed.map(fastrand::Rng::with_seed);
        Self {
            beat_bytes: config.axi_bytes as usize,
            latency: config.dram_latency.max(1).into(),
            bytes_per_cycle: config.dram_bytes_per_cycle.into(),
            max_bursts,
            stalls: stalls.map(|mut rng| std::array::from_fn(|_| Stalls::new(rng.fork()))),
            cycle: 0,
            credit: 0,
            write_goes_first: false,
            ready: Ready::default(),
            reads: VecDeque::with_capacity(max_bursts),
            read_beat: None,
            read_data: [0; MAX_BEAT_BYTES],
            writes: VecDeque::with_capacity(max_bursts),
            write_beat: None,
            write_data: [0; MAX_BEAT_BYTES],
            written: VecDeque::with_capacity(max_bursts),
            b_valid: false,
        }
    }

    /// Begins a cycle.
    pub fn offer(&mut self, memory: &mut MainMemory) -> Offer<'_> {
        let [ar_stalls, aw_stalls, w_stalls, r_stalls, b_stalls] =
            self.stalls.as_mut().map_or([false; 5], |stalls| stalls.each_mut().map(Stalls::draw));
        let cycle = self.cycle;
        let is_due = |queue: &VecDeque<Transfer>| queue.front().is_some_and(|transfer| transfer.due <= cycle);

        let wants_read = !r_stalls && self.read_beat.is_none() && is_due(&self.reads);
        let wants_write = self.write_beat.is_some() && !self.writes.is_empty();
        let (read, write) = self.arbitrate(wants_read, wants_write, memory.bandwidth_mut());
        if write {
            self.write(memory);
        }
        if read {
            self.read(memory);
        }

        self.b_valid |= !b_stalls && is_due(&self.written);
        self.ready = Ready {
            ar: !ar_stalls && self.reads.len() < self.max_bursts,
            aw: !aw_stalls && self.writes.len() + self.written.len() < self.max_bursts,
            w: !w_stalls && self.write_beat.is_none(),
        };
        let data = &self.read_data[..self.beat_bytes];
        Offer {
            ready: self.ready,
            r: self.read_beat.map(|(id, response, last)| ReadBeat { id, data, response, last }),
            b: self.written.front().filter(|_| self.b_valid).map(|write| (write.rest.id, write.response)),
        }
    }

    /// What the last [`Self::offer`] was ready for.
    pub fn ready(&self) -> Ready {
        self.ready
    }

    /// Bytes that would move in the next `cycles`. Reads are known a latency ahead; a write is taken to go on.
    pub fn appetite(&self, cycles: u64) -> u64 {
        let due = self.reads.iter().take_while(|read| read.due < self.cycle + cycles);
        let reads: u64 = due.map(|read| u64::from(read.rest.beats)).sum();
        let writes = if self.writes.is_empty() && self.write_beat.is_none() { 0 } else { cycles };
        (reads.min(cycles) + writes) * self.beat_bytes as u64
    }

    /// Whether it draws random numbers, which it does in idle cycles too.
    pub fn is_random(&self) -> bool {
        self.stalls.is_some()
    }

    /// Ends the cycle.
    pub fn clock(&mut self, master: &Master) {
        let transfer = |rest| Transfer { rest, response: Response::Okay, due: self.cycle + self.latency };
        if let Some(burst) = master.ar.filter(|_| self.ready.ar) {
            self.reads.push_back(transfer(burst));
        }
        if let Some(burst) = master.aw.filter(|_| self.ready.aw) {
            self.writes.push_back(transfer(burst));
        }
        if let Some(beat) = master.w.filter(|_| self.ready.w) {
            self.write_data[..self.beat_bytes].copy_from_slice(beat.data);
            self.write_beat = Some(beat.strobe);
        }
        if master.r_ready {
            self.read_beat = None;
        }
        if master.b_ready && self.b_valid {
            self.written.pop_front();
            self.b_valid = false;
        }
        self.cycle += 1;
    }

    /// Decides whether a read beat and a write beat move in this cycle.
    fn arbitrate(&mut self, wants_read: bool, wants_write: bool, bandwidth: &mut Bandwidth) -> (bool, bool) {
        let beat = self.beat_bytes as u64;
        // Less than a beat is carried over, so an idle memory answers at once but cannot save up for a rush.
        self.credit = self.credit.min(beat - 1) + self.bytes_per_cycle;
        let available = self.credit.min(bandwidth.allowance());
        let (read, write) = if available < beat {
            (false, false)
        } else if wants_read && wants_write && available < 2 * beat {
            self.write_goes_first = !self.write_goes_first;
            (self.write_goes_first, !self.write_goes_first)
        } else {
            (wants_read, wants_write)
        };
        self.credit -= beat * (u64::from(read) + u64::from(write));
        bandwidth.draw(beat * u64::from(read), beat * u64::from(write));
        (read, write)
    }

    fn read(&mut self, memory: &mut MainMemory) {
        let Some(transfer) = self.reads.front_mut() else { return };
        let data = &mut self.read_data[..self.beat_bytes];
        let mut response = Response::Okay;
        if let Err(access) = memory.read(transfer.rest.address, data) {
            memory.note_refusal(access);
            data.fill(0);
            response = Response::DecodeError;
        }
        let last = transfer.advance(self.beat_bytes);
        self.read_beat = Some((transfer.rest.id, response, last));
        if last {
            self.reads.pop_front();
        }
    }

    fn write(&mut self, memory: &mut MainMemory) {
        let (Some(transfer), Some(strobe)) = (self.writes.front_mut(), self.write_beat.take()) else { return };
        if let Err(access) = write_strobed(memory, transfer.rest.address, &self.write_data, strobe) {
            memory.note_refusal(access);
            transfer.response = Response::DecodeError;
        }
        if transfer.advance(self.beat_bytes) {
            // The beat was taken a cycle ago.
            transfer.due = self.cycle + self.latency - 1;
            self.written.extend(self.writes.pop_front());
        }
    }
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
