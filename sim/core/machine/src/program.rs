//! A RISC-V executable: its segments and symbols.

use std::ops::Range;
use std::sync::Arc;

use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{
    Architecture, Endianness, FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind, elf,
};
use warpmesh_isa::Config;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};
use warpmesh_isa::settings::record;
use warpmesh_simt::{Htif, Stack};

use crate::Error;

/// A checked ELF executable for RV32 or RV64. Clones share the file.
#[derive(Clone)]
pub struct Program {
    pub(crate) file: Arc<[u8]>,
    entry: u64,
    pub(crate) segments: Vec<Segment>,
    is_rv64: bool,
    symbols: Arc<[Named]>,
    /// Which symbols are variables, in order of address.
    variables: Arc<[usize]>,
    /// The sections that hold instructions.
    code: Arc<[Range<u64>]>,
    /// The record of the settings that it was compiled for.
    settings: Arc<[u8]>,
}

/// A part of the image.
#[derive(Clone)]
pub(crate) struct Segment {
    pub address: u64,
    /// Size in memory. What the file does not give is zero.
    pub bytes: u64,
    pub in_file: Range<usize>,
}

/// Where a variable or function is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its first byte.
    pub address: u32,
    /// Its size; 0 for a bare label.
    pub bytes: u32,
}

struct Named {
    name: String,
    symbol: Symbol,
    is_global: bool,
    is_data: bool,
    /// Its section holds instructions. The label at the end of another may have the same address as they do.
    is_in_code: bool,
}

impl Program {
    /// Reads an ELF file, and refuses one that is damaged or is not a little-endian RISC-V executable.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        if !file.starts_with(&elf::ELFMAG) {
            return Err(Error::NotElf);
        }
        match FileKind::parse(file).map_err(damaged)? {
            FileKind::Elf32 => Self::parse_class::<elf::FileHeader32<Endianness>>(file),
            _ => Self::parse_class::<elf::FileHeader64<Endianness>>(file),
        }
    }

    fn parse_class<Header: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Result<Self, Error> {
        let file = ElfFile::<Header>::parse(bytes).map_err(damaged)?;
        check_suitable(&file)?;
        let endian = file.endian();
        let offsets =
            file.sections().filter(|section| section.address() != 0).filter_map(|section| section.file_range());
        let first_section = offsets.map(|(start, _)| start).min().unwrap_or(0);
        let mut segments = Vec::new();
        for header in file.elf_program_headers() {
            if header.p_type(endian) == elf::PT_INTERP {
                return Err(Error::Unsuitable("is dynamically linked; link it statically for bare metal".into()));
            }
            let size = header.p_memsz(endian).into();
            if header.p_type(endian) != elf::PT_LOAD || size == 0 {
                continue;
            }
            let (start, length) = header.file_range(endian);
            if length > size {
                return Err(Error::Damaged("a segment is larger in the file than in memory".into()));
            }
            if header.data(endian, bytes).is_err() {
                return Err(Error::Damaged("a segment reaches past the end of the file".into()));
            }
            // A linker may put the file's own headers before the first section, where there need be no memory.
            let headers = if start == 0 { first_section.min(length) } else { 0 };
            let in_file = if length == 0 { 0..0 } else { (start + headers) as usize..(start + length) as usize };
            let address = Into::<u64>::into(header.p_paddr(endian)).wrapping_add(headers);
            if size > headers {
                segments.push(Segment { address, bytes: size - headers, in_file });
            }
        }
        let symbols: Arc<[_]> = file.symbols().filter_map(|symbol| Named::new(&file, &symbol)).collect();
        let mut variables: Vec<_> =
            (0..symbols.len()).filter(|&it| symbols[it].is_data && symbols[it].symbol.bytes > 0).collect();
        variables.sort_by_key(|&it| symbols[it].symbol.address);
        let code = file.sections().filter(|it| it.kind() == SectionKind::Text);
        let settings = file.section_by_name(record::SECTION).map(|it| it.data()).transpose().map_err(damaged)?;
        Ok(Self {
            file: bytes.into(),
            entry: file.entry(),
            segments,
            is_rv64: file.is_64(),
            symbols,
            variables: variables.into(),
            code: code.map(|it| it.address()..it.address().saturating_add(it.size())).collect(),
            settings: settings.unwrap_or_default().into(),
        })
    }

    /// Refuses a configuration that differs in a setting which the program was compiled for. A file that was built
    /// without warpmesh's headers records none.
    pub fn check_settings(&self, config: &Config) -> Result<(), Error> {
        let differences = record::differences(&self.settings, config);
        let [theirs, ours] = [0, 1].map(|side| differences.iter().map(|it| &*it[side]).collect::<Vec<_>>().join(", "));
        let reason = format!("was built for {theirs}, but this machine has {ours}; compile it for this configuration");
        if differences.is_empty() { Ok(()) } else { Err(Error::Unsuitable(reason)) }
    }

    /// The ELF file.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// Whether both are clones of one.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
    }

    /// Whether this is a 64-bit program, which runs on one hart instead of the SIMT cluster.
    pub fn is_rv64(&self) -> bool {
        self.is_rv64
    }

    /// The entry point, which must be in the image and in main memory.
    pub(crate) fn entry_point(&self) -> Result<u32, Error> {
        let is_loaded = self.segments.iter().any(|it| self.entry.wrapping_sub(it.address) < it.bytes);
        let entry = u32::try_from(self.entry).ok().filter(|it| (RAM_BASE..SHARED_BASE).contains(it));
        let reason = match entry {
            Some(entry) if is_loaded && entry % 2 == 0 => return Ok(entry),
            Some(_) => "where it has no code".into(),
            None => format!("outside main memory; link it at {RAM_BASE:#x}"),
        };
        Err(Error::Unsuitable(format!("starts at {:#x}, {reason}", self.entry)))
    }

    /// Where an RV64 program talks to its host.
    pub(crate) fn htif(&self) -> Result<Htif, Error> {
        let [tohost, fromhost] = ["tohost", "fromhost"].map(|name| self.symbol(name).ok().map(|it| it.address));
        let reason = "is for RV64 but has no symbol `tohost`, so it could neither print nor exit; is it stripped?";
        Ok(Htif::new(tohost.ok_or_else(|| Error::Unsuitable(reason.into()))?, fromhost))
    }

    /// An RV64 program's stack, if it has the runtime's.
    pub(crate) fn stack(&self) -> Option<Stack> {
        let [limit, top] = ["__stack_limit", "__stack_top"].map(|name| self.symbol(name).ok().map(|it| it.address));
        Some(Stack { limit: limit?, top: top?, floor: 0 })
    }

    /// Finds a symbol by its name in the source or in the symbol table. A global one hides static ones.
    pub fn symbol(&self, name: &str) -> Result<Symbol, Error> {
        let (global, local): (Vec<_>, Vec<_>) =
            self.symbols.iter().filter(|it| it.name == name || demangle(&it.name) == name).partition(|it| it.is_global);
        match (&global[..], &local[..]) {
            ([only, ..], _) | ([], [only]) => Ok(only.symbol),
            ([], []) => Err(Error::NoSuchSymbol(name.into())),
            ([], _) => Err(Error::AmbiguousSymbol(name.into())),
        }
    }

    /// The memory that the image takes, segment by segment.
    pub fn image(&self) -> impl Iterator<Item = Range<u32>> {
        let range =
            |it: &Segment| Some(it.address.try_into().ok()?..it.address.checked_add(it.bytes)?.try_into().ok()?);
        self.segments.iter().filter_map(range)
    }

    /// The word that the file puts at an address. Bytes that it does not give are zero.
    pub fn word_at(&self, address: u32) -> u32 {
        let byte = |address: u64| {
            let within = |it: &Segment| self.file[it.in_file.clone()].get(address.checked_sub(it.address)? as usize);
            self.segments.iter().find_map(within).copied().unwrap_or(0)
        };
        u32::from_le_bytes(std::array::from_fn(|offset| byte(u64::from(address) + offset as u64)))
    }

    /// The variable that holds an address, with its name in the symbol table.
    pub fn variable_at(&self, address: u32) -> Option<(&str, Symbol)> {
        let before =
            &self.variables[..self.variables.partition_point(|&it| self.symbols[it].symbol.address <= address)];
        let Named { name, symbol, .. } = &self.symbols[*before.last()?];
        (address - symbol.address < symbol.bytes).then_some((name, *symbol))
    }

    /// The function that holds `pc` or, in assembly that gives no sizes, the last label before it in its section.
    pub(crate) fn function_at(&self, pc: u32) -> Option<String> {
        let section = self.code.iter().find(|it| it.contains(&pc.into()))?;
        let before = |it: &&Named| it.is_in_code && (section.start..=pc.into()).contains(&it.symbol.address.into());
        let holder = self.symbols.iter().filter(before).find(|it| pc - it.symbol.address < it.symbol.bytes);
        let label = || self.symbols.iter().filter(before).max_by_key(|it| (it.symbol.address, it.is_global));
        holder
            .or_else(|| label().filter(|it| it.symbol.bytes == 0))
            .filter(|it| !it.is_data)
            .map(|it| demangle(&it.name))
    }
}

