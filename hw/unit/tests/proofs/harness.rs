//! The SystemVerilog that is generated for a wrapper, so that no width or field position is typed twice.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use rust_hdl::prelude::{Synth, TypeKind};
use warpmesh_hdl::{Design, Direction, record_layout};
use warpmesh_unit::blocks::{Burst, Footprint, Phase, Product, Queue, Transfer};

use crate::edit::body;

/// `constants.svh`: `given`, each record's `RECORD_BITS` and `RECORD_FIELD` ranges, and each enum's `ENUM_COUNT` and
/// `ENUM_VARIANT` values.
pub fn constants(given: &[(&str, usize)]) -> String {
    let mut text = String::new();
    let mut define = |name: String, value: String| writeln!(text, "`define {} {value}", name.to_uppercase()).unwrap();
    for (name, value) in given {
        define(name.to_string(), value.to_string());
    }
    for record in [Burst::descriptor(), Footprint::descriptor(), Product::descriptor(), Transfer::descriptor()] {
        let mut low = 0;
        for (field, width) in record_layout(&record) {
            define(format!("{}_{field}", record.name), format!("{}:{low}", low + width - 1));
            low += width;
        }
        define(format!("{}_BITS", record.name), low.to_string());
    }
    for choice in [Phase::descriptor(), Queue::descriptor()] {
        let TypeKind::Enum(variants) = &choice.kind else { panic!("{} is no enum", choice.name) };
        for (value, variant) in variants.iter().enumerate() {
            define(variant.replace("::", "_"), value.to_string());
        }
        define(format!("{}_COUNT", choice.name), variants.len().to_string());
    }
    text
}

/// `dut.svh`: the design as the instance `dut`, with a wire for each port and every input free. It starts in any state
/// and has one cycle of reset, after which `live` is set.
///
/// Yosys has no hierarchical references, but when it flattens it joins a wire marked `hierconn` to the signal whose
/// path is its name. So those are declared here, where `wrapper` mentions every part of the path.
pub fn instance(design: &Design, wrapper: &str) -> String {
    let mut text = String::from("reg live = 0;\nalways @(posedge clk) live <= 1;\nwire rst = !live;\n");
    for port in design.ports.iter().filter(|port| !port.is_clock_or_reset()) {
        let free = if port.direction == Direction::In { "(* anyseq *) " } else { "" };
        writeln!(text, "{free}wire [{}:0] {};", port.width - 1, port.name).unwrap();
    }
    writeln!(text, "{} dut (.*);", design.top).unwrap();

    let words: HashSet<&str> = wrapper.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_mentioned = |path: &str| path.split('.').all(|part| words.contains(part));
    let mut rows: BTreeMap<String, Vec<(String, usize)>> = BTreeMap::new();
    for (path, width) in signals(&design.verilog, &design.top, "dut") {
        let row = row_of(&path).filter(|row| is_mentioned(row));
        if row.is_some() || is_mentioned(&path) {
            writeln!(text, "(* hierconn *) wire [{}:0] \\{path} ;", width - 1).unwrap();
        }
        if let Some(row) = row {
            rows.entry(row).or_default().push((path, width));
        }
    }
    for (row, members) in rows {
        let width: usize = members.iter().map(|(_, width)| width).sum();
        let members: Vec<String> = members.iter().rev().map(|(path, _)| format!("\\{path} ")).collect();
        writeln!(text, "wire [{}:0] \\{row} = {{{}}};", width - 1, members.join(", ")).unwrap();
    }
    text
}

/// The name under which a RAM's words, or one signal of numbered instances, are also seen as a vector with the first
/// lowest: `words` for `words[3]`, and `entry.rows` for `entry_3.rows`.
fn row_of(path: &str) -> Option<String> {
    if let Some((memory, _)) = path.split_once('[') {
        return Some(memory.into());
    }
    let (instance, signal) = path.rsplit_once('.')?;
    let (stem, number) = instance.rsplit_once('_')?;
    number.parse::<usize>().ok().map(|_| format!("{stem}.{signal}"))
}

/// The path and width of every signal and RAM word in and under `module`.
fn signals(verilog: &str, module: &str, path: &str) -> Vec<(String, usize)> {
    let number = |text: &str| text.trim_matches(['[', ']', ';']).parse::<usize>().expect("a bound");
    let mut found = Vec::new();
    for line in body(verilog, module).lines() {
        let words: Vec<&str> = line.split_whitespace().skip_while(|word| ["input", "output"].contains(word)).collect();
        let (width, declared) = match words[..] {
            ["wire" | "reg", range, ..] if range.starts_with('[') => {
                (number(range.trim_end_matches(":0]")) + 1, &words[2..])
            }
            ["wire" | "reg", ..] => (1, &words[1..]),
            [child, name, "("] if child != "module" => {
                found.extend(signals(verilog, child, &format!("{path}.{name}")));
                continue;
            }
            _ => continue,
        };
        match declared {
            [name] => found.push((format!("{path}.{}", name.trim_end_matches(';')), width)),
            [name, range] => found
                .extend((0..=number(range.trim_start_matches("[0:"))).map(|n| (format!("{path}.{name}[{n}]"), width))),
            _ => {}
        }
    }
    found
}
