//! Running tasks, each in a process of its own.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{self, Path};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::provenance::Host;
use crate::result::{ResultFolder, Verdicts};
use crate::{Needs, Task};

/// Tells a task the process that started it, so that it can end if that is killed.
pub const PARENT_VARIABLE: &str = "WARPMESH_PARENT";

/// Lines of a command's error that a failure repeats.
const QUOTED_LINES: usize = 6;

/// Time between reports of progress.
pub(crate) const PROGRESS_PERIOD: Duration = Duration::from_secs(1);

/// Tasks, with all that it takes to run them on any host that shares their files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub(crate) program: OsString,
    /// The tasks' working folder.
    pub(crate) origin: OsString,
    pub(crate) tasks: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub task: Task,
    pub needs: Needs,
    pub folder: OsString,
}

impl Entry {
    pub fn result(&self) -> ResultFolder<'_> {
        ResultFolder(self.folder.as_ref())
    }

    pub fn cannot_keep(&self) -> String {
        format!("cannot keep a result in {}", self.folder.display())
    }
}

/// How far a batch has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The tasks that have ended, well or not.
    pub ended: usize,
    /// All of them.
    pub count: usize,
}

impl Batch {
    pub(crate) fn len(&self) -> usize {
        self.tasks.len()
    }

    /// How many have ended, by what is on disk.
    pub fn progress(&self) -> Progress {
        Progress { ended: self.tasks.iter().filter(|it| it.result().has_ended()).count(), count: self.len() }
    }

    /// Every `count`th task, from number `first` on.
    pub(crate) fn share(mut self, first: usize, count: usize) -> Self {
        self.tasks = self.tasks.into_iter().skip(first).step_by(count).collect();
        self
    }

    /// Runs the tasks on this host, `jobs` at a time or else one on each core. A task's failure is a result like any
    /// other, so an error means that a result could not be kept.
    pub fn run(&self, jobs: Option<usize>, progress: &mut dyn FnMut(Progress)) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).min(self.len().max(1))).build()?;
        let (sender, endings) = mpsc::channel();
        let host = Host::new(self.program.as_ref(), self.origin.as_ref());
        let run = |sender: &mut mpsc::Sender<()>, entry: &Entry| {
            self.run_one(entry, &host).with_context(|| entry.cannot_keep())?;
            Ok(sender.send(())?)
        };
        thread::scope(|scope| {
            let work = scope.spawn(|| pool.install(|| self.tasks.iter().par_bridge().try_for_each_with(sender, run)));
            let mut ended = 0;
            loop {
                progress(Progress { ended, count: self.len() });
                match endings.recv_timeout(PROGRESS_PERIOD) {
                    Ok(()) => ended += 1,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return work.join().expect("running a task does not panic"),
                }
            }
        })
    }

    fn run_one(&self, entry: &Entry, host: &Host) -> io::Result<()> {
        let (Entry { task, needs, .. }, result) = (entry, entry.result());
        // Slurm's nodes may have other tools than the host that submits to them.
        if result.confirm(host, &mut Verdicts::new())? {
            return Ok(());
        }
        let provenance = host.trace(task, needs);
        let stamps = provenance.as_ref().map(|it| host.stamps(it));
        result.begin(provenance.as_ref())?;

        let mut command = Command::new(&self.program);
        command.args(&task.0).arg("--report").arg(result.report());
        // The other cores have tasks of their own.
        command.args((task.0[0] != "synth").then_some("--threads=1"));
        // Whoever removes this process's temporary files then removes the task's too.
        command.env("TMPDIR", tempfile::env::temp_dir()).envs(tool_variables());
        command.current_dir(&self.origin).env(PARENT_VARIABLE, process::id().to_string()).stdin(Stdio::null());
        let log = result.0.join("log");
        let ending = command.stdout(File::create(result.0.join("console"))?).stderr(File::create(&log)?).status();
        if provenance.is_some_and(|it| Some(host.stamps(&it)) != stamps || !host.confirms(&it)) {
            result.disown()?;
        }
        if result.report().exists() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let error: Vec<_> = said.lines().skip_while(|line| !line.starts_with("error: ")).take(QUOTED_LINES).collect();
        result.fail(&match (error.join("\n").strip_prefix("error: "), ending) {
            (Some(error), _) => error.into(),
            (None, Ok(status)) => format!("it ended with {status}; see {}", log.display()),
            (None, Err(cause)) => format!("cannot start {}: {cause}", self.program.display()),
        })
    }
}

/// The variables that choose a tool by a relative path, with values that choose the same one in any working folder.
pub(crate) fn tool_variables() -> impl Iterator<Item = (OsString, OsString)> {
    let is_path = |value: &Path| value.as_os_str().as_encoded_bytes().contains(&b'/') || value.is_dir();
    let ours =
        env::vars_os().filter(move |it| it.0.as_encoded_bytes().starts_with(b"WARPMESH_") && is_path(it.1.as_ref()));
    ours.filter_map(|(name, value)| Some((name, path::absolute(value).ok()?.into())))
}
