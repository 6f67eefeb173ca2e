//! Building and driving models, on small Verilog texts.

mod cache;
mod coverage;
mod hints;
mod ports;
mod sharing;
mod tools;
mod waveform;

use warpmesh_hdl::{Design, Direction, Port};

fn design(top: &str, verilog: &str, inputs: &[(&str, usize)], outputs: &[(&str, usize)]) -> Design {
    let port = |direction| move |&(name, width): &(&str, usize)| Port { name: name.to_owned(), direction, width };
    let ports = inputs.iter().map(port(Direction::In)).chain(outputs.iter().map(port(Direction::Out))).collect();
    let (probes, replicated, hints) = Default::default();
    Design { top: top.to_owned(), verilog: verilog.to_owned(), ports, probes, replicated, hints }
}

/// Three levels of modules around a sum that is reset and a history that is not.
fn counter() -> Design {
    let verilog = "
        module flop(input clk, input [31:0] d, output reg [31:0] q);
            always @(posedge clk) q <= d;
        endmodule
        module adder(input clk, input rst, input [7:0] step, output [31:0] total);
            wire [31:0] next = rst ? 0 : total + {24'd0, step};
            flop state(.clk(clk), .d(next), .q(total));
        endmodule
        module counter(input clk, input rst, input [7:0] step, output [31:0] count, output [31:0] ahead,
                       output reg [63:0] history);
            adder sum(.clk(clk), .rst(rst), .step(step), .total(count));
            assign ahead = count + {24'd0, step};
            always @(posedge clk) history <= {history[62:0], 1'b1};
        endmodule";
    design("counter", verilog, &[("clk", 1), ("rst", 1), ("step", 8)], &[("count", 32), ("ahead", 32), ("history", 64)])
}
