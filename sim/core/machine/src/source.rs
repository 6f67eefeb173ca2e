//! From an address to what the user wrote: an instruction's function and line, or a variable.

use std::fmt;
use std::sync::Arc;

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};
use serde::Serialize;
use warpmesh_isa::debug_info::BUNDLE_ROOT;
use warpmesh_simt::Site;

use crate::program::demangle;
use crate::variables::Bytes;
use crate::{Declared, Program, Symbol, declared, variables};

/// The folders of the bundled headers, runtime and library, and those of the system's headers.
const BUNDLED_FOLDERS: [&str; 4] = ["/include/", "/c++/", "/runtime/", "/lib/"];
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/include/", "/usr/lib/"];

/// Folders in the paths of the C library's and the compiler's own sources.
const LIBRARY_FOLDERS: [&str; 3] = ["/newlib/lib", "/picocrt/", "/libgcc/"];

/// Calls in the user's own code that a [`Place`] keeps.
const KEPT_CALLS: usize = 2;

/// How far before an instruction with no line to look for one.
const LOOK_BACK_BYTES: u32 = 64;

/// A program's debug information. If that is absent or unreadable, the symbol table serves.
pub struct Sources<'a> {
    program: &'a Program,
    dwarf: Option<Arc<Dwarf<Bytes<'a>>>>,
    lines: Option<Context<Bytes<'a>>>,
}

/// A line of the program's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The path that the debug information gives.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

impl Location {
    /// `line 12`, or with the file's name if `other` is in another file.
    pub fn beside(&self, other: &Self) -> String {
        if self.file == other.file { format!("line {}", self.line) } else { self.to_string() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Where a thread is, in the program's terms.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pc: u32,
    function: Option<String>,
    /// The user's function, if `function` is a library's.
    caller: Option<String>,
    pub(crate) location: Option<Location>,
    /// The user's calls that led to `location`, innermost first.
    calls: Vec<Location>,
}

/// A function, perhaps an inlined one, and the line that a thread has reached in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Its name.
    pub function: Option<String>,
    /// That line.
    pub location: Option<Location>,
}

impl Frame {
    /// The frame that says most about what a thread is doing, of some that go from the innermost outwards: the first in
    /// the user's own files or, in a program that has none, the first in the operator library.
    pub fn most_telling<'a>(frames: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        let rank = |frame: &&Self| match frame.location.as_ref().map(|it| (&it.file, it.file.strip_prefix(BUNDLE_ROOT)))
        {
            Some((file, None)) if !is_library(file) => 0,
            Some((_, Some(bundled))) if bundled.starts_with("/lib/") => 1,
            Some((file, _)) if !is_library(file) => 2,
            _ => 3,
        };
        frames.into_iter().min_by_key(rank)
    }

    /// The OpenCL kernel whose body this is. From version 21, Clang makes that a function of its own, which a stub with
    /// the kernel's name calls.
    fn kernel(&self) -> Option<&str> {
        self.function.as_ref()?.strip_prefix("__clang_ocl_kern_imp_")
    }
}

