//! Seeded stalls on one channel.

/// Chances of a stall, in 256ths. Spells of full speed and of standstill find faults that an even drizzle misses.
const CHANCES: [u16; 8] = [0, 0, 0, 32, 64, 128, 224, 256];

/// Most cycles for which one chance holds.
const LONGEST_SPELL: u32 = 64;

pub(super) struct Stalls {
    rng: fastrand::Rng,
    chance: u16,
    spell: u32,
}

impl Stalls {
    pub fn new(rng: fastrand::Rng) -> Self {
        Self { rng, chance: 0, spell: 0 }
    }

    /// Whether the channel stalls in the next cycle.
    pub fn draw(&mut self) -> bool {
        if self.spell == 0 {
            self.chance = CHANCES[self.rng.usize(..CHANCES.len())];
            self.spell = self.rng.u32(1..=LONGEST_SPELL);
        }
        self.spell -= 1;
        self.rng.u16(..256) < self.chance
    }
}
