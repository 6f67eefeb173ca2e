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

// A job has at least one column, so a row's last byte follows its first. Nor has it more than the memories have rows.
`define HAS_COLUMNS(job) (job[`TRANSFER_COLUMNS] != 0 && job[`TRANSFER_COLUMNS] >> `ROW_BITS == 0)
`define ROWS_ARE_NOT_EMPTY \
    wire [`TRANSFER_BITS-1:0] walked = dut.walker.job; \
    always @* if (live && dut.walker.active) assert (`HAS_COLUMNS(walked)); \
    always @* if (live && dut.splitter.active) begin \
        assert (dut.splitter.ends_row == (dut.splitter.first >> 12 == dut.splitter.last >> 12)); \
        if (dut.splitter.ends_row) assert (dut.splitter.first / `BUS_BYTES <= dut.splitter.last / `BUS_BYTES); \
    end
