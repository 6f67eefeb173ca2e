//! What a stream runs on.

use warpmesh_cosim::BusError;
use warpmesh_engine::{Engine, MainMemory};
use warpmesh_isa::Config;
use warpmesh_lockstep::Lockstep;
use warpmesh_model::Model;

/// Only lockstep can tell what is right after a reset or a bus error, so streams with those do not run on `Any`.
pub(crate) enum Subject<'a> {
    Any(&'a mut dyn Engine),
    Reference(&'a mut Model, &'a Config),
    Hardware(&'a mut Lockstep),
}

impl Subject<'_> {
    pub fn engine(&mut self) -> &mut dyn Engine {
        match self {
            Self::Any(engine) => *engine,
            Self::Reference(model, _) => *model,
            Self::Hardware(hardware) => *hardware,
        }
    }

    pub fn reset(&mut self, cycles: u32, memory: &mut MainMemory) {
        match self {
            Self::Any(_) => unreachable!("an engine has no reset"),
            Self::Reference(model, config) => **model = Model::new(config),
            Self::Hardware(hardware) => hardware.reset(cycles, memory),
        }
    }

    pub fn inject(&mut self, error: BusError) {
        if let Self::Hardware(hardware) = self {
            hardware.inject(error);
        }
    }

    /// Who waits for whom, if that can be seen.
    pub fn waits(&self) -> Option<String> {
        if let Self::Hardware(hardware) = self { Some(hardware.waits()) } else { None }
    }
}
