//! Fetching, with a cache of decoded instructions.
//!
//! Every fetch reads memory and compares the word with the one that was decoded, so the cache needs no invalidation:
//! it stays right whether a core, the DMA or the host changes the code.

use warpmesh_engine::MainMemory;

use super::decode::decode;
use super::operations::classify;
use super::{Instruction, Op, Xlen};

/// Enough for 32 KiB of code without a conflict.
const ENTRIES: usize = 1 << 14;

/// Gives each instruction as a `T`, which may hold whatever else is worth working out only once.
pub struct Fetcher<T> {
    xlen: Xlen,
    decoded: Box<[(u32, T); ENTRIES]>,
    unfetchable: T,
}

impl<T: Copy + From<Instruction>> Fetcher<T> {
    pub fn new(xlen: Xlen) -> Self {
        let decoded = vec![(0, decode(0, xlen).into()); ENTRIES].try_into().ok().expect("the length is the array's");
        Self { xlen, decoded, unfetchable: Instruction::new(Op::Unfetchable).into() }
    }

    #[inline(always)]
    pub fn fetch(&mut self, memory: &MainMemory, pc: u32) -> &T {
        let Ok(word) = memory.load(pc).map(u32::from_le_bytes) else { return &self.unfetchable };
        self.decoded(word, pc)
    }

    /// As [`Self::fetch`], for one who has read the `word` at `pc` already.
    #[inline(always)]
    pub fn decoded(&mut self, word: u32, pc: u32) -> &T {
        let entry = &mut self.decoded[pc as usize / 2 % ENTRIES];
        if entry.0 != word {
            Self::refill(entry, word, self.xlen);
        }
        &entry.1
    }

    #[cold]
    #[inline(never)]
    fn refill(entry: &mut (u32, T), word: u32, xlen: Xlen) {
        let it = decode(word, xlen);
        *entry = (word, Instruction { class: classify(&it), ..it }.into());
    }
}
