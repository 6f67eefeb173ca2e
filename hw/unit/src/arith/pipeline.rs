//! Datapaths that are written once and pipelined to any depth.
//!
//! A description is a chain of steps. Each says how long it takes and ends in a cut, across which values are carried.
//! [`Pipeline::build`] runs the description once to learn the steps, chooses the cuts that balance the stages, and runs
//! it again with registers in those cuts and wires in the others. Signals have the same names at every depth.

use std::borrow::Borrow;

use warpmesh_hdl::{Module, Net};

use super::Pipelined;

/// Instances of a datapath at least this long share their code in simulation. For a few operators, the calls would cost
/// more than they saved.
const SHARED_DELAY: u32 = 20;

/// How many registers lie between the inputs and the result. Unless there are none, the last one holds the result.
#[derive(Clone, Copy)]
pub enum Depth {
    /// This many, even if some have no logic before them.
    Exactly(usize),
    /// This many, or one for each step if that is fewer.
    AtMost(usize),
    /// The fewest that keep each stage within this many nanoseconds, as far as the steps allow.
    Period(u32),
}

/// A datapath under construction.
pub struct Pipeline {
    /// For what lies outside the chain of steps.
    pub module: Module,
    scope: String,
    last_cut: &'static str,
    /// The delay of each step so far, the open one last.
    delays: Vec<u32>,
    /// Bit `n` is set if step `n` ends in registers.
    registered: u32,
    stage: usize,
}

impl Pipeline {
    /// A module, to be instantiated many times, whose port `output` is what `describe` returns.
    pub fn build(
        name: &str,
        contract: &str,
        output: &str,
        depth: Depth,
        describe: impl Fn(&mut Pipeline) -> Net,
    ) -> Pipelined {
        let run = |registered| {
            let module = Module::new(name).documented(contract);
            let mut pipeline =
                Self { module, scope: String::new(), last_cut: "", delays: vec![0], registered, stage: 0 };
            (describe(&mut pipeline), pipeline)
        };
        let delays = run(0).1.delays;
        let latency = match depth {
            Depth::Exactly(stages) => stages,
            Depth::AtMost(stages) => stages.min(delays.len()),
            Depth::Period(period) => {
                let fits = |&stages: &usize| stage_delays(&delays, balance(&delays, stages))[0] <= period;
                (1..delays.len()).find(fits).unwrap_or(delays.len())
            }
        };
        let (result, Self { mut module, stage, .. }) = run(balance(&delays, latency.clamp(1, delays.len())));
        let result = module.delay(output, result, latency - stage);
        module.output(output, result);
        module.mark_arithmetic();
        if latency > 0 && delays.iter().sum::<u32>() >= SHARED_DELAY {
            module.mark_replicated();
        }
        Pipelined { module: module.into(), latency }
    }

    /// Adds an input port, and returns its value carried forward to the open step.
    pub fn input(&mut self, name: &str, width: usize) -> Net {
        let port = self.module.input(name, width);
        self.module.delay(name, port, self.stage)
    }

    /// Puts `name` before the names of the nets that follow.
    pub fn scope(&mut self, name: &str) {
        self.scope = format!("{name}_");
    }

    /// Names a value within the open step.
    pub fn wire(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        self.module.wire(&format!("{}{name}", self.scope), value)
    }

    /// Notes a path through the open step, in rough nanoseconds on an ECP5. The longest one counts.
    pub fn takes(&mut self, delay: u32) {
        let open = self.delays.last_mut().expect("a step is always open");
        *open = delay.max(*open);
    }

    /// Ends the open step. Later steps may use an earlier value only as [`Pipeline::carry`] returns it.
    pub fn cut(&mut self, step: &'static str) {
        self.last_cut = step;
        self.delays.push(0);
        self.stage += usize::from(self.last_cut_is_registered());
    }

    /// Brings a value across the last cut, in a net called `STEP_NAME`.
    pub fn carry(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let name = format!("{}{}_{name}", self.scope, self.last_cut);
        if self.last_cut_is_registered() { self.module.reg(&name, value) } else { self.module.wire(&name, value) }
    }

    /// Ends a step that has only one result, and returns that.
    pub fn cut_at(&mut self, step: &'static str, result: impl Borrow<Net>) -> Net {
        self.cut(step);
        self.carry("value", result)
    }

    fn last_cut_is_registered(&self) -> bool {
        self.registered >> (self.delays.len() - 2) & 1 == 1
    }
}

/// The cuts, as a mask of steps, that make `stages` stages with the shortest longest one, then the shortest next, etc.
fn balance(delays: &[u32], stages: usize) -> u32 {
    let choices = (0..1u32 << (delays.len() - 1)).filter(|cuts| cuts.count_ones() as usize == stages - 1);
    choices.min_by_key(|&cuts| stage_delays(delays, cuts)).expect("no more stages than steps")
}

/// The delays of the stages that `cuts` make, longest first.
fn stage_delays(delays: &[u32], cuts: u32) -> Vec<u32> {
    let mut stages = vec![0; cuts.count_ones() as usize + 1];
    for (step, delay) in delays.iter().enumerate() {
        stages[(cuts & ((1 << step) - 1)).count_ones() as usize] += delay;
    }
    stages.sort_by(|a, b| b.cmp(a));
    stages
}

#[cfg(test)]
mod tests {
    use super::balance;

    #[test]
    fn cuts_balance_the_stages() {
        let delays = [12, 10, 6, 5, 9, 7, 8];
        assert_eq!(balance(&delays, 1), 0);
        assert_eq!(balance(&delays, 2), 0b000100);
        assert_eq!(balance(&delays, 4), 0b010101);
        assert_eq!(balance(&delays, 7), 0b111111);
    }
}
