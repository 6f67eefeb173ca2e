//! The printer: from a module to Verilog-2005.
//!
//! A module opens with its contract and its ports. Then come its `localparam`s, its nets, its processes and its
//! instances. Bits that nothing reads are gathered in a net called `unused`, as lint tools ask.

mod expression;
mod lines;
mod statement;

use std::collections::{HashMap, HashSet};

use self::lines::Lines;
use self::statement::{Body, fields_like};
use crate::design::{CLOCK, Direction, Port};
use crate::layout::Leaf;
use crate::module::{Declaration, Instance, Module};
use crate::net::Net;
use crate::operator::{Operator, Signal};
use crate::process::{Process, Statement, Trigger};

/// The text of `module`. `find` gives the module of an instance.
pub fn module<'a>(module: &'a Module, find: impl Fn(&str) -> &'a Module) -> String {
    let mut printer = Printer::new(module);
    let connections: Vec<_> = module.instances.iter().map(|it| printer.connections(it, find(&it.kind))).collect();
    printer.body.lines.depth = 1;
    match &module.enable {
        None => printer.processes(),
        Some(enable) => printer.one_process(enable),
    }
    for (Instance { name, kind, .. }, connections) in module.instances.iter().zip(connections) {
        printer.body.lines.gap();
        list(&mut printer.body.lines, &format!("{kind} {name}"), &connections);
    }
    printer.finish()
}

