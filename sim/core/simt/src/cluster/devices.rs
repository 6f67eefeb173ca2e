//! The memory map beyond main memory: shared memory, the print buffer, the unit's registers, the console, the exit
//! status and the counters' area.

use warpmesh_engine::RegisterWrite;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};
use warpmesh_isa::map::{
    CONSOLE, CONSOLE_BYTES, COUNTER_DUMP, COUNTER_DUMP_BYTES, EXIT_STATUS, REGISTERS_BYTES, SHARED_BASE, register,
};

use super::execute::Issue;
use super::port::Load;
use crate::lanes::{Mask, lowest, those};
use crate::riscv::{Op, Width};
use crate::{Access, Fault, FaultKind, Stall};

const READABLE: [u32; 6] =
    [register::BUSY, register::OCCUPANCY, register::STATUS, register::ERROR, register::ERROR_INDEX, register::IDENTITY];
const WRITABLE: [u32; 8] = [
    register::INST,
    register::RS1_LOW,
    register::RS1_HIGH,
    register::RS2_LOW,
    register::RS2_HIGH,
    register::CISC,
    register::ERROR,
    register::INTERRUPTS,
];

/// Where an access outside main memory goes, with its offset there.
pub enum Place {
    Shared(u32),
    PrintBuffer(usize),
    Register(u32),
    Console,
    ExitStatus,
    CounterDump,
}

