/* How a convolution is cut up. A tile's input and weights share half of the scratchpad, and its sums have half of the
 * accumulator, so the unit loads the next tile and stores the last while it multiplies. */
#ifndef WARPMESH_CONV_TILER_H
#define WARPMESH_CONV_TILER_H

#include <limits.h>

#include "conv_layer.h"
#include "blocks.h"

/* Output pixels, before pooling, under some pooled ones. */
WM_INLINE int wm_unpooled(const wm_layer_t *l, int pooled) { return (pooled - 1) * l->pool_stride + l->pool_size; }

/* Pixels of the dilated and padded input that the unit counts for some outputs and taps. */
WM_INLINE int64_t wm_window(const wm_layer_t *l, int outputs, int taps) {
  return (int64_t)outputs * l->stride + (int64_t)(taps - 1) * l->kernel_dilation;
}

/* Whether the unit may keep only the input's even rows and columns. */
static inline bool wm_downsamples(const wm_layer_t *l) {
  const bool is_unpadded = !l->padding && 2 * l->out_rows <= l->in_rows && 2 * l->out_columns <= l->in_columns;
  return l->size.along[WM_TAP_ROWS] == 1 && l->stride == 2 && is_unpadded && !l->input_3120;
}

/* Whether the loop can express the layer. */
static inline bool wm_unit_convolves(const wm_layer_t *l) {
  const int *const size = l->size.along;
  const int widest = size[WM_IMAGES] | size[WM_ROWS] | size[WM_COLUMNS] | size[WM_OUTPUTS] | size[WM_TAP_ROWS] |
                     size[WM_CHANNELS] | l->in_rows | l->in_columns | l->out_rows | l->out_columns | l->in_stride |
                     l->weight_stride | l->out_stride | wm_at_least_0(l->padding);
  const int64_t below = wm_window(l, l->out_rows, size[WM_TAP_ROWS]) - l->padding;
  const int64_t beside = wm_window(l, l->out_columns, size[WM_TAP_COLUMNS]) - l->padding;
  const bool fields_fit = widest <= (int)WM_FIELD_MAX(CONV_1_BATCH_SIZE) &&
                          l->stride <= (int)WM_FIELD_MAX(CONV_1_STRIDE) &&
                          l->kernel_dilation <= (int)WM_FIELD_MAX(CONV_4_KERNEL_DILATION) &&
                          below - (l->in_rows - 1) * l->input_dilation - 1 <= (int)WM_FIELD_MAX(CONV_3_DPAD) &&
                          beside - (l->in_columns - 1) * l->input_dilation - 1 <= (int)WM_FIELD_MAX(CONV_3_RPAD);
  const bool can_dilate = l->input_dilation == 1 || (l->input_dilation == 2 && l->stride == 1);
  const bool can_transpose = l->input_3120 + l->weights_0132 <= WM_HAS_TRANSPOSES;
  const bool can_pool = WM_HAS_POOLING && !l->output_1203 && l->pool_padding < l->pool_size &&
                        (l->pool_size | l->pool_stride) <= (int)WM_FIELD_MAX(CONFIG_STORE_POOL_SIZE) &&
                        size[WM_COLUMNS] <= (int)WM_FIELD_MAX(CONFIG_STORE_POOL_OUT_DIM);
  return fields_fit && can_dilate && can_transpose && (can_pool || !l->pools) && wm_unit_stores(l->scale);
}

/* The local rows of so many planes of pixels, or one too many for any memory. */
static inline uint32_t wm_region_rows(int64_t lines, int64_t pixels, int planes, int columns) {
  const int64_t sizes[] = {lines, pixels, planes, wm_blocks(columns)}, most = INT_MAX / 2;
  int64_t rows = 1;
  for (int i = 0; i < 4 && rows < most; i++) rows *= sizes[i] < most ? sizes[i] : most;
  return (uint32_t)(rows < most ? rows : most);
}

