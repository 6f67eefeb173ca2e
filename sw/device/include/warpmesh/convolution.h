/* Gemmini's convolution loop, and the functions of its library that use it. include/gemmini.h includes this.
 *
 * The functions are called as those of gemmini_library.h are. Any type but CPU means the unit. A layer that the loop
 * cannot express, such as one with pooling windows above 3 x 3, is left to the calling thread. Both give the same bits.
 *
 * | Tensor  | Layout                                | Transposed                                                  |
 * | input   | [image][row][column][channel]         | trans_input_3120: [channel][row][column][image]             |
 * | weights | [row][column][channel][output]        | _1203: [channel][row][column][output]                       |
 * |         |                                       | _0132: [row][column][output][channel]                       |
 * | output  | [image][row][column][output]          | trans_output_1203: [row][column][image][output]             |
 *
 * A stride is the pitch, in elements, of the last axis of a tensor that is not transposed. */
#ifndef WARPMESH_CONVOLUTION_H
#define WARPMESH_CONVOLUTION_H

#include <warpmesh/gemmini_library.h>

/* A 1 x 1 kernel with stride 2. Every unit has this one. */
WM_API void tiled_conv_downsample(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                                  int out_row_dim, int out_col_dim, int in_stride, int weight_stride, int out_stride,
                                  const elem_t *input, const elem_t *weights, const acc_t *bias, elem_t *output,
                                  int act, float scale, enum tiled_matmul_type_t type);

#if WM_HAS_CONVOLUTION

#include <warpmesh/conv_commands.h>

/* One tile. A null address skips that operand's stage. The unit ignores padding, pool_padding, prpad, pdpad and
 * max_pixels_per_row, so those may be anything. */
#define gemmini_loop_conv_ws(                                                                                          \
    batch_size, in_row_dim, in_col_dim, in_channels, out_channels, out_row_dim, out_col_dim, pool_out_row_dim,         \
    pool_out_col_dim, stride, padding, kernel_dim, kernel_dilation, pool_size, pool_stride, pool_padding, batches,     \
    porows, pocols, pochs, krows, kcols, kchs, lpad, rpad, upad, dpad, plpad, prpad, pupad, pdpad, orows, ocols,       \
    weights, output, bias, input, no_bias, no_pool, downsample, wrot180, input_dilated, activation, trans_output_1203, \
    trans_weight_1203, trans_weight_0132, trans_input_3120, max_pixels_per_row, in_stride, weight_stride, out_stride,  \
    dw, a_id, b_id)                                                                                                    \
  {                                                                                                                    \
    WM_CONV_TENSORS(WM_PUT, batch_size, in_row_dim, in_channels, out_channels, out_row_dim, pool_out_row_dim,          \
                    out_col_dim, stride, padding)                                                                      \
    WM_CONV_RESULT(WM_PUT, pool_padding, pool_stride, pool_size, pool_out_col_dim, kernel_dim, pochs, pocols, porows,  \
                   batches)                                                                                            \
    WM_CONV_WINDOW(WM_PUT, lpad, kchs, kcols, krows, in_col_dim, plpad, dpad, upad, rpad)                              \
    WM_CONV_SUMS(WM_PUT, kernel_dilation, pdpad, pupad, prpad, orows, ocols, out_stride, weight_stride, in_stride)     \
    WM_CONV_ADDRESSES(weights, output, bias, input)                                                                    \
    WM_COMMAND(LOOP_CONV_WS,                                                                                           \
               WM_FLAG(LOOP_CONV_NO_BIAS, no_bias) | WM_FLAG(LOOP_CONV_ROTATE_WEIGHTS, wrot180) |                      \
                   WM_FLAG(LOOP_CONV_OUTPUT_1203, trans_output_1203) |                                                 \
                   WM_FLAG(LOOP_CONV_WEIGHTS_1203, trans_weight_1203) |                                                \
                   WM_FLAG(LOOP_CONV_WEIGHTS_0132, trans_weight_0132) |                                                \
                   WM_FLAG(LOOP_CONV_INPUT_3120, trans_input_3120) | WM_FLAG(LOOP_CONV_DEPTHWISE, dw) |                \
                   WM_LOOP_CONV_PIXELS_PER_ROW(max_pixels_per_row) | WM_PUT(LOOP_CONV_B_ID, b_id) |                    \
                   WM_PUT(LOOP_CONV_A_ID, a_id),                                                                       \
               WM_FLAG(LOOP_CONV_NO_POOL, no_pool) | WM_FLAG(LOOP_CONV_DOWNSAMPLE, downsample) |                       \
                   WM_FLAG(LOOP_CONV_INPUT_DILATED, input_dilated) | WM_PUT(LOOP_CONV_ACTIVATION, activation))         \
  }

