//! Proposals in which every port of the scratchpad wants one bank at once.
//!
//! Jobs that come one by one have drifted apart by the time that they run. So these all wait for one load, and start
//! together.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::{ACCUMULATOR, command, tile, with};
use warpmesh_isa::fields::copy;
use warpmesh_isa::map::{GARBAGE_ADDRESS, SHARED_LINE_BYTES};
use warpmesh_isa::{Config, Opcode};

use super::Generator;
use crate::Step;

/// Tiles that start in the bank.
const PLACES: u32 = 8;

impl Generator<'_> {
    /// A product that replaces its own operand, where it can, and behind it others that compete for the operand's bank.
    pub(super) fn contention(&mut self) {
        let (dim, row_bytes) = (self.config.dim, self.config.row_bytes());
        let period = Config::SCRATCHPAD_BANKS * (self.config.bank_word_bytes() / row_bytes);
        let pitch = (2 * dim).next_multiple_of(period);
        let first = self.row(Memory::Scratchpad, PLACES * pitch);
        let block = |place: u32| tile(first + place * pitch, dim, dim);
        let garbage = u64::from(GARBAGE_ADDRESS);

        let share = std::mem::replace(&mut self.direct_share, 4);
        if self.rng.bool() {
            self.set_execute(&[]);
        }
        let from = self.load_address();
        self.issue(command(Opcode::Mvin, from, block(0)));
        for index in 0..self.rng.u32(2..6) {
            // Only the first product may use the first two places, so the others need not wait for its result.
            let [a, b, d] = [(); 3].map(|()| block(if index == 0 { self.rng.u32(..2) } else { self.rng.u32(2..5) }));
            let (a, d) = if index == 0 { (block(0), self.pick(&[d, garbage])) } else { (a, d) };
            let result = if index == 0 && self.config.features.compute_to_scratchpad {
                self.pick(&[a, a, b]) + u64::from(self.pick(&[0, 1, dim - 1]))
            } else {
                tile(ACCUMULATOR | self.row(Memory::Accumulator, dim), dim, dim)
            };
            self.issue(command(Opcode::Preload, b, result));
            self.issue(command(Opcode::ComputePreloaded, a, d));
        }

        let (from, to) = (self.load_address(), self.store_address());
        let line = (first + 7 * pitch) * row_bytes / SHARED_LINE_BYTES;
        let others = [
            Step::Direct(command(Opcode::Mvin2, from, block(5))),
            Step::Direct(command(Opcode::Mvout, to, block(2))),
            Step::Direct(with(command(Opcode::MvoutSpad, first + 6 * pitch, block(3)), &[(copy::STEP, 1)])),
            self.pick(&[Step::Read { line, count: 1 }, Step::Write { line, count: 1, strobe: u32::MAX }]),
        ];
        self.direct_share = share;
        for step in others {
            self.accept(|_| false);
            self.proposal.extend(self.rng.bool().then_some(step));
        }
    }
}
