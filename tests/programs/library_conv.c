// Random convolution layers, in random tiles, against seven plain loops. The library's own software must give the same
// bits as the unit, and neither may write anything else. -DLAYERS=N runs more, and -DUNIT_ONLY leaves the judging
// to `--lockstep`.
// machine: gemmini-int8 rv64
// machine: gemmini-int8 dim=4 scratchpad_kib=1 accumulator_kib=1
// machine: fpga-small convolution=true transposes=false rv64
// machine: gemmini-int8 dim=4 element=fp32 scratchpad_kib=4 accumulator_kib=2 rv64
// machine: virgo-fp16 dim=4 convolution=true pooling=true rv64
#include <string.h>

#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

#ifndef LAYERS
#define LAYERS (__riscv_xlen == 32 ? 4 : 24)
#endif

enum { ROOM = 4096, MOST_MACS = 30000, MOST_CHANNELS = 2 * DIM + 3 };
static elem_t input[ROOM], weights[ROOM], expected[ROOM], found[2][ROOM];
static acc_t bias[MOST_CHANNELS];

static struct {
  int images, rows, columns, channels, outputs, out_rows, out_columns;
  int stride, input_dilation, kernel_dilation, padding, kernel;
  int in_stride, weight_stride, out_stride, pool_size, pool_stride, pool_padding, pooled_rows, pooled_columns;
  bool rotated, output_1203, input_3120, weights_1203, weights_0132, depthwise, downsample, has_bias, relu;
  float scale;
} l;

static int between(int least, int most) { return least + (int)(random_word() % (unsigned)(most - least + 1)); }

static bool one_in(int count) { return between(1, count) == 1; }

// Often short, and otherwise up to `most`.
static int side(int most) { return between(1, one_in(2) ? most : 3); }

static int outputs_of(int inputs) {
  const int spread = (inputs - 1) * l.input_dilation + 1, reach = (l.kernel - 1) * l.kernel_dilation + 1;
  return spread + 2 * l.padding < reach ? 0 : (spread + 2 * l.padding - reach) / l.stride + 1;
}

static int pooled(int outputs) {
  if (!l.pool_stride) return outputs;
  const int travel = outputs + 2 * l.pool_padding - l.pool_size;
  return travel < 0 ? 0 : travel / l.pool_stride + 1;
}

static int input_size(void) { return l.images * l.rows * l.columns * l.in_stride; }
static int weights_size(void) { return l.kernel * l.kernel * l.channels * l.weight_stride; }
static int output_size(void) { return l.images * l.pooled_rows * l.pooled_columns * l.out_stride; }

// Returns whether the layer has an output, and is small enough.
static bool draw(int kind) {
  memset(&l, 0, sizeof l);
  l.depthwise = kind == 0, l.downsample = kind == 1;
  const bool is_general = !l.depthwise && !l.downsample;
  l.images = side(DIM + 2), l.rows = 1 + side(9), l.columns = 1 + side(2 * DIM + 4);
  l.channels = side(MOST_CHANNELS), l.outputs = l.depthwise ? l.channels : side(MOST_CHANNELS);
  l.kernel = l.downsample ? 1 : side(7), l.stride = l.downsample ? 2 : one_in(2) ? 1 : between(1, 3);
  l.padding = l.downsample ? 0 : between(-1, l.kernel - 1);
  l.input_dilation = 1 + (is_general && one_in(l.stride == 1 ? 3 : 12));
  l.kernel_dilation = is_general && one_in(4) ? between(2, 3) : 1;
  l.in_stride = l.channels, l.weight_stride = l.out_stride = l.outputs;
  if (!l.depthwise && one_in(2)) l.in_stride += side(5), l.weight_stride += side(5), l.out_stride += side(5);
  if (is_general) {
    l.rotated = one_in(4), l.output_1203 = one_in(6), l.input_3120 = one_in(5);
    l.weights_0132 = one_in(5), l.weights_1203 = !l.weights_0132 && one_in(4);
  }
  if (!l.downsample && one_in(3)) {
    l.pool_size = between(1, 3 + one_in(4)), l.pool_stride = between(1, 3);
    l.pool_padding = between(0, l.pool_size - !one_in(8));
  }
  l.has_bias = !one_in(3), l.relu = one_in(2), l.scale = one_in(4) ? 1.0f : one_in(4) ? -0x1p-6f : 0.0071f;
  l.out_rows = outputs_of(l.rows), l.out_columns = outputs_of(l.columns);
  l.pooled_rows = l.out_rows ? pooled(l.out_rows) : 0, l.pooled_columns = l.out_columns ? pooled(l.out_columns) : 0;
  const int taps = l.kernel * l.kernel * (l.depthwise ? 1 : l.channels);
  const int64_t macs = (int64_t)output_size() * (l.pool_stride ? l.pool_size * l.pool_size : 1) * taps;
  return macs && macs <= MOST_MACS && input_size() <= ROOM && weights_size() <= ROOM && output_size() < ROOM;
}

