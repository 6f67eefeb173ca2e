//! Loads, stores and atomics. Lanes take their turns in ascending order.

use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use super::Core;
use super::devices::{Place, is_in_window};
use super::execute::{Effect, Issue, Outcome};
use super::port::Load;
use super::warp::Warp;
use crate::Fault;
use crate::cache::{Arrival, Coalesced};
use crate::lanes::{Mask, each, lowest};
use crate::riscv::{Op, Width, memory};
use crate::stall::{Stall, Until};

/// What one instruction has touched so far.
#[derive(Default)]
struct Touched {
    main: Coalesced,
    /// What a result from outside main memory waits for, if a lane went there.
    beyond_main: Option<Stall>,
}

impl Core {
    /// When an instruction that was issued `now` is done with main memory, as far as that is known.
    #[inline(always)]
    pub fn end_access(&mut self, lines: Coalesced, now: u64) -> Until {
        let done = self.l1.done(lines, now);
        self.drained = self.drained.max(done);
        Until::new(done.max(lines.slowest.cycle().unwrap_or(0)), Stall::MainMemory)
    }

    /// Follows a warp's access that has retired: it waits for the MSHRs of any new requests, and its result for the
    /// `slowest` line.
    #[inline(never)]
    pub fn await_memory(&mut self, warp: &mut Warp, slowest: Arrival) {
        if std::mem::replace(&mut self.requests, self.l1.queue.issued()) != self.requests {
            warp.scoreboard.block(self.l1.admitted(), Stall::MainMemory);
        }
        if slowest.cycle().is_none() {
            warp.scoreboard.await_load(warp.next.it.rd, slowest);
        }
    }

    /// Writes back what others may need, and returns when the core's accesses will all have ended.
    pub fn write_back(&mut self, now: u64) -> Arrival {
        self.l1.write_back(now);
        self.requests = self.l1.queue.issued();
        self.l1.drained()
    }
}

