//! Which instructions and words of a program name which variable, from the relocations that the linker kept.

use std::collections::HashMap;
use std::ops::Range;

use object::{
    File, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionKind, Symbol, SymbolKind, elf,
};
use warpmesh_isa::map::{ARGUMENTS, RAM_BASE};

use crate::Program;
use crate::program::demangle;

/// The immediate of a load, a store or an `addi`.
const IMMEDIATE_MASK: u32 = 0xFFF;

/// What the GNU linker turns an address's low part into when it is near `gp` or `tp`. The psABI no longer lists them.
const RELAXED_I: [u32; 2] = [47, 49];
const RELAXED_S: [u32; 2] = [48, 50];

/// A variable or constant with a size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// As the source spells it. One that the compiler made has none.
    pub name: Option<String>,
    /// Its addresses or, if it is thread-local, its offsets in a thread's block.
    pub bytes: Range<u32>,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
}

/// Where a program's pointers to its variables come from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct References {
    /// The variables that are named.
    pub variables: Vec<Variable>,
    /// The address of each instruction whose immediate completes a variable's address, with that variable's index.
    pub in_code: Vec<(u32, usize)>,
    /// The same for each word that starts as a pointer.
    pub in_data: Vec<(u32, usize)>,
    /// The functions and the sections of constants, in ascending order.
    pub read_only: Vec<Range<u32>>,
    /// Whether anything names `__heap_start`.
    pub uses_heap: bool,
}

impl Program {
    /// There are none unless the file was linked with `--emit-relocs`.
    pub fn references(&self) -> Option<References> {
        let file = File::parse(&*self.file).ok()?;
        let in_image = |address: u64, bytes: u64| {
            let range = u32::try_from(address).ok()?..u32::try_from(address.checked_add(bytes)?).ok()?;
            (RAM_BASE <= range.start && range.end <= ARGUMENTS && !range.is_empty()).then_some(range)
        };
        let mut relocations = Vec::new();
        for section in file.sections().filter(|it| in_image(it.address(), it.size()).is_some()) {
            let within =
                section.relocations().filter(|(place, _)| place.wrapping_sub(section.address()) < section.size());
            relocations.extend(within.filter_map(|(place, it)| {
                let (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(index)) = (it.flags(), it.target())
                else {
                    return None;
                };
                Some((u32::try_from(place).ok()?, r_type, file.symbol_by_index(index).ok()?, it.addend() as u32))
            }));
        }
        if relocations.is_empty() {
            return None;
        }
        let high_parts = relocations.iter().filter(|it| it.1 == elf::R_RISCV_PCREL_HI20);
        let high_parts: HashMap<_, _> =
            high_parts.map(|(place, _, symbol, addend)| (*place, (symbol, *addend))).collect();
        let global_pointer = self.symbol("__global_pointer$").map_or(0, |it| it.address);

        let (mut found, mut indices) = (References::default(), HashMap::new());
        for &(place, kind, ref symbol, addend) in &relocations {
            found.uses_heap |= symbol.name() == Ok("__heap_start");
            let (symbol, addend, base) = match kind {
                elf::R_RISCV_PCREL_LO12_I | elf::R_RISCV_PCREL_LO12_S => {
                    let auipc = symbol.address() as u32;
                    let Some(&(symbol, addend)) = high_parts.get(&auipc) else { continue };
                    (symbol, addend, auipc)
                }
                _ => (symbol, addend, 0),
            };
            let bytes = match symbol.kind() {
                SymbolKind::Data => in_image(symbol.address(), symbol.size()),
                SymbolKind::Tls => Some(symbol.address() as u32..symbol.address().wrapping_add(symbol.size()) as u32),
                _ => None,
            };
            let Some(bytes) = bytes.filter(|it| !it.is_empty()) else { continue };

            // LLD before 18 does not move relocations when it shortens code, so each is held against what is there.
            let (word, target) = (self.word_at(place), bytes.start.wrapping_add(addend));
            let is_low_part = |immediate: u32| {
                [base, global_pointer].iter().any(|base| target.wrapping_sub(*base) & IMMEDIATE_MASK == immediate)
            };
            let list = match kind {
                elf::R_RISCV_32 | elf::R_RISCV_64 if word == target => &mut found.in_data,
                _ if immediate(kind, word).is_some_and(is_low_part) => &mut found.in_code,
                _ => continue,
            };
            let index = *indices.entry(bytes.clone()).or_insert_with(|| {
                found.variables.push(Variable::new(symbol, bytes));
                found.variables.len() - 1
            });
            list.push((place, index));
        }

        let is_constant = |kind| matches!(kind, SectionKind::ReadOnlyData | SectionKind::ReadOnlyString);
        let constants = file.sections().filter(|it| is_constant(it.kind())).map(|it| (it.address(), it.size()));
        let is_in_code = |it: &Symbol| {
            let section = it.section_index().and_then(|index| file.section_by_index(index).ok());
            it.kind() == SymbolKind::Text && section.is_some_and(|it| it.kind() == SectionKind::Text)
        };
        let functions = file.symbols().filter(is_in_code).map(|it| (it.address(), it.size()));
        found.read_only = constants.chain(functions).filter_map(|(address, bytes)| in_image(address, bytes)).collect();
        found.read_only.sort_by_key(|it| (it.start, it.end));
        Some(found)
    }
}

impl Variable {
    fn new(symbol: &Symbol, bytes: Range<u32>) -> Self {
        let name = symbol.name().ok().filter(|it| !it.is_empty() && !it.starts_with(".L")).map(demangle);
        Self { name, bytes, is_thread_local: symbol.kind() == SymbolKind::Tls }
    }
}

/// The bits of an instruction that a relocation for the low part of an address has filled in.
fn immediate(kind: elf::RelocationType, word: u32) -> Option<u32> {
    let (of_i_type, of_s_type) = (word >> 20, word >> 25 << 5 | word >> 7 & 0x1F);
    match kind {
        elf::R_RISCV_LO12_I | elf::R_RISCV_PCREL_LO12_I | elf::R_RISCV_TPREL_LO12_I => Some(of_i_type),
        elf::R_RISCV_LO12_S | elf::R_RISCV_PCREL_LO12_S | elf::R_RISCV_TPREL_LO12_S => Some(of_s_type),
        _ if RELAXED_I.contains(&kind.0) => Some(of_i_type),
        _ if RELAXED_S.contains(&kind.0) => Some(of_s_type),
        _ => None,
    }
}