static inline bool wm_tile_fits(const wm_layer_t *l, const wm_box_t *tile) {
  const int *const t = tile->along;
  const int rows = wm_least(wm_unpooled(l, t[WM_ROWS]), l->out_rows);
  const int columns = wm_least(wm_unpooled(l, t[WM_COLUMNS]), l->out_columns);
  if (l->pools && (rows | columns | t[WM_ROWS]) > (int)WM_FIELD_MAX(CONFIG_STORE_IMAGE_ROWS)) return false;

  const int thins = l->input_dilation == 2 || wm_downsamples(l);
  const int64_t height = (wm_window(l, rows, t[WM_TAP_ROWS]) + thins) >> thins;
  const int64_t width = (wm_window(l, columns, t[WM_TAP_COLUMNS]) + thins) >> thins;
  const int images = t[WM_IMAGES], channels = t[WM_CHANNELS], outputs = t[WM_OUTPUTS];
  const uint32_t input =
      wm_region_rows(height, width, l->input_3120 ? channels : images, l->input_3120 ? images : channels);
  const uint32_t weights = wm_region_rows(t[WM_TAP_ROWS], t[WM_TAP_COLUMNS], l->weights_0132 ? outputs : channels,
                                          l->weights_0132 ? channels : outputs);
  return input + weights <= WM_HALF_SCRATCHPAD * DIM &&
         wm_region_rows(rows, columns, images, outputs) <= WM_HALF_ACCUMULATOR * DIM;
}

/* Lengthens a tile along an axis as far as it fits, up to `most`. The parts of the axis are then made alike, since a
 * sliver could not hide the loads that follow it. Channels go in whole blocks once there is one. */
static inline void wm_grow(const wm_layer_t *l, wm_box_t *tile, int axis, int most) {
  const int whole = l->size.along[axis];
  int fitting = tile->along[axis];
  for (most = wm_least(most, whole); fitting < most;) {
    const int tried = tile->along[axis] = fitting + (most - fitting + 1) / 2;
    if (wm_tile_fits(l, tile)) {
      fitting = tried;
    } else {
      most = tried - 1;
    }
  }
  const int unit = (axis == WM_OUTPUTS || axis == WM_CHANNELS) && fitting >= DIM && fitting < whole ? DIM : 1;
  const uint32_t units = wm_divide_up(whole, unit);
  tile->along[axis] = wm_divide_up(units, wm_divide_up(units, fitting / unit)) * unit;
}

/* Chooses a tile within some limits, and returns whether any fits.
 *
 * The kernel comes first, so that the input is loaded once for all its taps. Then come two blocks of each kind of
 * channel, which fill the bus, and as many pixels as possible for each block of weights to serve. Tiles that pool
 * overlap, so theirs are squares of one block. */
static inline bool wm_choose_tile(const wm_layer_t *l, const wm_box_t *limits, wm_box_t *tile) {
  const int side = (1 << __builtin_ctz(WM_HALF_ACCUMULATOR * DIM) / 2) / l->pool_stride;
  const int steps[][2] = {
      {WM_TAP_COLUMNS, INT_MAX},
      {WM_CHANNELS, DIM},
      {WM_OUTPUTS, DIM},
      {WM_TAP_ROWS, INT_MAX},
      {WM_CHANNELS, 2 * DIM},
      {WM_OUTPUTS, l->pools ? DIM : 2 * DIM},
      {WM_IMAGES, l->input_3120 ? DIM : 1},
      {WM_COLUMNS, l->pools ? side : INT_MAX},
      {WM_ROWS, INT_MAX},
      {WM_COLUMNS, INT_MAX},
      {WM_IMAGES, INT_MAX},
      {WM_CHANNELS, INT_MAX},
      {WM_OUTPUTS, INT_MAX},
  };
  for (int axis = 0; axis < WM_AXES; axis++) tile->along[axis] = wm_least(limits->along[axis], l->size.along[axis]);
  if (!wm_unit_convolves(l)) return false;
  if (wm_tile_fits(l, tile)) return true;

  wm_box_t grown = {{1, 1, 1, 1, 1, 1, 1}};
  if (!wm_tile_fits(l, &grown)) return false;
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    wm_grow(l, &grown, steps[i][0], wm_least(steps[i][1], tile->along[steps[i][0]]));
  }
  *tile = grown;
  return true;
}

#endif
