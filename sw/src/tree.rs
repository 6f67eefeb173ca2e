//! The device files: those embedded from `device/`, and those generated for a configuration.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use warpmesh_isa::Config;

use crate::{Error, Target, generate};

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../device/", $name)))),*]
    };
}

/// The files that are the same for every configuration, each beside its place in the tree.
const EMBEDDED: &[(&str, &str)] = embedded![
    "c++/cmath",
    "c++/cstddef",
    "c++/cstdint",
    "c++/cstdio",
    "c++/cstdlib",
    "c++/cstring",
    "c++/math.h",
    "c++/new",
    "c++/type_traits",
    "c++/utility",
    "include/VX_types.h",
    "include/common.h",
    "include/gemmini_mmio.h",
    "include/include/gemmini.h",
    "include/vx_intrinsics.h",
    "include/vx_print.h",
    "include/vx_spawn.h",
    "include/vx_tensor.h",
    "include/warpmesh/attention.h",
    "include/warpmesh/attention/plan.h",
    "include/warpmesh/attention/products.h",
    "include/warpmesh/attention/softmax.h",
    "include/warpmesh/clusters.h",
    "include/warpmesh/commands.h",
    "include/warpmesh/counters.h",
    "include/warpmesh/gemm.h",
    "include/warpmesh/library.h",
    "include/warpmesh/matmul.h",
    "include/warpmesh/product.h",
    "include/warpmesh/swish.h",
    "include/warpmesh/tiled_elementwise.h",
    "include/warpmesh/tiled_matmul.h",
    "include/warpmesh/tiling.h",
    "include/warpmesh/unit.h",
    "kernels/attention.c",
    "kernels/gemm.c",
    "kernels/gemm_cores.h",
    "kernels/gemm_simt.cpp",
    "kernels/gemm_wmma.cpp",
    "runtime/cluster.c",
    "runtime/cluster_start.S",
    "runtime/hart.c",
    "runtime/hart_start.S",
    "runtime/libc.c",
    "runtime/platform.h",
];

/// The files that are compiled into every program.
pub(crate) fn runtime_sources(target: Target) -> &'static [&'static str] {
    match target {
        Target::Cluster => &["runtime/cluster.c", "runtime/libc.c", "runtime/cluster_start.S"],
        Target::Hart => &["runtime/hart.c", "runtime/libc.c", "runtime/hart_start.S"],
    }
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
        (linker_script(Target::Cluster), generate::linker_script(config.clusters * config.threads())),
        (linker_script(Target::Hart), generate::linker_script(1)),
    ];
    let embedded = EMBEDDED.iter().map(|&(name, text)| (name, text.into()));
    generated.into_iter().map(|(name, text)| (name, text.into())).chain(embedded)
}
