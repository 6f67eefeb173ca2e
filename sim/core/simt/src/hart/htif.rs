//! HTIF, the two words in memory through which a program talks to its host.
//!
//! The host answers at once whenever a store leaves `tohost` non-zero, and clears it.

use warpmesh_engine::MainMemory;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use super::Hart;
use crate::riscv::{Width, memory};
use crate::{Fault, FaultKind};

/// The top 16 bits of a request that writes its low byte to the console.
const PUT_CHARACTER: u64 = 0x0101;

const WRITE: u64 = 64;
const EXIT: u64 = 93;
const BAD_FILE: i64 = -9;

/// Where a program has its `tohost` and `fromhost`.
#[derive(Clone, Copy, Debug)]
pub struct Htif {
    tohost: u32,
    fromhost: Option<u32>,
    /// The current instruction has stored to `tohost`.
    pub(super) is_rung: bool,
}

impl Htif {
    /// A program that makes no system calls needs no `fromhost`.
    pub fn new(tohost: u32, fromhost: Option<u32>) -> Self {
        Self { tohost, fromhost, is_rung: false }
    }

    #[inline(always)]
    pub(super) fn note_store(&mut self, address: u32) {
        self.is_rung = address.wrapping_sub(self.tohost) < 8;
    }
}

impl Hart {
    #[cold]
    pub(super) fn serve_host(&mut self, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        self.htif.is_rung = false;
        match self.answer(memory) {
            Ok(Some(status)) => self.exit(if status == 0 || status as i32 != 0 { status as i32 } else { 1 }),
            Ok(None) => Ok(()),
            Err(kind) => Err(self.fault(kind)),
        }
    }

    /// Returns the exit status, if the request is to exit.
    fn answer(&mut self, memory: &mut MainMemory) -> Result<Option<u64>, FaultKind> {
        let tohost = self.htif.tohost.into();
        let request = word(memory, tohost)?;
        set_word(memory, tohost, 0)?;
        match request {
            0 => {}
            _ if request >> 48 == PUT_CHARACTER => self.journal.console.push(request as u8),
            _ if request % 2 == 1 => return Ok(Some(request >> 1)),
            block => return self.system_call(block, memory),
        }
        Ok(None)
    }

    fn system_call(&mut self, block: u64, memory: &mut MainMemory) -> Result<Option<u64>, FaultKind> {
        let number = word(memory, block)?;
        let argument = |index: u64| word(memory, block + 8 * index);
        let result = match number {
            EXIT => return argument(1).map(Some),
            WRITE if matches!(argument(1)?, 1 | 2) => {
                let (start, length) = (argument(2)?, argument(3)?);
                self.journal.console.append(&mut text(memory, start, length)?);
                length
            }
            WRITE => BAD_FILE as u64,
            _ => return Err(FaultKind::SystemCall(number)),
        };
        set_word(memory, block, result)?;
        set_word(memory, self.htif.fromhost.ok_or(FaultKind::NoFromHost)?.into(), 1)?;
        Ok(None)
    }
}

/// Both ends are checked first, so that a wild length is refused before anything is allocated.
fn text(memory: &MainMemory, start: u64, length: u64) -> Result<Vec<u8>, FaultKind> {
    let in_main = |address: u64| {
        let narrow = u32::try_from(address).ok().filter(|it| (RAM_BASE..SHARED_BASE).contains(it));
        narrow.ok_or(FaultKind::HostAddress(address))
    };
    let Some(last) = length.checked_sub(1) else { return Ok(Vec::new()) };
    let first = in_main(start)?;
    in_main(start.saturating_add(last))?;
    let mut bytes = vec![0; length as usize];
    memory.read(first, &mut bytes).expect("both ends were checked");
    Ok(bytes)
}

fn word(memory: &MainMemory, address: u64) -> Result<u64, FaultKind> {
    let value = address.try_into().ok().and_then(|it| memory::load(memory, it, Width::U64).ok());
    value.ok_or(FaultKind::HostAddress(address))
}

fn set_word(memory: &mut MainMemory, address: u64, value: u64) -> Result<(), FaultKind> {
    let done = address.try_into().ok().and_then(|it| memory::store(memory, it, Width::U64, value).ok());
    done.ok_or(FaultKind::HostAddress(address))
}
