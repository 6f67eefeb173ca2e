//! Which RAM holds each byte of the two memories.

use warpmesh_isa::Config;

/// How a memory is spread over its banks.
#[derive(Clone, Copy, Debug)]
pub struct BankLayout {
    /// The path, below the top module, of the instance that has one RAM for each bank, in order.
    pub instance: &'static str,
    /// The size of a RAM's word.
    pub word_bytes: usize,
    /// The low bits of a word's address that choose the bank, so that a run of addresses visits each bank in turn.
    pub bank_bits: usize,
    /// If given, the address bits from here on are folded into the choice, so that a run with this stride does too.
    pub fold: Option<usize>,
}

impl BankLayout {
    /// The scratchpad's.
    pub fn scratchpad(config: &Config) -> Self {
        let (word_bytes, bank_bits) = (config.bank_word_bytes() as usize, Config::SCRATCHPAD_BANKS.ilog2() as usize);
        Self { instance: "scratchpad.banks", word_bytes, bank_bits, fold: None }
    }

    /// The accumulator's.
    pub fn accumulator(config: &Config) -> Self {
        let (word_bytes, fold) = (config.accumulator_row_bytes() as usize, Some(config.dim.ilog2() as usize));
        Self { instance: "accumulator.banks", word_bytes, bank_bits: 1, fold }
    }

    /// The bank that holds the byte at `offset` in the memory, and the byte's offset in that bank.
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        let word = offset / self.word_bytes;
        let bank = (word ^ self.fold.map_or(0, |from| word >> from)) % (1 << self.bank_bits);
        (bank, (word >> self.bank_bits) * self.word_bytes + offset % self.word_bytes)
    }
}
