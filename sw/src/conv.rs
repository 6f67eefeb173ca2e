//! The host's side of `wm_conv`: the sizes of a layer's tensors, its merged weights and its bound.

use warpmesh_isa::Config;

/// `WM_CONV_MOST_UNFOLDED`.
const MOST_UNFOLDED: u64 = 1 << 24;

/// The kernel's path along the height or the width. Only the padding may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    /// Pixels of the input.
    pub inputs: u32,
    /// The kernel's side.
    pub taps: u32,
    /// Pixels from one output's first tap to the next output's.
    pub stride: u32,
    /// Pixels from one tap to the next.
    pub dilation: u32,
    /// Padding above or left of the image.
    pub before: u32,
    /// Padding below or right of it.
    pub after: u32,
}

impl Side {
    /// Pixels of the result before any pooling, or 0 if there is no input or the kernel does not fit.
    pub fn outputs(&self) -> u32 {
        let spare = self.padded().checked_sub((self.taps - 1) * self.dilation + 1).filter(|_| self.inputs > 0);
        spare.map_or(0, |spare| spare / self.stride + 1)
    }

    fn padded(&self) -> u32 {
        self.before + self.inputs + self.after
    }
}

/// The maximum over a square window of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    /// The window's side.
    pub size: u32,
    /// Pixels from one window to the next.
    pub stride: u32,
    /// On all four edges. It is less than `size`, and takes no part in a maximum.
    pub padding: u32,
}

impl Pool {
    /// Its path along a side of so many results.
    pub fn along(&self, inputs: u32) -> Side {
        Side { inputs, taps: self.size, stride: self.stride, dilation: 1, before: self.padding, after: self.padding }
    }
}

/// The sizes of a `wm_conv_t`. None is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Images.
    pub batch: u32,
    /// The height.
    pub down: Side,
    /// The width.
    pub across: Side,
    /// Of the input.
    pub channels: u32,
    /// Channels of the result.
    pub outputs: u32,
    /// A divisor of both.
    pub groups: u32,
    /// What follows the activation.
    pub pool: Option<Pool>,
}

impl Layer {
    /// The height and the width of the result.
    pub fn result_sides(&self) -> [u32; 2] {
        [self.down, self.across].map(|side| self.pool.map_or(side, |pool| pool.along(side.outputs())).outputs())
    }

    /// Pixels of all images before any pooling.
    pub fn pixels(&self) -> u64 {
        u64::from(self.batch) * u64::from(self.down.outputs()) * u64::from(self.across.outputs())
    }

    /// Products in each sum.
    pub fn depth(&self) -> u64 {
        u64::from(self.down.taps * self.across.taps) * u64::from(self.channels / self.groups)
    }

    /// At least `wm_conv_scratch_elements`, whatever the other arguments are.
    pub fn scratch_elements(&self, config: &Config) -> u64 {
        let sums = if config.element.is_float() { 0 } else { config.clusters * config.accumulator_kib * 1024 + 4 };
        let strip = u64::from(self.down.padded()) * u64::from(self.across.taps) * u64::from(self.channels);
        let strips = strip.saturating_mul(self.across.outputs().into()).min(MOST_UNFOLDED);
        let unfolded = if self.channels < config.dim { strips } else { 0 };
        let unpooled = if self.pool.is_some() { self.pixels() * u64::from(self.outputs) } else { 0 };
        u64::from(sums) + unfolded + unpooled
    }

    /// How many groups `wm_conv_merge` makes into one.
    fn merged_groups(&self, config: &Config) -> u32 {
        (config.dim / (self.channels.max(self.outputs) / self.groups)).clamp(1, self.groups)
    }

    /// Whether merged weights are likely to be quicker. Below 16 × 16, the warps beat the array's diagonal.
    pub fn gains_by_merging(&self, config: &Config) -> bool {
        self.merged_groups(config) > 1 && (config.dim >= 16 || !self.suits_the_warps())
    }

    fn suits_the_warps(&self) -> bool {
        let is_usual = |side: Side| side.taps == 3 && side.dilation == 1 && side.stride == self.down.stride.min(2);
        [self.channels, self.outputs] == [self.groups; 2] && is_usual(self.down) && is_usual(self.across)
    }

    /// What `wm_conv_merge` makes of plain weights, which are `[kernel.y][kernel.x][channels / groups][outputs]`.
    pub fn merge<T: Copy>(&self, config: &Config, plain: &[T], zero: T) -> Vec<T> {
        let [groups, channels, outputs] =
            [self.merged_groups(config), self.channels / self.groups, self.outputs].map(|it| it as usize);
        let group_outputs = outputs / self.groups as usize;
        let mut merged = vec![zero; plain.len() * groups];
        for (at, &weight) in plain.iter().enumerate() {
            let (tap, channel, output) = (at / outputs / channels, at / outputs % channels, at % outputs);
            merged[((tap * groups + output / group_outputs % groups) * channels + channel) * outputs + output] = weight;
        }
        merged
    }
}
