//! The products of a convolution's fields: the sizes of its operands on chip, and their strides in main memory.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use super::layer::Layer;
use crate::job::{Count, Row, Word};

/// An operand in local memory, as planes of pixels: the first DIM columns of every pixel, then the next DIM.
pub struct Region {
    pub planes: Net,
    pub columns: Net,
    /// The rows of one plane, of all planes, and of the whole.
    pub plane_rows: Net,
    pub block_rows: Net,
    pub rows: Net,
}

/// The height or the width of the input's window, in pixels that are kept on chip.
pub struct Side {
    pub stored: Net,
    /// How many of them come from main memory.
    pub real: Net,
}

/// Elements of main memory from one plane, line and pixel to the next.
pub type Strides = [Net; 3];

pub struct Sizes {
    pub is_planning: Net,
    /// Some size is beyond any memory, and its register has lost bits.
    pub overflows: Net,
    /// Only every other line and pixel of the window is kept on chip.
    pub is_thinned: Net,
    pub down: Side,
    pub across: Side,
    pub input: Region,
    pub weights: Region,
    pub sums: Region,
    /// Local rows of weights for each tap.
    pub tap_rows: Net,
    pub input_strides: Strides,
    pub weight_strides: Strides,
    pub output_strides: Strides,
    /// Elements of main memory from the first real pixel of a line to the last.
    pub line_length: Net,
    /// Local rows of the input from one output pixel to the next, from one line to the next, and from one row of the
    /// kernel to the next.
    pub pixel_step: Net,
    pub line_step: Net,
    pub kernel_row_step: Net,
    /// Whether taps are packed, how many of them fit in a row, and their elements.
    pub packs: Net,
    pub packed_taps: Net,
    pub packed_depth: Net,
}

impl Sizes {
    /// Starts anew for each command that is `selected`, until that `leaves`.
    pub fn new(m: &mut Module, config: &Config, it: &Layer, selected: &Net, leaves: &Net) -> Self {
        let mut x = Multiplier::new(m, config);
        let one = |width| Net::literal(1, width);
        let is_thinned = x.m.wire("is_thinned", &it.input_dilated | &it.downsample);
        let thinned = |pixels: &Net| (pixels + is_thinned.resize(Row::BITS)) >> &is_thinned;
        let mut side = |name: &str, outputs: &Net, taps: &Net, pads: [&Net; 2]| {
            let span = x.size(&format!("{name}_of_outputs"), outputs, &it.stride);
            let reach = x.size(&format!("{name}_of_taps"), &(taps - one(taps.width())), &it.kernel_dilation);
            let whole = x.m.wire(&format!("window_{name}"), span + reach);
            let padding = x.m.wire(&format!("{name}_of_pads"), pads[0].resize(Row::BITS) + pads[1].resize(Row::BITS));
            let real = padding.less(&whole).mux(thinned(&(&whole - &padding)), Net::zero(Row::BITS));
            Side {
                stored: x.m.wire(&format!("stored_{name}"), thinned(&whole)),
                real: x.m.wire(&format!("real_{name}"), real),
            }
        };
        let down = side("height", &it.orows, &it.krows, [&it.upad, &it.dpad]);
        let across = side("width", &it.ocols, &it.kcols, [&it.lpad, &it.rpad]);

        let (images, taps) = (&it.input_3120, &it.weights_0132);
        let tap_rows = x.m.wire("tap_rows", taps.mux(&it.pochs, &it.kchs));
        let (planes, columns) = (images.mux(&it.kchs, &it.batches), images.mux(&it.batches, &it.kchs));
        let input = x.region("input", [&down.stored, &across.stored], planes, columns);
        let weights = x.region("weight", [&it.kcols, &tap_rows], it.krows.clone(), taps.mux(&it.kchs, &it.pochs));
        let sums = x.region("sum", [&it.orows, &it.ocols], it.batches.clone(), it.pochs.clone());

        let pixel = x.m.wire("input_pixel_stride", images.mux(&it.batch_size, &it.in_stride));
        let line = x.stride("input_line_stride", &pixel, &it.in_col_dim);
        let plane = x.stride("input_plane_stride", &line, &it.in_row_dim);
        let line_length = x.stride("line_length", &pixel, &(&across.real - one(Row::BITS)));
        let [line, pixel] = [line, pixel].map(|stride| stride.resize(Word::BITS) << &it.downsample);
        let input_strides = [plane, line, pixel];

        let unit = one(it.in_channels.width());
        let inner = taps.mux(&it.in_channels, &it.weight_stride);
        let lines = it.depthwise.mux(&unit, (&it.weights_1203 | taps).mux(&it.out_channels, &it.in_channels));
        let tap = x.stride("tap_stride", &lines, &(&it.depthwise | &it.weights_1203).mux(&unit, &inner));
        let kernel_row = x.stride("kernel_row_stride", &tap, &it.kernel_dim);
        let kernel = x.stride("kernel_stride", &kernel_row, &it.kernel_dim);
        let weight_strides = [kernel_row, tap, it.weights_1203.mux(kernel, inner.resize(Word::BITS))];

        let by_image = &it.output_1203;
        let (pitch, images) = (by_image.mux(&it.out_channels, &it.out_stride), by_image.mux(&it.batch_size, unit));
        let pixel = x.stride("output_pixel_stride", &pitch, &images);
        let line = x.stride("output_line_stride", &pixel, &it.no_pool.mux(&it.out_col_dim, &it.pool_out_col_dim));
        let plane = x.stride("output_plane_stride", &line, &it.no_pool.mux(&it.out_row_dim, &it.pool_out_row_dim));
        let output_strides = [by_image.mux(it.out_channels.resize(Word::BITS), plane), line, pixel];

        let pixel_step = x.m.wire("pixel_step", it.downsample.mux(one(it.stride.width()), &it.stride));
        let line_step = x.product("line_step", &across.stored, &pixel_step, Row::BITS);
        let kernel_row_step =
            x.product("kernel_row_step", &across.stored, &(&it.kernel_dilation >> &is_thinned), Row::BITS);
        let (is_planning, overflows) = x.finish(selected, leaves);

        let [packs, packed_taps, packed_depth] = packing(m, config, it);
        Self {
            is_planning,
            overflows,
            is_thinned,
            down,
            across,
            input,
            weights,
            sums,
            tap_rows,
            input_strides,
            weight_strides,
            output_strides,
            line_length,
            pixel_step,
            line_step,
            kernel_row_step,
            packs,
            packed_taps,
            packed_depth,
        }
    }
}

