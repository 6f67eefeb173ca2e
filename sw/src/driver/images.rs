//! Keeps the linked programs that are built from bundled or generated sources alone, so that running one again starts
//! no compiler and no linker.

use std::env;
use std::path::Path;

use warpmesh_isa::Config;
use warpmesh_tools::{Cache, identity, key};

use super::{Build, Image, Setup, is_closed};
use crate::language::Language;
use crate::toolchain::{COMPILER_VARIABLES, CxxLibrary};
use crate::{Error, Options, tree};

/// The flags and the steps of a build are in these, so an image is as good as their text.
const RECIPE: [&str; 3] = [include_str!("mod.rs"), include_str!("link.rs"), include_str!("../language.rs")];

/// What `build` makes of `sources`, each a name and any text that is not in the bundled tree. The cache only saves
/// time, so one that cannot be used is no error.
pub(super) fn cached(
    config: &Config,
    options: &Options,
    sources: &[(&str, &str)],
    build: impl FnOnce(&Build) -> Result<Image, Error>,
) -> Result<Image, Error> {
    let setup = Setup::find(options)?;
    let Some(cache) = Cache::of_user().ok().filter(|_| is_closed(options)) else {
        return build(&Build::new(config, options, setup)?);
    };
    let Setup { tools, digest } = &setup;
    let mut parts = vec![digest.clone(), tree::digest(config), format!("{options:?}"), key(RECIPE)];
    parts.extend([&tools.linker, &tools.libraries[1]].map(|it| identity(it)));
    parts.extend(COMPILER_VARIABLES.map(|it| format!("{:?}", env::var_os(it))));
    parts.push(key(sources.iter().flat_map(|&(name, text)| [name, text])));
    if sources.iter().any(|it| matches!(Language::of(Path::new(it.0)), Some(Language::Cpp))) {
        parts.push(CxxLibrary::find(&tools.gcc)?.digest());
    }
    let (programs, name) = (cache.namespace("programs"), key(parts));
    if let Some(elf) = programs.read(&name) {
        return Ok(Image { elf, warnings: String::new() });
    }
    let image = build(&Build::new(config, options, setup)?)?;
    if image.warnings.is_empty() {
        programs.write(&name, &image.elf).ok();
    }
    Ok(image)
}
