//! `warpmesh synth`.

use anyhow::{Result, bail};

use crate::{Status, arguments};

pub fn execute(_: &arguments::Synth) -> Result<Status> {
    bail!("the command `synth` is not implemented")
}
