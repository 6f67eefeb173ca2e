//! Works an engine's ports as software would, under a watchdog.

use std::collections::VecDeque;

use warpmesh_engine::{Divergence, Line, MainMemory, RegisterWrite, Requests, Responses, SharedAccess};
use warpmesh_isa::Command;
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::{INST_TEMPLATE, register};

use super::subject::Subject;

/// Why an engine cannot go on.
pub(crate) enum DriverError {
    /// It has found fault with itself.
    Diverged(Divergence),
    /// It broke the rules of its ports.
    Other(String),
}

pub(crate) struct Driver<'a, 'm> {
    pub subject: Subject<'a>,
    pub memory: &'m mut MainMemory,
    pub cycles: u64,
    cycle_limit: u64,
    /// Commands issued so far, not counting CISC words.
    pub issued: u32,
    operands: [u32; 4],
    /// Accesses to shared memory that are not yet taken.
    port: VecDeque<SharedAccess>,
    reads: usize,
    /// What each read of shared memory gave.
    pub answers: Vec<Line>,
}

impl<'a, 'm> Driver<'a, 'm> {
    pub fn new(subject: Subject<'a>, memory: &'m mut MainMemory, cycle_limit: u64) -> Self {
        let (port, answers) = Default::default();
        Self { subject, memory, cycles: 0, cycle_limit, issued: 0, operands: [0; 4], port, reads: 0, answers }
    }

    /// Starts an access to shared memory, which goes on in the background.
    pub fn access(&mut self, access: SharedAccess) {
        self.port.push_back(access);
    }

    pub fn drain(&mut self) -> Result<(), DriverError> {
        while !self.port.is_empty() || self.answers.len() < self.reads {
            self.tick(Requests::default(), "the shared-memory port")?;
        }
        Ok(())
    }

    pub fn idle(&mut self, cycles: u32) -> Result<(), DriverError> {
        (0..cycles).try_for_each(|_| self.tick(Requests::default(), "time to pass").map(drop))
    }

    pub fn direct(&mut self, command: Command) -> Result<(), DriverError> {
        let requests = Requests { command: Some(command), ..Requests::default() };
        while !self.tick(requests, "the command port")?.command_taken {}
        self.issued += 1;
        Ok(())
    }

    /// Writes only the halves of RS1 and RS2 that change, in an order that varies.
    pub fn mmio(&mut self, command: Command) -> Result<(), DriverError> {
        let turn = self.issued as usize % 4;
        for half in (0..4).map(|index| index ^ turn) {
            let value = (command.operands() >> (32 * half)) as u32;
            if std::mem::replace(&mut self.operands[half], value) != value {
                self.write(register::OPERANDS[half], value)?;
            }
        }
        self.issued += 1;
        self.write(register::INST, INST_TEMPLATE | instruction::OPCODE.put(command.number.into()) as u32)
    }

    pub fn write(&mut self, offset: u32, value: u32) -> Result<(), DriverError> {
        let requests = Requests { write: Some(RegisterWrite { offset, value }), ..Requests::default() };
        while !self.tick(requests, "a register write")?.write_taken {}
        Ok(())
    }

    pub fn read(&mut self, offset: u32) -> Result<Responses, DriverError> {
        self.tick(Requests { read: Some(offset), ..Requests::default() }, "BUSY or OCCUPANCY to fall")
    }

    pub fn wait_until(&mut self, offset: u32, most: u32) -> Result<(), DriverError> {
        while self.read(offset)?.read_value > most {}
        Ok(())
    }

    /// Accesses to shared memory that have not been answered never will be.
    pub fn reset(&mut self, cycles: u32) -> Result<(), DriverError> {
        self.subject.reset(cycles, self.memory);
        self.cycles += u64::from(cycles);
        self.port.clear();
        (self.operands, self.reads) = ([0; 4], self.answers.len());
        self.check_divergence()
    }

    pub fn finish(&mut self) -> Result<(), String> {
        self.subject.engine().finish().map_err(|error| error.to_string())
    }

    fn check_divergence(&mut self) -> Result<(), DriverError> {
        self.subject.engine().divergence().map_or(Ok(()), |it| Err(DriverError::Diverged(it.clone())))
    }

    fn tick(&mut self, requests: Requests, awaited: &str) -> Result<Responses, DriverError> {
        let requests = Requests { shared: self.port.front().copied(), ..requests };
        self.cycles += 1;
        if self.cycles > self.cycle_limit {
            let requests = Requests { read: Some(register::STATUS), ..requests };
            let status = self.subject.engine().tick(&requests, self.memory).read_value;
            let (cycles, state) = (self.cycle_limit, self.subject.waits().unwrap_or(format!("STATUS is {status:#x}")));
            return Err(DriverError::Other(format!(
                "it hangs: still waiting for {awaited} after {cycles} cycles; {state}"
            )));
        }
        let responses = self.subject.engine().tick(&requests, self.memory);
        self.check_divergence()?;
        if let Some(taken) = self.port.pop_front_if(|_| responses.shared_taken) {
            self.reads += usize::from(taken.strobe == 0);
        }
        self.answers.extend(responses.shared_data);
        if self.answers.len() > self.reads {
            return Err(DriverError::Other("the shared-memory port answered a read that was never made".into()));
        }
        Ok(responses)
    }
}
