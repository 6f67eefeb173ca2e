//! The SystemVerilog that is generated for a wrapper, so that no width or field position is typed twice.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use rust_hdl::prelude::{Synth, TypeKind};
use warpmesh_hdl::{Direction, Layout, Module, Netlist};
use warpmesh_unit::blocks::{Burst, Footprint, Phase, Product, Queue, Transfer};

/// `constants.svh`: `given`, each record's `RECORD_BITS` and `RECORD_FIELD` ranges, and each enum's `ENUM_COUNT` and
/// `ENUM_VARIANT` values.
pub fn constants(given: &[(&str, usize)]) -> String {
    let mut text = String::new();
    let mut define = |name: String, value: String| writeln!(text, "`define {} {value}", name.to_uppercase()).unwrap();
    for (name, value) in given {
        define(name.to_string(), value.to_string());
    }
    for record in [Burst::descriptor(), Footprint::descriptor(), Product::descriptor(), Transfer::descriptor()] {
        let layout = Layout::from(&record);
        for (field, low, part) in layout.fields() {
            define(format!("{}_{field}", record.name), format!("{}:{low}", low + part.width() - 1));
        }
        define(format!("{}_BITS", record.name), layout.width().to_string());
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
/// path is its name. So those are declared here, where `wrapper` mentions every part of the path. A record is seen
/// whole, as a port and by its path.
pub fn instance(design: &Netlist, wrapper: &str) -> String {
    let mut text = String::from("reg live = 0;\nalways @(posedge clk) live <= 1;\nwire rst = !live;\n");
    let (top, mut connections) = (design.top(), Vec::new());
    for port in top.ports() {
        if !port.is_clock_or_reset() {
            let free = if port.direction == Direction::In { "(* anyseq *) " } else { "" };
            writeln!(text, "{free}wire [{}:0] {};", port.width - 1, port.name).unwrap();
        }
        for leaf in top[&port.name].layout().leaves(&port.name) {
            let range = if leaf.width < port.width { format!("[{}+:{}]", leaf.low, leaf.width) } else { String::new() };
            connections.push(format!(".{}({}{range})", leaf.name, port.name));
        }
    }
    writeln!(text, "{} dut ({});", top.name, connections.join(", ")).unwrap();

    let words: HashSet<&str> = wrapper.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_mentioned = |path: &str| path.split('.').all(|part| words.contains(part));
    let mut rows: BTreeMap<String, Vec<(String, usize)>> = BTreeMap::new();
    for (path, layout) in signals(design, top, "dut") {
        let (row, width) = (row_of(&path).filter(|row| is_mentioned(row)), layout.width());
        if row.is_some() || is_mentioned(&path) {
            let fields = Vec::from_iter(layout.leaves(&path).into_iter().map(|leaf| (leaf.name, leaf.width)));
            fields
                .iter()
                .for_each(|(path, width)| writeln!(text, "(* hierconn *) wire [{}:0] \\{path} ;", width - 1).unwrap());
            if matches!(layout, Layout::Record(_)) {
                text += &vector(&path, &fields);
            }
        }
        if let Some(row) = row {
            rows.entry(row).or_default().push((path, width));
        }
    }
    rows.iter().fold(text, |text, (row, members)| text + &vector(row, members))
}

/// Declares `name` as `members` side by side, the first lowest.
fn vector(name: &str, members: &[(String, usize)]) -> String {
    let width: usize = members.iter().map(|(_, width)| width).sum();
    let members: Vec<String> = members.iter().rev().map(|(path, _)| format!("\\{path} ")).collect();
    format!("wire [{}:0] \\{name} = {{{}}};\n", width - 1, members.join(", "))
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

/// The path and type of every net and RAM word in and under `module`.
fn signals(design: &Netlist, module: &Module, path: &str) -> Vec<(String, Layout)> {
    let mut found = Vec::from_iter(module.nets.iter().map(|it| (format!("{path}.{}", it.name), it.net.layout())));
    for memory in &module.memories {
        let word = |n| (format!("{path}.{}[{n}]", memory.word.name), memory.word.layout.width().into());
        found.extend((0..1 << memory.address_bits).map(word));
    }
    for instance in &module.instances {
        found.extend(signals(design, &design[&instance.kind], &format!("{path}.{}", instance.name)));
    }
    found
}
