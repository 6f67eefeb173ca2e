//! What the printer makes of records, states and contracts.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, Module, Net, Symbols, export};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Busy,
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Request {
    row: Bits<4>,
    is_last: Bit,
}

#[derive(Default, LogicBlock)]
struct Walker {
    clk: Signal<In, Clock>,
    request: Signal<In, Request>,
    held: DFF<Request>,
    phase: DFF<Phase>,
}

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, held, phase);
        match self.phase.q.val() {
            Phase::Idle => self.phase.d.next = Phase::Busy,
            Phase::Busy => self.phase.d.next = Phase::Done,
            Phase::Done => self.phase.d.next = Phase::Idle,
        }
        self.held.d.next.row = self.held.q.val().row + 1;
        if self.phase.q.val() == Phase::Idle {
            self.held.d.next = self.request.val();
        }
    }
}

#[test]
fn fields_and_states_have_names() {
    let walker = Module::import("walker", Walker::default(), &Symbols::new()).documented("Walks a [`Request`].");
    let expected = "\
// Walks a `Request`.
module walker (
    input  wire clk,
    input  wire [3:0] request_row,
    input  wire request_is_last
);
    localparam [1:0] PHASE_IDLE = 2'd0;
    localparam [1:0] PHASE_BUSY = 2'd1;
    localparam [1:0] PHASE_DONE = 2'd2;

    reg  [3:0] held_row;
    reg  held_is_last;
    reg  [1:0] phase;

    always @(posedge clk) begin
        held_row <= held_row + 4'd1;
        if (phase == PHASE_IDLE) begin
            held_row <= request_row;
            held_is_last <= request_is_last;
        end
    end

    always @(posedge clk) begin
        case (phase)
            PHASE_IDLE: phase <= PHASE_BUSY;
            PHASE_BUSY: phase <= PHASE_DONE;
            default: phase <= PHASE_IDLE;
        endcase
    end

    wire unused = &{1'b0, held_is_last};
endmodule
";
    assert_eq!(export(walker).verilog, expected);
}

#[test]
fn a_memory_keeps_a_record_in_one_word() {
    let mut m = Module::new("ram");
    let (request, at) = (m.input("request", Layout::of::<Request>()), m.input("at", 2));
    let words = m.memory("words", request.layout(), 2);
    m.write(&words, Net::flag(true), &at, &request);
    m.reg("read", words.read(at));
    let text = export(m).verilog;
    assert!(text.contains("words[at] <= {request_is_last, request_row};"), "{text}");
    assert!(text.contains("{read_is_last, read_row} <= words[at];"), "{text}");
}

#[test]
fn parentheses_keep_the_shape_of_the_tree() {
    let [a, b, c] = ["a", "b", "c"].map(|name| Net::named(name, 1));
    let cases = [
        (&a - &b - &c, "a - b - c"),
        (&a - (&b - &c), "a - (b - c)"),
        ((&a | &b) & !&c, "(a | b) & ~c"),
        (!!&a & b.all(), "~(~a) & (&b)"),
        (a.equals(&b).equals(&c), "(a == b) == c"),
        (a.mux(&b, &c).mux(a.mux(&b, &c), a.mux(&b, &c)), "(a ? b : c) ? (a ? b : c) : a ? b : c"),
    ];
    cases.iter().for_each(|(net, text)| assert_eq!(net.to_string(), *text));
}
