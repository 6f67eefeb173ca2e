//! A module under construction.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::rc::Rc;

use rust_hdl::prelude::ast::{VerilogBlockOrConditional, VerilogConditional, VerilogExpression, VerilogStatement};

use crate::bundle::Member;
use crate::{Bundle, Direction, Net, Port};

pub(crate) const CLOCK: &str = "clk";
pub(crate) const RESET: &str = "rst";

/// rust-hdl takes a `[` in a name for an array of signals, so slices pass through it with this character instead.
pub(crate) const OPEN_SLICE: &str = "\u{27E6}";

pub(crate) enum Driver {
    /// A port or an instance's output.
    Outside,
    Continuous(Net),
    Combinational(Vec<VerilogStatement>),
    Clocked(Vec<VerilogStatement>),
}

pub(crate) struct Declaration {
    pub name: String,
    pub direction: Option<Direction>,
    pub driver: Option<Driver>,
    /// Which bits something reads. Its length is the width.
    pub read: Vec<bool>,
    is_reset: bool,
}

pub(crate) struct Instance {
    pub name: String,
    pub module: Rc<Module>,
}

/// A RAM: an array of words with any number of ports. Its contents are not reset.
#[derive(Clone, Debug)]
pub struct Memory {
    pub(crate) name: String,
    pub(crate) width: usize,
    pub(crate) address_bits: usize,
}

impl Memory {
    /// The word at `address`, before this cycle's write. Put it straight into a register to get a block RAM.
    pub fn read(&self, address: impl Borrow<Net>) -> Net {
        let address = address.borrow();
        address.check_width(&Net::zero(self.address_bits));
        Net::derived(format!("{}[{}]", self.name, address.text), self.width, &[address])
    }
}

/// A Verilog module whose widths are chosen at run time.
pub struct Module {
    pub(crate) name: String,
    pub(crate) nets: Vec<Declaration>,
    index: HashMap<String, usize>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) memories: Vec<(Memory, Vec<VerilogStatement>)>,
    pub(crate) probes: Vec<Port>,
    pub(crate) is_replicated: bool,
    pub(crate) enable: Option<Net>,
}

impl Module {
    /// An empty module. The export puts the top module's name before `name`.
    pub fn new(name: &str) -> Self {
        let (nets, instances, memories, probes) = Default::default();
        Self {
            name: name.into(),
            nets,
            index: HashMap::new(),
            instances,
            memories,
            probes,
            is_replicated: false,
            enable: None,
        }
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
        let enable = self.input("enable", 1);
        self.note_reads(&enable);
        self.enable = Some(enable);
    }

    /// The ports, clock and reset first.
    pub fn ports(&self) -> Vec<Port> {
        let port =
            |net: &Declaration| Some(Port { name: net.name.clone(), direction: net.direction?, width: net.read.len() });
        let mut ports: Vec<Port> = self.nets.iter().filter_map(port).collect();
        ports.sort_by_key(|port| (port.name != CLOCK, port.name != RESET));
        ports
    }

    /// Adds an input port.
    pub fn input(&mut self, name: &str, width: usize) -> Net {
        self.add_net(name, width, Some(Direction::In), Some(Driver::Outside))
    }

    /// Adds an output port with this value.
    pub fn output(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let port = self.declare_output(name, value.borrow().width());
        self.drive(&port, value);
        port
    }

    /// Adds an output port, to be given its value by [`Module::drive`] or [`Module::update`].
    pub fn declare_output(&mut self, name: &str, width: usize) -> Net {
        self.add_net(name, width, Some(Direction::Out), None)
    }

