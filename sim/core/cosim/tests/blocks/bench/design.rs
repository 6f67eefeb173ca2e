//! Puts several blocks in one design, because building a model takes seconds.

use std::rc::Rc;

use warpmesh_hdl::{Design, Direction, Module, export};
use warpmesh_testing::Folder;

/// A top module in which port `PORT` of the block `NAME` is `NAME_PORT`, and a record is one vector. They share the
/// clock and the reset.
pub fn side_by_side(top: &str, blocks: impl IntoIterator<Item = (String, Rc<Module>)>) -> Design {
    let mut m = Module::new(top);
    for (name, block) in blocks {
        let ports = m.instance(&format!("the_{name}"), block.clone());
        for port in block.ports().iter().filter(|port| !["clk", "rst"].contains(&port.name.as_str())) {
            let (outer, inner) = (format!("{name}_{}", port.name), &ports[&port.name]);
            if port.direction == Direction::In {
                let input = m.input(&outer, port.width);
                m.drive(inner, input);
            } else {
                let output = m.declare_output(&outer, port.width);
                m.drive(&output, inner);
            }
        }
    }
    export(m)
}

/// Fails on any of Verilator's warnings, except that the modules share a file.
pub fn lint(design: &Design) {
    Folder::with("design.v", &design.verilog).lint("-Wno-DECLFILENAME design.v");
}
