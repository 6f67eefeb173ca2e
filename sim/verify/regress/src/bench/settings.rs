//! The earlier commands from which a job takes its flags.

use warpmesh_commands::Decoded;
use warpmesh_isa::fields::{config, config_execute, config_load, config_store};
use warpmesh_isa::{Command, Config, ConfigKind, Opcode};

use crate::encode::{configure_execute, configure_load, configure_store, with};

/// The commands that are in force.
pub(crate) struct Settings<'a> {
    pub config: &'a Config,
    pub execute: Command,
    pub loads: [Command; 3],
    pub store: Command,
    pub preload: Command,
    /// Those of the next loop, then those of the other slot.
    pub bounds: [Command; 2],
    pub is_second_slot: bool,
}

impl<'a> Settings<'a> {
    pub fn new(config: &'a Config) -> Self {
        let (preload, bounds, is_second_slot) = Default::default();
        let (execute, loads) = (configure_execute(&[]), [0, 1, 2].map(|state| configure_load(config, state, &[])));
        Self { config, execute, loads, store: configure_store(&[]), preload, bounds, is_second_slot }
    }

    pub fn follow(&mut self, decoded: &Decoded) {
        let Some(command) = decoded.command else { return };
        match command.opcode() {
            // Even a loop that is refused uses up its slot.
            Some(Opcode::LoopWs) => {
                self.bounds.swap(0, 1);
                self.is_second_slot ^= true;
            }
            _ if decoded.outcome.is_err() => {}
            Some(Opcode::Preload) => self.preload = command,
            Some(Opcode::LoopBounds) => self.bounds[0] = command,
            Some(Opcode::Config) => self.configure(command),
            _ => {}
        }
    }

    fn configure(&mut self, command: Command) {
        use config_execute::{A_STEP, C_STEP, STEPS_ONLY};
        let from = |source: Command, field| (field, source.get(field) as u32);
        if is_kind(command, ConfigKind::Load) {
            self.loads[command.get(config_load::STATE) as usize] = command;
        } else if is_kind(command, ConfigKind::Store) {
            let keeps_scale = command.get(config_store::SCALE) == config_store::SCALE.max();
            self.store = with(command, &[from(if keeps_scale { self.store } else { command }, config_store::SCALE)]);
        } else if command.flag(STEPS_ONLY) {
            self.execute = with(self.execute, &[from(command, A_STEP), from(command, C_STEP)]);
        } else {
            self.execute = command;
        }
    }
}

pub(crate) fn is_kind(command: Command, kind: ConfigKind) -> bool {
    command.get(config::KIND) == kind as u64
}
