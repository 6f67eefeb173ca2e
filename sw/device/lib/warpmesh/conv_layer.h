/* A convolution layer: its seven axes, where its elements lie, and what it computes. */
#ifndef WARPMESH_CONV_LAYER_H
#define WARPMESH_CONV_LAYER_H

#include <stddef.h>

#include "inline.h"
#include "unit_arithmetic.h"

/* The first four are those of the result, after pooling. The last three are summed over. */
enum { WM_IMAGES, WM_ROWS, WM_COLUMNS, WM_OUTPUTS, WM_TAP_ROWS, WM_TAP_COLUMNS, WM_CHANNELS, WM_AXES };

/* A size along each axis, or a place. */
typedef struct {
  int along[WM_AXES];
} wm_box_t;

/* Without pooling, its windows are 1 x 1. A depthwise layer sums over one channel: that of its output. */
typedef struct {
  wm_box_t size;
  int in_rows, in_columns, out_rows, out_columns;
  int stride, input_dilation, kernel_dilation, padding;
  int in_stride, weight_stride, out_stride;
  int pool_size, pool_stride, pool_padding;
  bool pools, rotates, depthwise, relu;
  bool output_1203, input_3120, weights_1203, weights_0132;
  const elem_t *input, *weights;
  const acc_t *bias;
  elem_t *output;
  float scale;
} wm_layer_t;

WM_INLINE int wm_least(int a, int b) { return a < b ? a : b; }

WM_INLINE int wm_at_least_0(int a) { return a > 0 ? a : 0; }

static inline const elem_t *wm_input_at(const wm_layer_t *l, size_t image, size_t y, size_t x, size_t channel) {
  const size_t images = l->size.along[WM_IMAGES];
  if (l->input_3120) return l->input + ((channel * l->in_rows + y) * l->in_columns + x) * images + image;
  return l->input + ((image * l->in_rows + y) * l->in_columns + x) * l->in_stride + channel;
}

static inline const elem_t *wm_weight_at(const wm_layer_t *l, size_t ky, size_t kx, size_t channel, size_t output) {
  const size_t side = l->size.along[WM_TAP_ROWS], tap = ky * side + kx;
  const size_t channels = l->size.along[WM_CHANNELS], outputs = l->size.along[WM_OUTPUTS];
  if (l->depthwise) return l->weights + output * side * side + tap;
  if (l->weights_1203) return l->weights + (channel * side * side + tap) * outputs + output;
  if (l->weights_0132) return l->weights + (tap * outputs + output) * channels + channel;
  return l->weights + (tap * channels + channel) * l->weight_stride + output;
}

static inline elem_t *wm_output_at(const wm_layer_t *l, size_t image, size_t y, size_t x, size_t output) {
  const int *const size = l->size.along;
  const size_t pixel = y * size[WM_COLUMNS] + x;
  if (l->output_1203) return l->output + (pixel * size[WM_IMAGES] + image) * size[WM_OUTPUTS] + output;
  return l->output + (image * size[WM_ROWS] * size[WM_COLUMNS] + pixel) * l->out_stride + output;
}

/* Moves `at` to the next `tile` of the axes from `first` up to `end`. Returns false, with `at` back at 0, after
 * the last. */
static inline bool wm_next_place(const wm_layer_t *l, const wm_box_t *tile, wm_box_t *at, int first, int end) {
  for (int axis = end - 1; axis >= first; axis--) {
    at->along[axis] += tile->along[axis];
    if (at->along[axis] < l->size.along[axis]) return true;
    at->along[axis] = 0;
  }
  return false;
}

/* The part of the `tile` at a place that lies within the layer. */
WM_INLINE int wm_part(const wm_layer_t *l, const wm_box_t *tile, const wm_box_t *at, int axis) {
  return wm_least(tile->along[axis], l->size.along[axis] - at->along[axis]);
}

/* In software. Floats are added in the unit's order, which follows the tiles. */

/* `sum`, with what one tap adds to output (y, x) from the channels of the tile `at` a place. */
static inline acc_t wm_add_tap(const wm_layer_t *l, const wm_box_t *tile, const wm_box_t *at, int y, int x, int ky,
                               int kx, acc_t sum) {
  int row = y * l->stride + ky * l->kernel_dilation - l->padding;
  int column = x * l->stride + kx * l->kernel_dilation - l->padding;
  if (row % l->input_dilation || column % l->input_dilation) return sum;
  row /= l->input_dilation;
  column /= l->input_dilation;
  const bool is_real = row >= 0 && row < l->in_rows && column >= 0 && column < l->in_columns;
  const int last = l->size.along[WM_TAP_ROWS] - 1, image = at->along[WM_IMAGES], output = at->along[WM_OUTPUTS];
  const int end = at->along[WM_CHANNELS] + wm_part(l, tile, at, WM_CHANNELS);
  for (int from = at->along[WM_CHANNELS]; from < end; from += DIM) {
    acc_t block = 0;
    for (int c = from; c < wm_least(from + DIM, end); c++) {
      const acc_t a = is_real ? wm_widen(*wm_input_at(l, image, row, column, l->depthwise ? output : c)) : 0;
      const acc_t b = wm_widen(*wm_weight_at(l, l->rotates ? last - ky : ky, l->rotates ? last - kx : kx, c, output));
      block = wm_multiply_add(a, b, block);
    }
    sum = wm_add(sum, from + DIM > end ? block + 0 : block); /* the padding's zeros turn -0 into +0 */
  }
  return sum;
}

/* Pixel (y, x) before pooling, of the image and output channel `at` a place. */
static inline elem_t wm_convolved(const wm_layer_t *l, const wm_box_t *tile, wm_box_t at, int y, int x) {
  if (y < 0 || y >= l->out_rows || x < 0 || x >= l->out_columns) return 0;
  acc_t sum = l->bias ? l->bias[at.along[WM_OUTPUTS]] : 0;
  do {
    for (int ky = 0; ky < wm_part(l, tile, &at, WM_TAP_ROWS); ky++) {
      for (int kx = 0; kx < wm_part(l, tile, &at, WM_TAP_COLUMNS); kx++) {
        sum = wm_add_tap(l, tile, &at, y, x, at.along[WM_TAP_ROWS] + ky, at.along[WM_TAP_COLUMNS] + kx, sum);
      }
    }
  } while (wm_next_place(l, tile, &at, WM_TAP_ROWS, WM_AXES));
  return wm_stored(sum, l->relu, l->scale);
}

static inline void wm_layer_in_software(const wm_layer_t *l, const wm_box_t *tile) {
  const wm_box_t one = {{1, 1, 1, 1, 1, 1, 1}};
  wm_box_t at = {{0}};
  do {
    const int row = at.along[WM_ROWS], column = at.along[WM_COLUMNS];
    const int top = row * l->pool_stride - l->pool_padding, left = column * l->pool_stride - l->pool_padding;
    elem_t best = wm_convolved(l, tile, at, top, left);
    for (int i = 1; i < l->pool_size * l->pool_size; i++) {
      best = wm_larger(best, wm_convolved(l, tile, at, top + i / l->pool_size, left + i % l->pool_size));
    }
    *wm_output_at(l, at.along[WM_IMAGES], row, column, at.along[WM_OUTPUTS]) = best;
  } while (wm_next_place(l, &one, &at, WM_IMAGES, WM_TAP_ROWS));
}

#endif
