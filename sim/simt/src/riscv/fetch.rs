//! Fetching, with a cache of decoded instructions.
//!
//! Every fetch reads memory and compares the word with the one that was decoded, so the cache needs no invalidation:
//! it stays right whether a core, the DMA or the host changes the code.

use warpmesh_engine::MainMemory;

use super::decode::decode;
use super::{Instruction, Op, Xlen};

/// Enough for 32 KiB of code without a conflict.
const ENTRIES: usize = 1 << 14;

pub struct Fetcher {
    xlen: Xlen,
    decoded: Box<[(u32, Instruction); ENTRIES]>,
}

impl Fetcher {
    pub fn new(xlen: Xlen) -> Self {
        let decoded = vec![(0, decode(0, xlen)); ENTRIES].try_into().expect("the length is the array's");
        Self { xlen, decoded }
    }

    #[inline(always)]
    pub fn fetch(&mut self, memory: &MainMemory, pc: u32) -> &Instruction {
        let Ok(word) = memory.load(pc).map(u32::from_le_bytes) else {
            return const { &Instruction::new(Op::Unfetchable) };
        };
        let entry = &mut self.decoded[pc as usize / 2 % ENTRIES];
        if entry.0 != word {
            *entry = (word, decode(word, self.xlen));
        }
        &entry.1
    }
}
