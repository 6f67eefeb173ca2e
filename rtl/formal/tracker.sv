// The hazard tracker starts no job until every older one that conflicts with it has ended. It starts each queue's jobs
// in order, each with its own payload, and keeps its contract.
//
// The solver chooses one local row and two jobs, so what is proved of those holds for all. They conflict if both use
// the row and one writes it; within one queue, only if the younger reads what the older writes, since an engine keeps
// the other orders itself. A store that has freed its rows uses none. A loop's marker conflicts with every older job.

`define HAS_ROW(first, end) (first <= row && row < end)
// Whether a job writes the row, and reads it as A, B and D.
`define USES(job) { \
    `HAS_ROW(job[`FOOTPRINT_WRITE_FIRST], job[`FOOTPRINT_WRITE_END]), \
    `HAS_ROW(job[`FOOTPRINT_A_FIRST], job[`FOOTPRINT_A_END]), \
    `HAS_ROW(job[`FOOTPRINT_B_FIRST], job[`FOOTPRINT_B_END]), \
    `HAS_ROW(job[`FOOTPRINT_D_FIRST], job[`FOOTPRINT_D_END])}
// The ranges that mean something in a queue's jobs.
`define RANGES(q) (q == `QUEUE_EXECUTE ? 4'b1111 : q == `QUEUE_STORE ? 4'b1100 : q == `QUEUE_LOAD ? 4'b1000 : 4'b0000)

// One job, from the cycle in which it is picked until it ends. `ahead` counts its queue's older unfinished jobs.
module watched_job (
    input wire clk, live, pick, ends,
    input wire [`JOB_BITS-1:0] waiting, running,
    output reg present,
    output reg [`JOB_BITS-1:0] ahead,
    output wire is_next, has_started
);
    assign is_next = present && ahead == running;
    assign has_started = present && ahead < running;

    always @(posedge clk) begin
        if (!present) {present, ahead} <= {pick, waiting + running - ends};
        else if (ends) {present, ahead} <= {ahead != 0, ahead - 1'd1};
        if (!live) present <= 0;
    end
endmodule

module proof (input wire clk);
    `include "dut.svh"
    `define TRACKER dut
    `include "contracts.sv"
    localparam ROW = `FOOTPRINT_BITS / 8;
    (* anyconst *) wire [ROW-1:0] row;
    (* anyseq *) wire pick;

    // Rows are numbered with this many bits.
    localparam [ROW-1:0] ROW_MASK = (1 << `ROW_BITS) - 1;
    localparam [`FOOTPRINT_BITS-1:0] MASK = {2'b11, {8{ROW_MASK}}};

// `uses` may be any of the ways in which the job uses the row, which spares the solver from finding them in each cycle.
`define WATCH(job, may_pick) \
    (* anyconst *) wire [`FOOTPRINT_BITS-1:0] job``_choice; \
    wire [`FOOTPRINT_BITS-1:0] job = job``_choice & MASK; \
    wire [1:0] job``_queue = job[`FOOTPRINT_QUEUE]; \
    (* anyconst *) wire [3:0] job``_uses; \
    always @* assume (!(job``_uses & ~(`USES(job) & `RANGES(job``_queue)))); \
    wire job``_present, job``_is_next, job``_has_started; \
    wire [`JOB_BITS-1:0] job``_ahead; \
    watched_job job``_watch ( \
        clk, live, pick && enters && may_pick && jobs_data == job, ends[job``_queue], `OF_QUEUE(waiting, job``_queue), \
        `OF_QUEUE(running, job``_queue), job``_present, job``_ahead, job``_is_next, job``_has_started \
    );
    `WATCH(older, !younger_present)
    `WATCH(younger, older_present)

    // For each of the younger job's ranges, whether it meets the older job there.
    wire [3:0] clashes = younger_uses & {older_uses != 0 && older_queue != younger_queue, {3{older_uses[3]}}};
    wire closes_loop = younger_queue == `QUEUE_LOOP && older_queue != `QUEUE_LOOP;
    wire older_is_freed = older_queue == `QUEUE_STORE && older_ahead < freed;
    wire conflict = older_present && younger_present && (clashes && !older_is_freed || closes_loop);

    // The lowest bit of a payload stands for the rest.
    reg older_payload;
    always @(posedge clk) if (!older_present) older_payload <= enters[`QUEUE_EXECUTE] ? product[0] : transfer[0];
    wire [`QUEUE_COUNT-1:0] payloads = start_load_data[0] << `QUEUE_LOAD | start_execute_data[0] << `QUEUE_EXECUTE
        | start_store_data[0] << `QUEUE_STORE | older_payload << `QUEUE_LOOP;

    // This is judged a cycle late, so that the solver meets it with all the lemmas of its own cycle in hand.
    reg ran_together;
    always @(posedge clk)
        ran_together <= live && conflict && (younger_has_started || (younger_is_next && offered[younger_queue]));

    wire had_to_wait;
    sticky seen (clk, live, conflict && younger_is_next && store_blocked, had_to_wait);

    always @* if (live) begin
        conflicts_wait: assert (!ran_together);
        if (older_is_next && offered[older_queue]) starts_in_order: assert (payloads[older_queue] == older_payload);

        start_after_conflict: cover (had_to_wait && younger_has_started && younger_queue == `QUEUE_STORE);
        all_engines_at_once: cover (younger_has_started && load_running && execute_running && store_running);
    end

`ifdef LEMMAS
    `include "tracker_lemmas.sv"
`endif
endmodule
