//! Proposals of LOOP_WS and CISC words. Any part of a loop's set-up may be left out, so that old values are used.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::{command, fields, pair, tile};
use warpmesh_isa::cisc;
use warpmesh_isa::fields::{cisc_v2_tiles, cisc_word, config_execute, config_load, config_store, loop_bounds, loop_ws};
use warpmesh_isa::{Field, Opcode};

use super::Generator;
use crate::Step;

/// What one more block along a loop's long axis costs, in blocks that are moved or multiplied.
const LONG_LOOP_BLOCKS: u32 = 5;

impl Generator<'_> {
    pub(super) fn loop_ws(&mut self) {
        self.loop_with(&[]);
    }

    pub(super) fn loop_with(&mut self, required: &[(Field, u32)]) {
        use loop_ws::*;
        let dim = self.config.dim;
        let most_blocks = if self.one_in(32) { 2 + 32 / dim } else { 2 + u32::from(dim < 16) };
        // The cost is in the volume and the faults are at the edges, so each axis is often one block long.
        let mut bounds = [(); 3].map(|()| if self.one_in(3) { 1 } else { self.rng.u32(1..=most_blocks) });
        if self.one_in(if self.reach.is_ample() { 2 } else { 24 }) {
            bounds = [(); 3].map(|()| 1 + self.flag(6));
            bounds[self.rng.usize(..3)] = self.affordable(LONG_LOOP_BLOCKS * dim);
        }
        let [i, j, k] = bounds;
        let padding = [(); 3].map(|()| dim - self.size(dim));
        let (resadd, low_d, full_c, spad_only) = (self.flag(8), self.flag(2), self.flag(4), self.flag(3));
        let transposes = self.pick(&[(0, 0), (0, 0), (1, 0), (0, 1)]);

        if !self.one_in(4) {
            self.set_up_engines(resadd, low_d, transposes);
        }
        if !self.one_in(6) {
            use loop_bounds::*;
            let padding = [(PAD_I, padding[0]), (PAD_J, padding[1]), (PAD_K, padding[2])];
            let bounds = [(I, i), (J, j), (K, if resadd == 1 && self.rng.bool() { 0 } else { k })];
            let mut all = [padding, bounds].concat();
            // Any value is legal on an axis that the loop's stages do not use.
            let (field, value) = &mut all[self.rng.usize(..6)];
            *value = self.or_far(*value, *field);
            self.issue_noisy(fields(Opcode::LoopBounds, &all), &["loop_bounds"]);
        }
        self.set_addresses();
        if self.one_in(12) {
            // The loop loads what an MVOUT has yet to store.
            let (address, row) = (self.store_address(), self.row(Memory::Scratchpad, dim));
            self.issue(command(Opcode::Mvout, address, tile(row, dim, dim)));
            self.maybe_set(Opcode::LoopAddressesAb, [address, address]);
        }
        for opcode in [Opcode::LoopStridesAb, Opcode::LoopStridesDc] {
            let strides = [(); 2].map(|()| {
                if self.one_in(12) {
                    (self.any_size() as i32 / dim as i32) as u32
                } else {
                    self.rng.u32(..=4 * dim) * self.pick(&[0, 1, 1, 1, 3])
                }
            });
            self.maybe_set(opcode, strides);
        }
        if self.one_in(3) {
            let [rows, columns, depth] = [0, 1, 2].map(|axis| bounds[axis] * dim - padding[axis]);
            let operands =
                [if transposes.0 == 1 { rows } else { depth }, if transposes.1 == 1 { depth } else { columns }];
            self.set_dense_strides(if resadd == 1 { [columns; 2] } else { operands }, columns, [resadd, low_d, full_c]);
        }
        if resadd == 1 && self.rng.bool() {
            // A sum uses no scratchpad rows, so these may overlap or not exist.
            let (row, any) = (self.row(Memory::Scratchpad, dim), self.rng.u32(..));
            let rows = self.pick(&[[row, row + dim], [row, row + dim], [any, row], [row, any]]);
            self.maybe_set(Opcode::LoopSpadAb, rows);
        } else if self.rng.bool() {
            let b_rows = k * j * dim;
            let rows = [self.row(Memory::Scratchpad, i * k * dim), self.row(Memory::Scratchpad, b_rows) + b_rows];
            self.maybe_set(Opcode::LoopSpadAb, rows);
        }

        let rarity = self.pick(&[2, 8]);
        let skips = [SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D, SKIP_COMPUTE, SKIP_STORE].map(|it| (it, self.flag(rarity)));
        let ids = [A_ID, B_ID].map(|it| (it, self.pick(&[0, 0, 1, 2]) * (1 - spad_only)));
        let ids = ids.map(|(field, id)| (field, if skips[3].1 == 1 { self.or_far(id, field) } else { id }));
        let c_row = self.row(Memory::Scratchpad, i * j * dim);
        let accumulator_row = self.row(Memory::Accumulator, i * j * dim);
        let flags = [
            (ACCUMULATE, self.flag(2)),
            (FULL_C, full_c),
            (LOW_D, low_d),
            (ACTIVATION, self.rng.u32(..8) * self.flag(3)),
            (TRANSPOSE_A, transposes.0 ^ self.flag(12)),
            (TRANSPOSE_B, transposes.1 ^ self.flag(12)),
            (RESADD, resadd),
            (ADVANCE, self.flag(2)),
            (SPAD_ONLY, spad_only),
            (EXPLICIT_ROW, self.flag(3)),
            (ACCUMULATOR_ROW, self.or_far(accumulator_row, ACCUMULATOR_ROW)),
            (C_ROW, self.or_far(c_row, C_ROW)),
        ];
        self.issue_noisy(fields(Opcode::LoopWs, &[&skips[..], &ids, &flags, required].concat()), &["loop_ws"]);
    }

    /// A loop that skips every stage. It still takes a slot, and counts in OCCUPANCY until older work has finished.
    pub(super) fn idle_loop(&mut self) {
        use loop_ws::*;
        let skips = [SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D, SKIP_COMPUTE, SKIP_STORE];
        self.issue_noisy(fields(Opcode::LoopWs, &skips.map(|it| (it, 1))), &["loop_ws"]);
    }

    pub(super) fn cisc(&mut self) {
        let Some(expansion) = self.rng.choice(cisc::table(self.config)) else { return };
        let mut word =
            u128::from(self.rng.u32(..)) & !(cisc_word::OPCODE.put(u64::MAX) | cisc_word::UNIT.put(u64::MAX));
        if expansion.steps.iter().any(|step| step.template.opcode() == Some(Opcode::LoopWs)) {
            let Some(left) = self.tile_words_left.checked_sub(1) else { return };
            self.tile_words_left = left;
            if self.rng.bool() {
                self.set_up_engines(0, 0, (0, 0));
            }
            self.set_addresses();
            let hexadeciles = [cisc_v2_tiles::A, cisc_v2_tiles::B, cisc_v2_tiles::C];
            word = hexadeciles.iter().map(|it| it.put(self.rng.u64(..16))).sum();
        }
        self.proposal.push(Step::Cisc(word as u32 | u32::from(expansion.opcode)));
    }

    fn set_up_engines(&mut self, resadd: u32, low_d: u32, (transpose_a, transpose_b): (u32, u32)) {
        use config_execute::*;
        let has_transposer = u32::from(self.config.features.transposes);
        let mut required: Vec<(Field, u32)> = vec![(WEIGHT_STATIONARY, 1), (STEPS_ONLY, 0)];
        required.extend([(TRANSPOSE_A, transpose_a & has_transposer), (TRANSPOSE_B, transpose_b & has_transposer)]);
        required.extend([A_STEP, C_STEP].into_iter().filter(|_| !self.one_in(3)).map(|step| (step, 1)));
        self.set_execute(&required);
        for (state, shrunk) in [(0, resadd), (1, resadd), (2, low_d)] {
            if shrunk == 1 || self.rng.bool() {
                self.set_load(state, &[(config_load::SHRUNK, shrunk)]);
            }
        }
        if self.rng.bool() {
            self.set_store(false);
        }
    }

    /// The strides of matrices that have no gaps, and of which D is often one row. Now and then one has gaps between
    /// its strips.
    fn set_dense_strides(&mut self, [a, b]: [u32; 2], columns: u32, [resadd, low_d, full_c]: [u32; 3]) {
        let d = columns * self.flag(3);
        for (state, columns, shrunk) in [(0, a, resadd), (1, b, resadd), (2, d, low_d)] {
            let stride = self.dense_stride(columns, state == 2 && shrunk == 0);
            self.set_load(state, &[(config_load::SHRUNK, shrunk), (config_load::STRIDE, stride)]);
        }
        self.set_store_with(false, &[(config_store::STRIDE, self.dense_stride(columns, full_c == 1))]);
        let [a, b, d, c] = [a, b, d, columns].map(|stride| stride + self.flag(8));
        self.issue(pair(Opcode::LoopStridesAb, a, b));
        self.issue(pair(Opcode::LoopStridesDc, d, c));
    }

    fn set_addresses(&mut self) {
        let addresses = [self.load_address(), self.load_address(), self.load_address(), self.store_address()];
        let [a, b, d, c] = addresses.map(|address| if self.one_in(8) { 0 } else { address });
        self.maybe_set(Opcode::LoopAddressesAb, [a, b]);
        self.maybe_set(Opcode::LoopAddressesDc, [d, c]);
    }

    fn maybe_set(&mut self, opcode: Opcode, [first, second]: [u32; 2]) {
        if !self.one_in(4) {
            self.issue_noisy(pair(opcode, first, second), &["loop_pair"]);
        }
    }
}
