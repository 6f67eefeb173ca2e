//! What a line is charged.

use std::iter::Sum;
use std::ops::AddAssign;

use warpmesh_machine::Stall;

/// Cycles of warps, by cause, and the work that the unit was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Cycles in which a warp issued an instruction.
    pub issued: u64,
    /// Those in which it did not, in the order of [`Stall::ALL`].
    pub stalled: [u64; Stall::ALL.len()],
    /// Commands, after CISC expansion.
    pub commands: u64,
    /// Their multiply-adds.
    pub unit_macs: u64,
    /// The cycles in which the array took their rows.
    pub mesh_busy: u64,
    /// The bytes that they read from main memory, in whole beats.
    pub dma_read: u64,
    /// The bytes that they wrote, likewise.
    pub dma_written: u64,
}

impl Cost {
    /// The cycles in which a warp was not stopped.
    pub fn active(&self) -> u64 {
        self.issued + self.stalls().filter(|it| it.0 != Stall::Stopped).map(|it| it.1).sum::<u64>()
    }

    /// Each cause with its cycles.
    pub fn stalls(&self) -> impl Iterator<Item = (Stall, u64)> {
        Stall::ALL.iter().copied().zip(self.stalled)
    }

    /// Every figure with its name, which is the report's where that has it.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let unit = [
            ("commands", self.commands),
            ("unit_macs", self.unit_macs),
            ("mesh_busy", self.mesh_busy),
            ("dma_read", self.dma_read),
            ("dma_written", self.dma_written),
        ];
        let stalls = self.stalls().map(|(cause, cycles)| (cause.name(), cycles));
        [("active", self.active()), ("issued", self.issued)].into_iter().chain(stalls).chain(unit)
    }
}

impl AddAssign<&Self> for Cost {
    fn add_assign(&mut self, other: &Self) {
        let Self { issued, stalled, commands, unit_macs, mesh_busy, dma_read, dma_written } = other;
        self.stalled.iter_mut().zip(stalled).for_each(|(sum, cycles)| *sum += cycles);
        self.issued += issued;
        self.commands += commands;
        self.unit_macs += unit_macs;
        self.mesh_busy += mesh_busy;
        self.dma_read += dma_read;
        self.dma_written += dma_written;
    }
}

impl<'a> Sum<&'a Self> for Cost {
    fn sum<I: Iterator<Item = &'a Self>>(costs: I) -> Self {
        let mut sum = Self::default();
        costs.for_each(|cost| sum += cost);
        sum
    }
}
