//! The device files: those embedded from `device/`, and those generated for a configuration.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use warpmesh_isa::Config;

use crate::{Error, Target, generate};

/// The files that are the same for every configuration, each beside its place in the tree, in order of name.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The files that are compiled into every program: the runtime's sources, but for those named after the other target.
pub(crate) fn runtime_sources(target: Target) -> impl Iterator<Item = &'static str> {
    let other = match target {
        Target::Cluster => "runtime/hart",
        Target::Hart => "runtime/cluster",
    };
    let names = EMBEDDED.iter().map(|it| it.0);
    names.filter(move |it| it.starts_with("runtime/") && !it.starts_with(other) && crate::is_source(it.as_ref()))
}

pub(crate) fn linker_script(target: Target) -> &'static str {
    match target {
        Target::Cluster => "runtime/cluster.ld",
        Target::Hart => "runtime/hart.ld",
    }
}

/// Writes all that a build for `config` needs into `folder`, which is made if need be.
///
/// | Folder | Holds |
/// |---|---|
/// | `include` | The headers; put it on the include path |
/// | `c++` | The few standard C++ headers; put it on the include path of C++ sources |
/// | `runtime` | Start-up code, the C library's hooks, and the linker scripts |
/// | `kernels` | The bundled kernels |
pub fn write_tree(config: &Config, folder: &Path) -> Result<(), Error> {
    for (name, text) in files(config) {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(Error::at(parent))?;
        fs::write(&path, &*text).map_err(Error::at(&path))?;
    }
    Ok(())
}

/// A digest of the whole tree.
pub(crate) fn digest(config: &Config) -> String {
    warpmesh_tools::key(files(config).flat_map(|(name, text)| [name.to_owned(), text.into_owned()]))
}

/// What [`write_tree`] writes: each file's path and text.
pub fn files(config: &Config) -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    let generated = [
        ("include/include/gemmini_params.h", generate::gemmini_params(config)),
        ("include/VX_config.h", generate::cluster_sizes(config)),
        ("include/warpmesh/isa.h", generate::isa(config)),
        ("include/warpmesh/warp_ops.h", generate::warp_ops()),
        ("runtime/hart_stack.h", generate::hart_stack(config)),
        (linker_script(Target::Cluster), generate::linker_script(config.clusters * config.threads())),
        (linker_script(Target::Hart), generate::linker_script(1)),
    ];
    let embedded = EMBEDDED.iter().map(|&(name, text)| (name, text.into()));
    generated.into_iter().map(|(name, text)| (name, text.into())).chain(embedded)
}
