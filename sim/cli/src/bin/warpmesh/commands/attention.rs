//! `warpmesh attention`.

use anyhow::{Result, bail};

use crate::{Status, arguments};

pub fn execute(_: &arguments::Attention) -> Result<Status> {
    bail!("the command `attention` is not implemented")
}
