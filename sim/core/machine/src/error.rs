//! What can be wrong with a machine's input. What goes wrong in a running program is a [`crate::Finding`].

use std::io;

/// A program, a configuration or a request that the machine cannot use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file does not start as an ELF file does.
    #[error("not an ELF file")]
    NotElf,
    /// The file is cut short or inconsistent.
    #[error("the ELF file is truncated or damaged: {0}")]
    Damaged(String),
    /// A sound ELF file that these cores cannot run.
    #[error("the ELF file {0}")]
    Unsuitable(String),
    /// No symbol has the name.
    #[error("the program has no symbol named `{0}`")]
    NoSuchSymbol(String),
    /// Several file-local symbols have the name.
    #[error("the program has several static symbols named `{0}`; give an address instead")]
    AmbiguousSymbol(String),
    /// A range that is not wholly in main or shared memory.
    #[error(
        "{bytes} bytes at {address:#010x} are not in memory, which is {:#x}..{end:#x}",
        warpmesh_isa::map::RAM_BASE
    )]
    OutsideMemory {
        /// First byte of the range.
        address: u64,
        /// Length of the range.
        bytes: u64,
        /// The address just past shared memory.
        end: u32,
    },
    /// The cores cannot be built as configured.
    #[error("{0}")]
    Unsupported(String),
    /// A range that would have to be read from one of several clusters.
    #[error(
        "each of the {0} clusters has its own shared memory, so that cannot be saved; copy it to main memory first"
    )]
    WhoseSharedMemory(u32),
    /// The engine left a shared-memory access unanswered.
    #[error("the matrix unit does not answer on its shared-memory port")]
    PortStuck,
    /// The unit raised an error although work-groups give it no commands, or lockstep found its shared memory wrong.
    #[error("the matrix unit failed while it served as local memory")]
    UnitFailed,
    /// The console, a waveform or DRAMsim3's settings could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
