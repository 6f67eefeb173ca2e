//! The files that are templates with values in place of each `@NAME@`.

use std::fmt::Display;

use warpmesh_isa::map;

use crate::arguments::{Activation, AttentionArguments, GemmArguments, KernelArguments};
use crate::attention;

fn fill(template: &str, values: impl IntoIterator<Item = (&'static str, impl Display)>) -> String {
    values.into_iter().fold(template.into(), |text, (name, it)| text.replace(&format!("@{name}@"), &it.to_string()))
}

/// The linker script for a machine with this many hardware threads.
pub(crate) fn linker_script(threads: u32) -> String {
    let script = fill(include_str!("../../device/templates/link.ld"), [("THREADS", threads)]);
    fill(&script, map::CONSTANTS.iter().map(|&(name, value)| (name, format!("{value:#X}"))))
}

/// The headers that declare the kernels' arguments, each beside its place in the tree.
pub(crate) fn argument_headers() -> [(&'static str, String); 4] {
    macro_rules! header {
        ($name:literal, $members:expr) => {{
            let template = include_str!(concat!("../../device/templates/arguments/", $name));
            (concat!("include/warpmesh/arguments/", $name), fill(template, [("MEMBERS", $members)]))
        }};
    }
    use Activation::{Gelu, None, Relu, Swish};
    let constants =
        [("NONE", None), ("RELU", Relu), ("SWISH", Swish), ("GELU", Gelu)].map(|(name, it)| (name, it as u32));
    let constants = [&constants[..], &attention::CONSTANTS].concat();
    [
        header!("activation.h", ""),
        header!("gemm.h", GemmArguments::MEMBERS),
        header!("attention.h", AttentionArguments::MEMBERS),
        header!("virgo.h", String::from_iter(KernelArguments::MEMBERS.lines().map(|it| format!("    {it}\n")))),
    ]
    .map(|(name, text)| (name, fill(&text, constants.clone())))
}
