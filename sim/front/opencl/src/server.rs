//! Answers host programs, and runs the devices while they wait.
//!
//! Simulated time passes only while a host waits for an event, polls one, exits, or has gone quiet with a callback to
//! come. So the cycles of a program with one thread and no callbacks depend on its calls alone, and not on when it
//! makes them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixListener;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use rustix::event::{PollFd, PollFlags, poll};
use warpmesh_isa::Config;
use warpmesh_machine::{Board, Pause};
use warpmesh_tools::Scratch;

use crate::api::{Call, Reply, Wait};
use crate::devices::{Devices, KernelRun};
use crate::process::Process;
use crate::queue::Event;
use crate::wire::protocol::{self, SOCKET_VARIABLE};
use crate::wire::{Host, Request};
use crate::{Compiler, Error};

const DRIVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/driver.so"));

/// The cycles that are simulated between two looks at the sockets, and for each poll of an event.
const SLICE: u64 = 1 << 14;

/// After this long without a call, a host that expects a callback is taken to be waiting for it.
const IDLE_TIMEOUT: Duration = Duration::from_millis(50);

/// Whoever runs a [`Platform`].
pub trait Runner {
    /// Calls [`Board::run`], with the observers and limits of its choice.
    fn run(&mut self, board: &mut Board, until: u64) -> Result<Pause, warpmesh_machine::Error>;

    /// Learns that the devices have stopped for now, and that a host program may print.
    fn idle(&mut self);

    /// Takes a remark for the user.
    fn note(&mut self, text: &str);
}

struct Connection {
    host: Host,
    process: u64,
    /// The process ends with it.
    is_primary: bool,
    wait: Option<Wait>,
    /// The events whose callbacks it is making, which may ask about them.
    lent: Vec<Rc<Event>>,
}

/// An OpenCL platform, which any process can use that has its [environment](Self::environment).
pub struct Platform {
    /// How long kernels may all be blocked on channels, while a host waits or expects a callback and none makes a call,
    /// before that counts as a deadlock. Until then, another of the host's threads may enqueue their partners.
    pub deadlock_after: Duration,
    devices: Devices,
    compiler: Compiler,
    folder: Scratch,
    listener: UnixListener,
    connections: Vec<Connection>,
    processes: BTreeMap<u64, Process>,
    processes_so_far: u64,
    last_call: Instant,
    last_progress: Instant,
}

impl Platform {
    /// The most devices that it can have.
    pub const MOST_DEVICES: usize = protocol::MOST_DEVICES;

    /// Offers the `count` devices of `board`, each of which has the configuration `config`.
    pub fn new(config: &Config, board: Board, count: usize, compiler: Compiler) -> Result<Self, Error> {
        if !(1..=Self::MOST_DEVICES).contains(&count) {
            return Err(Error::Devices(count));
        }
        let driver = compiler.namespace().write(&format!("driver-{}.so", warpmesh_tools::key([DRIVER])), DRIVER)?;
        let folder = Scratch::new().map_err(Error::at(env::temp_dir()))?;
        let (icd, socket) = (folder.path().join("warpmesh.icd"), folder.path().join("socket"));
        fs::write(&icd, [driver.as_os_str().as_encoded_bytes(), b"\n"].concat()).map_err(Error::at(icd))?;
        let listener = UnixListener::bind(&socket).map_err(Error::at(socket))?;

        Ok(Self {
            deadlock_after: Duration::ZERO,
            devices: Devices::new(config, board, count),
            compiler,
            folder,
            listener,
            connections: Vec::new(),
            processes: BTreeMap::new(),
            processes_so_far: 0,
            last_call: Instant::now(),
            last_progress: Instant::now(),
        })
    }

    /// The variables that make this a process's only platform. One with no value is to be removed.
    pub fn environment(&self) -> Vec<(&'static str, Option<OsString>)> {
        let [vendors, socket] = ["", "socket"].map(|name| Some(self.folder.path().join(name).into()));
        vec![("OCL_ICD_VENDORS", vendors), ("OCL_ICD_FILENAMES", None), (SOCKET_VARIABLE, socket)]
    }

