/* Convolutions on the whole machine.
 *
 *     wm_conv(&(wm_conv_t){.input = x, .weights = w, .output = y, .height = 56, .width = 56, .channels = 64,
 *                          .outputs = 128, .kernel = {3, 3}, .stride = {2, 2}, .before = {1, 1}, .after = {1, 1}})
 *
 * For Gemmini's functions, which one thread calls, see convolution.h. */
#ifndef WARPMESH_CONV_H
#define WARPMESH_CONV_H

#include <warpmesh/gemm.h>

/* The limits on an image's sides and its padding, and on a kernel's sides, strides and dilations. */
#define WM_CONV_MOST_PIXELS ((1 << 24) - 1)
#define WM_CONV_MOST_TAPS ((1 << 12) - 1)

/* The most elements of `scratch` that a copy of the input takes. */
#define WM_CONV_MOST_UNFOLDED (1 << 24)

typedef struct {
  uint32_t y, x;
} wm_conv_pair_t;

/* The maximum over each square window of results. The padding, on all four edges, takes no part in it. */
typedef struct {
  uint32_t size;    /* 0 for no pooling */
  uint32_t stride;  /* (1) */
  uint32_t padding; /* less than `size` */
} wm_conv_pool_t;

/* Tensors are in main memory and aligned to their elements, and the result overlaps no other. A field that is left 0
 * has the value in brackets. */
typedef struct {
  const elem_t *input;   /* [batch][height][width][channels] */
  const elem_t *weights; /* [kernel.y][kernel.x][channels / groups][outputs] */
  const acc_t *bias;     /* [outputs], or null */
  wm_result_t *output;   /* [batch][wm_conv_height][wm_conv_width][outputs] */
  int8_t *quantized;     /* in place of `output`, for int8 results */
  elem_t *scratch;       /* room for wm_conv_scratch_elements */

  uint32_t batch; /* (1) */
  uint32_t height, width, channels, outputs;
  uint32_t groups;                         /* (1) It divides both `channels` and `outputs`. */
  wm_conv_pair_t kernel, stride, dilation; /* (1) */
  wm_conv_pair_t before, after;            /* padding above and left of the image, and below and right of it */
  uint32_t input_stride, output_stride;    /* elements from one pixel to the next (`channels`, `outputs`) */
  wm_conv_pool_t pool;                     /* comes last. It needs results of the element type, and no residual */

  /* These follow the sums, as in wm_gemm_t. The residual is laid out as the result is. */
  const elem_t *residual;
  const float *scales;
  float scale, residual_scale;
  wm_activation_t activation;
  int8_t residual_offset, offset, least, most;

  int8_t pad_value; /* what int8 padding holds: the input's zero point */
  bool merged;      /* `weights` come from wm_conv_merge */
} wm_conv_t;

/* The sides of the result, or 0 if the kernel does not fit the padded image. */
WM_API uint32_t wm_conv_height(const wm_conv_t *conv);
WM_API uint32_t wm_conv_width(const wm_conv_t *conv);

/* How many elements `scratch` must have room for. Often none. */
WM_API size_t wm_conv_scratch_elements(const wm_conv_t *conv);

/* Every core's `main` calls it with the same arguments, once the operands are visible to all, and it returns on each
 * when the result is complete. It overwrites what wm_gemm does, and uses the same barrier.
 *
 * Returns false, having done nothing, if an argument is invalid. */
WM_API __attribute__((warn_unused_result)) bool wm_conv(const wm_conv_t *conv);

/* A narrow group, as in a depthwise layer, fills little of the array. So neighbouring groups may be merged into one,
 * whose weights are zero between the channels of different groups. Merged weights have this many elements. */
WM_API size_t wm_conv_merged_elements(const wm_conv_t *conv);

/* Writes the merged form of a layer's plain weights. It is called as wm_conv is, and needs only the weights and the
 * sizes. A zero times an infinity is NaN, so use merged floats only on finite inputs. */
WM_API __attribute__((warn_unused_result)) bool wm_conv_merge(const wm_conv_t *conv, elem_t *merged);

#ifdef WM_UNITY_BUILD
#include <warpmesh/conv.c>
#endif

#endif
