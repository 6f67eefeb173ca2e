//! Names for places in a design that last through edits elsewhere.

use std::collections::HashMap;

use warpmesh_hdl::{Module, Netlist};

/// A module's name without the top module's before it.
pub fn short_name<'a>(netlist: &Netlist, module: &'a Module) -> &'a str {
    module.name.strip_prefix(&format!("{}_", netlist.top().name)).unwrap_or(&module.name)
}

/// Tells equal names apart by numbering all but the first.
#[derive(Default)]
pub struct Ordinals(HashMap<String, usize>);

impl Ordinals {
    /// Nothing the first time that it is given `name`, then ` (2)` and so on.
    pub fn next(&mut self, name: &str) -> String {
        match *self.0.entry(name.into()).and_modify(|count| *count += 1).or_insert(1) {
            1 => String::new(),
            count => format!(" ({count})"),
        }
    }
}
