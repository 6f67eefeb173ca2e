//! Ctrl-C, and the other signals to stop. They end every process that this one started, and remove its temporary
//! files, before they take their usual course. What SIGKILL leaves, the next run clears.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io, thread};

use procfs::process::{Process, all_processes};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, getppid, kill_process, set_child_subreaper, set_parent_process_death_signal,
    waitpid,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use warpmesh_tools::{Cache, Scratch};

/// The hidden command that calls [`end`].
pub const ENDING: &str = "end-by-signal";

type Actions = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

/// What a signal must undo. The handler never lets go of the lock, so whoever takes it knows that none has come.
static UNDO: Mutex<Actions> = Mutex::new(BTreeMap::new());

static IS_LEFT_TO_CALLER: AtomicBool = AtomicBool::new(false);

/// The folder of all this process's temporary files. Dropping it waits for a signal that is being handled.
pub struct Guard {
    _folder: Option<Arc<Scratch>>,
}

impl Drop for Guard {
    fn drop(&mut self) {
        drop(actions());
    }
}

/// Starts to watch for the signals, but for those that the caller ignores, as `nohup` does.
pub fn watch() -> io::Result<Guard> {
    let ignored = Process::myself().and_then(|it| it.status()).map_or(0, |status| status.sigign);
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|it| ignored >> (it - 1) & 1 == 0))?;
    // Past a limit on the size of files, a write then fails as on a full disk instead of ending the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Cache::of_user().iter().for_each(Cache::clear_abandoned);
    // Without it, whatever first needs a temporary file names the cause.
    let folder = Scratch::new().ok().map(Arc::new);
    folder.iter().for_each(|it| drop(tempfile::env::override_temp_dir(it.path())));
    let watched = folder.as_ref().map(Arc::downgrade).unwrap_or_default();
    thread::spawn(move || {
        if let Some(signal) = signals.forever().find(|_| !IS_LEFT_TO_CALLER.load(Ordering::SeqCst)) {
            stop(signal, watched.upgrade().as_deref());
        }
    });
    if let Ok(parent) = env::var(warpmesh_sweep::PARENT_VARIABLE) {
        set_parent_process_death_signal(Some(Signal::TERM))?;
        if getppid().is_none_or(|it| it.as_raw_nonzero().to_string() != parent) {
            return Err(io::Error::other("the sweep that started this has ended"));
        }
    }
    Ok(Guard { _folder: folder })
}

/// From now on, the signals are for a handler of the caller's.
pub fn leave_to_caller() {
    IS_LEFT_TO_CALLER.store(true, Ordering::SeqCst);
}

/// Has a signal do `action`, until the result is dropped.
pub fn undo_if_stopped(action: impl FnOnce() + Send + 'static) -> Undo {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    actions().insert(number, Box::new(action));
    Undo(number)
}

pub struct Undo(u64);

impl Drop for Undo {
    fn drop(&mut self) {
        actions().remove(&self.0);
    }
}

fn actions() -> MutexGuard<'static, Actions> {
    UNDO.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each step is tried whatever became of the one before, since a process may end or a file go at any moment.
fn stop(signal: i32, folder: Option<&Scratch>) {
    let mut actions = actions();
    std::mem::take(&mut *actions).into_values().for_each(|undo| undo());
    let _ = set_child_subreaper(Some(getpid()));
    let stopped = freeze();
    folder.into_iter().for_each(Scratch::remove);
    send(&stopped, Signal::KILL);
    // A thread whose tool has just died may start the next. Only a new program is rid of the other threads.
    let _ = Command::new("/proc/self/exe").args([ENDING, &signal.to_string()]).exec();
    end(signal);
}

/// Kills what is left of the descendants, waits for them, and ends by `signal`.
pub fn end(signal: i32) {
    let stopped = freeze();
    send(&stopped, Signal::KILL);
    // Parents are older than their children, which pass to this process when they die.
    stopped.into_iter().filter_map(Pid::from_raw).for_each(|pid| _ = waitpid(Some(pid), WaitOptions::empty()));
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// Has every descendant stand still, so that it starts no other, and returns them.
fn freeze() -> BTreeSet<i32> {
    let mut stopped = BTreeSet::new();
    while let new @ [_, ..] = &descendants().difference(&stopped).copied().collect::<Vec<_>>()[..] {
        send(new, Signal::STOP);
        stopped.extend(new);
    }
    stopped
}

fn send<'a>(pids: impl IntoIterator<Item = &'a i32>, signal: Signal) {
    pids.into_iter().filter_map(|&it| Pid::from_raw(it)).for_each(|pid| _ = kill_process(pid, signal));
}

fn descendants() -> BTreeSet<i32> {
    let all: Vec<_> = all_processes().into_iter().flatten().filter_map(|it| it.ok()?.stat().ok()).collect();
    let (mut found, mut parents) = (BTreeSet::new(), vec![getpid().as_raw_nonzero().get()]);
    while let Some(parent) = parents.pop() {
        parents.extend(all.iter().filter(|it| it.ppid == parent && found.insert(it.pid)).map(|it| it.pid));
    }
    found
}
