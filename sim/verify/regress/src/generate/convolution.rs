//! Proposals of LOOP_CONV_WS. A loop may leave out any operand, and so use whatever its rows hold.

use warpmesh_commands::Memory;
use warpmesh_commands::encode::{ACCUMULATOR, command, convolution, tile, with};
use warpmesh_isa::fields::conv_1::*;
use warpmesh_isa::fields::conv_2::*;
use warpmesh_isa::fields::conv_3::*;
use warpmesh_isa::fields::conv_4::*;
use warpmesh_isa::fields::loop_conv::*;
use warpmesh_isa::fields::{config_execute, copy, loop_pair};
use warpmesh_isa::map::GARBAGE_ADDRESS;
use warpmesh_isa::{Command, Field, Opcode};

use super::Generator;

/// The group of fields of each of a convolution's commands, in the order issued.
const GROUPS: [&str; 7] = ["conv_1", "conv_2", "conv_3", "conv_4", "loop_pair", "loop_pair", "loop_conv"];

/// The fields of the loop, and then of its first four CONFIGs.
type Layer = [Vec<(Field, u32)>; 5];

impl Generator<'_> {
    pub(super) fn convolution(&mut self) {
        if !self.one_in(4) {
            self.set_execute(&[(config_execute::WEIGHT_STATIONARY, 1), (config_execute::STEPS_ONLY, 0)]);
        }
        if self.rng.bool() {
            self.set_store(false);
        }
        let mut layer = self.layer();
        // Sizes of the tile can be long as far as the stream can afford; the others only form addresses.
        for _ in 0..self.pick(&[0, 0, 0, 1, 3]) {
            let fields = &mut layer[self.rng.usize(1..5)];
            let (field, value) = self.rng.choice(fields).expect("a CONFIG has fields");
            *value = self.far(field.max() as u32);
        }
        let addresses = [self.load_address(), self.store_address(), self.load_address(), self.load_address()];
        let [weights, output, bias, input] = addresses.map(|address| if self.one_in(5) { 0 } else { address });
        let [fifth, sixth] =
            [[weights, output], [bias, input]].map(|it| [(loop_pair::FIRST, it[0]), (loop_pair::SECOND, it[1])]);
        let [flags, first, second, third, fourth] = &layer;
        let commands = convolution([flags, first, second, third, fourth, &fifth, &sixth]);

        // A field that is not written keeps its value.
        for (command, group) in commands.into_iter().zip(GROUPS).take(6) {
            if !self.one_in(24) {
                self.issue_noisy(command, &[group]);
            }
        }
        if self.rng.bool() {
            self.use_rows_of_a_convolution();
        }
        self.issue_noisy(commands[6], &[GROUPS[6]]);
    }

    fn layer(&mut self) -> Layer {
        let (dim, has) = (self.config.dim, self.config.features);
        // The cost is in the volume and the faults are at the edges, so most sides are short and one or two are not.
        let mut sides = [2, 2, 3, dim, 2, 3, dim].map(|most| if self.one_in(3) { 1 } else { self.rng.u32(1..=most) });
        for _ in 0..self.rng.u32(..3) {
            let axis = self.rng.usize(..sides.len());
            sides[axis] = self.rng.u32(1..=[dim + 2, 5, 2 * dim + 2, 2 * dim + 1, 4, dim + 2, 2 * dim + 1][axis]);
        }
        if self.one_in(if self.reach.is_ample() { 3 } else { 32 }) {
            sides = [(); 7].map(|()| 1 + self.flag(4));
            sides[self.rng.usize(..7)] = self.affordable(4).min(BATCHES.max() as u32);
        }
        let [batches, orows, ocols, mut pochs, mut krows, mut kcols, mut kchs] = sides;
        if self.one_in(3) {
            kchs = self.size(dim / 2);
        }

        let (mut stride, mut pads) = (self.pick(&[1, 1, 2, 3]), [(); 4].map(|()| self.pick(&[0, 0, 1, 1, 2, 3])));
        let mut layouts = vec![None, None, Some(WEIGHTS_1203), Some(DEPTHWISE)];
        layouts.extend([INPUT_3120, WEIGHTS_0132].map(Some).into_iter().filter(|_| has.transposes));
        let (layout, sampling) = (self.pick(&layouts), self.pick(&[None, None, Some(INPUT_DILATED), Some(DOWNSAMPLE)]));
        if layout == Some(DEPTHWISE) {
            (pochs, kchs) = (1, 1);
        }
        if sampling == Some(INPUT_DILATED) {
            stride = 1;
        } else if sampling == Some(DOWNSAMPLE) {
            (stride, krows, kcols, pads) = (2, 1, 1, [0; 4]);
        }

        let pools = has.pooling && self.one_in(3);
        let mut flags = vec![
            (NO_BIAS, self.flag(3)),
            (ROTATE_WEIGHTS, self.flag(4)),
            (OUTPUT_1203, self.flag(3) * u32::from(!pools)),
            (WEIGHTS_1203, self.flag(8)),
            (PIXELS_PER_ROW, self.rng.u32(..=dim)),
            (A_ID, self.rng.u32(..3)),
            (B_ID, self.rng.u32(..3)),
            (NO_POOL, (!pools).into()),
            (
                ACTIVATION,
                self.pick(&[0, 1, 1, if pools && !has.normalization { 0 } else { 3 }, if pools { 0 } else { 2 }]),
            ),
        ];
        flags.extend([layout, sampling].into_iter().flatten().map(|flag| (flag, 1)));

        // The tensors need not hold the tile: then its pixels overlap in main memory.
        let mut around = |field, size: u32| (field, self.rng.u32(size.saturating_sub(1)..size + 4));
        let (height, width) = (orows * stride + krows, ocols * stride + kcols);
        let tensors = [(BATCH_SIZE, batches), (IN_ROW_DIM, height), (IN_CHANNELS, kchs), (OUT_CHANNELS, pochs)];
        let outputs = [(OUT_ROW_DIM, orows), (POOL_OUT_ROW_DIM, 2), (OUT_COL_DIM, ocols), (PADDING, 1)];
        let mut first = Vec::from_iter(tensors.into_iter().chain(outputs).map(|(field, size)| around(field, size)));
        let mut second = vec![around(POOL_OUT_COL_DIM, 2), around(KERNEL_DIM, kcols), around(POOL_PADDING, 1)];
        let mut third = vec![around(IN_COL_DIM, width), (KROWS, krows), (KCOLS, kcols), (KCHS, kchs)];
        let mut fourth = vec![around(OUT_STRIDE, pochs), around(WEIGHT_STRIDE, pochs), around(IN_STRIDE, kchs)];
        first.push((STRIDE, stride));
        second.extend([(BATCHES, batches), (POCHS, pochs)]);
        second.extend([POOL_SIZE, POOL_STRIDE, POROWS, POCOLS].map(|it| (it, self.rng.u32(u32::from(pools)..4))));
        third.extend([LPAD, RPAD, UPAD, DPAD].into_iter().zip(pads).chain([(PLPAD, self.rng.u32(..4))]));
        fourth.extend([(OROWS, orows), (OCOLS, ocols), (KERNEL_DILATION, self.pick(&[1, 1, 1, 2, 3]))]);
        fourth.extend([PUPAD, PDPAD, PRPAD].map(|it| (it, self.rng.u32(..4))));
        [flags, first, second, third, fourth]
    }

    /// A loop takes long to decode, and most jobs before it have then finished. So these wait behind a long load, and
    /// use the rows at which its operands start or end.
    fn use_rows_of_a_convolution(&mut self) {
        let (dim, has) = (self.config.dim, self.config.features);
        let [rows, sums] = [Memory::Scratchpad, Memory::Accumulator].map(|it| it.rows(self.config) / 2);
        let row = self.pick(&[0, rows - dim, rows, 2 * rows - dim]);
        let [row, sum] = [row, ACCUMULATOR | self.pick(&[0, sums])].map(|it| tile(it, dim, dim));
        let share = std::mem::replace(&mut self.direct_share, 4);
        let wide = tile(self.pick(&[row, sum]) as u32, dim, self.config.max_move_columns());
        let (from, to) = (self.load_address(), self.store_address());
        self.issue(command(Opcode::Mvin, from, wide));
        for _ in 0..self.rng.u32(1..5) {
            let either = self.pick(&[row, sum]);
            let result = if has.compute_to_scratchpad { either } else { sum };
            let commands: [&[Command]; 4] = [
                &[command(Opcode::Mvin2, from, either)],
                &[command(Opcode::Mvout, to, either)],
                &[with(command(Opcode::MvoutSpad, row as u32, either), &[(copy::STEP, 1)])],
                &[command(Opcode::Preload, row, result), command(Opcode::ComputePreloaded, row, GARBAGE_ADDRESS)],
            ];
            self.pick(&commands).iter().for_each(|&it| self.issue(it));
        }
        self.direct_share = share;
    }
}
