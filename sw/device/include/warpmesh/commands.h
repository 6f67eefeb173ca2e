/* The matrix unit's commands, under Gemmini's names. Each macro is a braced block that issues without waiting.
 *
 * Columns come before rows. Strides are in bytes in a configuration, and in elements in a loop. A local address is a
 * scratchpad row, or an accumulator row with WM_LOCAL_ACCUMULATOR(1) set. Addresses and strides use their
 * low 32 bits. Any other value that does not fit its field ends the program. */
#ifndef WARPMESH_COMMANDS_H
#define WARPMESH_COMMANDS_H

#include <include/gemmini_params.h>
#include <stdint.h>
#include <warpmesh/fields.h>
#include <warpmesh/isa.h>
#include <warpmesh/unit.h>

#define OUTPUT_STATIONARY 0
#define WEIGHT_STATIONARY 1

#define NO_ACTIVATION 0
#define RELU WM_ACTIVATION_RELU
#define LAYERNORM WM_ACTIVATION_LAYERNORM
#define IGELU WM_ACTIVATION_IGELU
#define SOFTMAX WM_ACTIVATION_SOFTMAX

#define GARBAGE_ADDR ((uint32_t)WM_GARBAGE_ADDRESS)

/* Defines T_to_T_bits and T_bits_to_T, which turn a value into its bit pattern and back. */
#define WM_BIT_CASTS(T)                               \
  static inline T##_bits T##_to_##T##_bits(T value) { \
    T##_bits bits;                                    \
    __builtin_memcpy(&bits, &value, sizeof bits);     \
    return bits;                                      \
  }                                                   \
  static inline T T##_bits_to_##T(T##_bits bits) {    \
    T value;                                          \
    __builtin_memcpy(&value, &bits, sizeof value);    \
    return value;                                     \
  }
WM_BIT_CASTS(elem_t)
WM_BIT_CASTS(acc_t)
WM_BIT_CASTS(scale_t)
WM_BIT_CASTS(scale_acc_t)
WM_BIT_CASTS(acc_scale_t)

