//! The settings of normalisation and of column scales, and their rules for every store from the accumulator.

use warpmesh_isa::fields::{config_columns, config_normalize, config_store, transfer};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, STATISTICS_IDS};
use warpmesh_isa::{Command, Violation};

use super::{Decoder, TileWord, require, word};
use crate::job::UnitJob;
use crate::work::{
    ColumnScale, Constants, Conversion, ImageStore, Inspection, LocalCopy, Memory, Purpose, Readout, Store, Tiles, Work,
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ConversionState {
    constants: Constants,
    stat_id: u32,
    columns: Option<ColumnScale>,
    /// The scales that the table holds.
    scales: u32,
}

pub(super) fn needs_statistics(activation: u32) -> bool {
    matches!(activation, ACTIVATION_LAYERNORM | ACTIVATION_SOFTMAX)
}

impl Decoder {
    pub(super) fn check_normalization(&self, is_needed: bool) -> Result<(), Violation> {
        require(self.config.features.normalization || !is_needed, Violation::Normalization)
    }

    pub(super) fn configure_normalization(&mut self, command: Command) -> Result<(), Violation> {
        use config_normalize::*;
        self.check_normalization(true)?;
        require(word(command, STAT_ID) < STATISTICS_IDS, Violation::StatisticsId)?;
        self.conversion.stat_id = word(command, STAT_ID);
        if !command.flag(ID_ONLY) {
            let (low, constants) = (config_store::ACTIVATION, &mut self.conversion.constants);
            self.store.activation =
                self.store.activation & low.max() as u32 | word(command, ACTIVATION_HIGH) << low.width;
            let [constant, qb, qc] = [CONSTANT, QB, QC].map(|it| word(command, it) as i32);
            *(if command.flag(CONSTANT_KIND) { &mut constants.qln2_inv } else { &mut constants.qln2 }) = constant;
            (constants.qb, constants.qc) = (qb, qc);
        }
        Ok(())
    }

    pub(super) fn configure_columns(&mut self, command: Command) -> Result<(), Violation> {
        use config_columns::*;
        require(self.config.features.column_scale, Violation::NoColumnScale)?;
        let [offset, least, most] = [OFFSET, LEAST, MOST].map(|it| command.get(it) as i8);
        require(least <= most || !command.flag(ENABLE), Violation::ClampRange)?;
        let first = word(command, FIRST_BLOCK) * self.config.dim;
        self.conversion.columns = command.flag(ENABLE).then_some(ColumnScale { first, offset, least, most });
        Ok(())
    }

    pub(super) fn set_column_scales(&mut self, command: Command) -> Result<UnitJob, Violation> {
        require(self.config.features.column_scale, Violation::NoColumnScale)?;
        let TileWord { address, columns, .. } = TileWord::of(command, transfer::TILE);
        let (memory, first) = self.locate(address);
        let fits = (1..=self.config.column_scales()).contains(&columns);
        require(memory == Memory::Accumulator && fits, Violation::ColumnScales)?;
        let from = Tiles { memory, first, rows: 1, columns, block_step: 1, dim: self.config.dim };
        let job = self.bounded(Work::Inspect(Inspection { from, purpose: Purpose::Scales }))?;
        self.conversion.scales = columns;
        Ok(job)
    }

    /// `job`, with its conversion if it stores from the accumulator. `activation` is the one in force for it.
    pub(super) fn converting(&self, mut job: UnitJob, activation: u32) -> Result<UnitJob, Violation> {
        let (memory, width, readout, is_direct) = match job.work {
            Work::Store(Store { from, readout, .. }) => (from.memory, from.columns, readout, true),
            Work::Copy(LocalCopy { from, readout, .. }) => (from.memory, from.columns, readout, false),
            Work::Pool(pool) => (pool.memory, pool.channels, pool.readout, false),
            Work::StoreImage(ImageStore { from, readout, .. }) => (from.memory, from.columns, readout, false),
            Work::Inspect(Inspection { from, .. }) => (from.memory, from.columns, Readout::Raw { relu: false }, true),
            Work::Load(_) | Work::LoadImage(_) | Work::Pair(_) | Work::Product(_) | Work::Convolution(_) => {
                return Ok(job);
            }
        };
        if memory == Memory::Scratchpad {
            return Ok(job);
        }
        let ConversionState { constants, stat_id, columns, scales } = self.conversion;
        if matches!(readout, Readout::Element { .. }) {
            let normalizes = needs_statistics(activation);
            require(activation <= ACTIVATION_SOFTMAX && (is_direct || !normalizes), Violation::StoreActivation)?;
            require(columns.is_none_or(|it| it.first + width <= scales && !normalizes), Violation::ColumnScales)?;
        }
        job.conversion = Some(Conversion { activation, constants, stat_id, by_rows: false, columns });
        Ok(job)
    }
}
