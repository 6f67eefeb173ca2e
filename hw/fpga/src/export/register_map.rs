//! The registers of `warpmesh-isa`, each joined with its fields, for every description that is generated.

use warpmesh_isa::map::{host_register, register, signature};
use warpmesh_isa::{Config, Field, fields};

type Fields = &'static [(&'static str, Field, &'static str)];

/// The registers that have fixed fields. Those of a CISC word depend on its opcode.
const LAYOUTS: [(u32, Fields); 7] = [
    (register::INST, fields::instruction::MEANINGS),
    (register::STATUS, fields::status::MEANINGS),
    (register::ERROR, fields::error::MEANINGS),
    (register::IDENTITY, fields::identity::MEANINGS),
    (register::INTERRUPTS, fields::interrupts::MEANINGS),
    (host_register::RESET, fields::reset::MEANINGS),
    (host_register::VERSION, fields::version::MEANINGS),
];

/// The width of every register.
pub const BITS: usize = u32::BITS as usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    Both,
}

pub struct Register {
    pub name: &'static str,
    pub offset: u32,
    pub meaning: String,
    pub access: Access,
    fields: Fields,
}

/// A field of a register.
pub struct Part {
    pub name: &'static str,
    pub field: Field,
    pub meaning: String,
}

/// Every register that a host has, in order of offset.
pub fn registers() -> impl Iterator<Item = Register> {
    let shared = register::CONSTANTS.iter().zip(register::MEANINGS);
    shared.chain(host_register::CONSTANTS.iter().zip(host_register::MEANINGS)).map(|(&(name, offset), meaning)| {
        let access = match (meaning.contains("Read:"), meaning.contains("Write:")) {
            (true, false) => Access::Read,
            (false, true) => Access::Write,
            (true, true) => Access::Both,
            (false, false) => panic!("the documentation of {name} must say `Read:` or `Write:`"),
        };
        let fields = LAYOUTS.iter().find(|layout| layout.0 == offset).map_or(&[][..], |layout| layout.1);
        Register { name, offset, meaning: plain(meaning), access, fields }
    })
}

impl Register {
    /// Whether it is more than one number.
    pub fn has_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Its fields, or else the one field `VALUE`.
    pub fn parts(&self) -> Vec<Part> {
        if !self.has_fields() {
            return vec![Part { name: "VALUE", field: Field::bits(BITS - 1, 0), meaning: self.meaning.clone() }];
        }
        self.fields.iter().map(|&(name, field, meaning)| Part { name, field, meaning: plain(meaning) }).collect()
    }

    /// Its value, if that never changes.
    pub fn constant(&self, config: &Config) -> Option<u32> {
        match self.offset {
            register::IDENTITY => Some(config.identity()),
            host_register::MAGIC => Some(signature::MAGIC),
            host_register::VERSION => Some(signature::VERSION),
            _ => None,
        }
    }

    /// Whether any write clears it.
    pub fn is_cleared_by_writes(&self) -> bool {
        self.offset == register::ERROR
    }
}

/// Documentation without its links to Rust items: a clause that starts `; see` goes, and what follows it stays.
fn plain(documentation: &str) -> String {
    let mut text = documentation.trim().replace("A [`crate::Violation`]", "The number of a cause");
    if let Some((before, link)) = text.split_once("; see [`") {
        text = format!("{before}{}", link.split_once("`]").expect("the link's end").1);
    }
    text.trim_end_matches('.').into()
}
