//! Work on a thread of its own, which never touches the interpreter.
//!
//! The calling thread waits without the interpreter's lock. It takes that only to pass on what the work says, and to
//! let Python handle signals, so Ctrl-C is answered at once whatever the work is busy with.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use warpmesh::{Monitor, Result, Stage, Stop};

use crate::error::exception;

/// Time between looks for a signal, and between reports of a simulation's progress.
const PERIOD: Duration = Duration::from_millis(50);

/// How long stopped work is waited for. A compiler takes longer, and is left to finish into the cache.
const GRACE: Duration = Duration::from_millis(250);

/// What a main thread has, as the command's work does.
const STACK_BYTES: usize = 8 << 20;

/// How far the work may get ahead of whoever shows its console.
const MOST_MESSAGES: usize = 64;

enum Message<T> {
    Console(Vec<u8>),
    Progress(Stage),
    Note(String),
    Done(Result<T>),
}

struct Messenger<T> {
    sender: SyncSender<Message<T>>,
    /// When the progress of a simulation was last sent.
    last_sent: Option<Instant>,
}

impl<T> Monitor for Messenger<T> {
    fn console(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sender.send(Message::Console(bytes.into())).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn progress(&mut self, stage: Stage) {
        if let Stage::Simulating { .. } = stage {
            if self.last_sent.is_some_and(|it| it.elapsed() < PERIOD) {
                return;
            }
            self.last_sent = Some(Instant::now());
        }
        self.sender.send(Message::Progress(stage)).ok();
    }

    fn note(&mut self, text: &str) {
        self.sender.send(Message::Note(text.into())).ok();
    }
}

/// Does `work`, and tells `watcher`, a `warpmesh._watcher.Watcher`, what it says. If a signal's handler or the watcher
/// raises an exception, this sets `stop` and passes the exception on.
pub fn perform<T: Send + 'static>(
    py: Python<'_>,
    watcher: Option<&Bound<'_, PyAny>>,
    stop: &Stop,
    work: impl FnOnce(&mut dyn Monitor) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut messages) = mpsc::sync_channel(MOST_MESSAGES);
    thread::Builder::new().name("warpmesh".into()).stack_size(STACK_BYTES).spawn(move || {
        let mut messenger = Messenger { sender, last_sent: None };
        let result = with_live_pool(|| work(&mut messenger));
        messenger.sender.send(Message::Done(result)).ok();
    })?;
    let result = follow(py, watcher, &mut messages);
    if result.is_err() {
        stop.set(true);
        let end = Instant::now() + GRACE;
        let left = move || end.checked_duration_since(Instant::now());
        py.detach(move || while left().is_some_and(|it| messages.recv_timeout(it).is_ok()) {});
    }
    result?.map_err(exception)
}

fn follow<T: Send>(
    py: Python<'_>,
    watcher: Option<&Bound<'_, PyAny>>,
    messages: &mut Receiver<Message<T>>,
) -> PyResult<Result<T>> {
    loop {
        let messages = &mut *messages;
        let message = py.detach(move || messages.recv_timeout(PERIOD));
        // This comes first, since Ctrl-C also ends the compilers, which makes the work fail.
        py.check_signals()?;
        match (message, watcher) {
            (Ok(Message::Done(result)), _) => return Ok(result),
            (Err(RecvTimeoutError::Disconnected), _) => {
                return Err(PyRuntimeError::new_err("warpmesh has a bug, which it has described on standard error"));
            }
            (_, None) => continue,
            (Err(RecvTimeoutError::Timeout), Some(watcher)) => watcher.call_method0("tick")?,
            (Ok(Message::Console(bytes)), Some(watcher)) => watcher.call_method1("console", (bytes,))?,
            (Ok(Message::Note(text)), Some(watcher)) => watcher.call_method1("note", (text,))?,
            (Ok(Message::Progress(stage)), Some(watcher)) => {
                let (cycles, done) =
                    if let Stage::Simulating { cycles, done } = stage { (Some(cycles), done) } else { (None, None) };
                watcher.call_method1("progress", (stage.to_string(), cycles, done))?
            }
        };
    }
}

/// A process that `multiprocessing` has forked has rayon's global pool but not its threads, so it needs another.
fn with_live_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    if *OWNER.get_or_init(process::id) == process::id() {
        return work();
    }
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(io::Error::other)?.install(work)
}