struct Printer<'a> {
    module: &'a Module,
    body: Body,
    drivers: HashMap<&'a str, &'a Process>,
    /// Which bits of each net something reads.
    read: HashMap<&'a str, Vec<bool>>,
    /// The inputs of instances that nothing else reads. Their values stand in the connections.
    inlined: HashSet<&'a str>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        let is_read_outside = |it: &Declaration| it.direction == Some(Direction::Out);
        let mut read: HashMap<_, _> =
            module.nets.iter().map(|it| (&*it.name, vec![is_read_outside(it); it.net.width()])).collect();
        let clock = module.processes.iter().any(|it| it.trigger == Trigger::Clocked).then(|| &module[CLOCK]);
        for node in module.processes.iter().flat_map(|it| Statement::reads(&it.body)).chain(clock).chain(&module.enable)
        {
            if let Operator::Slice(signal, low, _) = node.operator()
                && let Some(bits) = read.get_mut(&*signal.name)
            {
                bits[*low..low + node.width()].fill(true);
            }
        }
        let drivers = module.processes.iter().map(|it| (&*it.signal, it)).collect();
        Self { module, body: Body::default(), drivers, read, inlined: HashSet::new() }
    }

    fn connections(&mut self, instance: &Instance, child: &Module) -> Vec<String> {
        let (module, mut connections) = (self.module, Vec::new());
        for port in child.ports() {
            let net = &module[&format!("{}_{}", instance.name, port.name)];
            let name = net.name().expect("a declared net");
            let mut values = None;
            if port.direction == Direction::In {
                let read = self.read.get_mut(name).expect("a declared net");
                if let Process { trigger: Trigger::Continuous, body, .. } = self.drivers[name]
                    && !read.contains(&true)
                {
                    values = fields_like(body[0].expression(), net).inspect(|_| _ = self.inlined.insert(name));
                }
                read.fill(true);
            }
            let values = values.or_else(|| fields_like(net, net)).expect("a net has its own fields");
            let connect = |(leaf, value): (Leaf, _)| format!(".{}({})", leaf.name, self.body.expressions.text(value));
            connections.extend(net.layout().leaves(&port.name).into_iter().zip(&values).map(connect));
        }
        connections
    }

    fn processes(&mut self) {
        for process in self.module.processes.iter().filter(|it| !self.inlined.contains(&*it.signal)) {
            self.body.process(process);
        }
        if let Some(unused) = self.unused() {
            self.body.lines.gap();
            self.body.lines.add(format!("wire {unused}"));
        }
    }

    /// Puts all logic in one clocked process that runs while `enable` is set. The wires become its local variables.
    fn one_process(&mut self, enable: &Net) {
        let (module, unused) = (self.module, self.unused());
        let is_port =
            |it: &&Process| module.index.get(&it.signal).is_some_and(|&at| module.nets[at].direction.is_some());
        let (updates, rest): (Vec<_>, Vec<_>) = module.processes.iter().partition(|it| it.trigger == Trigger::Clocked);
        let (outputs, steps): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_port);
        let body = &mut self.body;
        body.lines.add(format!("always @(posedge {CLOCK}) begin : step"));
        body.lines.depth += 1;
        for Process { signal, .. } in steps.iter().filter(|it| it.trigger == Trigger::Continuous) {
            declarations("reg ", &module[signal]).iter().for_each(|local| body.lines.add(format!("{local};")));
            self.inlined.insert(signal);
        }
        unused.iter().for_each(|_| body.lines.add("reg unused;"));
        body.lines.add(format!("if ({enable}) begin"));
        body.lines.depth += 1;
        steps.iter().for_each(|step| body.statements(&step.body, Trigger::Combinational));
        unused.iter().for_each(|assignment| body.lines.add(assignment));
        // With the last stage first, each register is read before it is written, and a simulator needs no copy of it.
        updates.iter().rev().for_each(|update| body.statements(&update.body, Trigger::Clocked));
        for _ in 0..2 {
            body.lines.depth -= 1;
            body.lines.add("end");
        }
        outputs.iter().for_each(|output| body.process(output));
    }

    /// The assignment to `unused`, if any bit is.
    fn unused(&self) -> Option<String> {
        let mut parts = Vec::new();
        for Declaration { name, net, .. } in &self.module.nets {
            let (signal, mut low) = (Signal { name: name.clone(), layout: net.layout() }, 0);
            for run in self.read[&**name].chunk_by(|a, b| a == b) {
                if !run[0] {
                    parts.extend(expression::slices(&signal, low, run.len()));
                }
                low += run.len();
            }
        }
        (!parts.is_empty()).then(|| format!("unused = &{{1'b0, {}}};", parts.join(", ")))
    }

    /// Puts the header and the declarations before the body.
    fn finish(self) -> String {
        let Self { module, body, drivers, inlined, .. } = self;
        let declare = |direction: &str, name: &str| {
            let is_reg = drivers.get(name).is_some_and(|it| it.trigger != Trigger::Continuous);
            declarations(&format!("{direction}{}", if is_reg { "reg " } else { "wire" }), &module[name])
        };
        let port = |it: &Port| declare(if it.direction == Direction::In { "input  " } else { "output " }, &it.name);
        let mut lines = Lines::default();
        lines.comment(&module.contract);
        list(&mut lines, &format!("module {}", module.name), &Vec::from_iter(module.ports().iter().flat_map(port)));
        lines.depth = 1;

        let mut constants = Vec::from_iter(&body.expressions.constants);
        constants.sort_by_key(|(name, (value, width))| (name.split('_').next(), *width, *value));
        for (name, &(value, width)) in constants {
            lines.add(match width {
                Some(width) => format!("localparam [{}:0] {name} = {};", width - 1, Net::literal(value, width)),
                None => format!("localparam {name} = {value};"),
            });
        }
        if !body.expressions.constants.is_empty() {
            lines.gap();
        }
        for net in module.nets.iter().filter(|it| it.direction.is_none() && !inlined.contains(&*it.name)) {
            declare("", &net.name).iter().for_each(|declaration| lines.add(format!("{declaration};")));
        }
        for memory in &module.memories {
            let (top_bit, last_word) = (memory.word.layout.width() - 1, (1usize << memory.address_bits) - 1);
            lines.add(format!("reg  [{top_bit}:0] {} [0:{last_word}];", memory.word.name));
        }
        lines.gap();
        (lines.text + &body.lines.text).trim_end().to_owned() + "\nendmodule\n"
    }
}

/// `KIND [RANGE] NAME` for each Verilog signal of a net.
fn declarations(kind: &str, net: &Net) -> Vec<String> {
    let leaves = net.layout().leaves(net.name().expect("a declared net"));
    let range = |width| if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) };
    leaves.iter().map(|leaf| format!("{kind} {}{}", range(leaf.width), leaf.name)).collect()
}

/// `start (items);`, with a line for each item.
fn list(lines: &mut Lines, start: &str, items: &[String]) {
    lines.add(format!("{start} ("));
    lines.depth += 1;
    for (index, item) in items.iter().enumerate() {
        lines.add(format!("{item}{}", if index + 1 < items.len() { "," } else { "" }));
    }
    lines.depth -= 1;
    lines.add(");");
}