static inline uint32_t wm_float_bits(float value) {
  uint32_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

#define WM_COMMAND(name, rs1, rs2) ROCC_INSTRUCTION_RS1_RS2(XCUSTOM_ACC, rs1, rs2, k_##name)
/* Quicker, for the commands that set a loop's addresses and strides, of which only 32 bits count. */
#define WM_LOOP_SET(name, rs1, rs2) WM_ISSUE_WORDS(k_LOOP_WS_CONFIG_##name, (uintptr_t)(rs1), (uintptr_t)(rs2))
#define WM_TILE(address, cols, rows) \
  (WM_TILE_ADDRESS(address) | WM_PUT(TILE_COLUMNS, cols) | WM_PUT(TILE_ROWS, rows))

/* Loads, through load state 0, 1 or 2. */

#define gemmini_extended_mvin(dram, spad, cols, rows) WM_COMMAND(MVIN, WM_ADDRESS(dram), WM_TILE(spad, cols, rows))
#define gemmini_extended_mvin2(dram, spad, cols, rows) WM_COMMAND(MVIN2, WM_ADDRESS(dram), WM_TILE(spad, cols, rows))
#define gemmini_extended_mvin3(dram, spad, cols, rows) WM_COMMAND(MVIN3, WM_ADDRESS(dram), WM_TILE(spad, cols, rows))
#define gemmini_block_mvin(dram, spad, blocks) gemmini_extended_mvin(dram, spad, (blocks) * DIM, DIM)
#define gemmini_mvin(dram, spad) gemmini_extended_mvin(dram, spad, DIM, DIM)

/* Stores, to main memory or to the scratchpad. */

#define gemmini_extended_mvout(dram, spad, cols, rows) WM_COMMAND(MVOUT, WM_ADDRESS(dram), WM_TILE(spad, cols, rows))
#define gemmini_mvout(dram, spad) gemmini_extended_mvout(dram, spad, DIM, DIM)
#define gemmini_extended_mvout_spad(dst, dst_stride, src, cols, rows) \
  WM_COMMAND(MVOUT_SPAD, WM_COPY_ROW(dst) | WM_COPY_STEP(dst_stride), WM_TILE(src, cols, rows))
#define gemmini_mvout_spad(dst, src) gemmini_extended_mvout_spad(dst, 1, src, DIM, DIM)

/* One block product: a preload, then a compute. Weight-stationary preloads B and computes with a bias D;
 * output-stationary is the other way round. */

#define gemmini_extended_preload(BD, C, BD_cols, BD_rows, C_cols, C_rows) \
  WM_COMMAND(PRELOAD, WM_TILE(BD, BD_cols, BD_rows), WM_TILE(C, C_cols, C_rows))
#define gemmini_preload(BD, C) gemmini_extended_preload(BD, C, DIM, DIM, DIM, DIM)
#define gemmini_preload_zeros(C) gemmini_preload(GARBAGE_ADDR, C)
#define gemmini_extended_compute_preloaded(A, BD, A_cols, A_rows, BD_cols, BD_rows) \
  WM_COMMAND(COMPUTE_PRELOADED, WM_TILE(A, A_cols, A_rows), WM_TILE(BD, BD_cols, BD_rows))
#define gemmini_extended_compute_accumulated(A, BD, A_cols, A_rows, BD_cols, BD_rows) \
  WM_COMMAND(COMPUTE_ACCUMULATE, WM_TILE(A, A_cols, A_rows), WM_TILE(BD, BD_cols, BD_rows))
#define gemmini_compute_preloaded(A, BD) gemmini_extended_compute_preloaded(A, BD, DIM, DIM, DIM, DIM)
#define gemmini_compute_accumulated(A, BD) gemmini_extended_compute_accumulated(A, BD, DIM, DIM, DIM, DIM)

/* Configuration of the array. */

#define gemmini_extended3_config_ex(dataflow, act, shift, acc_scale, C_stride, A_stride, A_transpose, B_transpose, \
                                    only_strides)                                                                  \
  WM_COMMAND(CONFIG,                                                                                               \
             WM_CONFIG_KIND(CONFIG_EX) | WM_PUT(CONFIG_EXECUTE_WEIGHT_STATIONARY, dataflow) |                      \
                 WM_PUT(CONFIG_EXECUTE_ACTIVATION, act) | WM_FLAG(CONFIG_EXECUTE_STEPS_ONLY, only_strides) |       \
                 WM_FLAG(CONFIG_EXECUTE_TRANSPOSE_A, A_transpose) |                                                \
                 WM_FLAG(CONFIG_EXECUTE_TRANSPOSE_B, B_transpose) | WM_PUT(CONFIG_EXECUTE_A_STEP, A_stride) |      \
                 WM_CONFIG_EXECUTE_OPERAND_SCALE(acc_scale_t_to_acc_scale_t_bits((acc_scale_t)(acc_scale))),       \
             WM_CONFIG_EXECUTE_SHIFT(shift) | WM_PUT(CONFIG_EXECUTE_C_STEP, C_stride))
#define gemmini_extended2_config_ex(dataflow, act, shift, A_stride, A_transpose, B_transpose) \
  gemmini_extended3_config_ex(dataflow, act, shift, ACC_SCALE_IDENTITY, 1, A_stride, A_transpose, B_transpose, 0)
#define gemmini_extended_config_ex(dataflow, act, shift, A_stride, A_transpose, B_transpose) \
  gemmini_extended2_config_ex(dataflow, act, shift, A_stride, A_transpose, B_transpose)
#define gemmini_config_ex(dataflow, act, shift) gemmini_extended_config_ex(dataflow, act, shift, 1, 0, 0)

/* Configuration of a load state. */

/* This takes a scale that is already a scale_t. */
#define WM_CONFIG_LOAD(stride, scale, shrunk, block_stride, repeats, id)                                       \
  WM_COMMAND(CONFIG,                                                                                           \
             WM_CONFIG_KIND(CONFIG_LD) | WM_FLAG(CONFIG_LOAD_SHRUNK, shrunk) | WM_PUT(CONFIG_LOAD_STATE, id) | \
                 WM_PUT(CONFIG_LOAD_REPEATS, repeats) | WM_PUT(CONFIG_LOAD_BLOCK_STEP, block_stride) |         \
                 WM_CONFIG_LOAD_SCALE(scale_t_to_scale_t_bits(scale)),                                         \
             WM_CONFIG_LOAD_STRIDE(stride))
