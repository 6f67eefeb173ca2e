//! The numbers of the standard CSRs.

pub const SATP: u32 = 0x180;
pub const MSTATUS: u32 = 0x300;
pub const MISA: u32 = 0x301;
pub const MEDELEG: u32 = 0x302;
pub const MIDELEG: u32 = 0x303;
pub const MIE: u32 = 0x304;
pub const MTVEC: u32 = 0x305;
pub const MEPC: u32 = 0x341;
pub const PMPCFG0: u32 = 0x3A0;
pub const PMPADDR0: u32 = 0x3B0;
pub const MNSTATUS: u32 = 0x744;
pub const MVENDORID: u32 = 0xF11;
pub const MIMPID: u32 = 0xF13;
pub const MHARTID: u32 = 0xF14;

/// On RV32, this bit of a counter's number selects its upper half.
pub const HIGH_HALF: u32 = 0x80;

pub enum Counter {
    /// Cycles, which also serve as the time.
    Cycle,
    Retired,
    /// A performance counter, which counts nothing.
    Event,
}

/// The machine or user counter with this number.
pub fn counter(number: u32) -> Option<Counter> {
    match number {
        0xB00 | 0xC00 | 0xC01 => Some(Counter::Cycle),
        0xB02 | 0xC02 => Some(Counter::Retired),
        0xB03..=0xB1F | 0xC03..=0xC1F => Some(Counter::Event),
        _ => None,
    }
}

/// The bits of `misa` for these letters.
pub const fn extensions(letters: &[u8]) -> u32 {
    match letters {
        [] => 0,
        [first, rest @ ..] => 1 << (*first - b'A') | extensions(rest),
    }
}
