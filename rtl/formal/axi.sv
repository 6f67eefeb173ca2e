// What the proofs of the load and store engines share.

// AXI4's rules for an address channel, and the unit's promise of INCR bursts of whole, aligned beats.
`define ADDRESS_CHANNEL(name, id, addr, len, size, burst, lock, cache, prot, valid, ready) \
    handshake #($bits({id, addr, len, size, burst, lock, cache, prot})) name ( \
        clk, live, valid, ready, {id, addr, len, size, burst, lock, cache, prot} \
    ); \
    always @* if (live && valid) begin \
        whole_beats: assert (burst == 2'b01 && 1 << size == `BUS_BYTES && addr % `BUS_BYTES == 0); \
        within_4_kib: assert (`PAGE_END(addr, len) <= 4096); \
    end

// Where a burst ends, in bytes from the start of the 4 KiB page in which it begins.
`define PAGE_END(address, length) ((address & 4095) + (length + 1) * `BUS_BYTES)

// The path from `jobs` to the burst splitter. A job has at least one column, so a row's last byte follows its first.
`define ROWS_ARE_NOT_EMPTY \
    wire [`TRANSFER_BITS-1:0] walked = dut.burst_rows.job; \
    wire [$bits({dut.burst_jobs.pop_data, dut.burst_jobs.words})-1:0] queued = \
        {dut.burst_jobs.pop_data, dut.burst_jobs.words}; \
    wire [$bits(queued)/`TRANSFER_BITS-1:0] is_queued; \
    `FIFO_VIEW(jobs, dut.burst_jobs, 1) .place(8'd0), .filled(is_queued)); \
    transfers_have_columns #($bits(is_queued) + 1) rows (live, {dut.burst_rows.active, is_queued}, {walked, queued}); \
    always @* if (live && dut.splitter.active) begin \
        assert (dut.splitter.ends_row == (dut.splitter.first >> 12 == dut.splitter.last >> 12)); \
        if (dut.splitter.ends_row) assert (dut.splitter.first / `BUS_BYTES <= dut.splitter.last / `BUS_BYTES); \
    end

module transfers_have_columns #(parameter COUNT = 1) (
    input wire live,
    input wire [COUNT-1:0] filled,
    input wire [COUNT*`TRANSFER_BITS-1:0] transfers
);
    for (genvar n = 0; n < COUNT; n = n + 1) begin : slot
        wire [`TRANSFER_BITS-1:0] transfer = transfers[n*`TRANSFER_BITS+:`TRANSFER_BITS];
        always @* if (live && filled[n]) assert (transfer[`TRANSFER_COLUMNS] != 0);
    end
endmodule
