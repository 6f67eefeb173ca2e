//! The table of a network's layers, and the accuracy of its outputs.

use indicatif::{BinaryBytes, HumanCount};
use warpmesh::Report;
use warpmesh::infer::{Accuracy, Layer};

use crate::terminal::say;

const HEADINGS: [&str; 8] = ["layer", "operators", "cycles", "utilisation", "DRAM", "of bound", "error", "waited for"];

/// The columns of figures, which are aligned to the right.
const FIGURES: std::ops::Range<usize> = 2..7;

/// Longer names lose their start.
const LONGEST_NAME: usize = 36;

pub fn show(report: &Report) {
    let layers = report.layers.as_deref().unwrap_or_default();
    if layers.is_empty() {
        return;
    }
    let (mut rows, mut bytes) = (vec![HEADINGS.map(String::from).to_vec()], 0);
    for layer @ Layer { cycles, utilization, dram_bytes, .. } in layers {
        let distance = (cycles + layer.shared_cycles) as f64 / layer.bound_cycles as f64;
        let mut row = vec![shortened(&layer.name), shortened(&layer.op)];
        row.extend(figures(*cycles, *utilization, *dram_bytes, distance));
        row.extend([layer.error.map_or(String::new(), |it| format!("{it:.1e}")), layer.waited_for.into()]);
        rows.push(row);
        bytes += dram_bytes;
    }
    if let Some(bound) = report.bound_cycles {
        let figures =
            figures(report.kernel_cycles, report.utilization, bytes, report.kernel_cycles as f64 / bound as f64);
        rows.push(["total".into(), String::new()].into_iter().chain(figures).collect());
    }

    let width =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.chars().count()).max().unwrap_or(0);
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(width);
    for row in &rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| match FIGURES.contains(&column) {
            true => format!("{cell:>width$}"),
            false => format!("{cell:width$}"),
        });
        say!("{}", Vec::from_iter(cells).join("  ").trim_end());
    }
    say!();
}

/// A line for each output of a network that is right.
pub fn verdict(report: &Report) -> String {
    let line = |Accuracy { name, error, cosine, largest_difference, .. }: &Accuracy| {
        let figures =
            format!("relative error {error:.1e}, cosine {cosine:.6}, largest difference {largest_difference:.1e}");
        format!("`{}` matches the reference: {figures}", name.escape_debug())
    };
    Vec::from_iter(report.outputs.iter().flatten().map(line)).join("\n")
}

fn figures(cycles: u64, utilization: f64, bytes: u64, distance: f64) -> [String; 4] {
    let utilization = if utilization > 0.0 { format!("{:.1}%", 100.0 * utilization) } else { String::new() };
    [HumanCount(cycles).to_string(), utilization, BinaryBytes(bytes).to_string(), format!("{distance:.2}x")]
}

fn shortened(name: &str) -> String {
    let letters = Vec::from_iter(name.escape_debug());
    match letters.len().checked_sub(LONGEST_NAME) {
        Some(extra @ 1..) => ['…'].iter().chain(&letters[extra + 1..]).collect(),
        _ => letters.into_iter().collect(),
    }
}
