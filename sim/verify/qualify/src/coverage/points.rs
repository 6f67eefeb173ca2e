//! Puts a marker in each branch of a design, for Verilator to count.
//!
//! A marker is an empty `if` on a constant, `POINT_N`. Verilator counts only statements, so each `?:` in an assigned
//! value gets an `if` on the same condition just before it, nested as the original is, to hold its markers.

use warpmesh_hdl::{Net, Netlist, Operator, Process, Statement, Trigger};

use crate::names::{Ordinals, short_name};

/// One way through an `if` or a `?:`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub module: String,
    pub signal: String,
    /// `if` or `?` and a condition. No other choice of the signal has the same.
    pub text: String,
    pub is_else: bool,
}

/// Adds the markers, and returns their points by number.
pub fn mark(netlist: &mut Netlist) -> Vec<Point> {
    let mut points = Vec::new();
    for index in 0..netlist.modules.len() {
        let module = short_name(netlist, &netlist.modules[index]).to_owned();
        for process in std::mem::take(&mut netlist.modules[index].processes) {
            let mut marker =
                Marker { module: &module, signal: &process.signal, ordinals: Ordinals::default(), points: &mut points };
            let processes = &mut netlist.modules[index].processes;
            if process.trigger == Trigger::Continuous {
                // An `assign` has no room for them, so they get a process of their own.
                let (signal, body) = (String::new(), marker.arms(process.body[0].expression()));
                let markers = Process { signal, trigger: Trigger::Combinational, body };
                processes.extend((!markers.body.is_empty()).then_some(markers));
                processes.push(process);
            } else {
                processes.push(Process { body: marker.statements(&process.body), ..process });
            }
        }
    }
    points
}

/// The number of the marker on a line of the Verilog.
pub fn number(line: &str) -> Option<usize> {
    line.split_once("if (POINT_")?.1.split_once(')')?.0.parse().ok()
}

struct Marker<'a> {
    module: &'a str,
    signal: &'a str,
    ordinals: Ordinals,
    points: &'a mut Vec<Point>,
}

impl Marker<'_> {
    fn statements(&mut self, body: &[Statement]) -> Vec<Statement> {
        let marked = |statement: &Statement| match statement {
            Statement::Assign { value, .. } => [self.arms(value), vec![statement.clone()]].concat(),
            Statement::If { test, then, otherwise } => {
                let (text, is_chain) = (self.name("if", test), matches!(otherwise[..], [Statement::If { .. }]));
                let branches = [then, otherwise].map(|branch| self.statements(branch));
                vec![self.choice(&text, test, branches, is_chain)]
            }
        };
        body.iter().flat_map(marked).collect()
    }

    /// An `if` for each `?:` of an expression.
    fn arms(&mut self, net: &Net) -> Vec<Statement> {
        let (Operator::Mux, [test, then, otherwise]) = (net.operator(), net.operands()) else {
            return net.operands().iter().flat_map(|operand| self.arms(operand)).collect();
        };
        let (before, text) = (self.arms(test), self.name("?", test));
        let branches = [then, otherwise].map(|arm| self.arms(arm));
        let is_chain = branches[1].len() == 1;
        [before, vec![self.choice(&text, test, branches, is_chain)]].concat()
    }

    fn name(&mut self, kind: &str, test: &Net) -> String {
        let text = format!("{kind} {test}");
        text.clone() + &self.ordinals.next(&text)
    }

    /// An `if` with a marker in each branch. In a chain, the next link's markers stand for the `else`.
    fn choice(&mut self, text: &str, test: &Net, mut branches: [Vec<Statement>; 2], is_chain: bool) -> Statement {
        for (branch, is_else) in branches.iter_mut().zip([false, true]).take(if is_chain { 1 } else { 2 }) {
            let test = Net::constant(&format!("POINT_{}", self.points.len()), 1, 1);
            branch.push(Statement::If { test, then: Vec::new(), otherwise: Vec::new() });
            let (module, signal) = (self.module.into(), self.signal.into());
            self.points.push(Point { module, signal, text: text.into(), is_else });
        }
        let [then, otherwise] = branches;
        Statement::If { test: test.clone(), then, otherwise }
    }
}
