//! Why a graph cannot be compiled.

/// Why a graph cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// It does not fit in main memory.
    #[error("the network needs at least {} MiB of main memory, and the limit is {} MiB", bytes >> 20, limit >> 20)]
    TooLarge { bytes: u64, limit: u64 },
    /// A processor is to drive more than one unit.
    #[error("a processor drives one unit, and this machine has {0}; set `clusters=1`")]
    SeveralUnits(u32),
    /// The operator library cannot do a node.
    #[error("cannot compile `{}` ({label}): {reason}", name.escape_debug())]
    Node { name: String, label: String, reason: &'static str },
}
