//! The ways in which a proof may change the design.

use warpmesh_hdl::{Direction, Module, Net, Netlist, Statement};
use warpmesh_unit::blocks::fifo;

/// A seeded fault: the label of the assertion that it must break, `MODULE.SIGNAL`, an expression that is in that
/// signal's process once, and what takes its place. An empty one stands for the whole of an assigned value.
pub struct Fault<'a>(pub &'a str, pub &'a str, pub &'a str, pub fn(&Module) -> Net);

pub fn seed(netlist: &Netlist, &Fault(_, place, good, bad): &Fault) -> Netlist {
    let (mut netlist, (module, signal)) = (netlist.clone(), place.split_once('.').expect("MODULE.SIGNAL"));
    let (bad, mut count) = (bad(&netlist[module]), 0);
    for root in Statement::expressions_mut(&mut netlist[module].process(signal).body) {
        *root = root.rewrite(&mut |net| {
            (good.is_empty() || net.to_string() == good).then(|| bad.clone()).inspect(|_| count += 1)
        });
    }
    assert_eq!(count, 1, "`{good}` must be in {place} once");
    netlist
}

/// Leaves only the ports of `module`, and lets the solver choose its outputs in every cycle.
pub fn black_box(module: &mut Module) {
    let mut empty = Module::new(&module.name);
    for port in module.ports() {
        let layout = module[&port.name].layout();
        if port.direction == Direction::In {
            empty.input(&port.name, layout);
        } else {
            let free = Net::from_lanes(layout.leaves("").iter().map(|leaf| Net::named("$anyseq", leaf.width)));
            let output = empty.declare_output(&port.name, layout);
            empty.drive(&output, Net::zero(port.width));
            empty.process(&port.name).body = vec![Statement::assign(&output, free)];
        }
    }
    *module = empty;
}

/// Builds the FIFO `module` again with `depth` words.
pub fn resize_fifo(module: &mut Module, depth: usize) {
    *module = fifo(&module.name, module["push_data"].layout(), depth);
}
