//! From modules to Verilog-2005 text.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use rust_hdl::prelude::{
    Atom, AtomKind, Block, Logic, ModuleDefines, PinConstraint, Probe, TypeDescriptor, TypeKind, VCDValue, Verilog,
    VerilogLiteral,
};

use crate::module::{CLOCK, Declaration, Driver};
use crate::process::{one_process, process_for_each_net};
use crate::{Design, Direction, Module, Net, Replicated};

/// Stands for a module's own name while its text is compared with others.
const PLACEHOLDER: &str = "\u{2205}";

/// Around a number, stands for the name of that [`Definition`], which is known only when all are.
const REFERENCE: char = '\u{00A7}';

/// Writes `top` and everything below it. Modules with the same text are written once, as `TOP_NAME`, where NAME has the
/// words that their names share. Those that then share only a name are numbered from the second on.
pub fn export(top: Module) -> Design {
    export_knowing(top, HashMap::new())
}

impl Design {
    /// Writes a module that holds this design, whose own text is not repeated. `describe` is given a module with the
    /// design's ports, to instantiate.
    pub fn wrap(&self, describe: impl FnOnce(Rc<Module>) -> Module) -> Design {
        let mut stub = Module::new(&self.top);
        for port in &self.ports {
            stub.add_net(&port.name, port.width, Some(port.direction), Some(Driver::Outside));
        }
        let stub = Rc::new(stub);
        export_knowing(describe(stub.clone()), HashMap::from([(Rc::as_ptr(&stub), self.top.clone())]))
    }
}

/// `by_address` names the modules that are written elsewhere.
fn export_knowing(top: Module, by_address: HashMap<*const Module, String>) -> Design {
    let mut exporter = Exporter { definitions: Vec::new(), by_text: HashMap::new(), by_address };
    let top_text = exporter.render(&top);
    let names = exporter.names(&top.name);
    let (mut verilog, mut replicated) = (String::new(), Vec::new());
    for (Definition { text, replicated_inputs, .. }, name) in exporter.definitions.into_iter().zip(&names) {
        verilog += &(with_names(&text, name, &names) + "\n");
        replicated.extend(replicated_inputs.map(|inputs| Replicated { module: name.clone(), inputs }));
    }
    verilog += &with_names(&top_text, &top.name, &names);
    Design { verilog, ports: top.ports(), replicated, probes: top.probes, top: top.name }
}

/// Fills in the placeholders of a module's text: its `own` name, and those of its instances.
fn with_names(text: &str, own: &str, names: &[String]) -> String {
    let text = text.replace(PLACEHOLDER, own);
    let fill = |(index, part)| if index % 2 == 0 { part } else { &names[str::parse::<usize>(part).expect("a number")] };
    text.split(REFERENCE).enumerate().map(fill).collect()
}

/// One distinct module.
struct Definition {
    text: String,
    /// The name of each module that has this text.
    names: Vec<String>,
    replicated_inputs: Option<Vec<String>>,
}

struct Exporter {
    definitions: Vec<Definition>,
    by_text: HashMap<String, usize>,
    by_address: HashMap<*const Module, String>,
}

impl Exporter {
    /// Defines `module` unless an equal one has been defined, and returns what stands for its name.
    fn define(&mut self, module: &Module) -> String {
        if let Some(name) = self.by_address.get(&std::ptr::from_ref(module)) {
            return name.clone();
        }
        let text = self.render(module);
        let number = *self.by_text.entry(text).or_insert_with_key(|text| {
            let inputs = module.ports().into_iter().filter(|it| it.direction == Direction::In && it.name != CLOCK);
            let replicated_inputs = module.is_replicated.then(|| inputs.map(|port| port.name).collect());
            self.definitions.push(Definition { text: text.clone(), names: Vec::new(), replicated_inputs });
            self.definitions.len() - 1
        });
        self.definitions[number].names.push(module.name.clone());
        self.by_address.entry(module).or_insert(format!("{REFERENCE}{number}{REFERENCE}")).clone()
    }

    /// The name of each definition.
    fn names(&self, top: &str) -> Vec<String> {
        let mut variants = HashMap::new();
        let name = |Definition { names, .. }: &Definition| {
            let is_shared = |word: &&str| names.iter().all(|name| name.split('_').any(|it| it == *word));
            let shared: Vec<_> = names[0].split('_').filter(is_shared).collect();
            let base = if shared.is_empty() { names[0].clone() } else { shared.join("_") };
            match variants.entry(base.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("{top}_{base}"),
                count => format!("{top}_{base}_{count}"),
            }
        };
        self.definitions.iter().map(name).collect()
    }

