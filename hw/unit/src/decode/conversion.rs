//! The settings of normalisation and of column scales, their rules, and SET_COLUMN_SCALES.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::{config, config_columns, config_normalize, config_store, local, tile, transfer};
use warpmesh_isa::{Config, ConfigKind, Opcode, Violation, map};

use super::head::{Head, SumStore};
use crate::control::{self, Code, Fixed, sections};
use crate::job::{Cause, Conversion, Footprint, Queue, Row, Transfer, Word};
use crate::shape::Shape;

/// Keeps what a CONFIG of normalisation and a CONFIG_COLUMNS set, gives each store from the accumulator its
/// `conversion`, and checks that against what the store's own decoder says of it in `sum_store`. It also makes the job
/// that fills the table of scales, and knows how many it holds, so no store can use one that was never set.
///
/// Outputs are right within the cycle.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct ConversionDecoder {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub head: Head,
    pub sum_store: Signal<In, SumStore>,
    /// The command is SET_COLUMN_SCALES.
    pub selected: Signal<Out, Bit>,
    pub config_violation: Signal<Out, Cause>,
    pub job_violation: Signal<Out, Cause>,
    pub conversion: Signal<Out, Conversion>,
    pub transfer: Signal<Out, Transfer>,
    pub footprint: Signal<Out, Footprint>,
    shape: Shape,
    most_scales: Fixed<Bits<16>>,
    no_conversion: Fixed<Conversion>,
    no_transfer: Fixed<Transfer>,
    no_footprint: Fixed<Footprint>,
    settings: DFF<Conversion>,
    scales: DFF<Bits<16>>,
    word: Signal<Local, Bits<128>>,
    sets_store: Signal<Local, Bit>,
    sets_normalization: Signal<Local, Bit>,
    sets_columns: Signal<Local, Bit>,
    activation: Signal<Local, Bits<3>>,
    normalizes: Signal<Local, Bit>,
    // The operand of SET_COLUMN_SCALES.
    source: Signal<Local, Bits<64>>,
    address: Signal<Local, Word>,
    columns: Signal<Local, Bits<16>>,
    row: Signal<Local, Row>,
    row_end: Signal<Local, Row>,
}

impl ConversionDecoder {
    pub fn new(config: &Config) -> Self {
        Self { shape: Shape::new(config), most_scales: Fixed::new(config.column_scales().to_bits()), ..Self::default() }
    }
}

sections!(ConversionDecoder: Registers, Scales, Stores);

/// Checks a setting, and keeps it.
impl control::Section<Registers> for ConversionDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, settings, scales);
        self.word.next = self.head.operands.val();
        self.sets_store.next = self.head.number.val() == Opcode::Config.to_bits()
            && self.word.val().get_bits::<2>(config::KIND.lsb) == ConfigKind::Store.to_bits();
        self.sets_normalization.next = self.shape.has_normalization.val()
            && self.head.number.val() == Opcode::Config.to_bits()
            && self.word.val().get_bits::<2>(config::KIND.lsb) == ConfigKind::Normalize.to_bits();
        self.sets_columns.next =
            self.shape.has_column_scale.val() && self.head.number.val() == Opcode::ConfigColumns.to_bits();

        // Signed bytes compare as unsigned ones once their top bits are inverted.
        self.config_violation.next = 0.into();
        if self.sets_normalization.val()
            && self.word.val().get_bits::<8>(config_normalize::STAT_ID.lsb) >= map::STATISTICS_IDS.to_bits()
        {
            self.config_violation.next = Violation::StatisticsId.to_bits();
        } else if self.sets_columns.val()
            && self.word.val().get_bit(config_columns::ENABLE.lsb)
            && (self.word.val().get_bits::<8>(config_columns::LEAST.lsb) ^ 0x80)
                > (self.word.val().get_bits::<8>(config_columns::MOST.lsb) ^ 0x80)
        {
            self.config_violation.next = Violation::ClampRange.to_bits();
        }

        if self.head.applies.val() && self.sets_store.val() {
            self.settings.d.next.activation =
                bit_cast::<3, _>(self.word.val().get_bits::<2>(config_store::ACTIVATION.lsb));
        }
        if self.head.applies.val() && self.sets_normalization.val() {
            self.settings.d.next.stat_id = self.word.val().get_bits::<8>(config_normalize::STAT_ID.lsb).any();
            if !self.word.val().get_bit(config_normalize::ID_ONLY.lsb) {
                self.settings.d.next.activation = self.settings.q.val().activation & 3;
                if self.word.val().get_bit(config_normalize::ACTIVATION_HIGH.lsb) {
                    self.settings.d.next.activation = self.settings.q.val().activation | 4;
                }
                if self.word.val().get_bit(config_normalize::CONSTANT_KIND.lsb) {
                    self.settings.d.next.qln2_inv = self.word.val().get_bits::<32>(config_normalize::CONSTANT.lsb);
                } else {
                    self.settings.d.next.qln2 = self.word.val().get_bits::<32>(config_normalize::CONSTANT.lsb);
                }
                self.settings.d.next.qb = self.word.val().get_bits::<32>(config_normalize::QB.lsb);
                self.settings.d.next.qc = self.word.val().get_bits::<32>(config_normalize::QC.lsb);
            }
        }
        if self.head.applies.val() && self.sets_columns.val() {
            self.settings.d.next.by_columns = self.word.val().get_bit(config_columns::ENABLE.lsb);
            self.settings.d.next.first_block = self.word.val().get_bits::<16>(config_columns::FIRST_BLOCK.lsb);
            self.settings.d.next.offset = self.word.val().get_bits::<8>(config_columns::OFFSET.lsb);
            self.settings.d.next.least = self.word.val().get_bits::<8>(config_columns::LEAST.lsb);
            self.settings.d.next.most = self.word.val().get_bits::<8>(config_columns::MOST.lsb);
        }
        if self.rst.val() {
            self.settings.d.next = self.no_conversion.val();
        }
    }
}

