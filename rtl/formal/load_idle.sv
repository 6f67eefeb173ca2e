// The load engine is at rest whenever each of its jobs has had its `done`.

module proof (input wire clk);
    `include "dut.svh"
    `define LOAD dut
    `include "contracts.sv"
    `ONE_OR_TWO_JOBS
    `SMALL_TRANSFERS

    wire [2:0] had;
    sticky #(3) seen (clk, live, {load_jobs > 1, beats_owed > 1, accumulator_valid}, had);

    always @* if (live) rest_after_two_jobs: cover (load_jobs == 0 && &had);
endmodule
