//! The figures of a run, as a terminal shows them.

use std::path::Path;

use indicatif::{BinaryBytes, HumanCount};
use warpmesh::isa::MeshState;
use warpmesh::opencl::KernelRun;
use warpmesh::profile::{HotLine, LineProfile, Profile, RegionCycles, Stall, Traffic, WarpTotals};
use warpmesh::{Array, EngineKind, Report};

use crate::terminal::say;

/// Shares of the warps' time, or of the energy, on one line.
const PARTS_PER_LINE: usize = 5;

/// The lines of a profile that are listed.
const HOT_LINES: usize = 8;

pub fn show(report: &Report) {
    if report.kernels.as_ref().is_some_and(Vec::is_empty) && report.cycles == 0 {
        return;
    }
    let estimated = if report.engine == EngineKind::Model { " (estimated)" } else { "" };
    field("machine", [report.machine()]);
    field("cycles", [format!("{}{estimated}", HumanCount(report.cycles))]);
    if report.kernel_cycles != report.cycles {
        field("kernel cycles", [HumanCount(report.kernel_cycles).to_string()]);
    }
    field("kernels", kernels(report.kernels.as_deref().unwrap_or_default()));
    // After a finding, the finding is what matters.
    if report.findings.is_empty() {
        let beside = |bound: u64| {
            format!(
                "{} (the kernel takes {:.2} times that)",
                HumanCount(bound),
                report.kernel_cycles as f64 / bound as f64
            )
        };
        field("bound", report.bound_cycles.map(beside));
        if report.macs > 0 {
            field(
                "utilisation",
                [format!("{:.1}% ({} multiply-adds)", 100.0 * report.utilization, HumanCount(report.macs))],
            );
        }
        field("mesh cycles", mesh(&report.profile, report.config.clusters));
        field("warp cycles", warps(&report.profile.warp_cycles));
        field("regions", regions(&report.regions, report.cycles));
        field("traffic", traffic(&report.profile.traffic));
        field("energy", energy(report));
    }
    field("host time", [format!("{:.2} s", report.host_seconds)]);
}

/// Lists the lines that have most of the warps' time, each with the cause and the callee that have most of its own.
pub fn show_hot_lines(profile: &LineProfile) {
    let (total, folder) = (profile.total().active().max(1), std::env::current_dir().unwrap_or_default());
    let line = |HotLine { location, function, cost, callee, .. }: &HotLine| {
        let place = location.as_ref().map_or("no line".into(), |it| {
            let file = Path::new(&it.file);
            format!("{}:{}", file.strip_prefix(&folder).unwrap_or(file).display(), it.line)
        });
        let mut text = format!("{:5.1}% {place}", percent(cost.active(), total));
        text.extend(function.iter().map(|it| format!(" in {it}")));
        text.extend(callee.iter().map(|it| format!(", calling {it}")));
        let causes = cost.stalls().map(|(cause, cycles)| (cause.name(), cycles)).chain([("issued", cost.issued)]);
        let (cause, cycles) = causes.max_by_key(|it| it.1).expect("there are causes");
        format!("{text} ({:.0}% {})", percent(cycles, cost.active()), cause.replace('_', " "))
            .replace(char::is_control, "?")
    };
    field("hottest lines", profile.hot_lines().iter().take(HOT_LINES).filter(|it| it.cost.active() > 0).map(line));
}

fn regions(regions: &[RegionCycles], all: u64) -> impl Iterator<Item = String> {
    regions.iter().map(move |RegionCycles { name, entries, cycles, .. }| {
        let (share, times) = (percent(*cycles, all), if *entries == 1 { "entry" } else { "entries" });
        format!(
            "{}: {} cycles ({share:.1}%), {} {times}",
            name.escape_debug(),
            HumanCount(*cycles),
            HumanCount(*entries)
        )
    })
}

/// Counts the elements of each named result that are not finite.
pub fn show_overflows(results: &[(&str, &Array)]) {
    let line = |name: &str, array: &Array, what: &str, is_such: fn(f64) -> bool| {
        let mut such = array.values().enumerate().filter(|it| is_such(it.1));
        let (index, all) = (array.index(such.next()?.0), HumanCount(array.values().len() as u64));
        let first = if index.is_empty() { String::new() } else { format!(", first at {index:?}") };
        Some(format!("{} of {all} elements of {name} {what}{first}", HumanCount(1 + such.count() as u64)))
    };
    let floats = || results.iter().filter(|it| it.1.scalar().is_float());
    field("overflow", floats().filter_map(|(name, array)| line(name, array, "are infinite", f64::is_infinite)));
    field("not a number", floats().filter_map(|(name, array)| line(name, array, "are NaN", f64::is_nan)));
}