static acc_t input_at(int image, int y, int x, int channel) {
  if (y < 0 || x < 0 || y % l.input_dilation || x % l.input_dilation) return 0;
  y /= l.input_dilation, x /= l.input_dilation;
  if (y >= l.rows || x >= l.columns) return 0;
  if (l.input_3120) return wm_widen(input[((channel * l.rows + y) * l.columns + x) * l.images + image]);
  return wm_widen(input[((image * l.rows + y) * l.columns + x) * l.in_stride + channel]);
}

static acc_t weight_at(int tap, int channel, int output) {
  const int taps = l.kernel * l.kernel;
  if (l.rotated) tap = taps - 1 - tap;
  if (l.depthwise) return wm_widen(weights[output * taps + tap]);
  if (l.weights_1203) return wm_widen(weights[(channel * taps + tap) * l.outputs + output]);
  if (l.weights_0132) return wm_widen(weights[(tap * l.outputs + output) * l.channels + channel]);
  return wm_widen(weights[(tap * l.channels + channel) * l.weight_stride + output]);
}

// The three inner loops.
static elem_t convolved(int image, int y, int x, int output) {
  if (y < 0 || x < 0 || y >= l.out_rows || x >= l.out_columns) return element(0);
  acc_t sum = l.has_bias ? bias[output] : 0;
  for (int ky = 0; ky < l.kernel; ky++) {
    for (int kx = 0; kx < l.kernel; kx++) {
      for (int channel = l.depthwise ? output : 0; channel < (l.depthwise ? output + 1 : l.channels); channel++) {
        const int row = y * l.stride + ky * l.kernel_dilation - l.padding;
        const int column = x * l.stride + kx * l.kernel_dilation - l.padding;
        sum += input_at(image, row, column, channel) * weight_at(ky * l.kernel + kx, channel, output);
      }
    }
  }
  return wm_narrow(ACC_SCALE(l.relu && sum < 0 ? 0 : sum, l.scale));
}

static elem_t pooled_at(int image, int y, int x, int output) {
  if (!l.pool_stride) return convolved(image, y, x, output);
  elem_t best = 0;
  for (int i = 0; i < l.pool_size * l.pool_size; i++) {
    const int row = y * l.pool_stride + i / l.pool_size, column = x * l.pool_stride + i % l.pool_size;
    const elem_t value = convolved(image, row - l.pool_padding, column - l.pool_padding, output);
    if (i == 0 || wm_widen(value) > wm_widen(best)) best = value;
  }
  return best;
}

// The four outer loops.
static void reference(void) {
  for (int image = 0; image < l.images; image++) {
    for (int y = 0; y < l.pooled_rows; y++) {
      for (int x = 0; x < l.pooled_columns; x++) {
        const int pixel = l.output_1203 ? ((y * l.pooled_columns + x) * l.images + image) * l.outputs
                                        : ((image * l.pooled_rows + y) * l.pooled_columns + x) * l.out_stride;
        for (int output = 0; output < l.outputs; output++) expected[pixel + output] = pooled_at(image, y, x, output);
      }
    }
  }
}

