/* Convolutions on the whole machine. Each cluster takes some tiles of the result, its unit multiplies, and its warps do
 * what the unit cannot. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_CONV_C)
#define WARPMESH_CONV_C

#include <warpmesh/conv.h>

#include "conv_depthwise.h"
#include "conv_loop.h"
#include "conv_moves.h"
#include "conv_pool.h"
#include "conv_unfold.h"

typedef enum {
  WM_CONV_AS_PRODUCT,
  WM_CONV_UNFOLDED,
  WM_CONV_ON_WARPS,
  WM_CONV_BY_LOOPS,
  WM_CONV_BY_MOVES
} wm_conv_method_t;

/* For a layer that does not pool, or that the loop pools. */
WM_INLINE wm_conv_method_t wm_conv_method(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  if (conv->pool.size) return WM_CONV_BY_LOOPS;
  const bool is_strided = (shape->down.stride | shape->across.stride) > 1;
  if (shape->groups == 1 && !is_strided && wm_conv_subsamples(shape)) return WM_CONV_AS_PRODUCT;
  const bool loops = wm_loop_serves(conv, shape, gemm);
  if (wm_unfolding_pays(shape, loops)) return WM_CONV_UNFOLDED;
  if (wm_warps_convolve(conv, shape)) return WM_CONV_ON_WARPS;
  return loops ? WM_CONV_BY_LOOPS : WM_CONV_BY_MOVES;
}

/* One product of all the pixels, or a batch for each image's strips. It is flattened so that constant arguments fold in
 * wm_gemm too. */
WM_INLINE __attribute__((flatten)) bool wm_convolve_as_products(const wm_conv_t *conv, const wm_conv_shape_t *shape,
                                                                const wm_gemm_t *gemm, bool unfolds) {
  for (uint32_t image = 0; image < (unfolds ? shape->images : 1); image++) {
    if (unfolds) wm_unfold(conv, shape, image);
    const wm_gemm_t product = unfolds ? wm_product_of_strips(shape, *gemm, image) : *gemm;
    if (!wm_gemm(&product)) return false;
  }
  return true;
}

/* Describes a layer. Returns false if it is invalid, whatever its `scratch`. */
WM_INLINE bool wm_conv_describe(const wm_conv_t *conv, wm_conv_shape_t *shape, wm_gemm_t *gemm) {
  if (!wm_conv_shape(conv, conv->merged, shape)) return false;
  *gemm = wm_conv_product(conv, shape);
  return wm_gemm_is_valid(gemm) && shape->input_stride >= shape->channels && (WM_INTEGER_UNIT || !conv->pad_value) &&
         (!conv->pool.size || wm_conv_pool_is_valid(conv, shape));
}

WM_INLINE bool wm_pools_apart(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  return conv->pool.size && !wm_loop_pools(conv, shape, gemm);
}

WM_INLINE bool wm_convolve(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  if (WM_INTEGER_UNIT && !conv->scratch && !wm_unit_finishes(gemm)) return false;
  const wm_conv_method_t method = wm_conv_method(conv, shape, gemm);
  if (method == WM_CONV_UNFOLDED && !conv->scratch) return false;
  if (method <= WM_CONV_UNFOLDED) return wm_convolve_as_products(conv, shape, gemm, method == WM_CONV_UNFOLDED);
  if (method == WM_CONV_ON_WARPS) {
    wm_convolve_on_warps(conv, shape, gemm);
  } else if (WM_HAS_CONVOLUTION && method == WM_CONV_BY_LOOPS) {
    if (wm_is_first_core()) wm_convolve_by_loops(conv, shape, gemm);
  } else {
    wm_convolve_by_moves(conv, shape, gemm);
  }
  wm_meet();
  return true;
}

WM_API uint32_t wm_conv_height(const wm_conv_t *conv) {
  return wm_conv_pooled(&conv->pool, wm_conv_down(conv).outputs).outputs;
}

WM_API uint32_t wm_conv_width(const wm_conv_t *conv) {
  return wm_conv_pooled(&conv->pool, wm_conv_across(conv).outputs).outputs;
}

WM_API size_t wm_conv_scratch_elements(const wm_conv_t *conv) {
  wm_conv_shape_t shape;
  wm_gemm_t gemm;
  if (!wm_conv_describe(conv, &shape, &gemm)) return 0;
  wm_conv_t layer = *conv;
  size_t elements = wm_gemm_scratch_elements(&gemm);
  if (wm_pools_apart(conv, &shape, &gemm)) {
    elements += wm_unpooled_elements(&shape);
    wm_leave_unpooled(&layer, &shape, &gemm);
  }
  return elements + (wm_conv_method(&layer, &shape, &gemm) == WM_CONV_UNFOLDED ? wm_unfolded_elements(&shape) : 0);
}

WM_API bool wm_conv(const wm_conv_t *conv) {
  wm_conv_shape_t shape;
  wm_gemm_t gemm;
  if (!wm_conv_describe(conv, &shape, &gemm)) return false;
  wm_conv_t layer = *conv;
  const bool pools_apart = wm_pools_apart(conv, &shape, &gemm);
  if (pools_apart) {
    if (!conv->scratch) return false;
    wm_leave_unpooled(&layer, &shape, &gemm);
  }
  return wm_convolve(&layer, &shape, &gemm) && (!pools_apart || wm_pool_apart(conv, &shape));
}

/* Merged weights. */

typedef struct {
  const elem_t *plain;
  elem_t *merged;
  uint32_t taps, outputs;
  uint32_t channels, group_outputs; /* of a plain group */
  uint32_t groups;                  /* that are merged */
} wm_merging_t;

/* Neighbouring threads take neighbouring outputs. */
static inline void wm_merge_column(int task, void *state) {
  const wm_merging_t *const m = (const wm_merging_t *)state;
  const uint32_t tap = (uint32_t)task / m->outputs, output = (uint32_t)task % m->outputs;
  const uint32_t first = output / m->group_outputs % m->groups * m->channels, rows = m->groups * m->channels;
  for (uint32_t row = 0; row < rows; row++) {
    const bool is_own = row - first < m->channels;
    m->merged[(tap * rows + row) * m->outputs + output] =
        is_own ? m->plain[(tap * m->channels + row - first) * m->outputs + output] : 0;
  }
}

WM_API size_t wm_conv_merged_elements(const wm_conv_t *conv) {
  wm_conv_shape_t shape;
  if (!wm_conv_shape(conv, true, &shape)) return 0;
  return shape.down.taps * shape.across.taps * shape.group_channels * shape.outputs;
}

WM_API bool wm_conv_merge(const wm_conv_t *conv, elem_t *merged) {
  wm_conv_shape_t shape;
  if (!conv->weights || !merged || !wm_conv_shape(conv, true, &shape)) return false;
  const uint32_t groups = wm_at_least_1(conv->groups), channels = shape.channels / groups;
  const uint32_t taps = shape.down.taps * shape.across.taps;
  wm_merging_t merging = {
      conv->weights, merged, taps, shape.outputs, channels, shape.outputs / groups, shape.group_channels / channels};
  vx_spawn_tasks_contiguous((int)(merging.taps * merging.outputs), wm_merge_column, &merging);
  wm_meet();
  return true;
}

#endif
