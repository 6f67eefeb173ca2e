/* Gemmini's tiled_conv and its kin. */
#include <warpmesh/convolution.h>

#include "conv_tiler.h"

/* These macros are for callers. */
#undef tiled_conv
#undef tiled_conv_auto
#undef tiled_conv_stride_auto
#undef tiled_conv_dw_auto
#undef tiled_conv_downsample

#if WM_HAS_CONVOLUTION

/* The height or the width of one tile. */
typedef struct {
  int outputs, taps;
  int pool_padding;
  int before, after; /* zeros around its input */
  int first_input, first_tap;
} wm_side_t;

static inline wm_side_t wm_side(const wm_layer_t *l, const wm_box_t *tile, const wm_box_t *at, int axis, int tap_axis,
                                int inputs, int outputs) {
  wm_side_t side;
  const int start = at->along[axis] * l->pool_stride - l->pool_padding, first = wm_at_least_0(start);
  side.pool_padding = first - start;
  side.outputs = wm_least(start + wm_unpooled(l, wm_part(l, tile, at, axis)), outputs) - first;
  side.taps = wm_part(l, tile, at, tap_axis);
  side.first_tap = l->rotates ? l->size.along[tap_axis] - at->along[tap_axis] - side.taps : at->along[tap_axis];

  const int from = first * l->stride + at->along[tap_axis] * l->kernel_dilation - l->padding;
  const int spread = l->input_dilation - 1; /* 0 or 1 */
  side.first_input = (wm_at_least_0(from) + spread) >> spread;
  side.before = (side.first_input << spread) - from;
  side.after = wm_at_least_0(from + (int)wm_window(l, side.outputs, side.taps) - ((inputs - 1) << spread) - 1);
  return side;
}

/* An operand that has only one or two tiles is loaded once, and stays in the half of the scratchpad that its id names.
 * Returns that id for the tile at a place, or else 0. `axes` has a bit for each axis that the operand has. */
static inline int wm_kept_id(const wm_layer_t *l, const wm_box_t *tile, const wm_box_t *at, unsigned axes) {
  int id = 1, cuts = 0;
  for (int axis = 0; axis < WM_AXES; axis++) {
    if (!(axes >> axis & 1) || tile->along[axis] >= l->size.along[axis]) continue;
    if (++cuts > 1 || 2 * tile->along[axis] < l->size.along[axis]) return 0;
    id += at->along[axis] != 0;
  }
  return id;
}

/* Issues the tile at a place. `loaded` has a bit for each id of the input, and then of the weights, that is on chip. */
WM_NOINLINE void wm_issue_conv_tile(const wm_layer_t *l, const wm_box_t *tile, const wm_box_t *at, unsigned *loaded) {
  const int *const size = l->size.along, *const place = at->along;
  const wm_side_t down = wm_side(l, tile, at, WM_ROWS, WM_TAP_ROWS, l->in_rows, l->out_rows);
  const wm_side_t across = wm_side(l, tile, at, WM_COLUMNS, WM_TAP_COLUMNS, l->in_columns, l->out_columns);
  const int image = place[WM_IMAGES], channel = place[WM_CHANNELS], output = place[WM_OUTPUTS];
  bool starts = true, ends = true;
  for (int axis = WM_TAP_ROWS; axis < WM_AXES; axis++) {
    starts &= place[axis] == 0;
    ends &= place[axis] + tile->along[axis] >= size[axis];
  }

  const int a_id = wm_kept_id(l, tile, at, l->depthwise ? ~0u : ~(1u << WM_OUTPUTS));
  const int b_id = wm_kept_id(l, tile, at, ~0u << WM_OUTPUTS);
  const unsigned a_bit = a_id, b_bit = b_id << 2;
  const elem_t *input = wm_input_at(l, image, down.first_input, across.first_input, l->depthwise ? output : channel);
  const elem_t *weights = wm_weight_at(l, down.first_tap, across.first_tap, channel, output);
  if (*loaded & a_bit) input = NULL;
  if (*loaded & b_bit) weights = NULL;
  *loaded |= a_bit | b_bit;
  /* Without a bias the sums must still be cleared, for which any address will do that is not null. */
  const uintptr_t bias = !starts ? 0 : l->bias ? (uintptr_t)(l->bias + output) : 1;
  elem_t *const result = ends ? wm_output_at(l, image, place[WM_ROWS], place[WM_COLUMNS], output) : NULL;

  gemmini_loop_conv_ws(size[WM_IMAGES], l->in_rows, l->in_columns, size[WM_CHANNELS], size[WM_OUTPUTS], l->out_rows,
                       l->out_columns, size[WM_ROWS], size[WM_COLUMNS], l->stride, l->padding, size[WM_TAP_ROWS],
                       l->kernel_dilation, l->pool_size, l->pool_stride, l->pool_padding,
                       wm_part(l, tile, at, WM_IMAGES), wm_part(l, tile, at, WM_ROWS), wm_part(l, tile, at, WM_COLUMNS),
                       wm_part(l, tile, at, WM_OUTPUTS), down.taps, across.taps, wm_part(l, tile, at, WM_CHANNELS),
                       across.before, across.after, down.before, down.after, across.pool_padding, 0, down.pool_padding,
                       0, down.outputs, across.outputs, weights, result, bias, input, !l->bias, !l->pools,
                       wm_downsamples(l), l->rotates, l->input_dilation == 2, l->relu ? RELU : NO_ACTIVATION,
                       l->output_1203, l->weights_1203, l->weights_0132, l->input_3120, 1, l->in_stride,
                       l->weight_stride, l->out_stride, l->depthwise, a_id, b_id);
}

