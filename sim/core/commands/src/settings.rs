//! What earlier commands have set.

// A field is documented where its name does not say what it is.
#![allow(missing_docs)]

use warpmesh_isa::{Command, Config};

use crate::work::Window;

/// The settings that a command finds in force.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub execute: ExecuteSettings,
    pub loads: [LoadSettings; 3],
    pub store: StoreSettings,
    /// The PRELOAD that waits for its COMPUTE.
    pub preload: Option<Command>,
    /// The bounds in the next loop's slot.
    pub bounds: Command,
    pub is_second_slot: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ExecuteSettings {
    pub weight_stationary: bool,
    pub relu: bool,
    pub transpose_a: bool,
    pub transpose_b: bool,
    pub shift: u32,
    pub a_step: u32,
    pub c_step: u32,
}

impl ExecuteSettings {
    pub const RESET: Self = Self {
        weight_stationary: true,
        relu: false,
        transpose_a: false,
        transpose_b: false,
        shift: 0,
        a_step: 1,
        c_step: 1,
    };
}

#[derive(Clone, Copy, Debug)]
pub struct LoadSettings {
    pub shrunk: bool,
    /// At least 1.
    pub repeats: u32,
    pub block_step: u32,
    pub scale: u32,
    pub stride: u32,
}

impl LoadSettings {
    pub fn reset(config: &Config) -> Self {
        Self {
            shrunk: false,
            repeats: 1,
            block_step: config.dim,
            scale: config.element.identity_load_scale(),
            stride: 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct StoreSettings {
    /// From 0 to 7.
    pub activation: u32,
    pub full_width_relu: bool,
    pub scale: f32,
    pub stride: u32,
    pub window: Option<Window>,
}

impl StoreSettings {
    pub const RESET: Self = Self { activation: 0, full_width_relu: false, scale: 1.0, stride: 0, window: None };
}
