/* A convolution's tiles by LOOP_CONV_WS, with a loop for each slice of a tile's channels. */
#ifndef WARPMESH_CONV_LOOP_H
#define WARPMESH_CONV_LOOP_H

#include <warpmesh/conv_commands.h>

#include "conv_choice.h"
#include "conv_stores.h"

/* The largest window and stride of the unit's pooling, and the longest line of its result. */
#define WM_MOST_POOL_SIZE WM_FIELD_MAX(CONFIG_STORE_POOL_SIZE)
#define WM_MOST_POOLED_LINE WM_FIELD_MAX(CONFIG_STORE_POOL_OUT_DIM)

/* Whether the loop can express a layer, apart from its pooling. It has one stride and one dilation, pads with zeros,
 * and stores elements. */
WM_INLINE bool wm_loop_serves(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  if (!WM_HAS_CONVOLUTION || !wm_unit_finishes(gemm) || (WM_INTEGER_UNIT && !conv->quantized)) return false;
  const wm_conv_side_t *const down = &shape->down, *const across = &shape->across;
  const uint32_t longest = across->inputs | across->outputs | down->padding | across->padding | shape->group_channels |
                           shape->outputs | shape->output_stride | shape->input_stride |
                           shape->input_stride * down->stride | (conv->after.x + down->stride);
  const uint32_t excess = longest / (WM_FIELD_MAX(CONV_3_RPAD) + 1) |
                          (conv->after.y + down->stride) / (WM_FIELD_MAX(CONV_3_DPAD) + 1) |
                          down->dilation / (WM_FIELD_MAX(CONV_4_KERNEL_DILATION) + 1);
  const wm_conv_tiling_t least = {1, 1, DIM};
  return !((down->stride ^ across->stride) | (down->dilation ^ across->dilation) | conv->pad_value | excess) &&
         wm_conv_loop_fits(shape, &least);
}

/* Whether it can pool too. Its padding takes part, as 0 or with column scales as the least result, so nothing may be
 * below that. It would not pass over a NaN. */
WM_INLINE bool wm_loop_pools(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  const wm_conv_pool_t *const pool = &conv->pool;
  const wm_conv_tiling_t least = {pool->size, pool->size, DIM};
  return WM_HAS_POOLING && WM_INTEGER_UNIT && wm_max(pool->size, pool->stride) <= WM_MOST_POOL_SIZE &&
         (!pool->padding || conv->scales || conv->activation == WM_RELU) &&
         wm_conv_pooled(pool, shape->across.outputs).outputs <= WM_MOST_POOLED_LINE &&
         wm_conv_pixels(&least) <= WM_HALF_ACCUMULATOR * DIM && wm_conv_loop_fits(shape, &least) &&
         wm_loop_serves(conv, shape, gemm);
}

/* The input of some outputs, as the loop counts it: with `stride` - 1 pixels after the last, which need not be read. */
typedef struct {
  uint32_t first; /* that is not padding */
  uint32_t before, after;
  uint32_t inside; /* the pixels between those two, if the stride is 1 */
} wm_window_t;

WM_INLINE wm_window_t wm_window_of(const wm_conv_side_t *side, uint32_t first, uint32_t outputs, uint32_t stride) {
  const int32_t from = wm_conv_input(side, first, 0);
  const uint32_t span = wm_conv_span(side, outputs), before = wm_positive(-from);
  const uint32_t after = wm_positive(from + (int32_t)(span - side->inputs));
  const wm_window_t window = {from + before, before, after + stride - 1, span - before - after};
  return window;
}