/// Taps are packed wherever their pixels are neighbours and two fit in a row. Floats are not, since that would change
/// the order in which they are rounded.
fn packing(m: &mut Module, config: &Config, it: &Layer) -> [Net; 3] {
    let count = |value: u32| Net::literal(value.into(), Count::BITS);
    if config.element.is_float() {
        return [Net::flag(false), count(1), count(1)];
    }
    let is_plain = !Net::concat([&it.wrot180, &it.input_dilated, &it.input_3120, &it.weights_0132]).any();
    let is_narrow = it.kchs.less(Net::literal((config.dim / 2 + 1).into(), it.kchs.width()));
    let packs = m.wire("packs", is_plain & it.kernel_dilation.is(1) & !it.kcols.is(1) & is_narrow);
    let mut table = |name: &str, value: &dyn Fn(u32) -> u32| {
        let choose = |others, channels: u32| it.kchs.is(channels as usize).mux(count(value(channels)), others);
        m.wire(name, (2..=config.dim / 2).fold(count(value(1)), choose))
    };
    [packs, table("packed_taps", &|it| config.dim / it), table("packed_depth", &|it| config.dim / it * it)]
}

/// One multiplier that works out a list of products in order, so that each may use those before it. A product takes two
/// cycles: one to choose its factors, and one to multiply them.
struct Multiplier<'a> {
    m: &'a mut Module,
    dim: u32,
    /// Twice the number of the present product, and one more while it is multiplied.
    cycle: Net,
    result: Net,
    factors: Vec<[Net; 2]>,
    /// For each size, whether it is being multiplied.
    sizing: Vec<Net>,
}

impl<'a> Multiplier<'a> {
    fn new(m: &'a mut Module, config: &Config) -> Self {
        let (cycle, result) = (m.state_reset("cycle", 6), m.declare("result", Word::BITS + Row::BITS));
        Self { m, dim: config.dim, cycle, result, factors: Vec::new(), sizing: Vec::new() }
    }

    fn is_multiplying(&self) -> Net {
        self.cycle.is(2 * self.factors.len() + 1)
    }

    /// Adds a register for the low bits of `a` × `b`.
    fn product(&mut self, name: &str, a: &Net, b: &Net, width: usize) -> Net {
        let register = self.m.reg_when(name, self.is_multiplying(), self.result.resize(width));
        self.factors.push([a.resize(Word::BITS), b.resize(Row::BITS)]);
        register
    }

    /// A product that wraps, as addresses do.
    fn stride(&mut self, name: &str, a: &Net, b: &Net) -> Net {
        self.product(name, a, b, Word::BITS)
    }

    /// A number of rows. It overflows unless two of its kind can be added.
    fn size(&mut self, name: &str, a: &Net, b: &Net) -> Net {
        self.sizing.push(self.is_multiplying());
        self.product(name, a, b, Row::BITS)
    }

    fn region(&mut self, name: &str, [lines, pixels]: [&Net; 2], planes: Net, columns: Net) -> Region {
        let dim_log = Net::literal(self.dim.ilog2().into(), Count::BITS);
        let blocks = (columns.resize(Row::BITS) + Net::literal((self.dim - 1).into(), Row::BITS)) >> dim_log;
        let plane_rows = self.size(&format!("{name}_plane_rows"), lines, pixels);
        let block_rows = self.size(&format!("{name}_block_rows"), &plane_rows, &planes);
        let rows = self.size(&format!("{name}_rows"), &block_rows, &blocks);
        Region { planes, columns, plane_rows, block_rows, rows }
    }

    /// Adds the multiplier itself. Returns whether it is still at work, and whether a size has overflowed.
    fn finish(self, selected: &Net, leaves: &Net) -> (Net, Net) {
        let Self { m, cycle, result, factors, sizing, .. } = self;
        let is_working = m.wire("is_working", selected & !cycle.is(2 * factors.len()));
        m.update(
            &cycle,
            &is_working | leaves,
            leaves.mux(Net::zero(cycle.width()), &cycle + Net::literal(1, cycle.width())),
        );

        let number = cycle.bits(cycle.width() - 1, 1);
        let [a, b] = [(0, "first_factor"), (1, "second_factor")].map(|(which, name)| {
            let choices = factors.iter().map(|it| it[which].clone()).enumerate().rev();
            let chosen = choices.reduce(|(_, later), (at, it)| (at, number.is(at).mux(it, later)));
            m.reg_when(name, &is_working, chosen.expect("there are products").1)
        });
        m.drive(&result, a.times(b));

        let is_large = Net::concat(sizing).any() & result.bits(result.width() - 1, Row::BITS - 1).any();
        let overflows = m.declare("overflows", 1);
        m.update(&overflows, &is_working, cycle.any() & (&overflows | is_large));
        (is_working, overflows)
    }
}
