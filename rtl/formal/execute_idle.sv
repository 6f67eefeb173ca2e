// The execute engine is at rest whenever each of its jobs has had its `done`.

module proof (input wire clk);
    `include "dut.svh"
    `define EXECUTE dut
    `include "contracts.sv"
    `ONE_OR_TWO_JOBS

    wire [3:0] had;
    sticky #(4) seen (clk, live, {read_b_valid, read_d_valid, scratchpad_valid, accumulator_valid}, had);

    always @* if (live) begin
        // Products that can end within the bound.
        assume (jobs_data[`PRODUCT_I] < 4 && jobs_data[`PRODUCT_J] < 4 && jobs_data[`PRODUCT_K] < 4);
        assume (jobs_data[`PRODUCT_A_ROWS] <= `DIM && jobs_data[`PRODUCT_B_ROWS] <= `DIM);
        assume (jobs_data[`PRODUCT_C_ROWS] <= `DIM && jobs_data[`PRODUCT_D_ROWS] <= `DIM);
        rest_after_two_jobs: cover (execute_jobs == 0 && &had);
    end
endmodule
