//! A sweep's folder, and which of its tasks are still to run.
//!
//! Each task has a folder under `points/`, whose name covers the command, the files that it names, its tools and the
//! `warpmesh` program. So a change to one of those leaves the old result alone. Headers are known only once a task has
//! been traced, so a change to one has the result replaced.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use warpmesh_tools::clear_abandoned;

use crate::batch::Entry;
use crate::provenance::Host;
use crate::result::Verdicts;
use crate::{Batch, Needs, Task};

/// A sweep's folder, which no other sweep may use meanwhile.
pub struct Store {
    pub(crate) folder: PathBuf,
    pub(crate) all: Batch,
    index: BTreeMap<Task, usize>,
    host: Host,
    _lock: File,
}

impl Store {
    /// Makes `folder` if need be. The tasks are run by the `warpmesh` at `program`, and name files from `origin`.
    pub fn open(folder: &Path, tasks: Vec<(Task, Needs)>, program: &Path, origin: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(folder.join("points")).and_then(|()| File::create(folder.join("points/lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", folder.display()))?;
        // Some network file systems have no locks, and only lose this check.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another sweep is running in {}", folder.display());
        }

        // A killed sweep may have left a file half-written in any of its folders.
        let subfolders = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        subfolders(folder).chain(subfolders(&folder.join("points"))).for_each(|it| clear_abandoned(&it));

        let (folder, origin) = (path::absolute(folder)?, path::absolute(origin)?);
        let host = Host::new(program, &origin);
        let place =
            |(task, needs)| Entry { folder: folder.join("points").join(host.key(&task, &needs)).into(), task, needs };
        let tasks: Vec<_> = tasks.into_iter().map(place).collect();
        let index = tasks.iter().enumerate().map(|(at, it)| (it.task.clone(), at)).collect();
        let all = Batch { program: program.into(), origin: origin.into(), tasks };
        Ok(Self { folder, all, index, host, _lock: lock })
    }

    /// How many tasks there are.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The tasks that have no report, or one that may be out of date. Their earlier failures are forgotten.
    pub fn pending(&self) -> Result<Batch> {
        let (mut tasks, mut verdicts) = (Vec::new(), Verdicts::new());
        for entry in &self.all.tasks {
            if !entry.result().confirm(&self.host, &mut verdicts).with_context(|| entry.cannot_keep())? {
                tasks.push(entry.clone());
            }
        }
        Ok(Batch { program: self.all.program.clone(), origin: self.all.origin.clone(), tasks })
    }

    /// A task's report, or why it has none.
    pub(crate) fn report<T: DeserializeOwned>(&self, task: &Task) -> Result<T> {
        self.all.tasks[self.index[task]].result().read()
    }

    pub(crate) fn folder_of(&self, task: &Task) -> &Path {
        self.all.tasks[self.index[task]].folder.as_ref()
    }
}
