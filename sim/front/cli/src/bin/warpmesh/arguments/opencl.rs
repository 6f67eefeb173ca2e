//! The arguments of `opencl`.

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;
use warpmesh::opencl::{Link, Options};

use super::Simulation;

/// Run a host program whose only OpenCL platform is warpmesh
#[derive(Args)]
#[command(
    after_help = "Examples:
  warpmesh opencl -- clinfo
  warpmesh opencl --engine model --check -- python3 script.py
  warpmesh opencl --devices 2 --link-latency 500 -- ./channels sim/front/opencl/examples/channels.cl",
    mut_args(|it| if NOT_FOR_OPENCL.contains(&it.get_id().as_str()) { it.hide(true) } else { it }),
    mut_arg("max_cycles", |it| it.help("Fail a kernel that is still going after this many cycles"))
)]
pub struct Opencl {
    /// The host program and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,

    /// How many devices; each one's I/O channels feed the next one's
    #[arg(long, value_name = "N", default_value_t = Options::default().devices)]
    pub devices: usize,

    /// Cycles from one end of an I/O channel to the other
    #[arg(long, value_name = "N", default_value_t = Link::default().latency)]
    pub link_latency: u32,

    /// The bandwidth of each I/O channel
    #[arg(long, value_name = "N", default_value_t = Link::default().bytes_per_cycle)]
    pub link_bytes_per_cycle: u32,

    /// How long the host may take to enqueue a partner for blocked kernels that it waits for [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub deadlock_after: Option<Duration>,

    #[command(flatten)]
    pub simulation: Simulation,
}

const NOT_FOR_OPENCL: [&str; 4] = ["vcd", "vcd_window", "vcd_depth", "threads"];

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.filter(|it| it.as_secs() <= 1_000_000).ok_or("expected from 0 to 1000000 seconds, such as 0.5")
}
