//! The result of a run.

use std::fmt;

use serde::Serialize;

use crate::Profile;

/// What a run did, whether or not it succeeded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// From reset until the cores had stopped and the unit was idle, or until the first finding.
    pub cycles: u64,
    /// From the first `MARK_BEG` to the last `MARK_END`; without such a pair, `cycles`.
    pub kernel_cycles: u64,
    /// Instructions, summed over lanes.
    pub thread_instructions: u64,
    /// Multiply-adds in the commands that the unit took, without padding.
    pub macs: u64,
    /// The first non-zero status that the program gave, or 0.
    pub exit_status: i32,
    /// Where each cluster's cycles and bytes went.
    pub clusters: Vec<Profile>,
    /// What went wrong.
    pub findings: Vec<Finding>,
}

impl Outcome {
    /// Whether the program ran to its end with status 0 and no finding.
    pub fn is_success(&self) -> bool {
        self.exit_status == 0 && self.findings.is_empty()
    }
}

/// The class of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum FindingKind {
    /// Lanes wait, and nothing can release them.
    Deadlock,
    /// The run was still going at the cycle limit.
    CycleLimit,
    /// The unit refused a command.
    BadCommand,
    /// An illegal instruction or a bad access, by a core or by the unit's DMA.
    Fault,
    /// A result differs from its reference.
    Mismatch,
}

impl From<FindingKind> for &str {
    fn from(kind: FindingKind) -> Self {
        match kind {
            FindingKind::Deadlock => "deadlock",
            FindingKind::CycleLimit => "cycle-limit",
            FindingKind::BadCommand => "bad-command",
            FindingKind::Fault => "fault",
            FindingKind::Mismatch => "mismatch",
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
    }
}

/// A line of the program's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The path that the debug information gives.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Something that went wrong. It prints as `kind: message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its class.
    pub kind: FindingKind,
    /// One line that says what happened, then indented lines that say who and where.
    pub message: String,
    /// The source lines that the message names, in its order. Empty without debug information.
    pub locations: Vec<Location>,
    /// When the hardware went wrong, for a mismatch that lockstep found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle: Option<u64>,
}

impl Finding {
    /// A finding with no source location.
    pub fn new(kind: FindingKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), locations: Vec::new(), cycle: None }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}
