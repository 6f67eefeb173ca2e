//! LOOP_WS: its slots, its stages and the accumulator half. Only what the stages that run make use of is checked.

use warpmesh_isa::fields::loop_ws::*;
use warpmesh_isa::fields::{loop_bounds, loop_pair};
use warpmesh_isa::map::ACTIVATION_RELU;
use warpmesh_isa::{Command, Config, Field, Violation};

use super::conversion::needs_statistics;
use super::{Decoder, require, word};
use crate::job::UnitJob;
use crate::work::{Block, Blocks, LocalCopy, Memory, Product, Store, Tiles, Work};

/// One set of loop registers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub bounds: Command,
    pub addresses_ab: (u32, u32),
    pub addresses_dc: (u32, u32),
    pub strides_ab: (u32, u32),
    pub strides_dc: (u32, u32),
    /// The first row of A, and the row just past B.
    pub scratchpad_ab: (u32, u32),
}

impl Slot {
    pub fn reset(config: &Config, half: u32) -> Self {
        let rows = config.scratchpad_rows() / 2;
        Self { scratchpad_ab: (half * rows, (half + 1) * rows), ..Self::default() }
    }
}

pub(super) fn pair(command: Command) -> (u32, u32) {
    (word(command, loop_pair::FIRST), word(command, loop_pair::SECOND))
}

/// The fields of an axis: its blocks, and what is missing from the last.
type Axis = (Field, Field);
const I: Axis = (loop_bounds::I, loop_bounds::PAD_I);
const J: Axis = (loop_bounds::J, loop_bounds::PAD_J);
const K: Axis = (loop_bounds::K, loop_bounds::PAD_K);

impl Decoder {
    pub(super) fn loop_ws(&mut self, command: Command) -> Result<Vec<UnitJob>, Violation> {
        let slot = self.slots[0];
        self.slots.swap(0, 1);
        self.is_second_slot ^= true;
        let jobs = Loop { unit: self, slot, command }.jobs()?;
        if jobs.iter().any(|job| matches!(job.work, Work::Product(_))) {
            (self.preload, self.can_continue) = (None, true);
        }
        let finishes_tile = if command.flag(SPAD_ONLY) { command.flag(ADVANCE) } else { slot.addresses_dc.1 != 0 };
        if finishes_tile && !command.flag(SKIP_COMPUTE) && !command.flag(EXPLICIT_ROW) {
            self.accumulator_base ^= self.config.accumulator_rows() / 2;
        }
        Ok(jobs)
    }
}

struct Loop<'a> {
    unit: &'a Decoder,
    slot: Slot,
    command: Command,
}