/// Prints `name` beside the first of `lines`, if there are any.
fn field(mut name: &str, lines: impl IntoIterator<Item = String>) {
    lines.into_iter().for_each(|line| say!("{:13} {line}", std::mem::take(&mut name)));
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}

/// A line for each name, in the order in which they first ended.
fn kernels(runs: &[KernelRun]) -> Vec<String> {
    let mut totals: Vec<(&str, u64, u64)> = Vec::new();
    for run in runs {
        match totals.iter_mut().find(|it| it.0 == run.kernel) {
            Some((_, count, cycles)) => (*count, *cycles) = (*count + 1, *cycles + run.cycles),
            None => totals.push((&run.kernel, 1, run.cycles)),
        }
    }
    let line = |(name, count, cycles)| match count {
        1 => format!("{name}: {} cycles", HumanCount(cycles)),
        _ => format!("{name}: {} cycles in {} launches", HumanCount(cycles), HumanCount(count)),
    };
    totals.into_iter().map(line).collect()
}

/// Nothing, if the unit was not used.
fn mesh(Profile { mesh_cycles, .. }: &Profile, clusters: u32) -> Vec<String> {
    let total = mesh_cycles.total();
    if mesh_cycles[MeshState::Command] == total {
        return Vec::new();
    }
    let width = HumanCount(total).to_string().len();
    let line = |cycles, what: &str| {
        format!("{:>width$} {:5.1}% {what}", HumanCount(cycles).to_string(), percent(cycles, total))
    };
    let parts = Profile::MESH_STATES.map(|(name, state)| match state {
        MeshState::Busy => line(mesh_cycles[state], name),
        _ => line(mesh_cycles[state], &format!("waiting for a {name}")),
    });
    parts.into_iter().chain((clusters > 1).then(|| line(total, &format!("in {clusters} clusters")))).collect()
}

/// Shares of the time in which warps were not stopped, the greatest stall first. Those that round to 0 are left out.
fn warps(warps: &WarpTotals) -> Vec<String> {
    let mut stalls: Vec<_> = warps.stalls().filter(|it| it.0 != Stall::Stopped).collect();
    stalls.sort_by_key(|it| std::cmp::Reverse(it.1));
    let total = warps.issued() + stalls.iter().map(|it| it.1).sum::<u64>();
    let stalls =
        stalls.into_iter().filter(|it| percent(it.1, total) >= 0.05).map(|(cause, cycles)| (cause.name(), cycles));
    let parts = std::iter::once(("issued", warps.issued())).chain(stalls);
    shares(parts.map(|(name, cycles)| (name, percent(cycles, total.max(1)))))
}

/// Lines of names with their percentages.
fn shares<'a>(parts: impl Iterator<Item = (&'a str, f64)>) -> Vec<String> {
    let parts: Vec<_> = parts.map(|(name, share)| format!("{share:.1}% {}", name.replace('_', " "))).collect();
    parts.chunks(PARTS_PER_LINE).map(|line| line.join(", ")).collect()
}

/// The total, and the shares that do not round to 0, the greatest first.
fn energy(Report { energy_pj, energy_table, .. }: &Report) -> impl Iterator<Item = String> {
    let mut parts = energy_pj.parts().map(|(name, part)| (name, 100.0 * part / energy_pj.total));
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let units = [(1e12, "J"), (1e9, "mJ"), (1e6, "µJ"), (1e3, "nJ")];
    let (scale, unit) = units.into_iter().find(|it| energy_pj.total >= it.0).unwrap_or((1.0, "pJ"));
    let total = format!("{:.2} {unit} (an estimate: {})", energy_pj.total / scale, energy_table.name().escape_debug());
    std::iter::once(total).chain(shares(parts.into_iter().filter(|it| it.1 >= 0.05)))
}

fn traffic(traffic: &Traffic) -> impl Iterator<Item = String> {
    let paths = [
        (traffic.dma_read, traffic.dma_written, "by the DMA in main memory"),
        (traffic.main_read, traffic.main_written, "by the cores in main memory"),
        (traffic.shared_read, traffic.shared_written, "by the cores in shared memory"),
        (traffic.dram_read, traffic.dram_written, "in DRAM"),
    ];
    let used = paths.into_iter().filter(|it| it.0 + it.1 > 0);
    let Traffic { l2_hits: hits, l2_misses: misses, .. } = *traffic;
    let l2 =
        (hits + misses > 0).then(|| format!("{} hits and {} misses in the L2", HumanCount(hits), HumanCount(misses)));
    used.map(|(read, written, path)| format!("{} read and {} written {path}", BinaryBytes(read), BinaryBytes(written)))
        .chain(l2)
}
