//! Watches a master for breaches of the AXI4 rules, and of the subset that the slave supports.

use std::collections::VecDeque;

use super::{Burst, INCR, MAX_BEAT_BYTES, Master, Ready};

/// No burst may cross a multiple of this.
const BOUNDARY: u32 = 4096;

/// A rule of the bus that the unit broke, which is a fault of the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in cycle {cycle} the unit broke an AXI rule on {channel}: {rule}")]
#[non_exhaustive]
pub struct ProtocolError {
    /// The cycle in which it showed.
    pub cycle: u64,
    /// `AR`, `AW` or `W`.
    pub channel: &'static str,
    /// The rule.
    pub rule: &'static str,
}

type Rule = &'static str;

/// The data, strobes and last flag of a beat on W.
type Beat = ([u8; MAX_BEAT_BYTES], u128, bool);

#[derive(Default)]
pub(crate) struct Monitor {
    beat_bytes: u32,
    cycle: u64,
    first_error: Option<ProtocolError>,
    /// Payloads that were valid in the last cycle and not taken.
    waiting_ar: Option<Burst>,
    waiting_aw: Option<Burst>,
    waiting_w: Option<Beat>,
    /// AW and W are matched up as they come, since either may run ahead: the beats that each burst still lacks, and
    /// the last flags of beats that lack a burst.
    beats_owed: VecDeque<u32>,
    last_flags: VecDeque<bool>,
}

impl Monitor {
    pub fn new(beat_bytes: u32) -> Self {
        Self { beat_bytes, ..Self::default() }
    }

    pub fn first_error(&self) -> Option<ProtocolError> {
        self.first_error
    }

    /// Lets a cycle of reset pass, which ends every transfer.
    pub fn after_reset(self) -> Self {
        Self { cycle: self.cycle + 1, first_error: self.first_error, ..Self::new(self.beat_bytes) }
    }

    /// Sees one cycle's signals.
    pub fn clock(&mut self, master: &Master, ready: Ready) {
        self.beats_owed.extend(master.aw.filter(|_| ready.aw).map(|burst| burst.beats));
        self.last_flags.extend(master.w.filter(|_| ready.w).map(|beat| beat.last));
        let beat = master.w.map(|beat| (beat.padded(), beat.strobe, beat.last));
        let checks = [
            ("AR", check_held(&mut self.waiting_ar, master.ar, ready.ar).and(self.check_shape(master.ar))),
            ("AW", check_held(&mut self.waiting_aw, master.aw, ready.aw).and(self.check_shape(master.aw))),
            ("W", check_held(&mut self.waiting_w, beat, ready.w).and(self.check_last())),
        ];
        for (channel, check) in checks {
            if let Err(rule) = check {
                self.first_error.get_or_insert(ProtocolError { cycle: self.cycle, channel, rule });
            }
        }
        self.cycle += 1;
    }

    fn check_shape(&self, burst: Option<Burst>) -> Result<(), Rule> {
        let Some(Burst { address, beats, size, kind, .. }) = burst else { return Ok(()) };
        require(kind == INCR, "bursts are INCR")?;
        require(1 << size == self.beat_bytes, "beats are as wide as the bus")?;
        require(address.is_multiple_of(self.beat_bytes), "addresses are aligned to the bus")?;
        require(address % BOUNDARY + beats * self.beat_bytes <= BOUNDARY, "no burst crosses a 4 KiB boundary")
    }

    fn check_last(&mut self) -> Result<(), Rule> {
        while let Some(owed) = self.beats_owed.front_mut()
            && let Some(flag) = self.last_flags.pop_front()
        {
            *owed -= 1;
            let is_last = *owed == 0;
            if is_last {
                self.beats_owed.pop_front();
            }
            require(flag == is_last, "WLAST marks the last beat of a burst, and no other")?;
        }
        Ok(())
    }
}

fn check_held<T: Copy + PartialEq>(waiting: &mut Option<T>, now: Option<T>, ready: bool) -> Result<(), Rule> {
    let Some(before) = std::mem::replace(waiting, now.filter(|_| !ready)) else { return Ok(()) };
    require(now.is_some(), "valid stays high until ready")?;
    require(now == Some(before), "the payload stays the same until ready")
}

fn require(holds: bool, rule: Rule) -> Result<(), Rule> {
    if holds { Ok(()) } else { Err(rule) }
}