impl Named {
    fn new<'a>(file: &impl Object<'a>, symbol: &impl ObjectSymbol<'a>) -> Option<Self> {
        // `$x` and `.L` names are the assembler's own, and a thread-local variable has no one address.
        let name = symbol.name().ok().filter(|it| !it.is_empty() && !it.starts_with('$') && !it.starts_with(".L"))?;
        if symbol.is_undefined() || matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section | SymbolKind::Tls) {
            return None;
        }
        let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
        Some(Self {
            is_in_code: section.is_some_and(|it| it.kind() == SectionKind::Text),
            name: name.into(),
            symbol: Symbol { address: symbol.address().try_into().ok()?, bytes: symbol.size().try_into().ok()? },
            is_global: symbol.is_global(),
            is_data: symbol.kind() == SymbolKind::Data,
        })
    }
}

fn check_suitable<'a>(file: &impl Object<'a>) -> Result<(), Error> {
    let reason = match (file.architecture(), file.kind()) {
        (Architecture::Riscv32 | Architecture::Riscv64, _) if !file.is_little_endian() => "is big-endian".into(),
        (Architecture::Riscv32 | Architecture::Riscv64, ObjectKind::Executable) => return Ok(()),
        (Architecture::Riscv32 | Architecture::Riscv64, ObjectKind::Relocatable) => {
            "is an object file; link it first".into()
        }
        (Architecture::Riscv32 | Architecture::Riscv64, _) => "is not an executable linked at a fixed address".into(),
        (other, _) => format!("is for another machine ({other:?}), not for RISC-V"),
    };
    Err(Error::Unsuitable(reason))
}

fn damaged(error: object::Error) -> Error {
    Error::Damaged(error.to_string())
}

/// A C++ name as the source spells it, without its parameters. Other names stay as they are.
pub(crate) fn demangle(name: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol.and_then(|it| it.demangle_with_options(&options).ok()).unwrap_or_else(|| name.into())
}
