/* A convolution's pooling on the warps, where the unit cannot do it. The unpooled result is at the start of
 * `scratch`. */
#ifndef WARPMESH_CONV_POOL_H
#define WARPMESH_CONV_POOL_H

#include <warpmesh/pool.h>

#include "conv_shape.h"
#include "gemm_product.h"

WM_INLINE wm_pool_side_t wm_conv_pool_side(const wm_conv_pool_t *pool) {
  const wm_pool_side_t side = {pool->size, pool->stride, 1, pool->padding, pool->padding};
  return side;
}

WM_INLINE bool wm_conv_pool_is_valid(const wm_conv_t *conv, const wm_conv_shape_t *shape) {
  const wm_pool_side_t side = wm_conv_pool_side(&conv->pool);
  return !conv->residual && (!WM_INTEGER_UNIT || conv->quantized) &&
         (conv->pool.size | conv->pool.stride) <= WM_CONV_MOST_TAPS &&
         wm_pooled_size(shape->down.outputs, &side, false) && wm_pooled_size(shape->across.outputs, &side, false);
}

WM_INLINE uint32_t wm_unpooled_elements(const wm_conv_shape_t *shape) {
  return wm_conv_all_pixels(shape) * shape->outputs;
}

/* Turns a layer, its shape and its product into those that come before the pooling. */
WM_INLINE void wm_leave_unpooled(wm_conv_t *conv, wm_conv_shape_t *shape, wm_gemm_t *gemm) {
  if (WM_INTEGER_UNIT) {
    conv->quantized = (int8_t *)conv->scratch;
  } else {
    conv->output = (wm_result_t *)conv->scratch;
  }
  conv->scratch = (elem_t *)((uintptr_t)conv->scratch + wm_unpooled_elements(shape) * sizeof(elem_t));
  conv->pool.size = 0;
  conv->output_stride = shape->output_stride = shape->outputs;
  *gemm = wm_conv_product(conv, shape);
}

/* Every `main` calls this, with the original layer. */
WM_INLINE bool wm_pool_apart(const wm_conv_t *conv, const wm_conv_shape_t *shape) {
  const wm_conv_shape_t pooling = wm_conv_pooling(&conv->pool, shape);
  const int32_t pixel = (int32_t)wm_given_or(conv->output_stride, conv->outputs);
  const int32_t line = (int32_t)pooling.across.outputs * pixel;
  const int32_t strides[] = {(int32_t)pooling.down.outputs * line, line, pixel, 1};
  wm_pool_t pool;
  __builtin_memset(&pool, 0, sizeof pool);
  pool.batch = shape->images;
  pool.height = shape->down.outputs;
  pool.width = shape->across.outputs;
  pool.channels = shape->outputs;
  pool.op = WM_POOL_MAX;
  pool.down = pool.across = wm_conv_pool_side(&conv->pool);
  pool.x.data = conv->scratch;
  pool.out.data = WM_INTEGER_UNIT ? (void *)conv->quantized : (void *)conv->output;
  pool.out.strides = strides;
  return wm_pool(&pool);
}

#endif
