//! A stream made ready to run: what each step does, what must be filled first, and what is read back.
//!
//! Filling and reading back go through the unit's ports, a row a cycle, and can cost more than the steps. So where
//! lockstep sees every write anyway, only what the steps read is filled, and only a sample is read back.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use warpmesh_commands::{Memory, Rows};
use warpmesh_engine::MainMemory;
use warpmesh_isa::Config;
use warpmesh_isa::map::{OPERAND_C, SHARED_LINE_BYTES};

use crate::plan::{Effects, StepError, plan};
use crate::{Failure, Step, Stream};

pub(crate) const PAGE_BYTES: u32 = 4096;
/// Where the accumulator's image passes through main memory.
pub(crate) const STAGING: u32 = OPERAND_C;
/// A sample is one line or block in this many.
const SAMPLED_ONE_IN: u32 = 8;

/// How much of the local memories is read back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadBack {
    /// All that the steps use, and a margin around it.
    All,
    /// A part of that. Whether a row is in it depends on the seed and not on the steps, so shrinking keeps it.
    Sample,
}

/// Lines of shared memory, and blocks of the accumulator.
#[derive(Default)]
pub(crate) struct Local {
    pub lines: BTreeSet<u32>,
    pub blocks: BTreeSet<u32>,
}

impl Local {
    /// Adds `rows` and `margin` more on each side, as far as they are `wanted`.
    fn add(&mut self, config: &Config, rows: &Rows, margin: u32, wanted: impl Fn(&u32) -> bool) {
        let range = u64::from(rows.range.start)..u64::from(rows.range.end);
        match rows.memory {
            Memory::Accumulator => {
                self.blocks.extend(around(range, margin.min(1), config.accumulator_rows(), config.dim).filter(wanted));
            }
            Memory::Scratchpad => {
                let (row_bytes, all) = (config.row_bytes(), config.scratchpad_bytes());
                let bytes = range.start * u64::from(row_bytes)..range.end * u64::from(row_bytes);
                self.lines.extend(around(bytes, margin * row_bytes, all, SHARED_LINE_BYTES).filter(wanted));
            }
        }
    }
}

pub(crate) struct Script<'a> {
    pub stream: &'a Stream,
    /// The stream's steps, and a fence.
    pub steps: Vec<(Step, Effects)>,
    /// The pages of main memory that the steps use.
    pub pages: BTreeSet<u32>,
    /// The address and bytes of each of those pages, and of the accumulator's image at [`STAGING`].
    images: Vec<(u32, Vec<u8>)>,
    pub filled: Local,
    pub read_back: Local,
}

impl<'a> Script<'a> {
    pub fn new(stream: &'a Stream, how_much: ReadBack) -> Result<Self, Failure> {
        let (config, steps) = (&stream.config, [&stream.steps[..], &[Step::Fence]].concat());
        let effects = plan(config, &steps).map_err(|(number, error)| {
            Failure::Invalid(match error {
                StepError::Needs(it) => format!("step {number} races with an earlier one, and needs `{it}` before it"),
                StepError::OutsideSharedMemory => {
                    format!("step {number} is empty, or runs past the end of shared memory")
                }
            })
        })?;

        let (mut filled, mut read_back) = (Local::default(), Local::default());
        let draw = |place: u32| Rng::with_seed(stream.data.seed << 32 ^ u64::from(place)).u32(..SAMPLED_ONE_IN);
        let sampled = |&place: &u32| how_much == ReadBack::All || draw(place) == 0;
        for rows in &effects.iter().flat_map(Effects::touched).collect::<Vec<_>>() {
            read_back.add(config, rows, config.dim, sampled);
            // A write to the accumulator may add.
            if !rows.written || rows.memory == Memory::Accumulator {
                filled.add(config, rows, 0, |_| true);
            }
        }
        filled.lines.extend(&read_back.lines);
        filled.blocks.extend(&read_back.blocks);

        let bursts = effects.iter().flat_map(|it| &it.bursts);
        let pages: BTreeSet<_> =
            bursts.flat_map(|it| around(it.clone(), config.axi_bytes, u32::MAX, PAGE_BYTES)).collect();
        let block_bytes = config.dim * config.accumulator_row_bytes();
        let staged = filled.blocks.iter().map(|block| (STAGING + block * block_bytes, block_bytes));
        let image = |(address, bytes): (u32, u32)| {
            let mut values = vec![0; bytes as usize];
            stream.data.fill(config.element, address.into(), &mut values);
            (address, values)
        };
        let images = pages.iter().map(|page| (page * PAGE_BYTES, PAGE_BYTES)).chain(staged).map(image).collect();
        Ok(Self { stream, steps: steps.into_iter().zip(effects).collect(), pages, images, filled, read_back })
    }

    /// Fills all of main memory that a run uses, as far as it exists, so that one memory serves run after run.
    pub fn fill(&self, memory: &mut MainMemory) {
        self.images.iter().for_each(|(address, bytes)| _ = memory.write(*address, bytes));
    }
}

/// The units that `range` lies in, once it is `margin` wider on each side but still below `limit`.
fn around(range: Range<u64>, margin: u32, limit: u32, unit: u32) -> Range<u32> {
    let end = (range.end + u64::from(margin)).min(limit.into());
    (range.start.saturating_sub(margin.into()) / u64::from(unit)) as u32..end.div_ceil(unit.into()) as u32
}
