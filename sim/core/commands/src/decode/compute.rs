//! COMPUTE_PRELOADED and COMPUTE_ACCUMULATED, each with its PRELOAD.

use warpmesh_isa::fields::{local, operand};
use warpmesh_isa::map::GARBAGE_ADDRESS;
use warpmesh_isa::{Command, Violation};

use super::{Decoder, TileWord, require};
use crate::job::UnitJob;
use crate::settings::ExecuteSettings;
use crate::work::{Block, Dataflow, Memory, Pair, Work};

impl Decoder {
    pub(super) fn compute(&mut self, command: Command, preloaded: bool) -> Result<UnitJob, Violation> {
        let preload = self.preload.take().ok_or(Violation::ComputeWithoutPreload)?;
        let ExecuteSettings { weight_stationary, relu, transpose_a, transpose_b, shift, a_step, c_step } = self.execute;
        let [stationary, result] = [operand::RS1, operand::RS2].map(|it| TileWord::of(preload, it));
        let [a, streamed] = [operand::RS1, operand::RS2].map(|it| TileWord::of(command, it));
        let pair = Pair {
            dataflow: if weight_stationary { Dataflow::WeightStationary } else { Dataflow::OutputStationary { shift } },
            preloaded,
            stationary: self.block(stationary, 1, transpose_b && weight_stationary).filter(|_| preloaded),
            a: self.block(a, a_step, transpose_a),
            streamed: self.block(streamed, 1, transpose_b && !weight_stationary),
            result: self.block(result, c_step, false),
            add: local::ACCUMULATE.is_set(result.address),
            relu,
        };

        require(weight_stationary || self.config.features.output_stationary, Violation::NoOutputStationary)?;
        self.check_transposes()?;
        require(weight_stationary || c_step == 1, Violation::ResultStep)?;
        require(weight_stationary || shift < i32::BITS, Violation::ResultShift)?;
        require(preloaded || self.can_continue, Violation::NothingToContinue)?;
        // These rules go by the address alone, even if the tile is empty.
        let names = |tile: TileWord, memory| tile.address != GARBAGE_ADDRESS && self.locate(tile.address).0 == memory;
        let mut operands = [a, streamed].into_iter().chain(preloaded.then_some(stationary));
        require(!operands.any(|it| names(it, Memory::Accumulator)), Violation::OperandInAccumulator)?;
        let may_write_result = self.config.features.compute_to_scratchpad || !names(result, Memory::Scratchpad);
        require(may_write_result, Violation::NoComputeToScratchpad)?;
        let job = self.bounded(Work::Pair(pair))?;
        self.can_continue = weight_stationary || result.address == GARBAGE_ADDRESS;
        Ok(job)
    }

    pub(super) fn check_transposes(&self) -> Result<(), Violation> {
        let ExecuteSettings { weight_stationary, transpose_a, transpose_b, .. } = self.execute;
        require(!(transpose_b && transpose_a == weight_stationary), Violation::TransposePair)
    }

    /// The block that a tile word names, unless it is garbage or empty.
    fn block(&self, tile: TileWord, step: u32, transposed: bool) -> Option<Block> {
        let (rows, columns) = (tile.rows.min(self.config.dim), tile.columns.min(self.config.dim));
        let (memory, first) = self.locate(tile.address);
        let exists = tile.address != GARBAGE_ADDRESS && rows > 0 && columns > 0;
        exists.then_some(Block { memory, first, step, rows, columns, transposed })
    }
}