/// Makes the job of a SET_COLUMN_SCALES: one matrix row, whose blocks are neighbouring rows of the accumulator.
impl control::Section<Scales> for ConversionDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.selected.next = self.shape.has_column_scale.val()
            && self.head.valid.val()
            && self.head.number.val() == Opcode::SetColumnScales.to_bits();
        self.source.next = self.word.val().get_bits::<64>(transfer::TILE.lsb);
        self.address.next = self.source.val().get_bits::<32>(tile::ADDRESS.lsb);
        self.columns.next = self.source.val().get_bits::<16>(tile::COLUMNS.lsb);
        self.row.next = bit_cast::<20, _>(self.address.val().get_bits::<26>(local::ROW.lsb))
            & (self.shape.accumulator_rows.val() - 1);
        self.row_end.next = self.row.val()
            + ((bit_cast::<20, _>(self.columns.val()) + self.shape.block.val() - 1) >> self.shape.dim_log.val());

        self.transfer.next = self.no_transfer.val();
        self.footprint.next = self.no_footprint.val();
        if self.selected.val() {
            self.transfer.next.strips = 1.into();
            self.transfer.next.last_strip_rows = 1.into();
            self.transfer.next.columns = bit_cast::<20, _>(self.columns.val());
            self.transfer.next.row = self.row.val();
            self.transfer.next.block_step = 1.into();
            self.transfer.next.accumulator = true;
            self.transfer.next.wide = true;
            self.transfer.next.local_only = true;
            self.transfer.next.is_silent = true;
            self.footprint.next.queue = Queue::Store;
            self.footprint.next.a_first = self.shape.scratchpad_rows.val() + self.row.val();
            self.footprint.next.a_end = self.shape.scratchpad_rows.val() + self.row_end.val();
        }
        if self.rst.val() {
            self.scales.d.next = 0.into();
        } else if self.selected.val() && self.head.applies.val() {
            self.scales.d.next = self.columns.val();
        }
    }
}

/// Gives the conversion, and finds the rule that a job breaks.
impl control::Section<Stores> for ConversionDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.activation.next = self.settings.q.val().activation;
        if self.sum_store.val().overrides {
            self.activation.next = self.sum_store.val().activation;
        }
        self.normalizes.next = self.sum_store.val().converts
            && (self.activation.val() == map::ACTIVATION_LAYERNORM.to_bits()
                || self.activation.val() == map::ACTIVATION_SOFTMAX.to_bits());

        self.conversion.next = self.settings.q.val();
        self.conversion.next.activation = self.activation.val();
        self.conversion.next.stat_id = self.settings.q.val().stat_id && !self.sum_store.val().by_rows;
        self.conversion.next.sets_scales = self.selected.val();
        if !self.settings.q.val().by_columns || !self.sum_store.val().converts {
            self.conversion.next.by_columns = false;
            self.conversion.next.first_block = 0.into();
            self.conversion.next.offset = 0.into();
            self.conversion.next.least = 0x80.into();
            self.conversion.next.most = 0x7F.into();
        }

        self.job_violation.next = 0.into();
        if self.selected.val() {
            if !self.address.val().get_bit(local::ACCUMULATOR.lsb)
                || !self.columns.val().any()
                || self.columns.val() > self.most_scales.val()
            {
                self.job_violation.next = Violation::ColumnScales.to_bits();
            } else if self.row_end.val() > self.shape.accumulator_rows.val() {
                self.job_violation.next = Violation::RowsPastEnd.to_bits();
            }
        } else if self.shape.has_normalization.val()
            && ((self.sum_store.val().converts && self.activation.val() > map::ACTIVATION_SOFTMAX.to_bits())
                || (self.sum_store.val().is_indirect && (self.normalizes.val() || self.sum_store.val().has_step))
                || (self.sum_store.val().by_rows && self.sum_store.val().activation != self.activation.val()))
        {
            self.job_violation.next = Violation::StoreActivation.to_bits();
        } else if self.shape.has_column_scale.val()
            && self.conversion.val().by_columns
            && (self.normalizes.val()
                || (bit_cast::<32, _>(self.settings.q.val().first_block) << self.shape.dim_log.val())
                    + bit_cast::<32, _>(self.sum_store.val().columns)
                    > bit_cast::<32, _>(self.scales.q.val()))
        {
            self.job_violation.next = Violation::ColumnScales.to_bits();
        }
    }
}
