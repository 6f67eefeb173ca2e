//! The jobs of a LOOP_CONV_WS.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use super::layer::Layer;
use super::sizes::{Region, Sizes, Strides};
use super::stages::ConvolutionStagesPorts;
use crate::job::{Convolution, Count, Footprint, Image, Pooling, Product, Queue, Row, Transfer, Word};
use crate::record::record;

type Fields = Vec<(&'static str, Net)>;

/// Adds the outputs `footprint`, `transfer`, `image`, `product` and `loops`, for the stage that is shown.
pub fn add(
    m: &mut Module,
    config: &Config,
    layer: &Layer,
    sizes: &Sizes,
    stages: &ConvolutionStagesPorts,
    store: &Net,
) {
    let half = row(config.scratchpad_rows() / 2);
    let half_of = |id: &Net| id.any().mux(id.msb(), &stages.slot).mux(&half, row(0));
    let input_first = m.wire("input_first", half_of(&layer.a_id));
    let weights_end = m.wire("weights_end", half_of(&layer.b_id) + &half);
    let weights_first = m.wire("weights_first", &weights_end - &sizes.weights.rows);
    let input = [input_first.clone(), m.wire("input_end", &input_first + &sizes.input.rows)];
    let weights = [weights_first.clone(), weights_end];
    let tile_first = m.wire("tile_first", row(config.scratchpad_rows()) + &stages.sums_first);
    let tile = [tile_first.clone(), m.wire("tile_end", tile_first + &sizes.sums.rows)];
    let footprint = |queue: Queue, ranges: &[([&'static str; 2], &[Net; 2])]| {
        let queue = ("queue", Net::constant(&format!("Queue::{queue:?}"), queue as u128, Queue::BITS));
        let ends = ranges.iter().flat_map(|(names, range)| names.iter().copied().zip(range.iter().cloned()));
        ends.chain([queue]).collect()
    };
    let [writes, a, b] = [["write_first", "write_end"], ["a_first", "a_end"], ["b_first", "b_end"]];
    let footprints = [
        (&stages.at_input, footprint(Queue::Load, &[(writes, &input)])),
        (&stages.at_weights, footprint(Queue::Load, &[(writes, &weights)])),
        (&stages.at_bias, footprint(Queue::Load, &[(writes, &tile)])),
        (&stages.at_product, footprint(Queue::Execute, &[(writes, &tile), (a, &input), (b, &weights)])),
        (&stages.at_output, footprint(Queue::Store, &[(a, &tile)])),
    ];
    output::<Footprint, _>(m, "footprint", footprints);

    let jobs = Jobs { config, it: layer, sizes, input_first, weights_first, sums_first: stages.sums_first.clone() };
    let ([input, input_image], [weights, weight_image]) = (jobs.load_input(), jobs.load_weights());
    let (bias, [store, output_image]) = (jobs.load_bias(m), jobs.store(store));
    let ConvolutionStagesPorts { at_input, at_weights, at_bias, at_product, at_output, .. } = stages;
    output::<Transfer, _>(
        m,
        "transfer",
        [(at_input, input), (at_weights, weights), (at_bias, bias), (at_output, store)],
    );
    output::<Image, _>(m, "image", [(at_input, input_image), (at_weights, weight_image), (at_output, output_image)]);
    output::<Product, _>(m, "product", [(at_product, jobs.product())]);
    output::<Convolution, _>(m, "loops", [(at_product, jobs.loops())]);
}

/// Adds an output that is the `T` whose flag is set, or zeros.
fn output<T: Synth, const N: usize>(m: &mut Module, name: &str, choices: [(&Net, Fields); N]) {
    let choose = |later, (is_chosen, fields): (&Net, Fields)| is_chosen.mux(record::<T>(&fields), later);
    m.output(name, choices.into_iter().rfold(record::<T>(&[]), choose));
}

fn row(value: u32) -> Net {
    Net::literal(value.into(), Row::BITS)
}

fn set() -> Net {
    Net::flag(true)
}

struct Jobs<'a> {
    config: &'a Config,
    it: &'a Layer,
    sizes: &'a Sizes,
    input_first: Net,
    weights_first: Net,
    sums_first: Net,
}

impl Jobs<'_> {
    fn bytes(&self, elements: &Net) -> Net {
        match self.config.element.bytes().ilog2() {
            0 => elements.clone(),
            log => elements << Net::literal(log.into(), Count::BITS),
        }
    }

    fn identity_scale(&self) -> (&'static str, Net) {
        ("scale", Net::literal(self.config.element.identity_load_scale().into(), Word::BITS))
    }

    /// The fields of a [`Transfer`] and its [`Image`] that a region and its strides give, and then their `own`.
    fn image(&self, region: &Region, [plane, line, pixel]: &Strides, own: [Fields; 2]) -> [Fields; 2] {
        let [mut transfer, mut image] = own;
        transfer.extend([
            ("strip_stride", self.bytes(line)),
            ("row_stride", self.bytes(pixel)),
            ("columns", region.columns.clone()),
            ("block_step", region.block_rows.clone()),
        ]);
        image.extend([
            ("plane_stride", self.bytes(plane)),
            ("plane_rows", region.plane_rows.clone()),
            ("planes", region.planes.clone()),
            ("is_present", set()),
        ]);
        [transfer, image]
    }

    /// A line that is packed is loaded from the right, so that each pixel comes after those that share its row.
    fn load_input(&self) -> [Fields; 2] {
        let (it, Sizes { packs, down, across, is_thinned, .. }) = (self.it, self.sizes);
        let [plane, line, pixel] = self.sizes.input_strides.clone();
        let strides = [plane, line, packs.mux(-&pixel, &pixel)];
        let transfer = vec![
            ("address", &it.input_address + packs.mux(self.bytes(&self.sizes.line_length), Net::zero(Word::BITS))),
            ("row", &self.input_first + packs.mux(&across.stored - row(1), row(0))),
            ("packs", packs.clone()),
            self.identity_scale(),
        ];
        let image = vec![
            ("lines", down.stored.clone()),
            ("pixels", across.stored.clone()),
            ("real_lines", down.real.clone()),
            ("real_pixels", across.real.clone()),
            ("lines_before", &it.upad >> is_thinned),
            ("pixels_before", packs.mux(&it.rpad, &it.lpad >> is_thinned)),
        ];
        self.image(&self.sizes.input, &strides, [transfer, image])
    }

    fn load_weights(&self) -> [Fields; 2] {
        let (it, sizes) = (self.it, self.sizes);
        let transfer =
            vec![("address", it.weights_address.clone()), ("row", self.weights_first.clone()), self.identity_scale()];
        let image = vec![
            ("lines", it.kcols.clone()),
            ("pixels", sizes.tap_rows.clone()),
            ("real_lines", it.kcols.clone()),
            ("real_pixels", sizes.tap_rows.clone()),
        ];
        self.image(&sizes.weights, &sizes.weight_strides, [transfer, image])
    }

    /// The bias is one matrix row. It is read once, for the tile's last pixel, and repeated for the others.
    fn load_bias(&self, m: &mut Module) -> Fields {
        let pixels = &self.sizes.sums.block_rows;
        let last = m.wire("last_pixel", pixels - row(1));
        vec![
            ("address", self.it.bias_address.clone()),
            ("strips", set()),
            ("last_strip_rows", set()),
            ("columns", self.it.pochs.clone()),
            ("row", &self.sums_first + &last),
            ("block_step", pixels.clone()),
            ("repeats", last),
            ("accumulator", set()),
            ("wide", set()),
            ("local_only", self.it.no_bias.clone()),
            self.identity_scale(),
        ]
    }

    fn store(&self, settings: &Net) -> [Fields; 2] {
        let (it, no_pool) = (self.it, &self.it.no_pool);
        let window = [
            ("image_rows", &it.orows),
            ("image_columns", &it.ocols),
            ("size", &it.pool_size),
            ("stride", &it.pool_stride),
            ("upper_pad", &it.pupad),
            ("left_pad", &it.plpad),
        ];
        let window = record::<Pooling>(&window.map(|(name, value)| (name, value.clone())));
        let transfer = vec![
            ("address", it.output_address.clone()),
            ("row", self.sums_first.clone()),
            ("accumulator", set()),
            ("scale", settings.field("scale")),
            ("relu", no_pool.mux(settings.field("relu"), it.activation.any())),
            ("pooling", no_pool.mux(record::<Pooling>(&[]), window)),
        ];
        let image = vec![("lines", no_pool.mux(&it.orows, &it.porows)), ("pixels", no_pool.mux(&it.ocols, &it.pocols))];
        self.image(&self.sizes.sums, &self.sizes.output_strides, [transfer, image])
    }

    /// What all the blocks have in common, and the rows of the first. Rotated weights are taken from their last tap.
    fn product(&self) -> Fields {
        let (it, Sizes { input, weights, sums, .. }) = (self.it, self.sizes);
        let last_tap = &weights.block_rows - self.sizes.tap_rows.resize(Row::BITS);
        let step = |transposed: &Net, plain: Net| it.input_3120.mux(transposed.resize(16), plain.resize(16));
        let has_transposes = Net::flag(self.config.features.transposes);
        vec![
            ("i", set()),
            ("j", set()),
            ("k", set()),
            ("a_row", self.input_first.clone()),
            ("b_row", &self.weights_first + it.wrot180.mux(last_tap, row(0))),
            ("c_row", self.sums_first.clone()),
            ("a_step", step(&input.plane_rows, self.sizes.pixel_step.clone())),
            ("c_step", step(&sums.plane_rows, Net::concat([it.input_dilated.clone(), !&it.input_dilated]))),
            ("transpose_a", &it.input_3120 & &has_transposes),
            ("transpose_b", &it.weights_0132 & has_transposes),
            ("accumulate", set()),
        ]
    }

    fn loops(&self) -> Fields {
        let (it, sizes @ Sizes { input, weights, sums, packs, .. }) = (self.it, self.sizes);
        let (by_image, by_output, dim) = (&it.input_3120, &it.weights_0132, row(self.config.dim));
        let wide = |value: &Net| value.resize(Row::BITS);
        let blocks_of = |rows: &Net| wide(rows) << Net::literal(self.config.dim.ilog2().into(), Count::BITS);
        let rotated = |rows: &Net| it.wrot180.mux(-wide(rows), wide(rows));
        vec![
            ("outputs", it.pochs.clone()),
            ("kernel_rows", it.krows.clone()),
            ("kernel_line", packs.mux(&weights.plane_rows, wide(&it.kcols))),
            ("kernel_part", packs.mux(&sizes.packed_depth, Net::literal(1, Count::BITS))),
            ("channels", it.kchs.clone()),
            ("images", it.batches.clone()),
            ("lines", it.orows.clone()),
            ("pixels", it.ocols.clone()),
            ("a_along_kernel_rows", sizes.kernel_row_step.clone()),
            (
                "a_along_kernel_line",
                packs.mux(wide(&sizes.packed_taps), wide(&it.kernel_dilation) >> &sizes.is_thinned),
            ),
            ("a_along_channels", by_image.mux(blocks_of(&input.plane_rows), &input.block_rows)),
            ("a_along_images", by_image.mux(&input.block_rows, &input.plane_rows)),
            ("a_along_lines", sizes.line_step.clone()),
            ("a_along_pixels", by_image.mux(wide(&sizes.pixel_step), blocks_of(&sizes.pixel_step))),
            ("b_along_outputs", by_output.mux(&dim, &weights.block_rows)),
            ("b_along_kernel_rows", rotated(&weights.plane_rows)),
            ("b_along_kernel_line", packs.mux(wide(&sizes.packed_depth), rotated(&sizes.tap_rows))),
            ("b_along_channels", by_output.mux(&weights.block_rows, &dim)),
            ("c_along_outputs", sums.block_rows.clone()),
            ("c_along_images", by_image.mux(blocks_of(&sums.plane_rows), &sums.plane_rows)),
            ("packs", packs.clone()),
            ("is_dilated", it.input_dilated.clone()),
            ("odd_lines", &it.input_dilated & it.upad.bit(0)),
            ("odd_pixels", &it.input_dilated & it.lpad.bit(0)),
            ("alternates", &it.input_dilated & it.kernel_dilation.bit(0)),
            ("is_present", set()),
        ]
    }
}
