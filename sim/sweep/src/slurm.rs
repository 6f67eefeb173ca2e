//! Running a batch as a Slurm job array. The nodes must share the sweep's files and the `warpmesh` program.
//!
//! ```text
//! slurm/batch.json   the tasks; element i of n runs every nth, from number i on
//! slurm/job.sh       the script of each element
//! slurm/job          the job's number, by which a later sweep finds it still running
//! slurm/N.log        what Slurm and element N printed
//! ```

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use warpmesh_tools::{Package, Tool};

use crate::store::{PROGRESS_PERIOD, write_whole};
use crate::{Batch, Progress, Store};

/// Submits the job. `squeue` and `scancel` are looked for beside it.
pub const SBATCH: Tool =
    Tool { name: "sbatch", variable: "WARPMESH_SBATCH", package: Package::Debian("slurm-client"), oldest: "17" };

/// The command of `warpmesh` that calls [`run_element`].
pub const ELEMENT_COMMAND: &str = "sweep-element";

const JOB_NAME: &str = "warpmesh-sweep";

/// Slurm's own limit, unless a site has raised it.
const MAX_ELEMENTS: usize = 1000;

/// Looks at the results for each question to Slurm, which all of a site's users share.
const LOOKS_PER_QUESTION: usize = 5;

/// A job array that has been submitted.
#[derive(Clone, Debug)]
pub struct Job {
    sbatch: PathBuf,
    number: u64,
}

impl Job {
    /// The job that an earlier sweep in this folder left, if it is still queued or running.
    pub fn left_in(store: &Store) -> Result<Option<Self>> {
        let Ok(number) = fs::read_to_string(store.folder.join("slurm/job")) else { return Ok(None) };
        let job = Self { sbatch: SBATCH.find()?, number: number.parse().context("slurm/job is damaged")? };
        Ok(job.is_alive()?.then_some(job))
    }

    /// Submits `batch`. `options` are given to `sbatch`.
    pub fn submit(store: &Store, batch: &Batch, options: &[OsString]) -> Result<Self> {
        let (sbatch, folder) = (SBATCH.find()?, store.folder.join("slurm"));
        let tasks = folder.join("batch.json");
        let words = [batch.program.as_os_str(), ELEMENT_COMMAND.as_ref(), tasks.as_os_str()];
        let call = shlex::bytes::try_join(words.map(|word| word.as_encoded_bytes()))?;
        let prepare = || {
            fs::create_dir_all(&folder)?;
            write_whole(&tasks, &serde_json::to_vec(batch)?)?;
            write_whole(&folder.join("job.sh"), &[b"#!/bin/sh\nexec ", &call[..], b"\n"].concat())
        };
        prepare().with_context(|| format!("cannot write in {}", folder.display()))?;

        // Slurm expands a `%` anywhere in the log's whole path.
        let mut log = OsString::from("--output=");
        log.push(folder.to_str().context("Slurm needs a folder whose path is UTF-8")?.replace('%', "%%") + "/%a.log");
        let mut command = Command::new(&sbatch);
        command.current_dir(&folder).arg(log).args(options).args(["--parsable", "--job-name", JOB_NAME]);
        let answer = ask(command.arg(format!("--array=0-{}", batch.len().min(MAX_ELEMENTS) - 1)).arg("job.sh"))?;
        // The name of a cluster may follow.
        let number = answer.trim().split(';').next().and_then(|it| it.parse::<u64>().ok());
        let number = number.with_context(|| format!("sbatch gave `{}` for the job's number", answer.trim()))?;
        write_whole(&folder.join("job"), number.to_string().as_bytes())?;
        Ok(Self { sbatch, number })
    }

    /// Its number in Slurm.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Waits until every task of `batch` has ended, or the job has.
    pub fn wait(&self, batch: &Batch, progress: &mut dyn FnMut(Progress)) -> Result<()> {
        for look in 1.. {
            let now = batch.progress();
            progress(now);
            if now.ended == now.count || look % LOOKS_PER_QUESTION == 0 && !self.is_alive()? {
                break;
            }
            thread::sleep(PROGRESS_PERIOD);
        }
        Ok(())
    }

    /// Takes it off the queue, and ends what is running.
    pub fn cancel(&self) -> Result<()> {
        ask(self.command("scancel").arg(self.number.to_string())).map(drop)
    }

    fn is_alive(&self) -> Result<bool> {
        // Asking by number is an error once Slurm has forgotten the job.
        let listed = ask(self.command("squeue").args(["--noheader", "--format=%F", "--name", JOB_NAME]))?;
        Ok(listed.lines().any(|line| line.trim().parse() == Ok(self.number)))
    }

    fn command(&self, name: &str) -> Command {
        Command::new(self.sbatch.with_file_name(name))
    }
}

/// Runs this element's share of the tasks in the file `batch`.
pub fn run_element(batch: &Path) -> Result<()> {
    let number = |name| env::var(name).ok().and_then(|it| it.parse::<usize>().ok());
    let (Some(first), Some(count @ 1..)) = (number("SLURM_ARRAY_TASK_ID"), number("SLURM_ARRAY_TASK_COUNT")) else {
        bail!("only an element of the job array that `warpmesh sweep --slurm` submits can do this");
    };
    let text = fs::read(batch).with_context(|| format!("cannot read {}", batch.display()))?;
    serde_json::from_slice::<Batch>(&text)?.share(first, count).run(Some(1), &mut |_| ())
}

/// Runs one of Slurm's commands, and returns what it printed.
fn ask(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start {name}"))?;
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
