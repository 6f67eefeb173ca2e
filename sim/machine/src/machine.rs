//! The machine and its clock.
#![allow(unused)]

use std::io::{self, Write};

use warpmesh_engine::Engine;
use warpmesh_isa::Config;

use crate::{Error, Outcome, Program};

/// Watches the events of a run.
pub trait Observer {}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Cycles since reset.
    pub cycles: u64,
    /// Multiply-adds in the commands that the unit has taken.
    pub macs: u64,
}

/// Where a run's output goes, and when it gives up.
pub struct RunOptions<'a> {
    console: &'a mut dyn Write,
    max_cycles: u64,
    progress: Option<&'a mut dyn FnMut(Progress)>,
    observers: Vec<&'a mut dyn Observer>,
}

impl<'a> RunOptions<'a> {
    /// A run with no cycle limit that prints to `console`.
    pub fn new(console: &'a mut dyn Write) -> Self {
        Self { console, max_cycles: u64::MAX, progress: None, observers: Vec::new() }
    }

    /// Ends the run with a `cycle-limit` finding if it is still going after this many cycles.
    pub fn max_cycles(self, max_cycles: u64) -> Self {
        Self { max_cycles, ..self }
    }

    /// Calls `report` every few thousand cycles.
    pub fn progress(self, report: &'a mut dyn FnMut(Progress)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Adds an observer, such as a [`crate::Waveform`].
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }
}

/// Cores, a matrix unit and main memory on one clock.
pub struct Machine {}

impl Machine {
    /// Loads `program` into a machine that has just left reset.
    pub fn new(config: &Config, program: &Program, engine: Box<dyn Engine>) -> Result<Self, Error> {
        todo!()
    }

    /// Checks that a range could be read or written, without touching it.
    pub fn check_range(&self, address: u32, bytes: u64) -> Result<(), Error> {
        todo!()
    }

    /// Stores `bytes` in main or shared memory.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        todo!()
    }

    /// Fills `bytes` from main or shared memory.
    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Error> {
        todo!()
    }

    /// Runs the program to its end or its first finding. Fails only if the console or an observer cannot be written.
    pub fn run(&mut self, options: RunOptions<'_>) -> Result<Outcome, Error> {
        todo!()
    }

    /// Lets the engine complete its waveform.
    pub fn finish(self) -> Result<(), Error> {
        todo!()
    }
}
