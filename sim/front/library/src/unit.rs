//! The matrix unit with no cores: the caller issues its commands.

use warpmesh_engine::{DmaPort, Engine, MainMemory, RegisterWrite, Requests, Responses};
use warpmesh_isa::fields::error;
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Violation};

use crate::error::{Result, ensure};
use crate::{Error, Monitor, Refusal, Simulator, Stop};

/// One matrix unit and its main memory. Its clock runs only within these methods.
///
/// ```
/// # use warpmesh_library as warpmesh;
/// use warpmesh::isa::{Command, Opcode, Violation};
/// use warpmesh::{Config, EngineKind, Error, Quiet, Simulator};
///
/// let mut unit = Simulator::new(Config::default(), EngineKind::Model).unit(&mut Quiet)?;
/// unit.issue(Command::new(Opcode::ComputePreloaded, &[]))?;
/// let Err(Error::Refused(refusal)) = unit.fence() else { panic!("the command is refused") };
/// assert_eq!(refusal.cause, Violation::ComputeWithoutPreload);
/// # Ok::<(), Error>(())
/// ```
pub struct Unit {
    engine: Box<dyn Engine + Send>,
    memory: MainMemory,
    cycles: u64,
    max_cycles: u64,
    stop: Option<Stop>,
}

impl Simulator {
    /// Starts one unit, just out of reset. The cycle limit, lockstep, shuffling and stopping apply to it; the options
    /// that watch the cores are refused.
    pub fn unit(&self, monitor: &mut dyn Monitor) -> Result<Unit> {
        ensure!(
            !self.check && !self.timeline && !self.profile && self.gdb.is_none() && self.trace.is_none(),
            Options,
            "a unit without cores has no check, timeline, profile, debugger or waveform"
        );
        let mut alone = self.clone();
        alone.config.check()?;
        alone.config.clusters = 1;
        let engine = alone.start_engines(monitor)?.remove(0);
        let memory = MainMemory::new(DmaPort::alone(&alone.config).map_err(warpmesh_machine::Error::Io)?);
        Ok(Unit { engine, memory, cycles: 0, max_cycles: self.max_cycles, stop: alone.stop })
    }
}

impl Unit {
    /// Stores bytes in main memory, which takes no cycle.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        Ok(self.memory.write(address, bytes)?)
    }

    /// Fills `bytes` from main memory as it now is. A store's bytes are sure to be there only after a [`Self::fence`].
    pub fn read(&self, address: u32, bytes: &mut [u8]) -> Result<()> {
        Ok(self.memory.read(address, bytes)?)
    }

    /// Runs until the unit has taken `command` into its queue. Returns its result, which only COUNTER has.
    pub fn issue(&mut self, command: Command) -> Result<u32> {
        ensure!(command.number < 1 << 7, Value, "a command's number has 7 bits, so it cannot be {}", command.number);
        let requests = Requests { command: Some(command), ..Requests::default() };
        Ok(self.run_until(&requests, |it| it.command_taken)?.command_result)
    }

    /// Writes one of the [registers](register), such as CISC.
    pub fn write_register(&mut self, offset: u32, value: u32) -> Result<()> {
        let requests = Requests { write: Some(RegisterWrite { offset, value }), ..Requests::default() };
        self.run_until(&requests, |it| it.write_taken).map(drop)
    }

    /// Reads one of the [registers](register), which takes a cycle.
    pub fn read_register(&mut self, offset: u32) -> Result<u32> {
        Ok(self.run_until(&Requests { read: Some(offset), ..Requests::default() }, |_| true)?.read_value)
    }

    /// Runs until every command has had its effect. If any was refused since the last fence, the error is
    /// [`Error::Refused`] for the first, and the unit can go on.
    pub fn fence(&mut self) -> Result<()> {
        while self.read_register(register::BUSY)? != 0 {}
        let code = error::CAUSE.get(self.read_register(register::ERROR)?);
        let Some(cause) = Violation::from_code(code as u8) else { return Ok(()) };
        let index = self.read_register(register::ERROR_INDEX)?;
        self.write_register(register::ERROR, 0)?;
        Err(Error::Refused(Refusal {
            cause,
            index: (!matches!(cause, Violation::BusRead | Violation::BusWrite)).then_some(index),
        }))
    }

    /// Cycles since reset.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    fn run_until(&mut self, requests: &Requests, is_done: impl Fn(&Responses) -> bool) -> Result<Responses> {
        loop {
            self.stop.iter().try_for_each(Stop::check)?;
            if self.cycles >= self.max_cycles {
                return Err(Error::CycleLimit(self.max_cycles));
            }
            let responses = self.engine.tick(requests, &mut self.memory);
            self.cycles += 1;
            if let Some(divergence) = self.engine.divergence() {
                return Err(Error::Diverged { cycle: divergence.cycle, what: divergence.what.to_string() });
            }
            if is_done(&responses) {
                return Ok(responses);
            }
        }
    }
}
