//! Proposals of normalisation and of column scales.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::{ACCUMULATOR, FULL_WIDTH, command, configure_store, fields, tile};
use warpmesh_isa::fields::{config, config_columns, config_normalize, config_store, local, loop_ws};
use warpmesh_isa::map::{ACTIVATION_IGELU, ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, step};
use warpmesh_isa::{ConfigKind, Field, Opcode};

use super::Generator;

impl Generator<'_> {
    /// Sets an activation, and stores with it: by single steps, by a loop, or as any other store does.
    pub(super) fn normalization(&mut self) {
        let activation = self.pick(&[ACTIVATION_LAYERNORM, ACTIVATION_IGELU, ACTIVATION_SOFTMAX]);
        match self.rng.u32(..3) {
            0 if activation == ACTIVATION_IGELU => self.storing_after(|it| it.set_activation(activation)),
            0 => {
                use loop_ws::*;
                let stores = [(ACTIVATION, activation), (FULL_C, 0), (SPAD_ONLY, 0), (RESADD, 0), (SKIP_STORE, 0)];
                self.before_last(|it| it.loop_with(&stores), |it| it.set_activation(activation));
            }
            _ => {
                self.set_activation(activation);
                self.passes(activation);
            }
        }
        if !self.one_in(4) {
            self.set_store(false);
        }
    }

    /// The three passes over the rows of one or two sets. Now and then a step is another, or is left out.
    fn passes(&mut self, activation: u32) {
        let passes = if activation == ACTIVATION_SOFTMAX {
            [[step::MAXIMUM; 2], [step::EXPONENTIALS, step::RECIPROCAL], [0; 2]]
        } else {
            [[step::SUM, step::MEAN], [step::VARIANCE, step::DEVIATION], [0; 2]]
        };
        let mut rows = Vec::new();
        for _ in 0..self.rng.u32(1..3) {
            let piece = |it: &mut Self| {
                let (rows, columns, length) = it.shape();
                (it.local(Memory::Accumulator, length), if it.one_in(4) { rows } else { 1 }, columns)
            };
            rows.push((self.flag(2), Vec::from_iter((0..self.rng.u32(1..3)).map(|_| piece(self)))));
        }
        for [opening, closing] in passes {
            for (id, pieces) in &rows {
                self.set_normalization(&[(config_normalize::STAT_ID, *id), (config_normalize::ID_ONLY, 1)]);
                for (number, &(address, rows, columns)) in (1..).zip(pieces) {
                    let usual = if number == pieces.len() { closing } else { opening };
                    let step = if self.one_in(12) { self.rng.u32(..8) } else { usual };
                    let flags = local::NORMALIZE.put(step.into()) as u32 | (FULL_WIDTH * self.flag(8) * step.min(1));
                    let to = self.store_address();
                    if !self.one_in(24) {
                        self.issue_noisy(
                            command(Opcode::Mvout, to, tile(address | flags, rows, columns)),
                            &["transfer"],
                        );
                    }
                }
            }
        }
    }

    fn set_activation(&mut self, activation: u32) {
        use config_normalize::*;
        let (low, stride) = (config_store::ACTIVATION, self.stride());
        // Scales that keep the results within int8, so that they show the arithmetic before them.
        let places = if activation == ACTIVATION_IGELU { self.rng.i32(-26..0) } else { self.rng.i32(-1..7) };
        let scale = if self.one_in(8) { self.scale() } else { ((0.5 + self.rng.f32()) * 2f32.powi(places)).to_bits() };
        self.issue(configure_store(&[(low, activation), (config_store::SCALE, scale), (config_store::STRIDE, stride)]));
        // The sums have any size, and so does the step from one power of two to the next.
        let qln2 = self.far(1 << 16);
        let constants = [qln2, (1 << 16) / qln2].map(|usual| if self.one_in(8) { self.any_size() } else { usual });
        let [qb, qc] = [(); 2].map(|()| if self.one_in(4) { self.any_size() } else { self.rng.i32(-400..400) as u32 });
        for (kind, constant) in (0..).zip(constants) {
            let (id, high) = (self.flag(2), activation >> low.width);
            self.set_normalization(&[
                (STAT_ID, id),
                (ACTIVATION_HIGH, high),
                (CONSTANT_KIND, kind),
                (CONSTANT, constant),
                (QB, qb),
                (QC, qc),
            ]);
        }
    }

    /// The other fields are noise.
    fn set_normalization(&mut self, given: &[(Field, u32)]) {
        use config_normalize::*;
        let noise = [ACTIVATION_HIGH, CONSTANT_KIND, CONSTANT, QB, QC].map(|it| (it, self.rng.u32(..)));
        let all = [&noise[..], &[(config::KIND, ConfigKind::Normalize as u32)], given].concat();
        self.issue_noisy(fields(Opcode::Config, &all), &["config", "config_normalize"]);
    }

    /// Fills the table from whatever the accumulator holds, and stores with it.
    pub(super) fn column_scales(&mut self) {
        use config_columns::*;
        let (dim, most) = (self.config.dim, self.config.column_scales());
        let first = if self.one_in(16) { self.far(most / dim) - 1 } else { self.rng.u32(..3) };
        let count = (first * dim + self.config.max_move_columns() + self.rng.u32(..2 * dim)).min(most);
        if !self.one_in(4) {
            let from = ACCUMULATOR | self.row(Memory::Accumulator, count.div_ceil(dim));
            let (to, rows) = (self.rng.u64(..), self.rng.u32(..1 << 16));
            self.issue(command(Opcode::SetColumnScales, to, tile(from, rows, count)));
        }
        let mut limits = [self.rng.i8(..), self.rng.i8(..)];
        limits.sort_unstable();
        let [least, most] = self.pick(&[limits, limits, [i8::MIN, i8::MAX]]).map(|it| it as u32);
        let settings = [(ENABLE, 1), (FIRST_BLOCK, first), (OFFSET, self.rng.u32(..)), (LEAST, least), (MOST, most)];
        self.storing_after(|it| it.issue_noisy(fields(Opcode::ConfigColumns, &settings), &["config_columns"]));
        if !self.one_in(16) {
            let ignored = [FIRST_BLOCK, OFFSET, LEAST, MOST].map(|it| (it, self.rng.u32(..)));
            self.issue(fields(Opcode::ConfigColumns, &ignored));
        }
    }

    /// Any command that may store, with `setting` just before it.
    fn storing_after(&mut self, setting: impl FnOnce(&mut Self)) {
        let convolution = if self.config.features.convolution { Self::convolution } else { Self::store };
        let proposer = self.pick(&[Self::store, Self::store, Self::copy, Self::loop_ws, convolution]);
        self.before_last(proposer, setting);
    }

    /// What `proposer` gives, with what `setting` gives before its last step.
    fn before_last(&mut self, proposer: impl FnOnce(&mut Self), setting: impl FnOnce(&mut Self)) {
        proposer(self);
        let last = self.proposal.pop();
        setting(self);
        self.proposal.extend(last);
    }
}
