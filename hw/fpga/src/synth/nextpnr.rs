//! nextpnr's arguments, what its log means, and its critical path in the design's own names.

use std::collections::HashMap;

use serde::Deserialize;

use super::netlist::{Module, NameMap};
use super::report::Hop;
use super::tool::LogEvent;
use super::{Part, Synthesis, wrapper, yosys};

pub const TIMING: &str = "timing.json";
pub const DELAYS: &str = "routed.sdf";

/// Every ECP5 comes in this package.
const PACKAGE: &str = "CABGA381";

/// The clock to aim for. Missing it is no failure.
const GOAL_MHZ: u32 = 80;

/// Multipliers and block RAMs lie in a few rows, and the clock depends on keeping their registers near them. HeAP does
/// that best if timing weighs this much. But it crowds the wires of a unit that fills much of the part.
fn placer(luts: u64, part: &Part) -> &'static str {
    if 2 * luts > part.luts { "static" } else { "heap --placer-heap-timingweight 40 --placer-heap-critexp 4" }
}

/// For a unit of so many `luts`.
pub fn arguments(synthesis: &Synthesis, luts: u64) -> String {
    let Synthesis { part, speed_grade, seed, folder, .. } = synthesis;
    let placer = placer(luts, part);
    let delays = if folder.is_some() { format!(" --sdf {DELAYS}") } else { String::new() };
    format!(
        "--{} --package {PACKAGE} --speed {speed_grade} --seed {seed} --freq {GOAL_MHZ} --timing-allow-fail \
         --placer {placer} --router router1 --lpf-allow-unconstrained --json {} --report {TIMING}{delays}",
        part.device.expect("only an ECP5 is routed"),
        yosys::NETLIST
    )
}

pub fn log_event(line: &str) -> LogEvent {
    let line = line.strip_prefix("Info: ").unwrap_or_default();
    let steps = [
        ("Packing", "packing"),
        ("Creating initial analytic", "placing"),
        ("Running Static", "placing"),
        ("Running simulated", "refining the placement"),
        ("Routing..", "routing"),
    ];
    if let Some((_, step)) = steps.iter().find(|(start, _)| line.starts_with(start)) {
        return LogEvent::Step((*step).into());
    }
    // The router's progress is a table whose fourth column is what remains.
    match line.split('|').nth(3).and_then(|column| column.trim().parse::<u32>().ok()) {
        Some(arcs) => LogEvent::Step(format!("routing, with {arcs} connections to go")),
        None => LogEvent::None,
    }
}

/// What `--report` writes.
#[derive(Deserialize)]
pub struct Timing {
    fmax: HashMap<String, Clock>,
    critical_paths: Vec<Path>,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
}

#[derive(Deserialize)]
struct Path {
    from: String,
    to: String,
    path: Vec<Segment>,
}

/// A delay through a cell or, if it has a net, between two.
#[derive(Deserialize)]
struct Segment {
    delay: f64,
    net: Option<String>,
    from: Pin,
    to: Pin,
}

#[derive(Deserialize)]
struct Pin {
    cell: String,
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// What follows the unit's instance in a name, if the name is in the unit.
fn in_unit(name: &str) -> Option<&str> {
    name.strip_prefix(wrapper::INSTANCE)?.strip_prefix('.')
}

impl Timing {
    /// The highest frequency of the one clock.
    pub fn fmax_mhz(&self) -> Option<f64> {
        self.fmax.values().next().map(|clock| hundredths(clock.achieved))
    }

    /// The slowest path from clock edge to clock edge: a hop for each cell, up to the register at its end.
    pub fn critical_path(&self, wrapper: &Module, names: &NameMap) -> Vec<Hop> {
        let clocked = self.critical_paths.iter().find(|path| path.from == path.to && path.from.starts_with("posedge"));
        let segments = clocked.map_or(&[][..], |path| &path.path);
        let signal = |net: &str| match in_unit(net) {
            Some(alias) => names.signal(alias),
            None => names.signal(&wrapper.port(wrapper::INSTANCE, net)?),
        };
        let (mut hops, mut time, mut last_cell) = (Vec::<Hop>::new(), 0.0, None);
        let mut reach = |part: &str, signal: Option<String>, time: f64| {
            // Packing splits some cells into parts, called `CELL$PART`.
            let cell = in_unit(part).and_then(|part| {
                let whole = part.rsplit_once('$').map(|it| it.0);
                [part].into_iter().chain(whole).find(|name| names.kind(name).is_some()).map(String::from)
            });
            hops.pop_if(|hop| hop.signal.is_none() && cell.is_some() && cell == last_cell);
            let [kind, block] = [NameMap::kind, NameMap::block].map(|find| Some(find(names, cell.as_ref()?)?.into()));
            hops.push(Hop { arrival_ns: hundredths(time), signal, cell: kind, block });
            last_cell = cell;
        };
        for segment in segments {
            if let Some(net) = &segment.net {
                reach(&segment.from.cell, signal(net), time);
            }
            time += segment.delay;
        }
        if let Some(Segment { to, .. }) = segments.last() {
            reach(&to.cell, in_unit(&to.cell).and_then(|cell| names.register(cell)), time);
        }
        hops
    }
}
