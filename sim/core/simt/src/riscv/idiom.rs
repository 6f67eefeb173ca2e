//! Tells an atomic load from a plain one, though both are `lw`, by what the code goes on to do with the value.
//!
//! It runs the instructions after the load on symbols instead of values, along both sides of each branch. A path ends
//! at the first effect that others could see.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::decode::decode;
use super::{AluOp, FENCE_READS, Instruction, Linkage, Op, REGISTERS, STACK_POINTER, Xlen};

/// Instructions that are followed on all paths together.
const MOST_STEPS: usize = 20_000;

/// Instructions on one path: enough to go twice round a polling loop that was not optimised.
const LONGEST_PATH: usize = 160;

/// Instructions after which a test, a fence or an atomic no longer says anything about the load.
const NEARBY: usize = 32;

/// `sp` and the frame pointer.
const FRAME_REGISTERS: [u8; 2] = [STACK_POINTER, 8];

/// How sure it is that a load is there to synchronise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadIdiom {
    /// Nothing suggests it.
    Plain,
    /// Its value decides a branch, or a fence or an atomic comes next.
    Possible,
    /// It has an acquire fence, or a loop repeats it until its value changes.
    Certain,
}

impl LoadIdiom {
    /// Judges the RV32 load at `pc`. `callers` are as in a [`crate::Site`], and `fetch` gives the word at an address.
    pub fn of(pc: u32, callers: &[u32], fetch: impl Fn(u32) -> u32) -> Self {
        let instruction = |pc| decode(fetch(pc), Xlen::Rv32);
        let calls = callers.iter().rev().filter(|&&call| call != 0);
        let returns = calls.map(|&call| call + u32::from(instruction(call).bytes)).collect();
        let (mut paths, mut idiom) = (VecDeque::from([Path::new(pc, returns)]), Self::Plain);
        for _ in 0..MOST_STEPS {
            let Some(mut path) = paths.pop_front().filter(|_| idiom != Self::Certain) else { break };
            let next = path.step(instruction(path.pc));
            idiom = idiom.max(path.idiom);
            for pc in next.into_iter().flatten().filter(|_| path.steps < LONGEST_PATH) {
                paths.push_back(Path { pc, ..path.clone() });
            }
        }
        idiom
    }
}

/// An unknown, named by a hash of how it came about, plus a constant.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Value {
    symbol: u64,
    offset: i32,
    is_from_load: bool,
}

impl Value {
    fn made_by(recipe: impl Hash, is_from_load: bool) -> Self {
        Self { symbol: BuildHasherDefault::<DefaultHasher>::default().hash_one(recipe), offset: 0, is_from_load }
    }

    fn plus(self, constant: i32) -> Self {
        Self { offset: self.offset.wrapping_add(constant), ..self }
    }
}

#[derive(Clone)]
struct Path {
    load: u32,
    pc: u32,
    steps: usize,
    registers: [Value; REGISTERS],
    /// Addresses and values, oldest first.
    frame: Vec<(Value, Value)>,
    returns: Vec<u32>,
    /// Calls made since the load that have not returned.
    depth: usize,
    /// The operands of the branch that tested the load's value, in this pass and in the one before.
    tests: [Option<(Value, Value)>; 2],
    idiom: LoadIdiom,
}

impl Path {
    fn new(load: u32, returns: Vec<u32>) -> Self {
        let registers = std::array::from_fn(|number| Value { symbol: number as u64, ..Value::default() });
        let (frame, tests, idiom) = (Vec::new(), [None; 2], LoadIdiom::Plain);
        Self { load, pc: load, steps: 0, registers, frame, returns, depth: 0, tests, idiom }
    }

    /// Carries out one instruction, and returns where the path may go.
    fn step(&mut self, it: Instruction) -> [Option<u32>; 2] {
        let [a, b] = [it.rs1, it.rs2].map(|register| self.registers[usize::from(register)]);
        let (address, following) = (a.plus(it.immediate), self.pc.wrapping_add(it.bytes.into()));
        let mut result = Value::made_by((self.pc, a, b), a.is_from_load || b.is_from_load);
        let mut next = [Some(following), None];
        self.steps += 1;
        match it.op {
            Op::Load(_) if self.pc == self.load => {
                result = Value::made_by(address, true);
                self.tests = [None, self.tests[0]];
            }
            Op::Load(_) => {
                let spilled = self.frame.iter().rfind(|(at, _)| *at == address);
                result = spilled.map_or(Value::made_by(address, false), |(_, value)| *value);
            }
            Op::Store(_) if FRAME_REGISTERS.contains(&it.rs1) => self.frame.push((address, b)),
            Op::Alu(AluOp::Add) if it.rs2 == 0 => result = address,
            Op::Auipc => result = Value::default().plus(self.pc.wrapping_add_signed(it.immediate) as i32),
            Op::Branch(_) => {
                if result.is_from_load && self.tests[0].is_none() {
                    self.tests[0] = Some((a, b));
                    self.suggest(LoadIdiom::Possible);
                    if self.tests[0] == self.tests[1] {
                        self.idiom = LoadIdiom::Certain;
                    }
                }
                next[1] = Some(self.pc.wrapping_add_signed(it.immediate));
            }
            Op::Jal => next[0] = self.jump(&it, Some(self.pc.wrapping_add_signed(it.immediate)), following),
            Op::Jalr => next[0] = self.jump(&it, (a.symbol == 0).then_some(address.offset as u32), following),
            // Only a compiler's acquire is `fence r, rw`.
            Op::Fence if it.fence_sets().0 == FENCE_READS && self.steps <= 2 => self.idiom = LoadIdiom::Certain,
            Op::Fence => self.suggest(LoadIdiom::Possible),
            Op::Amo(..) | Op::LoadReserved(_) => {
                self.suggest(LoadIdiom::Possible);
                return [None; 2];
            }
            Op::Alu(_) | Op::Float(..) | Op::Cmov | Op::Csr(..) | Op::Collective(_) | Op::Mark(_) => {}
            _ => return [None; 2],
        }
        if it.rd != 0 {
            self.registers[usize::from(it.rd)] = result;
        }
        next
    }

    fn suggest(&mut self, idiom: LoadIdiom) {
        if self.steps <= NEARBY && self.depth == 0 {
            self.idiom = self.idiom.max(idiom);
        }
    }

    fn jump(&mut self, it: &Instruction, target: Option<u32>, following: u32) -> Option<u32> {
        match it.linkage() {
            Linkage::Call => {
                self.returns.push(following);
                self.depth += 1;
            }
            Linkage::Return => {
                self.depth = self.depth.saturating_sub(1);
                return self.returns.pop();
            }
            Linkage::Jump => {}
        }
        target
    }
}