impl Loop<'_> {
    fn jobs(&self) -> Result<Vec<UnitJob>, Violation> {
        let (unit, command) = (self.unit, self.command);
        let job = |work| {
            let mut job = unit.converting(UnitJob::new(work), unit.store.activation)?;
            if let Some(conversion) = job.conversion.as_mut().filter(|_| self.normalizes()) {
                let is_plain = ![FULL_C, SPAD_ONLY, RESADD].into_iter().any(|it| command.flag(it));
                require(is_plain && word(command, ACTIVATION) == unit.store.activation, Violation::StoreActivation)?;
                conversion.by_rows = true;
            }
            Ok(job)
        };
        self.stages()?.into_iter().map(job).collect()
    }

    fn normalizes(&self) -> bool {
        needs_statistics(word(self.command, ACTIVATION))
    }

    fn stages(&self) -> Result<Vec<Work>, Violation> {
        let Self { unit, slot, command } = *self;
        let ((a, b), (d, c)) = (slot.addresses_ab, slot.addresses_dc);
        let resadd = command.flag(RESADD);
        let loads_a = a != 0 && !command.flag(SKIP_LOAD_A);
        let loads_b = b != 0 && !command.flag(SKIP_LOAD_B);
        let loads_d = d != 0 && !command.flag(SKIP_LOAD_D) && !resadd;
        let multiplies = !command.flag(SKIP_COMPUTE) && !resadd;
        let is_d_one_row = slot.strides_dc.0 == 0 && unit.loads[2].stride == 0;
        let has_bias_row = loads_d && multiplies && is_d_one_row && unit.execute.c_step == 1;

        let mut stages = Vec::new();
        if loads_a && resadd {
            stages.push(self.load_sums(0, a, slot.strides_ab.0, stored(self.c()?), true, false)?);
        } else if loads_a {
            stages.push(unit.load(0, a, slot.strides_ab.0, stored(self.a()?), false));
        }
        if loads_b && resadd {
            stages.push(self.load_sums(1, b, slot.strides_ab.1, stored(self.c()?), true, true)?);
        } else if loads_b {
            stages.push(unit.load(1, b, slot.strides_ab.1, stored(self.b()?), false));
        }
        if loads_a && loads_b && !resadd {
            let (a, b) = (self.a()?, self.b()?);
            let end = |it: Blocks| it.whole.first + it.counts().0 * it.counts().1 * it.dim;
            require(end(a) <= b.whole.first || end(b) <= a.whole.first, Violation::LoopOverlap)?;
        }
        let bias = loads_d.then(|| self.load_d(has_bias_row)).transpose()?;
        stages.extend(bias);
        if multiplies {
            stages.push(self.product(has_bias_row)?);
        }
        if (c != 0 || command.flag(SPAD_ONLY)) && !command.flag(SKIP_STORE) {
            stages.push(self.store()?);
        }
        let repeats = |work: &Work| matches!(work, Work::Load(load) if load.repeats > 1);
        require(!stages.iter().any(repeats), Violation::LoadRepeats)?;
        // Of several scales that the unit lacks, it names D's.
        bias.iter().chain(&stages).try_for_each(|work| unit.check_scale(work))?;
        Ok(stages)
    }

    fn load_d(&self, is_one_row: bool) -> Result<Work, Violation> {
        let sums = stored(self.c()?);
        let to = Tiles { rows: if is_one_row { 1 } else { sums.rows }, ..sums };
        self.load_sums(2, self.slot.addresses_dc.0, self.slot.strides_dc.0, to, self.command.flag(LOW_D), false)
    }

    fn load_sums(
        &self,
        state: usize,
        address: u32,
        stride: u32,
        to: Tiles,
        shrunk: bool,
        add: bool,
    ) -> Result<Work, Violation> {
        let agrees = self.unit.loads[state].shrunk == shrunk || !self.unit.config.element.is_narrow();
        require(agrees, Violation::LoopElementWidth)?;
        Ok(self.unit.load(state, address, stride, to, add))
    }

    fn product(&self, has_bias_row: bool) -> Result<Work, Violation> {
        let execute = self.unit.execute;
        let configured = |it: Blocks, step, transposed| Blocks { whole: Block { step, transposed, ..it.whole }, ..it };
        let product = Product {
            a: configured(self.a()?, execute.a_step, execute.transpose_a),
            b: configured(self.b()?, 1, execute.transpose_b),
            c: configured(self.c()?, execute.c_step, false),
            accumulate: self.command.flag(ACCUMULATE),
            has_bias_row,
        };
        require(execute.weight_stationary, Violation::LoopDataflow)?;
        self.unit.check_transposes()?;
        Ok(Work::Product(product))
    }

    fn store(&self) -> Result<Work, Violation> {
        let Self { unit, slot, command } = *self;
        unit.check_normalization(
            self.normalizes() || unit.store.activation > ACTIVATION_RELU && !command.flag(FULL_C),
        )?;
        require(unit.store.window.is_none(), Violation::PoolingMisplaced)?;
        let from = stored(self.c()?);
        if command.flag(SPAD_ONLY) {
            let copy = self.blocks(Memory::Scratchpad, I, J, false, |_| Some(word(command, C_ROW)))?;
            let readout = unit.copy_readout(command.flag(FULL_C))?;
            return Ok(Work::Copy(LocalCopy { from, readout, first: copy.whole.first, step: 1 }));
        }
        let readout = unit.readout(command.flag(FULL_C))?;
        let mut to = unit.destination(slot.addresses_dc.1, slot.strides_dc.1, readout);
        if self.normalizes() {
            to.row_stride = slot.strides_dc.1.wrapping_mul(to.element_bytes);
        }
        Ok(Work::Store(Store { from, readout, to }))
    }

    fn a(&self) -> Result<Blocks, Violation> {
        let start = self.buffer(A_ID)?.map_or(self.slot.scratchpad_ab.0, |half| half.0);
        self.blocks(Memory::Scratchpad, I, K, self.command.flag(TRANSPOSE_A), |_| Some(start))
    }

    fn b(&self) -> Result<Blocks, Violation> {
        let end = self.buffer(B_ID)?.map_or(self.slot.scratchpad_ab.1, |half| half.1);
        self.blocks(Memory::Scratchpad, K, J, self.command.flag(TRANSPOSE_B), |rows| end.checked_sub(rows))
    }

    fn c(&self) -> Result<Blocks, Violation> {
        if self.command.flag(EXPLICIT_ROW) {
            return self.blocks(Memory::Accumulator, I, J, false, |_| Some(word(self.command, ACCUMULATOR_ROW)));
        }
        // A loop that only normalises may take more than half of the accumulator, whichever half is next.
        let config = &self.unit.config;
        let may_take_all = config.features.normalization && self.normalizes() && self.command.flag(SKIP_COMPUTE);
        let takes_all = |rows| may_take_all && rows > config.accumulator_rows() / 2;
        self.blocks(Memory::Accumulator, I, J, false, |rows| {
            Some(if takes_all(rows) { 0 } else { self.unit.accumulator_base })
        })
    }

    /// The start and end of the scratchpad half that `a_id` or `b_id` names.
    fn buffer(&self, id: Field) -> Result<Option<(u32, u32)>, Violation> {
        match word(self.command, id) {
            0 => Ok(None),
            id @ (1 | 2) if !self.command.flag(SPAD_ONLY) => {
                Ok(Some(Slot::reset(&self.unit.config, id - 1).scratchpad_ab))
            }
            _ => Err(Violation::LoopBufferId),
        }
    }

    /// A matrix of whole blocks that fits in `memory`. `place` gives its first row from the rows that it takes.
    fn blocks(
        &self,
        memory: Memory,
        down: Axis,
        across: Axis,
        by_column: bool,
        place: impl Fn(u32) -> Option<u32>,
    ) -> Result<Blocks, Violation> {
        let (dim, memory_rows) = (self.unit.config.dim, memory.rows(&self.unit.config));
        let (rows, columns) = (self.length(down)?, self.length(across)?);
        let taken = rows.next_multiple_of(dim).saturating_mul(columns.div_ceil(dim));
        let first = place(taken).filter(|first| first.saturating_add(taken) <= memory_rows);
        let first = first.ok_or(Violation::LoopDoesNotFit)?;
        let whole = Block { memory, first, step: 1, rows, columns, transposed: false };
        Ok(Blocks { whole, by_column, dim, memory_rows })
    }

    /// Elements along an axis.
    fn length(&self, (blocks, padding): Axis) -> Result<u32, Violation> {
        let (blocks, padding) = (word(self.slot.bounds, blocks), word(self.slot.bounds, padding));
        require(blocks > 0, Violation::LoopBound)?;
        require(padding < self.unit.config.dim, Violation::LoopPadding)?;
        Ok(blocks * self.unit.config.dim - padding)
    }
}

/// A matrix as a load or store sees it, which is transposed if its blocks lie by column.
fn stored(Blocks { whole, by_column, dim, .. }: Blocks) -> Tiles {
    let (rows, columns) = Block { transposed: by_column, ..whole }.stored();
    Tiles { memory: whole.memory, first: whole.first, rows, columns, block_step: dim, dim }
}
