//! A job on a machine, which goes as far as it is told.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use warpmesh_gdb::Debuggee;
use warpmesh_machine::{Error, Finding, Lap, Machine, Outcome, RunOptions, Site};

use crate::{Job, Monitor};

/// Each of a job's laps that was completed, with its bytes.
pub type Laps = Vec<(Lap, Vec<u8>)>;

/// The one monitor, which the console, the progress and a debugger all use.
pub type SharedMonitor<'a> = RefCell<&'a mut dyn Monitor>;

pub struct Driver<'a, 'b> {
    pub machine: &'a mut Machine,
    pub options: RunOptions<'a>,
    pub job: &'a Job,
    pub laps: Laps,
    pub monitor: &'a SharedMonitor<'b>,
    /// What the checker has just found.
    pub findings: Receiver<(Site, Finding)>,
}

impl Debuggee for Driver<'_, '_> {
    fn machine(&mut self) -> &mut Machine {
        self.machine
    }

    fn run_until(&mut self, pause: u64) -> Result<Option<Outcome>, Error> {
        while let Some(region) = self.job.laps.get(self.laps.len())
            && let Some(lap) = self.machine.run_lap(pause, &mut self.options)?
        {
            self.laps.push((lap, region.read(self.machine)?));
        }
        self.machine.run_until(pause, &mut self.options)
    }

    fn take_finding(&mut self) -> Option<(Site, Finding)> {
        self.findings.try_recv().ok()
    }

    fn note(&mut self, text: &str) {
        self.monitor.borrow_mut().note(text);
    }
}

pub struct Console<'a, 'b>(pub &'a SharedMonitor<'b>);

impl Write for Console<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().console(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
