//! Loads, stores and atomics, and the memory map that they see. Lanes take their turns in ascending order.

use warpmesh_engine::{MainMemory, RegisterWrite};
use warpmesh_isa::map::{CONSOLE, CONSOLE_BYTES, EXIT_STATUS, RAM_BASE, REGISTERS_BYTES, SHARED_BASE, register};

use super::issue::Issue;
use super::port::Load;
use super::reservations::Reservations;
use super::timing::{Coalesced, L1};
use super::warp::Warp;
use crate::lanes::{Mask, each};
use crate::riscv::{Op, Width, memory};
use crate::stall::{Stall, Until};
use crate::{Access, Fault, FaultKind};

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
enum Place {
    Shared(u32),
    PrintBuffer(usize),
    Register(u32),
    Console,
    ExitStatus,
}

/// What one instruction has touched so far.
#[derive(Default)]
struct Touched {
    main: Coalesced,
    /// What a result from outside main memory waits for, if a lane went there.
    beyond_main: Option<Stall>,
}

impl Issue<'_> {
    /// Returns when the value has arrived, as far as is known now.
    #[inline(always)]
    pub fn load(&mut self, width: Width) -> Result<Until, Box<Fault>> {
        let (main, others) = if width == Width::I32 { self.words_in_main::<false>() } else { self.nothing_yet() };
        self.common.journal.traffic.main_read += 4 * u64::from(self.warp.flow.group_size - others.count_ones());
        let mut touched = Touched { main, beyond_main: None };
        each(others).try_for_each(|lane| self.load_lane(lane, width, &mut touched))?;
        Ok(self.finish(&touched))
    }

    #[inline(always)]
    pub fn store(&mut self, width: Width) -> Result<Until, Box<Fault>> {
        let (main, others) = if width == Width::I32 { self.words_in_main::<true>() } else { self.nothing_yet() };
        self.common.journal.traffic.main_written += 4 * u64::from(self.warp.flow.group_size - others.count_ones());
        let mut touched = Touched { main, beyond_main: None };
        each(others).try_for_each(|lane| self.store_lane(lane, width, &mut touched))?;
        Ok(self.finish(&touched))
    }

    fn nothing_yet(&self) -> (Coalesced, Mask) {
        (Coalesced::default(), self.warp.flow.group)
    }

    /// A tight loop for the commonest access of all. Returns what it touched, and the lanes that go elsewhere.
    #[inline(always)]
    fn words_in_main<const IS_STORE: bool>(&mut self) -> (Coalesced, Mask) {
        #[inline(never)]
        fn run<const IS_STORE: bool>(
            warp: &mut Warp,
            memory: &mut MainMemory,
            l1: &mut L1,
            reservations: &mut Reservations,
            now: u64,
        ) -> (Coalesced, Mask) {
            let (it, mut main) = (warp.next.it, Coalesced::default());
            let others = warp.registers.try_each(
                &it,
                warp.flow.group,
                #[inline(always)]
                |base, value| {
                    let address = Some(base.wrapping_add_signed(it.immediate)).filter(|&it| is_main(it, Width::I32))?;
                    l1.touch(address, IS_STORE, now, &mut main);
                    if IS_STORE {
                        reservations.note_store(address);
                        memory.store(address, value.to_le_bytes()).ok().map(|()| 0)
                    } else {
                        memory.load(address).ok().map(u32::from_le_bytes)
                    }
                },
            );
            (main, others)
        }
        // Separate arguments tell the compiler that these do not overlap.
        run::<IS_STORE>(self.warp, self.memory, &mut self.core.l1, &mut self.common.reservations, self.now)
    }

    /// `lr.w`, `sc.w` and the AMOs. Shared memory keeps the order of issue, so reservations are settled at issue too.
    pub fn atomic(&mut self) -> Result<Until, Box<Fault>> {
        let (it, width) = (*self.it(), Width::I32);
        let mut touched = Touched::default();
        self.common.changes += 1;
        self.common.succeeded = 0;
        for lane in each(self.warp.flow.group) {
            let (address, thread) = (self.address(lane), self.index * self.common.config.lanes as usize + lane);
            let place = (!is_main(address, width)).then(|| self.place(lane, width)).transpose()?;
            match it.op {
                Op::Amo(op, _) => {
                    let operand = self.warp.registers.get(it.rs2, lane);
                    self.common.reservations.note_store(address);
                    if let Some(Place::Shared(offset)) = place {
                        self.common.journal.traffic.shared_read += 4;
                        self.common.journal.traffic.shared_written += 4;
                        self.common.port.load(
                            self.index,
                            lane,
                            offset,
                            Load { rd: it.rd, width, amo: Some(op) },
                            operand,
                        );
                        touched.beyond_main = Some(Stall::SharedMemory);
                    } else {
                        self.memory.order();
                        self.common.journal.traffic.main_read += 4;
                        self.common.journal.traffic.main_written += 4;
                        let old = memory::load(self.memory, address, width).expect(IN_MAIN);
                        memory::store(self.memory, address, width, op.apply(width, old, operand.into()))
                            .expect(IN_MAIN);
                        self.warp.registers.set(it.rd, lane, old as u32);
                        self.core.l1.touch(address, false, self.now, &mut touched.main);
                    }
                }
                Op::LoadReserved(_) => {
                    let stamp = self.stamp(address);
                    self.common.reservations.reserve(thread, address, stamp);
                    self.load_lane(lane, width, &mut touched)?;
                }
                _ => {
                    let stamp = self.stamp(address);
                    let is_held = self.common.reservations.redeem(thread, address, stamp);
                    if is_held {
                        self.common.succeeded |= 1 << lane;
                        self.store_lane(lane, width, &mut touched)?;
                    }
                    self.warp.registers.set(it.rd, lane, (!is_held).into());
                }
            }
        }
        Ok(self.finish(&touched))
    }

    /// Other clusters cannot reach this one's shared memory.
    fn stamp(&mut self, address: u32) -> u64 {
        if address < SHARED_BASE { self.memory.stamp(address) } else { 0 }
    }

    #[inline(always)]
    fn address(&self, lane: usize) -> u32 {
        self.warp.registers.get(self.it().rs1, lane).wrapping_add_signed(self.it().immediate)
    }

    fn load_lane(&mut self, lane: usize, width: Width, touched: &mut Touched) -> Result<(), Box<Fault>> {
        let address = self.address(lane);
        if !is_main(address, width) {
            touched.beyond_main = Some(self.load_beyond_main(lane, width)?);
            return Ok(());
        }
        self.common.journal.traffic.main_read += u64::from(width.bytes());
        self.warp.registers.set(self.it().rd, lane, memory::load(self.memory, address, width).expect(IN_MAIN) as u32);
        self.core.l1.touch(address, false, self.now, &mut touched.main);
        Ok(())
    }

    fn store_lane(&mut self, lane: usize, width: Width, touched: &mut Touched) -> Result<(), Box<Fault>> {
        let (address, value) = (self.address(lane), self.warp.registers.get(self.it().rs2, lane));
        self.common.reservations.note_store(address);
        if !is_main(address, width) {
            touched.beyond_main = Some(Stall::SharedMemory);
            self.common.changes += 1;
            return self.store_beyond_main(lane, width, value);
        }
        self.common.journal.traffic.main_written += u64::from(width.bytes());
        memory::store(self.memory, address, width, value.into()).expect(IN_MAIN);
        self.core.l1.touch(address, true, self.now, &mut touched.main);
        Ok(())
    }

    /// Sends the instruction's shared-memory transfers on their way, and returns when it will have ended.
    #[inline(always)]
    fn finish(&mut self, touched: &Touched) -> Until {
        let done = touched.main.done().max(self.now + 1);
        self.core.drained = self.core.drained.max(done);
        let done = Until::new(done, Stall::MainMemory);
        let Some(cause) = touched.beyond_main else { return done };
        let (lines, last) = self.common.port.submit(self.warp).unwrap_or((1, self.core.last_transfer));
        self.core.last_transfer = last;
        done.max(Until::new(self.now + u64::from(self.common.config.timing.shared_latency) + lines - 1, cause))
    }

    fn load_beyond_main(&mut self, lane: usize, width: Width) -> Result<Stall, Box<Fault>> {
        let rd = self.it().rd;
        match self.place(lane, width)? {
            Place::Shared(offset) => {
                self.common.journal.traffic.shared_read += u64::from(width.bytes());
                self.common.port.load(self.index, lane, offset, Load { rd, width, amo: None }, 0);
            }
            Place::PrintBuffer(offset) => {
                let bytes = &self.common.print_buffer[offset..offset + width.bytes() as usize];
                let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
                self.warp.registers.set(rd, lane, width.extend(value) as u32);
            }
            Place::Register(offset) if READABLE.contains(&offset) => {
                self.common.port.read_register(self.index, self.warp, 1 << lane, offset, rd);
                return Ok(Stall::UnitRead);
            }
            Place::Register(_) => {
                return Err(self.refused(lane, width, "this register of the matrix unit is write-only"));
            }
            Place::Console => return Err(self.refused(lane, width, "the console is write-only")),
            Place::ExitStatus => return Err(self.refused(lane, width, "the exit status is write-only")),
        }
        Ok(Stall::SharedMemory)
    }

    fn store_beyond_main(&mut self, lane: usize, width: Width, value: u32) -> Result<(), Box<Fault>> {
        match self.place(lane, width)? {
            Place::Shared(offset) => {
                self.common.journal.traffic.shared_written += u64::from(width.bytes());
                self.common.port.store(self.index, offset, width, value);
            }
            Place::PrintBuffer(offset) => self.print(offset, &value.to_le_bytes()[..width.bytes() as usize]),
            Place::Register(offset) if WRITABLE.contains(&offset) => {
                self.common.port.write_register(self.index, self.warp, lane, RegisterWrite { offset, value });
            }
            Place::Register(_) => {
                return Err(self.refused(lane, width, "this register of the matrix unit is read-only"));
            }
            Place::Console => self.common.journal.put_character(self.thread(lane), value as u8),
            Place::ExitStatus if self.common.journal.exit_status == 0 => self.common.journal.exit_status = value as i32,
            Place::ExitStatus => {}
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

    /// Decodes the address of a lane that [`is_main`] turned down.
    #[inline(always)]
    fn place(&self, lane: usize, width: Width) -> Result<Place, Box<Fault>> {
        let (address, config) = (self.address(lane), &self.common.config);
        let within = |base: u32, bytes: u32| Some(address.wrapping_sub(base)).filter(|&offset| offset < bytes);
        if !address.is_multiple_of(width.bytes()) {
            return Err(self.warp.fault(FaultKind::Misaligned(self.access(lane, width)), 1 << lane));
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
        } else if within(CONSOLE, CONSOLE_BYTES).is_some() {
            Ok(Place::Console)
        } else if within(EXIT_STATUS, 4).is_some() {
            if is_word { Ok(Place::ExitStatus) } else { Err("the exit status takes only 4-byte stores") }
        } else {
            return Err(self.warp.fault(FaultKind::Unmapped(self.access(lane, width)), 1 << lane));
        };
        let is_plain = matches!(self.it().op, Op::Load(_) | Op::Store(_));
        (if is_plain { place } else { Err("atomics work only in main and shared memory") })
            .map_err(|rule| self.refused(lane, width, rule))
    }

    fn access(&self, lane: usize, width: Width) -> Access {
        Access::new(self.it().op, self.address(lane).into(), width)
    }

    #[cold]
    fn refused(&self, lane: usize, width: Width, rule: &'static str) -> Box<Fault> {
        self.warp.fault(FaultKind::Refused(self.access(lane, width), rule), 1 << lane)
    }
}

const IN_MAIN: &str = "the address was checked";

/// Whether an access is aligned and in main memory.
#[inline(always)]
fn is_main(address: u32, width: Width) -> bool {
    (RAM_BASE..SHARED_BASE).contains(&address) && address & (width.bytes() - 1) == 0
}
