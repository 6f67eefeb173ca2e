//! The results of tasks, on disk, and running the tasks that have none.
//!
//! ```text
//! points/KEY/report.json   the command's own report, which appears whole; with it, the task is finished
//! points/KEY/failure       why the last try left no report; such a task is tried again by the next sweep
//! points/KEY/console, log  what the command printed
//! ```
//!
//! The key covers the command, the files that it names and the `warpmesh` program, so a result is never stale for a
//! change in those.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use warpmesh_tools::key;

use crate::{Grid, Task};

/// Tells a task the process that started it, so that it can end if that is killed.
pub const PARENT_VARIABLE: &str = "WARPMESH_PARENT";

const REPORT: &str = "report.json";
const FAILURE: &str = "failure";
const LOG: &str = "log";

/// Lines of a command's error that a failure repeats.
const QUOTED_LINES: usize = 6;

/// Time between reports of progress.
pub(crate) const PROGRESS_PERIOD: Duration = Duration::from_secs(1);

/// A sweep's folder, which no other sweep may use meanwhile.
pub struct Store {
    pub(crate) folder: PathBuf,
    all: Batch,
    index: BTreeMap<Task, usize>,
    _lock: File,
}

/// Tasks, with all that it takes to run them on any host that shares their files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub(crate) program: OsString,
    /// The tasks' working folder.
    origin: OsString,
    /// Each with the folder for its result.
    tasks: Vec<(Task, OsString)>,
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

impl Store {
    /// Makes `folder` if need be. The tasks are run by the `warpmesh` at `program`, and name files from `origin`.
    pub fn open(folder: &Path, grid: &Grid, program: &Path, origin: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(folder.join("points")).and_then(|()| File::create(folder.join("points/lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", folder.display()))?;
        // Some network file systems have no locks, and only lose this check.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another sweep is running in {}", folder.display());
        }

        let (folder, origin) = (path::absolute(folder)?, path::absolute(origin)?);
        let digest =
            |file: &Path| fs::read(file).map(|it| key([it])).with_context(|| format!("cannot read {}", file.display()));
        let (version, mut digests, mut tasks) = (digest(program)?, BTreeMap::new(), Vec::new());
        for task in grid.tasks() {
            let mut parts = [std::slice::from_ref(&version), &task.0].concat();
            // A file may follow any `=`, as in `--load=WHERE=FILE`.
            let tails = task.0.iter().flat_map(|word| word.match_indices('=').map(|at| &word[at.0 + 1..]));
            for name in task.0.iter().map(String::as_str).chain(tails).filter(|name| origin.join(name).is_file()) {
                if !digests.contains_key(name) {
                    digests.insert(name, digest(&origin.join(name))?);
                }
                parts.push(digests[name].clone());
            }
            tasks.push((task.clone(), folder.join("points").join(key(parts)).into()));
        }
        let index = tasks.iter().enumerate().map(|(at, it)| (it.0.clone(), at)).collect();
        Ok(Self { folder, all: Batch { program: program.into(), origin: origin.into(), tasks }, index, _lock: lock })
    }

    /// How many tasks there are.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The tasks that have no report. Their earlier failures are forgotten.
    pub fn pending(&self) -> Result<Batch> {
        let mut batch = self.all.clone();
        batch.tasks.retain(|(_, folder)| read::<serde::de::IgnoredAny>(folder.as_ref()).is_err());
        for stale in batch.tasks.iter().flat_map(|it| [REPORT, FAILURE].map(|name| Path::new(&it.1).join(name))) {
            match fs::remove_file(&stale) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    bail!("cannot remove {}: {error}", stale.display())
                }
                _ => {}
            }
        }
        Ok(batch)
    }

    /// A task's report, or why it has none.
    pub(crate) fn report<T: DeserializeOwned>(&self, task: &Task) -> Result<T> {
        read(self.folder_of(task))
    }

    pub(crate) fn folder_of(&self, task: &Task) -> &Path {
        self.all.tasks[self.index[task]].1.as_ref()
    }
}

fn read<T: DeserializeOwned>(folder: &Path) -> Result<T> {
    match (fs::read(folder.join(REPORT)), fs::read_to_string(folder.join(FAILURE))) {
        (Ok(report), _) => serde_json::from_slice(&report).context("its report is damaged"),
        (_, Ok(failure)) => Err(anyhow!(failure)),
        _ => bail!("it did not run to its end"),
    }
}

impl Batch {
    pub(crate) fn len(&self) -> usize {
        self.tasks.len()
    }

    /// How many have ended, by what is on disk.
    pub fn progress(&self) -> Progress {
        let has_ended = |folder: &Path| [REPORT, FAILURE].iter().any(|name| folder.join(name).exists());
        Progress { ended: self.tasks.iter().filter(|it| has_ended(it.1.as_ref())).count(), count: self.len() }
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
        let run = |sender: &mut mpsc::Sender<()>, (task, folder): &(Task, OsString)| {
            self.run_one(task, folder.as_ref())
                .with_context(|| format!("cannot keep a result in {}", folder.display()))?;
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

    fn run_one(&self, task: &Task, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut command = Command::new(&self.program);
        command.args(&task.0).arg("--report").arg(folder.join(REPORT));
        // The other cores have tasks of their own.
        command.args((task.0[0] != "synth").then_some("--threads=1"));
        // Whoever removes this process's temporary files then removes the task's too.
        command.env("TMPDIR", tempfile::env::temp_dir());
        command.current_dir(&self.origin).env(PARENT_VARIABLE, process::id().to_string()).stdin(Stdio::null());
        let ending =
            command.stdout(File::create(folder.join("console"))?).stderr(File::create(folder.join(LOG))?).status();
        if folder.join(REPORT).exists() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&fs::read(folder.join(LOG))?).into_owned();
        let error: Vec<_> = log.lines().skip_while(|line| !line.starts_with("error: ")).take(QUOTED_LINES).collect();
        let failure = match (error.join("\n").strip_prefix("error: "), ending) {
            (Some(error), _) => error.into(),
            (None, Ok(status)) => format!("it ended with {status}; see {}", folder.join(LOG).display()),
            (None, Err(cause)) => format!("cannot start {}: {cause}", self.program.display()),
        };
        write_whole(&folder.join(FAILURE), failure.as_bytes())
    }
}

/// Writes a file that another host may be watching for.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().expect("a file in a folder"))?;
    file.write_all(contents)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
