//! Commands as they reach the unit.

use std::fmt;

use crate::Field;
use crate::fields::operand;

macro_rules! opcodes {
    ($($number:literal $variant:ident $name:literal,)*) => {
        /// A command number: `funct7` of the RoCC instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode {
            $(#[doc = concat!("`", $name, "`")] $variant = $number,)*
        }

        impl Opcode {
            /// Every command, in order of number.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The command with this number.
            pub const fn from_number(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name that follows `k_` in `gemmini.h`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

opcodes! {
    0 Config "CONFIG",
    1 Mvin2 "MVIN2",
    2 Mvin "MVIN",
    3 Mvout "MVOUT",
    4 ComputePreloaded "COMPUTE_PRELOADED",
    5 ComputeAccumulated "COMPUTE_ACCUMULATE",
    6 Preload "PRELOAD",
    7 Flush "FLUSH",
    8 LoopWs "LOOP_WS",
    9 LoopBounds "LOOP_WS_CONFIG_BOUNDS",
    10 LoopAddressesAb "LOOP_WS_CONFIG_ADDRS_AB",
    11 LoopAddressesDc "LOOP_WS_CONFIG_ADDRS_DC",
    12 LoopStridesAb "LOOP_WS_CONFIG_STRIDES_AB",
    13 LoopStridesDc "LOOP_WS_CONFIG_STRIDES_DC",
    14 Mvin3 "MVIN3",
    15 LoopConv "LOOP_CONV_WS",
    16 LoopConvConfig1 "LOOP_CONV_WS_CONFIG_1",
    17 LoopConvConfig2 "LOOP_CONV_WS_CONFIG_2",
    18 LoopConvConfig3 "LOOP_CONV_WS_CONFIG_3",
    19 LoopConvConfig4 "LOOP_CONV_WS_CONFIG_4",
    20 LoopConvConfig5 "LOOP_CONV_WS_CONFIG_5",
    21 LoopConvConfig6 "LOOP_CONV_WS_CONFIG_6",
    22 ClockGate "CLKGATE_EN",
    23 MvoutSpad "MVOUT_SPAD",
    24 LoopSpadAb "LOOP_WS_CONFIG_SPAD_AB",
    25 LoopSpadC "LOOP_WS_CONFIG_SPAD_C",
    32 ConfigColumns "CONFIG_COLUMNS",
    33 SetColumnScales "SET_COLUMN_SCALES",
    126 Counter "COUNTER",
}

/// What a CONFIG command configures: the value of [`crate::fields::config::KIND`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigKind {
    /// The array.
    Execute = 0,
    /// A load state.
    Load = 1,
    /// The store engine.
    Store = 2,
    /// Normalisation.
    Normalize = 3,
}

impl ConfigKind {
    /// Every kind, in order of value.
    pub const ALL: [Self; 4] = [Self::Execute, Self::Load, Self::Store, Self::Normalize];
}

/// One command, not yet checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// The command number, which need not be a known [`Opcode`].
    pub number: u8,
    /// First operand.
    pub rs1: u64,
    /// Second operand.
    pub rs2: u64,
}

impl Command {
    /// A command whose operands hold the given fields and zeros elsewhere.
    pub fn new(opcode: Opcode, fields: &[(Field, u64)]) -> Self {
        Self::from_operands(opcode as u8, fields.iter().fold(0, |word, (field, value)| word | field.put(*value)))
    }

    /// A command from both operands as one word.
    pub fn from_operands(number: u8, operands: u128) -> Self {
        Self { number, rs1: operand::RS1.get(operands), rs2: operand::RS2.get(operands) }
    }

    /// The opcode, if the number is a known one.
    pub const fn opcode(&self) -> Option<Opcode> {
        Opcode::from_number(self.number)
    }

    /// Both operands as one word.
    pub const fn operands(&self) -> u128 {
        operand::RS1.put(self.rs1) | operand::RS2.put(self.rs2)
    }

    /// The value of a field of the operands.
    pub fn get(&self, field: Field) -> u64 {
        field.get(self.operands())
    }

    /// Whether a field of the operands is non-zero.
    pub fn flag(&self, field: Field) -> bool {
        field.is_set(self.operands())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.opcode() {
            Some(opcode) => f.write_str(opcode.name())?,
            None => write!(f, "command {}", self.number)?,
        }
        write!(f, "({:#x}, {:#x})", self.rs1, self.rs2)
    }
}
