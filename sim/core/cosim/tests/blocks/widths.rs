//! Expressions that rust-hdl's own Verilog gets wrong keep their Rust meaning through the import.

use rust_hdl::prelude::*;
use warpmesh_cosim::Simulation;
use warpmesh_hdl::{Module, Symbols, export};

#[derive(Default, LogicBlock)]
struct Traps {
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<8>>,
    y: [Signal<Out, Bits<16>>; 7],
    test: [Signal<Out, Bit>; 5],
}

impl Logic for Traps {
    #[hdl_gen]
    fn update(&mut self) {
        // Verilog widens the operands to suit the target, or a 32-bit literal.
        self.y[0].next = bit_cast::<16, 8>(self.a.val() + self.b.val());
        self.y[1].next = bit_cast::<16, 8>(!self.a.val());
        self.y[2].next = bit_cast::<16, 8>(self.a.val() << 4);
        self.y[3].next = bit_cast::<16, 8>((self.a.val() + 1) >> 1);
        self.y[4].next = bit_cast::<16, 8>(self.a.val() - self.b.val()) + 256;
        self.test[0].next = self.a.val() + 1 == 0;
        self.test[1].next = self.a.val() - 1 < self.b.val();
        self.test[2].next = !self.a.val() == 55;
        // In Verilog a comparison binds more tightly than `&`, `^` and `|`.
        self.test[3].next = self.a.val() & 2 == 2;
        self.test[4].next = self.a.val() ^ self.b.val() > 9;
        // A block that reads nothing never runs.
        self.y[5].next = 42.into();
        self.y[6].next = bit_cast::<16, 8>(self.a.val()) << 4;
    }
}

#[test]
fn plain_rust_the_rust_hdl_simulator_and_verilator_agree() {
    let design = export(Module::import("traps", Traps::default(), &Symbols::new()));
    crate::bench::design::lint(&design);
    let mut verilated = Simulation::quick(&design).unwrap();
    let words = (0..7).map(|n| format!("y_{n}"));
    let ports: Vec<_> = words.chain((0..5).map(|n| format!("test_{n}"))).map(|name| verilated.port(&name)).collect();
    let mut block = Traps::default();
    block.connect_all();
    for (a, b) in (0..=u8::MAX).flat_map(|a| (0..=u8::MAX).step_by(5).map(move |b| (a, b))) {
        let bytes = [a.wrapping_add(b), !a, a << 4, a.wrapping_add(1) >> 1].map(u64::from);
        let words = [u64::from(a.wrapping_sub(b)) + 256, 42, u64::from(a) << 4];
        let tests = [a == 255, a.wrapping_sub(1) < b, a == 200, a & 2 == 2, a ^ b > 9].map(u64::from);
        let expected = [&bytes[..], &words, &tests].concat();

        (block.a.next, block.b.next) = (a.to_bits(), b.to_bits());
        assert!(simulate(&mut block, 10));
        let simulated = block.y.iter().map(|y| y.val().to_u64()).chain(block.test.iter().map(|it| it.val().into()));
        assert_eq!(simulated.collect::<Vec<_>>(), expected, "rust-hdl, a = {a}, b = {b}");

        verilated.set("a", a.into()).set("b", b.into()).eval();
        let exported: Vec<_> = ports.iter().map(|port| verilated.get(*port)).collect();
        assert_eq!(exported, expected, "Verilator, a = {a}, b = {b}");
    }
}
