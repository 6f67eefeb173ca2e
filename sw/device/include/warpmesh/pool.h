/* Pooling of NHWC images, on the warps. tensor.h has the conventions. */
#ifndef WARPMESH_POOL_H
#define WARPMESH_POOL_H

#include <warpmesh/tensor.h>

/* A maximum passes over NaNs and padding. */
typedef enum {
  WM_POOL_MAX,
  WM_POOL_AVERAGE,       /* of the pixels in the image */
  WM_POOL_PADDED_AVERAGE /* counting the padding as zeros */
} wm_pool_op_t;

/* The window's path along the height or the width. */
typedef struct {
  uint32_t kernel;           /* 0 means the whole side. A pooling is global if both are. */
  uint32_t stride, dilation; /* 0 means 1. */
  uint32_t before, after;    /* Padding, each less than the window's span. */
} wm_pool_side_t;

/* x has no `strides` or `broadcast`, and out does not overlap it. Each size, and each number of a side, is below 2^15,
 * except `batch` and `channels`. */
typedef struct {
  uint32_t batch; /* 0 means 1. */
  uint32_t height, width, channels;
  wm_pool_op_t op;
  wm_pool_side_t down, across;
  bool rounds_up; /* Adds a last window that runs past the padding, unless it would start in the padding. */
  wm_tensor_t x, out;
} wm_pool_t;

/* The height or width of out, given that of x. It is 0 if the side is invalid. */
WM_API uint32_t wm_pooled_size(uint32_t size, const wm_pool_side_t *side, bool rounds_up);

WM_OPERATOR wm_pool(const wm_pool_t *pool);

#ifdef WM_UNITY_BUILD
#include <warpmesh/pool.c>
#endif

#endif