impl Issue<'_> {
    /// Serves the lowest of `lanes`, and any that read a register with it. Returns those, and what their value waits
    /// for.
    pub fn load_beyond_main(&mut self, lanes: Mask, width: Width) -> Result<(Mask, Stall), Box<Fault>> {
        let (rd, lane) = (self.it().rd, lowest(lanes));
        match self.place(lane, width)? {
            Place::Shared(offset) => {
                self.common.journal.traffic.shared_read += u64::from(width.bytes());
                self.common.port.load(self.warp.index, lane, offset, Load { rd, width, amo: None }, 0);
            }
            Place::PrintBuffer(offset) => {
                let bytes = &self.common.print_buffer[offset..offset + width.bytes() as usize];
                let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
                self.warp.registers.set(rd, lane, width.extend(value) as u32);
            }
            Place::Register(offset) if READABLE.contains(&offset) => {
                let address = self.address(lane);
                let together = those(lanes, |other| self.address(other) == address);
                self.common.port.read_register(self.warp, together, offset, rd);
                return Ok((together, Stall::UnitRead));
            }
            Place::Register(_) => {
                return Err(self.refused(lane, width, "this register of the matrix unit is write-only"));
            }
            Place::CounterDump => return Err(self.refused(lane, width, "the counters' area is write-only")),
            Place::Console => return Err(self.refused(lane, width, "the console is write-only")),
            Place::ExitStatus => return Err(self.refused(lane, width, "the exit status is write-only")),
        }
        Ok((1 << lane, Stall::SharedMemory))
    }

    pub fn store_beyond_main(&mut self, lane: usize, width: Width, value: u32) -> Result<(), Box<Fault>> {
        match self.place(lane, width)? {
            Place::Shared(offset) => {
                self.common.journal.traffic.shared_written += u64::from(width.bytes());
                self.common.port.store(self.warp.index, offset, width, value);
            }
            Place::PrintBuffer(offset) => self.print(offset, &value.to_le_bytes()[..width.bytes() as usize]),
            Place::Register(offset) if WRITABLE.contains(&offset) => {
                self.common.port.write_register(self.warp, lane, RegisterWrite { offset, value });
            }
            Place::Register(_) => {
                return Err(self.refused(lane, width, "this register of the matrix unit is read-only"));
            }
            Place::Console => self.common.journal.put_character(self.thread(lane), value as u8),
            Place::ExitStatus if self.common.journal.exit_status == 0 => self.common.journal.exit_status = value as i32,
            Place::ExitStatus => {}
            Place::CounterDump => self.core.counter_words = self.core.counter_words.wrapping_add(1),
        }
        Ok(())
    }

    /// Stores to the print buffer. A NUL sends the string that it ends to the console.
    fn print(&mut self, offset: usize, bytes: &[u8]) {
        let buffer = &mut self.common.print_buffer;
        buffer[offset..offset + bytes.len()].copy_from_slice(bytes);
        if let Some(nul) = bytes.iter().position(|&byte| byte == 0) {
            self.common.journal.console.extend(buffer[..offset + nul].rsplit(|&byte| byte == 0).next().unwrap_or(&[]));
        }
    }

    /// Decodes a lane's address, which is not that of an aligned access to main memory.
    #[inline(always)]
    pub fn place(&self, lane: usize, width: Width) -> Result<Place, Box<Fault>> {
        let (address, config) = (self.address(lane), &self.common.config);
        let moved = config.console_offset();
        let within = |base: u32, bytes: u32| Some(address.wrapping_sub(base)).filter(|&offset| offset < bytes);
        if !address.is_multiple_of(width.bytes()) {
            return Err(self.warp.fault(FaultKind::Misaligned(self.access(lane, width)), 1 << lane));
        }
        if self.warp.member.is_some() && within(CONSOLE + moved, CONSOLE_BYTES).is_none() {
            return self.place_in_group(lane, width);
        }
        if let Some(offset) = within(SHARED_BASE, config.scratchpad_bytes()) {
            return Ok(Place::Shared(offset));
        }
        let is_word = width.bytes() == 4;
        let place = if let Some(offset) = within(config.registers_base(), REGISTERS_BYTES) {
            match offset {
                _ if !is_word => Err("the matrix unit's registers take only 4-byte accesses"),
                _ if READABLE.contains(&offset) || WRITABLE.contains(&offset) => Ok(Place::Register(offset)),
                _ => Err("the matrix unit has no register there"),
            }
        } else if let Some(offset) = within(config.shared_end(), self.common.print_buffer.len() as u32) {
            Ok(Place::PrintBuffer(offset as usize))
        } else if is_word && self.is_counter_dump(address.wrapping_sub(moved)) {
            Ok(Place::CounterDump)
        } else if within(CONSOLE + moved, CONSOLE_BYTES).is_some() {
            Ok(Place::Console)
        } else if within(EXIT_STATUS + moved, 4).is_some() {
            if is_word { Ok(Place::ExitStatus) } else { Err("the exit status takes only 4-byte stores") }
        } else {
            return Err(self.warp.fault(FaultKind::Unmapped(self.access(lane, width)), 1 << lane));
        };
        let is_plain = matches!(self.it().op, Op::Load(_) | Op::Store(_));
        (if is_plain { place } else { Err("atomics work only in main and shared memory") })
            .map_err(|rule| self.refused(lane, width, rule))
    }

    /// Whether a word's usual address is in the counters' area. With sixteen cores or more, the exit status is in one
    /// core's share, and is a counter only while that core is part of the way through them.
    fn is_counter_dump(&self, address: u32) -> bool {
        let (config, core) = (&self.common.config, address.wrapping_sub(COUNTER_DUMP) / COUNTER_DUMP_BYTES);
        let is_dumping = core == self.warp.core && !self.core.counter_words.is_multiple_of(COUNTER_DUMP_BYTES / 4);
        core < config.clusters * config.cores && (address != EXIT_STATUS || is_dumping)
    }

    /// Besides main memory and the console, a work-group has only its own part of shared memory.
    #[inline(always)]
    fn place_in_group(&self, lane: usize, width: Width) -> Result<Place, Box<Fault>> {
        let (address, window) = (self.address(lane), self.warp.window);
        if address.wrapping_sub(window.shared) < window.bytes.saturating_sub(width.bytes() - 1) {
            return Ok(Place::Shared(address - SHARED_BASE));
        }
        let (access, config) = (self.access(lane, width), &self.common.config);
        let kind = match address {
            _ if is_in_window(address) || (SHARED_BASE..config.shared_end()).contains(&address) => {
                FaultKind::OutsideLocal(access, window.start, window.bytes)
            }
            _ if address.wrapping_sub(config.registers_base()) < REGISTERS_BYTES => {
                FaultKind::NotInGroup("the matrix unit")
            }
            _ => FaultKind::Unmapped(access),
        };
        Err(self.warp.fault(kind, 1 << lane))
    }

    fn access(&self, lane: usize, width: Width) -> Access {
        Access::new(self.it().op, self.address_as_given(lane).into(), width)
    }

    #[cold]
    fn refused(&self, lane: usize, width: Width, rule: &'static str) -> Box<Fault> {
        self.warp.fault(FaultKind::Refused(self.access(lane, width), rule), 1 << lane)
    }
}

/// Under work-groups nothing stores to the main memory behind the local window. So that has no page, and the vector
/// code for loads declines it with no test of its own.
#[inline(always)]
pub fn is_in_window(address: u32) -> bool {
    address.wrapping_sub(LOCAL_WINDOW) < LOCAL_WINDOW_BYTES
}
