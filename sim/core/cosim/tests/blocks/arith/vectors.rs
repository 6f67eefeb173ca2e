//! Streams vectors through many pipelines at once.

use std::collections::VecDeque;

use warpmesh_cosim::{Builder, Handle, Simulation};
use warpmesh_unit::arith::Pipelined;

use super::stimulus::Stimulus;
use crate::bench::design::{lint, side_by_side};

/// The values of a lane's inputs, in the order of [`Case::inputs`].
pub type Vector = [u32; 3];

/// A block of one or two lanes whose output is `y`.
pub struct Case {
    pub name: String,
    pub block: Pipelined,
    pub lanes: usize,
    pub inputs: &'static [&'static str],
    pub generate: Box<dyn Fn(&mut Stimulus) -> Vector>,
    pub expect: Box<dyn Fn(Vector) -> u32>,
}

struct Stream<'a> {
    case: &'a Case,
    stimulus: Stimulus,
    /// Each input, and the width of a lane unless the lanes share it.
    inputs: Vec<(Handle, Option<usize>)>,
    output: Handle,
    in_flight: VecDeque<Vector>,
}

impl<'a> Stream<'a> {
    fn new(simulation: &Simulation, case: &'a Case, seed: u64) -> Self {
        let port = |name: &str| simulation.port(&format!("{}_{name}", case.name));
        let input = |name: &&str| {
            let is_shared = ["scale", "relu", "shift"].contains(name);
            (port(name), (!is_shared).then(|| simulation.width(port(name)) / case.lanes))
        };
        let inputs = case.inputs.iter().map(input).collect();
        Self { case, stimulus: Stimulus::new(seed), inputs, output: port("y"), in_flight: VecDeque::new() }
    }

    fn drive(&mut self, simulation: &mut Simulation) {
        let mut values = [0; 3];
        for lane in 0..self.case.lanes {
            let mut vector = (self.case.generate)(&mut self.stimulus);
            for (index, &(_, width)) in self.inputs.iter().enumerate() {
                match width {
                    None if lane > 0 => vector[index] = values[index] as u32,
                    _ => values[index] |= u64::from(vector[index]) << (lane * width.unwrap_or(0)),
                }
            }
            self.in_flight.push_back(vector);
        }
        for (&(port, _), value) in self.inputs.iter().zip(values) {
            simulation.set(port, value);
        }
    }

    fn check(&mut self, simulation: &Simulation) {
        let Case { name, block, lanes, inputs, expect, .. } = self.case;
        if self.in_flight.len() > block.latency * lanes {
            let width = simulation.width(self.output) / lanes;
            for (lane, vector) in self.in_flight.drain(..lanes).enumerate() {
                let actual = simulation.get(self.output) >> (lane * width) & ((1 << width) - 1);
                let expected = u64::from(expect(vector));
                assert!(actual == expected, "{name}: {inputs:?} = {vector:x?} gave {actual:x}, not {expected:x}");
            }
        }
    }
}

/// Lints the blocks, and checks `cycles` results of each, a new one every cycle, from a random initial state.
pub fn run(top: &str, cases: &[Case], cycles: usize) {
    let design = side_by_side(top, cases.iter().map(|case| (case.name.clone(), case.block.module.clone())));
    lint(&design);
    let mut simulation = Builder::default().quick(cycles < 1_000_000).build(&design).unwrap().start_random(1).unwrap();
    for port in design.ports.iter().filter(|port| port.name.ends_with("_enable")) {
        let enable = simulation.port(&port.name);
        simulation.set(enable, 1);
    }
    let mut streams: Vec<_> = cases.iter().zip(0..).map(|(case, seed)| Stream::new(&simulation, case, seed)).collect();
    for _ in 0..cycles + cases.iter().map(|case| case.block.latency).max().unwrap() {
        streams.iter_mut().for_each(|stream| stream.drive(&mut simulation));
        simulation.tick_sampling(|simulation| streams.iter_mut().for_each(|stream| stream.check(simulation)));
    }
}
