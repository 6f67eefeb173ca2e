// The warpmesh matrix unit. Generated from rust-hdl by `warpmesh verilog`: do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0
// dim = 8
// element = "fp32"
// scratchpad_kib = 64
// accumulator_kib = 16
// pe_stages = 4
// axi_bytes = 32
// axi_burst_beats = 256
// axi_cache = 2
// axi_prot = 0
// axi_address_bits = 32
// axi_address_high = 0
// load_jobs = 8
// execute_jobs = 0
// store_jobs = 4
// cisc = "v1"
// cisc_tile = [8, 8, 8]
// dma_slices = 1
// smem_slices = 1
// output_stationary = false
// transposes = true
// compute_to_scratchpad = true
// load_scale = true
// store_scale = true
// full_width_store = true
// pooling = false
// counters = false
// convolution = false
// normalization = false
// column_scale = false

// Serves one read and one write at a time, and merges the host's writes behind the cores'. No output depends on an
// input of the same cycle.
//
// An address names the word that holds it, and the strobes name the bytes to write. A write is answered once the unit
// has taken it, so a read that follows the answer sees its effect. Part of a CISC word means nothing, and is answered
// with SLVERR. A write to RESET waits for nothing, not even the cores.
module warpmesh_host_port (
    input  wire clk,
    input  wire rst,
    input  wire [7:0] axil_awaddr,
    input  wire [2:0] axil_awprot,
    input  wire axil_awvalid,
    output wire axil_awready,
    input  wire [31:0] axil_wdata,
    input  wire [3:0] axil_wstrb,
    input  wire axil_wvalid,
    output wire axil_wready,
    output wire [1:0] axil_bresp,
    output wire axil_bvalid,
    input  wire axil_bready,
    input  wire [7:0] axil_araddr,
    input  wire [2:0] axil_arprot,
    input  wire axil_arvalid,
    output wire axil_arready,
    output wire [31:0] axil_rdata,
    output wire [1:0] axil_rresp,
    output wire axil_rvalid,
    input  wire axil_rready,
    input  wire cores_valid,
    output wire cores_ready,
    input  wire [7:0] cores_offset,
    input  wire [31:0] cores_data,
    output wire write_valid,
    input  wire write_ready,
    output reg  [7:0] write_offset,
    output reg  [31:0] write_data,
    output reg  [3:0] skipped_bytes,
    output wire read_valid,
    output wire [7:0] read_offset,
    input  wire [31:0] read_data,
    output wire resets
);
    localparam [7:0] HOST_REGISTER_RESET = 8'd76;
    localparam [7:0] REGISTER_INST = 8'd0;
    localparam [7:0] REGISTER_CISC = 8'd48;
    localparam [7:0] REGISTER_INTERRUPTS = 8'd68;
    localparam RESET_ACTIVE_LSB = 0;

    wire has_write;
    reg  acts;
    wire is_reset;
    reg  [7:0] offset;
    reg  has_offset;
    reg  [31:0] data;
    reg  [3:0] strobe;
    reg  has_data;
    reg  write_answered;
    reg  write_refused;
    reg  read_answered;

    assign axil_awready = ~has_offset;
    assign axil_wready = ~has_data;
    assign axil_bresp = {1'd0, write_refused} << 2'd1;
    assign axil_bvalid = write_answered;
    assign axil_arready = ~read_answered;
    assign axil_rdata = read_data;
    assign axil_rresp = 2'd0;
    assign axil_rvalid = read_answered;
    assign cores_ready = write_ready;
    assign write_valid = cores_valid || (has_write && acts);

    always @(*) begin
        write_offset = cores_offset;
        if (has_write && ~cores_valid) begin
            write_offset = offset;
        end
    end

    always @(*) begin
        write_data = cores_data;
        if (has_write && ~cores_valid) begin
            write_data = data;
        end
    end

    always @(*) begin
        skipped_bytes = 4'd0;
        if (has_write && ~cores_valid) begin
            skipped_bytes = ~strobe;
        end
    end

    assign read_valid = axil_arvalid && axil_arready;
    assign read_offset = {2'd0, axil_araddr[7:2]} << 8'd2;
    assign resets = has_write && is_reset && strobe[0] && data[RESET_ACTIVE_LSB];
    assign has_write = has_offset && has_data && ~write_answered;

    always @(*) begin
        case (offset)
            REGISTER_INST: acts = strobe[3];
            REGISTER_INTERRUPTS: acts = strobe[0];
            REGISTER_CISC: acts = &strobe;
            default: acts = |strobe;
        endcase
    end

    assign is_reset = offset == HOST_REGISTER_RESET;

    always @(posedge clk) begin
        if (axil_awvalid && axil_awready) begin
            offset <= {2'd0, axil_awaddr[7:2]} << 8'd2;
        end
    end

    always @(posedge clk) begin
        if (axil_awvalid && axil_awready) begin
            has_offset <= 1'd1;
        end
        if (has_write && (is_reset || (~cores_valid && (write_ready || ~acts)))) begin
            has_offset <= 1'd0;
        end
        if (rst) begin
            has_offset <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (axil_wvalid && axil_wready) begin
            data <= axil_wdata;
        end
    end

    always @(posedge clk) begin
        if (axil_wvalid && axil_wready) begin
            strobe <= axil_wstrb;
        end
    end

    always @(posedge clk) begin
        if (axil_wvalid && axil_wready) begin
            has_data <= 1'd1;
        end
        if (has_write && (is_reset || (~cores_valid && (write_ready || ~acts)))) begin
            has_data <= 1'd0;
        end
        if (rst) begin
            has_data <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (has_write && (is_reset || (~cores_valid && (write_ready || ~acts)))) begin
            write_answered <= 1'd1;
        end
        if (axil_bvalid && axil_bready) begin
            write_answered <= 1'd0;
        end
        if (rst) begin
            write_answered <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (has_write && (is_reset || (~cores_valid && (write_ready || ~acts)))) begin
            write_refused <= offset == REGISTER_CISC && (|strobe) && ~acts;
        end
        if (rst) begin
            write_refused <= 1'd0;
        end
    end

    always @(posedge clk) begin
        read_answered <= read_valid || (axil_rvalid && ~axil_rready);
        if (rst) begin
            read_answered <= 1'd0;
        end
    end

    wire unused = &{1'b0, axil_awaddr[1:0], axil_awprot, axil_araddr[1:0], axil_arprot};
endmodule

// One read port: a multiplexer with a register behind it.
module warpmesh_status_reader (
    input  wire clk,
    input  wire rst,
    input  wire port_valid,
    input  wire [7:0] port_offset,
    output wire [31:0] port_data,
    input  wire [31:0] values_busy,
    input  wire [31:0] values_occupancy,
    input  wire [31:0] values_status,
    input  wire [31:0] values_error,
    input  wire [31:0] values_error_index,
    input  wire [31:0] values_identity,
    input  wire [31:0] otherwise
);
    localparam [7:0] REGISTER_BUSY = 8'd32;
    localparam [7:0] REGISTER_OCCUPANCY = 8'd40;
    localparam [7:0] REGISTER_STATUS = 8'd52;
    localparam [7:0] REGISTER_ERROR = 8'd56;
    localparam [7:0] REGISTER_ERROR_INDEX = 8'd60;
    localparam [7:0] REGISTER_IDENTITY = 8'd64;

    reg  [31:0] answer;

    assign port_data = answer;

    always @(posedge clk) begin
        if (rst) begin
            answer <= 32'd0;
        end else if (port_valid) begin
            case (port_offset)
                REGISTER_BUSY: answer <= values_busy;
                REGISTER_OCCUPANCY: answer <= values_occupancy;
                REGISTER_STATUS: answer <= values_status;
                REGISTER_ERROR: answer <= values_error;
                REGISTER_ERROR_INDEX: answer <= values_error_index;
                REGISTER_IDENTITY: answer <= values_identity;
                default: answer <= otherwise;
            endcase
        end
    end
endmodule

// Keeps OCCUPANCY, the first error and the interrupt, and answers the cores' and the host's reads, which never wait
// and take one cycle. `irq` is a register, so it follows its conditions by a cycle.
//
// A soft reset `clears` OCCUPANCY and the error, but not INTERRUPTS or ERROR_ADDRESS, nor a read that is under way.
module warpmesh_status (
    input  wire clk,
    input  wire rst,
    input  wire clears,
    input  wire is_resetting,
    input  wire cores_read_valid,
    input  wire [7:0] cores_read_offset,
    output wire [31:0] cores_read_data,
    input  wire host_read_valid,
    input  wire [7:0] host_read_offset,
    output wire [31:0] host_read_data,
    input  wire write_valid,
    input  wire [7:0] write_offset,
    input  wire [31:0] write_data,
    input  wire busy,
    input  wire [31:0] queues,
    input  wire [31:0] free,
    input  wire loop_pending,
    input  wire loop_queued,
    input  wire loop_finished,
    input  wire [7:0] refusal_cause,
    input  wire [6:0] refusal_number,
    input  wire [31:0] refusal_index,
    input  wire load_failed,
    input  wire [31:0] load_address,
    input  wire store_failed,
    input  wire [31:0] store_address,
    output wire error,
    output wire irq,
    output wire [7:0] occupancy
);
    localparam [31:0] ERROR_CAUSE_LSB = 32'd0;
    localparam [31:0] ERROR_OPCODE_LSB = 32'd8;
    localparam [7:0] HOST_REGISTER_FREE = 8'd72;
    localparam [7:0] HOST_REGISTER_RESET = 8'd76;
    localparam [7:0] HOST_REGISTER_ERROR_ADDRESS = 8'd80;
    localparam [7:0] HOST_REGISTER_MAGIC = 8'd84;
    localparam [7:0] HOST_REGISTER_VERSION = 8'd88;
    localparam [31:0] IDENTITY = 32'h3e4643;
    localparam INTERRUPTS_DONE_LSB = 0;
    localparam INTERRUPTS_ERROR_LSB = 1;
    localparam [31:0] MAGIC = 32'h574d5348;
    localparam [7:0] REGISTER_ERROR = 8'd56;
    localparam [7:0] REGISTER_INTERRUPTS = 8'd68;
    localparam [31:0] VERSION = 32'h10000;
    localparam [7:0] VIOLATION_BUS_READ = 8'd32;
    localparam [7:0] VIOLATION_BUS_WRITE = 8'd33;

    reg  [31:0] values_busy;
    reg  [31:0] values_occupancy;
    reg  [31:0] values_status;
    reg  [31:0] values_error;
    reg  [31:0] values_error_index;
    reg  [31:0] values_identity;
    reg  [31:0] host_value;
    wire [31:0] reader_0_port_data;
    wire [31:0] reader_1_port_data;
    reg  [7:0] loops;
    reg  [7:0] cause;
    reg  [6:0] number;
    reg  [31:0] index;
    reg  [31:0] address;
    reg  signals_done;
    reg  signals_error;
    reg  raised;

    assign cores_read_data = reader_0_port_data;
    assign host_read_data = reader_1_port_data;
    assign error = |cause;
    assign irq = raised;
    assign occupancy = loops + {7'd0, loop_pending};

    always @(*) begin
        values_busy = {31'd0, busy};
        values_occupancy = {24'd0, occupancy};
        values_status = queues;
        values_error = ({24'd0, cause} << ERROR_CAUSE_LSB) | ({25'd0, number} << ERROR_OPCODE_LSB);
        values_error_index = index;
        values_identity = IDENTITY;
    end

    always @(*) begin
        host_value = 32'd0;
        case (host_read_offset)
            HOST_REGISTER_FREE: begin
                if (~is_resetting) begin
                    host_value = free;
                end
            end
            HOST_REGISTER_RESET: host_value = {31'd0, is_resetting};
            HOST_REGISTER_ERROR_ADDRESS: host_value = address;
            HOST_REGISTER_MAGIC: host_value = MAGIC;
            HOST_REGISTER_VERSION: host_value = VERSION;
            default: ;
        endcase
    end

    always @(posedge clk) begin
        if (loop_queued && ~loop_finished) begin
            loops <= loops + 8'd1;
        end else if (loop_finished && ~loop_queued) begin
            loops <= loops - 8'd1;
        end
        if (rst || clears) begin
            loops <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (~error || (write_valid && write_offset == REGISTER_ERROR)) begin
            cause <= 8'd0;
            if (|refusal_cause) begin
                cause <= refusal_cause;
            end else if (load_failed) begin
                cause <= VIOLATION_BUS_READ;
            end else if (store_failed) begin
                cause <= VIOLATION_BUS_WRITE;
            end
        end
        if (rst || clears) begin
            cause <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (~error || (write_valid && write_offset == REGISTER_ERROR)) begin
            number <= 7'd0;
            if (|refusal_cause) begin
                number <= refusal_number;
            end
        end
        if (rst || clears) begin
            number <= 7'd0;
        end
    end

    always @(posedge clk) begin
        if (~error || (write_valid && write_offset == REGISTER_ERROR)) begin
            index <= 32'd0;
            if (|refusal_cause) begin
                index <= refusal_index;
            end
        end
        if (rst || clears) begin
            index <= 32'd0;
        end
    end

    always @(posedge clk) begin
        if (~error || (write_valid && write_offset == REGISTER_ERROR)) begin
            if (|refusal_cause) begin
            end else if (load_failed) begin
                address <= load_address;
            end else if (store_failed) begin
                address <= store_address;
            end
        end
        if (rst) begin
            address <= 32'd0;
        end
    end

    always @(posedge clk) begin
        if (write_valid && write_offset == REGISTER_INTERRUPTS) begin
            signals_done <= write_data[INTERRUPTS_DONE_LSB];
        end
        if (rst) begin
            signals_done <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (write_valid && write_offset == REGISTER_INTERRUPTS) begin
            signals_error <= write_data[INTERRUPTS_ERROR_LSB];
        end
        if (rst) begin
            signals_error <= 1'd0;
        end
    end

    always @(posedge clk) begin
        raised <= (signals_done && ~busy) || (signals_error && error);
        if (rst) begin
            raised <= 1'd0;
        end
    end

    wire unused = &{1'b0, write_data[31:2]};

    warpmesh_status_reader reader_0 (
        .clk(clk),
        .rst(rst),
        .port_valid(cores_read_valid),
        .port_offset(cores_read_offset),
        .port_data(reader_0_port_data),
        .values_busy(values_busy),
        .values_occupancy(values_occupancy),
        .values_status(values_status),
        .values_error(values_error),
        .values_error_index(values_error_index),
        .values_identity(values_identity),
        .otherwise(32'd0)
    );

    warpmesh_status_reader reader_1 (
        .clk(clk),
        .rst(rst),
        .port_valid(host_read_valid),
        .port_offset(host_read_offset),
        .port_data(reader_1_port_data),
        .values_busy(values_busy),
        .values_occupancy(values_occupancy),
        .values_status(values_status),
        .values_error(values_error),
        .values_error_index(values_error_index),
        .values_identity(values_identity),
        .otherwise(host_value)
    );
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_read_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [9:0] tail;
    reg  [9:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [31:0] words [0:1023];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 10'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 10'd0;
        end else if (pushes) begin
            tail <= tail + 10'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 10'd0;
        end else if (fetches) begin
            head <= head + 10'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 10'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// Passes on `valid` and `ready` of AR, AW and W within the cycle, and follows the bursts that are in flight.
//
// After `stop`, no new burst is offered, but every one that has been offered on any channel runs to its end. Once all
// are answered, `clears` resets the engines and all before them. `is_stopping` lasts until that is over, which is for
// as long as the memory takes: AXI has no way to call a burst back.
//
// `read_address` is that of the burst whose beat moved in the cycle before. `sees_*` are copies of the bus's signals.
module warpmesh_guard (
    input  wire clk,
    input  wire rst,
    input  wire stop,
    input  wire [31:0] sees_araddr,
    input  wire sees_wlast,
    input  wire sees_rvalid,
    input  wire sees_rready,
    input  wire sees_rlast,
    input  wire sees_bvalid,
    input  wire sees_bready,
    input  wire dma_arvalid,
    input  wire m_axi_arready,
    output wire m_axi_arvalid,
    output wire dma_arready,
    output wire [31:0] read_address,
    input  wire dma_awvalid,
    input  wire m_axi_awready,
    output wire m_axi_awvalid,
    output wire dma_awready,
    input  wire dma_wvalid,
    input  wire m_axi_wready,
    output wire m_axi_wvalid,
    output wire dma_wready,
    output wire is_stopping,
    output wire clears
);
    reg  stopping;
    wire reads_push_ready;
    wire reads_pop_valid;
    wire [31:0] reads_pop_data;
    wire reads_occupied;
    reg  ar_is_open;
    wire ar_passes;
    reg  read_ended;
    wire aw_starts;
    wire w_starts;
    reg  [9:0] lead;
    reg  aw_is_open;
    wire aw_passes;
    reg  w_is_open;
    wire w_passes;
    reg  [9:0] unanswered;
    wire is_quiet;
    reg  clearing;
    reg  [1:0] cycles;
    wire ends;

    always @(posedge clk) begin
        if (rst) begin
            stopping <= 1'd0;
        end else if (stop | ends) begin
            stopping <= stop;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            ar_is_open <= 1'd0;
        end else if (m_axi_arvalid) begin
            ar_is_open <= ~(m_axi_arready & 1'd1);
        end
    end

    assign ar_passes = ar_is_open | (~stopping & reads_push_ready);
    assign m_axi_arvalid = dma_arvalid & ar_passes;
    assign dma_arready = m_axi_arready & ar_passes;

    always @(posedge clk) begin
        if (rst) begin
            read_ended <= 1'd0;
        end else begin
            read_ended <= sees_rvalid & sees_rready & sees_rlast;
        end
    end

    assign read_address = reads_pop_data;
    assign aw_starts = m_axi_awvalid & ~aw_is_open;
    assign w_starts = m_axi_wvalid & ~w_is_open;

    always @(posedge clk) begin
        if (rst) begin
            lead <= 10'd0;
        end else if (aw_starts ^ w_starts) begin
            lead <= lead + (aw_starts ? 10'd1 : ~10'd0);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            aw_is_open <= 1'd0;
        end else if (m_axi_awvalid) begin
            aw_is_open <= ~(m_axi_awready & 1'd1);
        end
    end

    assign aw_passes = aw_is_open | (~stopping | lead[9]);
    assign m_axi_awvalid = dma_awvalid & aw_passes;
    assign dma_awready = m_axi_awready & aw_passes;

    always @(posedge clk) begin
        if (rst) begin
            w_is_open <= 1'd0;
        end else if (m_axi_wvalid) begin
            w_is_open <= ~(m_axi_wready & sees_wlast);
        end
    end

    assign w_passes = w_is_open | (~stopping | ((|lead) & ~lead[9]));
    assign m_axi_wvalid = dma_wvalid & w_passes;
    assign dma_wready = m_axi_wready & w_passes;

    always @(posedge clk) begin
        if (rst) begin
            unanswered <= 10'd0;
        end else if (aw_starts ^ (sees_bvalid & sees_bready)) begin
            unanswered <= unanswered + (aw_starts ? 10'd1 : ~10'd0);
        end
    end

    assign is_quiet = ~(reads_occupied | (|lead) | (|unanswered));

    always @(posedge clk) begin
        if (rst) begin
            clearing <= 1'd0;
        end else begin
            clearing <= stopping & is_quiet & ~ends;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            cycles <= 2'd0;
        end else if (clearing) begin
            cycles <= cycles + 2'd1;
        end
    end

    assign ends = &cycles;
    assign is_stopping = stopping;
    assign clears = clearing;

    wire unused = &{1'b0, reads_pop_valid};

    warpmesh_read_queue reads (
        .clk(clk),
        .rst(rst),
        .push_valid(m_axi_arvalid & ~ar_is_open),
        .push_ready(reads_push_ready),
        .push_data(sees_araddr),
        .pop_valid(reads_pop_valid),
        .pop_ready(read_ended),
        .pop_data(reads_pop_data),
        .occupied(reads_occupied)
    );
endmodule

// Turns writes to INST, CISC words and direct commands into one stream, a command a cycle.
//
// While a CISC word expands, nothing else that issues a command is taken, so expansions are never interleaved and
// program order holds across all three ways in. Writes to other registers never wait, and the direct port waits
// for any write. INST and direct commands pass within the cycle; an expansion starts in the next.
module warpmesh_intake (
    input  wire clk,
    input  wire rst,
    input  wire write_valid,
    output reg  write_ready,
    input  wire [7:0] write_offset,
    input  wire [31:0] write_data,
    input  wire [127:0] operands,
    input  wire direct_valid,
    output wire direct_ready,
    input  wire [6:0] direct_funct,
    input  wire [63:0] direct_rs1,
    input  wire [63:0] direct_rs2,
    output wire [31:0] cisc_word,
    output wire [1:0] cisc_step,
    input  wire [127:0] cisc_command_operands,
    input  wire [6:0] cisc_command_number,
    input  wire cisc_command_undefined,
    input  wire cisc_is_empty,
    input  wire cisc_is_last,
    output reg  commands_valid,
    input  wire commands_ready,
    output reg  [127:0] commands_data_operands,
    output reg  [6:0] commands_data_number,
    output reg  commands_data_undefined,
    output wire expanding
);
    localparam INSTRUCTION_OPCODE_LSB = 25;
    localparam [7:0] REGISTER_INST = 8'd0;
    localparam [7:0] REGISTER_CISC = 8'd48;

    reg  [31:0] word;
    reg  has_word;
    reg  [1:0] step;

    always @(*) begin
        if (write_offset == REGISTER_INST) begin
            write_ready = ~has_word && commands_ready;
        end else begin
            write_ready = ~has_word || write_offset != REGISTER_CISC;
        end
    end

    assign direct_ready = ~has_word && ~write_valid && commands_ready;
    assign cisc_word = word;
    assign cisc_step = step;

    always @(*) begin
        if (has_word) begin
            commands_valid = ~cisc_is_empty;
        end else if (write_valid) begin
            commands_valid = write_offset == REGISTER_INST;
        end else begin
            commands_valid = direct_valid;
        end
    end

    always @(*) begin
        if (has_word) begin
            commands_data_operands = cisc_command_operands;
            commands_data_number = cisc_command_number;
            commands_data_undefined = cisc_command_undefined;
        end else if (write_valid) begin
            commands_data_undefined = 1'd0;
            commands_data_number = write_data[INSTRUCTION_OPCODE_LSB +: 7];
            commands_data_operands = operands;
        end else begin
            commands_data_undefined = 1'd0;
            commands_data_number = direct_funct;
            commands_data_operands = {64'd0, direct_rs1} | ({64'd0, direct_rs2} << 128'd64);
        end
    end

    assign expanding = has_word;

    always @(posedge clk) begin
        if (write_valid && write_offset == REGISTER_CISC && ~has_word) begin
            word <= write_data;
        end
    end

    always @(posedge clk) begin
        if (has_word) begin
            if (commands_ready) begin
                has_word <= ~cisc_is_last;
            end
        end
        if (write_valid && write_offset == REGISTER_CISC && ~has_word) begin
            has_word <= 1'd1;
        end
        if (rst) begin
            has_word <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (has_word) begin
            if (commands_ready) begin
                step <= step + 2'd1;
            end
        end
        if (~has_word) begin
            step <= 2'd0;
        end
    end
endmodule

// Combinational: gives command `cisc_step` of the expansion of `cisc_word`.
//
// An undefined word gives one command marked `undefined`, so that its error is raised in program order. `has_loop`
// says that the expansion ends with a LOOP_WS.
module warpmesh_cisc_rom (
    input  wire [31:0] cisc_word,
    input  wire [1:0] cisc_step,
    output reg  [127:0] cisc_command_operands,
    output reg  [6:0] cisc_command_number,
    output reg  cisc_command_undefined,
    output wire cisc_is_empty,
    output wire cisc_is_last,
    output wire has_loop
);
    localparam [4:0] CISC_OP_0 = 5'd0;
    localparam [4:0] CISC_OP_1 = 5'd1;
    localparam [4:0] CISC_OP_2 = 5'd2;
    localparam [4:0] CISC_OP_3 = 5'd3;
    localparam [4:0] CISC_OP_8 = 5'd8;
    localparam [4:0] CISC_OP_9 = 5'd9;
    localparam [4:0] CISC_OP_10 = 5'd10;
    localparam [4:0] CISC_OP_11 = 5'd11;
    localparam [4:0] CISC_OP_12 = 5'd12;
    localparam [4:0] CISC_OP_13 = 5'd13;
    localparam [4:0] CISC_OP_16 = 5'd16;
    localparam [6:0] OPCODE_CONFIG = 7'd0;
    localparam [6:0] OPCODE_LOOP_WS = 7'd8;
    localparam [6:0] OPCODE_LOOP_BOUNDS = 7'd9;
    localparam [6:0] OPCODE_LOOP_STRIDES_AB = 7'd12;
    localparam [6:0] OPCODE_LOOP_SPAD_AB = 7'd24;
    localparam [1:0] STEP_0 = 2'd0;
    localparam [1:0] STEP_1 = 2'd1;

    wire [4:0] opcode;
    wire is_ours;
    wire is_op_0;
    wire is_op_1;
    wire is_op_2;
    wire is_op_3;
    wire is_op_8;
    wire is_op_9;
    wire is_op_10;
    wire is_op_11;
    wire is_op_12;
    wire is_op_13;
    wire is_op_16;

    assign opcode = cisc_word[4:0];
    assign is_ours = ~(|cisc_word[7:5]);

    always @(*) begin
        cisc_command_operands = 128'd0;
        cisc_command_number = {2'd0, opcode};
        cisc_command_undefined = 1'd1;
        if (is_ours) begin
            case (opcode)
                CISC_OP_0: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h6000000000000000000;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2b80000000000000000;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_1: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h6000000000000000000;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2b80000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_2: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h8000000000000000200;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2b80000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_3: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h8000000000000000200;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2b80000000000000000;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_8: begin
                    cisc_command_operands = 128'd0 | {120'd0, cisc_word[15:8]} | {56'd0, {cisc_word[23:16], 64'd0}};
                    cisc_command_number = OPCODE_LOOP_STRIDES_AB;
                    cisc_command_undefined = 1'd0;
                end
                CISC_OP_9: begin
                    if (cisc_step == STEP_0) begin
                        cisc_command_operands = 128'h8000800080000000000000000;
                        cisc_command_number = OPCODE_LOOP_BOUNDS;
                        cisc_command_undefined = 1'd0;
                    end else begin
                        cisc_command_operands = 128'h2780000000000000000;
                        cisc_command_number = OPCODE_LOOP_WS;
                        cisc_command_undefined = 1'd0;
                    end
                end
                CISC_OP_10: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h6000000000000000000;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2e00000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_11: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h8000000000000000200;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2e00000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_12: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h2000000000000000000;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2e00000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_13: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h8000800080000000000000000;
                            cisc_command_number = OPCODE_LOOP_BOUNDS;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h6000000000000000400;
                            cisc_command_number = OPCODE_LOOP_SPAD_AB;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h2e00000000000000001;
                            cisc_command_number = OPCODE_LOOP_WS;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                CISC_OP_16: begin
                    case (cisc_step)
                        STEP_0: begin
                            cisc_command_operands = 128'h3f80000000080101;
                            cisc_command_number = OPCODE_CONFIG;
                            cisc_command_undefined = 1'd0;
                        end
                        STEP_1: begin
                            cisc_command_operands = 128'h10000000000003f80000000010004;
                            cisc_command_number = OPCODE_CONFIG;
                            cisc_command_undefined = 1'd0;
                        end
                        default: begin
                            cisc_command_operands = 128'h3f800000000000000000000000000002;
                            cisc_command_number = OPCODE_CONFIG;
                            cisc_command_undefined = 1'd0;
                        end
                    endcase
                end
                default: ;
            endcase
        end
    end

    assign is_op_0 = is_ours & (opcode == CISC_OP_0);
    assign is_op_1 = is_ours & (opcode == CISC_OP_1);
    assign is_op_2 = is_ours & (opcode == CISC_OP_2);
    assign is_op_3 = is_ours & (opcode == CISC_OP_3);
    assign is_op_8 = is_ours & (opcode == CISC_OP_8);
    assign is_op_9 = is_ours & (opcode == CISC_OP_9);
    assign is_op_10 = is_ours & (opcode == CISC_OP_10);
    assign is_op_11 = is_ours & (opcode == CISC_OP_11);
    assign is_op_12 = is_ours & (opcode == CISC_OP_12);
    assign is_op_13 = is_ours & (opcode == CISC_OP_13);
    assign is_op_16 = is_ours & (opcode == CISC_OP_16);
    assign cisc_is_empty = 1'd0;
    assign cisc_is_last = ~(1'd0 | (is_op_0 & (cisc_step == STEP_1)) | (is_op_0 & (cisc_step == STEP_0))
        | (is_op_1 & (cisc_step == STEP_1)) | (is_op_1 & (cisc_step == STEP_0)) | (is_op_2 & (cisc_step == STEP_1))
        | (is_op_2 & (cisc_step == STEP_0)) | (is_op_3 & (cisc_step == STEP_1)) | (is_op_3 & (cisc_step == STEP_0))
        | (is_op_9 & (cisc_step == STEP_0)) | (is_op_10 & (cisc_step == STEP_1)) | (is_op_10 & (cisc_step == STEP_0))
        | (is_op_11 & (cisc_step == STEP_1)) | (is_op_11 & (cisc_step == STEP_0)) | (is_op_12 & (cisc_step == STEP_1))
        | (is_op_12 & (cisc_step == STEP_0)) | (is_op_13 & (cisc_step == STEP_1)) | (is_op_13 & (cisc_step == STEP_0))
        | (is_op_16 & (cisc_step == STEP_1)) | (is_op_16 & (cisc_step == STEP_0)));
    assign has_loop = 1'd0 | is_op_0 | is_op_1 | is_op_2 | is_op_3 | is_op_9 | is_op_10 | is_op_11 | is_op_12
        | is_op_13;

    wire unused = &{1'b0, cisc_word[31:24], is_op_8};
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_command_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [127:0] push_data_operands,
    input  wire [6:0] push_data_number,
    input  wire push_data_undefined,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [127:0] pop_data_operands,
    output reg  [6:0] pop_data_number,
    output reg  pop_data_undefined,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [3:0] tail;
    reg  [3:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [135:0] words [0:15];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_undefined, push_data_number, push_data_operands};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 4'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_undefined, pop_data_number, pop_data_operands} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 4'd0;
        end else if (pushes) begin
            tail <= tail + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end else if (fetches) begin
            head <= head + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 4'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// Merges the register port, CISC words and the direct port into one stream, `commands`, in the order accepted.
//
// It takes a command a cycle and shows it two cycles later. While the queue is full, only the ways in that issue a
// command wait.
//
// `skipped_bytes` marks the bytes of RS1 or RS2 that a write leaves as they are.
//
// `holding` says that an accepted command is still here. `loop_queued` pulses as a LOOP_WS enters the queue, and
// `loop_pending` says that a CISC word is about to queue one. `entering` shows each command as it enters. `free` is
// how many more are sure to be taken.
module warpmesh_command_port (
    input  wire clk,
    input  wire rst,
    input  wire write_valid,
    output wire write_ready,
    input  wire [7:0] write_offset,
    input  wire [31:0] write_data,
    input  wire [3:0] skipped_bytes,
    input  wire direct_valid,
    output wire direct_ready,
    input  wire [6:0] direct_funct,
    input  wire [63:0] direct_rs1,
    input  wire [63:0] direct_rs2,
    output wire commands_valid,
    input  wire commands_ready,
    output wire [127:0] commands_data_operands,
    output wire [6:0] commands_data_number,
    output wire commands_data_undefined,
    output wire entering_valid,
    output wire [127:0] entering_data_operands,
    output wire [6:0] entering_data_number,
    output wire entering_data_undefined,
    output wire loop_queued,
    output wire loop_pending,
    output wire holding,
    output wire [4:0] free
);
    localparam [6:0] OPCODE_LOOP_WS = 7'd8;
    localparam [4:0] PLACES = 5'd17;
    localparam [7:0] REGISTER_RS1_LOW = 8'd16;
    localparam [7:0] REGISTER_RS1_HIGH = 8'd20;
    localparam [7:0] REGISTER_RS2_LOW = 8'd24;
    localparam [7:0] REGISTER_RS2_HIGH = 8'd28;

    wire intake_write_valid;
    wire intake_write_ready;
    wire [7:0] intake_write_offset;
    wire [31:0] intake_write_data;
    wire intake_direct_ready;
    wire [31:0] intake_cisc_word;
    wire [1:0] intake_cisc_step;
    wire intake_commands_valid;
    wire [127:0] intake_commands_data_operands;
    wire [6:0] intake_commands_data_number;
    wire intake_commands_data_undefined;
    wire intake_expanding;
    wire [127:0] cisc_cisc_command_operands;
    wire [6:0] cisc_cisc_command_number;
    wire cisc_cisc_command_undefined;
    wire cisc_cisc_is_empty;
    wire cisc_cisc_is_last;
    wire cisc_has_loop;
    wire queue_push_valid;
    wire queue_push_ready;
    wire [127:0] queue_push_data_operands;
    wire [6:0] queue_push_data_number;
    wire queue_push_data_undefined;
    wire queue_pop_valid;
    wire queue_pop_ready;
    wire [127:0] queue_pop_data_operands;
    wire [6:0] queue_pop_data_number;
    wire queue_pop_data_undefined;
    wire queue_occupied;
    wire writes_rs1_low;
    reg  [7:0] rs1_low_0;
    reg  [7:0] rs1_low_1;
    reg  [7:0] rs1_low_2;
    reg  [7:0] rs1_low_3;
    wire writes_rs1_high;
    reg  [7:0] rs1_high_0;
    reg  [7:0] rs1_high_1;
    reg  [7:0] rs1_high_2;
    reg  [7:0] rs1_high_3;
    wire writes_rs2_low;
    reg  [7:0] rs2_low_0;
    reg  [7:0] rs2_low_1;
    reg  [7:0] rs2_low_2;
    reg  [7:0] rs2_low_3;
    wire writes_rs2_high;
    reg  [7:0] rs2_high_0;
    reg  [7:0] rs2_high_1;
    reg  [7:0] rs2_high_2;
    reg  [7:0] rs2_high_3;
    reg  [4:0] held;

    assign intake_write_valid = write_valid;
    assign intake_write_offset = write_offset;
    assign intake_write_data = write_data;
    assign queue_push_valid = intake_commands_valid;
    assign queue_push_data_operands = intake_commands_data_operands;
    assign queue_push_data_number = intake_commands_data_number;
    assign queue_push_data_undefined = intake_commands_data_undefined;
    assign queue_pop_ready = commands_ready;
    assign write_ready = intake_write_ready;
    assign writes_rs1_low = intake_write_valid & (intake_write_offset == REGISTER_RS1_LOW);

    always @(posedge clk) begin
        if (rst) begin
            rs1_low_0 <= 8'd0;
        end else if (writes_rs1_low & ~skipped_bytes[0]) begin
            rs1_low_0 <= intake_write_data[7:0];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_low_1 <= 8'd0;
        end else if (writes_rs1_low & ~skipped_bytes[1]) begin
            rs1_low_1 <= intake_write_data[15:8];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_low_2 <= 8'd0;
        end else if (writes_rs1_low & ~skipped_bytes[2]) begin
            rs1_low_2 <= intake_write_data[23:16];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_low_3 <= 8'd0;
        end else if (writes_rs1_low & ~skipped_bytes[3]) begin
            rs1_low_3 <= intake_write_data[31:24];
        end
    end

    assign writes_rs1_high = intake_write_valid & (intake_write_offset == REGISTER_RS1_HIGH);

    always @(posedge clk) begin
        if (rst) begin
            rs1_high_0 <= 8'd0;
        end else if (writes_rs1_high & ~skipped_bytes[0]) begin
            rs1_high_0 <= intake_write_data[7:0];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_high_1 <= 8'd0;
        end else if (writes_rs1_high & ~skipped_bytes[1]) begin
            rs1_high_1 <= intake_write_data[15:8];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_high_2 <= 8'd0;
        end else if (writes_rs1_high & ~skipped_bytes[2]) begin
            rs1_high_2 <= intake_write_data[23:16];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs1_high_3 <= 8'd0;
        end else if (writes_rs1_high & ~skipped_bytes[3]) begin
            rs1_high_3 <= intake_write_data[31:24];
        end
    end

    assign writes_rs2_low = intake_write_valid & (intake_write_offset == REGISTER_RS2_LOW);

    always @(posedge clk) begin
        if (rst) begin
            rs2_low_0 <= 8'd0;
        end else if (writes_rs2_low & ~skipped_bytes[0]) begin
            rs2_low_0 <= intake_write_data[7:0];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_low_1 <= 8'd0;
        end else if (writes_rs2_low & ~skipped_bytes[1]) begin
            rs2_low_1 <= intake_write_data[15:8];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_low_2 <= 8'd0;
        end else if (writes_rs2_low & ~skipped_bytes[2]) begin
            rs2_low_2 <= intake_write_data[23:16];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_low_3 <= 8'd0;
        end else if (writes_rs2_low & ~skipped_bytes[3]) begin
            rs2_low_3 <= intake_write_data[31:24];
        end
    end

    assign writes_rs2_high = intake_write_valid & (intake_write_offset == REGISTER_RS2_HIGH);

    always @(posedge clk) begin
        if (rst) begin
            rs2_high_0 <= 8'd0;
        end else if (writes_rs2_high & ~skipped_bytes[0]) begin
            rs2_high_0 <= intake_write_data[7:0];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_high_1 <= 8'd0;
        end else if (writes_rs2_high & ~skipped_bytes[1]) begin
            rs2_high_1 <= intake_write_data[15:8];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_high_2 <= 8'd0;
        end else if (writes_rs2_high & ~skipped_bytes[2]) begin
            rs2_high_2 <= intake_write_data[23:16];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            rs2_high_3 <= 8'd0;
        end else if (writes_rs2_high & ~skipped_bytes[3]) begin
            rs2_high_3 <= intake_write_data[31:24];
        end
    end

    assign direct_ready = intake_direct_ready;
    assign commands_valid = queue_pop_valid;
    assign commands_data_operands = queue_pop_data_operands;
    assign commands_data_number = queue_pop_data_number;
    assign commands_data_undefined = queue_pop_data_undefined;
    assign entering_valid = queue_push_valid & queue_push_ready;
    assign entering_data_operands = queue_push_data_operands;
    assign entering_data_number = queue_push_data_number;
    assign entering_data_undefined = queue_push_data_undefined;
    assign loop_queued = &{entering_valid, entering_data_number == OPCODE_LOOP_WS, ~entering_data_undefined};
    assign loop_pending = intake_expanding & cisc_has_loop;
    assign holding = intake_expanding | queue_occupied;

    always @(posedge clk) begin
        if (rst) begin
            held <= 5'd0;
        end else if ((queue_push_valid & queue_push_ready) ^ (queue_pop_valid & queue_pop_ready)) begin
            held <= held + ((queue_push_valid & queue_push_ready) ? 5'd1 : ~5'd0);
        end
    end

    assign free = intake_expanding ? 5'd0 : (PLACES - held);

    warpmesh_intake intake (
        .clk(clk),
        .rst(rst),
        .write_valid(intake_write_valid),
        .write_ready(intake_write_ready),
        .write_offset(intake_write_offset),
        .write_data(intake_write_data),
        .operands({rs2_high_3, rs2_high_2, rs2_high_1, rs2_high_0, rs2_low_3, rs2_low_2, rs2_low_1, rs2_low_0,
                rs1_high_3, rs1_high_2, rs1_high_1, rs1_high_0, rs1_low_3, rs1_low_2, rs1_low_1, rs1_low_0}),
        .direct_valid(direct_valid),
        .direct_ready(intake_direct_ready),
        .direct_funct(direct_funct),
        .direct_rs1(direct_rs1),
        .direct_rs2(direct_rs2),
        .cisc_word(intake_cisc_word),
        .cisc_step(intake_cisc_step),
        .cisc_command_operands(cisc_cisc_command_operands),
        .cisc_command_number(cisc_cisc_command_number),
        .cisc_command_undefined(cisc_cisc_command_undefined),
        .cisc_is_empty(cisc_cisc_is_empty),
        .cisc_is_last(cisc_cisc_is_last),
        .commands_valid(intake_commands_valid),
        .commands_ready(queue_push_ready),
        .commands_data_operands(intake_commands_data_operands),
        .commands_data_number(intake_commands_data_number),
        .commands_data_undefined(intake_commands_data_undefined),
        .expanding(intake_expanding)
    );

    warpmesh_cisc_rom cisc (
        .cisc_word(intake_cisc_word),
        .cisc_step(intake_cisc_step),
        .cisc_command_operands(cisc_cisc_command_operands),
        .cisc_command_number(cisc_cisc_command_number),
        .cisc_command_undefined(cisc_cisc_command_undefined),
        .cisc_is_empty(cisc_cisc_is_empty),
        .cisc_is_last(cisc_cisc_is_last),
        .has_loop(cisc_has_loop)
    );

    warpmesh_command_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(queue_push_valid),
        .push_ready(queue_push_ready),
        .push_data_operands(queue_push_data_operands),
        .push_data_number(queue_push_data_number),
        .push_data_undefined(queue_push_data_undefined),
        .pop_valid(queue_pop_valid),
        .pop_ready(queue_pop_ready),
        .pop_data_operands(queue_pop_data_operands),
        .pop_data_number(queue_pop_data_number),
        .pop_data_undefined(queue_pop_data_undefined),
        .occupied(queue_occupied)
    );
endmodule

// Shows each command to the decoders, and either passes its jobs on or refuses it.
//
// The decoders that make jobs have two register stages, which run freely on the waiting command. Their result is
// registered once more here, so such a command offers its first job in its fourth cycle. Every command leaves in a
// cycle of its own, so that the many registers it may set wait for no decision.
module warpmesh_dispatcher (
    input  wire clk,
    input  wire rst,
    input  wire commands_valid,
    output wire commands_ready,
    input  wire [127:0] commands_data_operands,
    input  wire [6:0] commands_data_number,
    input  wire commands_data_undefined,
    output wire head_valid,
    output wire [6:0] head_number,
    output wire [127:0] head_operands,
    output wire head_leaves,
    output wire head_applies,
    input  wire selected,
    input  wire is_planning,
    input  wire [7:0] job_violation,
    input  wire [7:0] config_violation,
    input  wire stage_is_skipped,
    input  wire stage_is_marker,
    input  wire stages_follow,
    output wire advance,
    output wire job_valid,
    input  wire job_ready,
    output reg  [7:0] refusal_cause,
    output wire [6:0] refusal_number,
    output wire [31:0] refusal_index
);
    localparam [6:0] OPCODE_LOOP_CONV = 7'd15;
    localparam [6:0] OPCODE_LOOP_CONV_CONFIG6 = 7'd21;
    localparam [6:0] OPCODE_LOOP_SPAD_C = 7'd25;
    localparam [6:0] OPCODE_CONFIG_COLUMNS = 7'd32;
    localparam [6:0] OPCODE_SET_COLUMN_SCALES = 7'd33;
    localparam [6:0] OPCODE_COUNTER = 7'd126;
    localparam [7:0] VIOLATION_UNKNOWN_COMMAND = 8'd1;
    localparam [7:0] VIOLATION_UNKNOWN_CISC_WORD = 8'd2;
    localparam [7:0] VIOLATION_CONVOLUTION = 8'd4;
    localparam [7:0] VIOLATION_NO_COUNTERS = 8'd7;
    localparam [7:0] VIOLATION_NO_COLUMN_SCALE = 8'd45;

    reg  [7:0] cause;
    reg  [1:0] age;
    reg  leaves;
    reg  [7:0] last_cause;
    reg  is_refused;
    reg  [31:0] commands_before;

    assign commands_ready = leaves;
    assign head_valid = commands_valid && ~commands_data_undefined;
    assign head_number = commands_data_number;
    assign head_operands = commands_data_operands;
    assign head_leaves = leaves;
    assign head_applies = leaves && ~is_refused;
    assign advance = (&age) && (~job_valid || job_ready);
    assign job_valid = (&age) && ~stage_is_skipped && (~is_refused || stage_is_marker);

    always @(*) begin
        refusal_cause = 8'd0;
        if (leaves) begin
            refusal_cause = last_cause;
        end
    end

    assign refusal_number = head_number;
    assign refusal_index = commands_before;

    always @(*) begin
        if (selected) begin
            cause = job_violation;
        end else if (commands_data_undefined) begin
            cause = VIOLATION_UNKNOWN_CISC_WORD;
        end else if (head_number == OPCODE_CONFIG_COLUMNS || head_number == OPCODE_SET_COLUMN_SCALES) begin
            cause = config_violation;
            cause = VIOLATION_NO_COLUMN_SCALE;
        end else if (head_number == OPCODE_COUNTER) begin
            cause = 8'd0;
            cause = VIOLATION_NO_COUNTERS;
        end else if (head_number > OPCODE_LOOP_SPAD_C) begin
            cause = VIOLATION_UNKNOWN_COMMAND;
        end else if (head_number >= OPCODE_LOOP_CONV && head_number <= OPCODE_LOOP_CONV_CONFIG6) begin
            cause = VIOLATION_CONVOLUTION;
        end else begin
            cause = config_violation;
        end
    end

    always @(posedge clk) begin
        if (&age) begin
            if (advance && ~stages_follow) begin
                age <= 2'd0;
            end
        end else if (commands_valid && ~leaves && ~is_planning) begin
            if (selected) begin
                age <= age + 2'd1;
            end
        end
        if (rst) begin
            age <= 2'd0;
        end
    end

    always @(posedge clk) begin
        leaves <= 1'd0;
        if (&age) begin
            if (advance && ~stages_follow) begin
                leaves <= 1'd1;
            end
        end else if (commands_valid && ~leaves && ~is_planning) begin
            if (selected) begin
            end else begin
                leaves <= 1'd1;
            end
        end
        if (rst) begin
            leaves <= 1'd0;
        end
    end

    always @(posedge clk) last_cause <= cause;
    always @(posedge clk) is_refused <= |cause;

    always @(posedge clk) begin
        if (leaves) begin
            commands_before <= commands_before + 32'd1;
        end
        if (rst) begin
            commands_before <= 32'd0;
        end
    end
endmodule

// Checks a CONFIG within the cycle, and keeps what it sets, from the cycle after it leaves. It never stalls.
//
// Programs set dataflows and scales that they never use, so one that the unit lacks is kept, and refuses only the
// command that would apply it.
module warpmesh_settings (
    input  wire clk,
    input  wire rst,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    input  wire [1:0] chosen,
    output reg  [7:0] violation,
    output reg  dataflow_changes,
    output wire [31:0] current_load_0_stride,
    output wire [31:0] current_load_0_scale,
    output wire [15:0] current_load_0_block_step,
    output wire [7:0] current_load_0_repeats,
    output wire current_load_0_shrunk,
    output wire current_load_0_refuses_elements,
    output wire current_load_0_refuses_sums,
    output wire [31:0] current_load_1_stride,
    output wire [31:0] current_load_1_scale,
    output wire [15:0] current_load_1_block_step,
    output wire [7:0] current_load_1_repeats,
    output wire current_load_1_shrunk,
    output wire current_load_1_refuses_elements,
    output wire current_load_1_refuses_sums,
    output wire [31:0] current_load_2_stride,
    output wire [31:0] current_load_2_scale,
    output wire [15:0] current_load_2_block_step,
    output wire [7:0] current_load_2_repeats,
    output wire current_load_2_shrunk,
    output wire current_load_2_refuses_elements,
    output wire current_load_2_refuses_sums,
    output wire [15:0] current_execute_a_step,
    output wire [15:0] current_execute_c_step,
    output wire [4:0] current_execute_shift,
    output wire current_execute_shift_is_too_large,
    output wire current_execute_output_stationary,
    output wire current_execute_relu,
    output wire current_execute_transpose_a,
    output wire current_execute_transpose_b,
    output wire [31:0] current_store_stride,
    output wire [31:0] current_store_scale,
    output wire [7:0] current_store_pooling_image_rows,
    output wire [7:0] current_store_pooling_image_columns,
    output wire [1:0] current_store_pooling_size,
    output wire [1:0] current_store_pooling_stride,
    output wire [1:0] current_store_pooling_upper_pad,
    output wire [1:0] current_store_pooling_left_pad,
    output wire [7:0] current_store_pool_out_dim,
    output wire [7:0] current_store_pooled_rows,
    output wire [7:0] current_store_pooled_columns,
    output wire current_store_pools,
    output wire current_store_normalizes,
    output wire current_store_refuses_scale,
    output wire current_store_relu,
    output wire current_store_full_width_relu,
    output reg  [31:0] current_stride,
    output reg  [31:0] current_scale
);
    localparam [31:0] BINARY32_ONE = 32'h3f800000;
    localparam CONFIG_KIND_LSB = 0;
    localparam CONFIG_EXECUTE_WEIGHT_STATIONARY_LSB = 2;
    localparam CONFIG_LOAD_SHRUNK_LSB = 2;
    localparam CONFIG_STORE_ACTIVATION_LSB = 2;
    localparam CONFIG_EXECUTE_ACTIVATION_LSB = 3;
    localparam CONFIG_LOAD_STATE_LSB = 3;
    localparam CONFIG_STORE_POOL_STRIDE_LSB = 4;
    localparam CONFIG_STORE_POOL_SIZE_LSB = 6;
    localparam CONFIG_EXECUTE_STEPS_ONLY_LSB = 7;
    localparam CONFIG_EXECUTE_TRANSPOSE_A_LSB = 8;
    localparam CONFIG_LOAD_REPEATS_LSB = 8;
    localparam CONFIG_STORE_UPPER_PAD_LSB = 8;
    localparam CONFIG_EXECUTE_TRANSPOSE_B_LSB = 9;
    localparam CONFIG_STORE_LEFT_PAD_LSB = 10;
    localparam CONFIG_STORE_FULL_WIDTH_RELU_LSB = 12;
    localparam CONFIG_EXECUTE_A_STEP_LSB = 16;
    localparam CONFIG_LOAD_BLOCK_STEP_LSB = 16;
    localparam CONFIG_LOAD_SCALE_LSB = 32;
    localparam CONFIG_STORE_POOLED_ROWS_LSB = 32;
    localparam CONFIG_STORE_POOLED_COLUMNS_LSB = 40;
    localparam CONFIG_STORE_IMAGE_ROWS_LSB = 48;
    localparam CONFIG_STORE_IMAGE_COLUMNS_LSB = 56;
    localparam CONFIG_EXECUTE_SHIFT_LSB = 64;
    localparam CONFIG_LOAD_STRIDE_LSB = 64;
    localparam CONFIG_STORE_STRIDE_LSB = 64;
    localparam CONFIG_STORE_SCALE_LSB = 96;
    localparam CONFIG_EXECUTE_C_STEP_LSB = 112;
    localparam [1:0] CONFIG_KIND_EXECUTE = 2'd0;
    localparam [1:0] CONFIG_KIND_LOAD = 2'd1;
    localparam [1:0] CONFIG_KIND_STORE = 2'd2;
    localparam [1:0] CONFIG_KIND_NORMALIZE = 2'd3;
    localparam [7:0] DIM = 8'd8;
    localparam [31:0] IDENTITY_LOAD_SCALE = 32'h3f800000;
    localparam [1:0] MAP_ACTIVATION_RELU = 2'd1;
    localparam [6:0] OPCODE_CONFIG = 7'd0;
    localparam [7:0] VIOLATION_NORMALIZATION = 8'd3;
    localparam [7:0] VIOLATION_CONVOLUTION = 8'd4;
    localparam [7:0] VIOLATION_NO_POOLING = 8'd6;
    localparam [7:0] VIOLATION_LOAD_STATE = 8'd10;
    localparam [7:0] VIOLATION_POOL_WINDOW = 8'd11;

    wire [127:0] word;
    wire [1:0] kind;
    wire is_config;
    wire sets;
    wire steps_only;
    wire output_stationary;
    reg  [7:0] pooling_image_rows;
    reg  [7:0] pooling_image_columns;
    reg  [1:0] pooling_size;
    reg  [1:0] pooling_stride;
    reg  [1:0] pooling_upper_pad;
    reg  [1:0] pooling_left_pad;
    wire [31:0] new_load_scale;
    wire load_scale_is_one;
    wire [31:0] new_store_scale;
    wire store_scale_is_one;
    reg  [31:0] load_stride;
    reg  [31:0] load_scale;
    reg  [15:0] load_block_step;
    reg  [7:0] load_repeats;
    reg  load_shrunk;
    reg  load_refuses_elements;
    reg  load_refuses_sums;
    wire [31:0] load_after_reset_stride;
    wire [31:0] load_after_reset_scale;
    wire [15:0] load_after_reset_block_step;
    wire [7:0] load_after_reset_repeats;
    wire load_after_reset_shrunk;
    wire load_after_reset_refuses_elements;
    wire load_after_reset_refuses_sums;
    reg  [31:0] loads_0_stride;
    reg  [31:0] loads_0_scale;
    reg  [15:0] loads_0_block_step;
    reg  [7:0] loads_0_repeats;
    reg  loads_0_shrunk;
    reg  loads_0_refuses_elements;
    reg  loads_0_refuses_sums;
    reg  [31:0] loads_1_stride;
    reg  [31:0] loads_1_scale;
    reg  [15:0] loads_1_block_step;
    reg  [7:0] loads_1_repeats;
    reg  loads_1_shrunk;
    reg  loads_1_refuses_elements;
    reg  loads_1_refuses_sums;
    reg  [31:0] loads_2_stride;
    reg  [31:0] loads_2_scale;
    reg  [15:0] loads_2_block_step;
    reg  [7:0] loads_2_repeats;
    reg  loads_2_shrunk;
    reg  loads_2_refuses_elements;
    reg  loads_2_refuses_sums;
    reg  [15:0] execute_a_step;
    reg  [15:0] execute_c_step;
    reg  [4:0] execute_shift;
    reg  execute_shift_is_too_large;
    reg  execute_output_stationary;
    reg  execute_relu;
    reg  execute_transpose_a;
    reg  execute_transpose_b;
    reg  [31:0] store_stride;
    reg  [31:0] store_scale;
    reg  [7:0] store_pooling_image_rows;
    reg  [7:0] store_pooling_image_columns;
    reg  [1:0] store_pooling_size;
    reg  [1:0] store_pooling_stride;
    reg  [1:0] store_pooling_upper_pad;
    reg  [1:0] store_pooling_left_pad;
    reg  [7:0] store_pool_out_dim;
    reg  [7:0] store_pooled_rows;
    reg  [7:0] store_pooled_columns;
    reg  store_pools;
    reg  store_normalizes;
    reg  store_refuses_scale;
    reg  store_relu;
    reg  store_full_width_relu;

    always @(*) begin
        violation = 8'd0;
        if (is_config) begin
            case (kind)
                CONFIG_KIND_EXECUTE: ;
                CONFIG_KIND_LOAD: begin
                    if (&word[CONFIG_LOAD_STATE_LSB +: 2]) begin
                        violation = VIOLATION_LOAD_STATE;
                    end else if (word[CONFIG_LOAD_REPEATS_LSB +: 8] > 8'd1) begin
                        violation = VIOLATION_CONVOLUTION;
                    end
                end
                CONFIG_KIND_NORMALIZE: violation = VIOLATION_NORMALIZATION;
                default: begin
                    if (|pooling_stride) begin
                        violation = VIOLATION_NO_POOLING;
                    end else if ((|pooling_stride) !=
                        ((|pooling_size) && (~(|pooling_stride)
                                || ((|word[CONFIG_STORE_POOLED_ROWS_LSB +: 8])
                                    && (|word[CONFIG_STORE_POOLED_COLUMNS_LSB +: 8]))))) begin
                        violation = VIOLATION_POOL_WINDOW;
                    end
                end
            endcase
        end
    end

    always @(*) begin
        dataflow_changes = 1'd0;
        if (sets && kind == CONFIG_KIND_EXECUTE) begin
            if (~steps_only) begin
                dataflow_changes = output_stationary != execute_output_stationary;
            end
        end
    end

    assign current_load_0_stride = loads_0_stride;
    assign current_load_0_scale = loads_0_scale;
    assign current_load_0_block_step = loads_0_block_step;
    assign current_load_0_repeats = loads_0_repeats;
    assign current_load_0_shrunk = loads_0_shrunk;
    assign current_load_0_refuses_elements = loads_0_refuses_elements;
    assign current_load_0_refuses_sums = loads_0_refuses_sums;
    assign current_load_1_stride = loads_1_stride;
    assign current_load_1_scale = loads_1_scale;
    assign current_load_1_block_step = loads_1_block_step;
    assign current_load_1_repeats = loads_1_repeats;
    assign current_load_1_shrunk = loads_1_shrunk;
    assign current_load_1_refuses_elements = loads_1_refuses_elements;
    assign current_load_1_refuses_sums = loads_1_refuses_sums;
    assign current_load_2_stride = loads_2_stride;
    assign current_load_2_scale = loads_2_scale;
    assign current_load_2_block_step = loads_2_block_step;
    assign current_load_2_repeats = loads_2_repeats;
    assign current_load_2_shrunk = loads_2_shrunk;
    assign current_load_2_refuses_elements = loads_2_refuses_elements;
    assign current_load_2_refuses_sums = loads_2_refuses_sums;
    assign current_execute_a_step = execute_a_step;
    assign current_execute_c_step = execute_c_step;
    assign current_execute_shift = execute_shift;
    assign current_execute_shift_is_too_large = execute_shift_is_too_large;
    assign current_execute_output_stationary = execute_output_stationary;
    assign current_execute_relu = execute_relu;
    assign current_execute_transpose_a = execute_transpose_a;
    assign current_execute_transpose_b = execute_transpose_b;
    assign current_store_stride = store_stride;
    assign current_store_scale = store_scale;
    assign current_store_pooling_image_rows = store_pooling_image_rows;
    assign current_store_pooling_image_columns = store_pooling_image_columns;
    assign current_store_pooling_size = store_pooling_size;
    assign current_store_pooling_stride = store_pooling_stride;
    assign current_store_pooling_upper_pad = store_pooling_upper_pad;
    assign current_store_pooling_left_pad = store_pooling_left_pad;
    assign current_store_pool_out_dim = store_pool_out_dim;
    assign current_store_pooled_rows = store_pooled_rows;
    assign current_store_pooled_columns = store_pooled_columns;
    assign current_store_pools = store_pools;
    assign current_store_normalizes = store_normalizes;
    assign current_store_refuses_scale = store_refuses_scale;
    assign current_store_relu = store_relu;
    assign current_store_full_width_relu = store_full_width_relu;

    always @(*) begin
        if (chosen[1]) begin
            current_stride = loads_2_stride;
            if (chosen[0]) begin
                current_stride = store_stride;
            end
        end else begin
            current_stride = loads_0_stride;
            if (chosen[0]) begin
                current_stride = loads_1_stride;
            end
        end
    end

    always @(*) begin
        if (chosen[1]) begin
            current_scale = loads_2_scale;
            if (chosen[0]) begin
                current_scale = store_scale;
            end
        end else begin
            current_scale = loads_0_scale;
            if (chosen[0]) begin
                current_scale = loads_1_scale;
            end
        end
    end

    assign word = head_operands;
    assign kind = word[CONFIG_KIND_LSB +: 2];
    assign is_config = head_number == OPCODE_CONFIG;
    assign sets = is_config && head_applies;
    assign steps_only = word[CONFIG_EXECUTE_STEPS_ONLY_LSB];
    assign output_stationary = ~word[CONFIG_EXECUTE_WEIGHT_STATIONARY_LSB];

    always @(*) begin
        pooling_stride = word[CONFIG_STORE_POOL_STRIDE_LSB +: 2];
        pooling_size = word[CONFIG_STORE_POOL_SIZE_LSB +: 2];
        pooling_upper_pad = word[CONFIG_STORE_UPPER_PAD_LSB +: 2];
        pooling_left_pad = word[CONFIG_STORE_LEFT_PAD_LSB +: 2];
        pooling_image_rows = word[CONFIG_STORE_IMAGE_ROWS_LSB +: 8];
        pooling_image_columns = word[CONFIG_STORE_IMAGE_COLUMNS_LSB +: 8];
    end

    assign new_load_scale = word[CONFIG_LOAD_SCALE_LSB +: 32];
    assign load_scale_is_one = new_load_scale == BINARY32_ONE;
    assign new_store_scale = word[CONFIG_STORE_SCALE_LSB +: 32];
    assign store_scale_is_one = new_store_scale == BINARY32_ONE;

    always @(*) begin
        load_repeats = 8'd0;
        load_stride = word[CONFIG_LOAD_STRIDE_LSB +: 32];
        load_scale = new_load_scale;
        load_block_step = word[CONFIG_LOAD_BLOCK_STEP_LSB +: 16];
        load_shrunk = word[CONFIG_LOAD_SHRUNK_LSB];
        load_refuses_elements = 1'd0;
        load_refuses_sums = 1'd0;
    end

    assign load_after_reset_stride = 32'd0;
    assign load_after_reset_scale = IDENTITY_LOAD_SCALE;
    assign load_after_reset_block_step = {8'd0, DIM};
    assign load_after_reset_repeats = 8'd0;
    assign load_after_reset_shrunk = 1'd0;
    assign load_after_reset_refuses_elements = 1'd0;
    assign load_after_reset_refuses_sums = 1'd0;

    always @(posedge clk) begin
        if (rst) begin
            loads_0_stride <= load_after_reset_stride;
            loads_0_scale <= load_after_reset_scale;
            loads_0_block_step <= load_after_reset_block_step;
            loads_0_repeats <= load_after_reset_repeats;
            loads_0_shrunk <= load_after_reset_shrunk;
            loads_0_refuses_elements <= load_after_reset_refuses_elements;
            loads_0_refuses_sums <= load_after_reset_refuses_sums;
        end else if (sets && kind == CONFIG_KIND_LOAD && word[CONFIG_LOAD_STATE_LSB +: 2] == 2'd0) begin
            loads_0_stride <= load_stride;
            loads_0_scale <= load_scale;
            loads_0_block_step <= load_block_step;
            loads_0_repeats <= load_repeats;
            loads_0_shrunk <= load_shrunk;
            loads_0_refuses_elements <= load_refuses_elements;
            loads_0_refuses_sums <= load_refuses_sums;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            loads_1_stride <= load_after_reset_stride;
            loads_1_scale <= load_after_reset_scale;
            loads_1_block_step <= load_after_reset_block_step;
            loads_1_repeats <= load_after_reset_repeats;
            loads_1_shrunk <= load_after_reset_shrunk;
            loads_1_refuses_elements <= load_after_reset_refuses_elements;
            loads_1_refuses_sums <= load_after_reset_refuses_sums;
        end else if (sets && kind == CONFIG_KIND_LOAD && word[CONFIG_LOAD_STATE_LSB +: 2] == 2'd1) begin
            loads_1_stride <= load_stride;
            loads_1_scale <= load_scale;
            loads_1_block_step <= load_block_step;
            loads_1_repeats <= load_repeats;
            loads_1_shrunk <= load_shrunk;
            loads_1_refuses_elements <= load_refuses_elements;
            loads_1_refuses_sums <= load_refuses_sums;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            loads_2_stride <= load_after_reset_stride;
            loads_2_scale <= load_after_reset_scale;
            loads_2_block_step <= load_after_reset_block_step;
            loads_2_repeats <= load_after_reset_repeats;
            loads_2_shrunk <= load_after_reset_shrunk;
            loads_2_refuses_elements <= load_after_reset_refuses_elements;
            loads_2_refuses_sums <= load_after_reset_refuses_sums;
        end else if (sets && kind == CONFIG_KIND_LOAD && word[CONFIG_LOAD_STATE_LSB +: 2] == 2'd2) begin
            loads_2_stride <= load_stride;
            loads_2_scale <= load_scale;
            loads_2_block_step <= load_block_step;
            loads_2_repeats <= load_repeats;
            loads_2_shrunk <= load_shrunk;
            loads_2_refuses_elements <= load_refuses_elements;
            loads_2_refuses_sums <= load_refuses_sums;
        end
    end

    always @(posedge clk) begin
        if (sets && kind == CONFIG_KIND_EXECUTE) begin
            execute_a_step <= word[CONFIG_EXECUTE_A_STEP_LSB +: 16];
            execute_c_step <= word[CONFIG_EXECUTE_C_STEP_LSB +: 16];
            if (~steps_only) begin
                execute_output_stationary <= output_stationary;
                execute_relu <= word[CONFIG_EXECUTE_ACTIVATION_LSB +: 2] == MAP_ACTIVATION_RELU;
                execute_transpose_a <= word[CONFIG_EXECUTE_TRANSPOSE_A_LSB];
                execute_transpose_b <= word[CONFIG_EXECUTE_TRANSPOSE_B_LSB];
                execute_shift <= word[CONFIG_EXECUTE_SHIFT_LSB +: 5];
                execute_shift_is_too_large <= word[CONFIG_EXECUTE_SHIFT_LSB +: 32] > 32'd31;
            end
        end
        if (rst) begin
            execute_a_step <= 16'd0;
            execute_c_step <= 16'd0;
            execute_shift <= 5'd0;
            execute_shift_is_too_large <= 1'd0;
            execute_output_stationary <= 1'd0;
            execute_relu <= 1'd0;
            execute_transpose_a <= 1'd0;
            execute_transpose_b <= 1'd0;
            execute_a_step <= 16'd1;
            execute_c_step <= 16'd1;
        end
    end

    always @(posedge clk) begin
        if (sets && kind == CONFIG_KIND_STORE) begin
            store_stride <= word[CONFIG_STORE_STRIDE_LSB +: 32];
            store_relu <= |word[CONFIG_STORE_ACTIVATION_LSB +: 2];
            store_full_width_relu <= word[CONFIG_STORE_FULL_WIDTH_RELU_LSB];
            store_normalizes <= word[CONFIG_STORE_ACTIVATION_LSB +: 2] > MAP_ACTIVATION_RELU;
            if (~(&new_store_scale)) begin
                store_scale <= new_store_scale;
                store_refuses_scale <= 1'd0;
            end
        end
        if (rst) begin
            store_stride <= 32'd0;
            store_scale <= 32'd0;
            store_pooling_image_rows <= 8'd0;
            store_pooling_image_columns <= 8'd0;
            store_pooling_size <= 2'd0;
            store_pooling_stride <= 2'd0;
            store_pooling_upper_pad <= 2'd0;
            store_pooling_left_pad <= 2'd0;
            store_pool_out_dim <= 8'd0;
            store_pooled_rows <= 8'd0;
            store_pooled_columns <= 8'd0;
            store_pools <= 1'd0;
            store_normalizes <= 1'd0;
            store_refuses_scale <= 1'd0;
            store_relu <= 1'd0;
            store_full_width_relu <= 1'd0;
            store_scale <= BINARY32_ONE;
        end
    end

    wire unused = &{1'b0, head_valid, head_leaves, pooling_image_columns, pooling_image_rows, pooling_left_pad,
        pooling_upper_pad, load_scale_is_one, store_scale_is_one};
endmodule

// Gives `first + steps x step` within the cycle, with an adder for each bit that `steps` can have.
module warpmesh_decoder_span (
    input  wire [19:0] first,
    input  wire [7:0] steps,
    input  wire [15:0] step,
    output reg  [31:0] last
);
    reg  [31:0] term_0;
    reg  [31:0] term_1;
    reg  [31:0] term_2;

    always @(*) begin
        last = {12'd0, first};
        last = last + term_0;
        last = last + term_1;
        last = last + term_2;
    end

    always @(*) begin
        term_0 = 32'd0;
        if (steps[0]) begin
            term_0 = {16'd0, step} << 32'd0;
        end
    end

    always @(*) begin
        term_1 = 32'd0;
        if (steps[1]) begin
            term_1 = {16'd0, step} << 32'd1;
        end
    end

    always @(*) begin
        term_2 = 32'd0;
        if (steps[2]) begin
            term_2 = {16'd0, step} << 32'd2;
        end
    end

    wire unused = &{1'b0, steps[7:3]};
endmodule

// Makes a one-strip `Transfer` of a move. Outputs are right from the command's third cycle at the head.
module warpmesh_move_decoder (
    input  wire clk,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    input  wire [31:0] current_load_0_stride,
    input  wire [31:0] current_load_0_scale,
    input  wire [15:0] current_load_0_block_step,
    input  wire [7:0] current_load_0_repeats,
    input  wire current_load_0_shrunk,
    input  wire current_load_0_refuses_elements,
    input  wire current_load_0_refuses_sums,
    input  wire [31:0] current_load_1_stride,
    input  wire [31:0] current_load_1_scale,
    input  wire [15:0] current_load_1_block_step,
    input  wire [7:0] current_load_1_repeats,
    input  wire current_load_1_shrunk,
    input  wire current_load_1_refuses_elements,
    input  wire current_load_1_refuses_sums,
    input  wire [31:0] current_load_2_stride,
    input  wire [31:0] current_load_2_scale,
    input  wire [15:0] current_load_2_block_step,
    input  wire [7:0] current_load_2_repeats,
    input  wire current_load_2_shrunk,
    input  wire current_load_2_refuses_elements,
    input  wire current_load_2_refuses_sums,
    input  wire [15:0] current_execute_a_step,
    input  wire [15:0] current_execute_c_step,
    input  wire [4:0] current_execute_shift,
    input  wire current_execute_shift_is_too_large,
    input  wire current_execute_output_stationary,
    input  wire current_execute_relu,
    input  wire current_execute_transpose_a,
    input  wire current_execute_transpose_b,
    input  wire [31:0] current_store_stride,
    input  wire [31:0] current_store_scale,
    input  wire [7:0] current_store_pooling_image_rows,
    input  wire [7:0] current_store_pooling_image_columns,
    input  wire [1:0] current_store_pooling_size,
    input  wire [1:0] current_store_pooling_stride,
    input  wire [1:0] current_store_pooling_upper_pad,
    input  wire [1:0] current_store_pooling_left_pad,
    input  wire [7:0] current_store_pool_out_dim,
    input  wire [7:0] current_store_pooled_rows,
    input  wire [7:0] current_store_pooled_columns,
    input  wire current_store_pools,
    input  wire current_store_normalizes,
    input  wire current_store_refuses_scale,
    input  wire current_store_relu,
    input  wire current_store_full_width_relu,
    input  wire [31:0] current_stride,
    input  wire [31:0] current_scale,
    output wire selected,
    output wire [1:0] chosen,
    output reg  [7:0] violation,
    output reg  [31:0] transfer_address,
    output reg  [31:0] transfer_row_stride,
    output reg  [31:0] transfer_strip_stride,
    output reg  [31:0] transfer_scale,
    output reg  [15:0] transfer_strips,
    output reg  [15:0] transfer_block_step,
    output reg  [15:0] transfer_repeats,
    output reg  [19:0] transfer_row,
    output reg  [19:0] transfer_columns,
    output reg  [7:0] transfer_strip_rows,
    output reg  [7:0] transfer_last_strip_rows,
    output reg  [7:0] transfer_pooling_image_rows,
    output reg  [7:0] transfer_pooling_image_columns,
    output reg  [1:0] transfer_pooling_size,
    output reg  [1:0] transfer_pooling_stride,
    output reg  [1:0] transfer_pooling_upper_pad,
    output reg  [1:0] transfer_pooling_left_pad,
    output reg  [2:0] transfer_step,
    output reg  [1:0] transfer_set,
    output reg  transfer_accumulator,
    output reg  transfer_wide,
    output reg  transfer_accumulate,
    output reg  transfer_relu,
    output reg  transfer_local_only,
    output reg  transfer_is_silent,
    output reg  transfer_packs,
    output reg  transfer_is_continued,
    output reg  transfer_joins_strips,
    output reg  transfer_ends_strip,
    output reg  transfer_ends_plane,
    output reg  transfer_ends_job,
    output reg  [19:0] footprint_write_first,
    output reg  [19:0] footprint_write_end,
    output reg  [19:0] footprint_a_first,
    output reg  [19:0] footprint_a_end,
    output reg  [19:0] footprint_b_first,
    output reg  [19:0] footprint_b_end,
    output reg  [19:0] footprint_d_first,
    output reg  [19:0] footprint_d_end,
    output reg  [1:0] footprint_queue,
    output reg  [19:0] sum_store_columns,
    output reg  [2:0] sum_store_activation,
    output reg  sum_store_overrides,
    output reg  sum_store_converts,
    output reg  sum_store_is_indirect,
    output reg  sum_store_has_step,
    output reg  sum_store_by_rows
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [19:0] BLOCK = 20'd8;
    localparam COPY_ROW_LSB = 0;
    localparam COPY_STEP_LSB = 32;
    localparam [7:0] DIM_LOG = 8'd3;
    localparam [7:0] DIM = 8'd8;
    localparam LOCAL_ROW_LSB = 0;
    localparam LOCAL_NORMALIZE_LSB = 26;
    localparam LOCAL_FULL_WIDTH_LSB = 29;
    localparam LOCAL_ACCUMULATE_LSB = 30;
    localparam LOCAL_ACCUMULATOR_LSB = 31;
    localparam [15:0] MAX_MOVE_COLUMNS = 16'd16;
    localparam [6:0] OPCODE_MVIN2 = 7'd1;
    localparam [6:0] OPCODE_MVIN = 7'd2;
    localparam [6:0] OPCODE_MVOUT = 7'd3;
    localparam [6:0] OPCODE_MVIN3 = 7'd14;
    localparam [6:0] OPCODE_MVOUT_SPAD = 7'd23;
    localparam [1:0] QUEUE_LOAD = 2'd0;
    localparam [1:0] QUEUE_STORE = 2'd2;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam TILE_ADDRESS_LSB = 0;
    localparam TILE_COLUMNS_LSB = 32;
    localparam TILE_ROWS_LSB = 48;
    localparam TRANSFER_MAIN_ADDRESS_LSB = 0;
    localparam TRANSFER_TILE_LSB = 64;
    localparam [7:0] VIOLATION_NORMALIZATION = 8'd3;
    localparam [7:0] VIOLATION_MOVE_ROWS = 8'd12;
    localparam [7:0] VIOLATION_MOVE_COLUMNS = 8'd13;
    localparam [7:0] VIOLATION_BLOCK_STEP = 8'd14;
    localparam [7:0] VIOLATION_ROWS_PAST_END = 8'd15;
    localparam [7:0] VIOLATION_COPY_DESTINATION = 8'd16;
    localparam [7:0] VIOLATION_POOLING_MISPLACED = 8'd18;
    localparam [7:0] VIOLATION_NO_LOAD_SCALE = 8'd35;
    localparam [7:0] VIOLATION_NO_STORE_SCALE = 8'd37;

    reg  loads;
    wire copies;
    wire pools;
    reg  [31:0] state_stride;
    reg  [31:0] state_scale;
    reg  [15:0] state_block_step;
    reg  [7:0] state_repeats;
    reg  state_shrunk;
    reg  state_refuses_elements;
    reg  state_refuses_sums;
    wire [7:0] pooling_image_rows;
    wire [7:0] pooling_image_columns;
    wire [1:0] pooling_size;
    wire [1:0] pooling_stride;
    wire [1:0] pooling_upper_pad;
    wire [1:0] pooling_left_pad;
    wire [63:0] word;
    wire [31:0] address;
    wire [15:0] rows;
    wire [15:0] columns;
    wire in_accumulator;
    wire has_step;
    wire full_width;
    reg  [19:0] memory_base;
    reg  [19:0] row;
    wire [19:0] rows_below;
    reg  [15:0] block_step;
    reg  [19:0] row_end;
    wire [31:0] copy_address;
    wire [19:0] copy_row;
    wire [31:0] copy_step;
    reg  is_move;
    reg  is_copy;
    reg  [1:0] state_number;
    reg  [19:0] span_first;
    wire [31:0] span_last;
    reg  [7:0] steps;
    reg  [15:0] step;
    reg  [19:0] near_end;
    reg  [31:0] far_end;
    reg  [31:0] pooled_stride;
    reg  [7:0] early_violation;
    reg  [7:0] scale_violation;

    assign selected = head_valid && (loads || copies || head_number == OPCODE_MVOUT);
    assign chosen = state_number;

    always @(*) begin
        violation = 8'd0;
        if (selected) begin
            if (|early_violation) begin
                violation = early_violation;
            end else if (((is_copy || ~in_accumulator) && far_end > {12'd0, SCRATCHPAD_ROWS})
                || (~is_copy && in_accumulator && far_end > {12'd0, ACCUMULATOR_ROWS})
                || (~in_accumulator && near_end > SCRATCHPAD_ROWS) || (in_accumulator && near_end > ACCUMULATOR_ROWS))
                begin
                violation = VIOLATION_ROWS_PAST_END;
            end else begin
                violation = scale_violation;
            end
        end
    end

    always @(*) begin
        transfer_address = 32'd0;
        transfer_row_stride = 32'd0;
        transfer_strip_stride = 32'd0;
        transfer_scale = 32'd0;
        transfer_strips = 16'd0;
        transfer_block_step = 16'd0;
        transfer_repeats = 16'd0;
        transfer_row = 20'd0;
        transfer_columns = 20'd0;
        transfer_strip_rows = 8'd0;
        transfer_last_strip_rows = 8'd0;
        transfer_pooling_image_rows = 8'd0;
        transfer_pooling_image_columns = 8'd0;
        transfer_pooling_size = 2'd0;
        transfer_pooling_stride = 2'd0;
        transfer_pooling_upper_pad = 2'd0;
        transfer_pooling_left_pad = 2'd0;
        transfer_step = 3'd0;
        transfer_set = 2'd0;
        transfer_accumulator = 1'd0;
        transfer_wide = 1'd0;
        transfer_accumulate = 1'd0;
        transfer_relu = 1'd0;
        transfer_local_only = 1'd0;
        transfer_is_silent = 1'd0;
        transfer_packs = 1'd0;
        transfer_is_continued = 1'd0;
        transfer_joins_strips = 1'd0;
        transfer_ends_strip = 1'd0;
        transfer_ends_plane = 1'd0;
        transfer_ends_job = 1'd0;
        if (is_move) begin
            transfer_row_stride = current_stride;
            transfer_scale = current_scale;
            transfer_address = head_operands[TRANSFER_MAIN_ADDRESS_LSB +: 32];
            transfer_strips = 16'd1;
            transfer_last_strip_rows = rows[7:0];
            transfer_columns = {4'd0, columns};
            transfer_row = row;
            transfer_block_step = block_step;
            transfer_accumulator = in_accumulator;
            if (~(&state_number)) begin
                transfer_wide = in_accumulator && ~state_shrunk;
                transfer_accumulate = in_accumulator && address[LOCAL_ACCUMULATE_LSB];
                transfer_local_only = ~(|head_operands[TRANSFER_MAIN_ADDRESS_LSB +: 32]);
            end else begin
                transfer_relu = current_store_relu;
                if (full_width) begin
                    transfer_relu = current_store_full_width_relu;
                end
                transfer_wide = full_width;
            end
            if (is_copy) begin
                transfer_local_only = 1'd1;
                transfer_address = {12'd0, copy_row};
                transfer_row_stride = {16'd0, step};
            end else if (pools) begin
                transfer_pooling_image_rows = pooling_image_rows;
                transfer_pooling_image_columns = pooling_image_columns;
                transfer_pooling_size = pooling_size;
                transfer_pooling_stride = pooling_stride;
                transfer_pooling_upper_pad = pooling_upper_pad;
                transfer_pooling_left_pad = pooling_left_pad;
                transfer_strips = {8'd0, current_store_pooled_rows};
                transfer_strip_rows = current_store_pooled_columns;
                transfer_last_strip_rows = current_store_pooled_columns;
                transfer_strip_stride = pooled_stride;
            end
        end
    end

    always @(*) begin
        footprint_write_first = 20'd0;
        footprint_write_end = 20'd0;
        footprint_a_first = 20'd0;
        footprint_a_end = 20'd0;
        footprint_b_first = 20'd0;
        footprint_b_end = 20'd0;
        footprint_d_first = 20'd0;
        footprint_d_end = 20'd0;
        footprint_queue = 2'd0;
        if (is_move) begin
            if (~(&state_number)) begin
                footprint_queue = QUEUE_LOAD;
                footprint_write_first = memory_base + row;
                footprint_write_end = memory_base + row_end;
            end else begin
                footprint_queue = QUEUE_STORE;
                footprint_a_first = memory_base + row;
                footprint_a_end = memory_base + row_end;
            end
            if (is_copy) begin
                footprint_write_first = copy_row;
                footprint_write_end = far_end[19:0];
            end
        end
    end

    always @(*) begin
        sum_store_columns = 20'd0;
        sum_store_activation = 3'd0;
        sum_store_overrides = 1'd0;
        sum_store_converts = 1'd0;
        sum_store_is_indirect = 1'd0;
        sum_store_has_step = 1'd0;
        sum_store_by_rows = 1'd0;
        if (selected && ~loads && in_accumulator) begin
            sum_store_columns = {4'd0, columns};
            sum_store_converts = ~full_width && ~has_step;
            sum_store_is_indirect = pools || copies;
            sum_store_has_step = has_step;
        end
    end

    always @(*) begin
        loads = 1'd1;
        case (head_number)
            OPCODE_MVIN2: ;
            OPCODE_MVIN3: ;
            default: loads = head_number == OPCODE_MVIN;
        endcase
    end

    assign copies = head_number == OPCODE_MVOUT_SPAD;
    assign pools = 1'd0;

    always @(*) begin
        state_stride = current_load_0_stride;
        state_scale = current_load_0_scale;
        state_block_step = current_load_0_block_step;
        state_repeats = current_load_0_repeats;
        state_shrunk = current_load_0_shrunk;
        state_refuses_elements = current_load_0_refuses_elements;
        state_refuses_sums = current_load_0_refuses_sums;
        case (head_number)
            OPCODE_MVIN2: begin
                state_stride = current_load_1_stride;
                state_scale = current_load_1_scale;
                state_block_step = current_load_1_block_step;
                state_repeats = current_load_1_repeats;
                state_shrunk = current_load_1_shrunk;
                state_refuses_elements = current_load_1_refuses_elements;
                state_refuses_sums = current_load_1_refuses_sums;
            end
            OPCODE_MVIN3: begin
                state_stride = current_load_2_stride;
                state_scale = current_load_2_scale;
                state_block_step = current_load_2_block_step;
                state_repeats = current_load_2_repeats;
                state_shrunk = current_load_2_shrunk;
                state_refuses_elements = current_load_2_refuses_elements;
                state_refuses_sums = current_load_2_refuses_sums;
            end
            default: ;
        endcase
    end

    assign pooling_image_rows = current_store_pooling_image_rows;
    assign pooling_image_columns = current_store_pooling_image_columns;
    assign pooling_size = current_store_pooling_size;
    assign pooling_stride = current_store_pooling_stride;
    assign pooling_upper_pad = current_store_pooling_upper_pad;
    assign pooling_left_pad = current_store_pooling_left_pad;
    assign word = head_operands[TRANSFER_TILE_LSB +: 64];
    assign address = word[TILE_ADDRESS_LSB +: 32];
    assign rows = word[TILE_ROWS_LSB +: 16];
    assign columns = word[TILE_COLUMNS_LSB +: 16];
    assign in_accumulator = address[LOCAL_ACCUMULATOR_LSB];
    assign has_step = 1'd0;
    assign full_width = ~loads && ~has_step && in_accumulator && address[LOCAL_FULL_WIDTH_LSB];

    always @(*) begin
        memory_base = 20'd0;
        if (in_accumulator) begin
            memory_base = SCRATCHPAD_ROWS;
        end
    end

    always @(*) begin
        row = address[LOCAL_ROW_LSB +: 20];
        if (in_accumulator) begin
            row = row & (ACCUMULATOR_ROWS - 20'd1);
        end else begin
            row = row & (SCRATCHPAD_ROWS - 20'd1);
        end
    end

    assign rows_below = row & ((SCRATCHPAD_ROWS >> 20'd1) - 20'd1);

    always @(*) begin
        block_step = {8'd0, DIM};
        if (loads) begin
            block_step = state_block_step;
        end
    end

    always @(*) begin
        row_end = far_end[19:0];
        if (is_copy) begin
            row_end = near_end;
        end
    end

    assign copy_address = head_operands[COPY_ROW_LSB +: 32];
    assign copy_row = copy_address[LOCAL_ROW_LSB +: 20] & (SCRATCHPAD_ROWS - 20'd1);
    assign copy_step = head_operands[COPY_STEP_LSB +: 32];
    always @(posedge clk) is_move <= selected;
    always @(posedge clk) is_copy <= copies;

    always @(posedge clk) begin
        if (~selected || head_number == OPCODE_MVIN) begin
            state_number <= 2'd0;
        end else if (head_number == OPCODE_MVIN2) begin
            state_number <= 2'd1;
        end else if (loads) begin
            state_number <= 2'd2;
        end else begin
            state_number <= 2'd3;
        end
    end

    always @(*) begin
        span_first = near_end;
        if (is_copy) begin
            span_first = copy_row + 20'd1;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            if (copies) begin
                steps <= rows[7:0] - 8'd1;
            end else if (pools) begin
                steps <= pooling_image_rows;
            end else begin
                steps <= (columns[7:0] - 8'd1) >> DIM_LOG;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            if (copies) begin
                step <= copy_step[15:0];
            end else if (pools) begin
                step <= {8'd0, pooling_image_columns};
            end else begin
                step <= block_step;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            near_end <= row;
            if (copies || ~pools) begin
                near_end <= row + ({4'd0, rows} & ((BLOCK << 20'd1) - 20'd1));
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            far_end <= span_last;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            if (pools) begin
                pooled_stride <= ({16'd0, current_store_stride[15:0]} * {16'd0, {8'd0, current_store_pool_out_dim}})
                    + (({16'd0, current_store_stride[31:16]} * {16'd0, {8'd0, current_store_pool_out_dim}}) << 32'd16);
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            early_violation <= 8'd0;
            if (~loads && in_accumulator && ((|address[LOCAL_NORMALIZE_LSB +: 3])
                    || (current_store_normalizes && ~full_width))) begin
                early_violation <= VIOLATION_NORMALIZATION;
            end else if (pools && (copies || full_width)) begin
                early_violation <= VIOLATION_POOLING_MISPLACED;
            end else if (copies && (copy_address[LOCAL_ACCUMULATOR_LSB] || (|(copy_step >> 32'd16)))) begin
                early_violation <= VIOLATION_COPY_DESTINATION;
            end else if (~pools && (~(|rows) || rows > {8'd0, DIM})) begin
                early_violation <= VIOLATION_MOVE_ROWS;
            end else if (~(|columns) || columns > MAX_MOVE_COLUMNS
                || ((copies || pools || full_width) && columns > {8'd0, DIM})) begin
                early_violation <= VIOLATION_MOVE_COLUMNS;
            end else if (columns > {8'd0, DIM} && block_step < rows) begin
                early_violation <= VIOLATION_BLOCK_STEP;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            scale_violation <= 8'd0;
            if (~loads) begin
                if (in_accumulator && ~full_width && current_store_refuses_scale) begin
                    scale_violation <= VIOLATION_NO_STORE_SCALE;
                end
            end else if (|head_operands[TRANSFER_MAIN_ADDRESS_LSB +: 32]) begin
                if (state_refuses_elements) begin
                    scale_violation <= VIOLATION_NO_LOAD_SCALE;
                end
            end
        end
    end

    wire unused = &{1'b0, head_leaves, head_applies, current_execute_transpose_b, current_execute_transpose_a,
        current_execute_relu, current_execute_output_stationary, current_execute_shift_is_too_large,
        current_execute_shift, current_execute_c_step, current_execute_a_step, current_store_scale, current_store_pools,
        state_scale, state_stride, state_repeats, state_refuses_sums, address[25:20], rows_below, copy_address[30:20]};

    warpmesh_decoder_span span (
        .first(span_first),
        .steps(steps),
        .step(step),
        .last(span_last)
    );
endmodule

// Takes a tile word apart, within the cycle. A tile that is unused or has the garbage address has no rows.
module warpmesh_compute_decoder_tile (
    input  wire [63:0] word,
    input  wire is_used,
    output wire is_garbage,
    output wire in_accumulator,
    output wire accumulate,
    output reg  [19:0] row,
    output reg  [7:0] rows,
    output reg  [7:0] columns
);
    localparam [7:0] DIM = 8'd8;
    localparam LOCAL_ROW_LSB = 0;
    localparam LOCAL_ACCUMULATE_LSB = 30;
    localparam LOCAL_ACCUMULATOR_LSB = 31;
    localparam [31:0] MAP_GARBAGE_ADDRESS = 32'hffffffff;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam TILE_ADDRESS_LSB = 0;
    localparam TILE_COLUMNS_LSB = 32;
    localparam TILE_ROWS_LSB = 48;

    wire [31:0] address;
    wire [15:0] height;
    wire [15:0] breadth;

    assign is_garbage = ~is_used || address == MAP_GARBAGE_ADDRESS;
    assign in_accumulator = ~is_garbage && address[LOCAL_ACCUMULATOR_LSB];
    assign accumulate = address[LOCAL_ACCUMULATE_LSB];

    always @(*) begin
        row = 20'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            row = address[LOCAL_ROW_LSB +: 20] & (SCRATCHPAD_ROWS - 20'd1);
        end
    end

    always @(*) begin
        rows = 8'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            rows = DIM;
            if (height < {8'd0, DIM}) begin
                rows = height[7:0];
            end
        end
    end

    always @(*) begin
        columns = 8'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            columns = DIM;
            if (breadth < {8'd0, DIM}) begin
                columns = breadth[7:0];
            end
        end
    end

    assign address = word[TILE_ADDRESS_LSB +: 32];
    assign height = word[TILE_ROWS_LSB +: 16];
    assign breadth = word[TILE_COLUMNS_LSB +: 16];
endmodule

// Takes a tile word apart, within the cycle. A tile that is unused or has the garbage address has no rows.
module warpmesh_compute_decoder_tile_c (
    input  wire [63:0] word,
    input  wire is_used,
    output wire is_garbage,
    output wire in_accumulator,
    output wire accumulate,
    output reg  [19:0] row,
    output reg  [7:0] rows,
    output reg  [7:0] columns
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [7:0] DIM = 8'd8;
    localparam LOCAL_ROW_LSB = 0;
    localparam LOCAL_ACCUMULATE_LSB = 30;
    localparam LOCAL_ACCUMULATOR_LSB = 31;
    localparam [31:0] MAP_GARBAGE_ADDRESS = 32'hffffffff;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam TILE_ADDRESS_LSB = 0;
    localparam TILE_COLUMNS_LSB = 32;
    localparam TILE_ROWS_LSB = 48;

    wire [31:0] address;
    wire [15:0] height;
    wire [15:0] breadth;

    assign is_garbage = ~is_used || address == MAP_GARBAGE_ADDRESS;
    assign in_accumulator = ~is_garbage && address[LOCAL_ACCUMULATOR_LSB];
    assign accumulate = address[LOCAL_ACCUMULATE_LSB];

    always @(*) begin
        row = 20'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            if (in_accumulator) begin
                row = address[LOCAL_ROW_LSB +: 20] & (ACCUMULATOR_ROWS - 20'd1);
            end else begin
                row = address[LOCAL_ROW_LSB +: 20] & (SCRATCHPAD_ROWS - 20'd1);
            end
        end
    end

    always @(*) begin
        rows = 8'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            rows = DIM;
            if (height < {8'd0, DIM}) begin
                rows = height[7:0];
            end
        end
    end

    always @(*) begin
        columns = 8'd0;
        if (~is_garbage && (|height) && (|breadth)) begin
            columns = DIM;
            if (breadth < {8'd0, DIM}) begin
                columns = breadth[7:0];
            end
        end
    end

    assign address = word[TILE_ADDRESS_LSB +: 32];
    assign height = word[TILE_ROWS_LSB +: 16];
    assign breadth = word[TILE_COLUMNS_LSB +: 16];
endmodule

// Records a PRELOAD, and makes a one-block `Product` of it and the next COMPUTE. Outputs are right from the
// COMPUTE's third cycle at the head.
module warpmesh_compute_decoder (
    input  wire clk,
    input  wire rst,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    input  wire [31:0] current_load_0_stride,
    input  wire [31:0] current_load_0_scale,
    input  wire [15:0] current_load_0_block_step,
    input  wire [7:0] current_load_0_repeats,
    input  wire current_load_0_shrunk,
    input  wire current_load_0_refuses_elements,
    input  wire current_load_0_refuses_sums,
    input  wire [31:0] current_load_1_stride,
    input  wire [31:0] current_load_1_scale,
    input  wire [15:0] current_load_1_block_step,
    input  wire [7:0] current_load_1_repeats,
    input  wire current_load_1_shrunk,
    input  wire current_load_1_refuses_elements,
    input  wire current_load_1_refuses_sums,
    input  wire [31:0] current_load_2_stride,
    input  wire [31:0] current_load_2_scale,
    input  wire [15:0] current_load_2_block_step,
    input  wire [7:0] current_load_2_repeats,
    input  wire current_load_2_shrunk,
    input  wire current_load_2_refuses_elements,
    input  wire current_load_2_refuses_sums,
    input  wire [15:0] current_execute_a_step,
    input  wire [15:0] current_execute_c_step,
    input  wire [4:0] current_execute_shift,
    input  wire current_execute_shift_is_too_large,
    input  wire current_execute_output_stationary,
    input  wire current_execute_relu,
    input  wire current_execute_transpose_a,
    input  wire current_execute_transpose_b,
    input  wire [31:0] current_store_stride,
    input  wire [31:0] current_store_scale,
    input  wire [7:0] current_store_pooling_image_rows,
    input  wire [7:0] current_store_pooling_image_columns,
    input  wire [1:0] current_store_pooling_size,
    input  wire [1:0] current_store_pooling_stride,
    input  wire [1:0] current_store_pooling_upper_pad,
    input  wire [1:0] current_store_pooling_left_pad,
    input  wire [7:0] current_store_pool_out_dim,
    input  wire [7:0] current_store_pooled_rows,
    input  wire [7:0] current_store_pooled_columns,
    input  wire current_store_pools,
    input  wire current_store_normalizes,
    input  wire current_store_refuses_scale,
    input  wire current_store_relu,
    input  wire current_store_full_width_relu,
    input  wire [31:0] current_stride,
    input  wire [31:0] current_scale,
    input  wire dataflow_changes,
    input  wire loop_computes,
    output wire preload_waits,
    output wire selected,
    output reg  [7:0] violation,
    output reg  [15:0] product_i,
    output reg  [15:0] product_j,
    output reg  [15:0] product_k,
    output reg  [15:0] product_a_step,
    output reg  [15:0] product_c_step,
    output reg  [7:0] product_a_rows,
    output reg  [7:0] product_a_columns,
    output reg  [7:0] product_b_rows,
    output reg  [7:0] product_b_columns,
    output reg  [7:0] product_d_rows,
    output reg  [7:0] product_d_columns,
    output reg  [7:0] product_c_rows,
    output reg  [7:0] product_c_columns,
    output reg  [19:0] product_a_row,
    output reg  [19:0] product_b_row,
    output reg  [19:0] product_d_row,
    output reg  [19:0] product_c_row,
    output reg  product_a_by_column,
    output reg  product_b_by_column,
    output reg  product_transpose_a,
    output reg  product_transpose_b,
    output reg  product_loads_weights,
    output reg  product_accumulate,
    output reg  product_has_bias_row,
    output reg  product_to_scratchpad,
    output reg  product_relu,
    output reg  product_output_stationary,
    output reg  product_continues,
    output reg  [4:0] product_shift,
    output reg  product_more_follow,
    output reg  [19:0] footprint_write_first,
    output reg  [19:0] footprint_write_end,
    output reg  [19:0] footprint_a_first,
    output reg  [19:0] footprint_a_end,
    output reg  [19:0] footprint_b_first,
    output reg  [19:0] footprint_b_end,
    output reg  [19:0] footprint_d_first,
    output reg  [19:0] footprint_d_end,
    output reg  [1:0] footprint_queue
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [6:0] OPCODE_COMPUTE_PRELOADED = 7'd4;
    localparam [6:0] OPCODE_COMPUTE_ACCUMULATED = 7'd5;
    localparam [6:0] OPCODE_PRELOAD = 7'd6;
    localparam OPERAND_RS1_LSB = 0;
    localparam OPERAND_RS2_LSB = 64;
    localparam [1:0] QUEUE_EXECUTE = 2'd1;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam [7:0] VIOLATION_ROWS_PAST_END = 8'd15;
    localparam [7:0] VIOLATION_COMPUTE_WITHOUT_PRELOAD = 8'd19;
    localparam [7:0] VIOLATION_OPERAND_IN_ACCUMULATOR = 8'd20;
    localparam [7:0] VIOLATION_TRANSPOSE_PAIR = 8'd21;
    localparam [7:0] VIOLATION_RESULT_STEP = 8'd22;
    localparam [7:0] VIOLATION_RESULT_SHIFT = 8'd23;
    localparam [7:0] VIOLATION_NOTHING_TO_CONTINUE = 8'd24;
    localparam [7:0] VIOLATION_NO_OUTPUT_STATIONARY = 8'd34;

    wire [15:0] mode_a_step;
    wire [15:0] mode_c_step;
    wire [4:0] mode_shift;
    wire mode_shift_is_too_large;
    wire mode_output_stationary;
    wire mode_relu;
    wire mode_transpose_a;
    wire mode_transpose_b;
    wire output_stationary;
    wire preloaded;
    wire to_scratchpad;
    wire tile_a_is_garbage;
    wire tile_a_in_accumulator;
    wire tile_a_accumulate;
    wire [19:0] tile_a_row;
    wire [7:0] tile_a_rows;
    wire [7:0] tile_a_columns;
    reg  [63:0] tile_b_word;
    wire tile_b_is_used;
    wire tile_b_is_garbage;
    wire tile_b_in_accumulator;
    wire tile_b_accumulate;
    wire [19:0] tile_b_row;
    wire [7:0] tile_b_rows;
    wire [7:0] tile_b_columns;
    reg  [63:0] tile_d_word;
    wire tile_d_is_garbage;
    wire tile_d_in_accumulator;
    wire tile_d_accumulate;
    wire [19:0] tile_d_row;
    wire [7:0] tile_d_rows;
    wire [7:0] tile_d_columns;
    wire tile_c_is_garbage;
    wire tile_c_in_accumulator;
    wire tile_c_accumulate;
    wire [19:0] tile_c_row;
    wire [7:0] tile_c_rows;
    wire [7:0] tile_c_columns;
    wire [31:0] a_span_last;
    wire [31:0] c_span_last;
    reg  is_compute;
    reg  [127:0] preload;
    reg  has_preload;
    reg  can_continue;
    reg  [7:0] a_lines;
    reg  [7:0] c_lines;
    reg  [7:0] b_lines;
    reg  [7:0] d_lines;
    reg  [19:0] a_row;
    reg  [19:0] b_row;
    reg  [19:0] d_row;
    reg  [19:0] c_row;
    reg  [7:0] early_violation;
    reg  [19:0] b_end;
    reg  [19:0] d_end;
    reg  [31:0] a_end;
    reg  [31:0] c_end;

    assign preload_waits = has_preload;
    assign selected = head_valid && (preloaded || head_number == OPCODE_COMPUTE_ACCUMULATED);

    always @(*) begin
        violation = 8'd0;
        if (selected) begin
            if (|early_violation) begin
                violation = early_violation;
            end else if (a_end > {12'd0, SCRATCHPAD_ROWS} || b_end > SCRATCHPAD_ROWS || d_end > SCRATCHPAD_ROWS
                || (to_scratchpad && c_end > {12'd0, SCRATCHPAD_ROWS})
                || (~to_scratchpad && c_end > {12'd0, ACCUMULATOR_ROWS})) begin
                violation = VIOLATION_ROWS_PAST_END;
            end
        end
    end

    always @(*) begin
        product_i = 16'd0;
        product_j = 16'd0;
        product_k = 16'd0;
        product_a_step = 16'd0;
        product_c_step = 16'd0;
        product_a_rows = 8'd0;
        product_a_columns = 8'd0;
        product_b_rows = 8'd0;
        product_b_columns = 8'd0;
        product_d_rows = 8'd0;
        product_d_columns = 8'd0;
        product_c_rows = 8'd0;
        product_c_columns = 8'd0;
        product_a_row = 20'd0;
        product_b_row = 20'd0;
        product_d_row = 20'd0;
        product_c_row = 20'd0;
        product_a_by_column = 1'd0;
        product_b_by_column = 1'd0;
        product_transpose_a = 1'd0;
        product_transpose_b = 1'd0;
        product_loads_weights = 1'd0;
        product_accumulate = 1'd0;
        product_has_bias_row = 1'd0;
        product_to_scratchpad = 1'd0;
        product_relu = 1'd0;
        product_output_stationary = 1'd0;
        product_continues = 1'd0;
        product_shift = 5'd0;
        product_more_follow = 1'd0;
        if (is_compute) begin
            product_i = 16'd1;
            product_j = 16'd1;
            product_k = 16'd1;
            product_a_row = a_row;
            product_a_rows = tile_a_rows;
            product_a_columns = tile_a_columns;
            product_b_row = b_row;
            product_b_rows = tile_b_rows;
            product_b_columns = tile_b_columns;
            product_d_row = d_row;
            product_d_rows = tile_d_rows;
            product_d_columns = tile_d_columns;
            product_c_row = c_row;
            product_c_rows = tile_c_rows;
            product_c_columns = tile_c_columns;
            product_a_step = mode_a_step;
            product_c_step = mode_c_step;
            product_transpose_a = mode_transpose_a;
            product_transpose_b = mode_transpose_b;
            product_loads_weights = tile_b_is_used;
            product_accumulate = tile_c_accumulate;
            product_to_scratchpad = to_scratchpad;
            product_relu = mode_relu;
            product_output_stationary = output_stationary;
            product_continues = output_stationary && ~preloaded;
            product_shift = mode_shift;
        end
    end

    always @(*) begin
        footprint_write_first = 20'd0;
        footprint_write_end = 20'd0;
        footprint_a_first = 20'd0;
        footprint_a_end = 20'd0;
        footprint_b_first = 20'd0;
        footprint_b_end = 20'd0;
        footprint_d_first = 20'd0;
        footprint_d_end = 20'd0;
        footprint_queue = 2'd0;
        if (is_compute) begin
            footprint_queue = QUEUE_EXECUTE;
            footprint_a_first = a_row;
            footprint_a_end = a_end[19:0];
            footprint_b_first = b_row;
            footprint_b_end = b_end;
            footprint_d_first = d_row;
            footprint_d_end = d_end;
            if (to_scratchpad) begin
                footprint_write_first = c_row;
                footprint_write_end = c_end[19:0];
            end else if (|c_lines) begin
                footprint_write_first = SCRATCHPAD_ROWS + c_row;
                footprint_write_end = SCRATCHPAD_ROWS + c_end[19:0];
            end
        end
    end

    assign mode_a_step = current_execute_a_step;
    assign mode_c_step = current_execute_c_step;
    assign mode_shift = current_execute_shift;
    assign mode_shift_is_too_large = current_execute_shift_is_too_large;
    assign mode_output_stationary = current_execute_output_stationary;
    assign mode_relu = current_execute_relu;
    assign mode_transpose_a = current_execute_transpose_a;
    assign mode_transpose_b = current_execute_transpose_b;
    assign output_stationary = 1'd0;
    assign preloaded = head_number == OPCODE_COMPUTE_PRELOADED;
    assign to_scratchpad = ~tile_c_is_garbage && ~tile_c_in_accumulator;

    always @(*) begin
        if (output_stationary) begin
            tile_b_word = head_operands[OPERAND_RS2_LSB +: 64];
        end else begin
            tile_b_word = preload[OPERAND_RS1_LSB +: 64];
        end
    end

    assign tile_b_is_used = selected && (preloaded || output_stationary);

    always @(*) begin
        if (output_stationary) begin
            tile_d_word = preload[OPERAND_RS1_LSB +: 64];
        end else begin
            tile_d_word = head_operands[OPERAND_RS2_LSB +: 64];
        end
    end

    always @(posedge clk) is_compute <= selected;

    always @(posedge clk) begin
        if (head_applies && head_number == OPCODE_PRELOAD) begin
            preload <= head_operands;
        end
    end

    always @(posedge clk) begin
        if (head_applies && head_number == OPCODE_PRELOAD) begin
            has_preload <= 1'd1;
        end
        if ((selected && head_leaves) || loop_computes || rst) begin
            has_preload <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (dataflow_changes || rst) begin
            can_continue <= 1'd0;
        end else if (loop_computes || (selected && head_applies)) begin
            can_continue <= ~output_stationary || tile_c_is_garbage;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            a_lines <= tile_a_rows;
            if (mode_transpose_a) begin
                a_lines <= tile_a_columns;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            c_lines <= tile_c_rows;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            b_lines <= tile_b_rows;
            if (mode_transpose_b) begin
                b_lines <= tile_b_columns;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            d_lines <= tile_d_rows;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            a_row <= tile_a_row;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            b_row <= tile_b_row;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            d_row <= tile_d_row;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            c_row <= tile_c_row;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            early_violation <= 8'd0;
            if (~has_preload) begin
                early_violation <= VIOLATION_COMPUTE_WITHOUT_PRELOAD;
            end else if (mode_output_stationary) begin
                early_violation <= VIOLATION_NO_OUTPUT_STATIONARY;
            end else if (mode_transpose_b && mode_transpose_a != output_stationary) begin
                early_violation <= VIOLATION_TRANSPOSE_PAIR;
            end else if (output_stationary && mode_c_step != 16'd1) begin
                early_violation <= VIOLATION_RESULT_STEP;
            end else if (output_stationary && mode_shift_is_too_large) begin
                early_violation <= VIOLATION_RESULT_SHIFT;
            end else if (~preloaded && ~can_continue) begin
                early_violation <= VIOLATION_NOTHING_TO_CONTINUE;
            end else if (tile_a_in_accumulator || tile_b_in_accumulator || tile_d_in_accumulator) begin
                early_violation <= VIOLATION_OPERAND_IN_ACCUMULATOR;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            b_end <= b_row + {12'd0, b_lines};
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            d_end <= d_row + {12'd0, d_lines};
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            a_end <= 32'd0;
            if (|a_lines) begin
                a_end <= a_span_last;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            c_end <= 32'd0;
            if (|c_lines) begin
                c_end <= c_span_last;
            end
        end
    end

    wire unused = &{1'b0, current_load_0_refuses_sums, current_load_0_refuses_elements, current_load_0_shrunk,
        current_load_0_repeats, current_load_0_block_step, current_load_0_scale, current_load_0_stride,
        current_load_1_refuses_sums, current_load_1_refuses_elements, current_load_1_shrunk, current_load_1_repeats,
        current_load_1_block_step, current_load_1_scale, current_load_1_stride, current_load_2_refuses_sums,
        current_load_2_refuses_elements, current_load_2_shrunk, current_load_2_repeats, current_load_2_block_step,
        current_load_2_scale, current_load_2_stride, current_store_full_width_relu, current_store_relu,
        current_store_refuses_scale, current_store_normalizes, current_store_pools, current_store_pooled_columns,
        current_store_pooled_rows, current_store_pool_out_dim, current_store_pooling_left_pad,
        current_store_pooling_upper_pad, current_store_pooling_stride, current_store_pooling_size,
        current_store_pooling_image_columns, current_store_pooling_image_rows, current_store_scale,
        current_store_stride, current_stride, current_scale, tile_a_is_garbage, tile_a_accumulate, tile_b_is_garbage,
        tile_b_accumulate, tile_d_is_garbage, tile_d_accumulate};

    warpmesh_compute_decoder_tile tile_a (
        .word(head_operands[OPERAND_RS1_LSB +: 64]),
        .is_used(selected),
        .is_garbage(tile_a_is_garbage),
        .in_accumulator(tile_a_in_accumulator),
        .accumulate(tile_a_accumulate),
        .row(tile_a_row),
        .rows(tile_a_rows),
        .columns(tile_a_columns)
    );

    warpmesh_compute_decoder_tile tile_b (
        .word(tile_b_word),
        .is_used(tile_b_is_used),
        .is_garbage(tile_b_is_garbage),
        .in_accumulator(tile_b_in_accumulator),
        .accumulate(tile_b_accumulate),
        .row(tile_b_row),
        .rows(tile_b_rows),
        .columns(tile_b_columns)
    );

    warpmesh_compute_decoder_tile tile_d (
        .word(tile_d_word),
        .is_used(selected && (preloaded || ~output_stationary)),
        .is_garbage(tile_d_is_garbage),
        .in_accumulator(tile_d_in_accumulator),
        .accumulate(tile_d_accumulate),
        .row(tile_d_row),
        .rows(tile_d_rows),
        .columns(tile_d_columns)
    );

    warpmesh_compute_decoder_tile_c tile_c (
        .word(preload[OPERAND_RS2_LSB +: 64]),
        .is_used(selected),
        .is_garbage(tile_c_is_garbage),
        .in_accumulator(tile_c_in_accumulator),
        .accumulate(tile_c_accumulate),
        .row(tile_c_row),
        .rows(tile_c_rows),
        .columns(tile_c_columns)
    );

    warpmesh_decoder_span a_span (
        .first(a_row + 20'd1),
        .steps(a_lines - 8'd1),
        .step(mode_a_step),
        .last(a_span_last)
    );

    warpmesh_decoder_span c_span (
        .first(c_row + 20'd1),
        .steps(c_lines - 8'd1),
        .step(mode_c_step),
        .last(c_span_last)
    );
endmodule

// One slot. A command that `writes` sets its own fields, and no others, to those that are `given`.
module warpmesh_loop_slots_slot (
    input  wire clk,
    input  wire rst,
    input  wire writes,
    input  wire [6:0] number,
    input  wire [19:0] given_a_start,
    input  wire [19:0] given_b_end,
    input  wire [15:0] given_i,
    input  wire [15:0] given_j,
    input  wire [15:0] given_k,
    input  wire [7:0] given_pad_i,
    input  wire [7:0] given_pad_j,
    input  wire [7:0] given_pad_k,
    input  wire given_has_a,
    input  wire given_has_b,
    input  wire given_has_d,
    input  wire given_has_c,
    input  wire given_has_d_stride,
    output wire [19:0] values_a_start,
    output wire [19:0] values_b_end,
    output wire [15:0] values_i,
    output wire [15:0] values_j,
    output wire [15:0] values_k,
    output wire [7:0] values_pad_i,
    output wire [7:0] values_pad_j,
    output wire [7:0] values_pad_k,
    output wire values_has_a,
    output wire values_has_b,
    output wire values_has_d,
    output wire values_has_c,
    output wire values_has_d_stride
);
    localparam [6:0] OPCODE_LOOP_BOUNDS = 7'd9;
    localparam [6:0] OPCODE_LOOP_ADDRESSES_AB = 7'd10;
    localparam [6:0] OPCODE_LOOP_ADDRESSES_DC = 7'd11;
    localparam [6:0] OPCODE_LOOP_STRIDES_DC = 7'd13;
    localparam [6:0] OPCODE_LOOP_SPAD_AB = 7'd24;

    reg  [19:0] slot_a_start;
    reg  [19:0] slot_b_end;
    reg  [15:0] slot_i;
    reg  [15:0] slot_j;
    reg  [15:0] slot_k;
    reg  [7:0] slot_pad_i;
    reg  [7:0] slot_pad_j;
    reg  [7:0] slot_pad_k;
    reg  slot_has_a;
    reg  slot_has_b;
    reg  slot_has_d;
    reg  slot_has_c;
    reg  slot_has_d_stride;

    assign values_a_start = slot_a_start;
    assign values_b_end = slot_b_end;
    assign values_i = slot_i;
    assign values_j = slot_j;
    assign values_k = slot_k;
    assign values_pad_i = slot_pad_i;
    assign values_pad_j = slot_pad_j;
    assign values_pad_k = slot_pad_k;
    assign values_has_a = slot_has_a;
    assign values_has_b = slot_has_b;
    assign values_has_d = slot_has_d;
    assign values_has_c = slot_has_c;
    assign values_has_d_stride = slot_has_d_stride;

    always @(posedge clk) begin
        if (rst) begin
            slot_a_start <= 20'd0;
            slot_b_end <= 20'h400;
            slot_i <= 16'd0;
            slot_j <= 16'd0;
            slot_k <= 16'd0;
            slot_pad_i <= 8'd0;
            slot_pad_j <= 8'd0;
            slot_pad_k <= 8'd0;
            slot_has_a <= 1'd0;
            slot_has_b <= 1'd0;
            slot_has_d <= 1'd0;
            slot_has_c <= 1'd0;
            slot_has_d_stride <= 1'd0;
        end else if (writes) begin
            case (number)
                OPCODE_LOOP_BOUNDS: begin
                    slot_i <= given_i;
                    slot_j <= given_j;
                    slot_k <= given_k;
                    slot_pad_i <= given_pad_i;
                    slot_pad_j <= given_pad_j;
                    slot_pad_k <= given_pad_k;
                end
                OPCODE_LOOP_ADDRESSES_AB: begin
                    slot_has_a <= given_has_a;
                    slot_has_b <= given_has_b;
                end
                OPCODE_LOOP_ADDRESSES_DC: begin
                    slot_has_d <= given_has_d;
                    slot_has_c <= given_has_c;
                end
                OPCODE_LOOP_STRIDES_DC: slot_has_d_stride <= given_has_d_stride;
                OPCODE_LOOP_SPAD_AB: begin
                    slot_a_start <= given_a_start;
                    slot_b_end <= given_b_end;
                end
                default: ;
            endcase
        end
    end
endmodule

// One slot. A command that `writes` sets its own fields, and no others, to those that are `given`.
module warpmesh_loop_slots_slot_2 (
    input  wire clk,
    input  wire rst,
    input  wire writes,
    input  wire [6:0] number,
    input  wire [19:0] given_a_start,
    input  wire [19:0] given_b_end,
    input  wire [15:0] given_i,
    input  wire [15:0] given_j,
    input  wire [15:0] given_k,
    input  wire [7:0] given_pad_i,
    input  wire [7:0] given_pad_j,
    input  wire [7:0] given_pad_k,
    input  wire given_has_a,
    input  wire given_has_b,
    input  wire given_has_d,
    input  wire given_has_c,
    input  wire given_has_d_stride,
    output wire [19:0] values_a_start,
    output wire [19:0] values_b_end,
    output wire [15:0] values_i,
    output wire [15:0] values_j,
    output wire [15:0] values_k,
    output wire [7:0] values_pad_i,
    output wire [7:0] values_pad_j,
    output wire [7:0] values_pad_k,
    output wire values_has_a,
    output wire values_has_b,
    output wire values_has_d,
    output wire values_has_c,
    output wire values_has_d_stride
);
    localparam [6:0] OPCODE_LOOP_BOUNDS = 7'd9;
    localparam [6:0] OPCODE_LOOP_ADDRESSES_AB = 7'd10;
    localparam [6:0] OPCODE_LOOP_ADDRESSES_DC = 7'd11;
    localparam [6:0] OPCODE_LOOP_STRIDES_DC = 7'd13;
    localparam [6:0] OPCODE_LOOP_SPAD_AB = 7'd24;

    reg  [19:0] slot_a_start;
    reg  [19:0] slot_b_end;
    reg  [15:0] slot_i;
    reg  [15:0] slot_j;
    reg  [15:0] slot_k;
    reg  [7:0] slot_pad_i;
    reg  [7:0] slot_pad_j;
    reg  [7:0] slot_pad_k;
    reg  slot_has_a;
    reg  slot_has_b;
    reg  slot_has_d;
    reg  slot_has_c;
    reg  slot_has_d_stride;

    assign values_a_start = slot_a_start;
    assign values_b_end = slot_b_end;
    assign values_i = slot_i;
    assign values_j = slot_j;
    assign values_k = slot_k;
    assign values_pad_i = slot_pad_i;
    assign values_pad_j = slot_pad_j;
    assign values_pad_k = slot_pad_k;
    assign values_has_a = slot_has_a;
    assign values_has_b = slot_has_b;
    assign values_has_d = slot_has_d;
    assign values_has_c = slot_has_c;
    assign values_has_d_stride = slot_has_d_stride;

    always @(posedge clk) begin
        if (rst) begin
            slot_a_start <= 20'h400;
            slot_b_end <= 20'h800;
            slot_i <= 16'd0;
            slot_j <= 16'd0;
            slot_k <= 16'd0;
            slot_pad_i <= 8'd0;
            slot_pad_j <= 8'd0;
            slot_pad_k <= 8'd0;
            slot_has_a <= 1'd0;
            slot_has_b <= 1'd0;
            slot_has_d <= 1'd0;
            slot_has_c <= 1'd0;
            slot_has_d_stride <= 1'd0;
        end else if (writes) begin
            case (number)
                OPCODE_LOOP_BOUNDS: begin
                    slot_i <= given_i;
                    slot_j <= given_j;
                    slot_k <= given_k;
                    slot_pad_i <= given_pad_i;
                    slot_pad_j <= given_pad_j;
                    slot_pad_k <= given_pad_k;
                end
                OPCODE_LOOP_ADDRESSES_AB: begin
                    slot_has_a <= given_has_a;
                    slot_has_b <= given_has_b;
                end
                OPCODE_LOOP_ADDRESSES_DC: begin
                    slot_has_d <= given_has_d;
                    slot_has_c <= given_has_c;
                end
                OPCODE_LOOP_STRIDES_DC: slot_has_d_stride <= given_has_d_stride;
                OPCODE_LOOP_SPAD_AB: begin
                    slot_a_start <= given_a_start;
                    slot_b_end <= given_b_end;
                end
                default: ;
            endcase
        end
    end
endmodule

// Passes a `value` of up to `limit`, a power of two. Any other gives a result above `limit` but below twice that, so
// whatever is worked out from it is still too large.
module warpmesh_loop (
    input  wire [31:0] value,
    input  wire [19:0] limit,
    output reg  [19:0] result
);
    wire [19:0] mask;

    always @(*) begin
        result = value[19:0] & mask;
        if (|(value & ~{12'd0, mask})) begin
            result = result | limit | 20'd1;
        end
    end

    assign mask = (limit << 20'd1) - 20'd1;
endmodule

// Shows the slot that the next LOOP_WS will use, and turns to the other as each LOOP_WS leaves, refused or not. A
// change shows in the next cycle, and nothing here stalls or is checked.
module warpmesh_loop_slots (
    input  wire clk,
    input  wire rst,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    output reg  [19:0] slot_values_a_start,
    output reg  [19:0] slot_values_b_end,
    output reg  [15:0] slot_values_i,
    output reg  [15:0] slot_values_j,
    output reg  [15:0] slot_values_k,
    output reg  [7:0] slot_values_pad_i,
    output reg  [7:0] slot_values_pad_j,
    output reg  [7:0] slot_values_pad_k,
    output reg  slot_values_has_a,
    output reg  slot_values_has_b,
    output reg  slot_values_has_d,
    output reg  slot_values_has_c,
    output reg  slot_values_has_d_stride,
    output wire is_second
);
    localparam [19:0] BLOCK = 20'd8;
    localparam LOOP_BOUNDS_PAD_I_LSB = 0;
    localparam LOOP_PAIR_FIRST_LSB = 0;
    localparam LOOP_BOUNDS_PAD_J_LSB = 16;
    localparam LOOP_BOUNDS_PAD_K_LSB = 32;
    localparam LOOP_BOUNDS_I_LSB = 64;
    localparam LOOP_PAIR_SECOND_LSB = 64;
    localparam LOOP_BOUNDS_J_LSB = 80;
    localparam LOOP_BOUNDS_K_LSB = 96;
    localparam [19:0] MOST_BLOCKS = 20'h100;
    localparam [6:0] OPCODE_LOOP_WS = 7'd8;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;

    wire [127:0] word;
    wire [31:0] first;
    wire [31:0] second;
    reg  [19:0] given_a_start;
    reg  [19:0] given_b_end;
    reg  [15:0] given_i;
    reg  [15:0] given_j;
    reg  [15:0] given_k;
    reg  [7:0] given_pad_i;
    reg  [7:0] given_pad_j;
    reg  [7:0] given_pad_k;
    reg  given_has_a;
    reg  given_has_b;
    reg  given_has_d;
    reg  given_has_c;
    reg  given_has_d_stride;
    wire [19:0] slot_0_values_a_start;
    wire [19:0] slot_0_values_b_end;
    wire [15:0] slot_0_values_i;
    wire [15:0] slot_0_values_j;
    wire [15:0] slot_0_values_k;
    wire [7:0] slot_0_values_pad_i;
    wire [7:0] slot_0_values_pad_j;
    wire [7:0] slot_0_values_pad_k;
    wire slot_0_values_has_a;
    wire slot_0_values_has_b;
    wire slot_0_values_has_d;
    wire slot_0_values_has_c;
    wire slot_0_values_has_d_stride;
    wire [19:0] slot_1_values_a_start;
    wire [19:0] slot_1_values_b_end;
    wire [15:0] slot_1_values_i;
    wire [15:0] slot_1_values_j;
    wire [15:0] slot_1_values_k;
    wire [7:0] slot_1_values_pad_i;
    wire [7:0] slot_1_values_pad_j;
    wire [7:0] slot_1_values_pad_k;
    wire slot_1_values_has_a;
    wire slot_1_values_has_b;
    wire slot_1_values_has_d;
    wire slot_1_values_has_c;
    wire slot_1_values_has_d_stride;
    reg  turn;
    wire [19:0] bound_0_result;
    wire [19:0] bound_1_result;
    wire [19:0] bound_2_result;
    wire [19:0] padding_0_result;
    wire [19:0] padding_1_result;
    wire [19:0] padding_2_result;
    wire [19:0] place_0_result;
    wire [19:0] place_1_result;

    always @(*) begin
        slot_values_a_start = slot_0_values_a_start;
        slot_values_b_end = slot_0_values_b_end;
        slot_values_i = slot_0_values_i;
        slot_values_j = slot_0_values_j;
        slot_values_k = slot_0_values_k;
        slot_values_pad_i = slot_0_values_pad_i;
        slot_values_pad_j = slot_0_values_pad_j;
        slot_values_pad_k = slot_0_values_pad_k;
        slot_values_has_a = slot_0_values_has_a;
        slot_values_has_b = slot_0_values_has_b;
        slot_values_has_d = slot_0_values_has_d;
        slot_values_has_c = slot_0_values_has_c;
        slot_values_has_d_stride = slot_0_values_has_d_stride;
        if (turn) begin
            slot_values_a_start = slot_1_values_a_start;
            slot_values_b_end = slot_1_values_b_end;
            slot_values_i = slot_1_values_i;
            slot_values_j = slot_1_values_j;
            slot_values_k = slot_1_values_k;
            slot_values_pad_i = slot_1_values_pad_i;
            slot_values_pad_j = slot_1_values_pad_j;
            slot_values_pad_k = slot_1_values_pad_k;
            slot_values_has_a = slot_1_values_has_a;
            slot_values_has_b = slot_1_values_has_b;
            slot_values_has_d = slot_1_values_has_d;
            slot_values_has_c = slot_1_values_has_c;
            slot_values_has_d_stride = slot_1_values_has_d_stride;
        end
    end

    assign is_second = turn;
    assign word = head_operands;
    assign first = word[LOOP_PAIR_FIRST_LSB +: 32];
    assign second = word[LOOP_PAIR_SECOND_LSB +: 32];

    always @(*) begin
        given_i = bound_0_result[15:0];
        given_j = bound_1_result[15:0];
        given_k = bound_2_result[15:0];
        given_pad_i = padding_0_result[7:0];
        given_pad_j = padding_1_result[7:0];
        given_pad_k = padding_2_result[7:0];
        given_a_start = place_0_result;
        given_b_end = place_1_result;
        given_has_a = |first;
        given_has_b = |second;
        given_has_d = |first;
        given_has_c = |second;
        given_has_d_stride = |first;
    end

    always @(posedge clk) begin
        if (rst) begin
            turn <= 1'd0;
        end else if (head_valid && head_leaves && head_number == OPCODE_LOOP_WS) begin
            turn <= ~turn;
        end
    end

    wire unused = &{1'b0, head_applies, word[63:48], word[127:112], bound_0_result[19:16], bound_1_result[19:16],
        bound_2_result[19:16], padding_0_result[19:8], padding_1_result[19:8], padding_2_result[19:8]};

    warpmesh_loop_slots_slot slot_0 (
        .clk(clk),
        .rst(rst),
        .writes(head_valid && head_leaves && ~turn),
        .number(head_number),
        .given_a_start(given_a_start),
        .given_b_end(given_b_end),
        .given_i(given_i),
        .given_j(given_j),
        .given_k(given_k),
        .given_pad_i(given_pad_i),
        .given_pad_j(given_pad_j),
        .given_pad_k(given_pad_k),
        .given_has_a(given_has_a),
        .given_has_b(given_has_b),
        .given_has_d(given_has_d),
        .given_has_c(given_has_c),
        .given_has_d_stride(given_has_d_stride),
        .values_a_start(slot_0_values_a_start),
        .values_b_end(slot_0_values_b_end),
        .values_i(slot_0_values_i),
        .values_j(slot_0_values_j),
        .values_k(slot_0_values_k),
        .values_pad_i(slot_0_values_pad_i),
        .values_pad_j(slot_0_values_pad_j),
        .values_pad_k(slot_0_values_pad_k),
        .values_has_a(slot_0_values_has_a),
        .values_has_b(slot_0_values_has_b),
        .values_has_d(slot_0_values_has_d),
        .values_has_c(slot_0_values_has_c),
        .values_has_d_stride(slot_0_values_has_d_stride)
    );

    warpmesh_loop_slots_slot_2 slot_1 (
        .clk(clk),
        .rst(rst),
        .writes(head_valid && head_leaves && turn),
        .number(head_number),
        .given_a_start(given_a_start),
        .given_b_end(given_b_end),
        .given_i(given_i),
        .given_j(given_j),
        .given_k(given_k),
        .given_pad_i(given_pad_i),
        .given_pad_j(given_pad_j),
        .given_pad_k(given_pad_k),
        .given_has_a(given_has_a),
        .given_has_b(given_has_b),
        .given_has_d(given_has_d),
        .given_has_c(given_has_c),
        .given_has_d_stride(given_has_d_stride),
        .values_a_start(slot_1_values_a_start),
        .values_b_end(slot_1_values_b_end),
        .values_i(slot_1_values_i),
        .values_j(slot_1_values_j),
        .values_k(slot_1_values_k),
        .values_pad_i(slot_1_values_pad_i),
        .values_pad_j(slot_1_values_pad_j),
        .values_pad_k(slot_1_values_pad_k),
        .values_has_a(slot_1_values_has_a),
        .values_has_b(slot_1_values_has_b),
        .values_has_d(slot_1_values_has_d),
        .values_has_c(slot_1_values_has_c),
        .values_has_d_stride(slot_1_values_has_d_stride)
    );

    warpmesh_loop bound_0 (
        .value({16'd0, word[LOOP_BOUNDS_I_LSB +: 16]}),
        .limit(MOST_BLOCKS),
        .result(bound_0_result)
    );

    warpmesh_loop bound_1 (
        .value({16'd0, word[LOOP_BOUNDS_J_LSB +: 16]}),
        .limit(MOST_BLOCKS),
        .result(bound_1_result)
    );

    warpmesh_loop bound_2 (
        .value({16'd0, word[LOOP_BOUNDS_K_LSB +: 16]}),
        .limit(MOST_BLOCKS),
        .result(bound_2_result)
    );

    warpmesh_loop padding_0 (
        .value({16'd0, word[LOOP_BOUNDS_PAD_I_LSB +: 16]}),
        .limit(BLOCK),
        .result(padding_0_result)
    );

    warpmesh_loop padding_1 (
        .value({16'd0, word[LOOP_BOUNDS_PAD_J_LSB +: 16]}),
        .limit(BLOCK),
        .result(padding_1_result)
    );

    warpmesh_loop padding_2 (
        .value({16'd0, word[LOOP_BOUNDS_PAD_K_LSB +: 16]}),
        .limit(BLOCK),
        .result(padding_2_result)
    );

    warpmesh_loop place_0 (
        .value(first),
        .limit(SCRATCHPAD_ROWS),
        .result(place_0_result)
    );

    warpmesh_loop place_1 (
        .value(second),
        .limit(SCRATCHPAD_ROWS),
        .result(place_1_result)
    );
endmodule

// Keeps the addresses and the strides that a command which `applies` sets, for the slot that `is_second` names, in two
// RAMs. Gives those of one `matrix` within the cycle: 0 to 3 for A, B, D and C.
//
// A stride that has not been set is 0. Such an address is anything, since the slot knows that it is null.
module warpmesh_loop_matrices (
    input  wire clk,
    input  wire rst,
    input  wire applies,
    input  wire [6:0] number,
    input  wire [127:0] operands,
    input  wire is_second,
    input  wire [1:0] matrix,
    output wire [31:0] address,
    output wire [31:0] stride
);
    localparam [6:0] OPCODE_LOOP_ADDRESSES_AB = 7'd10;
    localparam [6:0] OPCODE_LOOP_ADDRESSES_DC = 7'd11;
    localparam [6:0] OPCODE_LOOP_STRIDES_AB = 7'd12;
    localparam [6:0] OPCODE_LOOP_STRIDES_DC = 7'd13;

    wire [31:0] given_first;
    wire [31:0] given_second;
    wire [1:0] shown;
    wire writes_addresses;
    wire [1:0] addresses_place;
    wire [31:0] shown_addresses_first;
    wire [31:0] shown_addresses_second;
    wire writes_strides;
    wire [1:0] strides_place;
    wire [31:0] shown_strides_first;
    wire [31:0] shown_strides_second;
    reg  [3:0] are_set;
    reg  [63:0] addresses [0:3];
    reg  [63:0] strides [0:3];

    always @(posedge clk) begin
        if (writes_addresses) begin
            addresses[addresses_place] <= {given_second, given_first};
        end
    end

    always @(posedge clk) begin
        if (writes_strides) begin
            strides[strides_place] <= {given_second, given_first};
        end
    end

    assign given_first = operands[31:0];
    assign given_second = operands[95:64];
    assign shown = {is_second, matrix[1]};
    assign writes_addresses = applies & ((number == OPCODE_LOOP_ADDRESSES_AB) | (number == OPCODE_LOOP_ADDRESSES_DC));
    assign addresses_place = {is_second, number == OPCODE_LOOP_ADDRESSES_DC};
    assign {shown_addresses_second, shown_addresses_first} = addresses[shown];
    assign address = matrix[0] ? shown_addresses_second : shown_addresses_first;
    assign writes_strides = applies & ((number == OPCODE_LOOP_STRIDES_AB) | (number == OPCODE_LOOP_STRIDES_DC));
    assign strides_place = {is_second, number == OPCODE_LOOP_STRIDES_DC};
    assign {shown_strides_second, shown_strides_first} = strides[shown];

    always @(posedge clk) begin
        if (rst) begin
            are_set <= 4'd0;
        end else if (writes_strides) begin
            are_set <= are_set | (4'd1 << strides_place);
        end
    end

    assign stride = (shown[1] ? (shown[0] ? are_set[3] : are_set[2]) : shown[0] ? are_set[1] : are_set[0])
        ? (matrix[0] ? shown_strides_second : shown_strides_first) : 32'd0;

    wire unused = &{1'b0, operands[63:32], operands[127:96]};
endmodule

// Multiplies `x` by a number that is shown a bit a cycle, the highest first. `x` and the product are saturated at
// `limit`, as by a `Saturator`.
module warpmesh_loop_sizer_multiplier (
    input  wire clk,
    input  wire clears,
    input  wire steps,
    input  wire [15:0] x,
    input  wire digit,
    input  wire [19:0] limit,
    output wire [19:0] product
);
    reg  [31:0] term;
    wire [19:0] saturator_result;
    reg  [19:0] partial;

    assign product = partial;

    always @(*) begin
        term = 32'd0;
        if (digit) begin
            term = {16'd0, x};
        end
    end

    always @(posedge clk) begin
        if (clears) begin
            partial <= 20'd0;
        end else if (steps) begin
            partial <= saturator_result;
        end
    end

    warpmesh_loop saturator (
        .value(({12'd0, partial} << 32'd1) + term),
        .limit(limit),
        .result(saturator_result)
    );
endmodule

// Multiplies out the bounds of the next loop, a bit a cycle, whenever they change. That runs under the commands which
// follow the bounds, and a loop with the bounds of the last needs no time at all. `rows` is right from the cycle after
// `is_busy` is clear.
module warpmesh_loop_sizer (
    input  wire clk,
    input  wire rst,
    input  wire [19:0] slot_values_a_start,
    input  wire [19:0] slot_values_b_end,
    input  wire [15:0] slot_values_i,
    input  wire [15:0] slot_values_j,
    input  wire [15:0] slot_values_k,
    input  wire [7:0] slot_values_pad_i,
    input  wire [7:0] slot_values_pad_j,
    input  wire [7:0] slot_values_pad_k,
    input  wire slot_values_has_a,
    input  wire slot_values_has_b,
    input  wire slot_values_has_d,
    input  wire slot_values_has_c,
    input  wire slot_values_has_d_stride,
    output reg  [19:0] rows_a,
    output reg  [19:0] rows_b,
    output reg  [19:0] rows_c,
    output wire is_busy
);
    localparam [7:0] DIM_LOG = 8'd3;
    localparam [19:0] MOST_BLOCKS = 20'h100;

    wire starts;
    wire [19:0] multiplier_0_product;
    wire [19:0] multiplier_1_product;
    wire [19:0] multiplier_2_product;
    reg  [15:0] i;
    reg  [15:0] j;
    reg  [15:0] k;
    reg  [19:0] weight;

    always @(*) begin
        rows_a = multiplier_0_product << DIM_LOG;
        rows_b = multiplier_1_product << DIM_LOG;
        rows_c = multiplier_2_product << DIM_LOG;
    end

    assign is_busy = starts || (|(weight >> 20'd1));
    assign starts = rst || slot_values_i != i || slot_values_j != j || slot_values_k != k;
    always @(posedge clk) i <= slot_values_i;
    always @(posedge clk) j <= slot_values_j;
    always @(posedge clk) k <= slot_values_k;

    always @(posedge clk) begin
        weight <= (weight >> 20'd1) & (MOST_BLOCKS - 20'd1);
        if (starts) begin
            weight <= MOST_BLOCKS;
        end
    end

    wire unused = &{1'b0, slot_values_b_end, slot_values_a_start, slot_values_has_d_stride, slot_values_has_c,
        slot_values_has_d, slot_values_has_b, slot_values_has_a, slot_values_pad_k, slot_values_pad_j,
        slot_values_pad_i};

    warpmesh_loop_sizer_multiplier multiplier_0 (
        .clk(clk),
        .clears(starts),
        .steps(|weight),
        .x(i),
        .digit(|({4'd0, k} & weight)),
        .limit(MOST_BLOCKS),
        .product(multiplier_0_product)
    );

    warpmesh_loop_sizer_multiplier multiplier_1 (
        .clk(clk),
        .clears(starts),
        .steps(|weight),
        .x(j),
        .digit(|({4'd0, k} & weight)),
        .limit(MOST_BLOCKS),
        .product(multiplier_1_product)
    );

    warpmesh_loop_sizer_multiplier multiplier_2 (
        .clk(clk),
        .clears(starts),
        .steps(|weight),
        .x(i),
        .digit(|({4'd0, j} & weight)),
        .limit(MOST_BLOCKS),
        .product(multiplier_2_product)
    );
endmodule

// Plans a LOOP_WS, and keeps the accumulator half. Outputs are right from the command's third cycle at the head,
// if `tiles` is from its second.
//
// Only what the stages that run make use of is checked, since a slot may hold anything in its other fields.
// Rows that are too large for any loop are saturated, so that the sum of two never wraps.
module warpmesh_loop_planner (
    input  wire clk,
    input  wire rst,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    input  wire [31:0] current_load_0_stride,
    input  wire [31:0] current_load_0_scale,
    input  wire [15:0] current_load_0_block_step,
    input  wire [7:0] current_load_0_repeats,
    input  wire current_load_0_shrunk,
    input  wire current_load_0_refuses_elements,
    input  wire current_load_0_refuses_sums,
    input  wire [31:0] current_load_1_stride,
    input  wire [31:0] current_load_1_scale,
    input  wire [15:0] current_load_1_block_step,
    input  wire [7:0] current_load_1_repeats,
    input  wire current_load_1_shrunk,
    input  wire current_load_1_refuses_elements,
    input  wire current_load_1_refuses_sums,
    input  wire [31:0] current_load_2_stride,
    input  wire [31:0] current_load_2_scale,
    input  wire [15:0] current_load_2_block_step,
    input  wire [7:0] current_load_2_repeats,
    input  wire current_load_2_shrunk,
    input  wire current_load_2_refuses_elements,
    input  wire current_load_2_refuses_sums,
    input  wire [15:0] current_execute_a_step,
    input  wire [15:0] current_execute_c_step,
    input  wire [4:0] current_execute_shift,
    input  wire current_execute_shift_is_too_large,
    input  wire current_execute_output_stationary,
    input  wire current_execute_relu,
    input  wire current_execute_transpose_a,
    input  wire current_execute_transpose_b,
    input  wire [31:0] current_store_stride,
    input  wire [31:0] current_store_scale,
    input  wire [7:0] current_store_pooling_image_rows,
    input  wire [7:0] current_store_pooling_image_columns,
    input  wire [1:0] current_store_pooling_size,
    input  wire [1:0] current_store_pooling_stride,
    input  wire [1:0] current_store_pooling_upper_pad,
    input  wire [1:0] current_store_pooling_left_pad,
    input  wire [7:0] current_store_pool_out_dim,
    input  wire [7:0] current_store_pooled_rows,
    input  wire [7:0] current_store_pooled_columns,
    input  wire current_store_pools,
    input  wire current_store_normalizes,
    input  wire current_store_refuses_scale,
    input  wire current_store_relu,
    input  wire current_store_full_width_relu,
    input  wire [31:0] current_stride,
    input  wire [31:0] current_scale,
    input  wire [19:0] slot_values_a_start,
    input  wire [19:0] slot_values_b_end,
    input  wire [15:0] slot_values_i,
    input  wire [15:0] slot_values_j,
    input  wire [15:0] slot_values_k,
    input  wire [7:0] slot_values_pad_i,
    input  wire [7:0] slot_values_pad_j,
    input  wire [7:0] slot_values_pad_k,
    input  wire slot_values_has_a,
    input  wire slot_values_has_b,
    input  wire slot_values_has_d,
    input  wire slot_values_has_c,
    input  wire slot_values_has_d_stride,
    input  wire [19:0] tiles_a,
    input  wire [19:0] tiles_b,
    input  wire [19:0] tiles_c,
    output wire selected,
    output reg  [7:0] violation,
    output reg  [19:0] plan_a_first,
    output reg  [19:0] plan_a_end,
    output reg  [19:0] plan_b_first,
    output reg  [19:0] plan_b_end,
    output reg  [19:0] plan_c_first,
    output reg  [19:0] plan_c_end,
    output reg  [19:0] plan_copy_first,
    output reg  [19:0] plan_copy_end,
    output reg  plan_loads_d,
    output reg  plan_loads_a,
    output reg  plan_loads_b,
    output reg  plan_computes,
    output reg  plan_stores,
    output reg  plan_has_bias_row,
    output reg  [2:0] plan_first_step,
    output wire computes,
    output reg  [19:0] sum_store_columns,
    output reg  [2:0] sum_store_activation,
    output reg  sum_store_overrides,
    output reg  sum_store_converts,
    output reg  sum_store_is_indirect,
    output reg  sum_store_has_step,
    output reg  sum_store_by_rows
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [7:0] DIM_LOG = 8'd3;
    localparam LOOP_WS_FULL_C_LSB = 1;
    localparam LOOP_WS_ACTIVATION_LSB = 8;
    localparam LOOP_WS_B_ID_LSB = 16;
    localparam LOOP_WS_A_ID_LSB = 18;
    localparam LOOP_WS_RESADD_LSB = 66;
    localparam LOOP_WS_SKIP_LOAD_A_LSB = 67;
    localparam LOOP_WS_SKIP_LOAD_B_LSB = 68;
    localparam LOOP_WS_SKIP_LOAD_D_LSB = 69;
    localparam LOOP_WS_SKIP_COMPUTE_LSB = 70;
    localparam LOOP_WS_SKIP_STORE_LSB = 71;
    localparam LOOP_WS_ADVANCE_LSB = 72;
    localparam LOOP_WS_SPAD_ONLY_LSB = 73;
    localparam LOOP_WS_EXPLICIT_ROW_LSB = 74;
    localparam LOOP_WS_ACCUMULATOR_ROW_LSB = 76;
    localparam LOOP_WS_C_ROW_LSB = 96;
    localparam [2:0] MAP_ACTIVATION_LAYERNORM = 3'd2;
    localparam [2:0] MAP_ACTIVATION_SOFTMAX = 3'd4;
    localparam [6:0] OPCODE_LOOP_WS = 7'd8;
    localparam [19:0] ROW_MASK = 20'hfff;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam [7:0] VIOLATION_NORMALIZATION = 8'd3;
    localparam [7:0] VIOLATION_POOLING_MISPLACED = 8'd18;
    localparam [7:0] VIOLATION_TRANSPOSE_PAIR = 8'd21;
    localparam [7:0] VIOLATION_LOOP_BOUND = 8'd25;
    localparam [7:0] VIOLATION_LOOP_PADDING = 8'd26;
    localparam [7:0] VIOLATION_LOOP_BUFFER_ID = 8'd27;
    localparam [7:0] VIOLATION_LOOP_DOES_NOT_FIT = 8'd28;
    localparam [7:0] VIOLATION_LOOP_OVERLAP = 8'd29;
    localparam [7:0] VIOLATION_LOOP_DATAFLOW = 8'd31;
    localparam [7:0] VIOLATION_NO_LOAD_SCALE = 8'd35;
    localparam [7:0] VIOLATION_NO_BIAS_SCALE = 8'd36;
    localparam [7:0] VIOLATION_NO_STORE_SCALE = 8'd37;

    wire [127:0] word;
    wire [19:0] slot_a_start;
    wire [19:0] slot_b_end;
    wire [15:0] slot_i;
    wire [15:0] slot_j;
    wire [15:0] slot_k;
    wire [7:0] slot_pad_i;
    wire [7:0] slot_pad_j;
    wire [7:0] slot_pad_k;
    wire slot_has_a;
    wire slot_has_b;
    wire slot_has_d;
    wire slot_has_c;
    wire slot_has_d_stride;
    wire resadd;
    wire spad_only;
    wire has_explicit_row;
    wire full_c;
    wire d_is_wide;
    wire [1:0] a_id;
    wire [1:0] b_id;
    wire [2:0] activation;
    wire normalizes;
    wire [19:0] c_first;
    wire uses_i;
    wire uses_j;
    wire uses_k;
    reg  [19:0] accumulator_base;
    wire [19:0] explicit_row_result;
    wire [19:0] copy_row_result;
    reg  [19:0] c_row;
    reg  [19:0] copy_first;
    reg  [19:0] a_first;
    reg  [19:0] b_end;
    reg  loads_d;
    reg  loads_a;
    reg  loads_b;
    reg  multiplies;
    reg  stores;
    reg  [19:0] a_end;
    reg  [19:0] b_first;
    reg  [19:0] c_end;
    reg  [19:0] copy_end;
    reg  uses_a;
    reg  uses_b;
    reg  uses_c;
    reg  has_bias_row;

    assign selected = head_valid && head_number == OPCODE_LOOP_WS;

    always @(*) begin
        violation = 8'd0;
        if (selected) begin
            if (loads_d && d_is_wide && current_load_2_refuses_sums) begin
                violation = VIOLATION_NO_BIAS_SCALE;
            end else if ((loads_d && ~d_is_wide && current_load_2_refuses_elements)
                || (loads_a && current_load_0_refuses_elements) || (loads_b && current_load_1_refuses_elements)) begin
                violation = VIOLATION_NO_LOAD_SCALE;
            end else if (stores && ~full_c && current_store_refuses_scale) begin
                violation = VIOLATION_NO_STORE_SCALE;
            end
            if ((uses_i && ~(|slot_i)) || (uses_j && ~(|slot_j)) || (uses_k && ~(|slot_k))) begin
                violation = VIOLATION_LOOP_BOUND;
            end else if ((uses_i && (|(slot_pad_i >> DIM_LOG))) || (uses_j && (|(slot_pad_j >> DIM_LOG)))
                || (uses_k && (|(slot_pad_k >> DIM_LOG)))) begin
                violation = VIOLATION_LOOP_PADDING;
            end else if ((uses_a && ((&a_id) || ((|a_id) && spad_only)))
                || (uses_b && ((&b_id) || ((|b_id) && spad_only)))) begin
                violation = VIOLATION_LOOP_BUFFER_ID;
            end else if ((uses_a && a_end > SCRATCHPAD_ROWS) || (uses_b && (b_end > SCRATCHPAD_ROWS || b_first[19]))
                || (uses_c && c_end > ACCUMULATOR_ROWS) || (stores && spad_only && copy_end > SCRATCHPAD_ROWS)) begin
                violation = VIOLATION_LOOP_DOES_NOT_FIT;
            end else if (loads_a && loads_b && ~resadd && a_first < b_end && (b_first & ROW_MASK) < a_end) begin
                violation = VIOLATION_LOOP_OVERLAP;
            end else if (multiplies && current_execute_output_stationary) begin
                violation = VIOLATION_LOOP_DATAFLOW;
            end else if (multiplies && current_execute_transpose_a && current_execute_transpose_b) begin
                violation = VIOLATION_TRANSPOSE_PAIR;
            end else if (stores) begin
                if (normalizes || (current_store_normalizes && ~full_c)) begin
                    violation = VIOLATION_NORMALIZATION;
                end else if (current_store_pools) begin
                    violation = VIOLATION_POOLING_MISPLACED;
                end
            end
        end
    end

    always @(*) begin
        plan_a_first = a_first;
        plan_a_end = a_end;
        plan_b_first = b_first;
        plan_b_end = b_end;
        plan_c_first = c_first;
        plan_c_end = c_end;
        plan_copy_first = copy_first;
        plan_copy_end = copy_end;
        plan_loads_d = loads_d;
        plan_loads_a = loads_a;
        plan_loads_b = loads_b;
        plan_computes = multiplies;
        plan_stores = stores;
        plan_has_bias_row = has_bias_row;
        plan_first_step = 3'd0;
    end

    assign computes = selected && head_applies && multiplies;

    always @(*) begin
        sum_store_columns = 20'd0;
        sum_store_activation = 3'd0;
        sum_store_overrides = 1'd0;
        sum_store_converts = 1'd0;
        sum_store_is_indirect = 1'd0;
        sum_store_has_step = 1'd0;
        sum_store_by_rows = 1'd0;
        if (selected && stores) begin
            sum_store_columns = ({4'd0, slot_j} << DIM_LOG) - {12'd0, slot_pad_j};
            sum_store_activation = activation;
            sum_store_converts = ~full_c;
            sum_store_is_indirect = spad_only || (normalizes && (full_c || resadd));
            sum_store_has_step = normalizes;
            sum_store_by_rows = normalizes;
        end
    end

    assign word = head_operands;
    assign slot_a_start = slot_values_a_start;
    assign slot_b_end = slot_values_b_end;
    assign slot_i = slot_values_i;
    assign slot_j = slot_values_j;
    assign slot_k = slot_values_k;
    assign slot_pad_i = slot_values_pad_i;
    assign slot_pad_j = slot_values_pad_j;
    assign slot_pad_k = slot_values_pad_k;
    assign slot_has_a = slot_values_has_a;
    assign slot_has_b = slot_values_has_b;
    assign slot_has_d = slot_values_has_d;
    assign slot_has_c = slot_values_has_c;
    assign slot_has_d_stride = slot_values_has_d_stride;
    assign resadd = word[LOOP_WS_RESADD_LSB];
    assign spad_only = word[LOOP_WS_SPAD_ONLY_LSB];
    assign has_explicit_row = word[LOOP_WS_EXPLICIT_ROW_LSB];
    assign full_c = word[LOOP_WS_FULL_C_LSB];
    assign d_is_wide = 1'd0;
    assign a_id = word[LOOP_WS_A_ID_LSB +: 2];
    assign b_id = word[LOOP_WS_B_ID_LSB +: 2];
    assign activation = word[LOOP_WS_ACTIVATION_LSB +: 3];
    assign normalizes = activation == MAP_ACTIVATION_LAYERNORM || activation == MAP_ACTIVATION_SOFTMAX;
    assign c_first = c_row;
    assign uses_i = uses_a || uses_c;
    assign uses_j = uses_b || uses_c;
    assign uses_k = uses_a || uses_b;

    always @(posedge clk) begin
        if (rst) begin
            accumulator_base <= 20'd0;
        end else if (selected && head_applies && ~has_explicit_row && ~word[LOOP_WS_SKIP_COMPUTE_LSB]
            && ((spad_only && word[LOOP_WS_ADVANCE_LSB]) || (~spad_only && slot_has_c))) begin
            accumulator_base <= ~accumulator_base & (ACCUMULATOR_ROWS >> 20'd1);
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            c_row <= accumulator_base;
            if (has_explicit_row) begin
                c_row <= explicit_row_result;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            copy_first <= copy_row_result;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            if (a_id == 2'd0) begin
                a_first <= slot_a_start;
            end else if (a_id == 2'd1) begin
                a_first <= 20'd0;
            end else begin
                a_first <= SCRATCHPAD_ROWS >> 20'd1;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            if (b_id == 2'd0) begin
                b_end <= slot_b_end;
            end else if (b_id == 2'd1) begin
                b_end <= SCRATCHPAD_ROWS >> 20'd1;
            end else begin
                b_end <= SCRATCHPAD_ROWS;
            end
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            loads_d <= ~word[LOOP_WS_SKIP_LOAD_D_LSB] && slot_has_d && ~resadd;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            loads_a <= ~word[LOOP_WS_SKIP_LOAD_A_LSB] && slot_has_a;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            loads_b <= ~word[LOOP_WS_SKIP_LOAD_B_LSB] && slot_has_b;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            multiplies <= ~word[LOOP_WS_SKIP_COMPUTE_LSB] && ~resadd;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            stores <= ~word[LOOP_WS_SKIP_STORE_LSB] && (spad_only || slot_has_c);
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            a_end <= a_first + tiles_a;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            b_first <= b_end - tiles_b;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            c_end <= c_first + tiles_c;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            copy_end <= copy_first + tiles_c;
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            uses_a <= multiplies || (loads_a && ~resadd);
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            uses_b <= multiplies || (loads_b && ~resadd);
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            uses_c <= loads_d || multiplies || stores || (resadd && (loads_a || loads_b));
        end
    end

    always @(posedge clk) begin
        if (selected) begin
            has_bias_row <= loads_d && multiplies && ~slot_has_d_stride && ~(|current_load_2_stride)
                && current_execute_c_step == 16'd1;
        end
    end

    wire unused = &{1'b0, head_leaves, current_load_0_shrunk, current_load_0_repeats, current_load_0_block_step,
        current_load_0_scale, current_load_0_stride, current_load_0_refuses_sums, current_load_1_shrunk,
        current_load_1_repeats, current_load_1_block_step, current_load_1_scale, current_load_1_stride,
        current_load_1_refuses_sums, current_load_2_shrunk, current_load_2_repeats, current_load_2_block_step,
        current_load_2_scale, current_execute_a_step, current_execute_shift_is_too_large, current_execute_shift,
        current_execute_relu, current_store_pooled_columns, current_store_pooled_rows, current_store_pool_out_dim,
        current_store_pooling_left_pad, current_store_pooling_upper_pad, current_store_pooling_stride,
        current_store_pooling_size, current_store_pooling_image_columns, current_store_pooling_image_rows,
        current_store_scale, current_store_stride, current_store_full_width_relu, current_store_relu, current_stride,
        current_scale, word[0], word[7:2], word[15:11], word[65:20], word[75]};

    warpmesh_loop explicit_row (
        .value({12'd0, word[LOOP_WS_ACCUMULATOR_ROW_LSB +: 20]}),
        .limit(ACCUMULATOR_ROWS),
        .result(explicit_row_result)
    );

    warpmesh_loop copy_row (
        .value(word[LOOP_WS_C_ROW_LSB +: 32]),
        .limit(SCRATCHPAD_ROWS),
        .result(copy_row_result)
    );
endmodule

// Offers each stage of a planned loop as one job. A loop is never unrolled into single commands: the engines walk its
// blocks themselves, so the next loop's loads can be queued, and run, while this one multiplies.
//
// It shows one stage at a time, skipped ones too, and holds it until `advance`. The job is combinational from the
// stage, the slot and the plan.
module warpmesh_loop_stages (
    input  wire clk,
    input  wire rst,
    input  wire head_valid,
    input  wire [6:0] head_number,
    input  wire [127:0] head_operands,
    input  wire head_leaves,
    input  wire head_applies,
    input  wire [31:0] current_load_0_stride,
    input  wire [31:0] current_load_0_scale,
    input  wire [15:0] current_load_0_block_step,
    input  wire [7:0] current_load_0_repeats,
    input  wire current_load_0_shrunk,
    input  wire current_load_0_refuses_elements,
    input  wire current_load_0_refuses_sums,
    input  wire [31:0] current_load_1_stride,
    input  wire [31:0] current_load_1_scale,
    input  wire [15:0] current_load_1_block_step,
    input  wire [7:0] current_load_1_repeats,
    input  wire current_load_1_shrunk,
    input  wire current_load_1_refuses_elements,
    input  wire current_load_1_refuses_sums,
    input  wire [31:0] current_load_2_stride,
    input  wire [31:0] current_load_2_scale,
    input  wire [15:0] current_load_2_block_step,
    input  wire [7:0] current_load_2_repeats,
    input  wire current_load_2_shrunk,
    input  wire current_load_2_refuses_elements,
    input  wire current_load_2_refuses_sums,
    input  wire [15:0] current_execute_a_step,
    input  wire [15:0] current_execute_c_step,
    input  wire [4:0] current_execute_shift,
    input  wire current_execute_shift_is_too_large,
    input  wire current_execute_output_stationary,
    input  wire current_execute_relu,
    input  wire current_execute_transpose_a,
    input  wire current_execute_transpose_b,
    input  wire [31:0] current_store_stride,
    input  wire [31:0] current_store_scale,
    input  wire [7:0] current_store_pooling_image_rows,
    input  wire [7:0] current_store_pooling_image_columns,
    input  wire [1:0] current_store_pooling_size,
    input  wire [1:0] current_store_pooling_stride,
    input  wire [1:0] current_store_pooling_upper_pad,
    input  wire [1:0] current_store_pooling_left_pad,
    input  wire [7:0] current_store_pool_out_dim,
    input  wire [7:0] current_store_pooled_rows,
    input  wire [7:0] current_store_pooled_columns,
    input  wire current_store_pools,
    input  wire current_store_normalizes,
    input  wire current_store_refuses_scale,
    input  wire current_store_relu,
    input  wire current_store_full_width_relu,
    input  wire [31:0] current_stride,
    input  wire [31:0] current_scale,
    input  wire [19:0] slot_values_a_start,
    input  wire [19:0] slot_values_b_end,
    input  wire [15:0] slot_values_i,
    input  wire [15:0] slot_values_j,
    input  wire [15:0] slot_values_k,
    input  wire [7:0] slot_values_pad_i,
    input  wire [7:0] slot_values_pad_j,
    input  wire [7:0] slot_values_pad_k,
    input  wire slot_values_has_a,
    input  wire slot_values_has_b,
    input  wire slot_values_has_d,
    input  wire slot_values_has_c,
    input  wire slot_values_has_d_stride,
    input  wire [19:0] plan_a_first,
    input  wire [19:0] plan_a_end,
    input  wire [19:0] plan_b_first,
    input  wire [19:0] plan_b_end,
    input  wire [19:0] plan_c_first,
    input  wire [19:0] plan_c_end,
    input  wire [19:0] plan_copy_first,
    input  wire [19:0] plan_copy_end,
    input  wire plan_loads_d,
    input  wire plan_loads_a,
    input  wire plan_loads_b,
    input  wire plan_computes,
    input  wire plan_stores,
    input  wire plan_has_bias_row,
    input  wire [2:0] plan_first_step,
    output wire [1:0] matrix,
    input  wire [31:0] address,
    input  wire [31:0] stride,
    input  wire selected,
    input  wire advance,
    output reg  is_skipped,
    output wire is_marker,
    output wire more_follow,
    output reg  [31:0] transfer_address,
    output reg  [31:0] transfer_row_stride,
    output reg  [31:0] transfer_strip_stride,
    output reg  [31:0] transfer_scale,
    output reg  [15:0] transfer_strips,
    output reg  [15:0] transfer_block_step,
    output reg  [15:0] transfer_repeats,
    output reg  [19:0] transfer_row,
    output reg  [19:0] transfer_columns,
    output reg  [7:0] transfer_strip_rows,
    output reg  [7:0] transfer_last_strip_rows,
    output reg  [7:0] transfer_pooling_image_rows,
    output reg  [7:0] transfer_pooling_image_columns,
    output reg  [1:0] transfer_pooling_size,
    output reg  [1:0] transfer_pooling_stride,
    output reg  [1:0] transfer_pooling_upper_pad,
    output reg  [1:0] transfer_pooling_left_pad,
    output reg  [2:0] transfer_step,
    output reg  [1:0] transfer_set,
    output reg  transfer_accumulator,
    output reg  transfer_wide,
    output reg  transfer_accumulate,
    output reg  transfer_relu,
    output reg  transfer_local_only,
    output reg  transfer_is_silent,
    output reg  transfer_packs,
    output reg  transfer_is_continued,
    output reg  transfer_joins_strips,
    output reg  transfer_ends_strip,
    output reg  transfer_ends_plane,
    output reg  transfer_ends_job,
    output reg  [15:0] product_i,
    output reg  [15:0] product_j,
    output reg  [15:0] product_k,
    output reg  [15:0] product_a_step,
    output reg  [15:0] product_c_step,
    output reg  [7:0] product_a_rows,
    output reg  [7:0] product_a_columns,
    output reg  [7:0] product_b_rows,
    output reg  [7:0] product_b_columns,
    output reg  [7:0] product_d_rows,
    output reg  [7:0] product_d_columns,
    output reg  [7:0] product_c_rows,
    output reg  [7:0] product_c_columns,
    output reg  [19:0] product_a_row,
    output reg  [19:0] product_b_row,
    output reg  [19:0] product_d_row,
    output reg  [19:0] product_c_row,
    output reg  product_a_by_column,
    output reg  product_b_by_column,
    output reg  product_transpose_a,
    output reg  product_transpose_b,
    output reg  product_loads_weights,
    output reg  product_accumulate,
    output reg  product_has_bias_row,
    output reg  product_to_scratchpad,
    output reg  product_relu,
    output reg  product_output_stationary,
    output reg  product_continues,
    output reg  [4:0] product_shift,
    output reg  product_more_follow,
    output reg  [19:0] footprint_write_first,
    output reg  [19:0] footprint_write_end,
    output reg  [19:0] footprint_a_first,
    output reg  [19:0] footprint_a_end,
    output reg  [19:0] footprint_b_first,
    output reg  [19:0] footprint_b_end,
    output reg  [19:0] footprint_d_first,
    output reg  [19:0] footprint_d_end,
    output reg  [1:0] footprint_queue
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [7:0] DIM_LOG = 8'd3;
    localparam [7:0] DIM = 8'd8;
    localparam [7:0] ELEMENT_LOG = 8'd2;
    localparam LOOP_WS_ACCUMULATE_LSB = 0;
    localparam LOOP_WS_FULL_C_LSB = 1;
    localparam LOOP_WS_LOW_D_LSB = 2;
    localparam LOOP_WS_TRANSPOSE_A_LSB = 64;
    localparam LOOP_WS_TRANSPOSE_B_LSB = 65;
    localparam LOOP_WS_RESADD_LSB = 66;
    localparam LOOP_WS_SPAD_ONLY_LSB = 73;
    localparam [1:0] QUEUE_LOAD = 2'd0;
    localparam [1:0] QUEUE_EXECUTE = 2'd1;
    localparam [1:0] QUEUE_STORE = 2'd2;
    localparam [1:0] QUEUE_LOOP = 2'd3;
    localparam [19:0] SCRATCHPAD_ROWS = 20'h800;
    localparam [2:0] STAGE_LOAD_A = 3'd0;
    localparam [2:0] STAGE_LOAD_B = 3'd1;
    localparam [2:0] STAGE_LOAD_D = 3'd2;
    localparam [2:0] STAGE_COMPUTE = 3'd3;
    localparam [2:0] STAGE_STORE = 3'd4;
    localparam [2:0] STAGE_MARKER = 3'd5;
    localparam [7:0] SUM_LOG = 8'd2;

    wire [127:0] word;
    wire [19:0] slot_a_start;
    wire [19:0] slot_b_end;
    wire [15:0] slot_i;
    wire [15:0] slot_j;
    wire [15:0] slot_k;
    wire [7:0] slot_pad_i;
    wire [7:0] slot_pad_j;
    wire [7:0] slot_pad_k;
    wire slot_has_a;
    wire slot_has_b;
    wire slot_has_d;
    wire slot_has_c;
    wire slot_has_d_stride;
    wire resadd;
    wire a_by_column;
    wire b_by_column;
    wire [7:0] last_i;
    wire [7:0] last_j;
    wire [7:0] last_k;
    wire wide;
    reg  [15:0] strips;
    reg  [7:0] last_strip_rows;
    reg  [15:0] blocks;
    reg  [7:0] padding;
    reg  in_accumulator;
    reg  [19:0] row_first;
    reg  [19:0] row_end;
    reg  [2:0] stage;
    reg  [1:0] moved;

    assign matrix = moved;

    always @(*) begin
        is_skipped = 1'd0;
        if (selected) begin
            case (stage)
                STAGE_LOAD_A: is_skipped = ~plan_loads_a;
                STAGE_LOAD_B: is_skipped = ~plan_loads_b;
                STAGE_LOAD_D: is_skipped = ~plan_loads_d;
                STAGE_COMPUTE: is_skipped = ~plan_computes;
                STAGE_STORE: is_skipped = ~plan_stores;
                default: ;
            endcase
        end
    end

    assign is_marker = stage == STAGE_MARKER;
    assign more_follow = selected && stage != STAGE_MARKER;

    always @(*) begin
        transfer_address = 32'd0;
        transfer_row_stride = 32'd0;
        transfer_strip_stride = 32'd0;
        transfer_scale = 32'd0;
        transfer_strips = 16'd0;
        transfer_block_step = 16'd0;
        transfer_repeats = 16'd0;
        transfer_row = 20'd0;
        transfer_columns = 20'd0;
        transfer_strip_rows = 8'd0;
        transfer_last_strip_rows = 8'd0;
        transfer_pooling_image_rows = 8'd0;
        transfer_pooling_image_columns = 8'd0;
        transfer_pooling_size = 2'd0;
        transfer_pooling_stride = 2'd0;
        transfer_pooling_upper_pad = 2'd0;
        transfer_pooling_left_pad = 2'd0;
        transfer_step = 3'd0;
        transfer_set = 2'd0;
        transfer_accumulator = 1'd0;
        transfer_wide = 1'd0;
        transfer_accumulate = 1'd0;
        transfer_relu = 1'd0;
        transfer_local_only = 1'd0;
        transfer_is_silent = 1'd0;
        transfer_packs = 1'd0;
        transfer_is_continued = 1'd0;
        transfer_joins_strips = 1'd0;
        transfer_ends_strip = 1'd0;
        transfer_ends_plane = 1'd0;
        transfer_ends_job = 1'd0;
        if (selected && ~is_marker && stage != STAGE_COMPUTE) begin
            transfer_address = address;
            transfer_row_stride = current_stride;
            transfer_scale = current_scale;
            transfer_wide = wide;
            transfer_strip_stride = stride << (DIM_LOG + ELEMENT_LOG);
            if (wide) begin
                transfer_strip_stride = stride << (DIM_LOG + SUM_LOG);
            end
            transfer_strips = strips;
            transfer_strip_rows = DIM;
            transfer_last_strip_rows = last_strip_rows;
            transfer_columns = ({4'd0, blocks} << DIM_LOG) - {12'd0, padding};
            transfer_block_step = {8'd0, DIM};
            transfer_accumulator = in_accumulator;
            transfer_row = row_first;
            if (in_accumulator) begin
                transfer_row = plan_c_first;
            end
            if (stage == STAGE_STORE) begin
                transfer_relu = current_store_relu;
                if (wide) begin
                    transfer_relu = current_store_full_width_relu;
                end
                if (word[LOOP_WS_SPAD_ONLY_LSB]) begin
                    transfer_local_only = 1'd1;
                    transfer_address = {12'd0, plan_copy_first};
                    transfer_row_stride = 32'd1;
                    transfer_strip_stride = {16'd0, blocks} << DIM_LOG;
                end
            end else begin
                transfer_accumulate = resadd && stage == STAGE_LOAD_B;
            end
        end
    end

    always @(*) begin
        product_i = 16'd0;
        product_j = 16'd0;
        product_k = 16'd0;
        product_a_step = 16'd0;
        product_c_step = 16'd0;
        product_a_rows = 8'd0;
        product_a_columns = 8'd0;
        product_b_rows = 8'd0;
        product_b_columns = 8'd0;
        product_d_rows = 8'd0;
        product_d_columns = 8'd0;
        product_c_rows = 8'd0;
        product_c_columns = 8'd0;
        product_a_row = 20'd0;
        product_b_row = 20'd0;
        product_d_row = 20'd0;
        product_c_row = 20'd0;
        product_a_by_column = 1'd0;
        product_b_by_column = 1'd0;
        product_transpose_a = 1'd0;
        product_transpose_b = 1'd0;
        product_loads_weights = 1'd0;
        product_accumulate = 1'd0;
        product_has_bias_row = 1'd0;
        product_to_scratchpad = 1'd0;
        product_relu = 1'd0;
        product_output_stationary = 1'd0;
        product_continues = 1'd0;
        product_shift = 5'd0;
        product_more_follow = 1'd0;
        if (is_marker) begin
        end else if (selected && stage == STAGE_COMPUTE) begin
            product_i = slot_i;
            product_j = slot_j;
            product_k = slot_k;
            product_a_row = plan_a_first;
            product_a_rows = last_i;
            product_a_columns = last_k;
            product_b_row = plan_b_first;
            product_b_rows = last_k;
            product_b_columns = last_j;
            product_c_row = plan_c_first;
            product_c_rows = last_i;
            product_c_columns = last_j;
            product_a_step = current_execute_a_step;
            product_c_step = current_execute_c_step;
            product_a_by_column = a_by_column;
            product_b_by_column = b_by_column;
            product_transpose_a = current_execute_transpose_a;
            product_transpose_b = current_execute_transpose_b;
            product_loads_weights = 1'd1;
            product_accumulate = word[LOOP_WS_ACCUMULATE_LSB];
            product_has_bias_row = plan_has_bias_row;
        end
    end

    always @(*) begin
        footprint_write_first = 20'd0;
        footprint_write_end = 20'd0;
        footprint_a_first = 20'd0;
        footprint_a_end = 20'd0;
        footprint_b_first = 20'd0;
        footprint_b_end = 20'd0;
        footprint_d_first = 20'd0;
        footprint_d_end = 20'd0;
        footprint_queue = 2'd0;
        if (is_marker) begin
            footprint_queue = QUEUE_LOOP;
        end else if (selected && stage == STAGE_COMPUTE) begin
            footprint_queue = QUEUE_EXECUTE;
            footprint_a_first = plan_a_first;
            footprint_a_end = plan_a_end;
            footprint_b_first = plan_b_first;
            footprint_b_end = plan_b_end;
            footprint_write_first = row_first;
            footprint_write_end = row_end;
            if (current_execute_a_step > 16'd1) begin
                footprint_a_first = 20'd0;
                footprint_a_end = SCRATCHPAD_ROWS;
            end
            if (current_execute_c_step > 16'd1) begin
                footprint_write_first = SCRATCHPAD_ROWS;
                footprint_write_end = SCRATCHPAD_ROWS + ACCUMULATOR_ROWS;
            end
        end
        if (selected && ~is_marker && stage != STAGE_COMPUTE) begin
            if (stage == STAGE_STORE) begin
                footprint_queue = QUEUE_STORE;
                footprint_a_first = row_first;
                footprint_a_end = row_end;
                if (word[LOOP_WS_SPAD_ONLY_LSB]) begin
                    footprint_write_first = plan_copy_first;
                    footprint_write_end = plan_copy_end;
                end
            end else begin
                footprint_queue = QUEUE_LOAD;
                footprint_write_first = row_first;
                footprint_write_end = row_end;
            end
        end
    end

    assign word = head_operands;
    assign slot_a_start = slot_values_a_start;
    assign slot_b_end = slot_values_b_end;
    assign slot_i = slot_values_i;
    assign slot_j = slot_values_j;
    assign slot_k = slot_values_k;
    assign slot_pad_i = slot_values_pad_i;
    assign slot_pad_j = slot_values_pad_j;
    assign slot_pad_k = slot_values_pad_k;
    assign slot_has_a = slot_values_has_a;
    assign slot_has_b = slot_values_has_b;
    assign slot_has_d = slot_values_has_d;
    assign slot_has_c = slot_values_has_c;
    assign slot_has_d_stride = slot_values_has_d_stride;
    assign resadd = word[LOOP_WS_RESADD_LSB];
    assign a_by_column = word[LOOP_WS_TRANSPOSE_A_LSB];
    assign b_by_column = word[LOOP_WS_TRANSPOSE_B_LSB];
    assign last_i = DIM - slot_pad_i;
    assign last_j = DIM - slot_pad_j;
    assign last_k = DIM - slot_pad_k;
    assign wide = (stage == STAGE_LOAD_D && ~word[LOOP_WS_LOW_D_LSB])
        || (stage == STAGE_STORE && word[LOOP_WS_FULL_C_LSB]);

    always @(*) begin
        strips = slot_i;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            if (a_by_column) begin
                strips = slot_k;
            end
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            if (b_by_column) begin
                strips = slot_j;
            end else begin
                strips = slot_k;
            end
        end else if (stage == STAGE_LOAD_D && plan_has_bias_row) begin
            strips = 16'd1;
        end
    end

    always @(*) begin
        last_strip_rows = last_i;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            if (a_by_column) begin
                last_strip_rows = last_k;
            end
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            if (b_by_column) begin
                last_strip_rows = last_j;
            end else begin
                last_strip_rows = last_k;
            end
        end else if (stage == STAGE_LOAD_D && plan_has_bias_row) begin
            last_strip_rows = 8'd1;
        end
    end

    always @(*) begin
        blocks = slot_j;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            if (a_by_column) begin
                blocks = slot_i;
            end else begin
                blocks = slot_k;
            end
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            if (b_by_column) begin
                blocks = slot_k;
            end
        end
    end

    always @(*) begin
        padding = slot_pad_j;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            if (a_by_column) begin
                padding = slot_pad_i;
            end else begin
                padding = slot_pad_k;
            end
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            if (b_by_column) begin
                padding = slot_pad_k;
            end
        end
    end

    always @(*) begin
        in_accumulator = 1'd1;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            in_accumulator = 1'd0;
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            in_accumulator = 1'd0;
        end
    end

    always @(*) begin
        row_first = SCRATCHPAD_ROWS + plan_c_first;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            row_first = plan_a_first;
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            row_first = plan_b_first;
        end
    end

    always @(*) begin
        row_end = SCRATCHPAD_ROWS + plan_c_end;
        if (stage == STAGE_LOAD_A && ~resadd) begin
            row_end = plan_a_end;
        end else if (stage == STAGE_LOAD_B && ~resadd) begin
            row_end = plan_b_end;
        end else if (stage == STAGE_LOAD_D && plan_has_bias_row) begin
            row_end = row_first + ({4'd0, slot_j} << DIM_LOG);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            stage <= STAGE_LOAD_A;
        end else if (selected && advance) begin
            case (stage)
                STAGE_LOAD_A: stage <= STAGE_LOAD_B;
                STAGE_LOAD_B: stage <= STAGE_LOAD_D;
                STAGE_LOAD_D: stage <= STAGE_COMPUTE;
                STAGE_COMPUTE: stage <= STAGE_STORE;
                STAGE_STORE: stage <= STAGE_MARKER;
                default: stage <= STAGE_LOAD_A;
            endcase
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            moved <= 2'd0;
        end else if (selected && advance) begin
            if (is_marker || ~(&moved)) begin
                moved <= moved + 2'd1;
            end
        end
    end

    wire unused = &{1'b0, head_valid, head_number, head_leaves, head_applies, current_load_0_refuses_sums,
        current_load_0_refuses_elements, current_load_0_shrunk, current_load_0_repeats, current_load_0_block_step,
        current_load_0_scale, current_load_0_stride, current_load_1_refuses_sums, current_load_1_refuses_elements,
        current_load_1_shrunk, current_load_1_repeats, current_load_1_block_step, current_load_1_scale,
        current_load_1_stride, current_load_2_refuses_sums, current_load_2_refuses_elements, current_load_2_shrunk,
        current_load_2_repeats, current_load_2_block_step, current_load_2_scale, current_load_2_stride,
        current_execute_relu, current_execute_output_stationary, current_execute_shift_is_too_large,
        current_execute_shift, current_store_refuses_scale, current_store_normalizes, current_store_pools,
        current_store_pooled_columns, current_store_pooled_rows, current_store_pool_out_dim,
        current_store_pooling_left_pad, current_store_pooling_upper_pad, current_store_pooling_stride,
        current_store_pooling_size, current_store_pooling_image_columns, current_store_pooling_image_rows,
        current_store_scale, current_store_stride, plan_first_step, word[63:3], word[72:67], word[127:74], slot_b_end,
        slot_a_start, slot_has_d_stride, slot_has_c, slot_has_d, slot_has_b, slot_has_a};
endmodule

// Takes `commands`, and gives `jobs`: a stream of footprints with the `transfer` or `product` beside it, and
// whether it `is_of_loop` or `is_of_mvout`. `refusal` reports a command that breaks a rule.
//
// A command that only sets something takes two cycles, one that makes a job five, a LOOP_WS ten or more, and a
// LOOP_CONV_WS about sixty. A LOOP_WS also waits until new bounds are multiplied out. While `jobs` is stalled, the
// next command that makes a job waits at the head, and so do all behind it.
module warpmesh_decoder (
    input  wire clk,
    input  wire rst,
    input  wire commands_valid,
    output wire commands_ready,
    input  wire [127:0] commands_data_operands,
    input  wire [6:0] commands_data_number,
    input  wire commands_data_undefined,
    output wire [7:0] refusal_cause,
    output wire [6:0] refusal_number,
    output wire [31:0] refusal_index,
    output wire jobs_valid,
    input  wire jobs_ready,
    output reg  [19:0] jobs_data_write_first,
    output reg  [19:0] jobs_data_write_end,
    output reg  [19:0] jobs_data_a_first,
    output reg  [19:0] jobs_data_a_end,
    output reg  [19:0] jobs_data_b_first,
    output reg  [19:0] jobs_data_b_end,
    output reg  [19:0] jobs_data_d_first,
    output reg  [19:0] jobs_data_d_end,
    output reg  [1:0] jobs_data_queue,
    output reg  [31:0] transfer_address,
    output reg  [31:0] transfer_row_stride,
    output reg  [31:0] transfer_strip_stride,
    output reg  [31:0] transfer_scale,
    output reg  [15:0] transfer_strips,
    output reg  [15:0] transfer_block_step,
    output reg  [15:0] transfer_repeats,
    output reg  [19:0] transfer_row,
    output reg  [19:0] transfer_columns,
    output reg  [7:0] transfer_strip_rows,
    output reg  [7:0] transfer_last_strip_rows,
    output reg  [7:0] transfer_pooling_image_rows,
    output reg  [7:0] transfer_pooling_image_columns,
    output reg  [1:0] transfer_pooling_size,
    output reg  [1:0] transfer_pooling_stride,
    output reg  [1:0] transfer_pooling_upper_pad,
    output reg  [1:0] transfer_pooling_left_pad,
    output reg  [2:0] transfer_step,
    output reg  [1:0] transfer_set,
    output reg  transfer_accumulator,
    output reg  transfer_wide,
    output reg  transfer_accumulate,
    output reg  transfer_relu,
    output reg  transfer_local_only,
    output reg  transfer_is_silent,
    output reg  transfer_packs,
    output reg  transfer_is_continued,
    output reg  transfer_joins_strips,
    output reg  transfer_ends_strip,
    output reg  transfer_ends_plane,
    output reg  transfer_ends_job,
    output reg  [15:0] product_i,
    output reg  [15:0] product_j,
    output reg  [15:0] product_k,
    output reg  [15:0] product_a_step,
    output reg  [15:0] product_c_step,
    output reg  [7:0] product_a_rows,
    output reg  [7:0] product_a_columns,
    output reg  [7:0] product_b_rows,
    output reg  [7:0] product_b_columns,
    output reg  [7:0] product_d_rows,
    output reg  [7:0] product_d_columns,
    output reg  [7:0] product_c_rows,
    output reg  [7:0] product_c_columns,
    output reg  [19:0] product_a_row,
    output reg  [19:0] product_b_row,
    output reg  [19:0] product_d_row,
    output reg  [19:0] product_c_row,
    output reg  product_a_by_column,
    output reg  product_b_by_column,
    output reg  product_transpose_a,
    output reg  product_transpose_b,
    output reg  product_loads_weights,
    output reg  product_accumulate,
    output reg  product_has_bias_row,
    output reg  product_to_scratchpad,
    output reg  product_relu,
    output reg  product_output_stationary,
    output reg  product_continues,
    output reg  [4:0] product_shift,
    output reg  product_more_follow,
    output reg  is_of_loop,
    output reg  is_of_mvout
);
    localparam [6:0] OPCODE_MVOUT = 7'd3;

    wire dispatcher_commands_ready;
    wire dispatcher_head_valid;
    wire [6:0] dispatcher_head_number;
    wire [127:0] dispatcher_head_operands;
    wire dispatcher_head_leaves;
    wire dispatcher_head_applies;
    wire dispatcher_advance;
    wire dispatcher_job_valid;
    wire dispatcher_job_ready;
    wire [7:0] dispatcher_refusal_cause;
    wire [6:0] dispatcher_refusal_number;
    wire [31:0] dispatcher_refusal_index;
    wire [7:0] settings_violation;
    wire settings_dataflow_changes;
    wire [31:0] settings_current_load_0_stride;
    wire [31:0] settings_current_load_0_scale;
    wire [15:0] settings_current_load_0_block_step;
    wire [7:0] settings_current_load_0_repeats;
    wire settings_current_load_0_shrunk;
    wire settings_current_load_0_refuses_elements;
    wire settings_current_load_0_refuses_sums;
    wire [31:0] settings_current_load_1_stride;
    wire [31:0] settings_current_load_1_scale;
    wire [15:0] settings_current_load_1_block_step;
    wire [7:0] settings_current_load_1_repeats;
    wire settings_current_load_1_shrunk;
    wire settings_current_load_1_refuses_elements;
    wire settings_current_load_1_refuses_sums;
    wire [31:0] settings_current_load_2_stride;
    wire [31:0] settings_current_load_2_scale;
    wire [15:0] settings_current_load_2_block_step;
    wire [7:0] settings_current_load_2_repeats;
    wire settings_current_load_2_shrunk;
    wire settings_current_load_2_refuses_elements;
    wire settings_current_load_2_refuses_sums;
    wire [15:0] settings_current_execute_a_step;
    wire [15:0] settings_current_execute_c_step;
    wire [4:0] settings_current_execute_shift;
    wire settings_current_execute_shift_is_too_large;
    wire settings_current_execute_output_stationary;
    wire settings_current_execute_relu;
    wire settings_current_execute_transpose_a;
    wire settings_current_execute_transpose_b;
    wire [31:0] settings_current_store_stride;
    wire [31:0] settings_current_store_scale;
    wire [7:0] settings_current_store_pooling_image_rows;
    wire [7:0] settings_current_store_pooling_image_columns;
    wire [1:0] settings_current_store_pooling_size;
    wire [1:0] settings_current_store_pooling_stride;
    wire [1:0] settings_current_store_pooling_upper_pad;
    wire [1:0] settings_current_store_pooling_left_pad;
    wire [7:0] settings_current_store_pool_out_dim;
    wire [7:0] settings_current_store_pooled_rows;
    wire [7:0] settings_current_store_pooled_columns;
    wire settings_current_store_pools;
    wire settings_current_store_normalizes;
    wire settings_current_store_refuses_scale;
    wire settings_current_store_relu;
    wire settings_current_store_full_width_relu;
    wire [31:0] settings_current_stride;
    wire [31:0] settings_current_scale;
    wire moves_selected;
    wire [1:0] moves_chosen;
    wire [7:0] moves_violation;
    wire [31:0] moves_transfer_address;
    wire [31:0] moves_transfer_row_stride;
    wire [31:0] moves_transfer_strip_stride;
    wire [31:0] moves_transfer_scale;
    wire [15:0] moves_transfer_strips;
    wire [15:0] moves_transfer_block_step;
    wire [15:0] moves_transfer_repeats;
    wire [19:0] moves_transfer_row;
    wire [19:0] moves_transfer_columns;
    wire [7:0] moves_transfer_strip_rows;
    wire [7:0] moves_transfer_last_strip_rows;
    wire [7:0] moves_transfer_pooling_image_rows;
    wire [7:0] moves_transfer_pooling_image_columns;
    wire [1:0] moves_transfer_pooling_size;
    wire [1:0] moves_transfer_pooling_stride;
    wire [1:0] moves_transfer_pooling_upper_pad;
    wire [1:0] moves_transfer_pooling_left_pad;
    wire [2:0] moves_transfer_step;
    wire [1:0] moves_transfer_set;
    wire moves_transfer_accumulator;
    wire moves_transfer_wide;
    wire moves_transfer_accumulate;
    wire moves_transfer_relu;
    wire moves_transfer_local_only;
    wire moves_transfer_is_silent;
    wire moves_transfer_packs;
    wire moves_transfer_is_continued;
    wire moves_transfer_joins_strips;
    wire moves_transfer_ends_strip;
    wire moves_transfer_ends_plane;
    wire moves_transfer_ends_job;
    wire [19:0] moves_footprint_write_first;
    wire [19:0] moves_footprint_write_end;
    wire [19:0] moves_footprint_a_first;
    wire [19:0] moves_footprint_a_end;
    wire [19:0] moves_footprint_b_first;
    wire [19:0] moves_footprint_b_end;
    wire [19:0] moves_footprint_d_first;
    wire [19:0] moves_footprint_d_end;
    wire [1:0] moves_footprint_queue;
    wire [19:0] moves_sum_store_columns;
    wire [2:0] moves_sum_store_activation;
    wire moves_sum_store_overrides;
    wire moves_sum_store_converts;
    wire moves_sum_store_is_indirect;
    wire moves_sum_store_has_step;
    wire moves_sum_store_by_rows;
    wire compute_preload_waits;
    wire compute_selected;
    wire [7:0] compute_violation;
    wire [15:0] compute_product_i;
    wire [15:0] compute_product_j;
    wire [15:0] compute_product_k;
    wire [15:0] compute_product_a_step;
    wire [15:0] compute_product_c_step;
    wire [7:0] compute_product_a_rows;
    wire [7:0] compute_product_a_columns;
    wire [7:0] compute_product_b_rows;
    wire [7:0] compute_product_b_columns;
    wire [7:0] compute_product_d_rows;
    wire [7:0] compute_product_d_columns;
    wire [7:0] compute_product_c_rows;
    wire [7:0] compute_product_c_columns;
    wire [19:0] compute_product_a_row;
    wire [19:0] compute_product_b_row;
    wire [19:0] compute_product_d_row;
    wire [19:0] compute_product_c_row;
    wire compute_product_a_by_column;
    wire compute_product_b_by_column;
    wire compute_product_transpose_a;
    wire compute_product_transpose_b;
    wire compute_product_loads_weights;
    wire compute_product_accumulate;
    wire compute_product_has_bias_row;
    wire compute_product_to_scratchpad;
    wire compute_product_relu;
    wire compute_product_output_stationary;
    wire compute_product_continues;
    wire [4:0] compute_product_shift;
    wire compute_product_more_follow;
    wire [19:0] compute_footprint_write_first;
    wire [19:0] compute_footprint_write_end;
    wire [19:0] compute_footprint_a_first;
    wire [19:0] compute_footprint_a_end;
    wire [19:0] compute_footprint_b_first;
    wire [19:0] compute_footprint_b_end;
    wire [19:0] compute_footprint_d_first;
    wire [19:0] compute_footprint_d_end;
    wire [1:0] compute_footprint_queue;
    wire [19:0] slots_slot_values_a_start;
    wire [19:0] slots_slot_values_b_end;
    wire [15:0] slots_slot_values_i;
    wire [15:0] slots_slot_values_j;
    wire [15:0] slots_slot_values_k;
    wire [7:0] slots_slot_values_pad_i;
    wire [7:0] slots_slot_values_pad_j;
    wire [7:0] slots_slot_values_pad_k;
    wire slots_slot_values_has_a;
    wire slots_slot_values_has_b;
    wire slots_slot_values_has_d;
    wire slots_slot_values_has_c;
    wire slots_slot_values_has_d_stride;
    wire slots_is_second;
    wire [31:0] matrices_address;
    wire [31:0] matrices_stride;
    wire [19:0] sizer_rows_a;
    wire [19:0] sizer_rows_b;
    wire [19:0] sizer_rows_c;
    wire sizer_is_busy;
    wire planner_selected;
    wire [7:0] planner_violation;
    wire [19:0] planner_plan_a_first;
    wire [19:0] planner_plan_a_end;
    wire [19:0] planner_plan_b_first;
    wire [19:0] planner_plan_b_end;
    wire [19:0] planner_plan_c_first;
    wire [19:0] planner_plan_c_end;
    wire [19:0] planner_plan_copy_first;
    wire [19:0] planner_plan_copy_end;
    wire planner_plan_loads_d;
    wire planner_plan_loads_a;
    wire planner_plan_loads_b;
    wire planner_plan_computes;
    wire planner_plan_stores;
    wire planner_plan_has_bias_row;
    wire [2:0] planner_plan_first_step;
    wire planner_computes;
    wire [19:0] planner_sum_store_columns;
    wire [2:0] planner_sum_store_activation;
    wire planner_sum_store_overrides;
    wire planner_sum_store_converts;
    wire planner_sum_store_is_indirect;
    wire planner_sum_store_has_step;
    wire planner_sum_store_by_rows;
    wire [1:0] stages_matrix;
    wire stages_is_skipped;
    wire stages_is_marker;
    wire stages_more_follow;
    wire [31:0] stages_transfer_address;
    wire [31:0] stages_transfer_row_stride;
    wire [31:0] stages_transfer_strip_stride;
    wire [31:0] stages_transfer_scale;
    wire [15:0] stages_transfer_strips;
    wire [15:0] stages_transfer_block_step;
    wire [15:0] stages_transfer_repeats;
    wire [19:0] stages_transfer_row;
    wire [19:0] stages_transfer_columns;
    wire [7:0] stages_transfer_strip_rows;
    wire [7:0] stages_transfer_last_strip_rows;
    wire [7:0] stages_transfer_pooling_image_rows;
    wire [7:0] stages_transfer_pooling_image_columns;
    wire [1:0] stages_transfer_pooling_size;
    wire [1:0] stages_transfer_pooling_stride;
    wire [1:0] stages_transfer_pooling_upper_pad;
    wire [1:0] stages_transfer_pooling_left_pad;
    wire [2:0] stages_transfer_step;
    wire [1:0] stages_transfer_set;
    wire stages_transfer_accumulator;
    wire stages_transfer_wide;
    wire stages_transfer_accumulate;
    wire stages_transfer_relu;
    wire stages_transfer_local_only;
    wire stages_transfer_is_silent;
    wire stages_transfer_packs;
    wire stages_transfer_is_continued;
    wire stages_transfer_joins_strips;
    wire stages_transfer_ends_strip;
    wire stages_transfer_ends_plane;
    wire stages_transfer_ends_job;
    wire [15:0] stages_product_i;
    wire [15:0] stages_product_j;
    wire [15:0] stages_product_k;
    wire [15:0] stages_product_a_step;
    wire [15:0] stages_product_c_step;
    wire [7:0] stages_product_a_rows;
    wire [7:0] stages_product_a_columns;
    wire [7:0] stages_product_b_rows;
    wire [7:0] stages_product_b_columns;
    wire [7:0] stages_product_d_rows;
    wire [7:0] stages_product_d_columns;
    wire [7:0] stages_product_c_rows;
    wire [7:0] stages_product_c_columns;
    wire [19:0] stages_product_a_row;
    wire [19:0] stages_product_b_row;
    wire [19:0] stages_product_d_row;
    wire [19:0] stages_product_c_row;
    wire stages_product_a_by_column;
    wire stages_product_b_by_column;
    wire stages_product_transpose_a;
    wire stages_product_transpose_b;
    wire stages_product_loads_weights;
    wire stages_product_accumulate;
    wire stages_product_has_bias_row;
    wire stages_product_to_scratchpad;
    wire stages_product_relu;
    wire stages_product_output_stationary;
    wire stages_product_continues;
    wire [4:0] stages_product_shift;
    wire stages_product_more_follow;
    wire [19:0] stages_footprint_write_first;
    wire [19:0] stages_footprint_write_end;
    wire [19:0] stages_footprint_a_first;
    wire [19:0] stages_footprint_a_end;
    wire [19:0] stages_footprint_b_first;
    wire [19:0] stages_footprint_b_end;
    wire [19:0] stages_footprint_d_first;
    wire [19:0] stages_footprint_d_end;
    wire [1:0] stages_footprint_queue;
    reg  holds_loop;
    reg  holds_job;

    assign dispatcher_job_ready = ~holds_job;

    always @(posedge clk) begin
        if (rst) begin
            holds_loop <= 1'd0;
        end else begin
            holds_loop <= planner_selected;
        end
    end

    assign commands_ready = dispatcher_commands_ready;
    assign refusal_cause = dispatcher_refusal_cause;
    assign refusal_number = dispatcher_refusal_number;
    assign refusal_index = dispatcher_refusal_index;
    assign jobs_valid = holds_job;

    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            jobs_data_write_first <= moves_footprint_write_first | compute_footprint_write_first
                | stages_footprint_write_first;
            jobs_data_write_end <= moves_footprint_write_end | compute_footprint_write_end | stages_footprint_write_end;
            jobs_data_a_first <= moves_footprint_a_first | compute_footprint_a_first | stages_footprint_a_first;
            jobs_data_a_end <= moves_footprint_a_end | compute_footprint_a_end | stages_footprint_a_end;
            jobs_data_b_first <= moves_footprint_b_first | compute_footprint_b_first | stages_footprint_b_first;
            jobs_data_b_end <= moves_footprint_b_end | compute_footprint_b_end | stages_footprint_b_end;
            jobs_data_d_first <= moves_footprint_d_first | compute_footprint_d_first | stages_footprint_d_first;
            jobs_data_d_end <= moves_footprint_d_end | compute_footprint_d_end | stages_footprint_d_end;
            jobs_data_queue <= moves_footprint_queue | compute_footprint_queue | stages_footprint_queue;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            holds_job <= 1'd0;
        end else if (~holds_job | jobs_ready) begin
            holds_job <= dispatcher_job_valid & dispatcher_job_ready;
        end
    end

    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            transfer_address <= moves_transfer_address | stages_transfer_address;
            transfer_row_stride <= moves_transfer_row_stride | stages_transfer_row_stride;
            transfer_strip_stride <= moves_transfer_strip_stride | stages_transfer_strip_stride;
            transfer_scale <= moves_transfer_scale | stages_transfer_scale;
            transfer_strips <= moves_transfer_strips | stages_transfer_strips;
            transfer_block_step <= moves_transfer_block_step | stages_transfer_block_step;
            transfer_repeats <= moves_transfer_repeats | stages_transfer_repeats;
            transfer_row <= moves_transfer_row | stages_transfer_row;
            transfer_columns <= moves_transfer_columns | stages_transfer_columns;
            transfer_strip_rows <= moves_transfer_strip_rows | stages_transfer_strip_rows;
            transfer_last_strip_rows <= moves_transfer_last_strip_rows | stages_transfer_last_strip_rows;
            transfer_pooling_image_rows <= moves_transfer_pooling_image_rows | stages_transfer_pooling_image_rows;
            transfer_pooling_image_columns <= moves_transfer_pooling_image_columns
                | stages_transfer_pooling_image_columns;
            transfer_pooling_size <= moves_transfer_pooling_size | stages_transfer_pooling_size;
            transfer_pooling_stride <= moves_transfer_pooling_stride | stages_transfer_pooling_stride;
            transfer_pooling_upper_pad <= moves_transfer_pooling_upper_pad | stages_transfer_pooling_upper_pad;
            transfer_pooling_left_pad <= moves_transfer_pooling_left_pad | stages_transfer_pooling_left_pad;
            transfer_step <= moves_transfer_step | stages_transfer_step;
            transfer_set <= moves_transfer_set | stages_transfer_set;
            transfer_accumulator <= moves_transfer_accumulator | stages_transfer_accumulator;
            transfer_wide <= moves_transfer_wide | stages_transfer_wide;
            transfer_accumulate <= moves_transfer_accumulate | stages_transfer_accumulate;
            transfer_relu <= moves_transfer_relu | stages_transfer_relu;
            transfer_local_only <= moves_transfer_local_only | stages_transfer_local_only;
            transfer_is_silent <= moves_transfer_is_silent | stages_transfer_is_silent;
            transfer_packs <= moves_transfer_packs | stages_transfer_packs;
            transfer_is_continued <= moves_transfer_is_continued | stages_transfer_is_continued;
            transfer_joins_strips <= moves_transfer_joins_strips | stages_transfer_joins_strips;
            transfer_ends_strip <= moves_transfer_ends_strip | stages_transfer_ends_strip;
            transfer_ends_plane <= moves_transfer_ends_plane | stages_transfer_ends_plane;
            transfer_ends_job <= moves_transfer_ends_job | stages_transfer_ends_job;
        end
    end

    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            product_i <= compute_product_i | stages_product_i;
            product_j <= compute_product_j | stages_product_j;
            product_k <= compute_product_k | stages_product_k;
            product_a_step <= compute_product_a_step | stages_product_a_step;
            product_c_step <= compute_product_c_step | stages_product_c_step;
            product_a_rows <= compute_product_a_rows | stages_product_a_rows;
            product_a_columns <= compute_product_a_columns | stages_product_a_columns;
            product_b_rows <= compute_product_b_rows | stages_product_b_rows;
            product_b_columns <= compute_product_b_columns | stages_product_b_columns;
            product_d_rows <= compute_product_d_rows | stages_product_d_rows;
            product_d_columns <= compute_product_d_columns | stages_product_d_columns;
            product_c_rows <= compute_product_c_rows | stages_product_c_rows;
            product_c_columns <= compute_product_c_columns | stages_product_c_columns;
            product_a_row <= compute_product_a_row | stages_product_a_row;
            product_b_row <= compute_product_b_row | stages_product_b_row;
            product_d_row <= compute_product_d_row | stages_product_d_row;
            product_c_row <= compute_product_c_row | stages_product_c_row;
            product_a_by_column <= compute_product_a_by_column | stages_product_a_by_column;
            product_b_by_column <= compute_product_b_by_column | stages_product_b_by_column;
            product_transpose_a <= compute_product_transpose_a | stages_product_transpose_a;
            product_transpose_b <= compute_product_transpose_b | stages_product_transpose_b;
            product_loads_weights <= compute_product_loads_weights | stages_product_loads_weights;
            product_accumulate <= compute_product_accumulate | stages_product_accumulate;
            product_has_bias_row <= compute_product_has_bias_row | stages_product_has_bias_row;
            product_to_scratchpad <= compute_product_to_scratchpad | stages_product_to_scratchpad;
            product_relu <= compute_product_relu | stages_product_relu;
            product_output_stationary <= compute_product_output_stationary | stages_product_output_stationary;
            product_continues <= compute_product_continues | stages_product_continues;
            product_shift <= compute_product_shift | stages_product_shift;
            product_more_follow <= compute_product_more_follow | stages_product_more_follow;
        end
    end

    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            is_of_loop <= planner_selected;
        end
    end

    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            is_of_mvout <= dispatcher_head_number == OPCODE_MVOUT;
        end
    end

    wire unused = &{1'b0, moves_sum_store_by_rows, moves_sum_store_has_step, moves_sum_store_is_indirect,
        moves_sum_store_converts, moves_sum_store_overrides, moves_sum_store_activation, moves_sum_store_columns,
        compute_preload_waits, planner_sum_store_by_rows, planner_sum_store_has_step, planner_sum_store_is_indirect,
        planner_sum_store_converts, planner_sum_store_overrides, planner_sum_store_activation,
        planner_sum_store_columns};

    warpmesh_dispatcher dispatcher (
        .clk(clk),
        .rst(rst),
        .commands_valid(commands_valid),
        .commands_ready(dispatcher_commands_ready),
        .commands_data_operands(commands_data_operands),
        .commands_data_number(commands_data_number),
        .commands_data_undefined(commands_data_undefined),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .selected(moves_selected | compute_selected | planner_selected),
        .is_planning(planner_selected & sizer_is_busy),
        .job_violation(moves_violation | compute_violation | planner_violation),
        .config_violation(settings_violation),
        .stage_is_skipped(stages_is_skipped),
        .stage_is_marker(stages_is_marker),
        .stages_follow(stages_more_follow),
        .advance(dispatcher_advance),
        .job_valid(dispatcher_job_valid),
        .job_ready(dispatcher_job_ready),
        .refusal_cause(dispatcher_refusal_cause),
        .refusal_number(dispatcher_refusal_number),
        .refusal_index(dispatcher_refusal_index)
    );

    warpmesh_settings settings (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .chosen(moves_chosen | stages_matrix),
        .violation(settings_violation),
        .dataflow_changes(settings_dataflow_changes),
        .current_load_0_stride(settings_current_load_0_stride),
        .current_load_0_scale(settings_current_load_0_scale),
        .current_load_0_block_step(settings_current_load_0_block_step),
        .current_load_0_repeats(settings_current_load_0_repeats),
        .current_load_0_shrunk(settings_current_load_0_shrunk),
        .current_load_0_refuses_elements(settings_current_load_0_refuses_elements),
        .current_load_0_refuses_sums(settings_current_load_0_refuses_sums),
        .current_load_1_stride(settings_current_load_1_stride),
        .current_load_1_scale(settings_current_load_1_scale),
        .current_load_1_block_step(settings_current_load_1_block_step),
        .current_load_1_repeats(settings_current_load_1_repeats),
        .current_load_1_shrunk(settings_current_load_1_shrunk),
        .current_load_1_refuses_elements(settings_current_load_1_refuses_elements),
        .current_load_1_refuses_sums(settings_current_load_1_refuses_sums),
        .current_load_2_stride(settings_current_load_2_stride),
        .current_load_2_scale(settings_current_load_2_scale),
        .current_load_2_block_step(settings_current_load_2_block_step),
        .current_load_2_repeats(settings_current_load_2_repeats),
        .current_load_2_shrunk(settings_current_load_2_shrunk),
        .current_load_2_refuses_elements(settings_current_load_2_refuses_elements),
        .current_load_2_refuses_sums(settings_current_load_2_refuses_sums),
        .current_execute_a_step(settings_current_execute_a_step),
        .current_execute_c_step(settings_current_execute_c_step),
        .current_execute_shift(settings_current_execute_shift),
        .current_execute_shift_is_too_large(settings_current_execute_shift_is_too_large),
        .current_execute_output_stationary(settings_current_execute_output_stationary),
        .current_execute_relu(settings_current_execute_relu),
        .current_execute_transpose_a(settings_current_execute_transpose_a),
        .current_execute_transpose_b(settings_current_execute_transpose_b),
        .current_store_stride(settings_current_store_stride),
        .current_store_scale(settings_current_store_scale),
        .current_store_pooling_image_rows(settings_current_store_pooling_image_rows),
        .current_store_pooling_image_columns(settings_current_store_pooling_image_columns),
        .current_store_pooling_size(settings_current_store_pooling_size),
        .current_store_pooling_stride(settings_current_store_pooling_stride),
        .current_store_pooling_upper_pad(settings_current_store_pooling_upper_pad),
        .current_store_pooling_left_pad(settings_current_store_pooling_left_pad),
        .current_store_pool_out_dim(settings_current_store_pool_out_dim),
        .current_store_pooled_rows(settings_current_store_pooled_rows),
        .current_store_pooled_columns(settings_current_store_pooled_columns),
        .current_store_pools(settings_current_store_pools),
        .current_store_normalizes(settings_current_store_normalizes),
        .current_store_refuses_scale(settings_current_store_refuses_scale),
        .current_store_relu(settings_current_store_relu),
        .current_store_full_width_relu(settings_current_store_full_width_relu),
        .current_stride(settings_current_stride),
        .current_scale(settings_current_scale)
    );

    warpmesh_move_decoder moves (
        .clk(clk),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0_stride(settings_current_load_0_stride),
        .current_load_0_scale(settings_current_load_0_scale),
        .current_load_0_block_step(settings_current_load_0_block_step),
        .current_load_0_repeats(settings_current_load_0_repeats),
        .current_load_0_shrunk(settings_current_load_0_shrunk),
        .current_load_0_refuses_elements(settings_current_load_0_refuses_elements),
        .current_load_0_refuses_sums(settings_current_load_0_refuses_sums),
        .current_load_1_stride(settings_current_load_1_stride),
        .current_load_1_scale(settings_current_load_1_scale),
        .current_load_1_block_step(settings_current_load_1_block_step),
        .current_load_1_repeats(settings_current_load_1_repeats),
        .current_load_1_shrunk(settings_current_load_1_shrunk),
        .current_load_1_refuses_elements(settings_current_load_1_refuses_elements),
        .current_load_1_refuses_sums(settings_current_load_1_refuses_sums),
        .current_load_2_stride(settings_current_load_2_stride),
        .current_load_2_scale(settings_current_load_2_scale),
        .current_load_2_block_step(settings_current_load_2_block_step),
        .current_load_2_repeats(settings_current_load_2_repeats),
        .current_load_2_shrunk(settings_current_load_2_shrunk),
        .current_load_2_refuses_elements(settings_current_load_2_refuses_elements),
        .current_load_2_refuses_sums(settings_current_load_2_refuses_sums),
        .current_execute_a_step(settings_current_execute_a_step),
        .current_execute_c_step(settings_current_execute_c_step),
        .current_execute_shift(settings_current_execute_shift),
        .current_execute_shift_is_too_large(settings_current_execute_shift_is_too_large),
        .current_execute_output_stationary(settings_current_execute_output_stationary),
        .current_execute_relu(settings_current_execute_relu),
        .current_execute_transpose_a(settings_current_execute_transpose_a),
        .current_execute_transpose_b(settings_current_execute_transpose_b),
        .current_store_stride(settings_current_store_stride),
        .current_store_scale(settings_current_store_scale),
        .current_store_pooling_image_rows(settings_current_store_pooling_image_rows),
        .current_store_pooling_image_columns(settings_current_store_pooling_image_columns),
        .current_store_pooling_size(settings_current_store_pooling_size),
        .current_store_pooling_stride(settings_current_store_pooling_stride),
        .current_store_pooling_upper_pad(settings_current_store_pooling_upper_pad),
        .current_store_pooling_left_pad(settings_current_store_pooling_left_pad),
        .current_store_pool_out_dim(settings_current_store_pool_out_dim),
        .current_store_pooled_rows(settings_current_store_pooled_rows),
        .current_store_pooled_columns(settings_current_store_pooled_columns),
        .current_store_pools(settings_current_store_pools),
        .current_store_normalizes(settings_current_store_normalizes),
        .current_store_refuses_scale(settings_current_store_refuses_scale),
        .current_store_relu(settings_current_store_relu),
        .current_store_full_width_relu(settings_current_store_full_width_relu),
        .current_stride(settings_current_stride),
        .current_scale(settings_current_scale),
        .selected(moves_selected),
        .chosen(moves_chosen),
        .violation(moves_violation),
        .transfer_address(moves_transfer_address),
        .transfer_row_stride(moves_transfer_row_stride),
        .transfer_strip_stride(moves_transfer_strip_stride),
        .transfer_scale(moves_transfer_scale),
        .transfer_strips(moves_transfer_strips),
        .transfer_block_step(moves_transfer_block_step),
        .transfer_repeats(moves_transfer_repeats),
        .transfer_row(moves_transfer_row),
        .transfer_columns(moves_transfer_columns),
        .transfer_strip_rows(moves_transfer_strip_rows),
        .transfer_last_strip_rows(moves_transfer_last_strip_rows),
        .transfer_pooling_image_rows(moves_transfer_pooling_image_rows),
        .transfer_pooling_image_columns(moves_transfer_pooling_image_columns),
        .transfer_pooling_size(moves_transfer_pooling_size),
        .transfer_pooling_stride(moves_transfer_pooling_stride),
        .transfer_pooling_upper_pad(moves_transfer_pooling_upper_pad),
        .transfer_pooling_left_pad(moves_transfer_pooling_left_pad),
        .transfer_step(moves_transfer_step),
        .transfer_set(moves_transfer_set),
        .transfer_accumulator(moves_transfer_accumulator),
        .transfer_wide(moves_transfer_wide),
        .transfer_accumulate(moves_transfer_accumulate),
        .transfer_relu(moves_transfer_relu),
        .transfer_local_only(moves_transfer_local_only),
        .transfer_is_silent(moves_transfer_is_silent),
        .transfer_packs(moves_transfer_packs),
        .transfer_is_continued(moves_transfer_is_continued),
        .transfer_joins_strips(moves_transfer_joins_strips),
        .transfer_ends_strip(moves_transfer_ends_strip),
        .transfer_ends_plane(moves_transfer_ends_plane),
        .transfer_ends_job(moves_transfer_ends_job),
        .footprint_write_first(moves_footprint_write_first),
        .footprint_write_end(moves_footprint_write_end),
        .footprint_a_first(moves_footprint_a_first),
        .footprint_a_end(moves_footprint_a_end),
        .footprint_b_first(moves_footprint_b_first),
        .footprint_b_end(moves_footprint_b_end),
        .footprint_d_first(moves_footprint_d_first),
        .footprint_d_end(moves_footprint_d_end),
        .footprint_queue(moves_footprint_queue),
        .sum_store_columns(moves_sum_store_columns),
        .sum_store_activation(moves_sum_store_activation),
        .sum_store_overrides(moves_sum_store_overrides),
        .sum_store_converts(moves_sum_store_converts),
        .sum_store_is_indirect(moves_sum_store_is_indirect),
        .sum_store_has_step(moves_sum_store_has_step),
        .sum_store_by_rows(moves_sum_store_by_rows)
    );

    warpmesh_compute_decoder compute (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0_stride(settings_current_load_0_stride),
        .current_load_0_scale(settings_current_load_0_scale),
        .current_load_0_block_step(settings_current_load_0_block_step),
        .current_load_0_repeats(settings_current_load_0_repeats),
        .current_load_0_shrunk(settings_current_load_0_shrunk),
        .current_load_0_refuses_elements(settings_current_load_0_refuses_elements),
        .current_load_0_refuses_sums(settings_current_load_0_refuses_sums),
        .current_load_1_stride(settings_current_load_1_stride),
        .current_load_1_scale(settings_current_load_1_scale),
        .current_load_1_block_step(settings_current_load_1_block_step),
        .current_load_1_repeats(settings_current_load_1_repeats),
        .current_load_1_shrunk(settings_current_load_1_shrunk),
        .current_load_1_refuses_elements(settings_current_load_1_refuses_elements),
        .current_load_1_refuses_sums(settings_current_load_1_refuses_sums),
        .current_load_2_stride(settings_current_load_2_stride),
        .current_load_2_scale(settings_current_load_2_scale),
        .current_load_2_block_step(settings_current_load_2_block_step),
        .current_load_2_repeats(settings_current_load_2_repeats),
        .current_load_2_shrunk(settings_current_load_2_shrunk),
        .current_load_2_refuses_elements(settings_current_load_2_refuses_elements),
        .current_load_2_refuses_sums(settings_current_load_2_refuses_sums),
        .current_execute_a_step(settings_current_execute_a_step),
        .current_execute_c_step(settings_current_execute_c_step),
        .current_execute_shift(settings_current_execute_shift),
        .current_execute_shift_is_too_large(settings_current_execute_shift_is_too_large),
        .current_execute_output_stationary(settings_current_execute_output_stationary),
        .current_execute_relu(settings_current_execute_relu),
        .current_execute_transpose_a(settings_current_execute_transpose_a),
        .current_execute_transpose_b(settings_current_execute_transpose_b),
        .current_store_stride(settings_current_store_stride),
        .current_store_scale(settings_current_store_scale),
        .current_store_pooling_image_rows(settings_current_store_pooling_image_rows),
        .current_store_pooling_image_columns(settings_current_store_pooling_image_columns),
        .current_store_pooling_size(settings_current_store_pooling_size),
        .current_store_pooling_stride(settings_current_store_pooling_stride),
        .current_store_pooling_upper_pad(settings_current_store_pooling_upper_pad),
        .current_store_pooling_left_pad(settings_current_store_pooling_left_pad),
        .current_store_pool_out_dim(settings_current_store_pool_out_dim),
        .current_store_pooled_rows(settings_current_store_pooled_rows),
        .current_store_pooled_columns(settings_current_store_pooled_columns),
        .current_store_pools(settings_current_store_pools),
        .current_store_normalizes(settings_current_store_normalizes),
        .current_store_refuses_scale(settings_current_store_refuses_scale),
        .current_store_relu(settings_current_store_relu),
        .current_store_full_width_relu(settings_current_store_full_width_relu),
        .current_stride(settings_current_stride),
        .current_scale(settings_current_scale),
        .dataflow_changes(settings_dataflow_changes),
        .loop_computes(planner_computes),
        .preload_waits(compute_preload_waits),
        .selected(compute_selected),
        .violation(compute_violation),
        .product_i(compute_product_i),
        .product_j(compute_product_j),
        .product_k(compute_product_k),
        .product_a_step(compute_product_a_step),
        .product_c_step(compute_product_c_step),
        .product_a_rows(compute_product_a_rows),
        .product_a_columns(compute_product_a_columns),
        .product_b_rows(compute_product_b_rows),
        .product_b_columns(compute_product_b_columns),
        .product_d_rows(compute_product_d_rows),
        .product_d_columns(compute_product_d_columns),
        .product_c_rows(compute_product_c_rows),
        .product_c_columns(compute_product_c_columns),
        .product_a_row(compute_product_a_row),
        .product_b_row(compute_product_b_row),
        .product_d_row(compute_product_d_row),
        .product_c_row(compute_product_c_row),
        .product_a_by_column(compute_product_a_by_column),
        .product_b_by_column(compute_product_b_by_column),
        .product_transpose_a(compute_product_transpose_a),
        .product_transpose_b(compute_product_transpose_b),
        .product_loads_weights(compute_product_loads_weights),
        .product_accumulate(compute_product_accumulate),
        .product_has_bias_row(compute_product_has_bias_row),
        .product_to_scratchpad(compute_product_to_scratchpad),
        .product_relu(compute_product_relu),
        .product_output_stationary(compute_product_output_stationary),
        .product_continues(compute_product_continues),
        .product_shift(compute_product_shift),
        .product_more_follow(compute_product_more_follow),
        .footprint_write_first(compute_footprint_write_first),
        .footprint_write_end(compute_footprint_write_end),
        .footprint_a_first(compute_footprint_a_first),
        .footprint_a_end(compute_footprint_a_end),
        .footprint_b_first(compute_footprint_b_first),
        .footprint_b_end(compute_footprint_b_end),
        .footprint_d_first(compute_footprint_d_first),
        .footprint_d_end(compute_footprint_d_end),
        .footprint_queue(compute_footprint_queue)
    );

    warpmesh_loop_slots slots (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .slot_values_a_start(slots_slot_values_a_start),
        .slot_values_b_end(slots_slot_values_b_end),
        .slot_values_i(slots_slot_values_i),
        .slot_values_j(slots_slot_values_j),
        .slot_values_k(slots_slot_values_k),
        .slot_values_pad_i(slots_slot_values_pad_i),
        .slot_values_pad_j(slots_slot_values_pad_j),
        .slot_values_pad_k(slots_slot_values_pad_k),
        .slot_values_has_a(slots_slot_values_has_a),
        .slot_values_has_b(slots_slot_values_has_b),
        .slot_values_has_d(slots_slot_values_has_d),
        .slot_values_has_c(slots_slot_values_has_c),
        .slot_values_has_d_stride(slots_slot_values_has_d_stride),
        .is_second(slots_is_second)
    );

    warpmesh_loop_matrices matrices (
        .clk(clk),
        .rst(rst),
        .applies(dispatcher_head_applies),
        .number(dispatcher_head_number),
        .operands(dispatcher_head_operands),
        .is_second(slots_is_second),
        .matrix(stages_matrix),
        .address(matrices_address),
        .stride(matrices_stride)
    );

    warpmesh_loop_sizer sizer (
        .clk(clk),
        .rst(rst),
        .slot_values_a_start(slots_slot_values_a_start),
        .slot_values_b_end(slots_slot_values_b_end),
        .slot_values_i(slots_slot_values_i),
        .slot_values_j(slots_slot_values_j),
        .slot_values_k(slots_slot_values_k),
        .slot_values_pad_i(slots_slot_values_pad_i),
        .slot_values_pad_j(slots_slot_values_pad_j),
        .slot_values_pad_k(slots_slot_values_pad_k),
        .slot_values_has_a(slots_slot_values_has_a),
        .slot_values_has_b(slots_slot_values_has_b),
        .slot_values_has_d(slots_slot_values_has_d),
        .slot_values_has_c(slots_slot_values_has_c),
        .slot_values_has_d_stride(slots_slot_values_has_d_stride),
        .rows_a(sizer_rows_a),
        .rows_b(sizer_rows_b),
        .rows_c(sizer_rows_c),
        .is_busy(sizer_is_busy)
    );

    warpmesh_loop_planner planner (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0_stride(settings_current_load_0_stride),
        .current_load_0_scale(settings_current_load_0_scale),
        .current_load_0_block_step(settings_current_load_0_block_step),
        .current_load_0_repeats(settings_current_load_0_repeats),
        .current_load_0_shrunk(settings_current_load_0_shrunk),
        .current_load_0_refuses_elements(settings_current_load_0_refuses_elements),
        .current_load_0_refuses_sums(settings_current_load_0_refuses_sums),
        .current_load_1_stride(settings_current_load_1_stride),
        .current_load_1_scale(settings_current_load_1_scale),
        .current_load_1_block_step(settings_current_load_1_block_step),
        .current_load_1_repeats(settings_current_load_1_repeats),
        .current_load_1_shrunk(settings_current_load_1_shrunk),
        .current_load_1_refuses_elements(settings_current_load_1_refuses_elements),
        .current_load_1_refuses_sums(settings_current_load_1_refuses_sums),
        .current_load_2_stride(settings_current_load_2_stride),
        .current_load_2_scale(settings_current_load_2_scale),
        .current_load_2_block_step(settings_current_load_2_block_step),
        .current_load_2_repeats(settings_current_load_2_repeats),
        .current_load_2_shrunk(settings_current_load_2_shrunk),
        .current_load_2_refuses_elements(settings_current_load_2_refuses_elements),
        .current_load_2_refuses_sums(settings_current_load_2_refuses_sums),
        .current_execute_a_step(settings_current_execute_a_step),
        .current_execute_c_step(settings_current_execute_c_step),
        .current_execute_shift(settings_current_execute_shift),
        .current_execute_shift_is_too_large(settings_current_execute_shift_is_too_large),
        .current_execute_output_stationary(settings_current_execute_output_stationary),
        .current_execute_relu(settings_current_execute_relu),
        .current_execute_transpose_a(settings_current_execute_transpose_a),
        .current_execute_transpose_b(settings_current_execute_transpose_b),
        .current_store_stride(settings_current_store_stride),
        .current_store_scale(settings_current_store_scale),
        .current_store_pooling_image_rows(settings_current_store_pooling_image_rows),
        .current_store_pooling_image_columns(settings_current_store_pooling_image_columns),
        .current_store_pooling_size(settings_current_store_pooling_size),
        .current_store_pooling_stride(settings_current_store_pooling_stride),
        .current_store_pooling_upper_pad(settings_current_store_pooling_upper_pad),
        .current_store_pooling_left_pad(settings_current_store_pooling_left_pad),
        .current_store_pool_out_dim(settings_current_store_pool_out_dim),
        .current_store_pooled_rows(settings_current_store_pooled_rows),
        .current_store_pooled_columns(settings_current_store_pooled_columns),
        .current_store_pools(settings_current_store_pools),
        .current_store_normalizes(settings_current_store_normalizes),
        .current_store_refuses_scale(settings_current_store_refuses_scale),
        .current_store_relu(settings_current_store_relu),
        .current_store_full_width_relu(settings_current_store_full_width_relu),
        .current_stride(settings_current_stride),
        .current_scale(settings_current_scale),
        .slot_values_a_start(slots_slot_values_a_start),
        .slot_values_b_end(slots_slot_values_b_end),
        .slot_values_i(slots_slot_values_i),
        .slot_values_j(slots_slot_values_j),
        .slot_values_k(slots_slot_values_k),
        .slot_values_pad_i(slots_slot_values_pad_i),
        .slot_values_pad_j(slots_slot_values_pad_j),
        .slot_values_pad_k(slots_slot_values_pad_k),
        .slot_values_has_a(slots_slot_values_has_a),
        .slot_values_has_b(slots_slot_values_has_b),
        .slot_values_has_d(slots_slot_values_has_d),
        .slot_values_has_c(slots_slot_values_has_c),
        .slot_values_has_d_stride(slots_slot_values_has_d_stride),
        .tiles_a(sizer_rows_a),
        .tiles_b(sizer_rows_b),
        .tiles_c(sizer_rows_c),
        .selected(planner_selected),
        .violation(planner_violation),
        .plan_a_first(planner_plan_a_first),
        .plan_a_end(planner_plan_a_end),
        .plan_b_first(planner_plan_b_first),
        .plan_b_end(planner_plan_b_end),
        .plan_c_first(planner_plan_c_first),
        .plan_c_end(planner_plan_c_end),
        .plan_copy_first(planner_plan_copy_first),
        .plan_copy_end(planner_plan_copy_end),
        .plan_loads_d(planner_plan_loads_d),
        .plan_loads_a(planner_plan_loads_a),
        .plan_loads_b(planner_plan_loads_b),
        .plan_computes(planner_plan_computes),
        .plan_stores(planner_plan_stores),
        .plan_has_bias_row(planner_plan_has_bias_row),
        .plan_first_step(planner_plan_first_step),
        .computes(planner_computes),
        .sum_store_columns(planner_sum_store_columns),
        .sum_store_activation(planner_sum_store_activation),
        .sum_store_overrides(planner_sum_store_overrides),
        .sum_store_converts(planner_sum_store_converts),
        .sum_store_is_indirect(planner_sum_store_is_indirect),
        .sum_store_has_step(planner_sum_store_has_step),
        .sum_store_by_rows(planner_sum_store_by_rows)
    );

    warpmesh_loop_stages stages (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0_stride(settings_current_load_0_stride),
        .current_load_0_scale(settings_current_load_0_scale),
        .current_load_0_block_step(settings_current_load_0_block_step),
        .current_load_0_repeats(settings_current_load_0_repeats),
        .current_load_0_shrunk(settings_current_load_0_shrunk),
        .current_load_0_refuses_elements(settings_current_load_0_refuses_elements),
        .current_load_0_refuses_sums(settings_current_load_0_refuses_sums),
        .current_load_1_stride(settings_current_load_1_stride),
        .current_load_1_scale(settings_current_load_1_scale),
        .current_load_1_block_step(settings_current_load_1_block_step),
        .current_load_1_repeats(settings_current_load_1_repeats),
        .current_load_1_shrunk(settings_current_load_1_shrunk),
        .current_load_1_refuses_elements(settings_current_load_1_refuses_elements),
        .current_load_1_refuses_sums(settings_current_load_1_refuses_sums),
        .current_load_2_stride(settings_current_load_2_stride),
        .current_load_2_scale(settings_current_load_2_scale),
        .current_load_2_block_step(settings_current_load_2_block_step),
        .current_load_2_repeats(settings_current_load_2_repeats),
        .current_load_2_shrunk(settings_current_load_2_shrunk),
        .current_load_2_refuses_elements(settings_current_load_2_refuses_elements),
        .current_load_2_refuses_sums(settings_current_load_2_refuses_sums),
        .current_execute_a_step(settings_current_execute_a_step),
        .current_execute_c_step(settings_current_execute_c_step),
        .current_execute_shift(settings_current_execute_shift),
        .current_execute_shift_is_too_large(settings_current_execute_shift_is_too_large),
        .current_execute_output_stationary(settings_current_execute_output_stationary),
        .current_execute_relu(settings_current_execute_relu),
        .current_execute_transpose_a(settings_current_execute_transpose_a),
        .current_execute_transpose_b(settings_current_execute_transpose_b),
        .current_store_stride(settings_current_store_stride),
        .current_store_scale(settings_current_store_scale),
        .current_store_pooling_image_rows(settings_current_store_pooling_image_rows),
        .current_store_pooling_image_columns(settings_current_store_pooling_image_columns),
        .current_store_pooling_size(settings_current_store_pooling_size),
        .current_store_pooling_stride(settings_current_store_pooling_stride),
        .current_store_pooling_upper_pad(settings_current_store_pooling_upper_pad),
        .current_store_pooling_left_pad(settings_current_store_pooling_left_pad),
        .current_store_pool_out_dim(settings_current_store_pool_out_dim),
        .current_store_pooled_rows(settings_current_store_pooled_rows),
        .current_store_pooled_columns(settings_current_store_pooled_columns),
        .current_store_pools(settings_current_store_pools),
        .current_store_normalizes(settings_current_store_normalizes),
        .current_store_refuses_scale(settings_current_store_refuses_scale),
        .current_store_relu(settings_current_store_relu),
        .current_store_full_width_relu(settings_current_store_full_width_relu),
        .current_stride(settings_current_stride),
        .current_scale(settings_current_scale),
        .slot_values_a_start(slots_slot_values_a_start),
        .slot_values_b_end(slots_slot_values_b_end),
        .slot_values_i(slots_slot_values_i),
        .slot_values_j(slots_slot_values_j),
        .slot_values_k(slots_slot_values_k),
        .slot_values_pad_i(slots_slot_values_pad_i),
        .slot_values_pad_j(slots_slot_values_pad_j),
        .slot_values_pad_k(slots_slot_values_pad_k),
        .slot_values_has_a(slots_slot_values_has_a),
        .slot_values_has_b(slots_slot_values_has_b),
        .slot_values_has_d(slots_slot_values_has_d),
        .slot_values_has_c(slots_slot_values_has_c),
        .slot_values_has_d_stride(slots_slot_values_has_d_stride),
        .plan_a_first(planner_plan_a_first),
        .plan_a_end(planner_plan_a_end),
        .plan_b_first(planner_plan_b_first),
        .plan_b_end(planner_plan_b_end),
        .plan_c_first(planner_plan_c_first),
        .plan_c_end(planner_plan_c_end),
        .plan_copy_first(planner_plan_copy_first),
        .plan_copy_end(planner_plan_copy_end),
        .plan_loads_d(planner_plan_loads_d),
        .plan_loads_a(planner_plan_loads_a),
        .plan_loads_b(planner_plan_loads_b),
        .plan_computes(planner_plan_computes),
        .plan_stores(planner_plan_stores),
        .plan_has_bias_row(planner_plan_has_bias_row),
        .plan_first_step(planner_plan_first_step),
        .matrix(stages_matrix),
        .address(matrices_address),
        .stride(matrices_stride),
        .selected(holds_loop),
        .advance(dispatcher_advance),
        .is_skipped(stages_is_skipped),
        .is_marker(stages_is_marker),
        .more_follow(stages_more_follow),
        .transfer_address(stages_transfer_address),
        .transfer_row_stride(stages_transfer_row_stride),
        .transfer_strip_stride(stages_transfer_strip_stride),
        .transfer_scale(stages_transfer_scale),
        .transfer_strips(stages_transfer_strips),
        .transfer_block_step(stages_transfer_block_step),
        .transfer_repeats(stages_transfer_repeats),
        .transfer_row(stages_transfer_row),
        .transfer_columns(stages_transfer_columns),
        .transfer_strip_rows(stages_transfer_strip_rows),
        .transfer_last_strip_rows(stages_transfer_last_strip_rows),
        .transfer_pooling_image_rows(stages_transfer_pooling_image_rows),
        .transfer_pooling_image_columns(stages_transfer_pooling_image_columns),
        .transfer_pooling_size(stages_transfer_pooling_size),
        .transfer_pooling_stride(stages_transfer_pooling_stride),
        .transfer_pooling_upper_pad(stages_transfer_pooling_upper_pad),
        .transfer_pooling_left_pad(stages_transfer_pooling_left_pad),
        .transfer_step(stages_transfer_step),
        .transfer_set(stages_transfer_set),
        .transfer_accumulator(stages_transfer_accumulator),
        .transfer_wide(stages_transfer_wide),
        .transfer_accumulate(stages_transfer_accumulate),
        .transfer_relu(stages_transfer_relu),
        .transfer_local_only(stages_transfer_local_only),
        .transfer_is_silent(stages_transfer_is_silent),
        .transfer_packs(stages_transfer_packs),
        .transfer_is_continued(stages_transfer_is_continued),
        .transfer_joins_strips(stages_transfer_joins_strips),
        .transfer_ends_strip(stages_transfer_ends_strip),
        .transfer_ends_plane(stages_transfer_ends_plane),
        .transfer_ends_job(stages_transfer_ends_job),
        .product_i(stages_product_i),
        .product_j(stages_product_j),
        .product_k(stages_product_k),
        .product_a_step(stages_product_a_step),
        .product_c_step(stages_product_c_step),
        .product_a_rows(stages_product_a_rows),
        .product_a_columns(stages_product_a_columns),
        .product_b_rows(stages_product_b_rows),
        .product_b_columns(stages_product_b_columns),
        .product_d_rows(stages_product_d_rows),
        .product_d_columns(stages_product_d_columns),
        .product_c_rows(stages_product_c_rows),
        .product_c_columns(stages_product_c_columns),
        .product_a_row(stages_product_a_row),
        .product_b_row(stages_product_b_row),
        .product_d_row(stages_product_d_row),
        .product_c_row(stages_product_c_row),
        .product_a_by_column(stages_product_a_by_column),
        .product_b_by_column(stages_product_b_by_column),
        .product_transpose_a(stages_product_transpose_a),
        .product_transpose_b(stages_product_transpose_b),
        .product_loads_weights(stages_product_loads_weights),
        .product_accumulate(stages_product_accumulate),
        .product_has_bias_row(stages_product_has_bias_row),
        .product_to_scratchpad(stages_product_to_scratchpad),
        .product_relu(stages_product_relu),
        .product_output_stationary(stages_product_output_stationary),
        .product_continues(stages_product_continues),
        .product_shift(stages_product_shift),
        .product_more_follow(stages_product_more_follow),
        .footprint_write_first(stages_footprint_write_first),
        .footprint_write_end(stages_footprint_write_end),
        .footprint_a_first(stages_footprint_a_first),
        .footprint_a_end(stages_footprint_a_end),
        .footprint_b_first(stages_footprint_b_first),
        .footprint_b_end(stages_footprint_b_end),
        .footprint_d_first(stages_footprint_d_first),
        .footprint_d_end(stages_footprint_d_end),
        .footprint_queue(stages_footprint_queue)
    );
endmodule

// Holds a loop's load back, and with it all later jobs, until every earlier MVOUT has finished. Other jobs pass within
// the cycle. Stores finish in order, so counting them is enough, and no address is compared.
module warpmesh_load_gate (
    input  wire clk,
    input  wire rst,
    input  wire decoded_valid,
    output wire decoded_ready,
    input  wire [19:0] decoded_data_write_first,
    input  wire [19:0] decoded_data_write_end,
    input  wire [19:0] decoded_data_a_first,
    input  wire [19:0] decoded_data_a_end,
    input  wire [19:0] decoded_data_b_first,
    input  wire [19:0] decoded_data_b_end,
    input  wire [19:0] decoded_data_d_first,
    input  wire [19:0] decoded_data_d_end,
    input  wire [1:0] decoded_data_queue,
    input  wire is_of_loop,
    input  wire is_of_mvout,
    output wire jobs_valid,
    input  wire jobs_ready,
    output wire [19:0] jobs_data_write_first,
    output wire [19:0] jobs_data_write_end,
    output wire [19:0] jobs_data_a_first,
    output wire [19:0] jobs_data_a_end,
    output wire [19:0] jobs_data_b_first,
    output wire [19:0] jobs_data_b_end,
    output wire [19:0] jobs_data_d_first,
    output wire [19:0] jobs_data_d_end,
    output wire [1:0] jobs_data_queue,
    input  wire store_done
);
    localparam [1:0] QUEUE_LOAD = 2'd0;
    localparam [1:0] QUEUE_STORE = 2'd2;

    wire is_open;
    wire passes_store;
    reg  [7:0] stores_after;
    reg  [7:0] stores;
    reg  [7:0] awaited;

    assign decoded_ready = jobs_ready && is_open;
    assign jobs_valid = decoded_valid && is_open;
    assign jobs_data_write_first = decoded_data_write_first;
    assign jobs_data_write_end = decoded_data_write_end;
    assign jobs_data_a_first = decoded_data_a_first;
    assign jobs_data_a_end = decoded_data_a_end;
    assign jobs_data_b_first = decoded_data_b_first;
    assign jobs_data_b_end = decoded_data_b_end;
    assign jobs_data_d_first = decoded_data_d_first;
    assign jobs_data_d_end = decoded_data_d_end;
    assign jobs_data_queue = decoded_data_queue;
    assign is_open = ~(is_of_loop && decoded_data_queue == QUEUE_LOAD && (|awaited));
    assign passes_store = decoded_valid && jobs_ready && decoded_data_queue == QUEUE_STORE;

    always @(*) begin
        stores_after = stores + {7'd0, passes_store};
        if (store_done) begin
            stores_after = stores_after - 8'd1;
        end
    end

    always @(posedge clk) begin
        stores <= stores_after;
        if (rst) begin
            stores <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (passes_store && is_of_mvout) begin
            awaited <= stores_after;
        end else if (store_done && (|awaited)) begin
            awaited <= awaited - 8'd1;
        end
        if (rst) begin
            awaited <= 8'd0;
        end
    end
endmodule

// Shows the scoreboards one range of a job's rows in each cycle, gathers their conflicts, and enters the job in its
// own when that has room. A load takes three cycles, a store four and a product six.
module warpmesh_scanner (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [19:0] jobs_data_write_first,
    input  wire [19:0] jobs_data_write_end,
    input  wire [19:0] jobs_data_a_first,
    input  wire [19:0] jobs_data_a_end,
    input  wire [19:0] jobs_data_b_first,
    input  wire [19:0] jobs_data_b_end,
    input  wire [19:0] jobs_data_d_first,
    input  wire [19:0] jobs_data_d_end,
    input  wire [1:0] jobs_data_queue,
    output wire [19:0] scan_job_write_first,
    output wire [19:0] scan_job_write_end,
    output wire [19:0] scan_job_a_first,
    output wire [19:0] scan_job_a_end,
    output wire [19:0] scan_job_b_first,
    output wire [19:0] scan_job_b_end,
    output wire [19:0] scan_job_d_first,
    output wire [19:0] scan_job_d_end,
    output wire [1:0] scan_job_queue,
    output wire scan_active,
    output wire scan_writes,
    output wire [19:0] scan_first,
    output wire [19:0] scan_end,
    output wire scan_enter,
    output wire [31:0] scan_blockers,
    input  wire [31:0] conflicts,
    input  wire [31:0] unfinished,
    input  wire has_room,
    output wire holding
);
    localparam [2:0] PHASE_IDLE = 3'd0;
    localparam [2:0] PHASE_WRITES = 3'd1;
    localparam [2:0] PHASE_READS_A = 3'd2;
    localparam [2:0] PHASE_READS_B = 3'd3;
    localparam [2:0] PHASE_READS_D = 3'd4;
    localparam [2:0] PHASE_ENTER = 3'd5;
    localparam [1:0] QUEUE_LOAD = 2'd0;
    localparam [1:0] QUEUE_STORE = 2'd2;
    localparam [1:0] QUEUE_LOOP = 2'd3;
    localparam [19:0] ROW_MASK = 20'hfff;

    reg  [2:0] phase;
    reg  [19:0] job_write_first;
    reg  [19:0] job_write_end;
    reg  [19:0] job_a_first;
    reg  [19:0] job_a_end;
    reg  [19:0] job_b_first;
    reg  [19:0] job_b_end;
    reg  [19:0] job_d_first;
    reg  [19:0] job_d_end;
    reg  [1:0] job_queue;
    reg  [19:0] row_first;
    reg  [19:0] row_end;
    reg  [31:0] blockers;

    assign jobs_ready = ~holding;
    assign scan_job_write_first = job_write_first;
    assign scan_job_write_end = job_write_end;
    assign scan_job_a_first = job_a_first;
    assign scan_job_a_end = job_a_end;
    assign scan_job_b_first = job_b_first;
    assign scan_job_b_end = job_b_end;
    assign scan_job_d_first = job_d_first;
    assign scan_job_d_end = job_d_end;
    assign scan_job_queue = job_queue;
    assign scan_active = holding && phase != PHASE_ENTER;
    assign scan_writes = phase == PHASE_WRITES;
    assign scan_first = row_first;
    assign scan_end = row_end;
    assign scan_enter = phase == PHASE_ENTER && has_room;
    assign scan_blockers = blockers;
    assign holding = phase != PHASE_IDLE;

    always @(posedge clk) begin
        case (phase)
            PHASE_WRITES: begin
                phase <= PHASE_READS_A;
                case (job_queue)
                    QUEUE_LOAD: phase <= PHASE_ENTER;
                    QUEUE_LOOP: phase <= PHASE_ENTER;
                    default: ;
                endcase
            end
            PHASE_READS_A: begin
                phase <= PHASE_READS_B;
                if (job_queue == QUEUE_STORE) begin
                    phase <= PHASE_ENTER;
                end
            end
            PHASE_READS_B: phase <= PHASE_READS_D;
            PHASE_READS_D: phase <= PHASE_ENTER;
            default: begin
                if (scan_enter) begin
                    phase <= PHASE_IDLE;
                end
            end
        endcase
        if (jobs_valid && jobs_ready) begin
            phase <= PHASE_WRITES;
        end
        if (rst) begin
            phase <= PHASE_IDLE;
        end
    end

    always @(posedge clk) begin
        if (jobs_valid && jobs_ready) begin
            job_queue <= jobs_data_queue;
            job_write_first <= jobs_data_write_first & ROW_MASK;
            job_write_end <= jobs_data_write_end & ROW_MASK;
            job_a_first <= jobs_data_a_first & ROW_MASK;
            job_a_end <= jobs_data_a_end & ROW_MASK;
            job_b_first <= jobs_data_b_first & ROW_MASK;
            job_b_end <= jobs_data_b_end & ROW_MASK;
            job_d_first <= jobs_data_d_first & ROW_MASK;
            job_d_end <= jobs_data_d_end & ROW_MASK;
        end
    end

    always @(posedge clk) begin
        case (phase)
            PHASE_WRITES: row_first <= job_a_first;
            PHASE_READS_A: row_first <= job_b_first;
            PHASE_READS_B: row_first <= job_d_first;
            default: ;
        endcase
        if (jobs_valid && jobs_ready) begin
            row_first <= jobs_data_write_first & ROW_MASK;
        end
    end

    always @(posedge clk) begin
        case (phase)
            PHASE_WRITES: row_end <= job_a_end;
            PHASE_READS_A: row_end <= job_b_end;
            PHASE_READS_B: row_end <= job_d_end;
            default: ;
        endcase
        if (jobs_valid && jobs_ready) begin
            row_end <= jobs_data_write_end & ROW_MASK;
        end
    end

    always @(posedge clk) begin
        blockers <= (blockers | conflicts) & unfinished;
        if (phase == PHASE_WRITES) begin
            case (job_queue)
                QUEUE_LOOP: blockers <= unfinished;
                default: ;
            endcase
        end
        if (jobs_valid && jobs_ready) begin
            blockers <= 32'd0;
        end
    end
endmodule

// One job's rows. A read conflicts with its writes, and a write with its reads too.
module warpmesh_scoreboard_entry (
    input  wire clk,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    input  wire compares,
    output reg  conflicts,
    input  wire fills
);
    reg  [19:0] rows_write_first;
    reg  [19:0] rows_write_end;
    reg  [19:0] rows_a_first;
    reg  [19:0] rows_a_end;
    reg  [19:0] rows_b_first;
    reg  [19:0] rows_b_end;
    reg  [19:0] rows_d_first;
    reg  [19:0] rows_d_end;
    reg  [1:0] rows_queue;

    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = scan_first < rows_write_end && rows_write_first < scan_end;
        end
    end

    always @(posedge clk) begin
        if (fills) begin
            rows_write_first <= scan_job_write_first;
            rows_write_end <= scan_job_write_end;
            rows_a_first <= scan_job_a_first;
            rows_a_end <= scan_job_a_end;
            rows_b_first <= scan_job_b_first;
            rows_b_end <= scan_job_b_end;
            rows_d_first <= scan_job_d_first;
            rows_d_end <= scan_job_d_end;
            rows_queue <= scan_job_queue;
        end
    end

    wire unused = &{1'b0, scan_active, scan_writes, scan_enter, scan_blockers, rows_queue, rows_d_end, rows_d_first,
        rows_b_end, rows_b_first, rows_a_end, rows_a_first};
endmodule

// What one unfinished job, of any queue, does to this queue. Only the first job here that conflicts with it has to be
// held back, since the others cannot pass that one.
module warpmesh_scoreboard_hold (
    input  wire clk,
    input  wire rst,
    input  wire is_unfinished,
    input  wire meets,
    input  wire [3:0] fill_place,
    input  wire [3:0] start_place,
    output wire blocks
);
    reg  is_clear;
    reg  [3:0] waiter;

    assign blocks = ~is_clear && waiter == start_place;

    always @(posedge clk) begin
        is_clear <= ~is_unfinished || (is_clear && ~meets);
        if (rst) begin
            is_clear <= 1'd1;
        end
    end

    always @(posedge clk) begin
        if (is_clear) begin
            waiter <= fill_place;
        end
    end
endmodule

// A one-hot pointer that goes round a scoreboard.
module warpmesh_scoreboard_pointer (
    input  wire clk,
    input  wire rst,
    input  wire steps,
    output wire [31:0] at,
    output reg  [31:0] passed
);
    localparam [31:0] RING = 32'd255;

    wire [31:0] ahead;
    reg  [31:0] position;

    assign at = position;

    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end

    assign ahead = (position << 32'd1) & RING;

    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && ~(|ahead))) begin
            position <= 32'd1;
        end
    end
endmodule

// A ring of entries, which enter, start and finish in order. `conflicts` answers within the cycle. `can_start` is a
// register, so jobs start at most every other cycle.
//
// Within one queue only a read after a write is a conflict: an engine reads in order and writes in order, but may
// read ahead of its own writes.
module warpmesh_load_scoreboard (
    input  wire clk,
    input  wire rst,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    output wire [31:0] conflicts,
    output wire has_room,
    output wire [31:0] live,
    input  wire [31:0] unfinished,
    output wire can_start,
    input  wire start,
    input  wire finish,
    output wire [7:0] jobs,
    output wire running,
    output wire blocked,
    output reg  [31:0] blockers
);
    localparam [7:0] FIRST_ENTRY = 8'd0;
    localparam [1:0] QUEUE_LOAD = 2'd0;

    reg  [31:0] hits;
    reg  [3:0] fill_place;
    reg  [3:0] start_place;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_1_conflicts;
    wire entry_2_conflicts;
    wire entry_3_conflicts;
    wire entry_4_conflicts;
    wire entry_5_conflicts;
    wire entry_6_conflicts;
    wire entry_7_conflicts;
    wire hold_0_blocks;
    wire hold_1_blocks;
    wire hold_2_blocks;
    wire hold_3_blocks;
    wire hold_4_blocks;
    wire hold_5_blocks;
    wire hold_6_blocks;
    wire hold_7_blocks;
    wire hold_8_blocks;
    wire hold_9_blocks;
    wire hold_10_blocks;
    wire hold_11_blocks;
    wire hold_12_blocks;
    wire hold_13_blocks;
    wire hold_14_blocks;
    wire hold_15_blocks;
    wire hold_16_blocks;
    wire hold_17_blocks;
    wire hold_18_blocks;
    wire hold_19_blocks;
    wire hold_20_blocks;
    wire hold_21_blocks;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg  [31:0] used;
    reg  [31:0] started;
    reg  is_free;
    reg  [7:0] count;

    assign conflicts = (hits & used) << FIRST_ENTRY;
    assign has_room = is_ours && ~(|(fill_pointer_at & used));
    assign live = used << FIRST_ENTRY;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |blockers;

    always @(*) begin
        blockers = 32'd0;
        if (hold_0_blocks) begin
            blockers = blockers | (32'd1 << 32'd0);
        end
        if (hold_1_blocks) begin
            blockers = blockers | (32'd1 << 32'd1);
        end
        if (hold_2_blocks) begin
            blockers = blockers | (32'd1 << 32'd2);
        end
        if (hold_3_blocks) begin
            blockers = blockers | (32'd1 << 32'd3);
        end
        if (hold_4_blocks) begin
            blockers = blockers | (32'd1 << 32'd4);
        end
        if (hold_5_blocks) begin
            blockers = blockers | (32'd1 << 32'd5);
        end
        if (hold_6_blocks) begin
            blockers = blockers | (32'd1 << 32'd6);
        end
        if (hold_7_blocks) begin
            blockers = blockers | (32'd1 << 32'd7);
        end
        if (hold_8_blocks) begin
            blockers = blockers | (32'd1 << 32'd8);
        end
        if (hold_9_blocks) begin
            blockers = blockers | (32'd1 << 32'd9);
        end
        if (hold_10_blocks) begin
            blockers = blockers | (32'd1 << 32'd10);
        end
        if (hold_11_blocks) begin
            blockers = blockers | (32'd1 << 32'd11);
        end
        if (hold_12_blocks) begin
            blockers = blockers | (32'd1 << 32'd12);
        end
        if (hold_13_blocks) begin
            blockers = blockers | (32'd1 << 32'd13);
        end
        if (hold_14_blocks) begin
            blockers = blockers | (32'd1 << 32'd14);
        end
        if (hold_15_blocks) begin
            blockers = blockers | (32'd1 << 32'd15);
        end
        if (hold_16_blocks) begin
            blockers = blockers | (32'd1 << 32'd16);
        end
        if (hold_17_blocks) begin
            blockers = blockers | (32'd1 << 32'd17);
        end
        if (hold_18_blocks) begin
            blockers = blockers | (32'd1 << 32'd18);
        end
        if (hold_19_blocks) begin
            blockers = blockers | (32'd1 << 32'd19);
        end
        if (hold_20_blocks) begin
            blockers = blockers | (32'd1 << 32'd20);
        end
        if (hold_21_blocks) begin
            blockers = blockers | (32'd1 << 32'd21);
        end
    end

    always @(*) begin
        hits = 32'd0;
        if (entry_0_conflicts) begin
            hits = hits | (32'd1 << 32'd0);
        end
        if (entry_1_conflicts) begin
            hits = hits | (32'd1 << 32'd1);
        end
        if (entry_2_conflicts) begin
            hits = hits | (32'd1 << 32'd2);
        end
        if (entry_3_conflicts) begin
            hits = hits | (32'd1 << 32'd3);
        end
        if (entry_4_conflicts) begin
            hits = hits | (32'd1 << 32'd4);
        end
        if (entry_5_conflicts) begin
            hits = hits | (32'd1 << 32'd5);
        end
        if (entry_6_conflicts) begin
            hits = hits | (32'd1 << 32'd6);
        end
        if (entry_7_conflicts) begin
            hits = hits | (32'd1 << 32'd7);
        end
    end

    always @(*) begin
        fill_place = 4'd0;
        if (fill_pointer_at[0]) begin
            fill_place = fill_place | 4'd0;
        end
        if (fill_pointer_at[1]) begin
            fill_place = fill_place | 4'd1;
        end
        if (fill_pointer_at[2]) begin
            fill_place = fill_place | 4'd2;
        end
        if (fill_pointer_at[3]) begin
            fill_place = fill_place | 4'd3;
        end
        if (fill_pointer_at[4]) begin
            fill_place = fill_place | 4'd4;
        end
        if (fill_pointer_at[5]) begin
            fill_place = fill_place | 4'd5;
        end
        if (fill_pointer_at[6]) begin
            fill_place = fill_place | 4'd6;
        end
        if (fill_pointer_at[7]) begin
            fill_place = fill_place | 4'd7;
        end
    end

    always @(*) begin
        start_place = 4'd0;
        if (start_pointer_at[0]) begin
            start_place = start_place | 4'd0;
        end
        if (start_pointer_at[1]) begin
            start_place = start_place | 4'd1;
        end
        if (start_pointer_at[2]) begin
            start_place = start_place | 4'd2;
        end
        if (start_pointer_at[3]) begin
            start_place = start_place | 4'd3;
        end
        if (start_pointer_at[4]) begin
            start_place = start_place | 4'd4;
        end
        if (start_pointer_at[5]) begin
            start_place = start_place | 4'd5;
        end
        if (start_pointer_at[6]) begin
            start_place = start_place | 4'd6;
        end
        if (start_pointer_at[7]) begin
            start_place = start_place | 4'd7;
        end
    end

    assign next_job = start_pointer_at & used & ~started;
    assign is_ours = scan_job_queue == QUEUE_LOAD;
    assign fill_pointer_steps = is_ours && scan_enter;

    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            used <= 32'd0;
        end
    end

    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            started <= 32'd0;
        end
    end

    always @(posedge clk) begin
        is_free <= (|next_job) && ~blocked && ~start;
        if (rst) begin
            is_free <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (fill_pointer_steps && ~finish) begin
            count <= count + 8'd1;
        end else if (finish && ~fill_pointer_steps) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end

    wire unused = &{1'b0, unfinished[31:22], finish_pointer_at};

    warpmesh_scoreboard_entry entry_0 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0])
    );

    warpmesh_scoreboard_entry entry_1 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1])
    );

    warpmesh_scoreboard_entry entry_2 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2])
    );

    warpmesh_scoreboard_entry entry_3 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3])
    );

    warpmesh_scoreboard_entry entry_4 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4])
    );

    warpmesh_scoreboard_entry entry_5 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5])
    );

    warpmesh_scoreboard_entry entry_6 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6])
    );

    warpmesh_scoreboard_entry entry_7 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7])
    );

    warpmesh_scoreboard_hold hold_0 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[0]),
        .meets(fill_pointer_steps && scan_blockers[0]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_0_blocks)
    );

    warpmesh_scoreboard_hold hold_1 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[1]),
        .meets(fill_pointer_steps && scan_blockers[1]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_1_blocks)
    );

    warpmesh_scoreboard_hold hold_2 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[2]),
        .meets(fill_pointer_steps && scan_blockers[2]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_2_blocks)
    );

    warpmesh_scoreboard_hold hold_3 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[3]),
        .meets(fill_pointer_steps && scan_blockers[3]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_3_blocks)
    );

    warpmesh_scoreboard_hold hold_4 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[4]),
        .meets(fill_pointer_steps && scan_blockers[4]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_4_blocks)
    );

    warpmesh_scoreboard_hold hold_5 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[5]),
        .meets(fill_pointer_steps && scan_blockers[5]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_5_blocks)
    );

    warpmesh_scoreboard_hold hold_6 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[6]),
        .meets(fill_pointer_steps && scan_blockers[6]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_6_blocks)
    );

    warpmesh_scoreboard_hold hold_7 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[7]),
        .meets(fill_pointer_steps && scan_blockers[7]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_7_blocks)
    );

    warpmesh_scoreboard_hold hold_8 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[8]),
        .meets(fill_pointer_steps && scan_blockers[8]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_8_blocks)
    );

    warpmesh_scoreboard_hold hold_9 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[9]),
        .meets(fill_pointer_steps && scan_blockers[9]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_9_blocks)
    );

    warpmesh_scoreboard_hold hold_10 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[10]),
        .meets(fill_pointer_steps && scan_blockers[10]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_10_blocks)
    );

    warpmesh_scoreboard_hold hold_11 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[11]),
        .meets(fill_pointer_steps && scan_blockers[11]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_11_blocks)
    );

    warpmesh_scoreboard_hold hold_12 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[12]),
        .meets(fill_pointer_steps && scan_blockers[12]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_12_blocks)
    );

    warpmesh_scoreboard_hold hold_13 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[13]),
        .meets(fill_pointer_steps && scan_blockers[13]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_13_blocks)
    );

    warpmesh_scoreboard_hold hold_14 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[14]),
        .meets(fill_pointer_steps && scan_blockers[14]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_14_blocks)
    );

    warpmesh_scoreboard_hold hold_15 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[15]),
        .meets(fill_pointer_steps && scan_blockers[15]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_15_blocks)
    );

    warpmesh_scoreboard_hold hold_16 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[16]),
        .meets(fill_pointer_steps && scan_blockers[16]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_16_blocks)
    );

    warpmesh_scoreboard_hold hold_17 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[17]),
        .meets(fill_pointer_steps && scan_blockers[17]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_17_blocks)
    );

    warpmesh_scoreboard_hold hold_18 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[18]),
        .meets(fill_pointer_steps && scan_blockers[18]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_18_blocks)
    );

    warpmesh_scoreboard_hold hold_19 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[19]),
        .meets(fill_pointer_steps && scan_blockers[19]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_19_blocks)
    );

    warpmesh_scoreboard_hold hold_20 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[20]),
        .meets(fill_pointer_steps && scan_blockers[20]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_20_blocks)
    );

    warpmesh_scoreboard_hold hold_21 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[21]),
        .meets(fill_pointer_steps && scan_blockers[21]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_21_blocks)
    );

    warpmesh_scoreboard_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );

    warpmesh_scoreboard_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );

    warpmesh_scoreboard_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
endmodule

// A `fifo` without `push_ready`, for a user who knows that it has room.
module warpmesh_load_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    input  wire [31:0] push_data_address,
    input  wire [31:0] push_data_row_stride,
    input  wire [31:0] push_data_strip_stride,
    input  wire [31:0] push_data_scale,
    input  wire [8:0] push_data_strips,
    input  wire [10:0] push_data_block_step,
    input  wire [10:0] push_data_row,
    input  wire [11:0] push_data_columns,
    input  wire [3:0] push_data_strip_rows,
    input  wire [3:0] push_data_last_strip_rows,
    input  wire push_data_accumulator,
    input  wire push_data_wide,
    input  wire push_data_accumulate,
    input  wire push_data_local_only,
    input  wire push_data_is_continued,
    input  wire push_data_joins_strips,
    input  wire push_data_ends_strip,
    input  wire push_data_ends_plane,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_address,
    output reg  [31:0] pop_data_row_stride,
    output reg  [31:0] pop_data_strip_stride,
    output reg  [31:0] pop_data_scale,
    output reg  [8:0] pop_data_strips,
    output reg  [10:0] pop_data_block_step,
    output reg  [10:0] pop_data_row,
    output reg  [11:0] pop_data_columns,
    output reg  [3:0] pop_data_strip_rows,
    output reg  [3:0] pop_data_last_strip_rows,
    output reg  pop_data_accumulator,
    output reg  pop_data_wide,
    output reg  pop_data_accumulate,
    output reg  pop_data_local_only,
    output reg  pop_data_is_continued,
    output reg  pop_data_joins_strips,
    output reg  pop_data_ends_strip,
    output reg  pop_data_ends_plane,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  [2:0] tail;
    reg  [2:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [187:0] words [0:7];

    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= {push_data_ends_job, push_data_ends_plane, push_data_ends_strip, push_data_joins_strips,
                push_data_is_continued, push_data_local_only, push_data_accumulate, push_data_wide,
                push_data_accumulator, push_data_last_strip_rows, push_data_strip_rows, push_data_columns,
                push_data_row, push_data_block_step, push_data_strips, push_data_scale, push_data_strip_stride,
                push_data_row_stride, push_data_address};
        end
    end

    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_ends_plane, pop_data_ends_strip, pop_data_joins_strips, pop_data_is_continued,
                pop_data_local_only, pop_data_accumulate, pop_data_wide, pop_data_accumulator, pop_data_last_strip_rows,
                pop_data_strip_rows, pop_data_columns, pop_data_row, pop_data_block_step, pop_data_strips,
                pop_data_scale, pop_data_strip_stride, pop_data_row_stride, pop_data_address} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end else if (push_valid) begin
            tail <= tail + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end else if (fetches) begin
            head <= head + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (push_valid ^ fetches) begin
            has_words <= push_valid | ~((head + 3'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// One job's rows. A read conflicts with its writes, and a write with its reads too.
module warpmesh_execute_scoreboard_entry (
    input  wire clk,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    input  wire compares,
    output reg  conflicts,
    input  wire fills
);
    reg  [19:0] rows_write_first;
    reg  [19:0] rows_write_end;
    reg  [19:0] rows_a_first;
    reg  [19:0] rows_a_end;
    reg  [19:0] rows_b_first;
    reg  [19:0] rows_b_end;
    reg  [19:0] rows_d_first;
    reg  [19:0] rows_d_end;
    reg  [1:0] rows_queue;

    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = (scan_first < rows_write_end && rows_write_first < scan_end)
                || (scan_writes && scan_first < rows_a_end && rows_a_first < scan_end)
                || (scan_writes && ((scan_first < rows_b_end && rows_b_first < scan_end)
                    || (scan_first < rows_d_end && rows_d_first < scan_end)));
        end
    end

    always @(posedge clk) begin
        if (fills) begin
            rows_write_first <= scan_job_write_first;
            rows_write_end <= scan_job_write_end;
            rows_a_first <= scan_job_a_first;
            rows_a_end <= scan_job_a_end;
            rows_b_first <= scan_job_b_first;
            rows_b_end <= scan_job_b_end;
            rows_d_first <= scan_job_d_first;
            rows_d_end <= scan_job_d_end;
            rows_queue <= scan_job_queue;
        end
    end

    wire unused = &{1'b0, scan_active, scan_enter, scan_blockers, rows_queue};
endmodule

// A one-hot pointer that goes round a scoreboard.
module warpmesh_execute_scoreboard_pointer (
    input  wire clk,
    input  wire rst,
    input  wire steps,
    output wire [31:0] at,
    output reg  [31:0] passed
);
    localparam [31:0] RING = 32'h3ff;

    wire [31:0] ahead;
    reg  [31:0] position;

    assign at = position;

    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end

    assign ahead = (position << 32'd1) & RING;

    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && ~(|ahead))) begin
            position <= 32'd1;
        end
    end
endmodule

// A ring of entries, which enter, start and finish in order. `conflicts` answers within the cycle. `can_start` is a
// register, so jobs start at most every other cycle.
//
// Within one queue only a read after a write is a conflict: an engine reads in order and writes in order, but may
// read ahead of its own writes.
module warpmesh_execute_scoreboard (
    input  wire clk,
    input  wire rst,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    output wire [31:0] conflicts,
    output wire has_room,
    output wire [31:0] live,
    input  wire [31:0] unfinished,
    output wire can_start,
    input  wire start,
    input  wire finish,
    output wire [7:0] jobs,
    output wire running,
    output wire blocked,
    output reg  [31:0] blockers
);
    localparam [7:0] FIRST_ENTRY = 8'd8;
    localparam [1:0] QUEUE_EXECUTE = 2'd1;

    reg  [31:0] hits;
    reg  [3:0] fill_place;
    reg  [3:0] start_place;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_1_conflicts;
    wire entry_2_conflicts;
    wire entry_3_conflicts;
    wire entry_4_conflicts;
    wire entry_5_conflicts;
    wire entry_6_conflicts;
    wire entry_7_conflicts;
    wire entry_8_conflicts;
    wire entry_9_conflicts;
    wire hold_0_blocks;
    wire hold_1_blocks;
    wire hold_2_blocks;
    wire hold_3_blocks;
    wire hold_4_blocks;
    wire hold_5_blocks;
    wire hold_6_blocks;
    wire hold_7_blocks;
    wire hold_8_blocks;
    wire hold_9_blocks;
    wire hold_10_blocks;
    wire hold_11_blocks;
    wire hold_12_blocks;
    wire hold_13_blocks;
    wire hold_14_blocks;
    wire hold_15_blocks;
    wire hold_16_blocks;
    wire hold_17_blocks;
    wire hold_18_blocks;
    wire hold_19_blocks;
    wire hold_20_blocks;
    wire hold_21_blocks;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg  [31:0] used;
    reg  [31:0] started;
    reg  is_free;
    reg  [7:0] count;

    assign conflicts = (hits & used) << FIRST_ENTRY;
    assign has_room = is_ours && ~(|(fill_pointer_at & used));
    assign live = used << FIRST_ENTRY;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |blockers;

    always @(*) begin
        blockers = 32'd0;
        if (hold_0_blocks) begin
            blockers = blockers | (32'd1 << 32'd0);
        end
        if (hold_1_blocks) begin
            blockers = blockers | (32'd1 << 32'd1);
        end
        if (hold_2_blocks) begin
            blockers = blockers | (32'd1 << 32'd2);
        end
        if (hold_3_blocks) begin
            blockers = blockers | (32'd1 << 32'd3);
        end
        if (hold_4_blocks) begin
            blockers = blockers | (32'd1 << 32'd4);
        end
        if (hold_5_blocks) begin
            blockers = blockers | (32'd1 << 32'd5);
        end
        if (hold_6_blocks) begin
            blockers = blockers | (32'd1 << 32'd6);
        end
        if (hold_7_blocks) begin
            blockers = blockers | (32'd1 << 32'd7);
        end
        if (hold_8_blocks) begin
            blockers = blockers | (32'd1 << 32'd8);
        end
        if (hold_9_blocks) begin
            blockers = blockers | (32'd1 << 32'd9);
        end
        if (hold_10_blocks) begin
            blockers = blockers | (32'd1 << 32'd10);
        end
        if (hold_11_blocks) begin
            blockers = blockers | (32'd1 << 32'd11);
        end
        if (hold_12_blocks) begin
            blockers = blockers | (32'd1 << 32'd12);
        end
        if (hold_13_blocks) begin
            blockers = blockers | (32'd1 << 32'd13);
        end
        if (hold_14_blocks) begin
            blockers = blockers | (32'd1 << 32'd14);
        end
        if (hold_15_blocks) begin
            blockers = blockers | (32'd1 << 32'd15);
        end
        if (hold_16_blocks) begin
            blockers = blockers | (32'd1 << 32'd16);
        end
        if (hold_17_blocks) begin
            blockers = blockers | (32'd1 << 32'd17);
        end
        if (hold_18_blocks) begin
            blockers = blockers | (32'd1 << 32'd18);
        end
        if (hold_19_blocks) begin
            blockers = blockers | (32'd1 << 32'd19);
        end
        if (hold_20_blocks) begin
            blockers = blockers | (32'd1 << 32'd20);
        end
        if (hold_21_blocks) begin
            blockers = blockers | (32'd1 << 32'd21);
        end
    end

    always @(*) begin
        hits = 32'd0;
        if (entry_0_conflicts) begin
            hits = hits | (32'd1 << 32'd0);
        end
        if (entry_1_conflicts) begin
            hits = hits | (32'd1 << 32'd1);
        end
        if (entry_2_conflicts) begin
            hits = hits | (32'd1 << 32'd2);
        end
        if (entry_3_conflicts) begin
            hits = hits | (32'd1 << 32'd3);
        end
        if (entry_4_conflicts) begin
            hits = hits | (32'd1 << 32'd4);
        end
        if (entry_5_conflicts) begin
            hits = hits | (32'd1 << 32'd5);
        end
        if (entry_6_conflicts) begin
            hits = hits | (32'd1 << 32'd6);
        end
        if (entry_7_conflicts) begin
            hits = hits | (32'd1 << 32'd7);
        end
        if (entry_8_conflicts) begin
            hits = hits | (32'd1 << 32'd8);
        end
        if (entry_9_conflicts) begin
            hits = hits | (32'd1 << 32'd9);
        end
    end

    always @(*) begin
        fill_place = 4'd0;
        if (fill_pointer_at[0]) begin
            fill_place = fill_place | 4'd0;
        end
        if (fill_pointer_at[1]) begin
            fill_place = fill_place | 4'd1;
        end
        if (fill_pointer_at[2]) begin
            fill_place = fill_place | 4'd2;
        end
        if (fill_pointer_at[3]) begin
            fill_place = fill_place | 4'd3;
        end
        if (fill_pointer_at[4]) begin
            fill_place = fill_place | 4'd4;
        end
        if (fill_pointer_at[5]) begin
            fill_place = fill_place | 4'd5;
        end
        if (fill_pointer_at[6]) begin
            fill_place = fill_place | 4'd6;
        end
        if (fill_pointer_at[7]) begin
            fill_place = fill_place | 4'd7;
        end
        if (fill_pointer_at[8]) begin
            fill_place = fill_place | 4'd8;
        end
        if (fill_pointer_at[9]) begin
            fill_place = fill_place | 4'd9;
        end
    end

    always @(*) begin
        start_place = 4'd0;
        if (start_pointer_at[0]) begin
            start_place = start_place | 4'd0;
        end
        if (start_pointer_at[1]) begin
            start_place = start_place | 4'd1;
        end
        if (start_pointer_at[2]) begin
            start_place = start_place | 4'd2;
        end
        if (start_pointer_at[3]) begin
            start_place = start_place | 4'd3;
        end
        if (start_pointer_at[4]) begin
            start_place = start_place | 4'd4;
        end
        if (start_pointer_at[5]) begin
            start_place = start_place | 4'd5;
        end
        if (start_pointer_at[6]) begin
            start_place = start_place | 4'd6;
        end
        if (start_pointer_at[7]) begin
            start_place = start_place | 4'd7;
        end
        if (start_pointer_at[8]) begin
            start_place = start_place | 4'd8;
        end
        if (start_pointer_at[9]) begin
            start_place = start_place | 4'd9;
        end
    end

    assign next_job = start_pointer_at & used & ~started;
    assign is_ours = scan_job_queue == QUEUE_EXECUTE;
    assign fill_pointer_steps = is_ours && scan_enter;

    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            used <= 32'd0;
        end
    end

    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            started <= 32'd0;
        end
    end

    always @(posedge clk) begin
        is_free <= (|next_job) && ~blocked && ~start;
        if (rst) begin
            is_free <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (fill_pointer_steps && ~finish) begin
            count <= count + 8'd1;
        end else if (finish && ~fill_pointer_steps) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end

    wire unused = &{1'b0, unfinished[31:22], finish_pointer_at};

    warpmesh_execute_scoreboard_entry entry_0 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0])
    );

    warpmesh_execute_scoreboard_entry entry_1 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1])
    );

    warpmesh_execute_scoreboard_entry entry_2 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2])
    );

    warpmesh_execute_scoreboard_entry entry_3 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3])
    );

    warpmesh_execute_scoreboard_entry entry_4 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4])
    );

    warpmesh_execute_scoreboard_entry entry_5 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5])
    );

    warpmesh_execute_scoreboard_entry entry_6 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6])
    );

    warpmesh_execute_scoreboard_entry entry_7 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7])
    );

    warpmesh_execute_scoreboard_entry entry_8 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_8_conflicts),
        .fills(fill_pointer_passed[8])
    );

    warpmesh_execute_scoreboard_entry entry_9 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_9_conflicts),
        .fills(fill_pointer_passed[9])
    );

    warpmesh_scoreboard_hold hold_0 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[0]),
        .meets(fill_pointer_steps && scan_blockers[0]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_0_blocks)
    );

    warpmesh_scoreboard_hold hold_1 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[1]),
        .meets(fill_pointer_steps && scan_blockers[1]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_1_blocks)
    );

    warpmesh_scoreboard_hold hold_2 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[2]),
        .meets(fill_pointer_steps && scan_blockers[2]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_2_blocks)
    );

    warpmesh_scoreboard_hold hold_3 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[3]),
        .meets(fill_pointer_steps && scan_blockers[3]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_3_blocks)
    );

    warpmesh_scoreboard_hold hold_4 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[4]),
        .meets(fill_pointer_steps && scan_blockers[4]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_4_blocks)
    );

    warpmesh_scoreboard_hold hold_5 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[5]),
        .meets(fill_pointer_steps && scan_blockers[5]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_5_blocks)
    );

    warpmesh_scoreboard_hold hold_6 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[6]),
        .meets(fill_pointer_steps && scan_blockers[6]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_6_blocks)
    );

    warpmesh_scoreboard_hold hold_7 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[7]),
        .meets(fill_pointer_steps && scan_blockers[7]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_7_blocks)
    );

    warpmesh_scoreboard_hold hold_8 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[8]),
        .meets(fill_pointer_steps && scan_blockers[8]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_8_blocks)
    );

    warpmesh_scoreboard_hold hold_9 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[9]),
        .meets(fill_pointer_steps && scan_blockers[9]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_9_blocks)
    );

    warpmesh_scoreboard_hold hold_10 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[10]),
        .meets(fill_pointer_steps && scan_blockers[10]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_10_blocks)
    );

    warpmesh_scoreboard_hold hold_11 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[11]),
        .meets(fill_pointer_steps && scan_blockers[11]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_11_blocks)
    );

    warpmesh_scoreboard_hold hold_12 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[12]),
        .meets(fill_pointer_steps && scan_blockers[12]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_12_blocks)
    );

    warpmesh_scoreboard_hold hold_13 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[13]),
        .meets(fill_pointer_steps && scan_blockers[13]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_13_blocks)
    );

    warpmesh_scoreboard_hold hold_14 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[14]),
        .meets(fill_pointer_steps && scan_blockers[14]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_14_blocks)
    );

    warpmesh_scoreboard_hold hold_15 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[15]),
        .meets(fill_pointer_steps && scan_blockers[15]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_15_blocks)
    );

    warpmesh_scoreboard_hold hold_16 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[16]),
        .meets(fill_pointer_steps && scan_blockers[16]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_16_blocks)
    );

    warpmesh_scoreboard_hold hold_17 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[17]),
        .meets(fill_pointer_steps && scan_blockers[17]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_17_blocks)
    );

    warpmesh_scoreboard_hold hold_18 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[18]),
        .meets(fill_pointer_steps && scan_blockers[18]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_18_blocks)
    );

    warpmesh_scoreboard_hold hold_19 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[19]),
        .meets(fill_pointer_steps && scan_blockers[19]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_19_blocks)
    );

    warpmesh_scoreboard_hold hold_20 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[20]),
        .meets(fill_pointer_steps && scan_blockers[20]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_20_blocks)
    );

    warpmesh_scoreboard_hold hold_21 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[21]),
        .meets(fill_pointer_steps && scan_blockers[21]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_21_blocks)
    );

    warpmesh_execute_scoreboard_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );

    warpmesh_execute_scoreboard_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );

    warpmesh_execute_scoreboard_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
endmodule

// A `fifo` without `push_ready`, for a user who knows that it has room.
module warpmesh_execute_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    input  wire [8:0] push_data_i,
    input  wire [8:0] push_data_j,
    input  wire [8:0] push_data_k,
    input  wire [10:0] push_data_a_step,
    input  wire [10:0] push_data_c_step,
    input  wire [3:0] push_data_a_rows,
    input  wire [3:0] push_data_a_columns,
    input  wire [3:0] push_data_b_rows,
    input  wire [3:0] push_data_b_columns,
    input  wire [3:0] push_data_d_rows,
    input  wire [3:0] push_data_d_columns,
    input  wire [3:0] push_data_c_rows,
    input  wire [3:0] push_data_c_columns,
    input  wire [10:0] push_data_a_row,
    input  wire [10:0] push_data_b_row,
    input  wire [10:0] push_data_d_row,
    input  wire [10:0] push_data_c_row,
    input  wire push_data_a_by_column,
    input  wire push_data_b_by_column,
    input  wire push_data_transpose_a,
    input  wire push_data_transpose_b,
    input  wire push_data_loads_weights,
    input  wire push_data_accumulate,
    input  wire push_data_has_bias_row,
    input  wire push_data_to_scratchpad,
    input  wire push_data_relu,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [8:0] pop_data_i,
    output reg  [8:0] pop_data_j,
    output reg  [8:0] pop_data_k,
    output reg  [10:0] pop_data_a_step,
    output reg  [10:0] pop_data_c_step,
    output reg  [3:0] pop_data_a_rows,
    output reg  [3:0] pop_data_a_columns,
    output reg  [3:0] pop_data_b_rows,
    output reg  [3:0] pop_data_b_columns,
    output reg  [3:0] pop_data_d_rows,
    output reg  [3:0] pop_data_d_columns,
    output reg  [3:0] pop_data_c_rows,
    output reg  [3:0] pop_data_c_columns,
    output reg  [10:0] pop_data_a_row,
    output reg  [10:0] pop_data_b_row,
    output reg  [10:0] pop_data_d_row,
    output reg  [10:0] pop_data_c_row,
    output reg  pop_data_a_by_column,
    output reg  pop_data_b_by_column,
    output reg  pop_data_transpose_a,
    output reg  pop_data_transpose_b,
    output reg  pop_data_loads_weights,
    output reg  pop_data_accumulate,
    output reg  pop_data_has_bias_row,
    output reg  pop_data_to_scratchpad,
    output reg  pop_data_relu,
    output wire occupied
);
    reg  [3:0] tail;
    reg  [3:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [133:0] words [0:15];

    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= {push_data_relu, push_data_to_scratchpad, push_data_has_bias_row, push_data_accumulate,
                push_data_loads_weights, push_data_transpose_b, push_data_transpose_a, push_data_b_by_column,
                push_data_a_by_column, push_data_c_row, push_data_d_row, push_data_b_row, push_data_a_row,
                push_data_c_columns, push_data_c_rows, push_data_d_columns, push_data_d_rows, push_data_b_columns,
                push_data_b_rows, push_data_a_columns, push_data_a_rows, push_data_c_step, push_data_a_step,
                push_data_k, push_data_j, push_data_i};
        end
    end

    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_relu, pop_data_to_scratchpad, pop_data_has_bias_row, pop_data_accumulate, pop_data_loads_weights,
                pop_data_transpose_b, pop_data_transpose_a, pop_data_b_by_column, pop_data_a_by_column, pop_data_c_row,
                pop_data_d_row, pop_data_b_row, pop_data_a_row, pop_data_c_columns, pop_data_c_rows, pop_data_d_columns,
                pop_data_d_rows, pop_data_b_columns, pop_data_b_rows, pop_data_a_columns, pop_data_a_rows,
                pop_data_c_step, pop_data_a_step, pop_data_k, pop_data_j, pop_data_i} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 4'd0;
        end else if (push_valid) begin
            tail <= tail + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end else if (fetches) begin
            head <= head + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (push_valid ^ fetches) begin
            has_words <= push_valid | ~((head + 4'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// One job's rows. A read conflicts with its writes, and a write with its reads too.
module warpmesh_store_scoreboard_entry (
    input  wire clk,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    input  wire compares,
    output reg  conflicts,
    input  wire fills
);
    reg  [19:0] rows_write_first;
    reg  [19:0] rows_write_end;
    reg  [19:0] rows_a_first;
    reg  [19:0] rows_a_end;
    reg  [19:0] rows_b_first;
    reg  [19:0] rows_b_end;
    reg  [19:0] rows_d_first;
    reg  [19:0] rows_d_end;
    reg  [1:0] rows_queue;

    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = (scan_first < rows_write_end && rows_write_first < scan_end)
                || (scan_writes && scan_first < rows_a_end && rows_a_first < scan_end);
        end
    end

    always @(posedge clk) begin
        if (fills) begin
            rows_write_first <= scan_job_write_first;
            rows_write_end <= scan_job_write_end;
            rows_a_first <= scan_job_a_first;
            rows_a_end <= scan_job_a_end;
            rows_b_first <= scan_job_b_first;
            rows_b_end <= scan_job_b_end;
            rows_d_first <= scan_job_d_first;
            rows_d_end <= scan_job_d_end;
            rows_queue <= scan_job_queue;
        end
    end

    wire unused = &{1'b0, scan_active, scan_enter, scan_blockers, rows_queue, rows_d_end, rows_d_first, rows_b_end,
        rows_b_first};
endmodule

// A one-hot pointer that goes round a scoreboard.
module warpmesh_store_scoreboard_pointer (
    input  wire clk,
    input  wire rst,
    input  wire steps,
    output wire [31:0] at,
    output reg  [31:0] passed
);
    localparam [31:0] RING = 32'd15;

    wire [31:0] ahead;
    reg  [31:0] position;

    assign at = position;

    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end

    assign ahead = (position << 32'd1) & RING;

    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && ~(|ahead))) begin
            position <= 32'd1;
        end
    end
endmodule

// A ring of entries, which enter, start and finish in order. `conflicts` answers within the cycle. `can_start` is a
// register, so jobs start at most every other cycle.
//
// Within one queue only a read after a write is a conflict: an engine reads in order and writes in order, but may
// read ahead of its own writes.
module warpmesh_store_scoreboard (
    input  wire clk,
    input  wire rst,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    output wire [31:0] conflicts,
    output wire has_room,
    output wire [31:0] live,
    input  wire [31:0] unfinished,
    output wire can_start,
    input  wire start,
    input  wire finish,
    output wire [7:0] jobs,
    output wire running,
    output wire blocked,
    output reg  [31:0] blockers
);
    localparam [7:0] FIRST_ENTRY = 8'd18;
    localparam [1:0] QUEUE_STORE = 2'd2;

    reg  [31:0] hits;
    reg  [3:0] fill_place;
    reg  [3:0] start_place;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_1_conflicts;
    wire entry_2_conflicts;
    wire entry_3_conflicts;
    wire hold_0_blocks;
    wire hold_1_blocks;
    wire hold_2_blocks;
    wire hold_3_blocks;
    wire hold_4_blocks;
    wire hold_5_blocks;
    wire hold_6_blocks;
    wire hold_7_blocks;
    wire hold_8_blocks;
    wire hold_9_blocks;
    wire hold_10_blocks;
    wire hold_11_blocks;
    wire hold_12_blocks;
    wire hold_13_blocks;
    wire hold_14_blocks;
    wire hold_15_blocks;
    wire hold_16_blocks;
    wire hold_17_blocks;
    wire hold_18_blocks;
    wire hold_19_blocks;
    wire hold_20_blocks;
    wire hold_21_blocks;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg  [31:0] used;
    reg  [31:0] started;
    reg  is_free;
    reg  [7:0] count;

    assign conflicts = (hits & used) << FIRST_ENTRY;
    assign has_room = is_ours && ~(|(fill_pointer_at & used));
    assign live = used << FIRST_ENTRY;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |blockers;

    always @(*) begin
        blockers = 32'd0;
        if (hold_0_blocks) begin
            blockers = blockers | (32'd1 << 32'd0);
        end
        if (hold_1_blocks) begin
            blockers = blockers | (32'd1 << 32'd1);
        end
        if (hold_2_blocks) begin
            blockers = blockers | (32'd1 << 32'd2);
        end
        if (hold_3_blocks) begin
            blockers = blockers | (32'd1 << 32'd3);
        end
        if (hold_4_blocks) begin
            blockers = blockers | (32'd1 << 32'd4);
        end
        if (hold_5_blocks) begin
            blockers = blockers | (32'd1 << 32'd5);
        end
        if (hold_6_blocks) begin
            blockers = blockers | (32'd1 << 32'd6);
        end
        if (hold_7_blocks) begin
            blockers = blockers | (32'd1 << 32'd7);
        end
        if (hold_8_blocks) begin
            blockers = blockers | (32'd1 << 32'd8);
        end
        if (hold_9_blocks) begin
            blockers = blockers | (32'd1 << 32'd9);
        end
        if (hold_10_blocks) begin
            blockers = blockers | (32'd1 << 32'd10);
        end
        if (hold_11_blocks) begin
            blockers = blockers | (32'd1 << 32'd11);
        end
        if (hold_12_blocks) begin
            blockers = blockers | (32'd1 << 32'd12);
        end
        if (hold_13_blocks) begin
            blockers = blockers | (32'd1 << 32'd13);
        end
        if (hold_14_blocks) begin
            blockers = blockers | (32'd1 << 32'd14);
        end
        if (hold_15_blocks) begin
            blockers = blockers | (32'd1 << 32'd15);
        end
        if (hold_16_blocks) begin
            blockers = blockers | (32'd1 << 32'd16);
        end
        if (hold_17_blocks) begin
            blockers = blockers | (32'd1 << 32'd17);
        end
        if (hold_18_blocks) begin
            blockers = blockers | (32'd1 << 32'd18);
        end
        if (hold_19_blocks) begin
            blockers = blockers | (32'd1 << 32'd19);
        end
        if (hold_20_blocks) begin
            blockers = blockers | (32'd1 << 32'd20);
        end
        if (hold_21_blocks) begin
            blockers = blockers | (32'd1 << 32'd21);
        end
    end

    always @(*) begin
        hits = 32'd0;
        if (entry_0_conflicts) begin
            hits = hits | (32'd1 << 32'd0);
        end
        if (entry_1_conflicts) begin
            hits = hits | (32'd1 << 32'd1);
        end
        if (entry_2_conflicts) begin
            hits = hits | (32'd1 << 32'd2);
        end
        if (entry_3_conflicts) begin
            hits = hits | (32'd1 << 32'd3);
        end
    end

    always @(*) begin
        fill_place = 4'd0;
        if (fill_pointer_at[0]) begin
            fill_place = fill_place | 4'd0;
        end
        if (fill_pointer_at[1]) begin
            fill_place = fill_place | 4'd1;
        end
        if (fill_pointer_at[2]) begin
            fill_place = fill_place | 4'd2;
        end
        if (fill_pointer_at[3]) begin
            fill_place = fill_place | 4'd3;
        end
    end

    always @(*) begin
        start_place = 4'd0;
        if (start_pointer_at[0]) begin
            start_place = start_place | 4'd0;
        end
        if (start_pointer_at[1]) begin
            start_place = start_place | 4'd1;
        end
        if (start_pointer_at[2]) begin
            start_place = start_place | 4'd2;
        end
        if (start_pointer_at[3]) begin
            start_place = start_place | 4'd3;
        end
    end

    assign next_job = start_pointer_at & used & ~started;
    assign is_ours = scan_job_queue == QUEUE_STORE;
    assign fill_pointer_steps = is_ours && scan_enter;

    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            used <= 32'd0;
        end
    end

    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            started <= 32'd0;
        end
    end

    always @(posedge clk) begin
        is_free <= (|next_job) && ~blocked && ~start;
        if (rst) begin
            is_free <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (fill_pointer_steps && ~finish) begin
            count <= count + 8'd1;
        end else if (finish && ~fill_pointer_steps) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end

    wire unused = &{1'b0, unfinished[31:22], finish_pointer_at};

    warpmesh_store_scoreboard_entry entry_0 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0])
    );

    warpmesh_store_scoreboard_entry entry_1 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1])
    );

    warpmesh_store_scoreboard_entry entry_2 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2])
    );

    warpmesh_store_scoreboard_entry entry_3 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3])
    );

    warpmesh_scoreboard_hold hold_0 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[0]),
        .meets(fill_pointer_steps && scan_blockers[0]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_0_blocks)
    );

    warpmesh_scoreboard_hold hold_1 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[1]),
        .meets(fill_pointer_steps && scan_blockers[1]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_1_blocks)
    );

    warpmesh_scoreboard_hold hold_2 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[2]),
        .meets(fill_pointer_steps && scan_blockers[2]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_2_blocks)
    );

    warpmesh_scoreboard_hold hold_3 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[3]),
        .meets(fill_pointer_steps && scan_blockers[3]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_3_blocks)
    );

    warpmesh_scoreboard_hold hold_4 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[4]),
        .meets(fill_pointer_steps && scan_blockers[4]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_4_blocks)
    );

    warpmesh_scoreboard_hold hold_5 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[5]),
        .meets(fill_pointer_steps && scan_blockers[5]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_5_blocks)
    );

    warpmesh_scoreboard_hold hold_6 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[6]),
        .meets(fill_pointer_steps && scan_blockers[6]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_6_blocks)
    );

    warpmesh_scoreboard_hold hold_7 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[7]),
        .meets(fill_pointer_steps && scan_blockers[7]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_7_blocks)
    );

    warpmesh_scoreboard_hold hold_8 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[8]),
        .meets(fill_pointer_steps && scan_blockers[8]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_8_blocks)
    );

    warpmesh_scoreboard_hold hold_9 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[9]),
        .meets(fill_pointer_steps && scan_blockers[9]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_9_blocks)
    );

    warpmesh_scoreboard_hold hold_10 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[10]),
        .meets(fill_pointer_steps && scan_blockers[10]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_10_blocks)
    );

    warpmesh_scoreboard_hold hold_11 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[11]),
        .meets(fill_pointer_steps && scan_blockers[11]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_11_blocks)
    );

    warpmesh_scoreboard_hold hold_12 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[12]),
        .meets(fill_pointer_steps && scan_blockers[12]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_12_blocks)
    );

    warpmesh_scoreboard_hold hold_13 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[13]),
        .meets(fill_pointer_steps && scan_blockers[13]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_13_blocks)
    );

    warpmesh_scoreboard_hold hold_14 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[14]),
        .meets(fill_pointer_steps && scan_blockers[14]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_14_blocks)
    );

    warpmesh_scoreboard_hold hold_15 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[15]),
        .meets(fill_pointer_steps && scan_blockers[15]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_15_blocks)
    );

    warpmesh_scoreboard_hold hold_16 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[16]),
        .meets(fill_pointer_steps && scan_blockers[16]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_16_blocks)
    );

    warpmesh_scoreboard_hold hold_17 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[17]),
        .meets(fill_pointer_steps && scan_blockers[17]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_17_blocks)
    );

    warpmesh_scoreboard_hold hold_18 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[18]),
        .meets(fill_pointer_steps && scan_blockers[18]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_18_blocks)
    );

    warpmesh_scoreboard_hold hold_19 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[19]),
        .meets(fill_pointer_steps && scan_blockers[19]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_19_blocks)
    );

    warpmesh_scoreboard_hold hold_20 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[20]),
        .meets(fill_pointer_steps && scan_blockers[20]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_20_blocks)
    );

    warpmesh_scoreboard_hold hold_21 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[21]),
        .meets(fill_pointer_steps && scan_blockers[21]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_21_blocks)
    );

    warpmesh_store_scoreboard_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );

    warpmesh_store_scoreboard_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );

    warpmesh_store_scoreboard_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
endmodule

// A `fifo` without `push_ready`, for a user who knows that it has room.
module warpmesh_store_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    input  wire [31:0] push_data_address,
    input  wire [31:0] push_data_row_stride,
    input  wire [31:0] push_data_strip_stride,
    input  wire [31:0] push_data_scale,
    input  wire [8:0] push_data_strips,
    input  wire [10:0] push_data_block_step,
    input  wire [10:0] push_data_row,
    input  wire [11:0] push_data_columns,
    input  wire [3:0] push_data_strip_rows,
    input  wire [3:0] push_data_last_strip_rows,
    input  wire push_data_accumulator,
    input  wire push_data_wide,
    input  wire push_data_relu,
    input  wire push_data_local_only,
    input  wire push_data_is_continued,
    input  wire push_data_joins_strips,
    input  wire push_data_ends_strip,
    input  wire push_data_ends_plane,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_address,
    output reg  [31:0] pop_data_row_stride,
    output reg  [31:0] pop_data_strip_stride,
    output reg  [31:0] pop_data_scale,
    output reg  [8:0] pop_data_strips,
    output reg  [10:0] pop_data_block_step,
    output reg  [10:0] pop_data_row,
    output reg  [11:0] pop_data_columns,
    output reg  [3:0] pop_data_strip_rows,
    output reg  [3:0] pop_data_last_strip_rows,
    output reg  pop_data_accumulator,
    output reg  pop_data_wide,
    output reg  pop_data_relu,
    output reg  pop_data_local_only,
    output reg  pop_data_is_continued,
    output reg  pop_data_joins_strips,
    output reg  pop_data_ends_strip,
    output reg  pop_data_ends_plane,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  [1:0] tail;
    reg  [1:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [187:0] words [0:3];

    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= {push_data_ends_job, push_data_ends_plane, push_data_ends_strip, push_data_joins_strips,
                push_data_is_continued, push_data_local_only, push_data_relu, push_data_wide, push_data_accumulator,
                push_data_last_strip_rows, push_data_strip_rows, push_data_columns, push_data_row, push_data_block_step,
                push_data_strips, push_data_scale, push_data_strip_stride, push_data_row_stride, push_data_address};
        end
    end

    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_ends_plane, pop_data_ends_strip, pop_data_joins_strips, pop_data_is_continued,
                pop_data_local_only, pop_data_relu, pop_data_wide, pop_data_accumulator, pop_data_last_strip_rows,
                pop_data_strip_rows, pop_data_columns, pop_data_row, pop_data_block_step, pop_data_strips,
                pop_data_scale, pop_data_strip_stride, pop_data_row_stride, pop_data_address} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 2'd0;
        end else if (push_valid) begin
            tail <= tail + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end else if (fetches) begin
            head <= head + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (push_valid ^ fetches) begin
            has_words <= push_valid | ~((head + 2'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A ring of entries, which enter, start and finish in order. `conflicts` answers within the cycle. `can_start` is a
// register, so jobs start at most every other cycle.
//
// Within one queue only a read after a write is a conflict: an engine reads in order and writes in order, but may
// read ahead of its own writes.
module warpmesh_loop_scoreboard (
    input  wire clk,
    input  wire rst,
    input  wire [19:0] scan_job_write_first,
    input  wire [19:0] scan_job_write_end,
    input  wire [19:0] scan_job_a_first,
    input  wire [19:0] scan_job_a_end,
    input  wire [19:0] scan_job_b_first,
    input  wire [19:0] scan_job_b_end,
    input  wire [19:0] scan_job_d_first,
    input  wire [19:0] scan_job_d_end,
    input  wire [1:0] scan_job_queue,
    input  wire scan_active,
    input  wire scan_writes,
    input  wire [19:0] scan_first,
    input  wire [19:0] scan_end,
    input  wire scan_enter,
    input  wire [31:0] scan_blockers,
    output wire [31:0] conflicts,
    output wire has_room,
    output wire [31:0] live,
    input  wire [31:0] unfinished,
    output wire can_start,
    input  wire start,
    input  wire finish,
    output wire [7:0] jobs,
    output wire running,
    output wire blocked,
    output reg  [31:0] blockers
);
    localparam [7:0] FIRST_ENTRY = 8'd22;
    localparam [1:0] QUEUE_LOOP = 2'd3;

    reg  [31:0] hits;
    reg  [3:0] fill_place;
    reg  [3:0] start_place;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_1_conflicts;
    wire entry_2_conflicts;
    wire entry_3_conflicts;
    wire entry_4_conflicts;
    wire entry_5_conflicts;
    wire entry_6_conflicts;
    wire entry_7_conflicts;
    wire hold_0_blocks;
    wire hold_1_blocks;
    wire hold_2_blocks;
    wire hold_3_blocks;
    wire hold_4_blocks;
    wire hold_5_blocks;
    wire hold_6_blocks;
    wire hold_7_blocks;
    wire hold_8_blocks;
    wire hold_9_blocks;
    wire hold_10_blocks;
    wire hold_11_blocks;
    wire hold_12_blocks;
    wire hold_13_blocks;
    wire hold_14_blocks;
    wire hold_15_blocks;
    wire hold_16_blocks;
    wire hold_17_blocks;
    wire hold_18_blocks;
    wire hold_19_blocks;
    wire hold_20_blocks;
    wire hold_21_blocks;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg  [31:0] used;
    reg  [31:0] started;
    reg  is_free;
    reg  [7:0] count;

    assign conflicts = (hits & used) << FIRST_ENTRY;
    assign has_room = is_ours && ~(|(fill_pointer_at & used));
    assign live = used << FIRST_ENTRY;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |blockers;

    always @(*) begin
        blockers = 32'd0;
        if (hold_0_blocks) begin
            blockers = blockers | (32'd1 << 32'd0);
        end
        if (hold_1_blocks) begin
            blockers = blockers | (32'd1 << 32'd1);
        end
        if (hold_2_blocks) begin
            blockers = blockers | (32'd1 << 32'd2);
        end
        if (hold_3_blocks) begin
            blockers = blockers | (32'd1 << 32'd3);
        end
        if (hold_4_blocks) begin
            blockers = blockers | (32'd1 << 32'd4);
        end
        if (hold_5_blocks) begin
            blockers = blockers | (32'd1 << 32'd5);
        end
        if (hold_6_blocks) begin
            blockers = blockers | (32'd1 << 32'd6);
        end
        if (hold_7_blocks) begin
            blockers = blockers | (32'd1 << 32'd7);
        end
        if (hold_8_blocks) begin
            blockers = blockers | (32'd1 << 32'd8);
        end
        if (hold_9_blocks) begin
            blockers = blockers | (32'd1 << 32'd9);
        end
        if (hold_10_blocks) begin
            blockers = blockers | (32'd1 << 32'd10);
        end
        if (hold_11_blocks) begin
            blockers = blockers | (32'd1 << 32'd11);
        end
        if (hold_12_blocks) begin
            blockers = blockers | (32'd1 << 32'd12);
        end
        if (hold_13_blocks) begin
            blockers = blockers | (32'd1 << 32'd13);
        end
        if (hold_14_blocks) begin
            blockers = blockers | (32'd1 << 32'd14);
        end
        if (hold_15_blocks) begin
            blockers = blockers | (32'd1 << 32'd15);
        end
        if (hold_16_blocks) begin
            blockers = blockers | (32'd1 << 32'd16);
        end
        if (hold_17_blocks) begin
            blockers = blockers | (32'd1 << 32'd17);
        end
        if (hold_18_blocks) begin
            blockers = blockers | (32'd1 << 32'd18);
        end
        if (hold_19_blocks) begin
            blockers = blockers | (32'd1 << 32'd19);
        end
        if (hold_20_blocks) begin
            blockers = blockers | (32'd1 << 32'd20);
        end
        if (hold_21_blocks) begin
            blockers = blockers | (32'd1 << 32'd21);
        end
    end

    always @(*) begin
        hits = 32'd0;
        if (entry_0_conflicts) begin
            hits = hits | (32'd1 << 32'd0);
        end
        if (entry_1_conflicts) begin
            hits = hits | (32'd1 << 32'd1);
        end
        if (entry_2_conflicts) begin
            hits = hits | (32'd1 << 32'd2);
        end
        if (entry_3_conflicts) begin
            hits = hits | (32'd1 << 32'd3);
        end
        if (entry_4_conflicts) begin
            hits = hits | (32'd1 << 32'd4);
        end
        if (entry_5_conflicts) begin
            hits = hits | (32'd1 << 32'd5);
        end
        if (entry_6_conflicts) begin
            hits = hits | (32'd1 << 32'd6);
        end
        if (entry_7_conflicts) begin
            hits = hits | (32'd1 << 32'd7);
        end
    end

    always @(*) begin
        fill_place = 4'd0;
        if (fill_pointer_at[0]) begin
            fill_place = fill_place | 4'd0;
        end
        if (fill_pointer_at[1]) begin
            fill_place = fill_place | 4'd1;
        end
        if (fill_pointer_at[2]) begin
            fill_place = fill_place | 4'd2;
        end
        if (fill_pointer_at[3]) begin
            fill_place = fill_place | 4'd3;
        end
        if (fill_pointer_at[4]) begin
            fill_place = fill_place | 4'd4;
        end
        if (fill_pointer_at[5]) begin
            fill_place = fill_place | 4'd5;
        end
        if (fill_pointer_at[6]) begin
            fill_place = fill_place | 4'd6;
        end
        if (fill_pointer_at[7]) begin
            fill_place = fill_place | 4'd7;
        end
    end

    always @(*) begin
        start_place = 4'd0;
        if (start_pointer_at[0]) begin
            start_place = start_place | 4'd0;
        end
        if (start_pointer_at[1]) begin
            start_place = start_place | 4'd1;
        end
        if (start_pointer_at[2]) begin
            start_place = start_place | 4'd2;
        end
        if (start_pointer_at[3]) begin
            start_place = start_place | 4'd3;
        end
        if (start_pointer_at[4]) begin
            start_place = start_place | 4'd4;
        end
        if (start_pointer_at[5]) begin
            start_place = start_place | 4'd5;
        end
        if (start_pointer_at[6]) begin
            start_place = start_place | 4'd6;
        end
        if (start_pointer_at[7]) begin
            start_place = start_place | 4'd7;
        end
    end

    assign next_job = start_pointer_at & used & ~started;
    assign is_ours = scan_job_queue == QUEUE_LOOP;
    assign fill_pointer_steps = is_ours && scan_enter;

    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            used <= 32'd0;
        end
    end

    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & ~finish_pointer_passed;
        if (rst) begin
            started <= 32'd0;
        end
    end

    always @(posedge clk) begin
        is_free <= (|next_job) && ~blocked && ~start;
        if (rst) begin
            is_free <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (fill_pointer_steps && ~finish) begin
            count <= count + 8'd1;
        end else if (finish && ~fill_pointer_steps) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end

    wire unused = &{1'b0, unfinished[31:22], finish_pointer_at};

    warpmesh_scoreboard_entry entry_0 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0])
    );

    warpmesh_scoreboard_entry entry_1 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1])
    );

    warpmesh_scoreboard_entry entry_2 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2])
    );

    warpmesh_scoreboard_entry entry_3 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3])
    );

    warpmesh_scoreboard_entry entry_4 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4])
    );

    warpmesh_scoreboard_entry entry_5 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5])
    );

    warpmesh_scoreboard_entry entry_6 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6])
    );

    warpmesh_scoreboard_entry entry_7 (
        .clk(clk),
        .scan_job_write_first(scan_job_write_first),
        .scan_job_write_end(scan_job_write_end),
        .scan_job_a_first(scan_job_a_first),
        .scan_job_a_end(scan_job_a_end),
        .scan_job_b_first(scan_job_b_first),
        .scan_job_b_end(scan_job_b_end),
        .scan_job_d_first(scan_job_d_first),
        .scan_job_d_end(scan_job_d_end),
        .scan_job_queue(scan_job_queue),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && ~(is_ours && scan_writes)),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7])
    );

    warpmesh_scoreboard_hold hold_0 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[0]),
        .meets(fill_pointer_steps && scan_blockers[0]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_0_blocks)
    );

    warpmesh_scoreboard_hold hold_1 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[1]),
        .meets(fill_pointer_steps && scan_blockers[1]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_1_blocks)
    );

    warpmesh_scoreboard_hold hold_2 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[2]),
        .meets(fill_pointer_steps && scan_blockers[2]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_2_blocks)
    );

    warpmesh_scoreboard_hold hold_3 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[3]),
        .meets(fill_pointer_steps && scan_blockers[3]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_3_blocks)
    );

    warpmesh_scoreboard_hold hold_4 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[4]),
        .meets(fill_pointer_steps && scan_blockers[4]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_4_blocks)
    );

    warpmesh_scoreboard_hold hold_5 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[5]),
        .meets(fill_pointer_steps && scan_blockers[5]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_5_blocks)
    );

    warpmesh_scoreboard_hold hold_6 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[6]),
        .meets(fill_pointer_steps && scan_blockers[6]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_6_blocks)
    );

    warpmesh_scoreboard_hold hold_7 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[7]),
        .meets(fill_pointer_steps && scan_blockers[7]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_7_blocks)
    );

    warpmesh_scoreboard_hold hold_8 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[8]),
        .meets(fill_pointer_steps && scan_blockers[8]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_8_blocks)
    );

    warpmesh_scoreboard_hold hold_9 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[9]),
        .meets(fill_pointer_steps && scan_blockers[9]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_9_blocks)
    );

    warpmesh_scoreboard_hold hold_10 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[10]),
        .meets(fill_pointer_steps && scan_blockers[10]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_10_blocks)
    );

    warpmesh_scoreboard_hold hold_11 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[11]),
        .meets(fill_pointer_steps && scan_blockers[11]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_11_blocks)
    );

    warpmesh_scoreboard_hold hold_12 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[12]),
        .meets(fill_pointer_steps && scan_blockers[12]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_12_blocks)
    );

    warpmesh_scoreboard_hold hold_13 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[13]),
        .meets(fill_pointer_steps && scan_blockers[13]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_13_blocks)
    );

    warpmesh_scoreboard_hold hold_14 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[14]),
        .meets(fill_pointer_steps && scan_blockers[14]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_14_blocks)
    );

    warpmesh_scoreboard_hold hold_15 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[15]),
        .meets(fill_pointer_steps && scan_blockers[15]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_15_blocks)
    );

    warpmesh_scoreboard_hold hold_16 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[16]),
        .meets(fill_pointer_steps && scan_blockers[16]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_16_blocks)
    );

    warpmesh_scoreboard_hold hold_17 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[17]),
        .meets(fill_pointer_steps && scan_blockers[17]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_17_blocks)
    );

    warpmesh_scoreboard_hold hold_18 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[18]),
        .meets(fill_pointer_steps && scan_blockers[18]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_18_blocks)
    );

    warpmesh_scoreboard_hold hold_19 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[19]),
        .meets(fill_pointer_steps && scan_blockers[19]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_19_blocks)
    );

    warpmesh_scoreboard_hold hold_20 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[20]),
        .meets(fill_pointer_steps && scan_blockers[20]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_20_blocks)
    );

    warpmesh_scoreboard_hold hold_21 (
        .clk(clk),
        .rst(rst),
        .is_unfinished(unfinished[21]),
        .meets(fill_pointer_steps && scan_blockers[21]),
        .fill_place(fill_place),
        .start_place(start_place),
        .blocks(hold_21_blocks)
    );

    warpmesh_scoreboard_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );

    warpmesh_scoreboard_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );

    warpmesh_scoreboard_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
endmodule

// Takes `jobs` with the `transfer` or `product` beside each, and hands them to the streams `start_load`,
// `start_execute` and `start_store` when they may start. An engine pulses `NAME_done` once for each job, in order,
// when its writes can be read. The store engine also pulses `store_frees`, no later, when a job is done with its rows.
//
// For each engine, `NAME_jobs` counts unfinished jobs, `NAME_running` says that one has started, and `NAME_blocked`
// that the next must wait; `NAME_waits_for_OTHER` says for which engines. `loop_finished` pulses for each loop marker,
// and `holding` says that anything is here.
//
// It takes a job every three to six cycles, as the `Scanner` says. A job whose queue is full holds up all later
// ones, whatever their queues.
//
// Cost: an entry keeps its ranges in registers, with two comparators each. A load has one range, a store two and a
// product four.
module warpmesh_tracker (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [19:0] jobs_data_write_first,
    input  wire [19:0] jobs_data_write_end,
    input  wire [19:0] jobs_data_a_first,
    input  wire [19:0] jobs_data_a_end,
    input  wire [19:0] jobs_data_b_first,
    input  wire [19:0] jobs_data_b_end,
    input  wire [19:0] jobs_data_d_first,
    input  wire [19:0] jobs_data_d_end,
    input  wire [1:0] jobs_data_queue,
    input  wire [31:0] transfer_address,
    input  wire [31:0] transfer_row_stride,
    input  wire [31:0] transfer_strip_stride,
    input  wire [31:0] transfer_scale,
    input  wire [15:0] transfer_strips,
    input  wire [15:0] transfer_block_step,
    input  wire [15:0] transfer_repeats,
    input  wire [19:0] transfer_row,
    input  wire [19:0] transfer_columns,
    input  wire [7:0] transfer_strip_rows,
    input  wire [7:0] transfer_last_strip_rows,
    input  wire [7:0] transfer_pooling_image_rows,
    input  wire [7:0] transfer_pooling_image_columns,
    input  wire [1:0] transfer_pooling_size,
    input  wire [1:0] transfer_pooling_stride,
    input  wire [1:0] transfer_pooling_upper_pad,
    input  wire [1:0] transfer_pooling_left_pad,
    input  wire [2:0] transfer_step,
    input  wire [1:0] transfer_set,
    input  wire transfer_accumulator,
    input  wire transfer_wide,
    input  wire transfer_accumulate,
    input  wire transfer_relu,
    input  wire transfer_local_only,
    input  wire transfer_is_silent,
    input  wire transfer_packs,
    input  wire transfer_is_continued,
    input  wire transfer_joins_strips,
    input  wire transfer_ends_strip,
    input  wire transfer_ends_plane,
    input  wire transfer_ends_job,
    input  wire [15:0] product_i,
    input  wire [15:0] product_j,
    input  wire [15:0] product_k,
    input  wire [15:0] product_a_step,
    input  wire [15:0] product_c_step,
    input  wire [7:0] product_a_rows,
    input  wire [7:0] product_a_columns,
    input  wire [7:0] product_b_rows,
    input  wire [7:0] product_b_columns,
    input  wire [7:0] product_d_rows,
    input  wire [7:0] product_d_columns,
    input  wire [7:0] product_c_rows,
    input  wire [7:0] product_c_columns,
    input  wire [19:0] product_a_row,
    input  wire [19:0] product_b_row,
    input  wire [19:0] product_d_row,
    input  wire [19:0] product_c_row,
    input  wire product_a_by_column,
    input  wire product_b_by_column,
    input  wire product_transpose_a,
    input  wire product_transpose_b,
    input  wire product_loads_weights,
    input  wire product_accumulate,
    input  wire product_has_bias_row,
    input  wire product_to_scratchpad,
    input  wire product_relu,
    input  wire product_output_stationary,
    input  wire product_continues,
    input  wire [4:0] product_shift,
    input  wire product_more_follow,
    output wire start_load_valid,
    input  wire start_load_ready,
    output wire [31:0] start_load_data_address,
    output wire [31:0] start_load_data_row_stride,
    output wire [31:0] start_load_data_strip_stride,
    output wire [31:0] start_load_data_scale,
    output wire [15:0] start_load_data_strips,
    output wire [15:0] start_load_data_block_step,
    output wire [15:0] start_load_data_repeats,
    output wire [19:0] start_load_data_row,
    output wire [19:0] start_load_data_columns,
    output wire [7:0] start_load_data_strip_rows,
    output wire [7:0] start_load_data_last_strip_rows,
    output wire [7:0] start_load_data_pooling_image_rows,
    output wire [7:0] start_load_data_pooling_image_columns,
    output wire [1:0] start_load_data_pooling_size,
    output wire [1:0] start_load_data_pooling_stride,
    output wire [1:0] start_load_data_pooling_upper_pad,
    output wire [1:0] start_load_data_pooling_left_pad,
    output wire [2:0] start_load_data_step,
    output wire [1:0] start_load_data_set,
    output wire start_load_data_accumulator,
    output wire start_load_data_wide,
    output wire start_load_data_accumulate,
    output wire start_load_data_relu,
    output wire start_load_data_local_only,
    output wire start_load_data_is_silent,
    output wire start_load_data_packs,
    output wire start_load_data_is_continued,
    output wire start_load_data_joins_strips,
    output wire start_load_data_ends_strip,
    output wire start_load_data_ends_plane,
    output wire start_load_data_ends_job,
    input  wire load_done,
    output wire [7:0] load_jobs,
    output wire load_running,
    output wire load_blocked,
    output wire start_execute_valid,
    input  wire start_execute_ready,
    output wire [15:0] start_execute_data_i,
    output wire [15:0] start_execute_data_j,
    output wire [15:0] start_execute_data_k,
    output wire [15:0] start_execute_data_a_step,
    output wire [15:0] start_execute_data_c_step,
    output wire [7:0] start_execute_data_a_rows,
    output wire [7:0] start_execute_data_a_columns,
    output wire [7:0] start_execute_data_b_rows,
    output wire [7:0] start_execute_data_b_columns,
    output wire [7:0] start_execute_data_d_rows,
    output wire [7:0] start_execute_data_d_columns,
    output wire [7:0] start_execute_data_c_rows,
    output wire [7:0] start_execute_data_c_columns,
    output wire [19:0] start_execute_data_a_row,
    output wire [19:0] start_execute_data_b_row,
    output wire [19:0] start_execute_data_d_row,
    output wire [19:0] start_execute_data_c_row,
    output wire start_execute_data_a_by_column,
    output wire start_execute_data_b_by_column,
    output wire start_execute_data_transpose_a,
    output wire start_execute_data_transpose_b,
    output wire start_execute_data_loads_weights,
    output wire start_execute_data_accumulate,
    output wire start_execute_data_has_bias_row,
    output wire start_execute_data_to_scratchpad,
    output wire start_execute_data_relu,
    output wire start_execute_data_output_stationary,
    output wire start_execute_data_continues,
    output wire [4:0] start_execute_data_shift,
    output wire start_execute_data_more_follow,
    input  wire execute_done,
    output wire [7:0] execute_jobs,
    output wire execute_running,
    output wire execute_blocked,
    output wire start_store_valid,
    input  wire start_store_ready,
    output wire [31:0] start_store_data_address,
    output wire [31:0] start_store_data_row_stride,
    output wire [31:0] start_store_data_strip_stride,
    output wire [31:0] start_store_data_scale,
    output wire [15:0] start_store_data_strips,
    output wire [15:0] start_store_data_block_step,
    output wire [15:0] start_store_data_repeats,
    output wire [19:0] start_store_data_row,
    output wire [19:0] start_store_data_columns,
    output wire [7:0] start_store_data_strip_rows,
    output wire [7:0] start_store_data_last_strip_rows,
    output wire [7:0] start_store_data_pooling_image_rows,
    output wire [7:0] start_store_data_pooling_image_columns,
    output wire [1:0] start_store_data_pooling_size,
    output wire [1:0] start_store_data_pooling_stride,
    output wire [1:0] start_store_data_pooling_upper_pad,
    output wire [1:0] start_store_data_pooling_left_pad,
    output wire [2:0] start_store_data_step,
    output wire [1:0] start_store_data_set,
    output wire start_store_data_accumulator,
    output wire start_store_data_wide,
    output wire start_store_data_accumulate,
    output wire start_store_data_relu,
    output wire start_store_data_local_only,
    output wire start_store_data_is_silent,
    output wire start_store_data_packs,
    output wire start_store_data_is_continued,
    output wire start_store_data_joins_strips,
    output wire start_store_data_ends_strip,
    output wire start_store_data_ends_plane,
    output wire start_store_data_ends_job,
    input  wire store_done,
    output wire [7:0] store_jobs,
    output wire store_running,
    output wire store_blocked,
    output wire load_waits_for_load,
    output wire load_waits_for_execute,
    output wire load_waits_for_store,
    output wire execute_waits_for_load,
    output wire execute_waits_for_execute,
    output wire execute_waits_for_store,
    output wire store_waits_for_load,
    output wire store_waits_for_execute,
    output wire store_waits_for_store,
    output wire loop_finished,
    input  wire store_frees,
    output wire holding
);
    localparam [1:0] QUEUE_LOAD = 2'd0;
    localparam [1:0] QUEUE_EXECUTE = 2'd1;
    localparam [1:0] QUEUE_STORE = 2'd2;

    wire scanner_jobs_ready;
    wire [19:0] scanner_scan_job_write_first;
    wire [19:0] scanner_scan_job_write_end;
    wire [19:0] scanner_scan_job_a_first;
    wire [19:0] scanner_scan_job_a_end;
    wire [19:0] scanner_scan_job_b_first;
    wire [19:0] scanner_scan_job_b_end;
    wire [19:0] scanner_scan_job_d_first;
    wire [19:0] scanner_scan_job_d_end;
    wire [1:0] scanner_scan_job_queue;
    wire scanner_scan_active;
    wire scanner_scan_writes;
    wire [19:0] scanner_scan_first;
    wire [19:0] scanner_scan_end;
    wire scanner_scan_enter;
    wire [31:0] scanner_scan_blockers;
    wire scanner_holding;
    wire [31:0] unfinished;
    wire [31:0] rows_in_use;
    wire [31:0] load_scoreboard_conflicts;
    wire load_scoreboard_has_room;
    wire [31:0] load_scoreboard_live;
    wire load_scoreboard_can_start;
    wire [7:0] load_scoreboard_jobs;
    wire load_scoreboard_running;
    wire load_scoreboard_blocked;
    wire [31:0] load_scoreboard_blockers;
    wire load_queue_pop_valid;
    wire [31:0] load_queue_pop_data_address;
    wire [31:0] load_queue_pop_data_row_stride;
    wire [31:0] load_queue_pop_data_strip_stride;
    wire [31:0] load_queue_pop_data_scale;
    wire [8:0] load_queue_pop_data_strips;
    wire [10:0] load_queue_pop_data_block_step;
    wire [10:0] load_queue_pop_data_row;
    wire [11:0] load_queue_pop_data_columns;
    wire [3:0] load_queue_pop_data_strip_rows;
    wire [3:0] load_queue_pop_data_last_strip_rows;
    wire load_queue_pop_data_accumulator;
    wire load_queue_pop_data_wide;
    wire load_queue_pop_data_accumulate;
    wire load_queue_pop_data_local_only;
    wire load_queue_pop_data_is_continued;
    wire load_queue_pop_data_joins_strips;
    wire load_queue_pop_data_ends_strip;
    wire load_queue_pop_data_ends_plane;
    wire load_queue_pop_data_ends_job;
    wire load_queue_occupied;
    wire [31:0] execute_scoreboard_conflicts;
    wire execute_scoreboard_has_room;
    wire [31:0] execute_scoreboard_live;
    wire execute_scoreboard_can_start;
    wire [7:0] execute_scoreboard_jobs;
    wire execute_scoreboard_running;
    wire execute_scoreboard_blocked;
    wire [31:0] execute_scoreboard_blockers;
    wire execute_queue_pop_valid;
    wire [8:0] execute_queue_pop_data_i;
    wire [8:0] execute_queue_pop_data_j;
    wire [8:0] execute_queue_pop_data_k;
    wire [10:0] execute_queue_pop_data_a_step;
    wire [10:0] execute_queue_pop_data_c_step;
    wire [3:0] execute_queue_pop_data_a_rows;
    wire [3:0] execute_queue_pop_data_a_columns;
    wire [3:0] execute_queue_pop_data_b_rows;
    wire [3:0] execute_queue_pop_data_b_columns;
    wire [3:0] execute_queue_pop_data_d_rows;
    wire [3:0] execute_queue_pop_data_d_columns;
    wire [3:0] execute_queue_pop_data_c_rows;
    wire [3:0] execute_queue_pop_data_c_columns;
    wire [10:0] execute_queue_pop_data_a_row;
    wire [10:0] execute_queue_pop_data_b_row;
    wire [10:0] execute_queue_pop_data_d_row;
    wire [10:0] execute_queue_pop_data_c_row;
    wire execute_queue_pop_data_a_by_column;
    wire execute_queue_pop_data_b_by_column;
    wire execute_queue_pop_data_transpose_a;
    wire execute_queue_pop_data_transpose_b;
    wire execute_queue_pop_data_loads_weights;
    wire execute_queue_pop_data_accumulate;
    wire execute_queue_pop_data_has_bias_row;
    wire execute_queue_pop_data_to_scratchpad;
    wire execute_queue_pop_data_relu;
    wire execute_queue_occupied;
    wire [31:0] store_scoreboard_conflicts;
    wire store_scoreboard_has_room;
    wire [31:0] store_scoreboard_live;
    wire store_scoreboard_can_start;
    wire [7:0] store_scoreboard_jobs;
    wire store_scoreboard_running;
    wire store_scoreboard_blocked;
    wire [31:0] store_scoreboard_blockers;
    wire store_queue_pop_valid;
    wire [31:0] store_queue_pop_data_address;
    wire [31:0] store_queue_pop_data_row_stride;
    wire [31:0] store_queue_pop_data_strip_stride;
    wire [31:0] store_queue_pop_data_scale;
    wire [8:0] store_queue_pop_data_strips;
    wire [10:0] store_queue_pop_data_block_step;
    wire [10:0] store_queue_pop_data_row;
    wire [11:0] store_queue_pop_data_columns;
    wire [3:0] store_queue_pop_data_strip_rows;
    wire [3:0] store_queue_pop_data_last_strip_rows;
    wire store_queue_pop_data_accumulator;
    wire store_queue_pop_data_wide;
    wire store_queue_pop_data_relu;
    wire store_queue_pop_data_local_only;
    wire store_queue_pop_data_is_continued;
    wire store_queue_pop_data_joins_strips;
    wire store_queue_pop_data_ends_strip;
    wire store_queue_pop_data_ends_plane;
    wire store_queue_pop_data_ends_job;
    wire store_queue_occupied;
    wire [31:0] loop_scoreboard_conflicts;
    wire loop_scoreboard_has_room;
    wire [31:0] loop_scoreboard_live;
    wire loop_scoreboard_can_start;
    wire [7:0] loop_scoreboard_jobs;
    wire loop_scoreboard_running;
    wire loop_scoreboard_blocked;
    wire [31:0] loop_scoreboard_blockers;
    reg  [1:0] next_to_free;
    reg  [3:0] freed;

    assign jobs_ready = scanner_jobs_ready;
    assign unfinished = load_scoreboard_live | execute_scoreboard_live | store_scoreboard_live;
    assign rows_in_use = unfinished & ~{10'd0, {freed, 18'd0}};
    assign start_load_valid = load_queue_pop_valid & load_scoreboard_can_start;
    assign start_load_data_address = load_queue_pop_data_address;
    assign start_load_data_row_stride = load_queue_pop_data_row_stride;
    assign start_load_data_strip_stride = load_queue_pop_data_strip_stride;
    assign start_load_data_scale = load_queue_pop_data_scale;
    assign start_load_data_strips = {7'd0, load_queue_pop_data_strips};
    assign start_load_data_block_step = {5'd0, load_queue_pop_data_block_step};
    assign start_load_data_repeats = 16'd0;
    assign start_load_data_row = {9'd0, load_queue_pop_data_row};
    assign start_load_data_columns = {8'd0, load_queue_pop_data_columns};
    assign start_load_data_strip_rows = {4'd0, load_queue_pop_data_strip_rows};
    assign start_load_data_last_strip_rows = {4'd0, load_queue_pop_data_last_strip_rows};
    assign start_load_data_pooling_image_rows = 8'd0;
    assign start_load_data_pooling_image_columns = 8'd0;
    assign start_load_data_pooling_size = 2'd0;
    assign start_load_data_pooling_stride = 2'd0;
    assign start_load_data_pooling_upper_pad = 2'd0;
    assign start_load_data_pooling_left_pad = 2'd0;
    assign start_load_data_step = 3'd0;
    assign start_load_data_set = 2'd0;
    assign start_load_data_accumulator = load_queue_pop_data_accumulator;
    assign start_load_data_wide = load_queue_pop_data_wide;
    assign start_load_data_accumulate = load_queue_pop_data_accumulate;
    assign start_load_data_relu = 1'd0;
    assign start_load_data_local_only = load_queue_pop_data_local_only;
    assign start_load_data_is_silent = 1'd0;
    assign start_load_data_packs = 1'd0;
    assign start_load_data_is_continued = load_queue_pop_data_is_continued;
    assign start_load_data_joins_strips = load_queue_pop_data_joins_strips;
    assign start_load_data_ends_strip = load_queue_pop_data_ends_strip;
    assign start_load_data_ends_plane = load_queue_pop_data_ends_plane;
    assign start_load_data_ends_job = load_queue_pop_data_ends_job;
    assign load_jobs = load_scoreboard_jobs;
    assign load_running = load_scoreboard_running;
    assign load_blocked = load_scoreboard_blocked;
    assign start_execute_valid = execute_queue_pop_valid & execute_scoreboard_can_start;
    assign start_execute_data_i = {7'd0, execute_queue_pop_data_i};
    assign start_execute_data_j = {7'd0, execute_queue_pop_data_j};
    assign start_execute_data_k = {7'd0, execute_queue_pop_data_k};
    assign start_execute_data_a_step = {5'd0, execute_queue_pop_data_a_step};
    assign start_execute_data_c_step = {5'd0, execute_queue_pop_data_c_step};
    assign start_execute_data_a_rows = {4'd0, execute_queue_pop_data_a_rows};
    assign start_execute_data_a_columns = {4'd0, execute_queue_pop_data_a_columns};
    assign start_execute_data_b_rows = {4'd0, execute_queue_pop_data_b_rows};
    assign start_execute_data_b_columns = {4'd0, execute_queue_pop_data_b_columns};
    assign start_execute_data_d_rows = {4'd0, execute_queue_pop_data_d_rows};
    assign start_execute_data_d_columns = {4'd0, execute_queue_pop_data_d_columns};
    assign start_execute_data_c_rows = {4'd0, execute_queue_pop_data_c_rows};
    assign start_execute_data_c_columns = {4'd0, execute_queue_pop_data_c_columns};
    assign start_execute_data_a_row = {9'd0, execute_queue_pop_data_a_row};
    assign start_execute_data_b_row = {9'd0, execute_queue_pop_data_b_row};
    assign start_execute_data_d_row = {9'd0, execute_queue_pop_data_d_row};
    assign start_execute_data_c_row = {9'd0, execute_queue_pop_data_c_row};
    assign start_execute_data_a_by_column = execute_queue_pop_data_a_by_column;
    assign start_execute_data_b_by_column = execute_queue_pop_data_b_by_column;
    assign start_execute_data_transpose_a = execute_queue_pop_data_transpose_a;
    assign start_execute_data_transpose_b = execute_queue_pop_data_transpose_b;
    assign start_execute_data_loads_weights = execute_queue_pop_data_loads_weights;
    assign start_execute_data_accumulate = execute_queue_pop_data_accumulate;
    assign start_execute_data_has_bias_row = execute_queue_pop_data_has_bias_row;
    assign start_execute_data_to_scratchpad = execute_queue_pop_data_to_scratchpad;
    assign start_execute_data_relu = execute_queue_pop_data_relu;
    assign start_execute_data_output_stationary = 1'd0;
    assign start_execute_data_continues = 1'd0;
    assign start_execute_data_shift = 5'd0;
    assign start_execute_data_more_follow = 1'd0;
    assign execute_jobs = execute_scoreboard_jobs;
    assign execute_running = execute_scoreboard_running;
    assign execute_blocked = execute_scoreboard_blocked;
    assign start_store_valid = store_queue_pop_valid & store_scoreboard_can_start;
    assign start_store_data_address = store_queue_pop_data_address;
    assign start_store_data_row_stride = store_queue_pop_data_row_stride;
    assign start_store_data_strip_stride = store_queue_pop_data_strip_stride;
    assign start_store_data_scale = store_queue_pop_data_scale;
    assign start_store_data_strips = {7'd0, store_queue_pop_data_strips};
    assign start_store_data_block_step = {5'd0, store_queue_pop_data_block_step};
    assign start_store_data_repeats = 16'd0;
    assign start_store_data_row = {9'd0, store_queue_pop_data_row};
    assign start_store_data_columns = {8'd0, store_queue_pop_data_columns};
    assign start_store_data_strip_rows = {4'd0, store_queue_pop_data_strip_rows};
    assign start_store_data_last_strip_rows = {4'd0, store_queue_pop_data_last_strip_rows};
    assign start_store_data_pooling_image_rows = 8'd0;
    assign start_store_data_pooling_image_columns = 8'd0;
    assign start_store_data_pooling_size = 2'd0;
    assign start_store_data_pooling_stride = 2'd0;
    assign start_store_data_pooling_upper_pad = 2'd0;
    assign start_store_data_pooling_left_pad = 2'd0;
    assign start_store_data_step = 3'd0;
    assign start_store_data_set = 2'd0;
    assign start_store_data_accumulator = store_queue_pop_data_accumulator;
    assign start_store_data_wide = store_queue_pop_data_wide;
    assign start_store_data_accumulate = 1'd0;
    assign start_store_data_relu = store_queue_pop_data_relu;
    assign start_store_data_local_only = store_queue_pop_data_local_only;
    assign start_store_data_is_silent = 1'd0;
    assign start_store_data_packs = 1'd0;
    assign start_store_data_is_continued = store_queue_pop_data_is_continued;
    assign start_store_data_joins_strips = store_queue_pop_data_joins_strips;
    assign start_store_data_ends_strip = store_queue_pop_data_ends_strip;
    assign start_store_data_ends_plane = store_queue_pop_data_ends_plane;
    assign start_store_data_ends_job = store_queue_pop_data_ends_job;
    assign store_jobs = store_scoreboard_jobs;
    assign store_running = store_scoreboard_running;
    assign store_blocked = store_scoreboard_blocked;
    assign load_waits_for_load = |load_scoreboard_blockers[7:0];
    assign load_waits_for_execute = |load_scoreboard_blockers[17:8];
    assign load_waits_for_store = |load_scoreboard_blockers[21:18];
    assign execute_waits_for_load = |execute_scoreboard_blockers[7:0];
    assign execute_waits_for_execute = |execute_scoreboard_blockers[17:8];
    assign execute_waits_for_store = |execute_scoreboard_blockers[21:18];
    assign store_waits_for_load = |store_scoreboard_blockers[7:0];
    assign store_waits_for_execute = |store_scoreboard_blockers[17:8];
    assign store_waits_for_store = |store_scoreboard_blockers[21:18];
    assign loop_finished = loop_scoreboard_can_start;

    always @(posedge clk) begin
        if (rst) begin
            next_to_free <= 2'd0;
        end else if (store_frees) begin
            next_to_free <= next_to_free + 2'd1;
        end
    end

    always @(posedge clk) freed <= (freed & unfinished[21:18]) | ({3'd0, store_frees} << next_to_free);
    assign holding = scanner_holding | (|unfinished) | (|loop_scoreboard_jobs);

    wire unused = &{1'b0, transfer_strips[15:9], transfer_repeats, transfer_block_step[15:11], transfer_row[19:11],
        transfer_columns[19:12], transfer_strip_rows[7:4], transfer_set, transfer_step, transfer_pooling_left_pad,
        transfer_pooling_upper_pad, transfer_pooling_stride, transfer_pooling_size, transfer_pooling_image_columns,
        transfer_pooling_image_rows, transfer_last_strip_rows[7:4], transfer_packs, transfer_is_silent, product_i[15:9],
        product_j[15:9], product_k[15:9], product_a_step[15:11], product_c_step[15:11], product_a_rows[7:4],
        product_a_columns[7:4], product_b_rows[7:4], product_b_columns[7:4], product_d_rows[7:4],
        product_d_columns[7:4], product_c_rows[7:4], product_c_columns[7:4], product_a_row[19:11], product_b_row[19:11],
        product_d_row[19:11], product_c_row[19:11], product_more_follow, product_shift, product_continues,
        product_output_stationary, load_scoreboard_blockers[31:22], load_queue_occupied,
        execute_scoreboard_blockers[31:22], execute_queue_occupied, store_scoreboard_blockers[31:22],
        store_queue_occupied, loop_scoreboard_conflicts, loop_scoreboard_live, loop_scoreboard_running,
        loop_scoreboard_blocked, loop_scoreboard_blockers};

    warpmesh_scanner scanner (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(scanner_jobs_ready),
        .jobs_data_write_first(jobs_data_write_first),
        .jobs_data_write_end(jobs_data_write_end),
        .jobs_data_a_first(jobs_data_a_first),
        .jobs_data_a_end(jobs_data_a_end),
        .jobs_data_b_first(jobs_data_b_first),
        .jobs_data_b_end(jobs_data_b_end),
        .jobs_data_d_first(jobs_data_d_first),
        .jobs_data_d_end(jobs_data_d_end),
        .jobs_data_queue(jobs_data_queue),
        .scan_job_write_first(scanner_scan_job_write_first),
        .scan_job_write_end(scanner_scan_job_write_end),
        .scan_job_a_first(scanner_scan_job_a_first),
        .scan_job_a_end(scanner_scan_job_a_end),
        .scan_job_b_first(scanner_scan_job_b_first),
        .scan_job_b_end(scanner_scan_job_b_end),
        .scan_job_d_first(scanner_scan_job_d_first),
        .scan_job_d_end(scanner_scan_job_d_end),
        .scan_job_queue(scanner_scan_job_queue),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(load_scoreboard_conflicts | execute_scoreboard_conflicts | store_scoreboard_conflicts),
        .unfinished(unfinished),
        .has_room(load_scoreboard_has_room | execute_scoreboard_has_room | store_scoreboard_has_room
            | loop_scoreboard_has_room),
        .holding(scanner_holding)
    );

    warpmesh_load_scoreboard load_scoreboard (
        .clk(clk),
        .rst(rst),
        .scan_job_write_first(scanner_scan_job_write_first),
        .scan_job_write_end(scanner_scan_job_write_end),
        .scan_job_a_first(scanner_scan_job_a_first),
        .scan_job_a_end(scanner_scan_job_a_end),
        .scan_job_b_first(scanner_scan_job_b_first),
        .scan_job_b_end(scanner_scan_job_b_end),
        .scan_job_d_first(scanner_scan_job_d_first),
        .scan_job_d_end(scanner_scan_job_d_end),
        .scan_job_queue(scanner_scan_job_queue),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(load_scoreboard_conflicts),
        .has_room(load_scoreboard_has_room),
        .live(load_scoreboard_live),
        .unfinished(rows_in_use),
        .can_start(load_scoreboard_can_start),
        .start(start_load_valid & start_load_ready),
        .finish(load_done),
        .jobs(load_scoreboard_jobs),
        .running(load_scoreboard_running),
        .blocked(load_scoreboard_blocked),
        .blockers(load_scoreboard_blockers)
    );

    warpmesh_load_queue load_queue (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready & (jobs_data_queue == QUEUE_LOAD)),
        .push_data_address(transfer_address),
        .push_data_row_stride(transfer_row_stride),
        .push_data_strip_stride(transfer_strip_stride),
        .push_data_scale(transfer_scale),
        .push_data_strips(transfer_strips[8:0]),
        .push_data_block_step(transfer_block_step[10:0]),
        .push_data_row(transfer_row[10:0]),
        .push_data_columns(transfer_columns[11:0]),
        .push_data_strip_rows(transfer_strip_rows[3:0]),
        .push_data_last_strip_rows(transfer_last_strip_rows[3:0]),
        .push_data_accumulator(transfer_accumulator),
        .push_data_wide(transfer_wide),
        .push_data_accumulate(transfer_accumulate),
        .push_data_local_only(transfer_local_only),
        .push_data_is_continued(transfer_is_continued),
        .push_data_joins_strips(transfer_joins_strips),
        .push_data_ends_strip(transfer_ends_strip),
        .push_data_ends_plane(transfer_ends_plane),
        .push_data_ends_job(transfer_ends_job),
        .pop_valid(load_queue_pop_valid),
        .pop_ready(start_load_valid & start_load_ready),
        .pop_data_address(load_queue_pop_data_address),
        .pop_data_row_stride(load_queue_pop_data_row_stride),
        .pop_data_strip_stride(load_queue_pop_data_strip_stride),
        .pop_data_scale(load_queue_pop_data_scale),
        .pop_data_strips(load_queue_pop_data_strips),
        .pop_data_block_step(load_queue_pop_data_block_step),
        .pop_data_row(load_queue_pop_data_row),
        .pop_data_columns(load_queue_pop_data_columns),
        .pop_data_strip_rows(load_queue_pop_data_strip_rows),
        .pop_data_last_strip_rows(load_queue_pop_data_last_strip_rows),
        .pop_data_accumulator(load_queue_pop_data_accumulator),
        .pop_data_wide(load_queue_pop_data_wide),
        .pop_data_accumulate(load_queue_pop_data_accumulate),
        .pop_data_local_only(load_queue_pop_data_local_only),
        .pop_data_is_continued(load_queue_pop_data_is_continued),
        .pop_data_joins_strips(load_queue_pop_data_joins_strips),
        .pop_data_ends_strip(load_queue_pop_data_ends_strip),
        .pop_data_ends_plane(load_queue_pop_data_ends_plane),
        .pop_data_ends_job(load_queue_pop_data_ends_job),
        .occupied(load_queue_occupied)
    );

    warpmesh_execute_scoreboard execute_scoreboard (
        .clk(clk),
        .rst(rst),
        .scan_job_write_first(scanner_scan_job_write_first),
        .scan_job_write_end(scanner_scan_job_write_end),
        .scan_job_a_first(scanner_scan_job_a_first),
        .scan_job_a_end(scanner_scan_job_a_end),
        .scan_job_b_first(scanner_scan_job_b_first),
        .scan_job_b_end(scanner_scan_job_b_end),
        .scan_job_d_first(scanner_scan_job_d_first),
        .scan_job_d_end(scanner_scan_job_d_end),
        .scan_job_queue(scanner_scan_job_queue),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(execute_scoreboard_conflicts),
        .has_room(execute_scoreboard_has_room),
        .live(execute_scoreboard_live),
        .unfinished(rows_in_use),
        .can_start(execute_scoreboard_can_start),
        .start(start_execute_valid & start_execute_ready),
        .finish(execute_done),
        .jobs(execute_scoreboard_jobs),
        .running(execute_scoreboard_running),
        .blocked(execute_scoreboard_blocked),
        .blockers(execute_scoreboard_blockers)
    );

    warpmesh_execute_queue execute_queue (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready & (jobs_data_queue == QUEUE_EXECUTE)),
        .push_data_i(product_i[8:0]),
        .push_data_j(product_j[8:0]),
        .push_data_k(product_k[8:0]),
        .push_data_a_step(product_a_step[10:0]),
        .push_data_c_step(product_c_step[10:0]),
        .push_data_a_rows(product_a_rows[3:0]),
        .push_data_a_columns(product_a_columns[3:0]),
        .push_data_b_rows(product_b_rows[3:0]),
        .push_data_b_columns(product_b_columns[3:0]),
        .push_data_d_rows(product_d_rows[3:0]),
        .push_data_d_columns(product_d_columns[3:0]),
        .push_data_c_rows(product_c_rows[3:0]),
        .push_data_c_columns(product_c_columns[3:0]),
        .push_data_a_row(product_a_row[10:0]),
        .push_data_b_row(product_b_row[10:0]),
        .push_data_d_row(product_d_row[10:0]),
        .push_data_c_row(product_c_row[10:0]),
        .push_data_a_by_column(product_a_by_column),
        .push_data_b_by_column(product_b_by_column),
        .push_data_transpose_a(product_transpose_a),
        .push_data_transpose_b(product_transpose_b),
        .push_data_loads_weights(product_loads_weights),
        .push_data_accumulate(product_accumulate),
        .push_data_has_bias_row(product_has_bias_row),
        .push_data_to_scratchpad(product_to_scratchpad),
        .push_data_relu(product_relu),
        .pop_valid(execute_queue_pop_valid),
        .pop_ready(start_execute_valid & start_execute_ready),
        .pop_data_i(execute_queue_pop_data_i),
        .pop_data_j(execute_queue_pop_data_j),
        .pop_data_k(execute_queue_pop_data_k),
        .pop_data_a_step(execute_queue_pop_data_a_step),
        .pop_data_c_step(execute_queue_pop_data_c_step),
        .pop_data_a_rows(execute_queue_pop_data_a_rows),
        .pop_data_a_columns(execute_queue_pop_data_a_columns),
        .pop_data_b_rows(execute_queue_pop_data_b_rows),
        .pop_data_b_columns(execute_queue_pop_data_b_columns),
        .pop_data_d_rows(execute_queue_pop_data_d_rows),
        .pop_data_d_columns(execute_queue_pop_data_d_columns),
        .pop_data_c_rows(execute_queue_pop_data_c_rows),
        .pop_data_c_columns(execute_queue_pop_data_c_columns),
        .pop_data_a_row(execute_queue_pop_data_a_row),
        .pop_data_b_row(execute_queue_pop_data_b_row),
        .pop_data_d_row(execute_queue_pop_data_d_row),
        .pop_data_c_row(execute_queue_pop_data_c_row),
        .pop_data_a_by_column(execute_queue_pop_data_a_by_column),
        .pop_data_b_by_column(execute_queue_pop_data_b_by_column),
        .pop_data_transpose_a(execute_queue_pop_data_transpose_a),
        .pop_data_transpose_b(execute_queue_pop_data_transpose_b),
        .pop_data_loads_weights(execute_queue_pop_data_loads_weights),
        .pop_data_accumulate(execute_queue_pop_data_accumulate),
        .pop_data_has_bias_row(execute_queue_pop_data_has_bias_row),
        .pop_data_to_scratchpad(execute_queue_pop_data_to_scratchpad),
        .pop_data_relu(execute_queue_pop_data_relu),
        .occupied(execute_queue_occupied)
    );

    warpmesh_store_scoreboard store_scoreboard (
        .clk(clk),
        .rst(rst),
        .scan_job_write_first(scanner_scan_job_write_first),
        .scan_job_write_end(scanner_scan_job_write_end),
        .scan_job_a_first(scanner_scan_job_a_first),
        .scan_job_a_end(scanner_scan_job_a_end),
        .scan_job_b_first(scanner_scan_job_b_first),
        .scan_job_b_end(scanner_scan_job_b_end),
        .scan_job_d_first(scanner_scan_job_d_first),
        .scan_job_d_end(scanner_scan_job_d_end),
        .scan_job_queue(scanner_scan_job_queue),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(store_scoreboard_conflicts),
        .has_room(store_scoreboard_has_room),
        .live(store_scoreboard_live),
        .unfinished(rows_in_use),
        .can_start(store_scoreboard_can_start),
        .start(start_store_valid & start_store_ready),
        .finish(store_done),
        .jobs(store_scoreboard_jobs),
        .running(store_scoreboard_running),
        .blocked(store_scoreboard_blocked),
        .blockers(store_scoreboard_blockers)
    );

    warpmesh_store_queue store_queue (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready & (jobs_data_queue == QUEUE_STORE)),
        .push_data_address(transfer_address),
        .push_data_row_stride(transfer_row_stride),
        .push_data_strip_stride(transfer_strip_stride),
        .push_data_scale(transfer_scale),
        .push_data_strips(transfer_strips[8:0]),
        .push_data_block_step(transfer_block_step[10:0]),
        .push_data_row(transfer_row[10:0]),
        .push_data_columns(transfer_columns[11:0]),
        .push_data_strip_rows(transfer_strip_rows[3:0]),
        .push_data_last_strip_rows(transfer_last_strip_rows[3:0]),
        .push_data_accumulator(transfer_accumulator),
        .push_data_wide(transfer_wide),
        .push_data_relu(transfer_relu),
        .push_data_local_only(transfer_local_only),
        .push_data_is_continued(transfer_is_continued),
        .push_data_joins_strips(transfer_joins_strips),
        .push_data_ends_strip(transfer_ends_strip),
        .push_data_ends_plane(transfer_ends_plane),
        .push_data_ends_job(transfer_ends_job),
        .pop_valid(store_queue_pop_valid),
        .pop_ready(start_store_valid & start_store_ready),
        .pop_data_address(store_queue_pop_data_address),
        .pop_data_row_stride(store_queue_pop_data_row_stride),
        .pop_data_strip_stride(store_queue_pop_data_strip_stride),
        .pop_data_scale(store_queue_pop_data_scale),
        .pop_data_strips(store_queue_pop_data_strips),
        .pop_data_block_step(store_queue_pop_data_block_step),
        .pop_data_row(store_queue_pop_data_row),
        .pop_data_columns(store_queue_pop_data_columns),
        .pop_data_strip_rows(store_queue_pop_data_strip_rows),
        .pop_data_last_strip_rows(store_queue_pop_data_last_strip_rows),
        .pop_data_accumulator(store_queue_pop_data_accumulator),
        .pop_data_wide(store_queue_pop_data_wide),
        .pop_data_relu(store_queue_pop_data_relu),
        .pop_data_local_only(store_queue_pop_data_local_only),
        .pop_data_is_continued(store_queue_pop_data_is_continued),
        .pop_data_joins_strips(store_queue_pop_data_joins_strips),
        .pop_data_ends_strip(store_queue_pop_data_ends_strip),
        .pop_data_ends_plane(store_queue_pop_data_ends_plane),
        .pop_data_ends_job(store_queue_pop_data_ends_job),
        .occupied(store_queue_occupied)
    );

    warpmesh_loop_scoreboard loop_scoreboard (
        .clk(clk),
        .rst(rst),
        .scan_job_write_first(scanner_scan_job_write_first),
        .scan_job_write_end(scanner_scan_job_write_end),
        .scan_job_a_first(scanner_scan_job_a_first),
        .scan_job_a_end(scanner_scan_job_a_end),
        .scan_job_b_first(scanner_scan_job_b_first),
        .scan_job_b_end(scanner_scan_job_b_end),
        .scan_job_d_first(scanner_scan_job_d_first),
        .scan_job_d_end(scanner_scan_job_d_end),
        .scan_job_queue(scanner_scan_job_queue),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(loop_scoreboard_conflicts),
        .has_room(loop_scoreboard_has_room),
        .live(loop_scoreboard_live),
        .unfinished(unfinished),
        .can_start(loop_scoreboard_can_start),
        .start(loop_scoreboard_can_start),
        .finish(loop_scoreboard_can_start),
        .jobs(loop_scoreboard_jobs),
        .running(loop_scoreboard_running),
        .blocked(loop_scoreboard_blocked),
        .blockers(loop_scoreboard_blockers)
    );
endmodule

// Goes through `rounds`, of which there is at least one, again and again. `is_last` is a register.
//
// It counts up from a constant, since an FPGA does that with a bare carry chain and the flip-flops' own reset.
module warpmesh_walker (
    input  wire clk,
    input  wire starts,
    input  wire [15:0] rounds,
    input  wire steps,
    output wire is_last,
    output reg  next_is_last
);
    reg  [15:0] total;
    reg  is_single;
    reg  [15:0] following;
    reg  ends;

    assign is_last = ends;

    always @(*) begin
        if (starts) begin
            next_is_last = rounds == 16'd1;
        end else if (ends) begin
            next_is_last = is_single;
        end else begin
            next_is_last = following == total;
        end
    end

    always @(posedge clk) begin
        if (starts) begin
            total <= rounds;
        end
    end

    always @(posedge clk) begin
        if (starts) begin
            is_single <= rounds == 16'd1;
        end
    end

    always @(posedge clk) begin
        if (starts || steps) begin
            following <= following + 16'd1;
            if (starts || ends) begin
                following <= 16'd2;
            end
        end
    end

    always @(posedge clk) begin
        if (starts || steps) begin
            ends <= next_is_last;
        end
    end
endmodule

// Gives the rows of a transfer, one a cycle, with a cycle between transfers: each is the transfer itself, with
// `address` and `row` moved on, and with `is_continued` and the `ends_` flags as they hold for the row.
//
// Cost: one adder for the address and one for the row, which also take a new transfer's.
module warpmesh_row_walker (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [31:0] jobs_data_address,
    input  wire [31:0] jobs_data_row_stride,
    input  wire [31:0] jobs_data_strip_stride,
    input  wire [31:0] jobs_data_scale,
    input  wire [15:0] jobs_data_strips,
    input  wire [15:0] jobs_data_block_step,
    input  wire [15:0] jobs_data_repeats,
    input  wire [19:0] jobs_data_row,
    input  wire [19:0] jobs_data_columns,
    input  wire [7:0] jobs_data_strip_rows,
    input  wire [7:0] jobs_data_last_strip_rows,
    input  wire [7:0] jobs_data_pooling_image_rows,
    input  wire [7:0] jobs_data_pooling_image_columns,
    input  wire [1:0] jobs_data_pooling_size,
    input  wire [1:0] jobs_data_pooling_stride,
    input  wire [1:0] jobs_data_pooling_upper_pad,
    input  wire [1:0] jobs_data_pooling_left_pad,
    input  wire [2:0] jobs_data_step,
    input  wire [1:0] jobs_data_set,
    input  wire jobs_data_accumulator,
    input  wire jobs_data_wide,
    input  wire jobs_data_accumulate,
    input  wire jobs_data_relu,
    input  wire jobs_data_local_only,
    input  wire jobs_data_is_silent,
    input  wire jobs_data_packs,
    input  wire jobs_data_is_continued,
    input  wire jobs_data_joins_strips,
    input  wire jobs_data_ends_strip,
    input  wire jobs_data_ends_plane,
    input  wire jobs_data_ends_job,
    output wire rows_valid,
    input  wire rows_ready,
    output reg  [31:0] rows_data_address,
    output reg  [31:0] rows_data_row_stride,
    output reg  [31:0] rows_data_strip_stride,
    output reg  [31:0] rows_data_scale,
    output reg  [15:0] rows_data_strips,
    output reg  [15:0] rows_data_block_step,
    output reg  [15:0] rows_data_repeats,
    output reg  [19:0] rows_data_row,
    output reg  [19:0] rows_data_columns,
    output reg  [7:0] rows_data_strip_rows,
    output reg  [7:0] rows_data_last_strip_rows,
    output reg  [7:0] rows_data_pooling_image_rows,
    output reg  [7:0] rows_data_pooling_image_columns,
    output reg  [1:0] rows_data_pooling_size,
    output reg  [1:0] rows_data_pooling_stride,
    output reg  [1:0] rows_data_pooling_upper_pad,
    output reg  [1:0] rows_data_pooling_left_pad,
    output reg  [2:0] rows_data_step,
    output reg  [1:0] rows_data_set,
    output reg  rows_data_accumulator,
    output reg  rows_data_wide,
    output reg  rows_data_accumulate,
    output reg  rows_data_relu,
    output reg  rows_data_local_only,
    output reg  rows_data_is_silent,
    output reg  rows_data_packs,
    output reg  rows_data_is_continued,
    output reg  rows_data_joins_strips,
    output reg  rows_data_ends_strip,
    output reg  rows_data_ends_plane,
    output reg  rows_data_ends_job
);
    localparam [19:0] BLOCK = 20'd8;

    wire [7:0] pooling_image_rows;
    wire [7:0] pooling_image_columns;
    wire [1:0] pooling_size;
    wire [1:0] pooling_stride;
    wire [1:0] pooling_upper_pad;
    wire [1:0] pooling_left_pad;
    wire ends_job;
    wire moves_on;
    reg  [31:0] base_address;
    reg  [31:0] address_step;
    wire [31:0] next_address;
    reg  [19:0] base_row;
    reg  [19:0] row_step;
    wire [19:0] next_row;
    reg  [7:0] next_rows_left;
    reg  active;
    reg  [31:0] job_address;
    reg  [31:0] job_row_stride;
    reg  [31:0] job_strip_stride;
    reg  [31:0] job_scale;
    reg  [15:0] job_strips;
    reg  [15:0] job_block_step;
    reg  [15:0] job_repeats;
    reg  [19:0] job_row;
    reg  [19:0] job_columns;
    reg  [7:0] job_strip_rows;
    reg  [7:0] job_last_strip_rows;
    reg  [7:0] job_pooling_image_rows;
    reg  [7:0] job_pooling_image_columns;
    reg  [1:0] job_pooling_size;
    reg  [1:0] job_pooling_stride;
    reg  [1:0] job_pooling_upper_pad;
    reg  [1:0] job_pooling_left_pad;
    reg  [2:0] job_step;
    reg  [1:0] job_set;
    reg  job_accumulator;
    reg  job_wide;
    reg  job_accumulate;
    reg  job_relu;
    reg  job_local_only;
    reg  job_is_silent;
    reg  job_packs;
    reg  job_is_continued;
    reg  job_joins_strips;
    reg  job_ends_strip;
    reg  job_ends_plane;
    reg  job_ends_job;
    wire strips_is_last;
    wire strips_next_is_last;
    reg  [7:0] rows_left;
    reg  ends_strip;
    reg  [31:0] strip_address;
    reg  [19:0] strip_row;
    reg  [19:0] strip_step;

    assign jobs_ready = ~active;
    assign rows_valid = active;

    always @(*) begin
        rows_data_address = job_address;
        rows_data_row_stride = job_row_stride;
        rows_data_strip_stride = job_strip_stride;
        rows_data_scale = job_scale;
        rows_data_strips = job_strips;
        rows_data_block_step = job_block_step;
        rows_data_repeats = job_repeats;
        rows_data_row = job_row;
        rows_data_columns = job_columns;
        rows_data_strip_rows = job_strip_rows;
        rows_data_last_strip_rows = job_last_strip_rows;
        rows_data_pooling_image_rows = job_pooling_image_rows;
        rows_data_pooling_image_columns = job_pooling_image_columns;
        rows_data_pooling_size = job_pooling_size;
        rows_data_pooling_stride = job_pooling_stride;
        rows_data_pooling_upper_pad = job_pooling_upper_pad;
        rows_data_pooling_left_pad = job_pooling_left_pad;
        rows_data_step = job_step;
        rows_data_set = job_set;
        rows_data_accumulator = job_accumulator;
        rows_data_wide = job_wide;
        rows_data_accumulate = job_accumulate;
        rows_data_relu = job_relu;
        rows_data_local_only = job_local_only;
        rows_data_is_silent = job_is_silent;
        rows_data_packs = job_packs;
        rows_data_is_continued = job_is_continued;
        rows_data_joins_strips = job_joins_strips;
        rows_data_ends_strip = job_ends_strip;
        rows_data_ends_plane = job_ends_plane;
        rows_data_ends_job = job_ends_job;
        rows_data_ends_strip = ends_strip;
        rows_data_ends_job = ends_job;
        rows_data_is_continued = job_is_continued && (~ends_strip || (job_joins_strips && ~ends_job));
    end

    assign pooling_image_rows = job_pooling_image_rows;
    assign pooling_image_columns = job_pooling_image_columns;
    assign pooling_size = job_pooling_size;
    assign pooling_stride = job_pooling_stride;
    assign pooling_upper_pad = job_pooling_upper_pad;
    assign pooling_left_pad = job_pooling_left_pad;
    assign ends_job = ends_strip && strips_is_last;
    assign moves_on = ~active || rows_ready;

    always @(*) begin
        if (~active) begin
            base_address = 32'd0;
        end else if (ends_strip) begin
            base_address = strip_address;
        end else begin
            base_address = job_address;
        end
    end

    always @(*) begin
        if (~active) begin
            address_step = jobs_data_address;
        end else if (ends_strip) begin
            address_step = job_strip_stride;
        end else begin
            address_step = job_row_stride;
        end
    end

    assign next_address = base_address + address_step;

    always @(*) begin
        if (~active) begin
            base_row = 20'd0;
        end else if (ends_strip) begin
            base_row = strip_row;
        end else begin
            base_row = job_row;
        end
    end

    always @(*) begin
        if (~active) begin
            row_step = jobs_data_row;
        end else if (ends_strip) begin
            row_step = strip_step;
        end else begin
            row_step = 20'd1;
        end
    end

    assign next_row = base_row + row_step;

    always @(*) begin
        if (~active) begin
            next_rows_left = jobs_data_strip_rows;
            if (strips_next_is_last) begin
                next_rows_left = jobs_data_last_strip_rows;
            end
        end else if (ends_strip) begin
            next_rows_left = job_strip_rows;
            if (strips_next_is_last) begin
                next_rows_left = job_last_strip_rows;
            end
        end else begin
            next_rows_left = rows_left - 8'd1;
        end
    end

    always @(posedge clk) begin
        if (~active) begin
            active <= jobs_valid;
        end else if (rows_ready) begin
            active <= ~ends_job;
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (~active) begin
            job_address <= jobs_data_address;
            job_row_stride <= jobs_data_row_stride;
            job_strip_stride <= jobs_data_strip_stride;
            job_scale <= jobs_data_scale;
            job_strips <= jobs_data_strips;
            job_block_step <= jobs_data_block_step;
            job_repeats <= jobs_data_repeats;
            job_row <= jobs_data_row;
            job_columns <= jobs_data_columns;
            job_strip_rows <= jobs_data_strip_rows;
            job_last_strip_rows <= jobs_data_last_strip_rows;
            job_pooling_image_rows <= jobs_data_pooling_image_rows;
            job_pooling_image_columns <= jobs_data_pooling_image_columns;
            job_pooling_size <= jobs_data_pooling_size;
            job_pooling_stride <= jobs_data_pooling_stride;
            job_pooling_upper_pad <= jobs_data_pooling_upper_pad;
            job_pooling_left_pad <= jobs_data_pooling_left_pad;
            job_step <= jobs_data_step;
            job_set <= jobs_data_set;
            job_accumulator <= jobs_data_accumulator;
            job_wide <= jobs_data_wide;
            job_accumulate <= jobs_data_accumulate;
            job_relu <= jobs_data_relu;
            job_local_only <= jobs_data_local_only;
            job_is_silent <= jobs_data_is_silent;
            job_packs <= jobs_data_packs;
            job_is_continued <= jobs_data_is_continued;
            job_joins_strips <= jobs_data_joins_strips;
            job_ends_strip <= jobs_data_ends_strip;
            job_ends_plane <= jobs_data_ends_plane;
            job_ends_job <= jobs_data_ends_job;
        end
        if (moves_on) begin
            job_address <= next_address;
            job_row <= next_row;
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            rows_left <= next_rows_left;
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            ends_strip <= next_rows_left == 8'd1;
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (~active || ends_strip) begin
                strip_address <= next_address;
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (~active || ends_strip) begin
                strip_row <= next_row;
            end
        end
    end

    always @(posedge clk) begin
        if (~active) begin
            strip_step <= (jobs_data_columns + (BLOCK - 20'd1)) & ~(BLOCK - 20'd1);
        end
    end

    wire unused = &{1'b0, pooling_left_pad, pooling_upper_pad, pooling_stride, pooling_size, pooling_image_columns,
        pooling_image_rows};

    warpmesh_walker strips (
        .clk(clk),
        .starts(~active),
        .rounds(jobs_data_strips),
        .steps(rows_ready && ends_strip),
        .is_last(strips_is_last),
        .next_is_last(strips_next_is_last)
    );
endmodule

// Covers each row with bursts, one a cycle, of which none leaves its page. A row that does not touch main memory gets
// none. The first is offered a cycle after its row is taken, and the next row is taken as the last leaves.
//
// A row that is continued leaves the beat that it does not fill to the next, so it too may get no burst.
module warpmesh_burst_splitter (
    input  wire clk,
    input  wire rst,
    input  wire rows_valid,
    output wire rows_ready,
    input  wire [31:0] rows_data_address,
    input  wire [31:0] rows_data_row_stride,
    input  wire [31:0] rows_data_strip_stride,
    input  wire [31:0] rows_data_scale,
    input  wire [15:0] rows_data_strips,
    input  wire [15:0] rows_data_block_step,
    input  wire [15:0] rows_data_repeats,
    input  wire [19:0] rows_data_row,
    input  wire [19:0] rows_data_columns,
    input  wire [7:0] rows_data_strip_rows,
    input  wire [7:0] rows_data_last_strip_rows,
    input  wire [7:0] rows_data_pooling_image_rows,
    input  wire [7:0] rows_data_pooling_image_columns,
    input  wire [1:0] rows_data_pooling_size,
    input  wire [1:0] rows_data_pooling_stride,
    input  wire [1:0] rows_data_pooling_upper_pad,
    input  wire [1:0] rows_data_pooling_left_pad,
    input  wire [2:0] rows_data_step,
    input  wire [1:0] rows_data_set,
    input  wire rows_data_accumulator,
    input  wire rows_data_wide,
    input  wire rows_data_accumulate,
    input  wire rows_data_relu,
    input  wire rows_data_local_only,
    input  wire rows_data_is_silent,
    input  wire rows_data_packs,
    input  wire rows_data_is_continued,
    input  wire rows_data_joins_strips,
    input  wire rows_data_ends_strip,
    input  wire rows_data_ends_plane,
    input  wire rows_data_ends_job,
    output wire bursts_valid,
    input  wire bursts_ready,
    output reg  [31:0] bursts_data_address,
    output reg  [7:0] bursts_data_length,
    output reg  [7:0] bursts_data_first_byte,
    output reg  [7:0] bursts_data_last_byte,
    output reg  bursts_data_ends_job
);
    localparam [7:0] BUS_LOG = 8'd5;
    localparam [11:0] BUS_BYTES = 12'd32;
    localparam [7:0] ELEMENT_LOG = 8'd2;
    localparam [31:0] PAGE_MASK = 32'hfff;
    localparam [7:0] SUM_LOG = 8'd2;

    wire [31:0] beat_mask;
    wire [31:0] next_page;
    reg  [31:0] burst_last;
    wire [31:0] length;
    reg  [31:0] bytes;
    reg  [31:0] first_byte;
    reg  [31:0] reach;
    reg  has_beat;
    reg  active;
    reg  [31:0] first;
    reg  [31:0] last;
    reg  ends_row;
    reg  ends_job;
    reg  continues;
    reg  [31:0] left_over;

    assign rows_ready = ~active || (bursts_ready && ends_row);
    assign bursts_valid = active;

    always @(*) begin
        bursts_data_address = first & ~beat_mask;
        bursts_data_length = length[7:0];
        bursts_data_first_byte = first[7:0] & beat_mask[7:0];
        bursts_data_last_byte = burst_last[7:0] & beat_mask[7:0];
        bursts_data_ends_job = ends_job && ends_row;
    end

    assign beat_mask = {20'd0, BUS_BYTES - 12'd1};
    assign next_page = (first | PAGE_MASK) + 32'd1;

    always @(*) begin
        burst_last = PAGE_MASK;
        if (ends_row) begin
            burst_last = last & PAGE_MASK;
        end
    end

    assign length = (burst_last >> BUS_LOG) - ((first & PAGE_MASK) >> BUS_LOG);

    always @(*) begin
        bytes = {12'd0, rows_data_columns} << ELEMENT_LOG;
        if (rows_data_wide) begin
            bytes = {12'd0, rows_data_columns} << SUM_LOG;
        end
    end

    always @(*) begin
        first_byte = rows_data_address & beat_mask;
        if (continues) begin
            first_byte = left_over & beat_mask;
        end
    end

    always @(*) begin
        reach = bytes - 32'd1;
        if (rows_data_is_continued) begin
            reach = bytes - {20'd0, BUS_BYTES};
        end
    end

    always @(*) begin
        has_beat = 1'd1;
        if (rows_data_is_continued) begin
            has_beat = bytes > (~rows_data_address & beat_mask);
        end
    end

    always @(posedge clk) begin
        if (~active || bursts_ready) begin
            if (~active || ends_row) begin
                active <= rows_valid && ~rows_data_local_only && has_beat;
            end
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (~active || bursts_ready) begin
            if (~active || ends_row) begin
                first <= (rows_data_address & ~beat_mask) | first_byte;
            end else begin
                first <= next_page;
            end
        end
    end

    always @(posedge clk) begin
        if (~active || bursts_ready) begin
            if (~active || ends_row) begin
                last <= rows_data_address + reach;
                if (rows_data_is_continued) begin
                    last <= (rows_data_address + reach) | beat_mask;
                end
            end
        end
    end

    always @(posedge clk) begin
        if (~active || bursts_ready) begin
            if (~active || ends_row) begin
                ends_row <= ((rows_data_address & PAGE_MASK) + reach) < (PAGE_MASK + 32'd1);
            end else begin
                ends_row <= next_page == (last & ~PAGE_MASK);
            end
        end
    end

    always @(posedge clk) begin
        if (~active || bursts_ready) begin
            if (~active || ends_row) begin
                ends_job <= rows_data_ends_job;
            end
        end
    end

    always @(posedge clk) begin
        if (rows_valid && rows_ready) begin
            continues <= rows_data_is_continued;
        end
        if (rst) begin
            continues <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (rows_valid && rows_ready) begin
            left_over <= first_byte;
            if (has_beat) begin
                left_over <= 32'd0;
            end
        end
    end

    wire unused = &{1'b0, rows_data_row, rows_data_repeats, rows_data_block_step, rows_data_strips, rows_data_scale,
        rows_data_strip_stride, rows_data_row_stride, rows_data_accumulator, rows_data_set, rows_data_step,
        rows_data_pooling_left_pad, rows_data_pooling_upper_pad, rows_data_pooling_stride, rows_data_pooling_size,
        rows_data_pooling_image_columns, rows_data_pooling_image_rows, rows_data_last_strip_rows, rows_data_strip_rows,
        rows_data_relu, rows_data_accumulate, rows_data_packs, rows_data_is_silent, rows_data_ends_plane,
        rows_data_ends_strip, rows_data_joins_strips, length[31:8]};
endmodule

// Cuts each matrix row into segments, one a cycle and with no gap between rows, and places them in the window. The
// first is offered a cycle after its row is taken.
module warpmesh_segmenter (
    input  wire clk,
    input  wire rst,
    input  wire rows_valid,
    output wire rows_ready,
    input  wire [31:0] rows_data_address,
    input  wire [31:0] rows_data_row_stride,
    input  wire [31:0] rows_data_strip_stride,
    input  wire [31:0] rows_data_scale,
    input  wire [15:0] rows_data_strips,
    input  wire [15:0] rows_data_block_step,
    input  wire [15:0] rows_data_repeats,
    input  wire [19:0] rows_data_row,
    input  wire [19:0] rows_data_columns,
    input  wire [7:0] rows_data_strip_rows,
    input  wire [7:0] rows_data_last_strip_rows,
    input  wire [7:0] rows_data_pooling_image_rows,
    input  wire [7:0] rows_data_pooling_image_columns,
    input  wire [1:0] rows_data_pooling_size,
    input  wire [1:0] rows_data_pooling_stride,
    input  wire [1:0] rows_data_pooling_upper_pad,
    input  wire [1:0] rows_data_pooling_left_pad,
    input  wire [2:0] rows_data_step,
    input  wire [1:0] rows_data_set,
    input  wire rows_data_accumulator,
    input  wire rows_data_wide,
    input  wire rows_data_accumulate,
    input  wire rows_data_relu,
    input  wire rows_data_local_only,
    input  wire rows_data_is_silent,
    input  wire rows_data_packs,
    input  wire rows_data_is_continued,
    input  wire rows_data_joins_strips,
    input  wire rows_data_ends_strip,
    input  wire rows_data_ends_plane,
    input  wire rows_data_ends_job,
    input  wire [7:0] first_cut_columns,
    input  wire first_cut_is_last,
    output wire [19:0] later_columns,
    input  wire [7:0] later_cut_columns,
    input  wire later_cut_is_last,
    output wire segments_valid,
    input  wire segments_ready,
    output reg  [31:0] segments_data_scale,
    output reg  [19:0] segments_data_row,
    output reg  [19:0] segments_data_destination,
    output reg  [7:0] segments_data_columns,
    output reg  [7:0] segments_data_slice,
    output reg  [15:0] segments_data_repeats,
    output reg  [11:0] segments_data_placement_first,
    output reg  [11:0] segments_data_placement_end,
    output reg  [11:0] segments_data_placement_settled,
    output reg  [7:0] segments_data_pooling_image_rows,
    output reg  [7:0] segments_data_pooling_image_columns,
    output reg  [1:0] segments_data_pooling_size,
    output reg  [1:0] segments_data_pooling_stride,
    output reg  [1:0] segments_data_pooling_upper_pad,
    output reg  [1:0] segments_data_pooling_left_pad,
    output reg  [2:0] segments_data_step,
    output reg  [1:0] segments_data_set,
    output reg  segments_data_accumulator,
    output reg  segments_data_wide,
    output reg  segments_data_accumulate,
    output reg  segments_data_relu,
    output reg  segments_data_local_only,
    output reg  segments_data_is_silent,
    output reg  segments_data_packs,
    output reg  segments_data_is_partial,
    output reg  segments_data_ends_row,
    output reg  segments_data_ends_strip,
    output reg  segments_data_ends_plane,
    output reg  segments_data_ends_job
);
    localparam [19:0] BLOCK = 20'd8;
    localparam [11:0] BUS_BYTES = 12'd32;
    localparam [7:0] ELEMENT_LOG = 8'd2;
    localparam [7:0] SUM_LOG = 8'd2;

    reg  [11:0] bytes;
    wire [11:0] beat_mask;
    wire [11:0] segment_first;
    wire [11:0] segment_end;
    reg  [11:0] placement_first;
    reg  [11:0] placement_end;
    reg  [11:0] placement_settled;
    reg  [19:0] remaining;
    reg  in_last_row;
    reg  [7:0] cut_columns;
    reg  cut_is_last;
    reg  active;
    reg  [31:0] segment_scale;
    reg  [19:0] segment_row;
    reg  [19:0] segment_destination;
    reg  [7:0] segment_columns;
    reg  [7:0] segment_slice;
    reg  [15:0] segment_repeats;
    reg  [11:0] segment_placement_first;
    reg  [11:0] segment_placement_end;
    reg  [11:0] segment_placement_settled;
    reg  [7:0] segment_pooling_image_rows;
    reg  [7:0] segment_pooling_image_columns;
    reg  [1:0] segment_pooling_size;
    reg  [1:0] segment_pooling_stride;
    reg  [1:0] segment_pooling_upper_pad;
    reg  [1:0] segment_pooling_left_pad;
    reg  [2:0] segment_step;
    reg  [1:0] segment_set;
    reg  segment_accumulator;
    reg  segment_wide;
    reg  segment_accumulate;
    reg  segment_relu;
    reg  segment_local_only;
    reg  segment_is_silent;
    reg  segment_packs;
    reg  segment_is_partial;
    reg  segment_ends_row;
    reg  segment_ends_strip;
    reg  segment_ends_plane;
    reg  segment_ends_job;
    reg  [19:0] columns_left;
    reg  [15:0] block_step;
    reg  row_ends_job;
    reg  row_is_continued;
    reg  [11:0] cursor;
    reg  [11:0] offset;

    assign rows_ready = ~active || (segments_ready && segment_ends_row);
    assign later_columns = columns_left;
    assign segments_valid = active;

    always @(*) begin
        segments_data_scale = segment_scale;
        segments_data_row = segment_row;
        segments_data_destination = segment_destination;
        segments_data_columns = segment_columns;
        segments_data_slice = segment_slice;
        segments_data_repeats = segment_repeats;
        segments_data_placement_first = segment_placement_first;
        segments_data_placement_end = segment_placement_end;
        segments_data_placement_settled = segment_placement_settled;
        segments_data_pooling_image_rows = segment_pooling_image_rows;
        segments_data_pooling_image_columns = segment_pooling_image_columns;
        segments_data_pooling_size = segment_pooling_size;
        segments_data_pooling_stride = segment_pooling_stride;
        segments_data_pooling_upper_pad = segment_pooling_upper_pad;
        segments_data_pooling_left_pad = segment_pooling_left_pad;
        segments_data_step = segment_step;
        segments_data_set = segment_set;
        segments_data_accumulator = segment_accumulator;
        segments_data_wide = segment_wide;
        segments_data_accumulate = segment_accumulate;
        segments_data_relu = segment_relu;
        segments_data_local_only = segment_local_only;
        segments_data_is_silent = segment_is_silent;
        segments_data_packs = segment_packs;
        segments_data_is_partial = segment_is_partial;
        segments_data_ends_row = segment_ends_row;
        segments_data_ends_strip = segment_ends_strip;
        segments_data_ends_plane = segment_ends_plane;
        segments_data_ends_job = segment_ends_job;
        segments_data_placement_first = placement_first;
        segments_data_placement_end = placement_end;
        segments_data_placement_settled = placement_settled;
    end

    always @(*) begin
        bytes = {4'd0, segment_columns} << ELEMENT_LOG;
        if (segment_wide) begin
            bytes = {4'd0, segment_columns} << SUM_LOG;
        end
    end

    assign beat_mask = BUS_BYTES - 12'd1;
    assign segment_first = cursor + offset;
    assign segment_end = segment_first + bytes;

    always @(*) begin
        placement_first = segment_first;
        placement_end = segment_end;
        placement_settled = segment_end & ~beat_mask;
        if (segment_ends_row && ~row_is_continued) begin
            placement_settled = (segment_end + beat_mask) & ~beat_mask;
        end
    end

    always @(*) begin
        if (active && ~segment_ends_row) begin
            remaining = columns_left;
        end else begin
            remaining = rows_data_columns;
        end
    end

    always @(*) begin
        if (active && ~segment_ends_row) begin
            in_last_row = row_ends_job;
        end else begin
            in_last_row = rows_data_ends_job;
        end
    end

    always @(*) begin
        if (active && ~segment_ends_row) begin
            cut_columns = later_cut_columns;
            cut_is_last = later_cut_is_last;
        end else begin
            cut_columns = first_cut_columns;
            cut_is_last = first_cut_is_last;
        end
    end

    always @(posedge clk) begin
        if (rows_ready) begin
            active <= rows_valid;
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (~active || segments_ready) begin
            segment_columns <= cut_columns;
            segment_placement_first <= 12'd0;
            segment_placement_end <= 12'd0;
            segment_placement_settled <= 12'd0;
            segment_slice <= 8'd0;
            segment_is_partial <= 1'd0;
            segment_ends_row <= cut_is_last;
            segment_ends_job <= in_last_row && cut_is_last;
            segment_row <= segment_row + {4'd0, block_step};
            segment_destination <= segment_destination + BLOCK;
        end
        if (rows_ready) begin
            segment_scale <= rows_data_scale;
            segment_row <= rows_data_row;
            segment_destination <= rows_data_address[19:0];
            segment_pooling_image_rows <= rows_data_pooling_image_rows;
            segment_pooling_image_columns <= rows_data_pooling_image_columns;
            segment_pooling_size <= rows_data_pooling_size;
            segment_pooling_stride <= rows_data_pooling_stride;
            segment_pooling_upper_pad <= rows_data_pooling_upper_pad;
            segment_pooling_left_pad <= rows_data_pooling_left_pad;
            segment_accumulator <= rows_data_accumulator;
            segment_wide <= rows_data_wide;
            segment_accumulate <= rows_data_accumulate;
            segment_relu <= rows_data_relu;
            segment_local_only <= rows_data_local_only;
            segment_ends_strip <= rows_data_ends_strip;
            segment_repeats <= rows_data_repeats;
            segment_packs <= rows_data_packs;
            segment_ends_plane <= rows_data_ends_plane;
            segment_step <= rows_data_step;
            segment_set <= rows_data_set;
            segment_is_silent <= rows_data_is_silent;
        end
    end

    always @(posedge clk) begin
        if (~active || segments_ready) begin
            columns_left <= remaining - BLOCK;
        end
    end

    always @(posedge clk) begin
        if (rows_ready) begin
            block_step <= rows_data_block_step;
        end
    end

    always @(posedge clk) begin
        if (rows_ready) begin
            row_ends_job <= rows_data_ends_job;
        end
    end

    always @(posedge clk) begin
        if (rows_ready) begin
            row_is_continued <= rows_data_is_continued;
        end
    end

    always @(posedge clk) begin
        if (active && segments_ready && ~segment_local_only) begin
            cursor <= cursor + bytes;
            if (segment_ends_row) begin
                cursor <= placement_settled;
            end
        end
        if (rst) begin
            cursor <= 12'd0;
        end
    end

    always @(posedge clk) begin
        if (rows_ready) begin
            offset <= rows_data_address[11:0] & beat_mask;
        end
    end

    wire unused = &{1'b0, rows_data_strip_stride, rows_data_row_stride, rows_data_address[31:20], rows_data_strips,
        rows_data_last_strip_rows, rows_data_strip_rows, rows_data_joins_strips};
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_row_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [4:0] push_data_address,
    input  wire [31:0] push_data_scale,
    input  wire [10:0] push_data_block_step,
    input  wire [10:0] push_data_row,
    input  wire [11:0] push_data_columns,
    input  wire push_data_accumulator,
    input  wire push_data_wide,
    input  wire push_data_accumulate,
    input  wire push_data_local_only,
    input  wire push_data_is_continued,
    input  wire push_data_ends_strip,
    input  wire push_data_ends_plane,
    input  wire push_data_ends_job,
    input  wire [7:0] push_data_cut_columns,
    input  wire push_data_cut_is_last,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [4:0] pop_data_address,
    output reg  [31:0] pop_data_scale,
    output reg  [10:0] pop_data_block_step,
    output reg  [10:0] pop_data_row,
    output reg  [11:0] pop_data_columns,
    output reg  pop_data_accumulator,
    output reg  pop_data_wide,
    output reg  pop_data_accumulate,
    output reg  pop_data_local_only,
    output reg  pop_data_is_continued,
    output reg  pop_data_ends_strip,
    output reg  pop_data_ends_plane,
    output reg  pop_data_ends_job,
    output reg  [7:0] pop_data_cut_columns,
    output reg  pop_data_cut_is_last,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [8:0] tail;
    reg  [8:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [87:0] words [0:511];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_cut_is_last, push_data_cut_columns, push_data_ends_job, push_data_ends_plane,
                push_data_ends_strip, push_data_is_continued, push_data_local_only, push_data_accumulate,
                push_data_wide, push_data_accumulator, push_data_columns, push_data_row, push_data_block_step,
                push_data_scale, push_data_address};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 9'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_cut_is_last, pop_data_cut_columns, pop_data_ends_job, pop_data_ends_plane, pop_data_ends_strip,
                pop_data_is_continued, pop_data_local_only, pop_data_accumulate, pop_data_wide, pop_data_accumulator,
                pop_data_columns, pop_data_row, pop_data_block_step, pop_data_scale, pop_data_address} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 9'd0;
        end else if (pushes) begin
            tail <= tail + 9'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 9'd0;
        end else if (fetches) begin
            head <= head + 9'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 9'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_segments (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data_scale,
    input  wire [19:0] push_data_row,
    input  wire [19:0] push_data_destination,
    input  wire [7:0] push_data_columns,
    input  wire [7:0] push_data_slice,
    input  wire [15:0] push_data_repeats,
    input  wire [11:0] push_data_placement_first,
    input  wire [11:0] push_data_placement_end,
    input  wire [11:0] push_data_placement_settled,
    input  wire [7:0] push_data_pooling_image_rows,
    input  wire [7:0] push_data_pooling_image_columns,
    input  wire [1:0] push_data_pooling_size,
    input  wire [1:0] push_data_pooling_stride,
    input  wire [1:0] push_data_pooling_upper_pad,
    input  wire [1:0] push_data_pooling_left_pad,
    input  wire [2:0] push_data_step,
    input  wire [1:0] push_data_set,
    input  wire push_data_accumulator,
    input  wire push_data_wide,
    input  wire push_data_accumulate,
    input  wire push_data_relu,
    input  wire push_data_local_only,
    input  wire push_data_is_silent,
    input  wire push_data_packs,
    input  wire push_data_is_partial,
    input  wire push_data_ends_row,
    input  wire push_data_ends_strip,
    input  wire push_data_ends_plane,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_scale,
    output reg  [19:0] pop_data_row,
    output reg  [19:0] pop_data_destination,
    output reg  [7:0] pop_data_columns,
    output reg  [7:0] pop_data_slice,
    output reg  [15:0] pop_data_repeats,
    output reg  [11:0] pop_data_placement_first,
    output reg  [11:0] pop_data_placement_end,
    output reg  [11:0] pop_data_placement_settled,
    output reg  [7:0] pop_data_pooling_image_rows,
    output reg  [7:0] pop_data_pooling_image_columns,
    output reg  [1:0] pop_data_pooling_size,
    output reg  [1:0] pop_data_pooling_stride,
    output reg  [1:0] pop_data_pooling_upper_pad,
    output reg  [1:0] pop_data_pooling_left_pad,
    output reg  [2:0] pop_data_step,
    output reg  [1:0] pop_data_set,
    output reg  pop_data_accumulator,
    output reg  pop_data_wide,
    output reg  pop_data_accumulate,
    output reg  pop_data_relu,
    output reg  pop_data_local_only,
    output reg  pop_data_is_silent,
    output reg  pop_data_packs,
    output reg  pop_data_is_partial,
    output reg  pop_data_ends_row,
    output reg  pop_data_ends_strip,
    output reg  pop_data_ends_plane,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  tail;
    reg  head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [180:0] words [0:1];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_ends_job, push_data_ends_plane, push_data_ends_strip, push_data_ends_row,
                push_data_is_partial, push_data_packs, push_data_is_silent, push_data_local_only, push_data_relu,
                push_data_accumulate, push_data_wide, push_data_accumulator, push_data_set, push_data_step,
                push_data_pooling_left_pad, push_data_pooling_upper_pad, push_data_pooling_stride,
                push_data_pooling_size, push_data_pooling_image_columns, push_data_pooling_image_rows,
                push_data_placement_settled, push_data_placement_end, push_data_placement_first, push_data_repeats,
                push_data_slice, push_data_columns, push_data_destination, push_data_row, push_data_scale};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 1'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_ends_plane, pop_data_ends_strip, pop_data_ends_row, pop_data_is_partial,
                pop_data_packs, pop_data_is_silent, pop_data_local_only, pop_data_relu, pop_data_accumulate,
                pop_data_wide, pop_data_accumulator, pop_data_set, pop_data_step, pop_data_pooling_left_pad,
                pop_data_pooling_upper_pad, pop_data_pooling_stride, pop_data_pooling_size,
                pop_data_pooling_image_columns, pop_data_pooling_image_rows, pop_data_placement_settled,
                pop_data_placement_end, pop_data_placement_first, pop_data_repeats, pop_data_slice, pop_data_columns,
                pop_data_destination, pop_data_row, pop_data_scale} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 1'd0;
        end else if (pushes) begin
            tail <= tail + 1'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 1'd0;
        end else if (fetches) begin
            head <= head + 1'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 1'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// Admits beats while the window has space, and releases a segment once its bytes are all there. It can do both in
// every cycle. Without `room`, the window fills and then R waits.
//
// A segment of zeros needs no bytes.
module warpmesh_unpacker (
    input  wire clk,
    input  wire rst,
    input  wire beat_valid,
    output wire beat_ready,
    output wire [11:0] beat_position,
    input  wire segments_valid,
    output wire segments_ready,
    input  wire [31:0] segments_data_scale,
    input  wire [19:0] segments_data_row,
    input  wire [19:0] segments_data_destination,
    input  wire [7:0] segments_data_columns,
    input  wire [7:0] segments_data_slice,
    input  wire [15:0] segments_data_repeats,
    input  wire [11:0] segments_data_placement_first,
    input  wire [11:0] segments_data_placement_end,
    input  wire [11:0] segments_data_placement_settled,
    input  wire [7:0] segments_data_pooling_image_rows,
    input  wire [7:0] segments_data_pooling_image_columns,
    input  wire [1:0] segments_data_pooling_size,
    input  wire [1:0] segments_data_pooling_stride,
    input  wire [1:0] segments_data_pooling_upper_pad,
    input  wire [1:0] segments_data_pooling_left_pad,
    input  wire [2:0] segments_data_step,
    input  wire [1:0] segments_data_set,
    input  wire segments_data_accumulator,
    input  wire segments_data_wide,
    input  wire segments_data_accumulate,
    input  wire segments_data_relu,
    input  wire segments_data_local_only,
    input  wire segments_data_is_silent,
    input  wire segments_data_packs,
    input  wire segments_data_is_partial,
    input  wire segments_data_ends_row,
    input  wire segments_data_ends_strip,
    input  wire segments_data_ends_plane,
    input  wire segments_data_ends_job,
    input  wire room
);
    localparam [11:0] BUS_BYTES = 12'd32;
    localparam [11:0] WINDOW_BYTES = 12'd128;

    wire [11:0] placement_first;
    wire [11:0] placement_end;
    wire [11:0] placement_settled;
    wire [11:0] surplus;
    reg  [11:0] filled;
    reg  [11:0] freed;

    assign beat_ready = (filled - freed) < WINDOW_BYTES;
    assign beat_position = filled;
    assign segments_ready = room && (segments_data_local_only || ~surplus[11]);
    assign placement_first = segments_data_placement_first;
    assign placement_end = segments_data_placement_end;
    assign placement_settled = segments_data_placement_settled;
    assign surplus = filled - placement_end;

    always @(posedge clk) begin
        if (beat_valid && beat_ready) begin
            filled <= filled + BUS_BYTES;
        end
        if (rst) begin
            filled <= 12'd0;
        end
    end

    always @(posedge clk) begin
        if (segments_valid && segments_ready && ~segments_data_local_only) begin
            freed <= placement_settled;
        end
        if (rst) begin
            freed <= 12'd0;
        end
    end

    wire unused = &{1'b0, segments_data_repeats, segments_data_slice, segments_data_columns, segments_data_destination,
        segments_data_row, segments_data_scale, segments_data_relu, segments_data_accumulate, segments_data_wide,
        segments_data_accumulator, segments_data_set, segments_data_step, segments_data_pooling_left_pad,
        segments_data_pooling_upper_pad, segments_data_pooling_stride, segments_data_pooling_size,
        segments_data_pooling_image_columns, segments_data_pooling_image_rows, segments_data_ends_job,
        segments_data_ends_plane, segments_data_ends_strip, segments_data_ends_row, segments_data_is_partial,
        segments_data_packs, segments_data_is_silent, placement_first, surplus[10:0]};
endmodule

// One lane of this:
// `y = scale * x` on `E`-bit lanes, rounded once even when `scale` is 1.
//
// `scale` is a binary32, except that fp16 takes a binary16 from its low bits. Integers are multiplied in binary32,
// rounded and saturated, and a NaN product gives 0.
module warpmesh_scaler_lane (
    input  wire clk,
    input  wire enable,
    input  wire [31:0] x,
    input  wire [31:0] scale,
    output wire [31:0] y
);
    reg  [47:0] product_done_significand;
    reg  product_done_sign;
    reg  [1:0] product_done_special;
    reg  [8:0] product_done_exponent;
    reg  [47:0] scaled_counted_significand;
    reg  scaled_counted_sign;
    reg  [1:0] scaled_counted_special;
    reg  [8:0] scaled_counted_exponent;
    reg  [4:0] scaled_counted_deficit;
    reg  [4:0] scaled_counted_zeros;
    reg  [25:0] scaled_normalised_significand;
    reg  scaled_normalised_sign;
    reg  [1:0] scaled_normalised_special;
    reg  [8:0] scaled_normalised_exponent;
    reg  [4:0] scaled_normalised_deficit;
    reg  [31:0] y_1;

    always @(posedge clk) begin : step
        reg  x_is_normal;
        reg  [1:0] x_special;
        reg  [7:0] x_exponent;
        reg  [23:0] x_significand;
        reg  scale_is_normal;
        reg  [1:0] scale_special;
        reg  [7:0] scale_exponent;
        reg  [23:0] scale_significand;
        reg  product_sign;
        reg  [1:0] product_special;
        reg  [8:0] product_exponent;
        reg  [47:0] product_significand;
        reg  [8:0] scaled_rebiased;
        reg  [9:0] scaled_shortfall;
        reg  [8:0] scaled_raised;
        reg  [4:0] scaled_deficit;
        reg  scaled_zeros_by_16;
        reg  [47:0] scaled_skip_by_16;
        reg  [1:0] scaled_zeros_by_4;
        reg  [15:0] scaled_skip_by_4;
        reg  [1:0] scaled_zeros_by_1;
        reg  [4:0] scaled_zeros;
        reg  [8:0] scaled_room;
        reg  [4:0] scaled_distance;
        reg  [47:0] scaled_left_by_16;
        reg  [40:0] scaled_left_by_4;
        reg  [28:0] scaled_left_by_1;
        reg  [25:0] scaled_kept;
        reg  [25:0] scaled_right_by_16;
        reg  [25:0] scaled_right_by_4;
        reg  [25:0] scaled_right_by_1;
        reg  [25:0] scaled_denormalised_significand;
        reg  scaled_denormalised_sign;
        reg  [1:0] scaled_denormalised_special;
        reg  [8:0] scaled_denormalised_exponent;
        reg  [25:0] scaled_unrounded;
        reg  scaled_overflows;
        reg  [31:0] scaled_packed;
        reg unused;
        if (enable) begin
            x_is_normal = |x[30:23];
            x_special = (&x[30:23]) ? {|x[22:0], 1'd1} : 2'd0;
            x_exponent = x[30:23] | {7'd0, ~x_is_normal};
            x_significand = {x_is_normal, x[22:0]};
            scale_is_normal = |scale[30:23];
            scale_special = (&scale[30:23]) ? {|scale[22:0], 1'd1} : 2'd0;
            scale_exponent = scale[30:23] | {7'd0, ~scale_is_normal};
            scale_significand = {scale_is_normal, scale[22:0]};
            product_sign = x[31] ^ scale[31];
            product_special = (x_special[0] | scale_special[0])
                ? {x_special[1] | scale_special[1] | (x_special[0] & (scale[30:0] == 31'd0))
                | (scale_special[0] & (x[30:0] == 31'd0)), 1'd1} : 2'd0;
            product_exponent = {1'd0, x_exponent} + {1'd0, scale_exponent};
            product_significand = {24'd0, x_significand} * {24'd0, scale_significand};
            scaled_rebiased = product_done_exponent - 9'd126;
            scaled_shortfall = -({1'd0, product_done_exponent} - 10'd127);
            scaled_raised = scaled_shortfall[9] ? scaled_rebiased : 9'd1;
            scaled_deficit = {5{~scaled_shortfall[9]}} & (scaled_shortfall[4:0] | {5{|scaled_shortfall[8:5]}});
            scaled_zeros_by_16 = product_done_significand[47:32] == 16'd0;
            scaled_skip_by_16 = product_done_significand << {scaled_zeros_by_16, 4'd0};
            scaled_zeros_by_4 = {scaled_skip_by_16[47:40] == 8'd0,
                (scaled_skip_by_16[47:44] == 4'd0) ^ (scaled_skip_by_16[47:40] == 8'd0)
                ^ (scaled_skip_by_16[47:36] == 12'd0)};
            scaled_skip_by_4 = scaled_skip_by_16[47:32] << {scaled_zeros_by_4, 2'd0};
            scaled_zeros_by_1 = {scaled_skip_by_4[15:14] == 2'd0,
                (scaled_skip_by_4[15] == 1'd0) ^ (scaled_skip_by_4[15:14] == 2'd0) ^ (scaled_skip_by_4[15:13] == 3'd0)};
            scaled_zeros = {scaled_zeros_by_16, scaled_zeros_by_4, scaled_zeros_by_1};
            scaled_room = scaled_counted_exponent - 9'd1;
            scaled_distance = (scaled_room < {4'd0, scaled_counted_zeros}) ? scaled_room[4:0] : scaled_counted_zeros;
            scaled_left_by_16 = scaled_counted_significand << {scaled_distance[4], 4'd0};
            scaled_left_by_4 = {scaled_left_by_16[47:8], |scaled_left_by_16[7:0]} << {scaled_distance[3:2], 2'd0};
            scaled_left_by_1 = {scaled_left_by_4[40:13], |scaled_left_by_4[12:0]} << scaled_distance[1:0];
            scaled_kept = scaled_normalised_significand;
            scaled_right_by_16 = scaled_kept >> {scaled_normalised_deficit[4], 4'd0};
            scaled_right_by_4 = scaled_right_by_16 >> {scaled_normalised_deficit[3:2], 2'd0};
            scaled_right_by_1 = scaled_right_by_4 >> scaled_normalised_deficit[1:0];
            scaled_denormalised_significand = scaled_right_by_1
                | (26'd0 | {25'd0, |(scaled_kept & ~(~26'd0 << {scaled_normalised_deficit[4], 4'd0}))}
                | {25'd0, |(scaled_right_by_16 & ~(~26'd0 << {scaled_normalised_deficit[3:2], 2'd0}))}
                | {25'd0, |(scaled_right_by_4 & ~(~26'd0 << scaled_normalised_deficit[1:0]))});
            scaled_denormalised_sign = scaled_normalised_sign;
            scaled_denormalised_special = scaled_normalised_special;
            scaled_denormalised_exponent = scaled_normalised_exponent;
            scaled_unrounded = scaled_denormalised_significand;
            scaled_overflows = scaled_denormalised_significand[25] & (9'd254 < scaled_denormalised_exponent);
            scaled_packed = {scaled_denormalised_sign & ~scaled_denormalised_special[1],
                (scaled_denormalised_special[0] | scaled_overflows) ? {~8'd0, scaled_denormalised_special[1], 22'd0}
                : ({{8{scaled_denormalised_significand[25]}} & scaled_denormalised_exponent[7:0],
                        scaled_unrounded[24:2]} + {30'd0,
                        scaled_unrounded[1] & (scaled_unrounded[2] | scaled_unrounded[0])})};
            unused = &{1'b0, scaled_skip_by_16[31:0], scaled_skip_by_4[12:0], scaled_unrounded[25]};
            y_1 <= scaled_packed;
            scaled_normalised_deficit <= scaled_counted_deficit;
            scaled_normalised_exponent <= scaled_counted_exponent - {4'd0, scaled_distance};
            scaled_normalised_special <= scaled_counted_special;
            scaled_normalised_sign <= scaled_counted_sign;
            scaled_normalised_significand <= {scaled_left_by_1[28:4], |scaled_left_by_1[3:0]};
            scaled_counted_zeros <= scaled_zeros;
            scaled_counted_deficit <= scaled_deficit;
            scaled_counted_exponent <= scaled_raised;
            scaled_counted_special <= product_done_special;
            scaled_counted_sign <= product_done_sign;
            scaled_counted_significand <= product_done_significand;
            product_done_exponent <= product_exponent;
            product_done_special <= product_special;
            product_done_sign <= product_sign;
            product_done_significand <= product_significand;
        end
    end
    assign y = y_1;
endmodule

// `y = scale * x` on `E`-bit lanes, rounded once even when `scale` is 1.
//
// `scale` is a binary32, except that fp16 takes a binary16 from its low bits. Integers are multiplied in binary32,
// rounded and saturated, and a NaN product gives 0.
module warpmesh_scaler (
    input  wire clk,
    input  wire enable,
    input  wire [255:0] x,
    input  wire [31:0] scale,
    output wire [255:0] y
);
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;

    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};

    warpmesh_scaler_lane lane_0 (
        .clk(clk),
        .enable(enable),
        .x(x[31:0]),
        .scale(scale),
        .y(lane_0_y)
    );

    warpmesh_scaler_lane lane_1 (
        .clk(clk),
        .enable(enable),
        .x(x[63:32]),
        .scale(scale),
        .y(lane_1_y)
    );

    warpmesh_scaler_lane lane_2 (
        .clk(clk),
        .enable(enable),
        .x(x[95:64]),
        .scale(scale),
        .y(lane_2_y)
    );

    warpmesh_scaler_lane lane_3 (
        .clk(clk),
        .enable(enable),
        .x(x[127:96]),
        .scale(scale),
        .y(lane_3_y)
    );

    warpmesh_scaler_lane lane_4 (
        .clk(clk),
        .enable(enable),
        .x(x[159:128]),
        .scale(scale),
        .y(lane_4_y)
    );

    warpmesh_scaler_lane lane_5 (
        .clk(clk),
        .enable(enable),
        .x(x[191:160]),
        .scale(scale),
        .y(lane_5_y)
    );

    warpmesh_scaler_lane lane_6 (
        .clk(clk),
        .enable(enable),
        .x(x[223:192]),
        .scale(scale),
        .y(lane_6_y)
    );

    warpmesh_scaler_lane lane_7 (
        .clk(clk),
        .enable(enable),
        .x(x[255:224]),
        .scale(scale),
        .y(lane_7_y)
    );
endmodule

// A `fifo` without `push_ready`, for a user who knows that it has room.
module warpmesh_credit_fifo_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    input  wire [255:0] push_data_value,
    input  wire [31:0] push_data_segment_scale,
    input  wire [19:0] push_data_segment_row,
    input  wire [19:0] push_data_segment_destination,
    input  wire [7:0] push_data_segment_columns,
    input  wire [7:0] push_data_segment_slice,
    input  wire [15:0] push_data_segment_repeats,
    input  wire [11:0] push_data_segment_placement_first,
    input  wire [11:0] push_data_segment_placement_end,
    input  wire [11:0] push_data_segment_placement_settled,
    input  wire [7:0] push_data_segment_pooling_image_rows,
    input  wire [7:0] push_data_segment_pooling_image_columns,
    input  wire [1:0] push_data_segment_pooling_size,
    input  wire [1:0] push_data_segment_pooling_stride,
    input  wire [1:0] push_data_segment_pooling_upper_pad,
    input  wire [1:0] push_data_segment_pooling_left_pad,
    input  wire [2:0] push_data_segment_step,
    input  wire [1:0] push_data_segment_set,
    input  wire push_data_segment_accumulator,
    input  wire push_data_segment_wide,
    input  wire push_data_segment_accumulate,
    input  wire push_data_segment_relu,
    input  wire push_data_segment_local_only,
    input  wire push_data_segment_is_silent,
    input  wire push_data_segment_packs,
    input  wire push_data_segment_is_partial,
    input  wire push_data_segment_ends_row,
    input  wire push_data_segment_ends_strip,
    input  wire push_data_segment_ends_plane,
    input  wire push_data_segment_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [255:0] pop_data_value,
    output reg  [31:0] pop_data_segment_scale,
    output reg  [19:0] pop_data_segment_row,
    output reg  [19:0] pop_data_segment_destination,
    output reg  [7:0] pop_data_segment_columns,
    output reg  [7:0] pop_data_segment_slice,
    output reg  [15:0] pop_data_segment_repeats,
    output reg  [11:0] pop_data_segment_placement_first,
    output reg  [11:0] pop_data_segment_placement_end,
    output reg  [11:0] pop_data_segment_placement_settled,
    output reg  [7:0] pop_data_segment_pooling_image_rows,
    output reg  [7:0] pop_data_segment_pooling_image_columns,
    output reg  [1:0] pop_data_segment_pooling_size,
    output reg  [1:0] pop_data_segment_pooling_stride,
    output reg  [1:0] pop_data_segment_pooling_upper_pad,
    output reg  [1:0] pop_data_segment_pooling_left_pad,
    output reg  [2:0] pop_data_segment_step,
    output reg  [1:0] pop_data_segment_set,
    output reg  pop_data_segment_accumulator,
    output reg  pop_data_segment_wide,
    output reg  pop_data_segment_accumulate,
    output reg  pop_data_segment_relu,
    output reg  pop_data_segment_local_only,
    output reg  pop_data_segment_is_silent,
    output reg  pop_data_segment_packs,
    output reg  pop_data_segment_is_partial,
    output reg  pop_data_segment_ends_row,
    output reg  pop_data_segment_ends_strip,
    output reg  pop_data_segment_ends_plane,
    output reg  pop_data_segment_ends_job,
    output wire occupied
);
    reg  [3:0] tail;
    reg  [3:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [436:0] words [0:15];

    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= {push_data_segment_ends_job, push_data_segment_ends_plane, push_data_segment_ends_strip,
                push_data_segment_ends_row, push_data_segment_is_partial, push_data_segment_packs,
                push_data_segment_is_silent, push_data_segment_local_only, push_data_segment_relu,
                push_data_segment_accumulate, push_data_segment_wide, push_data_segment_accumulator,
                push_data_segment_set, push_data_segment_step, push_data_segment_pooling_left_pad,
                push_data_segment_pooling_upper_pad, push_data_segment_pooling_stride, push_data_segment_pooling_size,
                push_data_segment_pooling_image_columns, push_data_segment_pooling_image_rows,
                push_data_segment_placement_settled, push_data_segment_placement_end, push_data_segment_placement_first,
                push_data_segment_repeats, push_data_segment_slice, push_data_segment_columns,
                push_data_segment_destination, push_data_segment_row, push_data_segment_scale, push_data_value};
        end
    end

    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_segment_ends_job, pop_data_segment_ends_plane, pop_data_segment_ends_strip,
                pop_data_segment_ends_row, pop_data_segment_is_partial, pop_data_segment_packs,
                pop_data_segment_is_silent, pop_data_segment_local_only, pop_data_segment_relu,
                pop_data_segment_accumulate, pop_data_segment_wide, pop_data_segment_accumulator, pop_data_segment_set,
                pop_data_segment_step, pop_data_segment_pooling_left_pad, pop_data_segment_pooling_upper_pad,
                pop_data_segment_pooling_stride, pop_data_segment_pooling_size, pop_data_segment_pooling_image_columns,
                pop_data_segment_pooling_image_rows, pop_data_segment_placement_settled, pop_data_segment_placement_end,
                pop_data_segment_placement_first, pop_data_segment_repeats, pop_data_segment_slice,
                pop_data_segment_columns, pop_data_segment_destination, pop_data_segment_row, pop_data_segment_scale,
                pop_data_value} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 4'd0;
        end else if (push_valid) begin
            tail <= tail + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end else if (fetches) begin
            head <= head + 4'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (push_valid ^ fetches) begin
            has_words <= push_valid | ~((head + 4'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO at the end of a pipeline that cannot stall. A word takes a credit, with `reserve`, as it enters the pipeline,
// which it may do only while `has_credit` is set, and gives it back as it leaves by `pop`. There are enough credits to
// take a word every cycle from a pipeline of `latency`. `idle` says that none is taken, and `is_half_taken` that at
// least half are.
module warpmesh_credit_fifo (
    input  wire clk,
    input  wire rst,
    input  wire reserve,
    input  wire push_valid,
    input  wire [255:0] push_data_value,
    input  wire [31:0] push_data_segment_scale,
    input  wire [19:0] push_data_segment_row,
    input  wire [19:0] push_data_segment_destination,
    input  wire [7:0] push_data_segment_columns,
    input  wire [7:0] push_data_segment_slice,
    input  wire [15:0] push_data_segment_repeats,
    input  wire [11:0] push_data_segment_placement_first,
    input  wire [11:0] push_data_segment_placement_end,
    input  wire [11:0] push_data_segment_placement_settled,
    input  wire [7:0] push_data_segment_pooling_image_rows,
    input  wire [7:0] push_data_segment_pooling_image_columns,
    input  wire [1:0] push_data_segment_pooling_size,
    input  wire [1:0] push_data_segment_pooling_stride,
    input  wire [1:0] push_data_segment_pooling_upper_pad,
    input  wire [1:0] push_data_segment_pooling_left_pad,
    input  wire [2:0] push_data_segment_step,
    input  wire [1:0] push_data_segment_set,
    input  wire push_data_segment_accumulator,
    input  wire push_data_segment_wide,
    input  wire push_data_segment_accumulate,
    input  wire push_data_segment_relu,
    input  wire push_data_segment_local_only,
    input  wire push_data_segment_is_silent,
    input  wire push_data_segment_packs,
    input  wire push_data_segment_is_partial,
    input  wire push_data_segment_ends_row,
    input  wire push_data_segment_ends_strip,
    input  wire push_data_segment_ends_plane,
    input  wire push_data_segment_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output wire [255:0] pop_data_value,
    output wire [31:0] pop_data_segment_scale,
    output wire [19:0] pop_data_segment_row,
    output wire [19:0] pop_data_segment_destination,
    output wire [7:0] pop_data_segment_columns,
    output wire [7:0] pop_data_segment_slice,
    output wire [15:0] pop_data_segment_repeats,
    output wire [11:0] pop_data_segment_placement_first,
    output wire [11:0] pop_data_segment_placement_end,
    output wire [11:0] pop_data_segment_placement_settled,
    output wire [7:0] pop_data_segment_pooling_image_rows,
    output wire [7:0] pop_data_segment_pooling_image_columns,
    output wire [1:0] pop_data_segment_pooling_size,
    output wire [1:0] pop_data_segment_pooling_stride,
    output wire [1:0] pop_data_segment_pooling_upper_pad,
    output wire [1:0] pop_data_segment_pooling_left_pad,
    output wire [2:0] pop_data_segment_step,
    output wire [1:0] pop_data_segment_set,
    output wire pop_data_segment_accumulator,
    output wire pop_data_segment_wide,
    output wire pop_data_segment_accumulate,
    output wire pop_data_segment_relu,
    output wire pop_data_segment_local_only,
    output wire pop_data_segment_is_silent,
    output wire pop_data_segment_packs,
    output wire pop_data_segment_is_partial,
    output wire pop_data_segment_ends_row,
    output wire pop_data_segment_ends_strip,
    output wire pop_data_segment_ends_plane,
    output wire pop_data_segment_ends_job,
    output wire has_credit,
    output wire idle,
    output wire is_half_taken
);
    wire queue_pop_valid;
    wire queue_pop_ready;
    wire [255:0] queue_pop_data_value;
    wire [31:0] queue_pop_data_segment_scale;
    wire [19:0] queue_pop_data_segment_row;
    wire [19:0] queue_pop_data_segment_destination;
    wire [7:0] queue_pop_data_segment_columns;
    wire [7:0] queue_pop_data_segment_slice;
    wire [15:0] queue_pop_data_segment_repeats;
    wire [11:0] queue_pop_data_segment_placement_first;
    wire [11:0] queue_pop_data_segment_placement_end;
    wire [11:0] queue_pop_data_segment_placement_settled;
    wire [7:0] queue_pop_data_segment_pooling_image_rows;
    wire [7:0] queue_pop_data_segment_pooling_image_columns;
    wire [1:0] queue_pop_data_segment_pooling_size;
    wire [1:0] queue_pop_data_segment_pooling_stride;
    wire [1:0] queue_pop_data_segment_pooling_upper_pad;
    wire [1:0] queue_pop_data_segment_pooling_left_pad;
    wire [2:0] queue_pop_data_segment_step;
    wire [1:0] queue_pop_data_segment_set;
    wire queue_pop_data_segment_accumulator;
    wire queue_pop_data_segment_wide;
    wire queue_pop_data_segment_accumulate;
    wire queue_pop_data_segment_relu;
    wire queue_pop_data_segment_local_only;
    wire queue_pop_data_segment_is_silent;
    wire queue_pop_data_segment_packs;
    wire queue_pop_data_segment_is_partial;
    wire queue_pop_data_segment_ends_row;
    wire queue_pop_data_segment_ends_strip;
    wire queue_pop_data_segment_ends_plane;
    wire queue_pop_data_segment_ends_job;
    wire queue_occupied;
    reg  [4:0] reserved;

    assign queue_pop_ready = pop_ready;
    assign pop_valid = queue_pop_valid;
    assign pop_data_value = queue_pop_data_value;
    assign pop_data_segment_scale = queue_pop_data_segment_scale;
    assign pop_data_segment_row = queue_pop_data_segment_row;
    assign pop_data_segment_destination = queue_pop_data_segment_destination;
    assign pop_data_segment_columns = queue_pop_data_segment_columns;
    assign pop_data_segment_slice = queue_pop_data_segment_slice;
    assign pop_data_segment_repeats = queue_pop_data_segment_repeats;
    assign pop_data_segment_placement_first = queue_pop_data_segment_placement_first;
    assign pop_data_segment_placement_end = queue_pop_data_segment_placement_end;
    assign pop_data_segment_placement_settled = queue_pop_data_segment_placement_settled;
    assign pop_data_segment_pooling_image_rows = queue_pop_data_segment_pooling_image_rows;
    assign pop_data_segment_pooling_image_columns = queue_pop_data_segment_pooling_image_columns;
    assign pop_data_segment_pooling_size = queue_pop_data_segment_pooling_size;
    assign pop_data_segment_pooling_stride = queue_pop_data_segment_pooling_stride;
    assign pop_data_segment_pooling_upper_pad = queue_pop_data_segment_pooling_upper_pad;
    assign pop_data_segment_pooling_left_pad = queue_pop_data_segment_pooling_left_pad;
    assign pop_data_segment_step = queue_pop_data_segment_step;
    assign pop_data_segment_set = queue_pop_data_segment_set;
    assign pop_data_segment_accumulator = queue_pop_data_segment_accumulator;
    assign pop_data_segment_wide = queue_pop_data_segment_wide;
    assign pop_data_segment_accumulate = queue_pop_data_segment_accumulate;
    assign pop_data_segment_relu = queue_pop_data_segment_relu;
    assign pop_data_segment_local_only = queue_pop_data_segment_local_only;
    assign pop_data_segment_is_silent = queue_pop_data_segment_is_silent;
    assign pop_data_segment_packs = queue_pop_data_segment_packs;
    assign pop_data_segment_is_partial = queue_pop_data_segment_is_partial;
    assign pop_data_segment_ends_row = queue_pop_data_segment_ends_row;
    assign pop_data_segment_ends_strip = queue_pop_data_segment_ends_strip;
    assign pop_data_segment_ends_plane = queue_pop_data_segment_ends_plane;
    assign pop_data_segment_ends_job = queue_pop_data_segment_ends_job;

    always @(posedge clk) begin
        if (rst) begin
            reserved <= 5'd0;
        end else if (reserve ^ (queue_pop_valid & queue_pop_ready)) begin
            reserved <= reserved + (reserve ? 5'd1 : ~5'd0);
        end
    end

    assign has_credit = ~reserved[4];
    assign idle = ~(|reserved);
    assign is_half_taken = |reserved[4:3];

    wire unused = &{1'b0, queue_occupied};

    warpmesh_credit_fifo_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(push_valid),
        .push_data_value(push_data_value),
        .push_data_segment_scale(push_data_segment_scale),
        .push_data_segment_row(push_data_segment_row),
        .push_data_segment_destination(push_data_segment_destination),
        .push_data_segment_columns(push_data_segment_columns),
        .push_data_segment_slice(push_data_segment_slice),
        .push_data_segment_repeats(push_data_segment_repeats),
        .push_data_segment_placement_first(push_data_segment_placement_first),
        .push_data_segment_placement_end(push_data_segment_placement_end),
        .push_data_segment_placement_settled(push_data_segment_placement_settled),
        .push_data_segment_pooling_image_rows(push_data_segment_pooling_image_rows),
        .push_data_segment_pooling_image_columns(push_data_segment_pooling_image_columns),
        .push_data_segment_pooling_size(push_data_segment_pooling_size),
        .push_data_segment_pooling_stride(push_data_segment_pooling_stride),
        .push_data_segment_pooling_upper_pad(push_data_segment_pooling_upper_pad),
        .push_data_segment_pooling_left_pad(push_data_segment_pooling_left_pad),
        .push_data_segment_step(push_data_segment_step),
        .push_data_segment_set(push_data_segment_set),
        .push_data_segment_accumulator(push_data_segment_accumulator),
        .push_data_segment_wide(push_data_segment_wide),
        .push_data_segment_accumulate(push_data_segment_accumulate),
        .push_data_segment_relu(push_data_segment_relu),
        .push_data_segment_local_only(push_data_segment_local_only),
        .push_data_segment_is_silent(push_data_segment_is_silent),
        .push_data_segment_packs(push_data_segment_packs),
        .push_data_segment_is_partial(push_data_segment_is_partial),
        .push_data_segment_ends_row(push_data_segment_ends_row),
        .push_data_segment_ends_strip(push_data_segment_ends_strip),
        .push_data_segment_ends_plane(push_data_segment_ends_plane),
        .push_data_segment_ends_job(push_data_segment_ends_job),
        .pop_valid(queue_pop_valid),
        .pop_ready(queue_pop_ready),
        .pop_data_value(queue_pop_data_value),
        .pop_data_segment_scale(queue_pop_data_segment_scale),
        .pop_data_segment_row(queue_pop_data_segment_row),
        .pop_data_segment_destination(queue_pop_data_segment_destination),
        .pop_data_segment_columns(queue_pop_data_segment_columns),
        .pop_data_segment_slice(queue_pop_data_segment_slice),
        .pop_data_segment_repeats(queue_pop_data_segment_repeats),
        .pop_data_segment_placement_first(queue_pop_data_segment_placement_first),
        .pop_data_segment_placement_end(queue_pop_data_segment_placement_end),
        .pop_data_segment_placement_settled(queue_pop_data_segment_placement_settled),
        .pop_data_segment_pooling_image_rows(queue_pop_data_segment_pooling_image_rows),
        .pop_data_segment_pooling_image_columns(queue_pop_data_segment_pooling_image_columns),
        .pop_data_segment_pooling_size(queue_pop_data_segment_pooling_size),
        .pop_data_segment_pooling_stride(queue_pop_data_segment_pooling_stride),
        .pop_data_segment_pooling_upper_pad(queue_pop_data_segment_pooling_upper_pad),
        .pop_data_segment_pooling_left_pad(queue_pop_data_segment_pooling_left_pad),
        .pop_data_segment_step(queue_pop_data_segment_step),
        .pop_data_segment_set(queue_pop_data_segment_set),
        .pop_data_segment_accumulator(queue_pop_data_segment_accumulator),
        .pop_data_segment_wide(queue_pop_data_segment_wide),
        .pop_data_segment_accumulate(queue_pop_data_segment_accumulate),
        .pop_data_segment_relu(queue_pop_data_segment_relu),
        .pop_data_segment_local_only(queue_pop_data_segment_local_only),
        .pop_data_segment_is_silent(queue_pop_data_segment_is_silent),
        .pop_data_segment_packs(queue_pop_data_segment_packs),
        .pop_data_segment_is_partial(queue_pop_data_segment_is_partial),
        .pop_data_segment_ends_row(queue_pop_data_segment_ends_row),
        .pop_data_segment_ends_strip(queue_pop_data_segment_ends_strip),
        .pop_data_segment_ends_plane(queue_pop_data_segment_ends_plane),
        .pop_data_segment_ends_job(queue_pop_data_segment_ends_job),
        .occupied(queue_occupied)
    );
endmodule

// One lane of this:
// Widens `x` from `E` to 32 bits a lane as `y`, exactly and combinationally. Binary32 passes untouched.
module warpmesh_widen_lane (
    input  wire [31:0] x,
    output wire [31:0] y
);

    assign y = x;
endmodule

// Widens `x` from `E` to 32 bits a lane as `y`, exactly and combinationally. Binary32 passes untouched.
module warpmesh_widen (
    input  wire [255:0] x,
    output wire [255:0] y
);
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;

    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};

    warpmesh_widen_lane lane_0 (
        .x(x[31:0]),
        .y(lane_0_y)
    );

    warpmesh_widen_lane lane_1 (
        .x(x[63:32]),
        .y(lane_1_y)
    );

    warpmesh_widen_lane lane_2 (
        .x(x[95:64]),
        .y(lane_2_y)
    );

    warpmesh_widen_lane lane_3 (
        .x(x[127:96]),
        .y(lane_3_y)
    );

    warpmesh_widen_lane lane_4 (
        .x(x[159:128]),
        .y(lane_4_y)
    );

    warpmesh_widen_lane lane_5 (
        .x(x[191:160]),
        .y(lane_5_y)
    );

    warpmesh_widen_lane lane_6 (
        .x(x[223:192]),
        .y(lane_6_y)
    );

    warpmesh_widen_lane lane_7 (
        .x(x[255:224]),
        .y(lane_7_y)
    );
endmodule

// Writes one local row a cycle, or one slice, if the bus delivers its bytes. Beats pass through the window, the scaler
// and a FIFO in which they wait for a bank. Data that came with an error response is written like any other.
//
// Addresses run ahead of the data as far as the slave allows. While a bank is busy the FIFO and the window fill, and
// then R waits. A job is done when its last row can be read.
//
// Ports: `jobs` and `done`; AXI's AR and R channels; the write ports `scratchpad` and `accumulator`, with `adds`;
// `failed`; and `bytes`, the number taken from the bus in this cycle.
module warpmesh_load (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [31:0] jobs_data_address,
    input  wire [31:0] jobs_data_row_stride,
    input  wire [31:0] jobs_data_strip_stride,
    input  wire [31:0] jobs_data_scale,
    input  wire [15:0] jobs_data_strips,
    input  wire [15:0] jobs_data_block_step,
    input  wire [15:0] jobs_data_repeats,
    input  wire [19:0] jobs_data_row,
    input  wire [19:0] jobs_data_columns,
    input  wire [7:0] jobs_data_strip_rows,
    input  wire [7:0] jobs_data_last_strip_rows,
    input  wire [7:0] jobs_data_pooling_image_rows,
    input  wire [7:0] jobs_data_pooling_image_columns,
    input  wire [1:0] jobs_data_pooling_size,
    input  wire [1:0] jobs_data_pooling_stride,
    input  wire [1:0] jobs_data_pooling_upper_pad,
    input  wire [1:0] jobs_data_pooling_left_pad,
    input  wire [2:0] jobs_data_step,
    input  wire [1:0] jobs_data_set,
    input  wire jobs_data_accumulator,
    input  wire jobs_data_wide,
    input  wire jobs_data_accumulate,
    input  wire jobs_data_relu,
    input  wire jobs_data_local_only,
    input  wire jobs_data_is_silent,
    input  wire jobs_data_packs,
    input  wire jobs_data_is_continued,
    input  wire jobs_data_joins_strips,
    input  wire jobs_data_ends_strip,
    input  wire jobs_data_ends_plane,
    input  wire jobs_data_ends_job,
    output wire m_axi_arid,
    output wire [31:0] m_axi_araddr,
    output wire [7:0] m_axi_arlen,
    output wire [2:0] m_axi_arsize,
    output wire [1:0] m_axi_arburst,
    output wire m_axi_arlock,
    output wire [3:0] m_axi_arcache,
    output wire [2:0] m_axi_arprot,
    output wire m_axi_arvalid,
    input  wire m_axi_arready,
    output wire [11:0] bytes,
    input  wire m_axi_rid,
    input  wire [1:0] m_axi_rresp,
    input  wire m_axi_rvalid,
    output wire m_axi_rready,
    output wire failed,
    input  wire [255:0] m_axi_rdata,
    input  wire m_axi_rlast,
    output wire scratchpad_valid,
    input  wire scratchpad_ready,
    output wire [10:0] scratchpad_address,
    output wire [7:0] scratchpad_strobe,
    output wire [255:0] scratchpad_data,
    output wire accumulator_valid,
    input  wire accumulator_ready,
    output wire [8:0] accumulator_address,
    output wire [7:0] accumulator_strobe,
    output wire [255:0] accumulator_data,
    output wire adds,
    output wire done
);
    localparam [2:0] AXI_PROT = 3'd0;
    localparam [3:0] AXI_CACHE = 4'd2;
    localparam [1:0] BURST_INCR = 2'd1;

    wire is_continued;
    wire joins_strips;
    wire walker_jobs_ready;
    wire walker_rows_valid;
    wire walker_rows_ready;
    wire [31:0] walker_rows_data_address;
    wire [31:0] walker_rows_data_row_stride;
    wire [31:0] walker_rows_data_strip_stride;
    wire [31:0] walker_rows_data_scale;
    wire [15:0] walker_rows_data_strips;
    wire [15:0] walker_rows_data_block_step;
    wire [15:0] walker_rows_data_repeats;
    wire [19:0] walker_rows_data_row;
    wire [19:0] walker_rows_data_columns;
    wire [7:0] walker_rows_data_strip_rows;
    wire [7:0] walker_rows_data_last_strip_rows;
    wire [7:0] walker_rows_data_pooling_image_rows;
    wire [7:0] walker_rows_data_pooling_image_columns;
    wire [1:0] walker_rows_data_pooling_size;
    wire [1:0] walker_rows_data_pooling_stride;
    wire [1:0] walker_rows_data_pooling_upper_pad;
    wire [1:0] walker_rows_data_pooling_left_pad;
    wire [2:0] walker_rows_data_step;
    wire [1:0] walker_rows_data_set;
    wire walker_rows_data_accumulator;
    wire walker_rows_data_wide;
    wire walker_rows_data_accumulate;
    wire walker_rows_data_relu;
    wire walker_rows_data_local_only;
    wire walker_rows_data_is_silent;
    wire walker_rows_data_packs;
    wire walker_rows_data_is_continued;
    wire walker_rows_data_joins_strips;
    wire walker_rows_data_ends_strip;
    wire walker_rows_data_ends_plane;
    wire walker_rows_data_ends_job;
    wire splitter_rows_ready;
    wire splitter_bursts_valid;
    wire [31:0] splitter_bursts_data_address;
    wire [7:0] splitter_bursts_data_length;
    wire [7:0] splitter_bursts_data_first_byte;
    wire [7:0] splitter_bursts_data_last_byte;
    wire splitter_bursts_data_ends_job;
    wire segmenter_rows_ready;
    wire [19:0] segmenter_later_columns;
    wire segmenter_segments_valid;
    wire [31:0] segmenter_segments_data_scale;
    wire [19:0] segmenter_segments_data_row;
    wire [19:0] segmenter_segments_data_destination;
    wire [7:0] segmenter_segments_data_columns;
    wire [7:0] segmenter_segments_data_slice;
    wire [15:0] segmenter_segments_data_repeats;
    wire [11:0] segmenter_segments_data_placement_first;
    wire [11:0] segmenter_segments_data_placement_end;
    wire [11:0] segmenter_segments_data_placement_settled;
    wire [7:0] segmenter_segments_data_pooling_image_rows;
    wire [7:0] segmenter_segments_data_pooling_image_columns;
    wire [1:0] segmenter_segments_data_pooling_size;
    wire [1:0] segmenter_segments_data_pooling_stride;
    wire [1:0] segmenter_segments_data_pooling_upper_pad;
    wire [1:0] segmenter_segments_data_pooling_left_pad;
    wire [2:0] segmenter_segments_data_step;
    wire [1:0] segmenter_segments_data_set;
    wire segmenter_segments_data_accumulator;
    wire segmenter_segments_data_wide;
    wire segmenter_segments_data_accumulate;
    wire segmenter_segments_data_relu;
    wire segmenter_segments_data_local_only;
    wire segmenter_segments_data_is_silent;
    wire segmenter_segments_data_packs;
    wire segmenter_segments_data_is_partial;
    wire segmenter_segments_data_ends_row;
    wire segmenter_segments_data_ends_strip;
    wire segmenter_segments_data_ends_plane;
    wire segmenter_segments_data_ends_job;
    wire later_rows_push_ready;
    wire later_rows_pop_valid;
    wire [4:0] later_rows_pop_data_address;
    wire [31:0] later_rows_pop_data_scale;
    wire [10:0] later_rows_pop_data_block_step;
    wire [10:0] later_rows_pop_data_row;
    wire [11:0] later_rows_pop_data_columns;
    wire later_rows_pop_data_accumulator;
    wire later_rows_pop_data_wide;
    wire later_rows_pop_data_accumulate;
    wire later_rows_pop_data_local_only;
    wire later_rows_pop_data_is_continued;
    wire later_rows_pop_data_ends_strip;
    wire later_rows_pop_data_ends_plane;
    wire later_rows_pop_data_ends_job;
    wire [7:0] later_rows_pop_data_cut_columns;
    wire later_rows_pop_data_cut_is_last;
    wire later_rows_occupied;
    wire segments_push_ready;
    wire segments_pop_valid;
    wire segments_pop_ready;
    wire [31:0] segments_pop_data_scale;
    wire [19:0] segments_pop_data_row;
    wire [19:0] segments_pop_data_destination;
    wire [7:0] segments_pop_data_columns;
    wire [7:0] segments_pop_data_slice;
    wire [15:0] segments_pop_data_repeats;
    wire [11:0] segments_pop_data_placement_first;
    wire [11:0] segments_pop_data_placement_end;
    wire [11:0] segments_pop_data_placement_settled;
    wire [7:0] segments_pop_data_pooling_image_rows;
    wire [7:0] segments_pop_data_pooling_image_columns;
    wire [1:0] segments_pop_data_pooling_size;
    wire [1:0] segments_pop_data_pooling_stride;
    wire [1:0] segments_pop_data_pooling_upper_pad;
    wire [1:0] segments_pop_data_pooling_left_pad;
    wire [2:0] segments_pop_data_step;
    wire [1:0] segments_pop_data_set;
    wire segments_pop_data_accumulator;
    wire segments_pop_data_wide;
    wire segments_pop_data_accumulate;
    wire segments_pop_data_relu;
    wire segments_pop_data_local_only;
    wire segments_pop_data_is_silent;
    wire segments_pop_data_packs;
    wire segments_pop_data_is_partial;
    wire segments_pop_data_ends_row;
    wire segments_pop_data_ends_strip;
    wire segments_pop_data_ends_plane;
    wire segments_pop_data_ends_job;
    wire segments_occupied;
    wire unpacker_beat_ready;
    wire [11:0] unpacker_beat_position;
    wire unpacker_segments_ready;
    wire takes;
    reg  was_error;
    wire beat_arrives;
    wire [1:0] first_chunk;
    wire [4:0] first_lane;
    wire [1:0] second_chunk;
    reg  [255:0] run;
    reg  [4:0] run_lane;
    wire [255:0] rotated_by_16;
    wire [255:0] rotated_by_8;
    wire [255:0] rotated_by_4;
    wire [255:0] rotated_by_2;
    wire [255:0] rotated_by_1;
    reg  read_valid;
    reg  [31:0] read_segment_scale;
    reg  [19:0] read_segment_row;
    reg  [19:0] read_segment_destination;
    reg  [7:0] read_segment_columns;
    reg  [7:0] read_segment_slice;
    reg  [15:0] read_segment_repeats;
    reg  [11:0] read_segment_placement_first;
    reg  [11:0] read_segment_placement_end;
    reg  [11:0] read_segment_placement_settled;
    reg  [7:0] read_segment_pooling_image_rows;
    reg  [7:0] read_segment_pooling_image_columns;
    reg  [1:0] read_segment_pooling_size;
    reg  [1:0] read_segment_pooling_stride;
    reg  [1:0] read_segment_pooling_upper_pad;
    reg  [1:0] read_segment_pooling_left_pad;
    reg  [2:0] read_segment_step;
    reg  [1:0] read_segment_set;
    reg  read_segment_accumulator;
    reg  read_segment_wide;
    reg  read_segment_accumulate;
    reg  read_segment_relu;
    reg  read_segment_local_only;
    reg  read_segment_is_silent;
    reg  read_segment_packs;
    reg  read_segment_is_partial;
    reg  read_segment_ends_row;
    reg  read_segment_ends_strip;
    reg  read_segment_ends_plane;
    reg  read_segment_ends_job;
    reg  [255:0] aligned;
    reg  aligned_valid;
    reg  [31:0] aligned_segment_scale;
    reg  [19:0] aligned_segment_row;
    reg  [19:0] aligned_segment_destination;
    reg  [7:0] aligned_segment_columns;
    reg  [7:0] aligned_segment_slice;
    reg  [15:0] aligned_segment_repeats;
    reg  [11:0] aligned_segment_placement_first;
    reg  [11:0] aligned_segment_placement_end;
    reg  [11:0] aligned_segment_placement_settled;
    reg  [7:0] aligned_segment_pooling_image_rows;
    reg  [7:0] aligned_segment_pooling_image_columns;
    reg  [1:0] aligned_segment_pooling_size;
    reg  [1:0] aligned_segment_pooling_stride;
    reg  [1:0] aligned_segment_pooling_upper_pad;
    reg  [1:0] aligned_segment_pooling_left_pad;
    reg  [2:0] aligned_segment_step;
    reg  [1:0] aligned_segment_set;
    reg  aligned_segment_accumulator;
    reg  aligned_segment_wide;
    reg  aligned_segment_accumulate;
    reg  aligned_segment_relu;
    reg  aligned_segment_local_only;
    reg  aligned_segment_is_silent;
    reg  aligned_segment_packs;
    reg  aligned_segment_is_partial;
    reg  aligned_segment_ends_row;
    reg  aligned_segment_ends_strip;
    reg  aligned_segment_ends_plane;
    reg  aligned_segment_ends_job;
    reg  aligned_is_scaled;
    reg  [31:0] aligned_scale;
    wire [255:0] scaler_y;
    reg  [2:0] scaler_steps_left;
    wire scaler_enabled;
    reg  [3:0] scaling_valids;
    reg  [1:0] scaling_tail;
    reg  [1:0] scaling_head;
    reg  [31:0] scaling_scale;
    reg  [19:0] scaling_row;
    reg  [19:0] scaling_destination;
    reg  [7:0] scaling_columns;
    reg  [7:0] scaling_slice;
    reg  [15:0] scaling_repeats;
    reg  [11:0] scaling_placement_first;
    reg  [11:0] scaling_placement_end;
    reg  [11:0] scaling_placement_settled;
    reg  [7:0] scaling_pooling_image_rows;
    reg  [7:0] scaling_pooling_image_columns;
    reg  [1:0] scaling_pooling_size;
    reg  [1:0] scaling_pooling_stride;
    reg  [1:0] scaling_pooling_upper_pad;
    reg  [1:0] scaling_pooling_left_pad;
    reg  [2:0] scaling_step;
    reg  [1:0] scaling_set;
    reg  scaling_accumulator;
    reg  scaling_wide;
    reg  scaling_accumulate;
    reg  scaling_relu;
    reg  scaling_local_only;
    reg  scaling_is_silent;
    reg  scaling_packs;
    reg  scaling_is_partial;
    reg  scaling_ends_row;
    reg  scaling_ends_strip;
    reg  scaling_ends_plane;
    reg  scaling_ends_job;
    wire scaled_pop_valid;
    wire scaled_pop_ready;
    wire [255:0] scaled_pop_data_value;
    wire [31:0] scaled_pop_data_segment_scale;
    wire [19:0] scaled_pop_data_segment_row;
    wire [19:0] scaled_pop_data_segment_destination;
    wire [7:0] scaled_pop_data_segment_columns;
    wire [7:0] scaled_pop_data_segment_slice;
    wire [15:0] scaled_pop_data_segment_repeats;
    wire [11:0] scaled_pop_data_segment_placement_first;
    wire [11:0] scaled_pop_data_segment_placement_end;
    wire [11:0] scaled_pop_data_segment_placement_settled;
    wire [7:0] scaled_pop_data_segment_pooling_image_rows;
    wire [7:0] scaled_pop_data_segment_pooling_image_columns;
    wire [1:0] scaled_pop_data_segment_pooling_size;
    wire [1:0] scaled_pop_data_segment_pooling_stride;
    wire [1:0] scaled_pop_data_segment_pooling_upper_pad;
    wire [1:0] scaled_pop_data_segment_pooling_left_pad;
    wire [2:0] scaled_pop_data_segment_step;
    wire [1:0] scaled_pop_data_segment_set;
    wire scaled_pop_data_segment_accumulator;
    wire scaled_pop_data_segment_wide;
    wire scaled_pop_data_segment_accumulate;
    wire scaled_pop_data_segment_relu;
    wire scaled_pop_data_segment_local_only;
    wire scaled_pop_data_segment_is_silent;
    wire scaled_pop_data_segment_packs;
    wire scaled_pop_data_segment_is_partial;
    wire scaled_pop_data_segment_ends_row;
    wire scaled_pop_data_segment_ends_strip;
    wire scaled_pop_data_segment_ends_plane;
    wire scaled_pop_data_segment_ends_job;
    wire scaled_has_credit;
    wire scaled_idle;
    wire scaled_is_half_taken;
    wire [7:0] strobe;
    wire [255:0] widen_y;
    reg  done_1;
    reg  done_2;
    reg  done_3;
    reg  done_4;
    reg  done_5;
    reg  done_6;
    reg  [7:0] window_0 [0:3];
    reg  [7:0] window_1 [0:3];
    reg  [7:0] window_2 [0:3];
    reg  [7:0] window_3 [0:3];
    reg  [7:0] window_4 [0:3];
    reg  [7:0] window_5 [0:3];
    reg  [7:0] window_6 [0:3];
    reg  [7:0] window_7 [0:3];
    reg  [7:0] window_8 [0:3];
    reg  [7:0] window_9 [0:3];
    reg  [7:0] window_10 [0:3];
    reg  [7:0] window_11 [0:3];
    reg  [7:0] window_12 [0:3];
    reg  [7:0] window_13 [0:3];
    reg  [7:0] window_14 [0:3];
    reg  [7:0] window_15 [0:3];
    reg  [7:0] window_16 [0:3];
    reg  [7:0] window_17 [0:3];
    reg  [7:0] window_18 [0:3];
    reg  [7:0] window_19 [0:3];
    reg  [7:0] window_20 [0:3];
    reg  [7:0] window_21 [0:3];
    reg  [7:0] window_22 [0:3];
    reg  [7:0] window_23 [0:3];
    reg  [7:0] window_24 [0:3];
    reg  [7:0] window_25 [0:3];
    reg  [7:0] window_26 [0:3];
    reg  [7:0] window_27 [0:3];
    reg  [7:0] window_28 [0:3];
    reg  [7:0] window_29 [0:3];
    reg  [7:0] window_30 [0:3];
    reg  [7:0] window_31 [0:3];
    reg  [180:0] scaling_tags [0:3];

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_0[unpacker_beat_position[6:5]] <= m_axi_rdata[7:0];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_1[unpacker_beat_position[6:5]] <= m_axi_rdata[15:8];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_2[unpacker_beat_position[6:5]] <= m_axi_rdata[23:16];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_3[unpacker_beat_position[6:5]] <= m_axi_rdata[31:24];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_4[unpacker_beat_position[6:5]] <= m_axi_rdata[39:32];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_5[unpacker_beat_position[6:5]] <= m_axi_rdata[47:40];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_6[unpacker_beat_position[6:5]] <= m_axi_rdata[55:48];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_7[unpacker_beat_position[6:5]] <= m_axi_rdata[63:56];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_8[unpacker_beat_position[6:5]] <= m_axi_rdata[71:64];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_9[unpacker_beat_position[6:5]] <= m_axi_rdata[79:72];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_10[unpacker_beat_position[6:5]] <= m_axi_rdata[87:80];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_11[unpacker_beat_position[6:5]] <= m_axi_rdata[95:88];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_12[unpacker_beat_position[6:5]] <= m_axi_rdata[103:96];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_13[unpacker_beat_position[6:5]] <= m_axi_rdata[111:104];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_14[unpacker_beat_position[6:5]] <= m_axi_rdata[119:112];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_15[unpacker_beat_position[6:5]] <= m_axi_rdata[127:120];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_16[unpacker_beat_position[6:5]] <= m_axi_rdata[135:128];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_17[unpacker_beat_position[6:5]] <= m_axi_rdata[143:136];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_18[unpacker_beat_position[6:5]] <= m_axi_rdata[151:144];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_19[unpacker_beat_position[6:5]] <= m_axi_rdata[159:152];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_20[unpacker_beat_position[6:5]] <= m_axi_rdata[167:160];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_21[unpacker_beat_position[6:5]] <= m_axi_rdata[175:168];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_22[unpacker_beat_position[6:5]] <= m_axi_rdata[183:176];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_23[unpacker_beat_position[6:5]] <= m_axi_rdata[191:184];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_24[unpacker_beat_position[6:5]] <= m_axi_rdata[199:192];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_25[unpacker_beat_position[6:5]] <= m_axi_rdata[207:200];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_26[unpacker_beat_position[6:5]] <= m_axi_rdata[215:208];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_27[unpacker_beat_position[6:5]] <= m_axi_rdata[223:216];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_28[unpacker_beat_position[6:5]] <= m_axi_rdata[231:224];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_29[unpacker_beat_position[6:5]] <= m_axi_rdata[239:232];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_30[unpacker_beat_position[6:5]] <= m_axi_rdata[247:240];
        end
    end

    always @(posedge clk) begin
        if (beat_arrives) begin
            window_31[unpacker_beat_position[6:5]] <= m_axi_rdata[255:248];
        end
    end

    always @(posedge clk) begin
        if (aligned_valid) begin
            scaling_tags[scaling_tail] <= {aligned_segment_ends_job, aligned_segment_ends_plane,
                aligned_segment_ends_strip, aligned_segment_ends_row, aligned_segment_is_partial, aligned_segment_packs,
                aligned_segment_is_silent, aligned_segment_local_only, aligned_segment_relu, aligned_segment_accumulate,
                aligned_segment_wide, aligned_segment_accumulator, aligned_segment_set, aligned_segment_step,
                aligned_segment_pooling_left_pad, aligned_segment_pooling_upper_pad, aligned_segment_pooling_stride,
                aligned_segment_pooling_size, aligned_segment_pooling_image_columns, aligned_segment_pooling_image_rows,
                aligned_segment_placement_settled, aligned_segment_placement_end, aligned_segment_placement_first,
                aligned_segment_repeats, aligned_segment_slice, aligned_segment_columns, aligned_segment_destination,
                aligned_segment_row, aligned_segment_scale};
        end
    end

    assign jobs_ready = walker_jobs_ready;
    assign is_continued = (jobs_data_row_stride ==
        (jobs_data_wide ? {{10'd0, jobs_data_columns}, 2'd0} : {{10'd0, jobs_data_columns}, 2'd0}))
        & ~(|jobs_data_step);
    assign joins_strips = (jobs_data_strip_stride == {jobs_data_row_stride[28:0], 3'd0}) & ~(|jobs_data_pooling_stride);
    assign walker_rows_ready = &{splitter_rows_ready, later_rows_push_ready};
    assign m_axi_arid = 1'd0;
    assign m_axi_araddr = splitter_bursts_valid ? splitter_bursts_data_address : 32'd0;
    assign m_axi_arlen = splitter_bursts_valid ? splitter_bursts_data_length : 8'd0;
    assign m_axi_arsize = 3'd5;
    assign m_axi_arburst = BURST_INCR;
    assign m_axi_arlock = 1'd0;
    assign m_axi_arcache = AXI_CACHE;
    assign m_axi_arprot = AXI_PROT;
    assign m_axi_arvalid = splitter_bursts_valid;
    assign segments_pop_ready = unpacker_segments_ready;
    assign takes = segments_pop_valid & segments_pop_ready;
    assign bytes = (takes & ~segments_pop_data_local_only)
        ? (segments_pop_data_placement_end - segments_pop_data_placement_first) : 12'd0;
    assign m_axi_rready = unpacker_beat_ready;

    always @(posedge clk) begin
        if (rst) begin
            was_error <= 1'd0;
        end else begin
            was_error <= m_axi_rvalid & m_axi_rready & m_axi_rresp[1];
        end
    end

    assign failed = was_error;
    assign beat_arrives = m_axi_rvalid & m_axi_rready;
    assign first_chunk = segments_pop_data_placement_first[6:5];
    assign first_lane = segments_pop_data_placement_first[4:0];
    assign second_chunk = first_chunk + 2'd1;

    always @(posedge clk) begin
        if (takes) begin
            run <= {window_31[segments_pop_data_placement_first[6:5]],
                window_30[(5'd30 < first_lane) ? second_chunk : first_chunk],
                window_29[(5'd29 < first_lane) ? second_chunk : first_chunk],
                window_28[(5'd28 < first_lane) ? second_chunk : first_chunk],
                window_27[(5'd27 < first_lane) ? second_chunk : first_chunk],
                window_26[(5'd26 < first_lane) ? second_chunk : first_chunk],
                window_25[(5'd25 < first_lane) ? second_chunk : first_chunk],
                window_24[(5'd24 < first_lane) ? second_chunk : first_chunk],
                window_23[(5'd23 < first_lane) ? second_chunk : first_chunk],
                window_22[(5'd22 < first_lane) ? second_chunk : first_chunk],
                window_21[(5'd21 < first_lane) ? second_chunk : first_chunk],
                window_20[(5'd20 < first_lane) ? second_chunk : first_chunk],
                window_19[(5'd19 < first_lane) ? second_chunk : first_chunk],
                window_18[(5'd18 < first_lane) ? second_chunk : first_chunk],
                window_17[(5'd17 < first_lane) ? second_chunk : first_chunk],
                window_16[(5'd16 < first_lane) ? second_chunk : first_chunk],
                window_15[(5'd15 < first_lane) ? second_chunk : first_chunk],
                window_14[(5'd14 < first_lane) ? second_chunk : first_chunk],
                window_13[(5'd13 < first_lane) ? second_chunk : first_chunk],
                window_12[(5'd12 < first_lane) ? second_chunk : first_chunk],
                window_11[(5'd11 < first_lane) ? second_chunk : first_chunk],
                window_10[(5'd10 < first_lane) ? second_chunk : first_chunk],
                window_9[(5'd9 < first_lane) ? second_chunk : first_chunk],
                window_8[(5'd8 < first_lane) ? second_chunk : first_chunk],
                window_7[(5'd7 < first_lane) ? second_chunk : first_chunk],
                window_6[(5'd6 < first_lane) ? second_chunk : first_chunk],
                window_5[(5'd5 < first_lane) ? second_chunk : first_chunk],
                window_4[(5'd4 < first_lane) ? second_chunk : first_chunk],
                window_3[(5'd3 < first_lane) ? second_chunk : first_chunk],
                window_2[(5'd2 < first_lane) ? second_chunk : first_chunk],
                window_1[(5'd1 < first_lane) ? second_chunk : first_chunk],
                window_0[(5'd0 < first_lane) ? second_chunk : first_chunk]};
        end
    end

    always @(posedge clk) begin
        if (takes) begin
            run_lane <= segments_pop_data_placement_first[4:0];
        end
    end

    assign rotated_by_16 = run_lane[4] ? {run[127:0], run[255:128]} : run;
    assign rotated_by_8 = run_lane[3] ? {rotated_by_16[63:0], rotated_by_16[255:64]} : rotated_by_16;
    assign rotated_by_4 = run_lane[2] ? {rotated_by_8[31:0], rotated_by_8[255:32]} : rotated_by_8;
    assign rotated_by_2 = run_lane[1] ? {rotated_by_4[15:0], rotated_by_4[255:16]} : rotated_by_4;
    assign rotated_by_1 = run_lane[0] ? {rotated_by_2[7:0], rotated_by_2[255:8]} : rotated_by_2;

    always @(posedge clk) begin
        if (rst) begin
            read_valid <= 1'd0;
        end else begin
            read_valid <= takes;
        end
    end

    always @(posedge clk) begin
        if (takes) begin
            read_segment_scale <= segments_pop_data_scale;
            read_segment_row <= segments_pop_data_row;
            read_segment_destination <= segments_pop_data_destination;
            read_segment_columns <= segments_pop_data_columns;
            read_segment_slice <= segments_pop_data_slice;
            read_segment_repeats <= segments_pop_data_repeats;
            read_segment_placement_first <= segments_pop_data_placement_first;
            read_segment_placement_end <= segments_pop_data_placement_end;
            read_segment_placement_settled <= segments_pop_data_placement_settled;
            read_segment_pooling_image_rows <= segments_pop_data_pooling_image_rows;
            read_segment_pooling_image_columns <= segments_pop_data_pooling_image_columns;
            read_segment_pooling_size <= segments_pop_data_pooling_size;
            read_segment_pooling_stride <= segments_pop_data_pooling_stride;
            read_segment_pooling_upper_pad <= segments_pop_data_pooling_upper_pad;
            read_segment_pooling_left_pad <= segments_pop_data_pooling_left_pad;
            read_segment_step <= segments_pop_data_step;
            read_segment_set <= segments_pop_data_set;
            read_segment_accumulator <= segments_pop_data_accumulator;
            read_segment_wide <= segments_pop_data_wide;
            read_segment_accumulate <= segments_pop_data_accumulate;
            read_segment_relu <= segments_pop_data_relu;
            read_segment_local_only <= segments_pop_data_local_only;
            read_segment_is_silent <= segments_pop_data_is_silent;
            read_segment_packs <= segments_pop_data_packs;
            read_segment_is_partial <= segments_pop_data_is_partial;
            read_segment_ends_row <= segments_pop_data_ends_row;
            read_segment_ends_strip <= segments_pop_data_ends_strip;
            read_segment_ends_plane <= segments_pop_data_ends_plane;
            read_segment_ends_job <= segments_pop_data_ends_job;
        end
    end

    always @(posedge clk) begin
        if (read_valid) begin
            aligned <= read_segment_local_only ? 256'd0 : rotated_by_1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            aligned_valid <= 1'd0;
        end else begin
            aligned_valid <= read_valid;
        end
    end

    always @(posedge clk) begin
        if (read_valid) begin
            aligned_segment_scale <= read_segment_scale;
            aligned_segment_row <= read_segment_row;
            aligned_segment_destination <= read_segment_destination;
            aligned_segment_columns <= read_segment_columns;
            aligned_segment_slice <= read_segment_slice;
            aligned_segment_repeats <= read_segment_repeats;
            aligned_segment_placement_first <= read_segment_placement_first;
            aligned_segment_placement_end <= read_segment_placement_end;
            aligned_segment_placement_settled <= read_segment_placement_settled;
            aligned_segment_pooling_image_rows <= read_segment_pooling_image_rows;
            aligned_segment_pooling_image_columns <= read_segment_pooling_image_columns;
            aligned_segment_pooling_size <= read_segment_pooling_size;
            aligned_segment_pooling_stride <= read_segment_pooling_stride;
            aligned_segment_pooling_upper_pad <= read_segment_pooling_upper_pad;
            aligned_segment_pooling_left_pad <= read_segment_pooling_left_pad;
            aligned_segment_step <= read_segment_step;
            aligned_segment_set <= read_segment_set;
            aligned_segment_accumulator <= read_segment_accumulator;
            aligned_segment_wide <= read_segment_wide;
            aligned_segment_accumulate <= read_segment_accumulate;
            aligned_segment_relu <= read_segment_relu;
            aligned_segment_local_only <= read_segment_local_only;
            aligned_segment_is_silent <= read_segment_is_silent;
            aligned_segment_packs <= read_segment_packs;
            aligned_segment_is_partial <= read_segment_is_partial;
            aligned_segment_ends_row <= read_segment_ends_row;
            aligned_segment_ends_strip <= read_segment_ends_strip;
            aligned_segment_ends_plane <= read_segment_ends_plane;
            aligned_segment_ends_job <= read_segment_ends_job;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            aligned_is_scaled <= 1'd0;
        end else begin
            aligned_is_scaled <= read_valid & 1'd1;
        end
    end

    always @(posedge clk) begin
        if (read_valid) begin
            aligned_scale <= read_segment_local_only ? 32'h3f800000 : read_segment_scale;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            scaler_steps_left <= 3'd0;
        end else if (scaler_enabled) begin
            scaler_steps_left <= aligned_is_scaled ? 3'd3 : (scaler_steps_left - 3'd1);
        end
    end

    assign scaler_enabled = aligned_is_scaled | (|scaler_steps_left);

    always @(posedge clk) begin
        if (rst) begin
            scaling_valids <= 4'd0;
        end else begin
            scaling_valids <= {scaling_valids[2:0], aligned_valid};
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            scaling_tail <= 2'd0;
        end else if (aligned_valid) begin
            scaling_tail <= scaling_tail + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            scaling_head <= 2'd0;
        end else if (scaling_valids[2]) begin
            scaling_head <= scaling_head + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (scaling_valids[2]) begin
            {scaling_ends_job, scaling_ends_plane, scaling_ends_strip, scaling_ends_row, scaling_is_partial,
                scaling_packs, scaling_is_silent, scaling_local_only, scaling_relu, scaling_accumulate, scaling_wide,
                scaling_accumulator, scaling_set, scaling_step, scaling_pooling_left_pad, scaling_pooling_upper_pad,
                scaling_pooling_stride, scaling_pooling_size, scaling_pooling_image_columns, scaling_pooling_image_rows,
                scaling_placement_settled, scaling_placement_end, scaling_placement_first, scaling_repeats,
                scaling_slice, scaling_columns, scaling_destination, scaling_row, scaling_scale} <=
                scaling_tags[scaling_head];
        end
    end

    assign scaled_pop_ready = scaled_pop_data_segment_accumulator ? accumulator_ready : scratchpad_ready;
    assign strobe = ~(~8'd0 << scaled_pop_data_segment_columns);
    assign scratchpad_valid = scaled_pop_valid & ~scaled_pop_data_segment_accumulator;
    assign scratchpad_address = scaled_pop_data_segment_row[10:0];
    assign scratchpad_strobe = strobe;
    assign scratchpad_data = scaled_pop_data_value;
    assign accumulator_valid = scaled_pop_valid & scaled_pop_data_segment_accumulator;
    assign accumulator_address = scaled_pop_data_segment_row[8:0];
    assign accumulator_strobe = strobe;
    assign accumulator_data = scaled_pop_data_segment_wide ? scaled_pop_data_value : widen_y;
    assign adds = scaled_pop_data_segment_accumulate;

    always @(posedge clk) begin
        if (rst) begin
            done_1 <= 1'd0;
        end else begin
            done_1 <= scaled_pop_valid & scaled_pop_ready & scaled_pop_data_segment_ends_job;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_2 <= 1'd0;
        end else begin
            done_2 <= done_1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_3 <= 1'd0;
        end else begin
            done_3 <= done_2;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_4 <= 1'd0;
        end else begin
            done_4 <= done_3;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_5 <= 1'd0;
        end else begin
            done_5 <= done_4;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_6 <= 1'd0;
        end else begin
            done_6 <= done_5;
        end
    end

    assign done = done_6;

    wire unused = &{1'b0, jobs_data_joins_strips, jobs_data_is_continued, splitter_bursts_data_ends_job,
        splitter_bursts_data_last_byte, splitter_bursts_data_first_byte, later_rows_occupied, segments_occupied,
        unpacker_beat_position[4:0], unpacker_beat_position[11:7], m_axi_rid, m_axi_rresp[0], m_axi_rlast,
        scaled_pop_data_segment_scale, scaled_pop_data_segment_destination, scaled_pop_data_segment_row[19:11],
        scaled_pop_data_segment_set, scaled_pop_data_segment_step, scaled_pop_data_segment_pooling_left_pad,
        scaled_pop_data_segment_pooling_upper_pad, scaled_pop_data_segment_pooling_stride,
        scaled_pop_data_segment_pooling_size, scaled_pop_data_segment_pooling_image_columns,
        scaled_pop_data_segment_pooling_image_rows, scaled_pop_data_segment_placement_settled,
        scaled_pop_data_segment_placement_end, scaled_pop_data_segment_placement_first, scaled_pop_data_segment_repeats,
        scaled_pop_data_segment_slice, scaled_pop_data_segment_ends_plane, scaled_pop_data_segment_ends_strip,
        scaled_pop_data_segment_ends_row, scaled_pop_data_segment_is_partial, scaled_pop_data_segment_packs,
        scaled_pop_data_segment_is_silent, scaled_pop_data_segment_local_only, scaled_pop_data_segment_relu,
        scaled_idle, scaled_is_half_taken};

    warpmesh_row_walker walker (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(walker_jobs_ready),
        .jobs_data_address(jobs_data_address),
        .jobs_data_row_stride(jobs_data_row_stride),
        .jobs_data_strip_stride(jobs_data_strip_stride),
        .jobs_data_scale(jobs_data_scale),
        .jobs_data_strips(jobs_data_strips),
        .jobs_data_block_step(jobs_data_block_step),
        .jobs_data_repeats(jobs_data_repeats),
        .jobs_data_row(jobs_data_row),
        .jobs_data_columns(jobs_data_columns),
        .jobs_data_strip_rows(jobs_data_strip_rows),
        .jobs_data_last_strip_rows(jobs_data_last_strip_rows),
        .jobs_data_pooling_image_rows(jobs_data_pooling_image_rows),
        .jobs_data_pooling_image_columns(jobs_data_pooling_image_columns),
        .jobs_data_pooling_size(jobs_data_pooling_size),
        .jobs_data_pooling_stride(jobs_data_pooling_stride),
        .jobs_data_pooling_upper_pad(jobs_data_pooling_upper_pad),
        .jobs_data_pooling_left_pad(jobs_data_pooling_left_pad),
        .jobs_data_step(jobs_data_step),
        .jobs_data_set(jobs_data_set),
        .jobs_data_accumulator(jobs_data_accumulator),
        .jobs_data_wide(jobs_data_wide),
        .jobs_data_accumulate(jobs_data_accumulate),
        .jobs_data_relu(jobs_data_relu),
        .jobs_data_local_only(jobs_data_local_only),
        .jobs_data_is_silent(jobs_data_is_silent),
        .jobs_data_packs(jobs_data_packs),
        .jobs_data_is_continued(is_continued),
        .jobs_data_joins_strips(joins_strips),
        .jobs_data_ends_strip(jobs_data_ends_strip),
        .jobs_data_ends_plane(jobs_data_ends_plane),
        .jobs_data_ends_job(jobs_data_ends_job),
        .rows_valid(walker_rows_valid),
        .rows_ready(walker_rows_ready),
        .rows_data_address(walker_rows_data_address),
        .rows_data_row_stride(walker_rows_data_row_stride),
        .rows_data_strip_stride(walker_rows_data_strip_stride),
        .rows_data_scale(walker_rows_data_scale),
        .rows_data_strips(walker_rows_data_strips),
        .rows_data_block_step(walker_rows_data_block_step),
        .rows_data_repeats(walker_rows_data_repeats),
        .rows_data_row(walker_rows_data_row),
        .rows_data_columns(walker_rows_data_columns),
        .rows_data_strip_rows(walker_rows_data_strip_rows),
        .rows_data_last_strip_rows(walker_rows_data_last_strip_rows),
        .rows_data_pooling_image_rows(walker_rows_data_pooling_image_rows),
        .rows_data_pooling_image_columns(walker_rows_data_pooling_image_columns),
        .rows_data_pooling_size(walker_rows_data_pooling_size),
        .rows_data_pooling_stride(walker_rows_data_pooling_stride),
        .rows_data_pooling_upper_pad(walker_rows_data_pooling_upper_pad),
        .rows_data_pooling_left_pad(walker_rows_data_pooling_left_pad),
        .rows_data_step(walker_rows_data_step),
        .rows_data_set(walker_rows_data_set),
        .rows_data_accumulator(walker_rows_data_accumulator),
        .rows_data_wide(walker_rows_data_wide),
        .rows_data_accumulate(walker_rows_data_accumulate),
        .rows_data_relu(walker_rows_data_relu),
        .rows_data_local_only(walker_rows_data_local_only),
        .rows_data_is_silent(walker_rows_data_is_silent),
        .rows_data_packs(walker_rows_data_packs),
        .rows_data_is_continued(walker_rows_data_is_continued),
        .rows_data_joins_strips(walker_rows_data_joins_strips),
        .rows_data_ends_strip(walker_rows_data_ends_strip),
        .rows_data_ends_plane(walker_rows_data_ends_plane),
        .rows_data_ends_job(walker_rows_data_ends_job)
    );

    warpmesh_burst_splitter splitter (
        .clk(clk),
        .rst(rst),
        .rows_valid(walker_rows_valid & walker_rows_ready),
        .rows_ready(splitter_rows_ready),
        .rows_data_address(walker_rows_data_address),
        .rows_data_row_stride(walker_rows_data_row_stride),
        .rows_data_strip_stride(walker_rows_data_strip_stride),
        .rows_data_scale(walker_rows_data_scale),
        .rows_data_strips(walker_rows_data_strips),
        .rows_data_block_step(walker_rows_data_block_step),
        .rows_data_repeats(walker_rows_data_repeats),
        .rows_data_row(walker_rows_data_row),
        .rows_data_columns(walker_rows_data_columns),
        .rows_data_strip_rows(walker_rows_data_strip_rows),
        .rows_data_last_strip_rows(walker_rows_data_last_strip_rows),
        .rows_data_pooling_image_rows(walker_rows_data_pooling_image_rows),
        .rows_data_pooling_image_columns(walker_rows_data_pooling_image_columns),
        .rows_data_pooling_size(walker_rows_data_pooling_size),
        .rows_data_pooling_stride(walker_rows_data_pooling_stride),
        .rows_data_pooling_upper_pad(walker_rows_data_pooling_upper_pad),
        .rows_data_pooling_left_pad(walker_rows_data_pooling_left_pad),
        .rows_data_step(walker_rows_data_step),
        .rows_data_set(walker_rows_data_set),
        .rows_data_accumulator(walker_rows_data_accumulator),
        .rows_data_wide(walker_rows_data_wide),
        .rows_data_accumulate(walker_rows_data_accumulate),
        .rows_data_relu(walker_rows_data_relu),
        .rows_data_local_only(walker_rows_data_local_only),
        .rows_data_is_silent(walker_rows_data_is_silent),
        .rows_data_packs(walker_rows_data_packs),
        .rows_data_is_continued(walker_rows_data_is_continued),
        .rows_data_joins_strips(walker_rows_data_joins_strips),
        .rows_data_ends_strip(walker_rows_data_ends_strip),
        .rows_data_ends_plane(walker_rows_data_ends_plane),
        .rows_data_ends_job(walker_rows_data_ends_job),
        .bursts_valid(splitter_bursts_valid),
        .bursts_ready(m_axi_arready),
        .bursts_data_address(splitter_bursts_data_address),
        .bursts_data_length(splitter_bursts_data_length),
        .bursts_data_first_byte(splitter_bursts_data_first_byte),
        .bursts_data_last_byte(splitter_bursts_data_last_byte),
        .bursts_data_ends_job(splitter_bursts_data_ends_job)
    );

    warpmesh_segmenter segmenter (
        .clk(clk),
        .rst(rst),
        .rows_valid(later_rows_pop_valid),
        .rows_ready(segmenter_rows_ready),
        .rows_data_address({27'd0, later_rows_pop_data_address}),
        .rows_data_row_stride(32'd0),
        .rows_data_strip_stride(32'd0),
        .rows_data_scale(later_rows_pop_data_scale),
        .rows_data_strips(16'd0),
        .rows_data_block_step({5'd0, later_rows_pop_data_block_step}),
        .rows_data_repeats(16'd0),
        .rows_data_row({9'd0, later_rows_pop_data_row}),
        .rows_data_columns({8'd0, later_rows_pop_data_columns}),
        .rows_data_strip_rows(8'd0),
        .rows_data_last_strip_rows(8'd0),
        .rows_data_pooling_image_rows(8'd0),
        .rows_data_pooling_image_columns(8'd0),
        .rows_data_pooling_size(2'd0),
        .rows_data_pooling_stride(2'd0),
        .rows_data_pooling_upper_pad(2'd0),
        .rows_data_pooling_left_pad(2'd0),
        .rows_data_step(3'd0),
        .rows_data_set(2'd0),
        .rows_data_accumulator(later_rows_pop_data_accumulator),
        .rows_data_wide(later_rows_pop_data_wide),
        .rows_data_accumulate(later_rows_pop_data_accumulate),
        .rows_data_relu(1'd0),
        .rows_data_local_only(later_rows_pop_data_local_only),
        .rows_data_is_silent(1'd0),
        .rows_data_packs(1'd0),
        .rows_data_is_continued(later_rows_pop_data_is_continued),
        .rows_data_joins_strips(1'd0),
        .rows_data_ends_strip(later_rows_pop_data_ends_strip),
        .rows_data_ends_plane(later_rows_pop_data_ends_plane),
        .rows_data_ends_job(later_rows_pop_data_ends_job),
        .first_cut_columns(later_rows_pop_data_cut_columns),
        .first_cut_is_last(later_rows_pop_data_cut_is_last),
        .later_columns(segmenter_later_columns),
        .later_cut_columns({4'd0, (|segmenter_later_columns[19:3]) ? 4'd8 : {1'd0, segmenter_later_columns[2:0]}}),
        .later_cut_is_last(~(|segmenter_later_columns[19:3]) | (segmenter_later_columns == 20'd8)),
        .segments_valid(segmenter_segments_valid),
        .segments_ready(segments_push_ready),
        .segments_data_scale(segmenter_segments_data_scale),
        .segments_data_row(segmenter_segments_data_row),
        .segments_data_destination(segmenter_segments_data_destination),
        .segments_data_columns(segmenter_segments_data_columns),
        .segments_data_slice(segmenter_segments_data_slice),
        .segments_data_repeats(segmenter_segments_data_repeats),
        .segments_data_placement_first(segmenter_segments_data_placement_first),
        .segments_data_placement_end(segmenter_segments_data_placement_end),
        .segments_data_placement_settled(segmenter_segments_data_placement_settled),
        .segments_data_pooling_image_rows(segmenter_segments_data_pooling_image_rows),
        .segments_data_pooling_image_columns(segmenter_segments_data_pooling_image_columns),
        .segments_data_pooling_size(segmenter_segments_data_pooling_size),
        .segments_data_pooling_stride(segmenter_segments_data_pooling_stride),
        .segments_data_pooling_upper_pad(segmenter_segments_data_pooling_upper_pad),
        .segments_data_pooling_left_pad(segmenter_segments_data_pooling_left_pad),
        .segments_data_step(segmenter_segments_data_step),
        .segments_data_set(segmenter_segments_data_set),
        .segments_data_accumulator(segmenter_segments_data_accumulator),
        .segments_data_wide(segmenter_segments_data_wide),
        .segments_data_accumulate(segmenter_segments_data_accumulate),
        .segments_data_relu(segmenter_segments_data_relu),
        .segments_data_local_only(segmenter_segments_data_local_only),
        .segments_data_is_silent(segmenter_segments_data_is_silent),
        .segments_data_packs(segmenter_segments_data_packs),
        .segments_data_is_partial(segmenter_segments_data_is_partial),
        .segments_data_ends_row(segmenter_segments_data_ends_row),
        .segments_data_ends_strip(segmenter_segments_data_ends_strip),
        .segments_data_ends_plane(segmenter_segments_data_ends_plane),
        .segments_data_ends_job(segmenter_segments_data_ends_job)
    );

    warpmesh_row_queue later_rows (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_rows_valid & walker_rows_ready),
        .push_ready(later_rows_push_ready),
        .push_data_address(walker_rows_data_address[4:0]),
        .push_data_scale(walker_rows_data_scale),
        .push_data_block_step(walker_rows_data_block_step[10:0]),
        .push_data_row(walker_rows_data_row[10:0]),
        .push_data_columns(walker_rows_data_columns[11:0]),
        .push_data_accumulator(walker_rows_data_accumulator),
        .push_data_wide(walker_rows_data_wide),
        .push_data_accumulate(walker_rows_data_accumulate),
        .push_data_local_only(walker_rows_data_local_only),
        .push_data_is_continued(walker_rows_data_is_continued),
        .push_data_ends_strip(walker_rows_data_ends_strip),
        .push_data_ends_plane(walker_rows_data_ends_plane),
        .push_data_ends_job(walker_rows_data_ends_job),
        .push_data_cut_columns({4'd0, (|walker_rows_data_columns[19:3]) ? 4'd8
                : {1'd0, walker_rows_data_columns[2:0]}}),
        .push_data_cut_is_last(~(|walker_rows_data_columns[19:3]) | (walker_rows_data_columns == 20'd8)),
        .pop_valid(later_rows_pop_valid),
        .pop_ready(segmenter_rows_ready),
        .pop_data_address(later_rows_pop_data_address),
        .pop_data_scale(later_rows_pop_data_scale),
        .pop_data_block_step(later_rows_pop_data_block_step),
        .pop_data_row(later_rows_pop_data_row),
        .pop_data_columns(later_rows_pop_data_columns),
        .pop_data_accumulator(later_rows_pop_data_accumulator),
        .pop_data_wide(later_rows_pop_data_wide),
        .pop_data_accumulate(later_rows_pop_data_accumulate),
        .pop_data_local_only(later_rows_pop_data_local_only),
        .pop_data_is_continued(later_rows_pop_data_is_continued),
        .pop_data_ends_strip(later_rows_pop_data_ends_strip),
        .pop_data_ends_plane(later_rows_pop_data_ends_plane),
        .pop_data_ends_job(later_rows_pop_data_ends_job),
        .pop_data_cut_columns(later_rows_pop_data_cut_columns),
        .pop_data_cut_is_last(later_rows_pop_data_cut_is_last),
        .occupied(later_rows_occupied)
    );

    warpmesh_segments segments (
        .clk(clk),
        .rst(rst),
        .push_valid(segmenter_segments_valid),
        .push_ready(segments_push_ready),
        .push_data_scale(segmenter_segments_data_scale),
        .push_data_row(segmenter_segments_data_row),
        .push_data_destination(segmenter_segments_data_destination),
        .push_data_columns(segmenter_segments_data_columns),
        .push_data_slice(segmenter_segments_data_slice),
        .push_data_repeats(segmenter_segments_data_repeats),
        .push_data_placement_first(segmenter_segments_data_placement_first),
        .push_data_placement_end(segmenter_segments_data_placement_end),
        .push_data_placement_settled(segmenter_segments_data_placement_settled),
        .push_data_pooling_image_rows(segmenter_segments_data_pooling_image_rows),
        .push_data_pooling_image_columns(segmenter_segments_data_pooling_image_columns),
        .push_data_pooling_size(segmenter_segments_data_pooling_size),
        .push_data_pooling_stride(segmenter_segments_data_pooling_stride),
        .push_data_pooling_upper_pad(segmenter_segments_data_pooling_upper_pad),
        .push_data_pooling_left_pad(segmenter_segments_data_pooling_left_pad),
        .push_data_step(segmenter_segments_data_step),
        .push_data_set(segmenter_segments_data_set),
        .push_data_accumulator(segmenter_segments_data_accumulator),
        .push_data_wide(segmenter_segments_data_wide),
        .push_data_accumulate(segmenter_segments_data_accumulate),
        .push_data_relu(segmenter_segments_data_relu),
        .push_data_local_only(segmenter_segments_data_local_only),
        .push_data_is_silent(segmenter_segments_data_is_silent),
        .push_data_packs(segmenter_segments_data_packs),
        .push_data_is_partial(segmenter_segments_data_is_partial),
        .push_data_ends_row(segmenter_segments_data_ends_row),
        .push_data_ends_strip(segmenter_segments_data_ends_strip),
        .push_data_ends_plane(segmenter_segments_data_ends_plane),
        .push_data_ends_job(segmenter_segments_data_ends_job),
        .pop_valid(segments_pop_valid),
        .pop_ready(segments_pop_ready),
        .pop_data_scale(segments_pop_data_scale),
        .pop_data_row(segments_pop_data_row),
        .pop_data_destination(segments_pop_data_destination),
        .pop_data_columns(segments_pop_data_columns),
        .pop_data_slice(segments_pop_data_slice),
        .pop_data_repeats(segments_pop_data_repeats),
        .pop_data_placement_first(segments_pop_data_placement_first),
        .pop_data_placement_end(segments_pop_data_placement_end),
        .pop_data_placement_settled(segments_pop_data_placement_settled),
        .pop_data_pooling_image_rows(segments_pop_data_pooling_image_rows),
        .pop_data_pooling_image_columns(segments_pop_data_pooling_image_columns),
        .pop_data_pooling_size(segments_pop_data_pooling_size),
        .pop_data_pooling_stride(segments_pop_data_pooling_stride),
        .pop_data_pooling_upper_pad(segments_pop_data_pooling_upper_pad),
        .pop_data_pooling_left_pad(segments_pop_data_pooling_left_pad),
        .pop_data_step(segments_pop_data_step),
        .pop_data_set(segments_pop_data_set),
        .pop_data_accumulator(segments_pop_data_accumulator),
        .pop_data_wide(segments_pop_data_wide),
        .pop_data_accumulate(segments_pop_data_accumulate),
        .pop_data_relu(segments_pop_data_relu),
        .pop_data_local_only(segments_pop_data_local_only),
        .pop_data_is_silent(segments_pop_data_is_silent),
        .pop_data_packs(segments_pop_data_packs),
        .pop_data_is_partial(segments_pop_data_is_partial),
        .pop_data_ends_row(segments_pop_data_ends_row),
        .pop_data_ends_strip(segments_pop_data_ends_strip),
        .pop_data_ends_plane(segments_pop_data_ends_plane),
        .pop_data_ends_job(segments_pop_data_ends_job),
        .occupied(segments_occupied)
    );

    warpmesh_unpacker unpacker (
        .clk(clk),
        .rst(rst),
        .beat_valid(m_axi_rvalid),
        .beat_ready(unpacker_beat_ready),
        .beat_position(unpacker_beat_position),
        .segments_valid(segments_pop_valid),
        .segments_ready(unpacker_segments_ready),
        .segments_data_scale(segments_pop_data_scale),
        .segments_data_row(segments_pop_data_row),
        .segments_data_destination(segments_pop_data_destination),
        .segments_data_columns(segments_pop_data_columns),
        .segments_data_slice(segments_pop_data_slice),
        .segments_data_repeats(segments_pop_data_repeats),
        .segments_data_placement_first(segments_pop_data_placement_first),
        .segments_data_placement_end(segments_pop_data_placement_end),
        .segments_data_placement_settled(segments_pop_data_placement_settled),
        .segments_data_pooling_image_rows(segments_pop_data_pooling_image_rows),
        .segments_data_pooling_image_columns(segments_pop_data_pooling_image_columns),
        .segments_data_pooling_size(segments_pop_data_pooling_size),
        .segments_data_pooling_stride(segments_pop_data_pooling_stride),
        .segments_data_pooling_upper_pad(segments_pop_data_pooling_upper_pad),
        .segments_data_pooling_left_pad(segments_pop_data_pooling_left_pad),
        .segments_data_step(segments_pop_data_step),
        .segments_data_set(segments_pop_data_set),
        .segments_data_accumulator(segments_pop_data_accumulator),
        .segments_data_wide(segments_pop_data_wide),
        .segments_data_accumulate(segments_pop_data_accumulate),
        .segments_data_relu(segments_pop_data_relu),
        .segments_data_local_only(segments_pop_data_local_only),
        .segments_data_is_silent(segments_pop_data_is_silent),
        .segments_data_packs(segments_pop_data_packs),
        .segments_data_is_partial(segments_pop_data_is_partial),
        .segments_data_ends_row(segments_pop_data_ends_row),
        .segments_data_ends_strip(segments_pop_data_ends_strip),
        .segments_data_ends_plane(segments_pop_data_ends_plane),
        .segments_data_ends_job(segments_pop_data_ends_job),
        .room(scaled_has_credit)
    );

    warpmesh_scaler scaler (
        .clk(clk),
        .enable(scaler_enabled),
        .x(aligned),
        .scale(aligned_scale),
        .y(scaler_y)
    );

    warpmesh_credit_fifo scaled (
        .clk(clk),
        .rst(rst),
        .reserve(takes),
        .push_valid(scaling_valids[3]),
        .push_data_value(scaler_y),
        .push_data_segment_scale(scaling_scale),
        .push_data_segment_row(scaling_row),
        .push_data_segment_destination(scaling_destination),
        .push_data_segment_columns(scaling_columns),
        .push_data_segment_slice(scaling_slice),
        .push_data_segment_repeats(scaling_repeats),
        .push_data_segment_placement_first(scaling_placement_first),
        .push_data_segment_placement_end(scaling_placement_end),
        .push_data_segment_placement_settled(scaling_placement_settled),
        .push_data_segment_pooling_image_rows(scaling_pooling_image_rows),
        .push_data_segment_pooling_image_columns(scaling_pooling_image_columns),
        .push_data_segment_pooling_size(scaling_pooling_size),
        .push_data_segment_pooling_stride(scaling_pooling_stride),
        .push_data_segment_pooling_upper_pad(scaling_pooling_upper_pad),
        .push_data_segment_pooling_left_pad(scaling_pooling_left_pad),
        .push_data_segment_step(scaling_step),
        .push_data_segment_set(scaling_set),
        .push_data_segment_accumulator(scaling_accumulator),
        .push_data_segment_wide(scaling_wide),
        .push_data_segment_accumulate(scaling_accumulate),
        .push_data_segment_relu(scaling_relu),
        .push_data_segment_local_only(scaling_local_only),
        .push_data_segment_is_silent(scaling_is_silent),
        .push_data_segment_packs(scaling_packs),
        .push_data_segment_is_partial(scaling_is_partial),
        .push_data_segment_ends_row(scaling_ends_row),
        .push_data_segment_ends_strip(scaling_ends_strip),
        .push_data_segment_ends_plane(scaling_ends_plane),
        .push_data_segment_ends_job(scaling_ends_job),
        .pop_valid(scaled_pop_valid),
        .pop_ready(scaled_pop_ready),
        .pop_data_value(scaled_pop_data_value),
        .pop_data_segment_scale(scaled_pop_data_segment_scale),
        .pop_data_segment_row(scaled_pop_data_segment_row),
        .pop_data_segment_destination(scaled_pop_data_segment_destination),
        .pop_data_segment_columns(scaled_pop_data_segment_columns),
        .pop_data_segment_slice(scaled_pop_data_segment_slice),
        .pop_data_segment_repeats(scaled_pop_data_segment_repeats),
        .pop_data_segment_placement_first(scaled_pop_data_segment_placement_first),
        .pop_data_segment_placement_end(scaled_pop_data_segment_placement_end),
        .pop_data_segment_placement_settled(scaled_pop_data_segment_placement_settled),
        .pop_data_segment_pooling_image_rows(scaled_pop_data_segment_pooling_image_rows),
        .pop_data_segment_pooling_image_columns(scaled_pop_data_segment_pooling_image_columns),
        .pop_data_segment_pooling_size(scaled_pop_data_segment_pooling_size),
        .pop_data_segment_pooling_stride(scaled_pop_data_segment_pooling_stride),
        .pop_data_segment_pooling_upper_pad(scaled_pop_data_segment_pooling_upper_pad),
        .pop_data_segment_pooling_left_pad(scaled_pop_data_segment_pooling_left_pad),
        .pop_data_segment_step(scaled_pop_data_segment_step),
        .pop_data_segment_set(scaled_pop_data_segment_set),
        .pop_data_segment_accumulator(scaled_pop_data_segment_accumulator),
        .pop_data_segment_wide(scaled_pop_data_segment_wide),
        .pop_data_segment_accumulate(scaled_pop_data_segment_accumulate),
        .pop_data_segment_relu(scaled_pop_data_segment_relu),
        .pop_data_segment_local_only(scaled_pop_data_segment_local_only),
        .pop_data_segment_is_silent(scaled_pop_data_segment_is_silent),
        .pop_data_segment_packs(scaled_pop_data_segment_packs),
        .pop_data_segment_is_partial(scaled_pop_data_segment_is_partial),
        .pop_data_segment_ends_row(scaled_pop_data_segment_ends_row),
        .pop_data_segment_ends_strip(scaled_pop_data_segment_ends_strip),
        .pop_data_segment_ends_plane(scaled_pop_data_segment_ends_plane),
        .pop_data_segment_ends_job(scaled_pop_data_segment_ends_job),
        .has_credit(scaled_has_credit),
        .idle(scaled_idle),
        .is_half_taken(scaled_is_half_taken)
    );

    warpmesh_widen widen (
        .x(scaled_pop_data_value),
        .y(widen_y)
    );
endmodule

// Walks a product's blocks, i fastest and k slowest, so that one block of B stays in the array while a column of A's
// blocks passes. Each block gives a `Pass` and up to three `Fetch`es, all in one cycle, so the receivers' `ready`
// must not wait for `valid`. It gives a block a cycle while all four are ready, with a cycle between jobs.
//
// A result in the scratchpad may replace its own operands. They are all read before its first row leaves the array,
// provided that nothing takes their banks, so later blocks wait here for `operands_read`.
module warpmesh_block_walker (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [15:0] jobs_data_i,
    input  wire [15:0] jobs_data_j,
    input  wire [15:0] jobs_data_k,
    input  wire [15:0] jobs_data_a_step,
    input  wire [15:0] jobs_data_c_step,
    input  wire [7:0] jobs_data_a_rows,
    input  wire [7:0] jobs_data_a_columns,
    input  wire [7:0] jobs_data_b_rows,
    input  wire [7:0] jobs_data_b_columns,
    input  wire [7:0] jobs_data_d_rows,
    input  wire [7:0] jobs_data_d_columns,
    input  wire [7:0] jobs_data_c_rows,
    input  wire [7:0] jobs_data_c_columns,
    input  wire [19:0] jobs_data_a_row,
    input  wire [19:0] jobs_data_b_row,
    input  wire [19:0] jobs_data_d_row,
    input  wire [19:0] jobs_data_c_row,
    input  wire jobs_data_a_by_column,
    input  wire jobs_data_b_by_column,
    input  wire jobs_data_transpose_a,
    input  wire jobs_data_transpose_b,
    input  wire jobs_data_loads_weights,
    input  wire jobs_data_accumulate,
    input  wire jobs_data_has_bias_row,
    input  wire jobs_data_to_scratchpad,
    input  wire jobs_data_relu,
    input  wire jobs_data_output_stationary,
    input  wire jobs_data_continues,
    input  wire [4:0] jobs_data_shift,
    input  wire jobs_data_more_follow,
    output wire a_valid,
    input  wire a_ready,
    output reg  [19:0] a_data_row,
    output reg  [15:0] a_data_step,
    output reg  [7:0] a_data_lines,
    output reg  [7:0] a_data_columns,
    output reg  [7:0] a_data_beats,
    output reg  a_data_transposed,
    output wire b_valid,
    input  wire b_ready,
    output reg  [19:0] b_data_row,
    output reg  [15:0] b_data_step,
    output reg  [7:0] b_data_lines,
    output reg  [7:0] b_data_columns,
    output reg  [7:0] b_data_beats,
    output reg  b_data_transposed,
    output wire d_valid,
    input  wire d_ready,
    output reg  [19:0] d_data_row,
    output reg  [15:0] d_data_step,
    output reg  [7:0] d_data_lines,
    output reg  [7:0] d_data_columns,
    output reg  [7:0] d_data_beats,
    output reg  d_data_transposed,
    output wire passes_valid,
    input  wire passes_ready,
    output reg  [19:0] passes_data_row,
    output reg  [15:0] passes_data_step,
    output reg  [7:0] passes_data_beats,
    output reg  [7:0] passes_data_rows,
    output reg  [7:0] passes_data_columns,
    output reg  [4:0] passes_data_shift,
    output reg  passes_data_swaps,
    output reg  passes_data_has_bias,
    output reg  passes_data_accumulate,
    output reg  passes_data_keeps_addend,
    output reg  passes_data_ends_column,
    output reg  passes_data_to_scratchpad,
    output reg  passes_data_relu,
    output reg  passes_data_output_stationary,
    output reg  passes_data_continues,
    output reg  passes_data_ends_job,
    input  wire operands_read
);
    localparam [19:0] BLOCK = 20'd8;
    localparam [7:0] DIM_LOG = 8'd3;
    localparam [7:0] DIM = 8'd8;

    wire [15:0] now_i;
    wire [15:0] now_j;
    wire [15:0] now_k;
    wire [15:0] now_a_step;
    wire [15:0] now_c_step;
    wire [7:0] now_a_rows;
    wire [7:0] now_a_columns;
    wire [7:0] now_b_rows;
    wire [7:0] now_b_columns;
    wire [7:0] now_d_rows;
    wire [7:0] now_d_columns;
    wire [7:0] now_c_rows;
    wire [7:0] now_c_columns;
    wire [19:0] now_a_row;
    wire [19:0] now_b_row;
    wire [19:0] now_d_row;
    wire [19:0] now_c_row;
    wire now_a_by_column;
    wire now_b_by_column;
    wire now_transpose_a;
    wire now_transpose_b;
    wire now_loads_weights;
    wire now_accumulate;
    wire now_has_bias_row;
    wire now_to_scratchpad;
    wire now_relu;
    wire now_output_stationary;
    wire now_continues;
    wire [4:0] now_shift;
    wire now_more_follow;
    wire is_last_i;
    wire is_last_j;
    wire is_last_k;
    wire emits;
    reg  [7:0] a_rows;
    reg  [7:0] a_columns;
    reg  [7:0] b_rows;
    reg  [7:0] b_columns;
    reg  [7:0] c_rows;
    reg  [7:0] c_columns;
    reg  [7:0] beats;
    wire is_between_jobs;
    wire moves_on;
    wire [19:0] i_rows;
    wire [19:0] j_rows;
    wire [19:0] k_rows;
    reg  [19:0] a_base;
    reg  [19:0] a_step;
    reg  [19:0] b_base;
    reg  [19:0] b_step;
    reg  [19:0] c_base;
    reg  [19:0] c_step;
    wire [19:0] next_a;
    wire [19:0] next_b;
    wire [19:0] next_c;
    reg  active;
    reg  held;
    reg  [15:0] job_i;
    reg  [15:0] job_j;
    reg  [15:0] job_k;
    reg  [15:0] job_a_step;
    reg  [15:0] job_c_step;
    reg  [7:0] job_a_rows;
    reg  [7:0] job_a_columns;
    reg  [7:0] job_b_rows;
    reg  [7:0] job_b_columns;
    reg  [7:0] job_d_rows;
    reg  [7:0] job_d_columns;
    reg  [7:0] job_c_rows;
    reg  [7:0] job_c_columns;
    reg  [19:0] job_a_row;
    reg  [19:0] job_b_row;
    reg  [19:0] job_d_row;
    reg  [19:0] job_c_row;
    reg  job_a_by_column;
    reg  job_b_by_column;
    reg  job_transpose_a;
    reg  job_transpose_b;
    reg  job_loads_weights;
    reg  job_accumulate;
    reg  job_has_bias_row;
    reg  job_to_scratchpad;
    reg  job_relu;
    reg  job_output_stationary;
    reg  job_continues;
    reg  [4:0] job_shift;
    reg  job_more_follow;
    wire i_is_last;
    wire i_next_is_last;
    wire j_steps;
    wire j_is_last;
    wire j_next_is_last;
    wire k_steps;
    wire k_is_last;
    wire k_next_is_last;
    reg  is_first_i;
    reg  [19:0] a_at_k;
    reg  [19:0] b_at_k;
    reg  [19:0] c_at_j;
    reg  [19:0] c_first;

    assign jobs_ready = is_between_jobs && moves_on;
    assign a_valid = emits;

    always @(*) begin
        a_data_row = now_a_row;
        a_data_step = now_a_step;
        a_data_beats = beats;
        a_data_transposed = now_transpose_a;
        a_data_lines = a_rows;
        a_data_columns = a_columns;
        if (now_transpose_a) begin
            a_data_lines = a_columns;
            a_data_columns = a_rows;
        end
    end

    assign b_valid = emits && now_loads_weights && is_first_i;

    always @(*) begin
        b_data_row = now_b_row;
        b_data_step = 16'd1;
        b_data_beats = DIM;
        b_data_transposed = now_transpose_b;
        b_data_lines = b_rows;
        b_data_columns = b_columns;
        if (now_transpose_b) begin
            b_data_lines = b_columns;
            b_data_columns = b_rows;
        end
    end

    assign d_valid = emits && (|now_d_rows);

    always @(*) begin
        d_data_row = now_d_row;
        d_data_step = 16'd1;
        d_data_beats = beats;
        d_data_transposed = 1'd0;
        d_data_lines = now_d_rows;
        d_data_columns = now_d_columns;
    end

    assign passes_valid = emits;

    always @(*) begin
        passes_data_row = now_c_row;
        passes_data_step = now_c_step;
        passes_data_beats = beats;
        passes_data_rows = c_rows;
        passes_data_columns = c_columns;
        passes_data_shift = now_shift;
        passes_data_swaps = now_loads_weights && is_first_i;
        passes_data_has_bias = |now_d_rows;
        passes_data_accumulate = now_accumulate;
        passes_data_keeps_addend = now_has_bias_row;
        passes_data_ends_column = is_last_i;
        passes_data_to_scratchpad = now_to_scratchpad;
        passes_data_relu = now_relu;
        passes_data_output_stationary = now_output_stationary;
        passes_data_continues = now_continues;
        passes_data_ends_job = is_last_i && is_last_j && is_last_k;
    end

    assign now_i = job_i;
    assign now_j = job_j;
    assign now_k = job_k;
    assign now_a_step = job_a_step;
    assign now_c_step = job_c_step;
    assign now_a_rows = job_a_rows;
    assign now_a_columns = job_a_columns;
    assign now_b_rows = job_b_rows;
    assign now_b_columns = job_b_columns;
    assign now_d_rows = job_d_rows;
    assign now_d_columns = job_d_columns;
    assign now_c_rows = job_c_rows;
    assign now_c_columns = job_c_columns;
    assign now_a_row = job_a_row;
    assign now_b_row = job_b_row;
    assign now_d_row = job_d_row;
    assign now_c_row = job_c_row;
    assign now_a_by_column = job_a_by_column;
    assign now_b_by_column = job_b_by_column;
    assign now_transpose_a = job_transpose_a;
    assign now_transpose_b = job_transpose_b;
    assign now_loads_weights = job_loads_weights;
    assign now_accumulate = job_accumulate;
    assign now_has_bias_row = job_has_bias_row;
    assign now_to_scratchpad = job_to_scratchpad;
    assign now_relu = job_relu;
    assign now_output_stationary = job_output_stationary;
    assign now_continues = job_continues;
    assign now_shift = job_shift;
    assign now_more_follow = job_more_follow;
    assign is_last_i = i_is_last;
    assign is_last_j = j_is_last;
    assign is_last_k = k_is_last;
    assign emits = active && ~held && a_ready && b_ready && d_ready && passes_ready;

    always @(*) begin
        a_rows = DIM;
        if (is_last_i) begin
            a_rows = now_a_rows;
        end
    end

    always @(*) begin
        a_columns = DIM;
        if (is_last_k) begin
            a_columns = now_a_columns;
        end
    end

    always @(*) begin
        b_rows = DIM;
        if (is_last_k) begin
            b_rows = now_b_rows;
        end
    end

    always @(*) begin
        b_columns = DIM;
        if (is_last_j) begin
            b_columns = now_b_columns;
        end
    end

    always @(*) begin
        c_rows = DIM;
        if (is_last_i) begin
            c_rows = now_c_rows;
        end
    end

    always @(*) begin
        c_columns = DIM;
        if (is_last_j) begin
            c_columns = now_c_columns;
        end
    end

    always @(*) begin
        if (now_transpose_a || now_output_stationary || now_a_rows > now_c_rows || now_d_rows > now_c_rows) begin
            beats = DIM;
        end else if (|c_rows) begin
            beats = c_rows;
        end else begin
            beats = 8'd1;
        end
    end

    assign is_between_jobs = ~active;
    assign moves_on = ~active || emits;
    assign i_rows = {4'd0, now_i} << DIM_LOG;
    assign j_rows = {4'd0, now_j} << DIM_LOG;
    assign k_rows = {4'd0, now_k} << DIM_LOG;

    always @(*) begin
        a_base = a_at_k;
        if (is_between_jobs) begin
            a_base = 20'd0;
        end else if (~is_last_i) begin
            a_base = now_a_row;
        end
    end

    always @(*) begin
        a_step = BLOCK;
        if (is_between_jobs) begin
            a_step = jobs_data_a_row;
        end else if (~is_last_i) begin
            if (~now_a_by_column) begin
                a_step = k_rows;
            end
        end else if (~is_last_j) begin
            a_step = 20'd0;
        end else if (now_a_by_column) begin
            a_step = i_rows;
        end
    end

    always @(*) begin
        b_base = now_b_row;
        if (is_between_jobs) begin
            b_base = 20'd0;
        end else if (~is_last_i) begin
        end else if (~is_last_j) begin
        end else begin
            b_base = b_at_k;
        end
    end

    always @(*) begin
        b_step = BLOCK;
        if (is_between_jobs) begin
            b_step = jobs_data_b_row;
        end else if (~is_last_i) begin
            b_step = 20'd0;
        end else if (~is_last_j) begin
            if (now_b_by_column) begin
                b_step = k_rows;
            end
        end else if (~now_b_by_column) begin
            b_step = j_rows;
        end
    end

    always @(*) begin
        if (is_between_jobs) begin
            c_base = 20'd0;
        end else if (~is_last_i) begin
            c_base = now_c_row;
        end else if (~is_last_j) begin
            c_base = c_at_j;
        end else begin
            c_base = 20'd0;
        end
    end

    always @(*) begin
        if (is_between_jobs) begin
            c_step = jobs_data_c_row;
        end else if (~is_last_i) begin
            c_step = j_rows;
        end else if (~is_last_j) begin
            c_step = BLOCK;
        end else begin
            c_step = c_first;
        end
    end

    assign next_a = a_base + a_step;
    assign next_b = b_base + b_step;
    assign next_c = c_base + c_step;

    always @(posedge clk) begin
        if (jobs_ready) begin
            active <= jobs_valid;
        end else if (k_steps) begin
            active <= ~is_last_k;
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (rst || operands_read) begin
            held <= 1'd0;
        end else if (emits && now_to_scratchpad) begin
            held <= 1'd1;
        end
    end

    always @(posedge clk) begin
        if (jobs_ready) begin
            job_i <= jobs_data_i;
            job_j <= jobs_data_j;
            job_k <= jobs_data_k;
            job_a_step <= jobs_data_a_step;
            job_c_step <= jobs_data_c_step;
            job_a_rows <= jobs_data_a_rows;
            job_a_columns <= jobs_data_a_columns;
            job_b_rows <= jobs_data_b_rows;
            job_b_columns <= jobs_data_b_columns;
            job_d_rows <= jobs_data_d_rows;
            job_d_columns <= jobs_data_d_columns;
            job_c_rows <= jobs_data_c_rows;
            job_c_columns <= jobs_data_c_columns;
            job_a_row <= jobs_data_a_row;
            job_b_row <= jobs_data_b_row;
            job_d_row <= jobs_data_d_row;
            job_c_row <= jobs_data_c_row;
            job_a_by_column <= jobs_data_a_by_column;
            job_b_by_column <= jobs_data_b_by_column;
            job_transpose_a <= jobs_data_transpose_a;
            job_transpose_b <= jobs_data_transpose_b;
            job_loads_weights <= jobs_data_loads_weights;
            job_accumulate <= jobs_data_accumulate;
            job_has_bias_row <= jobs_data_has_bias_row;
            job_to_scratchpad <= jobs_data_to_scratchpad;
            job_relu <= jobs_data_relu;
            job_output_stationary <= jobs_data_output_stationary;
            job_continues <= jobs_data_continues;
            job_shift <= jobs_data_shift;
            job_more_follow <= jobs_data_more_follow;
        end else if (k_steps) begin
            job_accumulate <= 1'd1;
            job_has_bias_row <= 1'd0;
        end
        if (moves_on) begin
            job_a_row <= next_a;
            job_b_row <= next_b;
            job_c_row <= next_c;
        end
    end

    assign j_steps = emits && is_last_i;
    assign k_steps = emits && is_last_i && is_last_j;

    always @(posedge clk) begin
        if (moves_on) begin
            is_first_i <= is_between_jobs || is_last_i;
        end
    end

    always @(posedge clk) begin
        if (jobs_ready || k_steps) begin
            a_at_k <= next_a;
        end
    end

    always @(posedge clk) begin
        if (jobs_ready || k_steps) begin
            b_at_k <= next_b;
        end
    end

    always @(posedge clk) begin
        if (jobs_ready || j_steps) begin
            c_at_j <= next_c;
        end
    end

    always @(posedge clk) begin
        if (jobs_ready) begin
            c_first <= jobs_data_c_row;
        end
    end

    wire unused = &{1'b0, now_more_follow, i_next_is_last, j_next_is_last, k_next_is_last};

    warpmesh_walker i (
        .clk(clk),
        .starts(jobs_ready),
        .rounds(jobs_data_i),
        .steps(emits),
        .is_last(i_is_last),
        .next_is_last(i_next_is_last)
    );

    warpmesh_walker j (
        .clk(clk),
        .starts(jobs_ready),
        .rounds(jobs_data_j),
        .steps(j_steps),
        .is_last(j_is_last),
        .next_is_last(j_next_is_last)
    );

    warpmesh_walker k (
        .clk(clk),
        .starts(jobs_ready),
        .rounds(jobs_data_k),
        .steps(k_steps),
        .is_last(k_is_last),
        .next_is_last(k_next_is_last)
    );
endmodule

// Sends a row of A when its bias, its weights and the row it adds to are ready. Meanwhile it fills the array's shadow
// weights, starting in the very cycle of a swap, so that even blocks of DIM rows follow each other with no bubble.
//
// This is the last place at which a row can wait: `feeds` commits it to the array, which cannot stall.
module warpmesh_feeder (
    input  wire clk,
    input  wire rst,
    input  wire passes_valid,
    output wire passes_ready,
    input  wire [19:0] passes_data_row,
    input  wire [15:0] passes_data_step,
    input  wire [7:0] passes_data_beats,
    input  wire [7:0] passes_data_rows,
    input  wire [7:0] passes_data_columns,
    input  wire [4:0] passes_data_shift,
    input  wire passes_data_swaps,
    input  wire passes_data_has_bias,
    input  wire passes_data_accumulate,
    input  wire passes_data_keeps_addend,
    input  wire passes_data_ends_column,
    input  wire passes_data_to_scratchpad,
    input  wire passes_data_relu,
    input  wire passes_data_output_stationary,
    input  wire passes_data_continues,
    input  wire passes_data_ends_job,
    input  wire a_valid,
    output wire a_ready,
    input  wire b_valid,
    output wire b_ready,
    input  wire d_valid,
    output wire d_ready,
    output wire feeds,
    output wire is_due,
    output reg  [19:0] writeback_row,
    output reg  [7:0] writeback_columns,
    output reg  [7:0] writeback_line,
    output reg  [4:0] writeback_shift,
    output reg  writeback_accumulate,
    output reg  writeback_keeps_addend,
    output reg  writeback_to_accumulator,
    output reg  writeback_to_scratchpad,
    output reg  writeback_relu,
    output reg  writeback_output_stationary,
    output reg  writeback_ends_job,
    output wire has_bias,
    output wire continues,
    output wire swap,
    output reg  [63:0] capture,
    input  wire sums_returned,
    output wire operands_read
);
    localparam [19:0] ACCUMULATOR_ROWS = 20'h200;
    localparam [7:0] DIM = 8'd8;

    wire [19:0] pass_row;
    wire [15:0] pass_step;
    wire [7:0] pass_beats;
    wire [7:0] pass_rows;
    wire [7:0] pass_columns;
    wire [4:0] pass_shift;
    wire pass_swaps;
    wire pass_has_bias;
    wire pass_accumulate;
    wire pass_keeps_addend;
    wire pass_ends_column;
    wire pass_to_scratchpad;
    wire pass_relu;
    wire pass_output_stationary;
    wire pass_continues;
    wire pass_ends_job;
    wire [19:0] sum_row;
    wire writes_sums;
    wire moves_on;
    wire ends_pass;
    reg  this_is_too_soon;
    reg  next_is_too_soon;
    reg  [19:0] next_row;
    wire [19:0] next_sum_row;
    wire shadow_is_full;
    wire [7:0] shadow_row;
    wire sends_sums;
    reg  active;
    reg  [19:0] rest_row;
    reg  [15:0] rest_step;
    reg  [7:0] rest_beats;
    reg  [7:0] rest_rows;
    reg  [7:0] rest_columns;
    reg  [4:0] rest_shift;
    reg  rest_swaps;
    reg  rest_has_bias;
    reg  rest_accumulate;
    reg  rest_keeps_addend;
    reg  rest_ends_column;
    reg  rest_to_scratchpad;
    reg  rest_relu;
    reg  rest_output_stationary;
    reg  rest_continues;
    reg  rest_ends_job;
    reg  is_last;
    reg  [7:0] line;
    reg  [7:0] shadow_rows;
    reg  [7:0] sums_in_flight;
    reg  [19:0] recent_row_0;
    reg  [19:0] recent_row_1;
    reg  [19:0] recent_row_2;
    reg  [19:0] recent_row_3;
    reg  [19:0] recent_row_4;
    reg  recent_valid_0;
    reg  recent_valid_1;
    reg  recent_valid_2;
    reg  recent_valid_3;
    reg  recent_valid_4;
    reg  is_too_soon;

    assign passes_ready = moves_on && ends_pass;
    assign a_ready = feeds;
    assign b_ready = ~shadow_is_full || swap;
    assign d_ready = feeds && pass_has_bias;
    assign feeds = active && a_valid && (d_valid || ~pass_has_bias) && (shadow_is_full || ~pass_swaps)
        && (sums_in_flight < DIM || ~continues) && ~(is_too_soon && writes_sums && pass_accumulate);
    assign is_due = active;

    always @(*) begin
        writeback_row = pass_row;
        writeback_columns = pass_columns;
        writeback_line = line;
        writeback_shift = pass_shift;
        writeback_accumulate = pass_accumulate;
        writeback_keeps_addend = pass_keeps_addend && ~(pass_ends_column && pass_rows == 8'd1);
        writeback_to_accumulator = writes_sums;
        writeback_to_scratchpad = (|pass_rows) && pass_to_scratchpad;
        writeback_relu = pass_relu;
        writeback_output_stationary = 1'd0;
        writeback_ends_job = pass_ends_job && is_last;
    end

    assign has_bias = pass_has_bias;
    assign continues = 1'd0;
    assign swap = feeds && pass_swaps;

    always @(*) begin
        capture = 64'd0;
        if (b_valid && b_ready) begin
            capture = 64'd1 << shadow_row;
        end
    end

    assign operands_read = feeds && is_last && pass_to_scratchpad;
    assign pass_row = rest_row;
    assign pass_step = rest_step;
    assign pass_beats = rest_beats;
    assign pass_rows = rest_rows;
    assign pass_columns = rest_columns;
    assign pass_shift = rest_shift;
    assign pass_swaps = rest_swaps;
    assign pass_has_bias = rest_has_bias;
    assign pass_accumulate = rest_accumulate;
    assign pass_keeps_addend = rest_keeps_addend;
    assign pass_ends_column = rest_ends_column;
    assign pass_to_scratchpad = rest_to_scratchpad;
    assign pass_relu = rest_relu;
    assign pass_output_stationary = rest_output_stationary;
    assign pass_continues = rest_continues;
    assign pass_ends_job = rest_ends_job;
    assign sum_row = pass_row & (ACCUMULATOR_ROWS - 20'd1);
    assign writes_sums = (|pass_rows) && ~pass_to_scratchpad;
    assign moves_on = ~active || feeds;
    assign ends_pass = ~active || is_last;

    always @(*) begin
        this_is_too_soon = 1'd0;
        if (recent_valid_0 && recent_row_0 == sum_row) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_1 && recent_row_1 == sum_row) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_2 && recent_row_2 == sum_row) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_3 && recent_row_3 == sum_row) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_4 && recent_row_4 == sum_row) begin
            this_is_too_soon = 1'd1;
        end
    end

    always @(*) begin
        next_is_too_soon = active && writes_sums && sum_row == next_sum_row;
        if (recent_valid_0 && recent_row_0 == next_sum_row) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_1 && recent_row_1 == next_sum_row) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_2 && recent_row_2 == next_sum_row) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_3 && recent_row_3 == next_sum_row) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_4 && recent_row_4 == next_sum_row) begin
            next_is_too_soon = 1'd1;
        end
    end

    always @(*) begin
        next_row = pass_row + {4'd0, pass_step};
        if (ends_pass) begin
            next_row = passes_data_row;
        end
    end

    assign next_sum_row = next_row & (ACCUMULATOR_ROWS - 20'd1);
    assign shadow_is_full = |(shadow_rows & DIM);
    assign shadow_row = shadow_rows & (DIM - 8'd1);
    assign sends_sums = feeds && writeback_output_stationary;

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                active <= passes_valid;
            end
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                rest_row <= passes_data_row;
                rest_step <= passes_data_step;
                rest_beats <= passes_data_beats;
                rest_rows <= passes_data_rows;
                rest_columns <= passes_data_columns;
                rest_shift <= passes_data_shift;
                rest_swaps <= passes_data_swaps;
                rest_has_bias <= passes_data_has_bias;
                rest_accumulate <= passes_data_accumulate;
                rest_keeps_addend <= passes_data_keeps_addend;
                rest_ends_column <= passes_data_ends_column;
                rest_to_scratchpad <= passes_data_to_scratchpad;
                rest_relu <= passes_data_relu;
                rest_output_stationary <= passes_data_output_stationary;
                rest_continues <= passes_data_continues;
                rest_ends_job <= passes_data_ends_job;
            end else begin
                rest_row <= next_row;
                rest_swaps <= 1'd0;
                rest_beats <= (pass_beats - 8'd1) & (DIM - 8'd1);
                if (|pass_rows) begin
                    rest_rows <= (pass_rows - 8'd1) & (DIM - 8'd1);
                end
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                is_last <= passes_data_beats == 8'd1;
            end else begin
                is_last <= pass_beats == 8'd2;
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                line <= 8'd0;
            end else begin
                line <= line + 8'd1;
            end
        end
    end

    always @(posedge clk) begin
        if (b_valid && b_ready) begin
            shadow_rows <= shadow_row + 8'd1;
        end else if (swap) begin
            shadow_rows <= 8'd0;
        end
        if (rst) begin
            shadow_rows <= 8'd0;
        end
    end

    always @(posedge clk) begin
        sums_in_flight <= 8'd0;
        if (rst) begin
            sums_in_flight <= 8'd0;
        end
    end

    always @(posedge clk) recent_row_0 <= sum_row;
    always @(posedge clk) recent_row_1 <= recent_row_0;
    always @(posedge clk) recent_row_2 <= recent_row_1;
    always @(posedge clk) recent_row_3 <= recent_row_2;
    always @(posedge clk) recent_row_4 <= recent_row_3;
    always @(posedge clk) recent_valid_0 <= feeds && writes_sums && ~rst;
    always @(posedge clk) recent_valid_1 <= recent_valid_0 && ~rst;
    always @(posedge clk) recent_valid_2 <= recent_valid_1 && ~rst;
    always @(posedge clk) recent_valid_3 <= recent_valid_2 && ~rst;
    always @(posedge clk) recent_valid_4 <= recent_valid_3 && ~rst;

    always @(posedge clk) begin
        is_too_soon <= this_is_too_soon;
        if (moves_on) begin
            is_too_soon <= next_is_too_soon;
        end
    end

    wire unused = &{1'b0, sums_returned, pass_continues, pass_output_stationary, sends_sums};
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_passes (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [10:0] push_data_row,
    input  wire [10:0] push_data_step,
    input  wire [3:0] push_data_beats,
    input  wire [3:0] push_data_rows,
    input  wire [3:0] push_data_columns,
    input  wire push_data_swaps,
    input  wire push_data_has_bias,
    input  wire push_data_accumulate,
    input  wire push_data_keeps_addend,
    input  wire push_data_ends_column,
    input  wire push_data_to_scratchpad,
    input  wire push_data_relu,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [10:0] pop_data_row,
    output reg  [10:0] pop_data_step,
    output reg  [3:0] pop_data_beats,
    output reg  [3:0] pop_data_rows,
    output reg  [3:0] pop_data_columns,
    output reg  pop_data_swaps,
    output reg  pop_data_has_bias,
    output reg  pop_data_accumulate,
    output reg  pop_data_keeps_addend,
    output reg  pop_data_ends_column,
    output reg  pop_data_to_scratchpad,
    output reg  pop_data_relu,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [2:0] tail;
    reg  [2:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [41:0] words [0:7];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_ends_job, push_data_relu, push_data_to_scratchpad, push_data_ends_column,
                push_data_keeps_addend, push_data_accumulate, push_data_has_bias, push_data_swaps, push_data_columns,
                push_data_rows, push_data_beats, push_data_step, push_data_row};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 3'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_relu, pop_data_to_scratchpad, pop_data_ends_column, pop_data_keeps_addend,
                pop_data_accumulate, pop_data_has_bias, pop_data_swaps, pop_data_columns, pop_data_rows, pop_data_beats,
                pop_data_step, pop_data_row} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end else if (pushes) begin
            tail <= tail + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end else if (fetches) begin
            head <= head + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 3'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// Asks for a row in every cycle where there is `room` for it, with no gap between blocks. Padding reads nothing.
module warpmesh_fetcher (
    input  wire clk,
    input  wire rst,
    input  wire fetches_valid,
    output wire fetches_ready,
    input  wire [19:0] fetches_data_row,
    input  wire [15:0] fetches_data_step,
    input  wire [7:0] fetches_data_lines,
    input  wire [7:0] fetches_data_columns,
    input  wire [7:0] fetches_data_beats,
    input  wire fetches_data_transposed,
    input  wire room,
    output wire read_valid,
    input  wire read_ready,
    output wire [19:0] read_row,
    output wire issues,
    output reg  [7:0] columns,
    output wire transposed
);
    wire moves_on;
    wire ends_block;
    reg  active;
    reg  [19:0] block_row;
    reg  [15:0] block_step;
    reg  [7:0] block_lines;
    reg  [7:0] block_columns;
    reg  [7:0] block_beats;
    reg  block_transposed;
    reg  [7:0] following;
    reg  is_padding;
    reg  is_last;

    assign fetches_ready = moves_on && ends_block;
    assign read_valid = active && room && ~is_padding;
    assign read_row = block_row;
    assign issues = active && room && (is_padding || read_ready);

    always @(*) begin
        columns = block_columns;
        if (is_padding) begin
            columns = 8'd0;
        end
    end

    assign transposed = block_transposed;
    assign moves_on = ~active || issues;
    assign ends_block = ~active || is_last;

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                active <= fetches_valid;
            end
        end
        if (rst) begin
            active <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                block_row <= fetches_data_row;
                block_step <= fetches_data_step;
                block_lines <= fetches_data_lines;
                block_columns <= fetches_data_columns;
                block_beats <= fetches_data_beats;
                block_transposed <= fetches_data_transposed;
            end else begin
                block_row <= block_row + {4'd0, block_step};
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                following <= 8'd2;
            end else begin
                following <= following + 8'd1;
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                is_padding <= ~(|fetches_data_lines);
            end else begin
                is_padding <= following > block_lines;
            end
        end
    end

    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                is_last <= fetches_data_beats == 8'd1;
            end else begin
                is_last <= following == block_beats;
            end
        end
    end
endmodule

// A `fifo` without `push_ready`, for a user who knows that it has room.
module warpmesh_operand_credit_fifo_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    input  wire [255:0] push_data_row,
    input  wire [7:0] push_data_strobe,
    input  wire push_data_transposed,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [255:0] pop_data_row,
    output reg  [7:0] pop_data_strobe,
    output reg  pop_data_transposed,
    output wire occupied
);
    reg  [2:0] tail;
    reg  [2:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [264:0] words [0:7];

    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= {push_data_transposed, push_data_strobe, push_data_row};
        end
    end

    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_transposed, pop_data_strobe, pop_data_row} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end else if (push_valid) begin
            tail <= tail + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end else if (fetches) begin
            head <= head + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (push_valid ^ fetches) begin
            has_words <= push_valid | ~((head + 3'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO at the end of a pipeline that cannot stall. A word takes a credit, with `reserve`, as it enters the pipeline,
// which it may do only while `has_credit` is set, and gives it back as it leaves by `pop`. There are enough credits to
// take a word every cycle from a pipeline of `latency`. `idle` says that none is taken, and `is_half_taken` that at
// least half are.
module warpmesh_operand_credit_fifo (
    input  wire clk,
    input  wire rst,
    input  wire reserve,
    input  wire push_valid,
    input  wire [255:0] push_data_row,
    input  wire [7:0] push_data_strobe,
    input  wire push_data_transposed,
    output wire pop_valid,
    input  wire pop_ready,
    output wire [255:0] pop_data_row,
    output wire [7:0] pop_data_strobe,
    output wire pop_data_transposed,
    output wire has_credit,
    output wire idle,
    output wire is_half_taken
);
    wire queue_pop_valid;
    wire queue_pop_ready;
    wire [255:0] queue_pop_data_row;
    wire [7:0] queue_pop_data_strobe;
    wire queue_pop_data_transposed;
    wire queue_occupied;
    reg  [3:0] reserved;

    assign queue_pop_ready = pop_ready;
    assign pop_valid = queue_pop_valid;
    assign pop_data_row = queue_pop_data_row;
    assign pop_data_strobe = queue_pop_data_strobe;
    assign pop_data_transposed = queue_pop_data_transposed;

    always @(posedge clk) begin
        if (rst) begin
            reserved <= 4'd0;
        end else if (reserve ^ (queue_pop_valid & queue_pop_ready)) begin
            reserved <= reserved + (reserve ? 4'd1 : ~4'd0);
        end
    end

    assign has_credit = ~reserved[3];
    assign idle = ~(|reserved);
    assign is_half_taken = |reserved[3:2];

    wire unused = &{1'b0, queue_occupied};

    warpmesh_operand_credit_fifo_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(push_valid),
        .push_data_row(push_data_row),
        .push_data_strobe(push_data_strobe),
        .push_data_transposed(push_data_transposed),
        .pop_valid(queue_pop_valid),
        .pop_ready(queue_pop_ready),
        .pop_data_row(queue_pop_data_row),
        .pop_data_strobe(queue_pop_data_strobe),
        .pop_data_transposed(queue_pop_data_transposed),
        .occupied(queue_occupied)
    );
endmodule

// Keeps the places of a ring of two blocks, one of which fills while the other drains.
module warpmesh_transpose_control (
    input  wire clk,
    input  wire rst,
    input  wire line_valid,
    output wire line_ready,
    input  wire transposed,
    output wire row_valid,
    input  wire row_ready,
    output wire fills,
    output wire [7:0] line,
    output wire [7:0] column,
    output wire is_draining
);
    localparam [7:0] DIM = 8'd8;

    wire drains;
    wire gains_block;
    wire loses_block;
    reg  [7:0] filled;
    reg  [7:0] drained;
    reg  has_block;
    reg  is_full;

    assign line_ready = fills || (~transposed && ~has_block && row_ready);
    assign row_valid = has_block || (line_valid && ~transposed);
    assign fills = line_valid && transposed && ~is_full;
    assign line = filled;
    assign column = drained;
    assign is_draining = has_block;
    assign drains = has_block && row_ready;
    assign gains_block = fills && ~(|(~filled & (DIM - 8'd1)));
    assign loses_block = drains && ~(|(~drained & (DIM - 8'd1)));

    always @(posedge clk) begin
        if (fills) begin
            filled <= filled + 8'd1;
        end
        if (rst) begin
            filled <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (drains) begin
            drained <= drained + 8'd1;
        end
        if (rst) begin
            drained <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (gains_block != loses_block) begin
            has_block <= gains_block || is_full;
        end
        if (rst) begin
            has_block <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (gains_block != loses_block) begin
            is_full <= gains_block && has_block;
        end
        if (rst) begin
            is_full <= 1'd0;
        end
    end
endmodule

// DIM small RAMs, of which number `r ^ c` holds element `c` of line `r`. So each line and each column of a block has
// one element in every RAM. It takes a line a cycle and delays a block by DIM cycles.
//
// `lines` marked `transposed` come DIM at a time. Others pass straight to `rows`, in their turn.
//
// Cost: LUT RAM as wide as a row, between two networks of log2(DIM) multiplexers for each bit.
module warpmesh_transposer (
    input  wire clk,
    input  wire rst,
    input  wire lines_valid,
    output wire lines_ready,
    input  wire [255:0] lines_data,
    output wire rows_valid,
    input  wire rows_ready,
    output wire [255:0] rows_data,
    input  wire transposed
);
    wire control_line_ready;
    wire control_row_valid;
    wire control_fills;
    wire [7:0] control_line;
    wire [7:0] control_column;
    wire control_is_draining;
    wire [255:0] entering_by_4;
    wire [255:0] entering_by_2;
    wire [255:0] entering_by_1;
    wire [255:0] column;
    wire [255:0] leaving_by_4;
    wire [255:0] leaving_by_2;
    wire [255:0] leaving_by_1;
    reg  [31:0] lane_0 [0:15];
    reg  [31:0] lane_1 [0:15];
    reg  [31:0] lane_2 [0:15];
    reg  [31:0] lane_3 [0:15];
    reg  [31:0] lane_4 [0:15];
    reg  [31:0] lane_5 [0:15];
    reg  [31:0] lane_6 [0:15];
    reg  [31:0] lane_7 [0:15];

    always @(posedge clk) begin
        if (control_fills) begin
            lane_0[control_line[3:0]] <= entering_by_1[31:0];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_1[control_line[3:0]] <= entering_by_1[63:32];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_2[control_line[3:0]] <= entering_by_1[95:64];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_3[control_line[3:0]] <= entering_by_1[127:96];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_4[control_line[3:0]] <= entering_by_1[159:128];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_5[control_line[3:0]] <= entering_by_1[191:160];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_6[control_line[3:0]] <= entering_by_1[223:192];
        end
    end

    always @(posedge clk) begin
        if (control_fills) begin
            lane_7[control_line[3:0]] <= entering_by_1[255:224];
        end
    end

    assign lines_ready = control_line_ready;
    assign rows_valid = control_row_valid;
    assign rows_data = control_is_draining ? leaving_by_1 : lines_data;
    assign entering_by_4 = control_line[2] ? {lines_data[127:0], lines_data[255:128]} : lines_data;
    assign entering_by_2 = control_line[1]
        ? {{entering_by_4[191:128], entering_by_4[255:192]}, {entering_by_4[63:0], entering_by_4[127:64]}}
        : entering_by_4;
    assign entering_by_1 = control_line[0]
        ? {{entering_by_2[223:192], entering_by_2[255:224]}, {entering_by_2[159:128], entering_by_2[191:160]},
        {entering_by_2[95:64], entering_by_2[127:96]}, {entering_by_2[31:0], entering_by_2[63:32]}} : entering_by_2;
    assign column = {lane_7[control_column[3:0] ^ 4'd7], lane_6[control_column[3:0] ^ 4'd6],
        lane_5[control_column[3:0] ^ 4'd5], lane_4[control_column[3:0] ^ 4'd4], lane_3[control_column[3:0] ^ 4'd3],
        lane_2[control_column[3:0] ^ 4'd2], lane_1[control_column[3:0] ^ 4'd1], lane_0[control_column[3:0] ^ 4'd0]};
    assign leaving_by_4 = control_column[2] ? {column[127:0], column[255:128]} : column;
    assign leaving_by_2 = control_column[1]
        ? {{leaving_by_4[191:128], leaving_by_4[255:192]}, {leaving_by_4[63:0], leaving_by_4[127:64]}} : leaving_by_4;
    assign leaving_by_1 = control_column[0]
        ? {{leaving_by_2[223:192], leaving_by_2[255:224]}, {leaving_by_2[159:128], leaving_by_2[191:160]},
        {leaving_by_2[95:64], leaving_by_2[127:96]}, {leaving_by_2[31:0], leaving_by_2[63:32]}} : leaving_by_2;

    wire unused = &{1'b0, control_line[7:4], control_column[7:4]};

    warpmesh_transpose_control control (
        .clk(clk),
        .rst(rst),
        .line_valid(lines_valid),
        .line_ready(control_line_ready),
        .transposed(transposed),
        .row_valid(control_row_valid),
        .row_ready(rows_ready),
        .fills(control_fills),
        .line(control_line),
        .column(control_column),
        .is_draining(control_is_draining)
    );
endmodule

// Takes `fetches`, reads through the port `read`, and gives `rows`, one a cycle, transposed where asked.
//
// If its bank is free, the first row is offered four cycles after its fetch is taken, or DIM more if it is transposed.
// While `rows` is stalled a FIFO fills, and then reading stops. `is_ahead` says that so many rows have been read that
// a cycle without a read leaves no gap in `rows`.
module warpmesh_transposing_operand (
    input  wire clk,
    input  wire rst,
    input  wire fetches_valid,
    output wire fetches_ready,
    input  wire [19:0] fetches_data_row,
    input  wire [15:0] fetches_data_step,
    input  wire [7:0] fetches_data_lines,
    input  wire [7:0] fetches_data_columns,
    input  wire [7:0] fetches_data_beats,
    input  wire fetches_data_transposed,
    output wire read_valid,
    input  wire read_ready,
    output wire [10:0] read_address,
    input  wire [255:0] read_data,
    output wire is_ahead,
    output wire rows_valid,
    input  wire rows_ready,
    output wire [255:0] rows_data
);
    wire fetcher_fetches_ready;
    wire fetcher_read_valid;
    wire [19:0] fetcher_read_row;
    wire fetcher_issues;
    wire [7:0] fetcher_columns;
    wire fetcher_transposed;
    wire fetched_pop_valid;
    wire [255:0] fetched_pop_data_row;
    wire [7:0] fetched_pop_data_strobe;
    wire fetched_pop_data_transposed;
    wire fetched_has_credit;
    wire fetched_idle;
    wire fetched_is_half_taken;
    reg  arrives;
    reg  [7:0] strobe;
    reg  transposed;
    wire transposer_lines_ready;
    wire transposer_rows_valid;
    wire [255:0] transposer_rows_data;

    assign fetches_ready = fetcher_fetches_ready;
    assign read_valid = fetcher_read_valid;
    assign read_address = fetcher_read_row[10:0];

    always @(posedge clk) begin
        if (rst) begin
            arrives <= 1'd0;
        end else begin
            arrives <= fetcher_issues;
        end
    end

    always @(posedge clk) strobe <= ~(~8'd0 << fetcher_columns);
    always @(posedge clk) transposed <= fetcher_transposed;
    assign is_ahead = fetched_is_half_taken;
    assign rows_valid = transposer_rows_valid;
    assign rows_data = transposer_rows_data;

    wire unused = &{1'b0, fetcher_read_row[19:11], fetched_idle};

    warpmesh_fetcher fetcher (
        .clk(clk),
        .rst(rst),
        .fetches_valid(fetches_valid),
        .fetches_ready(fetcher_fetches_ready),
        .fetches_data_row(fetches_data_row),
        .fetches_data_step(fetches_data_step),
        .fetches_data_lines(fetches_data_lines),
        .fetches_data_columns(fetches_data_columns),
        .fetches_data_beats(fetches_data_beats),
        .fetches_data_transposed(fetches_data_transposed),
        .room(fetched_has_credit),
        .read_valid(fetcher_read_valid),
        .read_ready(read_ready),
        .read_row(fetcher_read_row),
        .issues(fetcher_issues),
        .columns(fetcher_columns),
        .transposed(fetcher_transposed)
    );

    warpmesh_operand_credit_fifo fetched (
        .clk(clk),
        .rst(rst),
        .reserve(fetcher_issues),
        .push_valid(arrives),
        .push_data_row(read_data),
        .push_data_strobe(strobe),
        .push_data_transposed(transposed),
        .pop_valid(fetched_pop_valid),
        .pop_ready(transposer_lines_ready),
        .pop_data_row(fetched_pop_data_row),
        .pop_data_strobe(fetched_pop_data_strobe),
        .pop_data_transposed(fetched_pop_data_transposed),
        .has_credit(fetched_has_credit),
        .idle(fetched_idle),
        .is_half_taken(fetched_is_half_taken)
    );

    warpmesh_transposer transposer (
        .clk(clk),
        .rst(rst),
        .lines_valid(fetched_pop_valid),
        .lines_ready(transposer_lines_ready),
        .lines_data({fetched_pop_data_strobe[7] ? fetched_pop_data_row[255:224] : 32'd0,
                fetched_pop_data_strobe[6] ? fetched_pop_data_row[223:192] : 32'd0,
                fetched_pop_data_strobe[5] ? fetched_pop_data_row[191:160] : 32'd0,
                fetched_pop_data_strobe[4] ? fetched_pop_data_row[159:128] : 32'd0,
                fetched_pop_data_strobe[3] ? fetched_pop_data_row[127:96] : 32'd0,
                fetched_pop_data_strobe[2] ? fetched_pop_data_row[95:64] : 32'd0,
                fetched_pop_data_strobe[1] ? fetched_pop_data_row[63:32] : 32'd0,
                fetched_pop_data_strobe[0] ? fetched_pop_data_row[31:0] : 32'd0}),
        .rows_valid(transposer_rows_valid),
        .rows_ready(rows_ready),
        .rows_data(transposer_rows_data),
        .transposed(fetched_pop_data_transposed)
    );
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_fetches (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [10:0] push_data_row,
    input  wire [10:0] push_data_step,
    input  wire [3:0] push_data_lines,
    input  wire [3:0] push_data_columns,
    input  wire [3:0] push_data_beats,
    input  wire push_data_transposed,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [10:0] pop_data_row,
    output reg  [10:0] pop_data_step,
    output reg  [3:0] pop_data_lines,
    output reg  [3:0] pop_data_columns,
    output reg  [3:0] pop_data_beats,
    output reg  pop_data_transposed,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [2:0] tail;
    reg  [2:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [34:0] words [0:7];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_transposed, push_data_beats, push_data_columns, push_data_lines, push_data_step,
                push_data_row};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 3'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_transposed, pop_data_beats, pop_data_columns, pop_data_lines, pop_data_step, pop_data_row} <=
                words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end else if (pushes) begin
            tail <= tail + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end else if (fetches) begin
            head <= head + 3'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 3'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// Takes `fetches`, reads through the port `read`, and gives `rows`, one a cycle, transposed where asked.
//
// If its bank is free, the first row is offered four cycles after its fetch is taken, or DIM more if it is transposed.
// While `rows` is stalled a FIFO fills, and then reading stops. `is_ahead` says that so many rows have been read that
// a cycle without a read leaves no gap in `rows`.
module warpmesh_operand (
    input  wire clk,
    input  wire rst,
    input  wire fetches_valid,
    output wire fetches_ready,
    input  wire [19:0] fetches_data_row,
    input  wire [15:0] fetches_data_step,
    input  wire [7:0] fetches_data_lines,
    input  wire [7:0] fetches_data_columns,
    input  wire [7:0] fetches_data_beats,
    input  wire fetches_data_transposed,
    output wire read_valid,
    input  wire read_ready,
    output wire [10:0] read_address,
    input  wire [255:0] read_data,
    output wire is_ahead,
    output wire rows_valid,
    input  wire rows_ready,
    output wire [255:0] rows_data
);
    wire fetcher_fetches_ready;
    wire fetcher_read_valid;
    wire [19:0] fetcher_read_row;
    wire fetcher_issues;
    wire [7:0] fetcher_columns;
    wire fetcher_transposed;
    wire fetched_pop_valid;
    wire [255:0] fetched_pop_data_row;
    wire [7:0] fetched_pop_data_strobe;
    wire fetched_pop_data_transposed;
    wire fetched_has_credit;
    wire fetched_idle;
    wire fetched_is_half_taken;
    reg  arrives;
    reg  [7:0] strobe;
    reg  transposed;

    assign fetches_ready = fetcher_fetches_ready;
    assign read_valid = fetcher_read_valid;
    assign read_address = fetcher_read_row[10:0];

    always @(posedge clk) begin
        if (rst) begin
            arrives <= 1'd0;
        end else begin
            arrives <= fetcher_issues;
        end
    end

    always @(posedge clk) strobe <= ~(~8'd0 << fetcher_columns);
    always @(posedge clk) transposed <= fetcher_transposed;
    assign is_ahead = fetched_is_half_taken;
    assign rows_valid = fetched_pop_valid;
    assign rows_data = {fetched_pop_data_strobe[7] ? fetched_pop_data_row[255:224] : 32'd0,
        fetched_pop_data_strobe[6] ? fetched_pop_data_row[223:192] : 32'd0,
        fetched_pop_data_strobe[5] ? fetched_pop_data_row[191:160] : 32'd0,
        fetched_pop_data_strobe[4] ? fetched_pop_data_row[159:128] : 32'd0,
        fetched_pop_data_strobe[3] ? fetched_pop_data_row[127:96] : 32'd0,
        fetched_pop_data_strobe[2] ? fetched_pop_data_row[95:64] : 32'd0,
        fetched_pop_data_strobe[1] ? fetched_pop_data_row[63:32] : 32'd0,
        fetched_pop_data_strobe[0] ? fetched_pop_data_row[31:0] : 32'd0};

    wire unused = &{1'b0, fetcher_read_row[19:11], fetched_pop_data_transposed, fetched_idle};

    warpmesh_fetcher fetcher (
        .clk(clk),
        .rst(rst),
        .fetches_valid(fetches_valid),
        .fetches_ready(fetcher_fetches_ready),
        .fetches_data_row(fetches_data_row),
        .fetches_data_step(fetches_data_step),
        .fetches_data_lines(fetches_data_lines),
        .fetches_data_columns(fetches_data_columns),
        .fetches_data_beats(fetches_data_beats),
        .fetches_data_transposed(fetches_data_transposed),
        .room(fetched_has_credit),
        .read_valid(fetcher_read_valid),
        .read_ready(read_ready),
        .read_row(fetcher_read_row),
        .issues(fetcher_issues),
        .columns(fetcher_columns),
        .transposed(fetcher_transposed)
    );

    warpmesh_operand_credit_fifo fetched (
        .clk(clk),
        .rst(rst),
        .reserve(fetcher_issues),
        .push_valid(arrives),
        .push_data_row(read_data),
        .push_data_strobe(strobe),
        .push_data_transposed(transposed),
        .pop_valid(fetched_pop_valid),
        .pop_ready(rows_ready),
        .pop_data_row(fetched_pop_data_row),
        .pop_data_strobe(fetched_pop_data_strobe),
        .pop_data_transposed(fetched_pop_data_transposed),
        .has_credit(fetched_has_credit),
        .idle(fetched_idle),
        .is_half_taken(fetched_is_half_taken)
    );
endmodule

// Delays each lane by its own number of `cycles`, in plain shift registers with no enable and no reset.
module warpmesh_skew_a (
    input  wire clk,
    input  wire [33:0] in_0,
    output wire [33:0] out_0,
    input  wire [33:0] in_1,
    output wire [33:0] out_1,
    input  wire [33:0] in_2,
    output wire [33:0] out_2,
    input  wire [33:0] in_3,
    output wire [33:0] out_3,
    input  wire [33:0] in_4,
    output wire [33:0] out_4,
    input  wire [33:0] in_5,
    output wire [33:0] out_5,
    input  wire [33:0] in_6,
    output wire [33:0] out_6,
    input  wire [33:0] in_7,
    output wire [33:0] out_7
);
    reg  [33:0] lane_1_1;
    reg  [33:0] lane_1_2;
    reg  [33:0] lane_1_3;
    reg  [33:0] lane_1_4;
    reg  [33:0] lane_2_1;
    reg  [33:0] lane_2_2;
    reg  [33:0] lane_2_3;
    reg  [33:0] lane_2_4;
    reg  [33:0] lane_2_5;
    reg  [33:0] lane_2_6;
    reg  [33:0] lane_2_7;
    reg  [33:0] lane_2_8;
    reg  [33:0] lane_3_1;
    reg  [33:0] lane_3_2;
    reg  [33:0] lane_3_3;
    reg  [33:0] lane_3_4;
    reg  [33:0] lane_3_5;
    reg  [33:0] lane_3_6;
    reg  [33:0] lane_3_7;
    reg  [33:0] lane_3_8;
    reg  [33:0] lane_3_9;
    reg  [33:0] lane_3_10;
    reg  [33:0] lane_3_11;
    reg  [33:0] lane_3_12;
    reg  [33:0] lane_4_1;
    reg  [33:0] lane_4_2;
    reg  [33:0] lane_4_3;
    reg  [33:0] lane_4_4;
    reg  [33:0] lane_4_5;
    reg  [33:0] lane_4_6;
    reg  [33:0] lane_4_7;
    reg  [33:0] lane_4_8;
    reg  [33:0] lane_4_9;
    reg  [33:0] lane_4_10;
    reg  [33:0] lane_4_11;
    reg  [33:0] lane_4_12;
    reg  [33:0] lane_4_13;
    reg  [33:0] lane_4_14;
    reg  [33:0] lane_4_15;
    reg  [33:0] lane_4_16;
    reg  [33:0] lane_5_1;
    reg  [33:0] lane_5_2;
    reg  [33:0] lane_5_3;
    reg  [33:0] lane_5_4;
    reg  [33:0] lane_5_5;
    reg  [33:0] lane_5_6;
    reg  [33:0] lane_5_7;
    reg  [33:0] lane_5_8;
    reg  [33:0] lane_5_9;
    reg  [33:0] lane_5_10;
    reg  [33:0] lane_5_11;
    reg  [33:0] lane_5_12;
    reg  [33:0] lane_5_13;
    reg  [33:0] lane_5_14;
    reg  [33:0] lane_5_15;
    reg  [33:0] lane_5_16;
    reg  [33:0] lane_5_17;
    reg  [33:0] lane_5_18;
    reg  [33:0] lane_5_19;
    reg  [33:0] lane_5_20;
    reg  [33:0] lane_6_1;
    reg  [33:0] lane_6_2;
    reg  [33:0] lane_6_3;
    reg  [33:0] lane_6_4;
    reg  [33:0] lane_6_5;
    reg  [33:0] lane_6_6;
    reg  [33:0] lane_6_7;
    reg  [33:0] lane_6_8;
    reg  [33:0] lane_6_9;
    reg  [33:0] lane_6_10;
    reg  [33:0] lane_6_11;
    reg  [33:0] lane_6_12;
    reg  [33:0] lane_6_13;
    reg  [33:0] lane_6_14;
    reg  [33:0] lane_6_15;
    reg  [33:0] lane_6_16;
    reg  [33:0] lane_6_17;
    reg  [33:0] lane_6_18;
    reg  [33:0] lane_6_19;
    reg  [33:0] lane_6_20;
    reg  [33:0] lane_6_21;
    reg  [33:0] lane_6_22;
    reg  [33:0] lane_6_23;
    reg  [33:0] lane_6_24;
    reg  [33:0] lane_7_1;
    reg  [33:0] lane_7_2;
    reg  [33:0] lane_7_3;
    reg  [33:0] lane_7_4;
    reg  [33:0] lane_7_5;
    reg  [33:0] lane_7_6;
    reg  [33:0] lane_7_7;
    reg  [33:0] lane_7_8;
    reg  [33:0] lane_7_9;
    reg  [33:0] lane_7_10;
    reg  [33:0] lane_7_11;
    reg  [33:0] lane_7_12;
    reg  [33:0] lane_7_13;
    reg  [33:0] lane_7_14;
    reg  [33:0] lane_7_15;
    reg  [33:0] lane_7_16;
    reg  [33:0] lane_7_17;
    reg  [33:0] lane_7_18;
    reg  [33:0] lane_7_19;
    reg  [33:0] lane_7_20;
    reg  [33:0] lane_7_21;
    reg  [33:0] lane_7_22;
    reg  [33:0] lane_7_23;
    reg  [33:0] lane_7_24;
    reg  [33:0] lane_7_25;
    reg  [33:0] lane_7_26;
    reg  [33:0] lane_7_27;
    reg  [33:0] lane_7_28;

    assign out_0 = in_0;
    always @(posedge clk) lane_1_1 <= in_1;
    always @(posedge clk) lane_1_2 <= lane_1_1;
    always @(posedge clk) lane_1_3 <= lane_1_2;
    always @(posedge clk) lane_1_4 <= lane_1_3;
    assign out_1 = lane_1_4;
    always @(posedge clk) lane_2_1 <= in_2;
    always @(posedge clk) lane_2_2 <= lane_2_1;
    always @(posedge clk) lane_2_3 <= lane_2_2;
    always @(posedge clk) lane_2_4 <= lane_2_3;
    always @(posedge clk) lane_2_5 <= lane_2_4;
    always @(posedge clk) lane_2_6 <= lane_2_5;
    always @(posedge clk) lane_2_7 <= lane_2_6;
    always @(posedge clk) lane_2_8 <= lane_2_7;
    assign out_2 = lane_2_8;
    always @(posedge clk) lane_3_1 <= in_3;
    always @(posedge clk) lane_3_2 <= lane_3_1;
    always @(posedge clk) lane_3_3 <= lane_3_2;
    always @(posedge clk) lane_3_4 <= lane_3_3;
    always @(posedge clk) lane_3_5 <= lane_3_4;
    always @(posedge clk) lane_3_6 <= lane_3_5;
    always @(posedge clk) lane_3_7 <= lane_3_6;
    always @(posedge clk) lane_3_8 <= lane_3_7;
    always @(posedge clk) lane_3_9 <= lane_3_8;
    always @(posedge clk) lane_3_10 <= lane_3_9;
    always @(posedge clk) lane_3_11 <= lane_3_10;
    always @(posedge clk) lane_3_12 <= lane_3_11;
    assign out_3 = lane_3_12;
    always @(posedge clk) lane_4_1 <= in_4;
    always @(posedge clk) lane_4_2 <= lane_4_1;
    always @(posedge clk) lane_4_3 <= lane_4_2;
    always @(posedge clk) lane_4_4 <= lane_4_3;
    always @(posedge clk) lane_4_5 <= lane_4_4;
    always @(posedge clk) lane_4_6 <= lane_4_5;
    always @(posedge clk) lane_4_7 <= lane_4_6;
    always @(posedge clk) lane_4_8 <= lane_4_7;
    always @(posedge clk) lane_4_9 <= lane_4_8;
    always @(posedge clk) lane_4_10 <= lane_4_9;
    always @(posedge clk) lane_4_11 <= lane_4_10;
    always @(posedge clk) lane_4_12 <= lane_4_11;
    always @(posedge clk) lane_4_13 <= lane_4_12;
    always @(posedge clk) lane_4_14 <= lane_4_13;
    always @(posedge clk) lane_4_15 <= lane_4_14;
    always @(posedge clk) lane_4_16 <= lane_4_15;
    assign out_4 = lane_4_16;
    always @(posedge clk) lane_5_1 <= in_5;
    always @(posedge clk) lane_5_2 <= lane_5_1;
    always @(posedge clk) lane_5_3 <= lane_5_2;
    always @(posedge clk) lane_5_4 <= lane_5_3;
    always @(posedge clk) lane_5_5 <= lane_5_4;
    always @(posedge clk) lane_5_6 <= lane_5_5;
    always @(posedge clk) lane_5_7 <= lane_5_6;
    always @(posedge clk) lane_5_8 <= lane_5_7;
    always @(posedge clk) lane_5_9 <= lane_5_8;
    always @(posedge clk) lane_5_10 <= lane_5_9;
    always @(posedge clk) lane_5_11 <= lane_5_10;
    always @(posedge clk) lane_5_12 <= lane_5_11;
    always @(posedge clk) lane_5_13 <= lane_5_12;
    always @(posedge clk) lane_5_14 <= lane_5_13;
    always @(posedge clk) lane_5_15 <= lane_5_14;
    always @(posedge clk) lane_5_16 <= lane_5_15;
    always @(posedge clk) lane_5_17 <= lane_5_16;
    always @(posedge clk) lane_5_18 <= lane_5_17;
    always @(posedge clk) lane_5_19 <= lane_5_18;
    always @(posedge clk) lane_5_20 <= lane_5_19;
    assign out_5 = lane_5_20;
    always @(posedge clk) lane_6_1 <= in_6;
    always @(posedge clk) lane_6_2 <= lane_6_1;
    always @(posedge clk) lane_6_3 <= lane_6_2;
    always @(posedge clk) lane_6_4 <= lane_6_3;
    always @(posedge clk) lane_6_5 <= lane_6_4;
    always @(posedge clk) lane_6_6 <= lane_6_5;
    always @(posedge clk) lane_6_7 <= lane_6_6;
    always @(posedge clk) lane_6_8 <= lane_6_7;
    always @(posedge clk) lane_6_9 <= lane_6_8;
    always @(posedge clk) lane_6_10 <= lane_6_9;
    always @(posedge clk) lane_6_11 <= lane_6_10;
    always @(posedge clk) lane_6_12 <= lane_6_11;
    always @(posedge clk) lane_6_13 <= lane_6_12;
    always @(posedge clk) lane_6_14 <= lane_6_13;
    always @(posedge clk) lane_6_15 <= lane_6_14;
    always @(posedge clk) lane_6_16 <= lane_6_15;
    always @(posedge clk) lane_6_17 <= lane_6_16;
    always @(posedge clk) lane_6_18 <= lane_6_17;
    always @(posedge clk) lane_6_19 <= lane_6_18;
    always @(posedge clk) lane_6_20 <= lane_6_19;
    always @(posedge clk) lane_6_21 <= lane_6_20;
    always @(posedge clk) lane_6_22 <= lane_6_21;
    always @(posedge clk) lane_6_23 <= lane_6_22;
    always @(posedge clk) lane_6_24 <= lane_6_23;
    assign out_6 = lane_6_24;
    always @(posedge clk) lane_7_1 <= in_7;
    always @(posedge clk) lane_7_2 <= lane_7_1;
    always @(posedge clk) lane_7_3 <= lane_7_2;
    always @(posedge clk) lane_7_4 <= lane_7_3;
    always @(posedge clk) lane_7_5 <= lane_7_4;
    always @(posedge clk) lane_7_6 <= lane_7_5;
    always @(posedge clk) lane_7_7 <= lane_7_6;
    always @(posedge clk) lane_7_8 <= lane_7_7;
    always @(posedge clk) lane_7_9 <= lane_7_8;
    always @(posedge clk) lane_7_10 <= lane_7_9;
    always @(posedge clk) lane_7_11 <= lane_7_10;
    always @(posedge clk) lane_7_12 <= lane_7_11;
    always @(posedge clk) lane_7_13 <= lane_7_12;
    always @(posedge clk) lane_7_14 <= lane_7_13;
    always @(posedge clk) lane_7_15 <= lane_7_14;
    always @(posedge clk) lane_7_16 <= lane_7_15;
    always @(posedge clk) lane_7_17 <= lane_7_16;
    always @(posedge clk) lane_7_18 <= lane_7_17;
    always @(posedge clk) lane_7_19 <= lane_7_18;
    always @(posedge clk) lane_7_20 <= lane_7_19;
    always @(posedge clk) lane_7_21 <= lane_7_20;
    always @(posedge clk) lane_7_22 <= lane_7_21;
    always @(posedge clk) lane_7_23 <= lane_7_22;
    always @(posedge clk) lane_7_24 <= lane_7_23;
    always @(posedge clk) lane_7_25 <= lane_7_24;
    always @(posedge clk) lane_7_26 <= lane_7_25;
    always @(posedge clk) lane_7_27 <= lane_7_26;
    always @(posedge clk) lane_7_28 <= lane_7_27;
    assign out_7 = lane_7_28;
endmodule

// Delays each lane by its own number of `cycles`, in plain shift registers with no enable and no reset.
module warpmesh_skew_weights (
    input  wire clk,
    input  wire [31:0] in_0,
    output wire [31:0] out_0,
    input  wire [31:0] in_1,
    output wire [31:0] out_1,
    input  wire [31:0] in_2,
    output wire [31:0] out_2,
    input  wire [31:0] in_3,
    output wire [31:0] out_3,
    input  wire [31:0] in_4,
    output wire [31:0] out_4,
    input  wire [31:0] in_5,
    output wire [31:0] out_5,
    input  wire [31:0] in_6,
    output wire [31:0] out_6,
    input  wire [31:0] in_7,
    output wire [31:0] out_7
);
    reg  [31:0] lane_1_1;
    reg  [31:0] lane_2_1;
    reg  [31:0] lane_2_2;
    reg  [31:0] lane_3_1;
    reg  [31:0] lane_3_2;
    reg  [31:0] lane_3_3;
    reg  [31:0] lane_4_1;
    reg  [31:0] lane_4_2;
    reg  [31:0] lane_4_3;
    reg  [31:0] lane_4_4;
    reg  [31:0] lane_5_1;
    reg  [31:0] lane_5_2;
    reg  [31:0] lane_5_3;
    reg  [31:0] lane_5_4;
    reg  [31:0] lane_5_5;
    reg  [31:0] lane_6_1;
    reg  [31:0] lane_6_2;
    reg  [31:0] lane_6_3;
    reg  [31:0] lane_6_4;
    reg  [31:0] lane_6_5;
    reg  [31:0] lane_6_6;
    reg  [31:0] lane_7_1;
    reg  [31:0] lane_7_2;
    reg  [31:0] lane_7_3;
    reg  [31:0] lane_7_4;
    reg  [31:0] lane_7_5;
    reg  [31:0] lane_7_6;
    reg  [31:0] lane_7_7;

    assign out_0 = in_0;
    always @(posedge clk) lane_1_1 <= in_1;
    assign out_1 = lane_1_1;
    always @(posedge clk) lane_2_1 <= in_2;
    always @(posedge clk) lane_2_2 <= lane_2_1;
    assign out_2 = lane_2_2;
    always @(posedge clk) lane_3_1 <= in_3;
    always @(posedge clk) lane_3_2 <= lane_3_1;
    always @(posedge clk) lane_3_3 <= lane_3_2;
    assign out_3 = lane_3_3;
    always @(posedge clk) lane_4_1 <= in_4;
    always @(posedge clk) lane_4_2 <= lane_4_1;
    always @(posedge clk) lane_4_3 <= lane_4_2;
    always @(posedge clk) lane_4_4 <= lane_4_3;
    assign out_4 = lane_4_4;
    always @(posedge clk) lane_5_1 <= in_5;
    always @(posedge clk) lane_5_2 <= lane_5_1;
    always @(posedge clk) lane_5_3 <= lane_5_2;
    always @(posedge clk) lane_5_4 <= lane_5_3;
    always @(posedge clk) lane_5_5 <= lane_5_4;
    assign out_5 = lane_5_5;
    always @(posedge clk) lane_6_1 <= in_6;
    always @(posedge clk) lane_6_2 <= lane_6_1;
    always @(posedge clk) lane_6_3 <= lane_6_2;
    always @(posedge clk) lane_6_4 <= lane_6_3;
    always @(posedge clk) lane_6_5 <= lane_6_4;
    always @(posedge clk) lane_6_6 <= lane_6_5;
    assign out_6 = lane_6_6;
    always @(posedge clk) lane_7_1 <= in_7;
    always @(posedge clk) lane_7_2 <= lane_7_1;
    always @(posedge clk) lane_7_3 <= lane_7_2;
    always @(posedge clk) lane_7_4 <= lane_7_3;
    always @(posedge clk) lane_7_5 <= lane_7_4;
    always @(posedge clk) lane_7_6 <= lane_7_5;
    always @(posedge clk) lane_7_7 <= lane_7_6;
    assign out_7 = lane_7_7;
endmodule

// Delays each lane by its own number of `cycles`, in plain shift registers with no enable and no reset.
module warpmesh_skew_bias (
    input  wire clk,
    input  wire [31:0] in_0,
    output wire [31:0] out_0,
    input  wire [31:0] in_1,
    output wire [31:0] out_1,
    input  wire [31:0] in_2,
    output wire [31:0] out_2,
    input  wire [31:0] in_3,
    output wire [31:0] out_3,
    input  wire [31:0] in_4,
    output wire [31:0] out_4,
    input  wire [31:0] in_5,
    output wire [31:0] out_5,
    input  wire [31:0] in_6,
    output wire [31:0] out_6,
    input  wire [31:0] in_7,
    output wire [31:0] out_7
);
    reg  [31:0] lane_0_1;
    reg  [31:0] lane_1_1;
    reg  [31:0] lane_1_2;
    reg  [31:0] lane_2_1;
    reg  [31:0] lane_2_2;
    reg  [31:0] lane_2_3;
    reg  [31:0] lane_3_1;
    reg  [31:0] lane_3_2;
    reg  [31:0] lane_3_3;
    reg  [31:0] lane_3_4;
    reg  [31:0] lane_4_1;
    reg  [31:0] lane_4_2;
    reg  [31:0] lane_4_3;
    reg  [31:0] lane_4_4;
    reg  [31:0] lane_4_5;
    reg  [31:0] lane_5_1;
    reg  [31:0] lane_5_2;
    reg  [31:0] lane_5_3;
    reg  [31:0] lane_5_4;
    reg  [31:0] lane_5_5;
    reg  [31:0] lane_5_6;
    reg  [31:0] lane_6_1;
    reg  [31:0] lane_6_2;
    reg  [31:0] lane_6_3;
    reg  [31:0] lane_6_4;
    reg  [31:0] lane_6_5;
    reg  [31:0] lane_6_6;
    reg  [31:0] lane_6_7;
    reg  [31:0] lane_7_1;
    reg  [31:0] lane_7_2;
    reg  [31:0] lane_7_3;
    reg  [31:0] lane_7_4;
    reg  [31:0] lane_7_5;
    reg  [31:0] lane_7_6;
    reg  [31:0] lane_7_7;
    reg  [31:0] lane_7_8;

    always @(posedge clk) lane_0_1 <= in_0;
    assign out_0 = lane_0_1;
    always @(posedge clk) lane_1_1 <= in_1;
    always @(posedge clk) lane_1_2 <= lane_1_1;
    assign out_1 = lane_1_2;
    always @(posedge clk) lane_2_1 <= in_2;
    always @(posedge clk) lane_2_2 <= lane_2_1;
    always @(posedge clk) lane_2_3 <= lane_2_2;
    assign out_2 = lane_2_3;
    always @(posedge clk) lane_3_1 <= in_3;
    always @(posedge clk) lane_3_2 <= lane_3_1;
    always @(posedge clk) lane_3_3 <= lane_3_2;
    always @(posedge clk) lane_3_4 <= lane_3_3;
    assign out_3 = lane_3_4;
    always @(posedge clk) lane_4_1 <= in_4;
    always @(posedge clk) lane_4_2 <= lane_4_1;
    always @(posedge clk) lane_4_3 <= lane_4_2;
    always @(posedge clk) lane_4_4 <= lane_4_3;
    always @(posedge clk) lane_4_5 <= lane_4_4;
    assign out_4 = lane_4_5;
    always @(posedge clk) lane_5_1 <= in_5;
    always @(posedge clk) lane_5_2 <= lane_5_1;
    always @(posedge clk) lane_5_3 <= lane_5_2;
    always @(posedge clk) lane_5_4 <= lane_5_3;
    always @(posedge clk) lane_5_5 <= lane_5_4;
    always @(posedge clk) lane_5_6 <= lane_5_5;
    assign out_5 = lane_5_6;
    always @(posedge clk) lane_6_1 <= in_6;
    always @(posedge clk) lane_6_2 <= lane_6_1;
    always @(posedge clk) lane_6_3 <= lane_6_2;
    always @(posedge clk) lane_6_4 <= lane_6_3;
    always @(posedge clk) lane_6_5 <= lane_6_4;
    always @(posedge clk) lane_6_6 <= lane_6_5;
    always @(posedge clk) lane_6_7 <= lane_6_6;
    assign out_6 = lane_6_7;
    always @(posedge clk) lane_7_1 <= in_7;
    always @(posedge clk) lane_7_2 <= lane_7_1;
    always @(posedge clk) lane_7_3 <= lane_7_2;
    always @(posedge clk) lane_7_4 <= lane_7_3;
    always @(posedge clk) lane_7_5 <= lane_7_4;
    always @(posedge clk) lane_7_6 <= lane_7_5;
    always @(posedge clk) lane_7_7 <= lane_7_6;
    always @(posedge clk) lane_7_8 <= lane_7_7;
    assign out_7 = lane_7_8;
endmodule

// One processing element: `sum_out = sum_in + a * weight`, with a shadow weight for the next block. It takes new
// operands in every cycle, and has no enable and no reset. The latency, `pe_stages`, is from `sum_in` to `sum_out`.
//
// Cost: one DSP block for int8. For binary32, two on a Xilinx 7 and four on an ECP5, and about a thousand LUTs.
module warpmesh_pe (
    input  wire clk,
    input  wire [31:0] a_in,
    output wire [31:0] a_out,
    input  wire swap_in,
    output wire swap_out,
    input  wire capture_in,
    output wire capture_out,
    input  wire [31:0] weight_in,
    output wire [31:0] weight_out,
    input  wire [31:0] sum_in,
    output wire [31:0] sum_out
);
    reg  [31:0] a;
    reg  swap;
    reg  capture;
    reg  [31:0] passing_1;
    reg  [31:0] passing_2;
    reg  [31:0] passing_3;
    reg  [31:0] passing_4;
    reg  [31:0] shadow;
    reg  [31:0] weight;
    wire a_is_normal;
    wire [1:0] a_special;
    wire [7:0] a_exponent;
    wire [23:0] a_significand;
    wire weight_is_normal;
    wire [1:0] weight_special;
    wire [7:0] weight_exponent;
    wire [23:0] weight_significand;
    wire addend_is_normal;
    wire [1:0] addend_special;
    wire [7:0] addend_exponent;
    wire [23:0] addend_significand;
    wire product_sign;
    wire [1:0] product_special;
    wire [8:0] product_exponent;
    wire [47:0] product_significand;
    wire [9:0] sum_rebiased;
    wire [9:0] sum_lead;
    wire [9:0] sum_distance;
    wire sum_addend_trails;
    wire sum_signs_differ;
    wire [1:0] sum_special;
    reg  [47:0] sum_ordered_significand;
    reg  sum_ordered_sign;
    reg  [1:0] sum_ordered_special;
    reg  [8:0] sum_ordered_exponent;
    reg  [23:0] sum_ordered_addend;
    reg  sum_ordered_addend_trails;
    reg  [5:0] sum_ordered_distance;
    reg  sum_ordered_subtracts;
    wire [50:0] sum_trailing;
    wire [50:0] sum_right_by_16;
    wire [50:0] sum_right_by_4;
    wire [50:0] sum_right_by_1;
    reg  [50:0] sum_aligned_significand;
    reg  sum_aligned_sign;
    reg  [1:0] sum_aligned_special;
    reg  [8:0] sum_aligned_exponent;
    reg  [50:0] sum_aligned_trailing;
    reg  sum_aligned_subtracts;
    wire [51:0] sum_added_significand;
    wire sum_added_sign;
    wire [1:0] sum_added_special;
    wire [8:0] sum_added_exponent;
    wire sum_added_subtracts;
    wire sum_is_negative;
    wire [8:0] result_rebiased;
    wire [1:0] result_zeros_by_16;
    wire [51:0] result_skip_by_16;
    wire [1:0] result_zeros_by_4;
    wire [15:0] result_skip_by_4;
    wire [1:0] result_zeros_by_1;
    wire [5:0] result_zeros;
    reg  [51:0] result_counted_significand;
    reg  result_counted_sign;
    reg  result_counted_is_negated;
    reg  [1:0] result_counted_special;
    reg  [8:0] result_counted_exponent;
    reg  [5:0] result_counted_zeros;
    wire [8:0] result_room;
    wire [5:0] result_distance;
    wire [51:0] result_left_by_16;
    wire [40:0] result_left_by_4;
    wire [28:0] result_left_by_1;
    wire [25:0] result_normalised_significand;
    wire result_normalised_sign;
    wire result_normalised_is_negated;
    wire [1:0] result_normalised_special;
    wire [8:0] result_normalised_exponent;
    wire [25:0] result_unrounded;
    wire result_overflows;
    wire [31:0] result_packed;
    reg  [31:0] sum_out_1;

    always @(posedge clk) a <= a_in;
    assign a_out = a;
    always @(posedge clk) swap <= swap_in;
    assign swap_out = swap;
    always @(posedge clk) capture <= capture_in;
    assign capture_out = capture;
    always @(posedge clk) passing_1 <= weight_in;
    always @(posedge clk) passing_2 <= passing_1;
    always @(posedge clk) passing_3 <= passing_2;
    always @(posedge clk) passing_4 <= passing_3;
    assign weight_out = passing_4;

    always @(posedge clk) begin
        if (capture_in) begin
            shadow <= weight_in;
        end
    end

    always @(posedge clk) begin
        if (swap_in) begin
            weight <= shadow;
        end
    end

    assign a_is_normal = |a[30:23];
    assign a_special = (&a[30:23]) ? {|a[22:0], 1'd1} : 2'd0;
    assign a_exponent = a[30:23] | {7'd0, ~a_is_normal};
    assign a_significand = {a_is_normal, a[22:0]};
    assign weight_is_normal = |weight[30:23];
    assign weight_special = (&weight[30:23]) ? {|weight[22:0], 1'd1} : 2'd0;
    assign weight_exponent = weight[30:23] | {7'd0, ~weight_is_normal};
    assign weight_significand = {weight_is_normal, weight[22:0]};
    assign addend_is_normal = |sum_in[30:23];
    assign addend_special = (&sum_in[30:23]) ? {|sum_in[22:0], 1'd1} : 2'd0;
    assign addend_exponent = sum_in[30:23] | {7'd0, ~addend_is_normal};
    assign addend_significand = {addend_is_normal, sum_in[22:0]};
    assign product_sign = a[31] ^ weight[31];
    assign product_special = (a_special[0] | weight_special[0])
        ? {a_special[1] | weight_special[1] | (a_special[0] & (weight[30:0] == 31'd0))
        | (weight_special[0] & (a[30:0] == 31'd0)), 1'd1} : 2'd0;
    assign product_exponent = {1'd0, a_exponent} + {1'd0, weight_exponent};
    assign product_significand = {24'd0, a_significand} * {24'd0, weight_significand};
    assign sum_rebiased = {1'd0, product_exponent} - 10'd126;
    assign sum_lead = sum_rebiased - {2'd0, addend_exponent};
    assign sum_distance = (sum_lead ^ {10{sum_lead[9]}}) + {9'd0, sum_lead[9]};
    assign sum_addend_trails = product_special[0]
        | ~(addend_special[0] | ((a[30:0] == 31'd0) | (weight[30:0] == 31'd0)) | sum_lead[9]);
    assign sum_signs_differ = product_sign ^ sum_in[31];
    assign sum_special = (product_special[0] | addend_special[0])
        ? {product_special[1] | addend_special[1] | (product_special[0] & addend_special[0] & sum_signs_differ), 1'd1}
        : 2'd0;
    always @(posedge clk) sum_ordered_significand <= product_significand;
    always @(posedge clk) sum_ordered_sign <= sum_in[31] ^ (sum_addend_trails & sum_signs_differ);
    always @(posedge clk) sum_ordered_special <= sum_special;
    always @(posedge clk) sum_ordered_exponent <= {1'd0, addend_exponent}
        ^ ({9{sum_addend_trails}} & (sum_rebiased[8:0] ^ {1'd0, addend_exponent}));
    always @(posedge clk) sum_ordered_addend <= addend_significand;
    always @(posedge clk) sum_ordered_addend_trails <= sum_addend_trails;
    always @(posedge clk) sum_ordered_distance <= sum_distance[5:0] | {6{|sum_distance[9:6]}};
    always @(posedge clk) sum_ordered_subtracts <= sum_signs_differ & ~sum_special[0];
    assign sum_trailing = {sum_ordered_significand, 3'd0}
        ^ ({51{sum_ordered_addend_trails}} & ({sum_ordered_addend, 27'd0} ^ {sum_ordered_significand, 3'd0}));
    assign sum_right_by_16 = sum_trailing >> {sum_ordered_distance[5:4], 4'd0};
    assign sum_right_by_4 = sum_right_by_16 >> {sum_ordered_distance[3:2], 2'd0};
    assign sum_right_by_1 = sum_right_by_4 >> sum_ordered_distance[1:0];
    always @(posedge clk) sum_aligned_significand <= {sum_ordered_addend, 27'd0}
        ^ ({51{sum_ordered_addend_trails}} & ({sum_ordered_significand, 3'd0} ^ {sum_ordered_addend, 27'd0}));
    always @(posedge clk) sum_aligned_sign <= sum_ordered_sign;
    always @(posedge clk) sum_aligned_special <= sum_ordered_special;
    always @(posedge clk) sum_aligned_exponent <= sum_ordered_exponent;
    always @(posedge clk) sum_aligned_trailing <= sum_right_by_1
        | (51'd0 | {50'd0, |(sum_trailing & ~(~51'd0 << {sum_ordered_distance[5:4], 4'd0}))}
        | {50'd0, |(sum_right_by_16 & ~(~51'd0 << {sum_ordered_distance[3:2], 2'd0}))}
        | {50'd0, |(sum_right_by_4 & ~(~51'd0 << sum_ordered_distance[1:0]))});
    always @(posedge clk) sum_aligned_subtracts <= sum_ordered_subtracts;
    assign sum_added_significand = {1'd0, sum_aligned_significand}
        + (({1'd0, sum_aligned_trailing} ^ {52{sum_aligned_subtracts}}) + {51'd0, sum_aligned_subtracts});
    assign sum_added_sign = sum_aligned_sign;
    assign sum_added_special = sum_aligned_special;
    assign sum_added_exponent = sum_aligned_exponent;
    assign sum_added_subtracts = sum_aligned_subtracts;
    assign sum_is_negative = sum_added_subtracts & sum_added_significand[51];
    assign result_rebiased = sum_added_exponent + 9'd1;
    assign result_zeros_by_16 = {sum_added_significand[51:20] == {32{sum_is_negative}},
        (sum_added_significand[51:36] == {16{sum_is_negative}})
        ^ (sum_added_significand[51:20] == {32{sum_is_negative}})
        ^ (sum_added_significand[51:4] == {48{sum_is_negative}})};
    assign result_skip_by_16 = sum_added_significand << {result_zeros_by_16, 4'd0};
    assign result_zeros_by_4 = {result_skip_by_16[51:44] == {8{sum_is_negative}},
        (result_skip_by_16[51:48] == {4{sum_is_negative}}) ^ (result_skip_by_16[51:44] == {8{sum_is_negative}})
        ^ (result_skip_by_16[51:40] == {12{sum_is_negative}})};
    assign result_skip_by_4 = result_skip_by_16[51:36] << {result_zeros_by_4, 2'd0};
    assign result_zeros_by_1 = {result_skip_by_4[15:14] == {2{sum_is_negative}},
        (result_skip_by_4[15] == sum_is_negative) ^ (result_skip_by_4[15:14] == {2{sum_is_negative}})
        ^ (result_skip_by_4[15:13] == {3{sum_is_negative}})};
    assign result_zeros = {result_zeros_by_16, result_zeros_by_4, result_zeros_by_1};
    always @(posedge clk) result_counted_significand <= sum_added_significand;
    always @(posedge clk) result_counted_sign <= (sum_added_sign ^ sum_is_negative)
        & ~(sum_added_subtracts & (sum_added_significand == 52'd0));
    always @(posedge clk) result_counted_is_negated <= sum_is_negative;
    always @(posedge clk) result_counted_special <= sum_added_special;
    always @(posedge clk) result_counted_exponent <= result_rebiased;
    always @(posedge clk) result_counted_zeros <= result_zeros;
    assign result_room = result_counted_exponent - 9'd1;
    assign result_distance = (result_room < {3'd0, result_counted_zeros}) ? result_room[5:0] : result_counted_zeros;
    assign result_left_by_16 = result_counted_significand << {result_distance[5:4], 4'd0};
    assign result_left_by_4 = {result_left_by_16[51:12], |result_left_by_16[11:0]} << {result_distance[3:2], 2'd0};
    assign result_left_by_1 = {result_left_by_4[40:13], |result_left_by_4[12:0]} << result_distance[1:0];
    assign result_normalised_significand = {result_left_by_1[28:4], |result_left_by_1[3:0]};
    assign result_normalised_sign = result_counted_sign;
    assign result_normalised_is_negated = result_counted_is_negated;
    assign result_normalised_special = result_counted_special;
    assign result_normalised_exponent = result_counted_exponent - {3'd0, result_distance};
    assign result_unrounded = result_normalised_significand;
    assign result_overflows = (result_normalised_significand[25] ^ result_normalised_is_negated)
        & (9'd254 < result_normalised_exponent);
    assign result_packed = {result_normalised_sign & ~result_normalised_special[1],
        (result_normalised_special[0] | result_overflows) ? {~8'd0, result_normalised_special[1], 22'd0}
        : ({{8{result_normalised_significand[25] ^ result_normalised_is_negated}} & result_normalised_exponent[7:0],
                result_unrounded[24:2] ^ {23{result_normalised_is_negated}}}
            + {30'd0, (result_unrounded[1] & (result_unrounded[2] | result_unrounded[0]))
                ^ result_normalised_is_negated})};
    always @(posedge clk) sum_out_1 <= result_packed;
    assign sum_out = sum_out_1;

    wire unused = &{1'b0, result_skip_by_16[35:0], result_skip_by_4[12:0], result_unrounded[25]};
endmodule

// Delays each lane by its own number of `cycles`, in plain shift registers with no enable and no reset.
module warpmesh_deskew (
    input  wire clk,
    input  wire [31:0] in_0,
    output wire [31:0] out_0,
    input  wire [31:0] in_1,
    output wire [31:0] out_1,
    input  wire [31:0] in_2,
    output wire [31:0] out_2,
    input  wire [31:0] in_3,
    output wire [31:0] out_3,
    input  wire [31:0] in_4,
    output wire [31:0] out_4,
    input  wire [31:0] in_5,
    output wire [31:0] out_5,
    input  wire [31:0] in_6,
    output wire [31:0] out_6,
    input  wire [31:0] in_7,
    output wire [31:0] out_7
);
    reg  [31:0] lane_0_1;
    reg  [31:0] lane_0_2;
    reg  [31:0] lane_0_3;
    reg  [31:0] lane_0_4;
    reg  [31:0] lane_0_5;
    reg  [31:0] lane_0_6;
    reg  [31:0] lane_0_7;
    reg  [31:0] lane_1_1;
    reg  [31:0] lane_1_2;
    reg  [31:0] lane_1_3;
    reg  [31:0] lane_1_4;
    reg  [31:0] lane_1_5;
    reg  [31:0] lane_1_6;
    reg  [31:0] lane_2_1;
    reg  [31:0] lane_2_2;
    reg  [31:0] lane_2_3;
    reg  [31:0] lane_2_4;
    reg  [31:0] lane_2_5;
    reg  [31:0] lane_3_1;
    reg  [31:0] lane_3_2;
    reg  [31:0] lane_3_3;
    reg  [31:0] lane_3_4;
    reg  [31:0] lane_4_1;
    reg  [31:0] lane_4_2;
    reg  [31:0] lane_4_3;
    reg  [31:0] lane_5_1;
    reg  [31:0] lane_5_2;
    reg  [31:0] lane_6_1;

    always @(posedge clk) lane_0_1 <= in_0;
    always @(posedge clk) lane_0_2 <= lane_0_1;
    always @(posedge clk) lane_0_3 <= lane_0_2;
    always @(posedge clk) lane_0_4 <= lane_0_3;
    always @(posedge clk) lane_0_5 <= lane_0_4;
    always @(posedge clk) lane_0_6 <= lane_0_5;
    always @(posedge clk) lane_0_7 <= lane_0_6;
    assign out_0 = lane_0_7;
    always @(posedge clk) lane_1_1 <= in_1;
    always @(posedge clk) lane_1_2 <= lane_1_1;
    always @(posedge clk) lane_1_3 <= lane_1_2;
    always @(posedge clk) lane_1_4 <= lane_1_3;
    always @(posedge clk) lane_1_5 <= lane_1_4;
    always @(posedge clk) lane_1_6 <= lane_1_5;
    assign out_1 = lane_1_6;
    always @(posedge clk) lane_2_1 <= in_2;
    always @(posedge clk) lane_2_2 <= lane_2_1;
    always @(posedge clk) lane_2_3 <= lane_2_2;
    always @(posedge clk) lane_2_4 <= lane_2_3;
    always @(posedge clk) lane_2_5 <= lane_2_4;
    assign out_2 = lane_2_5;
    always @(posedge clk) lane_3_1 <= in_3;
    always @(posedge clk) lane_3_2 <= lane_3_1;
    always @(posedge clk) lane_3_3 <= lane_3_2;
    always @(posedge clk) lane_3_4 <= lane_3_3;
    assign out_3 = lane_3_4;
    always @(posedge clk) lane_4_1 <= in_4;
    always @(posedge clk) lane_4_2 <= lane_4_1;
    always @(posedge clk) lane_4_3 <= lane_4_2;
    assign out_4 = lane_4_3;
    always @(posedge clk) lane_5_1 <= in_5;
    always @(posedge clk) lane_5_2 <= lane_5_1;
    assign out_5 = lane_5_2;
    always @(posedge clk) lane_6_1 <= in_6;
    assign out_6 = lane_6_1;
    assign out_7 = in_7;
endmodule

// A `dim` x `dim` array that takes a row every cycle. With `E` the width of an element, its ports are:
//
// | Port | Width | Meaning |
// |---|---|---|
// | `a` | `dim * E` | A row of the left operand. |
// | `bias` | `dim * 32` | The sums that enter at the top. |
// | `swap` | 1 | The shadow weights, as they were before this row time, serve this row and later ones. |
// | `weights` | `dim * E` | A row of the right operand. |
// | `capture` | `dim` | Bit `k` copies `weights` into row `k` of the shadow weights. |
// | `y` | `dim * 32` | `bias[j]` with `a[k] * W[k][j]` added for each `k` in rising order, `latency` cycles later. |
//
// Each addition is a fused multiply-add in binary32, or wraps at 32 bits. A block's first weights may be captured in
// the row time of the previous block's swap, so blocks can follow each other every `dim` cycles. A row time without
// `swap` or `capture` leaves no trace, whatever its data. Weights that were never captured are undefined.
//
// The latency is `dim * (pe_stages + 1)`, and one more for the 16-bit floats. Nothing can stall it.
//
// Cost: `dim * dim` processing elements, and four triangles of registers.
module warpmesh_mesh (
    input  wire clk,
    input  wire [255:0] a,
    input  wire [255:0] bias,
    input  wire swap,
    input  wire [255:0] weights,
    input  wire [7:0] capture,
    output wire [255:0] y
);
    wire [33:0] skew_a_out_0;
    wire [33:0] skew_a_out_1;
    wire [33:0] skew_a_out_2;
    wire [33:0] skew_a_out_3;
    wire [33:0] skew_a_out_4;
    wire [33:0] skew_a_out_5;
    wire [33:0] skew_a_out_6;
    wire [33:0] skew_a_out_7;
    wire [31:0] skew_weights_out_0;
    wire [31:0] skew_weights_out_1;
    wire [31:0] skew_weights_out_2;
    wire [31:0] skew_weights_out_3;
    wire [31:0] skew_weights_out_4;
    wire [31:0] skew_weights_out_5;
    wire [31:0] skew_weights_out_6;
    wire [31:0] skew_weights_out_7;
    wire [31:0] skew_bias_out_0;
    wire [31:0] skew_bias_out_1;
    wire [31:0] skew_bias_out_2;
    wire [31:0] skew_bias_out_3;
    wire [31:0] skew_bias_out_4;
    wire [31:0] skew_bias_out_5;
    wire [31:0] skew_bias_out_6;
    wire [31:0] skew_bias_out_7;
    wire [31:0] pe_0_0_a_out;
    wire pe_0_0_swap_out;
    wire pe_0_0_capture_out;
    wire [31:0] pe_0_0_weight_out;
    wire [31:0] pe_0_0_sum_out;
    wire [31:0] pe_0_1_a_out;
    wire pe_0_1_swap_out;
    wire pe_0_1_capture_out;
    wire [31:0] pe_0_1_weight_out;
    wire [31:0] pe_0_1_sum_out;
    wire [31:0] pe_0_2_a_out;
    wire pe_0_2_swap_out;
    wire pe_0_2_capture_out;
    wire [31:0] pe_0_2_weight_out;
    wire [31:0] pe_0_2_sum_out;
    wire [31:0] pe_0_3_a_out;
    wire pe_0_3_swap_out;
    wire pe_0_3_capture_out;
    wire [31:0] pe_0_3_weight_out;
    wire [31:0] pe_0_3_sum_out;
    wire [31:0] pe_0_4_a_out;
    wire pe_0_4_swap_out;
    wire pe_0_4_capture_out;
    wire [31:0] pe_0_4_weight_out;
    wire [31:0] pe_0_4_sum_out;
    wire [31:0] pe_0_5_a_out;
    wire pe_0_5_swap_out;
    wire pe_0_5_capture_out;
    wire [31:0] pe_0_5_weight_out;
    wire [31:0] pe_0_5_sum_out;
    wire [31:0] pe_0_6_a_out;
    wire pe_0_6_swap_out;
    wire pe_0_6_capture_out;
    wire [31:0] pe_0_6_weight_out;
    wire [31:0] pe_0_6_sum_out;
    wire [31:0] pe_0_7_a_out;
    wire pe_0_7_swap_out;
    wire pe_0_7_capture_out;
    wire [31:0] pe_0_7_weight_out;
    wire [31:0] pe_0_7_sum_out;
    wire [31:0] pe_1_0_a_out;
    wire pe_1_0_swap_out;
    wire pe_1_0_capture_out;
    wire [31:0] pe_1_0_weight_out;
    wire [31:0] pe_1_0_sum_out;
    wire [31:0] pe_1_1_a_out;
    wire pe_1_1_swap_out;
    wire pe_1_1_capture_out;
    wire [31:0] pe_1_1_weight_out;
    wire [31:0] pe_1_1_sum_out;
    wire [31:0] pe_1_2_a_out;
    wire pe_1_2_swap_out;
    wire pe_1_2_capture_out;
    wire [31:0] pe_1_2_weight_out;
    wire [31:0] pe_1_2_sum_out;
    wire [31:0] pe_1_3_a_out;
    wire pe_1_3_swap_out;
    wire pe_1_3_capture_out;
    wire [31:0] pe_1_3_weight_out;
    wire [31:0] pe_1_3_sum_out;
    wire [31:0] pe_1_4_a_out;
    wire pe_1_4_swap_out;
    wire pe_1_4_capture_out;
    wire [31:0] pe_1_4_weight_out;
    wire [31:0] pe_1_4_sum_out;
    wire [31:0] pe_1_5_a_out;
    wire pe_1_5_swap_out;
    wire pe_1_5_capture_out;
    wire [31:0] pe_1_5_weight_out;
    wire [31:0] pe_1_5_sum_out;
    wire [31:0] pe_1_6_a_out;
    wire pe_1_6_swap_out;
    wire pe_1_6_capture_out;
    wire [31:0] pe_1_6_weight_out;
    wire [31:0] pe_1_6_sum_out;
    wire [31:0] pe_1_7_a_out;
    wire pe_1_7_swap_out;
    wire pe_1_7_capture_out;
    wire [31:0] pe_1_7_weight_out;
    wire [31:0] pe_1_7_sum_out;
    wire [31:0] pe_2_0_a_out;
    wire pe_2_0_swap_out;
    wire pe_2_0_capture_out;
    wire [31:0] pe_2_0_weight_out;
    wire [31:0] pe_2_0_sum_out;
    wire [31:0] pe_2_1_a_out;
    wire pe_2_1_swap_out;
    wire pe_2_1_capture_out;
    wire [31:0] pe_2_1_weight_out;
    wire [31:0] pe_2_1_sum_out;
    wire [31:0] pe_2_2_a_out;
    wire pe_2_2_swap_out;
    wire pe_2_2_capture_out;
    wire [31:0] pe_2_2_weight_out;
    wire [31:0] pe_2_2_sum_out;
    wire [31:0] pe_2_3_a_out;
    wire pe_2_3_swap_out;
    wire pe_2_3_capture_out;
    wire [31:0] pe_2_3_weight_out;
    wire [31:0] pe_2_3_sum_out;
    wire [31:0] pe_2_4_a_out;
    wire pe_2_4_swap_out;
    wire pe_2_4_capture_out;
    wire [31:0] pe_2_4_weight_out;
    wire [31:0] pe_2_4_sum_out;
    wire [31:0] pe_2_5_a_out;
    wire pe_2_5_swap_out;
    wire pe_2_5_capture_out;
    wire [31:0] pe_2_5_weight_out;
    wire [31:0] pe_2_5_sum_out;
    wire [31:0] pe_2_6_a_out;
    wire pe_2_6_swap_out;
    wire pe_2_6_capture_out;
    wire [31:0] pe_2_6_weight_out;
    wire [31:0] pe_2_6_sum_out;
    wire [31:0] pe_2_7_a_out;
    wire pe_2_7_swap_out;
    wire pe_2_7_capture_out;
    wire [31:0] pe_2_7_weight_out;
    wire [31:0] pe_2_7_sum_out;
    wire [31:0] pe_3_0_a_out;
    wire pe_3_0_swap_out;
    wire pe_3_0_capture_out;
    wire [31:0] pe_3_0_weight_out;
    wire [31:0] pe_3_0_sum_out;
    wire [31:0] pe_3_1_a_out;
    wire pe_3_1_swap_out;
    wire pe_3_1_capture_out;
    wire [31:0] pe_3_1_weight_out;
    wire [31:0] pe_3_1_sum_out;
    wire [31:0] pe_3_2_a_out;
    wire pe_3_2_swap_out;
    wire pe_3_2_capture_out;
    wire [31:0] pe_3_2_weight_out;
    wire [31:0] pe_3_2_sum_out;
    wire [31:0] pe_3_3_a_out;
    wire pe_3_3_swap_out;
    wire pe_3_3_capture_out;
    wire [31:0] pe_3_3_weight_out;
    wire [31:0] pe_3_3_sum_out;
    wire [31:0] pe_3_4_a_out;
    wire pe_3_4_swap_out;
    wire pe_3_4_capture_out;
    wire [31:0] pe_3_4_weight_out;
    wire [31:0] pe_3_4_sum_out;
    wire [31:0] pe_3_5_a_out;
    wire pe_3_5_swap_out;
    wire pe_3_5_capture_out;
    wire [31:0] pe_3_5_weight_out;
    wire [31:0] pe_3_5_sum_out;
    wire [31:0] pe_3_6_a_out;
    wire pe_3_6_swap_out;
    wire pe_3_6_capture_out;
    wire [31:0] pe_3_6_weight_out;
    wire [31:0] pe_3_6_sum_out;
    wire [31:0] pe_3_7_a_out;
    wire pe_3_7_swap_out;
    wire pe_3_7_capture_out;
    wire [31:0] pe_3_7_weight_out;
    wire [31:0] pe_3_7_sum_out;
    wire [31:0] pe_4_0_a_out;
    wire pe_4_0_swap_out;
    wire pe_4_0_capture_out;
    wire [31:0] pe_4_0_weight_out;
    wire [31:0] pe_4_0_sum_out;
    wire [31:0] pe_4_1_a_out;
    wire pe_4_1_swap_out;
    wire pe_4_1_capture_out;
    wire [31:0] pe_4_1_weight_out;
    wire [31:0] pe_4_1_sum_out;
    wire [31:0] pe_4_2_a_out;
    wire pe_4_2_swap_out;
    wire pe_4_2_capture_out;
    wire [31:0] pe_4_2_weight_out;
    wire [31:0] pe_4_2_sum_out;
    wire [31:0] pe_4_3_a_out;
    wire pe_4_3_swap_out;
    wire pe_4_3_capture_out;
    wire [31:0] pe_4_3_weight_out;
    wire [31:0] pe_4_3_sum_out;
    wire [31:0] pe_4_4_a_out;
    wire pe_4_4_swap_out;
    wire pe_4_4_capture_out;
    wire [31:0] pe_4_4_weight_out;
    wire [31:0] pe_4_4_sum_out;
    wire [31:0] pe_4_5_a_out;
    wire pe_4_5_swap_out;
    wire pe_4_5_capture_out;
    wire [31:0] pe_4_5_weight_out;
    wire [31:0] pe_4_5_sum_out;
    wire [31:0] pe_4_6_a_out;
    wire pe_4_6_swap_out;
    wire pe_4_6_capture_out;
    wire [31:0] pe_4_6_weight_out;
    wire [31:0] pe_4_6_sum_out;
    wire [31:0] pe_4_7_a_out;
    wire pe_4_7_swap_out;
    wire pe_4_7_capture_out;
    wire [31:0] pe_4_7_weight_out;
    wire [31:0] pe_4_7_sum_out;
    wire [31:0] pe_5_0_a_out;
    wire pe_5_0_swap_out;
    wire pe_5_0_capture_out;
    wire [31:0] pe_5_0_weight_out;
    wire [31:0] pe_5_0_sum_out;
    wire [31:0] pe_5_1_a_out;
    wire pe_5_1_swap_out;
    wire pe_5_1_capture_out;
    wire [31:0] pe_5_1_weight_out;
    wire [31:0] pe_5_1_sum_out;
    wire [31:0] pe_5_2_a_out;
    wire pe_5_2_swap_out;
    wire pe_5_2_capture_out;
    wire [31:0] pe_5_2_weight_out;
    wire [31:0] pe_5_2_sum_out;
    wire [31:0] pe_5_3_a_out;
    wire pe_5_3_swap_out;
    wire pe_5_3_capture_out;
    wire [31:0] pe_5_3_weight_out;
    wire [31:0] pe_5_3_sum_out;
    wire [31:0] pe_5_4_a_out;
    wire pe_5_4_swap_out;
    wire pe_5_4_capture_out;
    wire [31:0] pe_5_4_weight_out;
    wire [31:0] pe_5_4_sum_out;
    wire [31:0] pe_5_5_a_out;
    wire pe_5_5_swap_out;
    wire pe_5_5_capture_out;
    wire [31:0] pe_5_5_weight_out;
    wire [31:0] pe_5_5_sum_out;
    wire [31:0] pe_5_6_a_out;
    wire pe_5_6_swap_out;
    wire pe_5_6_capture_out;
    wire [31:0] pe_5_6_weight_out;
    wire [31:0] pe_5_6_sum_out;
    wire [31:0] pe_5_7_a_out;
    wire pe_5_7_swap_out;
    wire pe_5_7_capture_out;
    wire [31:0] pe_5_7_weight_out;
    wire [31:0] pe_5_7_sum_out;
    wire [31:0] pe_6_0_a_out;
    wire pe_6_0_swap_out;
    wire pe_6_0_capture_out;
    wire [31:0] pe_6_0_weight_out;
    wire [31:0] pe_6_0_sum_out;
    wire [31:0] pe_6_1_a_out;
    wire pe_6_1_swap_out;
    wire pe_6_1_capture_out;
    wire [31:0] pe_6_1_weight_out;
    wire [31:0] pe_6_1_sum_out;
    wire [31:0] pe_6_2_a_out;
    wire pe_6_2_swap_out;
    wire pe_6_2_capture_out;
    wire [31:0] pe_6_2_weight_out;
    wire [31:0] pe_6_2_sum_out;
    wire [31:0] pe_6_3_a_out;
    wire pe_6_3_swap_out;
    wire pe_6_3_capture_out;
    wire [31:0] pe_6_3_weight_out;
    wire [31:0] pe_6_3_sum_out;
    wire [31:0] pe_6_4_a_out;
    wire pe_6_4_swap_out;
    wire pe_6_4_capture_out;
    wire [31:0] pe_6_4_weight_out;
    wire [31:0] pe_6_4_sum_out;
    wire [31:0] pe_6_5_a_out;
    wire pe_6_5_swap_out;
    wire pe_6_5_capture_out;
    wire [31:0] pe_6_5_weight_out;
    wire [31:0] pe_6_5_sum_out;
    wire [31:0] pe_6_6_a_out;
    wire pe_6_6_swap_out;
    wire pe_6_6_capture_out;
    wire [31:0] pe_6_6_weight_out;
    wire [31:0] pe_6_6_sum_out;
    wire [31:0] pe_6_7_a_out;
    wire pe_6_7_swap_out;
    wire pe_6_7_capture_out;
    wire [31:0] pe_6_7_weight_out;
    wire [31:0] pe_6_7_sum_out;
    wire [31:0] pe_7_0_a_out;
    wire pe_7_0_swap_out;
    wire pe_7_0_capture_out;
    wire [31:0] pe_7_0_weight_out;
    wire [31:0] pe_7_0_sum_out;
    wire [31:0] pe_7_1_a_out;
    wire pe_7_1_swap_out;
    wire pe_7_1_capture_out;
    wire [31:0] pe_7_1_weight_out;
    wire [31:0] pe_7_1_sum_out;
    wire [31:0] pe_7_2_a_out;
    wire pe_7_2_swap_out;
    wire pe_7_2_capture_out;
    wire [31:0] pe_7_2_weight_out;
    wire [31:0] pe_7_2_sum_out;
    wire [31:0] pe_7_3_a_out;
    wire pe_7_3_swap_out;
    wire pe_7_3_capture_out;
    wire [31:0] pe_7_3_weight_out;
    wire [31:0] pe_7_3_sum_out;
    wire [31:0] pe_7_4_a_out;
    wire pe_7_4_swap_out;
    wire pe_7_4_capture_out;
    wire [31:0] pe_7_4_weight_out;
    wire [31:0] pe_7_4_sum_out;
    wire [31:0] pe_7_5_a_out;
    wire pe_7_5_swap_out;
    wire pe_7_5_capture_out;
    wire [31:0] pe_7_5_weight_out;
    wire [31:0] pe_7_5_sum_out;
    wire [31:0] pe_7_6_a_out;
    wire pe_7_6_swap_out;
    wire pe_7_6_capture_out;
    wire [31:0] pe_7_6_weight_out;
    wire [31:0] pe_7_6_sum_out;
    wire [31:0] pe_7_7_a_out;
    wire pe_7_7_swap_out;
    wire pe_7_7_capture_out;
    wire [31:0] pe_7_7_weight_out;
    wire [31:0] pe_7_7_sum_out;
    wire [31:0] deskew_out_0;
    wire [31:0] deskew_out_1;
    wire [31:0] deskew_out_2;
    wire [31:0] deskew_out_3;
    wire [31:0] deskew_out_4;
    wire [31:0] deskew_out_5;
    wire [31:0] deskew_out_6;
    wire [31:0] deskew_out_7;

    assign y = {deskew_out_7, deskew_out_6, deskew_out_5, deskew_out_4, deskew_out_3, deskew_out_2, deskew_out_1,
        deskew_out_0};

    wire unused = &{1'b0, pe_0_7_a_out, pe_0_7_swap_out, pe_0_7_capture_out, pe_1_7_a_out, pe_1_7_swap_out,
        pe_1_7_capture_out, pe_2_7_a_out, pe_2_7_swap_out, pe_2_7_capture_out, pe_3_7_a_out, pe_3_7_swap_out,
        pe_3_7_capture_out, pe_4_7_a_out, pe_4_7_swap_out, pe_4_7_capture_out, pe_5_7_a_out, pe_5_7_swap_out,
        pe_5_7_capture_out, pe_6_7_a_out, pe_6_7_swap_out, pe_6_7_capture_out, pe_7_0_weight_out, pe_7_1_weight_out,
        pe_7_2_weight_out, pe_7_3_weight_out, pe_7_4_weight_out, pe_7_5_weight_out, pe_7_6_weight_out, pe_7_7_a_out,
        pe_7_7_swap_out, pe_7_7_capture_out, pe_7_7_weight_out};

    warpmesh_skew_a skew_a (
        .clk(clk),
        .in_0({capture[0], swap, a[31:0]}),
        .out_0(skew_a_out_0),
        .in_1({capture[1], swap, a[63:32]}),
        .out_1(skew_a_out_1),
        .in_2({capture[2], swap, a[95:64]}),
        .out_2(skew_a_out_2),
        .in_3({capture[3], swap, a[127:96]}),
        .out_3(skew_a_out_3),
        .in_4({capture[4], swap, a[159:128]}),
        .out_4(skew_a_out_4),
        .in_5({capture[5], swap, a[191:160]}),
        .out_5(skew_a_out_5),
        .in_6({capture[6], swap, a[223:192]}),
        .out_6(skew_a_out_6),
        .in_7({capture[7], swap, a[255:224]}),
        .out_7(skew_a_out_7)
    );

    warpmesh_skew_weights skew_weights (
        .clk(clk),
        .in_0(weights[31:0]),
        .out_0(skew_weights_out_0),
        .in_1(weights[63:32]),
        .out_1(skew_weights_out_1),
        .in_2(weights[95:64]),
        .out_2(skew_weights_out_2),
        .in_3(weights[127:96]),
        .out_3(skew_weights_out_3),
        .in_4(weights[159:128]),
        .out_4(skew_weights_out_4),
        .in_5(weights[191:160]),
        .out_5(skew_weights_out_5),
        .in_6(weights[223:192]),
        .out_6(skew_weights_out_6),
        .in_7(weights[255:224]),
        .out_7(skew_weights_out_7)
    );

    warpmesh_skew_bias skew_bias (
        .clk(clk),
        .in_0(bias[31:0]),
        .out_0(skew_bias_out_0),
        .in_1(bias[63:32]),
        .out_1(skew_bias_out_1),
        .in_2(bias[95:64]),
        .out_2(skew_bias_out_2),
        .in_3(bias[127:96]),
        .out_3(skew_bias_out_3),
        .in_4(bias[159:128]),
        .out_4(skew_bias_out_4),
        .in_5(bias[191:160]),
        .out_5(skew_bias_out_5),
        .in_6(bias[223:192]),
        .out_6(skew_bias_out_6),
        .in_7(bias[255:224]),
        .out_7(skew_bias_out_7)
    );

    warpmesh_pe pe_0_0 (
        .clk(clk),
        .a_in(skew_a_out_0[31:0]),
        .a_out(pe_0_0_a_out),
        .swap_in(skew_a_out_0[32]),
        .swap_out(pe_0_0_swap_out),
        .capture_in(skew_a_out_0[33]),
        .capture_out(pe_0_0_capture_out),
        .weight_in(skew_weights_out_0),
        .weight_out(pe_0_0_weight_out),
        .sum_in(skew_bias_out_0),
        .sum_out(pe_0_0_sum_out)
    );

    warpmesh_pe pe_0_1 (
        .clk(clk),
        .a_in(pe_0_0_a_out),
        .a_out(pe_0_1_a_out),
        .swap_in(pe_0_0_swap_out),
        .swap_out(pe_0_1_swap_out),
        .capture_in(pe_0_0_capture_out),
        .capture_out(pe_0_1_capture_out),
        .weight_in(skew_weights_out_1),
        .weight_out(pe_0_1_weight_out),
        .sum_in(skew_bias_out_1),
        .sum_out(pe_0_1_sum_out)
    );

    warpmesh_pe pe_0_2 (
        .clk(clk),
        .a_in(pe_0_1_a_out),
        .a_out(pe_0_2_a_out),
        .swap_in(pe_0_1_swap_out),
        .swap_out(pe_0_2_swap_out),
        .capture_in(pe_0_1_capture_out),
        .capture_out(pe_0_2_capture_out),
        .weight_in(skew_weights_out_2),
        .weight_out(pe_0_2_weight_out),
        .sum_in(skew_bias_out_2),
        .sum_out(pe_0_2_sum_out)
    );

    warpmesh_pe pe_0_3 (
        .clk(clk),
        .a_in(pe_0_2_a_out),
        .a_out(pe_0_3_a_out),
        .swap_in(pe_0_2_swap_out),
        .swap_out(pe_0_3_swap_out),
        .capture_in(pe_0_2_capture_out),
        .capture_out(pe_0_3_capture_out),
        .weight_in(skew_weights_out_3),
        .weight_out(pe_0_3_weight_out),
        .sum_in(skew_bias_out_3),
        .sum_out(pe_0_3_sum_out)
    );

    warpmesh_pe pe_0_4 (
        .clk(clk),
        .a_in(pe_0_3_a_out),
        .a_out(pe_0_4_a_out),
        .swap_in(pe_0_3_swap_out),
        .swap_out(pe_0_4_swap_out),
        .capture_in(pe_0_3_capture_out),
        .capture_out(pe_0_4_capture_out),
        .weight_in(skew_weights_out_4),
        .weight_out(pe_0_4_weight_out),
        .sum_in(skew_bias_out_4),
        .sum_out(pe_0_4_sum_out)
    );

    warpmesh_pe pe_0_5 (
        .clk(clk),
        .a_in(pe_0_4_a_out),
        .a_out(pe_0_5_a_out),
        .swap_in(pe_0_4_swap_out),
        .swap_out(pe_0_5_swap_out),
        .capture_in(pe_0_4_capture_out),
        .capture_out(pe_0_5_capture_out),
        .weight_in(skew_weights_out_5),
        .weight_out(pe_0_5_weight_out),
        .sum_in(skew_bias_out_5),
        .sum_out(pe_0_5_sum_out)
    );

    warpmesh_pe pe_0_6 (
        .clk(clk),
        .a_in(pe_0_5_a_out),
        .a_out(pe_0_6_a_out),
        .swap_in(pe_0_5_swap_out),
        .swap_out(pe_0_6_swap_out),
        .capture_in(pe_0_5_capture_out),
        .capture_out(pe_0_6_capture_out),
        .weight_in(skew_weights_out_6),
        .weight_out(pe_0_6_weight_out),
        .sum_in(skew_bias_out_6),
        .sum_out(pe_0_6_sum_out)
    );

    warpmesh_pe pe_0_7 (
        .clk(clk),
        .a_in(pe_0_6_a_out),
        .a_out(pe_0_7_a_out),
        .swap_in(pe_0_6_swap_out),
        .swap_out(pe_0_7_swap_out),
        .capture_in(pe_0_6_capture_out),
        .capture_out(pe_0_7_capture_out),
        .weight_in(skew_weights_out_7),
        .weight_out(pe_0_7_weight_out),
        .sum_in(skew_bias_out_7),
        .sum_out(pe_0_7_sum_out)
    );

    warpmesh_pe pe_1_0 (
        .clk(clk),
        .a_in(skew_a_out_1[31:0]),
        .a_out(pe_1_0_a_out),
        .swap_in(skew_a_out_1[32]),
        .swap_out(pe_1_0_swap_out),
        .capture_in(skew_a_out_1[33]),
        .capture_out(pe_1_0_capture_out),
        .weight_in(pe_0_0_weight_out),
        .weight_out(pe_1_0_weight_out),
        .sum_in(pe_0_0_sum_out),
        .sum_out(pe_1_0_sum_out)
    );

    warpmesh_pe pe_1_1 (
        .clk(clk),
        .a_in(pe_1_0_a_out),
        .a_out(pe_1_1_a_out),
        .swap_in(pe_1_0_swap_out),
        .swap_out(pe_1_1_swap_out),
        .capture_in(pe_1_0_capture_out),
        .capture_out(pe_1_1_capture_out),
        .weight_in(pe_0_1_weight_out),
        .weight_out(pe_1_1_weight_out),
        .sum_in(pe_0_1_sum_out),
        .sum_out(pe_1_1_sum_out)
    );

    warpmesh_pe pe_1_2 (
        .clk(clk),
        .a_in(pe_1_1_a_out),
        .a_out(pe_1_2_a_out),
        .swap_in(pe_1_1_swap_out),
        .swap_out(pe_1_2_swap_out),
        .capture_in(pe_1_1_capture_out),
        .capture_out(pe_1_2_capture_out),
        .weight_in(pe_0_2_weight_out),
        .weight_out(pe_1_2_weight_out),
        .sum_in(pe_0_2_sum_out),
        .sum_out(pe_1_2_sum_out)
    );

    warpmesh_pe pe_1_3 (
        .clk(clk),
        .a_in(pe_1_2_a_out),
        .a_out(pe_1_3_a_out),
        .swap_in(pe_1_2_swap_out),
        .swap_out(pe_1_3_swap_out),
        .capture_in(pe_1_2_capture_out),
        .capture_out(pe_1_3_capture_out),
        .weight_in(pe_0_3_weight_out),
        .weight_out(pe_1_3_weight_out),
        .sum_in(pe_0_3_sum_out),
        .sum_out(pe_1_3_sum_out)
    );

    warpmesh_pe pe_1_4 (
        .clk(clk),
        .a_in(pe_1_3_a_out),
        .a_out(pe_1_4_a_out),
        .swap_in(pe_1_3_swap_out),
        .swap_out(pe_1_4_swap_out),
        .capture_in(pe_1_3_capture_out),
        .capture_out(pe_1_4_capture_out),
        .weight_in(pe_0_4_weight_out),
        .weight_out(pe_1_4_weight_out),
        .sum_in(pe_0_4_sum_out),
        .sum_out(pe_1_4_sum_out)
    );

    warpmesh_pe pe_1_5 (
        .clk(clk),
        .a_in(pe_1_4_a_out),
        .a_out(pe_1_5_a_out),
        .swap_in(pe_1_4_swap_out),
        .swap_out(pe_1_5_swap_out),
        .capture_in(pe_1_4_capture_out),
        .capture_out(pe_1_5_capture_out),
        .weight_in(pe_0_5_weight_out),
        .weight_out(pe_1_5_weight_out),
        .sum_in(pe_0_5_sum_out),
        .sum_out(pe_1_5_sum_out)
    );

    warpmesh_pe pe_1_6 (
        .clk(clk),
        .a_in(pe_1_5_a_out),
        .a_out(pe_1_6_a_out),
        .swap_in(pe_1_5_swap_out),
        .swap_out(pe_1_6_swap_out),
        .capture_in(pe_1_5_capture_out),
        .capture_out(pe_1_6_capture_out),
        .weight_in(pe_0_6_weight_out),
        .weight_out(pe_1_6_weight_out),
        .sum_in(pe_0_6_sum_out),
        .sum_out(pe_1_6_sum_out)
    );

    warpmesh_pe pe_1_7 (
        .clk(clk),
        .a_in(pe_1_6_a_out),
        .a_out(pe_1_7_a_out),
        .swap_in(pe_1_6_swap_out),
        .swap_out(pe_1_7_swap_out),
        .capture_in(pe_1_6_capture_out),
        .capture_out(pe_1_7_capture_out),
        .weight_in(pe_0_7_weight_out),
        .weight_out(pe_1_7_weight_out),
        .sum_in(pe_0_7_sum_out),
        .sum_out(pe_1_7_sum_out)
    );

    warpmesh_pe pe_2_0 (
        .clk(clk),
        .a_in(skew_a_out_2[31:0]),
        .a_out(pe_2_0_a_out),
        .swap_in(skew_a_out_2[32]),
        .swap_out(pe_2_0_swap_out),
        .capture_in(skew_a_out_2[33]),
        .capture_out(pe_2_0_capture_out),
        .weight_in(pe_1_0_weight_out),
        .weight_out(pe_2_0_weight_out),
        .sum_in(pe_1_0_sum_out),
        .sum_out(pe_2_0_sum_out)
    );

    warpmesh_pe pe_2_1 (
        .clk(clk),
        .a_in(pe_2_0_a_out),
        .a_out(pe_2_1_a_out),
        .swap_in(pe_2_0_swap_out),
        .swap_out(pe_2_1_swap_out),
        .capture_in(pe_2_0_capture_out),
        .capture_out(pe_2_1_capture_out),
        .weight_in(pe_1_1_weight_out),
        .weight_out(pe_2_1_weight_out),
        .sum_in(pe_1_1_sum_out),
        .sum_out(pe_2_1_sum_out)
    );

    warpmesh_pe pe_2_2 (
        .clk(clk),
        .a_in(pe_2_1_a_out),
        .a_out(pe_2_2_a_out),
        .swap_in(pe_2_1_swap_out),
        .swap_out(pe_2_2_swap_out),
        .capture_in(pe_2_1_capture_out),
        .capture_out(pe_2_2_capture_out),
        .weight_in(pe_1_2_weight_out),
        .weight_out(pe_2_2_weight_out),
        .sum_in(pe_1_2_sum_out),
        .sum_out(pe_2_2_sum_out)
    );

    warpmesh_pe pe_2_3 (
        .clk(clk),
        .a_in(pe_2_2_a_out),
        .a_out(pe_2_3_a_out),
        .swap_in(pe_2_2_swap_out),
        .swap_out(pe_2_3_swap_out),
        .capture_in(pe_2_2_capture_out),
        .capture_out(pe_2_3_capture_out),
        .weight_in(pe_1_3_weight_out),
        .weight_out(pe_2_3_weight_out),
        .sum_in(pe_1_3_sum_out),
        .sum_out(pe_2_3_sum_out)
    );

    warpmesh_pe pe_2_4 (
        .clk(clk),
        .a_in(pe_2_3_a_out),
        .a_out(pe_2_4_a_out),
        .swap_in(pe_2_3_swap_out),
        .swap_out(pe_2_4_swap_out),
        .capture_in(pe_2_3_capture_out),
        .capture_out(pe_2_4_capture_out),
        .weight_in(pe_1_4_weight_out),
        .weight_out(pe_2_4_weight_out),
        .sum_in(pe_1_4_sum_out),
        .sum_out(pe_2_4_sum_out)
    );

    warpmesh_pe pe_2_5 (
        .clk(clk),
        .a_in(pe_2_4_a_out),
        .a_out(pe_2_5_a_out),
        .swap_in(pe_2_4_swap_out),
        .swap_out(pe_2_5_swap_out),
        .capture_in(pe_2_4_capture_out),
        .capture_out(pe_2_5_capture_out),
        .weight_in(pe_1_5_weight_out),
        .weight_out(pe_2_5_weight_out),
        .sum_in(pe_1_5_sum_out),
        .sum_out(pe_2_5_sum_out)
    );

    warpmesh_pe pe_2_6 (
        .clk(clk),
        .a_in(pe_2_5_a_out),
        .a_out(pe_2_6_a_out),
        .swap_in(pe_2_5_swap_out),
        .swap_out(pe_2_6_swap_out),
        .capture_in(pe_2_5_capture_out),
        .capture_out(pe_2_6_capture_out),
        .weight_in(pe_1_6_weight_out),
        .weight_out(pe_2_6_weight_out),
        .sum_in(pe_1_6_sum_out),
        .sum_out(pe_2_6_sum_out)
    );

    warpmesh_pe pe_2_7 (
        .clk(clk),
        .a_in(pe_2_6_a_out),
        .a_out(pe_2_7_a_out),
        .swap_in(pe_2_6_swap_out),
        .swap_out(pe_2_7_swap_out),
        .capture_in(pe_2_6_capture_out),
        .capture_out(pe_2_7_capture_out),
        .weight_in(pe_1_7_weight_out),
        .weight_out(pe_2_7_weight_out),
        .sum_in(pe_1_7_sum_out),
        .sum_out(pe_2_7_sum_out)
    );

    warpmesh_pe pe_3_0 (
        .clk(clk),
        .a_in(skew_a_out_3[31:0]),
        .a_out(pe_3_0_a_out),
        .swap_in(skew_a_out_3[32]),
        .swap_out(pe_3_0_swap_out),
        .capture_in(skew_a_out_3[33]),
        .capture_out(pe_3_0_capture_out),
        .weight_in(pe_2_0_weight_out),
        .weight_out(pe_3_0_weight_out),
        .sum_in(pe_2_0_sum_out),
        .sum_out(pe_3_0_sum_out)
    );

    warpmesh_pe pe_3_1 (
        .clk(clk),
        .a_in(pe_3_0_a_out),
        .a_out(pe_3_1_a_out),
        .swap_in(pe_3_0_swap_out),
        .swap_out(pe_3_1_swap_out),
        .capture_in(pe_3_0_capture_out),
        .capture_out(pe_3_1_capture_out),
        .weight_in(pe_2_1_weight_out),
        .weight_out(pe_3_1_weight_out),
        .sum_in(pe_2_1_sum_out),
        .sum_out(pe_3_1_sum_out)
    );

    warpmesh_pe pe_3_2 (
        .clk(clk),
        .a_in(pe_3_1_a_out),
        .a_out(pe_3_2_a_out),
        .swap_in(pe_3_1_swap_out),
        .swap_out(pe_3_2_swap_out),
        .capture_in(pe_3_1_capture_out),
        .capture_out(pe_3_2_capture_out),
        .weight_in(pe_2_2_weight_out),
        .weight_out(pe_3_2_weight_out),
        .sum_in(pe_2_2_sum_out),
        .sum_out(pe_3_2_sum_out)
    );

    warpmesh_pe pe_3_3 (
        .clk(clk),
        .a_in(pe_3_2_a_out),
        .a_out(pe_3_3_a_out),
        .swap_in(pe_3_2_swap_out),
        .swap_out(pe_3_3_swap_out),
        .capture_in(pe_3_2_capture_out),
        .capture_out(pe_3_3_capture_out),
        .weight_in(pe_2_3_weight_out),
        .weight_out(pe_3_3_weight_out),
        .sum_in(pe_2_3_sum_out),
        .sum_out(pe_3_3_sum_out)
    );

    warpmesh_pe pe_3_4 (
        .clk(clk),
        .a_in(pe_3_3_a_out),
        .a_out(pe_3_4_a_out),
        .swap_in(pe_3_3_swap_out),
        .swap_out(pe_3_4_swap_out),
        .capture_in(pe_3_3_capture_out),
        .capture_out(pe_3_4_capture_out),
        .weight_in(pe_2_4_weight_out),
        .weight_out(pe_3_4_weight_out),
        .sum_in(pe_2_4_sum_out),
        .sum_out(pe_3_4_sum_out)
    );

    warpmesh_pe pe_3_5 (
        .clk(clk),
        .a_in(pe_3_4_a_out),
        .a_out(pe_3_5_a_out),
        .swap_in(pe_3_4_swap_out),
        .swap_out(pe_3_5_swap_out),
        .capture_in(pe_3_4_capture_out),
        .capture_out(pe_3_5_capture_out),
        .weight_in(pe_2_5_weight_out),
        .weight_out(pe_3_5_weight_out),
        .sum_in(pe_2_5_sum_out),
        .sum_out(pe_3_5_sum_out)
    );

    warpmesh_pe pe_3_6 (
        .clk(clk),
        .a_in(pe_3_5_a_out),
        .a_out(pe_3_6_a_out),
        .swap_in(pe_3_5_swap_out),
        .swap_out(pe_3_6_swap_out),
        .capture_in(pe_3_5_capture_out),
        .capture_out(pe_3_6_capture_out),
        .weight_in(pe_2_6_weight_out),
        .weight_out(pe_3_6_weight_out),
        .sum_in(pe_2_6_sum_out),
        .sum_out(pe_3_6_sum_out)
    );

    warpmesh_pe pe_3_7 (
        .clk(clk),
        .a_in(pe_3_6_a_out),
        .a_out(pe_3_7_a_out),
        .swap_in(pe_3_6_swap_out),
        .swap_out(pe_3_7_swap_out),
        .capture_in(pe_3_6_capture_out),
        .capture_out(pe_3_7_capture_out),
        .weight_in(pe_2_7_weight_out),
        .weight_out(pe_3_7_weight_out),
        .sum_in(pe_2_7_sum_out),
        .sum_out(pe_3_7_sum_out)
    );

    warpmesh_pe pe_4_0 (
        .clk(clk),
        .a_in(skew_a_out_4[31:0]),
        .a_out(pe_4_0_a_out),
        .swap_in(skew_a_out_4[32]),
        .swap_out(pe_4_0_swap_out),
        .capture_in(skew_a_out_4[33]),
        .capture_out(pe_4_0_capture_out),
        .weight_in(pe_3_0_weight_out),
        .weight_out(pe_4_0_weight_out),
        .sum_in(pe_3_0_sum_out),
        .sum_out(pe_4_0_sum_out)
    );

    warpmesh_pe pe_4_1 (
        .clk(clk),
        .a_in(pe_4_0_a_out),
        .a_out(pe_4_1_a_out),
        .swap_in(pe_4_0_swap_out),
        .swap_out(pe_4_1_swap_out),
        .capture_in(pe_4_0_capture_out),
        .capture_out(pe_4_1_capture_out),
        .weight_in(pe_3_1_weight_out),
        .weight_out(pe_4_1_weight_out),
        .sum_in(pe_3_1_sum_out),
        .sum_out(pe_4_1_sum_out)
    );

    warpmesh_pe pe_4_2 (
        .clk(clk),
        .a_in(pe_4_1_a_out),
        .a_out(pe_4_2_a_out),
        .swap_in(pe_4_1_swap_out),
        .swap_out(pe_4_2_swap_out),
        .capture_in(pe_4_1_capture_out),
        .capture_out(pe_4_2_capture_out),
        .weight_in(pe_3_2_weight_out),
        .weight_out(pe_4_2_weight_out),
        .sum_in(pe_3_2_sum_out),
        .sum_out(pe_4_2_sum_out)
    );

    warpmesh_pe pe_4_3 (
        .clk(clk),
        .a_in(pe_4_2_a_out),
        .a_out(pe_4_3_a_out),
        .swap_in(pe_4_2_swap_out),
        .swap_out(pe_4_3_swap_out),
        .capture_in(pe_4_2_capture_out),
        .capture_out(pe_4_3_capture_out),
        .weight_in(pe_3_3_weight_out),
        .weight_out(pe_4_3_weight_out),
        .sum_in(pe_3_3_sum_out),
        .sum_out(pe_4_3_sum_out)
    );

    warpmesh_pe pe_4_4 (
        .clk(clk),
        .a_in(pe_4_3_a_out),
        .a_out(pe_4_4_a_out),
        .swap_in(pe_4_3_swap_out),
        .swap_out(pe_4_4_swap_out),
        .capture_in(pe_4_3_capture_out),
        .capture_out(pe_4_4_capture_out),
        .weight_in(pe_3_4_weight_out),
        .weight_out(pe_4_4_weight_out),
        .sum_in(pe_3_4_sum_out),
        .sum_out(pe_4_4_sum_out)
    );

    warpmesh_pe pe_4_5 (
        .clk(clk),
        .a_in(pe_4_4_a_out),
        .a_out(pe_4_5_a_out),
        .swap_in(pe_4_4_swap_out),
        .swap_out(pe_4_5_swap_out),
        .capture_in(pe_4_4_capture_out),
        .capture_out(pe_4_5_capture_out),
        .weight_in(pe_3_5_weight_out),
        .weight_out(pe_4_5_weight_out),
        .sum_in(pe_3_5_sum_out),
        .sum_out(pe_4_5_sum_out)
    );

    warpmesh_pe pe_4_6 (
        .clk(clk),
        .a_in(pe_4_5_a_out),
        .a_out(pe_4_6_a_out),
        .swap_in(pe_4_5_swap_out),
        .swap_out(pe_4_6_swap_out),
        .capture_in(pe_4_5_capture_out),
        .capture_out(pe_4_6_capture_out),
        .weight_in(pe_3_6_weight_out),
        .weight_out(pe_4_6_weight_out),
        .sum_in(pe_3_6_sum_out),
        .sum_out(pe_4_6_sum_out)
    );

    warpmesh_pe pe_4_7 (
        .clk(clk),
        .a_in(pe_4_6_a_out),
        .a_out(pe_4_7_a_out),
        .swap_in(pe_4_6_swap_out),
        .swap_out(pe_4_7_swap_out),
        .capture_in(pe_4_6_capture_out),
        .capture_out(pe_4_7_capture_out),
        .weight_in(pe_3_7_weight_out),
        .weight_out(pe_4_7_weight_out),
        .sum_in(pe_3_7_sum_out),
        .sum_out(pe_4_7_sum_out)
    );

    warpmesh_pe pe_5_0 (
        .clk(clk),
        .a_in(skew_a_out_5[31:0]),
        .a_out(pe_5_0_a_out),
        .swap_in(skew_a_out_5[32]),
        .swap_out(pe_5_0_swap_out),
        .capture_in(skew_a_out_5[33]),
        .capture_out(pe_5_0_capture_out),
        .weight_in(pe_4_0_weight_out),
        .weight_out(pe_5_0_weight_out),
        .sum_in(pe_4_0_sum_out),
        .sum_out(pe_5_0_sum_out)
    );

    warpmesh_pe pe_5_1 (
        .clk(clk),
        .a_in(pe_5_0_a_out),
        .a_out(pe_5_1_a_out),
        .swap_in(pe_5_0_swap_out),
        .swap_out(pe_5_1_swap_out),
        .capture_in(pe_5_0_capture_out),
        .capture_out(pe_5_1_capture_out),
        .weight_in(pe_4_1_weight_out),
        .weight_out(pe_5_1_weight_out),
        .sum_in(pe_4_1_sum_out),
        .sum_out(pe_5_1_sum_out)
    );

    warpmesh_pe pe_5_2 (
        .clk(clk),
        .a_in(pe_5_1_a_out),
        .a_out(pe_5_2_a_out),
        .swap_in(pe_5_1_swap_out),
        .swap_out(pe_5_2_swap_out),
        .capture_in(pe_5_1_capture_out),
        .capture_out(pe_5_2_capture_out),
        .weight_in(pe_4_2_weight_out),
        .weight_out(pe_5_2_weight_out),
        .sum_in(pe_4_2_sum_out),
        .sum_out(pe_5_2_sum_out)
    );

    warpmesh_pe pe_5_3 (
        .clk(clk),
        .a_in(pe_5_2_a_out),
        .a_out(pe_5_3_a_out),
        .swap_in(pe_5_2_swap_out),
        .swap_out(pe_5_3_swap_out),
        .capture_in(pe_5_2_capture_out),
        .capture_out(pe_5_3_capture_out),
        .weight_in(pe_4_3_weight_out),
        .weight_out(pe_5_3_weight_out),
        .sum_in(pe_4_3_sum_out),
        .sum_out(pe_5_3_sum_out)
    );

    warpmesh_pe pe_5_4 (
        .clk(clk),
        .a_in(pe_5_3_a_out),
        .a_out(pe_5_4_a_out),
        .swap_in(pe_5_3_swap_out),
        .swap_out(pe_5_4_swap_out),
        .capture_in(pe_5_3_capture_out),
        .capture_out(pe_5_4_capture_out),
        .weight_in(pe_4_4_weight_out),
        .weight_out(pe_5_4_weight_out),
        .sum_in(pe_4_4_sum_out),
        .sum_out(pe_5_4_sum_out)
    );

    warpmesh_pe pe_5_5 (
        .clk(clk),
        .a_in(pe_5_4_a_out),
        .a_out(pe_5_5_a_out),
        .swap_in(pe_5_4_swap_out),
        .swap_out(pe_5_5_swap_out),
        .capture_in(pe_5_4_capture_out),
        .capture_out(pe_5_5_capture_out),
        .weight_in(pe_4_5_weight_out),
        .weight_out(pe_5_5_weight_out),
        .sum_in(pe_4_5_sum_out),
        .sum_out(pe_5_5_sum_out)
    );

    warpmesh_pe pe_5_6 (
        .clk(clk),
        .a_in(pe_5_5_a_out),
        .a_out(pe_5_6_a_out),
        .swap_in(pe_5_5_swap_out),
        .swap_out(pe_5_6_swap_out),
        .capture_in(pe_5_5_capture_out),
        .capture_out(pe_5_6_capture_out),
        .weight_in(pe_4_6_weight_out),
        .weight_out(pe_5_6_weight_out),
        .sum_in(pe_4_6_sum_out),
        .sum_out(pe_5_6_sum_out)
    );

    warpmesh_pe pe_5_7 (
        .clk(clk),
        .a_in(pe_5_6_a_out),
        .a_out(pe_5_7_a_out),
        .swap_in(pe_5_6_swap_out),
        .swap_out(pe_5_7_swap_out),
        .capture_in(pe_5_6_capture_out),
        .capture_out(pe_5_7_capture_out),
        .weight_in(pe_4_7_weight_out),
        .weight_out(pe_5_7_weight_out),
        .sum_in(pe_4_7_sum_out),
        .sum_out(pe_5_7_sum_out)
    );

    warpmesh_pe pe_6_0 (
        .clk(clk),
        .a_in(skew_a_out_6[31:0]),
        .a_out(pe_6_0_a_out),
        .swap_in(skew_a_out_6[32]),
        .swap_out(pe_6_0_swap_out),
        .capture_in(skew_a_out_6[33]),
        .capture_out(pe_6_0_capture_out),
        .weight_in(pe_5_0_weight_out),
        .weight_out(pe_6_0_weight_out),
        .sum_in(pe_5_0_sum_out),
        .sum_out(pe_6_0_sum_out)
    );

    warpmesh_pe pe_6_1 (
        .clk(clk),
        .a_in(pe_6_0_a_out),
        .a_out(pe_6_1_a_out),
        .swap_in(pe_6_0_swap_out),
        .swap_out(pe_6_1_swap_out),
        .capture_in(pe_6_0_capture_out),
        .capture_out(pe_6_1_capture_out),
        .weight_in(pe_5_1_weight_out),
        .weight_out(pe_6_1_weight_out),
        .sum_in(pe_5_1_sum_out),
        .sum_out(pe_6_1_sum_out)
    );

    warpmesh_pe pe_6_2 (
        .clk(clk),
        .a_in(pe_6_1_a_out),
        .a_out(pe_6_2_a_out),
        .swap_in(pe_6_1_swap_out),
        .swap_out(pe_6_2_swap_out),
        .capture_in(pe_6_1_capture_out),
        .capture_out(pe_6_2_capture_out),
        .weight_in(pe_5_2_weight_out),
        .weight_out(pe_6_2_weight_out),
        .sum_in(pe_5_2_sum_out),
        .sum_out(pe_6_2_sum_out)
    );

    warpmesh_pe pe_6_3 (
        .clk(clk),
        .a_in(pe_6_2_a_out),
        .a_out(pe_6_3_a_out),
        .swap_in(pe_6_2_swap_out),
        .swap_out(pe_6_3_swap_out),
        .capture_in(pe_6_2_capture_out),
        .capture_out(pe_6_3_capture_out),
        .weight_in(pe_5_3_weight_out),
        .weight_out(pe_6_3_weight_out),
        .sum_in(pe_5_3_sum_out),
        .sum_out(pe_6_3_sum_out)
    );

    warpmesh_pe pe_6_4 (
        .clk(clk),
        .a_in(pe_6_3_a_out),
        .a_out(pe_6_4_a_out),
        .swap_in(pe_6_3_swap_out),
        .swap_out(pe_6_4_swap_out),
        .capture_in(pe_6_3_capture_out),
        .capture_out(pe_6_4_capture_out),
        .weight_in(pe_5_4_weight_out),
        .weight_out(pe_6_4_weight_out),
        .sum_in(pe_5_4_sum_out),
        .sum_out(pe_6_4_sum_out)
    );

    warpmesh_pe pe_6_5 (
        .clk(clk),
        .a_in(pe_6_4_a_out),
        .a_out(pe_6_5_a_out),
        .swap_in(pe_6_4_swap_out),
        .swap_out(pe_6_5_swap_out),
        .capture_in(pe_6_4_capture_out),
        .capture_out(pe_6_5_capture_out),
        .weight_in(pe_5_5_weight_out),
        .weight_out(pe_6_5_weight_out),
        .sum_in(pe_5_5_sum_out),
        .sum_out(pe_6_5_sum_out)
    );

    warpmesh_pe pe_6_6 (
        .clk(clk),
        .a_in(pe_6_5_a_out),
        .a_out(pe_6_6_a_out),
        .swap_in(pe_6_5_swap_out),
        .swap_out(pe_6_6_swap_out),
        .capture_in(pe_6_5_capture_out),
        .capture_out(pe_6_6_capture_out),
        .weight_in(pe_5_6_weight_out),
        .weight_out(pe_6_6_weight_out),
        .sum_in(pe_5_6_sum_out),
        .sum_out(pe_6_6_sum_out)
    );

    warpmesh_pe pe_6_7 (
        .clk(clk),
        .a_in(pe_6_6_a_out),
        .a_out(pe_6_7_a_out),
        .swap_in(pe_6_6_swap_out),
        .swap_out(pe_6_7_swap_out),
        .capture_in(pe_6_6_capture_out),
        .capture_out(pe_6_7_capture_out),
        .weight_in(pe_5_7_weight_out),
        .weight_out(pe_6_7_weight_out),
        .sum_in(pe_5_7_sum_out),
        .sum_out(pe_6_7_sum_out)
    );

    warpmesh_pe pe_7_0 (
        .clk(clk),
        .a_in(skew_a_out_7[31:0]),
        .a_out(pe_7_0_a_out),
        .swap_in(skew_a_out_7[32]),
        .swap_out(pe_7_0_swap_out),
        .capture_in(skew_a_out_7[33]),
        .capture_out(pe_7_0_capture_out),
        .weight_in(pe_6_0_weight_out),
        .weight_out(pe_7_0_weight_out),
        .sum_in(pe_6_0_sum_out),
        .sum_out(pe_7_0_sum_out)
    );

    warpmesh_pe pe_7_1 (
        .clk(clk),
        .a_in(pe_7_0_a_out),
        .a_out(pe_7_1_a_out),
        .swap_in(pe_7_0_swap_out),
        .swap_out(pe_7_1_swap_out),
        .capture_in(pe_7_0_capture_out),
        .capture_out(pe_7_1_capture_out),
        .weight_in(pe_6_1_weight_out),
        .weight_out(pe_7_1_weight_out),
        .sum_in(pe_6_1_sum_out),
        .sum_out(pe_7_1_sum_out)
    );

    warpmesh_pe pe_7_2 (
        .clk(clk),
        .a_in(pe_7_1_a_out),
        .a_out(pe_7_2_a_out),
        .swap_in(pe_7_1_swap_out),
        .swap_out(pe_7_2_swap_out),
        .capture_in(pe_7_1_capture_out),
        .capture_out(pe_7_2_capture_out),
        .weight_in(pe_6_2_weight_out),
        .weight_out(pe_7_2_weight_out),
        .sum_in(pe_6_2_sum_out),
        .sum_out(pe_7_2_sum_out)
    );

    warpmesh_pe pe_7_3 (
        .clk(clk),
        .a_in(pe_7_2_a_out),
        .a_out(pe_7_3_a_out),
        .swap_in(pe_7_2_swap_out),
        .swap_out(pe_7_3_swap_out),
        .capture_in(pe_7_2_capture_out),
        .capture_out(pe_7_3_capture_out),
        .weight_in(pe_6_3_weight_out),
        .weight_out(pe_7_3_weight_out),
        .sum_in(pe_6_3_sum_out),
        .sum_out(pe_7_3_sum_out)
    );

    warpmesh_pe pe_7_4 (
        .clk(clk),
        .a_in(pe_7_3_a_out),
        .a_out(pe_7_4_a_out),
        .swap_in(pe_7_3_swap_out),
        .swap_out(pe_7_4_swap_out),
        .capture_in(pe_7_3_capture_out),
        .capture_out(pe_7_4_capture_out),
        .weight_in(pe_6_4_weight_out),
        .weight_out(pe_7_4_weight_out),
        .sum_in(pe_6_4_sum_out),
        .sum_out(pe_7_4_sum_out)
    );

    warpmesh_pe pe_7_5 (
        .clk(clk),
        .a_in(pe_7_4_a_out),
        .a_out(pe_7_5_a_out),
        .swap_in(pe_7_4_swap_out),
        .swap_out(pe_7_5_swap_out),
        .capture_in(pe_7_4_capture_out),
        .capture_out(pe_7_5_capture_out),
        .weight_in(pe_6_5_weight_out),
        .weight_out(pe_7_5_weight_out),
        .sum_in(pe_6_5_sum_out),
        .sum_out(pe_7_5_sum_out)
    );

    warpmesh_pe pe_7_6 (
        .clk(clk),
        .a_in(pe_7_5_a_out),
        .a_out(pe_7_6_a_out),
        .swap_in(pe_7_5_swap_out),
        .swap_out(pe_7_6_swap_out),
        .capture_in(pe_7_5_capture_out),
        .capture_out(pe_7_6_capture_out),
        .weight_in(pe_6_6_weight_out),
        .weight_out(pe_7_6_weight_out),
        .sum_in(pe_6_6_sum_out),
        .sum_out(pe_7_6_sum_out)
    );

    warpmesh_pe pe_7_7 (
        .clk(clk),
        .a_in(pe_7_6_a_out),
        .a_out(pe_7_7_a_out),
        .swap_in(pe_7_6_swap_out),
        .swap_out(pe_7_7_swap_out),
        .capture_in(pe_7_6_capture_out),
        .capture_out(pe_7_7_capture_out),
        .weight_in(pe_6_7_weight_out),
        .weight_out(pe_7_7_weight_out),
        .sum_in(pe_6_7_sum_out),
        .sum_out(pe_7_7_sum_out)
    );

    warpmesh_deskew deskew (
        .clk(clk),
        .in_0(pe_7_0_sum_out),
        .out_0(deskew_out_0),
        .in_1(pe_7_1_sum_out),
        .out_1(deskew_out_1),
        .in_2(pe_7_2_sum_out),
        .out_2(deskew_out_2),
        .in_3(pe_7_3_sum_out),
        .out_3(deskew_out_3),
        .in_4(pe_7_4_sum_out),
        .out_4(deskew_out_4),
        .in_5(pe_7_5_sum_out),
        .out_5(deskew_out_5),
        .in_6(pe_7_6_sum_out),
        .out_6(deskew_out_6),
        .in_7(pe_7_7_sum_out),
        .out_7(deskew_out_7)
    );
endmodule

// One lane of this:
// `y = relu(to_element(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on. The latency is 0 or 1.
module warpmesh_lane (
    input  wire [31:0] x,
    input  wire relu,
    output wire [31:0] y
);

    assign y = {32{~(relu & (x[31] & (|x[30:0])))}} & x;
endmodule

// `y = relu(to_element(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on. The latency is 0 or 1.
module warpmesh_narrow (
    input  wire [255:0] x,
    input  wire relu,
    output wire [255:0] y
);
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;

    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};

    warpmesh_lane lane_0 (
        .x(x[31:0]),
        .relu(relu),
        .y(lane_0_y)
    );

    warpmesh_lane lane_1 (
        .x(x[63:32]),
        .relu(relu),
        .y(lane_1_y)
    );

    warpmesh_lane lane_2 (
        .x(x[95:64]),
        .relu(relu),
        .y(lane_2_y)
    );

    warpmesh_lane lane_3 (
        .x(x[127:96]),
        .relu(relu),
        .y(lane_3_y)
    );

    warpmesh_lane lane_4 (
        .x(x[159:128]),
        .relu(relu),
        .y(lane_4_y)
    );

    warpmesh_lane lane_5 (
        .x(x[191:160]),
        .relu(relu),
        .y(lane_5_y)
    );

    warpmesh_lane lane_6 (
        .x(x[223:192]),
        .relu(relu),
        .y(lane_6_y)
    );

    warpmesh_lane lane_7 (
        .x(x[255:224]),
        .relu(relu),
        .y(lane_7_y)
    );
endmodule

// Takes a row every cycle, with no bubble between blocks or jobs, unless operands meet in a bank or a row is added to
// again within the accumulator's latency.
//
// Ports: `jobs` and `done`; the read ports `read_a`, `read_b` and `read_d`, with `a_can_wait`; the write port
// `accumulator`, with `adds` and `keeps_addend`; and, if results may go there, the write port `scratchpad`. `is_due`
// says that a row should enter the array, and `feeds` that it does.
module warpmesh_execute (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [15:0] jobs_data_i,
    input  wire [15:0] jobs_data_j,
    input  wire [15:0] jobs_data_k,
    input  wire [15:0] jobs_data_a_step,
    input  wire [15:0] jobs_data_c_step,
    input  wire [7:0] jobs_data_a_rows,
    input  wire [7:0] jobs_data_a_columns,
    input  wire [7:0] jobs_data_b_rows,
    input  wire [7:0] jobs_data_b_columns,
    input  wire [7:0] jobs_data_d_rows,
    input  wire [7:0] jobs_data_d_columns,
    input  wire [7:0] jobs_data_c_rows,
    input  wire [7:0] jobs_data_c_columns,
    input  wire [19:0] jobs_data_a_row,
    input  wire [19:0] jobs_data_b_row,
    input  wire [19:0] jobs_data_d_row,
    input  wire [19:0] jobs_data_c_row,
    input  wire jobs_data_a_by_column,
    input  wire jobs_data_b_by_column,
    input  wire jobs_data_transpose_a,
    input  wire jobs_data_transpose_b,
    input  wire jobs_data_loads_weights,
    input  wire jobs_data_accumulate,
    input  wire jobs_data_has_bias_row,
    input  wire jobs_data_to_scratchpad,
    input  wire jobs_data_relu,
    input  wire jobs_data_output_stationary,
    input  wire jobs_data_continues,
    input  wire [4:0] jobs_data_shift,
    input  wire jobs_data_more_follow,
    output wire feeds,
    output wire is_due,
    output wire read_a_valid,
    input  wire read_a_ready,
    output wire [10:0] read_a_address,
    input  wire [255:0] read_a_data,
    output wire read_b_valid,
    input  wire read_b_ready,
    output wire [10:0] read_b_address,
    input  wire [255:0] read_b_data,
    output wire read_d_valid,
    input  wire read_d_ready,
    output wire [10:0] read_d_address,
    input  wire [255:0] read_d_data,
    output wire a_can_wait,
    output wire accumulator_valid,
    input  wire accumulator_ready,
    output wire [8:0] accumulator_address,
    output wire [7:0] accumulator_strobe,
    output wire [255:0] accumulator_data,
    output wire adds,
    output wire keeps_addend,
    output wire scratchpad_valid,
    input  wire scratchpad_ready,
    output wire [10:0] scratchpad_address,
    output wire [7:0] scratchpad_strobe,
    output wire [255:0] scratchpad_data,
    output wire done
);
    wire walker_jobs_ready;
    wire walker_a_valid;
    wire [19:0] walker_a_data_row;
    wire [15:0] walker_a_data_step;
    wire [7:0] walker_a_data_lines;
    wire [7:0] walker_a_data_columns;
    wire [7:0] walker_a_data_beats;
    wire walker_a_data_transposed;
    wire walker_b_valid;
    wire [19:0] walker_b_data_row;
    wire [15:0] walker_b_data_step;
    wire [7:0] walker_b_data_lines;
    wire [7:0] walker_b_data_columns;
    wire [7:0] walker_b_data_beats;
    wire walker_b_data_transposed;
    wire walker_d_valid;
    wire [19:0] walker_d_data_row;
    wire [15:0] walker_d_data_step;
    wire [7:0] walker_d_data_lines;
    wire [7:0] walker_d_data_columns;
    wire [7:0] walker_d_data_beats;
    wire walker_d_data_transposed;
    wire walker_passes_valid;
    wire [19:0] walker_passes_data_row;
    wire [15:0] walker_passes_data_step;
    wire [7:0] walker_passes_data_beats;
    wire [7:0] walker_passes_data_rows;
    wire [7:0] walker_passes_data_columns;
    wire [4:0] walker_passes_data_shift;
    wire walker_passes_data_swaps;
    wire walker_passes_data_has_bias;
    wire walker_passes_data_accumulate;
    wire walker_passes_data_keeps_addend;
    wire walker_passes_data_ends_column;
    wire walker_passes_data_to_scratchpad;
    wire walker_passes_data_relu;
    wire walker_passes_data_output_stationary;
    wire walker_passes_data_continues;
    wire walker_passes_data_ends_job;
    wire feeder_passes_ready;
    wire feeder_a_ready;
    wire feeder_b_ready;
    wire feeder_d_ready;
    wire feeder_feeds;
    wire feeder_is_due;
    wire [19:0] feeder_writeback_row;
    wire [7:0] feeder_writeback_columns;
    wire [7:0] feeder_writeback_line;
    wire [4:0] feeder_writeback_shift;
    wire feeder_writeback_accumulate;
    wire feeder_writeback_keeps_addend;
    wire feeder_writeback_to_accumulator;
    wire feeder_writeback_to_scratchpad;
    wire feeder_writeback_relu;
    wire feeder_writeback_output_stationary;
    wire feeder_writeback_ends_job;
    wire feeder_has_bias;
    wire feeder_continues;
    wire feeder_swap;
    wire [63:0] feeder_capture;
    wire feeder_operands_read;
    wire passes_push_ready;
    wire passes_pop_valid;
    wire [10:0] passes_pop_data_row;
    wire [10:0] passes_pop_data_step;
    wire [3:0] passes_pop_data_beats;
    wire [3:0] passes_pop_data_rows;
    wire [3:0] passes_pop_data_columns;
    wire passes_pop_data_swaps;
    wire passes_pop_data_has_bias;
    wire passes_pop_data_accumulate;
    wire passes_pop_data_keeps_addend;
    wire passes_pop_data_ends_column;
    wire passes_pop_data_to_scratchpad;
    wire passes_pop_data_relu;
    wire passes_pop_data_ends_job;
    wire passes_occupied;
    wire a_fetches_ready;
    wire a_read_valid;
    wire [10:0] a_read_address;
    wire a_is_ahead;
    wire a_rows_valid;
    wire [255:0] a_rows_data;
    wire a_fetches_push_ready;
    wire a_fetches_pop_valid;
    wire [10:0] a_fetches_pop_data_row;
    wire [10:0] a_fetches_pop_data_step;
    wire [3:0] a_fetches_pop_data_lines;
    wire [3:0] a_fetches_pop_data_columns;
    wire [3:0] a_fetches_pop_data_beats;
    wire a_fetches_pop_data_transposed;
    wire a_fetches_occupied;
    wire b_fetches_ready;
    wire b_read_valid;
    wire [10:0] b_read_address;
    wire b_is_ahead;
    wire b_rows_valid;
    wire [255:0] b_rows_data;
    wire b_fetches_push_ready;
    wire b_fetches_pop_valid;
    wire [10:0] b_fetches_pop_data_row;
    wire [10:0] b_fetches_pop_data_step;
    wire [3:0] b_fetches_pop_data_lines;
    wire [3:0] b_fetches_pop_data_columns;
    wire [3:0] b_fetches_pop_data_beats;
    wire b_fetches_pop_data_transposed;
    wire b_fetches_occupied;
    wire d_fetches_ready;
    wire d_read_valid;
    wire [10:0] d_read_address;
    wire d_is_ahead;
    wire d_rows_valid;
    wire [255:0] d_rows_data;
    wire d_fetches_push_ready;
    wire d_fetches_pop_valid;
    wire [10:0] d_fetches_pop_data_row;
    wire [10:0] d_fetches_pop_data_step;
    wire [3:0] d_fetches_pop_data_lines;
    wire [3:0] d_fetches_pop_data_columns;
    wire [3:0] d_fetches_pop_data_beats;
    wire d_fetches_pop_data_transposed;
    wire d_fetches_occupied;
    wire [255:0] widen_y;
    wire [255:0] mesh_y;
    reg  [255:0] next_a;
    reg  [255:0] next_bias;
    reg  [255:0] next_weights;
    reg  next_swap;
    reg  [7:0] next_capture;
    reg  [40:0] in_mesh_valids;
    reg  [5:0] in_mesh_tail;
    reg  [5:0] in_mesh_head;
    reg  [19:0] in_mesh_row;
    reg  [7:0] in_mesh_columns;
    reg  [7:0] in_mesh_line;
    reg  [4:0] in_mesh_shift;
    reg  in_mesh_accumulate;
    reg  in_mesh_keeps_addend;
    reg  in_mesh_to_accumulator;
    reg  in_mesh_to_scratchpad;
    reg  in_mesh_relu;
    reg  in_mesh_output_stationary;
    reg  in_mesh_ends_job;
    wire keeps_sums;
    wire [255:0] narrow_y;
    reg  done_1;
    reg  done_2;
    reg  done_3;
    reg  done_4;
    reg  done_5;
    reg  done_6;
    reg  [47:0] in_mesh_tags [0:63];

    always @(posedge clk) begin
        if (feeder_feeds) begin
            in_mesh_tags[in_mesh_tail] <= {feeder_writeback_ends_job, feeder_writeback_output_stationary,
                feeder_writeback_relu, feeder_writeback_to_scratchpad, feeder_writeback_to_accumulator,
                feeder_writeback_keeps_addend, feeder_writeback_accumulate, feeder_writeback_shift,
                feeder_writeback_line, feeder_writeback_columns, feeder_writeback_row};
        end
    end

    assign jobs_ready = walker_jobs_ready;
    assign feeds = feeder_feeds;
    assign is_due = feeder_is_due;
    assign read_a_valid = a_read_valid;
    assign read_a_address = a_read_address;
    assign read_b_valid = b_read_valid;
    assign read_b_address = b_read_address;
    assign read_d_valid = d_read_valid;
    assign read_d_address = d_read_address;
    assign a_can_wait = a_is_ahead;

    always @(posedge clk) begin
        if (feeder_is_due) begin
            next_a <= a_rows_data;
        end
    end

    always @(posedge clk) begin
        if (feeder_is_due) begin
            next_bias <= feeder_has_bias ? widen_y : 256'd0;
        end
    end

    always @(posedge clk) begin
        if (b_rows_valid) begin
            next_weights <= b_rows_data;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            next_swap <= 1'd0;
        end else begin
            next_swap <= feeder_swap;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            next_capture <= 8'd0;
        end else begin
            next_capture <= feeder_capture[7:0];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            in_mesh_valids <= 41'd0;
        end else begin
            in_mesh_valids <= {in_mesh_valids[39:0], feeder_feeds};
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            in_mesh_tail <= 6'd0;
        end else if (feeder_feeds) begin
            in_mesh_tail <= in_mesh_tail + 6'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            in_mesh_head <= 6'd0;
        end else if (in_mesh_valids[39]) begin
            in_mesh_head <= in_mesh_head + 6'd1;
        end
    end

    always @(posedge clk) begin
        if (in_mesh_valids[39]) begin
            {in_mesh_ends_job, in_mesh_output_stationary, in_mesh_relu, in_mesh_to_scratchpad, in_mesh_to_accumulator,
                in_mesh_keeps_addend, in_mesh_accumulate, in_mesh_shift, in_mesh_line, in_mesh_columns, in_mesh_row} <=
                in_mesh_tags[in_mesh_head];
        end
    end

    assign keeps_sums = in_mesh_valids[40] & in_mesh_output_stationary;
    assign accumulator_valid = in_mesh_valids[40] & in_mesh_to_accumulator;
    assign accumulator_address = in_mesh_row[8:0];
    assign accumulator_strobe = ~(~8'd0 << in_mesh_columns);
    assign accumulator_data = mesh_y;
    assign adds = in_mesh_accumulate;
    assign keeps_addend = in_mesh_keeps_addend;
    assign scratchpad_valid = in_mesh_valids[40] & in_mesh_to_scratchpad;
    assign scratchpad_address = in_mesh_row[10:0];
    assign scratchpad_strobe = ~(~8'd0 << in_mesh_columns);
    assign scratchpad_data = narrow_y;

    always @(posedge clk) begin
        if (rst) begin
            done_1 <= 1'd0;
        end else begin
            done_1 <= in_mesh_valids[40] & in_mesh_ends_job;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_2 <= 1'd0;
        end else begin
            done_2 <= done_1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_3 <= 1'd0;
        end else begin
            done_3 <= done_2;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_4 <= 1'd0;
        end else begin
            done_4 <= done_3;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_5 <= 1'd0;
        end else begin
            done_5 <= done_4;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            done_6 <= 1'd0;
        end else begin
            done_6 <= done_5;
        end
    end

    assign done = done_6;

    wire unused = &{1'b0, walker_a_data_row[19:11], walker_a_data_step[15:11], walker_a_data_lines[7:4],
        walker_a_data_columns[7:4], walker_a_data_beats[7:4], walker_b_data_row[19:11], walker_b_data_step[15:11],
        walker_b_data_lines[7:4], walker_b_data_columns[7:4], walker_b_data_beats[7:4], walker_d_data_row[19:11],
        walker_d_data_step[15:11], walker_d_data_lines[7:4], walker_d_data_columns[7:4], walker_d_data_beats[7:4],
        walker_passes_data_row[19:11], walker_passes_data_step[15:11], walker_passes_data_beats[7:4],
        walker_passes_data_rows[7:4], walker_passes_data_shift, walker_passes_data_columns[7:4],
        walker_passes_data_continues, walker_passes_data_output_stationary, feeder_continues, feeder_capture[63:8],
        passes_occupied, a_fetches_occupied, b_is_ahead, b_fetches_occupied, d_is_ahead, d_fetches_occupied,
        in_mesh_row[19:11], in_mesh_shift, in_mesh_line, accumulator_ready, scratchpad_ready};

    warpmesh_block_walker walker (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(walker_jobs_ready),
        .jobs_data_i(jobs_data_i),
        .jobs_data_j(jobs_data_j),
        .jobs_data_k(jobs_data_k),
        .jobs_data_a_step(jobs_data_a_step),
        .jobs_data_c_step(jobs_data_c_step),
        .jobs_data_a_rows(jobs_data_a_rows),
        .jobs_data_a_columns(jobs_data_a_columns),
        .jobs_data_b_rows(jobs_data_b_rows),
        .jobs_data_b_columns(jobs_data_b_columns),
        .jobs_data_d_rows(jobs_data_d_rows),
        .jobs_data_d_columns(jobs_data_d_columns),
        .jobs_data_c_rows(jobs_data_c_rows),
        .jobs_data_c_columns(jobs_data_c_columns),
        .jobs_data_a_row(jobs_data_a_row),
        .jobs_data_b_row(jobs_data_b_row),
        .jobs_data_d_row(jobs_data_d_row),
        .jobs_data_c_row(jobs_data_c_row),
        .jobs_data_a_by_column(jobs_data_a_by_column),
        .jobs_data_b_by_column(jobs_data_b_by_column),
        .jobs_data_transpose_a(jobs_data_transpose_a),
        .jobs_data_transpose_b(jobs_data_transpose_b),
        .jobs_data_loads_weights(jobs_data_loads_weights),
        .jobs_data_accumulate(jobs_data_accumulate),
        .jobs_data_has_bias_row(jobs_data_has_bias_row),
        .jobs_data_to_scratchpad(jobs_data_to_scratchpad),
        .jobs_data_relu(jobs_data_relu),
        .jobs_data_output_stationary(jobs_data_output_stationary),
        .jobs_data_continues(jobs_data_continues),
        .jobs_data_shift(jobs_data_shift),
        .jobs_data_more_follow(jobs_data_more_follow),
        .a_valid(walker_a_valid),
        .a_ready(a_fetches_push_ready),
        .a_data_row(walker_a_data_row),
        .a_data_step(walker_a_data_step),
        .a_data_lines(walker_a_data_lines),
        .a_data_columns(walker_a_data_columns),
        .a_data_beats(walker_a_data_beats),
        .a_data_transposed(walker_a_data_transposed),
        .b_valid(walker_b_valid),
        .b_ready(b_fetches_push_ready),
        .b_data_row(walker_b_data_row),
        .b_data_step(walker_b_data_step),
        .b_data_lines(walker_b_data_lines),
        .b_data_columns(walker_b_data_columns),
        .b_data_beats(walker_b_data_beats),
        .b_data_transposed(walker_b_data_transposed),
        .d_valid(walker_d_valid),
        .d_ready(d_fetches_push_ready),
        .d_data_row(walker_d_data_row),
        .d_data_step(walker_d_data_step),
        .d_data_lines(walker_d_data_lines),
        .d_data_columns(walker_d_data_columns),
        .d_data_beats(walker_d_data_beats),
        .d_data_transposed(walker_d_data_transposed),
        .passes_valid(walker_passes_valid),
        .passes_ready(passes_push_ready),
        .passes_data_row(walker_passes_data_row),
        .passes_data_step(walker_passes_data_step),
        .passes_data_beats(walker_passes_data_beats),
        .passes_data_rows(walker_passes_data_rows),
        .passes_data_columns(walker_passes_data_columns),
        .passes_data_shift(walker_passes_data_shift),
        .passes_data_swaps(walker_passes_data_swaps),
        .passes_data_has_bias(walker_passes_data_has_bias),
        .passes_data_accumulate(walker_passes_data_accumulate),
        .passes_data_keeps_addend(walker_passes_data_keeps_addend),
        .passes_data_ends_column(walker_passes_data_ends_column),
        .passes_data_to_scratchpad(walker_passes_data_to_scratchpad),
        .passes_data_relu(walker_passes_data_relu),
        .passes_data_output_stationary(walker_passes_data_output_stationary),
        .passes_data_continues(walker_passes_data_continues),
        .passes_data_ends_job(walker_passes_data_ends_job),
        .operands_read(feeder_operands_read)
    );

    warpmesh_feeder feeder (
        .clk(clk),
        .rst(rst),
        .passes_valid(passes_pop_valid),
        .passes_ready(feeder_passes_ready),
        .passes_data_row({9'd0, passes_pop_data_row}),
        .passes_data_step({5'd0, passes_pop_data_step}),
        .passes_data_beats({4'd0, passes_pop_data_beats}),
        .passes_data_rows({4'd0, passes_pop_data_rows}),
        .passes_data_columns({4'd0, passes_pop_data_columns}),
        .passes_data_shift(5'd0),
        .passes_data_swaps(passes_pop_data_swaps),
        .passes_data_has_bias(passes_pop_data_has_bias),
        .passes_data_accumulate(passes_pop_data_accumulate),
        .passes_data_keeps_addend(passes_pop_data_keeps_addend),
        .passes_data_ends_column(passes_pop_data_ends_column),
        .passes_data_to_scratchpad(passes_pop_data_to_scratchpad),
        .passes_data_relu(passes_pop_data_relu),
        .passes_data_output_stationary(1'd0),
        .passes_data_continues(1'd0),
        .passes_data_ends_job(passes_pop_data_ends_job),
        .a_valid(a_rows_valid),
        .a_ready(feeder_a_ready),
        .b_valid(b_rows_valid),
        .b_ready(feeder_b_ready),
        .d_valid(d_rows_valid),
        .d_ready(feeder_d_ready),
        .feeds(feeder_feeds),
        .is_due(feeder_is_due),
        .writeback_row(feeder_writeback_row),
        .writeback_columns(feeder_writeback_columns),
        .writeback_line(feeder_writeback_line),
        .writeback_shift(feeder_writeback_shift),
        .writeback_accumulate(feeder_writeback_accumulate),
        .writeback_keeps_addend(feeder_writeback_keeps_addend),
        .writeback_to_accumulator(feeder_writeback_to_accumulator),
        .writeback_to_scratchpad(feeder_writeback_to_scratchpad),
        .writeback_relu(feeder_writeback_relu),
        .writeback_output_stationary(feeder_writeback_output_stationary),
        .writeback_ends_job(feeder_writeback_ends_job),
        .has_bias(feeder_has_bias),
        .continues(feeder_continues),
        .swap(feeder_swap),
        .capture(feeder_capture),
        .sums_returned(keeps_sums),
        .operands_read(feeder_operands_read)
    );

    warpmesh_passes passes (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_passes_valid),
        .push_ready(passes_push_ready),
        .push_data_row(walker_passes_data_row[10:0]),
        .push_data_step(walker_passes_data_step[10:0]),
        .push_data_beats(walker_passes_data_beats[3:0]),
        .push_data_rows(walker_passes_data_rows[3:0]),
        .push_data_columns(walker_passes_data_columns[3:0]),
        .push_data_swaps(walker_passes_data_swaps),
        .push_data_has_bias(walker_passes_data_has_bias),
        .push_data_accumulate(walker_passes_data_accumulate),
        .push_data_keeps_addend(walker_passes_data_keeps_addend),
        .push_data_ends_column(walker_passes_data_ends_column),
        .push_data_to_scratchpad(walker_passes_data_to_scratchpad),
        .push_data_relu(walker_passes_data_relu),
        .push_data_ends_job(walker_passes_data_ends_job),
        .pop_valid(passes_pop_valid),
        .pop_ready(feeder_passes_ready),
        .pop_data_row(passes_pop_data_row),
        .pop_data_step(passes_pop_data_step),
        .pop_data_beats(passes_pop_data_beats),
        .pop_data_rows(passes_pop_data_rows),
        .pop_data_columns(passes_pop_data_columns),
        .pop_data_swaps(passes_pop_data_swaps),
        .pop_data_has_bias(passes_pop_data_has_bias),
        .pop_data_accumulate(passes_pop_data_accumulate),
        .pop_data_keeps_addend(passes_pop_data_keeps_addend),
        .pop_data_ends_column(passes_pop_data_ends_column),
        .pop_data_to_scratchpad(passes_pop_data_to_scratchpad),
        .pop_data_relu(passes_pop_data_relu),
        .pop_data_ends_job(passes_pop_data_ends_job),
        .occupied(passes_occupied)
    );

    warpmesh_transposing_operand a (
        .clk(clk),
        .rst(rst),
        .fetches_valid(a_fetches_pop_valid),
        .fetches_ready(a_fetches_ready),
        .fetches_data_row({9'd0, a_fetches_pop_data_row}),
        .fetches_data_step({5'd0, a_fetches_pop_data_step}),
        .fetches_data_lines({4'd0, a_fetches_pop_data_lines}),
        .fetches_data_columns({4'd0, a_fetches_pop_data_columns}),
        .fetches_data_beats({4'd0, a_fetches_pop_data_beats}),
        .fetches_data_transposed(a_fetches_pop_data_transposed),
        .read_valid(a_read_valid),
        .read_ready(read_a_ready),
        .read_address(a_read_address),
        .read_data(read_a_data),
        .is_ahead(a_is_ahead),
        .rows_valid(a_rows_valid),
        .rows_ready(feeder_a_ready),
        .rows_data(a_rows_data)
    );

    warpmesh_fetches a_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_a_valid),
        .push_ready(a_fetches_push_ready),
        .push_data_row(walker_a_data_row[10:0]),
        .push_data_step(walker_a_data_step[10:0]),
        .push_data_lines(walker_a_data_lines[3:0]),
        .push_data_columns(walker_a_data_columns[3:0]),
        .push_data_beats(walker_a_data_beats[3:0]),
        .push_data_transposed(walker_a_data_transposed),
        .pop_valid(a_fetches_pop_valid),
        .pop_ready(a_fetches_ready),
        .pop_data_row(a_fetches_pop_data_row),
        .pop_data_step(a_fetches_pop_data_step),
        .pop_data_lines(a_fetches_pop_data_lines),
        .pop_data_columns(a_fetches_pop_data_columns),
        .pop_data_beats(a_fetches_pop_data_beats),
        .pop_data_transposed(a_fetches_pop_data_transposed),
        .occupied(a_fetches_occupied)
    );

    warpmesh_transposing_operand b (
        .clk(clk),
        .rst(rst),
        .fetches_valid(b_fetches_pop_valid),
        .fetches_ready(b_fetches_ready),
        .fetches_data_row({9'd0, b_fetches_pop_data_row}),
        .fetches_data_step({5'd0, b_fetches_pop_data_step}),
        .fetches_data_lines({4'd0, b_fetches_pop_data_lines}),
        .fetches_data_columns({4'd0, b_fetches_pop_data_columns}),
        .fetches_data_beats({4'd0, b_fetches_pop_data_beats}),
        .fetches_data_transposed(b_fetches_pop_data_transposed),
        .read_valid(b_read_valid),
        .read_ready(read_b_ready),
        .read_address(b_read_address),
        .read_data(read_b_data),
        .is_ahead(b_is_ahead),
        .rows_valid(b_rows_valid),
        .rows_ready(feeder_b_ready),
        .rows_data(b_rows_data)
    );

    warpmesh_fetches b_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_b_valid),
        .push_ready(b_fetches_push_ready),
        .push_data_row(walker_b_data_row[10:0]),
        .push_data_step(walker_b_data_step[10:0]),
        .push_data_lines(walker_b_data_lines[3:0]),
        .push_data_columns(walker_b_data_columns[3:0]),
        .push_data_beats(walker_b_data_beats[3:0]),
        .push_data_transposed(walker_b_data_transposed),
        .pop_valid(b_fetches_pop_valid),
        .pop_ready(b_fetches_ready),
        .pop_data_row(b_fetches_pop_data_row),
        .pop_data_step(b_fetches_pop_data_step),
        .pop_data_lines(b_fetches_pop_data_lines),
        .pop_data_columns(b_fetches_pop_data_columns),
        .pop_data_beats(b_fetches_pop_data_beats),
        .pop_data_transposed(b_fetches_pop_data_transposed),
        .occupied(b_fetches_occupied)
    );

    warpmesh_operand d (
        .clk(clk),
        .rst(rst),
        .fetches_valid(d_fetches_pop_valid),
        .fetches_ready(d_fetches_ready),
        .fetches_data_row({9'd0, d_fetches_pop_data_row}),
        .fetches_data_step({5'd0, d_fetches_pop_data_step}),
        .fetches_data_lines({4'd0, d_fetches_pop_data_lines}),
        .fetches_data_columns({4'd0, d_fetches_pop_data_columns}),
        .fetches_data_beats({4'd0, d_fetches_pop_data_beats}),
        .fetches_data_transposed(d_fetches_pop_data_transposed),
        .read_valid(d_read_valid),
        .read_ready(read_d_ready),
        .read_address(d_read_address),
        .read_data(read_d_data),
        .is_ahead(d_is_ahead),
        .rows_valid(d_rows_valid),
        .rows_ready(feeder_d_ready),
        .rows_data(d_rows_data)
    );

    warpmesh_fetches d_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_d_valid),
        .push_ready(d_fetches_push_ready),
        .push_data_row(walker_d_data_row[10:0]),
        .push_data_step(walker_d_data_step[10:0]),
        .push_data_lines(walker_d_data_lines[3:0]),
        .push_data_columns(walker_d_data_columns[3:0]),
        .push_data_beats(walker_d_data_beats[3:0]),
        .push_data_transposed(walker_d_data_transposed),
        .pop_valid(d_fetches_pop_valid),
        .pop_ready(d_fetches_ready),
        .pop_data_row(d_fetches_pop_data_row),
        .pop_data_step(d_fetches_pop_data_step),
        .pop_data_lines(d_fetches_pop_data_lines),
        .pop_data_columns(d_fetches_pop_data_columns),
        .pop_data_beats(d_fetches_pop_data_beats),
        .pop_data_transposed(d_fetches_pop_data_transposed),
        .occupied(d_fetches_occupied)
    );

    warpmesh_widen widen (
        .x(d_rows_data),
        .y(widen_y)
    );

    warpmesh_mesh mesh (
        .clk(clk),
        .a(next_a),
        .bias(next_bias),
        .swap(next_swap),
        .weights(next_weights),
        .capture(next_capture),
        .y(mesh_y)
    );

    warpmesh_narrow narrow (
        .x(mesh_y),
        .relu(in_mesh_relu),
        .y(narrow_y)
    );
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_row_queue_2 (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data_address,
    input  wire [11:0] push_data_columns,
    input  wire push_data_wide,
    input  wire push_data_local_only,
    input  wire push_data_is_continued,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_address,
    output reg  [11:0] pop_data_columns,
    output reg  pop_data_wide,
    output reg  pop_data_local_only,
    output reg  pop_data_is_continued,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [4:0] tail;
    reg  [4:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [47:0] words [0:31];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_ends_job, push_data_is_continued, push_data_local_only, push_data_wide,
                push_data_columns, push_data_address};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 5'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_is_continued, pop_data_local_only, pop_data_wide, pop_data_columns,
                pop_data_address} <= words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 5'd0;
        end else if (pushes) begin
            tail <= tail + 5'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 5'd0;
        end else if (fetches) begin
            head <= head + 5'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 5'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_burst_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data_address,
    input  wire [7:0] push_data_length,
    input  wire [7:0] push_data_first_byte,
    input  wire [7:0] push_data_last_byte,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_address,
    output reg  [7:0] pop_data_length,
    output reg  [7:0] pop_data_first_byte,
    output reg  [7:0] pop_data_last_byte,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [1:0] tail;
    reg  [1:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [56:0] words [0:3];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_ends_job, push_data_last_byte, push_data_first_byte, push_data_length,
                push_data_address};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 2'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_last_byte, pop_data_first_byte, pop_data_length, pop_data_address} <=
                words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 2'd0;
        end else if (pushes) begin
            tail <= tail + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end else if (fetches) begin
            head <= head + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 2'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_burst_queue_2 (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data_address,
    input  wire [7:0] push_data_length,
    input  wire [7:0] push_data_first_byte,
    input  wire [7:0] push_data_last_byte,
    input  wire push_data_ends_job,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_address,
    output reg  [7:0] pop_data_length,
    output reg  [7:0] pop_data_first_byte,
    output reg  [7:0] pop_data_last_byte,
    output reg  pop_data_ends_job,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  [7:0] tail;
    reg  [7:0] head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [56:0] words [0:255];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_ends_job, push_data_last_byte, push_data_first_byte, push_data_length,
                push_data_address};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 8'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_ends_job, pop_data_last_byte, pop_data_first_byte, pop_data_length, pop_data_address} <=
                words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 8'd0;
        end else if (pushes) begin
            tail <= tail + 8'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 8'd0;
        end else if (fetches) begin
            head <= head + 8'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 8'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// A FIFO: a RAM of `depth` words with a register behind it. `push_ready` and `pop_valid` are registers.
// `depth` is rounded up to a power of two, and the register holds one word more.
//
// Ports: the streams `push` and `pop`, and `occupied`.
module warpmesh_tap_queue (
    input  wire clk,
    input  wire rst,
    input  wire push_valid,
    output wire push_ready,
    input  wire [31:0] push_data_segment_scale,
    input  wire [19:0] push_data_segment_row,
    input  wire [19:0] push_data_segment_destination,
    input  wire [7:0] push_data_segment_columns,
    input  wire [7:0] push_data_segment_slice,
    input  wire [15:0] push_data_segment_repeats,
    input  wire [11:0] push_data_segment_placement_first,
    input  wire [11:0] push_data_segment_placement_end,
    input  wire [11:0] push_data_segment_placement_settled,
    input  wire [7:0] push_data_segment_pooling_image_rows,
    input  wire [7:0] push_data_segment_pooling_image_columns,
    input  wire [1:0] push_data_segment_pooling_size,
    input  wire [1:0] push_data_segment_pooling_stride,
    input  wire [1:0] push_data_segment_pooling_upper_pad,
    input  wire [1:0] push_data_segment_pooling_left_pad,
    input  wire [2:0] push_data_segment_step,
    input  wire [1:0] push_data_segment_set,
    input  wire push_data_segment_accumulator,
    input  wire push_data_segment_wide,
    input  wire push_data_segment_accumulate,
    input  wire push_data_segment_relu,
    input  wire push_data_segment_local_only,
    input  wire push_data_segment_is_silent,
    input  wire push_data_segment_packs,
    input  wire push_data_segment_is_partial,
    input  wire push_data_segment_ends_row,
    input  wire push_data_segment_ends_strip,
    input  wire push_data_segment_ends_plane,
    input  wire push_data_segment_ends_job,
    input  wire push_data_is_padding,
    input  wire push_data_is_first,
    input  wire push_data_is_last,
    output wire pop_valid,
    input  wire pop_ready,
    output reg  [31:0] pop_data_segment_scale,
    output reg  [19:0] pop_data_segment_row,
    output reg  [19:0] pop_data_segment_destination,
    output reg  [7:0] pop_data_segment_columns,
    output reg  [7:0] pop_data_segment_slice,
    output reg  [15:0] pop_data_segment_repeats,
    output reg  [11:0] pop_data_segment_placement_first,
    output reg  [11:0] pop_data_segment_placement_end,
    output reg  [11:0] pop_data_segment_placement_settled,
    output reg  [7:0] pop_data_segment_pooling_image_rows,
    output reg  [7:0] pop_data_segment_pooling_image_columns,
    output reg  [1:0] pop_data_segment_pooling_size,
    output reg  [1:0] pop_data_segment_pooling_stride,
    output reg  [1:0] pop_data_segment_pooling_upper_pad,
    output reg  [1:0] pop_data_segment_pooling_left_pad,
    output reg  [2:0] pop_data_segment_step,
    output reg  [1:0] pop_data_segment_set,
    output reg  pop_data_segment_accumulator,
    output reg  pop_data_segment_wide,
    output reg  pop_data_segment_accumulate,
    output reg  pop_data_segment_relu,
    output reg  pop_data_segment_local_only,
    output reg  pop_data_segment_is_silent,
    output reg  pop_data_segment_packs,
    output reg  pop_data_segment_is_partial,
    output reg  pop_data_segment_ends_row,
    output reg  pop_data_segment_ends_strip,
    output reg  pop_data_segment_ends_plane,
    output reg  pop_data_segment_ends_job,
    output reg  pop_data_is_padding,
    output reg  pop_data_is_first,
    output reg  pop_data_is_last,
    output wire occupied
);
    reg  is_full;
    wire pushes;
    reg  tail;
    reg  head;
    reg  has_words;
    reg  showing;
    wire advances;
    wire fetches;
    reg  [183:0] words [0:1];

    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= {push_data_is_last, push_data_is_first, push_data_is_padding, push_data_segment_ends_job,
                push_data_segment_ends_plane, push_data_segment_ends_strip, push_data_segment_ends_row,
                push_data_segment_is_partial, push_data_segment_packs, push_data_segment_is_silent,
                push_data_segment_local_only, push_data_segment_relu, push_data_segment_accumulate,
                push_data_segment_wide, push_data_segment_accumulator, push_data_segment_set, push_data_segment_step,
                push_data_segment_pooling_left_pad, push_data_segment_pooling_upper_pad,
                push_data_segment_pooling_stride, push_data_segment_pooling_size,
                push_data_segment_pooling_image_columns, push_data_segment_pooling_image_rows,
                push_data_segment_placement_settled, push_data_segment_placement_end, push_data_segment_placement_first,
                push_data_segment_repeats, push_data_segment_slice, push_data_segment_columns,
                push_data_segment_destination, push_data_segment_row, push_data_segment_scale};
        end
    end

    assign push_ready = ~is_full;

    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 1'd1) == head);
        end
    end

    assign pushes = push_valid & push_ready;
    assign pop_valid = showing;

    always @(posedge clk) begin
        if (fetches) begin
            {pop_data_is_last, pop_data_is_first, pop_data_is_padding, pop_data_segment_ends_job,
                pop_data_segment_ends_plane, pop_data_segment_ends_strip, pop_data_segment_ends_row,
                pop_data_segment_is_partial, pop_data_segment_packs, pop_data_segment_is_silent,
                pop_data_segment_local_only, pop_data_segment_relu, pop_data_segment_accumulate, pop_data_segment_wide,
                pop_data_segment_accumulator, pop_data_segment_set, pop_data_segment_step,
                pop_data_segment_pooling_left_pad, pop_data_segment_pooling_upper_pad, pop_data_segment_pooling_stride,
                pop_data_segment_pooling_size, pop_data_segment_pooling_image_columns,
                pop_data_segment_pooling_image_rows, pop_data_segment_placement_settled, pop_data_segment_placement_end,
                pop_data_segment_placement_first, pop_data_segment_repeats, pop_data_segment_slice,
                pop_data_segment_columns, pop_data_segment_destination, pop_data_segment_row, pop_data_segment_scale} <=
                words[head];
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            tail <= 1'd0;
        end else if (pushes) begin
            tail <= tail + 1'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            head <= 1'd0;
        end else if (fetches) begin
            head <= head + 1'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end else if (pushes ^ fetches) begin
            has_words <= pushes | ~((head + 1'd1) == tail);
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end else if (advances) begin
            showing <= has_words;
        end
    end

    assign advances = ~showing | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

// One lane of this:
// `y = to_element(scale * relu(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on.
//
// The product is rounded to binary32 and then again to the element. Without the feature `store_scale` there is
// neither a multiplier nor a `scale` port. With `column_scale` each lane has its own `scale`, and the rounded product
// gets `offset` added and is kept within `least` and `most`.
module warpmesh_readout_lane (
    input  wire clk,
    input  wire enable,
    input  wire [31:0] x,
    input  wire relu,
    input  wire [31:0] scale,
    output wire [31:0] y
);
    reg  [47:0] product_done_significand;
    reg  product_done_sign;
    reg  [1:0] product_done_special;
    reg  [8:0] product_done_exponent;
    reg  [47:0] scaled_counted_significand;
    reg  scaled_counted_sign;
    reg  [1:0] scaled_counted_special;
    reg  [8:0] scaled_counted_exponent;
    reg  [4:0] scaled_counted_deficit;
    reg  [4:0] scaled_counted_zeros;
    reg  [25:0] scaled_normalised_significand;
    reg  scaled_normalised_sign;
    reg  [1:0] scaled_normalised_special;
    reg  [8:0] scaled_normalised_exponent;
    reg  [4:0] scaled_normalised_deficit;
    reg  [31:0] y_1;

    always @(posedge clk) begin : step
        reg  [31:0] rectified;
        reg  [31:0] rectified_value;
        reg  x_is_normal;
        reg  [1:0] x_special;
        reg  [7:0] x_exponent;
        reg  [23:0] x_significand;
        reg  scale_is_normal;
        reg  [1:0] scale_special;
        reg  [7:0] scale_exponent;
        reg  [23:0] scale_significand;
        reg  product_sign;
        reg  [1:0] product_special;
        reg  [8:0] product_exponent;
        reg  [47:0] product_significand;
        reg  [8:0] scaled_rebiased;
        reg  [9:0] scaled_shortfall;
        reg  [8:0] scaled_raised;
        reg  [4:0] scaled_deficit;
        reg  scaled_zeros_by_16;
        reg  [47:0] scaled_skip_by_16;
        reg  [1:0] scaled_zeros_by_4;
        reg  [15:0] scaled_skip_by_4;
        reg  [1:0] scaled_zeros_by_1;
        reg  [4:0] scaled_zeros;
        reg  [8:0] scaled_room;
        reg  [4:0] scaled_distance;
        reg  [47:0] scaled_left_by_16;
        reg  [40:0] scaled_left_by_4;
        reg  [28:0] scaled_left_by_1;
        reg  [25:0] scaled_kept;
        reg  [25:0] scaled_right_by_16;
        reg  [25:0] scaled_right_by_4;
        reg  [25:0] scaled_right_by_1;
        reg  [25:0] scaled_denormalised_significand;
        reg  scaled_denormalised_sign;
        reg  [1:0] scaled_denormalised_special;
        reg  [8:0] scaled_denormalised_exponent;
        reg  [25:0] scaled_unrounded;
        reg  scaled_overflows;
        reg  [31:0] scaled_packed;
        reg unused;
        if (enable) begin
            rectified = {32{~(relu & (x[31] & (|x[30:0])))}} & x;
            rectified_value = rectified;
            x_is_normal = |rectified_value[30:23];
            x_special = (&rectified_value[30:23]) ? {|rectified_value[22:0], 1'd1} : 2'd0;
            x_exponent = rectified_value[30:23] | {7'd0, ~x_is_normal};
            x_significand = {x_is_normal, rectified_value[22:0]};
            scale_is_normal = |scale[30:23];
            scale_special = (&scale[30:23]) ? {|scale[22:0], 1'd1} : 2'd0;
            scale_exponent = scale[30:23] | {7'd0, ~scale_is_normal};
            scale_significand = {scale_is_normal, scale[22:0]};
            product_sign = rectified_value[31] ^ scale[31];
            product_special = (x_special[0] | scale_special[0])
                ? {x_special[1] | scale_special[1] | (x_special[0] & (scale[30:0] == 31'd0))
                | (scale_special[0] & (rectified_value[30:0] == 31'd0)), 1'd1} : 2'd0;
            product_exponent = {1'd0, x_exponent} + {1'd0, scale_exponent};
            product_significand = {24'd0, x_significand} * {24'd0, scale_significand};
            scaled_rebiased = product_done_exponent - 9'd126;
            scaled_shortfall = -({1'd0, product_done_exponent} - 10'd127);
            scaled_raised = scaled_shortfall[9] ? scaled_rebiased : 9'd1;
            scaled_deficit = {5{~scaled_shortfall[9]}} & (scaled_shortfall[4:0] | {5{|scaled_shortfall[8:5]}});
            scaled_zeros_by_16 = product_done_significand[47:32] == 16'd0;
            scaled_skip_by_16 = product_done_significand << {scaled_zeros_by_16, 4'd0};
            scaled_zeros_by_4 = {scaled_skip_by_16[47:40] == 8'd0,
                (scaled_skip_by_16[47:44] == 4'd0) ^ (scaled_skip_by_16[47:40] == 8'd0)
                ^ (scaled_skip_by_16[47:36] == 12'd0)};
            scaled_skip_by_4 = scaled_skip_by_16[47:32] << {scaled_zeros_by_4, 2'd0};
            scaled_zeros_by_1 = {scaled_skip_by_4[15:14] == 2'd0,
                (scaled_skip_by_4[15] == 1'd0) ^ (scaled_skip_by_4[15:14] == 2'd0) ^ (scaled_skip_by_4[15:13] == 3'd0)};
            scaled_zeros = {scaled_zeros_by_16, scaled_zeros_by_4, scaled_zeros_by_1};
            scaled_room = scaled_counted_exponent - 9'd1;
            scaled_distance = (scaled_room < {4'd0, scaled_counted_zeros}) ? scaled_room[4:0] : scaled_counted_zeros;
            scaled_left_by_16 = scaled_counted_significand << {scaled_distance[4], 4'd0};
            scaled_left_by_4 = {scaled_left_by_16[47:8], |scaled_left_by_16[7:0]} << {scaled_distance[3:2], 2'd0};
            scaled_left_by_1 = {scaled_left_by_4[40:13], |scaled_left_by_4[12:0]} << scaled_distance[1:0];
            scaled_kept = scaled_normalised_significand;
            scaled_right_by_16 = scaled_kept >> {scaled_normalised_deficit[4], 4'd0};
            scaled_right_by_4 = scaled_right_by_16 >> {scaled_normalised_deficit[3:2], 2'd0};
            scaled_right_by_1 = scaled_right_by_4 >> scaled_normalised_deficit[1:0];
            scaled_denormalised_significand = scaled_right_by_1
                | (26'd0 | {25'd0, |(scaled_kept & ~(~26'd0 << {scaled_normalised_deficit[4], 4'd0}))}
                | {25'd0, |(scaled_right_by_16 & ~(~26'd0 << {scaled_normalised_deficit[3:2], 2'd0}))}
                | {25'd0, |(scaled_right_by_4 & ~(~26'd0 << scaled_normalised_deficit[1:0]))});
            scaled_denormalised_sign = scaled_normalised_sign;
            scaled_denormalised_special = scaled_normalised_special;
            scaled_denormalised_exponent = scaled_normalised_exponent;
            scaled_unrounded = scaled_denormalised_significand;
            scaled_overflows = scaled_denormalised_significand[25] & (9'd254 < scaled_denormalised_exponent);
            scaled_packed = {scaled_denormalised_sign & ~scaled_denormalised_special[1],
                (scaled_denormalised_special[0] | scaled_overflows) ? {~8'd0, scaled_denormalised_special[1], 22'd0}
                : ({{8{scaled_denormalised_significand[25]}} & scaled_denormalised_exponent[7:0],
                        scaled_unrounded[24:2]} + {30'd0,
                        scaled_unrounded[1] & (scaled_unrounded[2] | scaled_unrounded[0])})};
            unused = &{1'b0, scaled_skip_by_16[31:0], scaled_skip_by_4[12:0], scaled_unrounded[25]};
            y_1 <= scaled_packed;
            scaled_normalised_deficit <= scaled_counted_deficit;
            scaled_normalised_exponent <= scaled_counted_exponent - {4'd0, scaled_distance};
            scaled_normalised_special <= scaled_counted_special;
            scaled_normalised_sign <= scaled_counted_sign;
            scaled_normalised_significand <= {scaled_left_by_1[28:4], |scaled_left_by_1[3:0]};
            scaled_counted_zeros <= scaled_zeros;
            scaled_counted_deficit <= scaled_deficit;
            scaled_counted_exponent <= scaled_raised;
            scaled_counted_special <= product_done_special;
            scaled_counted_sign <= product_done_sign;
            scaled_counted_significand <= product_done_significand;
            product_done_exponent <= product_exponent;
            product_done_special <= product_special;
            product_done_sign <= product_sign;
            product_done_significand <= product_significand;
        end
    end
    assign y = y_1;
endmodule

// `y = to_element(scale * relu(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on.
//
// The product is rounded to binary32 and then again to the element. Without the feature `store_scale` there is
// neither a multiplier nor a `scale` port. With `column_scale` each lane has its own `scale`, and the rounded product
// gets `offset` added and is kept within `least` and `most`.
module warpmesh_readout (
    input  wire clk,
    input  wire enable,
    input  wire [255:0] x,
    input  wire relu,
    input  wire [31:0] scale,
    output wire [255:0] y
);
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;

    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};

    warpmesh_readout_lane lane_0 (
        .clk(clk),
        .enable(enable),
        .x(x[31:0]),
        .relu(relu),
        .scale(scale),
        .y(lane_0_y)
    );

    warpmesh_readout_lane lane_1 (
        .clk(clk),
        .enable(enable),
        .x(x[63:32]),
        .relu(relu),
        .scale(scale),
        .y(lane_1_y)
    );

    warpmesh_readout_lane lane_2 (
        .clk(clk),
        .enable(enable),
        .x(x[95:64]),
        .relu(relu),
        .scale(scale),
        .y(lane_2_y)
    );

    warpmesh_readout_lane lane_3 (
        .clk(clk),
        .enable(enable),
        .x(x[127:96]),
        .relu(relu),
        .scale(scale),
        .y(lane_3_y)
    );

    warpmesh_readout_lane lane_4 (
        .clk(clk),
        .enable(enable),
        .x(x[159:128]),
        .relu(relu),
        .scale(scale),
        .y(lane_4_y)
    );

    warpmesh_readout_lane lane_5 (
        .clk(clk),
        .enable(enable),
        .x(x[191:160]),
        .relu(relu),
        .scale(scale),
        .y(lane_5_y)
    );

    warpmesh_readout_lane lane_6 (
        .clk(clk),
        .enable(enable),
        .x(x[223:192]),
        .relu(relu),
        .scale(scale),
        .y(lane_6_y)
    );

    warpmesh_readout_lane lane_7 (
        .clk(clk),
        .enable(enable),
        .x(x[255:224]),
        .relu(relu),
        .scale(scale),
        .y(lane_7_y)
    );
endmodule

// Admits segments while the window has space, and sends each beat once no later segment can add to it. It can
// do both in every cycle. When W stalls, the window fills and then `segments` waits.
//
// A segment is written with whatever follows it, to the length of a chunk. Those bytes are overwritten later, or fall
// outside the strobes.
module warpmesh_packer (
    input  wire clk,
    input  wire rst,
    input  wire segments_valid,
    output wire segments_ready,
    input  wire [11:0] segments_data_first,
    input  wire [11:0] segments_data_end,
    input  wire [11:0] segments_data_settled,
    input  wire bursts_valid,
    output wire bursts_ready,
    input  wire [31:0] bursts_data_address,
    input  wire [7:0] bursts_data_length,
    input  wire [7:0] bursts_data_first_byte,
    input  wire [7:0] bursts_data_last_byte,
    input  wire bursts_data_ends_job,
    output wire sends,
    output wire [11:0] beat_position,
    output reg  [7:0] first_byte,
    output reg  [7:0] last_byte,
    output wire beat_valid,
    input  wire beat_ready,
    output wire beat_last
);
    localparam [11:0] BUS_BYTES = 12'd32;
    localparam [11:0] CHUNK_BYTES = 12'd32;
    localparam [11:0] WINDOW_BYTES = 12'd128;

    wire [11:0] wrap_mask;
    wire [11:0] chunk_mask;
    wire [11:0] lead;
    wire ends_burst;
    reg  [11:0] complete;
    reg  [11:0] sent;
    reg  [7:0] beat;
    reg  offered;
    reg  offered_last;

    assign segments_ready = (lead & chunk_mask) <= (WINDOW_BYTES - (CHUNK_BYTES << 12'd1));
    assign bursts_ready = sends && ends_burst;
    assign sends = bursts_valid && (|((complete ^ sent) & wrap_mask)) && (~offered || beat_ready);
    assign beat_position = sent;

    always @(*) begin
        first_byte = 8'd0;
        if (~(|beat)) begin
            first_byte = bursts_data_first_byte;
        end
    end

    always @(*) begin
        last_byte = 8'd32 - 8'd1;
        if (ends_burst) begin
            last_byte = bursts_data_last_byte;
        end
    end

    assign beat_valid = offered;
    assign beat_last = offered_last;
    assign wrap_mask = (WINDOW_BYTES << 12'd1) - 12'd1;
    assign chunk_mask = wrap_mask & ~(CHUNK_BYTES - 12'd1);
    assign lead = (segments_data_first & chunk_mask) - (sent & chunk_mask);
    assign ends_burst = beat == bursts_data_length;

    always @(posedge clk) begin
        if (segments_valid && segments_ready) begin
            complete <= segments_data_settled;
        end
        if (rst) begin
            complete <= 12'd0;
        end
    end

    always @(posedge clk) begin
        if (sends) begin
            sent <= sent + BUS_BYTES;
        end
        if (rst) begin
            sent <= 12'd0;
        end
    end

    always @(posedge clk) begin
        if (sends) begin
            beat <= beat + 8'd1;
            if (ends_burst) begin
                beat <= 8'd0;
            end
        end
        if (rst) begin
            beat <= 8'd0;
        end
    end

    always @(posedge clk) begin
        if (sends) begin
            offered <= 1'd1;
        end else if (beat_ready) begin
            offered <= 1'd0;
        end
        if (rst) begin
            offered <= 1'd0;
        end
    end

    always @(posedge clk) begin
        if (sends) begin
            offered_last <= ends_burst;
        end
        if (rst) begin
            offered_last <= 1'd0;
        end
    end

    wire unused = &{1'b0, segments_data_end, bursts_data_address, bursts_data_ends_job};
endmodule

// Reads one local row a cycle, passes it through the read-out pipeline, and packs it into beats or writes it to the
// scratchpad. A job `frees` its local rows when the last has left the pipeline, and is `done` when its last write has
// been answered.
//
// A read waits for its bank, and for room in the FIFO behind the pipeline, which fills while W is stalled. A copy
// within the scratchpad has one row in the pipeline at a time.
//
// Ports: `jobs`, `frees` and `done`; AXI's AW, W and B channels; the read ports `scratchpad_read` and
// `accumulator_read`; the write port `scratchpad_write`; `failed`, with the burst's `failed_address`; and `bytes`, the
// number put on their way to the bus in this cycle.
module warpmesh_store (
    input  wire clk,
    input  wire rst,
    input  wire jobs_valid,
    output wire jobs_ready,
    input  wire [31:0] jobs_data_address,
    input  wire [31:0] jobs_data_row_stride,
    input  wire [31:0] jobs_data_strip_stride,
    input  wire [31:0] jobs_data_scale,
    input  wire [15:0] jobs_data_strips,
    input  wire [15:0] jobs_data_block_step,
    input  wire [15:0] jobs_data_repeats,
    input  wire [19:0] jobs_data_row,
    input  wire [19:0] jobs_data_columns,
    input  wire [7:0] jobs_data_strip_rows,
    input  wire [7:0] jobs_data_last_strip_rows,
    input  wire [7:0] jobs_data_pooling_image_rows,
    input  wire [7:0] jobs_data_pooling_image_columns,
    input  wire [1:0] jobs_data_pooling_size,
    input  wire [1:0] jobs_data_pooling_stride,
    input  wire [1:0] jobs_data_pooling_upper_pad,
    input  wire [1:0] jobs_data_pooling_left_pad,
    input  wire [2:0] jobs_data_step,
    input  wire [1:0] jobs_data_set,
    input  wire jobs_data_accumulator,
    input  wire jobs_data_wide,
    input  wire jobs_data_accumulate,
    input  wire jobs_data_relu,
    input  wire jobs_data_local_only,
    input  wire jobs_data_is_silent,
    input  wire jobs_data_packs,
    input  wire jobs_data_is_continued,
    input  wire jobs_data_joins_strips,
    input  wire jobs_data_ends_strip,
    input  wire jobs_data_ends_plane,
    input  wire jobs_data_ends_job,
    output wire m_axi_awid,
    output wire [31:0] m_axi_awaddr,
    output wire [7:0] m_axi_awlen,
    output wire [2:0] m_axi_awsize,
    output wire [1:0] m_axi_awburst,
    output wire m_axi_awlock,
    output wire [3:0] m_axi_awcache,
    output wire [2:0] m_axi_awprot,
    output wire m_axi_awvalid,
    input  wire m_axi_awready,
    input  wire m_axi_bid,
    input  wire [1:0] m_axi_bresp,
    input  wire m_axi_bvalid,
    output wire m_axi_bready,
    output wire failed,
    output wire [31:0] failed_address,
    output wire scratchpad_read_valid,
    input  wire scratchpad_read_ready,
    output wire [10:0] scratchpad_read_address,
    input  wire [255:0] scratchpad_read_data,
    output wire accumulator_read_valid,
    input  wire accumulator_read_ready,
    output wire [8:0] accumulator_read_address,
    input  wire [255:0] accumulator_read_data,
    output wire [11:0] bytes,
    output wire [255:0] m_axi_wdata,
    output wire [31:0] m_axi_wstrb,
    output wire m_axi_wlast,
    output wire m_axi_wvalid,
    input  wire m_axi_wready,
    output wire scratchpad_write_valid,
    input  wire scratchpad_write_ready,
    output wire [10:0] scratchpad_write_address,
    output wire [7:0] scratchpad_write_strobe,
    output wire [255:0] scratchpad_write_data,
    output wire frees,
    output wire done
);
    localparam [2:0] AXI_PROT = 3'd0;
    localparam [3:0] AXI_CACHE = 4'd2;
    localparam [1:0] BURST_INCR = 2'd1;

    wire is_continued;
    wire joins_strips;
    wire walker_jobs_ready;
    wire walker_rows_valid;
    wire walker_rows_ready;
    wire [31:0] walker_rows_data_address;
    wire [31:0] walker_rows_data_row_stride;
    wire [31:0] walker_rows_data_strip_stride;
    wire [31:0] walker_rows_data_scale;
    wire [15:0] walker_rows_data_strips;
    wire [15:0] walker_rows_data_block_step;
    wire [15:0] walker_rows_data_repeats;
    wire [19:0] walker_rows_data_row;
    wire [19:0] walker_rows_data_columns;
    wire [7:0] walker_rows_data_strip_rows;
    wire [7:0] walker_rows_data_last_strip_rows;
    wire [7:0] walker_rows_data_pooling_image_rows;
    wire [7:0] walker_rows_data_pooling_image_columns;
    wire [1:0] walker_rows_data_pooling_size;
    wire [1:0] walker_rows_data_pooling_stride;
    wire [1:0] walker_rows_data_pooling_upper_pad;
    wire [1:0] walker_rows_data_pooling_left_pad;
    wire [2:0] walker_rows_data_step;
    wire [1:0] walker_rows_data_set;
    wire walker_rows_data_accumulator;
    wire walker_rows_data_wide;
    wire walker_rows_data_accumulate;
    wire walker_rows_data_relu;
    wire walker_rows_data_local_only;
    wire walker_rows_data_is_silent;
    wire walker_rows_data_packs;
    wire walker_rows_data_is_continued;
    wire walker_rows_data_joins_strips;
    wire walker_rows_data_ends_strip;
    wire walker_rows_data_ends_plane;
    wire walker_rows_data_ends_job;
    wire splitter_rows_ready;
    wire splitter_bursts_valid;
    wire splitter_bursts_ready;
    wire [31:0] splitter_bursts_data_address;
    wire [7:0] splitter_bursts_data_length;
    wire [7:0] splitter_bursts_data_first_byte;
    wire [7:0] splitter_bursts_data_last_byte;
    wire splitter_bursts_data_ends_job;
    wire segmenter_rows_ready;
    wire [19:0] segmenter_later_columns;
    wire segmenter_segments_valid;
    wire [31:0] segmenter_segments_data_scale;
    wire [19:0] segmenter_segments_data_row;
    wire [19:0] segmenter_segments_data_destination;
    wire [7:0] segmenter_segments_data_columns;
    wire [7:0] segmenter_segments_data_slice;
    wire [15:0] segmenter_segments_data_repeats;
    wire [11:0] segmenter_segments_data_placement_first;
    wire [11:0] segmenter_segments_data_placement_end;
    wire [11:0] segmenter_segments_data_placement_settled;
    wire [7:0] segmenter_segments_data_pooling_image_rows;
    wire [7:0] segmenter_segments_data_pooling_image_columns;
    wire [1:0] segmenter_segments_data_pooling_size;
    wire [1:0] segmenter_segments_data_pooling_stride;
    wire [1:0] segmenter_segments_data_pooling_upper_pad;
    wire [1:0] segmenter_segments_data_pooling_left_pad;
    wire [2:0] segmenter_segments_data_step;
    wire [1:0] segmenter_segments_data_set;
    wire segmenter_segments_data_accumulator;
    wire segmenter_segments_data_wide;
    wire segmenter_segments_data_accumulate;
    wire segmenter_segments_data_relu;
    wire segmenter_segments_data_local_only;
    wire segmenter_segments_data_is_silent;
    wire segmenter_segments_data_packs;
    wire segmenter_segments_data_is_partial;
    wire segmenter_segments_data_ends_row;
    wire segmenter_segments_data_ends_strip;
    wire segmenter_segments_data_ends_plane;
    wire segmenter_segments_data_ends_job;
    wire later_rows_push_ready;
    wire later_rows_pop_valid;
    wire [31:0] later_rows_pop_data_address;
    wire [11:0] later_rows_pop_data_columns;
    wire later_rows_pop_data_wide;
    wire later_rows_pop_data_local_only;
    wire later_rows_pop_data_is_continued;
    wire later_rows_pop_data_ends_job;
    wire later_rows_occupied;
    wire addresses_push_ready;
    wire addresses_pop_valid;
    wire [31:0] addresses_pop_data_address;
    wire [7:0] addresses_pop_data_length;
    wire [7:0] addresses_pop_data_first_byte;
    wire [7:0] addresses_pop_data_last_byte;
    wire addresses_pop_data_ends_job;
    wire addresses_occupied;
    wire beats_push_ready;
    wire beats_pop_valid;
    wire [31:0] beats_pop_data_address;
    wire [7:0] beats_pop_data_length;
    wire [7:0] beats_pop_data_first_byte;
    wire [7:0] beats_pop_data_last_byte;
    wire beats_pop_data_ends_job;
    wire beats_occupied;
    wire answers_push_ready;
    wire answers_pop_valid;
    wire answers_pop_ready;
    wire [31:0] answers_pop_data_address;
    wire [7:0] answers_pop_data_length;
    wire [7:0] answers_pop_data_first_byte;
    wire [7:0] answers_pop_data_last_byte;
    wire answers_pop_data_ends_job;
    wire answers_occupied;
    reg  was_error;
    reg  answered;
    reg  [31:0] answered_address;
    wire read_out_pop_valid;
    wire read_out_pop_ready;
    wire [255:0] read_out_pop_data_value;
    wire [31:0] read_out_pop_data_segment_scale;
    wire [19:0] read_out_pop_data_segment_row;
    wire [19:0] read_out_pop_data_segment_destination;
    wire [7:0] read_out_pop_data_segment_columns;
    wire [7:0] read_out_pop_data_segment_slice;
    wire [15:0] read_out_pop_data_segment_repeats;
    wire [11:0] read_out_pop_data_segment_placement_first;
    wire [11:0] read_out_pop_data_segment_placement_end;
    wire [11:0] read_out_pop_data_segment_placement_settled;
    wire [7:0] read_out_pop_data_segment_pooling_image_rows;
    wire [7:0] read_out_pop_data_segment_pooling_image_columns;
    wire [1:0] read_out_pop_data_segment_pooling_size;
    wire [1:0] read_out_pop_data_segment_pooling_stride;
    wire [1:0] read_out_pop_data_segment_pooling_upper_pad;
    wire [1:0] read_out_pop_data_segment_pooling_left_pad;
    wire [2:0] read_out_pop_data_segment_step;
    wire [1:0] read_out_pop_data_segment_set;
    wire read_out_pop_data_segment_accumulator;
    wire read_out_pop_data_segment_wide;
    wire read_out_pop_data_segment_accumulate;
    wire read_out_pop_data_segment_relu;
    wire read_out_pop_data_segment_local_only;
    wire read_out_pop_data_segment_is_silent;
    wire read_out_pop_data_segment_packs;
    wire read_out_pop_data_segment_is_partial;
    wire read_out_pop_data_segment_ends_row;
    wire read_out_pop_data_segment_ends_strip;
    wire read_out_pop_data_segment_ends_plane;
    wire read_out_pop_data_segment_ends_job;
    wire read_out_has_credit;
    wire read_out_idle;
    wire read_out_is_half_taken;
    wire taps_push_ready;
    wire taps_pop_valid;
    wire taps_pop_ready;
    wire [31:0] taps_pop_data_segment_scale;
    wire [19:0] taps_pop_data_segment_row;
    wire [19:0] taps_pop_data_segment_destination;
    wire [7:0] taps_pop_data_segment_columns;
    wire [7:0] taps_pop_data_segment_slice;
    wire [15:0] taps_pop_data_segment_repeats;
    wire [11:0] taps_pop_data_segment_placement_first;
    wire [11:0] taps_pop_data_segment_placement_end;
    wire [11:0] taps_pop_data_segment_placement_settled;
    wire [7:0] taps_pop_data_segment_pooling_image_rows;
    wire [7:0] taps_pop_data_segment_pooling_image_columns;
    wire [1:0] taps_pop_data_segment_pooling_size;
    wire [1:0] taps_pop_data_segment_pooling_stride;
    wire [1:0] taps_pop_data_segment_pooling_upper_pad;
    wire [1:0] taps_pop_data_segment_pooling_left_pad;
    wire [2:0] taps_pop_data_segment_step;
    wire [1:0] taps_pop_data_segment_set;
    wire taps_pop_data_segment_accumulator;
    wire taps_pop_data_segment_wide;
    wire taps_pop_data_segment_accumulate;
    wire taps_pop_data_segment_relu;
    wire taps_pop_data_segment_local_only;
    wire taps_pop_data_segment_is_silent;
    wire taps_pop_data_segment_packs;
    wire taps_pop_data_segment_is_partial;
    wire taps_pop_data_segment_ends_row;
    wire taps_pop_data_segment_ends_strip;
    wire taps_pop_data_segment_ends_plane;
    wire taps_pop_data_segment_ends_job;
    wire taps_pop_data_is_padding;
    wire taps_pop_data_is_first;
    wire taps_pop_data_is_last;
    wire taps_occupied;
    wire may_read;
    reg  read_answered;
    reg  [31:0] read_tap_segment_scale;
    reg  [19:0] read_tap_segment_row;
    reg  [19:0] read_tap_segment_destination;
    reg  [7:0] read_tap_segment_columns;
    reg  [7:0] read_tap_segment_slice;
    reg  [15:0] read_tap_segment_repeats;
    reg  [11:0] read_tap_segment_placement_first;
    reg  [11:0] read_tap_segment_placement_end;
    reg  [11:0] read_tap_segment_placement_settled;
    reg  [7:0] read_tap_segment_pooling_image_rows;
    reg  [7:0] read_tap_segment_pooling_image_columns;
    reg  [1:0] read_tap_segment_pooling_size;
    reg  [1:0] read_tap_segment_pooling_stride;
    reg  [1:0] read_tap_segment_pooling_upper_pad;
    reg  [1:0] read_tap_segment_pooling_left_pad;
    reg  [2:0] read_tap_segment_step;
    reg  [1:0] read_tap_segment_set;
    reg  read_tap_segment_accumulator;
    reg  read_tap_segment_wide;
    reg  read_tap_segment_accumulate;
    reg  read_tap_segment_relu;
    reg  read_tap_segment_local_only;
    reg  read_tap_segment_is_silent;
    reg  read_tap_segment_packs;
    reg  read_tap_segment_is_partial;
    reg  read_tap_segment_ends_row;
    reg  read_tap_segment_ends_strip;
    reg  read_tap_segment_ends_plane;
    reg  read_tap_segment_ends_job;
    reg  read_tap_is_padding;
    reg  read_tap_is_first;
    reg  read_tap_is_last;
    reg  [255:0] raw;
    reg  [31:0] raw_tap_segment_scale;
    reg  [19:0] raw_tap_segment_row;
    reg  [19:0] raw_tap_segment_destination;
    reg  [7:0] raw_tap_segment_columns;
    reg  [7:0] raw_tap_segment_slice;
    reg  [15:0] raw_tap_segment_repeats;
    reg  [11:0] raw_tap_segment_placement_first;
    reg  [11:0] raw_tap_segment_placement_end;
    reg  [11:0] raw_tap_segment_placement_settled;
    reg  [7:0] raw_tap_segment_pooling_image_rows;
    reg  [7:0] raw_tap_segment_pooling_image_columns;
    reg  [1:0] raw_tap_segment_pooling_size;
    reg  [1:0] raw_tap_segment_pooling_stride;
    reg  [1:0] raw_tap_segment_pooling_upper_pad;
    reg  [1:0] raw_tap_segment_pooling_left_pad;
    reg  [2:0] raw_tap_segment_step;
    reg  [1:0] raw_tap_segment_set;
    reg  raw_tap_segment_accumulator;
    reg  raw_tap_segment_wide;
    reg  raw_tap_segment_accumulate;
    reg  raw_tap_segment_relu;
    reg  raw_tap_segment_local_only;
    reg  raw_tap_segment_is_silent;
    reg  raw_tap_segment_packs;
    reg  raw_tap_segment_is_partial;
    reg  raw_tap_segment_ends_row;
    reg  raw_tap_segment_ends_strip;
    reg  raw_tap_segment_ends_plane;
    reg  raw_tap_segment_ends_job;
    reg  raw_tap_is_padding;
    reg  raw_tap_is_first;
    reg  raw_tap_is_last;
    reg  raw_valid;
    wire [255:0] readout_y;
    reg  [2:0] readout_steps_left;
    wire readout_enabled;
    reg  [3:0] passing_valids;
    reg  [1:0] passing_tail;
    reg  [1:0] passing_head;
    reg  [255:0] passing_value;
    reg  [31:0] passing_tap_segment_scale;
    reg  [19:0] passing_tap_segment_row;
    reg  [19:0] passing_tap_segment_destination;
    reg  [7:0] passing_tap_segment_columns;
    reg  [7:0] passing_tap_segment_slice;
    reg  [15:0] passing_tap_segment_repeats;
    reg  [11:0] passing_tap_segment_placement_first;
    reg  [11:0] passing_tap_segment_placement_end;
    reg  [11:0] passing_tap_segment_placement_settled;
    reg  [7:0] passing_tap_segment_pooling_image_rows;
    reg  [7:0] passing_tap_segment_pooling_image_columns;
    reg  [1:0] passing_tap_segment_pooling_size;
    reg  [1:0] passing_tap_segment_pooling_stride;
    reg  [1:0] passing_tap_segment_pooling_upper_pad;
    reg  [1:0] passing_tap_segment_pooling_left_pad;
    reg  [2:0] passing_tap_segment_step;
    reg  [1:0] passing_tap_segment_set;
    reg  passing_tap_segment_accumulator;
    reg  passing_tap_segment_wide;
    reg  passing_tap_segment_accumulate;
    reg  passing_tap_segment_relu;
    reg  passing_tap_segment_local_only;
    reg  passing_tap_segment_is_silent;
    reg  passing_tap_segment_packs;
    reg  passing_tap_segment_is_partial;
    reg  passing_tap_segment_ends_row;
    reg  passing_tap_segment_ends_strip;
    reg  passing_tap_segment_ends_plane;
    reg  passing_tap_segment_ends_job;
    reg  passing_tap_is_padding;
    reg  passing_tap_is_first;
    reg  passing_tap_is_last;
    wire [255:0] rectifier_y;
    wire [255:0] passed;
    wire [255:0] value;
    wire packer_segments_valid;
    wire packer_segments_ready;
    wire packer_bursts_ready;
    wire packer_sends;
    wire [11:0] packer_beat_position;
    wire [7:0] packer_first_byte;
    wire [7:0] packer_last_byte;
    wire packer_beat_valid;
    wire packer_beat_last;
    wire packs;
    wire [255:0] unrotated;
    wire [255:0] rotated_by_16;
    wire [255:0] rotated_by_8;
    wire [255:0] rotated_by_4;
    wire [255:0] rotated_by_2;
    wire [255:0] rotated_by_1;
    wire [1:0] first_chunk;
    wire [4:0] first_lane;
    wire [1:0] second_chunk;
    wire [31:0] strobe;
    wire [255:0] beat;
    reg  [255:0] wdata;
    reg  [31:0] wstrb;
    reg  [2:0] unanswered;
    wire may_copy;
    reg  copied;
    reg  last_row_left;
    reg  [439:0] passing_tags [0:3];
    reg  [7:0] window_0 [0:3];
    reg  [7:0] window_1 [0:3];
    reg  [7:0] window_2 [0:3];
    reg  [7:0] window_3 [0:3];
    reg  [7:0] window_4 [0:3];
    reg  [7:0] window_5 [0:3];
    reg  [7:0] window_6 [0:3];
    reg  [7:0] window_7 [0:3];
    reg  [7:0] window_8 [0:3];
    reg  [7:0] window_9 [0:3];
    reg  [7:0] window_10 [0:3];
    reg  [7:0] window_11 [0:3];
    reg  [7:0] window_12 [0:3];
    reg  [7:0] window_13 [0:3];
    reg  [7:0] window_14 [0:3];
    reg  [7:0] window_15 [0:3];
    reg  [7:0] window_16 [0:3];
    reg  [7:0] window_17 [0:3];
    reg  [7:0] window_18 [0:3];
    reg  [7:0] window_19 [0:3];
    reg  [7:0] window_20 [0:3];
    reg  [7:0] window_21 [0:3];
    reg  [7:0] window_22 [0:3];
    reg  [7:0] window_23 [0:3];
    reg  [7:0] window_24 [0:3];
    reg  [7:0] window_25 [0:3];
    reg  [7:0] window_26 [0:3];
    reg  [7:0] window_27 [0:3];
    reg  [7:0] window_28 [0:3];
    reg  [7:0] window_29 [0:3];
    reg  [7:0] window_30 [0:3];
    reg  [7:0] window_31 [0:3];

    always @(posedge clk) begin
        if (raw_valid) begin
            passing_tags[passing_tail] <= {{raw_tap_is_last, raw_tap_is_first, raw_tap_is_padding,
                    raw_tap_segment_ends_job, raw_tap_segment_ends_plane, raw_tap_segment_ends_strip,
                    raw_tap_segment_ends_row, raw_tap_segment_is_partial, raw_tap_segment_packs,
                    raw_tap_segment_is_silent, raw_tap_segment_local_only, raw_tap_segment_relu,
                    raw_tap_segment_accumulate, raw_tap_segment_wide, raw_tap_segment_accumulator, raw_tap_segment_set,
                    raw_tap_segment_step, raw_tap_segment_pooling_left_pad, raw_tap_segment_pooling_upper_pad,
                    raw_tap_segment_pooling_stride, raw_tap_segment_pooling_size, raw_tap_segment_pooling_image_columns,
                    raw_tap_segment_pooling_image_rows, raw_tap_segment_placement_settled,
                    raw_tap_segment_placement_end, raw_tap_segment_placement_first, raw_tap_segment_repeats,
                    raw_tap_segment_slice, raw_tap_segment_columns, raw_tap_segment_destination, raw_tap_segment_row,
                    raw_tap_segment_scale}, raw};
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_0[(5'd0 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[7:0];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_1[(5'd1 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[15:8];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_2[(5'd2 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[23:16];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_3[(5'd3 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[31:24];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_4[(5'd4 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[39:32];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_5[(5'd5 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[47:40];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_6[(5'd6 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[55:48];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_7[(5'd7 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[63:56];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_8[(5'd8 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[71:64];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_9[(5'd9 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[79:72];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_10[(5'd10 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[87:80];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_11[(5'd11 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[95:88];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_12[(5'd12 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[103:96];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_13[(5'd13 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[111:104];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_14[(5'd14 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[119:112];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_15[(5'd15 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[127:120];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_16[(5'd16 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[135:128];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_17[(5'd17 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[143:136];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_18[(5'd18 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[151:144];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_19[(5'd19 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[159:152];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_20[(5'd20 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[167:160];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_21[(5'd21 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[175:168];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_22[(5'd22 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[183:176];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_23[(5'd23 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[191:184];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_24[(5'd24 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[199:192];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_25[(5'd25 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[207:200];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_26[(5'd26 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[215:208];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_27[(5'd27 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[223:216];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_28[(5'd28 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[231:224];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_29[(5'd29 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[239:232];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_30[(5'd30 < first_lane) ? second_chunk : first_chunk] <= rotated_by_1[247:240];
        end
    end

    always @(posedge clk) begin
        if (packs) begin
            window_31[read_out_pop_data_segment_placement_first[6:5]] <= rotated_by_1[255:248];
        end
    end

    assign jobs_ready = walker_jobs_ready;
    assign is_continued = (jobs_data_row_stride ==
        (jobs_data_wide ? {{10'd0, jobs_data_columns}, 2'd0} : {{10'd0, jobs_data_columns}, 2'd0}))
        & ~(|jobs_data_step);
    assign joins_strips = (jobs_data_strip_stride == {jobs_data_row_stride[28:0], 3'd0}) & ~(|jobs_data_pooling_stride);
    assign walker_rows_ready = &{segmenter_rows_ready, later_rows_push_ready};
    assign splitter_bursts_ready = &{addresses_push_ready, beats_push_ready, answers_push_ready};
    assign answers_pop_ready = m_axi_bvalid;
    assign m_axi_awid = 1'd0;
    assign m_axi_awaddr = addresses_pop_valid ? addresses_pop_data_address : 32'd0;
    assign m_axi_awlen = addresses_pop_valid ? addresses_pop_data_length : 8'd0;
    assign m_axi_awsize = 3'd5;
    assign m_axi_awburst = BURST_INCR;
    assign m_axi_awlock = 1'd0;
    assign m_axi_awcache = AXI_CACHE;
    assign m_axi_awprot = AXI_PROT;
    assign m_axi_awvalid = addresses_pop_valid;
    assign m_axi_bready = answers_pop_valid;

    always @(posedge clk) begin
        if (rst) begin
            was_error <= 1'd0;
        end else begin
            was_error <= m_axi_bvalid & m_axi_bready & m_axi_bresp[1];
        end
    end

    assign failed = was_error;

    always @(posedge clk) begin
        if (rst) begin
            answered <= 1'd0;
        end else begin
            answered <= answers_pop_valid & answers_pop_ready & answers_pop_data_ends_job;
        end
    end

    always @(posedge clk) answered_address <= answers_pop_data_address;
    assign failed_address = answered_address;
    assign read_out_pop_ready = read_out_pop_data_segment_local_only ? (may_copy & scratchpad_write_ready)
        : packer_segments_ready;
    assign taps_pop_ready = may_read & (taps_pop_data_is_padding
        | (taps_pop_data_segment_accumulator ? accumulator_read_ready : scratchpad_read_ready));
    assign may_read = (taps_pop_data_segment_local_only & ~taps_pop_data_segment_accumulator) ? read_out_idle
        : read_out_has_credit;
    assign scratchpad_read_valid = taps_pop_valid & may_read & ~taps_pop_data_is_padding
        & ~taps_pop_data_segment_accumulator;
    assign scratchpad_read_address = taps_pop_data_segment_row[10:0];
    assign accumulator_read_valid = taps_pop_valid & may_read & ~taps_pop_data_is_padding
        & taps_pop_data_segment_accumulator;
    assign accumulator_read_address = taps_pop_data_segment_row[8:0];

    always @(posedge clk) begin
        if (rst) begin
            read_answered <= 1'd0;
        end else begin
            read_answered <= taps_pop_valid & taps_pop_ready;
        end
    end

    always @(posedge clk) begin
        if (taps_pop_valid) begin
            read_tap_segment_scale <= taps_pop_data_segment_scale;
            read_tap_segment_row <= taps_pop_data_segment_row;
            read_tap_segment_destination <= taps_pop_data_segment_destination;
            read_tap_segment_columns <= taps_pop_data_segment_columns;
            read_tap_segment_slice <= taps_pop_data_segment_slice;
            read_tap_segment_repeats <= taps_pop_data_segment_repeats;
            read_tap_segment_placement_first <= taps_pop_data_segment_placement_first;
            read_tap_segment_placement_end <= taps_pop_data_segment_placement_end;
            read_tap_segment_placement_settled <= taps_pop_data_segment_placement_settled;
            read_tap_segment_pooling_image_rows <= taps_pop_data_segment_pooling_image_rows;
            read_tap_segment_pooling_image_columns <= taps_pop_data_segment_pooling_image_columns;
            read_tap_segment_pooling_size <= taps_pop_data_segment_pooling_size;
            read_tap_segment_pooling_stride <= taps_pop_data_segment_pooling_stride;
            read_tap_segment_pooling_upper_pad <= taps_pop_data_segment_pooling_upper_pad;
            read_tap_segment_pooling_left_pad <= taps_pop_data_segment_pooling_left_pad;
            read_tap_segment_step <= taps_pop_data_segment_step;
            read_tap_segment_set <= taps_pop_data_segment_set;
            read_tap_segment_accumulator <= taps_pop_data_segment_accumulator;
            read_tap_segment_wide <= taps_pop_data_segment_wide;
            read_tap_segment_accumulate <= taps_pop_data_segment_accumulate;
            read_tap_segment_relu <= taps_pop_data_segment_relu;
            read_tap_segment_local_only <= taps_pop_data_segment_local_only;
            read_tap_segment_is_silent <= taps_pop_data_segment_is_silent;
            read_tap_segment_packs <= taps_pop_data_segment_packs;
            read_tap_segment_is_partial <= taps_pop_data_segment_is_partial;
            read_tap_segment_ends_row <= taps_pop_data_segment_ends_row;
            read_tap_segment_ends_strip <= taps_pop_data_segment_ends_strip;
            read_tap_segment_ends_plane <= taps_pop_data_segment_ends_plane;
            read_tap_segment_ends_job <= taps_pop_data_segment_ends_job;
            read_tap_is_padding <= taps_pop_data_is_padding;
            read_tap_is_first <= taps_pop_data_is_first;
            read_tap_is_last <= taps_pop_data_is_last;
        end
    end

    always @(posedge clk) begin
        if (read_answered) begin
            raw <= read_tap_segment_accumulator ? accumulator_read_data : scratchpad_read_data;
        end
    end

    always @(posedge clk) begin
        if (read_answered) begin
            raw_tap_segment_scale <= read_tap_segment_scale;
            raw_tap_segment_row <= read_tap_segment_row;
            raw_tap_segment_destination <= read_tap_segment_destination;
            raw_tap_segment_columns <= read_tap_segment_columns;
            raw_tap_segment_slice <= read_tap_segment_slice;
            raw_tap_segment_repeats <= read_tap_segment_repeats;
            raw_tap_segment_placement_first <= read_tap_segment_placement_first;
            raw_tap_segment_placement_end <= read_tap_segment_placement_end;
            raw_tap_segment_placement_settled <= read_tap_segment_placement_settled;
            raw_tap_segment_pooling_image_rows <= read_tap_segment_pooling_image_rows;
            raw_tap_segment_pooling_image_columns <= read_tap_segment_pooling_image_columns;
            raw_tap_segment_pooling_size <= read_tap_segment_pooling_size;
            raw_tap_segment_pooling_stride <= read_tap_segment_pooling_stride;
            raw_tap_segment_pooling_upper_pad <= read_tap_segment_pooling_upper_pad;
            raw_tap_segment_pooling_left_pad <= read_tap_segment_pooling_left_pad;
            raw_tap_segment_step <= read_tap_segment_step;
            raw_tap_segment_set <= read_tap_segment_set;
            raw_tap_segment_accumulator <= read_tap_segment_accumulator;
            raw_tap_segment_wide <= read_tap_segment_wide;
            raw_tap_segment_accumulate <= read_tap_segment_accumulate;
            raw_tap_segment_relu <= read_tap_segment_relu;
            raw_tap_segment_local_only <= read_tap_segment_local_only;
            raw_tap_segment_is_silent <= read_tap_segment_is_silent;
            raw_tap_segment_packs <= read_tap_segment_packs;
            raw_tap_segment_is_partial <= read_tap_segment_is_partial;
            raw_tap_segment_ends_row <= read_tap_segment_ends_row;
            raw_tap_segment_ends_strip <= read_tap_segment_ends_strip;
            raw_tap_segment_ends_plane <= read_tap_segment_ends_plane;
            raw_tap_segment_ends_job <= read_tap_segment_ends_job;
            raw_tap_is_padding <= read_tap_is_padding;
            raw_tap_is_first <= read_tap_is_first;
            raw_tap_is_last <= read_tap_is_last;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            raw_valid <= 1'd0;
        end else begin
            raw_valid <= read_answered;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            readout_steps_left <= 3'd0;
        end else if (readout_enabled) begin
            readout_steps_left <= (raw_valid & (raw_tap_segment_accumulator & ~raw_tap_segment_wide)) ? 3'd3
                : (readout_steps_left - 3'd1);
        end
    end

    assign readout_enabled = (raw_valid & (raw_tap_segment_accumulator & ~raw_tap_segment_wide))
        | (|readout_steps_left);

    always @(posedge clk) begin
        if (rst) begin
            passing_valids <= 4'd0;
        end else begin
            passing_valids <= {passing_valids[2:0], raw_valid};
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            passing_tail <= 2'd0;
        end else if (raw_valid) begin
            passing_tail <= passing_tail + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            passing_head <= 2'd0;
        end else if (passing_valids[2]) begin
            passing_head <= passing_head + 2'd1;
        end
    end

    always @(posedge clk) begin
        if (passing_valids[2]) begin
            {passing_tap_is_last, passing_tap_is_first, passing_tap_is_padding, passing_tap_segment_ends_job,
                passing_tap_segment_ends_plane, passing_tap_segment_ends_strip, passing_tap_segment_ends_row,
                passing_tap_segment_is_partial, passing_tap_segment_packs, passing_tap_segment_is_silent,
                passing_tap_segment_local_only, passing_tap_segment_relu, passing_tap_segment_accumulate,
                passing_tap_segment_wide, passing_tap_segment_accumulator, passing_tap_segment_set,
                passing_tap_segment_step, passing_tap_segment_pooling_left_pad, passing_tap_segment_pooling_upper_pad,
                passing_tap_segment_pooling_stride, passing_tap_segment_pooling_size,
                passing_tap_segment_pooling_image_columns, passing_tap_segment_pooling_image_rows,
                passing_tap_segment_placement_settled, passing_tap_segment_placement_end,
                passing_tap_segment_placement_first, passing_tap_segment_repeats, passing_tap_segment_slice,
                passing_tap_segment_columns, passing_tap_segment_destination, passing_tap_segment_row,
                passing_tap_segment_scale, passing_value} <= passing_tags[passing_head];
        end
    end

    assign passed = rectifier_y;
    assign value = (passing_tap_segment_accumulator & ~passing_tap_segment_wide) ? readout_y : passed;
    assign packer_segments_valid = read_out_pop_valid & ~read_out_pop_data_segment_local_only;
    assign packs = packer_segments_valid & packer_segments_ready;
    assign bytes = packs ? (read_out_pop_data_segment_placement_end - read_out_pop_data_segment_placement_first)
        : 12'd0;
    assign unrotated = read_out_pop_data_value;
    assign rotated_by_16 = read_out_pop_data_segment_placement_first[4] ? {unrotated[127:0], unrotated[255:128]}
        : unrotated;
    assign rotated_by_8 = read_out_pop_data_segment_placement_first[3] ? {rotated_by_16[191:0], rotated_by_16[255:192]}
        : rotated_by_16;
    assign rotated_by_4 = read_out_pop_data_segment_placement_first[2] ? {rotated_by_8[223:0], rotated_by_8[255:224]}
        : rotated_by_8;
    assign rotated_by_2 = read_out_pop_data_segment_placement_first[1] ? {rotated_by_4[239:0], rotated_by_4[255:240]}
        : rotated_by_4;
    assign rotated_by_1 = read_out_pop_data_segment_placement_first[0] ? {rotated_by_2[247:0], rotated_by_2[255:248]}
        : rotated_by_2;
    assign first_chunk = read_out_pop_data_segment_placement_first[6:5];
    assign first_lane = read_out_pop_data_segment_placement_first[4:0];
    assign second_chunk = first_chunk + 2'd1;
    assign strobe = ~(~32'd1 << packer_last_byte) & ~(~(~32'd0 << packer_first_byte));
    assign beat = {window_31[packer_beat_position[6:5]], window_30[packer_beat_position[6:5]],
        window_29[packer_beat_position[6:5]], window_28[packer_beat_position[6:5]],
        window_27[packer_beat_position[6:5]], window_26[packer_beat_position[6:5]],
        window_25[packer_beat_position[6:5]], window_24[packer_beat_position[6:5]],
        window_23[packer_beat_position[6:5]], window_22[packer_beat_position[6:5]],
        window_21[packer_beat_position[6:5]], window_20[packer_beat_position[6:5]],
        window_19[packer_beat_position[6:5]], window_18[packer_beat_position[6:5]],
        window_17[packer_beat_position[6:5]], window_16[packer_beat_position[6:5]],
        window_15[packer_beat_position[6:5]], window_14[packer_beat_position[6:5]],
        window_13[packer_beat_position[6:5]], window_12[packer_beat_position[6:5]],
        window_11[packer_beat_position[6:5]], window_10[packer_beat_position[6:5]], window_9[packer_beat_position[6:5]],
        window_8[packer_beat_position[6:5]], window_7[packer_beat_position[6:5]], window_6[packer_beat_position[6:5]],
        window_5[packer_beat_position[6:5]], window_4[packer_beat_position[6:5]], window_3[packer_beat_position[6:5]],
        window_2[packer_beat_position[6:5]], window_1[packer_beat_position[6:5]], window_0[packer_beat_position[6:5]]};

    always @(posedge clk) begin
        if (rst) begin
            wdata <= 256'd0;
        end else if (packer_sends) begin
            wdata <= {strobe[31] ? beat[255:248] : 8'd0, strobe[30] ? beat[247:240] : 8'd0, strobe[29] ? beat[239:232]
                : 8'd0, strobe[28] ? beat[231:224] : 8'd0, strobe[27] ? beat[223:216] : 8'd0, strobe[26] ? beat[215:208]
                : 8'd0, strobe[25] ? beat[207:200] : 8'd0, strobe[24] ? beat[199:192] : 8'd0, strobe[23] ? beat[191:184]
                : 8'd0, strobe[22] ? beat[183:176] : 8'd0, strobe[21] ? beat[175:168] : 8'd0, strobe[20] ? beat[167:160]
                : 8'd0, strobe[19] ? beat[159:152] : 8'd0, strobe[18] ? beat[151:144] : 8'd0, strobe[17] ? beat[143:136]
                : 8'd0, strobe[16] ? beat[135:128] : 8'd0, strobe[15] ? beat[127:120] : 8'd0, strobe[14] ? beat[119:112]
                : 8'd0, strobe[13] ? beat[111:104] : 8'd0, strobe[12] ? beat[103:96] : 8'd0, strobe[11] ? beat[95:88]
                : 8'd0, strobe[10] ? beat[87:80] : 8'd0, strobe[9] ? beat[79:72] : 8'd0, strobe[8] ? beat[71:64] : 8'd0,
                strobe[7] ? beat[63:56] : 8'd0, strobe[6] ? beat[55:48] : 8'd0, strobe[5] ? beat[47:40] : 8'd0,
                strobe[4] ? beat[39:32] : 8'd0, strobe[3] ? beat[31:24] : 8'd0, strobe[2] ? beat[23:16] : 8'd0,
                strobe[1] ? beat[15:8] : 8'd0, strobe[0] ? beat[7:0] : 8'd0};
        end
    end

    assign m_axi_wdata = wdata;

    always @(posedge clk) begin
        if (rst) begin
            wstrb <= 32'd0;
        end else if (packer_sends) begin
            wstrb <= strobe;
        end
    end

    assign m_axi_wstrb = wstrb;
    assign m_axi_wlast = packer_beat_last;
    assign m_axi_wvalid = packer_beat_valid;

    always @(posedge clk) begin
        if (rst) begin
            unanswered <= 3'd0;
        end else if ((packs & read_out_pop_data_segment_ends_job) ^ answered) begin
            unanswered <= unanswered + ((packs & read_out_pop_data_segment_ends_job) ? 3'd1 : ~3'd0);
        end
    end

    assign may_copy = read_out_pop_data_segment_local_only & ~(read_out_pop_data_segment_ends_job & (|unanswered));
    assign scratchpad_write_valid = read_out_pop_valid & may_copy;
    assign scratchpad_write_address = read_out_pop_data_segment_destination[10:0];
    assign scratchpad_write_strobe = ~(~8'd0 << read_out_pop_data_segment_columns);
    assign scratchpad_write_data = read_out_pop_data_value;

    always @(posedge clk) begin
        if (rst) begin
            copied <= 1'd0;
        end else begin
            copied <= read_out_pop_valid & may_copy & scratchpad_write_ready & read_out_pop_data_segment_ends_job;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            last_row_left <= 1'd0;
        end else begin
            last_row_left <= read_out_pop_valid & read_out_pop_ready & read_out_pop_data_segment_ends_job;
        end
    end

    assign frees = last_row_left;
    assign done = answered | copied;

    wire unused = &{1'b0, jobs_data_joins_strips, jobs_data_is_continued, later_rows_occupied,
        addresses_pop_data_ends_job, addresses_pop_data_last_byte, addresses_pop_data_first_byte, addresses_occupied,
        beats_occupied, answers_pop_data_last_byte, answers_pop_data_first_byte, answers_pop_data_length,
        answers_occupied, m_axi_bid, m_axi_bresp[0], read_out_pop_data_segment_row, read_out_pop_data_segment_scale,
        read_out_pop_data_segment_destination[19:11], read_out_pop_data_segment_repeats,
        read_out_pop_data_segment_slice, read_out_pop_data_segment_relu, read_out_pop_data_segment_accumulate,
        read_out_pop_data_segment_wide, read_out_pop_data_segment_accumulator, read_out_pop_data_segment_set,
        read_out_pop_data_segment_step, read_out_pop_data_segment_pooling_left_pad,
        read_out_pop_data_segment_pooling_upper_pad, read_out_pop_data_segment_pooling_stride,
        read_out_pop_data_segment_pooling_size, read_out_pop_data_segment_pooling_image_columns,
        read_out_pop_data_segment_pooling_image_rows, read_out_pop_data_segment_ends_plane,
        read_out_pop_data_segment_ends_strip, read_out_pop_data_segment_ends_row, read_out_pop_data_segment_is_partial,
        read_out_pop_data_segment_packs, read_out_pop_data_segment_is_silent, read_out_is_half_taken, taps_occupied,
        passing_tap_is_last, passing_tap_is_first, passing_tap_is_padding, packer_beat_position[4:0],
        packer_beat_position[11:7]};

    warpmesh_row_walker walker (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(walker_jobs_ready),
        .jobs_data_address(jobs_data_address),
        .jobs_data_row_stride(jobs_data_row_stride),
        .jobs_data_strip_stride(jobs_data_strip_stride),
        .jobs_data_scale(jobs_data_scale),
        .jobs_data_strips(jobs_data_strips),
        .jobs_data_block_step(jobs_data_block_step),
        .jobs_data_repeats(jobs_data_repeats),
        .jobs_data_row(jobs_data_row),
        .jobs_data_columns(jobs_data_columns),
        .jobs_data_strip_rows(jobs_data_strip_rows),
        .jobs_data_last_strip_rows(jobs_data_last_strip_rows),
        .jobs_data_pooling_image_rows(jobs_data_pooling_image_rows),
        .jobs_data_pooling_image_columns(jobs_data_pooling_image_columns),
        .jobs_data_pooling_size(jobs_data_pooling_size),
        .jobs_data_pooling_stride(jobs_data_pooling_stride),
        .jobs_data_pooling_upper_pad(jobs_data_pooling_upper_pad),
        .jobs_data_pooling_left_pad(jobs_data_pooling_left_pad),
        .jobs_data_step(jobs_data_step),
        .jobs_data_set(jobs_data_set),
        .jobs_data_accumulator(jobs_data_accumulator),
        .jobs_data_wide(jobs_data_wide),
        .jobs_data_accumulate(jobs_data_accumulate),
        .jobs_data_relu(jobs_data_relu),
        .jobs_data_local_only(jobs_data_local_only),
        .jobs_data_is_silent(jobs_data_is_silent),
        .jobs_data_packs(jobs_data_packs),
        .jobs_data_is_continued(is_continued),
        .jobs_data_joins_strips(joins_strips),
        .jobs_data_ends_strip(jobs_data_ends_strip),
        .jobs_data_ends_plane(jobs_data_ends_plane),
        .jobs_data_ends_job(jobs_data_ends_job),
        .rows_valid(walker_rows_valid),
        .rows_ready(walker_rows_ready),
        .rows_data_address(walker_rows_data_address),
        .rows_data_row_stride(walker_rows_data_row_stride),
        .rows_data_strip_stride(walker_rows_data_strip_stride),
        .rows_data_scale(walker_rows_data_scale),
        .rows_data_strips(walker_rows_data_strips),
        .rows_data_block_step(walker_rows_data_block_step),
        .rows_data_repeats(walker_rows_data_repeats),
        .rows_data_row(walker_rows_data_row),
        .rows_data_columns(walker_rows_data_columns),
        .rows_data_strip_rows(walker_rows_data_strip_rows),
        .rows_data_last_strip_rows(walker_rows_data_last_strip_rows),
        .rows_data_pooling_image_rows(walker_rows_data_pooling_image_rows),
        .rows_data_pooling_image_columns(walker_rows_data_pooling_image_columns),
        .rows_data_pooling_size(walker_rows_data_pooling_size),
        .rows_data_pooling_stride(walker_rows_data_pooling_stride),
        .rows_data_pooling_upper_pad(walker_rows_data_pooling_upper_pad),
        .rows_data_pooling_left_pad(walker_rows_data_pooling_left_pad),
        .rows_data_step(walker_rows_data_step),
        .rows_data_set(walker_rows_data_set),
        .rows_data_accumulator(walker_rows_data_accumulator),
        .rows_data_wide(walker_rows_data_wide),
        .rows_data_accumulate(walker_rows_data_accumulate),
        .rows_data_relu(walker_rows_data_relu),
        .rows_data_local_only(walker_rows_data_local_only),
        .rows_data_is_silent(walker_rows_data_is_silent),
        .rows_data_packs(walker_rows_data_packs),
        .rows_data_is_continued(walker_rows_data_is_continued),
        .rows_data_joins_strips(walker_rows_data_joins_strips),
        .rows_data_ends_strip(walker_rows_data_ends_strip),
        .rows_data_ends_plane(walker_rows_data_ends_plane),
        .rows_data_ends_job(walker_rows_data_ends_job)
    );

    warpmesh_burst_splitter splitter (
        .clk(clk),
        .rst(rst),
        .rows_valid(later_rows_pop_valid),
        .rows_ready(splitter_rows_ready),
        .rows_data_address(later_rows_pop_data_address),
        .rows_data_row_stride(32'd0),
        .rows_data_strip_stride(32'd0),
        .rows_data_scale(32'd0),
        .rows_data_strips(16'd0),
        .rows_data_block_step(16'd0),
        .rows_data_repeats(16'd0),
        .rows_data_row(20'd0),
        .rows_data_columns({8'd0, later_rows_pop_data_columns}),
        .rows_data_strip_rows(8'd0),
        .rows_data_last_strip_rows(8'd0),
        .rows_data_pooling_image_rows(8'd0),
        .rows_data_pooling_image_columns(8'd0),
        .rows_data_pooling_size(2'd0),
        .rows_data_pooling_stride(2'd0),
        .rows_data_pooling_upper_pad(2'd0),
        .rows_data_pooling_left_pad(2'd0),
        .rows_data_step(3'd0),
        .rows_data_set(2'd0),
        .rows_data_accumulator(1'd0),
        .rows_data_wide(later_rows_pop_data_wide),
        .rows_data_accumulate(1'd0),
        .rows_data_relu(1'd0),
        .rows_data_local_only(later_rows_pop_data_local_only),
        .rows_data_is_silent(1'd0),
        .rows_data_packs(1'd0),
        .rows_data_is_continued(later_rows_pop_data_is_continued),
        .rows_data_joins_strips(1'd0),
        .rows_data_ends_strip(1'd0),
        .rows_data_ends_plane(1'd0),
        .rows_data_ends_job(later_rows_pop_data_ends_job),
        .bursts_valid(splitter_bursts_valid),
        .bursts_ready(splitter_bursts_ready),
        .bursts_data_address(splitter_bursts_data_address),
        .bursts_data_length(splitter_bursts_data_length),
        .bursts_data_first_byte(splitter_bursts_data_first_byte),
        .bursts_data_last_byte(splitter_bursts_data_last_byte),
        .bursts_data_ends_job(splitter_bursts_data_ends_job)
    );

    warpmesh_segmenter segmenter (
        .clk(clk),
        .rst(rst),
        .rows_valid(walker_rows_valid & walker_rows_ready),
        .rows_ready(segmenter_rows_ready),
        .rows_data_address(walker_rows_data_address),
        .rows_data_row_stride(walker_rows_data_row_stride),
        .rows_data_strip_stride(walker_rows_data_strip_stride),
        .rows_data_scale(walker_rows_data_scale),
        .rows_data_strips(walker_rows_data_strips),
        .rows_data_block_step(walker_rows_data_block_step),
        .rows_data_repeats(walker_rows_data_repeats),
        .rows_data_row(walker_rows_data_row),
        .rows_data_columns(walker_rows_data_columns),
        .rows_data_strip_rows(walker_rows_data_strip_rows),
        .rows_data_last_strip_rows(walker_rows_data_last_strip_rows),
        .rows_data_pooling_image_rows(walker_rows_data_pooling_image_rows),
        .rows_data_pooling_image_columns(walker_rows_data_pooling_image_columns),
        .rows_data_pooling_size(walker_rows_data_pooling_size),
        .rows_data_pooling_stride(walker_rows_data_pooling_stride),
        .rows_data_pooling_upper_pad(walker_rows_data_pooling_upper_pad),
        .rows_data_pooling_left_pad(walker_rows_data_pooling_left_pad),
        .rows_data_step(walker_rows_data_step),
        .rows_data_set(walker_rows_data_set),
        .rows_data_accumulator(walker_rows_data_accumulator),
        .rows_data_wide(walker_rows_data_wide),
        .rows_data_accumulate(walker_rows_data_accumulate),
        .rows_data_relu(walker_rows_data_relu),
        .rows_data_local_only(walker_rows_data_local_only),
        .rows_data_is_silent(walker_rows_data_is_silent),
        .rows_data_packs(walker_rows_data_packs),
        .rows_data_is_continued(walker_rows_data_is_continued),
        .rows_data_joins_strips(walker_rows_data_joins_strips),
        .rows_data_ends_strip(walker_rows_data_ends_strip),
        .rows_data_ends_plane(walker_rows_data_ends_plane),
        .rows_data_ends_job(walker_rows_data_ends_job),
        .first_cut_columns({4'd0, (|walker_rows_data_columns[19:3]) ? 4'd8 : {1'd0, walker_rows_data_columns[2:0]}}),
        .first_cut_is_last(~(|walker_rows_data_columns[19:3]) | (walker_rows_data_columns == 20'd8)),
        .later_columns(segmenter_later_columns),
        .later_cut_columns({4'd0, (|segmenter_later_columns[19:3]) ? 4'd8 : {1'd0, segmenter_later_columns[2:0]}}),
        .later_cut_is_last(~(|segmenter_later_columns[19:3]) | (segmenter_later_columns == 20'd8)),
        .segments_valid(segmenter_segments_valid),
        .segments_ready(taps_push_ready),
        .segments_data_scale(segmenter_segments_data_scale),
        .segments_data_row(segmenter_segments_data_row),
        .segments_data_destination(segmenter_segments_data_destination),
        .segments_data_columns(segmenter_segments_data_columns),
        .segments_data_slice(segmenter_segments_data_slice),
        .segments_data_repeats(segmenter_segments_data_repeats),
        .segments_data_placement_first(segmenter_segments_data_placement_first),
        .segments_data_placement_end(segmenter_segments_data_placement_end),
        .segments_data_placement_settled(segmenter_segments_data_placement_settled),
        .segments_data_pooling_image_rows(segmenter_segments_data_pooling_image_rows),
        .segments_data_pooling_image_columns(segmenter_segments_data_pooling_image_columns),
        .segments_data_pooling_size(segmenter_segments_data_pooling_size),
        .segments_data_pooling_stride(segmenter_segments_data_pooling_stride),
        .segments_data_pooling_upper_pad(segmenter_segments_data_pooling_upper_pad),
        .segments_data_pooling_left_pad(segmenter_segments_data_pooling_left_pad),
        .segments_data_step(segmenter_segments_data_step),
        .segments_data_set(segmenter_segments_data_set),
        .segments_data_accumulator(segmenter_segments_data_accumulator),
        .segments_data_wide(segmenter_segments_data_wide),
        .segments_data_accumulate(segmenter_segments_data_accumulate),
        .segments_data_relu(segmenter_segments_data_relu),
        .segments_data_local_only(segmenter_segments_data_local_only),
        .segments_data_is_silent(segmenter_segments_data_is_silent),
        .segments_data_packs(segmenter_segments_data_packs),
        .segments_data_is_partial(segmenter_segments_data_is_partial),
        .segments_data_ends_row(segmenter_segments_data_ends_row),
        .segments_data_ends_strip(segmenter_segments_data_ends_strip),
        .segments_data_ends_plane(segmenter_segments_data_ends_plane),
        .segments_data_ends_job(segmenter_segments_data_ends_job)
    );

    warpmesh_row_queue_2 later_rows (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_rows_valid & walker_rows_ready),
        .push_ready(later_rows_push_ready),
        .push_data_address(walker_rows_data_address),
        .push_data_columns(walker_rows_data_columns[11:0]),
        .push_data_wide(walker_rows_data_wide),
        .push_data_local_only(walker_rows_data_local_only),
        .push_data_is_continued(walker_rows_data_is_continued),
        .push_data_ends_job(walker_rows_data_ends_job),
        .pop_valid(later_rows_pop_valid),
        .pop_ready(splitter_rows_ready),
        .pop_data_address(later_rows_pop_data_address),
        .pop_data_columns(later_rows_pop_data_columns),
        .pop_data_wide(later_rows_pop_data_wide),
        .pop_data_local_only(later_rows_pop_data_local_only),
        .pop_data_is_continued(later_rows_pop_data_is_continued),
        .pop_data_ends_job(later_rows_pop_data_ends_job),
        .occupied(later_rows_occupied)
    );

    warpmesh_burst_queue addresses (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(addresses_push_ready),
        .push_data_address(splitter_bursts_data_address),
        .push_data_length(splitter_bursts_data_length),
        .push_data_first_byte(splitter_bursts_data_first_byte),
        .push_data_last_byte(splitter_bursts_data_last_byte),
        .push_data_ends_job(splitter_bursts_data_ends_job),
        .pop_valid(addresses_pop_valid),
        .pop_ready(m_axi_awready),
        .pop_data_address(addresses_pop_data_address),
        .pop_data_length(addresses_pop_data_length),
        .pop_data_first_byte(addresses_pop_data_first_byte),
        .pop_data_last_byte(addresses_pop_data_last_byte),
        .pop_data_ends_job(addresses_pop_data_ends_job),
        .occupied(addresses_occupied)
    );

    warpmesh_burst_queue beats (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(beats_push_ready),
        .push_data_address(splitter_bursts_data_address),
        .push_data_length(splitter_bursts_data_length),
        .push_data_first_byte(splitter_bursts_data_first_byte),
        .push_data_last_byte(splitter_bursts_data_last_byte),
        .push_data_ends_job(splitter_bursts_data_ends_job),
        .pop_valid(beats_pop_valid),
        .pop_ready(packer_bursts_ready),
        .pop_data_address(beats_pop_data_address),
        .pop_data_length(beats_pop_data_length),
        .pop_data_first_byte(beats_pop_data_first_byte),
        .pop_data_last_byte(beats_pop_data_last_byte),
        .pop_data_ends_job(beats_pop_data_ends_job),
        .occupied(beats_occupied)
    );

    warpmesh_burst_queue_2 answers (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(answers_push_ready),
        .push_data_address(splitter_bursts_data_address),
        .push_data_length(splitter_bursts_data_length),
        .push_data_first_byte(splitter_bursts_data_first_byte),
        .push_data_last_byte(splitter_bursts_data_last_byte),
        .push_data_ends_job(splitter_bursts_data_ends_job),
        .pop_valid(answers_pop_valid),
        .pop_ready(answers_pop_ready),
        .pop_data_address(answers_pop_data_address),
        .pop_data_length(answers_pop_data_length),
        .pop_data_first_byte(answers_pop_data_first_byte),
        .pop_data_last_byte(answers_pop_data_last_byte),
        .pop_data_ends_job(answers_pop_data_ends_job),
        .occupied(answers_occupied)
    );

    warpmesh_credit_fifo read_out (
        .clk(clk),
        .rst(rst),
        .reserve(taps_pop_valid & taps_pop_ready & taps_pop_data_is_last),
        .push_valid(passing_valids[3]),
        .push_data_value(value),
        .push_data_segment_scale(passing_tap_segment_scale),
        .push_data_segment_row(passing_tap_segment_row),
        .push_data_segment_destination(passing_tap_segment_destination),
        .push_data_segment_columns(passing_tap_segment_columns),
        .push_data_segment_slice(passing_tap_segment_slice),
        .push_data_segment_repeats(passing_tap_segment_repeats),
        .push_data_segment_placement_first(passing_tap_segment_placement_first),
        .push_data_segment_placement_end(passing_tap_segment_placement_end),
        .push_data_segment_placement_settled(passing_tap_segment_placement_settled),
        .push_data_segment_pooling_image_rows(passing_tap_segment_pooling_image_rows),
        .push_data_segment_pooling_image_columns(passing_tap_segment_pooling_image_columns),
        .push_data_segment_pooling_size(passing_tap_segment_pooling_size),
        .push_data_segment_pooling_stride(passing_tap_segment_pooling_stride),
        .push_data_segment_pooling_upper_pad(passing_tap_segment_pooling_upper_pad),
        .push_data_segment_pooling_left_pad(passing_tap_segment_pooling_left_pad),
        .push_data_segment_step(passing_tap_segment_step),
        .push_data_segment_set(passing_tap_segment_set),
        .push_data_segment_accumulator(passing_tap_segment_accumulator),
        .push_data_segment_wide(passing_tap_segment_wide),
        .push_data_segment_accumulate(passing_tap_segment_accumulate),
        .push_data_segment_relu(passing_tap_segment_relu),
        .push_data_segment_local_only(passing_tap_segment_local_only),
        .push_data_segment_is_silent(passing_tap_segment_is_silent),
        .push_data_segment_packs(passing_tap_segment_packs),
        .push_data_segment_is_partial(passing_tap_segment_is_partial),
        .push_data_segment_ends_row(passing_tap_segment_ends_row),
        .push_data_segment_ends_strip(passing_tap_segment_ends_strip),
        .push_data_segment_ends_plane(passing_tap_segment_ends_plane),
        .push_data_segment_ends_job(passing_tap_segment_ends_job),
        .pop_valid(read_out_pop_valid),
        .pop_ready(read_out_pop_ready),
        .pop_data_value(read_out_pop_data_value),
        .pop_data_segment_scale(read_out_pop_data_segment_scale),
        .pop_data_segment_row(read_out_pop_data_segment_row),
        .pop_data_segment_destination(read_out_pop_data_segment_destination),
        .pop_data_segment_columns(read_out_pop_data_segment_columns),
        .pop_data_segment_slice(read_out_pop_data_segment_slice),
        .pop_data_segment_repeats(read_out_pop_data_segment_repeats),
        .pop_data_segment_placement_first(read_out_pop_data_segment_placement_first),
        .pop_data_segment_placement_end(read_out_pop_data_segment_placement_end),
        .pop_data_segment_placement_settled(read_out_pop_data_segment_placement_settled),
        .pop_data_segment_pooling_image_rows(read_out_pop_data_segment_pooling_image_rows),
        .pop_data_segment_pooling_image_columns(read_out_pop_data_segment_pooling_image_columns),
        .pop_data_segment_pooling_size(read_out_pop_data_segment_pooling_size),
        .pop_data_segment_pooling_stride(read_out_pop_data_segment_pooling_stride),
        .pop_data_segment_pooling_upper_pad(read_out_pop_data_segment_pooling_upper_pad),
        .pop_data_segment_pooling_left_pad(read_out_pop_data_segment_pooling_left_pad),
        .pop_data_segment_step(read_out_pop_data_segment_step),
        .pop_data_segment_set(read_out_pop_data_segment_set),
        .pop_data_segment_accumulator(read_out_pop_data_segment_accumulator),
        .pop_data_segment_wide(read_out_pop_data_segment_wide),
        .pop_data_segment_accumulate(read_out_pop_data_segment_accumulate),
        .pop_data_segment_relu(read_out_pop_data_segment_relu),
        .pop_data_segment_local_only(read_out_pop_data_segment_local_only),
        .pop_data_segment_is_silent(read_out_pop_data_segment_is_silent),
        .pop_data_segment_packs(read_out_pop_data_segment_packs),
        .pop_data_segment_is_partial(read_out_pop_data_segment_is_partial),
        .pop_data_segment_ends_row(read_out_pop_data_segment_ends_row),
        .pop_data_segment_ends_strip(read_out_pop_data_segment_ends_strip),
        .pop_data_segment_ends_plane(read_out_pop_data_segment_ends_plane),
        .pop_data_segment_ends_job(read_out_pop_data_segment_ends_job),
        .has_credit(read_out_has_credit),
        .idle(read_out_idle),
        .is_half_taken(read_out_is_half_taken)
    );

    warpmesh_tap_queue taps (
        .clk(clk),
        .rst(rst),
        .push_valid(segmenter_segments_valid),
        .push_ready(taps_push_ready),
        .push_data_segment_scale(segmenter_segments_data_scale),
        .push_data_segment_row(segmenter_segments_data_row),
        .push_data_segment_destination(segmenter_segments_data_destination),
        .push_data_segment_columns(segmenter_segments_data_columns),
        .push_data_segment_slice(segmenter_segments_data_slice),
        .push_data_segment_repeats(segmenter_segments_data_repeats),
        .push_data_segment_placement_first(segmenter_segments_data_placement_first),
        .push_data_segment_placement_end(segmenter_segments_data_placement_end),
        .push_data_segment_placement_settled(segmenter_segments_data_placement_settled),
        .push_data_segment_pooling_image_rows(segmenter_segments_data_pooling_image_rows),
        .push_data_segment_pooling_image_columns(segmenter_segments_data_pooling_image_columns),
        .push_data_segment_pooling_size(segmenter_segments_data_pooling_size),
        .push_data_segment_pooling_stride(segmenter_segments_data_pooling_stride),
        .push_data_segment_pooling_upper_pad(segmenter_segments_data_pooling_upper_pad),
        .push_data_segment_pooling_left_pad(segmenter_segments_data_pooling_left_pad),
        .push_data_segment_step(segmenter_segments_data_step),
        .push_data_segment_set(segmenter_segments_data_set),
        .push_data_segment_accumulator(segmenter_segments_data_accumulator),
        .push_data_segment_wide(segmenter_segments_data_wide),
        .push_data_segment_accumulate(segmenter_segments_data_accumulate),
        .push_data_segment_relu(segmenter_segments_data_relu),
        .push_data_segment_local_only(segmenter_segments_data_local_only),
        .push_data_segment_is_silent(segmenter_segments_data_is_silent),
        .push_data_segment_packs(segmenter_segments_data_packs),
        .push_data_segment_is_partial(segmenter_segments_data_is_partial),
        .push_data_segment_ends_row(segmenter_segments_data_ends_row),
        .push_data_segment_ends_strip(segmenter_segments_data_ends_strip),
        .push_data_segment_ends_plane(segmenter_segments_data_ends_plane),
        .push_data_segment_ends_job(segmenter_segments_data_ends_job),
        .push_data_is_padding(1'd0),
        .push_data_is_first(1'd1),
        .push_data_is_last(1'd1),
        .pop_valid(taps_pop_valid),
        .pop_ready(taps_pop_ready),
        .pop_data_segment_scale(taps_pop_data_segment_scale),
        .pop_data_segment_row(taps_pop_data_segment_row),
        .pop_data_segment_destination(taps_pop_data_segment_destination),
        .pop_data_segment_columns(taps_pop_data_segment_columns),
        .pop_data_segment_slice(taps_pop_data_segment_slice),
        .pop_data_segment_repeats(taps_pop_data_segment_repeats),
        .pop_data_segment_placement_first(taps_pop_data_segment_placement_first),
        .pop_data_segment_placement_end(taps_pop_data_segment_placement_end),
        .pop_data_segment_placement_settled(taps_pop_data_segment_placement_settled),
        .pop_data_segment_pooling_image_rows(taps_pop_data_segment_pooling_image_rows),
        .pop_data_segment_pooling_image_columns(taps_pop_data_segment_pooling_image_columns),
        .pop_data_segment_pooling_size(taps_pop_data_segment_pooling_size),
        .pop_data_segment_pooling_stride(taps_pop_data_segment_pooling_stride),
        .pop_data_segment_pooling_upper_pad(taps_pop_data_segment_pooling_upper_pad),
        .pop_data_segment_pooling_left_pad(taps_pop_data_segment_pooling_left_pad),
        .pop_data_segment_step(taps_pop_data_segment_step),
        .pop_data_segment_set(taps_pop_data_segment_set),
        .pop_data_segment_accumulator(taps_pop_data_segment_accumulator),
        .pop_data_segment_wide(taps_pop_data_segment_wide),
        .pop_data_segment_accumulate(taps_pop_data_segment_accumulate),
        .pop_data_segment_relu(taps_pop_data_segment_relu),
        .pop_data_segment_local_only(taps_pop_data_segment_local_only),
        .pop_data_segment_is_silent(taps_pop_data_segment_is_silent),
        .pop_data_segment_packs(taps_pop_data_segment_packs),
        .pop_data_segment_is_partial(taps_pop_data_segment_is_partial),
        .pop_data_segment_ends_row(taps_pop_data_segment_ends_row),
        .pop_data_segment_ends_strip(taps_pop_data_segment_ends_strip),
        .pop_data_segment_ends_plane(taps_pop_data_segment_ends_plane),
        .pop_data_segment_ends_job(taps_pop_data_segment_ends_job),
        .pop_data_is_padding(taps_pop_data_is_padding),
        .pop_data_is_first(taps_pop_data_is_first),
        .pop_data_is_last(taps_pop_data_is_last),
        .occupied(taps_occupied)
    );

    warpmesh_readout readout (
        .clk(clk),
        .enable(readout_enabled),
        .x(raw),
        .relu(raw_tap_segment_relu),
        .scale(raw_tap_segment_scale),
        .y(readout_y)
    );

    warpmesh_narrow rectifier (
        .x(passing_value),
        .relu(passing_tap_segment_accumulator & passing_tap_segment_relu),
        .y(rectifier_y)
    );

    warpmesh_packer packer (
        .clk(clk),
        .rst(rst),
        .segments_valid(packer_segments_valid),
        .segments_ready(packer_segments_ready),
        .segments_data_first(read_out_pop_data_segment_placement_first),
        .segments_data_end(read_out_pop_data_segment_placement_end),
        .segments_data_settled(read_out_pop_data_segment_placement_settled),
        .bursts_valid(beats_pop_valid),
        .bursts_ready(packer_bursts_ready),
        .bursts_data_address(beats_pop_data_address),
        .bursts_data_length(beats_pop_data_length),
        .bursts_data_first_byte(beats_pop_data_first_byte),
        .bursts_data_last_byte(beats_pop_data_last_byte),
        .bursts_data_ends_job(beats_pop_data_ends_job),
        .sends(packer_sends),
        .beat_position(packer_beat_position),
        .first_byte(packer_first_byte),
        .last_byte(packer_last_byte),
        .beat_valid(packer_beat_valid),
        .beat_ready(m_axi_wready),
        .beat_last(packer_beat_last)
    );
endmodule

// Serves, in each cycle and for each bank, the first reader and the first writer that want it. A read of a word that
// is being written gives the old value. A read takes one cycle, and a port that loses is not `ready`.
//
// Neighbouring ports of one width share the logic that picks or places a part in each bank, so only their own width
// has to be routed between the banks.
module warpmesh_scratchpad_banks (
    input  wire clk,
    input  wire read_d_valid,
    output wire read_d_ready,
    input  wire [10:0] read_d_address,
    output wire [255:0] read_d_data,
    input  wire read_a_valid,
    output wire read_a_ready,
    input  wire [10:0] read_a_address,
    output wire [255:0] read_a_data,
    input  wire read_b_valid,
    output wire read_b_ready,
    input  wire [10:0] read_b_address,
    output wire [255:0] read_b_data,
    input  wire read_store_valid,
    output wire read_store_ready,
    input  wire [10:0] read_store_address,
    output wire [255:0] read_store_data,
    input  wire read_cores_valid,
    output wire read_cores_ready,
    input  wire [10:0] read_cores_address,
    output wire [255:0] read_cores_data,
    input  wire write_execute_valid,
    output wire write_execute_ready,
    input  wire [10:0] write_execute_address,
    input  wire [31:0] write_execute_strobe,
    input  wire [255:0] write_execute_data,
    input  wire write_load_valid,
    output wire write_load_ready,
    input  wire [10:0] write_load_address,
    input  wire [31:0] write_load_strobe,
    input  wire [255:0] write_load_data,
    input  wire write_store_valid,
    output wire write_store_ready,
    input  wire [10:0] write_store_address,
    input  wire [31:0] write_store_strobe,
    input  wire [255:0] write_store_data,
    input  wire write_cores_valid,
    output wire write_cores_ready,
    input  wire [10:0] write_cores_address,
    input  wire [31:0] write_cores_strobe,
    input  wire [255:0] write_cores_data
);
    wire [1:0] read_d_bank;
    wire [1:0] read_a_bank;
    wire [1:0] read_b_bank;
    wire [1:0] read_store_bank;
    wire [1:0] read_cores_bank;
    wire [1:0] write_execute_bank;
    wire [1:0] write_load_bank;
    wire [1:0] write_store_bank;
    wire [1:0] write_cores_bank;
    wire [4:0] bank0_read_wanted;
    wire [8:0] bank0_read_index;
    reg  [255:0] bank0_output;
    wire [3:0] bank0_write_wanted;
    wire [8:0] bank0_write_index;
    wire [255:0] bank0_write_data;
    wire [31:0] bank0_write_strobe;
    wire [4:0] bank1_read_wanted;
    wire [8:0] bank1_read_index;
    reg  [255:0] bank1_output;
    wire [3:0] bank1_write_wanted;
    wire [8:0] bank1_write_index;
    wire [255:0] bank1_write_data;
    wire [31:0] bank1_write_strobe;
    wire [4:0] bank2_read_wanted;
    wire [8:0] bank2_read_index;
    reg  [255:0] bank2_output;
    wire [3:0] bank2_write_wanted;
    wire [8:0] bank2_write_index;
    wire [255:0] bank2_write_data;
    wire [31:0] bank2_write_strobe;
    wire [4:0] bank3_read_wanted;
    wire [8:0] bank3_read_index;
    reg  [255:0] bank3_output;
    wire [3:0] bank3_write_wanted;
    wire [8:0] bank3_write_index;
    wire [255:0] bank3_write_data;
    wire [31:0] bank3_write_strobe;
    reg  [1:0] read_d_answering_bank;
    reg  [1:0] read_a_answering_bank;
    reg  [1:0] read_b_answering_bank;
    reg  [1:0] read_store_answering_bank;
    reg  [1:0] read_cores_answering_bank;
    reg  [255:0] bank0_words [0:511];
    reg  [255:0] bank1_words [0:511];
    reg  [255:0] bank2_words [0:511];
    reg  [255:0] bank3_words [0:511];

    always @(posedge clk) begin
        if (|{bank0_write_wanted[0], bank0_write_wanted[1], bank0_write_wanted[2], bank0_write_wanted[3]}) begin
            if (bank0_write_strobe[0]) begin
                bank0_words[bank0_write_index][0 +: 8] <= bank0_write_data[7:0];
            end
            if (bank0_write_strobe[1]) begin
                bank0_words[bank0_write_index][8 +: 8] <= bank0_write_data[15:8];
            end
            if (bank0_write_strobe[2]) begin
                bank0_words[bank0_write_index][16 +: 8] <= bank0_write_data[23:16];
            end
            if (bank0_write_strobe[3]) begin
                bank0_words[bank0_write_index][24 +: 8] <= bank0_write_data[31:24];
            end
            if (bank0_write_strobe[4]) begin
                bank0_words[bank0_write_index][32 +: 8] <= bank0_write_data[39:32];
            end
            if (bank0_write_strobe[5]) begin
                bank0_words[bank0_write_index][40 +: 8] <= bank0_write_data[47:40];
            end
            if (bank0_write_strobe[6]) begin
                bank0_words[bank0_write_index][48 +: 8] <= bank0_write_data[55:48];
            end
            if (bank0_write_strobe[7]) begin
                bank0_words[bank0_write_index][56 +: 8] <= bank0_write_data[63:56];
            end
            if (bank0_write_strobe[8]) begin
                bank0_words[bank0_write_index][64 +: 8] <= bank0_write_data[71:64];
            end
            if (bank0_write_strobe[9]) begin
                bank0_words[bank0_write_index][72 +: 8] <= bank0_write_data[79:72];
            end
            if (bank0_write_strobe[10]) begin
                bank0_words[bank0_write_index][80 +: 8] <= bank0_write_data[87:80];
            end
            if (bank0_write_strobe[11]) begin
                bank0_words[bank0_write_index][88 +: 8] <= bank0_write_data[95:88];
            end
            if (bank0_write_strobe[12]) begin
                bank0_words[bank0_write_index][96 +: 8] <= bank0_write_data[103:96];
            end
            if (bank0_write_strobe[13]) begin
                bank0_words[bank0_write_index][104 +: 8] <= bank0_write_data[111:104];
            end
            if (bank0_write_strobe[14]) begin
                bank0_words[bank0_write_index][112 +: 8] <= bank0_write_data[119:112];
            end
            if (bank0_write_strobe[15]) begin
                bank0_words[bank0_write_index][120 +: 8] <= bank0_write_data[127:120];
            end
            if (bank0_write_strobe[16]) begin
                bank0_words[bank0_write_index][128 +: 8] <= bank0_write_data[135:128];
            end
            if (bank0_write_strobe[17]) begin
                bank0_words[bank0_write_index][136 +: 8] <= bank0_write_data[143:136];
            end
            if (bank0_write_strobe[18]) begin
                bank0_words[bank0_write_index][144 +: 8] <= bank0_write_data[151:144];
            end
            if (bank0_write_strobe[19]) begin
                bank0_words[bank0_write_index][152 +: 8] <= bank0_write_data[159:152];
            end
            if (bank0_write_strobe[20]) begin
                bank0_words[bank0_write_index][160 +: 8] <= bank0_write_data[167:160];
            end
            if (bank0_write_strobe[21]) begin
                bank0_words[bank0_write_index][168 +: 8] <= bank0_write_data[175:168];
            end
            if (bank0_write_strobe[22]) begin
                bank0_words[bank0_write_index][176 +: 8] <= bank0_write_data[183:176];
            end
            if (bank0_write_strobe[23]) begin
                bank0_words[bank0_write_index][184 +: 8] <= bank0_write_data[191:184];
            end
            if (bank0_write_strobe[24]) begin
                bank0_words[bank0_write_index][192 +: 8] <= bank0_write_data[199:192];
            end
            if (bank0_write_strobe[25]) begin
                bank0_words[bank0_write_index][200 +: 8] <= bank0_write_data[207:200];
            end
            if (bank0_write_strobe[26]) begin
                bank0_words[bank0_write_index][208 +: 8] <= bank0_write_data[215:208];
            end
            if (bank0_write_strobe[27]) begin
                bank0_words[bank0_write_index][216 +: 8] <= bank0_write_data[223:216];
            end
            if (bank0_write_strobe[28]) begin
                bank0_words[bank0_write_index][224 +: 8] <= bank0_write_data[231:224];
            end
            if (bank0_write_strobe[29]) begin
                bank0_words[bank0_write_index][232 +: 8] <= bank0_write_data[239:232];
            end
            if (bank0_write_strobe[30]) begin
                bank0_words[bank0_write_index][240 +: 8] <= bank0_write_data[247:240];
            end
            if (bank0_write_strobe[31]) begin
                bank0_words[bank0_write_index][248 +: 8] <= bank0_write_data[255:248];
            end
        end
    end

    always @(posedge clk) begin
        if (|{bank1_write_wanted[0], bank1_write_wanted[1], bank1_write_wanted[2], bank1_write_wanted[3]}) begin
            if (bank1_write_strobe[0]) begin
                bank1_words[bank1_write_index][0 +: 8] <= bank1_write_data[7:0];
            end
            if (bank1_write_strobe[1]) begin
                bank1_words[bank1_write_index][8 +: 8] <= bank1_write_data[15:8];
            end
            if (bank1_write_strobe[2]) begin
                bank1_words[bank1_write_index][16 +: 8] <= bank1_write_data[23:16];
            end
            if (bank1_write_strobe[3]) begin
                bank1_words[bank1_write_index][24 +: 8] <= bank1_write_data[31:24];
            end
            if (bank1_write_strobe[4]) begin
                bank1_words[bank1_write_index][32 +: 8] <= bank1_write_data[39:32];
            end
            if (bank1_write_strobe[5]) begin
                bank1_words[bank1_write_index][40 +: 8] <= bank1_write_data[47:40];
            end
            if (bank1_write_strobe[6]) begin
                bank1_words[bank1_write_index][48 +: 8] <= bank1_write_data[55:48];
            end
            if (bank1_write_strobe[7]) begin
                bank1_words[bank1_write_index][56 +: 8] <= bank1_write_data[63:56];
            end
            if (bank1_write_strobe[8]) begin
                bank1_words[bank1_write_index][64 +: 8] <= bank1_write_data[71:64];
            end
            if (bank1_write_strobe[9]) begin
                bank1_words[bank1_write_index][72 +: 8] <= bank1_write_data[79:72];
            end
            if (bank1_write_strobe[10]) begin
                bank1_words[bank1_write_index][80 +: 8] <= bank1_write_data[87:80];
            end
            if (bank1_write_strobe[11]) begin
                bank1_words[bank1_write_index][88 +: 8] <= bank1_write_data[95:88];
            end
            if (bank1_write_strobe[12]) begin
                bank1_words[bank1_write_index][96 +: 8] <= bank1_write_data[103:96];
            end
            if (bank1_write_strobe[13]) begin
                bank1_words[bank1_write_index][104 +: 8] <= bank1_write_data[111:104];
            end
            if (bank1_write_strobe[14]) begin
                bank1_words[bank1_write_index][112 +: 8] <= bank1_write_data[119:112];
            end
            if (bank1_write_strobe[15]) begin
                bank1_words[bank1_write_index][120 +: 8] <= bank1_write_data[127:120];
            end
            if (bank1_write_strobe[16]) begin
                bank1_words[bank1_write_index][128 +: 8] <= bank1_write_data[135:128];
            end
            if (bank1_write_strobe[17]) begin
                bank1_words[bank1_write_index][136 +: 8] <= bank1_write_data[143:136];
            end
            if (bank1_write_strobe[18]) begin
                bank1_words[bank1_write_index][144 +: 8] <= bank1_write_data[151:144];
            end
            if (bank1_write_strobe[19]) begin
                bank1_words[bank1_write_index][152 +: 8] <= bank1_write_data[159:152];
            end
            if (bank1_write_strobe[20]) begin
                bank1_words[bank1_write_index][160 +: 8] <= bank1_write_data[167:160];
            end
            if (bank1_write_strobe[21]) begin
                bank1_words[bank1_write_index][168 +: 8] <= bank1_write_data[175:168];
            end
            if (bank1_write_strobe[22]) begin
                bank1_words[bank1_write_index][176 +: 8] <= bank1_write_data[183:176];
            end
            if (bank1_write_strobe[23]) begin
                bank1_words[bank1_write_index][184 +: 8] <= bank1_write_data[191:184];
            end
            if (bank1_write_strobe[24]) begin
                bank1_words[bank1_write_index][192 +: 8] <= bank1_write_data[199:192];
            end
            if (bank1_write_strobe[25]) begin
                bank1_words[bank1_write_index][200 +: 8] <= bank1_write_data[207:200];
            end
            if (bank1_write_strobe[26]) begin
                bank1_words[bank1_write_index][208 +: 8] <= bank1_write_data[215:208];
            end
            if (bank1_write_strobe[27]) begin
                bank1_words[bank1_write_index][216 +: 8] <= bank1_write_data[223:216];
            end
            if (bank1_write_strobe[28]) begin
                bank1_words[bank1_write_index][224 +: 8] <= bank1_write_data[231:224];
            end
            if (bank1_write_strobe[29]) begin
                bank1_words[bank1_write_index][232 +: 8] <= bank1_write_data[239:232];
            end
            if (bank1_write_strobe[30]) begin
                bank1_words[bank1_write_index][240 +: 8] <= bank1_write_data[247:240];
            end
            if (bank1_write_strobe[31]) begin
                bank1_words[bank1_write_index][248 +: 8] <= bank1_write_data[255:248];
            end
        end
    end

    always @(posedge clk) begin
        if (|{bank2_write_wanted[0], bank2_write_wanted[1], bank2_write_wanted[2], bank2_write_wanted[3]}) begin
            if (bank2_write_strobe[0]) begin
                bank2_words[bank2_write_index][0 +: 8] <= bank2_write_data[7:0];
            end
            if (bank2_write_strobe[1]) begin
                bank2_words[bank2_write_index][8 +: 8] <= bank2_write_data[15:8];
            end
            if (bank2_write_strobe[2]) begin
                bank2_words[bank2_write_index][16 +: 8] <= bank2_write_data[23:16];
            end
            if (bank2_write_strobe[3]) begin
                bank2_words[bank2_write_index][24 +: 8] <= bank2_write_data[31:24];
            end
            if (bank2_write_strobe[4]) begin
                bank2_words[bank2_write_index][32 +: 8] <= bank2_write_data[39:32];
            end
            if (bank2_write_strobe[5]) begin
                bank2_words[bank2_write_index][40 +: 8] <= bank2_write_data[47:40];
            end
            if (bank2_write_strobe[6]) begin
                bank2_words[bank2_write_index][48 +: 8] <= bank2_write_data[55:48];
            end
            if (bank2_write_strobe[7]) begin
                bank2_words[bank2_write_index][56 +: 8] <= bank2_write_data[63:56];
            end
            if (bank2_write_strobe[8]) begin
                bank2_words[bank2_write_index][64 +: 8] <= bank2_write_data[71:64];
            end
            if (bank2_write_strobe[9]) begin
                bank2_words[bank2_write_index][72 +: 8] <= bank2_write_data[79:72];
            end
            if (bank2_write_strobe[10]) begin
                bank2_words[bank2_write_index][80 +: 8] <= bank2_write_data[87:80];
            end
            if (bank2_write_strobe[11]) begin
                bank2_words[bank2_write_index][88 +: 8] <= bank2_write_data[95:88];
            end
            if (bank2_write_strobe[12]) begin
                bank2_words[bank2_write_index][96 +: 8] <= bank2_write_data[103:96];
            end
            if (bank2_write_strobe[13]) begin
                bank2_words[bank2_write_index][104 +: 8] <= bank2_write_data[111:104];
            end
            if (bank2_write_strobe[14]) begin
                bank2_words[bank2_write_index][112 +: 8] <= bank2_write_data[119:112];
            end
            if (bank2_write_strobe[15]) begin
                bank2_words[bank2_write_index][120 +: 8] <= bank2_write_data[127:120];
            end
            if (bank2_write_strobe[16]) begin
                bank2_words[bank2_write_index][128 +: 8] <= bank2_write_data[135:128];
            end
            if (bank2_write_strobe[17]) begin
                bank2_words[bank2_write_index][136 +: 8] <= bank2_write_data[143:136];
            end
            if (bank2_write_strobe[18]) begin
                bank2_words[bank2_write_index][144 +: 8] <= bank2_write_data[151:144];
            end
            if (bank2_write_strobe[19]) begin
                bank2_words[bank2_write_index][152 +: 8] <= bank2_write_data[159:152];
            end
            if (bank2_write_strobe[20]) begin
                bank2_words[bank2_write_index][160 +: 8] <= bank2_write_data[167:160];
            end
            if (bank2_write_strobe[21]) begin
                bank2_words[bank2_write_index][168 +: 8] <= bank2_write_data[175:168];
            end
            if (bank2_write_strobe[22]) begin
                bank2_words[bank2_write_index][176 +: 8] <= bank2_write_data[183:176];
            end
            if (bank2_write_strobe[23]) begin
                bank2_words[bank2_write_index][184 +: 8] <= bank2_write_data[191:184];
            end
            if (bank2_write_strobe[24]) begin
                bank2_words[bank2_write_index][192 +: 8] <= bank2_write_data[199:192];
            end
            if (bank2_write_strobe[25]) begin
                bank2_words[bank2_write_index][200 +: 8] <= bank2_write_data[207:200];
            end
            if (bank2_write_strobe[26]) begin
                bank2_words[bank2_write_index][208 +: 8] <= bank2_write_data[215:208];
            end
            if (bank2_write_strobe[27]) begin
                bank2_words[bank2_write_index][216 +: 8] <= bank2_write_data[223:216];
            end
            if (bank2_write_strobe[28]) begin
                bank2_words[bank2_write_index][224 +: 8] <= bank2_write_data[231:224];
            end
            if (bank2_write_strobe[29]) begin
                bank2_words[bank2_write_index][232 +: 8] <= bank2_write_data[239:232];
            end
            if (bank2_write_strobe[30]) begin
                bank2_words[bank2_write_index][240 +: 8] <= bank2_write_data[247:240];
            end
            if (bank2_write_strobe[31]) begin
                bank2_words[bank2_write_index][248 +: 8] <= bank2_write_data[255:248];
            end
        end
    end

    always @(posedge clk) begin
        if (|{bank3_write_wanted[0], bank3_write_wanted[1], bank3_write_wanted[2], bank3_write_wanted[3]}) begin
            if (bank3_write_strobe[0]) begin
                bank3_words[bank3_write_index][0 +: 8] <= bank3_write_data[7:0];
            end
            if (bank3_write_strobe[1]) begin
                bank3_words[bank3_write_index][8 +: 8] <= bank3_write_data[15:8];
            end
            if (bank3_write_strobe[2]) begin
                bank3_words[bank3_write_index][16 +: 8] <= bank3_write_data[23:16];
            end
            if (bank3_write_strobe[3]) begin
                bank3_words[bank3_write_index][24 +: 8] <= bank3_write_data[31:24];
            end
            if (bank3_write_strobe[4]) begin
                bank3_words[bank3_write_index][32 +: 8] <= bank3_write_data[39:32];
            end
            if (bank3_write_strobe[5]) begin
                bank3_words[bank3_write_index][40 +: 8] <= bank3_write_data[47:40];
            end
            if (bank3_write_strobe[6]) begin
                bank3_words[bank3_write_index][48 +: 8] <= bank3_write_data[55:48];
            end
            if (bank3_write_strobe[7]) begin
                bank3_words[bank3_write_index][56 +: 8] <= bank3_write_data[63:56];
            end
            if (bank3_write_strobe[8]) begin
                bank3_words[bank3_write_index][64 +: 8] <= bank3_write_data[71:64];
            end
            if (bank3_write_strobe[9]) begin
                bank3_words[bank3_write_index][72 +: 8] <= bank3_write_data[79:72];
            end
            if (bank3_write_strobe[10]) begin
                bank3_words[bank3_write_index][80 +: 8] <= bank3_write_data[87:80];
            end
            if (bank3_write_strobe[11]) begin
                bank3_words[bank3_write_index][88 +: 8] <= bank3_write_data[95:88];
            end
            if (bank3_write_strobe[12]) begin
                bank3_words[bank3_write_index][96 +: 8] <= bank3_write_data[103:96];
            end
            if (bank3_write_strobe[13]) begin
                bank3_words[bank3_write_index][104 +: 8] <= bank3_write_data[111:104];
            end
            if (bank3_write_strobe[14]) begin
                bank3_words[bank3_write_index][112 +: 8] <= bank3_write_data[119:112];
            end
            if (bank3_write_strobe[15]) begin
                bank3_words[bank3_write_index][120 +: 8] <= bank3_write_data[127:120];
            end
            if (bank3_write_strobe[16]) begin
                bank3_words[bank3_write_index][128 +: 8] <= bank3_write_data[135:128];
            end
            if (bank3_write_strobe[17]) begin
                bank3_words[bank3_write_index][136 +: 8] <= bank3_write_data[143:136];
            end
            if (bank3_write_strobe[18]) begin
                bank3_words[bank3_write_index][144 +: 8] <= bank3_write_data[151:144];
            end
            if (bank3_write_strobe[19]) begin
                bank3_words[bank3_write_index][152 +: 8] <= bank3_write_data[159:152];
            end
            if (bank3_write_strobe[20]) begin
                bank3_words[bank3_write_index][160 +: 8] <= bank3_write_data[167:160];
            end
            if (bank3_write_strobe[21]) begin
                bank3_words[bank3_write_index][168 +: 8] <= bank3_write_data[175:168];
            end
            if (bank3_write_strobe[22]) begin
                bank3_words[bank3_write_index][176 +: 8] <= bank3_write_data[183:176];
            end
            if (bank3_write_strobe[23]) begin
                bank3_words[bank3_write_index][184 +: 8] <= bank3_write_data[191:184];
            end
            if (bank3_write_strobe[24]) begin
                bank3_words[bank3_write_index][192 +: 8] <= bank3_write_data[199:192];
            end
            if (bank3_write_strobe[25]) begin
                bank3_words[bank3_write_index][200 +: 8] <= bank3_write_data[207:200];
            end
            if (bank3_write_strobe[26]) begin
                bank3_words[bank3_write_index][208 +: 8] <= bank3_write_data[215:208];
            end
            if (bank3_write_strobe[27]) begin
                bank3_words[bank3_write_index][216 +: 8] <= bank3_write_data[223:216];
            end
            if (bank3_write_strobe[28]) begin
                bank3_words[bank3_write_index][224 +: 8] <= bank3_write_data[231:224];
            end
            if (bank3_write_strobe[29]) begin
                bank3_words[bank3_write_index][232 +: 8] <= bank3_write_data[239:232];
            end
            if (bank3_write_strobe[30]) begin
                bank3_words[bank3_write_index][240 +: 8] <= bank3_write_data[247:240];
            end
            if (bank3_write_strobe[31]) begin
                bank3_words[bank3_write_index][248 +: 8] <= bank3_write_data[255:248];
            end
        end
    end

    assign read_d_ready = 1'd1;
    assign read_d_data = read_d_answering_bank[1] ? (read_d_answering_bank[0] ? bank3_output : bank2_output)
        : read_d_answering_bank[0] ? bank1_output : bank0_output;
    assign read_d_bank = read_d_address[1:0];
    assign read_a_ready = ~(read_d_valid & (read_d_bank == read_a_bank));
    assign read_a_data = read_a_answering_bank[1] ? (read_a_answering_bank[0] ? bank3_output : bank2_output)
        : read_a_answering_bank[0] ? bank1_output : bank0_output;
    assign read_a_bank = read_a_address[1:0];
    assign read_b_ready = ~((read_d_valid & (read_d_bank == read_b_bank))
        | (read_a_valid & (read_a_bank == read_b_bank)));
    assign read_b_data = read_b_answering_bank[1] ? (read_b_answering_bank[0] ? bank3_output : bank2_output)
        : read_b_answering_bank[0] ? bank1_output : bank0_output;
    assign read_b_bank = read_b_address[1:0];
    assign read_store_ready = ~((read_d_valid & (read_d_bank == read_store_bank))
        | (read_a_valid & (read_a_bank == read_store_bank)) | (read_b_valid & (read_b_bank == read_store_bank)));
    assign read_store_data = read_store_answering_bank[1] ? (read_store_answering_bank[0] ? bank3_output : bank2_output)
        : read_store_answering_bank[0] ? bank1_output : bank0_output;
    assign read_store_bank = read_store_address[1:0];
    assign read_cores_ready = ~((read_d_valid & (read_d_bank == read_cores_bank))
        | (read_a_valid & (read_a_bank == read_cores_bank)) | (read_b_valid & (read_b_bank == read_cores_bank))
        | (read_store_valid & (read_store_bank == read_cores_bank)));
    assign read_cores_data = read_cores_answering_bank[1] ? (read_cores_answering_bank[0] ? bank3_output : bank2_output)
        : read_cores_answering_bank[0] ? bank1_output : bank0_output;
    assign read_cores_bank = read_cores_address[1:0];
    assign write_execute_ready = 1'd1;
    assign write_execute_bank = write_execute_address[1:0];
    assign write_load_ready = ~(write_execute_valid & (write_execute_bank == write_load_bank));
    assign write_load_bank = write_load_address[1:0];
    assign write_store_ready = ~((write_execute_valid & (write_execute_bank == write_store_bank))
        | (write_load_valid & (write_load_bank == write_store_bank)));
    assign write_store_bank = write_store_address[1:0];
    assign write_cores_ready = ~((write_execute_valid & (write_execute_bank == write_cores_bank))
        | (write_load_valid & (write_load_bank == write_cores_bank))
        | (write_store_valid & (write_store_bank == write_cores_bank)));
    assign write_cores_bank = write_cores_address[1:0];
    assign bank0_read_wanted = {read_cores_valid & (read_cores_bank == 2'd0),
        read_store_valid & (read_store_bank == 2'd0), read_b_valid & (read_b_bank == 2'd0),
        read_a_valid & (read_a_bank == 2'd0), read_d_valid & (read_d_bank == 2'd0)};
    assign bank0_read_index = bank0_read_wanted[0] ? read_d_address[10:2] : bank0_read_wanted[1] ? read_a_address[10:2]
        : bank0_read_wanted[2] ? read_b_address[10:2] : bank0_read_wanted[3] ? read_store_address[10:2]
        : read_cores_address[10:2];
    always @(posedge clk) bank0_output <= bank0_words[bank0_read_index];
    assign bank0_write_wanted = {write_cores_valid & (write_cores_bank == 2'd0),
        write_store_valid & (write_store_bank == 2'd0), write_load_valid & (write_load_bank == 2'd0),
        write_execute_valid & (write_execute_bank == 2'd0)};
    assign bank0_write_index = bank0_write_wanted[0] ? write_execute_address[10:2]
        : bank0_write_wanted[1] ? write_load_address[10:2] : bank0_write_wanted[2] ? write_store_address[10:2]
        : write_cores_address[10:2];
    assign bank0_write_data = bank0_write_wanted[0] ? write_execute_data : bank0_write_wanted[1] ? write_load_data
        : bank0_write_wanted[2] ? write_store_data : write_cores_data;
    assign bank0_write_strobe = bank0_write_wanted[0] ? write_execute_strobe : bank0_write_wanted[1] ? write_load_strobe
        : bank0_write_wanted[2] ? write_store_strobe : write_cores_strobe;
    assign bank1_read_wanted = {read_cores_valid & (read_cores_bank == 2'd1),
        read_store_valid & (read_store_bank == 2'd1), read_b_valid & (read_b_bank == 2'd1),
        read_a_valid & (read_a_bank == 2'd1), read_d_valid & (read_d_bank == 2'd1)};
    assign bank1_read_index = bank1_read_wanted[0] ? read_d_address[10:2] : bank1_read_wanted[1] ? read_a_address[10:2]
        : bank1_read_wanted[2] ? read_b_address[10:2] : bank1_read_wanted[3] ? read_store_address[10:2]
        : read_cores_address[10:2];
    always @(posedge clk) bank1_output <= bank1_words[bank1_read_index];
    assign bank1_write_wanted = {write_cores_valid & (write_cores_bank == 2'd1),
        write_store_valid & (write_store_bank == 2'd1), write_load_valid & (write_load_bank == 2'd1),
        write_execute_valid & (write_execute_bank == 2'd1)};
    assign bank1_write_index = bank1_write_wanted[0] ? write_execute_address[10:2]
        : bank1_write_wanted[1] ? write_load_address[10:2] : bank1_write_wanted[2] ? write_store_address[10:2]
        : write_cores_address[10:2];
    assign bank1_write_data = bank1_write_wanted[0] ? write_execute_data : bank1_write_wanted[1] ? write_load_data
        : bank1_write_wanted[2] ? write_store_data : write_cores_data;
    assign bank1_write_strobe = bank1_write_wanted[0] ? write_execute_strobe : bank1_write_wanted[1] ? write_load_strobe
        : bank1_write_wanted[2] ? write_store_strobe : write_cores_strobe;
    assign bank2_read_wanted = {read_cores_valid & (read_cores_bank == 2'd2),
        read_store_valid & (read_store_bank == 2'd2), read_b_valid & (read_b_bank == 2'd2),
        read_a_valid & (read_a_bank == 2'd2), read_d_valid & (read_d_bank == 2'd2)};
    assign bank2_read_index = bank2_read_wanted[0] ? read_d_address[10:2] : bank2_read_wanted[1] ? read_a_address[10:2]
        : bank2_read_wanted[2] ? read_b_address[10:2] : bank2_read_wanted[3] ? read_store_address[10:2]
        : read_cores_address[10:2];
    always @(posedge clk) bank2_output <= bank2_words[bank2_read_index];
    assign bank2_write_wanted = {write_cores_valid & (write_cores_bank == 2'd2),
        write_store_valid & (write_store_bank == 2'd2), write_load_valid & (write_load_bank == 2'd2),
        write_execute_valid & (write_execute_bank == 2'd2)};
    assign bank2_write_index = bank2_write_wanted[0] ? write_execute_address[10:2]
        : bank2_write_wanted[1] ? write_load_address[10:2] : bank2_write_wanted[2] ? write_store_address[10:2]
        : write_cores_address[10:2];
    assign bank2_write_data = bank2_write_wanted[0] ? write_execute_data : bank2_write_wanted[1] ? write_load_data
        : bank2_write_wanted[2] ? write_store_data : write_cores_data;
    assign bank2_write_strobe = bank2_write_wanted[0] ? write_execute_strobe : bank2_write_wanted[1] ? write_load_strobe
        : bank2_write_wanted[2] ? write_store_strobe : write_cores_strobe;
    assign bank3_read_wanted = {read_cores_valid & (read_cores_bank == 2'd3),
        read_store_valid & (read_store_bank == 2'd3), read_b_valid & (read_b_bank == 2'd3),
        read_a_valid & (read_a_bank == 2'd3), read_d_valid & (read_d_bank == 2'd3)};
    assign bank3_read_index = bank3_read_wanted[0] ? read_d_address[10:2] : bank3_read_wanted[1] ? read_a_address[10:2]
        : bank3_read_wanted[2] ? read_b_address[10:2] : bank3_read_wanted[3] ? read_store_address[10:2]
        : read_cores_address[10:2];
    always @(posedge clk) bank3_output <= bank3_words[bank3_read_index];
    assign bank3_write_wanted = {write_cores_valid & (write_cores_bank == 2'd3),
        write_store_valid & (write_store_bank == 2'd3), write_load_valid & (write_load_bank == 2'd3),
        write_execute_valid & (write_execute_bank == 2'd3)};
    assign bank3_write_index = bank3_write_wanted[0] ? write_execute_address[10:2]
        : bank3_write_wanted[1] ? write_load_address[10:2] : bank3_write_wanted[2] ? write_store_address[10:2]
        : write_cores_address[10:2];
    assign bank3_write_data = bank3_write_wanted[0] ? write_execute_data : bank3_write_wanted[1] ? write_load_data
        : bank3_write_wanted[2] ? write_store_data : write_cores_data;
    assign bank3_write_strobe = bank3_write_wanted[0] ? write_execute_strobe : bank3_write_wanted[1] ? write_load_strobe
        : bank3_write_wanted[2] ? write_store_strobe : write_cores_strobe;
    always @(posedge clk) read_d_answering_bank <= read_d_bank;
    always @(posedge clk) read_a_answering_bank <= read_a_bank;
    always @(posedge clk) read_b_answering_bank <= read_b_bank;
    always @(posedge clk) read_store_answering_bank <= read_store_bank;
    always @(posedge clk) read_cores_answering_bank <= read_cores_bank;

    wire unused = &{1'b0, bank0_read_wanted[4], bank1_read_wanted[4], bank2_read_wanted[4], bank3_read_wanted[4]};
endmodule

// Four banks, interleaved word by word, where a word is a row or what the cores' port moves in a cycle, whichever is
// larger. Two streams of rows that meet in a bank fall out of step and then never meet again. While `a_can_wait`, A
// gives way to B: with blocks of few rows, it is B that must be read in every cycle.
//
// The cores' port, `shared`, has the lowest priority, but that a line in slices is written ahead of the DMA engines,
// which could hold up each slice in turn. Its answer to a read comes three cycles after it is taken, or later.
//
// Cost: block RAM with byte enables, and for each bank a multiplexer over the readers and one over the writers.
module warpmesh_scratchpad (
    input  wire clk,
    input  wire rst,
    input  wire read_d_valid,
    output wire read_d_ready,
    input  wire [10:0] read_d_address,
    output wire [255:0] read_d_data,
    input  wire read_a_valid,
    output wire read_a_ready,
    input  wire [10:0] read_a_address,
    output wire [255:0] read_a_data,
    input  wire read_b_valid,
    output wire read_b_ready,
    input  wire [10:0] read_b_address,
    output wire [255:0] read_b_data,
    input  wire read_store_valid,
    output wire read_store_ready,
    input  wire [10:0] read_store_address,
    output wire [255:0] read_store_data,
    input  wire a_can_wait,
    input  wire write_execute_valid,
    output wire write_execute_ready,
    input  wire [10:0] write_execute_address,
    input  wire [7:0] write_execute_strobe,
    input  wire [255:0] write_execute_data,
    input  wire write_load_valid,
    output wire write_load_ready,
    input  wire [10:0] write_load_address,
    input  wire [7:0] write_load_strobe,
    input  wire [255:0] write_load_data,
    input  wire write_store_valid,
    output wire write_store_ready,
    input  wire [10:0] write_store_address,
    input  wire [7:0] write_store_strobe,
    input  wire [255:0] write_store_data,
    input  wire shared_valid,
    output wire shared_ready,
    input  wire [10:0] shared_line,
    input  wire [31:0] shared_strobe,
    input  wire [255:0] shared_wdata,
    output wire shared_rvalid,
    output wire [255:0] shared_rdata,
    output wire serves_cores
);
    wire banks_read_d_ready;
    wire [255:0] banks_read_d_data;
    wire banks_read_a_ready;
    wire [255:0] banks_read_a_data;
    wire banks_read_b_ready;
    wire [255:0] banks_read_b_data;
    wire banks_read_store_ready;
    wire [255:0] banks_read_store_data;
    wire banks_read_cores_ready;
    wire [255:0] banks_read_cores_data;
    wire banks_write_execute_ready;
    wire banks_write_load_ready;
    wire banks_write_store_ready;
    wire banks_write_cores_ready;
    wire a_gives_way;
    reg  cores_waiting;
    reg  [10:0] cores_line;
    reg  [31:0] cores_strobe;
    reg  [255:0] cores_wdata;
    reg  cores_write;
    wire cores_served;
    reg  cores_answered;
    reg  [255:0] cores_answer;
    reg  cores_answer_valid_1;
    reg  cores_answer_valid_2;

    assign read_d_ready = banks_read_d_ready;
    assign read_d_data = banks_read_d_data;
    assign read_a_ready = banks_read_a_ready & ~a_gives_way;
    assign read_a_data = banks_read_a_data;
    assign read_b_ready = banks_read_b_ready;
    assign read_b_data = banks_read_b_data;
    assign read_store_ready = banks_read_store_ready;
    assign read_store_data = banks_read_store_data;
    assign a_gives_way = a_can_wait & read_b_valid & (read_a_address[1:0] == read_b_address[1:0]);
    assign write_execute_ready = banks_write_execute_ready;
    assign write_load_ready = banks_write_load_ready;
    assign write_store_ready = banks_write_store_ready;
    assign shared_ready = ~cores_waiting | cores_served;
    assign shared_rvalid = cores_answer_valid_2;
    assign shared_rdata = cores_answer;

    always @(posedge clk) begin
        if (rst) begin
            cores_waiting <= 1'd0;
        end else if (shared_ready) begin
            cores_waiting <= shared_valid;
        end
    end

    always @(posedge clk) begin
        if (shared_valid & shared_ready) begin
            cores_line <= shared_line;
        end
    end

    always @(posedge clk) begin
        if (shared_valid & shared_ready) begin
            cores_strobe <= shared_strobe;
        end
    end

    always @(posedge clk) begin
        if (shared_valid & shared_ready) begin
            cores_wdata <= shared_wdata;
        end
    end

    always @(posedge clk) begin
        if (shared_valid & shared_ready) begin
            cores_write <= |shared_strobe;
        end
    end

    assign cores_served = cores_waiting & (cores_write ? banks_write_cores_ready : banks_read_cores_ready);
    assign serves_cores = cores_served;

    always @(posedge clk) begin
        if (rst) begin
            cores_answered <= 1'd0;
        end else begin
            cores_answered <= cores_served & ~cores_write;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            cores_answer <= 256'd0;
        end else if (cores_answered) begin
            cores_answer <= banks_read_cores_data;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            cores_answer_valid_1 <= 1'd0;
        end else begin
            cores_answer_valid_1 <= cores_served & ~cores_write;
        end
    end

    always @(posedge clk) begin
        if (rst) begin
            cores_answer_valid_2 <= 1'd0;
        end else begin
            cores_answer_valid_2 <= cores_answer_valid_1;
        end
    end

    warpmesh_scratchpad_banks banks (
        .clk(clk),
        .read_d_valid(read_d_valid),
        .read_d_ready(banks_read_d_ready),
        .read_d_address(read_d_address),
        .read_d_data(banks_read_d_data),
        .read_a_valid(read_a_valid & ~a_gives_way),
        .read_a_ready(banks_read_a_ready),
        .read_a_address(read_a_address),
        .read_a_data(banks_read_a_data),
        .read_b_valid(read_b_valid),
        .read_b_ready(banks_read_b_ready),
        .read_b_address(read_b_address),
        .read_b_data(banks_read_b_data),
        .read_store_valid(read_store_valid),
        .read_store_ready(banks_read_store_ready),
        .read_store_address(read_store_address),
        .read_store_data(banks_read_store_data),
        .read_cores_valid(cores_waiting & ~cores_write),
        .read_cores_ready(banks_read_cores_ready),
        .read_cores_address(cores_line),
        .read_cores_data(banks_read_cores_data),
        .write_execute_valid(write_execute_valid),
        .write_execute_ready(banks_write_execute_ready),
        .write_execute_address(write_execute_address),
        .write_execute_strobe({{4{write_execute_strobe[7]}}, {4{write_execute_strobe[6]}}, {4{write_execute_strobe[5]}},
                {4{write_execute_strobe[4]}}, {4{write_execute_strobe[3]}}, {4{write_execute_strobe[2]}},
                {4{write_execute_strobe[1]}}, {4{write_execute_strobe[0]}}}),
        .write_execute_data(write_execute_data),
        .write_load_valid(write_load_valid),
        .write_load_ready(banks_write_load_ready),
        .write_load_address(write_load_address),
        .write_load_strobe({{4{write_load_strobe[7]}}, {4{write_load_strobe[6]}}, {4{write_load_strobe[5]}},
                {4{write_load_strobe[4]}}, {4{write_load_strobe[3]}}, {4{write_load_strobe[2]}},
                {4{write_load_strobe[1]}}, {4{write_load_strobe[0]}}}),
        .write_load_data(write_load_data),
        .write_store_valid(write_store_valid),
        .write_store_ready(banks_write_store_ready),
        .write_store_address(write_store_address),
        .write_store_strobe({{4{write_store_strobe[7]}}, {4{write_store_strobe[6]}}, {4{write_store_strobe[5]}},
                {4{write_store_strobe[4]}}, {4{write_store_strobe[3]}}, {4{write_store_strobe[2]}},
                {4{write_store_strobe[1]}}, {4{write_store_strobe[0]}}}),
        .write_store_data(write_store_data),
        .write_cores_valid(cores_waiting & cores_write),
        .write_cores_ready(banks_write_cores_ready),
        .write_cores_address(cores_line),
        .write_cores_strobe(cores_strobe),
        .write_cores_data(cores_wdata)
    );
endmodule

// Serves, in each cycle and for each bank, the first reader and the first writer that want it. A read of a word that
// is being written gives the old value. A read takes one cycle, and a port that loses is not `ready`.
//
// Neighbouring ports of one width share the logic that picks or places a part in each bank, so only their own width
// has to be routed between the banks.
module warpmesh_accumulator_banks (
    input  wire clk,
    input  wire old_valid,
    output wire old_ready,
    input  wire [8:0] old_address,
    output wire [255:0] old_data,
    input  wire read_store_valid,
    output wire read_store_ready,
    input  wire [8:0] read_store_address,
    output wire [255:0] read_store_data,
    input  wire new_valid,
    output wire new_ready,
    input  wire [8:0] new_address,
    input  wire [7:0] new_strobe,
    input  wire [255:0] new_data,
    input  wire direct_valid,
    output wire direct_ready,
    input  wire [8:0] direct_address,
    input  wire [7:0] direct_strobe,
    input  wire [255:0] direct_data
);
    wire old_bank;
    wire read_store_bank;
    wire new_bank;
    wire direct_bank;
    wire [1:0] bank0_read_wanted;
    wire [7:0] bank0_read_index;
    reg  [255:0] bank0_output;
    wire [1:0] bank0_write_wanted;
    wire [7:0] bank0_write_index;
    wire [255:0] bank0_write_data;
    wire [7:0] bank0_write_strobe;
    wire [1:0] bank1_read_wanted;
    wire [7:0] bank1_read_index;
    reg  [255:0] bank1_output;
    wire [1:0] bank1_write_wanted;
    wire [7:0] bank1_write_index;
    wire [255:0] bank1_write_data;
    wire [7:0] bank1_write_strobe;
    reg  old_answering_bank;
    reg  read_store_answering_bank;
    reg  [255:0] bank0_words [0:255];
    reg  [255:0] bank1_words [0:255];

    always @(posedge clk) begin
        if (|{bank0_write_wanted[0], bank0_write_wanted[1]}) begin
            if (bank0_write_strobe[0]) begin
                bank0_words[bank0_write_index][0 +: 32] <= bank0_write_data[31:0];
            end
            if (bank0_write_strobe[1]) begin
                bank0_words[bank0_write_index][32 +: 32] <= bank0_write_data[63:32];
            end
            if (bank0_write_strobe[2]) begin
                bank0_words[bank0_write_index][64 +: 32] <= bank0_write_data[95:64];
            end
            if (bank0_write_strobe[3]) begin
                bank0_words[bank0_write_index][96 +: 32] <= bank0_write_data[127:96];
            end
            if (bank0_write_strobe[4]) begin
                bank0_words[bank0_write_index][128 +: 32] <= bank0_write_data[159:128];
            end
            if (bank0_write_strobe[5]) begin
                bank0_words[bank0_write_index][160 +: 32] <= bank0_write_data[191:160];
            end
            if (bank0_write_strobe[6]) begin
                bank0_words[bank0_write_index][192 +: 32] <= bank0_write_data[223:192];
            end
            if (bank0_write_strobe[7]) begin
                bank0_words[bank0_write_index][224 +: 32] <= bank0_write_data[255:224];
            end
        end
    end

    always @(posedge clk) begin
        if (|{bank1_write_wanted[0], bank1_write_wanted[1]}) begin
            if (bank1_write_strobe[0]) begin
                bank1_words[bank1_write_index][0 +: 32] <= bank1_write_data[31:0];
            end
            if (bank1_write_strobe[1]) begin
                bank1_words[bank1_write_index][32 +: 32] <= bank1_write_data[63:32];
            end
            if (bank1_write_strobe[2]) begin
                bank1_words[bank1_write_index][64 +: 32] <= bank1_write_data[95:64];
            end
            if (bank1_write_strobe[3]) begin
                bank1_words[bank1_write_index][96 +: 32] <= bank1_write_data[127:96];
            end
            if (bank1_write_strobe[4]) begin
                bank1_words[bank1_write_index][128 +: 32] <= bank1_write_data[159:128];
            end
            if (bank1_write_strobe[5]) begin
                bank1_words[bank1_write_index][160 +: 32] <= bank1_write_data[191:160];
            end
            if (bank1_write_strobe[6]) begin
                bank1_words[bank1_write_index][192 +: 32] <= bank1_write_data[223:192];
            end
            if (bank1_write_strobe[7]) begin
                bank1_words[bank1_write_index][224 +: 32] <= bank1_write_data[255:224];
            end
        end
    end

    assign old_ready = 1'd1;
    assign old_data = old_answering_bank ? bank1_output : bank0_output;
    assign old_bank = old_address[0] ^ old_address[3];
    assign read_store_ready = ~(old_valid & (old_bank == read_store_bank));
    assign read_store_data = read_store_answering_bank ? bank1_output : bank0_output;
    assign read_store_bank = read_store_address[0] ^ read_store_address[3];
    assign new_ready = 1'd1;
    assign new_bank = new_address[0] ^ new_address[3];
    assign direct_ready = ~(new_valid & (new_bank == direct_bank));
    assign direct_bank = direct_address[0] ^ direct_address[3];
    assign bank0_read_wanted = {read_store_valid & (read_store_bank == 1'd0), old_valid & (old_bank == 1'd0)};
    assign bank0_read_index = bank0_read_wanted[0] ? old_address[8:1] : read_store_address[8:1];
    always @(posedge clk) bank0_output <= bank0_words[bank0_read_index];
    assign bank0_write_wanted = {direct_valid & (direct_bank == 1'd0), new_valid & (new_bank == 1'd0)};
    assign bank0_write_index = bank0_write_wanted[0] ? new_address[8:1] : direct_address[8:1];
    assign bank0_write_data = bank0_write_wanted[0] ? new_data : direct_data;
    assign bank0_write_strobe = bank0_write_wanted[0] ? new_strobe : direct_strobe;
    assign bank1_read_wanted = {read_store_valid & (read_store_bank == 1'd1), old_valid & (old_bank == 1'd1)};
    assign bank1_read_index = bank1_read_wanted[0] ? old_address[8:1] : read_store_address[8:1];
    always @(posedge clk) bank1_output <= bank1_words[bank1_read_index];
    assign bank1_write_wanted = {direct_valid & (direct_bank == 1'd1), new_valid & (new_bank == 1'd1)};
    assign bank1_write_index = bank1_write_wanted[0] ? new_address[8:1] : direct_address[8:1];
    assign bank1_write_data = bank1_write_wanted[0] ? new_data : direct_data;
    assign bank1_write_strobe = bank1_write_wanted[0] ? new_strobe : direct_strobe;
    always @(posedge clk) old_answering_bank <= old_bank;
    always @(posedge clk) read_store_answering_bank <= read_store_bank;

    wire unused = &{1'b0, bank0_read_wanted[1], bank1_read_wanted[1]};
endmodule

// One lane of this:
// `y = a + b` on 32-bit lanes: binary32, or integers that wrap. The latency is from 1 to 4.
module warpmesh_adder_lane (
    input  wire clk,
    input  wire [31:0] a,
    input  wire [31:0] b,
    output wire [31:0] y
);
    wire a_is_normal;
    wire [1:0] a_special;
    wire [7:0] a_exponent;
    wire [23:0] a_significand;
    wire b_is_normal;
    wire [1:0] b_special;
    wire [7:0] b_exponent;
    wire [23:0] b_significand;
    wire [8:0] sum_rebiased;
    wire [8:0] sum_lead;
    wire [8:0] sum_distance;
    wire sum_addend_trails;
    wire sum_signs_differ;
    wire [1:0] sum_special;
    reg  [23:0] sum_ordered_significand;
    reg  sum_ordered_sign;
    reg  [1:0] sum_ordered_special;
    reg  [7:0] sum_ordered_exponent;
    reg  [23:0] sum_ordered_addend;
    reg  sum_ordered_addend_trails;
    reg  [4:0] sum_ordered_distance;
    reg  sum_ordered_subtracts;
    wire [26:0] sum_trailing;
    wire [26:0] sum_right_by_16;
    wire [26:0] sum_right_by_4;
    wire [26:0] sum_right_by_1;
    reg  [26:0] sum_aligned_significand;
    reg  sum_aligned_sign;
    reg  [1:0] sum_aligned_special;
    reg  [7:0] sum_aligned_exponent;
    reg  [26:0] sum_aligned_trailing;
    reg  sum_aligned_subtracts;
    wire [27:0] sum_added_significand;
    wire sum_added_sign;
    wire [1:0] sum_added_special;
    wire [7:0] sum_added_exponent;
    wire sum_added_subtracts;
    wire sum_is_negative;
    wire [7:0] result_rebiased;
    wire result_zeros_by_16;
    wire [27:0] result_skip_by_16;
    wire [1:0] result_zeros_by_4;
    wire [15:0] result_skip_by_4;
    wire [1:0] result_zeros_by_1;
    wire [4:0] result_zeros;
    reg  [27:0] result_counted_significand;
    reg  result_counted_sign;
    reg  result_counted_is_negated;
    reg  [1:0] result_counted_special;
    reg  [7:0] result_counted_exponent;
    reg  [4:0] result_counted_zeros;
    wire [7:0] result_room;
    wire [4:0] result_distance;
    wire [27:0] result_left_by_16;
    wire [27:0] result_left_by_4;
    wire [27:0] result_left_by_1;
    wire [25:0] result_normalised_significand;
    wire result_normalised_sign;
    wire result_normalised_is_negated;
    wire [1:0] result_normalised_special;
    wire [7:0] result_normalised_exponent;
    wire [25:0] result_unrounded;
    wire result_overflows;
    wire [31:0] result_packed;
    reg  [31:0] y_1;

    assign a_is_normal = |a[30:23];
    assign a_special = (&a[30:23]) ? {|a[22:0], 1'd1} : 2'd0;
    assign a_exponent = a[30:23] | {7'd0, ~a_is_normal};
    assign a_significand = {a_is_normal, a[22:0]};
    assign b_is_normal = |b[30:23];
    assign b_special = (&b[30:23]) ? {|b[22:0], 1'd1} : 2'd0;
    assign b_exponent = b[30:23] | {7'd0, ~b_is_normal};
    assign b_significand = {b_is_normal, b[22:0]};
    assign sum_rebiased = {1'd0, a_exponent};
    assign sum_lead = sum_rebiased - {1'd0, b_exponent};
    assign sum_distance = (sum_lead ^ {9{sum_lead[8]}}) + {8'd0, sum_lead[8]};
    assign sum_addend_trails = a_special[0] | ~(b_special[0] | (a[30:0] == 31'd0) | sum_lead[8]);
    assign sum_signs_differ = a[31] ^ b[31];
    assign sum_special = (a_special[0] | b_special[0])
        ? {a_special[1] | b_special[1] | (a_special[0] & b_special[0] & sum_signs_differ), 1'd1} : 2'd0;
    always @(posedge clk) sum_ordered_significand <= a_significand;
    always @(posedge clk) sum_ordered_sign <= b[31] ^ (sum_addend_trails & sum_signs_differ);
    always @(posedge clk) sum_ordered_special <= sum_special;
    always @(posedge clk) sum_ordered_exponent <= b_exponent
        ^ ({8{sum_addend_trails}} & (sum_rebiased[7:0] ^ b_exponent));
    always @(posedge clk) sum_ordered_addend <= b_significand;
    always @(posedge clk) sum_ordered_addend_trails <= sum_addend_trails;
    always @(posedge clk) sum_ordered_distance <= sum_distance[4:0] | {5{|sum_distance[8:5]}};
    always @(posedge clk) sum_ordered_subtracts <= sum_signs_differ & ~sum_special[0];
    assign sum_trailing = {sum_ordered_significand, 3'd0}
        ^ ({27{sum_ordered_addend_trails}} & ({sum_ordered_addend, 3'd0} ^ {sum_ordered_significand, 3'd0}));
    assign sum_right_by_16 = sum_trailing >> {sum_ordered_distance[4], 4'd0};
    assign sum_right_by_4 = sum_right_by_16 >> {sum_ordered_distance[3:2], 2'd0};
    assign sum_right_by_1 = sum_right_by_4 >> sum_ordered_distance[1:0];
    always @(posedge clk) sum_aligned_significand <= {sum_ordered_addend, 3'd0}
        ^ ({27{sum_ordered_addend_trails}} & ({sum_ordered_significand, 3'd0} ^ {sum_ordered_addend, 3'd0}));
    always @(posedge clk) sum_aligned_sign <= sum_ordered_sign;
    always @(posedge clk) sum_aligned_special <= sum_ordered_special;
    always @(posedge clk) sum_aligned_exponent <= sum_ordered_exponent;
    always @(posedge clk) sum_aligned_trailing <= sum_right_by_1
        | (27'd0 | {26'd0, |(sum_trailing & ~(~27'd0 << {sum_ordered_distance[4], 4'd0}))}
        | {26'd0, |(sum_right_by_16 & ~(~27'd0 << {sum_ordered_distance[3:2], 2'd0}))}
        | {26'd0, |(sum_right_by_4 & ~(~27'd0 << sum_ordered_distance[1:0]))});
    always @(posedge clk) sum_aligned_subtracts <= sum_ordered_subtracts;
    assign sum_added_significand = {1'd0, sum_aligned_significand}
        + (({1'd0, sum_aligned_trailing} ^ {28{sum_aligned_subtracts}}) + {27'd0, sum_aligned_subtracts});
    assign sum_added_sign = sum_aligned_sign;
    assign sum_added_special = sum_aligned_special;
    assign sum_added_exponent = sum_aligned_exponent;
    assign sum_added_subtracts = sum_aligned_subtracts;
    assign sum_is_negative = sum_added_subtracts & sum_added_significand[27];
    assign result_rebiased = sum_added_exponent + 8'd1;
    assign result_zeros_by_16 = sum_added_significand[27:12] == {16{sum_is_negative}};
    assign result_skip_by_16 = sum_added_significand << {result_zeros_by_16, 4'd0};
    assign result_zeros_by_4 = {result_skip_by_16[27:20] == {8{sum_is_negative}},
        (result_skip_by_16[27:24] == {4{sum_is_negative}}) ^ (result_skip_by_16[27:20] == {8{sum_is_negative}})
        ^ (result_skip_by_16[27:16] == {12{sum_is_negative}})};
    assign result_skip_by_4 = result_skip_by_16[27:12] << {result_zeros_by_4, 2'd0};
    assign result_zeros_by_1 = {result_skip_by_4[15:14] == {2{sum_is_negative}},
        (result_skip_by_4[15] == sum_is_negative) ^ (result_skip_by_4[15:14] == {2{sum_is_negative}})
        ^ (result_skip_by_4[15:13] == {3{sum_is_negative}})};
    assign result_zeros = {result_zeros_by_16, result_zeros_by_4, result_zeros_by_1};
    always @(posedge clk) result_counted_significand <= sum_added_significand;
    always @(posedge clk) result_counted_sign <= (sum_added_sign ^ sum_is_negative)
        & ~(sum_added_subtracts & (sum_added_significand == 28'd0));
    always @(posedge clk) result_counted_is_negated <= sum_is_negative;
    always @(posedge clk) result_counted_special <= sum_added_special;
    always @(posedge clk) result_counted_exponent <= result_rebiased;
    always @(posedge clk) result_counted_zeros <= result_zeros;
    assign result_room = result_counted_exponent - 8'd1;
    assign result_distance = (result_room < {3'd0, result_counted_zeros}) ? result_room[4:0] : result_counted_zeros;
    assign result_left_by_16 = result_counted_significand << {result_distance[4], 4'd0};
    assign result_left_by_4 = result_left_by_16 << {result_distance[3:2], 2'd0};
    assign result_left_by_1 = result_left_by_4 << result_distance[1:0];
    assign result_normalised_significand = {result_left_by_1[27:3], |result_left_by_1[2:0]};
    assign result_normalised_sign = result_counted_sign;
    assign result_normalised_is_negated = result_counted_is_negated;
    assign result_normalised_special = result_counted_special;
    assign result_normalised_exponent = result_counted_exponent - {3'd0, result_distance};
    assign result_unrounded = result_normalised_significand;
    assign result_overflows = (result_normalised_significand[25] ^ result_normalised_is_negated)
        & (8'd254 < result_normalised_exponent);
    assign result_packed = {result_normalised_sign & ~result_normalised_special[1],
        (result_normalised_special[0] | result_overflows) ? {~8'd0, result_normalised_special[1], 22'd0}
        : ({{8{result_normalised_significand[25] ^ result_normalised_is_negated}} & result_normalised_exponent,
                result_unrounded[24:2] ^ {23{result_normalised_is_negated}}}
            + {30'd0, (result_unrounded[1] & (result_unrounded[2] | result_unrounded[0]))
                ^ result_normalised_is_negated})};
    always @(posedge clk) y_1 <= result_packed;
    assign y = y_1;

    wire unused = &{1'b0, result_skip_by_16[11:0], result_skip_by_4[12:0], result_unrounded[25]};
endmodule

// `y = a + b` on 32-bit lanes: binary32, or integers that wrap. The latency is from 1 to 4.
module warpmesh_adder (
    input  wire clk,
    input  wire [255:0] a,
    input  wire [255:0] b,
    output wire [255:0] y
);
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;

    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};

    warpmesh_adder_lane lane_0 (
        .clk(clk),
        .a(a[31:0]),
        .b(b[31:0]),
        .y(lane_0_y)
    );

    warpmesh_adder_lane lane_1 (
        .clk(clk),
        .a(a[63:32]),
        .b(b[63:32]),
        .y(lane_1_y)
    );

    warpmesh_adder_lane lane_2 (
        .clk(clk),
        .a(a[95:64]),
        .b(b[95:64]),
        .y(lane_2_y)
    );

    warpmesh_adder_lane lane_3 (
        .clk(clk),
        .a(a[127:96]),
        .b(b[127:96]),
        .y(lane_3_y)
    );

    warpmesh_adder_lane lane_4 (
        .clk(clk),
        .a(a[159:128]),
        .b(b[159:128]),
        .y(lane_4_y)
    );

    warpmesh_adder_lane lane_5 (
        .clk(clk),
        .a(a[191:160]),
        .b(b[191:160]),
        .y(lane_5_y)
    );

    warpmesh_adder_lane lane_6 (
        .clk(clk),
        .a(a[223:192]),
        .b(b[223:192]),
        .y(lane_6_y)
    );

    warpmesh_adder_lane lane_7 (
        .clk(clk),
        .a(a[255:224]),
        .b(b[255:224]),
        .y(lane_7_y)
    );
endmodule

// Two banks behind one pipeline that reads a row, adds to it and writes it back, a row a cycle.
//
// - `write_execute` is always ready. Its user keeps writes that add `write_latency` cycles behind the last write to
// their row. After a write with `keeps_addend`, the next reads nothing, and adds to the same sums as that one did.
// - `write_load` waits for its row itself. If it adds, it takes a cycle that the array leaves free, with no addend
// kept; if not, it goes straight to a bank, so that a bias can be loaded under a running product.
// - `read_store` reads the bank that the pipeline is not reading.
//
// `sum` shows each write as it leaves the pipeline. Each write port has an input `NAME_adds`. The bank is the parity
// of a row's place in its block and of the block's number, so the array, which walks down blocks, and the DMA engines,
// which walk across them, both alternate.
//
// Cost: block RAM, and DIM adders.
module warpmesh_accumulator (
    input  wire clk,
    input  wire rst,
    input  wire read_store_valid,
    output wire read_store_ready,
    input  wire [8:0] read_store_address,
    output wire [255:0] read_store_data,
    input  wire write_execute_valid,
    output wire write_execute_ready,
    input  wire [8:0] write_execute_address,
    input  wire [7:0] write_execute_strobe,
    input  wire [255:0] write_execute_data,
    input  wire write_load_valid,
    output wire write_load_ready,
    input  wire [8:0] write_load_address,
    input  wire [7:0] write_load_strobe,
    input  wire [255:0] write_load_data,
    input  wire execute_adds,
    input  wire load_adds,
    input  wire keeps_addend,
    output wire sum_valid,
    output wire [8:0] sum_address,
    output wire [7:0] sum_strobe,
    output wire [255:0] sum_data
);
    wire banks_old_ready;
    wire [255:0] banks_old_data;
    wire banks_read_store_ready;
    wire [255:0] banks_read_store_data;
    wire banks_new_valid;
    wire banks_new_ready;
    wire [8:0] banks_new_address;
    wire [7:0] banks_new_strobe;
    wire [255:0] banks_new_data;
    wire banks_direct_ready;
    reg  is_kept;
    wire is_free;
    wire load_is_clear;
    wire load_goes;
    wire valid;
    wire adds;
    wire [8:0] address;
    wire [7:0] strobe;
    wire [255:0] data;
    reg  was_read;
    reg  was_kept;
    reg  [255:0] old;
    reg  [255:0] term_1;
    reg  [255:0] term_2;
    wire [255:0] adder_y;
    reg  valid_1;
    reg  [8:0] row_1;
    reg  valid_2;
    reg  [8:0] row_2;
    reg  valid_3;
    reg  [8:0] row_3;
    reg  valid_4;
    reg  [8:0] row_4;
    reg  valid_5;
    reg  [8:0] row_5;
    reg  valid_6;
    reg  [8:0] row_6;
    reg  [7:0] strobe_1;
    reg  [7:0] strobe_2;
    reg  [7:0] strobe_3;
    reg  [7:0] strobe_4;
    reg  [7:0] strobe_5;
    reg  [7:0] strobe_6;

    assign banks_new_valid = valid_6;
    assign banks_new_address = row_6;
    assign banks_new_strobe = strobe_6;
    assign banks_new_data = adder_y;
    assign read_store_ready = banks_read_store_ready;
    assign read_store_data = banks_read_store_data;
    assign write_execute_ready = 1'd1;
    assign write_load_ready = load_is_clear & (load_adds ? is_free : banks_direct_ready);

    always @(posedge clk) begin
        if (rst) begin
            is_kept <= 1'd0;
        end else if (write_execute_valid) begin
            is_kept <= keeps_addend;
        end
    end

    assign is_free = ~write_execute_valid & ~is_kept;
    assign load_is_clear = ~(1'd0 | (valid_1 & (row_1 == write_load_address))
        | (valid_2 & (row_2 == write_load_address)) | (valid_3 & (row_3 == write_load_address))
        | (valid_4 & (row_4 == write_load_address)) | (valid_5 & (row_5 == write_load_address))
        | (valid_6 & (row_6 == write_load_address)));
    assign load_goes = write_load_valid & load_is_clear;
    assign valid = write_execute_valid | (load_goes & load_adds & is_free);
    assign adds = ~write_execute_valid | execute_adds;
    assign address = write_execute_valid ? write_execute_address : write_load_address;
    assign strobe = write_execute_valid ? write_execute_strobe : write_load_strobe;
    assign data = write_execute_valid ? write_execute_data : write_load_data;
    always @(posedge clk) was_read <= adds;
    always @(posedge clk) was_kept <= is_kept;

    always @(posedge clk) begin
        if (~was_kept) begin
            old <= was_read ? banks_old_data : {8{32'h80000000}};
        end
    end

    always @(posedge clk) term_1 <= data;
    always @(posedge clk) term_2 <= term_1;

    always @(posedge clk) begin
        if (rst) begin
            valid_1 <= 1'd0;
        end else begin
            valid_1 <= valid;
        end
    end

    always @(posedge clk) row_1 <= address;

    always @(posedge clk) begin
        if (rst) begin
            valid_2 <= 1'd0;
        end else begin
            valid_2 <= valid_1;
        end
    end

    always @(posedge clk) row_2 <= row_1;

    always @(posedge clk) begin
        if (rst) begin
            valid_3 <= 1'd0;
        end else begin
            valid_3 <= valid_2;
        end
    end

    always @(posedge clk) row_3 <= row_2;

    always @(posedge clk) begin
        if (rst) begin
            valid_4 <= 1'd0;
        end else begin
            valid_4 <= valid_3;
        end
    end

    always @(posedge clk) row_4 <= row_3;

    always @(posedge clk) begin
        if (rst) begin
            valid_5 <= 1'd0;
        end else begin
            valid_5 <= valid_4;
        end
    end

    always @(posedge clk) row_5 <= row_4;

    always @(posedge clk) begin
        if (rst) begin
            valid_6 <= 1'd0;
        end else begin
            valid_6 <= valid_5;
        end
    end

    always @(posedge clk) row_6 <= row_5;
    always @(posedge clk) strobe_1 <= strobe;
    always @(posedge clk) strobe_2 <= strobe_1;
    always @(posedge clk) strobe_3 <= strobe_2;
    always @(posedge clk) strobe_4 <= strobe_3;
    always @(posedge clk) strobe_5 <= strobe_4;
    always @(posedge clk) strobe_6 <= strobe_5;
    assign sum_valid = banks_new_valid;
    assign sum_address = banks_new_address;
    assign sum_strobe = banks_new_strobe;
    assign sum_data = banks_new_data;

    wire unused = &{1'b0, banks_old_ready, banks_new_ready};

    warpmesh_accumulator_banks banks (
        .clk(clk),
        .old_valid(~is_kept & (write_execute_valid ? execute_adds : (write_load_valid & load_adds))),
        .old_ready(banks_old_ready),
        .old_address(address),
        .old_data(banks_old_data),
        .read_store_valid(read_store_valid),
        .read_store_ready(banks_read_store_ready),
        .read_store_address(read_store_address),
        .read_store_data(banks_read_store_data),
        .new_valid(banks_new_valid),
        .new_ready(banks_new_ready),
        .new_address(banks_new_address),
        .new_strobe(banks_new_strobe),
        .new_data(banks_new_data),
        .direct_valid(load_goes & ~load_adds),
        .direct_ready(banks_direct_ready),
        .direct_address(write_load_address),
        .direct_strobe(write_load_strobe),
        .direct_data(write_load_data)
    );

    warpmesh_adder adder (
        .clk(clk),
        .a(old),
        .b(term_2),
        .y(adder_y)
    );
endmodule

// The top module, which joins the blocks and has no logic of its own beyond the soft reset, BUSY and the ports that
// report on them. `docs/hardware.md` describes its ports, and gives each queue's capacity and rate.
module warpmesh (
    input  wire clk,
    input  wire rst,
    input  wire reg_write_valid,
    output wire reg_write_ready,
    input  wire [7:0] reg_write_offset,
    input  wire [31:0] reg_write_data,
    input  wire [7:0] reg_read_offset,
    output wire [31:0] reg_read_data,
    input  wire cmd_valid,
    output wire cmd_ready,
    input  wire [6:0] cmd_funct,
    input  wire [63:0] cmd_rs1,
    input  wire [63:0] cmd_rs2,
    output wire [31:0] cmd_result,
    input  wire smem_valid,
    output wire smem_ready,
    input  wire [10:0] smem_line,
    input  wire [31:0] smem_strobe,
    input  wire [255:0] smem_wdata,
    output wire smem_rvalid,
    output wire [255:0] smem_rdata,
    output wire busy,
    output wire error,
    output wire irq,
    output wire [2:0] activity_mesh,
    output wire activity_load,
    output wire activity_store,
    input  wire [7:0] s_axil_awaddr,
    input  wire [2:0] s_axil_awprot,
    input  wire s_axil_awvalid,
    output wire s_axil_awready,
    input  wire [31:0] s_axil_wdata,
    input  wire [3:0] s_axil_wstrb,
    input  wire s_axil_wvalid,
    output wire s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output wire s_axil_bvalid,
    input  wire s_axil_bready,
    input  wire [7:0] s_axil_araddr,
    input  wire [2:0] s_axil_arprot,
    input  wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input  wire s_axil_rready,
    output wire m_axi_arid,
    output wire [31:0] m_axi_araddr,
    output wire [7:0] m_axi_arlen,
    output wire [2:0] m_axi_arsize,
    output wire [1:0] m_axi_arburst,
    output wire m_axi_arlock,
    output wire [3:0] m_axi_arcache,
    output wire [2:0] m_axi_arprot,
    output wire m_axi_arvalid,
    input  wire m_axi_arready,
    input  wire m_axi_rid,
    input  wire [1:0] m_axi_rresp,
    input  wire m_axi_rvalid,
    output wire m_axi_rready,
    input  wire [255:0] m_axi_rdata,
    input  wire m_axi_rlast,
    output wire m_axi_awid,
    output wire [31:0] m_axi_awaddr,
    output wire [7:0] m_axi_awlen,
    output wire [2:0] m_axi_awsize,
    output wire [1:0] m_axi_awburst,
    output wire m_axi_awlock,
    output wire [3:0] m_axi_awcache,
    output wire [2:0] m_axi_awprot,
    output wire m_axi_awvalid,
    input  wire m_axi_awready,
    input  wire m_axi_bid,
    input  wire [1:0] m_axi_bresp,
    input  wire m_axi_bvalid,
    output wire m_axi_bready,
    output wire [255:0] m_axi_wdata,
    output wire [31:0] m_axi_wstrb,
    output wire m_axi_wlast,
    output wire m_axi_wvalid,
    input  wire m_axi_wready
);
    localparam [2:0] MESH_STATE_COMMAND = 3'd0;
    localparam [2:0] MESH_STATE_BUSY = 3'd1;
    localparam [2:0] MESH_STATE_LOAD = 3'd2;
    localparam [2:0] MESH_STATE_STORE = 3'd3;
    localparam [2:0] MESH_STATE_BANK = 3'd4;

    wire host_axil_awready;
    wire host_axil_wready;
    wire [1:0] host_axil_bresp;
    wire host_axil_bvalid;
    wire host_axil_arready;
    wire [31:0] host_axil_rdata;
    wire [1:0] host_axil_rresp;
    wire host_axil_rvalid;
    wire host_cores_ready;
    wire host_write_valid;
    wire [7:0] host_write_offset;
    wire [31:0] host_write_data;
    wire [3:0] host_skipped_bytes;
    wire host_read_valid;
    wire [7:0] host_read_offset;
    wire host_resets;
    wire [31:0] registers_cores_read_data;
    wire [31:0] registers_host_read_data;
    wire registers_error;
    wire registers_irq;
    wire [7:0] registers_occupancy;
    wire guard_m_axi_arvalid;
    wire guard_dma_arready;
    wire [31:0] guard_read_address;
    wire guard_m_axi_awvalid;
    wire guard_dma_awready;
    wire guard_m_axi_wvalid;
    wire guard_dma_wready;
    wire guard_is_stopping;
    wire guard_clears;
    wire any_reset;
    wire command_port_write_valid;
    wire command_port_write_ready;
    wire [7:0] command_port_write_offset;
    wire [31:0] command_port_write_data;
    wire command_port_direct_ready;
    wire command_port_commands_valid;
    wire [127:0] command_port_commands_data_operands;
    wire [6:0] command_port_commands_data_number;
    wire command_port_commands_data_undefined;
    wire command_port_entering_valid;
    wire [127:0] command_port_entering_data_operands;
    wire [6:0] command_port_entering_data_number;
    wire command_port_entering_data_undefined;
    wire command_port_loop_queued;
    wire command_port_loop_pending;
    wire command_port_holding;
    wire [4:0] command_port_free;
    wire decoder_commands_ready;
    wire [7:0] decoder_refusal_cause;
    wire [6:0] decoder_refusal_number;
    wire [31:0] decoder_refusal_index;
    wire decoder_jobs_valid;
    wire [19:0] decoder_jobs_data_write_first;
    wire [19:0] decoder_jobs_data_write_end;
    wire [19:0] decoder_jobs_data_a_first;
    wire [19:0] decoder_jobs_data_a_end;
    wire [19:0] decoder_jobs_data_b_first;
    wire [19:0] decoder_jobs_data_b_end;
    wire [19:0] decoder_jobs_data_d_first;
    wire [19:0] decoder_jobs_data_d_end;
    wire [1:0] decoder_jobs_data_queue;
    wire [31:0] decoder_transfer_address;
    wire [31:0] decoder_transfer_row_stride;
    wire [31:0] decoder_transfer_strip_stride;
    wire [31:0] decoder_transfer_scale;
    wire [15:0] decoder_transfer_strips;
    wire [15:0] decoder_transfer_block_step;
    wire [15:0] decoder_transfer_repeats;
    wire [19:0] decoder_transfer_row;
    wire [19:0] decoder_transfer_columns;
    wire [7:0] decoder_transfer_strip_rows;
    wire [7:0] decoder_transfer_last_strip_rows;
    wire [7:0] decoder_transfer_pooling_image_rows;
    wire [7:0] decoder_transfer_pooling_image_columns;
    wire [1:0] decoder_transfer_pooling_size;
    wire [1:0] decoder_transfer_pooling_stride;
    wire [1:0] decoder_transfer_pooling_upper_pad;
    wire [1:0] decoder_transfer_pooling_left_pad;
    wire [2:0] decoder_transfer_step;
    wire [1:0] decoder_transfer_set;
    wire decoder_transfer_accumulator;
    wire decoder_transfer_wide;
    wire decoder_transfer_accumulate;
    wire decoder_transfer_relu;
    wire decoder_transfer_local_only;
    wire decoder_transfer_is_silent;
    wire decoder_transfer_packs;
    wire decoder_transfer_is_continued;
    wire decoder_transfer_joins_strips;
    wire decoder_transfer_ends_strip;
    wire decoder_transfer_ends_plane;
    wire decoder_transfer_ends_job;
    wire [15:0] decoder_product_i;
    wire [15:0] decoder_product_j;
    wire [15:0] decoder_product_k;
    wire [15:0] decoder_product_a_step;
    wire [15:0] decoder_product_c_step;
    wire [7:0] decoder_product_a_rows;
    wire [7:0] decoder_product_a_columns;
    wire [7:0] decoder_product_b_rows;
    wire [7:0] decoder_product_b_columns;
    wire [7:0] decoder_product_d_rows;
    wire [7:0] decoder_product_d_columns;
    wire [7:0] decoder_product_c_rows;
    wire [7:0] decoder_product_c_columns;
    wire [19:0] decoder_product_a_row;
    wire [19:0] decoder_product_b_row;
    wire [19:0] decoder_product_d_row;
    wire [19:0] decoder_product_c_row;
    wire decoder_product_a_by_column;
    wire decoder_product_b_by_column;
    wire decoder_product_transpose_a;
    wire decoder_product_transpose_b;
    wire decoder_product_loads_weights;
    wire decoder_product_accumulate;
    wire decoder_product_has_bias_row;
    wire decoder_product_to_scratchpad;
    wire decoder_product_relu;
    wire decoder_product_output_stationary;
    wire decoder_product_continues;
    wire [4:0] decoder_product_shift;
    wire decoder_product_more_follow;
    wire decoder_is_of_loop;
    wire decoder_is_of_mvout;
    wire gate_decoded_ready;
    wire gate_jobs_valid;
    wire [19:0] gate_jobs_data_write_first;
    wire [19:0] gate_jobs_data_write_end;
    wire [19:0] gate_jobs_data_a_first;
    wire [19:0] gate_jobs_data_a_end;
    wire [19:0] gate_jobs_data_b_first;
    wire [19:0] gate_jobs_data_b_end;
    wire [19:0] gate_jobs_data_d_first;
    wire [19:0] gate_jobs_data_d_end;
    wire [1:0] gate_jobs_data_queue;
    wire tracker_jobs_ready;
    wire tracker_start_load_valid;
    wire [31:0] tracker_start_load_data_address;
    wire [31:0] tracker_start_load_data_row_stride;
    wire [31:0] tracker_start_load_data_strip_stride;
    wire [31:0] tracker_start_load_data_scale;
    wire [15:0] tracker_start_load_data_strips;
    wire [15:0] tracker_start_load_data_block_step;
    wire [15:0] tracker_start_load_data_repeats;
    wire [19:0] tracker_start_load_data_row;
    wire [19:0] tracker_start_load_data_columns;
    wire [7:0] tracker_start_load_data_strip_rows;
    wire [7:0] tracker_start_load_data_last_strip_rows;
    wire [7:0] tracker_start_load_data_pooling_image_rows;
    wire [7:0] tracker_start_load_data_pooling_image_columns;
    wire [1:0] tracker_start_load_data_pooling_size;
    wire [1:0] tracker_start_load_data_pooling_stride;
    wire [1:0] tracker_start_load_data_pooling_upper_pad;
    wire [1:0] tracker_start_load_data_pooling_left_pad;
    wire [2:0] tracker_start_load_data_step;
    wire [1:0] tracker_start_load_data_set;
    wire tracker_start_load_data_accumulator;
    wire tracker_start_load_data_wide;
    wire tracker_start_load_data_accumulate;
    wire tracker_start_load_data_relu;
    wire tracker_start_load_data_local_only;
    wire tracker_start_load_data_is_silent;
    wire tracker_start_load_data_packs;
    wire tracker_start_load_data_is_continued;
    wire tracker_start_load_data_joins_strips;
    wire tracker_start_load_data_ends_strip;
    wire tracker_start_load_data_ends_plane;
    wire tracker_start_load_data_ends_job;
    wire [7:0] tracker_load_jobs;
    wire tracker_load_running;
    wire tracker_load_blocked;
    wire tracker_start_execute_valid;
    wire [15:0] tracker_start_execute_data_i;
    wire [15:0] tracker_start_execute_data_j;
    wire [15:0] tracker_start_execute_data_k;
    wire [15:0] tracker_start_execute_data_a_step;
    wire [15:0] tracker_start_execute_data_c_step;
    wire [7:0] tracker_start_execute_data_a_rows;
    wire [7:0] tracker_start_execute_data_a_columns;
    wire [7:0] tracker_start_execute_data_b_rows;
    wire [7:0] tracker_start_execute_data_b_columns;
    wire [7:0] tracker_start_execute_data_d_rows;
    wire [7:0] tracker_start_execute_data_d_columns;
    wire [7:0] tracker_start_execute_data_c_rows;
    wire [7:0] tracker_start_execute_data_c_columns;
    wire [19:0] tracker_start_execute_data_a_row;
    wire [19:0] tracker_start_execute_data_b_row;
    wire [19:0] tracker_start_execute_data_d_row;
    wire [19:0] tracker_start_execute_data_c_row;
    wire tracker_start_execute_data_a_by_column;
    wire tracker_start_execute_data_b_by_column;
    wire tracker_start_execute_data_transpose_a;
    wire tracker_start_execute_data_transpose_b;
    wire tracker_start_execute_data_loads_weights;
    wire tracker_start_execute_data_accumulate;
    wire tracker_start_execute_data_has_bias_row;
    wire tracker_start_execute_data_to_scratchpad;
    wire tracker_start_execute_data_relu;
    wire tracker_start_execute_data_output_stationary;
    wire tracker_start_execute_data_continues;
    wire [4:0] tracker_start_execute_data_shift;
    wire tracker_start_execute_data_more_follow;
    wire [7:0] tracker_execute_jobs;
    wire tracker_execute_running;
    wire tracker_execute_blocked;
    wire tracker_start_store_valid;
    wire [31:0] tracker_start_store_data_address;
    wire [31:0] tracker_start_store_data_row_stride;
    wire [31:0] tracker_start_store_data_strip_stride;
    wire [31:0] tracker_start_store_data_scale;
    wire [15:0] tracker_start_store_data_strips;
    wire [15:0] tracker_start_store_data_block_step;
    wire [15:0] tracker_start_store_data_repeats;
    wire [19:0] tracker_start_store_data_row;
    wire [19:0] tracker_start_store_data_columns;
    wire [7:0] tracker_start_store_data_strip_rows;
    wire [7:0] tracker_start_store_data_last_strip_rows;
    wire [7:0] tracker_start_store_data_pooling_image_rows;
    wire [7:0] tracker_start_store_data_pooling_image_columns;
    wire [1:0] tracker_start_store_data_pooling_size;
    wire [1:0] tracker_start_store_data_pooling_stride;
    wire [1:0] tracker_start_store_data_pooling_upper_pad;
    wire [1:0] tracker_start_store_data_pooling_left_pad;
    wire [2:0] tracker_start_store_data_step;
    wire [1:0] tracker_start_store_data_set;
    wire tracker_start_store_data_accumulator;
    wire tracker_start_store_data_wide;
    wire tracker_start_store_data_accumulate;
    wire tracker_start_store_data_relu;
    wire tracker_start_store_data_local_only;
    wire tracker_start_store_data_is_silent;
    wire tracker_start_store_data_packs;
    wire tracker_start_store_data_is_continued;
    wire tracker_start_store_data_joins_strips;
    wire tracker_start_store_data_ends_strip;
    wire tracker_start_store_data_ends_plane;
    wire tracker_start_store_data_ends_job;
    wire [7:0] tracker_store_jobs;
    wire tracker_store_running;
    wire tracker_store_blocked;
    wire tracker_load_waits_for_load;
    wire tracker_load_waits_for_execute;
    wire tracker_load_waits_for_store;
    wire tracker_execute_waits_for_load;
    wire tracker_execute_waits_for_execute;
    wire tracker_execute_waits_for_store;
    wire tracker_store_waits_for_load;
    wire tracker_store_waits_for_execute;
    wire tracker_store_waits_for_store;
    wire tracker_loop_finished;
    wire tracker_holding;
    wire load_jobs_ready;
    wire load_m_axi_arid;
    wire [31:0] load_m_axi_araddr;
    wire [7:0] load_m_axi_arlen;
    wire [2:0] load_m_axi_arsize;
    wire [1:0] load_m_axi_arburst;
    wire load_m_axi_arlock;
    wire [3:0] load_m_axi_arcache;
    wire [2:0] load_m_axi_arprot;
    wire load_m_axi_arvalid;
    wire [11:0] load_bytes;
    wire load_m_axi_rready;
    wire load_failed;
    wire load_scratchpad_valid;
    wire [10:0] load_scratchpad_address;
    wire [7:0] load_scratchpad_strobe;
    wire [255:0] load_scratchpad_data;
    wire load_accumulator_valid;
    wire load_accumulator_ready;
    wire [8:0] load_accumulator_address;
    wire [7:0] load_accumulator_strobe;
    wire [255:0] load_accumulator_data;
    wire load_adds;
    wire load_done;
    wire execute_jobs_ready;
    wire execute_feeds;
    wire execute_is_due;
    wire execute_read_a_valid;
    wire [10:0] execute_read_a_address;
    wire execute_read_b_valid;
    wire [10:0] execute_read_b_address;
    wire execute_read_d_valid;
    wire [10:0] execute_read_d_address;
    wire execute_a_can_wait;
    wire execute_accumulator_valid;
    wire [8:0] execute_accumulator_address;
    wire [7:0] execute_accumulator_strobe;
    wire [255:0] execute_accumulator_data;
    wire execute_adds;
    wire execute_keeps_addend;
    wire execute_scratchpad_valid;
    wire [10:0] execute_scratchpad_address;
    wire [7:0] execute_scratchpad_strobe;
    wire [255:0] execute_scratchpad_data;
    wire execute_done;
    wire store_jobs_ready;
    wire store_m_axi_awid;
    wire [31:0] store_m_axi_awaddr;
    wire [7:0] store_m_axi_awlen;
    wire [2:0] store_m_axi_awsize;
    wire [1:0] store_m_axi_awburst;
    wire store_m_axi_awlock;
    wire [3:0] store_m_axi_awcache;
    wire [2:0] store_m_axi_awprot;
    wire store_m_axi_awvalid;
    wire store_m_axi_bready;
    wire store_failed;
    wire [31:0] store_failed_address;
    wire store_scratchpad_read_valid;
    wire [10:0] store_scratchpad_read_address;
    wire store_accumulator_read_valid;
    wire store_accumulator_read_ready;
    wire [8:0] store_accumulator_read_address;
    wire [11:0] store_bytes;
    wire [255:0] store_m_axi_wdata;
    wire [31:0] store_m_axi_wstrb;
    wire store_m_axi_wlast;
    wire store_m_axi_wvalid;
    wire store_scratchpad_write_valid;
    wire [10:0] store_scratchpad_write_address;
    wire [7:0] store_scratchpad_write_strobe;
    wire [255:0] store_scratchpad_write_data;
    wire store_frees;
    wire store_done;
    wire scratchpad_read_d_valid;
    wire scratchpad_read_d_ready;
    wire [10:0] scratchpad_read_d_address;
    wire [255:0] scratchpad_read_d_data;
    wire scratchpad_read_a_valid;
    wire scratchpad_read_a_ready;
    wire [10:0] scratchpad_read_a_address;
    wire [255:0] scratchpad_read_a_data;
    wire scratchpad_read_b_valid;
    wire scratchpad_read_b_ready;
    wire [10:0] scratchpad_read_b_address;
    wire [255:0] scratchpad_read_b_data;
    wire scratchpad_read_store_valid;
    wire scratchpad_read_store_ready;
    wire [10:0] scratchpad_read_store_address;
    wire [255:0] scratchpad_read_store_data;
    wire scratchpad_write_execute_valid;
    wire scratchpad_write_execute_ready;
    wire [10:0] scratchpad_write_execute_address;
    wire [7:0] scratchpad_write_execute_strobe;
    wire [255:0] scratchpad_write_execute_data;
    wire scratchpad_write_load_valid;
    wire scratchpad_write_load_ready;
    wire [10:0] scratchpad_write_load_address;
    wire [7:0] scratchpad_write_load_strobe;
    wire [255:0] scratchpad_write_load_data;
    wire scratchpad_write_store_valid;
    wire scratchpad_write_store_ready;
    wire [10:0] scratchpad_write_store_address;
    wire [7:0] scratchpad_write_store_strobe;
    wire [255:0] scratchpad_write_store_data;
    wire scratchpad_shared_ready;
    wire scratchpad_shared_rvalid;
    wire [255:0] scratchpad_shared_rdata;
    wire scratchpad_serves_cores;
    wire accumulator_read_store_ready;
    wire [255:0] accumulator_read_store_data;
    wire accumulator_write_execute_ready;
    wire accumulator_write_load_ready;
    wire accumulator_sum_valid;
    wire [8:0] accumulator_sum_address;
    wire [7:0] accumulator_sum_strobe;
    wire [255:0] accumulator_sum_data;
    reg  [2:0] last_mesh;
    reg  last_load;
    reg  last_store;
    wire probe_read_d;
    wire [10:0] probe_read_d_address;
    wire probe_read_a;
    wire [10:0] probe_read_a_address;
    wire probe_read_b;
    wire [10:0] probe_read_b_address;
    wire probe_read_store;
    wire [10:0] probe_read_store_address;
    wire probe_write_execute;
    wire [10:0] probe_write_execute_address;
    wire [7:0] probe_write_execute_strobe;
    wire [255:0] probe_write_execute_data;
    wire probe_write_load;
    wire [10:0] probe_write_load_address;
    wire [7:0] probe_write_load_strobe;
    wire [255:0] probe_write_load_data;
    wire probe_write_store;
    wire [10:0] probe_write_store_address;
    wire [7:0] probe_write_store_strobe;
    wire [255:0] probe_write_store_data;
    wire probe_replace_sum;
    wire [8:0] probe_replace_sum_address;
    wire [7:0] probe_replace_sum_strobe;
    wire [255:0] probe_replace_sum_data;
    wire probe_write_sum;
    wire [8:0] probe_write_sum_address;
    wire [7:0] probe_write_sum_strobe;
    wire [255:0] probe_write_sum_data;
    wire probe_load_adds;
    wire probe_execute_adds;
    wire probe_reads_sums;
    wire probe_serves_cores;
    wire probe_load_done;
    wire [7:0] probe_load_jobs;
    wire probe_load_running;
    wire probe_load_waits_for_load;
    wire probe_load_waits_for_execute;
    wire probe_load_waits_for_store;
    wire probe_execute_done;
    wire [7:0] probe_execute_jobs;
    wire probe_execute_running;
    wire probe_execute_waits_for_load;
    wire probe_execute_waits_for_execute;
    wire probe_execute_waits_for_store;
    wire probe_store_done;
    wire [7:0] probe_store_jobs;
    wire probe_store_running;
    wire probe_store_waits_for_load;
    wire probe_store_waits_for_execute;
    wire probe_store_waits_for_store;
    wire [7:0] probe_occupancy;
    wire [7:0] probe_refusal_cause;
    wire [31:0] probe_refusal_index;

    assign any_reset = rst | guard_clears;
    assign command_port_write_valid = host_write_valid;
    assign command_port_write_offset = host_write_offset;
    assign command_port_write_data = host_write_data;
    assign load_accumulator_ready = accumulator_write_load_ready;
    assign store_accumulator_read_ready = accumulator_read_store_ready;
    assign scratchpad_read_d_valid = execute_read_d_valid;
    assign scratchpad_read_d_address = execute_read_d_address;
    assign scratchpad_read_a_valid = execute_read_a_valid;
    assign scratchpad_read_a_address = execute_read_a_address;
    assign scratchpad_read_b_valid = execute_read_b_valid;
    assign scratchpad_read_b_address = execute_read_b_address;
    assign scratchpad_read_store_valid = store_scratchpad_read_valid;
    assign scratchpad_read_store_address = store_scratchpad_read_address;
    assign scratchpad_write_execute_valid = execute_scratchpad_valid;
    assign scratchpad_write_execute_address = execute_scratchpad_address;
    assign scratchpad_write_execute_strobe = execute_scratchpad_strobe;
    assign scratchpad_write_execute_data = execute_scratchpad_data;
    assign scratchpad_write_load_valid = load_scratchpad_valid;
    assign scratchpad_write_load_address = load_scratchpad_address;
    assign scratchpad_write_load_strobe = load_scratchpad_strobe;
    assign scratchpad_write_load_data = load_scratchpad_data;
    assign scratchpad_write_store_valid = store_scratchpad_write_valid;
    assign scratchpad_write_store_address = store_scratchpad_write_address;
    assign scratchpad_write_store_strobe = store_scratchpad_write_strobe;
    assign scratchpad_write_store_data = store_scratchpad_write_data;
    assign reg_write_ready = host_cores_ready;
    assign reg_read_data = registers_cores_read_data;
    assign cmd_ready = command_port_direct_ready;
    assign cmd_result = 32'd0;
    assign smem_ready = scratchpad_shared_ready;
    assign smem_rvalid = scratchpad_shared_rvalid;
    assign smem_rdata = scratchpad_shared_rdata;
    assign busy = command_port_holding | decoder_jobs_valid | tracker_holding;
    assign error = registers_error;
    assign irq = registers_irq;

    always @(posedge clk) begin
        if (any_reset) begin
            last_mesh <= 3'd0;
        end else begin
            last_mesh <= execute_feeds ? MESH_STATE_BUSY : execute_is_due ? MESH_STATE_BANK
                : (tracker_execute_waits_for_load | (~tracker_execute_blocked & tracker_load_running)) ? MESH_STATE_LOAD
                : (tracker_execute_waits_for_store | (~tracker_execute_blocked & tracker_store_running))
                ? MESH_STATE_STORE : tracker_execute_waits_for_execute ? MESH_STATE_BANK : MESH_STATE_COMMAND;
        end
    end

    assign activity_mesh = last_mesh;

    always @(posedge clk) begin
        if (any_reset) begin
            last_load <= 1'd0;
        end else begin
            last_load <= tracker_load_running;
        end
    end

    assign activity_load = last_load;

    always @(posedge clk) begin
        if (any_reset) begin
            last_store <= 1'd0;
        end else begin
            last_store <= tracker_store_running;
        end
    end

    assign activity_store = last_store;
    assign s_axil_awready = host_axil_awready;
    assign s_axil_wready = host_axil_wready;
    assign s_axil_bresp = host_axil_bresp;
    assign s_axil_bvalid = host_axil_bvalid;
    assign s_axil_arready = host_axil_arready;
    assign s_axil_rdata = host_axil_rdata;
    assign s_axil_rresp = host_axil_rresp;
    assign s_axil_rvalid = host_axil_rvalid;
    assign m_axi_arid = load_m_axi_arid;
    assign m_axi_araddr = load_m_axi_araddr;
    assign m_axi_arlen = load_m_axi_arlen;
    assign m_axi_arsize = load_m_axi_arsize;
    assign m_axi_arburst = load_m_axi_arburst;
    assign m_axi_arlock = load_m_axi_arlock;
    assign m_axi_arcache = load_m_axi_arcache;
    assign m_axi_arprot = load_m_axi_arprot;
    assign m_axi_arvalid = guard_m_axi_arvalid;
    assign m_axi_rready = load_m_axi_rready;
    assign m_axi_awid = store_m_axi_awid;
    assign m_axi_awaddr = store_m_axi_awaddr;
    assign m_axi_awlen = store_m_axi_awlen;
    assign m_axi_awsize = store_m_axi_awsize;
    assign m_axi_awburst = store_m_axi_awburst;
    assign m_axi_awlock = store_m_axi_awlock;
    assign m_axi_awcache = store_m_axi_awcache;
    assign m_axi_awprot = store_m_axi_awprot;
    assign m_axi_awvalid = guard_m_axi_awvalid;
    assign m_axi_bready = store_m_axi_bready;
    assign m_axi_wdata = store_m_axi_wdata;
    assign m_axi_wstrb = store_m_axi_wstrb;
    assign m_axi_wlast = store_m_axi_wlast;
    assign m_axi_wvalid = guard_m_axi_wvalid;
    assign probe_read_d = scratchpad_read_d_valid & scratchpad_read_d_ready;
    assign probe_read_d_address = scratchpad_read_d_address;
    assign probe_read_a = scratchpad_read_a_valid & scratchpad_read_a_ready;
    assign probe_read_a_address = scratchpad_read_a_address;
    assign probe_read_b = scratchpad_read_b_valid & scratchpad_read_b_ready;
    assign probe_read_b_address = scratchpad_read_b_address;
    assign probe_read_store = scratchpad_read_store_valid & scratchpad_read_store_ready;
    assign probe_read_store_address = scratchpad_read_store_address;
    assign probe_write_execute = scratchpad_write_execute_valid & scratchpad_write_execute_ready;
    assign probe_write_execute_address = scratchpad_write_execute_address;
    assign probe_write_execute_strobe = scratchpad_write_execute_strobe;
    assign probe_write_execute_data = scratchpad_write_execute_data;
    assign probe_write_load = scratchpad_write_load_valid & scratchpad_write_load_ready;
    assign probe_write_load_address = scratchpad_write_load_address;
    assign probe_write_load_strobe = scratchpad_write_load_strobe;
    assign probe_write_load_data = scratchpad_write_load_data;
    assign probe_write_store = scratchpad_write_store_valid & scratchpad_write_store_ready;
    assign probe_write_store_address = scratchpad_write_store_address;
    assign probe_write_store_strobe = scratchpad_write_store_strobe;
    assign probe_write_store_data = scratchpad_write_store_data;
    assign probe_replace_sum = load_accumulator_valid & load_accumulator_ready & ~load_adds;
    assign probe_replace_sum_address = load_accumulator_address;
    assign probe_replace_sum_strobe = load_accumulator_strobe;
    assign probe_replace_sum_data = load_accumulator_data;
    assign probe_write_sum = accumulator_sum_valid;
    assign probe_write_sum_address = accumulator_sum_address;
    assign probe_write_sum_strobe = accumulator_sum_strobe;
    assign probe_write_sum_data = accumulator_sum_data;
    assign probe_load_adds = load_accumulator_valid & load_accumulator_ready & load_adds;
    assign probe_execute_adds = execute_accumulator_valid;
    assign probe_reads_sums = store_accumulator_read_valid & store_accumulator_read_ready;
    assign probe_serves_cores = scratchpad_serves_cores;
    assign probe_load_done = load_done;
    assign probe_load_jobs = tracker_load_jobs;
    assign probe_load_running = tracker_load_running;
    assign probe_load_waits_for_load = tracker_load_waits_for_load;
    assign probe_load_waits_for_execute = tracker_load_waits_for_execute;
    assign probe_load_waits_for_store = tracker_load_waits_for_store;
    assign probe_execute_done = execute_done;
    assign probe_execute_jobs = tracker_execute_jobs;
    assign probe_execute_running = tracker_execute_running;
    assign probe_execute_waits_for_load = tracker_execute_waits_for_load;
    assign probe_execute_waits_for_execute = tracker_execute_waits_for_execute;
    assign probe_execute_waits_for_store = tracker_execute_waits_for_store;
    assign probe_store_done = store_done;
    assign probe_store_jobs = tracker_store_jobs;
    assign probe_store_running = tracker_store_running;
    assign probe_store_waits_for_load = tracker_store_waits_for_load;
    assign probe_store_waits_for_execute = tracker_store_waits_for_execute;
    assign probe_store_waits_for_store = tracker_store_waits_for_store;
    assign probe_occupancy = registers_occupancy;
    assign probe_refusal_cause = decoder_refusal_cause;
    assign probe_refusal_index = decoder_refusal_index;

    wire unused = &{1'b0, command_port_entering_valid, command_port_entering_data_undefined,
        command_port_entering_data_number, command_port_entering_data_operands, load_bytes, store_bytes, probe_read_d,
        probe_read_d_address, probe_read_a, probe_read_a_address, probe_read_b, probe_read_b_address, probe_read_store,
        probe_read_store_address, probe_write_execute, probe_write_execute_address, probe_write_execute_strobe,
        probe_write_execute_data, probe_write_load, probe_write_load_address, probe_write_load_strobe,
        probe_write_load_data, probe_write_store, probe_write_store_address, probe_write_store_strobe,
        probe_write_store_data, probe_replace_sum, probe_replace_sum_address, probe_replace_sum_strobe,
        probe_replace_sum_data, probe_write_sum, probe_write_sum_address, probe_write_sum_strobe, probe_write_sum_data,
        probe_load_adds, probe_execute_adds, probe_reads_sums, probe_serves_cores, probe_load_done, probe_load_jobs,
        probe_load_running, probe_load_waits_for_load, probe_load_waits_for_execute, probe_load_waits_for_store,
        probe_execute_done, probe_execute_jobs, probe_execute_running, probe_execute_waits_for_load,
        probe_execute_waits_for_execute, probe_execute_waits_for_store, probe_store_done, probe_store_jobs,
        probe_store_running, probe_store_waits_for_load, probe_store_waits_for_execute, probe_store_waits_for_store,
        probe_occupancy, probe_refusal_cause, probe_refusal_index};

    warpmesh_host_port host (
        .clk(clk),
        .rst(rst),
        .axil_awaddr(s_axil_awaddr),
        .axil_awprot(s_axil_awprot),
        .axil_awvalid(s_axil_awvalid),
        .axil_awready(host_axil_awready),
        .axil_wdata(s_axil_wdata),
        .axil_wstrb(s_axil_wstrb),
        .axil_wvalid(s_axil_wvalid),
        .axil_wready(host_axil_wready),
        .axil_bresp(host_axil_bresp),
        .axil_bvalid(host_axil_bvalid),
        .axil_bready(s_axil_bready),
        .axil_araddr(s_axil_araddr),
        .axil_arprot(s_axil_arprot),
        .axil_arvalid(s_axil_arvalid),
        .axil_arready(host_axil_arready),
        .axil_rdata(host_axil_rdata),
        .axil_rresp(host_axil_rresp),
        .axil_rvalid(host_axil_rvalid),
        .axil_rready(s_axil_rready),
        .cores_valid(reg_write_valid),
        .cores_ready(host_cores_ready),
        .cores_offset(reg_write_offset),
        .cores_data(reg_write_data),
        .write_valid(host_write_valid),
        .write_ready(command_port_write_ready),
        .write_offset(host_write_offset),
        .write_data(host_write_data),
        .skipped_bytes(host_skipped_bytes),
        .read_valid(host_read_valid),
        .read_offset(host_read_offset),
        .read_data(registers_host_read_data),
        .resets(host_resets)
    );

    warpmesh_status registers (
        .clk(clk),
        .rst(rst),
        .clears(guard_clears),
        .is_resetting(guard_is_stopping),
        .cores_read_valid(1'd1),
        .cores_read_offset(reg_read_offset),
        .cores_read_data(registers_cores_read_data),
        .host_read_valid(host_read_valid),
        .host_read_offset(host_read_offset),
        .host_read_data(registers_host_read_data),
        .write_valid(command_port_write_valid),
        .write_offset(command_port_write_offset),
        .write_data(command_port_write_data),
        .busy(busy),
        .queues(32'd0 | {31'd0, |tracker_load_jobs} | {30'd0, {|tracker_execute_jobs, 1'd0}}
            | {29'd0, {|tracker_store_jobs, 2'd0}} | {27'd0, {tracker_load_blocked, 4'd0}}
            | {26'd0, {tracker_execute_blocked, 5'd0}} | {25'd0, {tracker_store_blocked, 6'd0}}
            | {23'd0, {command_port_holding, 8'd0}}),
        .free({27'd0, command_port_free}),
        .loop_pending(command_port_loop_pending),
        .loop_queued(command_port_loop_queued),
        .loop_finished(tracker_loop_finished),
        .refusal_cause(decoder_refusal_cause),
        .refusal_number(decoder_refusal_number),
        .refusal_index(decoder_refusal_index),
        .load_failed(load_failed),
        .load_address(guard_read_address),
        .store_failed(store_failed),
        .store_address(store_failed_address),
        .error(registers_error),
        .irq(registers_irq),
        .occupancy(registers_occupancy)
    );

    warpmesh_guard guard (
        .clk(clk),
        .rst(rst),
        .stop(host_resets),
        .sees_araddr(m_axi_araddr),
        .sees_wlast(m_axi_wlast),
        .sees_rvalid(m_axi_rvalid),
        .sees_rready(m_axi_rready),
        .sees_rlast(m_axi_rlast),
        .sees_bvalid(m_axi_bvalid),
        .sees_bready(m_axi_bready),
        .dma_arvalid(load_m_axi_arvalid),
        .m_axi_arready(m_axi_arready),
        .m_axi_arvalid(guard_m_axi_arvalid),
        .dma_arready(guard_dma_arready),
        .read_address(guard_read_address),
        .dma_awvalid(store_m_axi_awvalid),
        .m_axi_awready(m_axi_awready),
        .m_axi_awvalid(guard_m_axi_awvalid),
        .dma_awready(guard_dma_awready),
        .dma_wvalid(store_m_axi_wvalid),
        .m_axi_wready(m_axi_wready),
        .m_axi_wvalid(guard_m_axi_wvalid),
        .dma_wready(guard_dma_wready),
        .is_stopping(guard_is_stopping),
        .clears(guard_clears)
    );

    warpmesh_command_port command_port (
        .clk(clk),
        .rst(any_reset),
        .write_valid(command_port_write_valid),
        .write_ready(command_port_write_ready),
        .write_offset(command_port_write_offset),
        .write_data(command_port_write_data),
        .skipped_bytes(host_skipped_bytes),
        .direct_valid(cmd_valid),
        .direct_ready(command_port_direct_ready),
        .direct_funct(cmd_funct),
        .direct_rs1(cmd_rs1),
        .direct_rs2(cmd_rs2),
        .commands_valid(command_port_commands_valid),
        .commands_ready(decoder_commands_ready),
        .commands_data_operands(command_port_commands_data_operands),
        .commands_data_number(command_port_commands_data_number),
        .commands_data_undefined(command_port_commands_data_undefined),
        .entering_valid(command_port_entering_valid),
        .entering_data_operands(command_port_entering_data_operands),
        .entering_data_number(command_port_entering_data_number),
        .entering_data_undefined(command_port_entering_data_undefined),
        .loop_queued(command_port_loop_queued),
        .loop_pending(command_port_loop_pending),
        .holding(command_port_holding),
        .free(command_port_free)
    );

    warpmesh_decoder decoder (
        .clk(clk),
        .rst(any_reset),
        .commands_valid(command_port_commands_valid),
        .commands_ready(decoder_commands_ready),
        .commands_data_operands(command_port_commands_data_operands),
        .commands_data_number(command_port_commands_data_number),
        .commands_data_undefined(command_port_commands_data_undefined),
        .refusal_cause(decoder_refusal_cause),
        .refusal_number(decoder_refusal_number),
        .refusal_index(decoder_refusal_index),
        .jobs_valid(decoder_jobs_valid),
        .jobs_ready(gate_decoded_ready),
        .jobs_data_write_first(decoder_jobs_data_write_first),
        .jobs_data_write_end(decoder_jobs_data_write_end),
        .jobs_data_a_first(decoder_jobs_data_a_first),
        .jobs_data_a_end(decoder_jobs_data_a_end),
        .jobs_data_b_first(decoder_jobs_data_b_first),
        .jobs_data_b_end(decoder_jobs_data_b_end),
        .jobs_data_d_first(decoder_jobs_data_d_first),
        .jobs_data_d_end(decoder_jobs_data_d_end),
        .jobs_data_queue(decoder_jobs_data_queue),
        .transfer_address(decoder_transfer_address),
        .transfer_row_stride(decoder_transfer_row_stride),
        .transfer_strip_stride(decoder_transfer_strip_stride),
        .transfer_scale(decoder_transfer_scale),
        .transfer_strips(decoder_transfer_strips),
        .transfer_block_step(decoder_transfer_block_step),
        .transfer_repeats(decoder_transfer_repeats),
        .transfer_row(decoder_transfer_row),
        .transfer_columns(decoder_transfer_columns),
        .transfer_strip_rows(decoder_transfer_strip_rows),
        .transfer_last_strip_rows(decoder_transfer_last_strip_rows),
        .transfer_pooling_image_rows(decoder_transfer_pooling_image_rows),
        .transfer_pooling_image_columns(decoder_transfer_pooling_image_columns),
        .transfer_pooling_size(decoder_transfer_pooling_size),
        .transfer_pooling_stride(decoder_transfer_pooling_stride),
        .transfer_pooling_upper_pad(decoder_transfer_pooling_upper_pad),
        .transfer_pooling_left_pad(decoder_transfer_pooling_left_pad),
        .transfer_step(decoder_transfer_step),
        .transfer_set(decoder_transfer_set),
        .transfer_accumulator(decoder_transfer_accumulator),
        .transfer_wide(decoder_transfer_wide),
        .transfer_accumulate(decoder_transfer_accumulate),
        .transfer_relu(decoder_transfer_relu),
        .transfer_local_only(decoder_transfer_local_only),
        .transfer_is_silent(decoder_transfer_is_silent),
        .transfer_packs(decoder_transfer_packs),
        .transfer_is_continued(decoder_transfer_is_continued),
        .transfer_joins_strips(decoder_transfer_joins_strips),
        .transfer_ends_strip(decoder_transfer_ends_strip),
        .transfer_ends_plane(decoder_transfer_ends_plane),
        .transfer_ends_job(decoder_transfer_ends_job),
        .product_i(decoder_product_i),
        .product_j(decoder_product_j),
        .product_k(decoder_product_k),
        .product_a_step(decoder_product_a_step),
        .product_c_step(decoder_product_c_step),
        .product_a_rows(decoder_product_a_rows),
        .product_a_columns(decoder_product_a_columns),
        .product_b_rows(decoder_product_b_rows),
        .product_b_columns(decoder_product_b_columns),
        .product_d_rows(decoder_product_d_rows),
        .product_d_columns(decoder_product_d_columns),
        .product_c_rows(decoder_product_c_rows),
        .product_c_columns(decoder_product_c_columns),
        .product_a_row(decoder_product_a_row),
        .product_b_row(decoder_product_b_row),
        .product_d_row(decoder_product_d_row),
        .product_c_row(decoder_product_c_row),
        .product_a_by_column(decoder_product_a_by_column),
        .product_b_by_column(decoder_product_b_by_column),
        .product_transpose_a(decoder_product_transpose_a),
        .product_transpose_b(decoder_product_transpose_b),
        .product_loads_weights(decoder_product_loads_weights),
        .product_accumulate(decoder_product_accumulate),
        .product_has_bias_row(decoder_product_has_bias_row),
        .product_to_scratchpad(decoder_product_to_scratchpad),
        .product_relu(decoder_product_relu),
        .product_output_stationary(decoder_product_output_stationary),
        .product_continues(decoder_product_continues),
        .product_shift(decoder_product_shift),
        .product_more_follow(decoder_product_more_follow),
        .is_of_loop(decoder_is_of_loop),
        .is_of_mvout(decoder_is_of_mvout)
    );

    warpmesh_load_gate gate (
        .clk(clk),
        .rst(any_reset),
        .decoded_valid(decoder_jobs_valid),
        .decoded_ready(gate_decoded_ready),
        .decoded_data_write_first(decoder_jobs_data_write_first),
        .decoded_data_write_end(decoder_jobs_data_write_end),
        .decoded_data_a_first(decoder_jobs_data_a_first),
        .decoded_data_a_end(decoder_jobs_data_a_end),
        .decoded_data_b_first(decoder_jobs_data_b_first),
        .decoded_data_b_end(decoder_jobs_data_b_end),
        .decoded_data_d_first(decoder_jobs_data_d_first),
        .decoded_data_d_end(decoder_jobs_data_d_end),
        .decoded_data_queue(decoder_jobs_data_queue),
        .is_of_loop(decoder_is_of_loop),
        .is_of_mvout(decoder_is_of_mvout),
        .jobs_valid(gate_jobs_valid),
        .jobs_ready(tracker_jobs_ready),
        .jobs_data_write_first(gate_jobs_data_write_first),
        .jobs_data_write_end(gate_jobs_data_write_end),
        .jobs_data_a_first(gate_jobs_data_a_first),
        .jobs_data_a_end(gate_jobs_data_a_end),
        .jobs_data_b_first(gate_jobs_data_b_first),
        .jobs_data_b_end(gate_jobs_data_b_end),
        .jobs_data_d_first(gate_jobs_data_d_first),
        .jobs_data_d_end(gate_jobs_data_d_end),
        .jobs_data_queue(gate_jobs_data_queue),
        .store_done(store_done)
    );

    warpmesh_tracker tracker (
        .clk(clk),
        .rst(any_reset),
        .jobs_valid(gate_jobs_valid),
        .jobs_ready(tracker_jobs_ready),
        .jobs_data_write_first(gate_jobs_data_write_first),
        .jobs_data_write_end(gate_jobs_data_write_end),
        .jobs_data_a_first(gate_jobs_data_a_first),
        .jobs_data_a_end(gate_jobs_data_a_end),
        .jobs_data_b_first(gate_jobs_data_b_first),
        .jobs_data_b_end(gate_jobs_data_b_end),
        .jobs_data_d_first(gate_jobs_data_d_first),
        .jobs_data_d_end(gate_jobs_data_d_end),
        .jobs_data_queue(gate_jobs_data_queue),
        .transfer_address(decoder_transfer_address),
        .transfer_row_stride(decoder_transfer_row_stride),
        .transfer_strip_stride(decoder_transfer_strip_stride),
        .transfer_scale(decoder_transfer_scale),
        .transfer_strips(decoder_transfer_strips),
        .transfer_block_step(decoder_transfer_block_step),
        .transfer_repeats(decoder_transfer_repeats),
        .transfer_row(decoder_transfer_row),
        .transfer_columns(decoder_transfer_columns),
        .transfer_strip_rows(decoder_transfer_strip_rows),
        .transfer_last_strip_rows(decoder_transfer_last_strip_rows),
        .transfer_pooling_image_rows(decoder_transfer_pooling_image_rows),
        .transfer_pooling_image_columns(decoder_transfer_pooling_image_columns),
        .transfer_pooling_size(decoder_transfer_pooling_size),
        .transfer_pooling_stride(decoder_transfer_pooling_stride),
        .transfer_pooling_upper_pad(decoder_transfer_pooling_upper_pad),
        .transfer_pooling_left_pad(decoder_transfer_pooling_left_pad),
        .transfer_step(decoder_transfer_step),
        .transfer_set(decoder_transfer_set),
        .transfer_accumulator(decoder_transfer_accumulator),
        .transfer_wide(decoder_transfer_wide),
        .transfer_accumulate(decoder_transfer_accumulate),
        .transfer_relu(decoder_transfer_relu),
        .transfer_local_only(decoder_transfer_local_only),
        .transfer_is_silent(decoder_transfer_is_silent),
        .transfer_packs(decoder_transfer_packs),
        .transfer_is_continued(decoder_transfer_is_continued),
        .transfer_joins_strips(decoder_transfer_joins_strips),
        .transfer_ends_strip(decoder_transfer_ends_strip),
        .transfer_ends_plane(decoder_transfer_ends_plane),
        .transfer_ends_job(decoder_transfer_ends_job),
        .product_i(decoder_product_i),
        .product_j(decoder_product_j),
        .product_k(decoder_product_k),
        .product_a_step(decoder_product_a_step),
        .product_c_step(decoder_product_c_step),
        .product_a_rows(decoder_product_a_rows),
        .product_a_columns(decoder_product_a_columns),
        .product_b_rows(decoder_product_b_rows),
        .product_b_columns(decoder_product_b_columns),
        .product_d_rows(decoder_product_d_rows),
        .product_d_columns(decoder_product_d_columns),
        .product_c_rows(decoder_product_c_rows),
        .product_c_columns(decoder_product_c_columns),
        .product_a_row(decoder_product_a_row),
        .product_b_row(decoder_product_b_row),
        .product_d_row(decoder_product_d_row),
        .product_c_row(decoder_product_c_row),
        .product_a_by_column(decoder_product_a_by_column),
        .product_b_by_column(decoder_product_b_by_column),
        .product_transpose_a(decoder_product_transpose_a),
        .product_transpose_b(decoder_product_transpose_b),
        .product_loads_weights(decoder_product_loads_weights),
        .product_accumulate(decoder_product_accumulate),
        .product_has_bias_row(decoder_product_has_bias_row),
        .product_to_scratchpad(decoder_product_to_scratchpad),
        .product_relu(decoder_product_relu),
        .product_output_stationary(decoder_product_output_stationary),
        .product_continues(decoder_product_continues),
        .product_shift(decoder_product_shift),
        .product_more_follow(decoder_product_more_follow),
        .start_load_valid(tracker_start_load_valid),
        .start_load_ready(load_jobs_ready),
        .start_load_data_address(tracker_start_load_data_address),
        .start_load_data_row_stride(tracker_start_load_data_row_stride),
        .start_load_data_strip_stride(tracker_start_load_data_strip_stride),
        .start_load_data_scale(tracker_start_load_data_scale),
        .start_load_data_strips(tracker_start_load_data_strips),
        .start_load_data_block_step(tracker_start_load_data_block_step),
        .start_load_data_repeats(tracker_start_load_data_repeats),
        .start_load_data_row(tracker_start_load_data_row),
        .start_load_data_columns(tracker_start_load_data_columns),
        .start_load_data_strip_rows(tracker_start_load_data_strip_rows),
        .start_load_data_last_strip_rows(tracker_start_load_data_last_strip_rows),
        .start_load_data_pooling_image_rows(tracker_start_load_data_pooling_image_rows),
        .start_load_data_pooling_image_columns(tracker_start_load_data_pooling_image_columns),
        .start_load_data_pooling_size(tracker_start_load_data_pooling_size),
        .start_load_data_pooling_stride(tracker_start_load_data_pooling_stride),
        .start_load_data_pooling_upper_pad(tracker_start_load_data_pooling_upper_pad),
        .start_load_data_pooling_left_pad(tracker_start_load_data_pooling_left_pad),
        .start_load_data_step(tracker_start_load_data_step),
        .start_load_data_set(tracker_start_load_data_set),
        .start_load_data_accumulator(tracker_start_load_data_accumulator),
        .start_load_data_wide(tracker_start_load_data_wide),
        .start_load_data_accumulate(tracker_start_load_data_accumulate),
        .start_load_data_relu(tracker_start_load_data_relu),
        .start_load_data_local_only(tracker_start_load_data_local_only),
        .start_load_data_is_silent(tracker_start_load_data_is_silent),
        .start_load_data_packs(tracker_start_load_data_packs),
        .start_load_data_is_continued(tracker_start_load_data_is_continued),
        .start_load_data_joins_strips(tracker_start_load_data_joins_strips),
        .start_load_data_ends_strip(tracker_start_load_data_ends_strip),
        .start_load_data_ends_plane(tracker_start_load_data_ends_plane),
        .start_load_data_ends_job(tracker_start_load_data_ends_job),
        .load_done(load_done),
        .load_jobs(tracker_load_jobs),
        .load_running(tracker_load_running),
        .load_blocked(tracker_load_blocked),
        .start_execute_valid(tracker_start_execute_valid),
        .start_execute_ready(execute_jobs_ready),
        .start_execute_data_i(tracker_start_execute_data_i),
        .start_execute_data_j(tracker_start_execute_data_j),
        .start_execute_data_k(tracker_start_execute_data_k),
        .start_execute_data_a_step(tracker_start_execute_data_a_step),
        .start_execute_data_c_step(tracker_start_execute_data_c_step),
        .start_execute_data_a_rows(tracker_start_execute_data_a_rows),
        .start_execute_data_a_columns(tracker_start_execute_data_a_columns),
        .start_execute_data_b_rows(tracker_start_execute_data_b_rows),
        .start_execute_data_b_columns(tracker_start_execute_data_b_columns),
        .start_execute_data_d_rows(tracker_start_execute_data_d_rows),
        .start_execute_data_d_columns(tracker_start_execute_data_d_columns),
        .start_execute_data_c_rows(tracker_start_execute_data_c_rows),
        .start_execute_data_c_columns(tracker_start_execute_data_c_columns),
        .start_execute_data_a_row(tracker_start_execute_data_a_row),
        .start_execute_data_b_row(tracker_start_execute_data_b_row),
        .start_execute_data_d_row(tracker_start_execute_data_d_row),
        .start_execute_data_c_row(tracker_start_execute_data_c_row),
        .start_execute_data_a_by_column(tracker_start_execute_data_a_by_column),
        .start_execute_data_b_by_column(tracker_start_execute_data_b_by_column),
        .start_execute_data_transpose_a(tracker_start_execute_data_transpose_a),
        .start_execute_data_transpose_b(tracker_start_execute_data_transpose_b),
        .start_execute_data_loads_weights(tracker_start_execute_data_loads_weights),
        .start_execute_data_accumulate(tracker_start_execute_data_accumulate),
        .start_execute_data_has_bias_row(tracker_start_execute_data_has_bias_row),
        .start_execute_data_to_scratchpad(tracker_start_execute_data_to_scratchpad),
        .start_execute_data_relu(tracker_start_execute_data_relu),
        .start_execute_data_output_stationary(tracker_start_execute_data_output_stationary),
        .start_execute_data_continues(tracker_start_execute_data_continues),
        .start_execute_data_shift(tracker_start_execute_data_shift),
        .start_execute_data_more_follow(tracker_start_execute_data_more_follow),
        .execute_done(execute_done),
        .execute_jobs(tracker_execute_jobs),
        .execute_running(tracker_execute_running),
        .execute_blocked(tracker_execute_blocked),
        .start_store_valid(tracker_start_store_valid),
        .start_store_ready(store_jobs_ready),
        .start_store_data_address(tracker_start_store_data_address),
        .start_store_data_row_stride(tracker_start_store_data_row_stride),
        .start_store_data_strip_stride(tracker_start_store_data_strip_stride),
        .start_store_data_scale(tracker_start_store_data_scale),
        .start_store_data_strips(tracker_start_store_data_strips),
        .start_store_data_block_step(tracker_start_store_data_block_step),
        .start_store_data_repeats(tracker_start_store_data_repeats),
        .start_store_data_row(tracker_start_store_data_row),
        .start_store_data_columns(tracker_start_store_data_columns),
        .start_store_data_strip_rows(tracker_start_store_data_strip_rows),
        .start_store_data_last_strip_rows(tracker_start_store_data_last_strip_rows),
        .start_store_data_pooling_image_rows(tracker_start_store_data_pooling_image_rows),
        .start_store_data_pooling_image_columns(tracker_start_store_data_pooling_image_columns),
        .start_store_data_pooling_size(tracker_start_store_data_pooling_size),
        .start_store_data_pooling_stride(tracker_start_store_data_pooling_stride),
        .start_store_data_pooling_upper_pad(tracker_start_store_data_pooling_upper_pad),
        .start_store_data_pooling_left_pad(tracker_start_store_data_pooling_left_pad),
        .start_store_data_step(tracker_start_store_data_step),
        .start_store_data_set(tracker_start_store_data_set),
        .start_store_data_accumulator(tracker_start_store_data_accumulator),
        .start_store_data_wide(tracker_start_store_data_wide),
        .start_store_data_accumulate(tracker_start_store_data_accumulate),
        .start_store_data_relu(tracker_start_store_data_relu),
        .start_store_data_local_only(tracker_start_store_data_local_only),
        .start_store_data_is_silent(tracker_start_store_data_is_silent),
        .start_store_data_packs(tracker_start_store_data_packs),
        .start_store_data_is_continued(tracker_start_store_data_is_continued),
        .start_store_data_joins_strips(tracker_start_store_data_joins_strips),
        .start_store_data_ends_strip(tracker_start_store_data_ends_strip),
        .start_store_data_ends_plane(tracker_start_store_data_ends_plane),
        .start_store_data_ends_job(tracker_start_store_data_ends_job),
        .store_done(store_done),
        .store_jobs(tracker_store_jobs),
        .store_running(tracker_store_running),
        .store_blocked(tracker_store_blocked),
        .load_waits_for_load(tracker_load_waits_for_load),
        .load_waits_for_execute(tracker_load_waits_for_execute),
        .load_waits_for_store(tracker_load_waits_for_store),
        .execute_waits_for_load(tracker_execute_waits_for_load),
        .execute_waits_for_execute(tracker_execute_waits_for_execute),
        .execute_waits_for_store(tracker_execute_waits_for_store),
        .store_waits_for_load(tracker_store_waits_for_load),
        .store_waits_for_execute(tracker_store_waits_for_execute),
        .store_waits_for_store(tracker_store_waits_for_store),
        .loop_finished(tracker_loop_finished),
        .store_frees(store_frees),
        .holding(tracker_holding)
    );

    warpmesh_load load (
        .clk(clk),
        .rst(any_reset),
        .jobs_valid(tracker_start_load_valid),
        .jobs_ready(load_jobs_ready),
        .jobs_data_address(tracker_start_load_data_address),
        .jobs_data_row_stride(tracker_start_load_data_row_stride),
        .jobs_data_strip_stride(tracker_start_load_data_strip_stride),
        .jobs_data_scale(tracker_start_load_data_scale),
        .jobs_data_strips(tracker_start_load_data_strips),
        .jobs_data_block_step(tracker_start_load_data_block_step),
        .jobs_data_repeats(tracker_start_load_data_repeats),
        .jobs_data_row(tracker_start_load_data_row),
        .jobs_data_columns(tracker_start_load_data_columns),
        .jobs_data_strip_rows(tracker_start_load_data_strip_rows),
        .jobs_data_last_strip_rows(tracker_start_load_data_last_strip_rows),
        .jobs_data_pooling_image_rows(tracker_start_load_data_pooling_image_rows),
        .jobs_data_pooling_image_columns(tracker_start_load_data_pooling_image_columns),
        .jobs_data_pooling_size(tracker_start_load_data_pooling_size),
        .jobs_data_pooling_stride(tracker_start_load_data_pooling_stride),
        .jobs_data_pooling_upper_pad(tracker_start_load_data_pooling_upper_pad),
        .jobs_data_pooling_left_pad(tracker_start_load_data_pooling_left_pad),
        .jobs_data_step(tracker_start_load_data_step),
        .jobs_data_set(tracker_start_load_data_set),
        .jobs_data_accumulator(tracker_start_load_data_accumulator),
        .jobs_data_wide(tracker_start_load_data_wide),
        .jobs_data_accumulate(tracker_start_load_data_accumulate),
        .jobs_data_relu(tracker_start_load_data_relu),
        .jobs_data_local_only(tracker_start_load_data_local_only),
        .jobs_data_is_silent(tracker_start_load_data_is_silent),
        .jobs_data_packs(tracker_start_load_data_packs),
        .jobs_data_is_continued(tracker_start_load_data_is_continued),
        .jobs_data_joins_strips(tracker_start_load_data_joins_strips),
        .jobs_data_ends_strip(tracker_start_load_data_ends_strip),
        .jobs_data_ends_plane(tracker_start_load_data_ends_plane),
        .jobs_data_ends_job(tracker_start_load_data_ends_job),
        .m_axi_arid(load_m_axi_arid),
        .m_axi_araddr(load_m_axi_araddr),
        .m_axi_arlen(load_m_axi_arlen),
        .m_axi_arsize(load_m_axi_arsize),
        .m_axi_arburst(load_m_axi_arburst),
        .m_axi_arlock(load_m_axi_arlock),
        .m_axi_arcache(load_m_axi_arcache),
        .m_axi_arprot(load_m_axi_arprot),
        .m_axi_arvalid(load_m_axi_arvalid),
        .m_axi_arready(guard_dma_arready),
        .bytes(load_bytes),
        .m_axi_rid(m_axi_rid),
        .m_axi_rresp(m_axi_rresp),
        .m_axi_rvalid(m_axi_rvalid),
        .m_axi_rready(load_m_axi_rready),
        .failed(load_failed),
        .m_axi_rdata(m_axi_rdata),
        .m_axi_rlast(m_axi_rlast),
        .scratchpad_valid(load_scratchpad_valid),
        .scratchpad_ready(scratchpad_write_load_ready),
        .scratchpad_address(load_scratchpad_address),
        .scratchpad_strobe(load_scratchpad_strobe),
        .scratchpad_data(load_scratchpad_data),
        .accumulator_valid(load_accumulator_valid),
        .accumulator_ready(load_accumulator_ready),
        .accumulator_address(load_accumulator_address),
        .accumulator_strobe(load_accumulator_strobe),
        .accumulator_data(load_accumulator_data),
        .adds(load_adds),
        .done(load_done)
    );

    warpmesh_execute execute (
        .clk(clk),
        .rst(any_reset),
        .jobs_valid(tracker_start_execute_valid),
        .jobs_ready(execute_jobs_ready),
        .jobs_data_i(tracker_start_execute_data_i),
        .jobs_data_j(tracker_start_execute_data_j),
        .jobs_data_k(tracker_start_execute_data_k),
        .jobs_data_a_step(tracker_start_execute_data_a_step),
        .jobs_data_c_step(tracker_start_execute_data_c_step),
        .jobs_data_a_rows(tracker_start_execute_data_a_rows),
        .jobs_data_a_columns(tracker_start_execute_data_a_columns),
        .jobs_data_b_rows(tracker_start_execute_data_b_rows),
        .jobs_data_b_columns(tracker_start_execute_data_b_columns),
        .jobs_data_d_rows(tracker_start_execute_data_d_rows),
        .jobs_data_d_columns(tracker_start_execute_data_d_columns),
        .jobs_data_c_rows(tracker_start_execute_data_c_rows),
        .jobs_data_c_columns(tracker_start_execute_data_c_columns),
        .jobs_data_a_row(tracker_start_execute_data_a_row),
        .jobs_data_b_row(tracker_start_execute_data_b_row),
        .jobs_data_d_row(tracker_start_execute_data_d_row),
        .jobs_data_c_row(tracker_start_execute_data_c_row),
        .jobs_data_a_by_column(tracker_start_execute_data_a_by_column),
        .jobs_data_b_by_column(tracker_start_execute_data_b_by_column),
        .jobs_data_transpose_a(tracker_start_execute_data_transpose_a),
        .jobs_data_transpose_b(tracker_start_execute_data_transpose_b),
        .jobs_data_loads_weights(tracker_start_execute_data_loads_weights),
        .jobs_data_accumulate(tracker_start_execute_data_accumulate),
        .jobs_data_has_bias_row(tracker_start_execute_data_has_bias_row),
        .jobs_data_to_scratchpad(tracker_start_execute_data_to_scratchpad),
        .jobs_data_relu(tracker_start_execute_data_relu),
        .jobs_data_output_stationary(tracker_start_execute_data_output_stationary),
        .jobs_data_continues(tracker_start_execute_data_continues),
        .jobs_data_shift(tracker_start_execute_data_shift),
        .jobs_data_more_follow(tracker_start_execute_data_more_follow),
        .feeds(execute_feeds),
        .is_due(execute_is_due),
        .read_a_valid(execute_read_a_valid),
        .read_a_ready(scratchpad_read_a_ready),
        .read_a_address(execute_read_a_address),
        .read_a_data(scratchpad_read_a_data),
        .read_b_valid(execute_read_b_valid),
        .read_b_ready(scratchpad_read_b_ready),
        .read_b_address(execute_read_b_address),
        .read_b_data(scratchpad_read_b_data),
        .read_d_valid(execute_read_d_valid),
        .read_d_ready(scratchpad_read_d_ready),
        .read_d_address(execute_read_d_address),
        .read_d_data(scratchpad_read_d_data),
        .a_can_wait(execute_a_can_wait),
        .accumulator_valid(execute_accumulator_valid),
        .accumulator_ready(accumulator_write_execute_ready),
        .accumulator_address(execute_accumulator_address),
        .accumulator_strobe(execute_accumulator_strobe),
        .accumulator_data(execute_accumulator_data),
        .adds(execute_adds),
        .keeps_addend(execute_keeps_addend),
        .scratchpad_valid(execute_scratchpad_valid),
        .scratchpad_ready(scratchpad_write_execute_ready),
        .scratchpad_address(execute_scratchpad_address),
        .scratchpad_strobe(execute_scratchpad_strobe),
        .scratchpad_data(execute_scratchpad_data),
        .done(execute_done)
    );

    warpmesh_store store (
        .clk(clk),
        .rst(any_reset),
        .jobs_valid(tracker_start_store_valid),
        .jobs_ready(store_jobs_ready),
        .jobs_data_address(tracker_start_store_data_address),
        .jobs_data_row_stride(tracker_start_store_data_row_stride),
        .jobs_data_strip_stride(tracker_start_store_data_strip_stride),
        .jobs_data_scale(tracker_start_store_data_scale),
        .jobs_data_strips(tracker_start_store_data_strips),
        .jobs_data_block_step(tracker_start_store_data_block_step),
        .jobs_data_repeats(tracker_start_store_data_repeats),
        .jobs_data_row(tracker_start_store_data_row),
        .jobs_data_columns(tracker_start_store_data_columns),
        .jobs_data_strip_rows(tracker_start_store_data_strip_rows),
        .jobs_data_last_strip_rows(tracker_start_store_data_last_strip_rows),
        .jobs_data_pooling_image_rows(tracker_start_store_data_pooling_image_rows),
        .jobs_data_pooling_image_columns(tracker_start_store_data_pooling_image_columns),
        .jobs_data_pooling_size(tracker_start_store_data_pooling_size),
        .jobs_data_pooling_stride(tracker_start_store_data_pooling_stride),
        .jobs_data_pooling_upper_pad(tracker_start_store_data_pooling_upper_pad),
        .jobs_data_pooling_left_pad(tracker_start_store_data_pooling_left_pad),
        .jobs_data_step(tracker_start_store_data_step),
        .jobs_data_set(tracker_start_store_data_set),
        .jobs_data_accumulator(tracker_start_store_data_accumulator),
        .jobs_data_wide(tracker_start_store_data_wide),
        .jobs_data_accumulate(tracker_start_store_data_accumulate),
        .jobs_data_relu(tracker_start_store_data_relu),
        .jobs_data_local_only(tracker_start_store_data_local_only),
        .jobs_data_is_silent(tracker_start_store_data_is_silent),
        .jobs_data_packs(tracker_start_store_data_packs),
        .jobs_data_is_continued(tracker_start_store_data_is_continued),
        .jobs_data_joins_strips(tracker_start_store_data_joins_strips),
        .jobs_data_ends_strip(tracker_start_store_data_ends_strip),
        .jobs_data_ends_plane(tracker_start_store_data_ends_plane),
        .jobs_data_ends_job(tracker_start_store_data_ends_job),
        .m_axi_awid(store_m_axi_awid),
        .m_axi_awaddr(store_m_axi_awaddr),
        .m_axi_awlen(store_m_axi_awlen),
        .m_axi_awsize(store_m_axi_awsize),
        .m_axi_awburst(store_m_axi_awburst),
        .m_axi_awlock(store_m_axi_awlock),
        .m_axi_awcache(store_m_axi_awcache),
        .m_axi_awprot(store_m_axi_awprot),
        .m_axi_awvalid(store_m_axi_awvalid),
        .m_axi_awready(guard_dma_awready),
        .m_axi_bid(m_axi_bid),
        .m_axi_bresp(m_axi_bresp),
        .m_axi_bvalid(m_axi_bvalid),
        .m_axi_bready(store_m_axi_bready),
        .failed(store_failed),
        .failed_address(store_failed_address),
        .scratchpad_read_valid(store_scratchpad_read_valid),
        .scratchpad_read_ready(scratchpad_read_store_ready),
        .scratchpad_read_address(store_scratchpad_read_address),
        .scratchpad_read_data(scratchpad_read_store_data),
        .accumulator_read_valid(store_accumulator_read_valid),
        .accumulator_read_ready(store_accumulator_read_ready),
        .accumulator_read_address(store_accumulator_read_address),
        .accumulator_read_data(accumulator_read_store_data),
        .bytes(store_bytes),
        .m_axi_wdata(store_m_axi_wdata),
        .m_axi_wstrb(store_m_axi_wstrb),
        .m_axi_wlast(store_m_axi_wlast),
        .m_axi_wvalid(store_m_axi_wvalid),
        .m_axi_wready(guard_dma_wready),
        .scratchpad_write_valid(store_scratchpad_write_valid),
        .scratchpad_write_ready(scratchpad_write_store_ready),
        .scratchpad_write_address(store_scratchpad_write_address),
        .scratchpad_write_strobe(store_scratchpad_write_strobe),
        .scratchpad_write_data(store_scratchpad_write_data),
        .frees(store_frees),
        .done(store_done)
    );

    warpmesh_scratchpad scratchpad (
        .clk(clk),
        .rst(any_reset),
        .read_d_valid(scratchpad_read_d_valid),
        .read_d_ready(scratchpad_read_d_ready),
        .read_d_address(scratchpad_read_d_address),
        .read_d_data(scratchpad_read_d_data),
        .read_a_valid(scratchpad_read_a_valid),
        .read_a_ready(scratchpad_read_a_ready),
        .read_a_address(scratchpad_read_a_address),
        .read_a_data(scratchpad_read_a_data),
        .read_b_valid(scratchpad_read_b_valid),
        .read_b_ready(scratchpad_read_b_ready),
        .read_b_address(scratchpad_read_b_address),
        .read_b_data(scratchpad_read_b_data),
        .read_store_valid(scratchpad_read_store_valid),
        .read_store_ready(scratchpad_read_store_ready),
        .read_store_address(scratchpad_read_store_address),
        .read_store_data(scratchpad_read_store_data),
        .a_can_wait(execute_a_can_wait),
        .write_execute_valid(scratchpad_write_execute_valid),
        .write_execute_ready(scratchpad_write_execute_ready),
        .write_execute_address(scratchpad_write_execute_address),
        .write_execute_strobe(scratchpad_write_execute_strobe),
        .write_execute_data(scratchpad_write_execute_data),
        .write_load_valid(scratchpad_write_load_valid),
        .write_load_ready(scratchpad_write_load_ready),
        .write_load_address(scratchpad_write_load_address),
        .write_load_strobe(scratchpad_write_load_strobe),
        .write_load_data(scratchpad_write_load_data),
        .write_store_valid(scratchpad_write_store_valid),
        .write_store_ready(scratchpad_write_store_ready),
        .write_store_address(scratchpad_write_store_address),
        .write_store_strobe(scratchpad_write_store_strobe),
        .write_store_data(scratchpad_write_store_data),
        .shared_valid(smem_valid),
        .shared_ready(scratchpad_shared_ready),
        .shared_line(smem_line),
        .shared_strobe(smem_strobe),
        .shared_wdata(smem_wdata),
        .shared_rvalid(scratchpad_shared_rvalid),
        .shared_rdata(scratchpad_shared_rdata),
        .serves_cores(scratchpad_serves_cores)
    );

    warpmesh_accumulator accumulator (
        .clk(clk),
        .rst(any_reset),
        .read_store_valid(store_accumulator_read_valid),
        .read_store_ready(accumulator_read_store_ready),
        .read_store_address(store_accumulator_read_address),
        .read_store_data(accumulator_read_store_data),
        .write_execute_valid(execute_accumulator_valid),
        .write_execute_ready(accumulator_write_execute_ready),
        .write_execute_address(execute_accumulator_address),
        .write_execute_strobe(execute_accumulator_strobe),
        .write_execute_data(execute_accumulator_data),
        .write_load_valid(load_accumulator_valid),
        .write_load_ready(accumulator_write_load_ready),
        .write_load_address(load_accumulator_address),
        .write_load_strobe(load_accumulator_strobe),
        .write_load_data(load_accumulator_data),
        .execute_adds(execute_adds),
        .load_adds(load_adds),
        .keeps_addend(execute_keeps_addend),
        .sum_valid(accumulator_sum_valid),
        .sum_address(accumulator_sum_address),
        .sum_strobe(accumulator_sum_strobe),
        .sum_data(accumulator_sum_data)
    );
endmodule
