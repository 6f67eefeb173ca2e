//! A request to record a model's signals.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use warpmesh_engine::SignalSink;

/// What to record, and where.
///
/// Each Verilated model of a design writes a VCD of its own, in nanoseconds. Cycle `n` lasts from `10 * n`, where the
/// clock rises and the cycle's inputs appear, to `10 * n + 10`, where the next edge samples them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Waveform {
    /// The cycles to record. Cycle 0 is the first after reset.
    pub cycles: Range<u64>,
    /// Paths from the top module's name, each with its levels of modules to record, 1 being that scope alone.
    pub scopes: Vec<(String, u32)>,
    pub(crate) open: Arc<dyn Fn(&str) -> SignalSink + Send + Sync>,
}

impl Waveform {
    /// These `scopes` in every cycle. `open` is given the path of each model's top module, which its VCD has as the
    /// only scope in `TOP`.
    pub fn new(scopes: Vec<(String, u32)>, open: impl Fn(&str) -> SignalSink + Send + Sync + 'static) -> Self {
        Self { cycles: 0..u64::MAX, scopes, open: Arc::new(open) }
    }

    /// Whether it needs more of the instance at `path` than its ports.
    pub fn looks_inside(&self, path: &str) -> bool {
        self.within(path).any(|(rest, levels)| levels > 1 || !rest.is_empty())
    }

    /// The scopes that lie in the instance at `path`, by what follows that in their paths.
    pub(crate) fn within(&self, path: &str) -> impl Iterator<Item = (&str, u32)> {
        let rest =
            |long: &str, short: &str| long.strip_prefix(short).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        self.scopes.iter().filter_map(move |(scope, levels)| match () {
            () if rest(scope, path) => Some((&scope[path.len()..], *levels)),
            () if rest(path, scope) => {
                Some(("", levels.checked_sub(path[scope.len()..].matches('.').count() as u32).filter(|&it| it > 0)?))
            }
            () => None,
        })
    }
}

impl fmt::Debug for Waveform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waveform").field("cycles", &self.cycles).field("scopes", &self.scopes).finish_non_exhaustive()
    }
}
