//! The arguments of `run`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use warpmesh::Size;
use warpmesh::sw::Target;

use super::{Compilation, Simulation};

/// Compile C, C++ or assembly, or load an ELF file, and run it
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh run hello.c --engine model
  warpmesh run kernel.cpp --gemm 128x128x128 --out C.npy --vcd run.vcd
  warpmesh run test.elf --config gemmini-int8 --load input=x.npy --save output=y.bin
  warpmesh run kernel.c --save 0xC0000000:4096:float32:32x32=c.npy")]
pub struct Run {
    /// Source files, or one ELF file
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// Fill kernel_arg_t, and set element n of A and of B to n
    #[arg(long, value_name = "MxNxK", group = "operands", conflicts_with = "b")]
    pub gemm: Option<Size>,

    /// Fill kernel_arg_t, and load A from a file
    #[arg(long, value_name = "A.npy", group = "operands", requires = "b")]
    pub a: Option<PathBuf>,

    /// Load B from a file
    #[arg(long, value_name = "B.npy", requires = "a")]
    pub b: Option<PathBuf>,

    /// Write C, all of which the program must compute; needs --gemm, or --a and --b
    #[arg(long, value_name = "C.npy", requires = "operands")]
    pub out: Option<PathBuf>,

    /// Fill memory from raw bytes or a .npy file; WHERE is a global's name or ADDRESS:BYTES, and may go on with
    /// :TYPE or :TYPE:SHAPE
    #[arg(long, value_name = "WHERE=FILE")]
    pub load: Vec<OsString>,

    /// Save memory after a successful run, as raw bytes or a .npy file
    #[arg(long, value_name = "WHERE=FILE")]
    pub save: Vec<OsString>,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,

    /// rv32 for the SIMT cluster, or rv64 for one scalar hart [default: rv32]
    #[arg(long, value_name = "rv32|rv64")]
    pub target: Option<Target>,
}
