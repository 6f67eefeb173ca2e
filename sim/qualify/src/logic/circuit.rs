//! A graph of AND gates and inverters, in which equal gates are one and constants fold away.

use std::collections::{HashMap, HashSet};
use std::ops::Not;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, lbool};

/// Conflicts after which the solver gives up. Counting them, rather than time, makes runs repeat.
const PATIENCE: u32 = 300;

/// A node's index, with a bit below it that inverts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    /// This bit, once each node has become what `nodes` says.
    pub fn within(self, nodes: &[Bit]) -> Self {
        Self(nodes[self.index()].0 ^ self.0 & 1)
    }

    pub fn is_constant(&self) -> bool {
        self.index() == 0
    }

    /// The name of its node in a netlist.
    pub fn name(self) -> String {
        format!("n{}", self.index())
    }

    /// The value of its node that makes it 1.
    pub fn level(self) -> u32 {
        !self.0 & 1
    }

    fn index(self) -> usize {
        self.0 as usize >> 1
    }

    fn node(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

struct Node {
    /// Nothing for an input, or for the constant that is node 0.
    gate: Option<[Bit; 2]>,
    /// Its values for 64 random inputs, which show most differences without the solver.
    samples: u64,
}

pub struct Circuit {
    nodes: Vec<Node>,
    gates: HashMap<[Bit; 2], Bit>,
    random: fastrand::Rng,
}

impl Default for Circuit {
    fn default() -> Self {
        let zero = Node { gate: None, samples: 0 };
        Self { nodes: vec![zero], gates: HashMap::new(), random: fastrand::Rng::with_seed(0) }
    }
}

impl Circuit {
    pub fn nodes(&self) -> Vec<Bit> {
        (0..self.nodes.len() as u32).map(|index| Bit(index << 1)).collect()
    }

    pub fn inputs(&mut self, count: usize) -> Vec<Bit> {
        let mut input = |_| {
            let samples = self.random.u64(..);
            self.add_node(Node { gate: None, samples })
        };
        (0..count).map(&mut input).collect()
    }

    fn add_node(&mut self, node: Node) -> Bit {
        self.nodes.push(node);
        Bit(2 * (self.nodes.len() as u32 - 1))
    }

    fn samples(&self, bit: Bit) -> u64 {
        self.nodes[bit.index()].samples ^ if bit == bit.node() { 0 } else { u64::MAX }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let gate @ [a, b] = [a.min(b), a.max(b)];
        if a == Bit::ZERO || a == !b {
            Bit::ZERO
        } else if a == Bit::ONE || a == b {
            b
        } else if let Some(&known) = self.gates.get(&gate) {
            known
        } else {
            let new = self.add_node(Node { gate: Some(gate), samples: self.samples(a) & self.samples(b) });
            self.gates.insert(gate, new);
            new
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.mux(a, !b, b)
    }

    pub fn mux(&mut self, test: Bit, then: Bit, otherwise: Bit) -> Bit {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.and(test, then), self.and(!test, otherwise));
        self.or(then, otherwise)
    }

    /// The operands of a node, unless it is an input.
    pub fn gate(&self, node: Bit) -> Option<[Bit; 2]> {
        self.nodes[node.index()].gate
    }

    /// Whether any of `bits` differs between two results of [`Self::substitute`].
    pub fn any_differs<'a>(&mut self, bits: impl Iterator<Item = &'a Bit>, one: &[Bit], other: &[Bit]) -> Bit {
        bits.fold(Bit::ZERO, |any, bit| {
            let here = self.xor(bit.within(one), bit.within(other));
            self.or(any, here)
        })
    }

    /// What each node becomes when some inputs are given other values. `earlier` is another such result, or
    /// [`Self::nodes`]; only the nodes that it covers are done, and only those that differ from it cost anything.
    pub fn substitute(&mut self, earlier: &[Bit], values: impl IntoIterator<Item = (Bit, Bit)>) -> Vec<Bit> {
        let mut now = earlier.to_vec();
        for (input, value) in values {
            now[input.index()] = value;
        }
        for index in 0..now.len() {
            if let Some([a, b]) = self.nodes[index].gate
                && (now[a.index()] != earlier[a.index()] || now[b.index()] != earlier[b.index()])
            {
                now[index] = self.and(a.within(&now), b.within(&now));
            }
        }
        now
    }

    /// The nodes that `bit` depends on, its own included, without those that have been `seen`.
    pub fn cone(&self, bit: Bit, seen: &mut HashSet<Bit>) -> Vec<Bit> {
        let (mut cone, mut rest) = (Vec::new(), vec![bit]);
        while let Some(node) = rest.pop().map(Bit::node) {
            if seen.insert(node) {
                cone.push(node);
                rest.extend(self.nodes[node.index()].gate.into_iter().flatten());
            }
        }
        cone
    }

    /// Whether `bit` is 0 for all inputs. If that is too hard to decide, the answer is no.
    pub fn is_proved_zero(&self, bit: Bit) -> bool {
        if bit == Bit::ZERO || self.samples(bit) != 0 {
            return bit == Bit::ZERO;
        }
        let mut solver = Solver::new(Default::default(), Conflicts(0));
        let cone = self.cone(bit, &mut HashSet::new());
        let variables: HashMap<_, _> = cone.iter().map(|&node| (node, solver.new_var_default())).collect();
        let literal = |bit: Bit| Lit::new(variables[&bit.node()], bit == bit.node());
        for &node in &cone {
            if let Some([a, b]) = self.nodes[node.index()].gate {
                for clause in [&[!node, a][..], &[!node, b], &[node, !a, !b]] {
                    solver.add_clause_reuse(&mut clause.iter().copied().map(literal).collect());
                }
            }
        }
        solver.solve_limited(&[literal(bit)]) == lbool::FALSE
    }
}

struct Conflicts(u32);

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 += u32::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.0 > PATIENCE
    }
}
