//! Which scopes a waveform has.

use warpmesh_hdl::{Hints, Scope};
use warpmesh_unit::TOP;

use super::Trace;
use crate::error::{Result, bail};
use crate::{Config, Program};

/// The top scope of a cluster's warps and ports.
pub const CORES: &str = "cluster";

/// Most scopes that a message lists.
const LISTED: usize = 24;

/// The same in every cluster.
#[derive(Clone)]
pub struct Selection {
    /// Paths from the unit's top module, each with its levels of modules.
    pub unit: Vec<(String, u32)>,
    /// Paths from [`CORES`], each with all that is inside it.
    cores: Vec<String>,
}

/// How many levels `path` lies below `scope`, if it is that or is inside it.
fn levels_below(scope: &str, path: &str) -> Option<u32> {
    let rest = path.strip_prefix(scope).filter(|it| it.is_empty() || it.starts_with('.'))?;
    Some(rest.matches('.').count() as u32)
}

impl Selection {
    pub fn new(trace: &Trace, config: &Config, program: Option<&Program>, unit: Option<&Hints>) -> Result<Self> {
        let scopes = unit.map_or(&[][..], |it| &it.scopes);
        let known = Vec::from_iter(scopes.iter().map(|it| it.path.clone()).chain(core_scopes(config, program)));
        let roots = match &trace.scopes[..] {
            [] => vec![TOP.to_owned(), CORES.to_owned()],
            typed => typed.iter().map(|it| resolve(it, &known, unit.is_some())).collect::<Result<_>>()?,
        };
        let is_wanted = |scope: &Scope| {
            roots.iter().any(|root| {
                // A module that has only arithmetic inside it, as the array has, is named for the sake of that.
                let is_named =
                    || scopes.iter().all(|it| it.is_arithmetic || levels_below(root, &it.path).unwrap_or(0) == 0);
                levels_below(root, &scope.path).is_some_and(|levels| levels < trace.depth.unwrap_or(u32::MAX))
                    && (trace.arithmetic || !scope.is_arithmetic || is_named())
            })
        };
        let wanted = Vec::from_iter(scopes.iter().map(is_wanted));
        let (mut unit, mut at) = (Vec::new(), 0);
        while let Some(Scope { path, .. }) = scopes.get(at) {
            let size = scopes[at..].iter().take_while(|it| levels_below(path, &it.path).is_some()).count();
            let is_whole = !wanted[at..at + size].contains(&false);
            unit.extend(wanted[at].then(|| (path.clone(), if is_whole { u32::MAX } else { 1 })));
            at += if is_whole { size } else { 1 };
        }
        Ok(Self { unit, cores: roots.into_iter().filter(|it| levels_below(CORES, it).is_some()).collect() })
    }

    /// Whether the scope at this path from [`CORES`] is recorded.
    pub fn has_of_cores(&self, path: &str) -> bool {
        self.cores.iter().any(|root| levels_below(root, path).is_some())
    }
}

fn core_scopes(config: &Config, program: Option<&Program>) -> Vec<String> {
    let Some(program) = program else { return Vec::new() };
    let [cores, warps] = if program.is_rv64() { [1; 2] } else { [config.cores, config.warps] };
    let mut scopes = vec![CORES.to_owned(), format!("{CORES}.ports")];
    for core in (0..cores).map(|core| format!("{CORES}.core{core}")) {
        scopes.extend((0..warps).map(|warp| format!("{core}.warp{warp}")).chain([core.clone()]));
    }
    scopes
}

/// A path may be typed as a viewer shows it, or without its first names.
fn resolve(typed: &str, known: &[String], has_rtl: bool) -> Result<String> {
    let typed = typed.trim().trim_matches('.');
    let (first, rest) = typed.split_at(typed.find('.').unwrap_or(typed.len()));
    let path = match first.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "TOP" if rest.is_empty() => TOP.into(),
        "TOP" => rest[1..].into(),
        CORES => format!("{CORES}{rest}"),
        _ => typed.to_owned(),
    };
    let guesses = [path.clone(), format!("{TOP}.{path}"), format!("{CORES}.{path}")];
    if let Some(found) = known.iter().find(|it| guesses.iter().any(|guess| guess.eq_ignore_ascii_case(it))) {
        return Ok(found.clone());
    }
    let holds = |scope: &&String| guesses.iter().any(|guess| levels_below(scope, guess).is_some());
    let holder = known.iter().filter(holds).max_by_key(|it| it.matches('.').count()).filter(|it| it.contains('.'));
    let is_beside = |scope: &&String| match holder {
        Some(holder) => levels_below(holder, scope).is_some_and(|levels| levels <= 1),
        None => scope.matches('.').count() <= 1,
    };
    let near = Vec::from_iter(known.iter().filter(is_beside).map(String::as_str));
    let more = if near.len() > LISTED { ", and more" } else { "" };
    let why = if has_rtl { "" } else { "; only the `rtl` engine has the unit's signals" };
    let listed = near[..near.len().min(LISTED)].join(", ");
    bail!(Options, "there is no scope `{}` to record{why}. There are: {listed}{more}", typed.escape_debug())
}