impl Issue<'_> {
    pub fn load(mut self, width: Width) -> Outcome {
        let (mut touched, mut rest) = (Touched::default(), self.warp.flow.group);
        if self.common.has_fast_paths {
            rest = self.load_blocks(width, &mut touched.main);
        }
        self.load_lanes(rest, width, &mut touched)?;
        self.finish(&touched)
    }

    pub fn store(mut self, width: Width) -> Outcome {
        let (mut touched, mut rest) = (Touched::default(), self.warp.flow.group);
        if self.common.has_fast_paths {
            rest = self.store_blocks(width, &mut touched.main);
        }
        each(rest).try_for_each(|lane| self.store_lane(lane, width, &mut touched))?;
        self.finish(&touched)
    }

    /// `lr.w`, `sc.w` and the AMOs. Shared memory keeps the order of issue, so reservations are settled at issue too.
    pub fn atomic(mut self) -> Outcome {
        let (it, width) = (*self.it(), Width::I32);
        let mut touched = Touched::default();
        self.common.changes += 1;
        self.common.succeeded = 0;
        for lane in each(self.warp.flow.group) {
            let (address, thread) = (self.address(lane), self.warp.index * self.common.config.lanes as usize + lane);
            let place = (!self.is_main(address, width)).then(|| self.place(lane, width)).transpose()?;
            match it.op {
                Op::Amo(op, _) => {
                    let operand = self.warp.registers.get(it.rs2, lane);
                    self.common.reservations.note_store(address);
                    if let Some(Place::Shared(offset)) = place {
                        self.common.journal.traffic.shared_read += 4;
                        self.common.journal.traffic.shared_written += 4;
                        self.common.port.load(
                            self.warp.index,
                            lane,
                            offset,
                            Load { rd: it.rd, width, amo: Some(op) },
                            operand,
                        );
                        touched.beyond_main = Some(Stall::SharedMemory);
                    } else {
                        self.memory.order();
                        self.core.bytes_read += 4;
                        self.common.journal.traffic.main_written += 4;
                        let old = memory::load(self.memory, address, width).expect(IN_MAIN);
                        memory::store(self.memory, address, width, op.apply(width, old, operand.into()))
                            .expect(IN_MAIN);
                        self.warp.registers.set(it.rd, lane, old as u32);
                        self.core.l1.load(address, 4, self.now, &mut touched.main);
                        self.core.l1.store(address, 4, self.now, &mut touched.main);
                    }
                }
                Op::LoadReserved(_) => {
                    let stamp = self.stamp(address);
                    self.common.reservations.reserve(thread, address, stamp);
                    self.load_lanes(1 << lane, width, &mut touched)?;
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
        self.finish(&touched)
    }

    /// Other clusters cannot reach this one's shared memory.
    fn stamp(&mut self, address: u32) -> u64 {
        if address < SHARED_BASE { self.memory.stamp(address) } else { 0 }
    }

    /// Where a lane's access goes.
    #[inline(always)]
    pub fn address(&self, lane: usize) -> u32 {
        self.warp.window.translate(self.address_as_given(lane))
    }

    #[inline(always)]
    pub fn address_as_given(&self, lane: usize) -> u32 {
        self.warp.registers.get(self.it().rs1, lane).wrapping_add_signed(self.it().immediate)
    }

    /// Whether an access is aligned and in main memory.
    #[inline(always)]
    fn is_main(&self, address: u32, width: Width) -> bool {
        let is_hidden = self.common.groups.are_in_use() & is_in_window(address);
        (RAM_BASE..SHARED_BASE).contains(&address) & (address & (width.bytes() - 1) == 0) & !is_hidden
    }

    #[inline(always)]
    fn load_lanes(&mut self, mut lanes: Mask, width: Width, touched: &mut Touched) -> Result<(), Box<Fault>> {
        while lanes != 0 {
            let (lane, address) = (lowest(lanes), self.address(lowest(lanes)));
            if self.is_main(address, width) {
                let value = memory::load(self.memory, address, width).expect(IN_MAIN);
                self.warp.registers.set(self.it().rd, lane, value as u32);
                self.core.bytes_read += u64::from(width.bytes());
                self.core.l1.load(address, width.bytes(), self.now, &mut touched.main);
                lanes &= !(1 << lane);
            } else {
                let (served, cause) = self.load_beyond_main(lanes, width)?;
                touched.beyond_main = Some(cause);
                lanes &= !served;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn store_lane(&mut self, lane: usize, width: Width, touched: &mut Touched) -> Result<(), Box<Fault>> {
        let (address, value) = (self.address(lane), self.warp.registers.get(self.it().rs2, lane));
        self.common.reservations.note_store(address);
        if !self.is_main(address, width) {
            touched.beyond_main = Some(Stall::SharedMemory);
            self.common.changes += 1;
            return self.store_beyond_main(lane, width, value);
        }
        self.common.journal.traffic.main_written += u64::from(width.bytes());
        memory::store(self.memory, address, width, value.into()).expect(IN_MAIN);
        self.core.l1.store(address, width.bytes(), self.now, &mut touched.main);
        Ok(())
    }

    /// Sends the instruction's shared-memory transfers on their way, and notes when it will have ended.
    #[inline(always)]
    fn finish(self, touched: &Touched) -> Outcome {
        let mut done = self.core.end_access(touched.main, self.now);
        if let Some(cause) = touched.beyond_main {
            let (lines, last) = self.common.port.submit(self.warp).unwrap_or((1, self.core.last_transfer));
            self.core.last_transfer = last;
            let answered = self.now + u64::from(self.common.config.timing.shared_latency) + lines - 1;
            done = done.max(Until::new(answered, cause));
        }
        self.warp.retire(done, &self.common.gaps);
        if self.core.requests != self.core.l1.queue.issued() || touched.main.slowest.cycle().is_none() {
            self.core.await_memory(self.warp, touched.main.slowest);
        }
        Ok(Effect::None)
    }
}

const IN_MAIN: &str = "the address was checked";
