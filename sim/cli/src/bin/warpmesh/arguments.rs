//! The command line. The doc comments here are the text of `--help`.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use warpmesh::{Simulator, Size};
use warpmesh_sw::{Compiler, Optimization, Target};

/// A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster
#[derive(Parser)]
#[command(name = "warpmesh", version, args_override_self = true, after_help = EXIT_STATUSES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUSES: &str = "Exit status:
  0  success
  1  the program failed, hung, gave a wrong result or drew a finding
  2  bad usage, bad input or a missing tool";

#[derive(Subcommand)]
pub enum Command {
    /// Multiply two matrices with the bundled kernel, and check the result
    #[command(after_help = "Examples:
  warpmesh gemm 256x256x256
  warpmesh gemm A.npy B.npy --bias D.npy --activation relu --out C.npy")]
    Gemm(Gemm),

    /// Compile C, C++ or assembly, or load an ELF file, and run it
    #[command(after_help = "Examples:
  warpmesh run hello.c --engine model
  warpmesh run kernel.cpp --gemm 128x128x128 --out C.npy --vcd run.vcd
  warpmesh run test.elf --config gemmini-int8 --load input=x.npy --save output=y.bin")]
    Run(Run),

    /// Compile a program without running it, or write out the headers
    #[command(after_help = "Examples:
  warpmesh cc kernel.cpp -O3 -o kernel.elf
  warpmesh cc test.c --target rv64 --config gemmini-int8 -o test.elf
  warpmesh cc --headers sdk --set dim=16")]
    Cc(Cc),

    /// Write the unit as Verilog, with lint waivers, a port description and the C headers
    #[command(after_help = "Example:\n  warpmesh verilog --config fpga-small --out unit")]
    Verilog(Verilog),

    /// Run random command streams on the RTL, in lockstep with the reference model
    #[command(after_help = "Examples:
  warpmesh regress --count 1000 --config gemmini-int8 --junit regress.xml
  warpmesh regress --replay failure.stream --vcd failure.vcd")]
    Regress(Regress),

    /// Print the resolved configuration as TOML
    #[command(after_help = "Example:\n  warpmesh config --set dim=16 --set element=bf16 > mine.toml")]
    Config(Configuration),

    /// Name the tools that are missing, and how to get them
    #[command(after_help = "Example:\n  warpmesh doctor")]
    Doctor,

    #[command(hide = true)]
    Attention(Reserved),
    #[command(hide = true)]
    Synth(Reserved),
    #[command(hide = true)]
    Opencl(Reserved),
    #[command(hide = true)]
    Sweep(Reserved),
}

/// Not implemented
#[derive(Args)]
pub struct Reserved {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}

#[derive(Args)]
pub struct Gemm {
    /// The size of a product of random matrices, or the file that holds A (M x K)
    #[arg(value_name = "MxNxK|A.npy")]
    pub size_or_a: PathBuf,

    /// The file that holds B (K x N)
    #[arg(value_name = "B.npy")]
    pub b: Option<PathBuf>,

    /// Write the result
    #[arg(long, value_name = "C.npy")]
    pub out: Option<PathBuf>,

    /// Add a bias: M x N, or one row of N
    #[arg(long, value_name = "D.npy")]
    pub bias: Option<PathBuf>,

    /// Apply a function to each result
    #[arg(long, value_enum, ignore_case = true, default_value = "none")]
    pub activation: Activation,

    /// A is given as K x M
    #[arg(long)]
    pub transpose_a: bool,

    /// B is given as N x K
    #[arg(long)]
    pub transpose_b: bool,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Activation {
    None,
    Relu,
    Swish,
}

#[derive(Args)]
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

    /// Write C; needs --gemm, or --a and --b
    #[arg(long, value_name = "C.npy", requires = "operands")]
    pub out: Option<PathBuf>,

    /// Fill memory from raw bytes or a .npy file; WHERE is a global's name or ADDRESS:BYTES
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

#[derive(Args)]
pub struct Cc {
    /// Source files
    #[arg(value_name = "FILE", required_unless_present = "headers", requires = "out")]
    pub files: Vec<PathBuf>,