// A tile of 0 images is left to the library.
static void run(const int *tile, elem_t *output, enum tiled_matmul_type_t type) {
  const acc_t *const b = l.has_bias ? bias : NULL;
  const int act = l.relu ? RELU : NO_ACTIVATION;
  if (l.depthwise) {
    tiled_conv_dw_auto(l.images, l.rows, l.columns, l.channels, l.out_rows, l.out_columns, l.stride, l.padding,
                       l.kernel, input, weights, b, output, act, l.scale, l.pool_size, l.pool_stride, l.pool_padding,
                       type);
  } else if (l.downsample) {
    tiled_conv_downsample(l.images, l.rows, l.columns, l.channels, l.outputs, l.out_rows, l.out_columns, l.in_stride,
                          l.weight_stride, l.out_stride, input, weights, b, output, act, l.scale, type);
  } else if (tile[0]) {
    tiled_conv(l.images, l.rows, l.columns, l.channels, l.outputs, l.out_rows, l.out_columns, l.stride,
               l.input_dilation, l.kernel_dilation, l.padding, l.kernel, l.in_stride, l.weight_stride, l.out_stride,
               l.rotated, l.output_1203, l.input_3120, l.weights_1203, l.weights_0132, tile[0], tile[1], tile[2],
               tile[3], tile[4], tile[5], tile[6], input, weights, b, output, act, l.scale, l.pool_size, l.pool_stride,
               l.pool_padding, type);
  } else if (l.in_stride == l.channels) {
    tiled_conv_auto(l.images, l.rows, l.columns, l.channels, l.outputs, l.out_rows, l.out_columns, l.stride,
                    l.input_dilation, l.kernel_dilation, l.padding, l.kernel, l.rotated, l.output_1203, l.input_3120,
                    l.weights_1203, l.weights_0132, input, weights, b, output, act, l.scale, l.pool_size, l.pool_stride,
                    l.pool_padding, type);
  } else {
    tiled_conv_stride_auto(l.images, l.rows, l.columns, l.channels, l.outputs, l.out_rows, l.out_columns, l.stride,
                           l.input_dilation, l.kernel_dilation, l.padding, l.kernel, l.in_stride, l.weight_stride,
                           l.out_stride, l.rotated, l.output_1203, l.input_3120, l.weights_1203, l.weights_0132, input,
                           weights, b, output, act, l.scale, l.pool_size, l.pool_stride, l.pool_padding, type);
  }
}

// Whole numbers add exactly in any order. Other floats can be compared only between the library's two ways.
static elem_t value(bool is_whole) { return is_whole ? element(between(-9, 9)) : random_element(); }

static bool agrees(int number) {
  while (!draw(number % 8)) {}
  const bool is_whole = one_in(2);
  for (int i = 0; i < input_size(); i++) input[i] = value(is_whole);
  for (int i = 0; i < weights_size(); i++) weights[i] = value(is_whole);
  for (int i = 0; i < l.outputs; i++) bias[i] = (acc_t)between(-50, 50);
  const int sizes[] = {l.images, l.pooled_rows, l.pooled_columns, l.outputs, l.kernel, l.kernel, l.channels};
  int tile[7];
  for (int axis = 0; axis < 7; axis++) tile[axis] = one_in(3) ? (sizes[axis] + between(0, 2) + 2) / 3 : sizes[axis];
  if (one_in(3)) tile[0] = 0;

#ifdef UNIT_ONLY
  run(tile, found[0], WS);
  return true;
#endif

  const size_t bytes = (output_size() + 1) * sizeof(elem_t);
  memset(expected, 0x3A, bytes), memset(found[0], 0x3A, bytes), memset(found[1], 0x3A, bytes);
  reference();
  run(tile, found[0], WS);
  run(tile, found[1], CPU);
#ifdef ELEM_T_IS_FLOAT
  if (!is_whole) memcpy(expected, found[1], bytes);
#endif
  for (int i = 0; i <= output_size(); i++) {
    if (wm_widen(found[0][i]) != wm_widen(expected[i])) return false;
  }
  return !memcmp(found[0], found[1], bytes);
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  for (int number = 0; number < LAYERS; number++) {
    if (!agrees(number)) return printf("layer %d differs\n", number), 1;
  }
  puts("every layer agrees");
}
