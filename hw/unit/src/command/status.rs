//! The readable registers.

use rust_hdl::prelude::*;
use warpmesh_hdl::Net;
use warpmesh_isa::fields::{error, interrupts, status};
use warpmesh_isa::map::{host_register, register, signature};
use warpmesh_isa::{Config, Field, Violation};

use crate::control::{Code, Fixed};
use crate::hazard::Tracker;
use crate::job::{Cause, Word};

/// A command that the decoder has just refused.
#[derive(Default, LogicInterface)]
pub struct Refusal {
    /// 0 in a cycle without one.
    pub cause: Signal<In, Cause>,
    pub number: Signal<In, Bits<7>>,
    pub index: Signal<In, Word>,
}

/// A register read. `data` holds the answer from the cycle after `valid` until the next read.
#[derive(Default, LogicInterface)]
pub struct RegisterRead {
    pub valid: Signal<In, Bit>,
    pub offset: Signal<In, Bits<8>>,
    pub data: Signal<Out, Word>,
}

/// The value of each readable register.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Values {
    busy: Word,
    occupancy: Word,
    status: Word,
    error: Word,
    error_index: Word,
    identity: Word,
}

/// One read port: a multiplexer with a register behind it.
#[derive(Default, Documented, LogicBlock)]
struct Reader {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    port: RegisterRead,
    values: Signal<In, Values>,
    /// The answer at any other offset.
    otherwise: Signal<In, Word>,
    answer: DFF<Word>,
}

impl Logic for Reader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, answer);
        self.port.data.next = self.answer.q.val();
        if self.rst.val() {
            self.answer.d.next = 0.into();
        } else if self.port.valid.val() {
            if self.port.offset.val() == register::BUSY.to_bits() {
                self.answer.d.next = self.values.val().busy;
            } else if self.port.offset.val() == register::OCCUPANCY.to_bits() {
                self.answer.d.next = self.values.val().occupancy;
            } else if self.port.offset.val() == register::STATUS.to_bits() {
                self.answer.d.next = self.values.val().status;
            } else if self.port.offset.val() == register::ERROR.to_bits() {
                self.answer.d.next = self.values.val().error;
            } else if self.port.offset.val() == register::ERROR_INDEX.to_bits() {
                self.answer.d.next = self.values.val().error_index;
            } else if self.port.offset.val() == register::IDENTITY.to_bits() {
                self.answer.d.next = self.values.val().identity;
            } else {
                self.answer.d.next = self.otherwise.val();
            }
        }
    }
}

/// Keeps OCCUPANCY, the first error and the interrupt, and answers the cores' and the host's reads, which never wait
/// and take one cycle. `irq` is a register, so it follows its conditions by a cycle.
///
/// A soft reset `clears` OCCUPANCY and the error, but not INTERRUPTS or ERROR_ADDRESS, nor a read that is under way.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Status {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub clears: Signal<In, Bit>,
    pub is_resetting: Signal<In, Bit>,
    pub cores_read: RegisterRead,
    pub host_read: RegisterRead,
    pub write_valid: Signal<In, Bit>,
    pub write_offset: Signal<In, Bits<8>>,
    pub write_data: Signal<In, Word>,
    pub busy: Signal<In, Bit>,
    /// The value of STATUS.
    pub queues: Signal<In, Word>,
    /// Places in the command queue.
    pub free: Signal<In, Word>,
    pub loop_pending: Signal<In, Bit>,
    pub loop_queued: Signal<In, Bit>,
    pub loop_finished: Signal<In, Bit>,
    pub refusal: Refusal,
    pub load_failed: Signal<In, Bit>,
    pub load_address: Signal<In, Word>,
    pub store_failed: Signal<In, Bit>,
    pub store_address: Signal<In, Word>,
    pub error: Signal<Out, Bit>,
    pub irq: Signal<Out, Bit>,
    pub occupancy: Signal<Out, Bits<8>>,
    identity: Fixed<Word>,
    magic: Fixed<Word>,
    version: Fixed<Word>,
    reader: [Reader; 2],
    loops: DFF<Bits<8>>,
    cause: DFF<Cause>,
    number: DFF<Bits<7>>,
    index: DFF<Word>,
    address: DFF<Word>,
    signals_done: DFF<Bit>,
    signals_error: DFF<Bit>,
    raised: DFF<Bit>,
    values: Signal<Local, Values>,
    /// The register that the host reads, if it is one that the cores lack.
    host_value: Signal<Local, Word>,
}

impl Status {
    pub fn new(config: &Config) -> Self {
        let [identity, magic, version] =
            [config.identity(), signature::MAGIC, signature::VERSION].map(|word| Fixed::new(word.to_bits()));
        Self { identity, magic, version, ..Self::default() }
    }
}

