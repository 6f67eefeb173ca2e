//! From a hierarchy of modules to one circuit, working back from the outputs.
//!
//! Each bit of a register is an input of the circuit, and so is each bit that is read from a memory.

use std::collections::HashMap;

use warpmesh_hdl::Direction;

use super::circuit::{Bit, Circuit};
use crate::verilog::{Expression, Module, Operator, Process, Source, Statement};

pub struct Flat {
    pub circuit: Circuit,
    pub selector: Vec<Bit>,
    /// The input `rst`, if there is one.
    pub reset: Option<Bit>,
    pub outputs: Vec<Bit>,
    pub state: HashMap<Bit, State>,
}

/// What decides a bit of state.
pub enum State {
    /// Its next value.
    Register(Bit),
    /// The address that it is read at, and where and what the memory's writes write.
    Memory(Vec<Bit>),
}

/// `selector` names a net that has the same value in every module.
pub fn flatten(source: &Source, selector: &str) -> Flat {
    let mut this = Flattener::default();
    let bits = this.circuit.inputs(source.top().widths[selector]);
    this.add_scope(source, source.top(), None);
    this.scopes.iter_mut().for_each(|scope| _ = scope.values.insert(selector.into(), bits.clone()));

    let ports = source.top().ports.iter().filter(|port| port.1 == Direction::Out);
    let outputs = ports.flat_map(|(name, _)| this.value(0, name).to_vec()).collect();
    let mut state = HashMap::new();
    while let Some(Unfinished { scope, process, bits, address }) = this.unfinished.pop() {
        let mut next: Vec<_> = bits.iter().map(|&bit| address.clone().unwrap_or_else(|| vec![bit])).collect();
        this.run(scope, process, &process.body, Bit::ONE, &mut next);
        let decide = |by: Vec<Bit>| if address.is_some() { State::Memory(by) } else { State::Register(by[0]) };
        state.extend(bits.into_iter().zip(next.into_iter().map(decide)));
    }
    let reset = this.scopes[0].values.get("rst").map(|bits| bits[0]);
    Flat { circuit: this.circuit, selector: bits, reset, outputs, state }
}

#[derive(Default)]
struct Flattener<'a> {
    circuit: Circuit,
    scopes: Vec<Scope<'a>>,
    /// The word that each memory of each scope gives at each address.
    reads: HashMap<(usize, &'a str, Vec<Bit>), Vec<Bit>>,
    unfinished: Vec<Unfinished<'a>>,
    /// The scope and name of each signal whose process is being followed, the innermost last.
    following: Vec<(usize, &'a str)>,
}

/// An instance of a module.
struct Scope<'a> {
    module: &'a Module<'a>,
    drivers: HashMap<&'a str, Driver<'a>>,
    values: HashMap<String, Vec<Bit>>,
}

#[derive(Clone)]
enum Driver<'a> {
    Process(&'a Process<'a>),
    /// A net of another scope.
    Wire(usize, String),
    Outside,
}

/// A register, or a word that has been read at an address, whose process has not been followed yet.
struct Unfinished<'a> {
    scope: usize,
    process: &'a Process<'a>,
    bits: Vec<Bit>,
    address: Option<Vec<Bit>>,
}

impl<'a> Flattener<'a> {
    fn add_scope(&mut self, source: &'a Source, module: &'a Module, parent: Option<(usize, &str)>) -> usize {
        let index = self.scopes.len();
        self.scopes.push(Scope { module, drivers: HashMap::new(), values: HashMap::new() });
        let mut drivers: HashMap<_, _> = module.processes.iter().map(|it| (&*it.signal, Driver::Process(it))).collect();
        for &(port, _) in module.ports.iter().filter(|port| port.1 == Direction::In) {
            let wire = |(scope, instance)| Driver::Wire(scope, format!("{instance}.{port}"));
            drivers.insert(port, parent.map_or(Driver::Outside, wire));
        }
        for instance in &module.instances {
            let child = self.add_scope(source, &source.modules[instance.module], Some((index, instance.name)));
            drivers.extend(instance.outputs.iter().map(|&(port, net)| (net, Driver::Wire(child, port.into()))));
        }
        self.scopes[index].drivers = drivers;
        index
    }

