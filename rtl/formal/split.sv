// A Yosys `techmap` rule that gives each bit of a register a cell of its own.

module \$dff #(parameter WIDTH = 1, CLK_POLARITY = 1) (input CLK, input [WIDTH-1:0] D, output [WIDTH-1:0] Q);
    wire _TECHMAP_FAIL_ = WIDTH == 1;
    genvar n;
    for (n = 0; n < WIDTH; n = n + 1) begin : split
        \$dff #(.WIDTH(1), .CLK_POLARITY(CLK_POLARITY)) one (.CLK(CLK), .D(D[n]), .Q(Q[n]));
    end
endmodule
