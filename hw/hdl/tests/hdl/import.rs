//! The import refuses a block whose Verilog could differ from its Rust.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Symbols, export};

/// Named as a bit field of `warpmesh-isa` is.
struct Field {
    lsb: usize,
}

const STEP: Field = Field { lsb: 2 };

fn step_of_width(width: u64) -> Symbols {
    [("STEP::lsb".into(), STEP.lsb as u64), ("STEP::width".into(), width)].into()
}

#[derive(Default, LogicBlock)]
struct Counter {
    clk: Signal<In, Clock>,
    x: Signal<In, Bits<8>>,
    y: Signal<Out, Bits<4>>,
    count: DFF<Bits<4>>,
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, count);
        self.y.next = self.count.q.val();
        self.count.d.next = self.count.q.val() + self.x.val().get_bits::<4>(STEP.lsb);
    }
}

pub fn counter() -> Module {
    Module::import("counter", Counter::default(), &step_of_width(4))
}

#[test]
fn a_field_becomes_a_slice_and_a_register_has_no_initial_value() {
    let text = export(counter()).verilog;
    assert!(text.contains("always @(posedge clk) count <= count + x[STEP_LSB +: 4];"), "{text}");
    assert!(text.contains("localparam STEP_LSB = 2;"), "{text}");
    assert!(!text.contains("initial"), "{text}");
}

#[test]
fn a_record_of_constants_is_assigned_continuously() {
    #[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
    struct Pair {
        low: Bits<4>,
        high: Bits<4>,
    }
    #[derive(Default, LogicBlock)]
    struct Constants {
        y: Signal<Out, Pair>,
    }
    impl Logic for Constants {
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next.low = 1.into();
            self.y.next.high = 2.into();
            self.y.next.low = 3.into();
        }
    }
    let text = export(Module::import("constants", Constants::default(), &Symbols::new())).verilog;
    assert!(text.contains("assign y_low = 4'd3;") && text.contains("assign y_high = 4'd2;"), "{text}");
}

#[test]
#[should_panic = "`STEP` is not 4 bits wide"]
fn a_field_read_at_another_width() {
    Module::import("counter", Counter::default(), &step_of_width(5));
}

#[test]
#[should_panic = "unknown name `STEP"]
fn a_constant_that_is_not_given() {
    Module::import("counter", Counter::default(), &Symbols::new());
}

/// Declares a test that a block with the input `x` and the outputs `y` and `z` is refused.
macro_rules! refused {
    ($test:ident, $message:literal, $($update:tt)*) => {
        #[test]
        #[should_panic = $message]
        fn $test() {
            #[derive(Default, LogicBlock)]
            struct Faulty {
                x: Signal<In, Bits<8>>,
                y: Signal<Out, Bits<8>>,
                z: Signal<Out, Bit>,
            }
            impl Logic for Faulty {
                $($update)*
            }
            export(Module::import("faulty", Faulty::default(), &Symbols::new()));
        }
    };
}

refused! { an_undriven_output, "block `faulty`: OpenSignal",
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.x.val();
    }
}

refused! { a_signal_assigned_after_it_is_read, "`y` is assigned after it is read",
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.x.val();
        self.z.next = self.y.val().any();
        self.y.next = !self.x.val();
    }
}

refused! { a_signal_assigned_under_a_test_of_itself, "`y` is assigned after it is read",
    #[hdl_gen]
    fn update(&mut self) {
        self.z.next = false;
        self.y.next = self.x.val();
        if self.y.val().all() {
            self.y.next = 0.into();
        }
    }
}

refused! { a_signed_value, "signed values and `replace_bit` belong in a datapath",
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.x.val();
        self.z.next = signed_cast(self.x.val()) < 0.into();
    }
}

refused! { a_slice_of_an_expression, "before slicing it",
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.x.val();
        self.z.next = (self.x.val() + 1).get_bit(7);
    }
}

#[test]
#[should_panic = "a register's input, is read"]
fn reading_what_a_register_will_take() {
    #[derive(Default, LogicBlock)]
    struct Faulty {
        clk: Signal<In, Clock>,
        y: Signal<Out, Bits<8>>,
        count: DFF<Bits<8>>,
    }
    impl Logic for Faulty {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clk, count);
            self.count.d.next = self.count.q.val() + 1;
            self.y.next = self.count.d.val();
        }
    }
    Module::import("faulty", Faulty::default(), &Symbols::new());
}
