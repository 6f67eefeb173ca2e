//! Proposals of CONFIG commands.

use warpmesh_commands::encode::{configure_execute, configure_load, configure_store, with};
use warpmesh_isa::fields::{config_execute, config_load, config_store};
use warpmesh_isa::scale::{BINARY16_ONE, BINARY32_ONE, INTEGER_ONE};
use warpmesh_isa::{Field, NumberFormat};

use super::Generator;
use crate::Palette;
use crate::stream::palette::Size;

impl Generator<'_> {
    pub(super) fn set_load(&mut self, state: u32, required: &[(Field, u32)]) {
        use config_load::*;
        let (dim, any_step) = (self.config.dim, self.rng.u32(..3 * self.config.dim));
        let shrunk = required.iter().find(|it| it.0 == SHRUNK).map_or_else(|| self.flag(2), |it| it.1);
        // Most commands would be refused after a scale that the unit cannot apply.
        let may_load_sums = shrunk == 0 && self.config.element.is_narrow();
        let scale = if !self.config.features.load_scale && !self.one_in(8) {
            self.load_identity(may_load_sums)
        } else if may_load_sums && !self.one_in(if state == 2 { 8 } else { 2 }) {
            self.load_identity(true)
        } else {
            self.load_scale()
        };
        let block_step = self.pick(&[dim, dim, any_step]);
        let settings = [
            (SHRUNK, shrunk),
            (REPEATS, self.flag(2)),
            (BLOCK_STEP, self.or_far(block_step, BLOCK_STEP)),
            (SCALE, scale),
            (STRIDE, self.stride()),
        ];
        self.issue_noisy(with(configure_load(self.config, state, &settings), required), &["config", "config_load"]);
    }

    fn load_scale(&mut self) -> u32 {
        if !self.config.element.has_binary16_scales() {
            let usual = self.scale();
            return self.palette_factor(usual, NumberFormat::FP32);
        }
        let (ordinary, any) = (self.rng.u32(0x3400..0x4400) | self.flag(2) << 15, self.rng.u32(..));
        let usual = self.pick(&[BINARY16_ONE, BINARY32_ONE, ordinary, ordinary, ordinary, any]);
        self.palette_factor(usual, NumberFormat::FP16)
    }

    /// One of the ways to write a load scale of 1, for elements or else `for_sums`.
    fn load_identity(&mut self, for_sums: bool) -> u32 {
        match self.rng.u32(..8) {
            0 if for_sums => INTEGER_ONE,
            1 if self.config.element.has_binary16_scales() => BINARY16_ONE | self.rng.u32(..) << u16::BITS,
            2 | 3 => BINARY32_ONE,
            _ => self.config.element.identity_load_scale(),
        }
    }

    pub(super) fn set_store(&mut self, pools: bool) {
        self.set_store_with(pools, &[]);
    }

    pub(super) fn set_store_with(&mut self, pools: bool, required: &[(Field, u32)]) {
        use config_store::*;
        let mut scale = self.scale();
        scale = self.palette_factor(scale, NumberFormat::FP32);
        if !self.config.element.is_float() {
            let any = self.rng.u32(..32);
            scale = (f32::from_bits(scale) / (1u32 << self.pick(&[0, 4, 8, 24, any, any])) as f32).to_bits();
        }
        if self.one_in(16) {
            scale = self.pick(&[BINARY16_ONE, INTEGER_ONE]);
        } else if !self.config.features.store_scale && !self.one_in(8) {
            scale = BINARY32_ONE;
        }
        let window = [POOL_STRIDE, POOL_SIZE].map(|it| (it, if pools { self.rng.u32(1..4) } else { 0 }));
        let padding = [UPPER_PAD, LEFT_PAD].map(|it| (it, self.pick(&[0, 0, 1, 1, 2, 3])));
        let sizes = [POOL_OUT_DIM, POOLED_ROWS, POOLED_COLUMNS, IMAGE_ROWS, IMAGE_COLUMNS];
        let sizes: Vec<_> = sizes.into_iter().zip(self.pool_sizes(window.map(|it| it.1))).collect();
        let rest = [(ACTIVATION, self.flag(3)), (SCALE, scale | (u32::MAX * self.flag(6))), (STRIDE, self.stride())];
        let relu = [(FULL_WIDTH_RELU, self.flag(2))];
        let command = configure_store(&[&window[..], &padding, &sizes, &rest, &relu].concat());
        self.issue_noisy(with(command, required), &["config", "config_store"]);
    }

    /// The output's width, its rows and columns, and the image's.
    fn pool_sizes(&mut self, [stride, window]: [u32; 2]) -> [u32; 5] {
        let most = config_store::IMAGE_ROWS.max() as u32;
        let [width, mut pooled_rows, mut pooled_columns, mut rows, mut columns] =
            [(); 5].map(|()| self.rng.u32(1..7) - self.flag(10));
        if self.one_in(6) {
            // One side is long, and its last windows are near the image's edge.
            let (long, short) = (self.affordable((window * window).max(4)).min(most), 1 + self.flag(4));
            let edge = (long * stride + self.rng.u32(..4)).saturating_sub(2).min(most);
            if self.rng.bool() {
                (pooled_rows, pooled_columns, rows) = (long, short, edge);
            } else {
                (pooled_rows, pooled_columns, columns) = (short, long, edge);
            }
        }
        let [width, rows, columns] = [width, rows, columns].map(|it| if self.one_in(6) { self.far(most) } else { it });
        [width, pooled_rows, pooled_columns, rows, columns]
    }

    pub(super) fn set_execute(&mut self, required: &[(Field, u32)]) {
        use config_execute::*;
        let weight_stationary = !self.one_in(if self.config.features.output_stationary { 2 } else { 6 });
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
        let command = with(configure_execute(&settings), required);
        self.row_steps = [A_STEP, C_STEP].map(|step| command.get(step) as u32);
        self.issue_noisy(command, &["config", "config_execute"]);
    }

    pub(super) fn step(&mut self) -> u32 {
        let usual = self.pick(&[1, 1, 1, 1, 1, 0, 2, 3, self.config.dim + 1]);
        self.or_far(usual, config_execute::A_STEP)
    }

    /// The factor `usual`, or as often one from the stream's palette.
    fn palette_factor(&mut self, usual: u32, format: NumberFormat) -> u32 {
        match Some(self.data.palette).filter(|&it| it != Palette::Moderate && self.rng.bool()) {
            Some(palette) => palette.value(format, Size::draw(&mut self.rng), &mut self.rng),
            None => usual,
        }
    }

    /// The bits of a binary32 factor.
    pub(super) fn scale(&mut self) -> u32 {
        let ordinary = (self.rng.f32() - 0.5) * 4.0;
        let special = self.pick(&[0.0, -0.0, f32::INFINITY, f32::NAN, 1e-39, 3e38]);
        if self.data.specials > 0 && self.one_in(10) { special } else { self.pick(&[1.0, 0.5, ordinary]) }.to_bits()
    }
}
