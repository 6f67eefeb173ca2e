//! The arguments of `cc`.

use std::path::PathBuf;

use clap::Args;
use warpmesh::sw::Target;

use super::{Compilation, Configuration};

/// Compile a program without running it, or write out the headers
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh cc kernel.cpp -O3 -o kernel.elf
  warpmesh cc test.c --target rv64 --config gemmini-int8 -o test.elf
  warpmesh cc kernel.cl -DVEC=8 -o kernel.bin
  warpmesh cc --headers sdk --set dim=16")]
pub struct Cc {
    /// Source files
    #[arg(value_name = "FILE", required_unless_present = "headers", requires = "out")]
    pub files: Vec<PathBuf>,

    /// Write the ELF file, or for OpenCL C a binary for clCreateProgramWithBinary
    #[arg(short, long, value_name = "OUT", requires = "files")]
    pub out: Option<PathBuf>,

    /// Write the headers, the runtime and the linker scripts, for a build of your own
    #[arg(long, value_name = "DIR")]
    pub headers: Option<PathBuf>,

    #[command(flatten)]
    pub configuration: Configuration,

    #[command(flatten)]
    pub compilation: Compilation,

    /// rv32 for the SIMT cluster, or rv64 for one scalar hart [default: rv32]
    #[arg(long, value_name = "rv32|rv64")]
    pub target: Option<Target>,
}