/* One thread calls this, and it returns when the cluster's tiles are complete. */
WM_INLINE void wm_convolve_by_loops(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  const bool pools = WM_HAS_POOLING && conv->pool.size;
  const wm_conv_shape_t pooling = wm_conv_pooling(&conv->pool, shape);
  const wm_conv_room_t room = {2 * WM_HALF_SCRATCHPAD * DIM, WM_HALF_ACCUMULATOR, false};
  const wm_conv_plan_t plan = pools ? wm_conv_plan_pooled(shape, &pooling) : wm_conv_plan(shape, room, true);
  const wm_conv_tiling_t *const tiling = &plan.tiling;
  const wm_conv_side_t *const down = &shape->down, *const across = &shape->across;
  const elem_t *const input = conv->input, *const weights = conv->weights;
  /* Without a bias the sums must still be cleared, for which any address will do that is not null. */
  const uint32_t bias = conv->bias ? (uint32_t)WM_ADDRESS(conv->bias) : 1;
  const bool subsamples = wm_conv_subsamples(shape);
  const uint32_t stride = subsamples ? 1 : down->stride, pixel = shape->input_stride * (subsamples ? down->stride : 1);

  wm_conv_place_t place;
  wm_conv_part_t part;
  if (!wm_conv_first_tile(&pooling, tiling, &place, &part)) return;
  const wm_product_t product = wm_product_of(gemm);
  wm_conv_stores_t stores = wm_conv_begin_stores(shape, gemm, &product, true);
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  wm_configure_output(&product);
  WM_CONV_TENSORS(WM_PUT_FITTING, 1, 0, shape->group_channels, 0, 0, 0, across->outputs, stride, 0)
  const uint32_t rs1 = WM_LOOP_CONV_NO_BIAS(!conv->bias);
  const uint32_t rs2 = pools ? WM_LOOP_CONV_ACTIVATION(product.relu ? RELU : NO_ACTIVATION) : WM_LOOP_CONV_NO_POOL(1);
  uint32_t set_outputs = 0;
  do {
    const wm_window_t lines = wm_window_of(&pooling.down, place.y, place.lines, 1);
    const wm_window_t columns = wm_window_of(&pooling.across, place.x, place.columns, 1);
    const wm_window_t y = wm_window_of(down, lines.first, lines.inside, stride);
    const wm_window_t x = wm_window_of(across, columns.first, columns.inside, stride);
    const elem_t *const corner =
        input + ((place.image * down->inputs + y.first) * across->inputs + x.first) * shape->input_stride;
    const uint32_t result = stores.address + wm_conv_place_start(&pooling, &place) * sizeof(elem_t);
    WM_CONV_SUMS(WM_PUT_FITTING, down->dilation, 0, lines.before, 0, lines.inside, columns.inside,
                 shape->output_stride, shape->outputs, pixel)
    uint32_t set_channels = 0;
    if (pools) set_outputs = 0;
    do {
      const uint32_t outputs = wm_conv_part_outputs(shape, tiling, &part), all = wm_conv_part_channels(shape, &part);
      wm_conv_use_scales(&stores, part.output, outputs);
      if (__builtin_expect(outputs != set_outputs, false)) {
        WM_CONV_RESULT(WM_PUT_FITTING, 0, pooling.down.stride, pooling.down.taps, pooling.across.outputs, across->taps,
                       set_outputs = outputs, place.columns, place.lines, 1)
      }
      const elem_t *slice = weights + part.output;
      uint32_t first_sums = bias + part.output * sizeof(acc_t), from = 0;
      do {
        const uint32_t channels = wm_part_of(all, from, plan.depth), is_last = -(uint32_t)(from + channels == all);
        if (__builtin_expect(channels != set_channels, false)) {
          WM_CONV_WINDOW(WM_PUT_FITTING, x.before, set_channels = channels, across->taps, down->taps, across->inputs,
                         columns.before, y.after, y.before, x.after)
        }
        const uint32_t output = (result + part.output * sizeof(elem_t)) & is_last;
        WM_CONV_ADDRESSES(WM_ADDRESS(slice), output, first_sums, WM_ADDRESS(corner + part.channel + from))
        WM_ISSUE_WORDS(k_LOOP_CONV_WS, rs1, rs2)
        first_sums = 0;
        slice += channels * shape->outputs;
        from += channels;
      } while (from != all);
    } while (wm_conv_next_part(shape, tiling, &part));
  } while (wm_conv_next_place(&pooling, tiling, &place, &part));
  wm_conv_end_stores(&stores);
  wm_wait();
}

#endif
