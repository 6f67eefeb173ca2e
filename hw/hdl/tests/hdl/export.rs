//! Each distinct module is written once, and the text never varies.

use std::rc::Rc;

use warpmesh_hdl::{Design, Module, Replicated, export};

fn stage(width: usize) -> Module {
    stage_called("stage", width)
}

fn stage_called(name: &str, width: usize) -> Module {
    let mut m = Module::new(name);
    let x = m.input("x", width);
    let held = m.reg("held", x);
    m.output("y", held);
    m.mark_replicated();
    m
}

/// A chain of stages: some shared, some built again, one under another name, and some of other widths.
fn chain() -> Design {
    let mut m = Module::new("chain");
    let shared = Rc::new(stage(8));
    let stages = [
        shared.clone(),
        stage(4).into(),
        stage_called("late_stage", 8).into(),
        shared,
        stage(4).into(),
        stage(2).into(),
    ];
    let mut value = m.input("x", 8);
    for (index, stage) in stages.into_iter().enumerate() {
        let ports = m.instance(&format!("s{index}"), stage);
        m.drive(&ports["x"], value.resize(ports["x"].width()));
        value = ports["y"].clone();
    }
    m.output("y", value);
    export(m)
}

#[test]
fn each_distinct_module_is_written_once() {
    let Design { verilog, replicated, .. } = chain();
    let headers: Vec<_> = verilog.lines().filter_map(|line| line.strip_prefix("module ")?.strip_suffix(" (")).collect();
    assert_eq!(headers, ["chain_stage", "chain_stage_2", "chain_stage_3", "chain"]);
    for (index, variant) in [0, 1, 0, 0, 1, 2].into_iter().enumerate() {
        assert!(verilog.contains(&format!("{} s{index} (", headers[variant])), "s{index} in\n{verilog}");
    }
    let shared = headers[..3].iter().map(|name| Replicated { module: name.to_string(), inputs: vec!["x".into()] });
    assert_eq!(replicated, shared.collect::<Vec<_>>());
}

#[test]
fn a_clock_or_a_reset_is_a_port_only_where_it_is_needed() {
    let ports = |design: Design| design.ports.into_iter().map(|port| port.name).collect::<Vec<_>>();
    assert_eq!(ports(chain()), ["clk", "x", "y"]);
    let mut m = Module::new("flag");
    let x = m.input("x", 1);
    m.reg_reset("seen", x);
    assert_eq!(ports(export(m)), ["clk", "rst", "x"]);
}

/// Every hash map has its own order, and rust-hdl numbers every signal afresh.
#[test]
fn exports_are_identical() {
    let texts = || (chain().verilog, export(crate::import::counter()).verilog);
    let first = texts();
    (0..20).for_each(|_| assert_eq!(texts(), first));
}
