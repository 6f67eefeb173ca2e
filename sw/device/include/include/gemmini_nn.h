/* What Gemmini's networks share: the records of their layers, dense products, and some layers in software.
 *
 * Images are [image][row][column][channel]. A function `_with_col2im` takes its input as a matrix with a row for each
 * pixel, which may have more columns than there are channels. */
#ifndef GEMMINI_NN_H
#define GEMMINI_NN_H

#include <include/gemmini.h>
#include <include/gemmini_testutils.h>

struct ConvParams {
  int batch_size, in_row_dim, in_col_dim, out_row_dim, out_col_dim, kernel_size, in_channels, out_channels;
  int in_stride, weight_stride, out_stride, stride, padding;
  bool bias, depthwise;
  int n_patches, patch_size;
  acc_scale_t output_scale;
  scale_t res_scale;
  int pool_size, pool_stride, pool_padding, out_dim_pooled;
  int I, J, K;
};

struct FcParams {
  int batch_size, in_features, out_features;
  acc_scale_t output_scale;
  bool bias;
  int I, J, K;
};

/* C = scale * act(A B + D), where C is I x J. D holds sums, and may be null. */
static inline void tiled_matmul_nn_stride_auto(size_t I, size_t J, size_t K, size_t A_stride, size_t B_stride,
                                               size_t C_stride, const void *A, const void *B, const void *D, void *C,
                                               int act, acc_scale_t scale, bool repeating_bias,
                                               enum tiled_matmul_type_t type) {
  tiled_matmul_auto(I, J, K, (const elem_t *)A, (const elem_t *)B, D, C, A_stride, B_stride, J, C_stride,
                    MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, 1.0f, act, scale, 0, repeating_bias, false, false, false,
                    false, 0, type);
}

/* The same for dense matrices. With `check` it is worked out again in software, and a difference ends the program. */
static inline void tiled_matmul_nn(size_t I, size_t J, size_t K, const void *A, const void *B, const void *D, void *C,
                                   int act, acc_scale_t scale, bool repeating_bias, size_t tile_I, size_t tile_J,
                                   size_t tile_K, enum tiled_matmul_type_t type, bool check, const char *name) {
  tiled_matmul(I, J, K, (const elem_t *)A, (const elem_t *)B, D, C, K, J, J, J, MVIN_SCALE_IDENTITY,
               MVIN_SCALE_IDENTITY, 1.0f, act, scale, 0, repeating_bias, tile_I, tile_J, tile_K, false, false, false,
               false, 0, type);
  for (size_t at = 0; check && at < I * J; at++) {
    const acc_t *const bias = D ? (const acc_t *)D + (repeating_bias ? at % J : at) : NULL;
    elem_t expected;
    tiled_matmul_nn_stride_auto(1, 1, K, K, J, 1, (const elem_t *)A + at / J * K, (const elem_t *)B + at % J, bias,
                                &expected, act, scale, true, CPU);
    if (elem_t_to_elem_t_bits(expected) != elem_t_to_elem_t_bits(((const elem_t *)C)[at])) {
      printf("Layer calculated incorrectly: %s\n", name);
      exit(1);
    }
  }
}

static inline void tiled_matmul_nn_auto(size_t I, size_t J, size_t K, const void *A, const void *B, const void *D,
                                        void *C, int act, acc_scale_t scale, bool repeating_bias,
                                        enum tiled_matmul_type_t type, bool check, const char *name) {
  tiled_matmul_nn(I, J, K, A, B, D, C, act, scale, repeating_bias, UINT32_MAX, UINT32_MAX, UINT32_MAX, type, check,
                  name);
}

/* Images of rows x columns pixels that lie `pitch` elements apart. */
typedef struct {
  const void *elements;
  int rows, columns;
  size_t pitch;
} wm_images_t;

/* An element of those, or 0 outside the image. */
static inline elem_t wm_padded_element(const wm_images_t *images, size_t image, int y, int x, size_t channel) {
  if (y < 0 || y >= images->rows || x < 0 || x >= images->columns) return 0;
  const size_t pixel = (image * images->rows + y) * images->columns + x;
  return ((const elem_t *)images->elements)[pixel * images->pitch + channel];
}

/* Element `channel` under tap number `tap` of the window of output pixel number `pixel`, counted over all images. */
static inline elem_t wm_window_element(const wm_images_t *images, const struct ConvParams *params, size_t pixel,
                                       int tap, size_t channel) {
  const size_t line = pixel / params->out_col_dim;
  const int y = (int)(line % params->out_row_dim) * params->stride + tap / params->kernel_size - params->padding;
  const int x = (int)(pixel % params->out_col_dim) * params->stride + tap % params->kernel_size - params->padding;
  return wm_padded_element(images, line / params->out_row_dim, y, x, channel);
}

/* Makes each window of the input a row, [row][column][channel], of a matrix with next_K columns. */
static inline void im2col_with_col2im(size_t prev_I, size_t prev_J, size_t next_I, size_t next_K, const void *input,
                                      void *output, const struct ConvParams *params) {
  (void)prev_I, (void)next_I;
  const wm_images_t images = {input, params->in_row_dim, params->in_col_dim, prev_J};
  const int channels = params->in_channels, length = params->kernel_size * params->kernel_size * channels;
  for (size_t pixel = 0; pixel < (size_t)params->batch_size * params->out_row_dim * params->out_col_dim; pixel++) {
    for (int at = 0; at < length; at++) {
      ((elem_t *)output)[pixel * next_K + at] = wm_window_element(&images, params, pixel, at / channels, at % channels);
    }
  }
}

