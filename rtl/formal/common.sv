// The monitors that all proofs share. Each has `live`, which is clear in the cycle of reset.

`default_nettype none

// An assertion with a name, where Yosys takes no label: in a block that is generated more than once.
module lemma (input wire applies, claim);
    always @* if (applies) holds: assert (claim);
endmodule

// Counts of jobs have this many bits. A vector holds one for each of the tracker's queues.
`define JOB_BITS 5
`define OF_QUEUE(counts, queue) counts[(queue)*`JOB_BITS+:`JOB_BITS]

module counter #(parameter WIDTH = 1) (input wire clk, live, up, down, output reg [WIDTH-1:0] count);
    always @(posedge clk) count <= live ? count + up - down : 0;
endmodule

// For covers: which of `events` have happened since reset.
module sticky #(parameter WIDTH = 1) (
    input wire clk, live,
    input wire [WIDTH-1:0] events,
    output reg [WIDTH-1:0] happened
);
    always @(posedge clk) happened <= live ? happened | events : 0;
endmodule

// For bounded proofs: an engine is given one job or two, as soon as it takes them.
`define ONE_OR_TWO_JOBS \
    (* anyconst *) wire has_second; \
    reg [1:0] jobs_given = 0; \
    always @(posedge clk) jobs_given <= jobs_given + (live && jobs_valid && jobs_ready); \
    always @* assume (jobs_valid == (live && jobs_given <= has_second));

// For bounded proofs: transfers that can end within the bound, at any alignment and across the end of a burst's page.
`define SMALL_TRANSFERS \
    always @* begin \
        assume (jobs_data[`TRANSFER_COLUMNS] != 0 && jobs_data[`TRANSFER_COLUMNS] < 8); \
        assume (jobs_data[`TRANSFER_STRIPS] < 4); \
        assume (jobs_data[`TRANSFER_STRIP_ROWS] < 4 && jobs_data[`TRANSFER_LAST_STRIP_ROWS] < 4); \
        assume (jobs_data[`TRANSFER_ADDRESS] >> 4 == (`BUS_BYTES * 256 >> 4) - 1); \
        assume (jobs_data[`TRANSFER_ROW_STRIDE] < 4 && jobs_data[`TRANSFER_STRIP_STRIDE] < 4); \
    end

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
module reference_queue #(parameter WIDTH = 1) (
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
`define FIFO_VIEW(name, fifo, seen) `VIEW(name, fifo, seen, fifo.is_full)
`define UNCHECKED_FIFO_VIEW(name, fifo, seen) `VIEW(name, fifo, seen, fifo.has_words && fifo.head == fifo.tail)
`define VIEW(name, fifo, seen, full) \
    fifo_view #($bits(fifo.pop_data), $bits(fifo.head), seen) name ( \
        .live(live), .head(fifo.head), .tail(fifo.tail), .is_full(full), .has_words(fifo.has_words), \
        .showing(fifo.showing), .slots({fifo.pop_data, fifo.words}),

module fifo_view #(parameter WIDTH = 1, ADDRESS = 1, SEEN = WIDTH, WORDS = 1 << ADDRESS) (
    input wire live, is_full, has_words, showing,
    input wire [ADDRESS-1:0] head, tail,
    input wire [(WORDS+1)*WIDTH-1:0] slots,
    output wire [7:0] count,
    output reg [WORDS:0] filled,
    // The low bits of the word that has `place` others ahead of it.
    input wire [7:0] place,
    output reg [SEEN-1:0] word
);
    wire [ADDRESS-1:0] apart = tail - head;
    wire [ADDRESS:0] stored = {is_full, apart};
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

    always @* if (live) assert (stored <= (showing ? WORDS : 1) && has_words == (stored != 0));
endmodule
