// The warpmesh matrix unit. Generated from rust-hdl by `warpmesh verilog`: do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0
// dim = 8
// element = "fp32"
// scratchpad_kib = 64
// accumulator_kib = 16
// pe_stages = 4
// axi_bytes = 32
// cisc = "v1"
// cisc_tile = [8, 8, 8]
// output_stationary = false
// transposes = true
// compute_to_scratchpad = true
// load_scale = true
// store_scale = true
// full_width_store = true
// pooling = false
// counters = false

module warpmesh_intake (
    clk,
    rst,
    write_valid,
    write_ready,
    write_offset,
    write_data,
    kept,
    direct_valid,
    direct_ready,
    direct_funct,
    direct_rs1,
    direct_rs2,
    cisc_word,
    cisc_step,
    cisc_command,
    cisc_is_empty,
    cisc_is_last,
    commands_valid,
    commands_ready,
    commands_data,
    expanding
);
    input wire clk;
    input wire rst;
    input wire write_valid;
    output reg write_ready;
    input wire [7:0] write_offset;
    input wire [31:0] write_data;
    input wire [31:0] kept;
    input wire direct_valid;
    output wire direct_ready;
    input wire [6:0] direct_funct;
    input wire [63:0] direct_rs1;
    input wire [63:0] direct_rs2;
    output wire [31:0] cisc_word;
    output wire [1:0] cisc_step;
    input wire [135:0] cisc_command;
    input wire cisc_is_empty;
    input wire cisc_is_last;
    output reg commands_valid;
    input wire commands_ready;
    output reg [135:0] commands_data;
    output wire expanding;
    wire [31:0] written;
    reg [31:0] rs1_low;
    reg [31:0] rs1_high;
    reg [31:0] rs2_low;
    reg [31:0] rs2_high;
    reg [31:0] word;
    reg has_word;
    reg [1:0] step;
    always @(*) begin
        if (write_offset == 8'd0 /* register INST */) begin
            write_ready = (~has_word) && commands_ready;
        end
        else begin
            write_ready = (~has_word) || (write_offset != 8'd48 /* register CISC */);
        end
    end
    assign direct_ready = ((~has_word) && (~write_valid)) && commands_ready;
    assign cisc_word = word;
    assign cisc_step = step;
    always @(*) begin
        if (has_word) begin
            commands_valid = ~cisc_is_empty;
        end
        else if (write_valid) begin
            commands_valid = write_offset == 8'd0 /* register INST */;
        end
        else begin
            commands_valid = direct_valid;
        end
    end
    always @(*) begin
        if (has_word) begin
            commands_data = cisc_command;
        end
        else if (write_valid) begin
            commands_data[135] = 1'd0;
            commands_data[134:128] = write_data[31:25];
            commands_data[127:0] = (({96'd0, rs1_low} | ({96'd0, rs1_high} << 128'd32)) | ({96'd0, rs2_low} << 128'd64)) | ({96'd0, rs2_high} << 128'd96);
        end
        else begin
            commands_data[135] = 1'd0;
            commands_data[134:128] = direct_funct;
            commands_data[127:0] = {64'd0, direct_rs1} | ({64'd0, direct_rs2} << 128'd64);
        end
    end
    assign expanding = has_word;
    assign written = write_data & (~kept);
    always @(posedge clk) begin
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
                rs1_low <= (rs1_low & kept) | written;
            end
        end
        if (rst) begin
            rs1_low <= 32'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
            end
            else if (write_offset == 8'd20 /* register RS1_HIGH */) begin
                rs1_high <= (rs1_high & kept) | written;
            end
        end
        if (rst) begin
            rs1_high <= 32'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
            end
            else if (write_offset == 8'd20 /* register RS1_HIGH */) begin
            end
            else if (write_offset == 8'd24 /* register RS2_LOW */) begin
                rs2_low <= (rs2_low & kept) | written;
            end
        end
        if (rst) begin
            rs2_low <= 32'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
            end
            else if (write_offset == 8'd20 /* register RS1_HIGH */) begin
            end
            else if (write_offset == 8'd24 /* register RS2_LOW */) begin
            end
            else if (write_offset == 8'd28 /* register RS2_HIGH */) begin
                rs2_high <= (rs2_high & kept) | written;
            end
        end
        if (rst) begin
            rs2_high <= 32'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
            end
            else if (write_offset == 8'd20 /* register RS1_HIGH */) begin
            end
            else if (write_offset == 8'd24 /* register RS2_LOW */) begin
            end
            else if (write_offset == 8'd28 /* register RS2_HIGH */) begin
            end
            else if ((write_offset == 8'd48 /* register CISC */) && (~has_word)) begin
                word <= write_data;
            end
        end
    end
    always @(posedge clk) begin
        if (has_word) begin
            if (commands_ready) begin
                has_word <= ~cisc_is_last;
            end
        end
        if (write_valid) begin
            if (write_offset == 8'd16 /* register RS1_LOW */) begin
            end
            else if (write_offset == 8'd20 /* register RS1_HIGH */) begin
            end
            else if (write_offset == 8'd24 /* register RS2_LOW */) begin
            end
            else if (write_offset == 8'd28 /* register RS2_HIGH */) begin
            end
            else if ((write_offset == 8'd48 /* register CISC */) && (~has_word)) begin
                has_word <= 1'd1;
            end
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

module warpmesh_cisc_rom (
    cisc_word,
    cisc_step,
    cisc_command,
    cisc_is_empty,
    cisc_is_last,
    has_loop
);
    input wire [31:0] cisc_word;
    input wire [1:0] cisc_step;
    output wire [135:0] cisc_command;
    output wire cisc_is_empty;
    output wire cisc_is_last;
    output wire has_loop;
    wire [4:0] opcode;
    wire is_ours;
    wire op_0;
    wire op_0_step_0;
    wire op_0_step_1;
    wire op_0_step_2;
    wire op_1;
    wire op_1_step_0;
    wire op_1_step_1;
    wire op_1_step_2;
    wire op_2;
    wire op_2_step_0;
    wire op_2_step_1;
    wire op_2_step_2;
    wire op_3;
    wire op_3_step_0;
    wire op_3_step_1;
    wire op_3_step_2;
    wire op_8;
    wire op_8_step_0;
    wire op_9;
    wire op_9_step_0;
    wire op_9_step_1;
    wire op_10;
    wire op_10_step_0;
    wire op_10_step_1;
    wire op_10_step_2;
    wire op_11;
    wire op_11_step_0;
    wire op_11_step_1;
    wire op_11_step_2;
    wire op_12;
    wire op_12_step_0;
    wire op_12_step_1;
    wire op_12_step_2;
    wire op_13;
    wire op_13_step_0;
    wire op_13_step_1;
    wire op_13_step_2;
    wire op_16;
    wire op_16_step_0;
    wire op_16_step_1;
    wire op_16_step_2;
    assign opcode = cisc_word[4:0];
    assign is_ours = ~(|cisc_word[7:5]);
    assign op_0 = is_ours & (opcode == 5'd0);
    assign op_0_step_0 = op_0 & (cisc_step == 2'd0);
    assign op_0_step_1 = op_0 & (cisc_step == 2'd1);
    assign op_0_step_2 = op_0 & (cisc_step == 2'd2);
    assign op_1 = is_ours & (opcode == 5'd1);
    assign op_1_step_0 = op_1 & (cisc_step == 2'd0);
    assign op_1_step_1 = op_1 & (cisc_step == 2'd1);
    assign op_1_step_2 = op_1 & (cisc_step == 2'd2);
    assign op_2 = is_ours & (opcode == 5'd2);
    assign op_2_step_0 = op_2 & (cisc_step == 2'd0);
    assign op_2_step_1 = op_2 & (cisc_step == 2'd1);
    assign op_2_step_2 = op_2 & (cisc_step == 2'd2);
    assign op_3 = is_ours & (opcode == 5'd3);
    assign op_3_step_0 = op_3 & (cisc_step == 2'd0);
    assign op_3_step_1 = op_3 & (cisc_step == 2'd1);
    assign op_3_step_2 = op_3 & (cisc_step == 2'd2);
    assign op_8 = is_ours & (opcode == 5'd8);
    assign op_8_step_0 = op_8 & (cisc_step == 2'd0);
    assign op_9 = is_ours & (opcode == 5'd9);
    assign op_9_step_0 = op_9 & (cisc_step == 2'd0);
    assign op_9_step_1 = op_9 & (cisc_step == 2'd1);
    assign op_10 = is_ours & (opcode == 5'd10);
    assign op_10_step_0 = op_10 & (cisc_step == 2'd0);
    assign op_10_step_1 = op_10 & (cisc_step == 2'd1);
    assign op_10_step_2 = op_10 & (cisc_step == 2'd2);
    assign op_11 = is_ours & (opcode == 5'd11);
    assign op_11_step_0 = op_11 & (cisc_step == 2'd0);
    assign op_11_step_1 = op_11 & (cisc_step == 2'd1);
    assign op_11_step_2 = op_11 & (cisc_step == 2'd2);
    assign op_12 = is_ours & (opcode == 5'd12);
    assign op_12_step_0 = op_12 & (cisc_step == 2'd0);
    assign op_12_step_1 = op_12 & (cisc_step == 2'd1);
    assign op_12_step_2 = op_12 & (cisc_step == 2'd2);
    assign op_13 = is_ours & (opcode == 5'd13);
    assign op_13_step_0 = op_13 & (cisc_step == 2'd0);
    assign op_13_step_1 = op_13 & (cisc_step == 2'd1);
    assign op_13_step_2 = op_13 & (cisc_step == 2'd2);
    assign op_16 = is_ours & (opcode == 5'd16);
    assign op_16_step_0 = op_16 & (cisc_step == 2'd0);
    assign op_16_step_1 = op_16 & (cisc_step == 2'd1);
    assign op_16_step_2 = op_16 & (cisc_step == 2'd2);
    assign cisc_command = op_16_step_2 ? {1'd0, 7'd0, 128'h3f800000000000000000000000000002} : (op_16_step_1 ? {1'd0, 7'd0, 128'h10000000000003f80000000010004} : (op_16_step_0 ? {1'd0, 7'd0, 128'h3f80000000080101} : (op_13_step_2 ? {1'd0, 7'd8, 128'h2e00000000000000001} : (op_13_step_1 ? {1'd0, 7'd24, 128'h6000000000000000400} : (op_13_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_12_step_2 ? {1'd0, 7'd8, 128'h2e00000000000000001} : (op_12_step_1 ? {1'd0, 7'd24, 128'h2000000000000000000} : (op_12_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_11_step_2 ? {1'd0, 7'd8, 128'h2e00000000000000001} : (op_11_step_1 ? {1'd0, 7'd24, 128'h8000000000000000200} : (op_11_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_10_step_2 ? {1'd0, 7'd8, 128'h2e00000000000000001} : (op_10_step_1 ? {1'd0, 7'd24, 128'h6000000000000000000} : (op_10_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_9_step_1 ? {1'd0, 7'd8, 128'h2780000000000000000} : (op_9_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_8_step_0 ? {1'd0, 7'd12, ((128'd0 | {120'd0, cisc_word[15:8]}) | {56'd0, {cisc_word[23:16], 64'd0}})} : (op_3_step_2 ? {1'd0, 7'd8, 128'h2b80000000000000000} : (op_3_step_1 ? {1'd0, 7'd24, 128'h8000000000000000200} : (op_3_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_2_step_2 ? {1'd0, 7'd8, 128'h2b80000000000000001} : (op_2_step_1 ? {1'd0, 7'd24, 128'h8000000000000000200} : (op_2_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_1_step_2 ? {1'd0, 7'd8, 128'h2b80000000000000001} : (op_1_step_1 ? {1'd0, 7'd24, 128'h6000000000000000000} : (op_1_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : (op_0_step_2 ? {1'd0, 7'd8, 128'h2b80000000000000000} : (op_0_step_1 ? {1'd0, 7'd24, 128'h6000000000000000000} : (op_0_step_0 ? {1'd0, 7'd9, 128'h8000800080000000000000000} : {1'd1, {2'd0, opcode}, 128'd0})))))))))))))))))))))))))))));
    assign cisc_is_empty = 1'd0;
    assign cisc_is_last = ~(((((((((((((((((((1'd0 | op_0_step_0) | op_0_step_1) | op_1_step_0) | op_1_step_1) | op_2_step_0) | op_2_step_1) | op_3_step_0) | op_3_step_1) | op_9_step_0) | op_10_step_0) | op_10_step_1) | op_11_step_0) | op_11_step_1) | op_12_step_0) | op_12_step_1) | op_13_step_0) | op_13_step_1) | op_16_step_0) | op_16_step_1);
    assign has_loop = ((((((((1'd0 | op_0) | op_1) | op_2) | op_3) | op_9) | op_10) | op_11) | op_12) | op_13;
    wire unused = &{1'b0, cisc_word[31:24]};
endmodule

module warpmesh_command_queue (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [135:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [135:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [3:0] tail;
    reg [3:0] head;
    reg has_words;
    reg showing;
    reg [135:0] words [0:15];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 4'd1) == head);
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
            tail <= 4'd0;
        end
        else if (pushes) begin
            tail <= tail + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end
        else if (fetches) begin
            head <= head + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 4'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_command_port (
    clk,
    rst,
    write_valid,
    write_ready,
    write_offset,
    write_data,
    skipped_bytes,
    direct_valid,
    direct_ready,
    direct_funct,
    direct_rs1,
    direct_rs2,
    commands_valid,
    commands_ready,
    commands_data,
    entering_valid,
    entering_data,
    loop_queued,
    loop_pending,
    holding
);
    input wire clk;
    input wire rst;
    input wire write_valid;
    output wire write_ready;
    input wire [7:0] write_offset;
    input wire [31:0] write_data;
    input wire [3:0] skipped_bytes;
    input wire direct_valid;
    output wire direct_ready;
    input wire [6:0] direct_funct;
    input wire [63:0] direct_rs1;
    input wire [63:0] direct_rs2;
    output wire commands_valid;
    input wire commands_ready;
    output wire [135:0] commands_data;
    output wire entering_valid;
    output wire [135:0] entering_data;
    output wire loop_queued;
    output wire loop_pending;
    output wire holding;
    wire intake_write_ready;
    wire intake_direct_ready;
    wire [31:0] intake_cisc_word;
    wire [1:0] intake_cisc_step;
    wire intake_commands_valid;
    wire [135:0] intake_commands_data;
    wire intake_expanding;
    wire [135:0] cisc_cisc_command;
    wire cisc_cisc_is_empty;
    wire cisc_cisc_is_last;
    wire cisc_has_loop;
    wire queue_push_valid;
    wire queue_push_ready;
    wire [135:0] queue_push_data;
    wire queue_pop_valid;
    wire [135:0] queue_pop_data;
    wire queue_occupied;
    assign queue_push_valid = intake_commands_valid;
    assign queue_push_data = intake_commands_data;
    assign write_ready = intake_write_ready;
    assign direct_ready = intake_direct_ready;
    assign commands_valid = queue_pop_valid;
    assign commands_data = queue_pop_data;
    assign entering_valid = queue_push_valid & queue_push_ready;
    assign entering_data = queue_push_data;
    assign loop_queued = &{entering_valid, (entering_data[134:128] == 7'd8), (~entering_data[135])};
    assign loop_pending = intake_expanding & cisc_has_loop;
    assign holding = intake_expanding | queue_occupied;
    warpmesh_intake intake (
        .clk(clk),
        .rst(rst),
        .write_valid(write_valid),
        .write_ready(intake_write_ready),
        .write_offset(write_offset),
        .write_data(write_data),
        .kept({{8{skipped_bytes[3]}}, {8{skipped_bytes[2]}}, {8{skipped_bytes[1]}}, {8{skipped_bytes[0]}}}),
        .direct_valid(direct_valid),
        .direct_ready(intake_direct_ready),
        .direct_funct(direct_funct),
        .direct_rs1(direct_rs1),
        .direct_rs2(direct_rs2),
        .cisc_word(intake_cisc_word),
        .cisc_step(intake_cisc_step),
        .cisc_command(cisc_cisc_command),
        .cisc_is_empty(cisc_cisc_is_empty),
        .cisc_is_last(cisc_cisc_is_last),
        .commands_valid(intake_commands_valid),
        .commands_ready(queue_push_ready),
        .commands_data(intake_commands_data),
        .expanding(intake_expanding)
    );
    warpmesh_cisc_rom cisc (
        .cisc_word(intake_cisc_word),
        .cisc_step(intake_cisc_step),
        .cisc_command(cisc_cisc_command),
        .cisc_is_empty(cisc_cisc_is_empty),
        .cisc_is_last(cisc_cisc_is_last),
        .has_loop(cisc_has_loop)
    );
    warpmesh_command_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(queue_push_valid),
        .push_ready(queue_push_ready),
        .push_data(queue_push_data),
        .pop_valid(queue_pop_valid),
        .pop_ready(commands_ready),
        .pop_data(queue_pop_data),
        .occupied(queue_occupied)
    );
endmodule

module warpmesh_dispatcher (
    clk,
    rst,
    commands_valid,
    commands_ready,
    commands_data,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    engaged,
    job_violation,
    config_violation,
    stage_is_skipped,
    stage_is_marker,
    stages_follow,
    advance,
    job_valid,
    job_ready,
    refusal_cause,
    refusal_number,
    refusal_index
);
    input wire clk;
    input wire rst;
    input wire commands_valid;
    output wire commands_ready;
    input wire [135:0] commands_data;
    output wire head_valid;
    output wire [6:0] head_number;
    output wire [127:0] head_operands;
    output wire head_leaves;
    output wire head_applies;
    input wire engaged;
    input wire [7:0] job_violation;
    input wire [7:0] config_violation;
    input wire stage_is_skipped;
    input wire stage_is_marker;
    input wire stages_follow;
    output wire advance;
    output wire job_valid;
    input wire job_ready;
    output reg [7:0] refusal_cause;
    output wire [6:0] refusal_number;
    output wire [31:0] refusal_index;
    reg [7:0] cause;
    reg [1:0] age;
    reg leaves;
    reg [7:0] verdict;
    reg is_refused;
    reg [31:0] commands_before;
    assign commands_ready = leaves;
    assign head_valid = commands_valid && (~commands_data[135]);
    assign head_number = commands_data[134:128];
    assign head_operands = commands_data[127:0];
    assign head_leaves = leaves;
    assign head_applies = leaves && (~is_refused);
    assign advance = (&age) && ((~job_valid) || job_ready);
    assign job_valid = ((&age) && (~stage_is_skipped)) && ((~is_refused) || stage_is_marker);
    always @(*) begin
        refusal_cause = 8'd0;
        if (leaves) begin
            refusal_cause = verdict;
        end
    end
    assign refusal_number = head_number;
    assign refusal_index = commands_before;
    always @(*) begin
        if (engaged) begin
            cause = job_violation;
        end
        else if (commands_data[135]) begin
            cause = 8'd2 /* Violation UnknownCiscWord */;
        end
        else if (head_number == 7'd126 /* Opcode Counter */) begin
            cause = 8'd0;
            cause = 8'd7 /* Violation NoCounters */;
        end
        else if (head_number > 7'd25 /* Opcode LoopSpadC */) begin
            cause = 8'd1 /* Violation UnknownCommand */;
        end
        else if ((head_number >= 7'd15 /* Opcode LoopConv */) && (head_number <= 7'd21 /* Opcode LoopConvConfig6 */)) begin
            cause = 8'd4 /* Violation Convolution */;
        end
        else begin
            cause = config_violation;
        end
    end
    always @(posedge clk) begin
        if (&age) begin
            if (advance && (~stages_follow)) begin
                age <= 2'd0;
            end
        end
        else if (commands_valid && (~leaves)) begin
            if (engaged) begin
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
            if (advance && (~stages_follow)) begin
                leaves <= 1'd1;
            end
        end
        else if (commands_valid && (~leaves)) begin
            if (engaged) begin
            end
            else begin
                leaves <= 1'd1;
            end
        end
        if (rst) begin
            leaves <= 1'd0;
        end
    end
    always @(posedge clk) verdict <= cause;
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

module warpmesh_settings (
    clk,
    rst,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    violation,
    dataflow_changes,
    current_load_0,
    current_load_1,
    current_load_2,
    current_execute,
    current_store
);
    input wire clk;
    input wire rst;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    output reg [7:0] violation;
    output reg dataflow_changes;
    output wire [82:0] current_load_0;
    output wire [82:0] current_load_1;
    output wire [82:0] current_load_2;
    output wire [41:0] current_execute;
    output wire [115:0] current_store;
    wire [127:0] word;
    wire [1:0] kind;
    wire is_config;
    wire sets;
    wire steps_only;
    wire output_stationary;
    wire [31:0] load_scale;
    wire load_scale_is_one;
    wire [31:0] store_scale;
    wire store_scale_is_one;
    reg [23:0] pooling;
    reg [82:0] load;
    reg [82:0] loads_0;
    reg [82:0] loads_1;
    reg [82:0] loads_2;
    reg [41:0] execute;
    reg [115:0] store;
    always @(*) begin
        violation = 8'd0;
        if (is_config) begin
            if (kind == 2'd0 /* ConfigKind Execute */) begin
            end
            else if (kind == 2'd1 /* ConfigKind Load */) begin
                if (&word[4:3]) begin
                    violation = 8'd10 /* Violation LoadState */;
                end
                else if (word[15:8] > 8'd1) begin
                    violation = 8'd4 /* Violation Convolution */;
                end
            end
            else if (kind == 2'd3 /* ConfigKind Normalize */) begin
                violation = 8'd3 /* Violation Normalization */;
            end
            else if (|pooling[19:18]) begin
                violation = 8'd6 /* Violation NoPooling */;
            end
            else if ((|pooling[19:18]) != ((|pooling[17:16]) && ((~(|pooling[19:18])) || ((|word[39:32]) && (|word[47:40]))))) begin
                violation = 8'd11 /* Violation PoolWindow */;
            end
        end
    end
    always @(*) begin
        dataflow_changes = 1'd0;
        if (sets && (kind == 2'd0 /* ConfigKind Execute */)) begin
            if (~steps_only) begin
                dataflow_changes = output_stationary != execute[38];
            end
        end
    end
    assign current_load_0 = loads_0;
    assign current_load_1 = loads_1;
    assign current_load_2 = loads_2;
    assign current_execute = execute;
    assign current_store = store;
    assign word = head_operands;
    assign kind = word[1:0];
    assign is_config = head_number == 7'd0 /* Opcode Config */;
    assign sets = is_config && head_applies;
    assign steps_only = word[7];
    assign output_stationary = ~word[2];
    always @(*) begin
        pooling[19:18] = word[5:4];
        pooling[17:16] = word[7:6];
        pooling[21:20] = word[9:8];
        pooling[23:22] = word[11:10];
        pooling[7:0] = word[55:48];
        pooling[15:8] = word[63:56];
    end
    assign load_scale = word[63:32];
    assign load_scale_is_one = load_scale == 32'h3f800000;
    assign store_scale = word[127:96];
    assign store_scale_is_one = store_scale == 32'h3f800000;
    always @(*) begin
        if (rst) begin
            load[31:0] = 32'd0;
            load[63:32] = 32'h3f800000;
            load[79:64] = 16'd8;
            load[80] = 1'd0;
            load[81] = 1'd0;
            load[82] = 1'd0;
        end
        else begin
            load[31:0] = word[95:64];
            load[63:32] = load_scale;
            load[79:64] = word[31:16];
            load[80] = word[2];
            load[81] = 1'd0;
            load[82] = 1'd0;
        end
    end
    always @(posedge clk) begin
        if (rst || ((sets && (kind == 2'd1 /* ConfigKind Load */)) && (word[4:3] == 2'd0))) begin
            loads_0 <= load;
        end
    end
    always @(posedge clk) begin
        if (rst || ((sets && (kind == 2'd1 /* ConfigKind Load */)) && (word[4:3] == 2'd1))) begin
            loads_1 <= load;
        end
    end
    always @(posedge clk) begin
        if (rst || ((sets && (kind == 2'd1 /* ConfigKind Load */)) && (word[4:3] == 2'd2))) begin
            loads_2 <= load;
        end
    end
    always @(posedge clk) begin
        if (sets && (kind == 2'd0 /* ConfigKind Execute */)) begin
            execute[15:0] <= word[31:16];
            execute[31:16] <= word[127:112];
            if (~steps_only) begin
                execute[38] <= output_stationary;
                execute[39] <= word[4:3] == 2'd1 /* map ACTIVATION_RELU */;
                execute[40] <= word[8];
                execute[41] <= word[9];
                execute[36:32] <= word[68:64];
                execute[37] <= word[95:64] > 32'd31;
            end
        end
        if (rst) begin
            execute <= 42'd0;
            execute[15:0] <= 16'd1;
            execute[31:16] <= 16'd1;
        end
    end
    always @(posedge clk) begin
        if (sets && (kind == 2'd2 /* ConfigKind Store */)) begin
            store[31:0] <= word[95:64];
            store[115] <= |word[3:2];
            store[113] <= word[3:2] > 2'd1 /* map ACTIVATION_RELU */;
            if (~(&store_scale)) begin
                store[63:32] <= store_scale;
                store[114] <= 1'd0;
            end
        end
        if (rst) begin
            store <= 116'd0;
            store[63:32] <= 32'h3f800000;
        end
    end
    wire unused = &{1'b0, head_valid, head_leaves, pooling[15:0], pooling[23:20], load_scale_is_one, store_scale_is_one};
endmodule

module warpmesh_move_decoder (
    clk,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    current_load_0,
    current_load_1,
    current_load_2,
    current_execute,
    current_store,
    engaged,
    violation,
    transfer,
    footprint
);
    input wire clk;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    input wire [82:0] current_load_0;
    input wire [82:0] current_load_1;
    input wire [82:0] current_load_2;
    input wire [41:0] current_execute;
    input wire [115:0] current_store;
    output wire engaged;
    output reg [7:0] violation;
    output reg [246:0] transfer;
    output reg [161:0] footprint;
    wire copies;
    wire pools;
    wire [23:0] pooling;
    wire [63:0] word;
    wire [31:0] address;
    wire [15:0] rows;
    wire [15:0] columns;
    wire in_accumulator;
    wire full_width;
    wire [19:0] row;
    wire [31:0] reach;
    wire [31:0] copy_address;
    wire [19:0] copy_row;
    wire [31:0] copy_step;
    reg loads;
    reg [82:0] state;
    reg [19:0] memory_rows;
    reg [19:0] memory_base;
    reg [15:0] block_step;
    reg [15:0] steps;
    reg [15:0] step;
    reg [31:0] near_end;
    reg [31:0] row_end;
    reg [31:0] copy_end;
    reg [31:0] pooled_stride;
    reg [7:0] objection;
    reg [7:0] scale_objection;
    assign engaged = head_valid && ((loads || copies) || (head_number == 7'd3 /* Opcode Mvout */));
    always @(*) begin
        violation = 8'd0;
        if (engaged) begin
            if (|objection) begin
                violation = objection;
            end
            else if ((row_end > {12'd0, memory_rows}) || (copies && (copy_end > 32'h800))) begin
                violation = 8'd15 /* Violation RowsPastEnd */;
            end
            else begin
                violation = scale_objection;
            end
        end
    end
    always @(*) begin
        transfer = 247'd0;
        if (engaged) begin
            transfer[31:0] = head_operands[31:0];
            transfer[143:128] = 16'd1;
            transfer[215:208] = rows[7:0];
            transfer[199:180] = {4'd0, columns};
            transfer[179:160] = row;
            transfer[159:144] = block_step;
            transfer[240] = in_accumulator;
            if (loads) begin
                transfer[63:32] = state[31:0];
                transfer[127:96] = state[63:32];
                transfer[241] = in_accumulator && (~state[80]);
                transfer[242] = in_accumulator && address[30];
                transfer[244] = ~(|head_operands[31:0]);
            end
            else begin
                transfer[63:32] = current_store[31:0];
                transfer[127:96] = current_store[63:32];
                transfer[243] = current_store[115];
                transfer[241] = full_width;
            end
            if (copies) begin
                transfer[244] = 1'd1;
                transfer[31:0] = {12'd0, copy_row};
                transfer[63:32] = copy_step;
            end
            else if (pools) begin
                transfer[239:216] = pooling;
                transfer[143:128] = {8'd0, current_store[103:96]};
                transfer[207:200] = current_store[111:104];
                transfer[215:208] = current_store[111:104];
                transfer[95:64] = pooled_stride;
            end
        end
    end
    always @(*) begin
        footprint = 162'd0;
        if (engaged) begin
            if (loads) begin
                footprint[161:160] = 2'd0 /* Queue Load */;
                footprint[19:0] = memory_base + row;
                footprint[39:20] = memory_base + row_end[19:0];
            end
            else begin
                footprint[161:160] = 2'd2 /* Queue Store */;
                footprint[59:40] = memory_base + row;
                footprint[79:60] = memory_base + row_end[19:0];
            end
            if (copies) begin
                footprint[19:0] = copy_row;
                footprint[39:20] = copy_end[19:0];
            end
        end
    end
    always @(*) begin
        loads = 1'd1;
        if (head_number == 7'd1 /* Opcode Mvin2 */) begin
        end
        else if (head_number == 7'd14 /* Opcode Mvin3 */) begin
        end
        else begin
            loads = head_number == 7'd2 /* Opcode Mvin */;
        end
    end
    assign copies = head_number == 7'd23 /* Opcode MvoutSpad */;
    assign pools = 1'd0;
    always @(*) begin
        state = current_load_0;
        if (head_number == 7'd1 /* Opcode Mvin2 */) begin
            state = current_load_1;
        end
        else if (head_number == 7'd14 /* Opcode Mvin3 */) begin
            state = current_load_2;
        end
    end
    assign pooling = current_store[87:64];
    assign word = head_operands[127:64];
    assign address = word[31:0];
    assign rows = word[63:48];
    assign columns = word[47:32];
    assign in_accumulator = address[31];
    assign full_width = ((~loads) && in_accumulator) && address[29];
    always @(*) begin
        memory_rows = 20'h800;
        if (in_accumulator) begin
            memory_rows = 20'h200;
        end
    end
    always @(*) begin
        memory_base = 20'd0;
        if (in_accumulator) begin
            memory_base = 20'h800;
        end
    end
    assign row = address[19:0] & (memory_rows - 20'd1);
    always @(*) begin
        block_step = 16'd8;
        if (loads) begin
            block_step = state[79:64];
        end
    end
    assign reach = {16'd0, steps} * {16'd0, step};
    assign copy_address = head_operands[31:0];
    assign copy_row = copy_address[19:0] & (20'h800 - 20'd1);
    assign copy_step = head_operands[63:32];
    always @(posedge clk) begin
        if (engaged) begin
            if (copies) begin
                steps <= rows - 16'd1;
            end
            else if (pools) begin
                steps <= {8'd0, pooling[7:0]};
            end
            else begin
                steps <= (columns - 16'd1) >> 8'd3;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            if (copies) begin
                step <= copy_step[15:0];
            end
            else if (pools) begin
                step <= {8'd0, pooling[15:8]};
            end
            else begin
                step <= block_step;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            near_end <= {12'd0, row};
            if (copies || (~pools)) begin
                near_end <= {12'd0, row} + {16'd0, rows};
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            row_end <= near_end + reach;
            if (copies) begin
                row_end <= near_end;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            copy_end <= {12'd0, (copy_row + 20'd1)} + reach;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            if (pools) begin
                pooled_stride <= ({16'd0, current_store[15:0]} * {16'd0, {8'd0, current_store[95:88]}}) + (({16'd0, current_store[31:16]} * {16'd0, {8'd0, current_store[95:88]}}) << 32'd16);
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            objection <= 8'd0;
            if (((~loads) && in_accumulator) && ((|address[28:26]) || (current_store[113] && (~full_width)))) begin
                objection <= 8'd3 /* Violation Normalization */;
            end
            else if (pools && (copies || full_width)) begin
                objection <= 8'd18 /* Violation PoolingMisplaced */;
            end
            else if (copies && (copy_address[31] || (|(copy_step >> 32'd16)))) begin
                objection <= 8'd16 /* Violation CopyDestination */;
            end
            else if ((~pools) && ((~(|rows)) || (rows > 16'd8))) begin
                objection <= 8'd12 /* Violation MoveRows */;
            end
            else if (((~(|columns)) || (columns > 16'd16)) || (((copies || pools) || full_width) && (columns > 16'd8))) begin
                objection <= 8'd13 /* Violation MoveColumns */;
            end
            else if ((columns > 16'd8) && (block_step < rows)) begin
                objection <= 8'd14 /* Violation BlockStep */;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            scale_objection <= 8'd0;
            if (~loads) begin
                if ((in_accumulator && (~full_width)) && current_store[114]) begin
                    scale_objection <= 8'd37 /* Violation NoStoreScale */;
                end
            end
            else if (|head_operands[31:0]) begin
                if (state[81]) begin
                    scale_objection <= 8'd35 /* Violation NoLoadScale */;
                end
            end
        end
    end
    wire unused = &{1'b0, head_leaves, head_applies, current_execute, current_store[112], state[82], address[25:20], copy_address[30:20]};
endmodule

module warpmesh_compute_decoder_tile (
    word,
    is_used,
    is_garbage,
    in_accumulator,
    accumulate,
    row,
    rows,
    columns
);
    input wire [63:0] word;
    input wire is_used;
    output wire is_garbage;
    output wire in_accumulator;
    output wire accumulate;
    output reg [19:0] row;
    output reg [7:0] rows;
    output reg [7:0] columns;
    wire [31:0] address;
    wire [15:0] height;
    wire [15:0] breadth;
    assign is_garbage = (~is_used) || (address == 32'hffffffff /* map GARBAGE_ADDRESS */);
    assign in_accumulator = (~is_garbage) && address[31];
    assign accumulate = address[30];
    always @(*) begin
        row = 20'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            row = address[19:0] & (20'h800 - 20'd1);
        end
    end
    always @(*) begin
        rows = 8'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            rows = 8'd8;
            if (height < 16'd8) begin
                rows = height[7:0];
            end
        end
    end
    always @(*) begin
        columns = 8'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            columns = 8'd8;
            if (breadth < 16'd8) begin
                columns = breadth[7:0];
            end
        end
    end
    assign address = word[31:0];
    assign height = word[63:48];
    assign breadth = word[47:32];
endmodule

module warpmesh_compute_decoder_tile_c (
    word,
    is_used,
    is_garbage,
    in_accumulator,
    accumulate,
    row,
    rows,
    columns
);
    input wire [63:0] word;
    input wire is_used;
    output wire is_garbage;
    output wire in_accumulator;
    output wire accumulate;
    output reg [19:0] row;
    output reg [7:0] rows;
    output reg [7:0] columns;
    wire [31:0] address;
    wire [15:0] height;
    wire [15:0] breadth;
    assign is_garbage = (~is_used) || (address == 32'hffffffff /* map GARBAGE_ADDRESS */);
    assign in_accumulator = (~is_garbage) && address[31];
    assign accumulate = address[30];
    always @(*) begin
        row = 20'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            if (in_accumulator) begin
                row = address[19:0] & (20'h200 - 20'd1);
            end
            else begin
                row = address[19:0] & (20'h800 - 20'd1);
            end
        end
    end
    always @(*) begin
        rows = 8'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            rows = 8'd8;
            if (height < 16'd8) begin
                rows = height[7:0];
            end
        end
    end
    always @(*) begin
        columns = 8'd0;
        if (((~is_garbage) && (|height)) && (|breadth)) begin
            columns = 8'd8;
            if (breadth < 16'd8) begin
                columns = breadth[7:0];
            end
        end
    end
    assign address = word[31:0];
    assign height = word[63:48];
    assign breadth = word[47:32];
endmodule

module warpmesh_compute_decoder (
    clk,
    rst,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    current_load_0,
    current_load_1,
    current_load_2,
    current_execute,
    current_store,
    dataflow_changes,
    loop_computes,
    engaged,
    violation,
    product,
    footprint
);
    input wire clk;
    input wire rst;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    input wire [82:0] current_load_0;
    input wire [82:0] current_load_1;
    input wire [82:0] current_load_2;
    input wire [41:0] current_execute;
    input wire [115:0] current_store;
    input wire dataflow_changes;
    input wire loop_computes;
    output wire engaged;
    output reg [7:0] violation;
    output reg [238:0] product;
    output reg [161:0] footprint;
    wire [41:0] mode;
    wire output_stationary;
    wire preloaded;
    wire to_scratchpad;
    wire tile_a_is_garbage;
    wire tile_a_in_accumulator;
    wire tile_a_accumulate;
    wire [19:0] tile_a_row;
    wire [7:0] tile_a_rows;
    wire [7:0] tile_a_columns;
    wire tile_b_is_used;
    wire tile_b_is_garbage;
    wire tile_b_in_accumulator;
    wire tile_b_accumulate;
    wire [19:0] tile_b_row;
    wire [7:0] tile_b_rows;
    wire [7:0] tile_b_columns;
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
    reg [63:0] tile_b_word;
    reg [63:0] tile_d_word;
    reg [127:0] preload;
    reg has_preload;
    reg can_continue;
    reg [7:0] a_lines;
    reg [7:0] c_lines;
    reg [7:0] b_lines;
    reg [7:0] d_lines;
    reg [19:0] a_row;
    reg [19:0] b_row;
    reg [19:0] d_row;
    reg [19:0] c_row;
    reg [7:0] objection;
    reg [19:0] b_end;
    reg [19:0] d_end;
    reg [31:0] a_end;
    reg [31:0] c_end;
    assign engaged = head_valid && (preloaded || (head_number == 7'd5 /* Opcode ComputeAccumulated */));
    always @(*) begin
        violation = 8'd0;
        if (engaged) begin
            if (|objection) begin
                violation = objection;
            end
            else if (((((a_end > 32'h800) || (b_end > 20'h800)) || (d_end > 20'h800)) || (to_scratchpad && (c_end > 32'h800))) || ((~to_scratchpad) && (c_end > 32'h200))) begin
                violation = 8'd15 /* Violation RowsPastEnd */;
            end
        end
    end
    always @(*) begin
        product = 239'd0;
        if (engaged) begin
            product[15:0] = 16'd1;
            product[31:16] = 16'd1;
            product[47:32] = 16'd1;
            product[163:144] = a_row;
            product[87:80] = tile_a_rows;
            product[95:88] = tile_a_columns;
            product[183:164] = b_row;
            product[103:96] = tile_b_rows;
            product[111:104] = tile_b_columns;
            product[203:184] = d_row;
            product[119:112] = tile_d_rows;
            product[127:120] = tile_d_columns;
            product[223:204] = c_row;
            product[135:128] = tile_c_rows;
            product[143:136] = tile_c_columns;
            product[63:48] = mode[15:0];
            product[79:64] = mode[31:16];
            product[226] = mode[40];
            product[227] = mode[41];
            product[228] = tile_b_is_used;
            product[229] = tile_c_accumulate;
            product[230] = to_scratchpad;
            product[231] = mode[39];
            product[232] = output_stationary;
            product[233] = output_stationary && (~preloaded);
            product[238:234] = mode[36:32];
        end
    end
    always @(*) begin
        footprint = 162'd0;
        if (engaged) begin
            footprint[161:160] = 2'd1 /* Queue Execute */;
            footprint[59:40] = a_row;
            footprint[79:60] = a_end[19:0];
            footprint[99:80] = b_row;
            footprint[119:100] = b_end;
            footprint[139:120] = d_row;
            footprint[159:140] = d_end;
            if (to_scratchpad) begin
                footprint[19:0] = c_row;
                footprint[39:20] = c_end[19:0];
            end
            else if (|c_lines) begin
                footprint[19:0] = 20'h800 + c_row;
                footprint[39:20] = 20'h800 + c_end[19:0];
            end
        end
    end
    assign mode = current_execute;
    assign output_stationary = 1'd0;
    assign preloaded = head_number == 7'd4 /* Opcode ComputePreloaded */;
    assign to_scratchpad = (~tile_c_is_garbage) && (~tile_c_in_accumulator);
    always @(*) begin
        if (output_stationary) begin
            tile_b_word = head_operands[127:64];
        end
        else begin
            tile_b_word = preload[63:0];
        end
    end
    assign tile_b_is_used = engaged && (preloaded || output_stationary);
    always @(*) begin
        if (output_stationary) begin
            tile_d_word = preload[63:0];
        end
        else begin
            tile_d_word = head_operands[127:64];
        end
    end
    always @(posedge clk) begin
        if (head_applies && (head_number == 7'd6 /* Opcode Preload */)) begin
            preload <= head_operands;
        end
    end
    always @(posedge clk) begin
        if (head_applies && (head_number == 7'd6 /* Opcode Preload */)) begin
            has_preload <= 1'd1;
        end
        if (((engaged && head_leaves) || loop_computes) || rst) begin
            has_preload <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (dataflow_changes || rst) begin
            can_continue <= 1'd0;
        end
        else if (loop_computes || (engaged && head_applies)) begin
            can_continue <= (~output_stationary) || tile_c_is_garbage;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            a_lines <= tile_a_rows;
            if (mode[40]) begin
                a_lines <= tile_a_columns;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            c_lines <= tile_c_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            b_lines <= tile_b_rows;
            if (mode[41]) begin
                b_lines <= tile_b_columns;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            d_lines <= tile_d_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            a_row <= tile_a_row;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            b_row <= tile_b_row;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            d_row <= tile_d_row;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            c_row <= tile_c_row;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            objection <= 8'd0;
            if (~has_preload) begin
                objection <= 8'd19 /* Violation ComputeWithoutPreload */;
            end
            else if (mode[38]) begin
                objection <= 8'd34 /* Violation NoOutputStationary */;
            end
            else if (mode[41] && (mode[40] != output_stationary)) begin
                objection <= 8'd21 /* Violation TransposePair */;
            end
            else if (output_stationary && (mode[31:16] != 16'd1)) begin
                objection <= 8'd22 /* Violation ResultStep */;
            end
            else if (output_stationary && mode[37]) begin
                objection <= 8'd23 /* Violation ResultShift */;
            end
            else if ((~preloaded) && (~can_continue)) begin
                objection <= 8'd24 /* Violation NothingToContinue */;
            end
            else if ((tile_a_in_accumulator || tile_b_in_accumulator) || tile_d_in_accumulator) begin
                objection <= 8'd20 /* Violation OperandInAccumulator */;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            b_end <= b_row + {12'd0, b_lines};
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            d_end <= d_row + {12'd0, d_lines};
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            a_end <= 32'd0;
            if (|a_lines) begin
                a_end <= {12'd0, (a_row + 20'd1)} + ({16'd0, {8'd0, (a_lines - 8'd1)}} * {16'd0, mode[15:0]});
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            c_end <= 32'd0;
            if (|c_lines) begin
                c_end <= {12'd0, (c_row + 20'd1)} + ({16'd0, {8'd0, (c_lines - 8'd1)}} * {16'd0, mode[31:16]});
            end
        end
    end
    warpmesh_compute_decoder_tile tile_a (
        .word(head_operands[63:0]),
        .is_used(engaged),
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
        .is_used(engaged && (preloaded || (~output_stationary))),
        .is_garbage(tile_d_is_garbage),
        .in_accumulator(tile_d_in_accumulator),
        .accumulate(tile_d_accumulate),
        .row(tile_d_row),
        .rows(tile_d_rows),
        .columns(tile_d_columns)
    );
    warpmesh_compute_decoder_tile_c tile_c (
        .word(preload[127:64]),
        .is_used(engaged),
        .is_garbage(tile_c_is_garbage),
        .in_accumulator(tile_c_in_accumulator),
        .accumulate(tile_c_accumulate),
        .row(tile_c_row),
        .rows(tile_c_rows),
        .columns(tile_c_columns)
    );
    wire unused = &{1'b0, current_load_0, current_load_1, current_load_2, current_store, tile_a_is_garbage, tile_a_accumulate, tile_b_is_garbage, tile_b_accumulate, tile_d_is_garbage, tile_d_accumulate};
endmodule

module warpmesh_loop_slots (
    clk,
    rst,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    slot_values
);
    input wire clk;
    input wire rst;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    output wire [415:0] slot_values;
    wire [31:0] first;
    wire [31:0] second;
    reg [415:0] slot;
    reg [415:0] other;
    assign slot_values = slot;
    assign first = head_operands[31:0];
    assign second = head_operands[95:64];
    always @(posedge clk) begin
        if (rst) begin
            slot <= 416'd0;
            slot[319:288] <= {12'd0, (20'h800 >> 20'd1)};
        end
        else if (head_valid && head_leaves) begin
            if (head_number == 7'd8 /* Opcode LoopWs */) begin
                slot <= other;
            end
            else if (head_number == 7'd9 /* Opcode LoopBounds */) begin
                slot[335:320] <= head_operands[79:64];
                slot[351:336] <= head_operands[95:80];
                slot[367:352] <= head_operands[111:96];
                slot[383:368] <= head_operands[15:0];
                slot[399:384] <= head_operands[31:16];
                slot[415:400] <= head_operands[47:32];
            end
            else if (head_number == 7'd10 /* Opcode LoopAddressesAb */) begin
                slot[31:0] <= first;
                slot[63:32] <= second;
            end
            else if (head_number == 7'd11 /* Opcode LoopAddressesDc */) begin
                slot[95:64] <= first;
                slot[127:96] <= second;
            end
            else if (head_number == 7'd12 /* Opcode LoopStridesAb */) begin
                slot[159:128] <= first;
                slot[191:160] <= second;
            end
            else if (head_number == 7'd13 /* Opcode LoopStridesDc */) begin
                slot[223:192] <= first;
                slot[255:224] <= second;
            end
            else if (head_number == 7'd24 /* Opcode LoopSpadAb */) begin
                slot[287:256] <= first;
                slot[319:288] <= second;
            end
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            other <= 416'd0;
            other[287:256] <= {12'd0, (20'h800 >> 20'd1)};
            other[319:288] <= 32'h800;
        end
        else if (head_valid && head_leaves) begin
            if (head_number == 7'd8 /* Opcode LoopWs */) begin
                other <= slot;
            end
        end
    end
    wire unused = &{1'b0, head_operands[63:48], head_operands[127:112], head_applies};
endmodule

module warpmesh_loop_planner (
    clk,
    rst,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    current_load_0,
    current_load_1,
    current_load_2,
    current_execute,
    current_store,
    slot_values,
    engaged,
    violation,
    plan,
    computes
);
    input wire clk;
    input wire rst;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    input wire [82:0] current_load_0;
    input wire [82:0] current_load_1;
    input wire [82:0] current_load_2;
    input wire [41:0] current_execute;
    input wire [115:0] current_store;
    input wire [415:0] slot_values;
    output wire engaged;
    output reg [7:0] violation;
    output reg [164:0] plan;
    output wire computes;
    wire [127:0] word;
    wire [415:0] slot;
    wire resadd;
    wire spad_only;
    wire full_c;
    wire d_is_wide;
    wire [1:0] a_id;
    wire [1:0] b_id;
    wire [2:0] activation;
    wire [31:0] copy_first;
    wire [39:0] scratchpad_end;
    wire uses_i;
    wire uses_j;
    wire uses_k;
    reg [19:0] accumulator_base;
    reg [39:0] a_rows;
    reg [39:0] b_rows;
    reg [39:0] c_rows;
    reg [39:0] a_first;
    reg [39:0] b_end;
    reg loads_d;
    reg loads_a;
    reg loads_b;
    reg multiplies;
    reg stores;
    reg [39:0] a_end;
    reg [39:0] b_first;
    reg [39:0] c_end;
    reg [39:0] copy_end;
    reg uses_a;
    reg uses_b;
    reg uses_c;
    assign engaged = head_valid && (head_number == 7'd8 /* Opcode LoopWs */);
    always @(*) begin
        violation = 8'd0;
        if (engaged) begin
            if ((loads_d && d_is_wide) && current_load_2[82]) begin
                violation = 8'd36 /* Violation NoBiasScale */;
            end
            else if ((((loads_d && (~d_is_wide)) && current_load_2[81]) || (loads_a && current_load_0[81])) || (loads_b && current_load_1[81])) begin
                violation = 8'd35 /* Violation NoLoadScale */;
            end
            else if ((stores && (~full_c)) && current_store[114]) begin
                violation = 8'd37 /* Violation NoStoreScale */;
            end
            if (((uses_i && (~(|slot[335:320]))) || (uses_j && (~(|slot[351:336])))) || (uses_k && (~(|slot[367:352])))) begin
                violation = 8'd25 /* Violation LoopBound */;
            end
            else if (((uses_i && (|(slot[383:368] >> 8'd3))) || (uses_j && (|(slot[399:384] >> 8'd3)))) || (uses_k && (|(slot[415:400] >> 8'd3)))) begin
                violation = 8'd26 /* Violation LoopPadding */;
            end
            else if ((uses_a && ((&a_id) || ((|a_id) && spad_only))) || (uses_b && ((&b_id) || ((|b_id) && spad_only)))) begin
                violation = 8'd27 /* Violation LoopBufferId */;
            end
            else if ((((uses_a && (a_end > scratchpad_end)) || (uses_b && ((b_end > scratchpad_end) || (b_first > b_end)))) || (uses_c && (c_end > 40'h200))) || ((stores && spad_only) && (copy_end > scratchpad_end))) begin
                violation = 8'd28 /* Violation LoopDoesNotFit */;
            end
            else if ((((loads_a && loads_b) && (~resadd)) && (a_first[19:0] < b_end[19:0])) && (b_first[19:0] < a_end[19:0])) begin
                violation = 8'd29 /* Violation LoopOverlap */;
            end
            else if (multiplies && current_execute[38]) begin
                violation = 8'd31 /* Violation LoopDataflow */;
            end
            else if ((multiplies && current_execute[40]) && current_execute[41]) begin
                violation = 8'd21 /* Violation TransposePair */;
            end
            else if (stores) begin
                if (((activation == 3'd2 /* map ACTIVATION_LAYERNORM */) || (activation == 3'd4 /* map ACTIVATION_SOFTMAX */)) || (current_store[113] && (~full_c))) begin
                    violation = 8'd3 /* Violation Normalization */;
                end
                else if (current_store[112]) begin
                    violation = 8'd18 /* Violation PoolingMisplaced */;
                end
            end
        end
    end
    always @(*) begin
        plan[19:0] = a_first[19:0];
        plan[39:20] = a_end[19:0];
        plan[59:40] = b_first[19:0];
        plan[79:60] = b_end[19:0];
        plan[99:80] = accumulator_base;
        plan[119:100] = c_end[19:0];
        plan[139:120] = copy_first[19:0];
        plan[159:140] = copy_end[19:0];
        plan[160] = loads_d;
        plan[161] = loads_a;
        plan[162] = loads_b;
        plan[163] = multiplies;
        plan[164] = stores;
    end
    assign computes = (engaged && head_applies) && multiplies;
    assign word = head_operands;
    assign slot = slot_values;
    assign resadd = word[66];
    assign spad_only = word[73];
    assign full_c = word[1];
    assign d_is_wide = 1'd0;
    assign a_id = word[19:18];
    assign b_id = word[17:16];
    assign activation = word[10:8];
    assign copy_first = word[127:96];
    assign scratchpad_end = 40'h800;
    assign uses_i = uses_a || uses_c;
    assign uses_j = uses_b || uses_c;
    assign uses_k = uses_a || uses_b;
    always @(posedge clk) begin
        if (rst) begin
            accumulator_base <= 20'd0;
        end
        else if (((engaged && head_applies) && (~word[70])) && ((spad_only && word[72]) || ((~spad_only) && (|slot[127:96])))) begin
            accumulator_base <= accumulator_base ^ (20'h200 >> 20'd1);
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            a_rows <= {8'd0, ({16'd0, slot[335:320]} * {16'd0, slot[367:352]})} << 8'd3;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            b_rows <= {8'd0, ({16'd0, slot[367:352]} * {16'd0, slot[351:336]})} << 8'd3;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            c_rows <= {8'd0, ({16'd0, slot[335:320]} * {16'd0, slot[351:336]})} << 8'd3;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            if (a_id == 2'd0) begin
                a_first <= {8'd0, slot[287:256]};
            end
            else if (a_id == 2'd1) begin
                a_first <= 40'd0;
            end
            else begin
                a_first <= scratchpad_end >> 40'd1;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            if (b_id == 2'd0) begin
                b_end <= {8'd0, slot[319:288]};
            end
            else if (b_id == 2'd1) begin
                b_end <= scratchpad_end >> 40'd1;
            end
            else begin
                b_end <= scratchpad_end;
            end
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            loads_d <= ((~word[69]) && (|slot[95:64])) && (~resadd);
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            loads_a <= (~word[67]) && (|slot[31:0]);
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            loads_b <= (~word[68]) && (|slot[63:32]);
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            multiplies <= (~word[70]) && (~resadd);
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            stores <= (~word[71]) && (spad_only || (|slot[127:96]));
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            a_end <= a_first + a_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            b_first <= b_end - b_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            c_end <= {20'd0, accumulator_base} + c_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            copy_end <= {8'd0, copy_first} + c_rows;
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            uses_a <= multiplies || (loads_a && (~resadd));
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            uses_b <= multiplies || (loads_b && (~resadd));
        end
    end
    always @(posedge clk) begin
        if (engaged) begin
            uses_c <= ((loads_d || multiplies) || stores) || (resadd && (loads_a || loads_b));
        end
    end
    wire unused = &{1'b0, head_leaves, current_load_0[80:0], current_load_0[82], current_load_1[80:0], current_load_1[82], current_load_2[80:0], current_execute[37:0], current_execute[39], current_store[111:0], current_store[115], word[0], word[7:2], word[15:11], word[65:20], word[95:74], slot[255:128]};
endmodule

module warpmesh_loop_stages (
    clk,
    rst,
    head_valid,
    head_number,
    head_operands,
    head_leaves,
    head_applies,
    current_load_0,
    current_load_1,
    current_load_2,
    current_execute,
    current_store,
    slot_values,
    plan,
    engaged,
    advance,
    is_skipped,
    is_marker,
    more_follow,
    transfer,
    product,
    footprint
);
    input wire clk;
    input wire rst;
    input wire head_valid;
    input wire [6:0] head_number;
    input wire [127:0] head_operands;
    input wire head_leaves;
    input wire head_applies;
    input wire [82:0] current_load_0;
    input wire [82:0] current_load_1;
    input wire [82:0] current_load_2;
    input wire [41:0] current_execute;
    input wire [115:0] current_store;
    input wire [415:0] slot_values;
    input wire [164:0] plan;
    input wire engaged;
    input wire advance;
    output reg is_skipped;
    output wire is_marker;
    output wire more_follow;
    output reg [246:0] transfer;
    output reg [238:0] product;
    output reg [161:0] footprint;
    wire [127:0] word;
    wire [415:0] slot;
    wire resadd;
    wire a_by_column;
    wire b_by_column;
    wire [7:0] last_i;
    wire [7:0] last_j;
    wire [7:0] last_k;
    reg [31:0] address;
    reg [31:0] stride;
    reg wide;
    reg [82:0] state;
    reg [15:0] strips;
    reg [7:0] last_strip_rows;
    reg [15:0] blocks;
    reg [15:0] padding;
    reg in_accumulator;
    reg [19:0] row_first;
    reg [19:0] row_end;
    reg [2:0] stage;
    always @(*) begin
        is_skipped = 1'd0;
        if (engaged) begin
            if (stage == 3'd0 /* Stage LoadD */) begin
                is_skipped = ~plan[160];
            end
            else if (stage == 3'd1 /* Stage LoadA */) begin
                is_skipped = ~plan[161];
            end
            else if (stage == 3'd2 /* Stage LoadB */) begin
                is_skipped = ~plan[162];
            end
            else if (stage == 3'd3 /* Stage Compute */) begin
                is_skipped = ~plan[163];
            end
            else if (stage == 3'd4 /* Stage Store */) begin
                is_skipped = ~plan[164];
            end
        end
    end
    assign is_marker = stage == 3'd5 /* Stage Marker */;
    assign more_follow = engaged && (stage != 3'd5 /* Stage Marker */);
    always @(*) begin
        transfer = 247'd0;
        if (is_marker) begin
        end
        else if (engaged && (stage == 3'd3 /* Stage Compute */)) begin
        end
        else if (engaged) begin
            transfer[31:0] = address;
            transfer[241] = wide;
            transfer[95:64] = stride << (8'd3 + 8'd2);
            if (wide) begin
                transfer[95:64] = stride << (8'd3 + 8'd2);
            end
            transfer[143:128] = strips;
            transfer[207:200] = 8'd8;
            transfer[215:208] = last_strip_rows;
            transfer[199:180] = ({4'd0, blocks} << 8'd3) - {4'd0, padding};
            transfer[159:144] = 16'd8;
            transfer[240] = in_accumulator;
            transfer[179:160] = row_first;
            if (in_accumulator) begin
                transfer[179:160] = plan[99:80];
            end
            if (stage == 3'd4 /* Stage Store */) begin
                transfer[63:32] = current_store[31:0];
                transfer[127:96] = current_store[63:32];
                transfer[243] = current_store[115];
                if (word[73]) begin
                    transfer[244] = 1'd1;
                    transfer[31:0] = {12'd0, plan[139:120]};
                    transfer[63:32] = 32'd1;
                    transfer[95:64] = {16'd0, blocks} << 8'd3;
                end
            end
            else begin
                transfer[63:32] = state[31:0];
                transfer[127:96] = state[63:32];
                transfer[242] = resadd && (stage == 3'd2 /* Stage LoadB */);
            end
        end
    end
    always @(*) begin
        product = 239'd0;
        if (is_marker) begin
        end
        else if (engaged && (stage == 3'd3 /* Stage Compute */)) begin
            product[15:0] = slot[335:320];
            product[31:16] = slot[351:336];
            product[47:32] = slot[367:352];
            product[163:144] = plan[19:0];
            product[87:80] = last_i;
            product[95:88] = last_k;
            product[183:164] = plan[59:40];
            product[103:96] = last_k;
            product[111:104] = last_j;
            product[223:204] = plan[99:80];
            product[135:128] = last_i;
            product[143:136] = last_j;
            product[63:48] = current_execute[15:0];
            product[79:64] = current_execute[31:16];
            product[224] = a_by_column;
            product[225] = b_by_column;
            product[226] = current_execute[40];
            product[227] = current_execute[41];
            product[228] = 1'd1;
            product[229] = word[0];
        end
    end
    always @(*) begin
        footprint = 162'd0;
        if (is_marker) begin
            footprint[161:160] = 2'd3 /* Queue Loop */;
        end
        else if (engaged && (stage == 3'd3 /* Stage Compute */)) begin
            footprint[161:160] = 2'd1 /* Queue Execute */;
            footprint[59:40] = plan[19:0];
            footprint[79:60] = plan[39:20];
            footprint[99:80] = plan[59:40];
            footprint[119:100] = plan[79:60];
            footprint[19:0] = row_first;
            footprint[39:20] = row_end;
            if (current_execute[15:0] > 16'd1) begin
                footprint[59:40] = 20'd0;
                footprint[79:60] = 20'h800;
            end
            if (current_execute[31:16] > 16'd1) begin
                footprint[19:0] = 20'h800;
                footprint[39:20] = 20'h800 + 20'h200;
            end
        end
        else if (engaged) begin
            if (stage == 3'd4 /* Stage Store */) begin
                footprint[161:160] = 2'd2 /* Queue Store */;
                footprint[59:40] = row_first;
                footprint[79:60] = row_end;
                if (word[73]) begin
                    footprint[19:0] = plan[139:120];
                    footprint[39:20] = plan[159:140];
                end
            end
            else begin
                footprint[161:160] = 2'd0 /* Queue Load */;
                footprint[19:0] = row_first;
                footprint[39:20] = row_end;
            end
        end
    end
    assign word = head_operands;
    assign slot = slot_values;
    assign resadd = word[66];
    assign a_by_column = word[64];
    assign b_by_column = word[65];
    assign last_i = 8'd8 - slot[375:368];
    assign last_j = 8'd8 - slot[391:384];
    assign last_k = 8'd8 - slot[407:400];
    always @(*) begin
        if (stage == 3'd1 /* Stage LoadA */) begin
            address = slot[31:0];
        end
        else if (stage == 3'd2 /* Stage LoadB */) begin
            address = slot[63:32];
        end
        else if (stage == 3'd0 /* Stage LoadD */) begin
            address = slot[95:64];
        end
        else begin
            address = slot[127:96];
        end
    end
    always @(*) begin
        if (stage == 3'd1 /* Stage LoadA */) begin
            stride = slot[159:128];
        end
        else if (stage == 3'd2 /* Stage LoadB */) begin
            stride = slot[191:160];
        end
        else if (stage == 3'd0 /* Stage LoadD */) begin
            stride = slot[223:192];
        end
        else begin
            stride = slot[255:224];
        end
    end
    always @(*) begin
        if (stage == 3'd1 /* Stage LoadA */) begin
            wide = 1'd0;
        end
        else if (stage == 3'd2 /* Stage LoadB */) begin
            wide = 1'd0;
        end
        else if (stage == 3'd0 /* Stage LoadD */) begin
            wide = ~word[2];
        end
        else begin
            wide = word[1];
        end
    end
    always @(*) begin
        state = current_load_2;
        if (stage == 3'd1 /* Stage LoadA */) begin
            state = current_load_0;
        end
        else if (stage == 3'd2 /* Stage LoadB */) begin
            state = current_load_1;
        end
    end
    always @(*) begin
        strips = slot[335:320];
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            if (a_by_column) begin
                strips = slot[367:352];
            end
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            if (b_by_column) begin
                strips = slot[351:336];
            end
            else begin
                strips = slot[367:352];
            end
        end
    end
    always @(*) begin
        last_strip_rows = last_i;
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            if (a_by_column) begin
                last_strip_rows = last_k;
            end
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            if (b_by_column) begin
                last_strip_rows = last_j;
            end
            else begin
                last_strip_rows = last_k;
            end
        end
    end
    always @(*) begin
        blocks = slot[351:336];
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            if (a_by_column) begin
                blocks = slot[335:320];
            end
            else begin
                blocks = slot[367:352];
            end
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            if (b_by_column) begin
                blocks = slot[367:352];
            end
        end
    end
    always @(*) begin
        padding = slot[399:384];
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            if (a_by_column) begin
                padding = slot[383:368];
            end
            else begin
                padding = slot[415:400];
            end
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            if (b_by_column) begin
                padding = slot[415:400];
            end
        end
    end
    always @(*) begin
        in_accumulator = 1'd1;
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            in_accumulator = 1'd0;
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            in_accumulator = 1'd0;
        end
    end
    always @(*) begin
        row_first = 20'h800 + plan[99:80];
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            row_first = plan[19:0];
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            row_first = plan[59:40];
        end
    end
    always @(*) begin
        row_end = 20'h800 + plan[119:100];
        if ((stage == 3'd1 /* Stage LoadA */) && (~resadd)) begin
            row_end = plan[39:20];
        end
        else if ((stage == 3'd2 /* Stage LoadB */) && (~resadd)) begin
            row_end = plan[79:60];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            stage <= 3'd0 /* Stage LoadD */;
        end
        else if (engaged && advance) begin
            if (stage == 3'd0 /* Stage LoadD */) begin
                stage <= 3'd1 /* Stage LoadA */;
            end
            else if (stage == 3'd1 /* Stage LoadA */) begin
                stage <= 3'd2 /* Stage LoadB */;
            end
            else if (stage == 3'd2 /* Stage LoadB */) begin
                stage <= 3'd3 /* Stage Compute */;
            end
            else if (stage == 3'd3 /* Stage Compute */) begin
                stage <= 3'd4 /* Stage Store */;
            end
            else if (stage == 3'd4 /* Stage Store */) begin
                stage <= 3'd5 /* Stage Marker */;
            end
            else begin
                stage <= 3'd0 /* Stage LoadD */;
            end
        end
    end
    wire unused = &{1'b0, head_valid, head_number, head_leaves, head_applies, current_execute[39:32], current_store[114:64], word[63:3], word[72:67], word[127:74], slot[319:256], state[82:64]};
endmodule

module warpmesh_decoder (
    clk,
    rst,
    commands_valid,
    commands_ready,
    commands_data,
    refusal_cause,
    refusal_number,
    refusal_index,
    jobs_valid,
    jobs_ready,
    jobs_data,
    transfer,
    product
);
    input wire clk;
    input wire rst;
    input wire commands_valid;
    output wire commands_ready;
    input wire [135:0] commands_data;
    output wire [7:0] refusal_cause;
    output wire [6:0] refusal_number;
    output wire [31:0] refusal_index;
    output wire jobs_valid;
    input wire jobs_ready;
    output reg [161:0] jobs_data;
    output reg [246:0] transfer;
    output reg [238:0] product;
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
    wire [82:0] settings_current_load_0;
    wire [82:0] settings_current_load_1;
    wire [82:0] settings_current_load_2;
    wire [41:0] settings_current_execute;
    wire [115:0] settings_current_store;
    wire moves_engaged;
    wire [7:0] moves_violation;
    wire [246:0] moves_transfer;
    wire [161:0] moves_footprint;
    wire compute_engaged;
    wire [7:0] compute_violation;
    wire [238:0] compute_product;
    wire [161:0] compute_footprint;
    wire [415:0] slots_slot_values;
    wire planner_engaged;
    wire [7:0] planner_violation;
    wire [164:0] planner_plan;
    wire planner_computes;
    wire stages_is_skipped;
    wire stages_is_marker;
    wire stages_more_follow;
    wire [246:0] stages_transfer;
    wire [238:0] stages_product;
    wire [161:0] stages_footprint;
    reg holds_loop;
    reg holds_job;
    assign dispatcher_job_ready = ~holds_job;
    always @(posedge clk) begin
        if (rst) begin
            holds_loop <= 1'd0;
        end
        else begin
            holds_loop <= planner_engaged;
        end
    end
    assign commands_ready = dispatcher_commands_ready;
    assign refusal_cause = dispatcher_refusal_cause;
    assign refusal_number = dispatcher_refusal_number;
    assign refusal_index = dispatcher_refusal_index;
    assign jobs_valid = holds_job;
    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            jobs_data <= (moves_footprint | compute_footprint) | stages_footprint;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            holds_job <= 1'd0;
        end
        else if ((~holds_job) | jobs_ready) begin
            holds_job <= dispatcher_job_valid & dispatcher_job_ready;
        end
    end
    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            transfer <= moves_transfer | stages_transfer;
        end
    end
    always @(posedge clk) begin
        if (dispatcher_job_valid & dispatcher_job_ready) begin
            product <= compute_product | stages_product;
        end
    end
    warpmesh_dispatcher dispatcher (
        .clk(clk),
        .rst(rst),
        .commands_valid(commands_valid),
        .commands_ready(dispatcher_commands_ready),
        .commands_data(commands_data),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .engaged((moves_engaged | compute_engaged) | planner_engaged),
        .job_violation((moves_violation | compute_violation) | planner_violation),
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
        .violation(settings_violation),
        .dataflow_changes(settings_dataflow_changes),
        .current_load_0(settings_current_load_0),
        .current_load_1(settings_current_load_1),
        .current_load_2(settings_current_load_2),
        .current_execute(settings_current_execute),
        .current_store(settings_current_store)
    );
    warpmesh_move_decoder moves (
        .clk(clk),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0(settings_current_load_0),
        .current_load_1(settings_current_load_1),
        .current_load_2(settings_current_load_2),
        .current_execute(settings_current_execute),
        .current_store(settings_current_store),
        .engaged(moves_engaged),
        .violation(moves_violation),
        .transfer(moves_transfer),
        .footprint(moves_footprint)
    );
    warpmesh_compute_decoder compute (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0(settings_current_load_0),
        .current_load_1(settings_current_load_1),
        .current_load_2(settings_current_load_2),
        .current_execute(settings_current_execute),
        .current_store(settings_current_store),
        .dataflow_changes(settings_dataflow_changes),
        .loop_computes(planner_computes),
        .engaged(compute_engaged),
        .violation(compute_violation),
        .product(compute_product),
        .footprint(compute_footprint)
    );
    warpmesh_loop_slots slots (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .slot_values(slots_slot_values)
    );
    warpmesh_loop_planner planner (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0(settings_current_load_0),
        .current_load_1(settings_current_load_1),
        .current_load_2(settings_current_load_2),
        .current_execute(settings_current_execute),
        .current_store(settings_current_store),
        .slot_values(slots_slot_values),
        .engaged(planner_engaged),
        .violation(planner_violation),
        .plan(planner_plan),
        .computes(planner_computes)
    );
    warpmesh_loop_stages stages (
        .clk(clk),
        .rst(rst),
        .head_valid(dispatcher_head_valid),
        .head_number(dispatcher_head_number),
        .head_operands(dispatcher_head_operands),
        .head_leaves(dispatcher_head_leaves),
        .head_applies(dispatcher_head_applies),
        .current_load_0(settings_current_load_0),
        .current_load_1(settings_current_load_1),
        .current_load_2(settings_current_load_2),
        .current_execute(settings_current_execute),
        .current_store(settings_current_store),
        .slot_values(slots_slot_values),
        .plan(planner_plan),
        .engaged(holds_loop),
        .advance(dispatcher_advance),
        .is_skipped(stages_is_skipped),
        .is_marker(stages_is_marker),
        .more_follow(stages_more_follow),
        .transfer(stages_transfer),
        .product(stages_product),
        .footprint(stages_footprint)
    );
endmodule

module warpmesh_scanner (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    conflicts,
    unfinished,
    has_room,
    holding
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [161:0] jobs_data;
    output wire [161:0] scan_job;
    output wire scan_active;
    output wire scan_writes;
    output wire [19:0] scan_first;
    output wire [19:0] scan_end;
    output wire scan_enter;
    output wire [31:0] scan_blockers;
    input wire [31:0] conflicts;
    input wire [31:0] unfinished;
    input wire has_room;
    output wire holding;
    reg [2:0] phase;
    reg [161:0] job;
    reg [19:0] row_first;
    reg [19:0] row_end;
    reg [31:0] blockers;
    assign jobs_ready = ~holding;
    assign scan_job = job;
    assign scan_active = holding && (phase != 3'd5 /* Phase Enter */);
    assign scan_writes = phase == 3'd1 /* Phase Writes */;
    assign scan_first = row_first;
    assign scan_end = row_end;
    assign scan_enter = (phase == 3'd5 /* Phase Enter */) && has_room;
    assign scan_blockers = blockers;
    assign holding = phase != 3'd0 /* Phase Idle */;
    always @(posedge clk) begin
        if (phase == 3'd1 /* Phase Writes */) begin
            phase <= 3'd2 /* Phase ReadsA */;
            if (job[161:160] == 2'd0 /* Queue Load */) begin
                phase <= 3'd5 /* Phase Enter */;
            end
            else if (job[161:160] == 2'd3 /* Queue Loop */) begin
                phase <= 3'd5 /* Phase Enter */;
            end
        end
        else if (phase == 3'd2 /* Phase ReadsA */) begin
            phase <= 3'd3 /* Phase ReadsB */;
            if (job[161:160] == 2'd2 /* Queue Store */) begin
                phase <= 3'd5 /* Phase Enter */;
            end
        end
        else if (phase == 3'd3 /* Phase ReadsB */) begin
            phase <= 3'd4 /* Phase ReadsD */;
        end
        else if (phase == 3'd4 /* Phase ReadsD */) begin
            phase <= 3'd5 /* Phase Enter */;
        end
        else if (scan_enter) begin
            phase <= 3'd0 /* Phase Idle */;
        end
        if (jobs_valid && jobs_ready) begin
            phase <= 3'd1 /* Phase Writes */;
        end
        if (rst) begin
            phase <= 3'd0 /* Phase Idle */;
        end
    end
    always @(posedge clk) begin
        if (jobs_valid && jobs_ready) begin
            job[161:160] <= jobs_data[161:160];
            job[19:0] <= jobs_data[19:0] & 20'hfff;
            job[39:20] <= jobs_data[39:20] & 20'hfff;
            job[59:40] <= jobs_data[59:40] & 20'hfff;
            job[79:60] <= jobs_data[79:60] & 20'hfff;
            job[99:80] <= jobs_data[99:80] & 20'hfff;
            job[119:100] <= jobs_data[119:100] & 20'hfff;
            job[139:120] <= jobs_data[139:120] & 20'hfff;
            job[159:140] <= jobs_data[159:140] & 20'hfff;
        end
    end
    always @(posedge clk) begin
        if (phase == 3'd1 /* Phase Writes */) begin
            row_first <= job[59:40];
        end
        else if (phase == 3'd2 /* Phase ReadsA */) begin
            row_first <= job[99:80];
        end
        else if (phase == 3'd3 /* Phase ReadsB */) begin
            row_first <= job[139:120];
        end
        if (jobs_valid && jobs_ready) begin
            row_first <= jobs_data[19:0] & 20'hfff;
        end
    end
    always @(posedge clk) begin
        if (phase == 3'd1 /* Phase Writes */) begin
            row_end <= job[79:60];
        end
        else if (phase == 3'd2 /* Phase ReadsA */) begin
            row_end <= job[119:100];
        end
        else if (phase == 3'd3 /* Phase ReadsB */) begin
            row_end <= job[159:140];
        end
        if (jobs_valid && jobs_ready) begin
            row_end <= jobs_data[39:20] & 20'hfff;
        end
    end
    always @(posedge clk) begin
        blockers <= (blockers | conflicts) & unfinished;
        if (phase == 3'd1 /* Phase Writes */) begin
            if (job[161:160] == 2'd0 /* Queue Load */) begin
            end
            else if (job[161:160] == 2'd3 /* Queue Loop */) begin
                blockers <= unfinished;
            end
        end
        if (jobs_valid && jobs_ready) begin
            blockers <= 32'd0;
        end
    end
endmodule

module warpmesh_ledger_entry (
    clk,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    compares,
    conflicts,
    fills,
    unfinished,
    waits,
    waits_for
);
    input wire clk;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    input wire compares;
    output reg conflicts;
    input wire fills;
    input wire [31:0] unfinished;
    output wire waits;
    output wire [31:0] waits_for;
    reg [161:0] rows;
    reg [31:0] blockers;
    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = (scan_first < rows[39:20]) && (rows[19:0] < scan_end);
        end
    end
    assign waits = |blockers;
    assign waits_for = blockers;
    always @(posedge clk) begin
        if (fills) begin
            rows <= scan_job;
        end
    end
    always @(posedge clk) begin
        if (fills) begin
            blockers <= scan_blockers & unfinished;
        end
        else begin
            blockers <= blockers & unfinished;
        end
    end
    wire unused = &{1'b0, scan_active, scan_writes, scan_enter, rows[161:40]};
endmodule

module warpmesh_ledger_pointer (
    clk,
    rst,
    steps,
    at,
    passed
);
    input wire clk;
    input wire rst;
    input wire steps;
    output wire [31:0] at;
    output reg [31:0] passed;
    wire [31:0] ahead;
    reg [31:0] position;
    assign at = position;
    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end
    assign ahead = (position << 32'd1) & 32'd255;
    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && (~(|ahead)))) begin
            position <= 32'd1;
        end
    end
endmodule

module warpmesh_load_ledger (
    clk,
    rst,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    conflicts,
    has_room,
    live,
    unfinished,
    can_start,
    start,
    finish,
    jobs,
    running,
    blocked,
    blockers
);
    input wire clk;
    input wire rst;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    output wire [31:0] conflicts;
    output wire has_room;
    output wire [31:0] live;
    input wire [31:0] unfinished;
    output wire can_start;
    input wire start;
    input wire finish;
    output wire [7:0] jobs;
    output wire running;
    output wire blocked;
    output reg [31:0] blockers;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_0_waits;
    wire [31:0] entry_0_waits_for;
    wire entry_1_conflicts;
    wire entry_1_waits;
    wire [31:0] entry_1_waits_for;
    wire entry_2_conflicts;
    wire entry_2_waits;
    wire [31:0] entry_2_waits_for;
    wire entry_3_conflicts;
    wire entry_3_waits;
    wire [31:0] entry_3_waits_for;
    wire entry_4_conflicts;
    wire entry_4_waits;
    wire [31:0] entry_4_waits_for;
    wire entry_5_conflicts;
    wire entry_5_waits;
    wire [31:0] entry_5_waits_for;
    wire entry_6_conflicts;
    wire entry_6_waits;
    wire [31:0] entry_6_waits_for;
    wire entry_7_conflicts;
    wire entry_7_waits;
    wire [31:0] entry_7_waits_for;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg [31:0] hits;
    reg [31:0] waiting;
    reg [31:0] used;
    reg [31:0] started;
    reg is_free;
    reg [7:0] count;
    assign conflicts = (hits & used) << 8'd0;
    assign has_room = is_ours && (~(|(fill_pointer_at & used)));
    assign live = used << 8'd0;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |(next_job & waiting);
    always @(*) begin
        blockers = 32'd0;
        if (next_job[0]) begin
            blockers = blockers | entry_0_waits_for;
        end
        if (next_job[1]) begin
            blockers = blockers | entry_1_waits_for;
        end
        if (next_job[2]) begin
            blockers = blockers | entry_2_waits_for;
        end
        if (next_job[3]) begin
            blockers = blockers | entry_3_waits_for;
        end
        if (next_job[4]) begin
            blockers = blockers | entry_4_waits_for;
        end
        if (next_job[5]) begin
            blockers = blockers | entry_5_waits_for;
        end
        if (next_job[6]) begin
            blockers = blockers | entry_6_waits_for;
        end
        if (next_job[7]) begin
            blockers = blockers | entry_7_waits_for;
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
        waiting = 32'd0;
        if (entry_0_waits) begin
            waiting = waiting | (32'd1 << 32'd0);
        end
        if (entry_1_waits) begin
            waiting = waiting | (32'd1 << 32'd1);
        end
        if (entry_2_waits) begin
            waiting = waiting | (32'd1 << 32'd2);
        end
        if (entry_3_waits) begin
            waiting = waiting | (32'd1 << 32'd3);
        end
        if (entry_4_waits) begin
            waiting = waiting | (32'd1 << 32'd4);
        end
        if (entry_5_waits) begin
            waiting = waiting | (32'd1 << 32'd5);
        end
        if (entry_6_waits) begin
            waiting = waiting | (32'd1 << 32'd6);
        end
        if (entry_7_waits) begin
            waiting = waiting | (32'd1 << 32'd7);
        end
    end
    assign next_job = (start_pointer_at & used) & (~started);
    assign is_ours = scan_job[161:160] == 2'd0;
    assign fill_pointer_steps = is_ours && scan_enter;
    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            used <= 32'd0;
        end
    end
    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            started <= 32'd0;
        end
    end
    always @(posedge clk) begin
        is_free <= (|(next_job & (~waiting))) && (~start);
        if (rst) begin
            is_free <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (fill_pointer_steps && (~finish)) begin
            count <= count + 8'd1;
        end
        else if (finish && (~fill_pointer_steps)) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end
    warpmesh_ledger_entry entry_0 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0]),
        .unfinished(unfinished),
        .waits(entry_0_waits),
        .waits_for(entry_0_waits_for)
    );
    warpmesh_ledger_entry entry_1 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1]),
        .unfinished(unfinished),
        .waits(entry_1_waits),
        .waits_for(entry_1_waits_for)
    );
    warpmesh_ledger_entry entry_2 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2]),
        .unfinished(unfinished),
        .waits(entry_2_waits),
        .waits_for(entry_2_waits_for)
    );
    warpmesh_ledger_entry entry_3 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3]),
        .unfinished(unfinished),
        .waits(entry_3_waits),
        .waits_for(entry_3_waits_for)
    );
    warpmesh_ledger_entry entry_4 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4]),
        .unfinished(unfinished),
        .waits(entry_4_waits),
        .waits_for(entry_4_waits_for)
    );
    warpmesh_ledger_entry entry_5 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5]),
        .unfinished(unfinished),
        .waits(entry_5_waits),
        .waits_for(entry_5_waits_for)
    );
    warpmesh_ledger_entry entry_6 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6]),
        .unfinished(unfinished),
        .waits(entry_6_waits),
        .waits_for(entry_6_waits_for)
    );
    warpmesh_ledger_entry entry_7 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7]),
        .unfinished(unfinished),
        .waits(entry_7_waits),
        .waits_for(entry_7_waits_for)
    );
    warpmesh_ledger_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );
    warpmesh_ledger_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );
    warpmesh_ledger_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
    wire unused = &{1'b0, finish_pointer_at};
endmodule

module warpmesh_load_queue (
    clk,
    rst,
    push_valid,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    input wire [246:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [246:0] pop_data;
    output wire occupied;
    wire advances;
    wire fetches;
    reg [2:0] tail;
    reg [2:0] head;
    reg has_words;
    reg showing;
    reg [246:0] words [0:7];
    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= push_data;
        end
    end
    assign pop_valid = showing;
    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end
        else if (push_valid) begin
            tail <= tail + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end
        else if (fetches) begin
            head <= head + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (push_valid ^ fetches) begin
            has_words <= push_valid | (~((head + 3'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_execute_ledger_entry (
    clk,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    compares,
    conflicts,
    fills,
    unfinished,
    waits,
    waits_for
);
    input wire clk;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    input wire compares;
    output reg conflicts;
    input wire fills;
    input wire [31:0] unfinished;
    output wire waits;
    output wire [31:0] waits_for;
    reg [161:0] rows;
    reg [31:0] blockers;
    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = (((scan_first < rows[39:20]) && (rows[19:0] < scan_end)) || ((scan_writes && (scan_first < rows[79:60])) && (rows[59:40] < scan_end))) || (scan_writes && (((scan_first < rows[119:100]) && (rows[99:80] < scan_end)) || ((scan_first < rows[159:140]) && (rows[139:120] < scan_end))));
        end
    end
    assign waits = |blockers;
    assign waits_for = blockers;
    always @(posedge clk) begin
        if (fills) begin
            rows <= scan_job;
        end
    end
    always @(posedge clk) begin
        if (fills) begin
            blockers <= scan_blockers & unfinished;
        end
        else begin
            blockers <= blockers & unfinished;
        end
    end
    wire unused = &{1'b0, scan_active, scan_enter, rows[161:160]};
endmodule

module warpmesh_execute_ledger_pointer (
    clk,
    rst,
    steps,
    at,
    passed
);
    input wire clk;
    input wire rst;
    input wire steps;
    output wire [31:0] at;
    output reg [31:0] passed;
    wire [31:0] ahead;
    reg [31:0] position;
    assign at = position;
    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end
    assign ahead = (position << 32'd1) & 32'h3ff;
    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && (~(|ahead)))) begin
            position <= 32'd1;
        end
    end
endmodule

module warpmesh_execute_ledger (
    clk,
    rst,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    conflicts,
    has_room,
    live,
    unfinished,
    can_start,
    start,
    finish,
    jobs,
    running,
    blocked,
    blockers
);
    input wire clk;
    input wire rst;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    output wire [31:0] conflicts;
    output wire has_room;
    output wire [31:0] live;
    input wire [31:0] unfinished;
    output wire can_start;
    input wire start;
    input wire finish;
    output wire [7:0] jobs;
    output wire running;
    output wire blocked;
    output reg [31:0] blockers;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_0_waits;
    wire [31:0] entry_0_waits_for;
    wire entry_1_conflicts;
    wire entry_1_waits;
    wire [31:0] entry_1_waits_for;
    wire entry_2_conflicts;
    wire entry_2_waits;
    wire [31:0] entry_2_waits_for;
    wire entry_3_conflicts;
    wire entry_3_waits;
    wire [31:0] entry_3_waits_for;
    wire entry_4_conflicts;
    wire entry_4_waits;
    wire [31:0] entry_4_waits_for;
    wire entry_5_conflicts;
    wire entry_5_waits;
    wire [31:0] entry_5_waits_for;
    wire entry_6_conflicts;
    wire entry_6_waits;
    wire [31:0] entry_6_waits_for;
    wire entry_7_conflicts;
    wire entry_7_waits;
    wire [31:0] entry_7_waits_for;
    wire entry_8_conflicts;
    wire entry_8_waits;
    wire [31:0] entry_8_waits_for;
    wire entry_9_conflicts;
    wire entry_9_waits;
    wire [31:0] entry_9_waits_for;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg [31:0] hits;
    reg [31:0] waiting;
    reg [31:0] used;
    reg [31:0] started;
    reg is_free;
    reg [7:0] count;
    assign conflicts = (hits & used) << 8'd8;
    assign has_room = is_ours && (~(|(fill_pointer_at & used)));
    assign live = used << 8'd8;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |(next_job & waiting);
    always @(*) begin
        blockers = 32'd0;
        if (next_job[0]) begin
            blockers = blockers | entry_0_waits_for;
        end
        if (next_job[1]) begin
            blockers = blockers | entry_1_waits_for;
        end
        if (next_job[2]) begin
            blockers = blockers | entry_2_waits_for;
        end
        if (next_job[3]) begin
            blockers = blockers | entry_3_waits_for;
        end
        if (next_job[4]) begin
            blockers = blockers | entry_4_waits_for;
        end
        if (next_job[5]) begin
            blockers = blockers | entry_5_waits_for;
        end
        if (next_job[6]) begin
            blockers = blockers | entry_6_waits_for;
        end
        if (next_job[7]) begin
            blockers = blockers | entry_7_waits_for;
        end
        if (next_job[8]) begin
            blockers = blockers | entry_8_waits_for;
        end
        if (next_job[9]) begin
            blockers = blockers | entry_9_waits_for;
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
        waiting = 32'd0;
        if (entry_0_waits) begin
            waiting = waiting | (32'd1 << 32'd0);
        end
        if (entry_1_waits) begin
            waiting = waiting | (32'd1 << 32'd1);
        end
        if (entry_2_waits) begin
            waiting = waiting | (32'd1 << 32'd2);
        end
        if (entry_3_waits) begin
            waiting = waiting | (32'd1 << 32'd3);
        end
        if (entry_4_waits) begin
            waiting = waiting | (32'd1 << 32'd4);
        end
        if (entry_5_waits) begin
            waiting = waiting | (32'd1 << 32'd5);
        end
        if (entry_6_waits) begin
            waiting = waiting | (32'd1 << 32'd6);
        end
        if (entry_7_waits) begin
            waiting = waiting | (32'd1 << 32'd7);
        end
        if (entry_8_waits) begin
            waiting = waiting | (32'd1 << 32'd8);
        end
        if (entry_9_waits) begin
            waiting = waiting | (32'd1 << 32'd9);
        end
    end
    assign next_job = (start_pointer_at & used) & (~started);
    assign is_ours = scan_job[161:160] == 2'd1;
    assign fill_pointer_steps = is_ours && scan_enter;
    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            used <= 32'd0;
        end
    end
    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            started <= 32'd0;
        end
    end
    always @(posedge clk) begin
        is_free <= (|(next_job & (~waiting))) && (~start);
        if (rst) begin
            is_free <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (fill_pointer_steps && (~finish)) begin
            count <= count + 8'd1;
        end
        else if (finish && (~fill_pointer_steps)) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end
    warpmesh_execute_ledger_entry entry_0 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0]),
        .unfinished(unfinished),
        .waits(entry_0_waits),
        .waits_for(entry_0_waits_for)
    );
    warpmesh_execute_ledger_entry entry_1 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1]),
        .unfinished(unfinished),
        .waits(entry_1_waits),
        .waits_for(entry_1_waits_for)
    );
    warpmesh_execute_ledger_entry entry_2 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2]),
        .unfinished(unfinished),
        .waits(entry_2_waits),
        .waits_for(entry_2_waits_for)
    );
    warpmesh_execute_ledger_entry entry_3 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3]),
        .unfinished(unfinished),
        .waits(entry_3_waits),
        .waits_for(entry_3_waits_for)
    );
    warpmesh_execute_ledger_entry entry_4 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4]),
        .unfinished(unfinished),
        .waits(entry_4_waits),
        .waits_for(entry_4_waits_for)
    );
    warpmesh_execute_ledger_entry entry_5 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5]),
        .unfinished(unfinished),
        .waits(entry_5_waits),
        .waits_for(entry_5_waits_for)
    );
    warpmesh_execute_ledger_entry entry_6 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6]),
        .unfinished(unfinished),
        .waits(entry_6_waits),
        .waits_for(entry_6_waits_for)
    );
    warpmesh_execute_ledger_entry entry_7 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7]),
        .unfinished(unfinished),
        .waits(entry_7_waits),
        .waits_for(entry_7_waits_for)
    );
    warpmesh_execute_ledger_entry entry_8 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_8_conflicts),
        .fills(fill_pointer_passed[8]),
        .unfinished(unfinished),
        .waits(entry_8_waits),
        .waits_for(entry_8_waits_for)
    );
    warpmesh_execute_ledger_entry entry_9 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_9_conflicts),
        .fills(fill_pointer_passed[9]),
        .unfinished(unfinished),
        .waits(entry_9_waits),
        .waits_for(entry_9_waits_for)
    );
    warpmesh_execute_ledger_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );
    warpmesh_execute_ledger_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );
    warpmesh_execute_ledger_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
    wire unused = &{1'b0, finish_pointer_at};
endmodule

module warpmesh_execute_queue (
    clk,
    rst,
    push_valid,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    input wire [238:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [238:0] pop_data;
    output wire occupied;
    wire advances;
    wire fetches;
    reg [3:0] tail;
    reg [3:0] head;
    reg has_words;
    reg showing;
    reg [238:0] words [0:15];
    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= push_data;
        end
    end
    assign pop_valid = showing;
    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            tail <= 4'd0;
        end
        else if (push_valid) begin
            tail <= tail + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end
        else if (fetches) begin
            head <= head + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (push_valid ^ fetches) begin
            has_words <= push_valid | (~((head + 4'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_store_ledger_entry (
    clk,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    compares,
    conflicts,
    fills,
    unfinished,
    waits,
    waits_for
);
    input wire clk;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    input wire compares;
    output reg conflicts;
    input wire fills;
    input wire [31:0] unfinished;
    output wire waits;
    output wire [31:0] waits_for;
    reg [161:0] rows;
    reg [31:0] blockers;
    always @(*) begin
        conflicts = 1'd0;
        if (compares) begin
            conflicts = ((scan_first < rows[39:20]) && (rows[19:0] < scan_end)) || ((scan_writes && (scan_first < rows[79:60])) && (rows[59:40] < scan_end));
        end
    end
    assign waits = |blockers;
    assign waits_for = blockers;
    always @(posedge clk) begin
        if (fills) begin
            rows <= scan_job;
        end
    end
    always @(posedge clk) begin
        if (fills) begin
            blockers <= scan_blockers & unfinished;
        end
        else begin
            blockers <= blockers & unfinished;
        end
    end
    wire unused = &{1'b0, scan_active, scan_enter, rows[161:80]};
endmodule

module warpmesh_store_ledger_pointer (
    clk,
    rst,
    steps,
    at,
    passed
);
    input wire clk;
    input wire rst;
    input wire steps;
    output wire [31:0] at;
    output reg [31:0] passed;
    wire [31:0] ahead;
    reg [31:0] position;
    assign at = position;
    always @(*) begin
        passed = 32'd0;
        if (steps) begin
            passed = position;
        end
    end
    assign ahead = (position << 32'd1) & 32'd15;
    always @(posedge clk) begin
        if (steps) begin
            position <= ahead;
        end
        if (rst || (steps && (~(|ahead)))) begin
            position <= 32'd1;
        end
    end
endmodule

module warpmesh_store_ledger (
    clk,
    rst,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    conflicts,
    has_room,
    live,
    unfinished,
    can_start,
    start,
    finish,
    jobs,
    running,
    blocked,
    blockers
);
    input wire clk;
    input wire rst;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    output wire [31:0] conflicts;
    output wire has_room;
    output wire [31:0] live;
    input wire [31:0] unfinished;
    output wire can_start;
    input wire start;
    input wire finish;
    output wire [7:0] jobs;
    output wire running;
    output wire blocked;
    output reg [31:0] blockers;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_0_waits;
    wire [31:0] entry_0_waits_for;
    wire entry_1_conflicts;
    wire entry_1_waits;
    wire [31:0] entry_1_waits_for;
    wire entry_2_conflicts;
    wire entry_2_waits;
    wire [31:0] entry_2_waits_for;
    wire entry_3_conflicts;
    wire entry_3_waits;
    wire [31:0] entry_3_waits_for;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg [31:0] hits;
    reg [31:0] waiting;
    reg [31:0] used;
    reg [31:0] started;
    reg is_free;
    reg [7:0] count;
    assign conflicts = (hits & used) << 8'd18;
    assign has_room = is_ours && (~(|(fill_pointer_at & used)));
    assign live = used << 8'd18;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |(next_job & waiting);
    always @(*) begin
        blockers = 32'd0;
        if (next_job[0]) begin
            blockers = blockers | entry_0_waits_for;
        end
        if (next_job[1]) begin
            blockers = blockers | entry_1_waits_for;
        end
        if (next_job[2]) begin
            blockers = blockers | entry_2_waits_for;
        end
        if (next_job[3]) begin
            blockers = blockers | entry_3_waits_for;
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
        waiting = 32'd0;
        if (entry_0_waits) begin
            waiting = waiting | (32'd1 << 32'd0);
        end
        if (entry_1_waits) begin
            waiting = waiting | (32'd1 << 32'd1);
        end
        if (entry_2_waits) begin
            waiting = waiting | (32'd1 << 32'd2);
        end
        if (entry_3_waits) begin
            waiting = waiting | (32'd1 << 32'd3);
        end
    end
    assign next_job = (start_pointer_at & used) & (~started);
    assign is_ours = scan_job[161:160] == 2'd2;
    assign fill_pointer_steps = is_ours && scan_enter;
    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            used <= 32'd0;
        end
    end
    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            started <= 32'd0;
        end
    end
    always @(posedge clk) begin
        is_free <= (|(next_job & (~waiting))) && (~start);
        if (rst) begin
            is_free <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (fill_pointer_steps && (~finish)) begin
            count <= count + 8'd1;
        end
        else if (finish && (~fill_pointer_steps)) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end
    warpmesh_store_ledger_entry entry_0 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0]),
        .unfinished(unfinished),
        .waits(entry_0_waits),
        .waits_for(entry_0_waits_for)
    );
    warpmesh_store_ledger_entry entry_1 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1]),
        .unfinished(unfinished),
        .waits(entry_1_waits),
        .waits_for(entry_1_waits_for)
    );
    warpmesh_store_ledger_entry entry_2 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2]),
        .unfinished(unfinished),
        .waits(entry_2_waits),
        .waits_for(entry_2_waits_for)
    );
    warpmesh_store_ledger_entry entry_3 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3]),
        .unfinished(unfinished),
        .waits(entry_3_waits),
        .waits_for(entry_3_waits_for)
    );
    warpmesh_store_ledger_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );
    warpmesh_store_ledger_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );
    warpmesh_store_ledger_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
    wire unused = &{1'b0, finish_pointer_at};
endmodule

module warpmesh_store_queue (
    clk,
    rst,
    push_valid,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    input wire [246:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [246:0] pop_data;
    output wire occupied;
    wire advances;
    wire fetches;
    reg [1:0] tail;
    reg [1:0] head;
    reg has_words;
    reg showing;
    reg [246:0] words [0:3];
    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= push_data;
        end
    end
    assign pop_valid = showing;
    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            tail <= 2'd0;
        end
        else if (push_valid) begin
            tail <= tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end
        else if (fetches) begin
            head <= head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (push_valid ^ fetches) begin
            has_words <= push_valid | (~((head + 2'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_loop_ledger (
    clk,
    rst,
    scan_job,
    scan_active,
    scan_writes,
    scan_first,
    scan_end,
    scan_enter,
    scan_blockers,
    conflicts,
    has_room,
    live,
    unfinished,
    can_start,
    start,
    finish,
    jobs,
    running,
    blocked,
    blockers
);
    input wire clk;
    input wire rst;
    input wire [161:0] scan_job;
    input wire scan_active;
    input wire scan_writes;
    input wire [19:0] scan_first;
    input wire [19:0] scan_end;
    input wire scan_enter;
    input wire [31:0] scan_blockers;
    output wire [31:0] conflicts;
    output wire has_room;
    output wire [31:0] live;
    input wire [31:0] unfinished;
    output wire can_start;
    input wire start;
    input wire finish;
    output wire [7:0] jobs;
    output wire running;
    output wire blocked;
    output reg [31:0] blockers;
    wire [31:0] next_job;
    wire is_ours;
    wire entry_0_conflicts;
    wire entry_0_waits;
    wire [31:0] entry_0_waits_for;
    wire entry_1_conflicts;
    wire entry_1_waits;
    wire [31:0] entry_1_waits_for;
    wire entry_2_conflicts;
    wire entry_2_waits;
    wire [31:0] entry_2_waits_for;
    wire entry_3_conflicts;
    wire entry_3_waits;
    wire [31:0] entry_3_waits_for;
    wire entry_4_conflicts;
    wire entry_4_waits;
    wire [31:0] entry_4_waits_for;
    wire entry_5_conflicts;
    wire entry_5_waits;
    wire [31:0] entry_5_waits_for;
    wire entry_6_conflicts;
    wire entry_6_waits;
    wire [31:0] entry_6_waits_for;
    wire entry_7_conflicts;
    wire entry_7_waits;
    wire [31:0] entry_7_waits_for;
    wire fill_pointer_steps;
    wire [31:0] fill_pointer_at;
    wire [31:0] fill_pointer_passed;
    wire [31:0] start_pointer_at;
    wire [31:0] start_pointer_passed;
    wire [31:0] finish_pointer_at;
    wire [31:0] finish_pointer_passed;
    reg [31:0] hits;
    reg [31:0] waiting;
    reg [31:0] used;
    reg [31:0] started;
    reg is_free;
    reg [7:0] count;
    assign conflicts = (hits & used) << 8'd22;
    assign has_room = is_ours && (~(|(fill_pointer_at & used)));
    assign live = used << 8'd22;
    assign can_start = is_free;
    assign jobs = count;
    assign running = |started;
    assign blocked = |(next_job & waiting);
    always @(*) begin
        blockers = 32'd0;
        if (next_job[0]) begin
            blockers = blockers | entry_0_waits_for;
        end
        if (next_job[1]) begin
            blockers = blockers | entry_1_waits_for;
        end
        if (next_job[2]) begin
            blockers = blockers | entry_2_waits_for;
        end
        if (next_job[3]) begin
            blockers = blockers | entry_3_waits_for;
        end
        if (next_job[4]) begin
            blockers = blockers | entry_4_waits_for;
        end
        if (next_job[5]) begin
            blockers = blockers | entry_5_waits_for;
        end
        if (next_job[6]) begin
            blockers = blockers | entry_6_waits_for;
        end
        if (next_job[7]) begin
            blockers = blockers | entry_7_waits_for;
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
        waiting = 32'd0;
        if (entry_0_waits) begin
            waiting = waiting | (32'd1 << 32'd0);
        end
        if (entry_1_waits) begin
            waiting = waiting | (32'd1 << 32'd1);
        end
        if (entry_2_waits) begin
            waiting = waiting | (32'd1 << 32'd2);
        end
        if (entry_3_waits) begin
            waiting = waiting | (32'd1 << 32'd3);
        end
        if (entry_4_waits) begin
            waiting = waiting | (32'd1 << 32'd4);
        end
        if (entry_5_waits) begin
            waiting = waiting | (32'd1 << 32'd5);
        end
        if (entry_6_waits) begin
            waiting = waiting | (32'd1 << 32'd6);
        end
        if (entry_7_waits) begin
            waiting = waiting | (32'd1 << 32'd7);
        end
    end
    assign next_job = (start_pointer_at & used) & (~started);
    assign is_ours = scan_job[161:160] == 2'd3;
    assign fill_pointer_steps = is_ours && scan_enter;
    always @(posedge clk) begin
        used <= (used | fill_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            used <= 32'd0;
        end
    end
    always @(posedge clk) begin
        started <= (started | start_pointer_passed) & (~finish_pointer_passed);
        if (rst) begin
            started <= 32'd0;
        end
    end
    always @(posedge clk) begin
        is_free <= (|(next_job & (~waiting))) && (~start);
        if (rst) begin
            is_free <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (fill_pointer_steps && (~finish)) begin
            count <= count + 8'd1;
        end
        else if (finish && (~fill_pointer_steps)) begin
            count <= count - 8'd1;
        end
        if (rst) begin
            count <= 8'd0;
        end
    end
    warpmesh_ledger_entry entry_0 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_0_conflicts),
        .fills(fill_pointer_passed[0]),
        .unfinished(unfinished),
        .waits(entry_0_waits),
        .waits_for(entry_0_waits_for)
    );
    warpmesh_ledger_entry entry_1 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_1_conflicts),
        .fills(fill_pointer_passed[1]),
        .unfinished(unfinished),
        .waits(entry_1_waits),
        .waits_for(entry_1_waits_for)
    );
    warpmesh_ledger_entry entry_2 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_2_conflicts),
        .fills(fill_pointer_passed[2]),
        .unfinished(unfinished),
        .waits(entry_2_waits),
        .waits_for(entry_2_waits_for)
    );
    warpmesh_ledger_entry entry_3 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_3_conflicts),
        .fills(fill_pointer_passed[3]),
        .unfinished(unfinished),
        .waits(entry_3_waits),
        .waits_for(entry_3_waits_for)
    );
    warpmesh_ledger_entry entry_4 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_4_conflicts),
        .fills(fill_pointer_passed[4]),
        .unfinished(unfinished),
        .waits(entry_4_waits),
        .waits_for(entry_4_waits_for)
    );
    warpmesh_ledger_entry entry_5 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_5_conflicts),
        .fills(fill_pointer_passed[5]),
        .unfinished(unfinished),
        .waits(entry_5_waits),
        .waits_for(entry_5_waits_for)
    );
    warpmesh_ledger_entry entry_6 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_6_conflicts),
        .fills(fill_pointer_passed[6]),
        .unfinished(unfinished),
        .waits(entry_6_waits),
        .waits_for(entry_6_waits_for)
    );
    warpmesh_ledger_entry entry_7 (
        .clk(clk),
        .scan_job(scan_job),
        .scan_active(scan_active),
        .scan_writes(scan_writes),
        .scan_first(scan_first),
        .scan_end(scan_end),
        .scan_enter(scan_enter),
        .scan_blockers(scan_blockers),
        .compares(scan_active && (~(is_ours && scan_writes))),
        .conflicts(entry_7_conflicts),
        .fills(fill_pointer_passed[7]),
        .unfinished(unfinished),
        .waits(entry_7_waits),
        .waits_for(entry_7_waits_for)
    );
    warpmesh_ledger_pointer fill_pointer (
        .clk(clk),
        .rst(rst),
        .steps(fill_pointer_steps),
        .at(fill_pointer_at),
        .passed(fill_pointer_passed)
    );
    warpmesh_ledger_pointer start_pointer (
        .clk(clk),
        .rst(rst),
        .steps(start),
        .at(start_pointer_at),
        .passed(start_pointer_passed)
    );
    warpmesh_ledger_pointer finish_pointer (
        .clk(clk),
        .rst(rst),
        .steps(finish),
        .at(finish_pointer_at),
        .passed(finish_pointer_passed)
    );
    wire unused = &{1'b0, finish_pointer_at};
endmodule

module warpmesh_tracker (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    transfer,
    product,
    start_load_valid,
    start_load_ready,
    start_load_data,
    load_done,
    load_jobs,
    load_running,
    load_blocked,
    start_execute_valid,
    start_execute_ready,
    start_execute_data,
    execute_done,
    execute_jobs,
    execute_running,
    execute_blocked,
    start_store_valid,
    start_store_ready,
    start_store_data,
    store_done,
    store_jobs,
    store_running,
    store_blocked,
    load_waits_for_load,
    load_waits_for_execute,
    load_waits_for_store,
    execute_waits_for_load,
    execute_waits_for_execute,
    execute_waits_for_store,
    store_waits_for_load,
    store_waits_for_execute,
    store_waits_for_store,
    loop_finished,
    holding
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [161:0] jobs_data;
    input wire [246:0] transfer;
    input wire [238:0] product;
    output wire start_load_valid;
    input wire start_load_ready;
    output wire [246:0] start_load_data;
    input wire load_done;
    output wire [7:0] load_jobs;
    output wire load_running;
    output wire load_blocked;
    output wire start_execute_valid;
    input wire start_execute_ready;
    output wire [238:0] start_execute_data;
    input wire execute_done;
    output wire [7:0] execute_jobs;
    output wire execute_running;
    output wire execute_blocked;
    output wire start_store_valid;
    input wire start_store_ready;
    output wire [246:0] start_store_data;
    input wire store_done;
    output wire [7:0] store_jobs;
    output wire store_running;
    output wire store_blocked;
    output wire load_waits_for_load;
    output wire load_waits_for_execute;
    output wire load_waits_for_store;
    output wire execute_waits_for_load;
    output wire execute_waits_for_execute;
    output wire execute_waits_for_store;
    output wire store_waits_for_load;
    output wire store_waits_for_execute;
    output wire store_waits_for_store;
    output wire loop_finished;
    output wire holding;
    wire scanner_jobs_ready;
    wire [161:0] scanner_scan_job;
    wire scanner_scan_active;
    wire scanner_scan_writes;
    wire [19:0] scanner_scan_first;
    wire [19:0] scanner_scan_end;
    wire scanner_scan_enter;
    wire [31:0] scanner_scan_blockers;
    wire scanner_holding;
    wire [31:0] unfinished;
    wire [31:0] load_ledger_conflicts;
    wire load_ledger_has_room;
    wire [31:0] load_ledger_live;
    wire load_ledger_can_start;
    wire [7:0] load_ledger_jobs;
    wire load_ledger_running;
    wire load_ledger_blocked;
    wire [31:0] load_ledger_blockers;
    wire load_queue_pop_valid;
    wire [246:0] load_queue_pop_data;
    wire load_queue_occupied;
    wire [31:0] execute_ledger_conflicts;
    wire execute_ledger_has_room;
    wire [31:0] execute_ledger_live;
    wire execute_ledger_can_start;
    wire [7:0] execute_ledger_jobs;
    wire execute_ledger_running;
    wire execute_ledger_blocked;
    wire [31:0] execute_ledger_blockers;
    wire execute_queue_pop_valid;
    wire [238:0] execute_queue_pop_data;
    wire execute_queue_occupied;
    wire [31:0] store_ledger_conflicts;
    wire store_ledger_has_room;
    wire [31:0] store_ledger_live;
    wire store_ledger_can_start;
    wire [7:0] store_ledger_jobs;
    wire store_ledger_running;
    wire store_ledger_blocked;
    wire [31:0] store_ledger_blockers;
    wire store_queue_pop_valid;
    wire [246:0] store_queue_pop_data;
    wire store_queue_occupied;
    wire [31:0] loop_ledger_conflicts;
    wire loop_ledger_has_room;
    wire [31:0] loop_ledger_live;
    wire loop_ledger_can_start;
    wire [7:0] loop_ledger_jobs;
    wire loop_ledger_running;
    wire loop_ledger_blocked;
    wire [31:0] loop_ledger_blockers;
    assign jobs_ready = scanner_jobs_ready;
    assign unfinished = (load_ledger_live | execute_ledger_live) | store_ledger_live;
    assign start_load_valid = load_queue_pop_valid & load_ledger_can_start;
    assign start_load_data = load_queue_pop_data;
    assign load_jobs = load_ledger_jobs;
    assign load_running = load_ledger_running;
    assign load_blocked = load_ledger_blocked;
    assign start_execute_valid = execute_queue_pop_valid & execute_ledger_can_start;
    assign start_execute_data = execute_queue_pop_data;
    assign execute_jobs = execute_ledger_jobs;
    assign execute_running = execute_ledger_running;
    assign execute_blocked = execute_ledger_blocked;
    assign start_store_valid = store_queue_pop_valid & store_ledger_can_start;
    assign start_store_data = store_queue_pop_data;
    assign store_jobs = store_ledger_jobs;
    assign store_running = store_ledger_running;
    assign store_blocked = store_ledger_blocked;
    assign load_waits_for_load = |load_ledger_blockers[7:0];
    assign load_waits_for_execute = |load_ledger_blockers[17:8];
    assign load_waits_for_store = |load_ledger_blockers[21:18];
    assign execute_waits_for_load = |execute_ledger_blockers[7:0];
    assign execute_waits_for_execute = |execute_ledger_blockers[17:8];
    assign execute_waits_for_store = |execute_ledger_blockers[21:18];
    assign store_waits_for_load = |store_ledger_blockers[7:0];
    assign store_waits_for_execute = |store_ledger_blockers[17:8];
    assign store_waits_for_store = |store_ledger_blockers[21:18];
    assign loop_finished = loop_ledger_can_start;
    assign holding = (scanner_holding | (|unfinished)) | (|loop_ledger_jobs);
    warpmesh_scanner scanner (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(scanner_jobs_ready),
        .jobs_data(jobs_data),
        .scan_job(scanner_scan_job),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts((load_ledger_conflicts | execute_ledger_conflicts) | store_ledger_conflicts),
        .unfinished(unfinished),
        .has_room(((load_ledger_has_room | execute_ledger_has_room) | store_ledger_has_room) | loop_ledger_has_room),
        .holding(scanner_holding)
    );
    warpmesh_load_ledger load_ledger (
        .clk(clk),
        .rst(rst),
        .scan_job(scanner_scan_job),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(load_ledger_conflicts),
        .has_room(load_ledger_has_room),
        .live(load_ledger_live),
        .unfinished(unfinished),
        .can_start(load_ledger_can_start),
        .start(start_load_valid & start_load_ready),
        .finish(load_done),
        .jobs(load_ledger_jobs),
        .running(load_ledger_running),
        .blocked(load_ledger_blocked),
        .blockers(load_ledger_blockers)
    );
    warpmesh_load_queue load_queue (
        .clk(clk),
        .rst(rst),
        .push_valid((jobs_valid & jobs_ready) & (jobs_data[161:160] == 2'd0)),
        .push_data(transfer),
        .pop_valid(load_queue_pop_valid),
        .pop_ready(start_load_valid & start_load_ready),
        .pop_data(load_queue_pop_data),
        .occupied(load_queue_occupied)
    );
    warpmesh_execute_ledger execute_ledger (
        .clk(clk),
        .rst(rst),
        .scan_job(scanner_scan_job),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(execute_ledger_conflicts),
        .has_room(execute_ledger_has_room),
        .live(execute_ledger_live),
        .unfinished(unfinished),
        .can_start(execute_ledger_can_start),
        .start(start_execute_valid & start_execute_ready),
        .finish(execute_done),
        .jobs(execute_ledger_jobs),
        .running(execute_ledger_running),
        .blocked(execute_ledger_blocked),
        .blockers(execute_ledger_blockers)
    );
    warpmesh_execute_queue execute_queue (
        .clk(clk),
        .rst(rst),
        .push_valid((jobs_valid & jobs_ready) & (jobs_data[161:160] == 2'd1)),
        .push_data(product),
        .pop_valid(execute_queue_pop_valid),
        .pop_ready(start_execute_valid & start_execute_ready),
        .pop_data(execute_queue_pop_data),
        .occupied(execute_queue_occupied)
    );
    warpmesh_store_ledger store_ledger (
        .clk(clk),
        .rst(rst),
        .scan_job(scanner_scan_job),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(store_ledger_conflicts),
        .has_room(store_ledger_has_room),
        .live(store_ledger_live),
        .unfinished(unfinished),
        .can_start(store_ledger_can_start),
        .start(start_store_valid & start_store_ready),
        .finish(store_done),
        .jobs(store_ledger_jobs),
        .running(store_ledger_running),
        .blocked(store_ledger_blocked),
        .blockers(store_ledger_blockers)
    );
    warpmesh_store_queue store_queue (
        .clk(clk),
        .rst(rst),
        .push_valid((jobs_valid & jobs_ready) & (jobs_data[161:160] == 2'd2)),
        .push_data(transfer),
        .pop_valid(store_queue_pop_valid),
        .pop_ready(start_store_valid & start_store_ready),
        .pop_data(store_queue_pop_data),
        .occupied(store_queue_occupied)
    );
    warpmesh_loop_ledger loop_ledger (
        .clk(clk),
        .rst(rst),
        .scan_job(scanner_scan_job),
        .scan_active(scanner_scan_active),
        .scan_writes(scanner_scan_writes),
        .scan_first(scanner_scan_first),
        .scan_end(scanner_scan_end),
        .scan_enter(scanner_scan_enter),
        .scan_blockers(scanner_scan_blockers),
        .conflicts(loop_ledger_conflicts),
        .has_room(loop_ledger_has_room),
        .live(loop_ledger_live),
        .unfinished(unfinished),
        .can_start(loop_ledger_can_start),
        .start(loop_ledger_can_start),
        .finish(loop_ledger_can_start),
        .jobs(loop_ledger_jobs),
        .running(loop_ledger_running),
        .blocked(loop_ledger_blocked),
        .blockers(loop_ledger_blockers)
    );
    wire unused = &{1'b0, load_ledger_blockers[31:22], load_queue_occupied, execute_ledger_blockers[31:22], execute_queue_occupied, store_ledger_blockers[31:22], store_queue_occupied, loop_ledger_conflicts, loop_ledger_live, loop_ledger_running, loop_ledger_blocked, loop_ledger_blockers};
endmodule

module warpmesh_transfer_queue (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [246:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [246:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [2:0] tail;
    reg [2:0] head;
    reg has_words;
    reg showing;
    reg [246:0] words [0:7];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 3'd1) == head);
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
            tail <= 3'd0;
        end
        else if (pushes) begin
            tail <= tail + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end
        else if (fetches) begin
            head <= head + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 3'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_burst_splitter (
    clk,
    rst,
    rows_valid,
    rows_ready,
    rows_data,
    bursts_valid,
    bursts_ready,
    bursts_data
);
    input wire clk;
    input wire rst;
    input wire rows_valid;
    output wire rows_ready;
    input wire [246:0] rows_data;
    output wire bursts_valid;
    input wire bursts_ready;
    output reg [56:0] bursts_data;
    wire [31:0] beat_mask;
    wire [31:0] next_page;
    wire [31:0] length;
    reg [31:0] burst_last;
    reg [31:0] bytes;
    reg active;
    reg [31:0] first;
    reg [31:0] last;
    reg ends_row;
    reg ends_job;
    assign rows_ready = (~active) || (bursts_ready && ends_row);
    assign bursts_valid = active;
    always @(*) begin
        bursts_data[31:0] = first & (~beat_mask);
        bursts_data[39:32] = length[7:0];
        bursts_data[47:40] = first[7:0] & beat_mask[7:0];
        bursts_data[55:48] = burst_last[7:0] & beat_mask[7:0];
        bursts_data[56] = ends_job && ends_row;
    end
    assign beat_mask = {20'd0, (12'd32 - 12'd1)};
    assign next_page = (first | 32'hfff) + 32'd1;
    always @(*) begin
        burst_last = 32'hfff;
        if (ends_row) begin
            burst_last = last & 32'hfff;
        end
    end
    assign length = (burst_last >> 8'd5) - ((first & 32'hfff) >> 8'd5);
    always @(*) begin
        bytes = {12'd0, rows_data[199:180]} << 8'd2;
        if (rows_data[241]) begin
            bytes = {12'd0, rows_data[199:180]} << 8'd2;
        end
    end
    always @(posedge clk) begin
        if ((~active) || bursts_ready) begin
            if ((~active) || ends_row) begin
                active <= rows_valid && (~rows_data[244]);
            end
        end
        if (rst) begin
            active <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if ((~active) || bursts_ready) begin
            if ((~active) || ends_row) begin
                first <= rows_data[31:0];
            end
            else begin
                first <= next_page;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) || bursts_ready) begin
            if ((~active) || ends_row) begin
                last <= (rows_data[31:0] + bytes) - 32'd1;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) || bursts_ready) begin
            if ((~active) || ends_row) begin
                ends_row <= ((rows_data[31:0] & 32'hfff) + bytes) <= (32'hfff + 32'd1);
            end
            else begin
                ends_row <= next_page == (last & (~32'hfff));
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) || bursts_ready) begin
            if ((~active) || ends_row) begin
                ends_job <= rows_data[246];
            end
        end
    end
    wire unused = &{1'b0, rows_data[179:32], rows_data[240:200], rows_data[243:242], rows_data[245], length[31:8]};
endmodule

module warpmesh_segmenter (
    clk,
    rst,
    rows_valid,
    rows_ready,
    rows_data,
    segments_valid,
    segments_ready,
    segments_data
);
    input wire clk;
    input wire rst;
    input wire rows_valid;
    output wire rows_ready;
    input wire [246:0] rows_data;
    output wire segments_valid;
    input wire segments_ready;
    output reg [146:0] segments_data;
    wire [11:0] beat_mask;
    wire [11:0] segment_first;
    wire [11:0] segment_end;
    wire is_last;
    reg [11:0] bytes;
    reg [35:0] placement;
    reg [19:0] remaining;
    reg in_last_row;
    reg [7:0] columns;
    reg active;
    reg [146:0] segment;
    reg [19:0] columns_left;
    reg [15:0] block_step;
    reg row_ends_job;
    reg ends_row;
    reg [11:0] cursor;
    reg [11:0] offset;
    assign rows_ready = (~active) || (segments_ready && ends_row);
    assign segments_valid = active;
    always @(*) begin
        segments_data = segment;
        segments_data[115:80] = placement;
    end
    always @(*) begin
        bytes = {4'd0, segment[79:72]} << 8'd2;
        if (segment[141]) begin
            bytes = {4'd0, segment[79:72]} << 8'd2;
        end
    end
    assign beat_mask = 12'd32 - 12'd1;
    assign segment_first = cursor + offset;
    assign segment_end = segment_first + bytes;
    always @(*) begin
        placement[11:0] = segment_first;
        placement[23:12] = segment_end;
        placement[35:24] = segment_end & (~beat_mask);
        if (ends_row) begin
            placement[35:24] = (segment_end + beat_mask) & (~beat_mask);
        end
    end
    always @(*) begin
        if (active && (~ends_row)) begin
            remaining = columns_left;
        end
        else begin
            remaining = rows_data[199:180];
        end
    end
    always @(*) begin
        if (active && (~ends_row)) begin
            in_last_row = row_ends_job;
        end
        else begin
            in_last_row = rows_data[246];
        end
    end
    always @(*) begin
        columns = 8'd8;
        if (is_last) begin
            columns = remaining[7:0];
        end
    end
    assign is_last = remaining <= 20'd8;
    always @(posedge clk) begin
        if (rows_ready) begin
            active <= rows_valid;
        end
        if (rst) begin
            active <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if ((~active) || segments_ready) begin
            segment[79:72] <= columns;
            segment[115:80] <= 36'd0;
            segment[146] <= in_last_row && is_last;
            segment[51:32] <= segment[51:32] + {4'd0, block_step};
            segment[71:52] <= segment[71:52] + 20'd8;
        end
        if (rows_ready) begin
            segment[31:0] <= rows_data[127:96];
            segment[51:32] <= rows_data[179:160];
            segment[71:52] <= rows_data[19:0];
            segment[139:116] <= rows_data[239:216];
            segment[140] <= rows_data[240];
            segment[141] <= rows_data[241];
            segment[142] <= rows_data[242];
            segment[143] <= rows_data[243];
            segment[144] <= rows_data[244];
            segment[145] <= rows_data[245];
        end
    end
    always @(posedge clk) begin
        if ((~active) || segments_ready) begin
            columns_left <= remaining - 20'd8;
        end
    end
    always @(posedge clk) begin
        if (rows_ready) begin
            block_step <= rows_data[159:144];
        end
    end
    always @(posedge clk) begin
        if (rows_ready) begin
            row_ends_job <= rows_data[246];
        end
    end
    always @(posedge clk) begin
        if ((~active) || segments_ready) begin
            ends_row <= is_last;
        end
    end
    always @(posedge clk) begin
        if ((active && segments_ready) && (~segment[144])) begin
            cursor <= cursor + bytes;
            if (ends_row) begin
                cursor <= placement[35:24];
            end
        end
        if (rst) begin
            cursor <= 12'd0;
        end
    end
    always @(posedge clk) begin
        if (rows_ready) begin
            offset <= rows_data[11:0] & beat_mask;
        end
    end
    wire unused = &{1'b0, rows_data[95:20], rows_data[143:128], rows_data[215:200]};
endmodule

module warpmesh_row_walker (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    rows_valid,
    rows_ready,
    rows_data
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [246:0] jobs_data;
    output wire rows_valid;
    input wire rows_ready;
    output reg [246:0] rows_data;
    wire [23:0] pooling;
    wire ends_strip;
    wire ends_job;
    wire [19:0] next_strip_row;
    reg active;
    reg [246:0] job;
    reg [7:0] rows_left;
    reg [31:0] next_strip_address;
    reg [19:0] strip_row;
    assign jobs_ready = ~active;
    assign rows_valid = active;
    always @(*) begin
        rows_data = job;
        rows_data[245] = ends_strip;
        rows_data[246] = ends_job;
    end
    assign pooling = job[239:216];
    assign ends_strip = rows_left == 8'd1;
    assign ends_job = ends_strip && (job[143:128] == 16'd1);
    assign next_strip_row = (strip_row + ((job[199:180] - 20'd1) | (20'd8 - 20'd1))) + 20'd1;
    always @(posedge clk) begin
        if (jobs_ready) begin
            active <= jobs_valid;
        end
        else if (rows_ready) begin
            active <= ~ends_job;
        end
        if (rst) begin
            active <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (jobs_ready) begin
            if (jobs_valid) begin
                job <= jobs_data;
            end
        end
        else if (rows_ready) begin
            if (ends_strip) begin
                job[143:128] <= job[143:128] - 16'd1;
                job[31:0] <= next_strip_address;
                job[179:160] <= next_strip_row;
            end
            else begin
                job[31:0] <= job[31:0] + job[63:32];
                job[179:160] <= job[179:160] + 20'd1;
            end
        end
    end
    always @(posedge clk) begin
        if (jobs_ready) begin
            if (jobs_valid) begin
                rows_left <= jobs_data[207:200];
                if (jobs_data[143:128] == 16'd1) begin
                    rows_left <= jobs_data[215:208];
                end
            end
        end
        else if (rows_ready) begin
            if (ends_strip) begin
                rows_left <= job[207:200];
                if (job[143:128] == 16'd2) begin
                    rows_left <= job[215:208];
                end
            end
            else begin
                rows_left <= rows_left - 8'd1;
            end
        end
    end
    always @(posedge clk) begin
        if (jobs_ready) begin
            if (jobs_valid) begin
                next_strip_address <= jobs_data[31:0] + jobs_data[95:64];
            end
        end
        else if (rows_ready) begin
            if (ends_strip) begin
                next_strip_address <= next_strip_address + job[95:64];
            end
        end
    end
    always @(posedge clk) begin
        if (jobs_ready) begin
            if (jobs_valid) begin
                strip_row <= jobs_data[179:160];
            end
        end
        else if (rows_ready) begin
            if (ends_strip) begin
                strip_row <= next_strip_row;
            end
        end
    end
    wire unused = &{1'b0, pooling};
endmodule

module warpmesh_segments (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [146:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [146:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg tail;
    reg head;
    reg has_words;
    reg showing;
    reg [146:0] words [0:1];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 1'd1) == head);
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
            tail <= 1'd0;
        end
        else if (pushes) begin
            tail <= tail + 1'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 1'd0;
        end
        else if (fetches) begin
            head <= head + 1'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 1'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_unpacker (
    clk,
    rst,
    beat_valid,
    beat_ready,
    beat_position,
    segments_valid,
    segments_ready,
    segments_data,
    room
);
    input wire clk;
    input wire rst;
    input wire beat_valid;
    output wire beat_ready;
    output wire [11:0] beat_position;
    input wire segments_valid;
    output wire segments_ready;
    input wire [146:0] segments_data;
    input wire room;
    wire [35:0] placement;
    wire [11:0] surplus;
    reg [11:0] filled;
    reg [11:0] freed;
    assign beat_ready = (filled - freed) < 12'd128;
    assign beat_position = filled;
    assign segments_ready = room && (segments_data[144] || (~surplus[11]));
    assign placement = segments_data[115:80];
    assign surplus = filled - placement[23:12];
    always @(posedge clk) begin
        if (beat_valid && beat_ready) begin
            filled <= filled + 12'd32;
        end
        if (rst) begin
            filled <= 12'd0;
        end
    end
    always @(posedge clk) begin
        if ((segments_valid && segments_ready) && (~segments_data[144])) begin
            freed <= placement[35:24];
        end
        if (rst) begin
            freed <= 12'd0;
        end
    end
    wire unused = &{1'b0, segments_data[79:0], segments_data[143:116], segments_data[146:145], placement[11:0], surplus[10:0]};
endmodule

module warpmesh_scaler_lane (
    clk,
    enable,
    x,
    scale,
    y
);
    input wire clk;
    input wire enable;
    input wire [31:0] x;
    input wire [31:0] scale;
    output wire [31:0] y;
    reg [47:0] product_done_significand;
    reg product_done_sign;
    reg [1:0] product_done_special;
    reg [8:0] product_done_exponent;
    reg [47:0] scaled_counted_significand;
    reg scaled_counted_sign;
    reg [1:0] scaled_counted_special;
    reg [8:0] scaled_counted_exponent;
    reg [4:0] scaled_counted_deficit;
    reg [4:0] scaled_counted_zeros;
    reg [25:0] scaled_normalised_significand;
    reg scaled_normalised_sign;
    reg [1:0] scaled_normalised_special;
    reg [8:0] scaled_normalised_exponent;
    reg [4:0] scaled_normalised_deficit;
    reg [31:0] y_1;
    always @(posedge clk) begin : step
        reg x_is_normal;
        reg [1:0] x_special;
        reg [7:0] x_exponent;
        reg [23:0] x_significand;
        reg scale_is_normal;
        reg [1:0] scale_special;
        reg [7:0] scale_exponent;
        reg [23:0] scale_significand;
        reg product_sign;
        reg [1:0] product_special;
        reg [8:0] product_exponent;
        reg [47:0] product_significand;
        reg [8:0] scaled_rebiased;
        reg [9:0] scaled_shortfall;
        reg [8:0] scaled_raised;
        reg [4:0] scaled_deficit;
        reg scaled_zeros_by_16;
        reg [47:0] scaled_skip_by_16;
        reg [1:0] scaled_zeros_by_4;
        reg [15:0] scaled_skip_by_4;
        reg [1:0] scaled_zeros_by_1;
        reg [4:0] scaled_zeros;
        reg [8:0] scaled_room;
        reg [4:0] scaled_distance;
        reg [47:0] scaled_shifted;
        reg [25:0] scaled_kept;
        reg [25:0] scaled_denormalised_significand;
        reg scaled_denormalised_sign;
        reg [1:0] scaled_denormalised_special;
        reg [8:0] scaled_denormalised_exponent;
        reg [25:0] scaled_unrounded;
        reg scaled_overflows;
        reg [31:0] scaled_packed;
        reg unused;
        if (enable) begin
            x_is_normal = |x[30:23];
            x_special = (&x[30:23]) ? {(|x[22:0]), 1'd1} : 2'd0;
            x_exponent = x[30:23] | {7'd0, (~x_is_normal)};
            x_significand = {x_is_normal, x[22:0]};
            scale_is_normal = |scale[30:23];
            scale_special = (&scale[30:23]) ? {(|scale[22:0]), 1'd1} : 2'd0;
            scale_exponent = scale[30:23] | {7'd0, (~scale_is_normal)};
            scale_significand = {scale_is_normal, scale[22:0]};
            product_sign = x[31] ^ scale[31];
            product_special = (x_special[0] | scale_special[0]) ? {(((x_special[1] | scale_special[1]) | (x_special[0] & (scale[30:0] == 31'd0))) | (scale_special[0] & (x[30:0] == 31'd0))), 1'd1} : 2'd0;
            product_exponent = {1'd0, x_exponent} + {1'd0, scale_exponent};
            product_significand = {24'd0, x_significand} * {24'd0, scale_significand};
            scaled_rebiased = product_done_exponent - 9'd126;
            scaled_shortfall = -({1'd0, product_done_exponent} - 10'd127);
            scaled_raised = scaled_shortfall[9] ? scaled_rebiased : 9'd1;
            scaled_deficit = {5{(~scaled_shortfall[9])}} & (scaled_shortfall[4:0] | {5{(|scaled_shortfall[8:5])}});
            scaled_zeros_by_16 = product_done_significand[47:32] == 16'd0;
            scaled_skip_by_16 = product_done_significand << {scaled_zeros_by_16, 4'd0};
            scaled_zeros_by_4 = {(scaled_skip_by_16[47:40] == 8'd0), (((scaled_skip_by_16[47:44] == 4'd0) ^ (scaled_skip_by_16[47:40] == 8'd0)) ^ (scaled_skip_by_16[47:36] == 12'd0))};
            scaled_skip_by_4 = scaled_skip_by_16[47:32] << {scaled_zeros_by_4, 2'd0};
            scaled_zeros_by_1 = {(scaled_skip_by_4[15:14] == 2'd0), (((scaled_skip_by_4[15] == 1'd0) ^ (scaled_skip_by_4[15:14] == 2'd0)) ^ (scaled_skip_by_4[15:13] == 3'd0))};
            scaled_zeros = {scaled_zeros_by_16, scaled_zeros_by_4, scaled_zeros_by_1};
            scaled_room = scaled_counted_exponent - 9'd1;
            scaled_distance = (scaled_room < {4'd0, scaled_counted_zeros}) ? scaled_room[4:0] : scaled_counted_zeros;
            scaled_shifted = scaled_counted_significand << scaled_distance;
            scaled_kept = scaled_normalised_significand;
            scaled_denormalised_significand = (scaled_kept >> scaled_normalised_deficit) | {25'd0, (|(scaled_kept & (~((~26'd0) << scaled_normalised_deficit))))};
            scaled_denormalised_sign = scaled_normalised_sign;
            scaled_denormalised_special = scaled_normalised_special;
            scaled_denormalised_exponent = scaled_normalised_exponent;
            scaled_unrounded = scaled_denormalised_significand;
            scaled_overflows = scaled_denormalised_significand[25] & (9'd254 < scaled_denormalised_exponent);
            scaled_packed = {(scaled_denormalised_sign & (~scaled_denormalised_special[1])), ((scaled_denormalised_special[0] | scaled_overflows) ? {(~8'd0), scaled_denormalised_special[1], 22'd0} : ({({8{scaled_denormalised_significand[25]}} & scaled_denormalised_exponent[7:0]), scaled_unrounded[24:2]} + {30'd0, (scaled_unrounded[1] & (scaled_unrounded[2] | scaled_unrounded[0]))}))};
            unused = &{1'b0, scaled_skip_by_16[31:0], scaled_skip_by_4[12:0], scaled_unrounded[25]};
            y_1 <= scaled_packed;
            scaled_normalised_deficit <= scaled_counted_deficit;
            scaled_normalised_exponent <= scaled_counted_exponent - {4'd0, scaled_distance};
            scaled_normalised_special <= scaled_counted_special;
            scaled_normalised_sign <= scaled_counted_sign;
            scaled_normalised_significand <= {scaled_shifted[47:23], (|scaled_shifted[22:0])};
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

module warpmesh_scaler (
    clk,
    enable,
    x,
    scale,
    y
);
    input wire clk;
    input wire enable;
    input wire [255:0] x;
    input wire [31:0] scale;
    output wire [255:0] y;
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

module warpmesh_landing_queue (
    clk,
    rst,
    push_valid,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    input wire [402:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [402:0] pop_data;
    output wire occupied;
    wire advances;
    wire fetches;
    reg [3:0] tail;
    reg [3:0] head;
    reg has_words;
    reg showing;
    reg [402:0] words [0:15];
    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= push_data;
        end
    end
    assign pop_valid = showing;
    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            tail <= 4'd0;
        end
        else if (push_valid) begin
            tail <= tail + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 4'd0;
        end
        else if (fetches) begin
            head <= head + 4'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (push_valid ^ fetches) begin
            has_words <= push_valid | (~((head + 4'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_landing (
    clk,
    rst,
    book,
    land,
    word,
    pop_valid,
    pop_ready,
    pop_data,
    room,
    idle
);
    input wire clk;
    input wire rst;
    input wire book;
    input wire land;
    input wire [402:0] word;
    output wire pop_valid;
    input wire pop_ready;
    output wire [402:0] pop_data;
    output wire room;
    output wire idle;
    wire queue_pop_valid;
    wire queue_pop_ready;
    wire [402:0] queue_pop_data;
    wire queue_occupied;
    reg [4:0] booked;
    assign queue_pop_ready = pop_ready;
    assign pop_valid = queue_pop_valid;
    assign pop_data = queue_pop_data;
    always @(posedge clk) begin
        if (rst) begin
            booked <= 5'd0;
        end
        else if (book ^ (queue_pop_valid & queue_pop_ready)) begin
            booked <= booked + (book ? 5'd1 : (~5'd0));
        end
    end
    assign room = ~booked[4];
    assign idle = ~(|booked);
    warpmesh_landing_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(land),
        .push_data(word),
        .pop_valid(queue_pop_valid),
        .pop_ready(queue_pop_ready),
        .pop_data(queue_pop_data),
        .occupied(queue_occupied)
    );
    wire unused = &{1'b0, queue_occupied};
endmodule

module warpmesh_widen_lane (
    x,
    y
);
    input wire [31:0] x;
    output wire [31:0] y;
    assign y = x;
endmodule

module warpmesh_widen (
    x,
    y
);
    input wire [255:0] x;
    output wire [255:0] y;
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

module warpmesh_load (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    m_axi_arid,
    m_axi_araddr,
    m_axi_arlen,
    m_axi_arsize,
    m_axi_arburst,
    m_axi_arlock,
    m_axi_arcache,
    m_axi_arprot,
    m_axi_arvalid,
    m_axi_arready,
    bytes,
    m_axi_rid,
    m_axi_rresp,
    m_axi_rvalid,
    m_axi_rready,
    failed,
    m_axi_rdata,
    m_axi_rlast,
    scratchpad_valid,
    scratchpad_ready,
    scratchpad_address,
    scratchpad_strobe,
    scratchpad_data,
    accumulator_valid,
    accumulator_ready,
    accumulator_address,
    accumulator_strobe,
    accumulator_data,
    adds,
    done
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [246:0] jobs_data;
    output wire m_axi_arid;
    output wire [31:0] m_axi_araddr;
    output wire [7:0] m_axi_arlen;
    output wire [2:0] m_axi_arsize;
    output wire [1:0] m_axi_arburst;
    output wire m_axi_arlock;
    output wire [3:0] m_axi_arcache;
    output wire [2:0] m_axi_arprot;
    output wire m_axi_arvalid;
    input wire m_axi_arready;
    output wire [11:0] bytes;
    input wire m_axi_rid;
    input wire [1:0] m_axi_rresp;
    input wire m_axi_rvalid;
    output wire m_axi_rready;
    output wire failed;
    input wire [255:0] m_axi_rdata;
    input wire m_axi_rlast;
    output wire scratchpad_valid;
    input wire scratchpad_ready;
    output wire [10:0] scratchpad_address;
    output wire [7:0] scratchpad_strobe;
    output wire [255:0] scratchpad_data;
    output wire accumulator_valid;
    input wire accumulator_ready;
    output wire [8:0] accumulator_address;
    output wire [7:0] accumulator_strobe;
    output wire [255:0] accumulator_data;
    output wire adds;
    output wire done;
    wire burst_jobs_push_ready;
    wire burst_jobs_pop_valid;
    wire [246:0] burst_jobs_pop_data;
    wire burst_jobs_occupied;
    wire segment_jobs_push_ready;
    wire segment_jobs_pop_valid;
    wire [246:0] segment_jobs_pop_data;
    wire segment_jobs_occupied;
    wire splitter_rows_ready;
    wire splitter_bursts_valid;
    wire [56:0] splitter_bursts_data;
    wire segmenter_rows_ready;
    wire segmenter_segments_valid;
    wire [146:0] segmenter_segments_data;
    wire burst_rows_jobs_ready;
    wire burst_rows_rows_valid;
    wire [246:0] burst_rows_rows_data;
    wire segment_rows_jobs_ready;
    wire segment_rows_rows_valid;
    wire [246:0] segment_rows_rows_data;
    wire segments_push_ready;
    wire segments_pop_valid;
    wire segments_pop_ready;
    wire [146:0] segments_pop_data;
    wire segments_occupied;
    wire unpacker_beat_ready;
    wire [11:0] unpacker_beat_position;
    wire unpacker_segments_ready;
    wire takes;
    wire beat_arrives;
    wire [255:0] scaler_y;
    wire scaler_enabled;
    wire scaled_pop_valid;
    wire scaled_pop_ready;
    wire [402:0] scaled_pop_data;
    wire scaled_room;
    wire scaled_idle;
    wire [7:0] strobe;
    wire [255:0] widen_y;
    reg was_error;
    reg [255:0] beat_0;
    reg [255:0] beat_1;
    reg [255:0] beat_2;
    reg [255:0] beat_3;
    reg [511:0] aligned;
    reg aligned_valid;
    reg [146:0] aligned_segment;
    reg aligned_is_scaled;
    reg [2:0] scaler_steps_left;
    reg [3:0] scaling_valids;
    reg [1:0] scaling_tail;
    reg [1:0] scaling_head;
    reg [146:0] scaling;
    reg done_1;
    reg done_2;
    reg done_3;
    reg done_4;
    reg done_5;
    reg done_6;
    reg [146:0] scaling_tags [0:3];
    always @(posedge clk) begin
        if (aligned_valid) begin
            scaling_tags[scaling_tail] <= aligned_segment;
        end
    end
    assign jobs_ready = &{burst_jobs_push_ready, segment_jobs_push_ready};
    assign m_axi_arid = 1'd0;
    assign m_axi_araddr = splitter_bursts_valid ? splitter_bursts_data[31:0] : 32'd0;
    assign m_axi_arlen = splitter_bursts_valid ? splitter_bursts_data[39:32] : 8'd0;
    assign m_axi_arsize = 3'd5;
    assign m_axi_arburst = 2'd1;
    assign m_axi_arlock = 1'd0;
    assign m_axi_arcache = 4'd2;
    assign m_axi_arprot = 3'd0;
    assign m_axi_arvalid = splitter_bursts_valid;
    assign segments_pop_ready = unpacker_segments_ready;
    assign takes = segments_pop_valid & segments_pop_ready;
    assign bytes = (takes & (~segments_pop_data[144])) ? (segments_pop_data[103:92] - segments_pop_data[91:80]) : 12'd0;
    assign m_axi_rready = unpacker_beat_ready;
    always @(posedge clk) begin
        if (rst) begin
            was_error <= 1'd0;
        end
        else begin
            was_error <= (m_axi_rvalid & m_axi_rready) & m_axi_rresp[1];
        end
    end
    assign failed = was_error;
    assign beat_arrives = m_axi_rvalid & m_axi_rready;
    always @(posedge clk) begin
        if (beat_arrives & (unpacker_beat_position[6:5] == 2'd0)) begin
            beat_0 <= m_axi_rdata;
        end
    end
    always @(posedge clk) begin
        if (beat_arrives & (unpacker_beat_position[6:5] == 2'd1)) begin
            beat_1 <= m_axi_rdata;
        end
    end
    always @(posedge clk) begin
        if (beat_arrives & (unpacker_beat_position[6:5] == 2'd2)) begin
            beat_2 <= m_axi_rdata;
        end
    end
    always @(posedge clk) begin
        if (beat_arrives & (unpacker_beat_position[6:5] == 2'd3)) begin
            beat_3 <= m_axi_rdata;
        end
    end
    always @(posedge clk) begin
        if (takes) begin
            aligned <= {(segments_pop_data[86] ? (segments_pop_data[85] ? beat_0 : beat_3) : (segments_pop_data[85] ? beat_2 : beat_1)), (segments_pop_data[86] ? (segments_pop_data[85] ? beat_3 : beat_2) : (segments_pop_data[85] ? beat_1 : beat_0))} >> {segments_pop_data[84:80], 3'd0};
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            aligned_valid <= 1'd0;
        end
        else begin
            aligned_valid <= takes;
        end
    end
    always @(posedge clk) begin
        if (takes) begin
            aligned_segment <= segments_pop_data;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            aligned_is_scaled <= 1'd0;
        end
        else begin
            aligned_is_scaled <= takes & 1'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            scaler_steps_left <= 3'd0;
        end
        else if (scaler_enabled) begin
            scaler_steps_left <= aligned_is_scaled ? 3'd3 : (scaler_steps_left - 3'd1);
        end
    end
    assign scaler_enabled = aligned_is_scaled | (|scaler_steps_left);
    always @(posedge clk) begin
        if (rst) begin
            scaling_valids <= 4'd0;
        end
        else begin
            scaling_valids <= {scaling_valids[2:0], aligned_valid};
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            scaling_tail <= 2'd0;
        end
        else if (aligned_valid) begin
            scaling_tail <= scaling_tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            scaling_head <= 2'd0;
        end
        else if (scaling_valids[2]) begin
            scaling_head <= scaling_head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (scaling_valids[2]) begin
            scaling <= scaling_tags[scaling_head];
        end
    end
    assign scaled_pop_ready = scaled_pop_data[396] ? accumulator_ready : scratchpad_ready;
    assign strobe = ~((~8'd0) << scaled_pop_data[335:328]);
    assign scratchpad_valid = scaled_pop_valid & (~scaled_pop_data[396]);
    assign scratchpad_address = scaled_pop_data[298:288];
    assign scratchpad_strobe = strobe;
    assign scratchpad_data = scaled_pop_data[255:0];
    assign accumulator_valid = scaled_pop_valid & scaled_pop_data[396];
    assign accumulator_address = scaled_pop_data[296:288];
    assign accumulator_strobe = strobe;
    assign accumulator_data = scaled_pop_data[397] ? scaled_pop_data[255:0] : widen_y;
    assign adds = scaled_pop_data[398];
    always @(posedge clk) begin
        if (rst) begin
            done_1 <= 1'd0;
        end
        else begin
            done_1 <= (scaled_pop_valid & scaled_pop_ready) & scaled_pop_data[402];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_2 <= 1'd0;
        end
        else begin
            done_2 <= done_1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_3 <= 1'd0;
        end
        else begin
            done_3 <= done_2;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_4 <= 1'd0;
        end
        else begin
            done_4 <= done_3;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_5 <= 1'd0;
        end
        else begin
            done_5 <= done_4;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_6 <= 1'd0;
        end
        else begin
            done_6 <= done_5;
        end
    end
    assign done = done_6;
    warpmesh_transfer_queue burst_jobs (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready),
        .push_ready(burst_jobs_push_ready),
        .push_data(jobs_data),
        .pop_valid(burst_jobs_pop_valid),
        .pop_ready(burst_rows_jobs_ready),
        .pop_data(burst_jobs_pop_data),
        .occupied(burst_jobs_occupied)
    );
    warpmesh_transfer_queue segment_jobs (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready),
        .push_ready(segment_jobs_push_ready),
        .push_data(jobs_data),
        .pop_valid(segment_jobs_pop_valid),
        .pop_ready(segment_rows_jobs_ready),
        .pop_data(segment_jobs_pop_data),
        .occupied(segment_jobs_occupied)
    );
    warpmesh_burst_splitter splitter (
        .clk(clk),
        .rst(rst),
        .rows_valid(burst_rows_rows_valid),
        .rows_ready(splitter_rows_ready),
        .rows_data(burst_rows_rows_data),
        .bursts_valid(splitter_bursts_valid),
        .bursts_ready(m_axi_arready),
        .bursts_data(splitter_bursts_data)
    );
    warpmesh_segmenter segmenter (
        .clk(clk),
        .rst(rst),
        .rows_valid(segment_rows_rows_valid),
        .rows_ready(segmenter_rows_ready),
        .rows_data(segment_rows_rows_data),
        .segments_valid(segmenter_segments_valid),
        .segments_ready(segments_push_ready),
        .segments_data(segmenter_segments_data)
    );
    warpmesh_row_walker burst_rows (
        .clk(clk),
        .rst(rst),
        .jobs_valid(burst_jobs_pop_valid),
        .jobs_ready(burst_rows_jobs_ready),
        .jobs_data(burst_jobs_pop_data),
        .rows_valid(burst_rows_rows_valid),
        .rows_ready(splitter_rows_ready),
        .rows_data(burst_rows_rows_data)
    );
    warpmesh_row_walker segment_rows (
        .clk(clk),
        .rst(rst),
        .jobs_valid(segment_jobs_pop_valid),
        .jobs_ready(segment_rows_jobs_ready),
        .jobs_data(segment_jobs_pop_data),
        .rows_valid(segment_rows_rows_valid),
        .rows_ready(segmenter_rows_ready),
        .rows_data(segment_rows_rows_data)
    );
    warpmesh_segments segments (
        .clk(clk),
        .rst(rst),
        .push_valid(segmenter_segments_valid),
        .push_ready(segments_push_ready),
        .push_data(segmenter_segments_data),
        .pop_valid(segments_pop_valid),
        .pop_ready(segments_pop_ready),
        .pop_data(segments_pop_data),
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
        .segments_data(segments_pop_data),
        .room(scaled_room)
    );
    warpmesh_scaler scaler (
        .clk(clk),
        .enable(scaler_enabled),
        .x(aligned[255:0]),
        .scale(aligned_segment[31:0]),
        .y(scaler_y)
    );
    warpmesh_landing scaled (
        .clk(clk),
        .rst(rst),
        .book(takes),
        .land(scaling_valids[3]),
        .word({scaling, (scaling[144] ? 256'd0 : scaler_y)}),
        .pop_valid(scaled_pop_valid),
        .pop_ready(scaled_pop_ready),
        .pop_data(scaled_pop_data),
        .room(scaled_room),
        .idle(scaled_idle)
    );
    warpmesh_widen widen (
        .x(scaled_pop_data[255:0]),
        .y(widen_y)
    );
    wire unused = &{1'b0, burst_jobs_occupied, segment_jobs_occupied, splitter_bursts_data[56:40], segments_occupied, unpacker_beat_position[4:0], unpacker_beat_position[11:7], m_axi_rid, m_axi_rresp[0], m_axi_rlast, aligned[511:256], scaled_pop_data[287:256], scaled_pop_data[327:299], scaled_pop_data[395:336], scaled_pop_data[401:399], scaled_idle};
endmodule

module warpmesh_block_walker (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    a_valid,
    a_ready,
    a_data,
    b_valid,
    b_ready,
    b_data,
    d_valid,
    d_ready,
    d_data,
    passes_valid,
    passes_ready,
    passes_data,
    operands_read
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [238:0] jobs_data;
    output wire a_valid;
    input wire a_ready;
    output reg [60:0] a_data;
    output wire b_valid;
    input wire b_ready;
    output reg [60:0] b_data;
    output wire d_valid;
    input wire d_ready;
    output reg [60:0] d_data;
    output wire passes_valid;
    input wire passes_ready;
    output reg [72:0] passes_data;
    input wire operands_read;
    wire [238:0] now;
    wire is_last_i;
    wire is_last_j;
    wire is_last_k;
    wire emits;
    wire [19:0] c_along_i;
    reg [7:0] a_rows;
    reg [7:0] a_columns;
    reg [7:0] b_rows;
    reg [7:0] b_columns;
    reg [7:0] c_rows;
    reg [7:0] c_columns;
    reg [7:0] beats;
    reg [19:0] a_along_i;
    reg [19:0] a_along_k;
    reg [19:0] b_along_j;
    reg [19:0] b_along_k;
    reg active;
    reg held;
    reg [238:0] job;
    reg [15:0] i_left;
    reg [15:0] j_left;
    reg [15:0] k_left;
    reg is_first_i;
    reg [19:0] a_at_k;
    reg [19:0] b_at_k;
    reg [19:0] c_at_j;
    reg [19:0] c_first;
    assign jobs_ready = ~active;
    assign a_valid = emits;
    always @(*) begin
        a_data[19:0] = now[163:144];
        a_data[35:20] = now[63:48];
        a_data[59:52] = beats;
        a_data[60] = now[226];
        a_data[43:36] = a_rows;
        a_data[51:44] = a_columns;
        if (now[226]) begin
            a_data[43:36] = a_columns;
            a_data[51:44] = a_rows;
        end
    end
    assign b_valid = (emits && now[228]) && is_first_i;
    always @(*) begin
        b_data[19:0] = now[183:164];
        b_data[35:20] = 16'd1;
        b_data[59:52] = 8'd8;
        b_data[60] = now[227];
        b_data[43:36] = b_rows;
        b_data[51:44] = b_columns;
        if (now[227]) begin
            b_data[43:36] = b_columns;
            b_data[51:44] = b_rows;
        end
    end
    assign d_valid = emits && (|now[119:112]);
    always @(*) begin
        d_data[19:0] = now[203:184];
        d_data[35:20] = 16'd1;
        d_data[59:52] = beats;
        d_data[60] = 1'd0;
        d_data[43:36] = now[119:112];
        d_data[51:44] = now[127:120];
    end
    assign passes_valid = emits;
    always @(*) begin
        passes_data[19:0] = now[223:204];
        passes_data[35:20] = now[79:64];
        passes_data[43:36] = beats;
        passes_data[51:44] = c_rows;
        passes_data[59:52] = c_columns;
        passes_data[64:60] = now[238:234];
        passes_data[65] = now[228] && is_first_i;
        passes_data[66] = |now[119:112];
        passes_data[67] = now[229];
        passes_data[68] = now[230];
        passes_data[69] = now[231];
        passes_data[70] = now[232];
        passes_data[71] = now[233];
        passes_data[72] = (is_last_i && is_last_j) && is_last_k;
    end
    assign now = job;
    assign is_last_i = i_left == 16'd1;
    assign is_last_j = j_left == 16'd1;
    assign is_last_k = k_left == 16'd1;
    assign emits = ((((active && (~held)) && a_ready) && b_ready) && d_ready) && passes_ready;
    always @(*) begin
        a_rows = 8'd8;
        if (is_last_i) begin
            a_rows = now[87:80];
        end
    end
    always @(*) begin
        a_columns = 8'd8;
        if (is_last_k) begin
            a_columns = now[95:88];
        end
    end
    always @(*) begin
        b_rows = 8'd8;
        if (is_last_k) begin
            b_rows = now[103:96];
        end
    end
    always @(*) begin
        b_columns = 8'd8;
        if (is_last_j) begin
            b_columns = now[111:104];
        end
    end
    always @(*) begin
        c_rows = 8'd8;
        if (is_last_i) begin
            c_rows = now[135:128];
        end
    end
    always @(*) begin
        c_columns = 8'd8;
        if (is_last_j) begin
            c_columns = now[143:136];
        end
    end
    always @(*) begin
        if (((now[226] || now[232]) || (now[87:80] > now[135:128])) || (now[119:112] > now[135:128])) begin
            beats = 8'd8;
        end
        else if (|c_rows) begin
            beats = c_rows;
        end
        else begin
            beats = 8'd1;
        end
    end
    always @(*) begin
        a_along_i = {4'd0, now[47:32]} << 8'd3;
        if (now[224]) begin
            a_along_i = 20'd8;
        end
    end
    always @(*) begin
        a_along_k = 20'd8;
        if (now[224]) begin
            a_along_k = {4'd0, now[15:0]} << 8'd3;
        end
    end
    always @(*) begin
        b_along_j = 20'd8;
        if (now[225]) begin
            b_along_j = {4'd0, now[47:32]} << 8'd3;
        end
    end
    always @(*) begin
        b_along_k = c_along_i;
        if (now[225]) begin
            b_along_k = 20'd8;
        end
    end
    assign c_along_i = {4'd0, now[31:16]} << 8'd3;
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            active <= 1'd1;
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
            end
            else begin
                active <= ~is_last_k;
            end
        end
        if (rst) begin
            active <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (rst || operands_read) begin
            held <= 1'd0;
        end
        else if (emits && now[230]) begin
            held <= 1'd1;
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            job <= jobs_data;
        end
        else if (emits) begin
            if (~is_last_i) begin
                job[163:144] <= now[163:144] + a_along_i;
                job[223:204] <= now[223:204] + c_along_i;
            end
            else if (~is_last_j) begin
                job[163:144] <= a_at_k;
                job[183:164] <= now[183:164] + b_along_j;
                job[223:204] <= c_at_j + 20'd8;
            end
            else begin
                job[229] <= 1'd1;
                job[163:144] <= a_at_k + a_along_k;
                job[183:164] <= b_at_k + b_along_k;
                job[223:204] <= c_first;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            i_left <= jobs_data[15:0];
        end
        else if (emits) begin
            if (~is_last_i) begin
                i_left <= i_left - 16'd1;
            end
            else if (~is_last_j) begin
                i_left <= now[15:0];
            end
            else begin
                i_left <= now[15:0];
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            j_left <= jobs_data[31:16];
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
                j_left <= j_left - 16'd1;
            end
            else begin
                j_left <= now[31:16];
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            k_left <= jobs_data[47:32];
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
            end
            else begin
                k_left <= k_left - 16'd1;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            is_first_i <= 1'd1;
        end
        else if (emits) begin
            is_first_i <= is_last_i;
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            a_at_k <= jobs_data[163:144];
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
            end
            else begin
                a_at_k <= a_at_k + a_along_k;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            b_at_k <= jobs_data[183:164];
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
            end
            else begin
                b_at_k <= b_at_k + b_along_k;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            c_at_j <= jobs_data[223:204];
        end
        else if (emits) begin
            if (~is_last_i) begin
            end
            else if (~is_last_j) begin
                c_at_j <= c_at_j + 20'd8;
            end
            else begin
                c_at_j <= c_first;
            end
        end
    end
    always @(posedge clk) begin
        if ((~active) && jobs_valid) begin
            c_first <= jobs_data[223:204];
        end
    end
endmodule

module warpmesh_feeder (
    clk,
    rst,
    passes_valid,
    passes_ready,
    passes_data,
    a_valid,
    a_ready,
    b_valid,
    b_ready,
    d_valid,
    d_ready,
    feeds,
    is_due,
    outcome,
    has_bias,
    continues,
    swap,
    capture,
    sums_landed,
    operands_read
);
    input wire clk;
    input wire rst;
    input wire passes_valid;
    output wire passes_ready;
    input wire [72:0] passes_data;
    input wire a_valid;
    output wire a_ready;
    input wire b_valid;
    output wire b_ready;
    input wire d_valid;
    output wire d_ready;
    output wire feeds;
    output wire is_due;
    output reg [46:0] outcome;
    output wire has_bias;
    output wire continues;
    output wire swap;
    output reg [31:0] capture;
    input wire sums_landed;
    output wire operands_read;
    wire [72:0] pass;
    wire [19:0] sum_row;
    wire writes_sums;
    wire moves_on;
    wire ends_pass;
    wire [19:0] next_sum_row;
    wire shadow_is_full;
    wire [7:0] shadow_row;
    wire sends_sums;
    reg this_is_too_soon;
    reg next_is_too_soon;
    reg [19:0] next_row;
    reg active;
    reg [72:0] rest;
    reg is_last;
    reg [7:0] line;
    reg [7:0] shadow_rows;
    reg [7:0] sums_in_flight;
    reg [19:0] recent_row_0;
    reg [19:0] recent_row_1;
    reg [19:0] recent_row_2;
    reg [19:0] recent_row_3;
    reg [19:0] recent_row_4;
    reg recent_valid_0;
    reg recent_valid_1;
    reg recent_valid_2;
    reg recent_valid_3;
    reg recent_valid_4;
    reg is_too_soon;
    assign passes_ready = moves_on && ends_pass;
    assign a_ready = feeds;
    assign b_ready = (~shadow_is_full) || swap;
    assign d_ready = feeds && pass[66];
    assign feeds = ((((active && a_valid) && (d_valid || (~pass[66]))) && (shadow_is_full || (~pass[65]))) && ((sums_in_flight < 8'd8) || (~continues))) && (~((is_too_soon && writes_sums) && pass[67]));
    assign is_due = active;
    always @(*) begin
        outcome[19:0] = pass[19:0];
        outcome[27:20] = pass[59:52];
        outcome[35:28] = line;
        outcome[40:36] = pass[64:60];
        outcome[41] = pass[67];
        outcome[42] = writes_sums;
        outcome[43] = (|pass[51:44]) && pass[68];
        outcome[44] = pass[69];
        outcome[45] = 1'd0;
        outcome[46] = pass[72] && is_last;
    end
    assign has_bias = pass[66];
    assign continues = 1'd0;
    assign swap = feeds && pass[65];
    always @(*) begin
        capture = 32'd0;
        if (b_valid && b_ready) begin
            capture = 32'd1 << shadow_row;
        end
    end
    assign operands_read = (feeds && is_last) && pass[68];
    assign pass = rest;
    assign sum_row = pass[19:0] & (20'h200 - 20'd1);
    assign writes_sums = (|pass[51:44]) && (~pass[68]);
    assign moves_on = (~active) || feeds;
    assign ends_pass = (~active) || is_last;
    always @(*) begin
        this_is_too_soon = 1'd0;
        if (recent_valid_0 && (recent_row_0 == sum_row)) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_1 && (recent_row_1 == sum_row)) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_2 && (recent_row_2 == sum_row)) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_3 && (recent_row_3 == sum_row)) begin
            this_is_too_soon = 1'd1;
        end
        if (recent_valid_4 && (recent_row_4 == sum_row)) begin
            this_is_too_soon = 1'd1;
        end
    end
    always @(*) begin
        next_is_too_soon = (active && writes_sums) && (sum_row == next_sum_row);
        if (recent_valid_0 && (recent_row_0 == next_sum_row)) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_1 && (recent_row_1 == next_sum_row)) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_2 && (recent_row_2 == next_sum_row)) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_3 && (recent_row_3 == next_sum_row)) begin
            next_is_too_soon = 1'd1;
        end
        if (recent_valid_4 && (recent_row_4 == next_sum_row)) begin
            next_is_too_soon = 1'd1;
        end
    end
    always @(*) begin
        next_row = pass[19:0] + {4'd0, pass[35:20]};
        if (ends_pass) begin
            next_row = passes_data[19:0];
        end
    end
    assign next_sum_row = next_row & (20'h200 - 20'd1);
    assign shadow_is_full = |(shadow_rows & 8'd8);
    assign shadow_row = shadow_rows & (8'd8 - 8'd1);
    assign sends_sums = feeds && outcome[45];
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
                rest <= passes_data;
            end
            else begin
                rest[19:0] <= next_row;
                rest[65] <= 1'd0;
                rest[43:36] <= pass[43:36] - 8'd1;
                if (|pass[51:44]) begin
                    rest[51:44] <= pass[51:44] - 8'd1;
                end
            end
        end
    end
    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                is_last <= passes_data[43:36] == 8'd1;
            end
            else begin
                is_last <= pass[43:36] == 8'd2;
            end
        end
    end
    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_pass) begin
                line <= 8'd0;
            end
            else begin
                line <= line + 8'd1;
            end
        end
    end
    always @(posedge clk) begin
        if (b_valid && b_ready) begin
            shadow_rows <= shadow_row + 8'd1;
        end
        else if (swap) begin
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
    always @(posedge clk) recent_valid_0 <= (feeds && writes_sums) && (~rst);
    always @(posedge clk) recent_valid_1 <= recent_valid_0 && (~rst);
    always @(posedge clk) recent_valid_2 <= recent_valid_1 && (~rst);
    always @(posedge clk) recent_valid_3 <= recent_valid_2 && (~rst);
    always @(posedge clk) recent_valid_4 <= recent_valid_3 && (~rst);
    always @(posedge clk) begin
        is_too_soon <= this_is_too_soon;
        if (moves_on) begin
            is_too_soon <= next_is_too_soon;
        end
    end
    wire unused = &{1'b0, sums_landed, pass[71:70], sends_sums};
endmodule

module warpmesh_passes (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [72:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [72:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [1:0] tail;
    reg [1:0] head;
    reg has_words;
    reg showing;
    reg [72:0] words [0:3];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 2'd1) == head);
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
            tail <= 2'd0;
        end
        else if (pushes) begin
            tail <= tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end
        else if (fetches) begin
            head <= head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 2'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_fetches (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [60:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [60:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [1:0] tail;
    reg [1:0] head;
    reg has_words;
    reg showing;
    reg [60:0] words [0:3];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 2'd1) == head);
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
            tail <= 2'd0;
        end
        else if (pushes) begin
            tail <= tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end
        else if (fetches) begin
            head <= head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 2'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_fetcher (
    clk,
    rst,
    fetches_valid,
    fetches_ready,
    fetches_data,
    room,
    read_valid,
    read_ready,
    read_row,
    issues,
    columns,
    transposed
);
    input wire clk;
    input wire rst;
    input wire fetches_valid;
    output wire fetches_ready;
    input wire [60:0] fetches_data;
    input wire room;
    output wire read_valid;
    input wire read_ready;
    output wire [19:0] read_row;
    output wire issues;
    output reg [7:0] columns;
    output wire transposed;
    wire moves_on;
    wire ends_block;
    reg active;
    reg [60:0] rest;
    reg is_padding;
    reg is_last;
    assign fetches_ready = moves_on && ends_block;
    assign read_valid = (active && room) && (~is_padding);
    assign read_row = rest[19:0];
    assign issues = (active && room) && (is_padding || read_ready);
    always @(*) begin
        columns = rest[51:44];
        if (is_padding) begin
            columns = 8'd0;
        end
    end
    assign transposed = rest[60];
    assign moves_on = (~active) || issues;
    assign ends_block = (~active) || is_last;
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
                rest <= fetches_data;
            end
            else begin
                rest[19:0] <= rest[19:0] + {4'd0, rest[35:20]};
                rest[59:52] <= rest[59:52] - 8'd1;
                rest[43:36] <= rest[43:36] - 8'd1;
            end
        end
    end
    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                is_padding <= ~(|fetches_data[43:36]);
            end
            else begin
                is_padding <= is_padding || (rest[43:36] == 8'd1);
            end
        end
    end
    always @(posedge clk) begin
        if (moves_on) begin
            if (ends_block) begin
                is_last <= fetches_data[59:52] == 8'd1;
            end
            else begin
                is_last <= rest[59:52] == 8'd2;
            end
        end
    end
endmodule

module warpmesh_operand_landing_queue (
    clk,
    rst,
    push_valid,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    input wire [256:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [256:0] pop_data;
    output wire occupied;
    wire advances;
    wire fetches;
    reg [2:0] tail;
    reg [2:0] head;
    reg has_words;
    reg showing;
    reg [256:0] words [0:7];
    always @(posedge clk) begin
        if (push_valid) begin
            words[tail] <= push_data;
        end
    end
    assign pop_valid = showing;
    always @(posedge clk) begin
        if (fetches) begin
            pop_data <= words[head];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            tail <= 3'd0;
        end
        else if (push_valid) begin
            tail <= tail + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 3'd0;
        end
        else if (fetches) begin
            head <= head + 3'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (push_valid ^ fetches) begin
            has_words <= push_valid | (~((head + 3'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_operand_landing (
    clk,
    rst,
    book,
    land,
    word,
    pop_valid,
    pop_ready,
    pop_data,
    room,
    idle
);
    input wire clk;
    input wire rst;
    input wire book;
    input wire land;
    input wire [256:0] word;
    output wire pop_valid;
    input wire pop_ready;
    output wire [256:0] pop_data;
    output wire room;
    output wire idle;
    wire queue_pop_valid;
    wire queue_pop_ready;
    wire [256:0] queue_pop_data;
    wire queue_occupied;
    reg [3:0] booked;
    assign queue_pop_ready = pop_ready;
    assign pop_valid = queue_pop_valid;
    assign pop_data = queue_pop_data;
    always @(posedge clk) begin
        if (rst) begin
            booked <= 4'd0;
        end
        else if (book ^ (queue_pop_valid & queue_pop_ready)) begin
            booked <= booked + (book ? 4'd1 : (~4'd0));
        end
    end
    assign room = ~booked[3];
    assign idle = ~(|booked);
    warpmesh_operand_landing_queue queue (
        .clk(clk),
        .rst(rst),
        .push_valid(land),
        .push_data(word),
        .pop_valid(queue_pop_valid),
        .pop_ready(queue_pop_ready),
        .pop_data(queue_pop_data),
        .occupied(queue_occupied)
    );
    wire unused = &{1'b0, queue_occupied};
endmodule

module warpmesh_turner (
    clk,
    rst,
    line_valid,
    line_ready,
    transposed,
    row_valid,
    row_ready,
    shifts,
    is_sideways,
    is_draining
);
    input wire clk;
    input wire rst;
    input wire line_valid;
    output reg line_ready;
    input wire transposed;
    output reg row_valid;
    input wire row_ready;
    output reg shifts;
    output wire is_sideways;
    output wire is_draining;
    reg fills;
    reg [7:0] shifted;
    reg in_pass;
    reg filling;
    reg draining;
    reg sideways;
    always @(*) begin
        if (draining) begin
            line_ready = fills && row_ready;
        end
        else begin
            line_ready = fills || row_ready;
        end
    end
    always @(*) begin
        if (draining) begin
            row_valid = (~fills) || line_valid;
        end
        else begin
            row_valid = (~fills) && line_valid;
        end
    end
    always @(*) begin
        if (draining) begin
            shifts = row_ready && ((~fills) || line_valid);
        end
        else begin
            shifts = fills && line_valid;
        end
    end
    assign is_sideways = sideways;
    assign is_draining = draining;
    always @(*) begin
        fills = filling;
        if (~in_pass) begin
            fills = line_valid && transposed;
        end
    end
    always @(posedge clk) begin
        if (shifts) begin
            shifted <= (shifted + 8'd1) & (8'd8 - 8'd1);
        end
        if (rst) begin
            shifted <= 8'd0;
        end
    end
    always @(posedge clk) begin
        if (shifts) begin
            in_pass <= 1'd1;
            if (shifted == (8'd8 - 8'd1)) begin
                in_pass <= 1'd0;
            end
        end
        if (rst) begin
            in_pass <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (shifts) begin
            filling <= fills;
        end
    end
    always @(posedge clk) begin
        if (shifts) begin
            if (shifted == (8'd8 - 8'd1)) begin
                draining <= fills;
            end
        end
        if (rst) begin
            draining <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (shifts) begin
            if (shifted == (8'd8 - 8'd1)) begin
                sideways <= ~sideways;
            end
        end
        if (rst) begin
            sideways <= 1'd0;
        end
    end
endmodule

module warpmesh_transposer (
    clk,
    rst,
    lines_valid,
    lines_ready,
    lines_data,
    rows_valid,
    rows_ready,
    rows_data,
    transposed
);
    input wire clk;
    input wire rst;
    input wire lines_valid;
    output wire lines_ready;
    input wire [255:0] lines_data;
    output wire rows_valid;
    input wire rows_ready;
    output wire [255:0] rows_data;
    input wire transposed;
    wire turner_line_ready;
    wire turner_row_valid;
    wire turner_shifts;
    wire turner_is_sideways;
    wire turner_is_draining;
    reg [255:0] square_0;
    reg [255:0] square_1;
    reg [255:0] square_2;
    reg [255:0] square_3;
    reg [255:0] square_4;
    reg [255:0] square_5;
    reg [255:0] square_6;
    reg [255:0] square_7;
    assign lines_ready = turner_line_ready;
    assign rows_valid = turner_row_valid;
    assign rows_data = turner_is_draining ? (turner_is_sideways ? {square_7[31:0], square_6[31:0], square_5[31:0], square_4[31:0], square_3[31:0], square_2[31:0], square_1[31:0], square_0[31:0]} : square_0) : lines_data;
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_0 <= turner_is_sideways ? {lines_data[31:0], square_0[255:32]} : square_1;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_1 <= turner_is_sideways ? {lines_data[63:32], square_1[255:32]} : square_2;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_2 <= turner_is_sideways ? {lines_data[95:64], square_2[255:32]} : square_3;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_3 <= turner_is_sideways ? {lines_data[127:96], square_3[255:32]} : square_4;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_4 <= turner_is_sideways ? {lines_data[159:128], square_4[255:32]} : square_5;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_5 <= turner_is_sideways ? {lines_data[191:160], square_5[255:32]} : square_6;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_6 <= turner_is_sideways ? {lines_data[223:192], square_6[255:32]} : square_7;
        end
    end
    always @(posedge clk) begin
        if (turner_shifts) begin
            square_7 <= turner_is_sideways ? {lines_data[255:224], square_7[255:32]} : lines_data;
        end
    end
    warpmesh_turner turner (
        .clk(clk),
        .rst(rst),
        .line_valid(lines_valid),
        .line_ready(turner_line_ready),
        .transposed(transposed),
        .row_valid(turner_row_valid),
        .row_ready(rows_ready),
        .shifts(turner_shifts),
        .is_sideways(turner_is_sideways),
        .is_draining(turner_is_draining)
    );
endmodule

module warpmesh_transposing_operand (
    clk,
    rst,
    fetches_valid,
    fetches_ready,
    fetches_data,
    read_valid,
    read_ready,
    read_address,
    read_data,
    rows_valid,
    rows_ready,
    rows_data
);
    input wire clk;
    input wire rst;
    input wire fetches_valid;
    output wire fetches_ready;
    input wire [60:0] fetches_data;
    output wire read_valid;
    input wire read_ready;
    output wire [10:0] read_address;
    input wire [255:0] read_data;
    output wire rows_valid;
    input wire rows_ready;
    output wire [255:0] rows_data;
    wire fetcher_fetches_ready;
    wire fetcher_read_valid;
    wire [19:0] fetcher_read_row;
    wire fetcher_issues;
    wire [7:0] fetcher_columns;
    wire fetcher_transposed;
    wire fetched_pop_valid;
    wire [256:0] fetched_pop_data;
    wire fetched_room;
    wire fetched_idle;
    wire transposer_lines_ready;
    wire transposer_rows_valid;
    wire [255:0] transposer_rows_data;
    reg lands;
    reg [7:0] strobe;
    reg transposed;
    assign fetches_ready = fetcher_fetches_ready;
    assign read_valid = fetcher_read_valid;
    assign read_address = fetcher_read_row[10:0];
    always @(posedge clk) begin
        if (rst) begin
            lands <= 1'd0;
        end
        else begin
            lands <= fetcher_issues;
        end
    end
    always @(posedge clk) strobe <= ~((~8'd0) << fetcher_columns);
    always @(posedge clk) transposed <= fetcher_transposed;
    assign rows_valid = transposer_rows_valid;
    assign rows_data = transposer_rows_data;
    warpmesh_fetcher fetcher (
        .clk(clk),
        .rst(rst),
        .fetches_valid(fetches_valid),
        .fetches_ready(fetcher_fetches_ready),
        .fetches_data(fetches_data),
        .room(fetched_room),
        .read_valid(fetcher_read_valid),
        .read_ready(read_ready),
        .read_row(fetcher_read_row),
        .issues(fetcher_issues),
        .columns(fetcher_columns),
        .transposed(fetcher_transposed)
    );
    warpmesh_operand_landing fetched (
        .clk(clk),
        .rst(rst),
        .book(fetcher_issues),
        .land(lands),
        .word({transposed, {(strobe[7] ? read_data[255:224] : 32'd0), (strobe[6] ? read_data[223:192] : 32'd0), (strobe[5] ? read_data[191:160] : 32'd0), (strobe[4] ? read_data[159:128] : 32'd0), (strobe[3] ? read_data[127:96] : 32'd0), (strobe[2] ? read_data[95:64] : 32'd0), (strobe[1] ? read_data[63:32] : 32'd0), (strobe[0] ? read_data[31:0] : 32'd0)}}),
        .pop_valid(fetched_pop_valid),
        .pop_ready(transposer_lines_ready),
        .pop_data(fetched_pop_data),
        .room(fetched_room),
        .idle(fetched_idle)
    );
    warpmesh_transposer transposer (
        .clk(clk),
        .rst(rst),
        .lines_valid(fetched_pop_valid),
        .lines_ready(transposer_lines_ready),
        .lines_data(fetched_pop_data[255:0]),
        .rows_valid(transposer_rows_valid),
        .rows_ready(rows_ready),
        .rows_data(transposer_rows_data),
        .transposed(fetched_pop_data[256])
    );
    wire unused = &{1'b0, fetcher_read_row[19:11], fetched_idle};
endmodule

module warpmesh_operand (
    clk,
    rst,
    fetches_valid,
    fetches_ready,
    fetches_data,
    read_valid,
    read_ready,
    read_address,
    read_data,
    rows_valid,
    rows_ready,
    rows_data
);
    input wire clk;
    input wire rst;
    input wire fetches_valid;
    output wire fetches_ready;
    input wire [60:0] fetches_data;
    output wire read_valid;
    input wire read_ready;
    output wire [10:0] read_address;
    input wire [255:0] read_data;
    output wire rows_valid;
    input wire rows_ready;
    output wire [255:0] rows_data;
    wire fetcher_fetches_ready;
    wire fetcher_read_valid;
    wire [19:0] fetcher_read_row;
    wire fetcher_issues;
    wire [7:0] fetcher_columns;
    wire fetcher_transposed;
    wire fetched_pop_valid;
    wire [256:0] fetched_pop_data;
    wire fetched_room;
    wire fetched_idle;
    reg lands;
    reg [7:0] strobe;
    reg transposed;
    assign fetches_ready = fetcher_fetches_ready;
    assign read_valid = fetcher_read_valid;
    assign read_address = fetcher_read_row[10:0];
    always @(posedge clk) begin
        if (rst) begin
            lands <= 1'd0;
        end
        else begin
            lands <= fetcher_issues;
        end
    end
    always @(posedge clk) strobe <= ~((~8'd0) << fetcher_columns);
    always @(posedge clk) transposed <= fetcher_transposed;
    assign rows_valid = fetched_pop_valid;
    assign rows_data = fetched_pop_data[255:0];
    warpmesh_fetcher fetcher (
        .clk(clk),
        .rst(rst),
        .fetches_valid(fetches_valid),
        .fetches_ready(fetcher_fetches_ready),
        .fetches_data(fetches_data),
        .room(fetched_room),
        .read_valid(fetcher_read_valid),
        .read_ready(read_ready),
        .read_row(fetcher_read_row),
        .issues(fetcher_issues),
        .columns(fetcher_columns),
        .transposed(fetcher_transposed)
    );
    warpmesh_operand_landing fetched (
        .clk(clk),
        .rst(rst),
        .book(fetcher_issues),
        .land(lands),
        .word({transposed, {(strobe[7] ? read_data[255:224] : 32'd0), (strobe[6] ? read_data[223:192] : 32'd0), (strobe[5] ? read_data[191:160] : 32'd0), (strobe[4] ? read_data[159:128] : 32'd0), (strobe[3] ? read_data[127:96] : 32'd0), (strobe[2] ? read_data[95:64] : 32'd0), (strobe[1] ? read_data[63:32] : 32'd0), (strobe[0] ? read_data[31:0] : 32'd0)}}),
        .pop_valid(fetched_pop_valid),
        .pop_ready(rows_ready),
        .pop_data(fetched_pop_data),
        .room(fetched_room),
        .idle(fetched_idle)
    );
    wire unused = &{1'b0, fetcher_read_row[19:11], fetched_pop_data[256], fetched_idle};
endmodule

module warpmesh_skew_a (
    clk,
    in_0,
    out_0,
    in_1,
    out_1,
    in_2,
    out_2,
    in_3,
    out_3,
    in_4,
    out_4,
    in_5,
    out_5,
    in_6,
    out_6,
    in_7,
    out_7
);
    input wire clk;
    input wire [33:0] in_0;
    output wire [33:0] out_0;
    input wire [33:0] in_1;
    output wire [33:0] out_1;
    input wire [33:0] in_2;
    output wire [33:0] out_2;
    input wire [33:0] in_3;
    output wire [33:0] out_3;
    input wire [33:0] in_4;
    output wire [33:0] out_4;
    input wire [33:0] in_5;
    output wire [33:0] out_5;
    input wire [33:0] in_6;
    output wire [33:0] out_6;
    input wire [33:0] in_7;
    output wire [33:0] out_7;
    reg [33:0] lane_1_1;
    reg [33:0] lane_1_2;
    reg [33:0] lane_1_3;
    reg [33:0] lane_1_4;
    reg [33:0] lane_2_1;
    reg [33:0] lane_2_2;
    reg [33:0] lane_2_3;
    reg [33:0] lane_2_4;
    reg [33:0] lane_2_5;
    reg [33:0] lane_2_6;
    reg [33:0] lane_2_7;
    reg [33:0] lane_2_8;
    reg [33:0] lane_3_1;
    reg [33:0] lane_3_2;
    reg [33:0] lane_3_3;
    reg [33:0] lane_3_4;
    reg [33:0] lane_3_5;
    reg [33:0] lane_3_6;
    reg [33:0] lane_3_7;
    reg [33:0] lane_3_8;
    reg [33:0] lane_3_9;
    reg [33:0] lane_3_10;
    reg [33:0] lane_3_11;
    reg [33:0] lane_3_12;
    reg [33:0] lane_4_1;
    reg [33:0] lane_4_2;
    reg [33:0] lane_4_3;
    reg [33:0] lane_4_4;
    reg [33:0] lane_4_5;
    reg [33:0] lane_4_6;
    reg [33:0] lane_4_7;
    reg [33:0] lane_4_8;
    reg [33:0] lane_4_9;
    reg [33:0] lane_4_10;
    reg [33:0] lane_4_11;
    reg [33:0] lane_4_12;
    reg [33:0] lane_4_13;
    reg [33:0] lane_4_14;
    reg [33:0] lane_4_15;
    reg [33:0] lane_4_16;
    reg [33:0] lane_5_1;
    reg [33:0] lane_5_2;
    reg [33:0] lane_5_3;
    reg [33:0] lane_5_4;
    reg [33:0] lane_5_5;
    reg [33:0] lane_5_6;
    reg [33:0] lane_5_7;
    reg [33:0] lane_5_8;
    reg [33:0] lane_5_9;
    reg [33:0] lane_5_10;
    reg [33:0] lane_5_11;
    reg [33:0] lane_5_12;
    reg [33:0] lane_5_13;
    reg [33:0] lane_5_14;
    reg [33:0] lane_5_15;
    reg [33:0] lane_5_16;
    reg [33:0] lane_5_17;
    reg [33:0] lane_5_18;
    reg [33:0] lane_5_19;
    reg [33:0] lane_5_20;
    reg [33:0] lane_6_1;
    reg [33:0] lane_6_2;
    reg [33:0] lane_6_3;
    reg [33:0] lane_6_4;
    reg [33:0] lane_6_5;
    reg [33:0] lane_6_6;
    reg [33:0] lane_6_7;
    reg [33:0] lane_6_8;
    reg [33:0] lane_6_9;
    reg [33:0] lane_6_10;
    reg [33:0] lane_6_11;
    reg [33:0] lane_6_12;
    reg [33:0] lane_6_13;
    reg [33:0] lane_6_14;
    reg [33:0] lane_6_15;
    reg [33:0] lane_6_16;
    reg [33:0] lane_6_17;
    reg [33:0] lane_6_18;
    reg [33:0] lane_6_19;
    reg [33:0] lane_6_20;
    reg [33:0] lane_6_21;
    reg [33:0] lane_6_22;
    reg [33:0] lane_6_23;
    reg [33:0] lane_6_24;
    reg [33:0] lane_7_1;
    reg [33:0] lane_7_2;
    reg [33:0] lane_7_3;
    reg [33:0] lane_7_4;
    reg [33:0] lane_7_5;
    reg [33:0] lane_7_6;
    reg [33:0] lane_7_7;
    reg [33:0] lane_7_8;
    reg [33:0] lane_7_9;
    reg [33:0] lane_7_10;
    reg [33:0] lane_7_11;
    reg [33:0] lane_7_12;
    reg [33:0] lane_7_13;
    reg [33:0] lane_7_14;
    reg [33:0] lane_7_15;
    reg [33:0] lane_7_16;
    reg [33:0] lane_7_17;
    reg [33:0] lane_7_18;
    reg [33:0] lane_7_19;
    reg [33:0] lane_7_20;
    reg [33:0] lane_7_21;
    reg [33:0] lane_7_22;
    reg [33:0] lane_7_23;
    reg [33:0] lane_7_24;
    reg [33:0] lane_7_25;
    reg [33:0] lane_7_26;
    reg [33:0] lane_7_27;
    reg [33:0] lane_7_28;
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

module warpmesh_skew_weights (
    clk,
    in_0,
    out_0,
    in_1,
    out_1,
    in_2,
    out_2,
    in_3,
    out_3,
    in_4,
    out_4,
    in_5,
    out_5,
    in_6,
    out_6,
    in_7,
    out_7
);
    input wire clk;
    input wire [31:0] in_0;
    output wire [31:0] out_0;
    input wire [31:0] in_1;
    output wire [31:0] out_1;
    input wire [31:0] in_2;
    output wire [31:0] out_2;
    input wire [31:0] in_3;
    output wire [31:0] out_3;
    input wire [31:0] in_4;
    output wire [31:0] out_4;
    input wire [31:0] in_5;
    output wire [31:0] out_5;
    input wire [31:0] in_6;
    output wire [31:0] out_6;
    input wire [31:0] in_7;
    output wire [31:0] out_7;
    reg [31:0] lane_1_1;
    reg [31:0] lane_2_1;
    reg [31:0] lane_2_2;
    reg [31:0] lane_3_1;
    reg [31:0] lane_3_2;
    reg [31:0] lane_3_3;
    reg [31:0] lane_4_1;
    reg [31:0] lane_4_2;
    reg [31:0] lane_4_3;
    reg [31:0] lane_4_4;
    reg [31:0] lane_5_1;
    reg [31:0] lane_5_2;
    reg [31:0] lane_5_3;
    reg [31:0] lane_5_4;
    reg [31:0] lane_5_5;
    reg [31:0] lane_6_1;
    reg [31:0] lane_6_2;
    reg [31:0] lane_6_3;
    reg [31:0] lane_6_4;
    reg [31:0] lane_6_5;
    reg [31:0] lane_6_6;
    reg [31:0] lane_7_1;
    reg [31:0] lane_7_2;
    reg [31:0] lane_7_3;
    reg [31:0] lane_7_4;
    reg [31:0] lane_7_5;
    reg [31:0] lane_7_6;
    reg [31:0] lane_7_7;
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

module warpmesh_skew_bias (
    clk,
    in_0,
    out_0,
    in_1,
    out_1,
    in_2,
    out_2,
    in_3,
    out_3,
    in_4,
    out_4,
    in_5,
    out_5,
    in_6,
    out_6,
    in_7,
    out_7
);
    input wire clk;
    input wire [31:0] in_0;
    output wire [31:0] out_0;
    input wire [31:0] in_1;
    output wire [31:0] out_1;
    input wire [31:0] in_2;
    output wire [31:0] out_2;
    input wire [31:0] in_3;
    output wire [31:0] out_3;
    input wire [31:0] in_4;
    output wire [31:0] out_4;
    input wire [31:0] in_5;
    output wire [31:0] out_5;
    input wire [31:0] in_6;
    output wire [31:0] out_6;
    input wire [31:0] in_7;
    output wire [31:0] out_7;
    reg [31:0] lane_0_1;
    reg [31:0] lane_1_1;
    reg [31:0] lane_1_2;
    reg [31:0] lane_2_1;
    reg [31:0] lane_2_2;
    reg [31:0] lane_2_3;
    reg [31:0] lane_3_1;
    reg [31:0] lane_3_2;
    reg [31:0] lane_3_3;
    reg [31:0] lane_3_4;
    reg [31:0] lane_4_1;
    reg [31:0] lane_4_2;
    reg [31:0] lane_4_3;
    reg [31:0] lane_4_4;
    reg [31:0] lane_4_5;
    reg [31:0] lane_5_1;
    reg [31:0] lane_5_2;
    reg [31:0] lane_5_3;
    reg [31:0] lane_5_4;
    reg [31:0] lane_5_5;
    reg [31:0] lane_5_6;
    reg [31:0] lane_6_1;
    reg [31:0] lane_6_2;
    reg [31:0] lane_6_3;
    reg [31:0] lane_6_4;
    reg [31:0] lane_6_5;
    reg [31:0] lane_6_6;
    reg [31:0] lane_6_7;
    reg [31:0] lane_7_1;
    reg [31:0] lane_7_2;
    reg [31:0] lane_7_3;
    reg [31:0] lane_7_4;
    reg [31:0] lane_7_5;
    reg [31:0] lane_7_6;
    reg [31:0] lane_7_7;
    reg [31:0] lane_7_8;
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

module warpmesh_pe (
    clk,
    a_in,
    a_out,
    swap_in,
    swap_out,
    capture_in,
    capture_out,
    weight_in,
    weight_out,
    sum_in,
    sum_out
);
    input wire clk;
    input wire [31:0] a_in;
    output wire [31:0] a_out;
    input wire swap_in;
    output wire swap_out;
    input wire capture_in;
    output wire capture_out;
    input wire [31:0] weight_in;
    output wire [31:0] weight_out;
    input wire [31:0] sum_in;
    output wire [31:0] sum_out;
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
    wire [50:0] sum_trailing;
    wire [50:0] sum_aligned_significand;
    wire sum_aligned_sign;
    wire [1:0] sum_aligned_special;
    wire [8:0] sum_aligned_exponent;
    wire [50:0] sum_aligned_trailing;
    wire sum_aligned_subtracts;
    wire sum_is_negative;
    wire [51:0] sum_done_significand;
    wire sum_done_sign;
    wire [1:0] sum_done_special;
    wire [8:0] sum_done_exponent;
    wire [8:0] result_rebiased;
    wire [1:0] result_zeros_by_16;
    wire [51:0] result_skip_by_16;
    wire [1:0] result_zeros_by_4;
    wire [15:0] result_skip_by_4;
    wire [1:0] result_zeros_by_1;
    wire [5:0] result_zeros;
    wire [8:0] result_room;
    wire [5:0] result_distance;
    wire [51:0] result_shifted;
    wire [25:0] result_normalised_significand;
    wire result_normalised_sign;
    wire [1:0] result_normalised_special;
    wire [8:0] result_normalised_exponent;
    wire [25:0] result_unrounded;
    wire result_overflows;
    wire [31:0] result_packed;
    reg [31:0] a;
    reg swap;
    reg capture;
    reg [31:0] passing_1;
    reg [31:0] passing_2;
    reg [31:0] passing_3;
    reg [31:0] passing_4;
    reg [31:0] shadow;
    reg [31:0] weight;
    reg [47:0] sum_ordered_significand;
    reg sum_ordered_sign;
    reg [1:0] sum_ordered_special;
    reg [8:0] sum_ordered_exponent;
    reg [23:0] sum_ordered_addend;
    reg sum_ordered_addend_trails;
    reg [5:0] sum_ordered_distance;
    reg sum_ordered_subtracts;
    reg [51:0] sum_added_significand;
    reg sum_added_sign;
    reg [1:0] sum_added_special;
    reg [8:0] sum_added_exponent;
    reg sum_added_subtracts;
    reg [51:0] result_counted_significand;
    reg result_counted_sign;
    reg [1:0] result_counted_special;
    reg [8:0] result_counted_exponent;
    reg [5:0] result_counted_zeros;
    reg [31:0] sum_out_1;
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
    assign a_special = (&a[30:23]) ? {(|a[22:0]), 1'd1} : 2'd0;
    assign a_exponent = a[30:23] | {7'd0, (~a_is_normal)};
    assign a_significand = {a_is_normal, a[22:0]};
    assign weight_is_normal = |weight[30:23];
    assign weight_special = (&weight[30:23]) ? {(|weight[22:0]), 1'd1} : 2'd0;
    assign weight_exponent = weight[30:23] | {7'd0, (~weight_is_normal)};
    assign weight_significand = {weight_is_normal, weight[22:0]};
    assign addend_is_normal = |sum_in[30:23];
    assign addend_special = (&sum_in[30:23]) ? {(|sum_in[22:0]), 1'd1} : 2'd0;
    assign addend_exponent = sum_in[30:23] | {7'd0, (~addend_is_normal)};
    assign addend_significand = {addend_is_normal, sum_in[22:0]};
    assign product_sign = a[31] ^ weight[31];
    assign product_special = (a_special[0] | weight_special[0]) ? {(((a_special[1] | weight_special[1]) | (a_special[0] & (weight[30:0] == 31'd0))) | (weight_special[0] & (a[30:0] == 31'd0))), 1'd1} : 2'd0;
    assign product_exponent = {1'd0, a_exponent} + {1'd0, weight_exponent};
    assign product_significand = {24'd0, a_significand} * {24'd0, weight_significand};
    assign sum_rebiased = {1'd0, product_exponent} - 10'd126;
    assign sum_lead = sum_rebiased - {2'd0, addend_exponent};
    assign sum_distance = (sum_lead ^ {10{sum_lead[9]}}) + {9'd0, sum_lead[9]};
    assign sum_addend_trails = product_special[0] | (~((addend_special[0] | ((a[30:0] == 31'd0) | (weight[30:0] == 31'd0))) | sum_lead[9]));
    assign sum_signs_differ = product_sign ^ sum_in[31];
    assign sum_special = (product_special[0] | addend_special[0]) ? {((product_special[1] | addend_special[1]) | ((product_special[0] & addend_special[0]) & sum_signs_differ)), 1'd1} : 2'd0;
    always @(posedge clk) sum_ordered_significand <= product_significand;
    always @(posedge clk) sum_ordered_sign <= sum_in[31] ^ (sum_addend_trails & sum_signs_differ);
    always @(posedge clk) sum_ordered_special <= sum_special;
    always @(posedge clk) sum_ordered_exponent <= {1'd0, addend_exponent} ^ ({9{sum_addend_trails}} & (sum_rebiased[8:0] ^ {1'd0, addend_exponent}));
    always @(posedge clk) sum_ordered_addend <= addend_significand;
    always @(posedge clk) sum_ordered_addend_trails <= sum_addend_trails;
    always @(posedge clk) sum_ordered_distance <= sum_distance[5:0] | {6{(|sum_distance[9:6])}};
    always @(posedge clk) sum_ordered_subtracts <= sum_signs_differ & (~sum_special[0]);
    assign sum_trailing = {sum_ordered_significand, 3'd0} ^ ({51{sum_ordered_addend_trails}} & ({sum_ordered_addend, 27'd0} ^ {sum_ordered_significand, 3'd0}));
    assign sum_aligned_significand = {sum_ordered_addend, 27'd0} ^ ({51{sum_ordered_addend_trails}} & ({sum_ordered_significand, 3'd0} ^ {sum_ordered_addend, 27'd0}));
    assign sum_aligned_sign = sum_ordered_sign;
    assign sum_aligned_special = sum_ordered_special;
    assign sum_aligned_exponent = sum_ordered_exponent;
    assign sum_aligned_trailing = (sum_trailing >> sum_ordered_distance) | {50'd0, (|(sum_trailing & (~((~51'd0) << sum_ordered_distance))))};
    assign sum_aligned_subtracts = sum_ordered_subtracts;
    always @(posedge clk) sum_added_significand <= {1'd0, sum_aligned_significand} + (({1'd0, sum_aligned_trailing} ^ {52{sum_aligned_subtracts}}) + {51'd0, sum_aligned_subtracts});
    always @(posedge clk) sum_added_sign <= sum_aligned_sign;
    always @(posedge clk) sum_added_special <= sum_aligned_special;
    always @(posedge clk) sum_added_exponent <= sum_aligned_exponent;
    always @(posedge clk) sum_added_subtracts <= sum_aligned_subtracts;
    assign sum_is_negative = sum_added_subtracts & sum_added_significand[51];
    assign sum_done_significand = (sum_added_significand ^ {52{sum_is_negative}}) + {51'd0, sum_is_negative};
    assign sum_done_sign = (sum_added_sign ^ sum_is_negative) & (~(sum_added_subtracts & (sum_added_significand == 52'd0)));
    assign sum_done_special = sum_added_special;
    assign sum_done_exponent = sum_added_exponent;
    assign result_rebiased = sum_done_exponent + 9'd1;
    assign result_zeros_by_16 = {(sum_done_significand[51:20] == 32'd0), (((sum_done_significand[51:36] == 16'd0) ^ (sum_done_significand[51:20] == 32'd0)) ^ (sum_done_significand[51:4] == 48'd0))};
    assign result_skip_by_16 = sum_done_significand << {result_zeros_by_16, 4'd0};
    assign result_zeros_by_4 = {(result_skip_by_16[51:44] == 8'd0), (((result_skip_by_16[51:48] == 4'd0) ^ (result_skip_by_16[51:44] == 8'd0)) ^ (result_skip_by_16[51:40] == 12'd0))};
    assign result_skip_by_4 = result_skip_by_16[51:36] << {result_zeros_by_4, 2'd0};
    assign result_zeros_by_1 = {(result_skip_by_4[15:14] == 2'd0), (((result_skip_by_4[15] == 1'd0) ^ (result_skip_by_4[15:14] == 2'd0)) ^ (result_skip_by_4[15:13] == 3'd0))};
    assign result_zeros = {result_zeros_by_16, result_zeros_by_4, result_zeros_by_1};
    always @(posedge clk) result_counted_significand <= sum_done_significand;
    always @(posedge clk) result_counted_sign <= sum_done_sign;
    always @(posedge clk) result_counted_special <= sum_done_special;
    always @(posedge clk) result_counted_exponent <= result_rebiased;
    always @(posedge clk) result_counted_zeros <= result_zeros;
    assign result_room = result_counted_exponent - 9'd1;
    assign result_distance = (result_room < {3'd0, result_counted_zeros}) ? result_room[5:0] : result_counted_zeros;
    assign result_shifted = result_counted_significand << result_distance;
    assign result_normalised_significand = {result_shifted[51:27], (|result_shifted[26:0])};
    assign result_normalised_sign = result_counted_sign;
    assign result_normalised_special = result_counted_special;
    assign result_normalised_exponent = result_counted_exponent - {3'd0, result_distance};
    assign result_unrounded = result_normalised_significand;
    assign result_overflows = result_normalised_significand[25] & (9'd254 < result_normalised_exponent);
    assign result_packed = {(result_normalised_sign & (~result_normalised_special[1])), ((result_normalised_special[0] | result_overflows) ? {(~8'd0), result_normalised_special[1], 22'd0} : ({({8{result_normalised_significand[25]}} & result_normalised_exponent[7:0]), result_unrounded[24:2]} + {30'd0, (result_unrounded[1] & (result_unrounded[2] | result_unrounded[0]))}))};
    always @(posedge clk) sum_out_1 <= result_packed;
    assign sum_out = sum_out_1;
    wire unused = &{1'b0, result_skip_by_16[35:0], result_skip_by_4[12:0], result_unrounded[25]};
endmodule

module warpmesh_deskew (
    clk,
    in_0,
    out_0,
    in_1,
    out_1,
    in_2,
    out_2,
    in_3,
    out_3,
    in_4,
    out_4,
    in_5,
    out_5,
    in_6,
    out_6,
    in_7,
    out_7
);
    input wire clk;
    input wire [31:0] in_0;
    output wire [31:0] out_0;
    input wire [31:0] in_1;
    output wire [31:0] out_1;
    input wire [31:0] in_2;
    output wire [31:0] out_2;
    input wire [31:0] in_3;
    output wire [31:0] out_3;
    input wire [31:0] in_4;
    output wire [31:0] out_4;
    input wire [31:0] in_5;
    output wire [31:0] out_5;
    input wire [31:0] in_6;
    output wire [31:0] out_6;
    input wire [31:0] in_7;
    output wire [31:0] out_7;
    reg [31:0] lane_0_1;
    reg [31:0] lane_0_2;
    reg [31:0] lane_0_3;
    reg [31:0] lane_0_4;
    reg [31:0] lane_0_5;
    reg [31:0] lane_0_6;
    reg [31:0] lane_0_7;
    reg [31:0] lane_1_1;
    reg [31:0] lane_1_2;
    reg [31:0] lane_1_3;
    reg [31:0] lane_1_4;
    reg [31:0] lane_1_5;
    reg [31:0] lane_1_6;
    reg [31:0] lane_2_1;
    reg [31:0] lane_2_2;
    reg [31:0] lane_2_3;
    reg [31:0] lane_2_4;
    reg [31:0] lane_2_5;
    reg [31:0] lane_3_1;
    reg [31:0] lane_3_2;
    reg [31:0] lane_3_3;
    reg [31:0] lane_3_4;
    reg [31:0] lane_4_1;
    reg [31:0] lane_4_2;
    reg [31:0] lane_4_3;
    reg [31:0] lane_5_1;
    reg [31:0] lane_5_2;
    reg [31:0] lane_6_1;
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

module warpmesh_mesh (
    clk,
    a,
    bias,
    swap,
    weights,
    capture,
    y
);
    input wire clk;
    input wire [255:0] a;
    input wire [255:0] bias;
    input wire swap;
    input wire [255:0] weights;
    input wire [7:0] capture;
    output wire [255:0] y;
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
    assign y = {deskew_out_7, deskew_out_6, deskew_out_5, deskew_out_4, deskew_out_3, deskew_out_2, deskew_out_1, deskew_out_0};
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
    wire unused = &{1'b0, pe_0_7_a_out, pe_0_7_swap_out, pe_0_7_capture_out, pe_1_7_a_out, pe_1_7_swap_out, pe_1_7_capture_out, pe_2_7_a_out, pe_2_7_swap_out, pe_2_7_capture_out, pe_3_7_a_out, pe_3_7_swap_out, pe_3_7_capture_out, pe_4_7_a_out, pe_4_7_swap_out, pe_4_7_capture_out, pe_5_7_a_out, pe_5_7_swap_out, pe_5_7_capture_out, pe_6_7_a_out, pe_6_7_swap_out, pe_6_7_capture_out, pe_7_0_weight_out, pe_7_1_weight_out, pe_7_2_weight_out, pe_7_3_weight_out, pe_7_4_weight_out, pe_7_5_weight_out, pe_7_6_weight_out, pe_7_7_a_out, pe_7_7_swap_out, pe_7_7_capture_out, pe_7_7_weight_out};
endmodule

module warpmesh_narrow_lane (
    x,
    relu,
    y
);
    input wire [31:0] x;
    input wire relu;
    output wire [31:0] y;
    assign y = {32{(~(relu & (x[31] & (|x[30:0]))))}} & x;
endmodule

module warpmesh_narrow (
    x,
    relu,
    y
);
    input wire [255:0] x;
    input wire relu;
    output wire [255:0] y;
    wire [31:0] lane_0_y;
    wire [31:0] lane_1_y;
    wire [31:0] lane_2_y;
    wire [31:0] lane_3_y;
    wire [31:0] lane_4_y;
    wire [31:0] lane_5_y;
    wire [31:0] lane_6_y;
    wire [31:0] lane_7_y;
    assign y = {lane_7_y, lane_6_y, lane_5_y, lane_4_y, lane_3_y, lane_2_y, lane_1_y, lane_0_y};
    warpmesh_narrow_lane lane_0 (
        .x(x[31:0]),
        .relu(relu),
        .y(lane_0_y)
    );
    warpmesh_narrow_lane lane_1 (
        .x(x[63:32]),
        .relu(relu),
        .y(lane_1_y)
    );
    warpmesh_narrow_lane lane_2 (
        .x(x[95:64]),
        .relu(relu),
        .y(lane_2_y)
    );
    warpmesh_narrow_lane lane_3 (
        .x(x[127:96]),
        .relu(relu),
        .y(lane_3_y)
    );
    warpmesh_narrow_lane lane_4 (
        .x(x[159:128]),
        .relu(relu),
        .y(lane_4_y)
    );
    warpmesh_narrow_lane lane_5 (
        .x(x[191:160]),
        .relu(relu),
        .y(lane_5_y)
    );
    warpmesh_narrow_lane lane_6 (
        .x(x[223:192]),
        .relu(relu),
        .y(lane_6_y)
    );
    warpmesh_narrow_lane lane_7 (
        .x(x[255:224]),
        .relu(relu),
        .y(lane_7_y)
    );
endmodule

module warpmesh_execute (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    feeds,
    is_due,
    read_a_valid,
    read_a_ready,
    read_a_address,
    read_a_data,
    read_b_valid,
    read_b_ready,
    read_b_address,
    read_b_data,
    read_d_valid,
    read_d_ready,
    read_d_address,
    read_d_data,
    accumulator_valid,
    accumulator_ready,
    accumulator_address,
    accumulator_strobe,
    accumulator_data,
    adds,
    scratchpad_valid,
    scratchpad_ready,
    scratchpad_address,
    scratchpad_strobe,
    scratchpad_data,
    done
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [238:0] jobs_data;
    output wire feeds;
    output wire is_due;
    output wire read_a_valid;
    input wire read_a_ready;
    output wire [10:0] read_a_address;
    input wire [255:0] read_a_data;
    output wire read_b_valid;
    input wire read_b_ready;
    output wire [10:0] read_b_address;
    input wire [255:0] read_b_data;
    output wire read_d_valid;
    input wire read_d_ready;
    output wire [10:0] read_d_address;
    input wire [255:0] read_d_data;
    output wire accumulator_valid;
    input wire accumulator_ready;
    output wire [8:0] accumulator_address;
    output wire [7:0] accumulator_strobe;
    output wire [255:0] accumulator_data;
    output wire adds;
    output wire scratchpad_valid;
    input wire scratchpad_ready;
    output wire [10:0] scratchpad_address;
    output wire [7:0] scratchpad_strobe;
    output wire [255:0] scratchpad_data;
    output wire done;
    wire walker_jobs_ready;
    wire walker_a_valid;
    wire [60:0] walker_a_data;
    wire walker_b_valid;
    wire [60:0] walker_b_data;
    wire walker_d_valid;
    wire [60:0] walker_d_data;
    wire walker_passes_valid;
    wire [72:0] walker_passes_data;
    wire feeder_passes_ready;
    wire feeder_a_ready;
    wire feeder_b_ready;
    wire feeder_d_ready;
    wire feeder_feeds;
    wire feeder_is_due;
    wire [46:0] feeder_outcome;
    wire feeder_has_bias;
    wire feeder_continues;
    wire feeder_swap;
    wire [31:0] feeder_capture;
    wire feeder_operands_read;
    wire passes_push_ready;
    wire passes_pop_valid;
    wire [72:0] passes_pop_data;
    wire passes_occupied;
    wire a_fetches_push_ready;
    wire a_fetches_pop_valid;
    wire [60:0] a_fetches_pop_data;
    wire a_fetches_occupied;
    wire a_fetches_ready;
    wire a_read_valid;
    wire [10:0] a_read_address;
    wire a_rows_valid;
    wire [255:0] a_rows_data;
    wire b_fetches_push_ready;
    wire b_fetches_pop_valid;
    wire [60:0] b_fetches_pop_data;
    wire b_fetches_occupied;
    wire b_fetches_ready;
    wire b_read_valid;
    wire [10:0] b_read_address;
    wire b_rows_valid;
    wire [255:0] b_rows_data;
    wire d_fetches_push_ready;
    wire d_fetches_pop_valid;
    wire [60:0] d_fetches_pop_data;
    wire d_fetches_occupied;
    wire d_fetches_ready;
    wire d_read_valid;
    wire [10:0] d_read_address;
    wire d_rows_valid;
    wire [255:0] d_rows_data;
    wire [255:0] widen_y;
    wire [255:0] mesh_y;
    wire keeps_sums;
    wire [255:0] narrow_y;
    reg [255:0] next_a;
    reg [255:0] next_bias;
    reg [255:0] next_weights;
    reg next_swap;
    reg [7:0] next_capture;
    reg [40:0] in_mesh_valids;
    reg [5:0] in_mesh_tail;
    reg [5:0] in_mesh_head;
    reg [46:0] in_mesh;
    reg done_1;
    reg done_2;
    reg done_3;
    reg done_4;
    reg done_5;
    reg done_6;
    reg [46:0] in_mesh_tags [0:63];
    always @(posedge clk) begin
        if (feeder_feeds) begin
            in_mesh_tags[in_mesh_tail] <= feeder_outcome;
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
        end
        else begin
            next_swap <= feeder_swap;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            next_capture <= 8'd0;
        end
        else begin
            next_capture <= feeder_capture[7:0];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            in_mesh_valids <= 41'd0;
        end
        else begin
            in_mesh_valids <= {in_mesh_valids[39:0], feeder_feeds};
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            in_mesh_tail <= 6'd0;
        end
        else if (feeder_feeds) begin
            in_mesh_tail <= in_mesh_tail + 6'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            in_mesh_head <= 6'd0;
        end
        else if (in_mesh_valids[39]) begin
            in_mesh_head <= in_mesh_head + 6'd1;
        end
    end
    always @(posedge clk) begin
        if (in_mesh_valids[39]) begin
            in_mesh <= in_mesh_tags[in_mesh_head];
        end
    end
    assign keeps_sums = in_mesh_valids[40] & in_mesh[45];
    assign accumulator_valid = in_mesh_valids[40] & in_mesh[42];
    assign accumulator_address = in_mesh[8:0];
    assign accumulator_strobe = ~((~8'd0) << in_mesh[27:20]);
    assign accumulator_data = mesh_y;
    assign adds = in_mesh[41];
    assign scratchpad_valid = in_mesh_valids[40] & in_mesh[43];
    assign scratchpad_address = in_mesh[10:0];
    assign scratchpad_strobe = ~((~8'd0) << in_mesh[27:20]);
    assign scratchpad_data = narrow_y;
    always @(posedge clk) begin
        if (rst) begin
            done_1 <= 1'd0;
        end
        else begin
            done_1 <= in_mesh_valids[40] & in_mesh[46];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_2 <= 1'd0;
        end
        else begin
            done_2 <= done_1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_3 <= 1'd0;
        end
        else begin
            done_3 <= done_2;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_4 <= 1'd0;
        end
        else begin
            done_4 <= done_3;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_5 <= 1'd0;
        end
        else begin
            done_5 <= done_4;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            done_6 <= 1'd0;
        end
        else begin
            done_6 <= done_5;
        end
    end
    assign done = done_6;
    warpmesh_block_walker walker (
        .clk(clk),
        .rst(rst),
        .jobs_valid(jobs_valid),
        .jobs_ready(walker_jobs_ready),
        .jobs_data(jobs_data),
        .a_valid(walker_a_valid),
        .a_ready(a_fetches_push_ready),
        .a_data(walker_a_data),
        .b_valid(walker_b_valid),
        .b_ready(b_fetches_push_ready),
        .b_data(walker_b_data),
        .d_valid(walker_d_valid),
        .d_ready(d_fetches_push_ready),
        .d_data(walker_d_data),
        .passes_valid(walker_passes_valid),
        .passes_ready(passes_push_ready),
        .passes_data(walker_passes_data),
        .operands_read(feeder_operands_read)
    );
    warpmesh_feeder feeder (
        .clk(clk),
        .rst(rst),
        .passes_valid(passes_pop_valid),
        .passes_ready(feeder_passes_ready),
        .passes_data(passes_pop_data),
        .a_valid(a_rows_valid),
        .a_ready(feeder_a_ready),
        .b_valid(b_rows_valid),
        .b_ready(feeder_b_ready),
        .d_valid(d_rows_valid),
        .d_ready(feeder_d_ready),
        .feeds(feeder_feeds),
        .is_due(feeder_is_due),
        .outcome(feeder_outcome),
        .has_bias(feeder_has_bias),
        .continues(feeder_continues),
        .swap(feeder_swap),
        .capture(feeder_capture),
        .sums_landed(keeps_sums),
        .operands_read(feeder_operands_read)
    );
    warpmesh_passes passes (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_passes_valid),
        .push_ready(passes_push_ready),
        .push_data(walker_passes_data),
        .pop_valid(passes_pop_valid),
        .pop_ready(feeder_passes_ready),
        .pop_data(passes_pop_data),
        .occupied(passes_occupied)
    );
    warpmesh_fetches a_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_a_valid),
        .push_ready(a_fetches_push_ready),
        .push_data(walker_a_data),
        .pop_valid(a_fetches_pop_valid),
        .pop_ready(a_fetches_ready),
        .pop_data(a_fetches_pop_data),
        .occupied(a_fetches_occupied)
    );
    warpmesh_transposing_operand a (
        .clk(clk),
        .rst(rst),
        .fetches_valid(a_fetches_pop_valid),
        .fetches_ready(a_fetches_ready),
        .fetches_data(a_fetches_pop_data),
        .read_valid(a_read_valid),
        .read_ready(read_a_ready),
        .read_address(a_read_address),
        .read_data(read_a_data),
        .rows_valid(a_rows_valid),
        .rows_ready(feeder_a_ready),
        .rows_data(a_rows_data)
    );
    warpmesh_fetches b_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_b_valid),
        .push_ready(b_fetches_push_ready),
        .push_data(walker_b_data),
        .pop_valid(b_fetches_pop_valid),
        .pop_ready(b_fetches_ready),
        .pop_data(b_fetches_pop_data),
        .occupied(b_fetches_occupied)
    );
    warpmesh_transposing_operand b (
        .clk(clk),
        .rst(rst),
        .fetches_valid(b_fetches_pop_valid),
        .fetches_ready(b_fetches_ready),
        .fetches_data(b_fetches_pop_data),
        .read_valid(b_read_valid),
        .read_ready(read_b_ready),
        .read_address(b_read_address),
        .read_data(read_b_data),
        .rows_valid(b_rows_valid),
        .rows_ready(feeder_b_ready),
        .rows_data(b_rows_data)
    );
    warpmesh_fetches d_fetches (
        .clk(clk),
        .rst(rst),
        .push_valid(walker_d_valid),
        .push_ready(d_fetches_push_ready),
        .push_data(walker_d_data),
        .pop_valid(d_fetches_pop_valid),
        .pop_ready(d_fetches_ready),
        .pop_data(d_fetches_pop_data),
        .occupied(d_fetches_occupied)
    );
    warpmesh_operand d (
        .clk(clk),
        .rst(rst),
        .fetches_valid(d_fetches_pop_valid),
        .fetches_ready(d_fetches_ready),
        .fetches_data(d_fetches_pop_data),
        .read_valid(d_read_valid),
        .read_ready(read_d_ready),
        .read_address(d_read_address),
        .read_data(read_d_data),
        .rows_valid(d_rows_valid),
        .rows_ready(feeder_d_ready),
        .rows_data(d_rows_data)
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
        .relu(in_mesh[44]),
        .y(narrow_y)
    );
    wire unused = &{1'b0, feeder_continues, feeder_capture[31:8], passes_occupied, a_fetches_occupied, b_fetches_occupied, d_fetches_occupied, in_mesh[19:11], in_mesh[40:28], accumulator_ready, scratchpad_ready};
endmodule

module warpmesh_transfer_queue_2 (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [246:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [246:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [1:0] tail;
    reg [1:0] head;
    reg has_words;
    reg showing;
    reg [246:0] words [0:3];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 2'd1) == head);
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
            tail <= 2'd0;
        end
        else if (pushes) begin
            tail <= tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end
        else if (fetches) begin
            head <= head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 2'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_burst_queue (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [56:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [56:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [1:0] tail;
    reg [1:0] head;
    reg has_words;
    reg showing;
    reg [56:0] words [0:3];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 2'd1) == head);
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
            tail <= 2'd0;
        end
        else if (pushes) begin
            tail <= tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 2'd0;
        end
        else if (fetches) begin
            head <= head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 2'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_burst_queue_2 (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [56:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [56:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg [7:0] tail;
    reg [7:0] head;
    reg has_words;
    reg showing;
    reg [56:0] words [0:255];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 8'd1) == head);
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
            tail <= 8'd0;
        end
        else if (pushes) begin
            tail <= tail + 8'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 8'd0;
        end
        else if (fetches) begin
            head <= head + 8'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 8'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_tap_queue (
    clk,
    rst,
    push_valid,
    push_ready,
    push_data,
    pop_valid,
    pop_ready,
    pop_data,
    occupied
);
    input wire clk;
    input wire rst;
    input wire push_valid;
    output wire push_ready;
    input wire [149:0] push_data;
    output wire pop_valid;
    input wire pop_ready;
    output reg [149:0] pop_data;
    output wire occupied;
    wire pushes;
    wire advances;
    wire fetches;
    reg is_full;
    reg tail;
    reg head;
    reg has_words;
    reg showing;
    reg [149:0] words [0:1];
    always @(posedge clk) begin
        if (pushes) begin
            words[tail] <= push_data;
        end
    end
    assign push_ready = ~is_full;
    always @(posedge clk) begin
        if (rst) begin
            is_full <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            is_full <= pushes & ((tail + 1'd1) == head);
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
            tail <= 1'd0;
        end
        else if (pushes) begin
            tail <= tail + 1'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            head <= 1'd0;
        end
        else if (fetches) begin
            head <= head + 1'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            has_words <= 1'd0;
        end
        else if (pushes ^ fetches) begin
            has_words <= pushes | (~((head + 1'd1) == tail));
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            showing <= 1'd0;
        end
        else if (advances) begin
            showing <= has_words;
        end
    end
    assign advances = (~showing) | pop_ready;
    assign fetches = advances & has_words;
    assign occupied = showing | has_words;
endmodule

module warpmesh_readout_lane (
    clk,
    enable,
    x,
    relu,
    scale,
    y
);
    input wire clk;
    input wire enable;
    input wire [31:0] x;
    input wire relu;
    input wire [31:0] scale;
    output wire [31:0] y;
    reg [47:0] product_done_significand;
    reg product_done_sign;
    reg [1:0] product_done_special;
    reg [8:0] product_done_exponent;
    reg [47:0] scaled_counted_significand;
    reg scaled_counted_sign;
    reg [1:0] scaled_counted_special;
    reg [8:0] scaled_counted_exponent;
    reg [4:0] scaled_counted_deficit;
    reg [4:0] scaled_counted_zeros;
    reg [25:0] scaled_normalised_significand;
    reg scaled_normalised_sign;
    reg [1:0] scaled_normalised_special;
    reg [8:0] scaled_normalised_exponent;
    reg [4:0] scaled_normalised_deficit;
    reg [31:0] y_1;
    always @(posedge clk) begin : step
        reg [31:0] rectified;
        reg [31:0] rectified_value;
        reg x_is_normal;
        reg [1:0] x_special;
        reg [7:0] x_exponent;
        reg [23:0] x_significand;
        reg scale_is_normal;
        reg [1:0] scale_special;
        reg [7:0] scale_exponent;
        reg [23:0] scale_significand;
        reg product_sign;
        reg [1:0] product_special;
        reg [8:0] product_exponent;
        reg [47:0] product_significand;
        reg [8:0] scaled_rebiased;
        reg [9:0] scaled_shortfall;
        reg [8:0] scaled_raised;
        reg [4:0] scaled_deficit;
        reg scaled_zeros_by_16;
        reg [47:0] scaled_skip_by_16;
        reg [1:0] scaled_zeros_by_4;
        reg [15:0] scaled_skip_by_4;
        reg [1:0] scaled_zeros_by_1;
        reg [4:0] scaled_zeros;
        reg [8:0] scaled_room;
        reg [4:0] scaled_distance;
        reg [47:0] scaled_shifted;
        reg [25:0] scaled_kept;
        reg [25:0] scaled_denormalised_significand;
        reg scaled_denormalised_sign;
        reg [1:0] scaled_denormalised_special;
        reg [8:0] scaled_denormalised_exponent;
        reg [25:0] scaled_unrounded;
        reg scaled_overflows;
        reg [31:0] scaled_packed;
        reg unused;
        if (enable) begin
            rectified = {32{(~(relu & (x[31] & (|x[30:0]))))}} & x;
            rectified_value = rectified;
            x_is_normal = |rectified_value[30:23];
            x_special = (&rectified_value[30:23]) ? {(|rectified_value[22:0]), 1'd1} : 2'd0;
            x_exponent = rectified_value[30:23] | {7'd0, (~x_is_normal)};
            x_significand = {x_is_normal, rectified_value[22:0]};
            scale_is_normal = |scale[30:23];
            scale_special = (&scale[30:23]) ? {(|scale[22:0]), 1'd1} : 2'd0;
            scale_exponent = scale[30:23] | {7'd0, (~scale_is_normal)};
            scale_significand = {scale_is_normal, scale[22:0]};
            product_sign = rectified_value[31] ^ scale[31];
            product_special = (x_special[0] | scale_special[0]) ? {(((x_special[1] | scale_special[1]) | (x_special[0] & (scale[30:0] == 31'd0))) | (scale_special[0] & (rectified_value[30:0] == 31'd0))), 1'd1} : 2'd0;
            product_exponent = {1'd0, x_exponent} + {1'd0, scale_exponent};
            product_significand = {24'd0, x_significand} * {24'd0, scale_significand};
            scaled_rebiased = product_done_exponent - 9'd126;
            scaled_shortfall = -({1'd0, product_done_exponent} - 10'd127);
            scaled_raised = scaled_shortfall[9] ? scaled_rebiased : 9'd1;
            scaled_deficit = {5{(~scaled_shortfall[9])}} & (scaled_shortfall[4:0] | {5{(|scaled_shortfall[8:5])}});
            scaled_zeros_by_16 = product_done_significand[47:32] == 16'd0;
            scaled_skip_by_16 = product_done_significand << {scaled_zeros_by_16, 4'd0};
            scaled_zeros_by_4 = {(scaled_skip_by_16[47:40] == 8'd0), (((scaled_skip_by_16[47:44] == 4'd0) ^ (scaled_skip_by_16[47:40] == 8'd0)) ^ (scaled_skip_by_16[47:36] == 12'd0))};
            scaled_skip_by_4 = scaled_skip_by_16[47:32] << {scaled_zeros_by_4, 2'd0};
            scaled_zeros_by_1 = {(scaled_skip_by_4[15:14] == 2'd0), (((scaled_skip_by_4[15] == 1'd0) ^ (scaled_skip_by_4[15:14] == 2'd0)) ^ (scaled_skip_by_4[15:13] == 3'd0))};
            scaled_zeros = {scaled_zeros_by_16, scaled_zeros_by_4, scaled_zeros_by_1};
            scaled_room = scaled_counted_exponent - 9'd1;
            scaled_distance = (scaled_room < {4'd0, scaled_counted_zeros}) ? scaled_room[4:0] : scaled_counted_zeros;
            scaled_shifted = scaled_counted_significand << scaled_distance;
            scaled_kept = scaled_normalised_significand;
            scaled_denormalised_significand = (scaled_kept >> scaled_normalised_deficit) | {25'd0, (|(scaled_kept & (~((~26'd0) << scaled_normalised_deficit))))};
            scaled_denormalised_sign = scaled_normalised_sign;
            scaled_denormalised_special = scaled_normalised_special;
            scaled_denormalised_exponent = scaled_normalised_exponent;
            scaled_unrounded = scaled_denormalised_significand;
            scaled_overflows = scaled_denormalised_significand[25] & (9'd254 < scaled_denormalised_exponent);
            scaled_packed = {(scaled_denormalised_sign & (~scaled_denormalised_special[1])), ((scaled_denormalised_special[0] | scaled_overflows) ? {(~8'd0), scaled_denormalised_special[1], 22'd0} : ({({8{scaled_denormalised_significand[25]}} & scaled_denormalised_exponent[7:0]), scaled_unrounded[24:2]} + {30'd0, (scaled_unrounded[1] & (scaled_unrounded[2] | scaled_unrounded[0]))}))};
            unused = &{1'b0, scaled_skip_by_16[31:0], scaled_skip_by_4[12:0], scaled_unrounded[25]};
            y_1 <= scaled_packed;
            scaled_normalised_deficit <= scaled_counted_deficit;
            scaled_normalised_exponent <= scaled_counted_exponent - {4'd0, scaled_distance};
            scaled_normalised_special <= scaled_counted_special;
            scaled_normalised_sign <= scaled_counted_sign;
            scaled_normalised_significand <= {scaled_shifted[47:23], (|scaled_shifted[22:0])};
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

module warpmesh_readout (
    clk,
    enable,
    x,
    relu,
    scale,
    y
);
    input wire clk;
    input wire enable;
    input wire [255:0] x;
    input wire relu;
    input wire [31:0] scale;
    output wire [255:0] y;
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

module warpmesh_packer (
    clk,
    rst,
    segments_valid,
    segments_ready,
    segments_data,
    bursts_valid,
    bursts_ready,
    bursts_data,
    sends,
    beat_position,
    first_byte,
    last_byte,
    beat_valid,
    beat_ready,
    beat_last
);
    input wire clk;
    input wire rst;
    input wire segments_valid;
    output wire segments_ready;
    input wire [35:0] segments_data;
    input wire bursts_valid;
    output wire bursts_ready;
    input wire [56:0] bursts_data;
    output wire sends;
    output wire [11:0] beat_position;
    output reg [7:0] first_byte;
    output reg [7:0] last_byte;
    output wire beat_valid;
    input wire beat_ready;
    output wire beat_last;
    wire [11:0] lap_mask;
    wire [11:0] chunk_mask;
    wire [11:0] lead;
    wire ends_burst;
    reg [11:0] complete;
    reg [11:0] sent;
    reg [7:0] beat;
    reg offered;
    reg offered_last;
    assign segments_ready = (lead & chunk_mask) <= (12'd128 - (12'd32 << 12'd1));
    assign bursts_ready = sends && ends_burst;
    assign sends = (bursts_valid && (|((complete ^ sent) & lap_mask))) && ((~offered) || beat_ready);
    assign beat_position = sent;
    always @(*) begin
        first_byte = 8'd0;
        if (~(|beat)) begin
            first_byte = bursts_data[47:40];
        end
    end
    always @(*) begin
        last_byte = 8'd32 - 8'd1;
        if (ends_burst) begin
            last_byte = bursts_data[55:48];
        end
    end
    assign beat_valid = offered;
    assign beat_last = offered_last;
    assign lap_mask = (12'd128 << 12'd1) - 12'd1;
    assign chunk_mask = lap_mask & (~(12'd32 - 12'd1));
    assign lead = (segments_data[11:0] & chunk_mask) - (sent & chunk_mask);
    assign ends_burst = beat == bursts_data[39:32];
    always @(posedge clk) begin
        if (segments_valid && segments_ready) begin
            complete <= segments_data[35:24];
        end
        if (rst) begin
            complete <= 12'd0;
        end
    end
    always @(posedge clk) begin
        if (sends) begin
            sent <= sent + 12'd32;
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
        end
        else if (beat_ready) begin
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
    wire unused = &{1'b0, segments_data[23:12], bursts_data[31:0], bursts_data[56]};
endmodule

module warpmesh_store (
    clk,
    rst,
    jobs_valid,
    jobs_ready,
    jobs_data,
    m_axi_awid,
    m_axi_awaddr,
    m_axi_awlen,
    m_axi_awsize,
    m_axi_awburst,
    m_axi_awlock,
    m_axi_awcache,
    m_axi_awprot,
    m_axi_awvalid,
    m_axi_awready,
    m_axi_bid,
    m_axi_bresp,
    m_axi_bvalid,
    m_axi_bready,
    failed,
    scratchpad_read_valid,
    scratchpad_read_ready,
    scratchpad_read_address,
    scratchpad_read_data,
    accumulator_read_valid,
    accumulator_read_ready,
    accumulator_read_address,
    accumulator_read_data,
    bytes,
    m_axi_wdata,
    m_axi_wstrb,
    m_axi_wlast,
    m_axi_wvalid,
    m_axi_wready,
    scratchpad_write_valid,
    scratchpad_write_ready,
    scratchpad_write_address,
    scratchpad_write_strobe,
    scratchpad_write_data,
    done
);
    input wire clk;
    input wire rst;
    input wire jobs_valid;
    output wire jobs_ready;
    input wire [246:0] jobs_data;
    output wire m_axi_awid;
    output wire [31:0] m_axi_awaddr;
    output wire [7:0] m_axi_awlen;
    output wire [2:0] m_axi_awsize;
    output wire [1:0] m_axi_awburst;
    output wire m_axi_awlock;
    output wire [3:0] m_axi_awcache;
    output wire [2:0] m_axi_awprot;
    output wire m_axi_awvalid;
    input wire m_axi_awready;
    input wire m_axi_bid;
    input wire [1:0] m_axi_bresp;
    input wire m_axi_bvalid;
    output wire m_axi_bready;
    output wire failed;
    output wire scratchpad_read_valid;
    input wire scratchpad_read_ready;
    output wire [10:0] scratchpad_read_address;
    input wire [255:0] scratchpad_read_data;
    output wire accumulator_read_valid;
    input wire accumulator_read_ready;
    output wire [8:0] accumulator_read_address;
    input wire [255:0] accumulator_read_data;
    output wire [11:0] bytes;
    output wire [255:0] m_axi_wdata;
    output wire [31:0] m_axi_wstrb;
    output wire m_axi_wlast;
    output wire m_axi_wvalid;
    input wire m_axi_wready;
    output wire scratchpad_write_valid;
    input wire scratchpad_write_ready;
    output wire [10:0] scratchpad_write_address;
    output wire [7:0] scratchpad_write_strobe;
    output wire [255:0] scratchpad_write_data;
    output wire done;
    wire burst_jobs_push_ready;
    wire burst_jobs_pop_valid;
    wire [246:0] burst_jobs_pop_data;
    wire burst_jobs_occupied;
    wire segment_jobs_push_ready;
    wire segment_jobs_pop_valid;
    wire [246:0] segment_jobs_pop_data;
    wire segment_jobs_occupied;
    wire splitter_rows_ready;
    wire splitter_bursts_valid;
    wire splitter_bursts_ready;
    wire [56:0] splitter_bursts_data;
    wire segmenter_rows_ready;
    wire segmenter_segments_valid;
    wire [146:0] segmenter_segments_data;
    wire burst_rows_jobs_ready;
    wire burst_rows_rows_valid;
    wire [246:0] burst_rows_rows_data;
    wire segment_rows_jobs_ready;
    wire segment_rows_rows_valid;
    wire [246:0] segment_rows_rows_data;
    wire addresses_push_ready;
    wire addresses_pop_valid;
    wire [56:0] addresses_pop_data;
    wire addresses_occupied;
    wire beats_push_ready;
    wire beats_pop_valid;
    wire [56:0] beats_pop_data;
    wire beats_occupied;
    wire answers_push_ready;
    wire answers_pop_valid;
    wire answers_pop_ready;
    wire [56:0] answers_pop_data;
    wire answers_occupied;
    wire read_out_pop_valid;
    wire [402:0] read_out_pop_data;
    wire read_out_room;
    wire read_out_idle;
    wire taps_push_ready;
    wire taps_pop_valid;
    wire taps_pop_ready;
    wire [149:0] taps_pop_data;
    wire taps_occupied;
    wire may_read;
    wire [255:0] readout_y;
    wire readout_enabled;
    wire [405:0] passed;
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
    wire [255:0] rotated_0;
    wire [255:0] rotated_1;
    wire [255:0] rotated_2;
    wire [255:0] rotated_3;
    wire [255:0] rotated_4;
    wire [31:0] is_earlier;
    wire [31:0] strobe;
    wire [255:0] beat;
    wire may_copy;
    reg was_error;
    reg answered;
    reg read_answered;
    reg [149:0] read_tap;
    reg [255:0] raw;
    reg [149:0] raw_tap;
    reg raw_valid;
    reg [2:0] readout_steps_left;
    reg [3:0] passing_valids;
    reg [1:0] passing_tail;
    reg [1:0] passing_head;
    reg [405:0] passing;
    reg [255:0] chunk_0;
    reg [255:0] chunk_1;
    reg [255:0] chunk_2;
    reg [255:0] chunk_3;
    reg [255:0] wdata;
    reg [31:0] wstrb;
    reg [2:0] unanswered;
    reg copied;
    reg [405:0] passing_tags [0:3];
    always @(posedge clk) begin
        if (raw_valid) begin
            passing_tags[passing_tail] <= {raw_tap, raw};
        end
    end
    assign jobs_ready = &{burst_jobs_push_ready, segment_jobs_push_ready};
    assign splitter_bursts_ready = &{addresses_push_ready, beats_push_ready, answers_push_ready};
    assign answers_pop_ready = m_axi_bvalid;
    assign m_axi_awid = 1'd0;
    assign m_axi_awaddr = addresses_pop_valid ? addresses_pop_data[31:0] : 32'd0;
    assign m_axi_awlen = addresses_pop_valid ? addresses_pop_data[39:32] : 8'd0;
    assign m_axi_awsize = 3'd5;
    assign m_axi_awburst = 2'd1;
    assign m_axi_awlock = 1'd0;
    assign m_axi_awcache = 4'd2;
    assign m_axi_awprot = 3'd0;
    assign m_axi_awvalid = addresses_pop_valid;
    assign m_axi_bready = answers_pop_valid;
    always @(posedge clk) begin
        if (rst) begin
            was_error <= 1'd0;
        end
        else begin
            was_error <= (m_axi_bvalid & m_axi_bready) & m_axi_bresp[1];
        end
    end
    assign failed = was_error;
    always @(posedge clk) begin
        if (rst) begin
            answered <= 1'd0;
        end
        else begin
            answered <= (answers_pop_valid & answers_pop_ready) & answers_pop_data[56];
        end
    end
    assign taps_pop_ready = may_read & (taps_pop_data[147] | (taps_pop_data[140] ? accumulator_read_ready : scratchpad_read_ready));
    assign may_read = (taps_pop_data[144] & (~taps_pop_data[140])) ? read_out_idle : read_out_room;
    assign scratchpad_read_valid = ((taps_pop_valid & may_read) & (~taps_pop_data[147])) & (~taps_pop_data[140]);
    assign scratchpad_read_address = taps_pop_data[42:32];
    assign accumulator_read_valid = ((taps_pop_valid & may_read) & (~taps_pop_data[147])) & taps_pop_data[140];
    assign accumulator_read_address = taps_pop_data[40:32];
    always @(posedge clk) begin
        if (rst) begin
            read_answered <= 1'd0;
        end
        else begin
            read_answered <= taps_pop_valid & taps_pop_ready;
        end
    end
    always @(posedge clk) begin
        if (taps_pop_valid) begin
            read_tap <= taps_pop_data;
        end
    end
    always @(posedge clk) begin
        if (read_answered) begin
            raw <= read_tap[140] ? accumulator_read_data : scratchpad_read_data;
        end
    end
    always @(posedge clk) begin
        if (read_answered) begin
            raw_tap <= read_tap;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            raw_valid <= 1'd0;
        end
        else begin
            raw_valid <= read_answered;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            readout_steps_left <= 3'd0;
        end
        else if (readout_enabled) begin
            readout_steps_left <= (raw_valid & (raw_tap[140] & (~raw_tap[141]))) ? 3'd3 : (readout_steps_left - 3'd1);
        end
    end
    assign readout_enabled = (raw_valid & (raw_tap[140] & (~raw_tap[141]))) | (|readout_steps_left);
    always @(posedge clk) begin
        if (rst) begin
            passing_valids <= 4'd0;
        end
        else begin
            passing_valids <= {passing_valids[2:0], raw_valid};
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            passing_tail <= 2'd0;
        end
        else if (raw_valid) begin
            passing_tail <= passing_tail + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            passing_head <= 2'd0;
        end
        else if (passing_valids[2]) begin
            passing_head <= passing_head + 2'd1;
        end
    end
    always @(posedge clk) begin
        if (passing_valids[2]) begin
            passing <= passing_tags[passing_head];
        end
    end
    assign passed = passing;
    assign value = (passed[396] & (~passed[397])) ? readout_y : passed[255:0];
    assign packer_segments_valid = read_out_pop_valid & (~read_out_pop_data[400]);
    assign packs = packer_segments_valid & packer_segments_ready;
    assign bytes = packs ? (read_out_pop_data[359:348] - read_out_pop_data[347:336]) : 12'd0;
    assign unrotated = read_out_pop_data[255:0];
    assign rotated_0 = read_out_pop_data[336] ? {unrotated[247:0], unrotated[255:248]} : unrotated;
    assign rotated_1 = read_out_pop_data[337] ? {rotated_0[239:0], rotated_0[255:240]} : rotated_0;
    assign rotated_2 = read_out_pop_data[338] ? {rotated_1[223:0], rotated_1[255:224]} : rotated_1;
    assign rotated_3 = read_out_pop_data[339] ? {rotated_2[191:0], rotated_2[255:192]} : rotated_2;
    assign rotated_4 = read_out_pop_data[340] ? {rotated_3[127:0], rotated_3[255:128]} : rotated_3;
    assign is_earlier = ~((~32'd0) << read_out_pop_data[340:336]);
    always @(posedge clk) begin
        if (packs & ((read_out_pop_data[342:341] == 2'd0) | (read_out_pop_data[342:341] == 2'd3))) begin
            chunk_0 <= {(((read_out_pop_data[342:341] == 2'd0) & is_earlier[31]) ? chunk_0[255:248] : rotated_4[255:248]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[30]) ? chunk_0[247:240] : rotated_4[247:240]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[29]) ? chunk_0[239:232] : rotated_4[239:232]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[28]) ? chunk_0[231:224] : rotated_4[231:224]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[27]) ? chunk_0[223:216] : rotated_4[223:216]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[26]) ? chunk_0[215:208] : rotated_4[215:208]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[25]) ? chunk_0[207:200] : rotated_4[207:200]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[24]) ? chunk_0[199:192] : rotated_4[199:192]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[23]) ? chunk_0[191:184] : rotated_4[191:184]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[22]) ? chunk_0[183:176] : rotated_4[183:176]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[21]) ? chunk_0[175:168] : rotated_4[175:168]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[20]) ? chunk_0[167:160] : rotated_4[167:160]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[19]) ? chunk_0[159:152] : rotated_4[159:152]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[18]) ? chunk_0[151:144] : rotated_4[151:144]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[17]) ? chunk_0[143:136] : rotated_4[143:136]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[16]) ? chunk_0[135:128] : rotated_4[135:128]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[15]) ? chunk_0[127:120] : rotated_4[127:120]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[14]) ? chunk_0[119:112] : rotated_4[119:112]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[13]) ? chunk_0[111:104] : rotated_4[111:104]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[12]) ? chunk_0[103:96] : rotated_4[103:96]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[11]) ? chunk_0[95:88] : rotated_4[95:88]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[10]) ? chunk_0[87:80] : rotated_4[87:80]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[9]) ? chunk_0[79:72] : rotated_4[79:72]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[8]) ? chunk_0[71:64] : rotated_4[71:64]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[7]) ? chunk_0[63:56] : rotated_4[63:56]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[6]) ? chunk_0[55:48] : rotated_4[55:48]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[5]) ? chunk_0[47:40] : rotated_4[47:40]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[4]) ? chunk_0[39:32] : rotated_4[39:32]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[3]) ? chunk_0[31:24] : rotated_4[31:24]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[2]) ? chunk_0[23:16] : rotated_4[23:16]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[1]) ? chunk_0[15:8] : rotated_4[15:8]), (((read_out_pop_data[342:341] == 2'd0) & is_earlier[0]) ? chunk_0[7:0] : rotated_4[7:0])};
        end
    end
    always @(posedge clk) begin
        if (packs & ((read_out_pop_data[342:341] == 2'd1) | (read_out_pop_data[342:341] == 2'd0))) begin
            chunk_1 <= {(((read_out_pop_data[342:341] == 2'd1) & is_earlier[31]) ? chunk_1[255:248] : rotated_4[255:248]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[30]) ? chunk_1[247:240] : rotated_4[247:240]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[29]) ? chunk_1[239:232] : rotated_4[239:232]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[28]) ? chunk_1[231:224] : rotated_4[231:224]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[27]) ? chunk_1[223:216] : rotated_4[223:216]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[26]) ? chunk_1[215:208] : rotated_4[215:208]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[25]) ? chunk_1[207:200] : rotated_4[207:200]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[24]) ? chunk_1[199:192] : rotated_4[199:192]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[23]) ? chunk_1[191:184] : rotated_4[191:184]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[22]) ? chunk_1[183:176] : rotated_4[183:176]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[21]) ? chunk_1[175:168] : rotated_4[175:168]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[20]) ? chunk_1[167:160] : rotated_4[167:160]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[19]) ? chunk_1[159:152] : rotated_4[159:152]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[18]) ? chunk_1[151:144] : rotated_4[151:144]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[17]) ? chunk_1[143:136] : rotated_4[143:136]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[16]) ? chunk_1[135:128] : rotated_4[135:128]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[15]) ? chunk_1[127:120] : rotated_4[127:120]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[14]) ? chunk_1[119:112] : rotated_4[119:112]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[13]) ? chunk_1[111:104] : rotated_4[111:104]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[12]) ? chunk_1[103:96] : rotated_4[103:96]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[11]) ? chunk_1[95:88] : rotated_4[95:88]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[10]) ? chunk_1[87:80] : rotated_4[87:80]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[9]) ? chunk_1[79:72] : rotated_4[79:72]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[8]) ? chunk_1[71:64] : rotated_4[71:64]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[7]) ? chunk_1[63:56] : rotated_4[63:56]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[6]) ? chunk_1[55:48] : rotated_4[55:48]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[5]) ? chunk_1[47:40] : rotated_4[47:40]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[4]) ? chunk_1[39:32] : rotated_4[39:32]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[3]) ? chunk_1[31:24] : rotated_4[31:24]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[2]) ? chunk_1[23:16] : rotated_4[23:16]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[1]) ? chunk_1[15:8] : rotated_4[15:8]), (((read_out_pop_data[342:341] == 2'd1) & is_earlier[0]) ? chunk_1[7:0] : rotated_4[7:0])};
        end
    end
    always @(posedge clk) begin
        if (packs & ((read_out_pop_data[342:341] == 2'd2) | (read_out_pop_data[342:341] == 2'd1))) begin
            chunk_2 <= {(((read_out_pop_data[342:341] == 2'd2) & is_earlier[31]) ? chunk_2[255:248] : rotated_4[255:248]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[30]) ? chunk_2[247:240] : rotated_4[247:240]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[29]) ? chunk_2[239:232] : rotated_4[239:232]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[28]) ? chunk_2[231:224] : rotated_4[231:224]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[27]) ? chunk_2[223:216] : rotated_4[223:216]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[26]) ? chunk_2[215:208] : rotated_4[215:208]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[25]) ? chunk_2[207:200] : rotated_4[207:200]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[24]) ? chunk_2[199:192] : rotated_4[199:192]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[23]) ? chunk_2[191:184] : rotated_4[191:184]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[22]) ? chunk_2[183:176] : rotated_4[183:176]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[21]) ? chunk_2[175:168] : rotated_4[175:168]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[20]) ? chunk_2[167:160] : rotated_4[167:160]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[19]) ? chunk_2[159:152] : rotated_4[159:152]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[18]) ? chunk_2[151:144] : rotated_4[151:144]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[17]) ? chunk_2[143:136] : rotated_4[143:136]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[16]) ? chunk_2[135:128] : rotated_4[135:128]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[15]) ? chunk_2[127:120] : rotated_4[127:120]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[14]) ? chunk_2[119:112] : rotated_4[119:112]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[13]) ? chunk_2[111:104] : rotated_4[111:104]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[12]) ? chunk_2[103:96] : rotated_4[103:96]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[11]) ? chunk_2[95:88] : rotated_4[95:88]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[10]) ? chunk_2[87:80] : rotated_4[87:80]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[9]) ? chunk_2[79:72] : rotated_4[79:72]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[8]) ? chunk_2[71:64] : rotated_4[71:64]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[7]) ? chunk_2[63:56] : rotated_4[63:56]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[6]) ? chunk_2[55:48] : rotated_4[55:48]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[5]) ? chunk_2[47:40] : rotated_4[47:40]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[4]) ? chunk_2[39:32] : rotated_4[39:32]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[3]) ? chunk_2[31:24] : rotated_4[31:24]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[2]) ? chunk_2[23:16] : rotated_4[23:16]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[1]) ? chunk_2[15:8] : rotated_4[15:8]), (((read_out_pop_data[342:341] == 2'd2) & is_earlier[0]) ? chunk_2[7:0] : rotated_4[7:0])};
        end
    end
    always @(posedge clk) begin
        if (packs & ((read_out_pop_data[342:341] == 2'd3) | (read_out_pop_data[342:341] == 2'd2))) begin
            chunk_3 <= {(((read_out_pop_data[342:341] == 2'd3) & is_earlier[31]) ? chunk_3[255:248] : rotated_4[255:248]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[30]) ? chunk_3[247:240] : rotated_4[247:240]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[29]) ? chunk_3[239:232] : rotated_4[239:232]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[28]) ? chunk_3[231:224] : rotated_4[231:224]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[27]) ? chunk_3[223:216] : rotated_4[223:216]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[26]) ? chunk_3[215:208] : rotated_4[215:208]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[25]) ? chunk_3[207:200] : rotated_4[207:200]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[24]) ? chunk_3[199:192] : rotated_4[199:192]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[23]) ? chunk_3[191:184] : rotated_4[191:184]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[22]) ? chunk_3[183:176] : rotated_4[183:176]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[21]) ? chunk_3[175:168] : rotated_4[175:168]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[20]) ? chunk_3[167:160] : rotated_4[167:160]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[19]) ? chunk_3[159:152] : rotated_4[159:152]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[18]) ? chunk_3[151:144] : rotated_4[151:144]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[17]) ? chunk_3[143:136] : rotated_4[143:136]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[16]) ? chunk_3[135:128] : rotated_4[135:128]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[15]) ? chunk_3[127:120] : rotated_4[127:120]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[14]) ? chunk_3[119:112] : rotated_4[119:112]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[13]) ? chunk_3[111:104] : rotated_4[111:104]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[12]) ? chunk_3[103:96] : rotated_4[103:96]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[11]) ? chunk_3[95:88] : rotated_4[95:88]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[10]) ? chunk_3[87:80] : rotated_4[87:80]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[9]) ? chunk_3[79:72] : rotated_4[79:72]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[8]) ? chunk_3[71:64] : rotated_4[71:64]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[7]) ? chunk_3[63:56] : rotated_4[63:56]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[6]) ? chunk_3[55:48] : rotated_4[55:48]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[5]) ? chunk_3[47:40] : rotated_4[47:40]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[4]) ? chunk_3[39:32] : rotated_4[39:32]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[3]) ? chunk_3[31:24] : rotated_4[31:24]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[2]) ? chunk_3[23:16] : rotated_4[23:16]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[1]) ? chunk_3[15:8] : rotated_4[15:8]), (((read_out_pop_data[342:341] == 2'd3) & is_earlier[0]) ? chunk_3[7:0] : rotated_4[7:0])};
        end
    end
    assign strobe = (~((~32'd1) << packer_last_byte)) & (~(~((~32'd0) << packer_first_byte)));
    assign beat = packer_beat_position[6] ? (packer_beat_position[5] ? chunk_3 : chunk_2) : (packer_beat_position[5] ? chunk_1 : chunk_0);
    always @(posedge clk) begin
        if (rst) begin
            wdata <= 256'd0;
        end
        else if (packer_sends) begin
            wdata <= {(strobe[31] ? beat[255:248] : 8'd0), (strobe[30] ? beat[247:240] : 8'd0), (strobe[29] ? beat[239:232] : 8'd0), (strobe[28] ? beat[231:224] : 8'd0), (strobe[27] ? beat[223:216] : 8'd0), (strobe[26] ? beat[215:208] : 8'd0), (strobe[25] ? beat[207:200] : 8'd0), (strobe[24] ? beat[199:192] : 8'd0), (strobe[23] ? beat[191:184] : 8'd0), (strobe[22] ? beat[183:176] : 8'd0), (strobe[21] ? beat[175:168] : 8'd0), (strobe[20] ? beat[167:160] : 8'd0), (strobe[19] ? beat[159:152] : 8'd0), (strobe[18] ? beat[151:144] : 8'd0), (strobe[17] ? beat[143:136] : 8'd0), (strobe[16] ? beat[135:128] : 8'd0), (strobe[15] ? beat[127:120] : 8'd0), (strobe[14] ? beat[119:112] : 8'd0), (strobe[13] ? beat[111:104] : 8'd0), (strobe[12] ? beat[103:96] : 8'd0), (strobe[11] ? beat[95:88] : 8'd0), (strobe[10] ? beat[87:80] : 8'd0), (strobe[9] ? beat[79:72] : 8'd0), (strobe[8] ? beat[71:64] : 8'd0), (strobe[7] ? beat[63:56] : 8'd0), (strobe[6] ? beat[55:48] : 8'd0), (strobe[5] ? beat[47:40] : 8'd0), (strobe[4] ? beat[39:32] : 8'd0), (strobe[3] ? beat[31:24] : 8'd0), (strobe[2] ? beat[23:16] : 8'd0), (strobe[1] ? beat[15:8] : 8'd0), (strobe[0] ? beat[7:0] : 8'd0)};
        end
    end
    assign m_axi_wdata = wdata;
    always @(posedge clk) begin
        if (rst) begin
            wstrb <= 32'd0;
        end
        else if (packer_sends) begin
            wstrb <= strobe;
        end
    end
    assign m_axi_wstrb = wstrb;
    assign m_axi_wlast = packer_beat_last;
    assign m_axi_wvalid = packer_beat_valid;
    always @(posedge clk) begin
        if (rst) begin
            unanswered <= 3'd0;
        end
        else if ((packs & read_out_pop_data[402]) ^ answered) begin
            unanswered <= unanswered + ((packs & read_out_pop_data[402]) ? 3'd1 : (~3'd0));
        end
    end
    assign may_copy = read_out_pop_data[400] & (~(read_out_pop_data[402] & (|unanswered)));
    assign scratchpad_write_valid = read_out_pop_valid & may_copy;
    assign scratchpad_write_address = read_out_pop_data[318:308];
    assign scratchpad_write_strobe = ~((~8'd0) << read_out_pop_data[335:328]);
    assign scratchpad_write_data = read_out_pop_data[255:0];
    always @(posedge clk) begin
        if (rst) begin
            copied <= 1'd0;
        end
        else begin
            copied <= (scratchpad_write_valid & scratchpad_write_ready) & read_out_pop_data[402];
        end
    end
    assign done = answered | copied;
    warpmesh_transfer_queue_2 burst_jobs (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready),
        .push_ready(burst_jobs_push_ready),
        .push_data(jobs_data),
        .pop_valid(burst_jobs_pop_valid),
        .pop_ready(burst_rows_jobs_ready),
        .pop_data(burst_jobs_pop_data),
        .occupied(burst_jobs_occupied)
    );
    warpmesh_transfer_queue_2 segment_jobs (
        .clk(clk),
        .rst(rst),
        .push_valid(jobs_valid & jobs_ready),
        .push_ready(segment_jobs_push_ready),
        .push_data(jobs_data),
        .pop_valid(segment_jobs_pop_valid),
        .pop_ready(segment_rows_jobs_ready),
        .pop_data(segment_jobs_pop_data),
        .occupied(segment_jobs_occupied)
    );
    warpmesh_burst_splitter splitter (
        .clk(clk),
        .rst(rst),
        .rows_valid(burst_rows_rows_valid),
        .rows_ready(splitter_rows_ready),
        .rows_data(burst_rows_rows_data),
        .bursts_valid(splitter_bursts_valid),
        .bursts_ready(splitter_bursts_ready),
        .bursts_data(splitter_bursts_data)
    );
    warpmesh_segmenter segmenter (
        .clk(clk),
        .rst(rst),
        .rows_valid(segment_rows_rows_valid),
        .rows_ready(segmenter_rows_ready),
        .rows_data(segment_rows_rows_data),
        .segments_valid(segmenter_segments_valid),
        .segments_ready(taps_push_ready),
        .segments_data(segmenter_segments_data)
    );
    warpmesh_row_walker burst_rows (
        .clk(clk),
        .rst(rst),
        .jobs_valid(burst_jobs_pop_valid),
        .jobs_ready(burst_rows_jobs_ready),
        .jobs_data(burst_jobs_pop_data),
        .rows_valid(burst_rows_rows_valid),
        .rows_ready(splitter_rows_ready),
        .rows_data(burst_rows_rows_data)
    );
    warpmesh_row_walker segment_rows (
        .clk(clk),
        .rst(rst),
        .jobs_valid(segment_jobs_pop_valid),
        .jobs_ready(segment_rows_jobs_ready),
        .jobs_data(segment_jobs_pop_data),
        .rows_valid(segment_rows_rows_valid),
        .rows_ready(segmenter_rows_ready),
        .rows_data(segment_rows_rows_data)
    );
    warpmesh_burst_queue addresses (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(addresses_push_ready),
        .push_data(splitter_bursts_data),
        .pop_valid(addresses_pop_valid),
        .pop_ready(m_axi_awready),
        .pop_data(addresses_pop_data),
        .occupied(addresses_occupied)
    );
    warpmesh_burst_queue beats (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(beats_push_ready),
        .push_data(splitter_bursts_data),
        .pop_valid(beats_pop_valid),
        .pop_ready(packer_bursts_ready),
        .pop_data(beats_pop_data),
        .occupied(beats_occupied)
    );
    warpmesh_burst_queue_2 answers (
        .clk(clk),
        .rst(rst),
        .push_valid(splitter_bursts_valid & splitter_bursts_ready),
        .push_ready(answers_push_ready),
        .push_data(splitter_bursts_data),
        .pop_valid(answers_pop_valid),
        .pop_ready(answers_pop_ready),
        .pop_data(answers_pop_data),
        .occupied(answers_occupied)
    );
    warpmesh_landing read_out (
        .clk(clk),
        .rst(rst),
        .book((taps_pop_valid & taps_pop_ready) & taps_pop_data[149]),
        .land(passing_valids[3]),
        .word({passed[402:256], value}),
        .pop_valid(read_out_pop_valid),
        .pop_ready(read_out_pop_data[400] ? (may_copy & scratchpad_write_ready) : packer_segments_ready),
        .pop_data(read_out_pop_data),
        .room(read_out_room),
        .idle(read_out_idle)
    );
    warpmesh_tap_queue taps (
        .clk(clk),
        .rst(rst),
        .push_valid(segmenter_segments_valid),
        .push_ready(taps_push_ready),
        .push_data({1'd1, 1'd1, 1'd0, segmenter_segments_data}),
        .pop_valid(taps_pop_valid),
        .pop_ready(taps_pop_ready),
        .pop_data(taps_pop_data),
        .occupied(taps_occupied)
    );
    warpmesh_readout readout (
        .clk(clk),
        .enable(readout_enabled),
        .x(raw),
        .relu(raw_tap[143]),
        .scale(raw_tap[31:0]),
        .y(readout_y)
    );
    warpmesh_packer packer (
        .clk(clk),
        .rst(rst),
        .segments_valid(packer_segments_valid),
        .segments_ready(packer_segments_ready),
        .segments_data(read_out_pop_data[371:336]),
        .bursts_valid(beats_pop_valid),
        .bursts_ready(packer_bursts_ready),
        .bursts_data(beats_pop_data),
        .sends(packer_sends),
        .beat_position(packer_beat_position),
        .first_byte(packer_first_byte),
        .last_byte(packer_last_byte),
        .beat_valid(packer_beat_valid),
        .beat_ready(m_axi_wready),
        .beat_last(packer_beat_last)
    );
    wire unused = &{1'b0, burst_jobs_occupied, segment_jobs_occupied, addresses_pop_data[56:40], addresses_occupied, beats_occupied, answers_pop_data[55:0], answers_occupied, m_axi_bid, m_axi_bresp[0], read_out_pop_data[307:256], read_out_pop_data[327:319], read_out_pop_data[399:372], read_out_pop_data[401], taps_occupied, passed[405:403], packer_beat_position[4:0], packer_beat_position[11:7]};
endmodule

module warpmesh_scratchpad_banks (
    clk,
    read_d_valid,
    read_d_ready,
    read_d_address,
    read_d_data,
    read_a_valid,
    read_a_ready,
    read_a_address,
    read_a_data,
    read_b_valid,
    read_b_ready,
    read_b_address,
    read_b_data,
    read_store_valid,
    read_store_ready,
    read_store_address,
    read_store_data,
    read_cores_valid,
    read_cores_ready,
    read_cores_address,
    read_cores_data,
    write_execute_valid,
    write_execute_ready,
    write_execute_address,
    write_execute_strobe,
    write_execute_data,
    write_load_valid,
    write_load_ready,
    write_load_address,
    write_load_strobe,
    write_load_data,
    write_store_valid,
    write_store_ready,
    write_store_address,
    write_store_strobe,
    write_store_data,
    write_cores_valid,
    write_cores_ready,
    write_cores_address,
    write_cores_strobe,
    write_cores_data
);
    input wire clk;
    input wire read_d_valid;
    output wire read_d_ready;
    input wire [10:0] read_d_address;
    output wire [255:0] read_d_data;
    input wire read_a_valid;
    output wire read_a_ready;
    input wire [10:0] read_a_address;
    output wire [255:0] read_a_data;
    input wire read_b_valid;
    output wire read_b_ready;
    input wire [10:0] read_b_address;
    output wire [255:0] read_b_data;
    input wire read_store_valid;
    output wire read_store_ready;
    input wire [10:0] read_store_address;
    output wire [255:0] read_store_data;
    input wire read_cores_valid;
    output wire read_cores_ready;
    input wire [10:0] read_cores_address;
    output wire [255:0] read_cores_data;
    input wire write_execute_valid;
    output wire write_execute_ready;
    input wire [10:0] write_execute_address;
    input wire [31:0] write_execute_strobe;
    input wire [255:0] write_execute_data;
    input wire write_load_valid;
    output wire write_load_ready;
    input wire [10:0] write_load_address;
    input wire [31:0] write_load_strobe;
    input wire [255:0] write_load_data;
    input wire write_store_valid;
    output wire write_store_ready;
    input wire [10:0] write_store_address;
    input wire [31:0] write_store_strobe;
    input wire [255:0] write_store_data;
    input wire write_cores_valid;
    output wire write_cores_ready;
    input wire [10:0] write_cores_address;
    input wire [31:0] write_cores_strobe;
    input wire [255:0] write_cores_data;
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
    wire [3:0] bank0_write_wanted;
    wire [8:0] bank0_write_index;
    wire [255:0] bank0_write_data;
    wire [31:0] bank0_write_strobe;
    wire [4:0] bank1_read_wanted;
    wire [8:0] bank1_read_index;
    wire [3:0] bank1_write_wanted;
    wire [8:0] bank1_write_index;
    wire [255:0] bank1_write_data;
    wire [31:0] bank1_write_strobe;
    wire [4:0] bank2_read_wanted;
    wire [8:0] bank2_read_index;
    wire [3:0] bank2_write_wanted;
    wire [8:0] bank2_write_index;
    wire [255:0] bank2_write_data;
    wire [31:0] bank2_write_strobe;
    wire [4:0] bank3_read_wanted;
    wire [8:0] bank3_read_index;
    wire [3:0] bank3_write_wanted;
    wire [8:0] bank3_write_index;
    wire [255:0] bank3_write_data;
    wire [31:0] bank3_write_strobe;
    reg [255:0] bank0_output;
    reg [255:0] bank1_output;
    reg [255:0] bank2_output;
    reg [255:0] bank3_output;
    reg [1:0] read_d_answering_bank;
    reg [1:0] read_a_answering_bank;
    reg [1:0] read_b_answering_bank;
    reg [1:0] read_store_answering_bank;
    reg [1:0] read_cores_answering_bank;
    reg [255:0] bank0_words [0:511];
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
    reg [255:0] bank1_words [0:511];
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
    reg [255:0] bank2_words [0:511];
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
    reg [255:0] bank3_words [0:511];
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
    assign read_d_data = read_d_answering_bank[1] ? (read_d_answering_bank[0] ? bank3_output : bank2_output) : (read_d_answering_bank[0] ? bank1_output : bank0_output);
    assign read_d_bank = read_d_address[1:0];
    assign read_a_ready = ~(read_d_valid & (read_d_bank == read_a_bank));
    assign read_a_data = read_a_answering_bank[1] ? (read_a_answering_bank[0] ? bank3_output : bank2_output) : (read_a_answering_bank[0] ? bank1_output : bank0_output);
    assign read_a_bank = read_a_address[1:0];
    assign read_b_ready = ~((read_d_valid & (read_d_bank == read_b_bank)) | (read_a_valid & (read_a_bank == read_b_bank)));
    assign read_b_data = read_b_answering_bank[1] ? (read_b_answering_bank[0] ? bank3_output : bank2_output) : (read_b_answering_bank[0] ? bank1_output : bank0_output);
    assign read_b_bank = read_b_address[1:0];
    assign read_store_ready = ~(((read_d_valid & (read_d_bank == read_store_bank)) | (read_a_valid & (read_a_bank == read_store_bank))) | (read_b_valid & (read_b_bank == read_store_bank)));
    assign read_store_data = read_store_answering_bank[1] ? (read_store_answering_bank[0] ? bank3_output : bank2_output) : (read_store_answering_bank[0] ? bank1_output : bank0_output);
    assign read_store_bank = read_store_address[1:0];
    assign read_cores_ready = ~((((read_d_valid & (read_d_bank == read_cores_bank)) | (read_a_valid & (read_a_bank == read_cores_bank))) | (read_b_valid & (read_b_bank == read_cores_bank))) | (read_store_valid & (read_store_bank == read_cores_bank)));
    assign read_cores_data = read_cores_answering_bank[1] ? (read_cores_answering_bank[0] ? bank3_output : bank2_output) : (read_cores_answering_bank[0] ? bank1_output : bank0_output);
    assign read_cores_bank = read_cores_address[1:0];
    assign write_execute_ready = 1'd1;
    assign write_execute_bank = write_execute_address[1:0];
    assign write_load_ready = ~(write_execute_valid & (write_execute_bank == write_load_bank));
    assign write_load_bank = write_load_address[1:0];
    assign write_store_ready = ~((write_execute_valid & (write_execute_bank == write_store_bank)) | (write_load_valid & (write_load_bank == write_store_bank)));
    assign write_store_bank = write_store_address[1:0];
    assign write_cores_ready = ~(((write_execute_valid & (write_execute_bank == write_cores_bank)) | (write_load_valid & (write_load_bank == write_cores_bank))) | (write_store_valid & (write_store_bank == write_cores_bank)));
    assign write_cores_bank = write_cores_address[1:0];
    assign bank0_read_wanted = {(read_cores_valid & (read_cores_bank == 2'd0)), (read_store_valid & (read_store_bank == 2'd0)), (read_b_valid & (read_b_bank == 2'd0)), (read_a_valid & (read_a_bank == 2'd0)), (read_d_valid & (read_d_bank == 2'd0))};
    assign bank0_read_index = bank0_read_wanted[0] ? read_d_address[10:2] : (bank0_read_wanted[1] ? read_a_address[10:2] : (bank0_read_wanted[2] ? read_b_address[10:2] : (bank0_read_wanted[3] ? read_store_address[10:2] : read_cores_address[10:2])));
    always @(posedge clk) bank0_output <= bank0_words[bank0_read_index];
    assign bank0_write_wanted = {(write_cores_valid & (write_cores_bank == 2'd0)), (write_store_valid & (write_store_bank == 2'd0)), (write_load_valid & (write_load_bank == 2'd0)), (write_execute_valid & (write_execute_bank == 2'd0))};
    assign bank0_write_index = bank0_write_wanted[0] ? write_execute_address[10:2] : (bank0_write_wanted[1] ? write_load_address[10:2] : (bank0_write_wanted[2] ? write_store_address[10:2] : write_cores_address[10:2]));
    assign bank0_write_data = bank0_write_wanted[0] ? write_execute_data : (bank0_write_wanted[1] ? write_load_data : (bank0_write_wanted[2] ? write_store_data : write_cores_data));
    assign bank0_write_strobe = bank0_write_wanted[0] ? write_execute_strobe : (bank0_write_wanted[1] ? write_load_strobe : (bank0_write_wanted[2] ? write_store_strobe : write_cores_strobe));
    assign bank1_read_wanted = {(read_cores_valid & (read_cores_bank == 2'd1)), (read_store_valid & (read_store_bank == 2'd1)), (read_b_valid & (read_b_bank == 2'd1)), (read_a_valid & (read_a_bank == 2'd1)), (read_d_valid & (read_d_bank == 2'd1))};
    assign bank1_read_index = bank1_read_wanted[0] ? read_d_address[10:2] : (bank1_read_wanted[1] ? read_a_address[10:2] : (bank1_read_wanted[2] ? read_b_address[10:2] : (bank1_read_wanted[3] ? read_store_address[10:2] : read_cores_address[10:2])));
    always @(posedge clk) bank1_output <= bank1_words[bank1_read_index];
    assign bank1_write_wanted = {(write_cores_valid & (write_cores_bank == 2'd1)), (write_store_valid & (write_store_bank == 2'd1)), (write_load_valid & (write_load_bank == 2'd1)), (write_execute_valid & (write_execute_bank == 2'd1))};
    assign bank1_write_index = bank1_write_wanted[0] ? write_execute_address[10:2] : (bank1_write_wanted[1] ? write_load_address[10:2] : (bank1_write_wanted[2] ? write_store_address[10:2] : write_cores_address[10:2]));
    assign bank1_write_data = bank1_write_wanted[0] ? write_execute_data : (bank1_write_wanted[1] ? write_load_data : (bank1_write_wanted[2] ? write_store_data : write_cores_data));
    assign bank1_write_strobe = bank1_write_wanted[0] ? write_execute_strobe : (bank1_write_wanted[1] ? write_load_strobe : (bank1_write_wanted[2] ? write_store_strobe : write_cores_strobe));
    assign bank2_read_wanted = {(read_cores_valid & (read_cores_bank == 2'd2)), (read_store_valid & (read_store_bank == 2'd2)), (read_b_valid & (read_b_bank == 2'd2)), (read_a_valid & (read_a_bank == 2'd2)), (read_d_valid & (read_d_bank == 2'd2))};
    assign bank2_read_index = bank2_read_wanted[0] ? read_d_address[10:2] : (bank2_read_wanted[1] ? read_a_address[10:2] : (bank2_read_wanted[2] ? read_b_address[10:2] : (bank2_read_wanted[3] ? read_store_address[10:2] : read_cores_address[10:2])));
    always @(posedge clk) bank2_output <= bank2_words[bank2_read_index];
    assign bank2_write_wanted = {(write_cores_valid & (write_cores_bank == 2'd2)), (write_store_valid & (write_store_bank == 2'd2)), (write_load_valid & (write_load_bank == 2'd2)), (write_execute_valid & (write_execute_bank == 2'd2))};
    assign bank2_write_index = bank2_write_wanted[0] ? write_execute_address[10:2] : (bank2_write_wanted[1] ? write_load_address[10:2] : (bank2_write_wanted[2] ? write_store_address[10:2] : write_cores_address[10:2]));
    assign bank2_write_data = bank2_write_wanted[0] ? write_execute_data : (bank2_write_wanted[1] ? write_load_data : (bank2_write_wanted[2] ? write_store_data : write_cores_data));
    assign bank2_write_strobe = bank2_write_wanted[0] ? write_execute_strobe : (bank2_write_wanted[1] ? write_load_strobe : (bank2_write_wanted[2] ? write_store_strobe : write_cores_strobe));
    assign bank3_read_wanted = {(read_cores_valid & (read_cores_bank == 2'd3)), (read_store_valid & (read_store_bank == 2'd3)), (read_b_valid & (read_b_bank == 2'd3)), (read_a_valid & (read_a_bank == 2'd3)), (read_d_valid & (read_d_bank == 2'd3))};
    assign bank3_read_index = bank3_read_wanted[0] ? read_d_address[10:2] : (bank3_read_wanted[1] ? read_a_address[10:2] : (bank3_read_wanted[2] ? read_b_address[10:2] : (bank3_read_wanted[3] ? read_store_address[10:2] : read_cores_address[10:2])));
    always @(posedge clk) bank3_output <= bank3_words[bank3_read_index];
    assign bank3_write_wanted = {(write_cores_valid & (write_cores_bank == 2'd3)), (write_store_valid & (write_store_bank == 2'd3)), (write_load_valid & (write_load_bank == 2'd3)), (write_execute_valid & (write_execute_bank == 2'd3))};
    assign bank3_write_index = bank3_write_wanted[0] ? write_execute_address[10:2] : (bank3_write_wanted[1] ? write_load_address[10:2] : (bank3_write_wanted[2] ? write_store_address[10:2] : write_cores_address[10:2]));
    assign bank3_write_data = bank3_write_wanted[0] ? write_execute_data : (bank3_write_wanted[1] ? write_load_data : (bank3_write_wanted[2] ? write_store_data : write_cores_data));
    assign bank3_write_strobe = bank3_write_wanted[0] ? write_execute_strobe : (bank3_write_wanted[1] ? write_load_strobe : (bank3_write_wanted[2] ? write_store_strobe : write_cores_strobe));
    always @(posedge clk) read_d_answering_bank <= read_d_bank;
    always @(posedge clk) read_a_answering_bank <= read_a_bank;
    always @(posedge clk) read_b_answering_bank <= read_b_bank;
    always @(posedge clk) read_store_answering_bank <= read_store_bank;
    always @(posedge clk) read_cores_answering_bank <= read_cores_bank;
    wire unused = &{1'b0, bank0_read_wanted[4], bank1_read_wanted[4], bank2_read_wanted[4], bank3_read_wanted[4]};
endmodule

module warpmesh_scratchpad (
    clk,
    rst,
    read_d_valid,
    read_d_ready,
    read_d_address,
    read_d_data,
    read_a_valid,
    read_a_ready,
    read_a_address,
    read_a_data,
    read_b_valid,
    read_b_ready,
    read_b_address,
    read_b_data,
    read_store_valid,
    read_store_ready,
    read_store_address,
    read_store_data,
    write_execute_valid,
    write_execute_ready,
    write_execute_address,
    write_execute_strobe,
    write_execute_data,
    write_load_valid,
    write_load_ready,
    write_load_address,
    write_load_strobe,
    write_load_data,
    write_store_valid,
    write_store_ready,
    write_store_address,
    write_store_strobe,
    write_store_data,
    shared_valid,
    shared_ready,
    shared_line,
    shared_strobe,
    shared_wdata,
    shared_rvalid,
    shared_rdata,
    serves_cores
);
    input wire clk;
    input wire rst;
    input wire read_d_valid;
    output wire read_d_ready;
    input wire [10:0] read_d_address;
    output wire [255:0] read_d_data;
    input wire read_a_valid;
    output wire read_a_ready;
    input wire [10:0] read_a_address;
    output wire [255:0] read_a_data;
    input wire read_b_valid;
    output wire read_b_ready;
    input wire [10:0] read_b_address;
    output wire [255:0] read_b_data;
    input wire read_store_valid;
    output wire read_store_ready;
    input wire [10:0] read_store_address;
    output wire [255:0] read_store_data;
    input wire write_execute_valid;
    output wire write_execute_ready;
    input wire [10:0] write_execute_address;
    input wire [7:0] write_execute_strobe;
    input wire [255:0] write_execute_data;
    input wire write_load_valid;
    output wire write_load_ready;
    input wire [10:0] write_load_address;
    input wire [7:0] write_load_strobe;
    input wire [255:0] write_load_data;
    input wire write_store_valid;
    output wire write_store_ready;
    input wire [10:0] write_store_address;
    input wire [7:0] write_store_strobe;
    input wire [255:0] write_store_data;
    input wire shared_valid;
    output wire shared_ready;
    input wire [10:0] shared_line;
    input wire [31:0] shared_strobe;
    input wire [255:0] shared_wdata;
    output wire shared_rvalid;
    output wire [255:0] shared_rdata;
    output wire serves_cores;
    wire banks_read_d_ready;
    wire [255:0] banks_read_d_data;
    wire banks_read_a_ready;
    wire [255:0] banks_read_a_data;
    wire banks_read_b_ready;
    wire [255:0] banks_read_b_data;
    wire banks_read_store_ready;
    wire [255:0] banks_read_store_data;
    wire banks_read_cores_valid;
    wire banks_read_cores_ready;
    wire [255:0] banks_read_cores_data;
    wire banks_write_execute_ready;
    wire banks_write_load_ready;
    wire banks_write_store_ready;
    wire banks_write_cores_valid;
    wire banks_write_cores_ready;
    reg cores_waiting;
    reg [10:0] cores_line;
    reg [31:0] cores_strobe;
    reg [255:0] cores_wdata;
    reg cores_write;
    reg cores_answered;
    reg [255:0] cores_answer;
    reg cores_answer_valid;
    assign banks_read_cores_valid = cores_waiting & (~cores_write);
    assign banks_write_cores_valid = cores_waiting & cores_write;
    assign read_d_ready = banks_read_d_ready;
    assign read_d_data = banks_read_d_data;
    assign read_a_ready = banks_read_a_ready;
    assign read_a_data = banks_read_a_data;
    assign read_b_ready = banks_read_b_ready;
    assign read_b_data = banks_read_b_data;
    assign read_store_ready = banks_read_store_ready;
    assign read_store_data = banks_read_store_data;
    assign write_execute_ready = banks_write_execute_ready;
    assign write_load_ready = banks_write_load_ready;
    assign write_store_ready = banks_write_store_ready;
    assign shared_ready = (~cores_waiting) | (cores_write ? banks_write_cores_ready : banks_read_cores_ready);
    assign shared_rvalid = cores_answer_valid;
    assign shared_rdata = cores_answer;
    always @(posedge clk) begin
        if (rst) begin
            cores_waiting <= 1'd0;
        end
        else if (shared_ready) begin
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
    assign serves_cores = (banks_read_cores_valid & banks_read_cores_ready) | (banks_write_cores_valid & banks_write_cores_ready);
    always @(posedge clk) begin
        if (rst) begin
            cores_answered <= 1'd0;
        end
        else begin
            cores_answered <= banks_read_cores_valid & banks_read_cores_ready;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            cores_answer <= 256'd0;
        end
        else if (cores_answered) begin
            cores_answer <= banks_read_cores_data;
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            cores_answer_valid <= 1'd0;
        end
        else begin
            cores_answer_valid <= cores_answered;
        end
    end
    warpmesh_scratchpad_banks banks (
        .clk(clk),
        .read_d_valid(read_d_valid),
        .read_d_ready(banks_read_d_ready),
        .read_d_address(read_d_address),
        .read_d_data(banks_read_d_data),
        .read_a_valid(read_a_valid),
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
        .read_cores_valid(banks_read_cores_valid),
        .read_cores_ready(banks_read_cores_ready),
        .read_cores_address(cores_line),
        .read_cores_data(banks_read_cores_data),
        .write_execute_valid(write_execute_valid),
        .write_execute_ready(banks_write_execute_ready),
        .write_execute_address(write_execute_address),
        .write_execute_strobe({{4{write_execute_strobe[7]}}, {4{write_execute_strobe[6]}}, {4{write_execute_strobe[5]}}, {4{write_execute_strobe[4]}}, {4{write_execute_strobe[3]}}, {4{write_execute_strobe[2]}}, {4{write_execute_strobe[1]}}, {4{write_execute_strobe[0]}}}),
        .write_execute_data(write_execute_data),
        .write_load_valid(write_load_valid),
        .write_load_ready(banks_write_load_ready),
        .write_load_address(write_load_address),
        .write_load_strobe({{4{write_load_strobe[7]}}, {4{write_load_strobe[6]}}, {4{write_load_strobe[5]}}, {4{write_load_strobe[4]}}, {4{write_load_strobe[3]}}, {4{write_load_strobe[2]}}, {4{write_load_strobe[1]}}, {4{write_load_strobe[0]}}}),
        .write_load_data(write_load_data),
        .write_store_valid(write_store_valid),
        .write_store_ready(banks_write_store_ready),
        .write_store_address(write_store_address),
        .write_store_strobe({{4{write_store_strobe[7]}}, {4{write_store_strobe[6]}}, {4{write_store_strobe[5]}}, {4{write_store_strobe[4]}}, {4{write_store_strobe[3]}}, {4{write_store_strobe[2]}}, {4{write_store_strobe[1]}}, {4{write_store_strobe[0]}}}),
        .write_store_data(write_store_data),
        .write_cores_valid(banks_write_cores_valid),
        .write_cores_ready(banks_write_cores_ready),
        .write_cores_address(cores_line),
        .write_cores_strobe(cores_strobe),
        .write_cores_data(cores_wdata)
    );
endmodule

module warpmesh_accumulator_banks (
    clk,
    old_valid,
    old_ready,
    old_address,
    old_data,
    read_store_valid,
    read_store_ready,
    read_store_address,
    read_store_data,
    new_valid,
    new_ready,
    new_address,
    new_strobe,
    new_data,
    direct_valid,
    direct_ready,
    direct_address,
    direct_strobe,
    direct_data
);
    input wire clk;
    input wire old_valid;
    output wire old_ready;
    input wire [8:0] old_address;
    output wire [255:0] old_data;
    input wire read_store_valid;
    output wire read_store_ready;
    input wire [8:0] read_store_address;
    output wire [255:0] read_store_data;
    input wire new_valid;
    output wire new_ready;
    input wire [8:0] new_address;
    input wire [7:0] new_strobe;
    input wire [255:0] new_data;
    input wire direct_valid;
    output wire direct_ready;
    input wire [8:0] direct_address;
    input wire [7:0] direct_strobe;
    input wire [255:0] direct_data;
    wire old_bank;
    wire read_store_bank;
    wire new_bank;
    wire direct_bank;
    wire [1:0] bank0_read_wanted;
    wire [7:0] bank0_read_index;
    wire [1:0] bank0_write_wanted;
    wire [7:0] bank0_write_index;
    wire [255:0] bank0_write_data;
    wire [7:0] bank0_write_strobe;
    wire [1:0] bank1_read_wanted;
    wire [7:0] bank1_read_index;
    wire [1:0] bank1_write_wanted;
    wire [7:0] bank1_write_index;
    wire [255:0] bank1_write_data;
    wire [7:0] bank1_write_strobe;
    reg [255:0] bank0_output;
    reg [255:0] bank1_output;
    reg old_answering_bank;
    reg read_store_answering_bank;
    reg [255:0] bank0_words [0:255];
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
    reg [255:0] bank1_words [0:255];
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
    assign bank0_read_wanted = {(read_store_valid & (read_store_bank == 1'd0)), (old_valid & (old_bank == 1'd0))};
    assign bank0_read_index = bank0_read_wanted[0] ? old_address[8:1] : read_store_address[8:1];
    always @(posedge clk) bank0_output <= bank0_words[bank0_read_index];
    assign bank0_write_wanted = {(direct_valid & (direct_bank == 1'd0)), (new_valid & (new_bank == 1'd0))};
    assign bank0_write_index = bank0_write_wanted[0] ? new_address[8:1] : direct_address[8:1];
    assign bank0_write_data = bank0_write_wanted[0] ? new_data : direct_data;
    assign bank0_write_strobe = bank0_write_wanted[0] ? new_strobe : direct_strobe;
    assign bank1_read_wanted = {(read_store_valid & (read_store_bank == 1'd1)), (old_valid & (old_bank == 1'd1))};
    assign bank1_read_index = bank1_read_wanted[0] ? old_address[8:1] : read_store_address[8:1];
    always @(posedge clk) bank1_output <= bank1_words[bank1_read_index];
    assign bank1_write_wanted = {(direct_valid & (direct_bank == 1'd1)), (new_valid & (new_bank == 1'd1))};
    assign bank1_write_index = bank1_write_wanted[0] ? new_address[8:1] : direct_address[8:1];
    assign bank1_write_data = bank1_write_wanted[0] ? new_data : direct_data;
    assign bank1_write_strobe = bank1_write_wanted[0] ? new_strobe : direct_strobe;
    always @(posedge clk) old_answering_bank <= old_bank;
    always @(posedge clk) read_store_answering_bank <= read_store_bank;
    wire unused = &{1'b0, bank0_read_wanted[1], bank1_read_wanted[1]};
endmodule

module warpmesh_adder_lane (
    clk,
    a,
    b,
    y
);
    input wire clk;
    input wire [31:0] a;
    input wire [31:0] b;
    output wire [31:0] y;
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
    wire [26:0] sum_trailing;
    wire [26:0] sum_aligned_significand;
    wire sum_aligned_sign;
    wire [1:0] sum_aligned_special;
    wire [7:0] sum_aligned_exponent;
    wire [26:0] sum_aligned_trailing;
    wire sum_aligned_subtracts;
    wire sum_is_negative;
    wire [27:0] sum_done_significand;
    wire sum_done_sign;
    wire [1:0] sum_done_special;
    wire [7:0] sum_done_exponent;
    wire [7:0] result_rebiased;
    wire result_zeros_by_16;
    wire [27:0] result_skip_by_16;
    wire [1:0] result_zeros_by_4;
    wire [15:0] result_skip_by_4;
    wire [1:0] result_zeros_by_1;
    wire [4:0] result_zeros;
    wire [7:0] result_room;
    wire [4:0] result_distance;
    wire [27:0] result_shifted;
    wire [25:0] result_normalised_significand;
    wire result_normalised_sign;
    wire [1:0] result_normalised_special;
    wire [7:0] result_normalised_exponent;
    wire [25:0] result_unrounded;
    wire result_overflows;
    wire [31:0] result_packed;
    reg [23:0] sum_ordered_significand;
    reg sum_ordered_sign;
    reg [1:0] sum_ordered_special;
    reg [7:0] sum_ordered_exponent;
    reg [23:0] sum_ordered_addend;
    reg sum_ordered_addend_trails;
    reg [4:0] sum_ordered_distance;
    reg sum_ordered_subtracts;
    reg [27:0] sum_added_significand;
    reg sum_added_sign;
    reg [1:0] sum_added_special;
    reg [7:0] sum_added_exponent;
    reg sum_added_subtracts;
    reg [27:0] result_counted_significand;
    reg result_counted_sign;
    reg [1:0] result_counted_special;
    reg [7:0] result_counted_exponent;
    reg [4:0] result_counted_zeros;
    reg [31:0] y_1;
    assign a_is_normal = |a[30:23];
    assign a_special = (&a[30:23]) ? {(|a[22:0]), 1'd1} : 2'd0;
    assign a_exponent = a[30:23] | {7'd0, (~a_is_normal)};
    assign a_significand = {a_is_normal, a[22:0]};
    assign b_is_normal = |b[30:23];
    assign b_special = (&b[30:23]) ? {(|b[22:0]), 1'd1} : 2'd0;
    assign b_exponent = b[30:23] | {7'd0, (~b_is_normal)};
    assign b_significand = {b_is_normal, b[22:0]};
    assign sum_rebiased = {1'd0, a_exponent};
    assign sum_lead = sum_rebiased - {1'd0, b_exponent};
    assign sum_distance = (sum_lead ^ {9{sum_lead[8]}}) + {8'd0, sum_lead[8]};
    assign sum_addend_trails = a_special[0] | (~((b_special[0] | (a[30:0] == 31'd0)) | sum_lead[8]));
    assign sum_signs_differ = a[31] ^ b[31];
    assign sum_special = (a_special[0] | b_special[0]) ? {((a_special[1] | b_special[1]) | ((a_special[0] & b_special[0]) & sum_signs_differ)), 1'd1} : 2'd0;
    always @(posedge clk) sum_ordered_significand <= a_significand;
    always @(posedge clk) sum_ordered_sign <= b[31] ^ (sum_addend_trails & sum_signs_differ);
    always @(posedge clk) sum_ordered_special <= sum_special;
    always @(posedge clk) sum_ordered_exponent <= b_exponent ^ ({8{sum_addend_trails}} & (sum_rebiased[7:0] ^ b_exponent));
    always @(posedge clk) sum_ordered_addend <= b_significand;
    always @(posedge clk) sum_ordered_addend_trails <= sum_addend_trails;
    always @(posedge clk) sum_ordered_distance <= sum_distance[4:0] | {5{(|sum_distance[8:5])}};
    always @(posedge clk) sum_ordered_subtracts <= sum_signs_differ & (~sum_special[0]);
    assign sum_trailing = {sum_ordered_significand, 3'd0} ^ ({27{sum_ordered_addend_trails}} & ({sum_ordered_addend, 3'd0} ^ {sum_ordered_significand, 3'd0}));
    assign sum_aligned_significand = {sum_ordered_addend, 3'd0} ^ ({27{sum_ordered_addend_trails}} & ({sum_ordered_significand, 3'd0} ^ {sum_ordered_addend, 3'd0}));
    assign sum_aligned_sign = sum_ordered_sign;
    assign sum_aligned_special = sum_ordered_special;
    assign sum_aligned_exponent = sum_ordered_exponent;
    assign sum_aligned_trailing = (sum_trailing >> sum_ordered_distance) | {26'd0, (|(sum_trailing & (~((~27'd0) << sum_ordered_distance))))};
    assign sum_aligned_subtracts = sum_ordered_subtracts;
    always @(posedge clk) sum_added_significand <= {1'd0, sum_aligned_significand} + (({1'd0, sum_aligned_trailing} ^ {28{sum_aligned_subtracts}}) + {27'd0, sum_aligned_subtracts});
    always @(posedge clk) sum_added_sign <= sum_aligned_sign;
    always @(posedge clk) sum_added_special <= sum_aligned_special;
    always @(posedge clk) sum_added_exponent <= sum_aligned_exponent;
    always @(posedge clk) sum_added_subtracts <= sum_aligned_subtracts;
    assign sum_is_negative = sum_added_subtracts & sum_added_significand[27];
    assign sum_done_significand = (sum_added_significand ^ {28{sum_is_negative}}) + {27'd0, sum_is_negative};
    assign sum_done_sign = (sum_added_sign ^ sum_is_negative) & (~(sum_added_subtracts & (sum_added_significand == 28'd0)));
    assign sum_done_special = sum_added_special;
    assign sum_done_exponent = sum_added_exponent;
    assign result_rebiased = sum_done_exponent + 8'd1;
    assign result_zeros_by_16 = sum_done_significand[27:12] == 16'd0;
    assign result_skip_by_16 = sum_done_significand << {result_zeros_by_16, 4'd0};
    assign result_zeros_by_4 = {(result_skip_by_16[27:20] == 8'd0), (((result_skip_by_16[27:24] == 4'd0) ^ (result_skip_by_16[27:20] == 8'd0)) ^ (result_skip_by_16[27:16] == 12'd0))};
    assign result_skip_by_4 = result_skip_by_16[27:12] << {result_zeros_by_4, 2'd0};
    assign result_zeros_by_1 = {(result_skip_by_4[15:14] == 2'd0), (((result_skip_by_4[15] == 1'd0) ^ (result_skip_by_4[15:14] == 2'd0)) ^ (result_skip_by_4[15:13] == 3'd0))};
    assign result_zeros = {result_zeros_by_16, result_zeros_by_4, result_zeros_by_1};
    always @(posedge clk) result_counted_significand <= sum_done_significand;
    always @(posedge clk) result_counted_sign <= sum_done_sign;
    always @(posedge clk) result_counted_special <= sum_done_special;
    always @(posedge clk) result_counted_exponent <= result_rebiased;
    always @(posedge clk) result_counted_zeros <= result_zeros;
    assign result_room = result_counted_exponent - 8'd1;
    assign result_distance = (result_room < {3'd0, result_counted_zeros}) ? result_room[4:0] : result_counted_zeros;
    assign result_shifted = result_counted_significand << result_distance;
    assign result_normalised_significand = {result_shifted[27:3], (|result_shifted[2:0])};
    assign result_normalised_sign = result_counted_sign;
    assign result_normalised_special = result_counted_special;
    assign result_normalised_exponent = result_counted_exponent - {3'd0, result_distance};
    assign result_unrounded = result_normalised_significand;
    assign result_overflows = result_normalised_significand[25] & (8'd254 < result_normalised_exponent);
    assign result_packed = {(result_normalised_sign & (~result_normalised_special[1])), ((result_normalised_special[0] | result_overflows) ? {(~8'd0), result_normalised_special[1], 22'd0} : ({({8{result_normalised_significand[25]}} & result_normalised_exponent), result_unrounded[24:2]} + {30'd0, (result_unrounded[1] & (result_unrounded[2] | result_unrounded[0]))}))};
    always @(posedge clk) y_1 <= result_packed;
    assign y = y_1;
    wire unused = &{1'b0, result_skip_by_16[11:0], result_skip_by_4[12:0], result_unrounded[25]};
endmodule

module warpmesh_adder (
    clk,
    a,
    b,
    y
);
    input wire clk;
    input wire [255:0] a;
    input wire [255:0] b;
    output wire [255:0] y;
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

module warpmesh_accumulator (
    clk,
    rst,
    read_store_valid,
    read_store_ready,
    read_store_address,
    read_store_data,
    write_execute_valid,
    write_execute_ready,
    write_execute_address,
    write_execute_strobe,
    write_execute_data,
    write_load_valid,
    write_load_ready,
    write_load_address,
    write_load_strobe,
    write_load_data,
    execute_adds,
    load_adds,
    sum_valid,
    sum_address,
    sum_strobe,
    sum_data
);
    input wire clk;
    input wire rst;
    input wire read_store_valid;
    output wire read_store_ready;
    input wire [8:0] read_store_address;
    output wire [255:0] read_store_data;
    input wire write_execute_valid;
    output wire write_execute_ready;
    input wire [8:0] write_execute_address;
    input wire [7:0] write_execute_strobe;
    input wire [255:0] write_execute_data;
    input wire write_load_valid;
    output wire write_load_ready;
    input wire [8:0] write_load_address;
    input wire [7:0] write_load_strobe;
    input wire [255:0] write_load_data;
    input wire execute_adds;
    input wire load_adds;
    output wire sum_valid;
    output wire [8:0] sum_address;
    output wire [7:0] sum_strobe;
    output wire [255:0] sum_data;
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
    wire load_is_clear;
    wire load_goes;
    wire valid;
    wire adds;
    wire [8:0] address;
    wire [7:0] strobe;
    wire [255:0] data;
    wire [255:0] adder_y;
    reg was_read;
    reg [255:0] old;
    reg [255:0] term_1;
    reg [255:0] term_2;
    reg valid_1;
    reg [8:0] row_1;
    reg valid_2;
    reg [8:0] row_2;
    reg valid_3;
    reg [8:0] row_3;
    reg valid_4;
    reg [8:0] row_4;
    reg valid_5;
    reg [8:0] row_5;
    reg valid_6;
    reg [8:0] row_6;
    reg [7:0] strobe_1;
    reg [7:0] strobe_2;
    reg [7:0] strobe_3;
    reg [7:0] strobe_4;
    reg [7:0] strobe_5;
    reg [7:0] strobe_6;
    assign banks_new_valid = valid_6;
    assign banks_new_address = row_6;
    assign banks_new_strobe = strobe_6;
    assign banks_new_data = adder_y;
    assign read_store_ready = banks_read_store_ready;
    assign read_store_data = banks_read_store_data;
    assign write_execute_ready = 1'd1;
    assign write_load_ready = load_is_clear & (load_adds ? (~write_execute_valid) : banks_direct_ready);
    assign load_is_clear = ~((((((1'd0 | (valid_1 & (row_1 == write_load_address))) | (valid_2 & (row_2 == write_load_address))) | (valid_3 & (row_3 == write_load_address))) | (valid_4 & (row_4 == write_load_address))) | (valid_5 & (row_5 == write_load_address))) | (valid_6 & (row_6 == write_load_address)));
    assign load_goes = write_load_valid & load_is_clear;
    assign valid = write_execute_valid | (load_goes & load_adds);
    assign adds = (~write_execute_valid) | execute_adds;
    assign address = write_execute_valid ? write_execute_address : write_load_address;
    assign strobe = write_execute_valid ? write_execute_strobe : write_load_strobe;
    assign data = write_execute_valid ? write_execute_data : write_load_data;
    always @(posedge clk) was_read <= adds;
    always @(posedge clk) old <= was_read ? banks_old_data : {8{32'h80000000}};
    always @(posedge clk) term_1 <= data;
    always @(posedge clk) term_2 <= term_1;
    always @(posedge clk) begin
        if (rst) begin
            valid_1 <= 1'd0;
        end
        else begin
            valid_1 <= valid;
        end
    end
    always @(posedge clk) row_1 <= address;
    always @(posedge clk) begin
        if (rst) begin
            valid_2 <= 1'd0;
        end
        else begin
            valid_2 <= valid_1;
        end
    end
    always @(posedge clk) row_2 <= row_1;
    always @(posedge clk) begin
        if (rst) begin
            valid_3 <= 1'd0;
        end
        else begin
            valid_3 <= valid_2;
        end
    end
    always @(posedge clk) row_3 <= row_2;
    always @(posedge clk) begin
        if (rst) begin
            valid_4 <= 1'd0;
        end
        else begin
            valid_4 <= valid_3;
        end
    end
    always @(posedge clk) row_4 <= row_3;
    always @(posedge clk) begin
        if (rst) begin
            valid_5 <= 1'd0;
        end
        else begin
            valid_5 <= valid_4;
        end
    end
    always @(posedge clk) row_5 <= row_4;
    always @(posedge clk) begin
        if (rst) begin
            valid_6 <= 1'd0;
        end
        else begin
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
    warpmesh_accumulator_banks banks (
        .clk(clk),
        .old_valid(write_execute_valid ? execute_adds : (write_load_valid & load_adds)),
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
        .direct_valid(load_goes & (~load_adds)),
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
    wire unused = &{1'b0, banks_old_ready, banks_new_ready};
endmodule

module warpmesh_status_reader (
    clk,
    rst,
    port_valid,
    port_offset,
    port_data,
    values
);
    input wire clk;
    input wire rst;
    input wire port_valid;
    input wire [7:0] port_offset;
    output wire [31:0] port_data;
    input wire [191:0] values;
    reg [31:0] answer;
    assign port_data = answer;
    always @(posedge clk) begin
        if (rst) begin
            answer <= 32'd0;
        end
        else if (port_valid) begin
            if (port_offset == 8'd32 /* register BUSY */) begin
                answer <= values[31:0];
            end
            else if (port_offset == 8'd40 /* register OCCUPANCY */) begin
                answer <= values[63:32];
            end
            else if (port_offset == 8'd52 /* register STATUS */) begin
                answer <= values[95:64];
            end
            else if (port_offset == 8'd56 /* register ERROR */) begin
                answer <= values[127:96];
            end
            else if (port_offset == 8'd60 /* register ERROR_INDEX */) begin
                answer <= values[159:128];
            end
            else if (port_offset == 8'd64 /* register IDENTITY */) begin
                answer <= values[191:160];
            end
            else begin
                answer <= 32'd0;
            end
        end
    end
endmodule

module warpmesh_status (
    clk,
    rst,
    cores_read_valid,
    cores_read_offset,
    cores_read_data,
    host_read_valid,
    host_read_offset,
    host_read_data,
    write_valid,
    write_offset,
    write_data,
    busy,
    queues,
    loop_pending,
    loop_queued,
    loop_finished,
    refusal_cause,
    refusal_number,
    refusal_index,
    load_failed,
    store_failed,
    error,
    irq,
    occupancy
);
    input wire clk;
    input wire rst;
    input wire cores_read_valid;
    input wire [7:0] cores_read_offset;
    output wire [31:0] cores_read_data;
    input wire host_read_valid;
    input wire [7:0] host_read_offset;
    output wire [31:0] host_read_data;
    input wire write_valid;
    input wire [7:0] write_offset;
    input wire [31:0] write_data;
    input wire busy;
    input wire [31:0] queues;
    input wire loop_pending;
    input wire loop_queued;
    input wire loop_finished;
    input wire [7:0] refusal_cause;
    input wire [6:0] refusal_number;
    input wire [31:0] refusal_index;
    input wire load_failed;
    input wire store_failed;
    output wire error;
    output wire irq;
    output wire [7:0] occupancy;
    wire [31:0] reader_0_port_data;
    wire [31:0] reader_1_port_data;
    reg [191:0] values;
    reg [7:0] loops;
    reg [7:0] cause;
    reg [6:0] number;
    reg [31:0] index;
    reg signals_done;
    reg signals_error;
    reg raised;
    assign cores_read_data = reader_0_port_data;
    assign host_read_data = reader_1_port_data;
    assign error = |cause;
    assign irq = raised;
    assign occupancy = loops + {7'd0, loop_pending};
    always @(*) begin
        values[31:0] = {31'd0, busy};
        values[63:32] = {24'd0, occupancy};
        values[95:64] = queues;
        values[127:96] = ({24'd0, cause} << 32'd0 /* error CAUSE lsb */) | ({25'd0, number} << 32'd8 /* error OPCODE lsb */);
        values[159:128] = index;
        values[191:160] = 32'h3e4643;
    end
    always @(posedge clk) begin
        if (loop_queued && (~loop_finished)) begin
            loops <= loops + 8'd1;
        end
        else if (loop_finished && (~loop_queued)) begin
            loops <= loops - 8'd1;
        end
        if (rst) begin
            loops <= 8'd0;
        end
    end
    always @(posedge clk) begin
        if ((~error) || (write_valid && (write_offset == 8'd56 /* register ERROR */))) begin
            cause <= 8'd0;
            if (|refusal_cause) begin
                cause <= refusal_cause;
            end
            else if (load_failed) begin
                cause <= 8'd32 /* Violation BusRead */;
            end
            else if (store_failed) begin
                cause <= 8'd33 /* Violation BusWrite */;
            end
        end
        if (rst) begin
            cause <= 8'd0;
        end
    end
    always @(posedge clk) begin
        if ((~error) || (write_valid && (write_offset == 8'd56 /* register ERROR */))) begin
            number <= 7'd0;
            if (|refusal_cause) begin
                number <= refusal_number;
            end
        end
        if (rst) begin
            number <= 7'd0;
        end
    end
    always @(posedge clk) begin
        if ((~error) || (write_valid && (write_offset == 8'd56 /* register ERROR */))) begin
            index <= 32'd0;
            if (|refusal_cause) begin
                index <= refusal_index;
            end
        end
        if (rst) begin
            index <= 32'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid && (write_offset == 8'd68 /* register INTERRUPTS */)) begin
            signals_done <= write_data[0];
        end
        if (rst) begin
            signals_done <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (write_valid && (write_offset == 8'd68 /* register INTERRUPTS */)) begin
            signals_error <= write_data[1];
        end
        if (rst) begin
            signals_error <= 1'd0;
        end
    end
    always @(posedge clk) begin
        raised <= (signals_done && (~busy)) || (signals_error && error);
        if (rst) begin
            raised <= 1'd0;
        end
    end
    warpmesh_status_reader reader_0 (
        .clk(clk),
        .rst(rst),
        .port_valid(cores_read_valid),
        .port_offset(cores_read_offset),
        .port_data(reader_0_port_data),
        .values(values)
    );
    warpmesh_status_reader reader_1 (
        .clk(clk),
        .rst(rst),
        .port_valid(host_read_valid),
        .port_offset(host_read_offset),
        .port_data(reader_1_port_data),
        .values(values)
    );
    wire unused = &{1'b0, write_data[31:2]};
endmodule

module warpmesh_host_port (
    clk,
    rst,
    axil_awaddr,
    axil_awprot,
    axil_awvalid,
    axil_awready,
    axil_wdata,
    axil_wstrb,
    axil_wvalid,
    axil_wready,
    axil_bresp,
    axil_bvalid,
    axil_bready,
    axil_araddr,
    axil_arprot,
    axil_arvalid,
    axil_arready,
    axil_rdata,
    axil_rresp,
    axil_rvalid,
    axil_rready,
    cores_valid,
    cores_ready,
    cores_offset,
    cores_data,
    write_valid,
    write_ready,
    write_offset,
    write_data,
    skipped_bytes,
    read_valid,
    read_offset,
    read_data
);
    input wire clk;
    input wire rst;
    input wire [7:0] axil_awaddr;
    input wire [2:0] axil_awprot;
    input wire axil_awvalid;
    output wire axil_awready;
    input wire [31:0] axil_wdata;
    input wire [3:0] axil_wstrb;
    input wire axil_wvalid;
    output wire axil_wready;
    output wire [1:0] axil_bresp;
    output wire axil_bvalid;
    input wire axil_bready;
    input wire [7:0] axil_araddr;
    input wire [2:0] axil_arprot;
    input wire axil_arvalid;
    output wire axil_arready;
    output wire [31:0] axil_rdata;
    output wire [1:0] axil_rresp;
    output wire axil_rvalid;
    input wire axil_rready;
    input wire cores_valid;
    output wire cores_ready;
    input wire [7:0] cores_offset;
    input wire [31:0] cores_data;
    output wire write_valid;
    input wire write_ready;
    output reg [7:0] write_offset;
    output reg [31:0] write_data;
    output reg [3:0] skipped_bytes;
    output wire read_valid;
    output wire [7:0] read_offset;
    input wire [31:0] read_data;
    wire has_write;
    reg acts;
    reg [7:0] offset;
    reg has_offset;
    reg [31:0] data;
    reg [3:0] strobe;
    reg has_data;
    reg write_answered;
    reg write_refused;
    reg read_answered;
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
        if (has_write && (~cores_valid)) begin
            write_offset = offset;
        end
    end
    always @(*) begin
        write_data = cores_data;
        if (has_write && (~cores_valid)) begin
            write_data = data;
        end
    end
    always @(*) begin
        skipped_bytes = 4'd0;
        if (has_write && (~cores_valid)) begin
            skipped_bytes = ~strobe;
        end
    end
    assign read_valid = axil_arvalid && axil_arready;
    assign read_offset = {2'd0, axil_araddr[7:2]} << 8'd2;
    assign has_write = (has_offset && has_data) && (~write_answered);
    always @(*) begin
        if (offset == 8'd0 /* register INST */) begin
            acts = strobe[3];
        end
        else if (offset == 8'd68 /* register INTERRUPTS */) begin
            acts = strobe[0];
        end
        else if (offset == 8'd48 /* register CISC */) begin
            acts = &strobe;
        end
        else begin
            acts = |strobe;
        end
    end
    always @(posedge clk) begin
        if (axil_awvalid && axil_awready) begin
            offset <= {2'd0, axil_awaddr[7:2]} << 8'd2;
        end
    end
    always @(posedge clk) begin
        if (axil_awvalid && axil_awready) begin
            has_offset <= 1'd1;
        end
        if (has_write && (~cores_valid)) begin
            if (write_ready || (~acts)) begin
                has_offset <= 1'd0;
            end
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
        if (has_write && (~cores_valid)) begin
            if (write_ready || (~acts)) begin
                has_data <= 1'd0;
            end
        end
        if (rst) begin
            has_data <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (has_write && (~cores_valid)) begin
            if (write_ready || (~acts)) begin
                write_answered <= 1'd1;
            end
        end
        if (axil_bvalid && axil_bready) begin
            write_answered <= 1'd0;
        end
        if (rst) begin
            write_answered <= 1'd0;
        end
    end
    always @(posedge clk) begin
        if (has_write && (~cores_valid)) begin
            if (write_ready || (~acts)) begin
                write_refused <= ((offset == 8'd48 /* register CISC */) && (|strobe)) && (~acts);
            end
        end
        if (rst) begin
            write_refused <= 1'd0;
        end
    end
    always @(posedge clk) begin
        read_answered <= read_valid || (axil_rvalid && (~axil_rready));
        if (rst) begin
            read_answered <= 1'd0;
        end
    end
    wire unused = &{1'b0, axil_awaddr[1:0], axil_awprot, axil_araddr[1:0], axil_arprot};
endmodule

module warpmesh (
    clk,
    rst,
    reg_write_valid,
    reg_write_ready,
    reg_write_offset,
    reg_write_data,
    reg_read_offset,
    reg_read_data,
    cmd_valid,
    cmd_ready,
    cmd_funct,
    cmd_rs1,
    cmd_rs2,
    cmd_result,
    smem_valid,
    smem_ready,
    smem_line,
    smem_strobe,
    smem_wdata,
    smem_rvalid,
    smem_rdata,
    busy,
    error,
    irq,
    activity_mesh,
    activity_load,
    activity_store,
    s_axil_awaddr,
    s_axil_awprot,
    s_axil_awvalid,
    s_axil_awready,
    s_axil_wdata,
    s_axil_wstrb,
    s_axil_wvalid,
    s_axil_wready,
    s_axil_bresp,
    s_axil_bvalid,
    s_axil_bready,
    s_axil_araddr,
    s_axil_arprot,
    s_axil_arvalid,
    s_axil_arready,
    s_axil_rdata,
    s_axil_rresp,
    s_axil_rvalid,
    s_axil_rready,
    m_axi_arid,
    m_axi_araddr,
    m_axi_arlen,
    m_axi_arsize,
    m_axi_arburst,
    m_axi_arlock,
    m_axi_arcache,
    m_axi_arprot,
    m_axi_arvalid,
    m_axi_arready,
    m_axi_rid,
    m_axi_rresp,
    m_axi_rvalid,
    m_axi_rready,
    m_axi_rdata,
    m_axi_rlast,
    m_axi_awid,
    m_axi_awaddr,
    m_axi_awlen,
    m_axi_awsize,
    m_axi_awburst,
    m_axi_awlock,
    m_axi_awcache,
    m_axi_awprot,
    m_axi_awvalid,
    m_axi_awready,
    m_axi_bid,
    m_axi_bresp,
    m_axi_bvalid,
    m_axi_bready,
    m_axi_wdata,
    m_axi_wstrb,
    m_axi_wlast,
    m_axi_wvalid,
    m_axi_wready
);
    input wire clk;
    input wire rst;
    input wire reg_write_valid;
    output wire reg_write_ready;
    input wire [7:0] reg_write_offset;
    input wire [31:0] reg_write_data;
    input wire [7:0] reg_read_offset;
    output wire [31:0] reg_read_data;
    input wire cmd_valid;
    output wire cmd_ready;
    input wire [6:0] cmd_funct;
    input wire [63:0] cmd_rs1;
    input wire [63:0] cmd_rs2;
    output wire [31:0] cmd_result;
    input wire smem_valid;
    output wire smem_ready;
    input wire [10:0] smem_line;
    input wire [31:0] smem_strobe;
    input wire [255:0] smem_wdata;
    output wire smem_rvalid;
    output wire [255:0] smem_rdata;
    output wire busy;
    output wire error;
    output wire irq;
    output wire [2:0] activity_mesh;
    output wire activity_load;
    output wire activity_store;
    input wire [7:0] s_axil_awaddr;
    input wire [2:0] s_axil_awprot;
    input wire s_axil_awvalid;
    output wire s_axil_awready;
    input wire [31:0] s_axil_wdata;
    input wire [3:0] s_axil_wstrb;
    input wire s_axil_wvalid;
    output wire s_axil_wready;
    output wire [1:0] s_axil_bresp;
    output wire s_axil_bvalid;
    input wire s_axil_bready;
    input wire [7:0] s_axil_araddr;
    input wire [2:0] s_axil_arprot;
    input wire s_axil_arvalid;
    output wire s_axil_arready;
    output wire [31:0] s_axil_rdata;
    output wire [1:0] s_axil_rresp;
    output wire s_axil_rvalid;
    input wire s_axil_rready;
    output wire m_axi_arid;
    output wire [31:0] m_axi_araddr;
    output wire [7:0] m_axi_arlen;
    output wire [2:0] m_axi_arsize;
    output wire [1:0] m_axi_arburst;
    output wire m_axi_arlock;
    output wire [3:0] m_axi_arcache;
    output wire [2:0] m_axi_arprot;
    output wire m_axi_arvalid;
    input wire m_axi_arready;
    input wire m_axi_rid;
    input wire [1:0] m_axi_rresp;
    input wire m_axi_rvalid;
    output wire m_axi_rready;
    input wire [255:0] m_axi_rdata;
    input wire m_axi_rlast;
    output wire m_axi_awid;
    output wire [31:0] m_axi_awaddr;
    output wire [7:0] m_axi_awlen;
    output wire [2:0] m_axi_awsize;
    output wire [1:0] m_axi_awburst;
    output wire m_axi_awlock;
    output wire [3:0] m_axi_awcache;
    output wire [2:0] m_axi_awprot;
    output wire m_axi_awvalid;
    input wire m_axi_awready;
    input wire m_axi_bid;
    input wire [1:0] m_axi_bresp;
    input wire m_axi_bvalid;
    output wire m_axi_bready;
    output wire [255:0] m_axi_wdata;
    output wire [31:0] m_axi_wstrb;
    output wire m_axi_wlast;
    output wire m_axi_wvalid;
    input wire m_axi_wready;
    wire command_port_write_valid;
    wire command_port_write_ready;
    wire [7:0] command_port_write_offset;
    wire [31:0] command_port_write_data;
    wire command_port_direct_ready;
    wire command_port_commands_valid;
    wire [135:0] command_port_commands_data;
    wire command_port_entering_valid;
    wire [135:0] command_port_entering_data;
    wire command_port_loop_queued;
    wire command_port_loop_pending;
    wire command_port_holding;
    wire decoder_commands_ready;
    wire [7:0] decoder_refusal_cause;
    wire [6:0] decoder_refusal_number;
    wire [31:0] decoder_refusal_index;
    wire decoder_jobs_valid;
    wire [161:0] decoder_jobs_data;
    wire [246:0] decoder_transfer;
    wire [238:0] decoder_product;
    wire tracker_jobs_ready;
    wire tracker_start_load_valid;
    wire [246:0] tracker_start_load_data;
    wire [7:0] tracker_load_jobs;
    wire tracker_load_running;
    wire tracker_load_blocked;
    wire tracker_start_execute_valid;
    wire [238:0] tracker_start_execute_data;
    wire [7:0] tracker_execute_jobs;
    wire tracker_execute_running;
    wire tracker_execute_blocked;
    wire tracker_start_store_valid;
    wire [246:0] tracker_start_store_data;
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
    wire execute_accumulator_valid;
    wire [8:0] execute_accumulator_address;
    wire [7:0] execute_accumulator_strobe;
    wire [255:0] execute_accumulator_data;
    wire execute_adds;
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
    wire store_scratchpad_read_valid;
    wire [10:0] store_scratchpad_read_address;
    wire store_accumulator_read_valid;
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
    wire [31:0] registers_cores_read_data;
    wire [31:0] registers_host_read_data;
    wire registers_error;
    wire registers_irq;
    wire [7:0] registers_occupancy;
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
    reg [2:0] last_mesh;
    reg last_load;
    reg last_store;
    assign command_port_write_valid = host_write_valid;
    assign command_port_write_offset = host_write_offset;
    assign command_port_write_data = host_write_data;
    assign load_accumulator_ready = accumulator_write_load_ready;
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
    assign busy = (command_port_holding | decoder_jobs_valid) | tracker_holding;
    assign error = registers_error;
    assign irq = registers_irq;
    always @(posedge clk) begin
        if (rst) begin
            last_mesh <= 3'd0;
        end
        else begin
            last_mesh <= execute_feeds ? 3'd1 : (execute_is_due ? 3'd4 : ((tracker_execute_waits_for_load | ((~tracker_execute_blocked) & tracker_load_running)) ? 3'd2 : ((tracker_execute_waits_for_store | ((~tracker_execute_blocked) & tracker_store_running)) ? 3'd3 : (tracker_execute_waits_for_execute ? 3'd4 : 3'd0))));
        end
    end
    assign activity_mesh = last_mesh;
    always @(posedge clk) begin
        if (rst) begin
            last_load <= 1'd0;
        end
        else begin
            last_load <= tracker_load_running;
        end
    end
    assign activity_load = last_load;
    always @(posedge clk) begin
        if (rst) begin
            last_store <= 1'd0;
        end
        else begin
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
    assign m_axi_arvalid = load_m_axi_arvalid;
    assign m_axi_rready = load_m_axi_rready;
    assign m_axi_awid = store_m_axi_awid;
    assign m_axi_awaddr = store_m_axi_awaddr;
    assign m_axi_awlen = store_m_axi_awlen;
    assign m_axi_awsize = store_m_axi_awsize;
    assign m_axi_awburst = store_m_axi_awburst;
    assign m_axi_awlock = store_m_axi_awlock;
    assign m_axi_awcache = store_m_axi_awcache;
    assign m_axi_awprot = store_m_axi_awprot;
    assign m_axi_awvalid = store_m_axi_awvalid;
    assign m_axi_bready = store_m_axi_bready;
    assign m_axi_wdata = store_m_axi_wdata;
    assign m_axi_wstrb = store_m_axi_wstrb;
    assign m_axi_wlast = store_m_axi_wlast;
    assign m_axi_wvalid = store_m_axi_wvalid;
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
    assign probe_replace_sum = (load_accumulator_valid & load_accumulator_ready) & (~load_adds);
    assign probe_replace_sum_address = load_accumulator_address;
    assign probe_replace_sum_strobe = load_accumulator_strobe;
    assign probe_replace_sum_data = load_accumulator_data;
    assign probe_write_sum = accumulator_sum_valid;
    assign probe_write_sum_address = accumulator_sum_address;
    assign probe_write_sum_strobe = accumulator_sum_strobe;
    assign probe_write_sum_data = accumulator_sum_data;
    assign probe_load_adds = (load_accumulator_valid & load_accumulator_ready) & load_adds;
    assign probe_execute_adds = execute_accumulator_valid;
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
    warpmesh_command_port command_port (
        .clk(clk),
        .rst(rst),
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
        .commands_data(command_port_commands_data),
        .entering_valid(command_port_entering_valid),
        .entering_data(command_port_entering_data),
        .loop_queued(command_port_loop_queued),
        .loop_pending(command_port_loop_pending),
        .holding(command_port_holding)
    );
    warpmesh_decoder decoder (
        .clk(clk),
        .rst(rst),
        .commands_valid(command_port_commands_valid),
        .commands_ready(decoder_commands_ready),
        .commands_data(command_port_commands_data),
        .refusal_cause(decoder_refusal_cause),
        .refusal_number(decoder_refusal_number),
        .refusal_index(decoder_refusal_index),
        .jobs_valid(decoder_jobs_valid),
        .jobs_ready(tracker_jobs_ready),
        .jobs_data(decoder_jobs_data),
        .transfer(decoder_transfer),
        .product(decoder_product)
    );
    warpmesh_tracker tracker (
        .clk(clk),
        .rst(rst),
        .jobs_valid(decoder_jobs_valid),
        .jobs_ready(tracker_jobs_ready),
        .jobs_data(decoder_jobs_data),
        .transfer(decoder_transfer),
        .product(decoder_product),
        .start_load_valid(tracker_start_load_valid),
        .start_load_ready(load_jobs_ready),
        .start_load_data(tracker_start_load_data),
        .load_done(load_done),
        .load_jobs(tracker_load_jobs),
        .load_running(tracker_load_running),
        .load_blocked(tracker_load_blocked),
        .start_execute_valid(tracker_start_execute_valid),
        .start_execute_ready(execute_jobs_ready),
        .start_execute_data(tracker_start_execute_data),
        .execute_done(execute_done),
        .execute_jobs(tracker_execute_jobs),
        .execute_running(tracker_execute_running),
        .execute_blocked(tracker_execute_blocked),
        .start_store_valid(tracker_start_store_valid),
        .start_store_ready(store_jobs_ready),
        .start_store_data(tracker_start_store_data),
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
        .holding(tracker_holding)
    );
    warpmesh_load load (
        .clk(clk),
        .rst(rst),
        .jobs_valid(tracker_start_load_valid),
        .jobs_ready(load_jobs_ready),
        .jobs_data(tracker_start_load_data),
        .m_axi_arid(load_m_axi_arid),
        .m_axi_araddr(load_m_axi_araddr),
        .m_axi_arlen(load_m_axi_arlen),
        .m_axi_arsize(load_m_axi_arsize),
        .m_axi_arburst(load_m_axi_arburst),
        .m_axi_arlock(load_m_axi_arlock),
        .m_axi_arcache(load_m_axi_arcache),
        .m_axi_arprot(load_m_axi_arprot),
        .m_axi_arvalid(load_m_axi_arvalid),
        .m_axi_arready(m_axi_arready),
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
        .rst(rst),
        .jobs_valid(tracker_start_execute_valid),
        .jobs_ready(execute_jobs_ready),
        .jobs_data(tracker_start_execute_data),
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
        .accumulator_valid(execute_accumulator_valid),
        .accumulator_ready(accumulator_write_execute_ready),
        .accumulator_address(execute_accumulator_address),
        .accumulator_strobe(execute_accumulator_strobe),
        .accumulator_data(execute_accumulator_data),
        .adds(execute_adds),
        .scratchpad_valid(execute_scratchpad_valid),
        .scratchpad_ready(scratchpad_write_execute_ready),
        .scratchpad_address(execute_scratchpad_address),
        .scratchpad_strobe(execute_scratchpad_strobe),
        .scratchpad_data(execute_scratchpad_data),
        .done(execute_done)
    );
    warpmesh_store store (
        .clk(clk),
        .rst(rst),
        .jobs_valid(tracker_start_store_valid),
        .jobs_ready(store_jobs_ready),
        .jobs_data(tracker_start_store_data),
        .m_axi_awid(store_m_axi_awid),
        .m_axi_awaddr(store_m_axi_awaddr),
        .m_axi_awlen(store_m_axi_awlen),
        .m_axi_awsize(store_m_axi_awsize),
        .m_axi_awburst(store_m_axi_awburst),
        .m_axi_awlock(store_m_axi_awlock),
        .m_axi_awcache(store_m_axi_awcache),
        .m_axi_awprot(store_m_axi_awprot),
        .m_axi_awvalid(store_m_axi_awvalid),
        .m_axi_awready(m_axi_awready),
        .m_axi_bid(m_axi_bid),
        .m_axi_bresp(m_axi_bresp),
        .m_axi_bvalid(m_axi_bvalid),
        .m_axi_bready(store_m_axi_bready),
        .failed(store_failed),
        .scratchpad_read_valid(store_scratchpad_read_valid),
        .scratchpad_read_ready(scratchpad_read_store_ready),
        .scratchpad_read_address(store_scratchpad_read_address),
        .scratchpad_read_data(scratchpad_read_store_data),
        .accumulator_read_valid(store_accumulator_read_valid),
        .accumulator_read_ready(accumulator_read_store_ready),
        .accumulator_read_address(store_accumulator_read_address),
        .accumulator_read_data(accumulator_read_store_data),
        .bytes(store_bytes),
        .m_axi_wdata(store_m_axi_wdata),
        .m_axi_wstrb(store_m_axi_wstrb),
        .m_axi_wlast(store_m_axi_wlast),
        .m_axi_wvalid(store_m_axi_wvalid),
        .m_axi_wready(m_axi_wready),
        .scratchpad_write_valid(store_scratchpad_write_valid),
        .scratchpad_write_ready(scratchpad_write_store_ready),
        .scratchpad_write_address(store_scratchpad_write_address),
        .scratchpad_write_strobe(store_scratchpad_write_strobe),
        .scratchpad_write_data(store_scratchpad_write_data),
        .done(store_done)
    );
    warpmesh_scratchpad scratchpad (
        .clk(clk),
        .rst(rst),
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
        .rst(rst),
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
        .sum_valid(accumulator_sum_valid),
        .sum_address(accumulator_sum_address),
        .sum_strobe(accumulator_sum_strobe),
        .sum_data(accumulator_sum_data)
    );
    warpmesh_status registers (
        .clk(clk),
        .rst(rst),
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
        .queues(((((((32'd0 | {31'd0, (|tracker_load_jobs)}) | {30'd0, {(|tracker_execute_jobs), 1'd0}}) | {29'd0, {(|tracker_store_jobs), 2'd0}}) | {27'd0, {tracker_load_blocked, 4'd0}}) | {26'd0, {tracker_execute_blocked, 5'd0}}) | {25'd0, {tracker_store_blocked, 6'd0}}) | {23'd0, {command_port_holding, 8'd0}}),
        .loop_pending(command_port_loop_pending),
        .loop_queued(command_port_loop_queued),
        .loop_finished(tracker_loop_finished),
        .refusal_cause(decoder_refusal_cause),
        .refusal_number(decoder_refusal_number),
        .refusal_index(decoder_refusal_index),
        .load_failed(load_failed),
        .store_failed(store_failed),
        .error(registers_error),
        .irq(registers_irq),
        .occupancy(registers_occupancy)
    );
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
        .read_data(registers_host_read_data)
    );
    wire unused = &{1'b0, command_port_entering_valid, command_port_entering_data, load_bytes, store_bytes, probe_read_d, probe_read_d_address, probe_read_a, probe_read_a_address, probe_read_b, probe_read_b_address, probe_read_store, probe_read_store_address, probe_write_execute, probe_write_execute_address, probe_write_execute_strobe, probe_write_execute_data, probe_write_load, probe_write_load_address, probe_write_load_strobe, probe_write_load_data, probe_write_store, probe_write_store_address, probe_write_store_strobe, probe_write_store_data, probe_replace_sum, probe_replace_sum_address, probe_replace_sum_strobe, probe_replace_sum_data, probe_write_sum, probe_write_sum_address, probe_write_sum_strobe, probe_write_sum_data, probe_load_adds, probe_execute_adds, probe_serves_cores, probe_load_done, probe_load_jobs, probe_load_running, probe_load_waits_for_load, probe_load_waits_for_execute, probe_load_waits_for_store, probe_execute_done, probe_execute_jobs, probe_execute_running, probe_execute_waits_for_load, probe_execute_waits_for_execute, probe_execute_waits_for_store, probe_store_done, probe_store_jobs, probe_store_running, probe_store_waits_for_load, probe_store_waits_for_execute, probe_store_waits_for_store, probe_occupancy, probe_refusal_cause, probe_refusal_index};
endmodule
