//! The arguments of `regress`.

use std::path::PathBuf;

use clap::Args;

use super::{Configuration, Waveform, count};

/// Run random command streams on the RTL, in lockstep with the reference model
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh regress --count 1000 --config gemmini-int8 --junit regress.xml
  warpmesh regress --replay failure.stream --vcd failure.vcd")]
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
