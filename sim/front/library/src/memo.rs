//! The programs that this process last built from bundled or generated sources. Even to find one in the cache, the
//! toolchain must be found first, which takes longer than a small run.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use warpmesh_sw::{Error, Image, Options, is_closed};
use warpmesh_tools::key;

use crate::{Config, Program, Result};

const MOST_PROGRAMS: usize = 64;

/// Each beside its key, the newest first.
static PROGRAMS: Mutex<VecDeque<(String, Program)>> = Mutex::new(VecDeque::new());

/// What `build` makes for this machine with these options. `recipe` is all else that it depends on.
pub fn program(
    config: &Config,
    options: &Options,
    recipe: impl IntoIterator<Item: AsRef<[u8]>>,
    build: impl FnOnce() -> Result<Image, Error>,
) -> Result<Program> {
    let programs = || PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
    let name = key([key(recipe), format!("{config:?} {options:?}")]);
    if let Some((_, program)) = programs().iter().find(|it| it.0 == name) {
        return Ok(program.clone());
    }
    let program = Program::parse(&build()?.elf)?;
    if is_closed(options) {
        let mut programs = programs();
        programs.push_front((name, program.clone()));
        programs.truncate(MOST_PROGRAMS);
    }
    Ok(program)
}
