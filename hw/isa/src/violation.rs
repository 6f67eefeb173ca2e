//! Why the unit refuses a command.

macro_rules! violations {
    ($($code:literal $name:ident: $message:literal,)*) => {
        /// The cause field of the ERROR register. A refused command has no effect; later commands still run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Violation {
            $(#[doc = $message] $name = $code,)*
        }

        impl Violation {
            /// Every cause, in order of code.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The rule that was broken.
            pub const fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                }
            }
        }
    };
}

violations! {
    1 UnknownCommand: "no command has this number",
    2 UnknownCiscWord: "this CISC version has no such opcode, or the word names another unit",
    3 Normalization: "this configuration has no normalisation (LayerNorm, iGELU, softmax)",
    4 Convolution: "this configuration has no convolution loop, and no load `repeats` above 1",
    5 NoTransposer: "a transpose is set, but this configuration has no transposer",
    6 NoPooling: "`pool_stride` is set, but this configuration has no pooling",
    7 NoCounters: "this configuration has no counters",
    8 NoFullWidthStore: "a full-width store is asked for, but this configuration has none",
    9 NoComputeToScratchpad: "C is in the scratchpad, but this configuration computes only into the accumulator",
    10 LoadState: "the load `state` must be 0, 1 or 2",
    11 PoolWindow: "`pool_size` and `pool_stride` must both be zero, or both be set along with the image sizes",
    12 MoveRows: "`rows` must be between 1 and DIM",
    13 MoveColumns: "`columns` is 0, or more than one move can carry",
    14 BlockStep: "`block_step` is less than `rows`, so the blocks would overlap",
    15 RowsPastEnd: "the rows run past the end of the scratchpad or accumulator",
    16 CopyDestination: "the destination of a copy must be in the scratchpad, with a step below 65536",
    17 CopyFullWidth: "accumulator-width values do not fit in a scratchpad row",
    18 PoolingMisplaced: "pooling is on, and only an element-width MVOUT can pool",
    19 ComputeWithoutPreload: "a COMPUTE needs a PRELOAD of its own",
    20 OperandInAccumulator: "compute operands must be in the scratchpad",
    21 TransposePair: "weight-stationary cannot transpose both operands, nor output-stationary B alone",
    22 ResultStep: "`c_step` must be 1 in the output-stationary dataflow",
    23 ResultShift: "`shift` must be at most 31",
    24 NothingToContinue: "COMPUTE_ACCUMULATED has no state to continue from; use COMPUTE_PRELOADED",
    25 LoopBound: "a loop bound `I`, `J` or `K` is zero",
    26 LoopPadding: "`pad_I`, `pad_J` and `pad_K` must be less than DIM",
    27 LoopBufferId: "`a_id` and `b_id` must be 0, 1 or 2, and 0 with `spad_only`",
    28 LoopDoesNotFit: "the loop's tiles do not fit in the scratchpad or accumulator",
    29 LoopOverlap: "the loop loads A and B into the same scratchpad rows",
    30 LoopElementWidth: "`low_D` or `resadd` disagrees with `shrunk` in the load state",
    31 LoopDataflow: "a loop needs the weight-stationary dataflow",
    32 BusRead: "main memory answered a read with an error",
    33 BusWrite: "main memory answered a write with an error",
    34 NoOutputStationary: "the dataflow is output-stationary, but this configuration has only weight-stationary",
    35 NoLoadScale: "the load's scale is not 1, but this configuration does not scale loads",
    36 NoBiasScale: "the load's scale is not 1, but only an fp32 unit scales a bias of accumulator width",
    37 NoStoreScale: "the store's scale is not 1, but this configuration does not scale stores",
    38 LoadRepeats: "with `repeats` above 1, a load must be an MVIN to the scratchpad whose copies fit in one row",
    39 ConvolutionSize: "a side of the convolution's tile or kernel, its `stride` or its `kernel_dilation` is zero",
    40 ConvolutionFlags: "the convolution's transposes, `dw`, `input_dilated` or `downsample` clash with other fields",
    41 ConvolutionPooling: "the convolution's pooling has a size of zero or one too large, or a transposed output",
    42 PreloadWaits: "a convolution cannot come between a PRELOAD and its COMPUTE",
    43 StatisticsId: "`stat_id` must be 0 or 1",
    44 StoreActivation: "the activation is above 4, or this kind of store cannot normalise, or not as configured",
    45 NoColumnScale: "this configuration has no scales for each column",
    46 ColumnScales: "the column scales are too few or too many, not in the accumulator, or used to normalise",
    47 ClampRange: "the clamp's least value is above its greatest",
}

impl Violation {
    /// The cause with this code.
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|&cause| cause as u8 == code)
    }
}

impl std::fmt::Display for Violation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.message())
    }
}
