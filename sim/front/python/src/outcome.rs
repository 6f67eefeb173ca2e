//! What a run gives back to Python.

use pyo3::prelude::*;
use warpmesh::{Array, Report};

use crate::array::{Returned, returned};

/// A tuple: the report as JSON, what went wrong if anything did, and the results by name.
#[derive(IntoPyObject)]
pub struct Outcome(String, Option<String>, Vec<(String, Returned)>);

impl Outcome {
    pub fn new(report: &Report, results: impl IntoIterator<Item = (String, Array)>) -> Self {
        let status = (report.exit_status != 0).then(|| format!("the program ended with status {}", report.exit_status));
        let lines = report.findings.iter().map(ToString::to_string).chain(status);
        Self(
            serde_json::to_string(report).expect("a report is plain data"),
            (!report.is_success()).then(|| Vec::from_iter(lines).join("\n")),
            results.into_iter().map(|(name, array)| (name, returned(&array))).collect(),
        )
    }
}
