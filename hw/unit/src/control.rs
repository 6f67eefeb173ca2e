//! What an `#[hdl_gen]` block needs to name the encodings of `warpmesh-isa`, and to become a module.

use std::sync::LazyLock;

use documented::Documented;
use rust_hdl::prelude::*;
use warpmesh_hdl::{Bundle, Module, Net, Symbols};
use warpmesh_isa::{ConfigKind, Opcode, Violation, fields, map};

/// An `#[hdl_gen]` block whose public fields are its ports.
pub trait Wired: Block + Documented + Sized {
    /// Those fields, as the nets of an instance.
    type Ports: From<Bundle>;
    /// The usual name of its module.
    const NAME: &str;
    /// The name and the contract of each block inside it.
    const PARTS: &[(&str, &str)];

    /// The block as a module, with the constants of `warpmesh-isa` filled in.
    fn module(self, name: &str) -> Module {
        let module = Module::import(name, self, &SYMBOLS).documented(Self::DOCS);
        Self::PARTS.iter().fold(module, |module, (part, contract)| module.with_parts_documented(part, contract))
    }

    fn instance(self, m: &mut Module, name: &str) -> Self::Ports {
        m.instance(name, self.module(Self::NAME)).into()
    }
}

/// One part of a block's `#[hdl_gen]` procedure. rust-hdl has no calls, so [`sections!`] joins the parts.
pub trait Section<Name> {
    fn update(&mut self);
    fn connect(&mut self);
    fn hdl(&self) -> Verilog;
}

/// `sections!(Block: First, Second)` gives a block the procedure that runs those [`Section`]s in order.
macro_rules! sections {
    ($block:ty: $($name:ident),*) => {
        $(enum $name {})*

        impl Logic for $block {
            fn update(&mut self) {
                $($crate::control::Section::<$name>::update(self);)*
            }

            fn connect(&mut self) {
                $($crate::control::Section::<$name>::connect(self);)*
            }

            fn hdl(&self) -> Verilog {
                let mut all = Vec::new();
                $(if let Verilog::Combinatorial(part) = $crate::control::Section::<$name>::hdl(self) {
                    all.extend(part);
                })*
                Verilog::Combinatorial(all)
            }
        }
    };
}
pub(crate) use sections;

/// An opcode for a builder module, under the name that it has in the blocks.
pub fn code(opcode: Opcode, width: usize) -> Net {
    Net::constant(&format!("Opcode::{opcode:?}"), opcode as u128, width)
}

/// Lets a block write `Opcode::Mvin.to_bits()`, as rust-hdl lets it for integers.
pub trait Code {
    fn to_bits<const N: usize>(self) -> Bits<N>;
}

macro_rules! codes {
    ($($kind:ty),*) => {
        $(impl Code for $kind {
            fn to_bits<const N: usize>(self) -> Bits<N> {
                bits(self as u64)
            }
        })*
    };
}
codes!(Opcode, ConfigKind, Violation);

/// The constants that a block may name. It must spell each as it is spelt here, such as `register::BUSY`.
static SYMBOLS: LazyLock<Symbols> = LazyLock::new(|| {
    let mut symbols = Symbols::new();
    for group in fields::GROUPS {
        for (name, field) in group.fields {
            symbols.insert(format!("{}::{name}::lsb", group.name), field.lsb as u64);
            symbols.insert(format!("{}::{name}::width", group.name), field.width as u64);
        }
    }
    let modules = [
        ("map", map::CONSTANTS),
        ("register", map::register::CONSTANTS),
        ("host_register", map::host_register::CONSTANTS),
        ("event", map::event::CONSTANTS),
        ("step", map::step::CONSTANTS),
    ];
    for (module, constants) in modules {
        symbols.extend(constants.iter().map(|(name, value)| (format!("{module}::{name}"), u64::from(*value))));
    }
    symbols.extend(ConfigKind::ALL.map(|kind| (format!("ConfigKind::{kind:?}"), kind as u64)));
    symbols.extend(Opcode::ALL.iter().map(|opcode| (format!("Opcode::{opcode:?}"), *opcode as u64)));
    symbols.extend(Violation::ALL.iter().map(|cause| (format!("Violation::{cause:?}"), *cause as u64)));
    symbols
});

/// A constant that a block can leave to `Default`, which makes it all zeros: the blank from which a record is filled
/// in.
pub struct Fixed<T: Synth> {
    constant: Constant<T>,
}

impl<T: Synth> Fixed<T> {
    pub fn new(value: T) -> Self {
        Self { constant: Constant::new(value) }
    }

    pub fn val(&self) -> T {
        self.constant.val()
    }
}

impl<T: Synth> Default for Fixed<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Synth> Logic for Fixed<T> {
    fn update(&mut self) {}
}

impl<T: Synth> Block for Fixed<T> {
    fn connect_all(&mut self) {}

    fn update_all(&mut self) {}

    fn has_changed(&self) -> bool {
        false
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.constant.accept(name, probe);
    }
}
