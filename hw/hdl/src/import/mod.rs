//! Turns an `#[hdl_gen]` block into a [`Module`].
//!
//! The block's one procedure becomes a process for each signal. A `DFF` becomes a register in place, without rust-hdl's
//! initial value, so only what the block resets is reset.

mod expression;
mod scope;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rust_hdl::prelude::ast::{
    VerilogBlockOrConditional, VerilogConditional, VerilogExpression, VerilogLink, VerilogStatement,
};
use rust_hdl::prelude::{AtomKind, Block, TypeKind, Verilog, check_all};

pub use self::expression::Symbols;
use self::expression::{Names, literal_value};
use self::scope::{Scope, Signal};
use crate::layout::Layout;
use crate::module::Module;
use crate::net::Net;
use crate::operator::Operator;
use crate::process::{Statement, Trigger};

impl Module {
    /// Imports a rust-hdl block whose clock and reset, if it has them, are called `clk` and `rst`.
    ///
    /// Beyond rust-hdl's own checks, a signal may be read only after its last assignment, except to compute itself.
    pub fn import(name: &str, mut block: impl Block, symbols: &Symbols) -> Self {
        block.connect_all();
        check_all(&block).unwrap_or_else(|fault| panic!("block `{name}`: {fault:?}"));
        let (scope, mut known) = scope::read(&block);
        known.extend(symbols.clone());
        import_scope(name, &scope, &known)
    }
}

