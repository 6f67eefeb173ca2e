//! The simulator's speed, as ratios within one run: `cargo bench -p warpmesh [-- PART...]`.
//!
//! It prints the table of `docs/performance.md`. A missed target is marked, and is no error.

mod check;
mod cores;
mod engines;
mod estimate;
mod memory;
mod release;
mod scaling;
mod shapes;
mod support;
mod threads;

use anyhow::{Result, ensure};

/// Measures and prints some rows.
type Part = fn() -> Result<()>;

const PARTS: &[(&str, Part)] = &[
    ("release", release::measure),
    ("cores", cores::measure),
    ("engines", engines::measure),
    ("estimate", estimate::measure),
    ("shapes", shapes::measure),
    ("memory", memory::measure),
    ("scaling", scaling::measure),
    ("threads", threads::measure),
    ("check", check::measure),
];

fn main() -> Result<()> {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, size] = &names[..]
        && flag == scaling::CHILD
    {
        return scaling::print_memory(size);
    }
    let known: Vec<_> = PARTS.iter().map(|part| part.0).collect();
    for name in &names {
        ensure!(known.contains(&name.as_str()), "there is no part `{name}`; there are {}", known.join(", "));
    }
    println!("{}", support::Row::HEADER);
    PARTS
        .iter()
        .filter(|part| names.is_empty() || names.iter().any(|name| name == part.0))
        .try_for_each(|part| part.1())
}
