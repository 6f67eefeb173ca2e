//! Who calls whom in a program's source, so that recursion, which OpenCL C forbids, can be refused. The optimiser may
//! turn it into a loop or remove it, so the calls are read from unoptimised LLVM assembly.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::assembly::{Assembly, Defined, pattern, unescape};
use super::binary::{Call, Function, Unit};

static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^  (?:%\S+ = )?(?:\w+ )?call [^@\n]*@NAME\((.*)"));

/// The functions that a source defines.
pub fn read(assembly: &Assembly) -> Vec<Function> {
    let function = |defined: Defined| {
        let mut seen = HashSet::new();
        let calls = CALL.captures_iter(defined.body).map(|it| it.extract().1).filter(|[name, _]| seen.insert(*name));
        Function {
            calls: calls.map(|[name, rest]| Call { symbol: unescape(name), place: assembly.place(rest) }).collect(),
            name: assembly.source_name(defined.head).unwrap_or_else(|| defined.symbol.clone()),
            is_static: defined.has("internal"),
            is_kernel: defined.is_kernel(),
            symbol: defined.symbol,
        }
    };
    assembly.functions().map(function).collect()
}

/// A unit, and a function of it.
type Id = (usize, usize);

/// An error is the build log for the first recursion that a kernel can reach.
pub fn refuse_recursion(units: &[Unit]) -> Result<(), String> {
    let ids = || units.iter().enumerate().flat_map(|(unit, it)| (0..it.functions.len()).map(move |it| (unit, it)));
    let function = |(unit, index): Id| &units[unit].functions[index];
    // A static function is known only in its unit.
    let by_symbol: HashMap<_, _> =
        ids().map(|id| ((function(id).is_static.then_some(id.0), function(id).symbol.as_str()), id)).collect();

    let (mut entered, mut cleared) = (HashSet::new(), HashSet::new());
    for kernel in ids().filter(|&it| function(it).is_kernel) {
        // Each caller, with the number of its calls that have been followed.
        let mut path = vec![(kernel, 0)];
        entered.insert(kernel);
        while let Some((caller, followed)) = path.last_mut() {
            let Some(call) = function(*caller).calls.get(*followed) else {
                cleared.extend(path.pop().map(|it| it.0));
                continue;
            };
            *followed += 1;
            let callee = [Some(caller.0), None].into_iter().find_map(|unit| by_symbol.get(&(unit, &call.symbol[..])));
            let Some(&callee) = callee.filter(|it| !cleared.contains(*it)) else { continue };
            if !entered.insert(callee) {
                let cycle = path.iter().skip_while(|it| it.0 != callee);
                let steps = cycle.map(|&(id, followed)| (function(id), &function(id).calls[followed - 1]));
                return Err(explain(&steps.collect::<Vec<_>>()));
            }
            path.push((callee, 0));
        }
    }
    Ok(())
}

/// Each function of `cycle` has its call of the next, and the last its call of the first.
fn explain(cycle: &[(&Function, &Call)]) -> String {
    let (first, call) = cycle[0];
    let mut log = format!("{}: error: `{}` calls itself, and OpenCL C has no recursion\n", call.place, first.name);
    if cycle.len() > 1 {
        for ((caller, call), (callee, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            log += &format!("{}: note: `{}` calls `{}`\n", call.place, caller.name, callee.name);
        }
    }
    log
}
