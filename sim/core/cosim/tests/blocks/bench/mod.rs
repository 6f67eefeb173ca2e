//! What the tests of the control and memory blocks share: models that start in a random state, and streams that stall.
//!
//! A cycle of a test sets inputs, calls [`Bench::settle`], looks at the ports, and calls [`Bench::tick`].

pub mod design;
pub mod dma;
pub mod local;
pub mod record;

use std::collections::HashMap;

use warpmesh_cosim::{Builder, Handle, Library, Simulation};
use warpmesh_hdl::Module;
use warpmesh_isa::{Config, Element};

use crate::arith::reference::widen;
use crate::arith::stimulus::Stimulus;

/// No test runs this long unless the block hangs.
const MOST_CYCLES: u64 = 100_000;
/// Cycles for which a stream keeps its pace, so that queues both fill and drain.
const PACE_CYCLES: u64 = 64;

/// A configuration that builds quickly.
pub fn small(element: Element, dim: u32, adjust: impl FnOnce(&mut Config)) -> Config {
    let mut config = crate::arith::config(element, dim, if element.is_float() { 2 } else { 1 });
    (config.scratchpad_kib, config.accumulator_kib, config.cisc_tile) = (4, 4, [2; 3]);
    adjust(&mut config);
    config
}

/// One block in several configurations. They share a model.
pub struct Variants {
    library: Library,
    configs: Vec<Config>,
}

impl Variants {
    pub fn build(top: &str, configs: &[Config], block: impl Fn(&Config) -> Module) -> Self {
        let named = |(variant, config)| (format!("v{variant}"), block(config).into());
        let design = design::side_by_side(top, configs.iter().enumerate().map(named));
        Self { library: Builder::default().quick(true).build(&design).unwrap(), configs: configs.into() }
    }

    /// One variant, just reset from a random state. With seed 0 nothing stalls.
    pub fn start(&self, variant: usize, seed: u64) -> Bench {
        println!("variant {variant}, seed {seed}");
        let mut simulation = self.library.start_random(seed).unwrap();
        simulation.reset();
        let (config, stimulus) = (self.configs[variant].clone(), Stimulus::new(seed));
        let (paces, streams, stalled) = Default::default();
        Bench { config, stimulus, simulation, variant, stalls: seed != 0, paces, streams, stalled }
    }

    /// Each variant, with no stalls.
    pub fn steady(&self) -> impl Iterator<Item = Bench> {
        (0..self.configs.len()).map(|variant| self.start(variant, 0))
    }

    /// Each variant, with no stalls and then with several patterns of them.
    pub fn stalling(&self, is_long: bool) -> impl Iterator<Item = Bench> {
        let seeds = if is_long { 40 } else { 3 };
        (0..self.configs.len()).flat_map(move |variant| (0..seeds).map(move |seed| self.start(variant, seed)))
    }
}

