//! A function for each call. All share one copy of each operator, since a processor's memory and caches are small.

use std::collections::BTreeSet;

use super::memory::Memory;
use crate::call::{Argument, Call, braced};
use crate::view::BufferId;

/// The functions for calls, each given with whether it spares a core; and their entries in the table of `wm_call_t`.
pub fn write(calls: &[(&Call, bool)], memory: &Memory) -> (String, String) {
    let (mut functions, mut table) = (String::new(), String::new());
    for (number, (call, spares_core)) in calls.iter().enumerate() {
        let name = format!("{}_{number}", call.function);
        functions += &function(&name, call, memory);
        let places = BTreeSet::from_iter(call.buffers().map(|it| memory.place(it)).filter(|it| !it.is_constant));
        let ranges = places.iter().map(|it| [it.offset, it.bytes]).chain([[0, 0]]).map(braced);
        table += &format!("    {{{name}, (const wm_range_t[]){}, {spares_core}}},\n", braced(ranges));
    }
    (functions, table)
}

fn function(name: &str, call: &Call, memory: &Memory) -> String {
    let pointer = |buffer: BufferId, offset: usize| {
        format!("(void *)({} + {offset})", if memory.place(buffer).is_constant { "weights" } else { "arena" })
    };
    let field = |(field, argument): &(String, Argument)| {
        let value = match argument {
            Argument::Constant(value) | Argument::Variable(_, value) => value.clone(),
            Argument::Rows(rows) => rows.to_string(),
            Argument::Whole(view) | Argument::ByRows(view) => pointer(view.buffer, memory.offset(view)),
            Argument::Scratch(buffer) => pointer(*buffer, memory.place(*buffer).offset),
        };
        format!("      .{field} = {value},\n")
    };
    format!(
        "\nstatic bool {name}(const char *weights, char *arena) {{\n  (void)weights;\n  \
         const wm_{}_t arguments = {{\n{}  }};\n  return wm_{}(&arguments);\n}}\n",
        call.structure(),
        String::from_iter(call.fields.iter().map(field)),
        call.function
    )
}
