//! The groups of options that several commands share.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use warpmesh::sw::{Compiler, Optimization};
use warpmesh::{EngineKind, Simulator};

#[derive(Args)]
#[command(next_help_heading = "Configuration")]
pub struct Configuration {
    /// virgo-fp32 (the default), virgo-fp16, virgo-attention, gemmini-int8, fpga-small, fpga-tiny, or a file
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

    /// Estimate energy from these prices, in place of the bundled ones for 45 nm
    #[arg(long, value_name = "FILE.toml")]
    pub energy: Option<PathBuf>,

    /// Write what the mesh, the DMA and each warp did: a trace for Perfetto, or a picture; may be repeated
    #[arg(long, value_name = "FILE.json|FILE.svg")]
    pub timeline: Vec<PathBuf>,

    /// Write the cycles of each function and source line, for KCachegrind or callgrind_annotate
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,

    /// Wait for GDB on this port of the loopback address; 0 picks a free one
    #[arg(long, value_name = "PORT")]
    pub gdb: Option<u16>,

    /// Check every write of the RTL against the reference model, and stop at the first that differs
    #[arg(long)]
    pub lockstep: bool,

    /// Find races, out-of-bounds accesses, uninitialised reads and inconsistent commands
    #[arg(long)]
    pub check: bool,

    /// Make the order of the warps and the delays of memory random, as --seed says
    #[arg(long)]
    pub shuffle: bool,

    /// Run on at most this many host threads; no result depends on it [default: all]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub waveform: Waveform,

    #[command(flatten)]
    pub configuration: Configuration,
}

#[derive(Args)]
#[command(next_help_heading = "Waveform", group = ArgGroup::new("waveform").args(["fst", "vcd"]))]
pub struct Waveform {
    /// Write a compressed waveform of the unit and any warps, and a save file for GTKWave, also when the run fails
    #[arg(long, value_name = "FILE.fst")]
    pub fst: Option<PathBuf>,

    /// Write the waveform as text, with the insides of the arithmetic. The options below apply to either format
    #[arg(long, value_name = "FILE.vcd")]
    pub vcd: Option<PathBuf>,

    /// Record only from cycle FROM until just before cycle TO; either may be left out
    #[arg(long, alias = "fst-window", value_name = "FROM:TO", value_parser = window, requires = "waveform", group = "when")]
    pub vcd_window: Option<Range<u64>>,

    /// Record only while the unit has command N, or those from FROM to just before TO, counted from 0
    #[arg(long, alias = "fst-commands", value_name = "N|FROM:TO", value_parser = numbers, requires = "waveform", group = "when")]
    pub vcd_commands: Option<Range<u64>>,

    /// Record only one layer of a network, by its name or its number from 0, or those from FROM to just before TO
    #[arg(long, alias = "fst-layer", value_name = "NAME|N|FROM:TO", requires = "waveform", group = "when")]
    pub vcd_layer: Option<String>,

    /// Record only this scope and those inside it, such as load, execute.mesh or cluster.core0; may be repeated
    #[arg(long, alias = "fst-scope", value_name = "PATH", value_delimiter = ',', requires = "waveform")]
    pub vcd_scope: Vec<String>,

    /// Record only this many levels of the unit's modules; 1 is the top module, or each scope alone
    #[arg(long, alias = "fst-depth", value_name = "N", value_parser = clap::value_parser!(u32).range(1..100), requires = "waveform")]
    pub vcd_depth: Option<u32>,

    /// Record the insides of the array and of the other arithmetic in an FST too
    #[arg(long, alias = "fst-arithmetic", requires = "waveform")]
    pub vcd_arithmetic: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    Rtl,
    Model,
}

impl From<Engine> for EngineKind {
    fn from(engine: Engine) -> Self {
        match engine {
            Engine::Rtl => Self::Rtl,
            Engine::Model => Self::Model,
        }
    }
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
pub fn count(text: &str) -> Result<u64, String> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let value = || digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    value().ok_or_else(|| format!("expected a whole number up to {}, such as 50000 or 5e4", u64::MAX))
}

fn window(text: &str) -> Result<Range<u64>, String> {
    let (from, to) = text.split_once(':').ok_or("expected FROM:TO, such as 1000:2000, :500 or 1000:")?;
    let bound = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text) };
    let window = bound(from, 0)?..bound(to, u64::MAX)?;
    if window.is_empty() { Err("FROM must be less than TO".into()) } else { Ok(window) }
}

/// Reads `FROM:TO`, or one number.
pub fn numbers(text: &str) -> Result<Range<u64>, String> {
    if text.contains(':') { window(text) } else { count(text).map(|only| only..only.saturating_add(1)) }
}