    /// Names a value.
    pub fn wire(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let net = self.declare(name, value.borrow().width());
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
    pub fn declare(&mut self, name: &str, width: usize) -> Net {
        self.add_net(name, width, None, None)
    }

    /// Gives a declared net, an output or an instance's input its value.
    pub fn drive(&mut self, target: &Net, value: impl Borrow<Net>) {
        let value = value.borrow();
        target.check_width(value);
        self.note_reads(value);
        self.set_driver(target, Driver::Continuous(value.clone()));
    }

    /// Adds a register that resets to zero, to be given its next value by [`Module::update`].
    pub fn state_reset(&mut self, name: &str, width: usize) -> Net {
        let register = self.declare(name, width);
        self.declaration(name).is_reset = true;
        register
    }

    /// Makes a declared net a register that takes `next` at each clock edge where `enable` is set.
    pub fn update(&mut self, register: &Net, enable: impl Borrow<Net>, next: impl Borrow<Net>) {
        let load = self.assignment(register, next.borrow());
        let mut body = self.conditional(enable.borrow(), vec![load], Vec::new());
        if self.declaration(&register.text).is_reset {
            let (reset, clear) = (self.implicit(RESET), self.assignment(register, &Net::zero(register.width())));
            body = self.conditional(&reset, vec![clear], body);
        }
        self.set_driver(register, Driver::Clocked(body));
    }

    /// A register that holds last cycle's `value`. It is not reset.
    pub fn reg(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        self.reg_when(name, Net::flag(true), value)
    }

    /// A register that takes `value` when `enable` is set. It is not reset.
    pub fn reg_when(&mut self, name: &str, enable: impl Borrow<Net>, value: impl Borrow<Net>) -> Net {
        let register = self.declare(name, value.borrow().width());
        self.update(&register, enable, value);
        register
    }

    /// A register that holds last cycle's `value` and resets to zero: for valid bits and other control.
    pub fn reg_reset(&mut self, name: &str, value: impl Borrow<Net>) -> Net {
        let register = self.state_reset(name, value.borrow().width());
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
    pub fn memory(&mut self, name: &str, width: usize, address_bits: usize) -> Memory {
        let memory = Memory { name: name.into(), width, address_bits };
        self.memories.push((memory.clone(), Vec::new()));
        memory
    }

    /// Adds a write port.
    pub fn write(&mut self, memory: &Memory, enable: impl Borrow<Net>, address: impl Borrow<Net>, data: &Net) {
        self.write_parts(memory, enable, address, &Net::flag(true), data);
    }

    /// Adds a write port whose `strobe` has a bit for each equal part of the word.
    pub fn write_parts(
        &mut self,
        memory: &Memory,
        enable: impl Borrow<Net>,
        address: impl Borrow<Net>,
        strobe: &Net,
        data: &Net,
    ) {
        let (word, width) = (memory.read(address), memory.width / strobe.width());
        word.check_width(data);
        self.note_reads(&word);
        let mut parts = Vec::new();
        for (part, (is_written, value)) in strobe.lanes(1).iter().zip(data.lanes(width)).enumerate() {
            let range = if width == memory.width { String::new() } else { format!("[{} +: {width}]", part * width) };
            let store = self.assignment(&Net::derived(word.text.clone() + &range, width, &[]), &value);
            parts.extend(self.conditional(is_written, vec![store], Vec::new()));
        }
        let port = self.conditional(enable.borrow(), parts, Vec::new());
        self.memories
            .iter_mut()
            .find(|(it, _)| it.name == memory.name)
            .expect("a memory of this module")
            .1
            .extend(port);
        self.clock();
    }

    /// Instantiates `module`, wires its clock and reset, and returns its other ports. Every input must be driven.
    pub fn instance(&mut self, name: &str, module: impl Into<Rc<Module>>) -> Bundle {
        let module = module.into();
        let mut bundle = Bundle::default();
        for port in module.ports() {
            let is_sink = port.direction == Direction::In;
            let driver = (!is_sink).then_some(Driver::Outside);
            let net = self.add_net(&format!("{name}_{}", port.name), port.width, None, driver);
            if port.is_clock_or_reset() {
                let own = self.implicit(&port.name);
                self.drive(&net, own);
            } else {
                bundle.members.push(Member { name: port.name, net, is_sink });
            }
        }
        self.instances.push(Instance { name: name.into(), module });
        bundle
    }

    /// Adds ports `prefix_NAME` from a list of names, directions and widths.
    pub fn port_group(&mut self, prefix: &str, ports: &[(&str, Direction, usize)]) -> Bundle {
        let member = |&(name, direction, width): &(&str, Direction, usize)| {
            let (is_sink, full_name) = (direction == Direction::Out, format!("{prefix}_{name}"));
            let net = if is_sink { self.declare_output(&full_name, width) } else { self.input(&full_name, width) };
            Member { name: name.into(), net, is_sink }
        };
        Bundle { members: ports.iter().map(member).collect() }
    }

    /// Wires like-named members of two bundles together, each in its own direction.
    pub fn join(&mut self, left: &Bundle, right: &Bundle) {
        assert!(left.members.len() == right.members.len(), "{:?} do not match {:?}", left.names(), right.names());
        for Member { name, net, is_sink } in &left.members {
            if *is_sink { self.drive(net, &right[name]) } else { self.drive(&right[name], net) }
        }
    }

    /// Brings some of an instance's ports out as this module's ports `prefix_NAME`.
    pub fn expose(&mut self, prefix: &str, inner: &Bundle) {
        let direction = |member: &Member| if member.is_sink { Direction::In } else { Direction::Out };
        let ports: Vec<_> = inner.members.iter().map(|it| (it.name.as_str(), direction(it), it.net.width())).collect();
        let outer = self.port_group(prefix, &ports);
        self.join(&outer, inner);
    }

    pub(crate) fn add_net(
        &mut self,
        name: &str,
        width: usize,
        direction: Option<Direction>,
        driver: Option<Driver>,
    ) -> Net {
        let taken = self.index.insert(name.into(), self.nets.len()).is_some();
        assert!(!taken, "module `{}` has two nets called `{name}`", self.name);
        self.nets.push(Declaration { name: name.into(), direction, driver, read: vec![false; width], is_reset: false });
        Net::named(name, width)
    }

    pub(crate) fn find(&self, name: &str) -> &Declaration {
        &self.nets[self.index[name]]
    }

    fn declaration(&mut self, name: &str) -> &mut Declaration {
        let index = self.index.get(name).unwrap_or_else(|| panic!("`{name}` is not a net of module `{}`", self.name));
        &mut self.nets[*index]
    }

    /// The clock or the reset, which becomes a port when first asked for.
    pub(crate) fn implicit(&mut self, name: &str) -> Net {
        if self.index.contains_key(name) { Net::named(name, 1) } else { self.input(name, 1) }
    }

    fn clock(&mut self) {
        let clock = self.implicit(CLOCK);
        self.note_reads(&clock);
    }

    fn note_reads(&mut self, value: &Net) {
        for place in &value.reads {
            self.declaration(&place.name).read[place.bits.clone()].fill(true);
        }
    }

    pub(crate) fn set_driver(&mut self, target: &Net, driver: Driver) {
        if matches!(driver, Driver::Clocked(_)) {
            self.clock();
        }
        let earlier = self.declaration(&target.text).driver.replace(driver);
        assert!(earlier.is_none(), "`{}` of module `{}` is driven twice", target.text, self.name);
    }

    pub(crate) fn assignment(&mut self, target: &Net, value: &Net) -> VerilogStatement {
        target.check_width(value);
        self.note_reads(value);
        VerilogStatement::Assignment(expression(target), expression(value))
    }

    /// `if (test) then else otherwise`, or just the one branch when `test` is a constant.
    pub(crate) fn conditional(
        &mut self,
        test: &Net,
        then: Vec<VerilogStatement>,
        mut otherwise: Vec<VerilogStatement>,
    ) -> Vec<VerilogStatement> {
        test.check_width(&Net::flag(true));
        match test.value {
            Some(0) => return otherwise,
            Some(_) => return then,
            None if then.is_empty() && otherwise.is_empty() => return then,
            None => self.note_reads(test),
        }
        let otherwise = match otherwise[..] {
            [] => VerilogBlockOrConditional::None,
            [VerilogStatement::If(_)] => VerilogBlockOrConditional::Conditional(Box::new(otherwise.remove(0))),
            _ => VerilogBlockOrConditional::Block(otherwise),
        };
        vec![VerilogStatement::If(VerilogConditional { test: expression(test), then, otherwise })]
    }
}

/// rust-hdl's syntax tree has no concatenation and no `?:`, so a whole expression travels through it as a name.
fn expression(net: &Net) -> VerilogExpression {
    VerilogExpression::Signal(net.bare_text().replace('[', OPEN_SLICE))
}
