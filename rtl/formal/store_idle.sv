// The store engine is at rest whenever each of its jobs has had its `done`.

module proof (input wire clk);
    `include "dut.svh"
    `define STORE dut
    `include "contracts.sv"
    `ONE_OR_TWO_JOBS
    `SMALL_TRANSFERS

    wire [2:0] had;
    sticky #(3) seen (clk, live, {store_jobs > 1, is_answered, scratchpad_write_valid}, had);

    always @* if (live) rest_after_two_jobs: cover (store_jobs == 0 && &had);
endmodule