static inline void im2col(size_t batch_size, size_t channels, size_t im_row_dim, size_t im_col_dim, size_t I, size_t K,
                          const void *input, void *output, const struct ConvParams *params) {
  im2col_with_col2im(batch_size * im_row_dim * im_col_dim, channels, I, K, input, output, params);
}

/* A depthwise convolution with ReLU, into a matrix with J columns. The weights are [channel][row][column]. */
static inline void conv_dw_with_col2im(size_t prev_I, size_t prev_J, size_t I, size_t J, size_t batch_size,
                                       size_t channels, size_t out_row_dim, size_t out_col_dim, size_t kernel_size,
                                       const void *input, const void *weight, const acc_t *bias, void *output,
                                       const struct ConvParams *params) {
  (void)prev_I, (void)I;
  const wm_images_t images = {input, params->in_row_dim, params->in_col_dim, prev_J};
  const int taps = (int)(kernel_size * kernel_size);
  for (size_t pixel = 0; pixel < batch_size * out_row_dim * out_col_dim; pixel++) {
    for (size_t channel = 0; channel < channels; channel++) {
      acc_t sum = params->bias ? bias[channel] : 0;
      for (int tap = 0; tap < taps; tap++) {
        const elem_t factor = ((const elem_t *)weight)[channel * taps + tap];
        sum += wm_widen(wm_window_element(&images, params, pixel, tap, channel)) * wm_widen(factor);
      }
      ((elem_t *)output)[pixel * J + channel] = wm_narrow(ACC_SCALE(sum < 0 ? 0 : sum, params->output_scale));
    }
  }
}

static inline void conv_dw(size_t I, size_t J, size_t batch_size, size_t channels, size_t in_row_dim, size_t in_col_dim,
                           size_t out_row_dim, size_t out_col_dim, size_t kernel_size, const void *input,
                           const void *weight, const acc_t *bias, void *output, const struct ConvParams *params) {
  conv_dw_with_col2im(batch_size * in_row_dim * in_col_dim, channels, I, J, batch_size, channels, out_row_dim,
                      out_col_dim, kernel_size, input, weight, bias, output, params);
}

/* Max pooling into dense images. Padding counts as 0. */
static inline void wm_pool(const wm_images_t *images, size_t batch_size, size_t channels, int rows, int columns,
                           elem_t *output, const struct ConvParams *params) {
  const int side = params->pool_size;
  for (size_t pixel = 0; pixel < batch_size * rows * columns; pixel++) {
    const size_t image = pixel / columns / rows;
    const int top = (int)(pixel / columns % rows) * params->pool_stride - params->pool_padding;
    const int left = (int)(pixel % columns) * params->pool_stride - params->pool_padding;
    for (size_t channel = 0; channel < channels; channel++, output++) {
      for (int at = 0; at < side * side; at++) {
        const elem_t value = wm_padded_element(images, image, top + at / side, left + at % side, channel);
        if (at == 0 || wm_widen(value) > wm_widen(*output)) *output = value;
      }
    }
  }
}

static inline void pool(size_t batch_size, size_t channels, size_t in_row_dim, size_t in_col_dim, size_t out_row_dim,
                        size_t out_col_dim, const void *input, void *output, const struct ConvParams *params) {
  const wm_images_t images = {input, (int)in_row_dim, (int)in_col_dim, channels};
  wm_pool(&images, batch_size, channels, (int)out_row_dim, (int)out_col_dim, (elem_t *)output, params);
}

/* The input is the output of the layer that `params` describes. */
static inline void pool_with_col2im(size_t I, size_t J, size_t batch_size, size_t channels, size_t out_row_dim,
                                    size_t out_col_dim, const void *input, void *output,
                                    const struct ConvParams *params) {
  (void)I;
  const wm_images_t images = {input, params->out_row_dim, params->out_col_dim, J};
  wm_pool(&images, batch_size, channels, (int)out_row_dim, (int)out_col_dim, (elem_t *)output, params);
}

/* C = A_scale A + B. */
static inline void vecadd(size_t length, const elem_t *A, const elem_t *B, elem_t *C, scale_t A_scale) {
  resadd_cpu(1, length, length, A_scale, MVIN_SCALE_IDENTITY, 1.0f, A, B, C, false);
}

/* C = res_scale A + B, for I x J matrices. */
static inline void resadd3(size_t I, size_t J, const void *A, const void *B, void *C, bool relu,
                           const struct ConvParams *params) {
  resadd_cpu(I, J, J, params->res_scale, MVIN_SCALE_IDENTITY, 1.0f, (const elem_t *)A, (const elem_t *)B, (elem_t *)C,
             relu);
}

/* The same for square images. */
static inline void resadd1(size_t batch_size, size_t channels, size_t im_dim, const void *A, const void *B, void *C,
                           bool relu, const struct ConvParams *params) {
  resadd3(batch_size * im_dim * im_dim, channels, A, B, C, relu, params);
}

/* The same, where A is a matrix with J columns. */
static inline void resadd2(size_t I, size_t J, size_t batch_size, size_t channels, size_t im_dim, const void *A,
                           const void *B, void *C, bool relu, const struct ConvParams *params) {
  (void)I;
  for (size_t pixel = 0; pixel < batch_size * im_dim * im_dim; pixel++) {
    const size_t at = pixel * channels;
    resadd3(1, channels, (const elem_t *)A + pixel * J, (const elem_t *)B + at, (elem_t *)C + at, relu, params);
  }
}

#endif
