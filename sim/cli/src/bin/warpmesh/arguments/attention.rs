//! The arguments of `attention`.

use clap::Args;

use super::Reserved;

#[derive(Args)]
#[command(hide = true)]
pub struct Attention {
    #[command(flatten)]
    _rest: Reserved,
}
