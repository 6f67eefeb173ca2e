//! Links a binary for the address at which it is to be loaded.
//!
//! The `__local` variables of all its kernels lie end to end in the local window, and a launch maps only the part that
//! its kernel uses. Nothing else in a program can be written.

use std::fs;
use std::process::Command;

use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};
use warpmesh_machine::Program;

use super::binary::Binary;
use super::reach::Graph;
pub use super::reach::Needs;
use super::{Compiler, Error, calls, execute, runtime, work_folder};

/// Room for the start-up code and for all of the C library that built-in functions call.
const LIBRARY_BYTES: u64 = 128 << 10;

/// What is known of a binary before it is linked.
pub struct Plan<'a> {
    binary: &'a Binary,
    graph: Graph,
}

impl<'a> Plan<'a> {
    pub fn new(binary: &'a Binary) -> Result<Self, Error> {
        calls::refuse_recursion(&binary.units).map_err(Error::Build)?;
        let mut graph = Graph::default();
        for (index, unit) in binary.units.iter().enumerate() {
            graph
                .add(index, &unit.object)
                .map_err(|cause| Error::Build(format!("error: a damaged object: {cause}\n")))?;
        }
        if graph.local_bytes > LOCAL_WINDOW_BYTES.into() {
            let bytes = graph.local_bytes;
            return Err(Error::Build(format!(
                "error: the __local variables of all kernels take {bytes} bytes, \
                 and the limit for one program is {LOCAL_WINDOW_BYTES}\n"
            )));
        }
        Ok(Self { binary, graph })
    }

    /// The most that the image can take.
    pub fn bytes(&self) -> u64 {
        self.graph.image_bytes + LIBRARY_BYTES
    }

    /// A kernel with no `__local` variables gets an empty range after everyone else's.
    pub fn needs(&self, entry: &str) -> Needs {
        let (mut needs, end) =
            (self.graph.needs(entry), LOCAL_WINDOW + (self.graph.local_bytes as u32).next_multiple_of(128));
        needs.local.get_or_insert(end..end);
        needs
    }

    fn script(&self, address: u32) -> String {
        let (bytes, local_bytes) = (self.bytes(), self.graph.local_bytes);
        format!(
            "ENTRY(_start)
            MEMORY {{
              image : ORIGIN = {address}, LENGTH = {bytes}
              window : ORIGIN = {LOCAL_WINDOW}, LENGTH = {LOCAL_WINDOW_BYTES}
            }}
            SECTIONS {{
              .text : {{ *(.text.init) KEEP(*(.text.__entry_*)) *(.text .text.*) }} > image
              .rodata : {{ *(.rodata .rodata.* .srodata .srodata.*) }} > image
              .data : {{ KEEP(*(.channels)) *(.data .data.* .sdata .sdata.*) *.a:*(.sbss .sbss.* .bss .bss.*) }} > image
              .local (NOLOAD) : {{ KEEP(unit*.o(.bss.*)) }} > window
              /DISCARD/ : {{ *(.tbss .tbss.* .eh_frame .stack_sizes .note.*) }}
            }}
            ASSERT(SIZEOF(.local) == {local_bytes}, \"the __local variables are not where they were expected\")"
        )
    }
}

impl Compiler {
    pub(crate) fn link(&self, plan: &Plan, address: u32) -> Result<Program, Error> {
        let work = work_folder()?;
        let write =
            |name: &str, contents: &[u8]| fs::write(work.path().join(name), contents).map_err(Error::at(work.path()));
        let mut command = Command::new(&self.tools.linker);
        command.current_dir(work.path()).args(["-T", "program.ld", "-o", "program.elf"]);
        command.args(["-z", "norelro", "--gc-sections", "--threads=1"]);
        command.args(runtime::WRAPPED.map(|name| format!("--wrap={name}")));
        write("program.ld", plan.script(address).as_bytes())?;
        for (index, unit) in plan.binary.units.iter().enumerate() {
            let name = format!("unit{index}.o");
            write(&name, &unit.object)?;
            command.arg(name);
        }
        command.args(runtime::RUNTIME.map(|(_, object)| self.runtime.join(object))).args(&self.tools.libraries);
        let explain = |said: String| said.replace("undefined symbol: ", "neither the program nor this device defines ");
        execute(&mut command, |said| Error::Build(explain(said)))?;
        Ok(Program::parse(&fs::read(work.path().join("program.elf")).map_err(Error::at(work.path()))?)?)
    }
}
