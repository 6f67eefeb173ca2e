/* Fits a convolution's tiles to LOOP_CONV_WS, whose operands share half the scratchpad. */
#ifndef WARPMESH_CONV_LOOP_PLAN_H
#define WARPMESH_CONV_LOOP_PLAN_H

#include "conv_plan.h"

/* A power of two that the sides of a tile of sums stay within if the loop pools it. */
#define WM_MOST_POOLED_SIDE 128

/* The pixels that the loop keeps of a tile's input. */
WM_INLINE uint64_t wm_conv_window(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  if (wm_conv_subsamples(shape)) return wm_conv_pixels(tiling);
  const uint32_t beyond = shape->down.stride - 1;
  return (uint64_t)(wm_conv_span(&shape->down, tiling->lines) + beyond) *
         (wm_conv_span(&shape->across, tiling->columns) + beyond);
}

/* The rows of the weights of a block of channels. */
WM_INLINE uint64_t wm_conv_weight_rows(const wm_conv_shape_t *shape, uint32_t width) {
  return (uint64_t)(shape->down.taps * shape->across.taps) * (width / DIM * wm_min(shape->group_channels, DIM));
}

/* The rows that a tile's operands take for each block of channels. */
WM_INLINE uint64_t wm_conv_loop_rows(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return wm_conv_window(shape, tiling) + wm_conv_weight_rows(shape, tiling->width);
}

WM_INLINE bool wm_conv_loop_fits(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return wm_conv_loop_rows(shape, tiling) <= WM_HALF_SCRATCHPAD * DIM;
}

/* For tiles that fit. Nothing hides the first load, so a slice is thin. But it outlasts the loads of the next, which
 * may bring a bias. */
WM_INLINE wm_conv_plan_t wm_conv_slice_loops(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling) {
  const uint32_t rows = (uint32_t)wm_conv_loop_rows(shape, &tiling), pass = wm_conv_pass_cycles(&tiling);
  const uint32_t gain = wm_at_least_1(wm_positive(shape->down.taps * shape->across.taps * pass - rows));
  const uint32_t whole_beats = wm_divide_up(WM_BEAT_BYTES, DIM * sizeof(elem_t));
  const uint32_t wanted = wm_max(wm_divide_up(WM_LOAD_CYCLES + pass, gain), whole_beats);
  const uint32_t needed = wm_blocks(shape->group_channels), slices = wm_at_least_1(needed / wanted);
  wm_conv_plan_t plan;
  __builtin_memset(&plan, 0, sizeof plan);
  plan.tiling = tiling;
  plan.depth = wm_min(wm_divide_up(needed, slices), WM_HALF_SCRATCHPAD * DIM / rows) * DIM;
  return plan;
}

WM_INLINE wm_conv_plan_t wm_conv_plan_loop(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling) {
  while (!wm_conv_loop_fits(shape, &tiling)) {
    const bool has_few_weights = wm_conv_weight_rows(shape, tiling.width) <= WM_HALF_SCRATCHPAD * DIM / 2;
    if (wm_conv_pixels(&tiling) > 1 && (has_few_weights || tiling.width == DIM)) {
      wm_conv_fit_place(shape, wm_conv_pixels(&tiling) * 3 / 4, &tiling);
    } else {
      tiling.width = wm_round_up(tiling.width / 2, DIM);
    }
  }
  return wm_conv_slice_loops(shape, tiling);
}

/* The most windows along a side of so many sums, in equal parts. */
WM_INLINE uint32_t wm_windows_within(const wm_conv_side_t *pooled, uint32_t sums) {
  return wm_equal_parts(pooled->outputs, wm_positive(sums - pooled->taps) / pooled->stride + 1);
}

/* The tiles are of the pooled result. Neighbours repeat the sums that their windows share, so a tile is as square and
 * as large as it can be, and one block wide. One window must fit. */
WM_INLINE wm_conv_plan_t wm_conv_plan_pooled(const wm_conv_shape_t *shape, const wm_conv_shape_t *pooling) {
  for (uint32_t pixels = wm_min(WM_HALF_ACCUMULATOR * DIM, WM_MOST_POOLED_SIDE * WM_MOST_POOLED_SIDE);; pixels /= 2) {
    wm_conv_tiling_t tiling = {0, 0, DIM}, sums = tiling;
    tiling.columns = wm_windows_within(&pooling->across, 1u << (__builtin_ctz(pixels) + 1) / 2);
    sums.columns = wm_conv_span(&pooling->across, tiling.columns);
    tiling.lines = wm_windows_within(&pooling->down, wm_min(pixels / sums.columns, WM_MOST_POOLED_SIDE));
    sums.lines = wm_conv_span(&pooling->down, tiling.lines);
    if (wm_conv_pixels(&sums) > WM_HALF_ACCUMULATOR * DIM || !wm_conv_loop_fits(shape, &sums)) continue;
    wm_conv_plan_t plan = wm_conv_slice_loops(shape, sums);
    plan.tiling = tiling;
    return plan;
  }
}

#endif
