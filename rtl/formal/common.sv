// The monitors that all proofs share. Each has `live`, which is clear in the cycle of reset.

`default_nettype none

// A state that must be reachable. It is written as an assertion that must fail, so that ABC can search for it.
`define COVER(name, goal) name: assert (!(goal))

// The handshake: once `valid` is set, it and `payload` hold until `ready`.
module handshake #(parameter WIDTH = 1) (
    input wire clk, live, valid, ready,
    input wire [WIDTH-1:0] payload
);
    reg was_live, waited;
    reg [WIDTH-1:0] offered;
    always @(posedge clk) {was_live, waited, offered} <= {live, live && valid && !ready, payload};

    always @* if (live) begin
        if (!was_live) quiet_after_reset: assert (!valid);
        if (waited) held: assert (valid && payload == offered);
    end
endmodule

// A perfect queue that remembers one of its words: the one that goes in with `pick`. The solver may pick any, so what
// is proved of that word holds for all.
module follower #(parameter WIDTH = 1) (
    input wire clk, live, push, pick, pop,
    input wire [WIDTH-1:0] data,
    output reg [7:0] count,
    // The word is in the queue, behind `ahead` others.
    output reg present,
    output reg [7:0] ahead,
    output reg [WIDTH-1:0] word,
    output wire is_next
);
    assign is_next = present && ahead == 0;

    always @(posedge clk) begin
        count <= count + push - pop;
        if (!present) {present, ahead, word} <= {push && pick, count - {7'd0, pop}, data};
        else if (pop) {present, ahead} <= {!is_next, ahead - 8'd1};
        if (!live) {count, present} <= 0;
    end

`ifdef LEMMAS
    always @* if (live && present) assert (ahead < count);
`endif
endmodule

// For lemmas: what one of the unit's FIFOs holds. Its slots are the RAM's words and then the register behind it.
`define FIFO_VIEW(name, fifo, seen) \
    fifo_view #($bits(fifo.pop_data), $bits(fifo.head) - 1, seen) name ( \
        .live(live), .head(fifo.head), .tail(fifo.tail), .showing(fifo.showing), .slots({fifo.pop_data, fifo.words}),

module fifo_view #(parameter WIDTH = 1, ADDRESS = 1, SEEN = WIDTH, WORDS = 1 << ADDRESS) (
    input wire live, showing,
    input wire [ADDRESS:0] head, tail,
    input wire [(WORDS+1)*WIDTH-1:0] slots,
    output wire [7:0] count,
    output reg [WORDS:0] filled,
    // The low bits of the word that has `place` others ahead of it.
    input wire [7:0] place,
    output reg [SEEN-1:0] word
);
    wire [ADDRESS:0] stored = tail - head;
    assign count = stored + showing;

    integer slot;
    reg [ADDRESS-1:0] age;
    always @* begin
        filled[WORDS] = showing;
        word = slots[WORDS*WIDTH+:SEEN];
        for (slot = 0; slot < WORDS; slot = slot + 1) begin
            age = slot - head;
            filled[slot] = age < stored;
            if (age + showing == place) word = slots[slot*WIDTH+:SEEN];
        end
    end

    always @* if (live) assert (stored <= (showing ? WORDS : 1));
endmodule
