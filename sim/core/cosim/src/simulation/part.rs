//! A block that is Verilated apart, and joined to the stub that stands in its place.
//!
//! Its inputs come from registers, so those of an edge are known as soon as the edge before has been evaluated. Its
//! outputs are not needed until the cycle after. In between, a [`Runner`] can evaluate it on another thread.

use std::ops::Range;

use warpmesh_hdl::{Apart, Direction};

use super::Simulation;
use super::runner::Runner;
use super::storage::Storage;

pub struct Part {
    pub runner: Runner,
    /// Whether it has a waveform of its own, and the cycles that this records.
    pub is_traced: bool,
    pub window: Range<u64>,
    /// The stub's ports.
    inputs: Vec<Storage>,
    outputs: Vec<Storage>,
    /// The inputs of the latest edge, and room for the next.
    latest: Vec<u8>,
    next: Vec<u8>,
    /// For how many edges they have been the same. Past `settling`, edges are left out.
    repeats: usize,
    settling: usize,
    /// The coming edge has been started already.
    is_ahead: bool,
    /// The edges whose outputs the stub should show, and those whose outputs it does.
    due: u64,
    shown: u64,
}

impl Part {
    /// `find` gives a port of the stub.
    pub fn new(block: &Apart, sim: Simulation, mut find: impl FnMut(&str) -> Storage) -> Self {
        let ports =
            |direction| block.design.ports.iter().filter(move |it| it.direction == direction && it.name != "clk");
        let [inputs, mut outputs] =
            [Direction::In, Direction::Out].map(|it| Vec::from_iter(ports(it).map(|it| find(&it.name))));
        for (port, storage) in ports(Direction::Out).zip(&mut outputs) {
            storage.contents().copy_from_slice(sim.storage(sim.port(&port.name)));
        }
        let handles = [Direction::In, Direction::Out].map(|it| ports(it).map(|it| sim.port(&it.name)).collect());
        let next = vec![0; inputs.iter().map(|it| it.bytes).sum()];
        let (runner, latest, settling) = (Runner::new(sim, handles), next.clone(), block.settling);
        let (is_traced, window) = (false, 0..0);
        Self {
            runner,
            is_traced,
            window,
            inputs,
            outputs,
            latest,
            next,
            repeats: 0,
            settling,
            is_ahead: false,
            due: 0,
            shown: 0,
        }
    }

    /// Gives the stub the outputs of the last edge.
    #[inline]
    pub fn show_outputs(&mut self) {
        if self.shown < self.due {
            self.shown = self.due;
            let mut bytes = self.runner.outputs(self.due - 1);
            for output in &mut self.outputs {
                let own = bytes.split_off(..output.bytes).expect("they are all there");
                output.contents().copy_from_slice(own);
            }
        }
    }

    /// To be called before the rest evaluates an edge, with the cycle that it ends if that counts.
    #[inline]
    pub fn before_edge(&mut self, cycle: Option<u64>) {
        if !std::mem::take(&mut self.is_ahead) {
            self.start_edge(cycle.filter(|it| self.window.contains(it)));
        }
        self.due = self.runner.started;
    }

    /// To be called after that.
    #[inline]
    pub fn after_edge(&mut self) {
        if self.runner.has_thread() {
            self.start_edge(None);
            self.is_ahead = true;
        }
    }

    fn start_edge(&mut self, recorded_cycle: Option<u64>) {
        let mut room = &mut self.next[..];
        for input in &mut self.inputs {
            room.split_off_mut(..input.bytes).expect("there is room for all").copy_from_slice(input.contents());
        }
        self.repeats = if self.next == self.latest { self.repeats.saturating_add(1) } else { 0 };
        std::mem::swap(&mut self.latest, &mut self.next);
        if self.repeats <= self.settling || recorded_cycle.is_some() {
            self.runner.start(&self.latest, recorded_cycle);
        }
    }
}