    fn render(&mut self, module: &Module) -> String {
        let mut nets: Vec<&Declaration> = module.nets.iter().collect();
        let mut wired_to_instance = Vec::new();
        let mut instances = String::new();
        for instance in &module.instances {
            let mut connections = Vec::new();
            for port in instance.module.ports() {
                let net = module.find(&format!("{}_{}", instance.name, port.name));
                let value = match &net.driver {
                    // An input that nothing else reads needs no net of its own.
                    Some(Driver::Continuous(value)) if !net.read.contains(&true) => {
                        nets.retain(|other| !std::ptr::eq(*other, net));
                        value.bare_text()
                    }
                    _ => &net.name,
                };
                if port.direction == Direction::In {
                    wired_to_instance.push(&net.name);
                }
                connections.push(format!("    .{}({value})", port.name));
            }
            let kind = self.define(&instance.module);
            writeln!(instances, "{kind} {} (\n{}\n);", instance.name, connections.join(",\n")).unwrap();
        }

        let is_read_outside =
            |net: &Declaration| net.direction == Some(Direction::Out) || wired_to_instance.contains(&&net.name);
        let unused: Vec<_> =
            nets.iter().filter(|net| !is_read_outside(net)).flat_map(|net| unread_parts(net)).collect();
        let code = match &module.enable {
            None => process_for_each_net(module, &nets, &instances, &unused),
            Some(enable) => one_process(module, &mut nets, enable, &unused),
        };

        let ports = module.ports();
        nets.sort_by_key(|net| ports.iter().position(|port| port.name == net.name).unwrap_or(ports.len()));
        let mut defines = ModuleDefines::default();
        Shell { nets, code }.accept(PLACEHOLDER, &mut defines);
        tidy(&defines.defines())
    }
}

fn unread_parts(net: &Declaration) -> Vec<String> {
    let (whole, mut low) = (Net::named(&net.name, net.read.len()), 0);
    let unread = |run: &[bool]| {
        low += run.len();
        (!run[0]).then(|| whole.slice(low - run.len(), run.len()).text)
    };
    net.read.chunk_by(|a, b| a == b).filter_map(unread).collect()
}

/// Drops rust-hdl's comments and padding, and gives each port of the header a line. The comment after `endmodule` starts
/// with the module's name, which tools would take for a directive if that started with `verilator` or `synopsys`.
fn tidy(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with("//"));
    let tidy_line = |line: &str| match line.strip_prefix("module ") {
        Some(header) => {
            format!("module {}", header.replace('(', " (\n    ").replace(',', ",\n    ").replace(')', "\n)"))
        }
        None if line.starts_with("endmodule") => "endmodule".into(),
        None => line.replace("wire  ", "wire ").replace("reg  ", "reg "),
    };
    lines.map(|line| tidy_line(line) + "\n").collect()
}

/// A finished module as a rust-hdl block, so that rust-hdl can write it.
struct Shell<'a> {
    nets: Vec<&'a Declaration>,
    code: String,
}

impl Logic for Shell<'_> {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Verilog::Custom(self.code.clone())
    }
}

impl Block for Shell<'_> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        probe.visit_start_scope(name, self);
        for net in &self.nets {
            probe.visit_atom(&net.name, *net);
        }
        probe.visit_end_scope(name, self);
    }
}

impl Atom for Declaration {
    fn bits(&self) -> usize {
        self.read.len()
    }

    fn kind(&self) -> AtomKind {
        let is_procedural = matches!(self.driver, Some(Driver::Combinational(_) | Driver::Clocked(_)));
        match (self.direction, is_procedural) {
            (Some(Direction::In), _) => AtomKind::InputParameter,
            (Some(Direction::Out), true) => AtomKind::OutputParameter,
            (Some(Direction::Out), false) => AtomKind::OutputPassthrough,
            (None, true) => AtomKind::LocalSignal,
            (None, false) => AtomKind::StubOutputSignal,
        }
    }

    fn descriptor(&self) -> TypeDescriptor {
        TypeDescriptor { name: self.name.clone(), kind: TypeKind::Bits(self.bits()) }
    }

    fn connected(&self) -> bool {
        self.driver.is_some()
    }

    // The rest serves rust-hdl's simulator, which these modules do not run in.

    fn changed(&self) -> bool {
        false
    }

    fn vcd(&self) -> VCDValue {
        false.into()
    }

    fn id(&self) -> usize {
        0
    }

    fn verilog(&self) -> VerilogLiteral {
        false.into()
    }

    fn constraints(&self) -> Vec<PinConstraint> {
        Vec::new()
    }
}
