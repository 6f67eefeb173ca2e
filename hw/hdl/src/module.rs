//! A module: its nets, and the processes and instances that drive them.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::ops::Index;
use std::rc::Rc;
use std::sync::Arc;

use crate::bundle::{Bundle, Ports};
use crate::design::{CLOCK, Direction, Port, RESET};
use crate::layout::Layout;
use crate::net::Net;
use crate::operator::{Operator, Signal};
use crate::process::{Process, Statement, Trigger};

/// A net of a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// The whole of it.
    pub net: Net,
    /// Its direction, if it is a port.
    pub direction: Option<Direction>,
    /// Its value comes from outside: it is an input, or an instance's output.
    is_source: bool,
    pub(crate) is_driven: bool,
    is_reset: bool,
}

/// A module inside another, where its port `PORT` is the net `NAME_PORT`.
#[derive(Clone)]
pub struct Instance {
    /// The instance's name.
    pub name: String,
    /// Its module's name in the [`Netlist`](crate::Netlist).
    pub kind: String,
    pub(crate) module: Rc<Module>,
}

/// A RAM: an array of words with any number of ports. Its contents are not reset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Its name, and the type of a word.
    pub word: Arc<Signal>,
    /// The width of an address.
    pub address_bits: usize,
}

impl Memory {
    /// The word at `address`, before this cycle's write. Put it straight into a register to get a block RAM.
    pub fn read(&self, address: impl Borrow<Net>) -> Net {
        self.part(address.borrow(), 0, self.word.layout.width())
    }

    fn part(&self, address: &Net, low: usize, width: usize) -> Net {
        address.check_width(&Net::zero(self.address_bits));
        Net::new(Operator::Word(self.word.clone(), low), &[address], width)
    }
}

/// A Verilog module whose widths are chosen at run time. Index it by name for one of its nets.
#[derive(Clone, Default)]
pub struct Module {
    /// Its name.
    pub name: String,
    /// What drives its nets and writes its memories.
    pub processes: Vec<Process>,
    /// The modules inside it.
    pub instances: Vec<Instance>,
    /// Its RAMs.
    pub memories: Vec<Memory>,
    pub(crate) contract: String,
    /// Every net, ports included.
    pub nets: Vec<Declaration>,
    pub(crate) index: HashMap<String, usize>,
    pub(crate) probes: Vec<Port>,
    pub(crate) is_replicated: bool,
    pub(crate) marks: crate::hints::Marks,
    /// Its text is written elsewhere.
    pub(crate) is_external: bool,
    pub(crate) enable: Option<Net>,
    /// What stands for the clock or the reset, in place of a port.
    pub(crate) substitutes: HashMap<&'static str, Net>,
}

impl Index<&str> for Module {
    type Output = Net;

    fn index(&self, name: &str) -> &Net {
        &self.nets[self.position(name)].net
    }
}

impl Module {
    /// An empty module. The export puts the top module's name before `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets the comment that opens the module, from the text of a Rust doc comment.
    pub fn documented(self, contract: &str) -> Self {
        Self { contract: contract.into(), ..self }
    }

    /// Documents the modules of the instances whose names contain `word`.
    pub fn with_parts_documented(mut self, word: &str, contract: &str) -> Self {
        for instance in self.instances.iter_mut().filter(|it| it.name.contains(word)) {
            Rc::make_mut(&mut instance.module).contract = contract.into();
        }
        self
    }

    /// Tells simulators that the module has many instances, which should share their code.
    pub fn mark_replicated(&mut self) {
        self.is_replicated = true;
    }

    /// Adds the input `enable`, without which no register changes. The module must be a bare pipeline: nets that are
    /// declared before they are read, and outputs that are registers.
    ///
    /// It is written as one clocked process, so a simulator spends nothing on its logic while it stands still.
    pub fn add_enable(&mut self) {
        assert!(self.instances.is_empty() && self.memories.is_empty(), "`{}` is no bare pipeline", self.name);
        self.enable = Some(self.input("enable", 1));
    }

