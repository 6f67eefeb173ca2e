//! How a kernel is launched in work-groups. The CSRs and the metadata block have the numbers and the layout of Ventus.

constants! {
    /// Where a work-group's local memory appears to its work-items. In a bare-metal run this is main memory.
    LOCAL_WINDOW = 0xFD00_0000;
    /// Size of that window.
    LOCAL_WINDOW_BYTES = 0x4_0000;
    /// Most work-items in a work-group.
    MAX_GROUP_ITEMS = 256;
    /// Size of the metadata block.
    METADATA_BYTES = 56;
}

/// What the dispatcher sets for each warp. All read 0 in a bare-metal run.
pub mod csr {
    constants! {
        /// The linear local id of the warp's lane 0.
        TID = 0x800;
        /// Warps in the work-group.
        NUMW = 0x801;
        /// Lanes in a warp.
        NUMT = 0x802;
        /// The address of the metadata block.
        KNL = 0x803;
        /// The group's slot among those that are resident in its cluster.
        WGID = 0x804;
        /// The warp's number within the work-group.
        WID = 0x805;
        /// The address of the group's local memory, in shared memory.
        LDS = 0x806;
        /// The top of lane 0's stack. Each further lane's is [`crate::Config::stack_stride`] lower.
        PDS = 0x807;
        /// The group's id along x, from 0.
        GID_X = 0x808;
        /// The same along y.
        GID_Y = 0x809;
        /// The same along z.
        GID_Z = 0x80A;
        /// A word that the group may write, and makes non-zero when it has put text in the `printf` buffer.
        PRINT = 0x80B;
    }
}

/// Offsets of the metadata block's 32-bit fields. An unused dimension has size 1 and offset 0.
pub mod metadata {
    constants! {
        /// The function that start-up code calls.
        ENTRY = 0;
        /// Its argument: the address of the kernel's arguments.
        ARG_BASE = 4;
        /// Dimensions in use, from 1 to 3.
        WORK_DIM = 8;
        /// Work-items along x.
        GL_SIZE_X = 12;
        /// Work-items along y.
        GL_SIZE_Y = 16;
        /// Work-items along z.
        GL_SIZE_Z = 20;
        /// A group's work-items along x.
        LC_SIZE_X = 24;
        /// A group's work-items along y.
        LC_SIZE_Y = 28;
        /// A group's work-items along z.
        LC_SIZE_Z = 32;
        /// The first global id along x.
        GL_OFFSET_X = 36;
        /// The first global id along y.
        GL_OFFSET_Y = 40;
        /// The first global id along z.
        GL_OFFSET_Z = 44;
        /// The address of the `printf` buffer.
        PRINT_ADDR = 48;
        /// Its size in bytes.
        PRINT_SIZE = 52;
    }
}

/// The instructions of work-groups, which are R-type in custom-0. Those on channels take the address that names the
/// channel in `rs1`, and that of the element in `rs2`.
pub mod funct {
    constants! {
        /// The `funct7` of them all. The others are values of `funct3`.
        GROUP = 8;
        /// Waits for the group's other warps.
        WGBAR = 0;
        /// Waits for room, and writes an element.
        CHANNEL_WRITE = 1;
        /// Waits for an element, and reads it.
        CHANNEL_READ = 2;
        /// Writes an element if there is room, and sets `rd` to whether there was.
        CHANNEL_TRY_WRITE = 3;
        /// Reads an element if there is one, and sets `rd` to whether there was.
        CHANNEL_TRY_READ = 4;
    }
}