/// A running block, and the random numbers of its test.
pub struct Bench {
    pub config: Config,
    pub simulation: Simulation,
    stimulus: Stimulus,
    variant: usize,
    stalls: bool,
    /// For each stream, the eighths of the cycles in which the test plays its part.
    paces: HashMap<&'static str, usize>,
    /// This cycle's streams, each with the outputs that must hold while it is stalled.
    streams: Vec<(&'static str, &'static [&'static str])>,
    /// The streams that were stalled in the last cycle, and what those outputs were.
    stalled: HashMap<&'static str, Vec<u8>>,
}

/// The name of one of a stream's ports. AXI's have no underscore before their last part.
pub fn member(stream: &str, signal: &str) -> String {
    format!("{stream}{}{signal}", if stream.starts_with("m_axi") { "" } else { "_" })
}

impl Bench {
    pub fn dim(&self) -> usize {
        self.config.dim as usize
    }

    pub fn cycle(&self) -> usize {
        self.simulation.cycle() as usize
    }

    pub fn port(&self, name: &str) -> Handle {
        self.simulation.port(&format!("v{}_{name}", self.variant))
    }

    pub fn set(&mut self, port: &str, value: usize) -> &mut Self {
        self.simulation.set(self.port(port), value as u64);
        self
    }

    pub fn get(&self, port: &str) -> usize {
        self.simulation.get(self.port(port)) as usize
    }

    pub fn is_high(&self, port: &str) -> bool {
        self.get(port) != 0
    }

    pub fn set_bytes(&mut self, port: &str, value: &[u8]) -> &mut Self {
        self.simulation.set_bytes(self.port(port), value);
        self
    }

    pub fn bytes(&self, port: &str) -> &[u8] {
        self.simulation.bytes(self.port(port))
    }

    pub fn set_row(&mut self, port: &str, row: &[u32]) -> &mut Self {
        self.simulation.set_lanes(self.port(port), &row.iter().map(|&lane| lane.into()).collect::<Vec<_>>());
        self
    }

    pub fn row(&self, port: &str) -> Vec<u32> {
        self.simulation.lanes(self.port(port), self.dim()).into_iter().map(|lane| lane as u32).collect()
    }

    pub fn pick(&mut self, range: impl std::ops::RangeBounds<usize>) -> usize {
        self.stimulus.rng.usize(range)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.pick(..count) == 0
    }

    pub fn noise(&mut self, bytes: usize) -> Vec<u8> {
        (0..bytes).map(|_| self.stimulus.rng.u8(..)).collect()
    }

    /// A scratchpad row whose products stay finite.
    pub fn elements(&mut self) -> Vec<u32> {
        (0..self.dim()).map(|_| self.stimulus.tame_element(self.config.element)).collect()
    }

    /// An accumulator row whose sums stay finite.
    pub fn sums(&mut self) -> Vec<u32> {
        self.elements().into_iter().map(|x| widen(self.config.element, x) ^ self.pick(..1 << 9) as u32).collect()
    }

    /// Whether the test plays its part in `stream` in this cycle.
    pub fn is_willing(&mut self, stream: &'static str) -> bool {
        let pace = *self.paces.entry(stream).or_insert_with(|| [1, 4, 7, 8][self.stimulus.rng.usize(..4)]);
        !self.stalls || self.pick(..8) < pace
    }

    /// Sets `valid` now and then if there is something to send, and keeps it set until that moves.
    pub fn offer(&mut self, stream: &'static str, has_word: bool) {
        let is_valid = has_word && (self.stalled.contains_key(stream) || self.is_willing(stream));
        self.set(&member(stream, "valid"), is_valid.into()).streams.push((stream, &[]));
    }

    /// Sets `ready` now and then. While the stream is stalled, the block must hold `valid` and the `payload`.
    pub fn accept(&mut self, stream: &'static str, payload: &'static [&'static str]) {
        let is_ready = self.is_willing(stream);
        self.set(&member(stream, "ready"), is_ready.into()).streams.push((stream, payload));
    }

    pub fn settle(&mut self) -> &mut Self {
        self.simulation.eval();
        self
    }

    pub fn moves(&self, stream: &str) -> bool {
        self.is_high(&member(stream, "valid")) && self.is_high(&member(stream, "ready"))
    }

    pub fn tick(&mut self) {
        let (before, cycle) = (std::mem::take(&mut self.stalled), self.simulation.cycle());
        for (stream, payload) in std::mem::take(&mut self.streams) {
            let is_valid = self.is_high(&member(stream, "valid"));
            let word: Vec<u8> = payload.iter().flat_map(|part| self.bytes(&member(stream, part))).copied().collect();
            let holds = before.get(stream).is_none_or(|held| is_valid && *held == word);
            assert!(holds, "`{stream}` changed while it was stalled, in cycle {cycle}");
            if is_valid && !self.moves(stream) {
                self.stalled.insert(stream, word);
            }
        }
        assert!(cycle < MOST_CYCLES, "the block hangs");
        if cycle.is_multiple_of(PACE_CYCLES) {
            self.paces.clear();
        }
        self.simulation.tick();
    }
}

/// Fails unless something happened `count` times, in consecutive cycles.
#[track_caller]
pub fn assert_back_to_back(cycles: &[usize], count: usize) {
    assert_eq!(cycles, (cycles[0]..cycles[0] + count).collect::<Vec<_>>(), "these are not {count} cycles in a row");
}