    /// Gives `reset` to the registers and instances that are added from here on, in place of the port `rst`.
    pub fn use_reset(&mut self, reset: Net) {
        self.substitutes.insert(RESET, reset);
    }

    /// Gives `clock` to the instances that are added from here on. The module can then have no state of its own.
    pub fn use_clock(&mut self, clock: Net) {
        self.substitutes.insert(CLOCK, clock);
    }

    /// The ports, clock and reset first. A record is one port here, and one for each field in the Verilog.
    pub fn ports(&self) -> Vec<Port> {
        let port =
            |it: &Declaration| Some(Port { name: it.name.clone(), direction: it.direction?, width: it.net.width() });
        let mut ports: Vec<Port> = self.nets.iter().filter_map(port).collect();
        ports.sort_by_key(|port| (port.name != CLOCK, port.name != RESET));
        ports
    }

    /// The ports as the Verilog has them.
    pub(crate) fn leaf_ports(&self) -> Vec<Port> {
        let fields = |Port { name, direction, .. }: Port| {
            let leaves = self[&name].layout().leaves(&name);
            leaves.into_iter().map(move |leaf| Port { name: leaf.name, direction, width: leaf.width })
        };
        self.ports().into_iter().flat_map(fields).collect()
    }

    /// A module that has only these ports.
    pub(crate) fn with_ports(name: &str, ports: &[Port]) -> Self {
        let mut module = Self::new(name);
        ports.iter().for_each(|port| _ = module.add_net(&port.name, port.width.into(), Some(port.direction), true));
        module
    }

    /// Adds an input port.
    pub fn input(&mut self, name: &str, layout: impl Into<Layout>) -> Net {
        self.add_net(name, layout.into(), Some(Direction::In), true)
    }

    /// Adds an output port with this value.
    pub fn output(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let port = self.declare_output(name, value.borrow().layout());
        self.drive(&port, value);
        port
    }

    /// Adds an output port, to be given its value by [`Module::drive`] or [`Module::update`].
    pub fn declare_output(&mut self, name: &str, layout: impl Into<Layout>) -> Net {
        self.add_net(name, layout.into(), Some(Direction::Out), false)
    }

    /// Names a value.
    pub fn wire(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let net = self.declare(name, value.borrow().layout());
        self.drive(&net, value);
        net
    }

    /// Names a value `probe_NAME`, and lists it in [`crate::Design::probes`] if this is the top module.
    pub fn probe(&mut self, name: &str, value: impl Borrow<Net>) {
        let name = format!("probe_{name}");
        let width = self.wire(&name, value).width();
        self.probes.push(Port { name, direction: Direction::Out, width });
    }

    /// Adds a net, to be given its value by [`Module::drive`] or, as a register that is not reset, by
    /// [`Module::update`].
    pub fn declare(&mut self, name: &str, layout: impl Into<Layout>) -> Net {
        self.add_net(name, layout.into(), None, false)
    }

    /// Gives a declared net, an output or an instance's input its value.
    pub fn drive(&mut self, target: &Net, value: impl Borrow<Net>) {
        self.add_process(target, Trigger::Continuous, vec![Statement::assign(target, value)]);
    }

    /// Adds a register that resets to zero, to be given its next value by [`Module::update`].
    pub fn state_reset(&mut self, name: &str, layout: impl Into<Layout>) -> Net {
        let register = self.declare(name, layout);
        self.declaration(&register).is_reset = true;
        register
    }

    /// Makes a declared net a register that takes `next` at each clock edge where `enable` is set.
    pub fn update(&mut self, register: &Net, enable: impl Borrow<Net>, next: impl Borrow<Net>) {
        let mut body = Statement::branch(enable.borrow(), vec![Statement::assign(register, next)], Vec::new());
        if self.declaration(register).is_reset {
            let clear = Statement::assign(register, Net::zero(register.width()));
            body = Statement::branch(&self.implicit(RESET), vec![clear], body);
        }
        self.add_process(register, Trigger::Clocked, body);
    }

