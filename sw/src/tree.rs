//! The device files: those embedded from `device/`, and those generated for a configuration.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use warpmesh_isa::Config;

use crate::toolchain::{CxxLibrary, GCC, files_under};
use crate::{Error, Target, generate};

/// The files that are the same for every configuration, each beside its place in the tree, in order of name.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The sources here depend on no generated header, so their objects serve every configuration.
pub(crate) const PORTABLE: &str = "runtime/libc";

/// The files here are for a scalar processor, and no part of the tree.
const SCALAR: &str = "scalar/";

/// Those, each beside its path in that folder.
pub(crate) fn scalar_port() -> impl Iterator<Item = (&'static str, &'static str)> {
    EMBEDDED.iter().filter_map(|&(name, text)| Some((name.strip_prefix(SCALAR)?, text)))
}

/// The files that are compiled into every program: the runtime's sources, but for those named after the other target.
pub(crate) fn runtime_sources(target: Target) -> impl Iterator<Item = &'static str> {
    let other = match target {
        Target::Cluster => "runtime/hart",
        Target::Hart => "runtime/cluster",
    };
    let names = EMBEDDED.iter().map(|it| it.0);
    names.filter(move |it| it.starts_with("runtime/") && !it.starts_with(other) && !it.ends_with(".h"))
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
/// | `c++` | The C++ library, as [`cxx_files`] gives it; put it on the include path of C++ sources |
/// | `runtime` | Start-up code, the C library's hooks, and the linker scripts |
/// | `lib` | The sources of the operator library; see `include/warpmesh/linkage.h` |
/// | `kernels` | The bundled kernels |
pub fn write_tree(config: &Config, folder: &Path) -> Result<(), Error> {
    write_bundled(config, folder)?;
    cxx_files()?.iter().try_for_each(|(name, text)| write(&folder.join(name), text))
}

/// Writes only [`files`]. The driver reads the C++ library where it is installed.
pub(crate) fn write_bundled(config: &Config, folder: &Path) -> Result<(), Error> {
    files(config).try_for_each(|(name, text)| write(&folder.join(name), &text))
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    let parent = path.parent().expect("a file in a folder");
    fs::create_dir_all(parent).map_err(Error::at(parent))?;
    fs::write(path, text).map_err(Error::at(path))
}

/// The installed C++ library's headers, each beside its place in the tree, where they complete those of [`files`].
/// There are none if it is not installed, since C needs none.
pub fn cxx_files() -> Result<Vec<(PathBuf, String)>, Error> {
    let library = match GCC.find().map_err(Error::from).and_then(|gcc| CxxLibrary::find(&gcc)) {
        Err(Error::Tools(warpmesh_tools::Error::Missing { .. })) => return Ok(Vec::new()),
        other => other?,
    };
    let mut files = BTreeMap::new();
    for folder in [&library.common, &library.host] {
        for file in files_under(folder) {
            let name = file.strip_prefix(folder).expect("a file under the folder");
            let is_hidden = EMBEDDED.iter().any(|it| Path::new(it.0) == Path::new("c++").join(name));
            let text = String::from_utf8_lossy(&fs::read(&file).map_err(Error::at(&file))?).into_owned();
            files.insert(Path::new(if is_hidden { "c++/packaged" } else { "c++" }).join(name), text);
        }
    }
    Ok(files.into_iter().collect())
}

/// A digest of the whole tree.
pub(crate) fn digest(config: &Config) -> String {
    warpmesh_tools::key(files(config).flat_map(|(name, text)| [name.to_owned(), text.into_owned()]))
}

/// A digest of the files that are the same for every configuration.
pub(crate) fn embedded_digest() -> String {
    warpmesh_tools::key(EMBEDDED.iter().flat_map(|&(name, text)| [name, text]))
}

/// The bundled part of what [`write_tree`] writes: each file's path and text.
pub fn files(config: &Config) -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    let generated = [
        ("include/include/gemmini_params.h", generate::gemmini_params(config)),
        ("include/VX_config.h", generate::cluster_sizes(config)),
        ("include/warpmesh/cisc_tile.h", generate::cisc_tile(config)),
        ("include/warpmesh/isa.h", generate::isa(config)),
        ("include/warpmesh/warp_ops.h", generate::warp_ops()),
        ("runtime/hart_stack.h", generate::hart_stack(config)),
        (linker_script(Target::Cluster), generate::linker_script(config.clusters * config.threads())),
        (linker_script(Target::Hart), generate::linker_script(1)),
    ];
    let embedded = EMBEDDED.iter().filter(|it| !it.0.starts_with(SCALAR)).map(|&(name, text)| (name, text.into()));
    generated.into_iter().chain(generate::argument_headers()).map(|(name, text)| (name, text.into())).chain(embedded)
}
