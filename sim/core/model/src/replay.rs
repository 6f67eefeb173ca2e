//! Running jobs under the eyes of a checker.

use warpmesh_commands::{Memory, UnitJob};
use warpmesh_engine::Unmapped;
use warpmesh_isa::Config;

use crate::AccessHooks;
use crate::datapath::{self, Datapath};

/// The model's memories and array, without its ports or its clock.
pub struct Replay(Box<dyn Datapath>);

impl Replay {
    /// Memories that hold zeros.
    pub fn new(config: &Config) -> Self {
        Self(datapath::new(config))
    }

    /// The bytes of one memory, row after row.
    pub fn memory_mut(&mut self, memory: Memory) -> &mut [u8] {
        match memory {
            Memory::Scratchpad => self.0.scratchpad_bytes(),
            Memory::Accumulator => self.0.accumulator_bytes(),
        }
    }

    /// Puts the statistics of normalisation back as reset leaves them. The memories keep their contents.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Carries out `job`, and returns the first access that `hooks` refused.
    pub fn run(&mut self, job: &UnitJob, hooks: &mut dyn AccessHooks) -> Result<(), Unmapped> {
        self.0.replay(job, hooks)
    }
}
