//! What the compilers write in debug information, and the simulator reads there.

/// The folder that the bundled headers and runtime appear to be in, wherever they were compiled.
pub const BUNDLE_ROOT: &str = "/warpmesh";
