//! What a description tells simulators and waveform viewers. None of it changes the Verilog.

use crate::design::{CLOCK, Design, Direction};
use crate::module::Module;
use crate::net::Net;
use crate::netlist::Netlist;
use crate::process::Trigger;

/// What a simulator may know of a [`Design`] beyond its text. Scopes are dotted paths from the top module's name.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The top module and every instance, each before those inside it.
    pub scopes: Vec<Scope>,
    /// Signals whose values have names.
    pub labels: Vec<Labels>,
    /// Instances that are often idle.
    pub gated: Vec<Gated>,
    /// Instances that can be simulated beside the rest.
    pub apart: Vec<Apart>,
    /// RAMs that a debugger may want to see.
    pub memories: Vec<Variable>,
}

/// An instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// Its path.
    pub path: String,
    /// Whether it is a datapath, whose many signals seldom matter in a waveform.
    pub is_arithmetic: bool,
}

/// The names of a signal's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// The signal's path.
    pub signal: String,
    /// Each value that has a name, and that name.
    pub names: Vec<(u64, String)>,
}

/// A signal or a RAM of one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The instance's path.
    pub scope: String,
    /// The instance's module.
    pub module: String,
    /// Its own name.
    pub name: String,
}

/// An instance whose clock edges a simulator can leave out. If one edge has not changed its `state`, no later one will
/// while its `inputs` stay the same and its `requests` stay clear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gated {
    /// Its clock port.
    pub clock: Variable,
    /// Its other inputs, but for those that only answer a request.
    pub inputs: Vec<Variable>,
    /// The outputs that make those requests.
    pub requests: Vec<Variable>,
    /// Its registers and RAMs at any depth, but for those of datapaths, which move only beside some control.
    pub state: Vec<Variable>,
}

/// An instance whose inputs come from registers, and whose outputs reach the design's own only through registers or
/// [probes](Design::probes). So each of its cycles can be simulated at the same time as that of the rest.
#[derive(Clone, Debug)]
pub struct Apart {
    /// Its path.
    pub scope: String,
    /// Its module, with those below.
    pub design: Design,
    /// Its module's own part of the Verilog.
    pub text: String,
    /// A module with the same name and ports, and nothing inside.
    pub stub: String,
    /// After this many cycles with the same inputs, nothing in it changes any more.
    pub settling: usize,
}

/// What one module has been marked with. Paths start below it.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    is_arithmetic: bool,
    labels: Vec<Labels>,
    /// Each output that makes a request, with an input that answers it.
    answers: Vec<(String, String)>,
    gated: Vec<String>,
    apart: Vec<(String, usize)>,
    visible: Vec<String>,
}

impl Module {
    /// Says that this is a datapath.
    pub fn mark_arithmetic(&mut self) {
        self.marks.is_arithmetic = true;
    }

    /// Names the values of the signal at the dotted path `signal`.
    pub fn label(&mut self, signal: &str, names: impl IntoIterator<Item = (u64, String)>) {
        self.marks.labels.push(Labels { signal: signal.into(), names: names.into_iter().collect() });
    }

    /// Says that the input `answer` matters only while the output `request` is set, or in the cycle after.
    pub fn mark_answer(&mut self, request: &Net, answer: &Net) {
        let [request, answer] = [request, answer].map(|port| port.name().expect("a port").to_owned());
        self.marks.answers.push((request, answer));
    }

    /// Makes the instance at the dotted path `instance` [`Gated`], if this is the top module.
    pub fn mark_often_idle(&mut self, instance: &str) {
        self.marks.gated.push(instance.into());
    }

    /// Makes it [`Apart`], likewise.
    pub fn mark_apart(&mut self, instance: &str, settling: usize) {
        self.marks.apart.push((instance.into(), settling));
    }

    /// Lists its RAMs in [`Hints::memories`], likewise.
    pub fn mark_visible(&mut self, instance: &str) {
        self.marks.visible.push(instance.into());
    }
}

impl Netlist {
    pub(crate) fn hints(&self) -> Hints {
        let (top, mut hints) = (self.top(), Hints::default());
        self.walk(&top.name, top, &mut |scope, module| {
            hints.scopes.push(Scope { path: scope.into(), is_arithmetic: module.marks.is_arithmetic });
            for Labels { signal, names } in &module.marks.labels {
                hints.labels.push(Labels { signal: format!("{scope}.{signal}"), names: names.clone() });
            }
        });
        // An edit, such as making a black box, may have removed an instance.
        let find = |path: &String| {
            let step = |module: &Module, name| Some(&self[&module.instances.iter().find(|it| it.name == name)?.kind]);
            Some((format!("{}.{path}", top.name), path.split('.').try_fold(top, step)?))
        };
        hints.gated = top.marks.gated.iter().filter_map(find).map(|(scope, it)| self.gated(&scope, it)).collect();
        for (path, settling) in &top.marks.apart {
            let Some((scope, module)) = find(path) else { continue };
            let (text, stub) = (self.text(module), self.text(&Module::with_ports(&module.name, &module.leaf_ports())));
            hints.apart.push(Apart { scope, design: self.below(module).export(), text, stub, settling: *settling });
        }
        for (scope, module) in top.marks.visible.iter().filter_map(find) {
            hints.memories.extend(module.memories.iter().map(|it| variable(&scope, module, &it.word.name)));
        }
        hints
    }

    fn walk(&self, scope: &str, module: &Module, visit: &mut impl FnMut(&str, &Module)) {
        visit(scope, module);
        module.instances.iter().for_each(|it| self.walk(&format!("{scope}.{}", it.name), &self[&it.kind], visit));
    }

    /// The netlist with `top` as its top module.
    fn below(&self, top: &Module) -> Self {
        let mut used = Vec::new();
        self.walk("", top, &mut |_, module| used.push(module.name.clone()));
        Self { modules: self.modules.iter().filter(|it| used.contains(&it.name)).cloned().collect() }
    }

    fn gated(&self, scope: &str, module: &Module) -> Gated {
        let (mut requests, answers): (Vec<_>, Vec<_>) = module.marks.answers.iter().cloned().unzip();
        requests.dedup();
        let inputs = module.leaf_ports().into_iter().filter(|it| it.direction == Direction::In).map(|it| it.name);
        let inputs = inputs.filter(|it| it != CLOCK && !answers.contains(it));
        let mut state = Vec::new();
        self.walk(scope, module, &mut |scope, module| {
            let clocked = module.processes.iter().filter(|it| it.trigger == Trigger::Clocked);
            for name in clocked.filter(|_| !module.marks.is_arithmetic).map(|it| &it.signal) {
                match module.index.get(name) {
                    Some(&at) => {
                        let leaves = module.nets[at].net.layout().leaves(name);
                        state.extend(leaves.iter().map(|it| variable(scope, module, &it.name)));
                    }
                    None => state.push(variable(scope, module, name)),
                }
            }
        });
        let own = |name: String| variable(scope, module, &name);
        Gated {
            clock: own(CLOCK.into()),
            inputs: inputs.map(own).collect(),
            requests: requests.into_iter().map(own).collect(),
            state,
        }
    }
}

fn variable(scope: &str, module: &Module, name: &str) -> Variable {
    Variable { scope: scope.into(), module: module.name.clone(), name: name.into() }
}
