//! A warp's registers.
//!
//! Lanes are stored in blocks of eight, register by register, so that one register of a block is one host vector.

use crate::PerLane;
use crate::lanes::{MAX_LANES, Mask};
use crate::riscv::REGISTERS;

pub const BLOCK: usize = 8;

pub type Vector = [u32; BLOCK];

#[derive(Clone, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block {
    registers: [Vector; REGISTERS],
    pub fcsr: Vector,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Registers {
    blocks: Box<[Block]>,
}

impl Registers {
    pub fn new(lanes: u32) -> Self {
        let block = Block { registers: [[0; BLOCK]; REGISTERS], fcsr: [0; BLOCK] };
        Self { blocks: vec![block; (lanes as usize).div_ceil(BLOCK)].into() }
    }

    #[inline(always)]
    pub fn get(&self, register: u8, lane: usize) -> u32 {
        self.blocks[lane / BLOCK].read(register)[lane % BLOCK]
    }

    #[inline(always)]
    pub fn set(&mut self, register: u8, lane: usize, value: u32) {
        self.blocks[lane / BLOCK].set(register, lane % BLOCK, value);
    }

    /// Gives a register the same value in all of `lanes`.
    #[inline]
    pub fn fill(&mut self, register: u8, lanes: Mask, value: u32) {
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.write(register, (lanes >> (index * BLOCK)) as u8, [value; BLOCK]);
        }
    }

    /// A register of every lane.
    pub fn row(&self, register: u8) -> PerLane {
        let mut row = PerLane::default();
        row.as_chunks_mut().0.iter_mut().zip(&self.blocks).for_each(|(part, block)| *part = *block.read(register));
        row
    }

    pub fn fcsr(&mut self, lane: usize) -> &mut u32 {
        &mut self.blocks[lane / BLOCK].fcsr[lane % BLOCK]
    }

    #[inline(always)]
    pub fn first_block(&mut self) -> &mut Block {
        &mut self.blocks[0]
    }

    /// Offers each block its lanes of `group` until one declines, and returns the lanes that are left.
    #[inline(always)]
    pub fn each_block_while(&mut self, group: Mask, mut takes: impl FnMut(&mut Block, u8) -> bool) -> Mask {
        let mut goes_on = true;
        self.each_block(group, |block, lanes| {
            goes_on = goes_on && takes(block, lanes);
            if goes_on { 0 } else { lanes }
        })
    }

    /// Visits each block with its lanes of `group`, and joins the answers.
    #[inline(always)]
    pub fn each_block(&mut self, group: Mask, mut visit: impl FnMut(&mut Block, u8) -> u8) -> Mask {
        let mut answer = 0;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let first = index * BLOCK % MAX_LANES;
            let lanes = (group >> first) as u8;
            if lanes != 0 {
                answer |= Mask::from(visit(block, lanes)) << first;
            }
        }
        answer
    }
}

impl Block {
    #[inline(always)]
    pub fn read(&self, register: u8) -> &Vector {
        &self.registers[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    pub fn set(&mut self, register: u8, lane: usize, value: u32) {
        if register != 0 {
            self.registers[usize::from(register) % REGISTERS][lane] = value;
        }
    }

    #[inline(always)]
    pub fn write(&mut self, register: u8, lanes: u8, values: Vector) {
        let old = &mut self.registers[usize::from(register) % REGISTERS];
        if register == 0 {
        } else if lanes == u8::MAX {
            *old = values;
        } else {
            let chosen = spread(lanes);
            *old = vector(|lane| old[lane] ^ (values[lane] ^ old[lane]) & chosen[lane]);
        }
    }
}

#[inline(always)]
pub fn vector(value: impl Fn(usize) -> u32) -> Vector {
    let mut values = [0; BLOCK];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}

#[inline(always)]
pub fn union(values: Vector) -> u32 {
    values.iter().fold(0, |all, one| all | one)
}

/// All ones in the lanes of the mask, and zeros elsewhere.
#[inline(always)]
pub fn spread(lanes: u8) -> Vector {
    // From a table, or the compiler would see a selection and use a masked store, which is slow on some hosts.
    static SPREAD: [Vector; 256] = {
        let mut table = [[0; BLOCK]; 256];
        let mut bit = 0;
        while bit < 256 * BLOCK {
            table[bit / BLOCK][bit % BLOCK] = (((bit / BLOCK) >> (bit % BLOCK)) as u32 & 1).wrapping_neg();
            bit += 1;
        }
        table
    };
    SPREAD[usize::from(lanes)]
}
