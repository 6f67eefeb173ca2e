//! CONFIG.

use warpmesh_isa::fields::{config, config_execute, config_load, config_store};
use warpmesh_isa::map::ACTIVATION_RELU;
use warpmesh_isa::scale::{BINARY16_ONE, BINARY32_ONE, INTEGER_ONE};
use warpmesh_isa::{Command, ConfigKind, Violation};

use super::{Decoder, require, word};
use crate::settings::{ExecuteSettings, LoadSettings, StoreSettings};
use crate::work::Window;

impl Decoder {
    pub(super) fn configure(&mut self, command: Command) -> Result<(), Violation> {
        match command.get(config::KIND) {
            kind if kind == ConfigKind::Execute as u64 => self.configure_execute(command),
            kind if kind == ConfigKind::Load as u64 => self.configure_load(command),
            kind if kind == ConfigKind::Store as u64 => self.configure_store(command),
            _ => self.configure_normalization(command),
        }
    }

    fn configure_execute(&mut self, command: Command) -> Result<(), Violation> {
        use config_execute::*;
        let (a_step, c_step) = (word(command, A_STEP), word(command, C_STEP));
        if command.flag(STEPS_ONLY) {
            self.execute = ExecuteSettings { a_step, c_step, ..self.execute };
            return Ok(());
        }
        let new = ExecuteSettings {
            weight_stationary: command.flag(WEIGHT_STATIONARY),
            relu: word(command, ACTIVATION) == ACTIVATION_RELU,
            transpose_a: command.flag(TRANSPOSE_A),
            transpose_b: command.flag(TRANSPOSE_B),
            shift: word(command, SHIFT),
            a_step,
            c_step,
        };
        require(self.config.features.transposes || !(new.transpose_a || new.transpose_b), Violation::NoTransposer)?;
        self.can_continue &= new.weight_stationary == self.execute.weight_stationary;
        self.execute = new;
        Ok(())
    }

    fn configure_load(&mut self, command: Command) -> Result<(), Violation> {
        use config_load::*;
        let repeats = word(command, REPEATS).max(1);
        require(repeats == 1 || self.config.features.convolution, Violation::Convolution)?;
        let scale = match word(command, SCALE) {
            BINARY32_ONE => self.config.element.identity_load_scale(),
            bits if self.config.element.has_binary16_scales() && u32::from(bits as u16) == BINARY16_ONE => BINARY16_ONE,
            bits => bits,
        };
        *self.loads.get_mut(word(command, STATE) as usize).ok_or(Violation::LoadState)? = LoadSettings {
            shrunk: command.flag(SHRUNK),
            repeats,
            block_step: word(command, BLOCK_STEP),
            scale,
            stride: word(command, STRIDE),
        };
        Ok(())
    }

    fn configure_store(&mut self, command: Command) -> Result<(), Violation> {
        use config_store::*;
        let get = |field| word(command, field);
        let window = Window {
            size: get(POOL_SIZE),
            stride: get(POOL_STRIDE),
            padding: (get(UPPER_PAD), get(LEFT_PAD)),
            image: (get(IMAGE_ROWS), get(IMAGE_COLUMNS)),
            pooled: (get(POOLED_ROWS), get(POOLED_COLUMNS)),
            output_width: get(POOL_OUT_DIM),
        };
        let pools = window.stride != 0;
        require(self.config.features.pooling || !pools, Violation::NoPooling)?;
        let complete = ![window.size, window.pooled.0, window.pooled.1].contains(&0);
        require(if pools { complete } else { window.size == 0 }, Violation::PoolWindow)?;
        let scale = match get(SCALE) {
            u32::MAX => self.store.scale,
            BINARY16_ONE | INTEGER_ONE if self.config.element.has_binary16_scales() => 1.0,
            bits => f32::from_bits(bits),
        };
        self.store = StoreSettings {
            activation: get(ACTIVATION),
            full_width_relu: command.flag(FULL_WIDTH_RELU),
            scale,
            stride: get(STRIDE),
            window: pools.then_some(window),
        };
        Ok(())
    }
}
