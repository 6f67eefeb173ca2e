//! Proposals of single commands, port traffic and waits.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::*;
use warpmesh_cosim::{BusError, Direction};
use warpmesh_isa::Opcode;
use warpmesh_isa::fields::{config_load, config_store, copy, counter, local, tile};
use warpmesh_isa::map::{GARBAGE_ADDRESS, SHARED_LINE_BYTES};

use super::Generator;
use crate::Step;

impl Generator<'_> {
    pub(super) fn load(&mut self) {
        let (state, memory) = (self.rng.u32(..3), self.memory());
        let (rows, columns, length) = self.shape();
        if self.one_in(4) {
            self.set_load(state, &[]);
        } else if self.one_in(5) {
            let shrunk = self.flag(2);
            let stride = self.dense_stride(columns, memory == Memory::Accumulator && shrunk == 0);
            self.set_load(state, &[(config_load::SHRUNK, shrunk), (config_load::STRIDE, stride)]);
        }
        let ignored = (self.rng.u32(..) * self.flag(8)) & (FULL_WIDTH | local::NORMALIZE.put(u64::MAX) as u32);
        let to = self.local(memory, length) | local::ACCUMULATE.put(self.flag(2).into()) as u32 | ignored;
        let from = if self.one_in(10) { 0 } else { self.load_address() };
        self.issue_noisy(command(mvin(state), from, tile(to, rows, columns)), &["transfer"]);
    }

    /// An MVIN with `repeats`, often just above the start of a half, below which its copies are dropped.
    pub(super) fn repeated_load(&mut self) {
        let (state, dim, half) = (self.rng.u32(..3), self.config.dim, self.config.scratchpad_rows() / 2);
        let columns = self.size(dim / 2);
        let (repeats, rows) = (self.size(dim / columns).max(2), self.size(dim));
        let stride = if self.one_in(3) { self.dense_stride(columns, false) } else { self.stride() };
        self.set_load(state, &[(config_load::REPEATS, repeats), (config_load::STRIDE, stride)]);
        let (any, low) = (self.local(Memory::Scratchpad, rows), self.rng.u32(..=repeats));
        let to = self.pick(&[any, any, any, low, half + low, half.saturating_sub(low)]);
        let from = if self.one_in(10) { 0 } else { self.load_address() };
        self.issue_noisy(command(mvin(state), from, tile(to, rows, columns)), &["transfer"]);
        // Few other loads could use this state.
        if !self.one_in(16) {
            self.set_load(state, &[]);
        }
    }

    pub(super) fn store(&mut self) {
        let (rows, columns, length) = self.shape();
        // Pooling ignores the rows.
        let (to, from, rows) = (self.store_address(), self.source(length), self.or_far(rows, tile::ROWS));
        let pools = self.config.features.pooling && self.rng.bool();
        if self.one_in(4) {
            self.set_store(pools);
        } else if self.one_in(5) {
            let stride = self.dense_stride(columns, from & ACCUMULATOR != 0 && from & FULL_WIDTH != 0);
            self.set_store_with(pools, &[(config_store::STRIDE, stride)]);
        }
        self.issue_noisy(command(Opcode::Mvout, to, tile(from, rows, columns)), &["transfer"]);
    }

    pub(super) fn copy(&mut self) {
        if self.one_in(4) {
            self.set_store(false);
        }
        let (rows, columns, step) = (self.size(self.config.dim), self.size(self.config.dim), self.step());
        let rows = rows.min(self.most_lines(Memory::Scratchpad, step));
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
            let [a_step, c_step] = self.row_steps;
            let mut result = self.operand(if to_scratchpad { Memory::Scratchpad } else { Memory::Accumulator }, c_step);
            result |= local::ACCUMULATE.put(self.flag(2).into()) as u64;
            if keeps_sums && remaining > 0 {
                result |= u64::from(GARBAGE_ADDRESS);
            }
            let opcode = self.pick(&[Opcode::ComputePreloaded, Opcode::ComputeAccumulated]);
            let ignored = opcode == Opcode::ComputeAccumulated && self.one_in(4);
            let stationary = if ignored { self.rng.u64(..) } else { self.operand(Memory::Scratchpad, 1) };
            let stationary = self.now_and_then_on(result, stationary);
            self.issue(command(Opcode::Preload, stationary, result));
            if self.one_in(6) {
                self.pick(&[Self::load, Self::store, Self::setting, Self::wait])(self);
            }
            let [a, streamed] = [a_step, 1].map(|step| {
                let operand = self.operand(Memory::Scratchpad, step);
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

    /// The rows and columns of a move, and the local rows that it takes if its blocks are DIM apart.
    pub(super) fn shape(&mut self) -> (u32, u32, u32) {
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
    fn operand(&mut self, memory: Memory, step: u32) -> u64 {
        let dim = self.config.dim;
        let [rows, columns] = [(); 2].map(|()| match self.rng.u32(..40) {
            0 => 0,
            1 => self.far(tile::ROWS.max() as u32).max(dim + 1),
            2..20 => dim,
            _ => self.rng.u32(1..=dim),
        });
        let most = self.most_lines(memory, step);
        let rows = if most < dim { rows.min(most) } else { rows };
        let length = (rows.clamp(1, dim) - 1) * step + 1;
        let address = if self.one_in(10) { GARBAGE_ADDRESS } else { self.local(memory, length) };
        tile(address, rows, columns)
    }

    /// How many rows a memory holds if they are `step` apart.
    fn most_lines(&self, memory: Memory, step: u32) -> u32 {
        memory.rows(self.config).div_ceil(step.max(1))
    }

    /// `operand`, or the same shape on or just after the pair's own result, if that is in the scratchpad.
    fn now_and_then_on(&mut self, result: u64, operand: u64) -> u64 {
        let (address, mask) = (tile::ADDRESS.get(result), tile::ADDRESS.max());
        if local::ACCUMULATOR.is_set(address) || !self.one_in(5) {
            return operand;
        }
        operand & !mask | (address + self.pick(&[0, 0, 1]))
    }
}
