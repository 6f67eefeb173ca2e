//! Running a batch as a Slurm job array. The nodes must share the sweep's files and the `warpmesh` program.
//!
//! ```text
//! slurm/batch.json   the tasks; element i of n runs every nth, from number i on
//! slurm/job.sh       the script of each element
//! slurm/job          the job's number and any cluster, by which a later sweep finds it still running
//! slurm/N.log        what Slurm and element N printed
//! ```

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use warpmesh_tools::{Package, Tool};

use crate::batch::{PROGRESS_PERIOD, tool_variables};
use crate::result::{unless_absent, write_whole};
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

/// Questions in a row that Slurm may fail to answer, as while its controller restarts: ten minutes' worth.
const MOST_FAILURES: usize = 120;

/// Tries of a command for which the user is waiting.
const PROMPT_TRIES: usize = 5;

/// A job array that has been submitted.
#[derive(Clone, Debug)]
pub struct JobArray {
    sbatch: PathBuf,
    /// The file by which a later sweep finds it.
    record: PathBuf,
    number: u64,
    /// Where it is, if the user gave a choice of clusters. Each numbers its own jobs.
    cluster: Option<String>,
}

impl JobArray {
    /// The job that an earlier sweep in this folder left, if it is still queued or running.
    pub fn find_running(store: &Store) -> Result<Option<Self>> {
        let Ok(text) = fs::read_to_string(record_in(store)) else { return Ok(None) };
        let job = Self::parse(SBATCH.find()?, store, &text).context("slurm/job is damaged")?;
        if retry(|| job.is_alive()).with_context(|| job.is_unknown())? {
            return Ok(Some(job));
        }
        job.forget().map(|()| None)
    }

    /// Reads `NUMBER` or `NUMBER;CLUSTER`.
    fn parse(sbatch: PathBuf, store: &Store, line: &str) -> Option<Self> {
        let mut parts = line.trim().splitn(2, ';');
        let number = parts.next()?.parse().ok()?;
        Some(Self { sbatch, record: record_in(store), number, cluster: parts.next().map(Into::into) })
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
        command.envs(tool_variables());
        command.current_dir(&folder).arg(log).args(options).args(["--parsable", "--job-name", JOB_NAME]);
        let answer =
            run_command(command.arg(format!("--array=0-{}", batch.len().min(MAX_ELEMENTS) - 1)).arg("job.sh"))?;
        // A site's wrapper may print more.
        let found =
            answer.stdout.lines().rev().find_map(|line| Some((line, Self::parse(sbatch.clone(), store, line)?)));
        let (line, job) =
            found.with_context(|| format!("sbatch gave `{}` for the job's number", answer.stdout.trim()))?;
        if let Err(cause) = write_whole(&job.record, line.trim().as_bytes()) {
            job.cancel()?;
            bail!("cannot write {}, so the job was cancelled: {cause}", job.record.display());
        }
        Ok(job)
    }

    /// Its number in Slurm.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Waits until every task of `batch`, which it was submitted with, has ended, or the job has.
    pub fn wait(&self, batch: &Batch, progress: &mut dyn FnMut(Progress)) -> Result<()> {
        self.watch(|| {
            let now = batch.progress();
            progress(now);
            now.ended == now.count
        })
    }

    /// Waits until it has ended. An earlier sweep's job may have tasks that `store` does not.
    pub fn wait_until_gone(&self, store: &Store, progress: &mut dyn FnMut(Progress)) -> Result<()> {
        self.watch(|| {
            progress(store.all.progress());
            false
        })
    }

    fn watch(&self, mut is_done: impl FnMut() -> bool) -> Result<()> {
        let mut failures = 0;
        for look in 0.. {
            if is_done() {
                break;
            }
            // The first questions come sooner, for a job that ends at once.
            if look < LOOKS_PER_QUESTION || look % LOOKS_PER_QUESTION == 0 {
                match self.is_alive() {
                    Ok(true) => failures = 0,
                    Ok(false) => break,
                    Err(_) if failures < MOST_FAILURES => failures += 1,
                    Err(error) => return Err(error.context(self.is_unknown())),
                }
            }
            thread::sleep(PROGRESS_PERIOD);
        }
        self.forget()
    }

    /// Takes it off the queue, and ends what is running.
    pub fn cancel(&self) -> Result<()> {
        let cancelled = retry(|| run_command(self.command("scancel").arg(self.number.to_string())));
        cancelled.map(drop).with_context(|| self.is_unknown())
    }

    fn is_alive(&self) -> Result<bool> {
        // Asking by number is an error once Slurm has forgotten the job. `--all` adds the hidden partitions.
        let answer =
            run_command(self.command("squeue").args(["--all", "--noheader", "--format=%F", "--name", JOB_NAME]))?;
        let is_listed = answer.stdout.lines().any(|line| line.trim().parse() == Ok(self.number));
        // With `--clusters`, a controller that does not answer need not show in the status.
        ensure!(
            is_listed || !answer.stderr.contains("slurm_load_jobs"),
            "squeue failed:\n{}",
            answer.stderr.trim_end()
        );
        Ok(is_listed)
    }

    fn forget(&self) -> Result<()> {
        unless_absent(fs::remove_file(&self.record)).with_context(|| format!("cannot remove {}", self.record.display()))
    }

    fn is_unknown(&self) -> String {
        format!("Slurm's job {} may still be running; the same command waits for it", self.number)
    }

    /// One of Slurm's commands, for this job's cluster, and without the filters in the user's environment.
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.sbatch.with_file_name(name));
        let prefix = name.to_uppercase() + "_";
        for (variable, _) in env::vars_os().filter(|it| it.0.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(variable);
        }
        command.env_remove("SLURM_CLUSTERS").args(self.cluster.iter().map(|it| format!("--clusters={it}")));
        command
    }
}

fn record_in(store: &Store) -> PathBuf {
    store.folder.join("slurm/job")
}

/// Tries a few times.
fn retry<T>(attempt: impl Fn() -> Result<T>) -> Result<T> {
    (1..PROMPT_TRIES).fold(attempt(), |result, _| {
        result.or_else(|_| {
            thread::sleep(PROGRESS_PERIOD);
            attempt()
        })
    })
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

struct Printed {
    stdout: String,
    stderr: String,
}

/// Runs one of Slurm's commands, and returns what it printed.
fn run_command(command: &mut Command) -> Result<Printed> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start {name}"))?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    ensure!(output.status.success(), "{name} failed:\n{}", stderr.trim_end());
    Ok(Printed { stdout, stderr })
}