/* Completes a layer that has its sizes before pooling, checks it, and works it out. */
WM_NOINLINE void wm_run_layer(wm_layer_t *l, const wm_box_t *limits, int act, enum tiled_matmul_type_t type) {
  int *const size = l->size.along;
  l->relu = act == RELU;
  l->pools = l->pool_stride != 0;
  if (!l->pools) l->pool_size = l->pool_stride = 1, l->pool_padding = 0;
  int least = wm_least(wm_least(l->stride, l->input_dilation), wm_least(l->kernel_dilation, size[WM_TAP_ROWS]));
  least = wm_least(wm_least(least, size[WM_CHANNELS]), wm_least(l->pool_size, l->pool_stride));
  for (int axis = 0; axis < WM_AXES; axis++) least = wm_least(least, limits->along[axis]);
  if (least < 1) wm_refuse("tiled_conv: the kernel, input channels, strides, dilations and tiles must be at least 1");
  if ((size[WM_IMAGES] | size[WM_OUTPUTS] | l->in_rows | l->in_columns | l->out_rows | l->out_columns | l->in_stride |
       l->weight_stride | l->out_stride | l->pool_padding) < 0) {
    wm_refuse("tiled_conv: a size is negative");
  }
  if (act != NO_ACTIVATION && !l->relu) wm_refuse("tiled_conv: the activation must be NO_ACTIVATION or RELU");
  if (l->weights_1203 && l->weights_0132) wm_refuse("tiled_conv: the weights can be transposed in only one way");
  const int margin = 2 * l->pool_padding - l->pool_size;
  if (!size[WM_IMAGES] || !size[WM_OUTPUTS] || !l->out_rows || !l->out_columns) return;
  if (wm_least(l->out_rows, l->out_columns) + margin < 0) wm_refuse("tiled_conv: the output is too small to pool");
  size[WM_ROWS] = (l->out_rows + margin) / l->pool_stride + 1;
  size[WM_COLUMNS] = (l->out_columns + margin) / l->pool_stride + 1;

  wm_box_t tile, at = {{0}};
  if (!wm_choose_tile(l, limits, &tile) || type == CPU) {
    wm_layer_in_software(l, &tile);
    return;
  }
  wm_release();
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  gemmini_extended_config_st(0, act, l->scale);
  unsigned loaded = 0;
  do wm_issue_conv_tile(l, &tile, &at, &loaded);
  while (wm_next_place(l, &tile, &at, 0, WM_AXES));
  wm_wait();
}

WM_API void tiled_conv(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                       int out_row_dim, int out_col_dim, int stride, int input_dilation, int kernel_dilation,
                       int padding, int kernel_dim, int in_stride, int weight_stride, int out_stride, bool wrot180,
                       bool trans_output_1203, bool trans_input_3120, bool trans_weight_1203, bool trans_weight_0132,
                       int batches, int porows, int pocols, int pochs, int krows, int kcols, int kchs,
                       const elem_t *input, const elem_t *weights, const acc_t *bias, elem_t *output, int act,
                       float scale, int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type) {
  wm_layer_t layer = {{{batch_size, 0, 0, out_channels, kernel_dim, kernel_dim, in_channels}},
                      in_row_dim, in_col_dim, out_row_dim, out_col_dim,
                      stride, input_dilation, kernel_dilation, padding,
                      in_stride, weight_stride, out_stride,
                      pool_size, pool_stride, pool_padding,
                      false, wrot180, false, false,
                      trans_output_1203, trans_input_3120, trans_weight_1203, trans_weight_0132,
                      input, weights, bias, output, scale};
  const wm_box_t limits = {{batches, porows, pocols, pochs, krows, kcols, kchs}};
  wm_run_layer(&layer, &limits, act, type);
}

