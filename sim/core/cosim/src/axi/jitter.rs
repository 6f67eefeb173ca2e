//! Seeded use of the freedom that AXI4 leaves a slave.
//!
//! With one ID, reads are answered in order and so are writes. That leaves when each channel moves, and so how reads
//! and writes interleave; whether a write's address or its data is taken first; whether ready waits for valid; when a
//! write becomes visible; and what a channel carries while it is not valid.

use fastrand::Rng;

/// Chances of a stall, in 256ths. Spells of full speed and of standstill find faults that an even drizzle misses.
const CHANCES: [u16; 8] = [0, 0, 0, 32, 64, 128, 224, 256];

/// Most cycles for which one chance holds. One spell in [`LONG_ONE_IN`] may be [`LONG_SPELL`], so that every queue
/// fills.
const SPELL: u32 = 48;
const LONG_SPELL: u32 = 400;
const LONG_ONE_IN: u32 = 64;

/// Which half of a write the slave insists on seeing first. A master that waits for the other's ready hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WriteOrder {
    Either,
    AddressFirst,
    DataFirst,
}

/// What holds for a whole run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    pub write_order: WriteOrder,
    /// Beats that W may run ahead of memory, with or without their address.
    pub write_buffer: usize,
    /// A burst reaches memory only as its response becomes valid, which is the latest that AXI allows.
    pub lands_late: bool,
    /// ARREADY rises only after ARVALID has.
    pub waits_for_valid: bool,
}

impl Traits {
    pub const ORDERLY: Self =
        Self { write_order: WriteOrder::Either, write_buffer: 1, lands_late: false, waits_for_valid: false };
}

pub(super) struct Jitter {
    pub traits: Traits,
    /// For AR, AW, W, R and B: the chance of a stall, and the cycles for which it still holds.
    spells: [(u16, u32); 5],
    rng: Rng,
}

impl Jitter {
    pub fn new(seed: u64) -> Self {
        use WriteOrder::*;
        let mut rng = Rng::with_seed(seed).fork();
        let traits = Traits {
            write_order: [Either, Either, Either, Either, AddressFirst, DataFirst][rng.usize(..6)],
            write_buffer: [1, 4, 64][rng.usize(..3)],
            lands_late: rng.bool(),
            waits_for_valid: rng.u32(..6) == 0,
        };
        Self { traits, spells: Default::default(), rng }
    }

    /// Whether each channel stalls in the next cycle.
    pub fn stalls(&mut self) -> [bool; 5] {
        let (rng, mut stalls) = (&mut self.rng, [false; 5]);
        let draws = rng.u64(..).to_le_bytes();
        for (channel, (chance, left)) in self.spells.iter_mut().enumerate() {
            if *left == 0 {
                let longest = if rng.u32(..LONG_ONE_IN) == 0 { LONG_SPELL } else { SPELL };
                (*chance, *left) = (CHANCES[rng.usize(..CHANCES.len())], rng.u32(1..=longest));
            }
            *left -= 1;
            stalls[channel] = u16::from(draws[channel]) < *chance;
        }
        stalls
    }

    /// Bits for the payload of a channel that is not valid.
    pub fn noise(&mut self) -> u32 {
        self.rng.u32(..)
    }
}
