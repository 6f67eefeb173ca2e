//! `warpmesh opencl`. It outlives its host program, so the files are written however that ends.

use std::ffi::OsString;
use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use warpmesh::opencl::{Link, Options, Platform};

use crate::options::Simulation;
use crate::output::Outputs;
use crate::session::Session;
use crate::terminal::{Terminal, say};
use crate::{Status, interrupt};

/// Run a host program whose only OpenCL platform is warpmesh
#[derive(Args)]
#[command(
    after_help = "Examples:
  warpmesh opencl -- clinfo
  warpmesh opencl --engine model --check -- python3 script.py
  warpmesh opencl --devices 2 --link-latency 500 -- ./channels sim/front/opencl/examples/channels.cl",
    mut_args(|it| if NOT_FOR_OPENCL.iter().any(|name| it.get_id().as_str().starts_with(name)) { it.hide(true) } else { it }),
    mut_arg("max_cycles", |it| it.help("Fail a kernel that is still going after this many cycles"))
)]
pub struct Arguments {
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

/// How the names of the options begin that it refuses.
const NOT_FOR_OPENCL: [&str; 4] = ["vcd", "fst", "gdb", "threads"];

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.filter(|it| it.as_secs() <= 1_000_000).ok_or("expected from 0 to 1000000 seconds, such as 0.5")
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let threads = arguments.simulation.threads;
    ensure!(threads.is_none(), "--threads does not apply: OpenCL's devices run on one host thread");
    let mut outputs = Outputs::sparing(&arguments.simulation.configuration.config);
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let mut options = Options::default();
    (options.devices, options.link) =
        (arguments.devices, Link::new(arguments.link_latency, arguments.link_bytes_per_cycle));
    options.deadlock_after = arguments.deadlock_after.unwrap_or(options.deadlock_after);
    let mut terminal = Terminal::new(true);
    let mut platform = Platform::start(&session.simulator, options, &mut terminal)?;

    let (program, mut signals) = (&arguments.command[0], Signals::catch()?);
    let mut command = Command::new(program);
    platform.offer_to(command.args(&arguments.command[1..]));
    let mut host = Host(command.spawn().with_context(|| format!("cannot start {}", program.display()))?);
    let status = loop {
        platform.serve(signals.wakeup.as_fd(), &mut terminal)?;
        if let Some(signal) = signals.take()? {
            // A terminal sends Ctrl-C to the host program too.
            if signal != Signal::INT {
                kill_process(Pid::from_child(&host.0), signal)?;
            }
            platform.interrupt();
        }
        if let Some(status) = host.0.try_wait()? {
            break status;
        }
    };

    let run = platform.finish(shell_status(status), &mut terminal)?;
    drop(terminal);
    if status.signal().is_some() {
        say!("{} was ended by {status}", program.display());
    }
    session.finish(&run, &[], None)
}

fn shell_status(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

/// A host program, which is not left behind.
struct Host(Child);

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Signals {
    /// Can be read after one of them, or when a child has ended.
    wakeup: UnixStream,
    caught: Arc<AtomicUsize>,
}

impl Signals {
    fn catch() -> Result<Self> {
        let ((wakeup, trigger), caught) = (UnixStream::pair()?, Arc::new(AtomicUsize::new(0)));
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
        }
        for signal in [SIGHUP, SIGINT, SIGTERM, SIGCHLD] {
            signal_hook::low_level::pipe::register(signal, trigger.try_clone()?)?;
        }
        interrupt::leave_to_caller();
        Ok(Self { wakeup, caught })
    }

    /// Takes one wake-up.
    fn take(&mut self) -> Result<Option<Signal>> {
        self.wakeup.read_exact(&mut [0])?;
        Ok(Signal::from_named_raw(self.caught.swap(0, Ordering::SeqCst) as i32))
    }
}
