//! A whole design as a list of distinct modules, which tools can edit before it is written.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use crate::design::{CLOCK, Design, Direction, Replicated};
use crate::module::Module;
use crate::verilog;

/// The Verilog of `top` and everything below it.
pub fn export(top: Module) -> Design {
    Netlist::new(top).export()
}

/// Each distinct module of a design, once. Index it by a module's name.
#[derive(Clone)]
pub struct Netlist {
    /// Each comes after those that it instantiates, so the top module is last.
    pub modules: Vec<Module>,
}

impl Netlist {
    /// Gathers `top` and everything below it. Equal modules become one, called `TOP_NAME`, where NAME has the words
    /// that their names share. Those that then share only a name are numbered from the second on.
    pub fn new(top: Module) -> Self {
        let mut distinct = Distinct::default();
        distinct.add(&top);
        let (mut names, mut variants) = (Vec::new(), HashMap::new());
        for Variant { module, aliases, .. } in &distinct.variants {
            let is_shared = |word: &&str| aliases.iter().all(|name| name.split('_').any(|it| it == *word));
            let shared: Vec<_> = module.name.split('_').filter(is_shared).collect();
            let base = if shared.is_empty() { module.name.clone() } else { shared.join("_") };
            names.push(match variants.entry(base.clone()).and_modify(|count| *count += 1).or_insert(1) {
                _ if module.is_external || std::ptr::eq(*module, &top) => module.name.clone(),
                1 => format!("{}_{base}", top.name),
                count => format!("{}_{base}_{count}", top.name),
            });
        }
        let named = |(Variant { module, children, .. }, name): (&Variant, &String)| {
            let mut module = Module { name: name.clone(), ..(*module).clone() };
            module.instances.iter_mut().zip(children).for_each(|(it, &child)| it.kind = names[child].clone());
            module.processes.sort_by_key(|process| module.index.get(&process.signal).copied());
            module
        };
        Self { modules: distinct.variants.iter().zip(&names).map(named).collect() }
    }

    /// The top module.
    pub fn top(&self) -> &Module {
        self.modules.last().expect("a netlist has a top module")
    }

    /// Writes it as Verilog-2005.
    pub fn export(&self) -> Design {
        let written = self.modules.iter().filter(|module| !module.is_external);
        let texts: Vec<_> = written.map(|module| self.text(module)).collect();
        let replicated = |module: &Module| {
            let inputs = module.leaf_ports().into_iter().filter(|it| it.direction == Direction::In && it.name != CLOCK);
            Replicated { module: module.name.clone(), inputs: inputs.map(|port| port.name).collect() }
        };
        Design {
            top: self.top().name.clone(),
            verilog: texts.join("\n"),
            ports: self.top().leaf_ports(),
            probes: self.top().probes.clone(),
            replicated: self.modules.iter().filter(|module| module.is_replicated).map(replicated).collect(),
            hints: self.hints(),
        }
    }

    pub(crate) fn text(&self, module: &Module) -> String {
        verilog::module(module, |kind| &self[kind])
    }

    fn position(&self, name: &str) -> usize {
        self.modules.iter().position(|it| it.name == name).unwrap_or_else(|| panic!("there is no module `{name}`"))
    }
}

impl Index<&str> for Netlist {
    type Output = Module;

    fn index(&self, name: &str) -> &Module {
        &self.modules[self.position(name)]
    }
}

impl IndexMut<&str> for Netlist {
    fn index_mut(&mut self, name: &str) -> &mut Module {
        let position = self.position(name);
        &mut self.modules[position]
    }
}

impl Design {
    /// Writes a module that holds this design, whose own text is not repeated. `describe` is given a module with the
    /// design's ports, to instantiate.
    pub fn wrap(&self, describe: impl FnOnce(Rc<Module>) -> Module) -> Design {
        let stub = Module { is_external: true, ..Module::with_ports(&self.top, &self.ports) };
        export(describe(stub.into()))
    }
}

/// One distinct module.
struct Variant<'a> {
    module: &'a Module,
    /// The variant of each of its instances.
    children: Vec<usize>,
    /// The name of each module that is equal to it.
    aliases: Vec<&'a str>,
}

#[derive(Default)]
struct Distinct<'a> {
    variants: Vec<Variant<'a>>,
    by_address: HashMap<*const Module, usize>,
}

impl<'a> Distinct<'a> {
    /// Adds `module` and those below it, unless equal ones are there, and returns the number of its variant.
    fn add(&mut self, module: &'a Module) -> usize {
        if let Some(&number) = self.by_address.get(&std::ptr::from_ref(module)) {
            return number;
        }
        if let Some(net) = module.nets.iter().find(|net| !net.is_driven) {
            panic!("`{}` of `{}` is not driven", net.name, module.name);
        }
        let children: Vec<_> = module.instances.iter().map(|it| self.add(&it.module)).collect();
        let parts = |it: &'a Module| (&it.nets, &it.memories, &it.processes, &it.enable);
        let is_equal = |it: &Variant<'a>| it.children == children && parts(it.module) == parts(module);
        let number = self.variants.iter().position(is_equal).unwrap_or(self.variants.len());
        if number == self.variants.len() {
            self.variants.push(Variant { module, children, aliases: Vec::new() });
        }
        self.variants[number].aliases.push(&module.name);
        self.by_address.insert(module, number);
        number
    }
}
