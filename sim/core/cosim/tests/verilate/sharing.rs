//! Replicated modules.

use warpmesh_cosim::Builder;
use warpmesh_hdl::Replicated;

use crate::design;

const CELLS: usize = 32;
const ROUNDS: usize = 24;

#[test]
fn replicated_modules_keep_their_own_state() {
    let round = |i| format!("wire [31:0] x{} = (x{i} ^ (x{i} >> {})) * 32'd{};\n", i + 1, i + 1, 2 * i + 3);
    let link = |i| format!("wire [31:0] y{next}; stage s{i}(.clk(clk), .x0(y{i}), .y(y{next}));\n", next = i + 1);
    let (rounds, links): (String, String) = ((0..ROUNDS).map(round).collect(), (0..CELLS).map(link).collect());
    let verilog = format!(
        "module stage(input clk, input [31:0] x0, output reg [31:0] y);
             {rounds} always @(posedge clk) y <= x{ROUNDS};
         endmodule
         module chain(input clk, input [31:0] y0, output [31:0] y); {links} assign y = y{CELLS}; endmodule"
    );
    let mut chain = design("chain", &verilog, &[("clk", 1), ("y0", 32)], &[("y", 32)]);
    chain.replicated.push(Replicated { module: "stage".to_owned(), inputs: vec!["x0".to_owned()] });
    let mut sim = Builder::default().build(&chain).unwrap().start().unwrap();

    let stage = |x: u32| (0..ROUNDS as u32).fold(x, |x, i| (x ^ x >> (i + 1)).wrapping_mul(2 * i + 3));
    let outputs: Vec<_> = (1..2 * CELLS as u64).map(|input| sim.set("y0", input).tick().get("y") as u32).collect();
    let expected: Vec<_> = (1..=CELLS as u32).map(|input| (0..CELLS).fold(input, |x, _| stage(x))).collect();
    assert_eq!(outputs[CELLS - 1..], expected);
}