    /// A register that holds last cycle's `value`. It is not reset.
    pub fn reg(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        self.reg_when(name, Net::flag(true), value)
    }

    /// A register that takes `value` when `enable` is set. It is not reset.
    pub fn reg_when(&mut self, name: &str, enable: impl Borrow<Net>, value: impl Borrow<Net>) -> Net {
        let register = self.declare(name, value.borrow().layout());
        self.update(&register, enable, value);
        register
    }

    /// A register that holds last cycle's `value` and resets to zero: for valid bits and other control.
    pub fn reg_reset(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let register = self.state_reset(name, value.borrow().layout());
        self.update(&register, Net::flag(true), value);
        register
    }

    /// `value`, `cycles` later, through registers `name_1`, `name_2` and so on. They are not reset.
    pub fn delay(&mut self, name: &str, value: impl Borrow<Net>, cycles: usize) -> Net {
        (1..=cycles).fold(value.borrow().clone(), |net, stage| self.reg(&format!("{name}_{stage}"), net))
    }

    /// As [`Module::delay`], through registers that reset to zero.
    pub fn delay_reset(&mut self, name: &str, value: impl Borrow<Net>, cycles: usize) -> Net {
        (1..=cycles).fold(value.borrow().clone(), |net, stage| self.reg_reset(&format!("{name}_{stage}"), net))
    }

    /// Adds a RAM of `1 << address_bits` words.
    pub fn memory(&mut self, name: &str, word: impl Into<Layout>, address_bits: usize) -> Memory {
        let memory = Memory { word: Signal { name: name.into(), layout: word.into() }.into(), address_bits };
        self.memories.push(memory.clone());
        self.processes.push(Process { signal: name.into(), trigger: Trigger::Clocked, body: Vec::new() });
        memory
    }

    /// Adds a write port.
    pub fn write(&mut self, memory: &Memory, enable: impl Borrow<Net>, address: impl Borrow<Net>, data: &Net) {
        self.write_parts(memory, enable.borrow(), address.borrow(), &Net::flag(true), data);
    }

    /// Adds a write port whose `strobe` has a bit for each equal part of the word.
    pub fn write_parts(&mut self, memory: &Memory, enable: &Net, address: &Net, strobe: &Net, data: &Net) {
        memory.read(address).check_width(data);
        let (width, mut parts) = (data.width() / strobe.width(), Vec::new());
        for (part, (is_written, value)) in strobe.lanes(1).iter().zip(data.lanes(width)).enumerate() {
            let store = Statement::assign(&memory.part(address, part * width, width), value);
            parts.extend(Statement::branch(is_written, vec![store], Vec::new()));
        }
        let port = Statement::branch(enable, parts, Vec::new());
        self.check_reads(&port);
        self.implicit(CLOCK);
        self.process(&memory.word.name).body.extend(port);
    }

    /// Instantiates `module`, wires its clock and reset, and returns its other ports. Every input must be driven.
    pub fn instance(&mut self, name: &str, module: impl Into<Rc<Module>>) -> Bundle {
        let module = module.into();
        let mut bundle = Bundle::default();
        for port in module.ports() {
            let is_sink = port.direction == Direction::In;
            let net = self.add_net(&format!("{name}_{}", port.name), module[&port.name].layout(), None, !is_sink);
            if port.is_clock_or_reset() {
                let own = self.implicit(&port.name);
                self.drive(&net, own);
            } else {
                bundle.members.push((port.name, net));
            }
        }
        self.instances.push(Instance { name: name.into(), kind: module.name.clone(), module });
        bundle
    }

