//! A fault in a description stops the build and names the net.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, Module, Net, export};

/// A module with the inputs `byte` and `nibble`.
fn module() -> (Module, Net, Net) {
    let mut m = Module::new("block");
    let (byte, nibble) = (m.input("byte", 8), m.input("nibble", 4));
    (m, byte, nibble)
}

#[test]
#[should_panic = "`y` of `block` is not driven"]
fn an_undriven_output() {
    let (mut m, ..) = module();
    m.declare_output("y", 8);
    export(m);
}

#[test]
#[should_panic = "`inner_nibble` of `top` is not driven"]
fn an_undriven_input_of_an_instance() {
    let mut top = Module::new("top");
    let inner = top.instance("inner", module().0);
    top.drive(&inner["byte"], Net::zero(8));
    export(top);
}

#[test]
#[should_panic = "`y` of module `block` is driven twice"]
fn a_wire_that_is_also_a_register() {
    let (mut m, byte, _) = module();
    let y = m.wire("y", &byte);
    m.update(&y, Net::flag(true), byte);
}

#[test]
#[should_panic = "`byte` of module `block` is driven twice"]
fn driving_an_input() {
    let (mut m, byte, _) = module();
    m.drive(&byte, Net::zero(8));
}

#[test]
#[should_panic = "module `block` has two nets called `byte`"]
fn a_name_used_twice() {
    module().0.declare("byte", 8);
}

#[test]
#[should_panic = "`byte` is not a net of module `other`"]
fn a_net_of_another_module() {
    Module::new("other").output("y", module().1);
}

#[test]
#[should_panic = "`byte` has 8 bits but `nibble` has 4"]
fn operands_of_two_widths() {
    let (_, byte, nibble) = module();
    let _ = byte + nibble;
}

#[test]
#[should_panic = "`y` has 8 bits but `nibble` has 4"]
fn a_driver_of_another_width() {
    let (mut m, _, nibble) = module();
    let y = m.declare("y", 8);
    m.drive(&y, nibble);
}

#[test]
#[should_panic = "the condition `nibble` is not one bit"]
fn a_wide_condition() {
    let (_, byte, nibble) = module();
    nibble.mux(&byte, &byte);
}

#[test]
#[should_panic = "16 does not fit in 4 bits"]
fn a_constant_that_is_too_large() {
    module().2.is(16);
}

#[test]
#[should_panic = "`byte` has no 4 bits at 5"]
fn a_slice_past_the_end() {
    module().1.slice(5, 4);
}

#[test]
#[should_panic = "name `~byte` before slicing it"]
fn a_slice_of_an_expression() {
    (!module().1).bit(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Pair {
    low: Bits<4>,
    high: Bits<8>,
}

#[test]
#[should_panic = "does not have the fields of `pair`"]
fn a_record_whose_field_has_another_width() {
    let (mut m, byte, nibble) = module();
    let pair = m.declare("pair", Layout::of::<Pair>());
    m.drive(&pair, Net::record([("low", byte), ("high", nibble)]));
}

#[test]
#[should_panic = "`byte` has no field `low`"]
fn a_field_of_a_net_that_is_no_such_record() {
    module().1.field("low");
}

#[test]
#[should_panic = "module `block` has two nets called `pair_low`"]
fn a_net_with_the_name_of_a_field() {
    let (mut m, ..) = module();
    m.declare("pair", Layout::of::<Pair>());
    m.declare("pair_low", 4);
}
