//! From an instruction's address to the function and the line that the user wrote.

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};
use warpmesh_simt::Site;

use crate::program::demangle;
use crate::{Location, Program};

/// How debug information names the bundled headers and runtime, and the system's headers.
const LIBRARY_PREFIXES: [&str; 5] =
    ["/warpmesh/include/", "/warpmesh/c++/", "/warpmesh/runtime/", "/usr/include/", "/usr/lib/"];

/// Folders in the paths of the C library's and the compiler's own sources.
const LIBRARY_FOLDERS: [&str; 3] = ["/newlib/lib", "/picocrt/", "/libgcc/"];

pub struct Sources<'a> {
    program: &'a Program,
    /// `None` if the debug information is unreadable, which is no worse than its being absent.
    lines: Option<Context<EndianSlice<'a, LittleEndian>>>,
}

/// Where a thread is, in the program's terms.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub pc: u32,
    function: Option<String>,
    /// The user's function, if `function` is a library's.
    caller: Option<String>,
    pub location: Option<Location>,
}

struct Frame {
    function: Option<String>,
    location: Option<Location>,
}

impl<'a> Sources<'a> {
    pub fn new(program: &'a Program) -> Self {
        let lines = object::File::parse(&*program.file).ok().and_then(|file| {
            let section = |id: gimli::SectionId| {
                let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
                Ok::<_, gimli::Error>(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
            };
            Dwarf::load(section).and_then(Context::from_dwarf).ok()
        });
        Self { program, lines }
    }

    /// Follows inlined frames, and then calls, out to the first line that is not a library's.
    pub fn place(&self, site: &Site) -> Place {
        let calls = site.callers.into_iter().take_while(|&call| call != 0);
        let frames: Vec<_> = [site.pc].into_iter().chain(calls).flat_map(|pc| self.frames(pc)).collect();
        let is_users = |frame: &Frame| frame.location.as_ref().is_some_and(|it| !is_library(&it.file));
        let is_known = |frame: &Frame| frame.location.is_some();
        let shown = frames.iter().position(is_users).or_else(|| frames.iter().position(is_known)).unwrap_or(0);
        Place {
            pc: site.pc,
            function: frames[0].function.clone(),
            caller: frames[shown].function.clone().filter(|_| shown != 0),
            location: frames[shown].location.clone(),
        }
    }

    /// The function at `pc` and those that it is inlined into. There is always at least one frame.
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
    LIBRARY_PREFIXES.iter().any(|it| file.starts_with(it)) || LIBRARY_FOLDERS.iter().any(|it| file.contains(it))
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "pc {:#010x}", self.pc)?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))?;
        self.caller.iter().try_for_each(|caller| write!(f, ", called from {caller}"))?;
        self.location.iter().try_for_each(|location| write!(f, " at {location}"))
    }
}