    /// Adds ports `prefix_NAME` from a list of names, directions and types.
    pub fn port_group<L: Into<Layout> + Clone>(&mut self, prefix: &str, ports: &[(&str, Direction, L)]) -> Bundle {
        let member = |(name, direction, layout): &(&str, Direction, L)| {
            let is_sink = *direction == Direction::Out;
            let net = self.add_net(&format!("{prefix}_{name}"), layout.clone().into(), Some(*direction), !is_sink);
            (name.to_string(), net)
        };
        Bundle { members: ports.iter().map(member).collect() }
    }

    /// Wires like-named members of two groups together, each in its own direction.
    pub fn join<P: Ports>(&mut self, left: &P, right: &P) {
        let (left, right) = (left.bundle(), right.bundle());
        assert!(left.members.len() == right.members.len(), "{:?} do not match {:?}", left.names(), right.names());
        for (name, net) in &left.members {
            if self.declaration(net).is_source { self.drive(&right[name], net) } else { self.drive(net, &right[name]) }
        }
    }

    /// Brings some of an instance's ports out as this module's ports `prefix_NAME`.
    pub fn expose(&mut self, prefix: &str, inner: &impl Ports) {
        let inner = inner.bundle();
        let mut direction = |net| if self.declaration(net).is_source { Direction::Out } else { Direction::In };
        let ports: Vec<_> = inner.members.iter().map(|(name, net)| (&**name, direction(net), net.layout())).collect();
        let outer = self.port_group(prefix, &ports);
        self.join(&outer, &inner);
    }

    /// Gives a declared net its driver, whose statements assign nothing else.
    pub fn add_process(&mut self, target: &Net, trigger: Trigger, body: Vec<Statement>) {
        self.check_reads(&body);
        if trigger == Trigger::Clocked {
            self.implicit(CLOCK);
        }
        let declaration = self.declaration(target);
        let (signal, was_driven) = (declaration.name.clone(), std::mem::replace(&mut declaration.is_driven, true));
        assert!(!was_driven, "`{signal}` of module `{}` is driven twice", self.name);
        self.processes.push(Process { signal, trigger, body });
    }

    /// The process that drives the net, or writes the memory, called `signal`.
    pub fn process(&mut self, signal: &str) -> &mut Process {
        let process = self.processes.iter_mut().find(|it| it.signal == signal);
        process.unwrap_or_else(|| panic!("no process of module `{}` drives `{signal}`", self.name))
    }

    pub(crate) fn add_net(&mut self, name: &str, layout: Layout, direction: Option<Direction>, is_source: bool) -> Net {
        let fields = layout.leaves(name).into_iter().map(|leaf| leaf.name).filter(|field| field != name);
        for name in fields.chain([name.into()]) {
            let is_taken = self.index.insert(name.clone(), self.nets.len()).is_some();
            assert!(!is_taken, "module `{}` has two nets called `{name}`", self.name);
        }
        let net = Net::named(name, layout);
        self.nets.push(Declaration {
            name: name.into(),
            net: net.clone(),
            direction,
            is_source,
            is_driven: is_source,
            is_reset: false,
        });
        net
    }

    fn position(&self, name: &str) -> usize {
        let position = self.index.get(name).copied().filter(|&position| self.nets[position].name == name);
        position.unwrap_or_else(|| panic!("`{name}` is not a net of module `{}`", self.name))
    }

    fn declaration(&mut self, net: &Net) -> &mut Declaration {
        let position = net.name().map(|name| self.position(name)).filter(|&position| self.nets[position].net == *net);
        &mut self.nets[position.unwrap_or_else(|| panic!("`{net}` is not a whole net of module `{}`", self.name))]
    }

    /// The clock or the reset, which becomes a port when first asked for.
    fn implicit(&mut self, name: &str) -> Net {
        match self.substitutes.get(name) {
            Some(substitute) => substitute.clone(),
            None if self.index.contains_key(name) => Net::named(name, 1),
            None => self.input(name, 1),
        }
    }

    fn check_reads(&self, body: &[Statement]) {
        for node in Statement::reads(body) {
            if let Operator::Slice(signal, ..) = node.operator() {
                self.position(&signal.name);
            }
        }
    }
}
