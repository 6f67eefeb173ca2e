// The whole store engine keeps AXI's rules on AW and W, for any jobs that have a column and whatever the slave does.
//
// The two channels run apart, so each is compared with the burst splitter: its n-th burst has the same length on both.

`include "axi.sv"

module proof (input wire clk);
    `include "dut.svh"
    (* anyseq *) wire pick;

    `ADDRESS_CHANNEL(aw, m_axi_awid, m_axi_awaddr, m_axi_awlen, m_axi_awsize, m_axi_awburst, m_axi_awlock,
                     m_axi_awcache, m_axi_awprot, m_axi_awvalid, m_axi_awready)
    handshake #($bits({m_axi_wdata, m_axi_wstrb, m_axi_wlast})) beats (
        clk, live, m_axi_wvalid, m_axi_wready, {m_axi_wdata, m_axi_wstrb, m_axi_wlast}
    );

    wire splits = dut.splitter.bursts_valid && dut.splitter.bursts_ready;
    wire [$bits(m_axi_awlen)-1:0] length = dut.splitter.bursts_data[`BURST_LENGTH];
    wire sends = m_axi_wvalid && m_axi_wready;
    wire [7:0] aw_owed, aw_ahead, w_owed, w_ahead;
    wire aw_present, aw_is_next, w_present, w_is_next;
    wire [$bits(length)-1:0] aw_length, w_length;
    reference_queue #($bits(length)) addresses (
        .clk, .live, .push(splits), .data(length), .pick, .pop(m_axi_awvalid && m_axi_awready),
        .count(aw_owed), .present(aw_present), .ahead(aw_ahead), .is_next(aw_is_next), .word(aw_length)
    );
    reference_queue #($bits(length)) data (
        .clk, .live, .push(splits), .data(length), .pick, .pop(sends && m_axi_wlast),
        .count(w_owed), .present(w_present), .ahead(w_ahead), .is_next(w_is_next), .word(w_length)
    );

    // Beats of the present burst that have been sent.
    reg [$bits(length)-1:0] sent;
    always @(posedge clk) sent <= !live || (sends && m_axi_wlast) ? 0 : sent + sends;

    always @* if (live) begin
        assume (`HAS_COLUMNS(jobs_data));

        if (m_axi_awvalid) awlen_matches: assert (aw_owed != 0 && (!aw_is_next || m_axi_awlen == aw_length));
        if (m_axi_wvalid) wlast_matches: assert (w_owed != 0 && (!w_is_next || m_axi_wlast == (sent == w_length)));

        data_before_address: cover (sends && m_axi_wlast && sent != 0 && w_is_next && aw_is_next);
    end

`ifdef LEMMAS
    `ROWS_ARE_NOT_EMPTY

    // A row that waits for the splitter has its columns just above its address.
    localparam ROW = $bits(dut.later_rows.pop_data), ADDRESS = $bits(dut.splitter.first);
    wire [$bits({dut.later_rows.pop_data, dut.later_rows.words})-1:0] rows =
        {dut.later_rows.pop_data, dut.later_rows.words};
    wire [$bits(rows)/ROW-1:0] is_row;
    `FIFO_VIEW(row_view, dut.later_rows, 1) .place(8'd0), .filled(is_row));
    for (genvar n = 0; n < $bits(is_row); n = n + 1) begin : row
        always @* if (live && is_row[n]) assert (rows[n*ROW+ADDRESS+:`ROW_BITS] != 0);
    end

    wire [$bits({dut.addresses.pop_data, dut.addresses.words})-1:0] bursts =
        {dut.addresses.pop_data, dut.addresses.words};
    wire [$bits(bursts)/`BURST_BITS-1:0] is_burst;
    wire [7:0] aw_queued, w_queued;
    wire [`BURST_BITS-1:0] aw_burst, w_burst;
    // A burst has left its queue by the time that its last beat is offered.
    wire ending = m_axi_wvalid && m_axi_wlast;
    `FIFO_VIEW(aw_view, dut.addresses, `BURST_BITS)
        .count(aw_queued), .filled(is_burst), .place(aw_ahead), .word(aw_burst));
    `FIFO_VIEW(w_view, dut.beats, `BURST_BITS) .count(w_queued), .place(w_ahead - ending), .word(w_burst));

    for (genvar n = 0; n < $bits(is_burst); n = n + 1) begin : slot
        wire [`BURST_BITS-1:0] burst = bursts[n*`BURST_BITS+:`BURST_BITS];
        always @* if (live && is_burst[n]) begin
            assert (burst[`BURST_ADDRESS] % `BUS_BYTES == 0);
            assert (`PAGE_END(burst[`BURST_ADDRESS], burst[`BURST_LENGTH]) <= 4096);
        end
    end

    wire [$bits(sent)-1:0] packed_beats = ending ? 0 : sent + m_axi_wvalid;
    always @* if (live) begin
        assert (aw_owed == aw_queued && w_owed == w_queued + ending);
        assert (dut.packer.beat == packed_beats);
        if (aw_present) assert (aw_burst[`BURST_LENGTH] == aw_length);
        if (w_present && !(w_is_next && ending)) assert (w_burst[`BURST_LENGTH] == w_length);
    end
`endif
endmodule
