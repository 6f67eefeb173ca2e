//! When a cluster records its waveform. Outside that window it runs as if there were none.

use std::ops::Range;

use warpmesh_engine::Engine;
use warpmesh_simt::Processor;

use crate::commands::CommandLog;
use crate::waveform::Waveform;

/// Cycles after the last command has finished, in which one that has no job is decoded.
const TRAILING_CYCLES: u64 = 16;

/// Recorded cycles after which their text is handed over.
const CHUNK_CYCLES: u64 = 256;

/// The part of a run to record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Window {
    /// These cycles.
    Cycles(Range<u64>),
    /// From when a cluster's unit has taken the first of these commands, until all up to the last have finished. They
    /// are counted as ERROR_INDEX counts them. The engine must [count its jobs](Engine::finished_jobs).
    Commands(Range<u64>),
    /// From when the first cluster has executed so many `MARK_END`s, until it has executed the second number.
    Laps(Range<u64>),
}

pub(crate) struct Recorder {
    pub waveform: Waveform,
    window: Window,
    /// What is known of the cycles to record. An end that is still to come is [`u64::MAX`].
    cycles: Range<u64>,
    /// The jobs of each queue, up to the last command of the window.
    last_jobs: Option<[u64; 3]>,
    /// The `MARK_END`s that the first cluster is known to have executed.
    pub laps: u64,
    /// Every cycle is being visited, and every issue recorded.
    pub is_watching: bool,
    handed_over: u64,
}

impl Recorder {
    pub fn new(waveform: Waveform, window: Window, engine: &mut dyn Engine) -> Self {
        let known = if let Window::Cycles(cycles) = &window { cycles.clone() } else { u64::MAX..u64::MAX };
        let mut it =
            Self { waveform, window, cycles: 0..0, last_jobs: None, laps: 0, is_watching: false, handed_over: 0 };
        engine.set_window(0..0);
        it.set(known, engine);
        it.hand_over(0, engine);
        it
    }

    /// To be called before the cycle `now`. Returns [`Self::is_watching`].
    pub fn follow(
        &mut self,
        now: u64,
        commands: &CommandLog,
        engine: &mut dyn Engine,
        cores: &mut dyn Processor,
    ) -> bool {
        self.find_ends(now, commands, engine);
        let is_watching = (self.first_visit()..self.cycles.end).contains(&now);
        if is_watching && !self.is_watching {
            self.waveform.catch_up(cores.inspect());
        } else if is_watching && now >= self.handed_over.saturating_add(CHUNK_CYCLES) {
            self.hand_over(now, engine);
        }
        self.is_watching = is_watching;
        is_watching
    }

    /// Finds out whether the window has opened or closed before the cycle `now`.
    fn find_ends(&mut self, now: u64, commands: &CommandLog, engine: &mut dyn Engine) {
        let (has_opened, closes) = match &self.window {
            Window::Cycles(_) => return,
            Window::Laps(laps) => (self.laps >= laps.start, (self.laps >= laps.end).then_some(now)),
            Window::Commands(numbers) => {
                self.last_jobs = self.last_jobs.or((commands.count >= numbers.end).then_some(commands.jobs));
                let pairs = self.last_jobs.zip(engine.finished_jobs());
                let is_over = pairs.is_some_and(|(all, finished)| all.iter().zip(finished).all(|it| *it.0 <= it.1));
                (commands.count > numbers.start, is_over.then_some(now + TRAILING_CYCLES))
            }
        };
        let start = self.cycles.start.min(if has_opened { now } else { u64::MAX });
        self.set(start..self.cycles.end.min(closes.unwrap_or(u64::MAX)), engine);
    }

    fn set(&mut self, cycles: Range<u64>, engine: &mut dyn Engine) {
        if cycles != self.cycles {
            engine.set_window(cycles.clone());
            (self.waveform.window, self.cycles) = (cycles.clone(), cycles);
        }
    }

    /// The first cycle that must be visited. What the unit answers in the one before a window shows in its first.
    pub fn first_visit(&self) -> u64 {
        self.cycles.start.saturating_sub(1)
    }

    /// Gives the sinks all that comes before the cycle `until`. The window closes if they want no more.
    pub fn hand_over(&mut self, until: u64, engine: &mut dyn Engine) {
        engine.hand_over_signals(until);
        self.handed_over = until;
        if !self.waveform.hand_over(until) || until == u64::MAX {
            self.set(0..0, engine);
            self.window = Window::Cycles(0..0);
        }
    }
}
