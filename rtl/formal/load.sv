// The whole load engine keeps AXI's rules on AR, for any jobs that have a column and whatever the slave does.

`include "axi.sv"

module proof (input wire clk);
    `include "dut.svh"

    `ADDRESS_CHANNEL(ar, m_axi_arid, m_axi_araddr, m_axi_arlen, m_axi_arsize, m_axi_arburst, m_axi_arlock,
                     m_axi_arcache, m_axi_arprot, m_axi_arvalid, m_axi_arready)

    reg reached_page_end;
    always @(posedge clk)
        reached_page_end <= live && m_axi_arvalid && m_axi_arready && `PAGE_END(m_axi_araddr, m_axi_arlen) == 4096;

    always @* if (live) begin
        assume (`HAS_COLUMNS(jobs_data));
        burst_after_page_end: cover (reached_page_end && m_axi_arvalid && m_axi_arlen != 0 && !m_axi_arready);
    end

`ifdef LEMMAS
    `ROWS_ARE_NOT_EMPTY
`endif
endmodule
