//! The result of a run.

use std::fmt;

use serde::Serialize;
use warpmesh_engine::MeshCycles;

use crate::{Location, Place, Profile, RegionCycles};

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
    /// The regions that the program named.
    pub regions: Vec<RegionCycles>,
    /// What went wrong.
    pub findings: Vec<Finding>,
}

impl Outcome {
    /// Whether the program ran to its end with status 0 and no finding.
    pub fn is_success(&self) -> bool {
        self.exit_status == 0 && self.findings.is_empty()
    }
}

/// What all clusters had done since reset, when the first executed a `MARK_END`. With several, the counts run to
/// the end of that round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lap {
    /// The cycles since the first `MARK_BEG`.
    pub kernel_cycles: u64,
    /// The mark's own cycle.
    pub cycle: u64,
    /// What the meshes did.
    pub mesh_cycles: MeshCycles,
    /// The bytes that crossed the DRAM's pins, in both directions.
    pub dram_bytes: u64,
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
    /// Nothing orders two accesses to the same bytes, of which one is a write.
    Race,
    /// An access to memory that nothing owns, or to local rows past the end.
    OutOfBounds,
    /// A use of bytes that nothing has written.
    Uninitialized,
}

impl From<FindingKind> for &str {
    fn from(kind: FindingKind) -> Self {
        match kind {
            FindingKind::Deadlock => "deadlock",
            FindingKind::CycleLimit => "cycle-limit",
            FindingKind::BadCommand => "bad-command",
            FindingKind::Fault => "fault",
            FindingKind::Mismatch => "mismatch",
            FindingKind::Race => "race",
            FindingKind::OutOfBounds => "out-of-bounds",
            FindingKind::Uninitialized => "uninitialized",
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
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
    /// The source lines that the message names, those at fault first. Empty without debug information.
    pub locations: Vec<Location>,
    /// When the hardware went wrong, for a mismatch that lockstep found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle: Option<u64>,
    #[serde(skip)]
    pub(crate) is_out_of_bounds: bool,
    #[serde(skip)]
    pub(crate) is_misuse: bool,
}

impl Finding {
    /// A finding with no source location.
    pub fn new(kind: FindingKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            locations: Vec::new(),
            cycle: None,
            is_out_of_bounds: false,
            is_misuse: false,
        }
    }

    /// Whether this is for a command that the unit carried out, although it cannot have been meant.
    pub fn is_misuse(&self) -> bool {
        self.is_misuse
    }

    /// Whether this is a fault or a refusal for an address or a row that does not exist.
    pub fn is_out_of_bounds(&self) -> bool {
        self.is_out_of_bounds
    }

    pub(crate) fn add_line(&mut self, line: String, place: Option<Place>) {
        self.message += "\n  ";
        self.message += &line;
        let location = place.and_then(|it| it.location).filter(|it| !self.locations.contains(it));
        self.locations.extend(location);
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}
