//! What each instruction does on the hart.

use warpmesh_engine::MainMemory;
use warpmesh_isa::Command;
use warpmesh_isa::fields::instruction;

use super::trap::Exception;
use super::{Hart, Wait};
use crate::riscv::{FIRST_FLOAT, FloatOp, Instruction, Linkage, Op, Precision, STACK_POINTER, Width, float, memory};
use crate::stall::Stall;
use crate::{Access, CoreEvent, Fault};

impl Hart {
    /// Runs one instruction, or takes the exception that it raises.
    #[inline(always)]
    pub(super) fn step(&mut self, now: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        // Address 0 is as unfetchable as any beyond 32 bits.
        let pc = u32::try_from(self.pc).unwrap_or(0);
        let it = *self.fetcher.fetch(memory, pc);
        if self.unit_is_busy && self.conflicts(&it) {
            self.wait = Some(Wait::Conflict);
            return Ok(());
        }
        self.counts.issue_at_once(now);
        self.latest_pc = pc;
        let is_watched = self.journal.events.is_some();
        match if is_watched { self.execute_watched(&it, now, memory) } else { self.execute(&it, now, memory) } {
            Ok(next) => {
                self.counts.instructions.count(&it, 1);
                if self.htif.is_rung {
                    self.serve_host(memory)?;
                }
                if self.wait.is_none() {
                    self.pc = next;
                }
                Ok(())
            }
            Err(exception) => self.trap(exception, memory),
        }
    }

    /// [`Self::execute`], with its events.
    #[inline(never)]
    fn execute_watched(&mut self, it: &Instruction, now: u64, memory: &mut MainMemory) -> Result<u64, Exception> {
        let (site, address, value) = (self.site(), self.address(it), self.get(it.rs2) as u32);
        self.journal.record_if(|detail| detail.issues, || CoreEvent::Issue { core: 0, warp: 0, pc: site.pc, lanes: 1 });
        let is_reserved = self.reservation == Some(address);
        let next = self.execute(it, now, memory)?;
        if let Some(event) = CoreEvent::linkage([0, 0, site.pc, 1], it) {
            self.journal.record_if(|detail| detail.calls, || event);
        }
        if let Some(event) = CoreEvent::access(site, it, [address as u32; _], &[value; _], is_reserved.into()) {
            self.journal.record_order(|| event);
        }
        if let Some(event) = CoreEvent::compute([0, 0, site.pc, 1], it, || [self.get(it.rd) as u32; _]) {
            self.journal.record_if(|detail| detail.arithmetic, || event);
        }
        if it.rd == STACK_POINTER {
            let values = [self.get(STACK_POINTER) as u32; _];
            self.journal.record_order(|| CoreEvent::StackPointer { site, values });
        }
        Ok(next)
    }

    fn address(&self, it: &Instruction) -> u64 {
        self.get(it.rs1).wrapping_add_signed(it.immediate.into())
    }

    /// Whether the instruction uses bytes that the unit has not finished with.
    fn conflicts(&self, it: &Instruction) -> bool {
        let (width, is_write) = match it.op {
            Op::Load(width) | Op::LoadReserved(width) => (width, false),
            Op::Store(width) | Op::StoreConditional(width) | Op::Amo(_, width) => (width, true),
            _ => return false,
        };
        let address = self.address(it);
        self.interlock.conflicts(&(address..address.saturating_add(width.bytes().into())), is_write)
    }

