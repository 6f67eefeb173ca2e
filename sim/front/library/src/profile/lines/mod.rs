//! Where a run's cycles went in the program's source.

mod callgrind;
mod cost;
mod profiler;

use std::collections::BTreeMap;

use warpmesh_machine::{Frame, Location};

pub use self::cost::Cost;
pub(crate) use self::profiler::Profiler;

/// The name of a function that has none, and of a file likewise.
const UNKNOWN: &str = "???";

/// Every cycle of every warp, and all the unit's work, by function and source line.
#[derive(Clone, Debug, Default)]
pub struct LineProfile {
    /// Each stack of frames that has a cost, innermost first.
    stacks: Vec<Stack>,
}

#[derive(Clone, Debug)]
struct Stack {
    frames: Vec<Frame>,
    cost: Cost,
    /// How often the innermost frames were entered here, and how many of them.
    entries: (u64, usize),
}

/// A line of the user's own, with the cost of all that it inlines or calls in the libraries.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HotLine {
    /// The line, if there is debug information.
    pub location: Option<Location>,
    /// Its function.
    pub function: Option<String>,
    /// Its cost.
    pub cost: Cost,
    /// The costliest function that it calls or inlines, if those together have more than half of its cycles.
    pub callee: Option<String>,
}

impl LineProfile {
    /// The sum of every cost, which equals the report's figures.
    pub fn total(&self) -> Cost {
        self.stacks.iter().map(|it| &it.cost).sum()
    }

    /// Every line that has a cost, the one with the most cycles first.
    pub fn hot_lines(&self) -> Vec<HotLine> {
        let mut lines = BTreeMap::<_, (HotLine, BTreeMap<&Option<String>, u64>)>::new();
        for Stack { frames, cost, .. } in &self.stacks {
            let Some(frame @ Frame { function, location, .. }) = Frame::most_telling(frames) else { continue };
            let (line, callees) =
                lines.entry((location.as_ref().map(|it| (&it.file, it.line)), function)).or_insert_with(|| {
                    let (location, function) = (location.clone(), function.clone());
                    (HotLine { location, function, cost: Cost::default(), callee: None }, BTreeMap::new())
                });
            line.cost += cost;
            if let Some(callee) = frames.iter().take_while(|&it| !std::ptr::eq(it, frame)).last() {
                *callees.entry(&callee.function).or_default() += cost.active();
            }
        }
        let with_callee = |(line, callees): (HotLine, BTreeMap<&Option<String>, u64>)| {
            let is_mostly_calls = 2 * callees.values().sum::<u64>() > line.cost.active();
            let callee =
                callees.into_iter().max_by_key(|it| it.1).filter(|_| is_mostly_calls).and_then(|it| it.0.clone());
            HotLine { callee, ..line }
        };
        let mut lines = Vec::from_iter(lines.into_values().map(with_callee));
        lines.sort_by_key(|it| std::cmp::Reverse(it.cost.active()));
        lines
    }

    /// Adds the next device of the same run.
    pub(crate) fn beside(mut self, next: Self) -> Self {
        self.stacks.extend(next.stacks);
        self
    }
}
