//! What each kernel can reach, from the relocations of objects in which every function and variable has a section.

use std::collections::HashMap;
use std::ops::Range;

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use warpmesh_isa::map::launch::LOCAL_WINDOW;

/// The stack that a call into the C library may take.
const LIBRARY_STACK: u32 = 1024;

/// What a function needs, with all that it calls.
#[derive(Clone, Default)]
pub struct Needs {
    /// The part of the local window that holds its `__local` variables.
    pub local: Option<Range<u32>>,
    pub stack_bytes: u32,
    pub has_channels: bool,
    pub prints: bool,
}

/// An object and a section of it.
type Place = (usize, usize);

#[derive(Default)]
struct Node {
    own: Needs,
    /// Symbols: those of the same object by their places, and others by their names.
    uses: Vec<Result<Place, String>>,
}

/// The sections of a program's objects.
#[derive(Default)]
pub struct Graph {
    nodes: HashMap<Place, Node>,
    globals: HashMap<String, Place>,
    /// With all the `__local` variables laid end to end, as the linker lays them.
    pub local_bytes: u64,
    /// At least the size of everything else.
    pub image_bytes: u64,
}

impl Graph {
    pub fn add(&mut self, index: usize, object: &[u8]) -> object::Result<()> {
        let file = object::File::parse(object)?;
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            if let Some(section) = symbol.section_index() {
                self.globals.insert(symbol.name()?.into(), (index, section.0));
            }
        }
        for section in file.sections().filter(|it| !it.name().is_ok_and(|name| name.starts_with(".debug"))) {
            let mut node = Node::default();
            for (_, relocation) in section.relocations() {
                if let RelocationTarget::Symbol(symbol) = relocation.target() {
                    let symbol = file.symbol_by_index(symbol)?;
                    let name = symbol.name()?;
                    node.uses.push(symbol.section_index().map(|it| (index, it.0)).ok_or_else(|| name.into()));
                }
            }
            match (section.name()?, node.uses.first()) {
                (".stack_sizes", Some(Ok(function))) => {
                    // The function's address, then the size of its frame in LEB128.
                    let digits = section.data()?.iter().skip(size_of::<u32>()).rev();
                    let frame = digits
                        .fold(0, |sum: u32, digit| sum.saturating_mul(0x80).saturating_add((digit & 0x7F).into()));
                    self.nodes.entry(*function).or_default().own.stack_bytes = frame;
                }
                (".channels", _) => node.own.has_channels = true,
                (name, _) if name.starts_with(".bss.") => {
                    let start = self.local_bytes.next_multiple_of(section.align().max(1));
                    self.local_bytes = start + section.size();
                    let address = |offset: u64| LOCAL_WINDOW.wrapping_add(offset as u32);
                    node.own.local = Some(address(start)..address(self.local_bytes));
                }
                _ => {}
            }
            if node.own.local.is_none() {
                self.image_bytes += section.size() + section.align();
            }
            self.nodes.insert((index, section.index().0), node);
        }
        Ok(())
    }

    pub fn needs(&self, function: &str) -> Needs {
        self.visit(&Err(function.into()), &mut HashMap::new())
    }

    /// `known` holds `None` for the callers.
    fn visit(&self, symbol: &Result<Place, String>, known: &mut HashMap<Place, Option<Needs>>) -> Needs {
        let place = match symbol.as_ref().or_else(|name| self.globals.get(name).ok_or(name)) {
            Ok(place) => *place,
            Err(name) => return Needs { stack_bytes: LIBRARY_STACK, prints: name == "printf", ..Needs::default() },
        };
        let Some(node) = self.nodes.get(&place) else { return Needs::default() };
        if let Some(needs) = known.get(&place) {
            // OpenCL C has no recursion, but a function and its jump table refer to each other.
            return needs.clone().unwrap_or_default();
        }
        known.insert(place, None);
        let mut all = node.own.clone();
        for other in node.uses.iter().filter(|it| **it != Ok(place)) {
            let other = self.visit(other, known);
            all.local = all.local.into_iter().chain(other.local).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            all.stack_bytes = all.stack_bytes.max(node.own.stack_bytes.saturating_add(other.stack_bytes));
            all.has_channels |= other.has_channels;
            all.prints |= other.prints;
        }
        known.insert(place, Some(all.clone()));
        all
    }
}