/* A whole layer with a square kernel: output = pool(scale * act(bias + the convolution)).
 *
 * Output (y, x) and tap (ky, kx) meet at (y * stride + ky * kernel_dilation - padding, likewise x) of the input, spread
 * out by input_dilation, with zeros between its pixels and around it. `padding` may be negative. wrot180 turns the
 * kernel round. out_row_dim and out_col_dim are those before pooling, which a pool_stride of 0 turns off, and whose
 * padding counts as 0. `bias` may be null, and `act` is NO_ACTIVATION or RELU. */
WM_API void tiled_conv_stride_auto(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                                   int out_row_dim, int out_col_dim, int stride, int input_dilation,
                                   int kernel_dilation, int padding, int kernel_dim, int in_stride, int weight_stride,
                                   int out_stride, bool wrot180, bool trans_output_1203, bool trans_input_3120,
                                   bool trans_weight_1203, bool trans_weight_0132, const elem_t *input,
                                   const elem_t *weights, const acc_t *bias, elem_t *output, int act, float scale,
                                   int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type);

/* The same for dense tensors. */
WM_API void tiled_conv_auto(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                            int out_row_dim, int out_col_dim, int stride, int input_dilation, int kernel_dilation,
                            int padding, int kernel_dim, bool wrot180, bool trans_output_1203, bool trans_input_3120,
                            bool trans_weight_1203, bool trans_weight_0132, const elem_t *input, const elem_t *weights,
                            const acc_t *bias, elem_t *output, int act, float scale, int pool_size, int pool_stride,
                            int pool_padding, enum tiled_matmul_type_t type);

/* As tiled_conv_stride_auto, with tiles of the sizes from `batches` to `kchs`. If those do not fit on chip, they are
 * upper limits. */
WM_API void tiled_conv(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                       int out_row_dim, int out_col_dim, int stride, int input_dilation, int kernel_dilation,
                       int padding, int kernel_dim, int in_stride, int weight_stride, int out_stride, bool wrot180,
                       bool trans_output_1203, bool trans_input_3120, bool trans_weight_1203, bool trans_weight_0132,
                       int batches, int porows, int pocols, int pochs, int krows, int kcols, int kchs,
                       const elem_t *input, const elem_t *weights, const acc_t *bias, elem_t *output, int act,
                       float scale, int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type);

/* Each channel with its own kernel. The weights are [channel][row][column], and the images are dense. */
WM_API void tiled_conv_dw_auto(int batch_size, int in_row_dim, int in_col_dim, int channels, int out_row_dim,
                               int out_col_dim, int stride, int padding, int kernel_dim, const elem_t *input,
                               const elem_t *weights, const acc_t *bias, elem_t *output, int act, float scale,
                               int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type);

#endif

#ifdef WM_UNITY_BUILD
#include <warpmesh/tiled_conv.c>
#endif

/* A 16-bit scale may be a number or bits, which only its type at the call can tell. */
#ifdef ELEM_T_IS_LOWPREC_FLOAT
#define tiled_conv_downsample(n, h, w, c, o, oh, ow, sI, sW, sO, I, W, B, O, act, scale, type) \
  tiled_conv_downsample(n, h, w, c, o, oh, ow, sI, sW, sO, I, W, B, O, act, WM_FACTOR(scale), type)
#if WM_HAS_CONVOLUTION
#define WM_CONV_END(I, W, B, O, act, scale, ...) I, W, B, O, act, WM_FACTOR(scale), __VA_ARGS__
#define tiled_conv_dw_auto(n, h, w, c, oh, ow, s, p, k, ...) \
  tiled_conv_dw_auto(n, h, w, c, oh, ow, s, p, k, WM_CONV_END(__VA_ARGS__))
#define tiled_conv_auto(n, h, w, c, o, oh, ow, s, di, dk, p, k, r, t1, t2, t3, t4, ...) \
  tiled_conv_auto(n, h, w, c, o, oh, ow, s, di, dk, p, k, r, t1, t2, t3, t4, WM_CONV_END(__VA_ARGS__))
#define tiled_conv_stride_auto(n, h, w, c, o, oh, ow, s, di, dk, p, k, sI, sW, sO, r, t1, t2, t3, t4, ...) \
  tiled_conv_stride_auto(n, h, w, c, o, oh, ow, s, di, dk, p, k, sI, sW, sO, r, t1, t2, t3, t4,            \
                         WM_CONV_END(__VA_ARGS__))
#define tiled_conv(n, h, w, c, o, oh, ow, s, di, dk, p, k, sI, sW, sO, r, t1, t2, t3, t4, n1, h1, w1, o1, kh, kw, c1, \
                   ...)                                                                                               \
  tiled_conv(n, h, w, c, o, oh, ow, s, di, dk, p, k, sI, sW, sO, r, t1, t2, t3, t4, n1, h1, w1, o1, kh, kw, c1,       \
             WM_CONV_END(__VA_ARGS__))
#endif
#endif

#endif
