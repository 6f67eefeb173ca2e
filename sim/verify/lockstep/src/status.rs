//! Monitors of BUSY, OCCUPANCY and STATUS, for every cycle.
//!
//! Neither BUSY nor OCCUPANCY may fall a cycle too soon, nor rise without a command. How soon they fall is a matter of
//! speed and not of correctness, so they are given [`SETTLING_CYCLES`].

use std::collections::VecDeque;

use warpmesh_isa::fields::status;
use warpmesh_isa::map::register;

use crate::watch::Signals;

/// Ample time for a full queue of commands that make no jobs to be decoded.
const SETTLING_CYCLES: u64 = 512;
/// STATUS may show the queues as they were in any of this many cycles, the present one included.
const STATUS_CYCLES: usize = 3;

#[derive(Default)]
pub struct Status {
    /// Jobs of the commands accepted so far, and how many of them have finished along with all older ones.
    jobs: u64,
    finished: u64,
    /// For each loop that has not finished, the jobs up to its last. Loops finish in order, after all older work.
    loops: VecDeque<u64>,
    /// The cycles in which loops finished that OCCUPANCY may still be counting.
    settling: VecDeque<u64>,
    /// The last cycle in which a command came or a job finished. `None` once BUSY has been 0 since.
    last_event: Option<u64>,
    /// The bits of STATUS that the queues give, the latest first.
    queues: [u32; STATUS_CYCLES],
}

impl Status {
    /// Something was issued in this cycle, if only a CISC word that stands for nothing.
    pub fn issued(&mut self, cycle: u64) {
        self.last_event = Some(cycle);
    }

    pub fn accepted(&mut self, jobs: usize, is_loop: bool) {
        self.jobs += jobs as u64;
        self.loops.extend(is_loop.then_some(self.jobs));
    }

    pub fn job_finished(&mut self, cycle: u64) {
        (self.finished, self.last_event) = (self.finished + 1, Some(cycle));
    }

    /// Checks the signals of one cycle, before it is told what happens in that cycle.
    pub fn check(&mut self, cycle: u64, now: &Signals) -> Result<(), String> {
        self.queues.rotate_right(1);
        self.queues[0] = queue_bits(now, false);
        self.check_busy(cycle, now)?;
        self.check_occupancy(cycle, now)
    }

    /// That BUSY is 1 while a job is unfinished is checked where the job can be named.
    fn check_busy(&mut self, cycle: u64, now: &Signals) -> Result<(), String> {
        match self.last_event {
            _ if !now.busy && !now.bus.is_quiet() => return Err("was using the bus while BUSY was 0".into()),
            _ if !now.busy => self.last_event = None,
            None => return Err("raised BUSY without a command".into()),
            Some(last) if self.finished == self.jobs && cycle > last + SETTLING_CYCLES => {
                return Err(format!("kept BUSY at 1 for {SETTLING_CYCLES} cycles after its last work had finished"));
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn check_occupancy(&mut self, cycle: u64, now: &Signals) -> Result<(), String> {
        while self.loops.pop_front_if(|last| *last <= self.finished).is_some() {
            self.settling.push_back(cycle);
        }
        while self.settling.pop_front_if(|since| !now.busy || cycle > *since + SETTLING_CYCLES).is_some() {}
        let (found, unfinished) = (now.occupancy as usize, self.loops.len());
        if !(unfinished..=unfinished + self.settling.len()).contains(&found) {
            return Err(format!("gave OCCUPANCY as {found}, where the reference has {unfinished}"));
        }
        // A loop that has been counted down stays so.
        self.settling.drain(..unfinished + self.settling.len() - found);
        Ok(())
    }

    /// Checks a read of a register in the cycle that was last checked.
    pub fn check_read(&self, now: &Signals, offset: u32, value: u32) -> Result<(), String> {
        let (name, expected) = match offset {
            register::BUSY => ("BUSY", now.busy.into()),
            register::OCCUPANCY => ("OCCUPANCY", now.occupancy),
            register::STATUS => {
                // Each bit may be from a different cycle, so one is wrong only if it differs from them all.
                let never_right = self.queues.iter().fold(queue_bits(now, true), |bits, then| bits & (value ^ then));
                ("STATUS", value ^ never_right)
            }
            _ => return Ok(()),
        };
        if value == expected {
            Ok(())
        } else {
            Err(format!("gave {value:#x} for a read of {name}, which is {expected:#x}"))
        }
    }
}

/// The bits of STATUS that the queues set or, with `all`, can set.
fn queue_bits(now: &Signals, all: bool) -> u32 {
    use status::*;
    let fields = [(LOAD_PENDING, LOAD_BLOCKED), (EXECUTE_PENDING, EXECUTE_BLOCKED), (STORE_PENDING, STORE_BLOCKED)];
    let bits = now.queues.iter().zip(fields).map(|(queue, (pending, blocked))| {
        u32::from(all || queue.jobs > 0) << pending.lsb | u32::from(all || queue.waits_for != [false; 3]) << blocked.lsb
    });
    bits.sum()
}
