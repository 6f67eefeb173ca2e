//! The compute stage of a convolution, as blocks of weights and the pixels that pass each.

use super::{Block, Dataflow, Memory, Pair, Region, grid};

/// The height or the width of a convolution.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub outputs: u32,
    pub taps: u32,
    /// Zeros before the input.
    pub padding: u32,
    /// Pixels of the input's window that are on chip.
    pub stored: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    pub input: Region,
    pub weights: Region,
    pub sums: Region,
    pub batches: u32,
    pub channels: u32,
    pub down: Side,
    pub across: Side,
    pub stride: u32,
    pub kernel_dilation: u32,
    /// Above 1 if the input is packed.
    pub taps_per_pass: u32,
    pub is_rotated: bool,
    /// Every other pixel of the window is a zero that is neither stored nor multiplied.
    pub is_dilated: bool,
    /// Every other pixel of the window is never reached, and is not stored.
    pub is_downsampled: bool,
    /// A local row of the input holds images, not channels.
    pub transposed_input: bool,
    /// A local row of the weights holds input channels, not output channels.
    pub transposed_weights: bool,
}

/// A block of weights, while the pixels that it applies to pass through the array.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub weights: Block,
    /// Its first tap (vertical, horizontal), input channel and output channel.
    tap: (u32, u32),
    channel: u32,
    output: u32,
}

impl Convolution {
    /// In order: input channels change fastest, then the kernel's columns, its rows, and output channels.
    pub fn sweeps(self) -> impl Iterator<Item = Sweep> {
        let (dim, packed) = (self.sums.dim, self.taps_per_pass);
        let taps = (self.down.taps, self.across.taps.div_ceil(packed));
        (0..self.sums.blocks()).flat_map(move |output| {
            grid(taps).flat_map(move |(ky, group)| {
                let channels = 0..self.channels.div_ceil(dim);
                channels.map(move |channel| self.sweep((ky, group * packed), channel * dim, output * dim))
            })
        })
    }

    fn sweep(&self, (ky, kx): (u32, u32), channel: u32, output: u32) -> Sweep {
        let (dim, outputs, transposed) = (self.sums.dim, self.sums.columns, self.transposed_weights);
        let tap = ky * self.across.taps + kx;
        let tap = if self.is_rotated { self.down.taps * self.across.taps - 1 - tap } else { tap };
        let first = if transposed {
            self.weights.row(tap * outputs + output, channel)
        } else {
            self.weights.row(tap * self.channels + channel, output)
        };
        let rows = self.taps_per_pass.min(self.across.taps - kx) * dim.min(self.channels - channel);
        let columns = dim.min(outputs - output);
        let weights = Block { memory: Memory::Scratchpad, first, step: 1, rows, columns, transposed };
        Sweep { weights, tap: (ky, kx), channel, output }
    }

    /// Outputs from one that a tap reaches to the next.
    fn output_step(&self) -> u32 {
        1 + u32::from(self.is_dilated)
    }

    /// The first output along a side that a tap reaches, and how many it does.
    fn reached(&self, side: Side, tap: u32) -> (u32, u32) {
        let first = (tap * self.kernel_dilation + side.padding) % self.output_step();
        (first, (side.outputs - first).div_ceil(self.output_step()))
    }

    /// Where the stored window has the pixel that an output takes through a tap.
    fn source(&self, output: u32, tap: u32) -> u32 {
        (output * self.stride + tap * self.kernel_dilation) >> u32::from(self.is_dilated || self.is_downsampled)
    }

    /// The input and the sums of each pass of a sweep. A pass takes up to DIM pixels of a line or, if the input is
    /// transposed, one pixel of up to DIM images. A line or a pixel that the tap does not reach still has its pass.
    pub fn passes(self, sweep: Sweep) -> impl Iterator<Item = Option<(Block, Block)>> {
        let Sweep { weights, tap: (ky, kx), channel, output } = sweep;
        let Self { input, sums, down, across, transposed_input: transposed, .. } = self;
        let ((top, lines), (left, pixels)) = (self.reached(down, ky), self.reached(across, kx));
        let (images_each, pixels_each) = if transposed { (sums.dim, 1) } else { (1, sums.dim) };
        let (window, tile, step) = (down.stored * across.stored, down.outputs * across.outputs, self.output_step());
        let pass = move |image: u32, line: u32, pixel: u32| {
            let (y, x) = (top + line * step, left + pixel * step);
            let place = self.source(y, ky) * across.stored + self.source(x, kx);
            let (first, a_step, c_step, rows) = if transposed {
                (input.row(channel * window + place, image), window, tile, self.batches - image)
            } else {
                let a_step = self.source(x + step, kx) - self.source(x, kx);
                (input.row(image * window + place, channel), a_step, step, pixels - pixel)
            };
            let rows = rows.min(sums.dim);
            let a = Block { memory: input.memory, first, step: a_step, rows, columns: weights.rows, transposed };
            let first = sums.row(image * tile + y * across.outputs + x, output);
            let columns = weights.columns;
            (a, Block { memory: sums.memory, first, step: c_step, rows, columns, transposed: false })
        };
        grid((self.batches.div_ceil(images_each), lines.max(1))).flat_map(move |(images, line)| {
            let is_reached = lines > 0 && pixels > 0;
            let parts = 0..pixels.max(1).div_ceil(pixels_each);
            parts.map(move |part| is_reached.then(|| pass(images * images_each, line, part * pixels_each)))
        })
    }

    pub fn pairs(self) -> impl Iterator<Item = Pair> {
        self.sweeps().flat_map(move |sweep| {
            self.passes(sweep).enumerate().map(move |(index, pass)| Pair {
                dataflow: Dataflow::WeightStationary,
                preloaded: index == 0,
                stationary: (index == 0).then_some(sweep.weights),
                a: pass.map(|it| it.0),
                streamed: None,
                result: pass.map(|it| it.1),
                add: true,
                relu: false,
            })
        })
    }

    /// Those with the input's padding count, and those with the zeros of its dilation do not.
    pub(crate) fn macs(&self) -> u64 {
        let reached = |side: Side| (0..side.taps).map(|tap| u64::from(self.reached(side, tap).1)).sum::<u64>();
        let others: u64 = [self.batches, self.channels, self.sums.columns].map(u64::from).iter().product();
        reached(self.down) * reached(self.across) * others
    }
}
