//! Every bit field of the commands and registers.

crate::field::field_groups! {
    /// The two operands of a command, whole.
    operand {
        /// First operand.
        RS1 = rs1(63, 0);
        /// Second operand.
        RS2 = rs2(63, 0);
    }

    /// The word written to the INST register, which is also the RoCC instruction.
    instruction {
        /// The command number; see [`crate::Opcode`].
        OPCODE = bits(31, 25);
    }

    /// A 32-bit scratchpad or accumulator address. [`crate::map::GARBAGE_ADDRESS`] is special and is tested first.
    local {
        /// The row. Only as many low bits as the memory needs are used.
        ROW = bits(25, 0);
        /// On a store from the accumulator, a [`crate::map::step`] of normalisation, or 0.
        NORMALIZE = bits(28, 26);
        /// On a store from the accumulator, read raw accumulator-width values.
        FULL_WIDTH = bits(29, 29);
        /// On a write to the accumulator, add instead of replacing.
        ACCUMULATE = bits(30, 30);
        /// Set for the accumulator, clear for the scratchpad.
        ACCUMULATOR = bits(31, 31);
    }

    /// A tile word: a 64-bit operand that names a rectangle of local memory.
    tile {
        /// A [`super::local`] address.
        ADDRESS = bits(31, 0);
        /// Elements in each row.
        COLUMNS = bits(47, 32);
        /// Number of rows.
        ROWS = bits(63, 48);
    }

    /// What all CONFIG commands share.
    config {
        /// See [`crate::ConfigKind`].
        KIND = rs1(1, 0);
    }

    /// CONFIG of the array.
    config_execute {
        /// The dataflow: set for weight-stationary, clear for output-stationary.
        WEIGHT_STATIONARY = rs1(2, 2);
        /// [`crate::map::ACTIVATION_RELU`] applies to results written to the scratchpad; other values do nothing.
        ACTIVATION = rs1(4, 3);
        /// Change `A_STEP` and `C_STEP` and nothing else.
        STEPS_ONLY = rs1(7, 7);
        /// A is stored transposed.
        TRANSPOSE_A = rs1(8, 8);
        /// B is stored transposed.
        TRANSPOSE_B = rs1(9, 9);
        /// Scratchpad rows between stored rows of A.
        A_STEP = rs1(31, 16);
        /// Unused: compute operands cannot come from the accumulator.
        OPERAND_SCALE = rs1(63, 32);
        /// Output-stationary results are divided by two to this power.
        SHIFT = rs2(31, 0);
        /// Local rows between result rows.
        C_STEP = rs2(63, 48);
    }

    /// CONFIG of one of the three load states.
    config_load {
        /// A load into the accumulator reads element-width data.
        SHRUNK = rs1(2, 2);
        /// Which state is written: 0, 1 or 2.
        STATE = rs1(4, 3);
        /// An MVIN writes this many copies, each a row lower and beside the last. 0 means 1.
        REPEATS = rs1(15, 8);
        /// Local rows between successive groups of DIM columns.
        BLOCK_STEP = rs1(31, 16);
        /// Factor applied to each element: a binary32, or for fp16 a binary16 in the low half.
        SCALE = rs1(63, 32);
        /// Bytes between rows in main memory.
        STRIDE = rs2(31, 0);
    }

    /// CONFIG of the store engine.
    config_store {
        /// The low bits of the activation, such as [`crate::map::ACTIVATION_RELU`]. Bit 2 is cleared.
        ACTIVATION = rs1(3, 2);
        /// Pixels between pooling windows; 0 turns pooling off.
        POOL_STRIDE = rs1(5, 4);
        /// Side of a pooling window.
        POOL_SIZE = rs1(7, 6);
        /// Rows of zeros above the image.
        UPPER_PAD = rs1(9, 8);
        /// Columns of zeros left of the image.
        LEFT_PAD = rs1(11, 10);
        /// Full-width stores, which ignore `ACTIVATION`, apply ReLU. Gemmini has no such flag.
        FULL_WIDTH_RELU = rs1(12, 12);
        /// Pixels between rows of the pooled image in main memory.
        POOL_OUT_DIM = rs1(31, 24);
        /// Height of the pooled image.
        POOLED_ROWS = rs1(39, 32);
        /// Width of the pooled image.
        POOLED_COLUMNS = rs1(47, 40);
        /// Height of the source image.
        IMAGE_ROWS = rs1(55, 48);
        /// Width of the source image.
        IMAGE_COLUMNS = rs1(63, 56);
        /// Bytes between rows in main memory.
        STRIDE = rs2(31, 0);
        /// Factor applied to values read from the accumulator; all ones keeps the previous one.
        SCALE = rs2(63, 32);
    }

    /// CONFIG of normalisation.
    config_normalize {
        /// Which set of statistics.
        STAT_ID = rs1(15, 8);
        /// Bit 2 of the store activation.
        ACTIVATION_HIGH = rs1(16, 16);
        /// Write `STAT_ID` and nothing else.
        ID_ONLY = rs1(17, 17);
        /// `CONSTANT` is `qln2_inv`, not `qln2`.
        CONSTANT_KIND = rs1(18, 18);
        /// A constant of the integer exponential.
        CONSTANT = rs1(63, 32);
        /// A polynomial coefficient.
        QB = rs2(31, 0);
        /// A polynomial coefficient.
        QC = rs2(63, 32);
    }

    /// CONFIG_COLUMNS.
    config_columns {
        /// Stores of sums as elements take their scales from the table, and the other fields apply.
        ENABLE = rs1(0, 0);
        /// A store's first column takes the table's scale at DIM times this.
        FIRST_BLOCK = rs1(31, 16);
        /// A signed number that is added after the scale and its rounding.
        OFFSET = rs2(7, 0);
        /// The least result, signed.
        LEAST = rs2(15, 8);
        /// The greatest.
        MOST = rs2(23, 16);
    }

    /// MVIN, MVIN2, MVIN3 and MVOUT. SET_COLUMN_SCALES has only the tile, whose rows it ignores.
    transfer {
        /// First byte in main memory. A load from 0 writes zeros.
        MAIN_ADDRESS = rs1(31, 0);
        /// A [`super::tile`] word.
        TILE = rs2(63, 0);
    }

    /// MVOUT_SPAD.
    copy {
        /// The [`super::local`] address of the first destination row.
        ROW = rs1(31, 0);
        /// Rows between destination rows.
        STEP = rs1(63, 32);
        /// The source, a [`super::tile`] word.
        TILE = rs2(63, 0);
    }

    /// LOOP_WS.
    loop_ws {
        /// Add to the accumulator even at k = 0.
        ACCUMULATE = rs1(0, 0);
        /// Store C at accumulator width.
        FULL_C = rs1(1, 1);
        /// D has element width.
        LOW_D = rs1(2, 2);
        /// With LayerNorm or softmax, the store makes their three passes over each row. Other values do nothing.
        ACTIVATION = rs1(10, 8);
        /// 1 or 2: B ends with that half of the scratchpad.
        B_ID = rs1(17, 16);
        /// 1 or 2: A starts with that half of the scratchpad.
        A_ID = rs1(19, 18);
        /// A is stored transposed.
        TRANSPOSE_A = rs2(0, 0);
        /// B is stored transposed.
        TRANSPOSE_B = rs2(1, 1);
        /// Compute C = A + B instead of a product.
        RESADD = rs2(2, 2);
        /// Do not load A.
        SKIP_LOAD_A = rs2(3, 3);
        /// Do not load B.
        SKIP_LOAD_B = rs2(4, 4);
        /// Do not load D.
        SKIP_LOAD_D = rs2(5, 5);
        /// Do not multiply.
        SKIP_COMPUTE = rs2(6, 6);
        /// Do not store C.
        SKIP_STORE = rs2(7, 7);
        /// With `SPAD_ONLY`, change accumulator half afterwards.
        ADVANCE = rs2(8, 8);
        /// C goes to the scratchpad.
        SPAD_ONLY = rs2(9, 9);
        /// The sums start at `ACCUMULATOR_ROW`, and the half neither matters nor changes. Gemmini has no such flag.
        EXPLICIT_ROW = rs2(10, 10);
        /// With `EXPLICIT_ROW`, the first row of the sums.
        ACCUMULATOR_ROW = rs2(31, 12);
        /// With `SPAD_ONLY`, the first row of C.
        C_ROW = rs2(63, 32);
    }

    /// LOOP_WS_CONFIG_BOUNDS.
    loop_bounds {
        /// Rows or columns missing from the last block along I.
        PAD_I = rs1(15, 0);
        /// Rows or columns missing from the last block along J.
        PAD_J = rs1(31, 16);
        /// Rows or columns missing from the last block along K.
        PAD_K = rs1(47, 32);
        /// Blocks along I.
        I = rs2(15, 0);
        /// Blocks along J.
        J = rs2(31, 16);
        /// Blocks along K.
        K = rs2(47, 32);
    }

    /// The loop commands that set two values: addresses, strides in elements, or scratchpad rows.
    loop_pair {
        /// The value for A or D, or a convolution's weights or bias.
        FIRST = rs1(31, 0);
        /// The value for B or C, or a convolution's output or input.
        SECOND = rs2(31, 0);
    }

    /// LOOP_CONV_WS.
    loop_conv {
        /// The sums start from zeros, and the bias address is not read.
        NO_BIAS = rs1(0, 0);
        /// `wrot180`: the kernel is turned by 180 degrees.
        ROTATE_WEIGHTS = rs1(1, 1);
        /// The output is laid out (row, column, image, channel).
        OUTPUT_1203 = rs1(2, 2);
        /// The weights are laid out (input channel, row, column, output channel).
        WEIGHTS_1203 = rs1(3, 3);
        /// The weights are laid out (row, column, output channel, input channel).
        WEIGHTS_0132 = rs1(4, 4);
        /// The input is laid out (channel, row, column, image).
        INPUT_3120 = rs1(5, 5);
        /// `dw`: the weights are one channel's own kernel.
        DEPTHWISE = rs1(6, 6);
        /// Ignored: the unit packs as many taps into a row as fit.
        PIXELS_PER_ROW = rs1(15, 8);
        /// 1 or 2: the weights end that half of the scratchpad. With 0, loops take the halves in turn.
        B_ID = rs1(17, 16);
        /// Likewise, the half that the input starts.
        A_ID = rs1(19, 18);
        /// The store does not pool.
        NO_POOL = rs2(0, 0);
        /// A 1 × 1 kernel has stride 2, so only even rows and columns of the input are kept on chip.
        DOWNSAMPLE = rs2(1, 1);
        /// There is a zero between neighbouring pixels of the input.
        INPUT_DILATED = rs2(2, 2);
        /// That of a store that pools.
        ACTIVATION = rs2(4, 3);
    }

    /// LOOP_CONV_WS_CONFIG_1. Like the other sizes of whole tensors, these only form addresses.
    conv_1 {
        /// Images in the tensors.
        BATCH_SIZE = rs1(15, 0);
        /// Height of the input.
        IN_ROW_DIM = rs1(31, 16);
        /// Channels of the input.
        IN_CHANNELS = rs1(47, 32);
        /// Channels of the output.
        OUT_CHANNELS = rs1(63, 48);
        /// Height of the output.
        OUT_ROW_DIM = rs2(15, 0);
        /// Height of the pooled output.
        POOL_OUT_ROW_DIM = rs2(31, 16);
        /// Width of the output.
        OUT_COL_DIM = rs2(47, 32);
        /// Input pixels from one output pixel to the next.
        STRIDE = rs2(55, 48);
        /// Ignored: the tile's own pads say it.
        PADDING = rs2(63, 56);
    }

    /// LOOP_CONV_WS_CONFIG_2.
    conv_2 {
        /// Ignored: the tile's own pads say it.
        POOL_PADDING = rs1(7, 0);
        /// Pixels between pooling windows.
        POOL_STRIDE = rs1(15, 8);
        /// Side of a pooling window.
        POOL_SIZE = rs1(31, 16);
        /// Width of the pooled output.
        POOL_OUT_COL_DIM = rs1(47, 32);
        /// Side of the whole kernel.
        KERNEL_DIM = rs1(63, 48);
        /// Output channels of the tile.
        POCHS = rs2(15, 0);
        /// Width of the tile, pooled.
        POCOLS = rs2(31, 16);
        /// Height of the tile, pooled.
        POROWS = rs2(47, 32);
        /// Images in the tile.
        BATCHES = rs2(63, 48);
    }

    /// LOOP_CONV_WS_CONFIG_3.
    conv_3 {
        /// Columns of zeros at the left of the tile's input window.
        LPAD = rs1(15, 0);
        /// Input channels that the tile sums over.
        KCHS = rs1(31, 16);
        /// Columns of the kernel that it sums over.
        KCOLS = rs1(47, 32);
        /// Rows of the kernel that it sums over.
        KROWS = rs1(63, 48);
        /// Width of the input.
        IN_COL_DIM = rs2(15, 0);
        /// Columns of zeros left of the tile, for pooling.
        PLPAD = rs2(23, 16);
        /// Rows of zeros at the bottom of the window.
        DPAD = rs2(31, 24);
        /// Rows of zeros at its top.
        UPAD = rs2(47, 32);
        /// Columns of zeros at its right.
        RPAD = rs2(63, 48);
    }

    /// LOOP_CONV_WS_CONFIG_4. CONFIG_5 is a [`super::loop_pair`] of the weights and the output, and CONFIG_6 one of the
    /// bias and the input.
    conv_4 {
        /// Input pixels from one tap to the next.
        KERNEL_DILATION = rs1(9, 0);
        /// Ignored: whatever lies below the tile pools as zeros.
        PDPAD = rs1(20, 10);
        /// Rows of zeros above the tile, for pooling.
        PUPAD = rs1(31, 21);
        /// Ignored: whatever lies right of the tile pools as zeros.
        PRPAD = rs1(47, 32);
        /// Height of the tile, before pooling.
        OROWS = rs1(63, 48);
        /// Width of the tile, before pooling.
        OCOLS = rs2(15, 0);
        /// Elements between pixels of the output.
        OUT_STRIDE = rs2(31, 16);
        /// Elements between the weights of two input channels.
        WEIGHT_STRIDE = rs2(47, 32);
        /// Elements between pixels of the input.
        IN_STRIDE = rs2(63, 48);
    }

    /// COUNTER.
    counter {
        /// Clear all counters, and read live values again.
        RESET = rs1(0, 0);
        /// Read live values again.
        LEAVE_SNAPSHOT = rs1(1, 1);
        /// Take a snapshot and read from it.
        TAKE_SNAPSHOT = rs1(2, 2);
        /// Bind the counter to `EVENT` and clear it.
        BIND = rs1(3, 3);
        /// Which counter.
        INDEX = rs1(6, 4);
        /// What it counts.
        EVENT = rs1(17, 12);
        /// `EVENT` names a level, not a kind of cycle.
        LEVEL = rs1(31, 31);
    }

    /// What all CISC words share.
    cisc_word {
        /// Which expansion.
        OPCODE = bits(4, 0);
        /// Which matrix unit of the cluster. There is one, so a word with any other value than 0 is undefined.
        UNIT = bits(7, 5);
    }

    /// Version 1's stride word.
    cisc_v1_strides {
        /// Elements between rows of A.
        A = bits(15, 8);
        /// Elements between rows of B.
        B = bits(23, 16);
    }

    /// Version 2's stride words.
    cisc_v2_strides {
        /// Elements between rows of A or D.
        FIRST = bits(19, 8);
        /// Elements between rows of B or C.
        SECOND = bits(31, 20);
    }

    /// Version 2's words that name hexadeciles, sixteenths of the scratchpad.
    cisc_v2_tiles {
        /// Where A starts or, in `STORE_TO_SPAD`, where C goes.
        A = bits(15, 8);
        /// Where B ends.
        B = bits(23, 16);
        /// In `COMPUTE_AND_STORE_TO_SPAD`, where C goes.
        C = bits(31, 24);
    }

    /// Version 2's `COMPUTE_HEXADECILES`.
    cisc_v2_compute {
        /// Add to the accumulator.
        ACCUMULATE = bits(24, 24);
    }

    /// The STATUS register.
    status {
        /// The load queue holds an unfinished job.
        LOAD_PENDING = bits(0, 0);
        /// The execute queue holds an unfinished job.
        EXECUTE_PENDING = bits(1, 1);
        /// The store queue holds an unfinished job.
        STORE_PENDING = bits(2, 2);
        /// The load queue's next job waits for another job.
        LOAD_BLOCKED = bits(4, 4);
        /// The execute queue's next job waits for another job.
        EXECUTE_BLOCKED = bits(5, 5);
        /// The store queue's next job waits for another job.
        STORE_BLOCKED = bits(6, 6);
        /// Commands are waiting to be decoded.
        COMMANDS_QUEUED = bits(8, 8);
    }

    /// The ERROR register, which keeps the first error until it is written.
    error {
        /// A [`crate::Violation`], or 0.
        CAUSE = bits(7, 0);
        /// The command number, or the CISC opcode, at fault. 0 for a bus error.
        OPCODE = bits(14, 8);
    }

    /// The IDENTITY register.
    identity {
        /// log2 of `dim`.
        DIM_LOG = bits(3, 0);
        /// 0 for fp32, 1 for fp16, 2 for bf16, 3 for int8.
        ELEMENT = bits(5, 4);
        /// The CISC version, or 0.
        CISC = bits(7, 6);
        /// log2 of `scratchpad_kib`.
        SCRATCHPAD_LOG = bits(11, 8);
        /// log2 of `accumulator_kib`.
        ACCUMULATOR_LOG = bits(15, 12);
        /// The feature `output_stationary`.
        OUTPUT_STATIONARY = bits(16, 16);
        /// The feature `transposes`.
        TRANSPOSES = bits(17, 17);
        /// The feature `compute_to_scratchpad`.
        COMPUTE_TO_SCRATCHPAD = bits(18, 18);
        /// The feature `load_scale`.
        LOAD_SCALE = bits(19, 19);
        /// The feature `store_scale`.
        STORE_SCALE = bits(20, 20);
        /// The feature `full_width_store`.
        FULL_WIDTH_STORE = bits(21, 21);
        /// The feature `pooling`.
        POOLING = bits(22, 22);
        /// The feature `counters`.
        COUNTERS = bits(23, 23);
        /// The feature `convolution`.
        CONVOLUTION = bits(24, 24);
        /// The feature `normalization`.
        NORMALIZATION = bits(25, 25);
        /// The feature `column_scale`.
        COLUMN_SCALE = bits(26, 26);
    }

    /// The INTERRUPTS register. `irq` is high while an enabled condition holds.
    interrupts {
        /// Raise `irq` while BUSY is 0.
        DONE = bits(0, 0);
        /// Raise `irq` while ERROR is not 0.
        ERROR = bits(1, 1);
    }

    /// The RESET register.
    reset {
        /// Writing 1 starts the reset. It reads 1 until main memory has answered every burst, and the unit is reset.
        ACTIVE = bits(0, 0);
    }

    /// The VERSION register.
    version {
        /// Grows with an addition.
        MINOR = bits(15, 0);
        /// Grows with a change that an older driver cannot follow.
        MAJOR = bits(31, 16);
    }
}