#define gemmini_extended5_config_ld(stride, scale, shrunk, block_stride, repeats, id) \
  WM_CONFIG_LOAD(stride, WM_LOAD_SCALE(scale), shrunk, block_stride, repeats, id)
#define gemmini_extended4_config_ld(stride, scale, shrunk, block_stride, id) \
  gemmini_extended5_config_ld(stride, scale, shrunk, block_stride, 1, id)
#define gemmini_extended3_config_ld(stride, scale, shrunk, id) \
  gemmini_extended4_config_ld(stride, scale, shrunk, DIM, id)
#define gemmini_extended2_config_ld(stride, scale, shrunk) gemmini_extended3_config_ld(stride, scale, shrunk, 0)
#define gemmini_extended_config_ld(stride, scale) gemmini_extended2_config_ld(stride, scale, 0)
#define gemmini_config_ld(stride) gemmini_extended_config_ld(stride, MVIN_SCALE_IDENTITY)

/* Configuration of stores. */

#define gemmini_extended2_config_st(stride, act, scale, pool_stride, pool_size, pool_out_dim, porows, pocols, orows, \
                                    ocols, upad, lpad)                                                               \
  WM_COMMAND(CONFIG,                                                                                                 \
             WM_CONFIG_KIND(CONFIG_ST) | WM_PUT(CONFIG_STORE_ACTIVATION, act) |                                      \
                 WM_PUT(CONFIG_STORE_POOL_STRIDE, pool_stride) | WM_PUT(CONFIG_STORE_POOL_SIZE, pool_size) |         \
                 WM_PUT(CONFIG_STORE_UPPER_PAD, upad) | WM_PUT(CONFIG_STORE_LEFT_PAD, lpad) |                        \
                 WM_PUT(CONFIG_STORE_POOL_OUT_DIM, pool_out_dim) | WM_PUT(CONFIG_STORE_POOLED_ROWS, porows) |        \
                 WM_PUT(CONFIG_STORE_POOLED_COLUMNS, pocols) | WM_PUT(CONFIG_STORE_IMAGE_ROWS, orows) |              \
                 WM_PUT(CONFIG_STORE_IMAGE_COLUMNS, ocols),                                                          \
             WM_CONFIG_STORE_STRIDE(stride) | WM_CONFIG_STORE_SCALE(wm_float_bits(WM_FACTOR(scale))))