    /// Write the ELF file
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

#[derive(Args)]
pub struct Verilog {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,

    #[command(flatten)]
    pub configuration: Configuration,
}

#[derive(Args)]
pub struct Regress {
    /// How many streams to run; the first that fails ends the run
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 100)]
    pub count: u64,

    /// Seed of the first stream; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Where a stream that fails is saved, once it has been shrunk
    #[arg(short, long, value_name = "FILE", default_value = "failure.stream")]
    pub out: PathBuf,

    /// Run this saved stream instead, on the configuration that it names
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "seed", "out", "config", "set"])]
    pub replay: Option<PathBuf>,

    /// Write figures and findings, also when a stream fails
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,

    /// Write the result as a JUnit file
    #[arg(long, value_name = "FILE.xml")]
    pub junit: Option<PathBuf>,

    #[command(flatten)]
    pub waveform: Waveform,

    /// Streams always run in lockstep
    #[arg(long = "lockstep", hide = true)]
    _lockstep: bool,

    #[command(flatten)]
    pub configuration: Configuration,
}

#[derive(Args)]
#[command(next_help_heading = "Configuration")]
pub struct Configuration {
    /// virgo-fp32 (the default), virgo-fp16, virgo-attention, gemmini-int8, fpga-small, or a file
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub config: Option<PathBuf>,

    /// Override a setting; `warpmesh config` lists them all
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Simulation")]
pub struct Simulation {
    /// The Verilog under Verilator, or the reference model with estimated cycles
    #[arg(long, value_enum, ignore_case = true, default_value = "rtl")]
    pub engine: Engine,

    /// Seed of whatever is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Give up after this many cycles
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Simulator::DEFAULT_MAX_CYCLES)]
    pub max_cycles: u64,

    /// Write figures and findings, also when the run fails
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,

    #[command(flatten)]
    pub waveform: Waveform,

    /// Check every write of the RTL against the reference model, and stop at the first that differs
    #[arg(long)]
    pub lockstep: bool,

    #[arg(long, hide = true)]
    pub timeline: Option<PathBuf>,
    #[arg(long, hide = true)]
    pub check: bool,

    #[command(flatten)]
    pub configuration: Configuration,
}

#[derive(Args)]
pub struct Waveform {
    /// Write a waveform of the unit and any warps, also when the run fails
    #[arg(long, value_name = "FILE")]
    pub vcd: Option<PathBuf>,

    /// Record only from cycle FROM until just before cycle TO; either may be left out
    #[arg(long, value_name = "FROM:TO", value_parser = window, requires = "vcd")]
    pub vcd_window: Option<Range<u64>>,

    /// Record only this many levels of the unit's modules; 1 is the top module
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..100), requires = "vcd")]
    pub vcd_depth: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    Rtl,
    Model,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Compilation")]
pub struct Compilation {
    /// The toolchain [default: clang]
    #[arg(long, value_name = "clang|gcc")]
    pub compiler: Option<Compiler>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,

    /// Search a folder for headers, ahead of the bundled ones
    #[arg(short = 'I', value_name = "DIR")]
    pub include: Vec<PathBuf>,

    /// The optimisation level [default: 2]
    #[arg(short = 'O', value_name = "0|1|2|3|s")]
    pub optimization: Option<Optimization>,

    /// Pass one more flag to the compiler, as in --cflag=-Wall
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    pub cflag: Vec<String>,
}

/// Reads `1000000`, `1_000_000` or `1e6`.
fn count(text: &str) -> Result<u64, String> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let value = || digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    value().ok_or_else(|| format!("expected a whole number up to {}, such as 50000 or 5e4", u64::MAX))
}

fn window(text: &str) -> Result<Range<u64>, String> {
    let (from, to) = text.split_once(':').ok_or("expected FROM:TO, such as 1000:2000, :500 or 1000:")?;
    let bound = |text: &str, open| if text.is_empty() { Ok(open) } else { count(text) };
    let window = bound(from, 0)?..bound(to, u64::MAX)?;
    if window.is_empty() { Err("FROM must be less than TO".into()) } else { Ok(window) }
}
