//! Turns an `#[hdl_gen]` block into a [`Module`].
//!
//! The block's one procedure becomes a process for each signal. A `DFF` becomes a register in place, without rust-hdl's
//! initial value, so only what the block resets is reset.

mod expression;
mod survey;

use std::collections::HashMap;

use rust_hdl::prelude::ast::{
    VerilogBlockOrConditional, VerilogConditional, VerilogExpression, VerilogLink, VerilogStatement,
};
use rust_hdl::prelude::{AtomKind, Block, Verilog, check_all};

use self::expression::{Names, literal_value};
use self::survey::{Scope, Signal, survey};
use crate::module::Driver;
use crate::{Module, Net};

/// Values of the Rust constants that a block mentions, by path: `Opcode::Mvin`, or `tile::ROWS::lsb` for
/// `tile::ROWS.lsb`. Where a slice starts at some `X.lsb`, its width must be `X::width`.
pub type Symbols = HashMap<String, u64>;

/// A statement with its loops unrolled and its widths known.
enum Step {
    Assign(Net, Net),
    If(Net, Vec<Step>, Vec<Step>),
}

impl Module {
    /// Imports a rust-hdl block whose clock and reset, if it has them, are called `clk` and `rst`.
    ///
    /// Beyond rust-hdl's own checks, a signal may be read only after its last assignment, except to compute itself.
    pub fn import(name: &str, mut block: impl Block, symbols: &Symbols) -> Self {
        block.connect_all();
        check_all(&block).unwrap_or_else(|fault| panic!("block `{name}`: {fault:?}"));
        let (scope, mut known) = survey(&block);
        known.extend(symbols.clone());
        import_scope(name, &scope, &known)
    }
}

fn import_scope(name: &str, scope: &Scope, symbols: &Symbols) -> Module {
    let mut module = Module::new(name);
    let mut names = Names { nets: HashMap::new(), symbols, loop_variables: HashMap::new() };
    let constant = |signal: &Signal| Net::literal(literal_value(&signal.value), signal.width);
    let mut registers = Vec::new();
    for signal in &scope.signals {
        let flat = signal.path.replace('$', "_");
        let net = match signal.kind {
            AtomKind::Constant => constant(signal),
            AtomKind::InputParameter => module.input(&flat, signal.width),
            AtomKind::OutputParameter => module.declare_output(&flat, signal.width),
            _ => module.declare(&flat, signal.width),
        };
        names.nets.insert(signal.path.clone(), net);
    }
    for child in &scope.children {
        let (flat, path) = (child.name.replace('$', "_"), |port: &str| format!("{}${port}", child.name));
        if child.is_constants() {
            names.nets.extend(child.signals.iter().map(|signal| (path(&signal.path), constant(signal))));
        } else if child.is_register() {
            let register = module.declare(&flat, child.signals[0].width);
            names.nets.extend([(path("d"), register.clone()), (path("q"), register)]);
            registers.push(flat);
        } else {
            let kind = child.name.split('$').next().unwrap_or_default();
            let ports = module.instance(&flat, import_scope(&format!("{name}_{kind}"), child, symbols));
            let wired = child.signals.iter().map(|signal| (path(&signal.path), signal.path.replace('$', "_")));
            let wired = wired.filter(|(_, port)| ports.names().contains(&port.as_str()));
            names.nets.extend(wired.map(|(path, port)| (path, ports[&port].clone())));
        }
    }

    let Verilog::Combinatorial(code) = &scope.code else { panic!("block `{name}` is not written with `hdl_gen`") };
    let steps = lower(code, &mut names);
    let mut targets = Vec::new();
    check_order(&steps, &registers, &mut Vec::new(), &mut targets);
    for target in targets {
        let net = Net::named(&target, module.find(&target).read.len());
        let is_register = registers.contains(&target);
        if !is_register && let Some(value) = last_word(&target, &steps) {
            module.drive(&net, value);
        } else {
            let body = statements_for(&target, &steps, &mut module);
            module.set_driver(&net, if is_register { Driver::Clocked(body) } else { Driver::Combinational(body) });
        }
    }
    module
}