    fn value(&mut self, scope: usize, name: &str) -> &[Bit] {
        // A process may read what it has assigned so far. Any other would take that for the signal's value.
        let is_incomplete = self.following.iter().rev().skip(1).any(|&outer| outer == (scope, name));
        assert!(!is_incomplete, "`{name}` of `{}` is in a combinational loop", self.scopes[scope].module.name);
        if !self.scopes[scope].values.contains_key(name) {
            let (width, driver) = (self.scopes[scope].module.widths[name], self.scopes[scope].drivers[name].clone());
            let bits = match &driver {
                Driver::Wire(other, net) => self.value(*other, net).to_vec(),
                Driver::Outside => self.circuit.inputs(width),
                Driver::Process(process) if process.is_clocked => self.state(scope, name, None),
                Driver::Process(_) => vec![Bit::ZERO; width],
            };
            self.scopes[scope].values.insert(name.into(), bits);
            if let Driver::Process(process @ Process { is_clocked: false, .. }) = driver {
                self.following.push((scope, &process.signal));
                self.run(scope, process, &process.body, Bit::ONE, &mut []);
                self.following.pop();
            }
        }
        &self.scopes[scope].values[name]
    }

    fn state(&mut self, scope: usize, name: &str, address: Option<Vec<Bit>>) -> Vec<Bit> {
        let Scope { module, drivers, .. } = &self.scopes[scope];
        let Driver::Process(process) = drivers[name] else { panic!("nothing writes `{name}` of `{}`", module.name) };
        let bits = self.circuit.inputs(module.widths[name]);
        self.unfinished.push(Unfinished { scope, process, bits: bits.clone(), address });
        bits
    }

    /// Follows statements that run when `runs` is 1. A clocked process works on `next`, which is as [`State`];
    /// any other works on its signal, which it may read again.
    fn run(&mut self, scope: usize, process: &Process, body: &'a [Statement], runs: Bit, next: &mut [Vec<Bit>]) {
        for statement in body {
            match statement {
                Statement::If { test, then, otherwise } => {
                    let holds = self.evaluate(scope, test)[0];
                    for (branch, taken) in [(then, holds), (otherwise, !holds)] {
                        let runs = self.circuit.and(runs, taken);
                        self.run(scope, process, branch, runs, next);
                    }
                }
                Statement::Assign { target, value } => {
                    let value = self.evaluate(scope, value);
                    if let Operator::Word(_, low) = target.operator {
                        let address = self.evaluate(scope, &target.operands[0]);
                        for (deciders, bit) in next[low..].iter_mut().zip(value) {
                            deciders
                                .extend(address.iter().chain(&[bit, Bit::ONE]).map(|&it| self.circuit.and(runs, it)));
                        }
                    } else if let Operator::Slice(_, low) = target.operator {
                        let present = self.scopes[scope].values.get_mut(&process.signal).expect("it has been read");
                        for (place, bit) in (low..).zip(value) {
                            let old = if process.is_clocked { &mut next[place][0] } else { &mut present[place] };
                            *old = self.circuit.mux(runs, bit, *old);
                        }
                    }
                }
            }
        }
    }

    fn evaluate(&mut self, scope: usize, expression: &'a Expression) -> Vec<Bit> {
        let Expression { operator, operands, width, .. } = expression;
        let mut words: Vec<_> = operands.iter().map(|operand| self.evaluate(scope, operand)).collect();
        match *operator {
            Operator::Literal(value) => {
                (0..*width).map(|place| Bit::constant(place < 128 && value >> place & 1 == 1)).collect()
            }
            Operator::Slice(name, low) => self.value(scope, name)[low..low + width].to_vec(),
            Operator::Part(name) => {
                let whole = self.value(scope, name).to_vec();
                self.circuit.binary(">>", &whole, &words[0], false)[..*width].to_vec()
            }
            Operator::Word(name, low) => {
                let key = (scope, name, words.remove(0));
                if !self.reads.contains_key(&key) {
                    let word = self.state(scope, name, Some(key.2.clone()));
                    self.reads.insert(key.clone(), word);
                }
                self.reads[&key][low..low + width].to_vec()
            }
            Operator::Unary(symbol) => self.circuit.unary(symbol, &words[0]),
            Operator::Binary(symbol) => {
                self.circuit.binary(symbol, &words[0], &words[1], operands[0].operator == Operator::Signed)
            }
            Operator::Mux => self.circuit.choose(words[0][0], &words[1], &words[2]),
            Operator::Concat => words.into_iter().rev().flatten().collect(),
            Operator::Repeat => words[0].repeat(width / words[0].len()),
            Operator::Signed | Operator::Unsigned => words.remove(0),
        }
    }
}
