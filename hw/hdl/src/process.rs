//! The body of a module: its processes and assignments.
//!
//! Bits that nothing reads are gathered in a net called `unused`, as lint tools ask.

use rust_hdl::core::verilog_gen::verilog_combinatorial;
use rust_hdl::prelude::ast::VerilogStatement;

use crate::module::{CLOCK, Declaration, Driver, OPEN_SLICE};
use crate::{Module, Net};

/// Gives each net a process of its own, so that tools see only the dependencies that are real.
pub fn process_for_each_net(module: &Module, nets: &[&Declaration], instances: &str, unused: &[String]) -> String {
    let mut lines = Vec::new();
    for (memory, writes) in &module.memories {
        let (top_bit, last_word) = (memory.width - 1, (1usize << memory.address_bits) - 1);
        lines.extend([format!("reg [{top_bit}:0] {} [0:{last_word}];", memory.name), clocked(writes)]);
    }
    for net in nets {
        match driver(module, net) {
            Driver::Outside => {}
            Driver::Continuous(value) => lines.push(format!("assign {} = {};", net.name, value.bare_text())),
            Driver::Combinational(body) => lines.push(process(body)),
            Driver::Clocked(body) => lines.push(clocked(body)),
        }
    }
    lines.push(instances.into());
    lines.extend(gather(unused).map(|assignment| format!("wire {assignment}")));
    lines.join("\n")
}

/// Puts all logic in one clocked process that runs while `enable` is set. The wires become its local variables, and
/// are taken out of `nets`.
pub fn one_process(module: &Module, nets: &mut Vec<&Declaration>, enable: &Net, unused: &[String]) -> String {
    let (mut locals, mut steps, mut updates, mut outputs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    nets.retain(|net| {
        match driver(module, net) {
            Driver::Outside => {}
            Driver::Clocked(body) => updates.push(nonblocking(&statements(body))),
            Driver::Continuous(value) if net.direction.is_some() => {
                outputs.push(format!("assign {} = {};", net.name, value.bare_text()));
            }
            Driver::Continuous(value) => {
                let range = if value.width() == 1 { String::new() } else { format!("[{}:0] ", value.width() - 1) };
                locals.push(format!("reg {range}{};", net.name));
                steps.push(format!("{} = {};", net.name, value.bare_text()));
                return false;
            }
            Driver::Combinational(_) => panic!("`{}` is no bare pipeline", module.name),
        }
        true
    });
    if let Some(assignment) = gather(unused) {
        locals.push("reg unused;".into());
        steps.push(assignment);
    }
    // With the last stage first, each register is read before it is written, and a simulator needs no copy of it.
    steps.extend(updates.into_iter().rev());
    let body = [locals.join("\n"), format!("if ({}) begin", enable.text), indent(&steps.join("\n")), "end".into()];
    format!("always @(posedge {CLOCK}) begin : step\n{}\nend\n{}", indent(&body.join("\n")), outputs.join("\n"))
}

fn driver<'a>(module: &Module, net: &'a Declaration) -> &'a Driver {
    net.driver.as_ref().unwrap_or_else(|| panic!("`{}` of `{}` is not driven", net.name, module.name))
}

fn gather(unused: &[String]) -> Option<String> {
    (!unused.is_empty()).then(|| format!("unused = &{{1'b0, {}}};", unused.join(", ")))
}

/// An `always @(*)` block. A single assignment needs no `begin` and `end`.
fn process(body: &[VerilogStatement]) -> String {
    match body {
        [VerilogStatement::Assignment(..)] => format!("always @(*) {}", statements(body)),
        _ => format!("always @(*) begin\n{}\nend", indent(&statements(body))),
    }
}

fn clocked(body: &[VerilogStatement]) -> String {
    nonblocking(&process(body).replace("@(*)", &format!("@(posedge {CLOCK})")))
}

fn nonblocking(text: &str) -> String {
    text.replace(" = ", " <= ")
}

/// `body` as rust-hdl writes it, without the `always` block around it.
fn statements(body: &[VerilogStatement]) -> String {
    let text = verilog_combinatorial(&body.to_vec()).replace(OPEN_SLICE, "[");
    let inner: Vec<_> = text.lines().filter_map(|line| line.strip_prefix(INDENT)).collect();
    inner.join("\n")
}

const INDENT: &str = "    ";

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}")).collect::<Vec<_>>().join("\n")
}
