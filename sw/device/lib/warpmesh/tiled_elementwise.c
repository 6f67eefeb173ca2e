/* Gemmini's residual addition and global average, which use the accumulator but not the array. */
#include <warpmesh/gemmini_library.h>

#include "blocks.h"
#include "unit_arithmetic.h"

/* These macros are for callers. */
#undef resadd_cpu
#undef tiled_resadd_stride_auto
#undef tiled_resadd_auto

WM_API void resadd_cpu(size_t rows, size_t columns, size_t stride, scale_t A_scale, scale_t B_scale, float C_scale,
                       const elem_t *A, const elem_t *B, elem_t *C, bool relu) {
  for (size_t i = 0; i < rows; i++) {
    for (size_t at = i * stride; at < i * stride + columns; at++) {
      /* Volatile, or a compiler may fuse a scaling with the addition, and round once instead of twice. */
      const volatile elem_t a = wm_scale_element(A[at], A_scale), b = wm_scale_element(B[at], B_scale);
      C[at] = wm_stored(wm_add(wm_widen(a), wm_widen(b)), relu, C_scale);
    }
  }
}

WM_API void tiled_resadd_stride_auto(size_t rows, size_t columns, scale_t A_scale, scale_t B_scale, float C_scale,
                                     size_t stride, const elem_t *A, const elem_t *B, elem_t *C, bool relu,
                                     enum tiled_matmul_type_t type) {
  const bool unit_can = wm_unit_loads_elements(A_scale) && wm_unit_loads_elements(B_scale) && wm_unit_stores(C_scale);
  if (type == CPU || !unit_can || !rows || !columns) {
    resadd_cpu(rows, columns, stride, A_scale, B_scale, C_scale, A, B, C, relu);
    return;
  }
  wm_release();
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  WM_CONFIG_LOAD(stride * sizeof(elem_t), A_scale, true, DIM, 1, 0);
  WM_CONFIG_LOAD(stride * sizeof(elem_t), B_scale, true, DIM, 1, 1);
  gemmini_extended_config_st(stride * sizeof(elem_t), relu ? RELU : NO_ACTIVATION, C_scale);
  /* Nothing is used twice, so the best tiles are the widest. */
  const uint32_t widest = wm_min(wm_blocks(columns), WM_HALF_ACCUMULATOR) * DIM;
  const uint32_t tallest = WM_HALF_ACCUMULATOR * DIM / widest * DIM;
  for (size_t row = 0; row < rows; row += tallest) {
    for (size_t column = 0; column < columns; column += widest) {
      const uint32_t height = wm_min(rows - row, tallest), width = wm_min(columns - column, widest);
      const size_t at = row * stride + column;
      gemmini_loop_ws(wm_blocks(height), wm_blocks(width), 0, wm_padding(height), wm_padding(width), 0, A + at, B + at,
                      NULL, C + at, stride, stride, 0, stride, false, false, false, false, false, NO_ACTIVATION, 0, 0,
                      true);
    }
  }
  wm_wait();
}

WM_API void tiled_resadd_auto(size_t rows, size_t columns, scale_t A_scale, scale_t B_scale, float C_scale,
                              const elem_t *A, const elem_t *B, elem_t *C, bool relu, enum tiled_matmul_type_t type) {
  tiled_resadd_stride_auto(rows, columns, A_scale, B_scale, C_scale, columns, A, B, C, relu, type);
}

static inline void wm_average_in_software(const elem_t *input, elem_t *output, uint32_t batches, uint32_t channels,
                                          uint32_t pixels) {
  for (size_t batch = 0; batch < batches; batch++) {
    for (size_t channel = 0; channel < channels; channel++) {
      const elem_t *const first = input + batch * pixels * channels + channel;
      acc_t sum = wm_widen(*first);
      for (size_t pixel = 1; pixel < pixels; pixel++) sum = wm_add(sum, wm_widen(first[pixel * channels]));
      output[batch * channels + channel] = wm_narrow(ACC_SCALE(sum, 1.0f / (float)pixels));
    }
  }
}

/* Adds one pixel of up to DIM images to the accumulator at a time, and divides on the way out. */
static inline void wm_average_on_unit(const elem_t *input, elem_t *output, uint32_t batches, uint32_t channels,
                                      uint32_t pixels) {
  const uint32_t width = wm_min(MAX_BLOCK_LEN, WM_HALF_ACCUMULATOR) * DIM;
  wm_release();
  gemmini_extended2_config_ld(pixels * channels * sizeof(elem_t), MVIN_SCALE_IDENTITY, true);
  gemmini_extended_config_st(channels * sizeof(elem_t), NO_ACTIVATION, 1.0f / (float)pixels);
  uint32_t sums = 0;
  for (size_t batch = 0; batch < batches; batch += DIM) {
    for (size_t channel = 0; channel < channels; channel += width, sums ^= WM_HALF_ACCUMULATOR * DIM) {
      const uint32_t rows = wm_min(DIM, batches - batch), columns = wm_min(width, channels - channel);
      for (size_t pixel = 0; pixel < pixels; pixel++) {
        const elem_t *const from = input + (batch * pixels + pixel) * channels + channel;
        gemmini_extended_mvin(from, wm_accumulator_row(sums, pixel != 0), columns, rows);
      }
      gemmini_extended_mvout(output + batch * channels + channel, wm_accumulator_row(sums, false), columns, rows);
    }
  }
  wm_wait();
}

WM_API void tiled_global_average_auto(const elem_t *input, elem_t *output, int batches, int channels, int dim,
                                      enum tiled_matmul_type_t type) {
  if (batches < 0 || channels < 0 || dim < 1) wm_refuse("tiled_global_average_auto: a size is negative, or dim is 0");
  if (!wm_unit_stores(1.0f / (float)(dim * dim))) type = CPU;
  (type == CPU ? wm_average_in_software : wm_average_on_unit)(input, output, batches, channels, dim * dim);
}
