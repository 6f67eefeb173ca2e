//! A profile in Callgrind's format. A function that is inlined appears as one that is called.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use warpmesh_machine::Frame;

use super::{Cost, LineProfile, Stack, UNKNOWN};

/// What has the cycles of warps that were not running.
const STOPPED: &str = "(stopped warps)";

/// A file and a function in it.
type Function<'a> = (&'a str, &'a str);

#[derive(Default)]
struct Body<'a> {
    /// By line.
    own: BTreeMap<u32, Cost>,
    /// By line and callee: the number of calls, and all that they cost.
    calls: BTreeMap<(u32, Function<'a>), (u64, Cost)>,
}

/// Gives each name a number, by which it is known after its first use.
#[derive(Default)]
struct Numbering<'a>(HashMap<&'a str, usize>);

impl<'a> Numbering<'a> {
    fn spell(&mut self, name: &'a str) -> String {
        let next = self.0.len() + 1;
        match *self.0.entry(name).or_insert(next) {
            known if known < next => format!("({known})"),
            _ => format!("({next}) {}", name.replace(char::is_control, "?")),
        }
    }
}

fn place(frame: &Frame) -> (Function<'_>, u32) {
    let (file, line) = frame.location.as_ref().map_or((UNKNOWN, 0), |it| (&it.file, it.line));
    ((file, frame.function.as_deref().unwrap_or(UNKNOWN)), line)
}

fn figures(cost: &Cost) -> String {
    Vec::from_iter(cost.figures().map(|it| it.1.to_string())).join(" ")
}

impl LineProfile {
    /// Writes a file that KCachegrind and `callgrind_annotate` read. `title` says what ran. `out` should be buffered.
    /// Sources in `folder` are named relative to it, as `callgrind_annotate` needs if it is run there.
    pub fn write_callgrind<'a>(&'a self, title: &str, folder: &Path, mut out: impl Write) -> io::Result<()> {
        let relative = |file: &'a str| Path::new(file).strip_prefix(folder).ok().and_then(Path::to_str).unwrap_or(file);
        let total = self.total();
        writeln!(
            out,
            "# callgrind format\nversion: 1\ncreator: warpmesh\ncmd: {}",
            title.replace(char::is_control, " ")
        )?;
        writeln!(out, "positions: line\nevents: {}", Vec::from_iter(total.figures().map(|it| it.0)).join(" "))?;
        writeln!(out, "summary: {}", figures(&total))?;
        let (mut files, mut functions) = (Numbering::default(), Numbering::default());
        for ((file, function), body) in self.bodies() {
            writeln!(out, "\nfl={}\nfn={}", files.spell(relative(file)), functions.spell(function))?;
            body.own.iter().try_for_each(|(line, cost)| writeln!(out, "{line} {}", figures(cost)))?;
            for (&(line, (file, function)), (count, cost)) in &body.calls {
                writeln!(out, "cfi={}\ncfn={}", files.spell(relative(file)), functions.spell(function))?;
                writeln!(out, "calls={} 0\n{line} {}", count.max(&1), figures(cost))?;
            }
        }
        Ok(())
    }

    fn bodies(&self) -> BTreeMap<Function<'_>, Body<'_>> {
        let mut bodies = BTreeMap::<_, Body>::new();
        for Stack { frames, cost, entries: (entries, entered) } in &self.stacks {
            let (function, line) = frames.first().map_or(((UNKNOWN, STOPPED), 0), place);
            *bodies.entry(function).or_default().own.entry(line).or_default() += cost;
            // A cost counts once towards a call, however often that recurs.
            let mut seen = BTreeSet::new();
            for (depth, pair) in (1..).zip(frames.windows(2)) {
                let ((callee, _), (caller, line)) = (place(&pair[0]), place(&pair[1]));
                let (count, all) = bodies.entry(caller).or_default().calls.entry((line, callee)).or_default();
                *count += if depth == *entered { *entries } else { 0 };
                if seen.insert((caller, line, callee)) {
                    *all += cost;
                }
            }
        }
        bodies
    }
}
