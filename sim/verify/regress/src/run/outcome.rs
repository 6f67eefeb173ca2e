//! What running a stream gives, and how two such outcomes differ.

use std::fmt;

use warpmesh_isa::Violation;
use warpmesh_isa::map::SHARED_LINE_BYTES;

use crate::Stream;
use crate::coverage::Bin;

/// Why a stream did not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The stream is at fault, so that engines may rightly differ. [`generate`](crate::generate) never makes such a
    /// one.
    #[error("the stream is not a correct program: {0}")]
    Invalid(String),
    /// An engine hung, or broke a rule of its ports.
    #[error("{0}")]
    Misbehaved(String),
    /// The engines disagree.
    #[error("{0}")]
    Differs(String),
}

/// What a fence found in the ERROR and ERROR_INDEX registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The cause, if the code is that of one.
    pub cause: Option<Violation>,
    /// The command number or CISC opcode.
    pub opcode: u8,
    /// The stream's commands that came before, counted after CISC expansion. A bus error has none.
    pub index: Option<u32>,
}

/// All that a stream observed on one engine.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Cycles that the stream's own steps took, up to the unit being idle.
    pub cycles: u64,
    /// The multiply-adds that its commands asked for.
    pub macs: u64,
    /// The errors found, in order.
    pub refusals: Vec<Refusal>,
    /// The cycle of the first step, and the cycles in all, with filling and reading back.
    pub(crate) start: u64,
    pub(crate) all_cycles: u64,
    pub(crate) observations: Vec<Observation>,
    /// The bins that [`crate::check`] saw hit.
    pub(crate) hits: Vec<Bin>,
}

/// Steps count from 1, and the one after the last stands for the read-back.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub step: usize,
    pub place: Place,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Register(&'static str),
    Main(u32),
    SharedLine(u32),
    AccumulatorRow(u32),
}

impl Outcome {
    /// Names the first thing that `self` observed differently from `expected`.
    pub(crate) fn agrees_with(&self, expected: &Self, stream: &Stream) -> Result<(), Failure> {
        let mut differing = expected.observations.iter().zip(&self.observations).filter(|(a, b)| a.bytes != b.bytes);
        differing.next().map_or(Ok(()), |(a, b)| Err(Failure::Differs(describe(stream, a, b, differing.count()))))
    }
}

pub(crate) fn when(stream: &Stream, step: usize) -> String {
    match step {
        0 => "while the memories were being filled".into(),
        _ if step > stream.steps.len() => "after the last step".into(),
        _ => format!("at step {step}"),
    }
}

fn describe(stream: &Stream, expected: &Observation, found: &Observation, others: usize) -> String {
    let config = &stream.config;
    let at = expected.bytes.iter().zip(&found.bytes).position(|(a, b)| a != b).unwrap_or(0) as u32 & !3;
    let place = match expected.place {
        Place::Register(name) => name.into(),
        Place::Main(address) => format!("main memory at {:#x}", address + at),
        Place::AccumulatorRow(row) => format!("accumulator row {row}, stored, from byte {at}"),
        Place::SharedLine(line) => {
            let offset = line * SHARED_LINE_BYTES + at;
            format!("scratchpad row {}, from byte {}", offset / config.row_bytes(), offset % config.row_bytes())
        }
    };
    let (when, [expected, found]) =
        (when(stream, expected.step), [expected, found].map(|it| Words(&it.bytes[at as usize..])));
    format!("{when}, {place} holds{found} where the reference has{expected} ({others} more places differ)")
}

/// The first few little-endian words.
struct Words<'a>(&'a [u8]);

impl fmt::Display for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chunks(4).take(4).try_for_each(|word| {
            f.write_str(" ")?;
            word.iter().rev().try_for_each(|byte| write!(f, "{byte:02x}"))
        })
    }
}
