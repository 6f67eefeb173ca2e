//! A warp's registers.
//!
//! Lanes are stored in blocks of eight, register by register, so that one register of a block is one host vector.

use crate::PerLane;
use crate::lanes::{Mask, each};
use crate::riscv::{Instruction, REGISTERS};

pub const BLOCK: usize = 8;

pub type Vector = [u32; BLOCK];

/// Runs an instruction in some lanes of a block, and answers with some of them.
pub type Kernel = fn(&mut Block, &Instruction, u8) -> u8;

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
        if register != 0 {
            self.blocks[lane / BLOCK].registers[usize::from(register) % REGISTERS][lane % BLOCK] = value;
        }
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

    /// Runs an instruction's kernel in the lanes of `group`, and returns its answer.
    #[inline(always)]
    pub fn compute(&mut self, kernel: Kernel, instruction: &Instruction, group: Mask) -> Mask {
        self.each_block(group, |block, lanes| kernel(block, instruction, lanes))
    }

    /// Offers each lane's `rs1` and `rs2` to `access`, in ascending order, and puts what it gives in `rd`. Returns the
    /// lanes for which it gave nothing.
    #[inline(always)]
    pub fn try_each(&mut self, it: &Instruction, group: Mask, mut access: impl FnMut(u32, u32) -> Option<u32>) -> Mask {
        self.each_block(
            group,
            #[inline(always)]
            |block, lanes| {
                let mut declined = 0;
                for lane in each(lanes.into()).map(|lane| lane % BLOCK) {
                    match access(block.read(it.rs1)[lane], block.read(it.rs2)[lane]) {
                        Some(value) if it.rd != 0 => block.registers[usize::from(it.rd) % REGISTERS][lane] = value,
                        Some(_) => {}
                        None => declined |= 1 << lane,
                    }
                }
                declined
            },
        )
    }

    #[inline(always)]
    fn each_block(&mut self, group: Mask, mut visit: impl FnMut(&mut Block, u8) -> u8) -> Mask {
        if let [only] = &mut *self.blocks {
            return visit(only, group as u8).into();
        }
        let mut answer = 0;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let lanes = (group >> (index * BLOCK)) as u8;
            if lanes != 0 {
                answer |= Mask::from(visit(block, lanes)) << (index * BLOCK);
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
    pub fn write(&mut self, register: u8, lanes: u8, values: Vector) {
        if register != 0 {
            let chosen = spread(lanes);
            let old = &mut self.registers[usize::from(register) % REGISTERS];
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
