// All that the tracker's proof knows of its inside. This is part of the body of `tracker.sv`.
//
// A job is first in the scanner and then in its scoreboard. While two jobs conflict, the older one's entry is among the
// scanner's blockers from the time that it has passed the range in which they meet. Once the younger one has entered,
// that entry holds back a job that has not started, and that is not behind the younger one.

    localparam ENTRIES = $bits(dut.unfinished);
    wire [`QUEUE_COUNT-1:0] scanning = dut.scanner.holding << dut.scanner.job[`FOOTPRINT_QUEUE];
    // From whichever scoreboard has the job, and zero from the others.
    wor older_is_listed, younger_is_listed;
    wor [ENTRIES-1:0] older_entry;
    wire scans_older = older_present && !older_is_listed, scans_younger = younger_present && !younger_is_listed;

// A scoreboard is a ring, in which the running jobs come first. The entry `AT(n)` is `n` places after the oldest.
`define DEPTH(scoreboard) ($bits(scoreboard.entry.fills))
`define WRAP(twice) ((twice | twice >> DEPTH) & {DEPTH{1'b1}})
`define AT(n) `WRAP((oldest << n))
`define BEFORE(n) `WRAP(((oldest << n) - oldest))
// A job's entry, as one bit. It is noted when the job enters: solvers are lost if they must work it out each time.
`define PLACE(job, QUEUE, scoreboard) \
    reg [DEPTH-1:0] job``_noted; \
    wire [DEPTH-1:0] job``_at = job``_present ? job``_noted : 0; \
    always @(posedge clk) job``_noted <= scans_``job ? scoreboard.fill_pointer.passed : job``_at; \
    lemma job``_place (live, \
        job``_at == (job``_present && job``_queue == QUEUE && job``_ahead < listed ? `AT(job``_ahead) : 0)); \
    lemma job``_is_kept (live, $onehot0(job``_at) && !(job``_at & ~scoreboard.used));
// Its entries keep the first `ranges` of a footprint.
`define SCOREBOARD(name, QUEUE, scoreboard, first_entry, ranges) \
    if (1) begin : name \
        localparam DEPTH = `DEPTH(scoreboard); \
        wire [2*DEPTH-1:0] oldest = scoreboard.finish_pointer.at[DEPTH-1:0]; \
        wire [`JOB_BITS-1:0] listed = scoreboard.count, started = `OF_QUEUE(running, QUEUE); \
        `PLACE(older, QUEUE, scoreboard) \
        `PLACE(younger, QUEUE, scoreboard) \
        assign {older_is_listed, younger_is_listed} = {|older_at, |younger_at}; \
        assign older_entry = older_at << (first_entry); \
        lemma counts (live, scoreboard.count <= DEPTH && started <= listed && (QUEUE != `QUEUE_LOOP || started == 0) \
            && `OF_QUEUE(waiting, QUEUE) == listed - started + scanning[QUEUE]); \
        lemma pointers (live, $onehot(oldest) && scoreboard.finish_pointer.at == oldest \
            && scoreboard.start_pointer.at == `AT(started) && scoreboard.fill_pointer.at == `AT(listed)); \
        lemma flags (live, scoreboard.used == `BEFORE(listed) && scoreboard.started == `BEFORE(started)); \
        lemma is_free (live && scoreboard.can_start, started < listed && !scoreboard.blocked); \
        localparam HOLDS = $bits(scoreboard.hold.is_clear), PLACE_BITS = $bits(scoreboard.hold.waiter) / HOLDS; \
        wire is_held = |(older_entry[HOLDS-1:0] & ~scoreboard.hold.is_clear); \
        wor [PLACE_BITS-1:0] waiter; \
        for (genvar n = 0; n < HOLDS; n = n + 1) \
            assign waiter = older_entry[n] ? scoreboard.hold.waiter[n*PLACE_BITS+:PLACE_BITS] : 0; \
        lemma waiter_waits (live && is_held, |(1 << waiter & scoreboard.used & ~scoreboard.started)); \
        lemma remembers (live && conflict && younger_at, \
            is_held && (1 << waiter & (younger_at | `BEFORE(younger_ahead)))); \
        for (genvar n = 0; n < DEPTH; n = n + 1) begin : slot \
            if (ranges) lemma keeps_rows (live && older_at[n], \
                scoreboard.entry.rows[n*`FOOTPRINT_BITS+:2*ranges*ROW] == older[0+:2*ranges*ROW]); \
        end \
    end

    `SCOREBOARD(loads, `QUEUE_LOAD, dut.load_scoreboard, 0, 1)
    `SCOREBOARD(executes, `QUEUE_EXECUTE, dut.execute_scoreboard, `DEPTH(dut.load_scoreboard), 4)
    localparam FIRST_STORE = `DEPTH(dut.load_scoreboard) + `DEPTH(dut.execute_scoreboard);
    `SCOREBOARD(stores, `QUEUE_STORE, dut.store_scoreboard, FIRST_STORE, 2)
    `SCOREBOARD(loops, `QUEUE_LOOP, dut.loop_scoreboard, ENTRIES, 0)

    // The stores that have freed their rows are the oldest.
    if (1) begin : freed_stores
        localparam DEPTH = `DEPTH(dut.store_scoreboard);
        wire [2*DEPTH-1:0] oldest = dut.store_scoreboard.finish_pointer.at[DEPTH-1:0];
        lemma are_running (live, freed <= stores_running);
        lemma pointer (live, 1 << dut.next_to_free == `AT(freed));
        lemma flags (live, (dut.freed & dut.store_scoreboard.used) == `BEFORE(freed));
    end

// The payloads of the waiting jobs are in a FIFO.
`define PAYLOADS(name, QUEUE, fifo) \
    if (1) begin : name \
        wire [7:0] count, place = older_ahead - `OF_QUEUE(running, QUEUE); \
        wire payload; \
        `UNCHECKED_FIFO_VIEW(view, fifo, 1) .count(count), .place(place), .word(payload)); \
        lemma has_all (live, count == `OF_QUEUE(waiting, QUEUE)); \
        lemma keeps (live && older_present && older_queue == QUEUE && !older_has_started, payload == older_payload); \
    end

    `PAYLOADS(transfers_in, `QUEUE_LOAD, dut.load_queue)
    `PAYLOADS(products, `QUEUE_EXECUTE, dut.execute_queue)
    `PAYLOADS(transfers_out, `QUEUE_STORE, dut.store_queue)

    // The range that the scanner shows, and those that it has passed, in the order of `USES`.
    wire [7:0] phase = dut.scanner.phase;
    wire [3:0] shown = {phase == `PHASE_WRITES, phase == `PHASE_READSA, phase == `PHASE_READSB, phase == `PHASE_READSD};
    wire [3:0] passed = {phase > `PHASE_WRITES, phase > `PHASE_READSA, phase > `PHASE_READSB, phase > `PHASE_READSD};

`define IS_UNFINISHED(job) (job``_ahead < `OF_QUEUE(waiting, job``_queue) + `OF_QUEUE(running, job``_queue))

    always @* if (live) begin
        has_phase: assert (phase < `PHASE_COUNT);
        if (older_present) has_older: assert (`IS_UNFINISHED(older));
        if (younger_present) has_younger: assert (`IS_UNFINISHED(younger));
        if (older_present && younger_present)
            by_age: assert (!scans_older && (older_queue != younger_queue || older_ahead < younger_ahead));

        if (conflict) has_not_started: assert (!younger_has_started);
        if (scans_older) scanner_has_older: assert (dut.scanner.job == older);
        if (scans_younger) begin
            scanner_has_younger: assert (dut.scanner.job == younger);
            if (younger_uses & shown) shows_row: assert (`HAS_ROW(dut.scanner.row_first, dut.scanner.row_end));
        end
    end

    wire has_met = live && scans_younger && conflict && (passed & (clashes | {4{closes_loop}}));
    for (genvar n = 0; n < FIRST_STORE + `DEPTH(dut.store_scoreboard); n = n + 1) begin : entry
        lemma is_found (has_met && older_entry[n], dut.scanner.blockers[n]);
    end
