//! The operator library for a scalar processor: the cluster's own sources, with the few under `device/scalar` in place
//! of those that speak to its hardware.

use std::borrow::Cow;
use std::collections::BTreeMap;

use warpmesh_isa::Config;

use crate::tree;

/// The sources that work there.
const SOURCES: [&str; 10] = ["add", "conv", "copy", "gemm", "map", "norm", "pool", "reduce", "scalar", "softmax"];

/// Those sources and all that they include, each beside its path in one folder that goes on the include path.
pub fn scalar_files(config: &Config) -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    let cluster = tree::files(config)
        .filter_map(|(name, text)| Some((name.strip_prefix("include/").or(name.strip_prefix("lib/"))?, text)));
    let mut available = BTreeMap::from_iter(cluster);
    available.extend(tree::scalar_port().map(|(name, text)| (name, text.into())));
    let (mut wanted, mut files) = (Vec::from(SOURCES.map(|it| format!("warpmesh/{it}.c"))), BTreeMap::new());
    while let Some(name) = wanted.pop() {
        if let Some((name, text)) = available.remove_entry(&*name) {
            wanted.extend(text.lines().filter_map(included));
            files.insert(name, text);
        }
    }
    files.into_iter()
}

/// The path that a line includes. One in quotes is beside the library's sources.
fn included(line: &str) -> Option<String> {
    let (opening, rest) = line.strip_prefix("#include ")?.split_at_checked(1)?;
    Some(format!("{}{}", if opening == "<" { "" } else { "warpmesh/" }, rest.split(['>', '"']).next()?))
}
