// What the tracker and the engines promise at their ports, which is all that the proof of BUSY knows of them.
//
// A wrapper defines `TRACKER`, `LOAD`, `EXECUTE` or `STORE` as that block's instance, and includes this file in its
// body. A block's own proof asserts its promises and assumes its needs. With `WHOLE_UNIT` it is the other way round.

`ifdef WHOLE_UNIT
`define PROMISE(name, claim) assume (claim)
`define NEED(name, claim) name: assert (claim)
`else
`define PROMISE(name, claim) name: assert (claim)
`define NEED(name, claim) assume (claim)
`endif

// Each running store frees its rows once, and no later than it ends.
`define FREES_ONCE(running, freed, frees, ends) (!(frees && freed == running) && !(ends && !frees && freed == 0))

`ifdef TRACKER
    // A bit for each queue. A loop's marker starts and ends in one cycle.
    wire [`QUEUE_COUNT-1:0] enters, offered, starts, ends, has_waiting, has_running;
    assign enters = (`TRACKER.jobs_valid && `TRACKER.jobs_ready) << `TRACKER.jobs_data[`FOOTPRINT_QUEUE];
`define QUEUE_PORTS(queue, valid, ready, done) \
    assign {offered[queue], starts[queue], ends[queue]} = {valid, valid && ready, done};
    `QUEUE_PORTS(`QUEUE_LOAD, `TRACKER.start_load_valid, `TRACKER.start_load_ready, `TRACKER.load_done)
    `QUEUE_PORTS(`QUEUE_EXECUTE, `TRACKER.start_execute_valid, `TRACKER.start_execute_ready, `TRACKER.execute_done)
    `QUEUE_PORTS(`QUEUE_STORE, `TRACKER.start_store_valid, `TRACKER.start_store_ready, `TRACKER.store_done)
    `QUEUE_PORTS(`QUEUE_LOOP, `TRACKER.loop_finished, 1'b1, `TRACKER.loop_finished)

    // A count for each queue.
    wire [`QUEUE_COUNT*`JOB_BITS-1:0] waiting, running;
    for (genvar q = 0; q < `QUEUE_COUNT; q = q + 1) begin : queue
        counter #(`JOB_BITS) entered (clk, live, enters[q], starts[q], `OF_QUEUE(waiting, q));
        counter #(`JOB_BITS) started (clk, live, starts[q], ends[q], `OF_QUEUE(running, q));
        assign {has_waiting[q], has_running[q]} = {|`OF_QUEUE(waiting, q), |`OF_QUEUE(running, q)};
    end

    wire [`JOB_BITS-1:0] freed, stores_running = `OF_QUEUE(running, `QUEUE_STORE);
    counter #(`JOB_BITS) freed_counter (clk, live, `TRACKER.store_frees, `TRACKER.store_done, freed);

    always @* if (live) begin
        `NEED(only_running_jobs_end, !(ends & ~has_running & ~(1 << `QUEUE_LOOP)));
        `NEED(rows_are_freed_once, `FREES_ONCE(stores_running, freed, `TRACKER.store_frees, `TRACKER.store_done));
        `PROMISE(only_waiting_jobs_start, !(offered & ~has_waiting));
        `PROMISE(says_when_holding, `TRACKER.holding == (waiting || running));
    end
`endif

// An engine counts a job from its start to its `done`. A write to the accumulator is in flight for some cycles more.
`define ENGINE(name, engine) \
    wire [`JOB_BITS-1:0] name``_jobs; \
    counter #(`JOB_BITS) name``_counter (clk, live, engine.jobs_valid && engine.jobs_ready, engine.done, name``_jobs);
`define SUMS_IN_FLIGHT(name, engine) \
    reg [`WRITE_LATENCY-2:0] name; \
    always @(posedge clk) name <= live ? {name, engine.accumulator_valid} : 0;

`ifdef LOAD
    `ENGINE(load, `LOAD)
    `SUMS_IN_FLIGHT(load_sums, `LOAD)
    reg [15:0] beats_owed;
    wire [8:0] beats_asked = m_axi_arvalid && m_axi_arready ? m_axi_arlen + 9'd1 : 9'd0;
    always @(posedge clk) beats_owed <= live ? beats_owed + beats_asked - (m_axi_rvalid && m_axi_rready) : 0;

    always @* if (live) begin
        if (m_axi_rvalid) assume (beats_owed != 0);
        if (load_jobs == 0) begin
            `PROMISE(load_is_not_done, !`LOAD.done);
            `PROMISE(load_writes_no_row, !`LOAD.scratchpad_valid && !`LOAD.accumulator_valid && !load_sums);
            `PROMISE(load_leaves_the_bus, !m_axi_arvalid && !beats_owed);
        end
    end
`endif

`ifdef EXECUTE
    `ENGINE(execute, `EXECUTE)
    `SUMS_IN_FLIGHT(execute_sums, `EXECUTE)

    always @* if (live && execute_jobs == 0) begin
        `PROMISE(execute_is_not_done, !`EXECUTE.done);
        `PROMISE(execute_writes_no_row, !`EXECUTE.scratchpad_valid && !`EXECUTE.accumulator_valid && !execute_sums);
        `PROMISE(execute_reads_no_row, !`EXECUTE.read_a_valid && !`EXECUTE.read_b_valid && !`EXECUTE.read_d_valid);
    end
`endif

`ifdef STORE
    `ENGINE(store, `STORE)
    // Bursts that have no answer yet, on each channel, and whether W has stopped within one.
    wire [7:0] addresses_sent, bursts_sent;
    wire is_answered = m_axi_bvalid && m_axi_bready, beat_moves = m_axi_wvalid && m_axi_wready;
    counter #(8) address_counter (clk, live, m_axi_awvalid && m_axi_awready, is_answered, addresses_sent);
    counter #(8) burst_counter (clk, live, beat_moves && m_axi_wlast, is_answered, bursts_sent);
    reg within_burst;
    always @(posedge clk) within_burst <= live && (beat_moves ? !m_axi_wlast : within_burst);
    wire writes_are_open = m_axi_awvalid || m_axi_wvalid || addresses_sent || bursts_sent || within_burst;
    wire [`JOB_BITS-1:0] store_freed;
    counter #(`JOB_BITS) store_freed_counter (clk, live, `STORE.frees, `STORE.done, store_freed);

    always @* if (live) begin
        `PROMISE(store_frees_its_rows_once, `FREES_ONCE(store_jobs, store_freed, `STORE.frees, `STORE.done));
        if (m_axi_bvalid) assume (addresses_sent != 0 && bursts_sent != 0);
        if (store_jobs == 0) begin
            `PROMISE(store_is_not_done, !`STORE.done);
            `PROMISE(store_touches_no_row,
                     !`STORE.scratchpad_read_valid && !`STORE.accumulator_read_valid && !`STORE.scratchpad_write_valid);
            `PROMISE(store_leaves_the_bus, !writes_are_open);
        end
    end
`endif