fn lower(code: &[VerilogStatement], names: &mut Names) -> Vec<Step> {
    let mut steps = Vec::new();
    for statement in code {
        match statement {
            VerilogStatement::Assignment(target, value) => steps.extend(assign(target, value, names)),
            VerilogStatement::SliceAssignment { base, width, offset, replacement } => {
                let part = names.target(base).slice(names.number(offset).expect("fields have fixed places"), *width);
                steps.push(Step::Assign(part, names.sized(replacement, *width)));
            }
            VerilogStatement::If(VerilogConditional { test, then, otherwise }) => {
                let otherwise = match otherwise {
                    VerilogBlockOrConditional::Block(block) => lower(block, names),
                    VerilogBlockOrConditional::Conditional(next) => lower(std::slice::from_ref(next), names),
                    VerilogBlockOrConditional::None => Vec::new(),
                };
                steps.extend(branch(names.sized(test, 1), lower(then, names), otherwise));
            }
            VerilogStatement::Match(choice) => {
                // A Rust `match` is exhaustive, so its last arm needs no test.
                let (subject, (last, arms)) = (names.net(&choice.test), choice.cases.split_last().expect("an arm"));
                steps.extend(arms.iter().rfold(lower(&last.block, names), |otherwise, arm| {
                    let pattern = names.sized(&VerilogExpression::Signal(arm.condition.clone()), subject.width());
                    branch(subject.equals(pattern), lower(&arm.block, names), otherwise)
                }));
            }
            VerilogStatement::Loop(repeat) => {
                for index in repeat.from.as_usize()..repeat.to.as_usize() {
                    names.loop_variables.insert(repeat.index.clone(), index);
                    steps.extend(lower(&repeat.block, names));
                }
            }
            VerilogStatement::Link(links) => {
                for link in links {
                    let (to, from, member) = match link {
                        VerilogLink::Forward(it) => (&it.other_name, &it.owner_name, &it.my_name),
                        VerilogLink::Backward(it) => (&it.owner_name, &it.other_name, &it.my_name),
                        VerilogLink::Bidirectional(_) => panic!("there are no bidirectional signals"),
                    };
                    let end = |side: &str| VerilogExpression::Signal(format!("{side}{}", member.replace('.', "$")));
                    steps.extend(assign(&end(to), &end(from), names));
                }
            }
            VerilogStatement::Macro(inner) => steps.extend(lower(inner, names)),
            VerilogStatement::Comment(_) => {}
        }
    }
    steps
}

/// Nothing for what goes without saying: a child's clock and reset, and a register that keeps its value.
fn assign(target: &VerilogExpression, value: &VerilogExpression, names: &Names) -> Option<Step> {
    let VerilogExpression::Signal(text) = target else { panic!("cannot assign to {target:?}") };
    let path = names.path(text);
    if ["$clock", "$clk", "$rst"].iter().any(|port| path.ends_with(port)) {
        let expected = if path.ends_with("$rst") { "rst" } else { "clk" };
        assert!(names.net(value).text == expected, "`{path}` must be `{expected}`");
        return None;
    }
    let target = names.target(target);
    let value = names.sized(value, target.width());
    (value.text != target.text).then_some(Step::Assign(target, value))
}

fn branch(test: Net, then: Vec<Step>, otherwise: Vec<Step>) -> Vec<Step> {
    match test.value {
        Some(0) => otherwise,
        Some(_) => then,
        None => vec![Step::If(test, then, otherwise)],
    }
}

fn name_of(target: &Net) -> &str {
    &target.place.as_ref().expect("a target is a net").name
}

/// Lists the targets, and checks that giving each a process of its own keeps the meaning of the procedure.
fn check_order(steps: &[Step], registers: &[String], read: &mut Vec<String>, targets: &mut Vec<String>) {
    for step in steps {
        match step {
            Step::Assign(target, value) => {
                let name = name_of(target).to_owned();
                assert!(registers.contains(&name) || !read.contains(&name), "`{name}` is assigned after it is read");
                read.extend(value.reads.iter().map(|place| place.name.clone()).filter(|other| *other != name));
                if !targets.contains(&name) {
                    targets.push(name);
                }
            }
            Step::If(test, then, otherwise) => {
                read.extend(test.reads.iter().map(|place| place.name.clone()));
                check_order(then, registers, read, targets);
                check_order(otherwise, registers, read, targets);
            }
        }
    }
}

fn assigns(name: &str, step: &Step) -> bool {
    match step {
        Step::Assign(target, _) => name_of(target) == name,
        Step::If(_, then, otherwise) => then.iter().chain(otherwise).any(|step| assigns(name, step)),
    }
}

/// The value of `name`, if its last assignment is unconditional and owes nothing to the earlier ones. That becomes an
/// `assign`, which matters for a constant: an `always @(*)` that reads nothing never runs.
fn last_word<'a>(name: &str, steps: &'a [Step]) -> Option<&'a Net> {
    let Step::Assign(target, value) = steps.iter().rfind(|step| assigns(name, step))? else { return None };
    (target.text == name && value.reads.iter().all(|place| place.name != name)).then_some(value)
}

fn statements_for(name: &str, steps: &[Step], module: &mut Module) -> Vec<VerilogStatement> {
    let mut body = Vec::new();
    for step in steps.iter().filter(|step| assigns(name, step)) {
        match step {
            Step::Assign(target, value) => body.push(module.assignment(target, value)),
            Step::If(test, then, otherwise) => {
                let (then, otherwise) = (statements_for(name, then, module), statements_for(name, otherwise, module));
                body.extend(module.conditional(test, then, otherwise));
            }
        }
    }
    body
}
