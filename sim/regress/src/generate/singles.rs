//! Proposals of single commands, settings, port traffic and waits.

use warpmesh_cosim::{BusError, Direction};
use warpmesh_isa::fields::{config_execute, config_load, config_store, copy, counter, local, tile};
use warpmesh_isa::map::{GARBAGE_ADDRESS, SHARED_LINE_BYTES};
use warpmesh_isa::{Element, Field, Opcode};
use warpmesh_model::Memory;

use super::Generator;
use crate::Step;
use crate::encode::*;

impl Generator<'_> {
    pub(super) fn load(&mut self) {
        let (state, memory) = (self.rng.u32(..3), self.memory());
        if self.one_in(3) {
            self.set_load(state, &[]);
        }
        let (rows, columns, length) = self.shape();
        let ignored = (self.rng.u32(..) * self.flag(8)) & (FULL_WIDTH | local::NORMALIZE.put(u64::MAX) as u32);
        let to = self.local(memory, length) | local::ACCUMULATE.put(self.flag(2).into()) as u32 | ignored;
        let from = if self.one_in(10) { 0 } else { self.load_address() };
        self.issue_noisy(command(mvin(state), from, tile(to, rows, columns)), &["transfer"]);
    }

    pub(super) fn store(&mut self) {
        if self.one_in(3) {
            let pools = self.config.features.pooling && self.rng.bool();
            self.set_store(pools);
        }
        let (rows, columns, length) = self.shape();
        let (to, from) = (self.store_address(), self.source(length));
        self.issue_noisy(command(Opcode::Mvout, to, tile(from, rows, columns)), &["transfer"]);
    }

    pub(super) fn copy(&mut self) {
        if self.one_in(4) {
            self.set_store(false);
        }
        let (rows, columns, step) = (self.size(self.config.dim), self.size(self.config.dim), self.step());
        let from = tile(self.source(rows), rows, columns);
        let to = [(copy::ROW, self.local(Memory::Scratchpad, (rows - 1) * step + 1)), (copy::STEP, step)];
        self.issue(with(command(Opcode::MvoutSpad, 0u32, from), &to));
    }

    /// A few pairs in a row, which often go on from the first, and sometimes have other commands inside them.
    pub(super) fn pairs(&mut self) {
        if self.one_in(3) {
            self.set_execute(&[]);
        }
        let keeps_sums = self.config.features.output_stationary && self.rng.bool();
        for remaining in (0..self.rng.u32(1..4)).rev() {
            let to_scratchpad = self.config.features.compute_to_scratchpad && self.one_in(3);
            let mut result = self.operand(if to_scratchpad { Memory::Scratchpad } else { Memory::Accumulator });
            result |= local::ACCUMULATE.put(self.flag(2).into()) as u64;
            if keeps_sums && remaining > 0 {
                result |= u64::from(GARBAGE_ADDRESS);
            }
            let opcode = self.pick(&[Opcode::ComputePreloaded, Opcode::ComputeAccumulated]);
            let ignored = opcode == Opcode::ComputeAccumulated && self.one_in(4);
            let stationary = if ignored { self.rng.u64(..) } else { self.operand(Memory::Scratchpad) };
            let stationary = self.now_and_then_on(result, stationary);
            self.issue(command(Opcode::Preload, stationary, result));
            if self.one_in(6) {
                self.pick(&[Self::load, Self::store, Self::setting, Self::wait])(self);
            }
            let [a, streamed] = [(); 2].map(|()| {
                let operand = self.operand(Memory::Scratchpad);
                self.now_and_then_on(result, operand)
            });
            self.issue(command(opcode, a, streamed));
        }
    }

    pub(super) fn setting(&mut self) {
        match self.rng.u32(..5) {
            state @ ..3 => self.set_load(state, &[]),
            3 => self.set_store(false),
            _ => self.set_execute(&[]),
        }
    }

    /// Traffic of the cores: on rows that the unit has just used, or on rows far from those.
    pub(super) fn port(&mut self) {
        let lines = self.config.scratchpad_bytes() / SHARED_LINE_BYTES;
        let count = self.pick(&[1, 2, 4, 8, 16, 40]).min(lines / 4);
        let near = self.row(Memory::Scratchpad, 1) * self.config.row_bytes() / SHARED_LINE_BYTES;
        let line = self.pick(&[near, lines / 4]).min(lines - count);
        let whole_values = |strobe: u32, grain: u32| (strobe & (u32::MAX / ((1 << grain) - 1))) * ((1 << grain) - 1);
        let ragged = whole_values(self.rng.u32(..) | 1 << (4 * self.rng.u32(..8)), self.data.grain);
        let (word, half) = (0xF << (4 * self.rng.u32(..8)), 0xFFFF << (16 * self.rng.u32(..2)));
        let strobe = self.pick(&[u32::MAX, ragged, word, half]);
        let step = self.pick(&[Step::Read { line, count }, Step::Write { line, count, strobe }]);
        self.proposal.push(step);
    }

    pub(super) fn wait(&mut self) {
        let (most, brief, long) = (self.rng.u32(..3), self.rng.u32(1..20), self.rng.u32(20..100));
        let step = self.pick(&[Step::Fence, Step::Occupancy(most), Step::Idle(brief), Step::Idle(long)]);
        self.proposal.push(step);
    }

    /// Software runs ahead of the unit, so a reset nearly always finds it at work.
    pub(super) fn reset(&mut self) {
        let (delay, cycles) = (self.rng.u32(..60), self.pick(&[1, 1, 2, 4, 16]));
        self.proposal.extend([Step::Idle(delay), Step::Reset(cycles)]);
    }

    /// An error response to whatever is under way or comes next, often with a look at ERROR soon after.
    pub(super) fn bus_error(&mut self) {
        let direction = self.pick(&[Direction::Read, Direction::Write]);
        let error = BusError { direction, is_decode_error: self.rng.bool(), after: self.rng.u32(..self.config.dim) };
        self.proposal.push(Step::BusError(error));
        if self.rng.bool() {
            (if direction == Direction::Read { Self::load } else { Self::store })(self);
            self.proposal.push(Step::Fence);
        }
    }

    /// A command that leaves the memories alone. What the counters read depends on timing, so it is not compared.
    pub(super) fn no_operation(&mut self) {
        let opcode =
            self.pick(&[Opcode::Flush, Opcode::ClockGate, Opcode::LoopSpadC, Opcode::Counter, Opcode::Preload]);
        let noise = command(opcode, self.rng.u64(..), self.rng.u64(..));
        let event = self.rng.u32(..13);
        self.issue(with(noise, &[(counter::EVENT, event)]));
    }

    pub(super) fn set_load(&mut self, state: u32, required: &[(Field, u32)]) {
        use config_load::*;
        let (dim, any_step) = (self.config.dim, self.rng.u32(..3 * self.config.dim));
        let scale = match self.config.element {
            Element::Fp32 | Element::Int8 => self.scale(),
            Element::Bf16 => self.scale() >> 16 | self.rng.u32(..) << 16,
            Element::Fp16 => {
                let (ordinary, any) = (self.rng.u32(0x3400..0x4400) | self.flag(2) << 15, self.rng.u32(..));
                self.pick(&[0x3C00, 0x3C00, ordinary, ordinary, ordinary, any])
            }
        };
        let settings = [
            (SHRUNK, self.flag(2)),
            (REPEATS, self.flag(2)),
            (BLOCK_STEP, self.pick(&[dim, dim, any_step])),
            (SCALE, scale),
            (STRIDE, self.stride()),
        ];
        self.issue_noisy(with(configure_load(self.config, state, &settings), required), &["config", "config_load"]);
    }

    pub(super) fn set_store(&mut self, pools: bool) {
        use config_store::*;
        let mut scale = self.scale();
        if self.config.element == Element::Int8 {
            scale = (f32::from_bits(scale) / self.pick(&[1.0, 16.0, 256.0, 16_777_216.0])).to_bits();
        }
        let window = [POOL_STRIDE, POOL_SIZE].map(|it| (it, if pools { self.rng.u32(1..4) } else { 0 }));
        let padding = [UPPER_PAD, LEFT_PAD].map(|it| (it, self.pick(&[0, 0, 1, 1, 2, 3])));
        let sizes = [POOL_OUT_DIM, POOLED_ROWS, POOLED_COLUMNS, IMAGE_ROWS, IMAGE_COLUMNS];
        let mut sizes = sizes.map(|it| (it, self.rng.u32(1..7) - self.flag(10)));
        if self.one_in(16) {
            // One size is large, and the others small enough to pay for it.
            sizes.iter_mut().for_each(|(_, size)| *size = 1 + *size / 6);
            sizes[self.rng.usize(..sizes.len())].1 |= 1 << self.rng.u32(3..8);
        }
        let rest = [(ACTIVATION, self.flag(3)), (SCALE, scale | (u32::MAX * self.flag(6))), (STRIDE, self.stride())];
        self.issue_noisy(
            configure_store(&[&window[..], &padding, &sizes, &rest].concat()),
            &["config", "config_store"],
        );
    }

    pub(super) fn set_execute(&mut self, required: &[(Field, u32)]) {
        use config_execute::*;
        let weight_stationary = self.rng.bool();
        let sums_stay = self.config.features.output_stationary && !weight_stationary;
        let (a, b) = match self.rng.u32(..4) {
            0 if self.config.features.transposes => (1, 0),
            1 if self.config.features.transposes => (sums_stay.into(), 1),
            _ => (0, 0),
        };
        let (small, any) = (self.rng.u32(..8), if sums_stay { self.rng.u32(..32) } else { self.rng.u32(..) });
        let settings = [
            (WEIGHT_STATIONARY, weight_stationary.into()),
            (ACTIVATION, self.pick(&[0, 0, 1, 1, 2, 3])),
            (STEPS_ONLY, self.flag(8)),
            (TRANSPOSE_A, a),
            (TRANSPOSE_B, b),
            (A_STEP, self.step()),
            (C_STEP, if sums_stay { 1 } else { self.step() }),
            (SHIFT, self.pick(&[0, small, any])),
            (OPERAND_SCALE, self.rng.u32(..)),
        ];
        self.issue_noisy(with(configure_execute(&settings), required), &["config", "config_execute"]);
    }

    /// The rows and columns of a move, and the local rows that it takes if its blocks are DIM apart.
    fn shape(&mut self) -> (u32, u32, u32) {
        let dim = self.config.dim;
        let widest = self.pick(&[dim, self.config.max_move_columns()]);
        let (rows, columns) = (self.size(dim), self.size(widest));
        (rows, columns, (columns - 1) / dim * dim + rows)
    }

    /// The local address of what a store or copy reads.
    fn source(&mut self, length: u32) -> u32 {
        let memory = self.memory();
        self.local(memory, length) | (FULL_WIDTH * self.flag(3)) | local::ACCUMULATE.put(self.flag(4).into()) as u32
    }

    /// A tile word of a pair: whole, ragged, garbage, and rarely empty or oversized.
    fn operand(&mut self, memory: Memory) -> u64 {
        let dim = self.config.dim;
        let [rows, columns] = [(); 2].map(|()| match self.rng.u32(..40) {
            0 => 0,
            1 => self.pick(&[dim + 1, 256, 0xFFFF]),
            2..20 => dim,
            _ => self.rng.u32(1..=dim),
        });
        let address = if self.one_in(10) { GARBAGE_ADDRESS } else { self.local(memory, rows.min(dim)) };
        tile(address, rows, columns)
    }

    /// `operand`, or the same shape on or just after the pair's own result, if that is in the scratchpad.
    fn now_and_then_on(&mut self, result: u64, operand: u64) -> u64 {
        let (address, mask) = (tile::ADDRESS.get(result), tile::ADDRESS.max());
        if local::ACCUMULATOR.is_set(address) || !self.one_in(5) {
            return operand;
        }
        operand & !mask | (address + self.pick(&[0, 0, 1]))
    }

    fn step(&mut self) -> u32 {
        self.pick(&[1, 1, 1, 1, 1, 0, 2, 3, self.config.dim + 1])
    }

    /// The bits of a binary32 factor.
    fn scale(&mut self) -> u32 {
        let ordinary = (self.rng.f32() - 0.5) * 4.0;
        let special = self.pick(&[0.0, -0.0, f32::INFINITY, f32::NAN, 1e-39, 3e38]);
        if self.data.specials > 0 && self.one_in(10) { special } else { self.pick(&[1.0, 0.5, ordinary]) }.to_bits()
    }
}
