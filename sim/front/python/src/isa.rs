//! The encodings, by name.

use std::collections::HashMap;

use pyo3::prelude::*;
use warpmesh::isa::{ConfigKind, Opcode, fields, map, scale};

use crate::options::{choose, within};

/// The number of the command with this name.
#[pyfunction]
pub fn opcode(name: &str) -> PyResult<u8> {
    choose("the command", name, &Vec::from_iter(Opcode::ALL.iter().map(|&it| (it.name(), it as u8))))
}

/// A word with these values in the fields of one group.
#[pyfunction]
pub fn pack(group: &str, values: Vec<(String, i128)>) -> PyResult<u128> {
    let fields = choose("the group", group, &Vec::from_iter(fields::GROUPS.iter().map(|it| (it.name, it.fields))))?;
    values.iter().try_fold(0, |word, (name, value)| {
        let field = choose(&format!("a field of {group}"), name, fields)?;
        Ok(word | field.put(within(&format!("{group}.{name}"), *value, 0, field.max())?))
    })
}

/// The addresses, the kinds of CONFIG, and the bits of a scale of 1.
#[pyfunction]
pub fn constants() -> HashMap<String, u32> {
    let named = map::CONSTANTS.iter().chain(&[("BINARY32_ONE", scale::BINARY32_ONE)]).map(|it| (it.0.into(), it.1));
    named.chain(ConfigKind::ALL.map(|it| (format!("CONFIG_{it:?}").to_uppercase(), it as u32))).collect()
}
