//! What a run is given.

use std::io::{self, Write};

use crate::Observer;
use crate::event::Observers;
use crate::node::Node;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Cycles since reset.
    pub cycles: u64,
    /// Multiply-adds in the commands that the units have taken.
    pub macs: u64,
}

/// Where a run's output goes, and when it gives up.
pub struct RunOptions<'a> {
    console: &'a mut dyn Write,
    progress: Option<&'a mut dyn FnMut(Progress)>,
    pub(crate) max_cycles: u64,
    pub(crate) threads: usize,
    pub(crate) observers: Observers<'a>,
}

impl<'a> RunOptions<'a> {
    /// A run on this thread, with no cycle limit, that prints to `console`.
    pub fn new(console: &'a mut dyn Write) -> Self {
        Self { console, progress: None, max_cycles: u64::MAX, threads: 1, observers: Observers::default() }
    }

    /// Ends the run with a `cycle-limit` finding if it is still going after this many cycles.
    pub fn max_cycles(self, max_cycles: u64) -> Self {
        Self { max_cycles, ..self }
    }

    /// Lets the clusters run on up to this many host threads, unless there is an observer. No result depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `report` every few thousand cycles.
    pub fn progress(self, report: &'a mut dyn FnMut(Progress)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Adds an observer.
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.add(observer);
        self
    }

    /// Shows what a cluster has printed.
    pub(crate) fn show_console(&mut self, node: &mut Node) -> io::Result<()> {
        let text = &mut node.cores.journal().console;
        if !text.is_empty() {
            self.console.write_all(&std::mem::take(text))?;
            self.console.flush()?;
        }
        Ok(())
    }

    pub(crate) fn show_progress(&mut self, progress: Progress) {
        if let Some(report) = &mut self.progress {
            report(progress);
        }
    }
}
