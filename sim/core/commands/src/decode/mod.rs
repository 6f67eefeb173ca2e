//! From commands to jobs. Every setting lives here, and so does every rule that can refuse a command.

mod compute;
mod configure;
mod conversion;
mod convolution;
mod loops;
mod moves;

use std::sync::Arc;

use warpmesh_isa::cisc::{self, Expansion};
use warpmesh_isa::fields::{local, tile};
use warpmesh_isa::{Command, Config, Field, Opcode, Violation};

use self::conversion::ConversionState;
use self::convolution::ConvolutionState;
use self::loops::Slot;
use crate::decoded::Decoded;
use crate::intake::Issued;
use crate::job::UnitJob;
use crate::misuse::Misuse;
use crate::settings::{ExecuteSettings, LoadSettings, Settings, StoreSettings};
use crate::work::{Memory, Work};

/// The unit's control state. It never looks at data, so it can also tell what a command would touch.
#[derive(Clone, Debug)]
pub struct Decoder {
    config: Config,
    expansions: Arc<[Expansion]>,
    /// Commands so far.
    count: u32,
    execute: ExecuteSettings,
    loads: [LoadSettings; 3],
    store: StoreSettings,
    /// The PRELOAD that waits for its COMPUTE.
    preload: Option<Command>,
    /// Whether the array holds something for COMPUTE_ACCUMULATED to continue from.
    can_continue: bool,
    /// The slot of the next loop, then the other.
    slots: [Slot; 2],
    is_second_slot: bool,
    accumulator_base: u32,
    convolution: ConvolutionState,
    conversion: ConversionState,
}

impl Decoder {
    /// The state after reset.
    pub fn new(config: &Config) -> Self {
        Self {
            config: config.clone(),
            expansions: cisc::table(config).into(),
            count: 0,
            execute: ExecuteSettings::RESET,
            loads: [LoadSettings::reset(config); 3],
            store: StoreSettings::RESET,
            preload: None,
            can_continue: false,
            slots: [0, 1].map(|half| Slot::reset(config, half)),
            is_second_slot: false,
            accumulator_base: 0,
            convolution: ConvolutionState::default(),
            conversion: ConversionState::default(),
        }
    }

    /// The commands that a program's command or CISC word stands for. An undefined word counts as one, which is `None`.
    pub fn expand(&self, issued: Issued) -> Vec<Option<Command>> {
        match issued {
            Issued::Command(command) => vec![Some(command)],
            Issued::Cisc(word) => {
                cisc::expand(&self.expansions, word).map_or(vec![None], |all| all.into_iter().map(Some).collect())
            }
        }
    }

    /// Takes what a program issues next.
    ///
    /// A refused command changes nothing, except that a COMPUTE uses up its PRELOAD and a loop its slot.
    pub fn decode(&mut self, issued: Issued) -> Vec<Decoded> {
        let commands = self.expand(issued).into_iter();
        let decode = |command: Option<Command>| {
            let Self { count: index, execute, loads, store, preload, is_second_slot, .. } = *self;
            let settings = Settings { execute, loads, store, preload, bounds: self.slots[0].bounds, is_second_slot };
            self.count = index.wrapping_add(1);
            let outcome = command.ok_or(Violation::UnknownCiscWord).and_then(|it| self.jobs(it));
            let taken = command.zip(outcome.as_ref().ok());
            let misuses = taken.map(|(it, jobs)| Misuse::find(&self.config, it, jobs)).unwrap_or_default();
            Decoded { index, issued, command, settings, outcome, misuses }
        };
        commands.map(decode).collect()
    }

    fn jobs(&mut self, command: Command) -> Result<Vec<UnitJob>, Violation> {
        use Opcode::*;
        let opcode = command.opcode().ok_or(Violation::UnknownCommand)?;
        match opcode {
            Mvin => return Ok(vec![self.mvin(command, 0)?]),
            Mvin2 => return Ok(vec![self.mvin(command, 1)?]),
            Mvin3 => return Ok(vec![self.mvin(command, 2)?]),
            Mvout => return Ok(vec![self.mvout(command)?]),
            MvoutSpad => return Ok(vec![self.mvout_spad(command)?]),
            ComputePreloaded | ComputeAccumulated => {
                return Ok(vec![self.compute(command, opcode == ComputePreloaded)?]);
            }
            SetColumnScales => return Ok(vec![self.set_column_scales(command)?]),
            ConfigColumns => self.configure_columns(command)?,
            LoopWs => return self.loop_ws(command),
            Config => self.configure(command)?,
            Preload => self.preload = Some(command),
            LoopBounds => self.slots[0].bounds = command,
            LoopAddressesAb => self.slots[0].addresses_ab = loops::pair(command),
            LoopAddressesDc => self.slots[0].addresses_dc = loops::pair(command),
            LoopStridesAb => self.slots[0].strides_ab = loops::pair(command),
            LoopStridesDc => self.slots[0].strides_dc = loops::pair(command),
            LoopSpadAb => self.slots[0].scratchpad_ab = loops::pair(command),
            Counter => require(self.config.features.counters, Violation::NoCounters)?,
            Flush | ClockGate | LoopSpadC => {}
            LoopConv => return self.loop_conv(command),
            LoopConvConfig1 | LoopConvConfig2 | LoopConvConfig3 | LoopConvConfig4 | LoopConvConfig5
            | LoopConvConfig6 => self.configure_convolution(command)?,
        }
        Ok(Vec::new())
    }

    /// The memory and row that a local address names.
    fn locate(&self, address: u32) -> (Memory, u32) {
        let memory = Memory::of(address);
        (memory, local::ROW.get(address) as u32 % memory.rows(&self.config))
    }

    /// The job that does `work`, unless it would run past the end of a memory or needs a scaler that is missing.
    fn bounded(&self, work: Work) -> Result<UnitJob, Violation> {
        let scale = self.check_scale(&work);
        let job = UnitJob::new(work);
        let fits = job.rows().iter().all(|rows| rows.range.end <= rows.memory.rows(&self.config));
        require(fits, Violation::RowsPastEnd)?;
        scale.and_then(|()| self.converting(job, self.store.activation))
    }
}

#[derive(Clone, Copy)]
struct TileWord {
    address: u32,
    rows: u32,
    columns: u32,
}

impl TileWord {
    fn of(command: Command, operand: Field) -> Self {
        let [address, rows, columns] =
            [tile::ADDRESS, tile::ROWS, tile::COLUMNS].map(|it| word(command, it.within(operand)));
        Self { address, rows, columns }
    }
}

/// A field of at most 32 bits.
fn word(command: Command, field: Field) -> u32 {
    command.get(field) as u32
}

fn require(rule: bool, otherwise: Violation) -> Result<(), Violation> {
    if rule { Ok(()) } else { Err(otherwise) }
}
