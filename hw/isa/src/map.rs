//! The memory map, the unit's registers, and the constants that commands carry.

/// Declares `u32` constants, and `CONSTANTS` and `MEANINGS`, which list them.
macro_rules! constants {
    ($($(#[doc = $doc:literal])* $name:ident = $value:expr;)*) => {
        $($(#[doc = $doc])* pub const $name: u32 = $value;)*

        /// Every constant of this module beside its name, for generating headers and linker scripts.
        pub const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];

        /// The documentation of each of [`CONSTANTS`], for generating descriptions.
        pub const MEANINGS: &[&str] = &[$(concat!($($doc),*)),*];
    };
}

pub mod event;
pub mod launch;
pub mod mma;
pub mod warp;

constants! {
    /// First byte of main memory, where the image is linked.
    RAM_BASE = 0x8000_0000;
    /// The kernel's arguments.
    ARGUMENTS = 0x9FFF_0000;
    /// Room for the arguments.
    ARGUMENTS_BYTES = 0x2000;
    /// Where A is, by convention; the section `.operand.a`.
    OPERAND_A = 0xA000_0000;
    /// Where B is, by convention; the section `.operand.b`.
    OPERAND_B = 0xA100_0000;
    /// The section `.operand.c`.
    OPERAND_C = 0xA200_0000;
    /// Room for each operand section.
    OPERAND_BYTES = 0x0100_0000;
    /// Where results go, by convention.
    RESULT = 0xC000_0000;
    /// Hart `h` starts with its stack pointer `h` times [`crate::Config::stack_stride`] below this.
    STACK_TOP = SHARED_BASE;
    /// What the distance between two stacks has beyond their size, so that they fall in different cache lines.
    STACK_STAGGER = 16;
    /// First byte of shared memory, which is the scratchpad. Main memory ends here.
    SHARED_BASE = 0xFF00_0000;
    /// Bytes that the shared-memory port carries in one cycle, aligned to as many.
    SHARED_LINE_BYTES = 32;
    /// Each core's share of the print buffer, which follows shared memory.
    PRINT_BYTES_PER_CORE = 0x200;
    /// Distance from the end of shared memory to the unit's registers.
    REGISTERS_OFFSET = 0x3000;
    /// Size of one unit's block of registers.
    REGISTERS_BYTES = 0x100;
    /// A byte stored at `CONSOLE + mhartid % CONSOLE_BYTES` is a character. This, `COUNTER_DUMP` and
    /// `EXIT_STATUS` lie higher by [`crate::Config::console_offset`].
    CONSOLE = 0xFF08_0000;
    /// Size of the console.
    CONSOLE_BYTES = 0x100;
    /// Virgo's runtime stores each core's counters from here on when it exits. Words stored there are discarded.
    COUNTER_DUMP = 0xFF08_0040;
    /// Each core's share of that.
    COUNTER_DUMP_BYTES = 0x100;
    /// A word stored here is the exit status; the first non-zero one is kept.
    EXIT_STATUS = 0xFF08_1000;
    /// The CSR that takes CISC words and reads as BUSY.
    CISC_CSR = 0xACC;
    /// The no-op that starts a kernel's timed part: `slti x0, x1, -1047`.
    MARK_BEGIN = 0xBE90_A013;
    /// The no-op that ends it: `slti x0, x1, -499`.
    MARK_END = 0xE0D0_A013;
    /// The no-op that enters a named region, with `x0` in place of the register that points to the name.
    MARK_ENTER = 0xBEA0_2013;
    /// The one that leaves it, likewise.
    MARK_LEAVE = 0xE0E0_2013;
    /// The bits below the command number that software writes to INST: a custom-3 instruction. The unit ignores them.
    INST_TEMPLATE = 0x0020_B07B;
    /// The local address that reads as zeros and discards what is written.
    GARBAGE_ADDRESS = 0xFFFF_FFFF;
    /// Most bytes in one row of an MVIN or MVOUT that is wider than the array.
    MAX_MOVE_BYTES = 64;
    /// The activation code of ReLU.
    ACTIVATION_RELU = 1;
    /// The activation code of LayerNorm.
    ACTIVATION_LAYERNORM = 2;
    /// The activation code of iGELU.
    ACTIVATION_IGELU = 3;
    /// The activation code of softmax.
    ACTIVATION_SOFTMAX = 4;
    /// The sets of statistics that `stat_id` can name.
    STATISTICS_IDS = 2;
    /// A loop normalises this many rows at a time, each with a set of statistics. The first sets are those with ids.
    STATISTICS_SETS = 4;
}

/// The steps of normalisation, as [`crate::fields::local::NORMALIZE`] gives them. Step 0 stores.
pub mod step {
    constants! {
        /// Add up the values.
        SUM = 1;
        /// The same, and after each row take their mean.
        MEAN = 2;
        /// Add up their squared distances from the mean.
        VARIANCE = 3;
        /// The same, and after each row take the factor that divides by their deviation.
        DEVIATION = 4;
        /// Find their maximum.
        MAXIMUM = 5;
        /// Add up their exponentials.
        EXPONENTIALS = 6;
        /// The same, and after each row take the factor that divides by that sum.
        RECIPROCAL = 7;
    }
}

/// Offsets of the unit's 32-bit registers. Other offsets read as 0 and ignore writes.
pub mod register {
    constants! {
        /// Write: issues a command with the current RS1 and RS2. Stalls while the queue is full.
        INST = 0x00;
        /// Write: low half of the first operand.
        RS1_LOW = 0x10;
        /// Write: high half of the first operand.
        RS1_HIGH = 0x14;
        /// Write: low half of the second operand.
        RS2_LOW = 0x18;
        /// Write: high half of the second operand.
        RS2_HIGH = 0x1C;
        /// Read: 1 while any accepted command has effects outstanding.
        BUSY = 0x20;
        /// Read: accepted LOOP_WS commands that have not finished.
        OCCUPANCY = 0x28;
        /// Write: issues a CISC word. Stalls while the word before it is still being expanded.
        CISC = 0x30;
        /// Read: what each queue is doing; see [`crate::fields::status`].
        STATUS = 0x34;
        /// Read: the first error; see [`crate::fields::error`]. Write: clears it.
        ERROR = 0x38;
        /// Read: how many commands, counted after CISC expansion, came before the one at fault. An undefined CISC
        /// word counts as one command. It means nothing after a bus error.
        ERROR_INDEX = 0x3C;
        /// Read: which configuration this is; see [`crate::fields::identity`].
        IDENTITY = 0x40;
        /// Write: what raises the `irq` pin; see [`crate::fields::interrupts`]. Nothing does after reset.
        INTERRUPTS = 0x44;
    }

    /// The registers that hold a command's operands, least significant first.
    pub const OPERANDS: [u32; 4] = [RS1_LOW, RS1_HIGH, RS2_LOW, RS2_HIGH];
}

/// Offsets of the registers that only a host has, on the AXI4-Lite port. They lie among those of [`register`].
pub mod host_register {
    constants! {
        /// Read: how many commands can be issued without a stall. It is 0 while a CISC word is being expanded, and
        /// during a soft reset.
        FREE = 0x48;
        /// Write: starts a soft reset; see [`crate::fields::reset`]. Read: whether it is still under way.
        RESET = 0x4C;
        /// Read: the low 32 bits of the address of the burst that last put a bus error in ERROR.
        ERROR_ADDRESS = 0x50;
        /// Read: a number that marks a warpmesh unit, the letters WMSH from the top byte down.
        MAGIC = 0x54;
        /// Read: the version of these registers and of the commands; see [`crate::fields::version`].
        VERSION = 0x58;
    }
}

/// What [`host_register::MAGIC`] and [`host_register::VERSION`] hold.
pub mod signature {
    constants! {
        /// The magic number.
        MAGIC = u32::from_be_bytes(*b"WMSH");
        /// The major version.
        MAJOR = 1;
        /// The minor version.
        MINOR = 0;
    }

    /// The whole of VERSION.
    pub const VERSION: u32 =
        (crate::fields::version::MAJOR.put(MAJOR as u64) | crate::fields::version::MINOR.put(MINOR as u64)) as u32;
}

/// The SIMT cores' own read-only CSRs.
pub mod csr {
    constants! {
        /// The lane in its warp.
        THREAD_ID = 0xCC0;
        /// The warp in its core.
        WARP_ID = 0xCC1;
        /// The core in the machine.
        CORE_ID = 0xCC2;
        /// The warps of this core that have an enabled lane.
        WARP_MASK = 0xCC3;
        /// The enabled lanes of this warp.
        THREAD_MASK = 0xCC4;
        /// Lanes in a warp.
        NUM_THREADS = 0xFC0;
        /// Warps in a core.
        NUM_WARPS = 0xFC1;
        /// Cores in the machine.
        NUM_CORES = 0xFC2;
        /// Bytes from one thread's stack to the next, for code that suits every configuration.
        STACK_DISTANCE = 0xFC8;
    }
}
