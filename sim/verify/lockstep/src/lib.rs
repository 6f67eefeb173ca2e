//! The Verilated unit in lockstep with the reference model.
//!
//! The hardware's probes tell of every access to the scratchpad and the accumulator, and its AXI port of every access
//! to main memory. These are logged. Once the oldest job has finished, the model carries it out, and each write that
//! the model makes must be the next one in that engine's log. The model goes in program order on memories of its own,
//! so a job that started too early shows as a wrong value.
//!
//! A program that races is not a fault of the hardware. So loads are given the beats that the unit really received, and
//! a scratchpad read is given whatever a core had stored over the unit's own data by that cycle.
//!
//! In every cycle, monitors check BUSY, OCCUPANCY and ERROR, and a watchdog checks that the unit gets on with its work.

mod bus;
mod checker;
mod compare;
mod errors;
mod history;
mod log;
mod memories;
mod status;
mod watch;
mod watchdog;

use std::io;
use std::ops::Range;

use warpmesh_cosim::{BusError, Error, Library, Options, Rtl};
use warpmesh_engine::{Divergence, Engine, LocalMemory, MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::register;

use self::checker::Checker;
pub use self::history::{Epoch, Wait};
use self::watch::{Signals, Watch};

/// Reading has no effect, so in the cycles in which nobody else reads a register these are read in turn, and checked.
const POLLED: [u32; 5] =
    [register::BUSY, register::OCCUPANCY, register::STATUS, register::ERROR, register::ERROR_INDEX];

/// An [`Engine`] that is the RTL, cycle for cycle, and raises its error output at the first [`Divergence`].
pub struct Lockstep {
    rtl: Rtl,
    watch: Watch,
    checker: Checker,
    /// Those of the last cycle.
    signals: Signals,
    divergence: Option<Divergence>,
}

impl Lockstep {
    /// As [`Rtl::start`], for a `library` that was built with [`warpmesh_cosim::Builder::probed`].
    ///
    /// The model's memories start as zeros, so with random initial state a program must write what it reads.
    pub fn start(library: &Library, config: &Config, options: &Options) -> Result<Self, Error> {
        let rtl = Rtl::start(library, config, options)?;
        let (watch, checker) = (Watch::new(rtl.simulation(), config), Checker::new(config));
        Ok(Self { rtl, watch, checker, signals: Signals::default(), divergence: None })
    }

    /// Holds the unit and main memory's port in reset for `cycles`, whatever they are doing.
    ///
    /// What the interrupted jobs had done by then is checked, and the model goes on from the memories that they left.
    pub fn reset(&mut self, cycles: u32, memory: &mut MainMemory) {
        let Self { rtl, watch, checker, signals, divergence } = self;
        for cycle in 0..cycles {
            rtl.tick_in_reset(memory, |sim| {
                *signals = watch.sample(sim, checker.cycle, &mut checker.log, &mut checker.memories);
            });
            if let Some(epoch) = checker.epochs.last_mut().filter(|_| cycle == 0) {
                epoch.interrupt(signals);
            }
            checker.cycle += 1;
        }
        watch.reset(&mut checker.log);
        *divergence = divergence.take().or_else(|| checker.reset().err());
    }

    /// As [`Rtl::inject`].
    pub fn inject(&mut self, error: BusError) {
        self.rtl.inject(error);
    }

    /// In words, what each queue was waiting for in the last cycle.
    pub fn waits(&self) -> String {
        watchdog::waits(&self.signals)
    }

    /// Keeps a [`Self::history`], which grows with every command. It must be asked for before the first.
    pub fn keep_history(&mut self) {
        self.checker.epochs.resize_with(1, Epoch::default);
    }

    /// What has happened so far, if [`Self::keep_history`] asked for it.
    pub fn history(&self) -> &[Epoch] {
        &self.checker.epochs
    }
}

impl Engine for Lockstep {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        let Self { rtl, watch, checker, signals, divergence } = self;
        if divergence.is_some() {
            return Responses { error: true, ..rtl.tick(requests, memory) };
        }
        let polled = POLLED[(checker.cycle % POLLED.len() as u64) as usize];
        let polling = Requests { read: requests.read.or(Some(polled)), ..*requests };
        let responses = rtl.tick_watching(&polling, memory, |sim| {
            *signals = watch.sample(sim, checker.cycle, &mut checker.log, &mut checker.memories);
        });
        // The wait for a memory that others use too has no bound.
        signals.moves |= memory.dma.is_under_way();
        *divergence = checker.check(signals, &polling, &responses).err();
        checker.cycle += 1;
        let read_value = requests.read.map_or(0, |_| responses.read_value);
        Responses { read_value, error: responses.error || divergence.is_some(), ..responses }
    }

    fn needs_every_tick(&self) -> bool {
        true
    }

    fn divergence(&self) -> Option<&Divergence> {
        self.divergence.as_ref()
    }

    fn set_window(&mut self, cycles: Range<u64>) {
        self.rtl.set_window(cycles);
    }

    fn hand_over_signals(&mut self, until: u64) {
        self.rtl.hand_over_signals(until);
    }

    fn finished_jobs(&self) -> Option<[u64; 3]> {
        self.rtl.finished_jobs()
    }

    fn local_byte(&mut self, memory: LocalMemory, offset: usize) -> Option<&mut u8> {
        self.rtl.local_byte(memory, offset)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.rtl.finish()
    }
}
