// `fifo` neither loses, duplicates nor reorders, whatever its inputs do.

module proof (input wire clk);
    `include "dut.svh"
    (* anyseq *) wire pick;

    wire [7:0] count, ahead;
    wire present, is_next;
    wire [$bits(pop_data)-1:0] word;
    reference_queue #($bits(word)) model (
        .clk, .live, .push(push_valid && push_ready), .data(push_data), .pick, .pop(pop_valid && pop_ready),
        .count, .present, .ahead, .is_next, .word
    );
    handshake #($bits(word)) pop (.clk, .live, .valid(pop_valid), .ready(pop_ready), .payload(pop_data));

    reg was_hidden;
    always @(posedge clk) was_hidden <= live && count != 0 && !pop_valid;

    always @* if (live) begin
        if (pop_valid) none_invented: assert (count != 0);
        if (pop_valid && is_next) in_order: assert (pop_data == word);
        if (was_hidden) none_lost: assert (pop_valid);
        if (count < `DEPTH) has_room: assert (push_ready);
        says_when_occupied: assert (occupied == (count != 0));

        leaving_when_full: cover (!push_ready && is_next && pop_ready);
    end

`ifdef LEMMAS
    wire [7:0] queued;
    wire [$bits(word)-1:0] stored;
    `FIFO_VIEW(view, dut, $bits(word)) .count(queued), .place(ahead), .word(stored));
    always @* if (live) assert (queued == count && (!present || stored == word));
`endif
endmodule
