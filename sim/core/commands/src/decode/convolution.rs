//! LOOP_CONV_WS: its fields, its rules, and where its operands lie.

use warpmesh_isa::fields::config_store;
use warpmesh_isa::fields::conv_1::*;
use warpmesh_isa::fields::conv_2::*;
use warpmesh_isa::fields::conv_3::*;
use warpmesh_isa::fields::conv_4::*;
use warpmesh_isa::fields::loop_conv::*;
use warpmesh_isa::map::ACTIVATION_RELU;
use warpmesh_isa::{Command, Field, Opcode, Violation};

use super::loops::pair;
use super::{Decoder, require, word};
use crate::job::UnitJob;
use crate::work::{
    Axis, Convolution, Image, ImageLoad, ImageStore, Load, Memory, Readout, Region, Side, Tiles, Window, Work,
};

/// What convolutions keep. LOOP_WS has its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ConvolutionState {
    /// The latest of each of the six CONFIGs.
    configs: [Command; 6],
    /// The half of the scratchpad that an id of 0 names.
    slot: u32,
    accumulator_base: u32,
}

impl Decoder {
    pub(super) fn configure_convolution(&mut self, command: Command) -> Result<(), Violation> {
        require(self.config.features.convolution, Violation::Convolution)?;
        self.convolution.configs[usize::from(command.number - Opcode::LoopConvConfig1 as u8)] = command;
        Ok(())
    }

    pub(super) fn loop_conv(&mut self, command: Command) -> Result<Vec<UnitJob>, Violation> {
        require(self.config.features.convolution, Violation::Convolution)?;
        let state = self.convolution;
        self.convolution.slot ^= 1;
        let activation = if command.flag(NO_POOL) { self.store.activation } else { word(command, ACTIVATION) };
        let stages = Loop { unit: self, state, command, activation }.stages()?.into_iter();
        let jobs = stages.map(|work| self.converting(UnitJob::new(work), activation)).collect::<Result<Vec<_>, _>>()?;
        self.can_continue = true;
        if jobs.iter().any(|it| matches!(it.work, Work::StoreImage(_))) {
            self.convolution.accumulator_base ^= self.config.accumulator_rows() / 2;
        }
        Ok(jobs)
    }
}

struct Loop<'a> {
    unit: &'a Decoder,
    state: ConvolutionState,
    command: Command,
    /// The one in force for its store.
    activation: u32,
}

/// The product of some sizes, or `u32::MAX`, which fits no memory.
fn volume<const N: usize>(sizes: [u32; N]) -> u32 {
    sizes.into_iter().fold(1, u32::saturating_mul)
}

