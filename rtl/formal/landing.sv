// `landing` neither loses, duplicates nor reorders, provided that each word that lands was booked while there was room.

module proof (input wire clk);
    `include "dut.svh"
    (* anyseq *) wire pick;

    wire [7:0] count, ahead;
    wire present, is_next;
    wire [$bits(word)-1:0] followed;
    follower #($bits(word)) model (
        .clk, .live, .push(land), .data(word), .pick, .pop(pop_valid && pop_ready),
        .count, .present, .ahead, .is_next, .word(followed)
    );
    handshake #($bits(word)) pop (.clk, .live, .valid(pop_valid), .ready(pop_ready), .payload(pop_data));

    reg [7:0] in_flight;
    reg was_hidden;
    always @(posedge clk) begin
        in_flight <= live ? in_flight + book - land : 0;
        was_hidden <= live && count != 0 && !pop_valid;
    end

    always @* if (live) begin
        if (book) assume (room);
        if (land) assume (in_flight != 0);

        if (pop_valid) none_invented: assert (count != 0);
        if (pop_valid && is_next) in_order: assert (pop_data == followed);
        if (was_hidden) none_lost: assert (pop_valid);
        says_when_idle: assert (idle == (count == 0 && in_flight == 0));

        leaving_when_full: cover (!room && in_flight == 0 && is_next && pop_ready);
    end

`ifdef LEMMAS
    wire [7:0] queued;
    wire [$bits(word)-1:0] stored;
    `TRUSTING_FIFO_VIEW(view, dut.queue, $bits(word)) .count(queued), .place(ahead), .word(stored));
    always @* if (live) begin
        assert (queued == count && (!present || stored == followed));
        assert (dut.booked == {1'b0, count} + in_flight && dut.booked <= $bits(dut.queue.words) / $bits(word));
    end
`endif
endmodule