    /// Returns the address of the next instruction.
    #[inline(always)]
    fn execute(&mut self, it: &Instruction, now: u64, memory: &mut MainMemory) -> Result<u64, Exception> {
        let (a, b, immediate) = (self.get(it.rs1), self.get(it.rs2), i64::from(it.immediate) as u64);
        let (address, following) = (a.wrapping_add(immediate), self.pc.wrapping_add(it.bytes.into()));
        match it.op {
            Op::Alu(op) => {
                let value = op.on_64(a, b | immediate);
                if it.rd == STACK_POINTER
                    && let Some(stack) = self.stack.filter(|stack| stack.overflows(it, self.get(it.rd), value))
                {
                    return Err(Exception::StackOverflow(stack, value));
                }
                self.set(it.rd, value);
            }
            Op::AluWord(op) => self.set(it.rd, op.on_32(a as u32, (b | immediate) as u32) as i32 as u64),
            Op::Auipc => self.set(it.rd, self.pc.wrapping_add(immediate)),
            Op::Branch(condition) if condition.holds(a as i64, b as i64) => return Ok(self.relative(immediate)),
            Op::Branch(_) => {}
            Op::Jal | Op::Jalr => {
                self.note_linkage(it);
                self.set(it.rd, following);
                return Ok(if it.op == Op::Jal { self.relative(immediate) } else { address & !1 });
            }
            Op::Load(width) if it.rd >= FIRST_FLOAT => {
                self.csrs.use_float()?;
                let value = self.load(memory, it.op, address, width, now)?;
                self.set(it.rd, if width == Width::I32 { value | Precision::Single.boxing() } else { value });
            }
            Op::Load(width) => {
                let value = self.load(memory, it.op, address, width, now)?;
                self.set(it.rd, value);
            }
            Op::Store(width) => {
                if it.rs2 >= FIRST_FLOAT {
                    self.csrs.check_float()?;
                }
                self.store(memory, it.op, address, width, b, now)?;
            }
            Op::LoadReserved(width) => {
                let value = self.load(memory, it.op, address, width, now)?;
                self.set(it.rd, value);
                self.reservation = Some(address);
            }
            Op::StoreConditional(width) => {
                // Even one that fails needs a good address.
                read(memory, it.op, address, width)?;
                let is_held = self.reservation.take() == Some(address);
                if is_held {
                    self.store(memory, it.op, address, width, b, now)?;
                }
                self.set(it.rd, (!is_held).into());
            }
            Op::Amo(op, width) => {
                let old = self.load(memory, it.op, address, width, now)?;
                self.store(memory, it.op, address, width, op.apply(width, old, b), now)?;
                self.set(it.rd, old);
            }
            Op::Float(op, precision) => self.float(it, op, precision)?,
            Op::Csr(op, constant) => self.csr(it, op, constant, now)?,
            Op::Rocc => {
                let command = Command { number: instruction::OPCODE.get(it.immediate as u32) as u8, rs1: a, rs2: b };
                self.wait = Some(Wait::Command { command, rd: it.rd });
            }
            Op::Fence => {
                self.l1.write_back(now);
                self.blocked = Some((self.l1.drained(), Stall::Fence));
                if self.unit_is_busy { self.wait = Some(Wait::Fence(*it)) } else { self.end_fence(it) }
            }
            Op::FenceI => {}
            Op::Mark(mark) => self.journal.mark(mark, [0, 0, 1, 1, a as u32], now),
            Op::Mret if !self.csrs.is_user => return Ok(self.return_from_trap()),
            Op::SfenceVma if !self.csrs.is_user => {}
            Op::Wfi => self.wait = Some(Wait::Forever),
            Op::Ecall => return Err(Exception::Ecall),
            Op::Ebreak => return Err(Exception::Breakpoint),
            Op::Unfetchable => return Err(Exception::Unfetchable),
            _ => return Err(Exception::Illegal),
        }
        Ok(following)
    }

    /// The target of a jump. An instruction that jumps to itself will do so for ever.
    #[inline(always)]
    fn relative(&mut self, offset: u64) -> u64 {
        if offset == 0 {
            self.wait = Some(Wait::Forever);
        }
        self.pc.wrapping_add(offset)
    }

    #[inline(always)]
    fn note_linkage(&mut self, it: &Instruction) {
        match it.linkage() {
            Linkage::Call => {
                self.calls.note(self.depth, self.pc as u32);
                self.depth = self.depth.wrapping_add(1);
            }
            Linkage::Return => self.depth = self.depth.wrapping_sub(1).max(0),
            Linkage::Jump => {}
        }
    }

    #[inline(always)]
    fn load(&mut self, memory: &MainMemory, op: Op, address: u64, width: Width, now: u64) -> Result<u64, Exception> {
        let value = read(memory, op, address, width)?;
        self.journal.traffic.main_read += u64::from(width.bytes());
        self.access(address as u32, width.bytes(), false, now);
        Ok(value)
    }

    #[inline(always)]
    fn store(
        &mut self,
        memory: &mut MainMemory,
        op: Op,
        address: u64,
        width: Width,
        value: u64,
        now: u64,
    ) -> Result<(), Exception> {
        let narrow = checked(op, address, width)?;
        memory::store(memory, narrow, width, value)
            .map_err(|_| Exception::Unmapped(Access::new(op, address, width)))?;
        self.journal.traffic.main_written += u64::from(width.bytes());
        self.access(narrow, width.bytes(), true, now);
        self.htif.note_store(narrow);
        Ok(())
    }

    fn float(&mut self, it: &Instruction, op: FloatOp, precision: Precision) -> Result<(), Exception> {
        self.csrs.use_float()?;
        let round = float::rounding(it.rounding, self.csrs.fcsr).ok_or(Exception::Illegal)?;
        let (value, flags) = float::execute(op, precision, [it.rs1, it.rs2, it.rs3].map(|it| self.get(it)), round);
        self.csrs.fcsr |= flags;
        self.set(it.rd, value);
        Ok(())
    }
}

#[inline(always)]
fn read(memory: &MainMemory, op: Op, address: u64, width: Width) -> Result<u64, Exception> {
    memory::load(memory, checked(op, address, width)?, width)
        .map_err(|_| Exception::Unmapped(Access::new(op, address, width)))
}

/// An aligned address that fits in 32 bits.
#[inline(always)]
fn checked(op: Op, address: u64, width: Width) -> Result<u32, Exception> {
    if address & u64::from(width.bytes() - 1) != 0 {
        return Err(Exception::Misaligned(Access::new(op, address, width)));
    }
    address.try_into().map_err(|_| Exception::Unmapped(Access::new(op, address, width)))
}
