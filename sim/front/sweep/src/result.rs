//! The folder of one task's result.
//!
//! ```text
//! KEY/report.json    the command's own report, which appears whole
//! KEY/inputs         the digest of its provenance, or nothing if that is unknown; with both, the task has ended
//! KEY/unconfirmed    the same file, while a sweep doubts it; the host that is to run the task may still confirm it
//! KEY/failure        why the last try left no report; such a task is tried again by the next sweep
//! KEY/console, log   what the command printed
//! DIGEST.inputs      a provenance, which any number of results may share
//! ```

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeOwned, IgnoredAny};
use warpmesh_tools::{Replacement, key};

use crate::provenance::{Host, Provenance};

const REPORT: &str = "report.json";
const INPUTS: &str = "inputs";
const UNCONFIRMED: &str = "unconfirmed";
const FAILURE: &str = "failure";

/// Whether each provenance that has been looked at still holds, by its digest.
pub(crate) type Verdicts = HashMap<String, bool>;

#[derive(Clone, Copy)]
pub(crate) struct ResultFolder<'a>(pub &'a Path);

impl ResultFolder<'_> {
    pub fn report(self) -> PathBuf {
        self.0.join(REPORT)
    }

    /// The report, or why there is none.
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        match (fs::read(self.report()), fs::read_to_string(self.0.join(FAILURE))) {
            (Ok(report), _) if self.has(INPUTS) => serde_json::from_slice(&report).context("its report is damaged"),
            (_, Ok(failure)) => Err(anyhow!(failure)),
            _ => bail!("it did not run to its end"),
        }
    }

    pub fn has_ended(self) -> bool {
        self.has(REPORT) && self.has(INPUTS) || self.has(FAILURE)
    }

    /// Returns whether there is a report that `host` would give again. If not, the task no longer counts as ended.
    pub fn confirm(self, host: &Host, verdicts: &mut Verdicts) -> io::Result<bool> {
        let name = if self.has(UNCONFIRMED) { UNCONFIRMED } else { INPUTS };
        let holds = |digest: String| {
            let provenance = || serde_json::from_slice(&fs::read(self.provenance(&digest)).ok()?).ok();
            *verdicts.entry(digest.clone()).or_insert_with(|| provenance().is_some_and(|it| host.confirms(&it)))
        };
        let is_whole = || fs::read(self.report()).is_ok_and(|it| serde_json::from_slice::<IgnoredAny>(&it).is_ok());
        let is_confirmed = fs::read_to_string(self.0.join(name)).is_ok_and(holds) && is_whole();
        let new_name = if is_confirmed { INPUTS } else { UNCONFIRMED };
        if name != new_name {
            unless_absent(fs::rename(self.0.join(name), self.0.join(new_name)))?;
        }
        unless_absent(fs::remove_file(self.0.join(FAILURE)))?;
        Ok(is_confirmed)
    }

    /// Removes any old result, and notes what goes into the new one.
    pub fn begin(self, provenance: Option<&Provenance>) -> io::Result<()> {
        fs::create_dir_all(self.0)?;
        for name in [REPORT, UNCONFIRMED] {
            unless_absent(fs::remove_file(self.0.join(name)))?;
        }
        let Some(text) = provenance.and_then(|it| serde_json::to_vec(it).ok()) else { return self.disown() };
        let digest = key([&text]);
        if !fs::read(self.provenance(&digest)).is_ok_and(|it| it == text) {
            write_whole(&self.provenance(&digest), &text)?;
        }
        write_whole(&self.0.join(INPUTS), digest.as_bytes())
    }

    /// Lets the result serve only the sweep that made it.
    pub fn disown(self) -> io::Result<()> {
        write_whole(&self.0.join(INPUTS), b"")
    }

    pub fn fail(self, cause: &str) -> io::Result<()> {
        write_whole(&self.0.join(FAILURE), cause.as_bytes())
    }

    fn has(self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    fn provenance(self, digest: &str) -> PathBuf {
        self.0.with_file_name(format!("{digest}.{INPUTS}"))
    }
}

pub(crate) fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Writes a file that another host may be watching for.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let new = Replacement::new(path)?;
    new.file().write_all(contents)?;
    new.commit()
}
