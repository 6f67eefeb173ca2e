//! The linker scripts.

use warpmesh_isa::map;

/// The linker script for a machine with this many hardware threads.
pub(crate) fn linker_script(threads: u32) -> String {
    let mut script = include_str!("../../device/templates/link.ld").replace("@THREADS@", &threads.to_string());
    for (name, value) in map::CONSTANTS {
        script = script.replace(&format!("@{name}@"), &format!("{value:#X}"));
    }
    script
}
