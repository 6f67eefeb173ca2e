// `credit_fifo` neither loses, duplicates nor reorders, provided that each word had a credit reserved.

module proof (input wire clk);
    `include "dut.svh"
    (* anyseq *) wire pick;

    wire [7:0] count, ahead;
    wire present, is_next;
    wire [$bits(push_data)-1:0] followed;
    reference_queue #($bits(push_data)) model (
        .clk, .live, .push(push_valid), .data(push_data), .pick, .pop(pop_valid && pop_ready),
        .count, .present, .ahead, .is_next, .word(followed)
    );
    handshake #($bits(push_data)) pop (.clk, .live, .valid(pop_valid), .ready(pop_ready), .payload(pop_data));

    reg [7:0] in_flight;
    reg was_hidden;
    always @(posedge clk) begin
        in_flight <= live ? in_flight + reserve - push_valid : 0;
        was_hidden <= live && count != 0 && !pop_valid;
    end

    always @* if (live) begin
        if (reserve) assume (has_credit);
        if (push_valid) assume (in_flight != 0);

        if (pop_valid) none_invented: assert (count != 0);
        if (pop_valid && is_next) in_order: assert (pop_data == followed);
        if (was_hidden) none_lost: assert (pop_valid);
        says_when_idle: assert (idle == (count == 0 && in_flight == 0));

        leaving_when_full: cover (!has_credit && in_flight == 0 && is_next && pop_ready);
    end

`ifdef LEMMAS
    wire [7:0] queued;
    wire [$bits(push_data)-1:0] stored;
    `UNCHECKED_FIFO_VIEW(view, dut.queue, $bits(push_data)) .count(queued), .place(ahead), .word(stored));
    always @* if (live) begin
        assert (queued == count && (!present || stored == followed));
        assert (dut.reserved == {1'b0, count} + in_flight && dut.reserved <= $bits(dut.queue.words) / $bits(push_data));
    end
`endif
endmodule
