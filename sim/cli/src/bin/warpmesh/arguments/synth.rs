//! The arguments of `synth`.

use clap::Args;

use super::Reserved;

#[derive(Args)]
#[command(hide = true)]
pub struct Synth {
    #[command(flatten)]
    _rest: Reserved,
}
