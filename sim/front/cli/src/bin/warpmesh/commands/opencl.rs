//! `warpmesh opencl`. It outlives its host program, so the files are written however that ends.

use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use warpmesh::opencl::{Link, Options, Platform};

use crate::arguments::Opencl;
use crate::output::Outputs;
use crate::session::Session;
use crate::terminal::{Terminal, say};
use crate::{Status, interrupt};

pub fn execute(arguments: &Opencl) -> Result<Status> {
    ensure!(
        arguments.simulation.threads.is_none(),
        "--threads does not apply: OpenCL's devices run on one host thread"
    );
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
    session.finish(&run, None)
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
