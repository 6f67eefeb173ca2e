//! Commands that the unit carries out as Gemmini does, although they cannot mean what it then does.

use warpmesh_isa::fields::loop_ws::{ACTIVATION, TRANSPOSE_A, TRANSPOSE_B};
use warpmesh_isa::fields::{copy, local, operand, tile, transfer};
use warpmesh_isa::map::{ACTIVATION_RELU, GARBAGE_ADDRESS};
use warpmesh_isa::{Command, Config, Field, Opcode};

use crate::job::{Queue, UnitJob};
use crate::work::{Blocks, Load, LocalCopy, Memory, Readout, Store, Work};

/// A mistake that hardware does not refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// A first row is past the end of its memory, which has `rows`. The unit drops the high bits of such a number.
    #[allow(missing_docs)]
    WrappedRow { memory: Memory, row: u32, rows: u32 },
    /// The bytes between the rows of the matrix at `address` differ between a loop and the queue's configuration.
    #[allow(missing_docs)]
    Strides { queue: Queue, address: u32, of_loop: i32, configured: i32 },
    /// A loop and the execute configuration disagree on whether the operand with this name is transposed.
    Transpose(char),
    /// A loop asks for ReLU, and the store configuration does not.
    Activation,
}

impl Misuse {
    /// The mistakes in a command that has these jobs.
    pub(crate) fn find(config: &Config, command: Command, jobs: &[UnitJob]) -> Vec<Self> {
        use Opcode::*;
        let of = |word: Field| tile::ADDRESS.within(word);
        let Some(opcode) = command.opcode() else { return Vec::new() };
        let fields = match opcode {
            Mvin | Mvin2 | Mvin3 | Mvout => [of(transfer::TILE); 2],
            MvoutSpad => [of(copy::TILE), copy::ROW],
            Preload | ComputePreloaded | ComputeAccumulated => [operand::RS1, operand::RS2].map(of),
            SetColumnScales => [of(transfer::TILE); 2],
            LoopWs => return jobs.iter().filter_map(|job| Self::of_stage(command, job, jobs)).collect(),
            Config | Counter | Flush | ClockGate | LoopBounds | LoopAddressesAb | LoopAddressesDc | LoopStridesAb
            | LoopStridesDc | LoopSpadAb | LoopSpadC | LoopConv | LoopConvConfig1 | LoopConvConfig2
            | LoopConvConfig3 | LoopConvConfig4 | LoopConvConfig5 | LoopConvConfig6 | ConfigColumns => {
                return Vec::new();
            }
        };
        let mut addresses = fields.into_iter().map(|it| command.get(it) as u32).filter(|&it| it != GARBAGE_ADDRESS);
        let wrapped = addresses.find_map(|address| {
            let (memory, row) = (Memory::of(address), local::ROW.get(address) as u32);
            let rows = memory.rows(config);
            (row >= rows).then_some(Self::WrappedRow { memory, row, rows })
        });
        Vec::from_iter(wrapped)
    }

    fn of_stage(command: Command, job: &UnitJob, stages: &[UnitJob]) -> Option<Self> {
        let strides = match job.work {
            Work::Load(Load { from: Some(main), to: tiles, .. }) | Work::Store(Store { to: main, from: tiles, .. }) => {
                let (of_loop, configured) = (main.strip_stride as i32 / tiles.dim as i32, main.row_stride as i32);
                // A matrix of one block makes no use of the loop's stride, so there that may be left unset.
                (of_loop != configured && (tiles.rows > tiles.dim || tiles.rows > 1 && of_loop != 0))
                    .then_some(Self::Strides { queue: job.queue(), address: main.address, of_loop, configured })
            }
            Work::Load(_) | Work::Pool(_) | Work::Copy(_) | Work::Pair(_) | Work::Product(_) => None,
            Work::LoadImage(_) | Work::StoreImage(_) | Work::Convolution(_) | Work::Inspect(_) => None,
        };
        strides.or(match job.work {
            Work::Store(Store { readout, .. }) | Work::Copy(LocalCopy { readout, .. }) => {
                let is_asked = command.get(ACTIVATION) == ACTIVATION_RELU.into();
                (is_asked && matches!(readout, Readout::Element { relu: false, .. })).then_some(Self::Activation)
            }
            Work::Product(product) => {
                // A program may lay out the blocks of an operand that the loop does not load as it likes.
                let is_loaded = |operand: Blocks| {
                    let place = (Memory::Scratchpad, operand.whole.first);
                    stages
                        .iter()
                        .any(|it| matches!(it.work, Work::Load(Load { to, .. }) if (to.memory, to.first) == place))
                };
                let disagrees = |(_, flag, operand): &(char, Field, Blocks)| {
                    let has_no_order = operand.counts() == (1, 1) && operand.whole.rows == operand.whole.columns;
                    command.flag(*flag) != operand.whole.transposed
                        && (command.flag(*flag) || !has_no_order)
                        && is_loaded(*operand)
                };
                let operands = [('A', TRANSPOSE_A, product.a), ('B', TRANSPOSE_B, product.b)];
                operands.into_iter().find(disagrees).map(|it| Self::Transpose(it.0))
            }
            Work::Load(_) | Work::Pool(_) | Work::Pair(_) => None,
            Work::LoadImage(_) | Work::StoreImage(_) | Work::Convolution(_) | Work::Inspect(_) => None,
        })
    }

    /// The address in main memory that it concerns, or 0.
    pub fn address(self) -> u32 {
        if let Self::Strides { address, .. } = self { address } else { 0 }
    }

    /// What is wrong, with `place` as the name of [`Self::address`].
    pub fn describe(self, place: &str) -> String {
        match self {
            Self::WrappedRow { memory, row, rows } => {
                let (memory, last, used) = (memory.name(), rows - 1, row % rows);
                format!("{memory} row {row} is past the last, {last}, so the unit uses row {used}")
            }
            Self::Strides { queue, of_loop, configured, .. } => format!(
                "the rows of the tile at {place} are {of_loop} bytes apart by the loop's stride, but {configured} by the \
                 {} configuration",
                if queue == Queue::Load { "load" } else { "store" }
            ),
            Self::Transpose(name) => format!("the loop and the execute configuration disagree on transposing {name}"),
            Self::Activation => "the loop asks for ReLU, but the store configuration applies none".into(),
        }
    }

    /// What to do about it.
    pub fn fix(self) -> String {
        match self {
            Self::WrappedRow { memory, .. } => {
                format!("give the {} address in rows, not in bytes or elements", memory.name())
            }
            Self::Strides { queue, .. } => format!(
                "give both the same stride, the loop in elements and `gemmini_config_{}` in bytes, and check that it \
                 fits its field",
                if queue == Queue::Load { "ld" } else { "st" }
            ),
            Self::Transpose(_) => "give the loop and `gemmini_extended_config_ex` the same transposes".into(),
            Self::Activation => "give `gemmini_extended_config_st` the activation too".into(),
        }
    }
}
