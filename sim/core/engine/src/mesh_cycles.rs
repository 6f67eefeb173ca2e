//! Cycles, by what the mesh did in them.

use std::ops::{AddAssign, Index};

use warpmesh_isa::MeshState;

/// A count of cycles for each [`MeshState`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshCycles([u64; MeshState::ALL.len()]);

impl MeshCycles {
    /// Counts `cycles` in one state.
    #[inline]
    pub fn count(&mut self, state: MeshState, cycles: u64) {
        self.0[state as usize] += cycles;
    }

    /// The cycles in all states together.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl Index<MeshState> for MeshCycles {
    type Output = u64;

    fn index(&self, state: MeshState) -> &u64 {
        &self.0[state as usize]
    }
}

impl AddAssign for MeshCycles {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, cycles)| *sum += cycles);
    }
}