WM_API void tiled_conv_stride_auto(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                                   int out_row_dim, int out_col_dim, int stride, int input_dilation,
                                   int kernel_dilation, int padding, int kernel_dim, int in_stride, int weight_stride,
                                   int out_stride, bool wrot180, bool trans_output_1203, bool trans_input_3120,
                                   bool trans_weight_1203, bool trans_weight_0132, const elem_t *input,
                                   const elem_t *weights, const acc_t *bias, elem_t *output, int act, float scale,
                                   int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type) {
  tiled_conv(batch_size, in_row_dim, in_col_dim, in_channels, out_channels, out_row_dim, out_col_dim, stride,
             input_dilation, kernel_dilation, padding, kernel_dim, in_stride, weight_stride, out_stride, wrot180,
             trans_output_1203, trans_input_3120, trans_weight_1203, trans_weight_0132, INT_MAX, INT_MAX, INT_MAX,
             INT_MAX, INT_MAX, INT_MAX, INT_MAX, input, weights, bias, output, act, scale, pool_size, pool_stride,
             pool_padding, type);
}

WM_API void tiled_conv_auto(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                            int out_row_dim, int out_col_dim, int stride, int input_dilation, int kernel_dilation,
                            int padding, int kernel_dim, bool wrot180, bool trans_output_1203, bool trans_input_3120,
                            bool trans_weight_1203, bool trans_weight_0132, const elem_t *input, const elem_t *weights,
                            const acc_t *bias, elem_t *output, int act, float scale, int pool_size, int pool_stride,
                            int pool_padding, enum tiled_matmul_type_t type) {
  tiled_conv_stride_auto(batch_size, in_row_dim, in_col_dim, in_channels, out_channels, out_row_dim, out_col_dim,
                         stride, input_dilation, kernel_dilation, padding, kernel_dim, in_channels, out_channels,
                         out_channels, wrot180, trans_output_1203, trans_input_3120, trans_weight_1203,
                         trans_weight_0132, input, weights, bias, output, act, scale, pool_size, pool_stride,
                         pool_padding, type);
}

WM_API void tiled_conv_dw_auto(int batch_size, int in_row_dim, int in_col_dim, int channels, int out_row_dim,
                               int out_col_dim, int stride, int padding, int kernel_dim, const elem_t *input,
                               const elem_t *weights, const acc_t *bias, elem_t *output, int act, float scale,
                               int pool_size, int pool_stride, int pool_padding, enum tiled_matmul_type_t type) {
  wm_layer_t layer = {{{batch_size, 0, 0, channels, kernel_dim, kernel_dim, 1}},
                      in_row_dim, in_col_dim, out_row_dim, out_col_dim,
                      stride, 1, 1, padding,
                      channels, 1, channels,
                      pool_size, pool_stride, pool_padding,
                      false, false, true, false,
                      false, false, false, false,
                      input, weights, bias, output, scale};
  const wm_box_t limits = {{INT_MAX, INT_MAX, INT_MAX, 1, INT_MAX, INT_MAX, 1}};
  wm_run_layer(&layer, &limits, act, type);
}

#endif

WM_API void tiled_conv_downsample(int batch_size, int in_row_dim, int in_col_dim, int in_channels, int out_channels,
                                  int out_row_dim, int out_col_dim, int in_stride, int weight_stride, int out_stride,
                                  const elem_t *input, const elem_t *weights, const acc_t *bias, elem_t *output,
                                  int act, float scale, enum tiled_matmul_type_t type) {
  if ((batch_size | in_channels | out_channels | out_row_dim | out_col_dim) < 0) {
    wm_refuse("tiled_conv_downsample: a size is negative");
  }
  if (2 * out_row_dim > in_row_dim + 1 || 2 * out_col_dim > in_col_dim + 1) {
    wm_refuse("tiled_conv_downsample: the output is more than half as high or as wide as the input");
  }
#if WM_HAS_CONVOLUTION
  tiled_conv_stride_auto(batch_size, in_row_dim, in_col_dim, in_channels, out_channels, out_row_dim, out_col_dim, 2, 1,
                         1, 0, 1, in_stride, weight_stride, out_stride, false, false, false, false, false, input,
                         weights, bias, output, act, scale, 0, 0, 0, type);
#else
  /* Each row of the output is a product. */
  for (size_t row = 0; row < (size_t)batch_size * out_row_dim; row++) {
    const size_t from = row / out_row_dim * in_row_dim + row % out_row_dim * 2;
    tiled_matmul_auto(out_col_dim, out_channels, in_channels, input + from * in_col_dim * in_stride, weights, bias,
                      output + row * out_col_dim * out_stride, 2 * in_stride, weight_stride, 0, out_stride,
                      MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, 1.0f, act, scale, 0, true, false, false, false, false,
                      0, type);
  }
#endif
}