impl Logic for Status {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, loops, cause, number, index, address, signals_done, signals_error, raised);
        self.error.next = self.cause.q.val().any();
        self.irq.next = self.raised.q.val();

        if self.loop_queued.val() && !self.loop_finished.val() {
            self.loops.d.next = self.loops.q.val() + 1;
        } else if self.loop_finished.val() && !self.loop_queued.val() {
            self.loops.d.next = self.loops.q.val() - 1;
        }

        // An error in the very cycle of a write to ERROR is kept.
        if !self.error.val() || (self.write_valid.val() && self.write_offset.val() == register::ERROR.to_bits()) {
            self.cause.d.next = 0.into();
            self.number.d.next = 0.into();
            self.index.d.next = 0.into();
            if self.refusal.cause.val().any() {
                self.cause.d.next = self.refusal.cause.val();
                self.number.d.next = self.refusal.number.val();
                self.index.d.next = self.refusal.index.val();
            } else if self.load_failed.val() {
                self.cause.d.next = Violation::BusRead.to_bits();
                self.address.d.next = self.load_address.val();
            } else if self.store_failed.val() {
                self.cause.d.next = Violation::BusWrite.to_bits();
                self.address.d.next = self.store_address.val();
            }
        }

        if self.write_valid.val() && self.write_offset.val() == register::INTERRUPTS.to_bits() {
            self.signals_done.d.next = self.write_data.val().get_bit(interrupts::DONE.lsb);
            self.signals_error.d.next = self.write_data.val().get_bit(interrupts::ERROR.lsb);
        }
        self.raised.d.next =
            (self.signals_done.q.val() && !self.busy.val()) || (self.signals_error.q.val() && self.error.val());

        self.values.next.busy = bit_cast::<32, 1>(self.busy.val().into());
        self.occupancy.next = self.loops.q.val() + self.loop_pending.val();
        self.values.next.occupancy = bit_cast::<32, _>(self.occupancy.val());
        self.values.next.status = self.queues.val();
        self.values.next.error = (bit_cast::<32, _>(self.cause.q.val()) << error::CAUSE.lsb.to_bits::<5>())
            | (bit_cast::<32, _>(self.number.q.val()) << error::OPCODE.lsb.to_bits::<5>());
        self.values.next.error_index = self.index.q.val();
        self.values.next.identity = self.identity.val();
        self.host_value.next = 0.into();
        if self.host_read.offset.val() == host_register::FREE.to_bits() {
            if !self.is_resetting.val() {
                self.host_value.next = self.free.val();
            }
        } else if self.host_read.offset.val() == host_register::RESET.to_bits() {
            self.host_value.next = bit_cast::<32, 1>(self.is_resetting.val().into());
        } else if self.host_read.offset.val() == host_register::ERROR_ADDRESS.to_bits() {
            self.host_value.next = self.address.q.val();
        } else if self.host_read.offset.val() == host_register::MAGIC.to_bits() {
            self.host_value.next = self.magic.val();
        } else if self.host_read.offset.val() == host_register::VERSION.to_bits() {
            self.host_value.next = self.version.val();
        }
        self.reader[0].otherwise.next = 0.into();
        self.reader[1].otherwise.next = self.host_value.val();
        RegisterRead::link(&mut self.cores_read, &mut self.reader[0].port);
        RegisterRead::link(&mut self.host_read, &mut self.reader[1].port);
        for n in 0..2 {
            self.reader[n].clk.next = self.clk.val();
            self.reader[n].rst.next = self.rst.val();
            self.reader[n].values.next = self.values.val();
        }

        if self.rst.val() || self.clears.val() {
            self.loops.d.next = 0.into();
            self.cause.d.next = 0.into();
            self.number.d.next = 0.into();
            self.index.d.next = 0.into();
        }
        if self.rst.val() {
            self.address.d.next = 0.into();
            self.signals_done.d.next = false;
            self.signals_error.d.next = false;
            self.raised.d.next = false;
        }
    }
}

/// The value of STATUS, given whether the command port holds anything.
pub fn queue_status(holding: &Net, tracker: &Tracker) -> Net {
    let flags = [
        (status::LOAD_PENDING, tracker.load.jobs.any()),
        (status::EXECUTE_PENDING, tracker.execute.jobs.any()),
        (status::STORE_PENDING, tracker.store.jobs.any()),
        (status::LOAD_BLOCKED, tracker.load.blocked.clone()),
        (status::EXECUTE_BLOCKED, tracker.execute.blocked.clone()),
        (status::STORE_BLOCKED, tracker.store.blocked.clone()),
        (status::COMMANDS_QUEUED, holding.clone()),
    ];
    let place = |word: Net, (field, flag): (Field, Net)| word | flag.shifted_up(field.lsb).resize(Word::BITS);
    flags.into_iter().fold(Net::zero(Word::BITS), place)
}