impl Loop<'_> {
    /// The values of some fields of CONFIG `number`.
    fn get<const N: usize>(&self, number: usize, fields: [Field; N]) -> [u32; N] {
        fields.map(|field| word(self.state.configs[number - 1], field))
    }

    fn flags<const N: usize>(&self, fields: [Field; N]) -> [bool; N] {
        fields.map(|field| self.command.flag(field))
    }

    /// The bias comes last of the loads, since it alone has to wait for the store of an earlier tile.
    fn stages(&self) -> Result<Vec<Work>, Violation> {
        let [(weights, output), (bias, input)] = [4, 5].map(|index| pair(self.state.configs[index]));
        let product = self.product()?;
        let mut stages = Vec::new();
        stages.extend((input != 0).then(|| self.load_input(input, &product)));
        stages.extend((weights != 0).then(|| self.load_weights(weights, &product)));
        stages.extend((bias != 0).then(|| self.load_bias(bias, product.sums)));
        stages.push(Work::Convolution(product));
        if output != 0 {
            let store = self.store(output, &product)?;
            self.unit.check_scale(&store)?;
            stages.push(store);
        }
        Ok(stages)
    }

    fn check(&self) -> Result<(), Violation> {
        let ([stride], [batches, outputs]) = (self.get(1, [STRIDE]), self.get(2, [BATCHES, POCHS]));
        let [krows, kcols, channels] = self.get(3, [KROWS, KCOLS, KCHS]);
        let sizes = [stride, batches, outputs, krows, kcols, channels];
        let more = self.get(4, [OROWS, OCOLS, KERNEL_DILATION]);
        require(!sizes.contains(&0) && !more.contains(&0), Violation::ConvolutionSize)?;

        let [input_3120, weights_0132, weights_1203, output_1203] =
            self.flags([INPUT_3120, WEIGHTS_0132, WEIGHTS_1203, OUTPUT_1203]);
        let [depthwise, dilated, downsample] = self.flags([DEPTHWISE, INPUT_DILATED, DOWNSAMPLE]);
        let has_transpose = input_3120 || weights_0132 || weights_1203 || output_1203;
        let is_pointwise = (krows, kcols) == (1, 1) && self.get(3, [LPAD, RPAD, UPAD, DPAD]) == [0; 4];
        let clashes = [
            weights_0132 && (weights_1203 || input_3120),
            depthwise && (has_transpose || channels > 1 || outputs > 1),
            dilated && stride != 1,
            downsample && (stride != 2 || !is_pointwise || input_3120),
        ];
        require(!clashes.contains(&true), Violation::ConvolutionFlags)?;
        require(self.unit.config.features.transposes || !(input_3120 || weights_0132), Violation::NoTransposer)?;
        require(self.unit.execute.weight_stationary, Violation::LoopDataflow)?;
        require(self.unit.preload.is_none(), Violation::PreloadWaits)
    }

    /// The pixels of the window along a side, padding included.
    fn window(&self, outputs: u32, taps: u32) -> u32 {
        outputs * self.get(1, [STRIDE])[0] + (taps - 1) * self.get(4, [KERNEL_DILATION])[0]
    }

    /// One pixel of the window in this many is kept on chip.
    fn thinning(&self) -> u32 {
        1 + u32::from(self.flags([INPUT_DILATED, DOWNSAMPLE]).contains(&true))
    }

    /// The first row of the scratchpad half that an id names.
    fn half(&self, id: Field) -> Result<u32, Violation> {
        let half = word(self.command, id).checked_sub(1).unwrap_or(self.state.slot);
        require(half < 2, Violation::LoopBufferId).map(|()| half * self.unit.config.scratchpad_rows() / 2)
    }

    fn product(&self) -> Result<Convolution, Violation> {
        self.check()?;
        let (config, dim) = (&self.unit.config, self.unit.config.dim);
        let ([stride], [batches, outputs]) = (self.get(1, [STRIDE]), self.get(2, [BATCHES, POCHS]));
        let [krows, kcols, channels, upad, lpad] = self.get(3, [KROWS, KCOLS, KCHS, UPAD, LPAD]);
        let [orows, ocols, kernel_dilation] = self.get(4, [OROWS, OCOLS, KERNEL_DILATION]);
        let [is_rotated, is_dilated, is_downsampled, transposed_input, transposed_weights] =
            self.flags([ROTATE_WEIGHTS, INPUT_DILATED, DOWNSAMPLE, INPUT_3120, WEIGHTS_0132]);
        let [down, across] = [(orows, krows, upad), (ocols, kcols, lpad)].map(|(outputs, taps, padding)| Side {
            outputs,
            taps,
            padding,
            stored: self.window(outputs, taps).div_ceil(self.thinning()),
        });

        let region = |memory, pixels, columns| Region { memory, first: 0, pixels, columns, dim };
        let (planes, columns) = if transposed_input { (channels, batches) } else { (batches, channels) };
        let mut input = region(Memory::Scratchpad, volume([planes, down.stored, across.stored]), columns);
        let (per_tap, columns) = if transposed_weights { (outputs, channels) } else { (channels, outputs) };
        let mut weights = region(Memory::Scratchpad, volume([krows, kcols, per_tap]), columns);
        let mut sums = region(Memory::Accumulator, volume([batches, orows, ocols]), outputs);
        let [input_rows, weight_rows, sum_rows] = [input, weights, sums].map(|it| volume([it.blocks(), it.pixels]));
        let half = config.scratchpad_rows() / 2;
        let fits = input_rows.saturating_add(weight_rows) <= half && sum_rows <= config.accumulator_rows() / 2;
        require(fits, Violation::LoopDoesNotFit)?;
        input.first = self.half(A_ID)?;
        weights.first = self.half(B_ID)? + half - weight_rows;
        sums.first = self.state.accumulator_base;

        // Packing would change the order in which floats are rounded.
        let is_plain = !(is_rotated || is_dilated || transposed_input || transposed_weights) && kernel_dilation == 1;
        let packs = is_plain && kcols > 1 && !config.element.is_float();
        Ok(Convolution {
            input,
            weights,
            sums,
            batches,
            channels,
            down,
            across,
            stride,
            kernel_dilation,
            taps_per_pass: if packs { (dim / channels).max(1) } else { 1 },
            is_rotated,
            is_dilated,
            is_downsampled,
            transposed_input,
            transposed_weights,
        })
    }

    fn image(&self, address: u32, [planes, lines, columns]: [Axis; 3]) -> Image {
        Image { address, element_bytes: self.unit.config.element.bytes(), planes, lines, columns }
    }

    /// The scale of a load that applies none.
    fn identity_scale(&self) -> Option<u32> {
        self.unit.config.features.load_scale.then(|| self.unit.config.element.identity_load_scale())
    }

    fn load_input(&self, address: u32, product: &Convolution) -> Work {
        let [batch_size, height] = self.get(1, [BATCH_SIZE, IN_ROW_DIM]);
        let ([width, dpad, rpad], [pitch]) = (self.get(3, [IN_COL_DIM, DPAD, RPAD]), self.get(4, [IN_STRIDE]));
        let (planes, pitch) =
            if product.transposed_input { (product.channels, batch_size) } else { (product.batches, pitch) };
        let axis = |side: Side, far_padding: u32, stride: u32| Axis {
            count: side.stored,
            padding: side.padding / self.thinning(),
            real: (self.window(side.outputs, side.taps).saturating_sub(side.padding + far_padding))
                .div_ceil(self.thinning()),
            stride: stride << u32::from(product.is_downsampled),
        };
        let axes = [
            Axis::unpadded(planes, height.wrapping_mul(width * pitch)),
            axis(product.down, dpad, width * pitch),
            axis(product.across, rpad, pitch),
        ];
        let (from, packs) = (self.image(address, axes), product.taps_per_pass > 1);
        Work::LoadImage(ImageLoad { from, to: product.input, scale: self.identity_scale(), packs })
    }

    fn load_weights(&self, address: u32, product: &Convolution) -> Work {
        let [inputs, outputs] = self.get(1, [IN_CHANNELS, OUT_CHANNELS]);
        let ([side], [pitch]) = (self.get(2, [KERNEL_DIM]), self.get(4, [WEIGHT_STRIDE]));
        let (tap, within_tap) = match self.flags([DEPTHWISE, WEIGHTS_1203, WEIGHTS_0132]) {
            [true, ..] => (1, Axis::unpadded(1, 0)),
            [_, true, _] => (outputs, Axis::unpadded(product.channels, outputs.wrapping_mul(side * side))),
            [_, _, true] => (outputs * inputs, Axis::unpadded(product.sums.columns, inputs)),
            _ => (inputs * pitch, Axis::unpadded(product.channels, pitch)),
        };
        let (rows, columns) = (product.down.taps, product.across.taps);
        let axes = [Axis::unpadded(rows, tap.wrapping_mul(side)), Axis::unpadded(columns, tap), within_tap];
        let from = self.image(address, axes);
        Work::LoadImage(ImageLoad { from, to: product.weights, scale: self.identity_scale(), packs: false })
    }

    /// The bias is read once, for the tile's last pixel, and repeated for the others.
    fn load_bias(&self, address: u32, Region { memory, first, pixels, columns, dim }: Region) -> Work {
        let config = &self.unit.config;
        Work::Load(Load {
            from: (!self.command.flag(NO_BIAS)).then(|| self.unit.strided(address, 0, 0, true)),
            to: Tiles { memory, first: first + pixels - 1, rows: 1, columns, block_step: pixels, dim },
            scale: self.identity_scale().filter(|_| !config.element.is_narrow()),
            add: false,
            repeats: pixels,
            half_rows: config.accumulator_rows() / 2,
        })
    }

    fn store(&self, address: u32, product: &Convolution) -> Result<Work, Violation> {
        let (settings, tile) = (self.unit.store, (product.down.outputs, product.across.outputs));
        let mut readout = self.unit.readout(false)?;
        let [batch_size, channels, mut height, mut width] =
            self.get(1, [BATCH_SIZE, OUT_CHANNELS, OUT_ROW_DIM, OUT_COL_DIM]);
        let window = (!self.command.flag(NO_POOL)).then(|| self.pooling(tile)).transpose()?;
        self.unit.check_normalization(self.activation > ACTIVATION_RELU)?;
        if let (Some(window), Readout::Element { relu, .. }) = (window, &mut readout) {
            *relu = self.activation == ACTIVATION_RELU;
            (height, width) = (self.get(1, [POOL_OUT_ROW_DIM])[0], window.output_width);
        } else {
            require(settings.window.is_none(), Violation::PoolingMisplaced)?;
        }

        let [pitch] = self.get(4, [OUT_STRIDE]);
        let (image, pixel) = if self.command.flag(OUTPUT_1203) {
            (channels, batch_size * channels)
        } else {
            (height.wrapping_mul(width * pitch), pitch)
        };
        let (lines, columns) = window.map_or(tile, |it| it.pooled);
        let axes = [(product.batches, image), (lines, width.wrapping_mul(pixel)), (columns, pixel)];
        let to = self.image(address, axes.map(|(count, stride)| Axis::unpadded(count, stride)));
        Ok(Work::StoreImage(ImageStore { from: product.sums, readout, window, to }))
    }

    /// The store engine pools, so each value must fit the field that a store's CONFIG has for it.
    fn pooling(&self, image: (u32, u32)) -> Result<Window, Violation> {
        require(self.unit.config.features.pooling, Violation::NoPooling)?;
        let [size, stride, rows, columns, output_width] =
            self.get(2, [POOL_SIZE, POOL_STRIDE, POROWS, POCOLS, POOL_OUT_COL_DIM]);
        let padding = (self.get(4, [PUPAD])[0], self.get(3, [PLPAD])[0]);
        let within = |field: Field, values: &[u32]| values.iter().all(|&it| u64::from(it) <= field.max());
        let is_possible = !self.command.flag(OUTPUT_1203)
            && ![size, stride, rows, columns].contains(&0)
            && within(config_store::POOL_SIZE, &[size, stride, padding.0, padding.1])
            && within(config_store::IMAGE_ROWS, &[output_width, rows, columns, image.0, image.1]);
        require(is_possible, Violation::ConvolutionPooling)?;
        Ok(Window { size, stride, padding, image, pooled: (rows, columns), output_width })
    }
}
