// BUSY is 0 only when the whole unit is at rest, and it stays 0 until a command is accepted. So no work can be hidden
// anywhere: it would have to come out while BUSY is 0.
//
// The ways in, the command queue, the decoder, the accumulator and the wiring are real. The tracker and the engines are
// black boxes, and do whatever `contracts.sv` allows. So is the guard between the engines and the bus, and there is
// no soft reset.

module proof (input wire clk);
    `include "dut.svh"
    `define WHOLE_UNIT
    `define TRACKER dut.tracker
    `define LOAD dut.load
    `define EXECUTE dut.execute
    `define STORE dut.store
    `include "contracts.sv"

    wire [7:0] offset = dut.command_port.write_offset;
    wire is_written = dut.command_port.write_valid && dut.command_port.write_ready;
    wire accepts = (cmd_valid && cmd_ready) || (is_written && (offset == `INST || offset == `CISC));
    reg accepted, was_busy;
    always @(posedge clk) {accepted, was_busy} <= live ? {accepts, busy} : 0;

    wire reads_rows = dut.scratchpad.read_a_valid || dut.scratchpad.read_b_valid || dut.scratchpad.read_d_valid
        || dut.scratchpad.read_store_valid || dut.accumulator.read_store_valid;
    wire writes_rows = dut.scratchpad.write_execute_valid || dut.scratchpad.write_load_valid
        || dut.scratchpad.write_store_valid || dut.accumulator.write_execute_valid || dut.accumulator.write_load_valid
        || dut.accumulator.sum_valid;

    wire [1:0] had;
    sticky #(2) seen (clk, live, {beats_owed != 0, dut.accumulator.sum_valid}, had);

    always @* if (live) begin
        assume (!dut.guard.clears);
        if (!was_busy) rises_with_a_command: assert (busy == accepted);
        if (!busy) begin
            no_command_is_held: assert (!accepted && !dut.decoder.commands_valid && !dut.decoder.jobs_valid);
            no_job_is_held: assert (!waiting && !running && !load_jobs && !execute_jobs && !store_jobs);
            the_bus_is_at_rest: assert (!m_axi_arvalid && !beats_owed && !writes_are_open);
            the_rows_are_at_rest: assert (!reads_rows && !writes_rows);
            rest_after_work: cover (&had);
        end
    end

`ifdef LEMMAS
    always @* if (live) begin
        // A command stays at the head of its queue while it gives its jobs, and leaves after them.
        if (dut.decoder.dispatcher.age != 0) assert (dut.decoder.commands_valid && !dut.decoder.commands_ready);
        assert (load_jobs == `OF_QUEUE(running, `QUEUE_LOAD));
        assert (execute_jobs == `OF_QUEUE(running, `QUEUE_EXECUTE));
        assert (store_jobs == `OF_QUEUE(running, `QUEUE_STORE));
        assert (store_freed == freed);
    end
`endif
endmodule
