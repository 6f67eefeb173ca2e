//! Recording a model's signals.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::ops::Range;

use warpmesh_engine::CYCLE_NS;

use super::Simulation;
use crate::Waveform;

/// Recorded cycles after which their text is handed over, whether or not anybody asks.
const CHUNK_CYCLES: u64 = 256;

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
