//! The numbers of the standard CSRs.

pub const SATP: u32 = 0x180;
pub const MSTATUS: u32 = 0x300;
pub const MISA: u32 = 0x301;
pub const MEDELEG: u32 = 0x302;
pub const MIDELEG: u32 = 0x303;
pub const MIE: u32 = 0x304;
pub const MTVEC: u32 = 0x305;
pub const MCOUNTEREN: u32 = 0x306;
pub const MENVCFG: u32 = 0x30A;
pub const MCOUNTINHIBIT: u32 = 0x320;
pub const MHPMEVENT3: u32 = 0x323;
pub const MHPMEVENT31: u32 = 0x33F;
pub const MSCRATCH: u32 = 0x340;
pub const MEPC: u32 = 0x341;
pub const MCAUSE: u32 = 0x342;
pub const MTVAL: u32 = 0x343;
pub const MIP: u32 = 0x344;
pub const PMPCFG0: u32 = 0x3A0;
pub const PMPADDR0: u32 = 0x3B0;
pub const PMPADDR63: u32 = 0x3EF;
pub const MNSTATUS: u32 = 0x744;
pub const MCYCLE: u32 = 0xB00;
pub const MINSTRET: u32 = 0xB02;
pub const CYCLE: u32 = 0xC00;
pub const TIME: u32 = 0xC01;
pub const INSTRET: u32 = 0xC02;
pub const MVENDORID: u32 = 0xF11;
pub const MIMPID: u32 = 0xF13;
pub const MHARTID: u32 = 0xF14;
pub const MCONFIGPTR: u32 = 0xF15;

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
        MCYCLE | CYCLE | TIME => Some(Counter::Cycle),
        MINSTRET | INSTRET => Some(Counter::Retired),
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