impl<'a> Sources<'a> {
    /// Reads little until it is asked something.
    pub fn new(program: &'a Program) -> Self {
        let dwarf = object::File::parse(&*program.file).ok().and_then(|file| {
            let section = |id: gimli::SectionId| {
                let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
                Ok::<_, gimli::Error>(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
            };
            Dwarf::load(section).ok().map(Arc::new)
        });
        Self { program, lines: dwarf.clone().and_then(|it| Context::from_arc_dwarf(it).ok()), dwarf }
    }

    /// Follows inlined frames, and then calls, out to the first line that is not a library's.
    pub fn place(&self, site: &Site) -> Place {
        let calls = site.callers.into_iter().take_while(|&call| call != 0);
        let frames: Vec<_> = self.frames_at(site.pc).into_iter().chain(calls.flat_map(|pc| self.frames(pc))).collect();
        let is_users = |frame: &Frame| frame.location.as_ref().is_some_and(|it| !is_library(&it.file));
        let is_known = |frame: &Frame| frame.location.is_some();
        // The libraries have debug information, so a function without any is the user's too.
        let is_bare = |frame: &Frame| frame.function.is_some() && frame.location.is_none();
        let first = |test: &dyn Fn(&Frame) -> bool| frames.iter().position(test);
        let shown = first(&is_users).or_else(|| first(&is_bare)).or_else(|| first(&is_known)).unwrap_or(0);
        let calls = frames[shown + 1..].iter().take_while(|it| is_users(it)).filter_map(|it| it.location.clone());
        Place {
            pc: site.pc,
            function: frames[0].function.clone(),
            caller: frames[shown].function.clone().filter(|_| shown != 0),
            location: frames[shown].location.clone(),
            calls: calls.take(KEPT_CALLS).collect(),
        }
    }

    /// The function at `pc`, and then those that it is inlined into. There is always at least one frame.
    pub fn frames_at(&self, pc: u32) -> Vec<Frame> {
        let mut frames = self.frames(pc);
        if frames[0].location.is_none() {
            // An instruction that the compiler made out of several has no line. A debugger too gives it the one before.
            let before = (2..=LOOK_BACK_BYTES).step_by(2).map(|back| self.frames(pc.wrapping_sub(back)).remove(0));
            frames[0].location = before.filter(|it| it.function == frames[0].function).find_map(|it| it.location);
        }
        frames
    }

    /// The folder that the compiler ran in, which the user's files are in or are named from.
    pub fn folder(&self) -> Option<String> {
        let dwarf = self.dwarf.as_ref()?;
        Some(dwarf.unit(dwarf.units().next().ok()??).ok()?.comp_dir?.to_string_lossy().into())
    }

    /// Whether a static variable is `volatile`, or nothing if the debug information does not describe it.
    pub fn is_volatile(&self, variable: Symbol) -> Option<bool> {
        declared::is_volatile(self.dwarf.as_ref()?, variable.address)
    }

    /// What is at an address in a static variable: `tiles[2].x` or, without debug information, `tiles+20`.
    pub fn variable(&self, address: u32) -> Option<String> {
        let (name, symbol) = self.program.variable_at(address)?;
        let offset = address - symbol.address;
        let spelt = self.dwarf.as_ref().and_then(|dwarf| variables::spell(dwarf, symbol.address, offset));
        Some(spelt.unwrap_or_else(|| if offset == 0 { demangle(name) } else { format!("{}+{offset}", demangle(name)) }))
    }

    /// The type and shape of a variable, if debug information says that it is a number or an array of numbers.
    pub fn declared(&self, variable: Symbol) -> Option<Declared> {
        declared::declared(self.dwarf.as_ref()?, variable.address, variable.bytes)
    }

    /// Those frames, as the debug information has them.
    fn frames(&self, pc: u32) -> Vec<Frame> {
        let mut frames = Vec::new();
        // The lines of code that the linker discarded are left at addresses near zero.
        let lines = self.lines.as_ref().filter(|_| pc >= warpmesh_isa::map::RAM_BASE);
        if let Some(mut found) = lines.and_then(|it| it.find_frames(pc.into()).skip_all_loads().ok()) {
            while let Ok(Some(frame)) = found.next() {
                let function = frame.function.and_then(|it| Some(demangle(&it.raw_name().ok()?)));
                let location = frame.location.and_then(|it| Some(Location { file: it.file?.into(), line: it.line? }));
                frames.push(Frame { function, location });
            }
        }
        frames.dedup_by(|outer, inner| inner.kernel().is_some_and(|it| outer.function.as_deref() == Some(it)));
        for frame in &mut frames {
            frame.function = frame.kernel().map(Into::into).or(frame.function.take());
        }
        if frames.is_empty() {
            frames.push(Frame { function: None, location: None });
        }
        if let Some(Frame { function: unnamed @ None, .. }) = frames.last_mut() {
            *unnamed = self.program.function_at(pc);
        }
        frames
    }
}

fn is_library(file: &str) -> bool {
    let (path, folders) =
        file.strip_prefix(BUNDLE_ROOT).map_or((file, &SYSTEM_FOLDERS[..]), |it| (it, &BUNDLED_FOLDERS));
    folders.iter().any(|it| path.starts_with(it)) || LIBRARY_FOLDERS.iter().any(|it| file.contains(it))
}

impl Place {
    /// The user's line, and then those of the user's calls that led to it.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.location.iter().chain(&self.calls)
    }

    /// Whether no frame is the user's.
    pub fn is_in_library(&self) -> bool {
        self.location.as_ref().is_some_and(|it| is_library(&it.file))
    }

    /// Such as `k.c:12 in scale, called from line 40`. Without debug information, the PC and the function.
    pub fn trail(&self) -> String {
        let Some(location) = &self.location else { return self.to_string() };
        let mut trail = location.to_string();
        trail.extend(self.caller.as_ref().or(self.function.as_ref()).map(|function| format!(" in {function}")));
        for (index, call) in self.calls.iter().enumerate() {
            trail += &format!(", {}from {}", if index == 0 { "called " } else { "" }, call.beside(location));
        }
        trail
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "pc {:#010x}", self.pc)?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))?;
        self.caller.iter().try_for_each(|caller| write!(f, ", called from {caller}"))?;
        self.location.iter().try_for_each(|location| write!(f, " at {location}"))
    }
}