    /// Serves host programs until `wakeup` can be read.
    pub fn serve(&mut self, wakeup: BorrowedFd, runner: &mut dyn Runner) -> Result<(), Error> {
        loop {
            self.each_connection(|_| true, |this, it| this.end_wait(it, false, runner));
            // Callbacks go first to a thread that waited for their events.
            self.each_connection(|_| true, |this, it| this.end_wait(it, true, runner));
            let pause = self.simulate(runner)?;
            self.devices.notes.drain(..).for_each(|note| runner.note(&note));

            let sockets =
                [wakeup, self.listener.as_fd()].into_iter().chain(self.connections.iter().map(|it| it.host.as_fd()));
            let mut sockets: Vec<_> = sockets.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)).collect();
            match poll(&mut sockets, pause.and_then(|it| it.try_into().ok()).as_ref()) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(cause) => return Err(Error::at(self.folder.path())(cause.into())),
            }
            let is_ready: Vec<_> = sockets.iter().map(|it| !it.revents().is_empty()).collect();
            self.each_connection(|index| is_ready[2 + index], Self::answer);
            if is_ready[0] {
                return Ok(());
            }
            if is_ready[1] {
                let host = Host::new(self.listener.accept().map_err(Error::at(self.folder.path()))?.0);
                self.connections.push(Connection { host, process: 0, is_primary: false, wait: None, lent: Vec::new() });
            }
        }
    }

    /// Fails every command that has not ended, so that a host program that waits can attend to a signal.
    pub fn interrupt(&mut self) {
        for process in self.processes.values_mut() {
            process.abandon(&mut self.devices);
        }
    }

    /// Stops all that is still running. Returns the board, and the kernels that have run.
    pub fn finish(mut self, runner: &mut dyn Runner) -> (Board, Vec<KernelRun>) {
        self.each_connection(|_| true, |_, _| Err(io::ErrorKind::ConnectionAborted.into()));
        self.devices.notes.iter().for_each(|note| runner.note(note));
        (self.devices.board, self.devices.history)
    }

    /// Attends to the connections whose indices are `chosen`, and closes those on which that fails.
    fn each_connection(
        &mut self,
        chosen: impl Fn(usize) -> bool,
        mut attend: impl FnMut(&mut Self, &mut Connection) -> io::Result<()>,
    ) {
        for (index, mut connection) in std::mem::take(&mut self.connections).into_iter().enumerate() {
            if !chosen(index) || attend(self, &mut connection).is_ok() {
                self.connections.push(connection);
            } else if connection.is_primary
                && let Some(mut process) = self.processes.remove(&connection.process)
            {
                let kernels = process.abandon(&mut self.devices);
                self.devices.note_unfinished(kernels);
            }
        }
    }

    fn answer(&mut self, connection: &mut Connection) -> io::Result<()> {
        let Request { slot, process, arguments } = connection.host.request()?;
        if slot == protocol::HELLO {
            self.processes_so_far += 1;
            (connection.process, connection.is_primary) = (self.processes_so_far, true);
            self.processes.insert(connection.process, Process::new(arguments[0], arguments[1]));
            return connection.host.reply([], connection.process);
        }
        connection.lent.clear();
        connection.process = process;
        let process = self.processes.get_mut(&process).ok_or(io::ErrorKind::NotFound)?;
        let (host, devices, compiler) = (&mut connection.host, &mut self.devices, &self.compiler);
        let (reply, is_work) = Call { host, process, devices, compiler, arguments }.answer(slot)?;
        if is_work {
            (self.last_call, self.last_progress) = (Instant::now(), Instant::now());
        }
        match reply {
            Reply::Now(value) => connection.host.reply(process.deferred.take(), value),
            Reply::Later(wait) => {
                connection.wait = Some(wait);
                Ok(())
            }
        }
    }

    /// Replies to a call whose wait is over. The callback thread's is one only if `for_callbacks`.
    fn end_wait(
        &mut self,
        connection: &mut Connection,
        for_callbacks: bool,
        runner: &mut dyn Runner,
    ) -> io::Result<()> {
        let Some(wait) = connection.wait.as_ref().filter(|it| matches!(it, Wait::Callbacks) == for_callbacks) else {
            return Ok(());
        };
        let process = self.processes.get_mut(&connection.process).ok_or(io::ErrorKind::NotFound)?;
        process.advance(&mut connection.host, &mut self.devices)?;
        let Some(value) = wait.end(&mut connection.host, process)? else { return Ok(()) };
        let mut deferred = process.deferred.take();
        connection.wait = None;
        connection.lent = process.watched.iter().filter(|it| it.has_due_callbacks()).cloned().collect();
        deferred.extend(connection.lent.iter().flat_map(|it| it.take_due_callbacks()));
        process.watched.retain(|it| !it.callbacks.borrow().is_empty());
        runner.idle();
        connection.host.reply(deferred, value)
    }

    /// Runs a slice if anyone waits for that. Returns how long there is nothing to do unless a host calls.
    fn simulate(&mut self, runner: &mut dyn Runner) -> Result<Option<Duration>, Error> {
        let mut is_awaited = false;
        let mut is_polled = false;
        for wait in self.connections.iter_mut().filter_map(|it| it.wait.as_mut()) {
            is_awaited |= !matches!(wait, Wait::Callbacks);
            if let Wait::Slice { is_over, .. } = wait {
                (*is_over, is_polled) = (true, true);
            }
        }
        if !is_awaited {
            if self.processes.values().all(|it| it.watched.is_empty()) {
                return Ok(None);
            }
            if let Some(rest) = IDLE_TIMEOUT.checked_sub(self.last_call.elapsed()) {
                return Ok(Some(rest));
            }
        }
        let until = self.devices.board.now() + SLICE;
        let pause = match runner.run(&mut self.devices.board, until)? {
            Pause::Stuck if self.processes.values().all(|it| it.open.is_empty()) => {
                self.deadlock_after.checked_sub(self.last_progress.elapsed()).or_else(|| {
                    let completions = self.devices.board.deadlock();
                    self.devices.record(completions);
                    Some(Duration::ZERO)
                })
            }
            Pause::Stuck | Pause::Idle => None,
            pause => {
                if let Pause::Ended(completions) = pause {
                    self.devices.record(completions);
                }
                self.last_progress = Instant::now();
                Some(Duration::ZERO)
            }
        };
        Ok(if is_polled { Some(Duration::ZERO) } else { pause })
    }
}
