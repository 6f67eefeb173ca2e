//! The headers and linker scripts that follow from a configuration and from the encodings in `warpmesh-isa`.

mod header;
mod machine;
mod params;
mod templates;

pub use machine::warp_ops;
pub(crate) use machine::{cisc_tile, cluster_sizes, hart_stack, isa};
pub use params::gemmini_params;
pub(crate) use templates::{argument_headers, linker_script};
