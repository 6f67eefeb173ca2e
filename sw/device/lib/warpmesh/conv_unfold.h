/* A convolution over few channels, as a batch of products.
 *
 * A tap of such a layer would fill little of the array. So the warps first copy, for each column of the result, the
 * strip of the padded image that its windows cover. A whole window is then one run of that strip, which is a row of A.
 * Each line of the result is a product, whose rows are a strip apart. */
#ifndef WARPMESH_CONV_UNFOLD_H
#define WARPMESH_CONV_UNFOLD_H

#include "conv_shape.h"
#include "gemm_product.h"

/* The lines that a thread copies at a time, so that their loads overlap. */
#define WM_UNFOLDED_LINES 8

/* What copying an element takes of a lane, and what the extra steps take in all, in cycles. */
#define WM_UNFOLD_LANE_CYCLES 6
#define WM_UNFOLD_CYCLES 3000

WM_INLINE uint32_t wm_strip_width(const wm_conv_shape_t *shape) { return shape->across.taps * shape->channels; }

WM_INLINE uint32_t wm_strip_lines(const wm_conv_shape_t *shape) {
  return wm_conv_span(&shape->down, shape->down.outputs);
}

/* The elements of one image's strips. */
WM_INLINE uint32_t wm_unfolded_elements(const wm_conv_shape_t *shape) {
  return shape->across.outputs * wm_strip_lines(shape) * wm_strip_width(shape);
}

/* Whether that is quicker than a pass through the array for each tap. A unit that `loops` packs the taps of int8. */
WM_INLINE bool wm_unfolding_pays(const wm_conv_shape_t *shape, bool loops) {
  if (shape->groups > 1 || shape->channels >= DIM || shape->down.dilation > 1) return false;
  const uint32_t packed = WM_INTEGER_UNIT && loops && shape->across.dilation == 1 ? DIM / shape->channels : 1;
  const uint32_t passes = shape->down.taps * wm_divide_up(shape->across.taps, packed);
  const float line = (float)shape->across.outputs;
  const float sweeps = (float)shape->down.outputs * (float)wm_blocks(shape->outputs);
  const float elements = line * (float)wm_strip_lines(shape) * (float)wm_strip_width(shape);
  const float depth = (float)wm_blocks(shape->down.taps * wm_strip_width(shape));
  const float products = sweeps * __builtin_fmaxf(line, DIM) * depth;
  const float unfolded = elements * ((float)WM_UNFOLD_LANE_CYCLES / WM_CONV_LANES) + products;
  return elements < WM_CONV_MOST_UNFOLDED && unfolded + WM_UNFOLD_CYCLES * WM_CLUSTERS < sweeps * line * (float)passes;
}

typedef struct {
  const elem_t *image;
  elem_t *strips;
  wm_conv_side_t across;
  uint32_t channels, input_stride;
  uint32_t lines, above, below; /* of a strip: all, those before the image, and the first after it */
  elem_t padding;
} wm_unfolding_t;

/* Copies lines `step` elements apart to lines `width` apart. Returns where the next would go. */
WM_INLINE elem_t *wm_copy_column(const elem_t *from, uint32_t step, elem_t *to, uint32_t width, uint32_t lines) {
  elem_t values[WM_UNFOLDED_LINES];
  for (; lines >= WM_UNFOLDED_LINES; lines -= WM_UNFOLDED_LINES) {
    WM_EACH(i, WM_UNFOLDED_LINES) values[i] = *from, from += step;
    WM_EACH(i, WM_UNFOLDED_LINES) *to = values[i], to += width;
  }
#pragma GCC unroll 1
  for (; lines; lines--, from += step, to += width) *to = *from;
  return to;
}

/* A thread takes a column of a strip at a time, and its neighbours take the next. */
static inline void wm_unfolding_thread(const void *given) {
  const wm_unfolding_t *const u = (const wm_unfolding_t *)given;
  const uint32_t width = u->across.taps * u->channels, above = u->above, below = u->below, lines = u->lines;
  for (uint32_t task = (uint32_t)vx_hart_id(); task < u->across.outputs * width; task += WM_ALL_THREADS) {
    const uint32_t strip = task / width, column = task - strip * width, tap = column / u->channels;
    const uint32_t x = wm_conv_input(&u->across, strip, tap), is_real = x < u->across.inputs;
    const uintptr_t first = (uintptr_t)u->image + (x * u->input_stride + column - tap * u->channels) * sizeof(elem_t);
    const elem_t *const from = (const elem_t *)(uintptr_t)vx_cmov(is_real, first, (uintptr_t)&u->padding);
    elem_t *to = wm_copy_column(&u->padding, 0, u->strips + strip * lines * width + column, width, above);
    to = wm_copy_column(from, vx_cmov(is_real, u->across.inputs * u->input_stride, 0), to, width, below - above);
    wm_copy_column(&u->padding, 0, to, width, lines - below);
  }
}

/* Every `main` calls this. The strips of one image go at the start of `scratch`. */
WM_INLINE void wm_unfold(const wm_conv_t *conv, const wm_conv_shape_t *shape, uint32_t image) {
  const uint32_t lines = wm_strip_lines(shape), above = wm_min(shape->down.padding, lines);
  const uint32_t below = wm_min(shape->down.padding + shape->down.inputs, lines);
  const elem_t *const input = conv->input + image * shape->down.inputs * shape->across.inputs * shape->input_stride;
  const wm_unfolding_t unfolding = {input, conv->scratch, shape->across, shape->channels, shape->input_stride,
                                    lines, above,         below,         (elem_t)conv->pad_value};
  wm_spawn_all(wm_unfolding_thread, &unfolding);
  wm_meet();
}

/* From the layer's product to that of those strips. */
WM_INLINE wm_gemm_t wm_product_of_strips(const wm_conv_shape_t *shape, wm_gemm_t gemm, uint32_t image) {
  const uint32_t width = wm_strip_width(shape);
  gemm.a = gemm.scratch;
  gemm.scratch += wm_unfolded_elements(shape);
  gemm.m = shape->across.outputs;
  gemm.k = shape->down.taps * width;
  gemm.a_stride = wm_strip_lines(shape) * width;
  gemm.batch = shape->down.outputs;
  gemm.a_batch_stride = shape->down.stride * width;
  gemm.broadcast_b = true;
  const uint32_t before = image * shape->down.outputs * shape->across.outputs * shape->output_stride;
  if (gemm.c) gemm.c += before;
  if (gemm.quantized) gemm.quantized += before;
  if (gemm.residual) gemm.residual += before;
  return gemm;
}

#endif
