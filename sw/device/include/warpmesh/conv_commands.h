/* The commands that set the fields of Gemmini's convolution loop, for a unit with the part `convolution`. */
#ifndef WARPMESH_CONV_COMMANDS_H
#define WARPMESH_CONV_COMMANDS_H

#include <warpmesh/commands.h>

/* The loop's fields. They keep their values, so from tile to tile only those that change need be set. `put` is WM_PUT,
 * or WM_PUT_FITTING for values that are known to fit. */
#define WM_CONV_TENSORS(put, batch_size, in_row_dim, in_channels, out_channels, out_row_dim, pool_out_row_dim, \
                        out_col_dim, stride, padding)                                                          \
  WM_COMMAND(LOOP_CONV_WS_CONFIG_1,                                                                            \
             put(CONV_1_BATCH_SIZE, batch_size) | put(CONV_1_IN_ROW_DIM, in_row_dim) |                         \
                 put(CONV_1_IN_CHANNELS, in_channels) | put(CONV_1_OUT_CHANNELS, out_channels),                \
             put(CONV_1_OUT_ROW_DIM, out_row_dim) | put(CONV_1_POOL_OUT_ROW_DIM, pool_out_row_dim) |           \
                 put(CONV_1_OUT_COL_DIM, out_col_dim) | put(CONV_1_STRIDE, stride) | WM_CONV_1_PADDING(padding))
#define WM_CONV_RESULT(put, pool_padding, pool_stride, pool_size, pool_out_col_dim, kernel_dim, pochs, pocols, porows, \
                       batches)                                                                                        \
  WM_COMMAND(LOOP_CONV_WS_CONFIG_2,                                                                                    \
             WM_CONV_2_POOL_PADDING(pool_padding) | put(CONV_2_POOL_STRIDE, pool_stride) |                             \
                 put(CONV_2_POOL_SIZE, pool_size) | put(CONV_2_POOL_OUT_COL_DIM, pool_out_col_dim) |                   \
                 put(CONV_2_KERNEL_DIM, kernel_dim),                                                                   \
             put(CONV_2_POCHS, pochs) | put(CONV_2_POCOLS, pocols) | put(CONV_2_POROWS, porows) |                      \
                 put(CONV_2_BATCHES, batches))
#define WM_CONV_WINDOW(put, lpad, kchs, kcols, krows, in_col_dim, plpad, dpad, upad, rpad)                          \
  WM_COMMAND(LOOP_CONV_WS_CONFIG_3,                                                                                 \
             put(CONV_3_LPAD, lpad) | put(CONV_3_KCHS, kchs) | put(CONV_3_KCOLS, kcols) | put(CONV_3_KROWS, krows), \
             put(CONV_3_IN_COL_DIM, in_col_dim) | put(CONV_3_PLPAD, plpad) | put(CONV_3_DPAD, dpad) |               \
                 put(CONV_3_UPAD, upad) | put(CONV_3_RPAD, rpad))
#define WM_CONV_SUMS(put, kernel_dilation, pdpad, pupad, prpad, orows, ocols, out_stride, weight_stride, in_stride) \
  WM_COMMAND(LOOP_CONV_WS_CONFIG_4,                                                                                 \
             put(CONV_4_KERNEL_DILATION, kernel_dilation) | WM_CONV_4_PDPAD(pdpad) | put(CONV_4_PUPAD, pupad) |     \
                 WM_CONV_4_PRPAD(prpad) | put(CONV_4_OROWS, orows),                                                 \
             put(CONV_4_OCOLS, ocols) | put(CONV_4_OUT_STRIDE, out_stride) |                                        \
                 put(CONV_4_WEIGHT_STRIDE, weight_stride) | put(CONV_4_IN_STRIDE, in_stride))
#define WM_CONV_ADDRESSES(weights, output, bias, input)                              \
  WM_ISSUE_WORDS(k_LOOP_CONV_WS_CONFIG_5, (uintptr_t)(weights), (uintptr_t)(output)) \
  WM_ISSUE_WORDS(k_LOOP_CONV_WS_CONFIG_6, (uintptr_t)(bias), (uintptr_t)(input))

#endif