#define gemmini_extended_config_st(stride, act, scale) \
  gemmini_extended2_config_st(stride, act, scale, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define gemmini_config_st(stride) gemmini_extended_config_st(stride, NO_ACTIVATION, ACC_SCALE_IDENTITY)

/* The constants of iGELU and softmax, bit 2 of the activation, and the set of statistics that later stores use. */
#define gemmini_config_norm(q_const, q_const_type, id_only, act_msb, stat_id, qb, qc)                              \
  WM_COMMAND(CONFIG,                                                                                               \
             WM_CONFIG_KIND(CONFIG_BERT) | WM_PUT(CONFIG_NORMALIZE_STAT_ID, stat_id) |                             \
                 WM_FLAG(CONFIG_NORMALIZE_ACTIVATION_HIGH, act_msb) | WM_FLAG(CONFIG_NORMALIZE_ID_ONLY, id_only) | \
                 WM_FLAG(CONFIG_NORMALIZE_CONSTANT_KIND, q_const_type) | WM_CONFIG_NORMALIZE_CONSTANT(q_const),    \
             WM_CONFIG_NORMALIZE_QB(qb) | WM_CONFIG_NORMALIZE_QC(qc))

/* Empties Gemmini's TLB. This unit has none, so it does nothing. */
#define gemmini_flush(skip) WM_COMMAND(FLUSH, skip, 0)

#define gemmini_fence() wm_wait()

/* Loops over I x J x K blocks, of which the last along each side lacks pad_I, pad_J or pad_K rows or columns. */

#define WM_LOOP_BOUNDS(I, J, K, pad_I, pad_J, pad_K)                                                  \
  WM_COMMAND(LOOP_WS_CONFIG_BOUNDS,                                                                   \
             WM_LOOP_BOUNDS_PAD_I(pad_I) | WM_LOOP_BOUNDS_PAD_J(pad_J) | WM_LOOP_BOUNDS_PAD_K(pad_K), \
             WM_LOOP_BOUNDS_I(I) | WM_LOOP_BOUNDS_J(J) | WM_LOOP_BOUNDS_K(K))
#define WM_LOOP(A_transpose, B_transpose, full_C, low_D, accumulate, act, a_id, b_id, is_resadd, more) \
  WM_COMMAND(LOOP_WS,                                                                                  \
             WM_FLAG(LOOP_WS_ACCUMULATE, accumulate) | WM_FLAG(LOOP_WS_FULL_C, full_C) |               \
                 WM_FLAG(LOOP_WS_LOW_D, low_D) | WM_LOOP_WS_ACTIVATION(act) | WM_LOOP_WS_A_ID(a_id) |  \
                 WM_LOOP_WS_B_ID(b_id),                                                                \
             WM_FLAG(LOOP_WS_TRANSPOSE_A, A_transpose) | WM_FLAG(LOOP_WS_TRANSPOSE_B, B_transpose) |   \
                 WM_FLAG(LOOP_WS_RESADD, is_resadd) | (more))

/* The same two, for values that may not fit. */
#define WM_CHECKED_LOOP_BOUNDS(i, j, k, pad_i, pad_j, pad_k)                                               \
  WM_LOOP_BOUNDS(WM_FITTING(LOOP_BOUNDS_I, i), WM_FITTING(LOOP_BOUNDS_J, j), WM_FITTING(LOOP_BOUNDS_K, k), \
                 WM_FITTING(LOOP_BOUNDS_PAD_I, pad_i), WM_FITTING(LOOP_BOUNDS_PAD_J, pad_j),               \
                 WM_FITTING(LOOP_BOUNDS_PAD_K, pad_k))
#define WM_CHECKED_LOOP(A_transpose, B_transpose, full_C, low_D, accumulate, act, a_id, b_id, is_resadd, more) \
  WM_LOOP(A_transpose, B_transpose, full_C, low_D, accumulate, WM_FITTING(LOOP_WS_ACTIVATION, act),            \
          WM_FITTING(LOOP_WS_A_ID, a_id), WM_FITTING(LOOP_WS_B_ID, b_id), is_resadd, more)

/* From main memory to main memory. A null address skips that operand's stage. */
#define gemmini_loop_ws(I, J, K, pad_I, pad_J, pad_K, A, B, D, C, A_stride, B_stride, D_stride, C_stride, \
                        A_transpose, B_transpose, full_C, low_D, accumulate, act, a_id, b_id, is_resadd)  \
  {                                                                                                       \
    WM_CHECKED_LOOP_BOUNDS(I, J, K, pad_I, pad_J, pad_K)                                                  \
    WM_COMMAND(LOOP_WS_CONFIG_ADDRS_AB, (uintptr_t)(A), (uintptr_t)(B))                                   \
    WM_COMMAND(LOOP_WS_CONFIG_ADDRS_DC, (uintptr_t)(D), (uintptr_t)(C))                                   \
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_AB, A_stride, B_stride)                                             \
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_DC, D_stride, C_stride)                                             \
    WM_CHECKED_LOOP(A_transpose, B_transpose, full_C, low_D, accumulate, act, a_id, b_id, is_resadd, 0)   \
  }

/* Within the scratchpad: A and C are first rows, and B_end is the row just past B. D is unused. */
#define gemmini_loop_ws_spad(I, J, K, pad_I, pad_J, pad_K, A, B_end, D, C, A_transpose, B_transpose, full_C, low_D, \
                             accumulate, act, a_id, b_id, is_resadd, skips)                                         \
  {                                                                                                                 \
    WM_CHECKED_LOOP_BOUNDS(I, J, K, pad_I, pad_J, pad_K)                                                            \
    WM_COMMAND(LOOP_WS_CONFIG_SPAD_AB, A, B_end)                                                                    \
    WM_CHECKED_LOOP(A_transpose, B_transpose, full_C, low_D, accumulate, act, a_id, b_id, is_resadd,                \
                    WM_LOOP_WS_SPAD_ONLY(1) | WM_LOOP_WS_C_ROW(C) | (skips))                                        \
  }

#endif
