//! Names for the values of signals. Each is a signal of its own, which holds ASCII text as Verilog would.

use std::collections::HashMap;

use warpmesh_hdl::Labels;
use warpmesh_isa::Opcode;
use warpmesh_machine::{Frame, Sources};

use super::scopes::CORES;
use crate::Program;

/// Longer names of functions are cut short.
const FUNCTION_LETTERS: usize = 48;

/// What names the values of one signal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namer {
    /// The table with this number.
    Table(usize),
    /// The program's function at that address.
    Function,
}

pub struct Names<'a> {
    sources: Option<Sources<'a>>,
    /// The first is that of the commands, for the cores' signals.
    tables: Vec<Labels>,
    /// Each name so far, as a string of bits.
    known: HashMap<(Namer, u64), Vec<u8>>,
}

impl<'a> Names<'a> {
    pub fn new(program: Option<&'a Program>, unit: &[Labels]) -> Self {
        let names = Opcode::ALL.iter().map(|&it| (it as u64, it.name().into())).collect();
        let tables = [&[Labels { signal: String::new(), names }], unit].concat();
        Self { sources: program.map(Sources::new), tables, known: HashMap::new() }
    }

    /// If a signal's values have names, what the signal with those is called. `scope` starts with [`CORES`] or with the
    /// unit's top module.
    pub fn of(&self, scope: &str, signal: &str) -> Option<(String, Namer)> {
        let path = format!("{scope}.{signal}");
        let table = match (scope.starts_with(CORES), signal) {
            (true, "pc") => return Some(("function".into(), Namer::Function)),
            (true, "command" | "cmd_funct") => 0,
            _ => self.tables.iter().position(|it| it.signal == path)?,
        };
        Some((format!("{signal}_name"), Namer::Table(table)))
    }

    /// The width of a signal that holds these names.
    pub fn bits(&self, namer: Namer) -> u32 {
        let longest = |table: usize| self.tables[table].names.iter().map(|it| it.1.len()).max().unwrap_or(1);
        u8::BITS * if let Namer::Table(table) = namer { longest(table) } else { FUNCTION_LETTERS } as u32
    }

    /// The name of a value, which like the name is a string of bits. Spaces follow it.
    pub fn name(&mut self, namer: Namer, value: &[u8]) -> &[u8] {
        let (value, bits) = (value.iter().fold(0, |high, bit| high << 1 | u64::from(bit & 1)), self.bits(namer));
        self.known.entry((namer, value)).or_insert_with(|| {
            let name = match namer {
                Namer::Table(table) => self.tables[table].names.iter().find(|it| it.0 == value).map(|it| it.1.clone()),
                Namer::Function => self.sources.as_ref().and_then(|sources| {
                    Frame::most_telling(&sources.frames_at(value as u32)).and_then(|it| it.function.clone())
                }),
            };
            let letters = name.iter().flat_map(|it| it.chars()).map(|it| if it.is_ascii() { it as u8 } else { b'?' });
            let bits_of = |letter: u8| (0..u8::BITS).rev().map(move |bit| b'0' + (letter >> bit & 1));
            letters.chain(std::iter::repeat(b' ')).flat_map(bits_of).take(bits as usize).collect()
        })
    }
}
