//! Recording a model's signals.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use warpmesh_engine::{CYCLE_NS, SignalSink};

use super::Simulation;

/// Recorded cycles after which their text is handed over, whether or not anybody asks.
const CHUNK_CYCLES: u64 = 256;

/// What to record, and where.
///
/// Each Verilated model of a design writes a VCD of its own, in nanoseconds. Cycle `n` lasts from `10 * n`, where the
/// clock rises and the cycle's inputs appear, to `10 * n + 10`, where the next edge samples them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Waveform {
    /// The cycles to record. Cycle 0 is the first after reset.
    pub cycles: Range<u64>,
    /// Paths from the top module's name, each with its levels of modules to record, 1 being that scope alone.
    pub scopes: Vec<(String, u32)>,
    open: Arc<dyn Fn(&str) -> SignalSink + Send + Sync>,
}

impl Waveform {
    /// These `scopes` in every cycle. `open` is given the path of each model's top module, which its VCD has as the
    /// only scope in `TOP`.
    pub fn new(scopes: Vec<(String, u32)>, open: impl Fn(&str) -> SignalSink + Send + Sync + 'static) -> Self {
        Self { cycles: 0..u64::MAX, scopes, open: Arc::new(open) }
    }

    /// Whether it needs more of the instance at `path` than its ports.
    pub fn looks_inside(&self, path: &str) -> bool {
        self.within(path).any(|(rest, levels)| levels > 1 || !rest.is_empty())
    }

    /// The scopes that lie in the instance at `path`, by what follows that in their paths.
    fn within(&self, path: &str) -> impl Iterator<Item = (&str, u32)> {
        let rest =
            |long: &str, short: &str| long.strip_prefix(short).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        self.scopes.iter().filter_map(move |(scope, levels)| match () {
            () if rest(scope, path) => Some((&scope[path.len()..], *levels)),
            () if rest(path, scope) => {
                Some(("", levels.checked_sub(path[scope.len()..].matches('.').count() as u32).filter(|&it| it > 0)?))
            }
            () => None,
        })
    }
}

impl fmt::Debug for Waveform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waveform").field("cycles", &self.cycles).field("scopes", &self.scopes).finish_non_exhaustive()
    }
}

impl Simulation {
    /// Starts the instance's one waveform. The model must have been built with [`crate::Builder::traced`].
    #[track_caller]
    pub fn record(&mut self, waveform: &Waveform) {
        self.record_as(&self.design.top.clone(), waveform);
    }

    #[track_caller]
    fn record_as(&mut self, path: &str, waveform: &Waveform) {
        assert!(std::mem::take(&mut self.may_record), "only a traced model can record a waveform, and only one");
        for (rest, levels) in waveform.within(path) {
            let scope = CString::new(format!("TOP.{}{rest}", self.design.top)).expect("a name");
            // SAFETY: the string ends in a NUL and outlives the call.
            unsafe { self.model.pin_mut().trace_scope(scope.as_ptr(), levels.try_into().unwrap_or(i32::MAX)) };
        }
        self.model.pin_mut().open_trace();
        self.sink = Some((waveform.open)(path));
        // Its header goes before those of its parts.
        self.hand_over(0);
        for (part, block) in self.parts.iter_mut().zip(&self.design.hints.apart) {
            if waveform.looks_inside(&block.scope) {
                part.runner.simulation().record_as(&block.scope, waveform);
                (part.is_traced, part.runner.may_use_thread) = (true, false);
            }
        }
        self.set_window(waveform.cycles.clone());
    }

    /// Changes the cycles to record, if a waveform is open.
    pub fn set_window(&mut self, cycles: Range<u64>) {
        self.window = if self.sink.is_some() { cycles } else { 0..0 };
        for part in self.parts.iter_mut().filter(|it| it.is_traced) {
            part.window = self.window.clone();
            part.runner.simulation().window = self.window.clone();
        }
    }

    /// Gives the waveform's sinks all that has been recorded, and says that nothing before the cycle `until` follows.
    pub fn hand_over(&mut self, until: u64) {
        let Some(sink) = &mut self.sink else { return };
        let mut length = 0;
        let text = self.model.pin_mut().take_trace(&mut length);
        // SAFETY: the model keeps that many bytes there until it is next used.
        let goes_on = sink(unsafe { std::slice::from_raw_parts(text, length) }, until);
        self.unsent = 0;
        self.parts.iter_mut().filter(|it| it.is_traced).for_each(|it| it.runner.simulation().hand_over(until));
        if !goes_on {
            self.set_window(0..0);
        }
    }

    /// Completes the waveform, if one is open.
    pub fn finish(&mut self) {
        self.set_window(0..0);
        self.hand_over(u64::MAX);
        self.parts.iter_mut().filter(|it| it.is_traced).for_each(|it| it.runner.simulation().sink = None);
        self.sink = None;
    }

    /// Records the first half of the present cycle, or the second.
    pub(super) fn dump(&mut self, is_second_half: bool) {
        self.model.pin_mut().dump(self.cycle * CYCLE_NS + u64::from(is_second_half) * CYCLE_NS / 2);
    }

    /// To be called when a recorded cycle has ended.
    pub(super) fn end_recorded_cycle(&mut self) {
        self.unsent += 1;
        if self.unsent >= CHUNK_CYCLES {
            self.hand_over(self.cycle);
        }
    }
}
