//! What the unit's engines do in a cycle, as its `activity_*` ports report it.

/// What the mesh does in a cycle. Exactly one holds, so their counts add up to the cycles of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MeshState {
    /// It waits for a command: none of the others holds.
    #[default]
    Command,
    /// It takes a row.
    Busy,
    /// The next product waits for a load; or there is none, and a load runs.
    Load,
    /// The next product waits for a store and for no load; or there is none, and only a store runs.
    Store,
    /// A product waits for operands to come out of the banks, or for a row that is still being written to one.
    Bank,
}

impl MeshState {
    /// The width of the port `activity_mesh`.
    pub const BITS: usize = 3;

    /// Every state, in the order of their codes on that port.
    pub const ALL: [Self; 5] = [Self::Command, Self::Busy, Self::Load, Self::Store, Self::Bank];
}
