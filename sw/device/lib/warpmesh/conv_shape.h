/* From a wm_conv_t to the layer that the unit computes. */
#ifndef WARPMESH_CONV_SHAPE_H
#define WARPMESH_CONV_SHAPE_H

#include <warpmesh/conv.h>

#include "blocks.h"

/* What the method and the tiles are chosen for: the lanes that work together, and whether the compiler knows a size.
 * Those choices fix the order in which floats are summed, so there a scalar processor makes the cluster's. */
#if defined(WM_SCALAR) && defined(ELEM_T_IS_FLOAT)
#define WM_CONV_LANES WM_CLUSTER_LANES
#define WM_CONV_KNOWS(size) 1
#else
#define WM_CONV_LANES (WM_CORES * WM_LANES)
#define WM_CONV_KNOWS(size) WM_IS_CONSTANT(size)
#endif

/* The height or the width. Output i meets tap t at input i * stride + t * dilation - padding. */
typedef struct {
  uint32_t inputs, outputs, taps, stride, dilation, padding;
} wm_conv_side_t;

/* Merged groups count as one, so the last group may be narrower than the others. */
typedef struct {
  wm_conv_side_t down, across;
  uint32_t images, channels, outputs;
  uint32_t groups, group_channels, group_outputs;
  uint32_t input_stride, output_stride;
} wm_conv_shape_t;

WM_INLINE uint32_t wm_at_least_1(uint32_t given) { return given + !given; }

/* x, or 0 if that is negative. */
WM_INLINE uint32_t wm_positive(int32_t x) { return x & ~(x >> 31); }

WM_INLINE wm_conv_side_t wm_conv_side(uint32_t inputs, uint32_t taps, uint32_t stride, uint32_t dilation,
                                      uint32_t before, uint32_t after) {
  wm_conv_side_t side = {inputs, 0, wm_at_least_1(taps), wm_at_least_1(stride), wm_at_least_1(dilation), before};
  const int32_t spare = (int32_t)(before + inputs + after - (side.taps - 1) * side.dilation - 1);
  const bool is_too_large =
      (inputs | before | after) / (WM_CONV_MOST_PIXELS + 1) | (taps | stride | dilation) / (WM_CONV_MOST_TAPS + 1);
  side.outputs = ((uint32_t)spare / side.stride + 1) & (((spare < 0) | is_too_large | !inputs) - 1);
  return side;
}

WM_INLINE wm_conv_side_t wm_conv_down(const wm_conv_t *c) {
  return wm_conv_side(c->height, c->kernel.y, c->stride.y, c->dilation.y, c->before.y, c->after.y);
}

WM_INLINE wm_conv_side_t wm_conv_across(const wm_conv_t *c) {
  return wm_conv_side(c->width, c->kernel.x, c->stride.x, c->dilation.x, c->before.x, c->after.x);
}

/* The pooling's path along a side of the sums. Without pooling, each window is one pixel. */
WM_INLINE wm_conv_side_t wm_conv_pooled(const wm_conv_pool_t *pool, uint32_t sums) {
  const wm_conv_side_t unpooled = {sums, sums, 1, 1, 1, 0};
  return pool->size ? wm_conv_side(sums, pool->size, pool->stride, 1, pool->padding, pool->padding) : unpooled;
}

/* The pooling, as a layer of its own. */
WM_INLINE wm_conv_shape_t wm_conv_pooling(const wm_conv_pool_t *pool, const wm_conv_shape_t *shape) {
  wm_conv_shape_t pooling = *shape;
  pooling.down = wm_conv_pooled(pool, shape->down.outputs);
  pooling.across = wm_conv_pooled(pool, shape->across.outputs);
  return pooling;
}

/* Returns false if the sizes are invalid. */
WM_INLINE bool wm_conv_shape(const wm_conv_t *conv, bool merges, wm_conv_shape_t *shape) {
  shape->down = wm_conv_down(conv);
  shape->across = wm_conv_across(conv);
  shape->images = wm_at_least_1(conv->batch);
  shape->groups = 1;
  shape->channels = shape->group_channels = conv->channels;
  shape->outputs = shape->group_outputs = conv->outputs;
  shape->input_stride = conv->input_stride ? conv->input_stride : conv->channels;
  shape->output_stride = conv->output_stride ? conv->output_stride : conv->outputs;
  if (!shape->down.outputs | !shape->across.outputs | !conv->channels | !conv->outputs) return false;
  if (conv->groups <= 1) return true;

  const uint32_t channels = conv->channels / conv->groups, outputs = conv->outputs / conv->groups;
  if (channels * conv->groups != conv->channels || outputs * conv->groups != conv->outputs) return false;
  const uint32_t merged = merges ? wm_min(wm_at_least_1(DIM / wm_max(channels, outputs)), conv->groups) : 1;
  shape->groups = wm_divide_up(conv->groups, merged);
  shape->group_channels = channels * merged;
  shape->group_outputs = outputs * merged;
  return true;
}

WM_INLINE uint32_t wm_conv_all_pixels(const wm_conv_shape_t *shape) {
  return shape->images * shape->down.outputs * shape->across.outputs;
}

/* The input that output `first` meets at a tap. It is negative in the padding before the image. */
WM_INLINE int32_t wm_conv_input(const wm_conv_side_t *side, uint32_t first, uint32_t tap) {
  return (int32_t)(first * side->stride + tap * side->dilation - side->padding);
}

/* Inputs from the first that some outputs meet to the last. */
WM_INLINE uint32_t wm_conv_span(const wm_conv_side_t *side, uint32_t outputs) {
  return (outputs - 1) * side->stride + (side->taps - 1) * side->dilation + 1;
}

WM_INLINE bool wm_conv_is_padded(const wm_conv_side_t *side) {
  return side->padding | (wm_conv_span(side, side->outputs) > side->inputs);
}

/* The product with the layer's operands and what follows its sums. It is the layer itself if each pixel of the result
 * comes from the same pixel of the input. */
WM_INLINE wm_gemm_t wm_conv_product(const wm_conv_t *conv, const wm_conv_shape_t *shape) {
  wm_gemm_t gemm;
  __builtin_memset(&gemm, 0, sizeof gemm);
  gemm.a = conv->input;
  gemm.b = conv->weights;
  gemm.bias = conv->bias;
  gemm.bias_is_row = true;
  gemm.c = conv->output;
  gemm.quantized = conv->quantized;
  gemm.scratch = conv->scratch;
  gemm.m = wm_conv_all_pixels(shape);
  gemm.n = conv->outputs;
  gemm.k = conv->channels;
  gemm.a_stride = conv->input_stride;
  gemm.c_stride = conv->output_stride;
  gemm.residual = conv->residual;
  gemm.residual_scale = conv->residual_scale;
  gemm.residual_offset = conv->residual_offset;
  gemm.scale = conv->scale;
  gemm.scales = conv->scales;
  gemm.activation = conv->activation;
  gemm.offset = conv->offset;
  gemm.least = conv->least;
  gemm.most = conv->most;
  return gemm;
}

/* Whether each output meets one pixel, which is not padding. */
WM_INLINE bool wm_conv_subsamples(const wm_conv_shape_t *shape) {
  return (shape->down.taps | shape->across.taps) == 1 && !wm_conv_is_padded(&shape->down) &&
         !wm_conv_is_padded(&shape->across);
}

#endif