fn import_scope(name: &str, scope: &Scope, symbols: &Symbols) -> Module {
    let mut module = Module::new(name);
    let mut names = Names { nets: HashMap::new(), symbols, loop_variables: HashMap::new() };
    let mut registers = Vec::new();
    for signal in &scope.signals {
        let flat = signal.path.replace('$', "_");
        let net = match signal.kind {
            AtomKind::Constant => constant(signal),
            AtomKind::InputParameter => module.input(&flat, &signal.descriptor),
            AtomKind::OutputParameter => module.declare_output(&flat, &signal.descriptor),
            _ => module.declare(&flat, &signal.descriptor),
        };
        names.nets.insert(signal.path.clone(), net);
    }
    for child in &scope.children {
        let (flat, path) = (child.name.replace('$', "_"), |port: &str| format!("{}${port}", child.name));
        if child.is_constants() {
            names.nets.extend(child.signals.iter().map(|signal| (path(&signal.path), constant(signal))));
        } else if child.is_register() {
            let register = module.declare(&flat, &child.signals[0].descriptor);
            if let TypeKind::Enum(variants) = &child.signals[0].descriptor.kind {
                let name = |variant: &String| variant.rsplit("::").next().unwrap_or(variant).to_owned();
                module.label(&flat, (0..).zip(variants.iter().map(name)));
            }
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
    for target in targets(&steps, &registers) {
        let net = module[&target].clone();
        if registers.contains(&target) {
            module.add_process(&net, Trigger::Clocked, statements_for(&target, &steps));
        } else if let Some(value) = final_value(&net, &steps).or_else(|| constant_value(&net, &steps)) {
            module.drive(&net, value);
        } else {
            module.add_process(&net, Trigger::Combinational, statements_for(&target, &steps));
        }
    }
    module
}

/// A variant has its own name, and a vector that of its field. A flag folds away, and a record falls apart.
fn constant(Signal { path, descriptor, value, .. }: &Signal) -> Net {
    let (value, width) = (literal_value(value), Layout::from(descriptor).width());
    match &descriptor.kind {
        TypeKind::Enum(variants) => Net::constant(&variants[value as usize], value, width),
        TypeKind::Bits(2..) => Net::constant(path, value, width),
        _ => Net::literal(value, width),
    }
}

/// The statements, with their loops unrolled and their widths known.
fn lower(code: &[VerilogStatement], names: &mut Names) -> Vec<Statement> {
    let mut steps = Vec::new();
    for statement in code {
        match statement {
            VerilogStatement::Assignment(target, value) => steps.extend(assign(target, value, names)),
            VerilogStatement::SliceAssignment { base, width, offset, replacement } => {
                let part = names.target(base).slice(names.number(offset).expect("fields have fixed places"), *width);
                steps.push(Statement::assign(&part, names.sized(replacement, *width)));
            }
            VerilogStatement::If(VerilogConditional { test, then, otherwise }) => {
                let otherwise = match otherwise {
                    VerilogBlockOrConditional::Block(block) => lower(block, names),
                    VerilogBlockOrConditional::Conditional(next) => lower(std::slice::from_ref(next), names),
                    VerilogBlockOrConditional::None => Vec::new(),
                };
                steps.extend(Statement::branch(&names.sized(test, 1), lower(then, names), otherwise));
            }
            VerilogStatement::Match(choice) => {
                // A Rust `match` is exhaustive, so its last arm needs no test.
                let (subject, (last, arms)) = (names.net(&choice.test), choice.cases.split_last().expect("an arm"));
                steps.extend(arms.iter().rfold(lower(&last.block, names), |otherwise, arm| {
                    let pattern = names.sized(&VerilogExpression::Signal(arm.condition.clone()), subject.width());
                    Statement::branch(&subject.equals(pattern), lower(&arm.block, names), otherwise)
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
fn assign(target: &VerilogExpression, value: &VerilogExpression, names: &Names) -> Option<Statement> {
    let VerilogExpression::Signal(text) = target else { panic!("cannot assign to {target:?}") };
    let path = names.path(text);
    if ["$clock", "$clk", "$rst"].iter().any(|port| path.ends_with(port)) {
        let expected = if path.ends_with("$rst") { "rst" } else { "clk" };
        assert!(names.net(value).name() == Some(expected), "`{path}` must be `{expected}`");
        return None;
    }
    let target = names.target(target);
    let value = names.sized(value, target.width());
    (value != target).then(|| Statement::assign(&target, value))
}

/// Lists the targets, and checks that giving each a process of its own keeps the meaning of the procedure.
fn targets(steps: &[Statement], registers: &[String]) -> Vec<String> {
    let (mut read, mut targets) = (HashSet::new(), Vec::new());
    for step in Statement::all(steps) {
        let target = step.target().and_then(Net::name);
        if let Some(name) = target.map(str::to_owned) {
            assert!(registers.contains(&name) || !read.contains(&*name), "`{name}` is assigned after it is read");
            if !targets.contains(&name) {
                targets.push(name);
            }
        }
        read.extend(step.expression().nodes().filter_map(Net::name).filter(|name| Some(*name) != target));
    }
    targets
}

/// The value of `net`, if its last assignment is unconditional and owes nothing to the earlier ones.
fn final_value(net: &Net, steps: &[Statement]) -> Option<Net> {
    let Statement::Assign { target, value } = statements_for(net.name()?, steps).pop()? else { return None };
    (target == *net && value.nodes().all(|node| node.name() != net.name())).then_some(value)
}

/// The value of `net`, if its parts are assigned only constants. It must become an `assign`, since an `always @(*)`
/// that reads nothing never runs.
fn constant_value(net: &Net, steps: &[Statement]) -> Option<Net> {
    statements_for(net.name()?, steps).iter().try_fold(Net::zero(net.width()), |whole, step| {
        let (Operator::Slice(_, low, _), part) = (step.target()?.operator(), step.expression()) else { return None };
        let kept = |bits: Range<usize>| (!bits.is_empty()).then(|| whole.try_slice(bits.start, bits.len()));
        let parts = [kept(0..*low), Some(Some(part.clone())), kept(low + part.width()..net.width())];
        let parts: Vec<_> = parts.into_iter().flatten().collect::<Option<_>>()?;
        part.nodes().all(|node| node.name().is_none()).then(|| Net::from_lanes(parts))
    })
}

/// `steps` without the assignments to other nets than `name`.
fn statements_for(name: &str, steps: &[Statement]) -> Vec<Statement> {
    let kept = |step: &Statement| match step {
        Statement::Assign { target, .. } => Vec::from_iter((target.name() == Some(name)).then(|| step.clone())),
        Statement::If { test, then, otherwise } => {
            Statement::branch(test, statements_for(name, then), statements_for(name, otherwise))
        }
    };
    steps.iter().flat_map(kept).collect()
}
