// The layers of ResNet-50 on four images, for gemmini-int8's RV64 hart. Each distinct layer runs once, on zeros, until
// the unit is idle. It prints its cycles and how busy it kept the array, and the last line adds up the whole network.
//
// -DGEMMINI_TILES gives the 7 x 7 and 3 x 3 layers the tiles that Gemmini's library picks, and -DONLY=N runs line N.
#include "include/gemmini_nn.h"

enum { IMAGES = 4, CLASSES = 1000 };
static elem_t input[IMAGES * 56 * 56 * 256] row_align(4), output[IMAGES * 56 * 56 * 256] row_align(4);
static elem_t weights[3 * 3 * 512 * 512] row_align(4);
static acc_t bias[2048] row_align(4);

// Images, rows, columns, output channels and input channels.
typedef int tile_t[5];

// Each stage has blocks of three layers: into `width` channels, 3 x 3, and out to four times as many.
static const struct {
  int blocks, side, width;
  tile_t strided_tile, tile;
} stages[] = {
    {3, 56, 64, {0}, {4, 8, 16, 16, 64}},
    {4, 28, 128, {4, 8, 16, 16, 48}, {4, 8, 16, 16, 128}},
    {6, 14, 256, {4, 9, 14, 16, 48}, {4, 9, 14, 16, 144}},
    {3, 7, 512, {4, 7, 7, 32, 96}, {4, 7, 7, 32, 208}},
};
static const tile_t first_tile = {2, 2, 20, 16, 3};

static uint64_t all_cycles, all_macs, started;

static void print_figures(uint64_t cycles, uint64_t macs) {
  const unsigned permille = (unsigned)(macs * 1000 / (cycles * DIM * DIM));
  printf("%lu cycles, %u.%u %%\n", (unsigned long)cycles, permille / 10, permille % 10);
}

// Whether the next line's layer is to run.
static bool start(void) {
  static int line;
  line++;
  started = read_cycles();
#ifdef ONLY
  return line == ONLY;
#else
  return line > 0;
#endif
}

static void finish(int count, const char *kind, int side, int channels, int outputs, int taps) {
  const uint64_t cycles = read_cycles() - started, macs = (uint64_t)IMAGES * side * side * channels * outputs * taps;
  all_cycles += count * cycles, all_macs += count * macs;
  printf("%d x %s, side %d, %d to %d channels: ", count, kind, side, channels, outputs);
  print_figures(cycles, macs);
}

static void convolve(int count, int kernel, int stride, int side, int channels, int outputs, const int *tile) {
  if (!start()) return;
#ifndef GEMMINI_TILES
  static const tile_t any = {INT_MAX, INT_MAX, INT_MAX, INT_MAX, INT_MAX};
  tile = any;
#endif
  const bool pools = kernel == 7;
  tiled_conv(IMAGES, side * stride, side * stride, channels, outputs, side, side, stride, 1, 1, kernel / 2, kernel,
             channels, outputs, outputs, false, false, false, false, false, tile[0], tile[1], tile[2], tile[3], kernel,
             kernel, tile[4], input, weights, bias, output, RELU, 0.01f, 3, pools ? 2 : 0, 1, WS);
  finish(count, pools ? "7x7/2 pooled" : stride == 2 ? "3x3/2" : "3x3", side, channels, outputs, kernel * kernel);
}

static void multiply(int count, int side, int channels, int outputs) {
  if (!start()) return;
  tiled_matmul_nn_auto(IMAGES * side * side, outputs, channels, input, weights, bias, output, RELU, 0.01f, true, WS,
                       false, "");
  finish(count, "1x1", side, channels, outputs, 1);
}

static void downsample(int side, int channels, int outputs) {
  if (!start()) return;
  tiled_conv_downsample(IMAGES, 2 * side, 2 * side, channels, outputs, side, side, channels, outputs, outputs, input,
                        weights, bias, output, NO_ACTIVATION, 0.01f, WS);
  finish(1, "1x1/2", side, channels, outputs, 1);
}

static void add(int count, int side, int channels) {
  if (!start()) return;
  tiled_resadd_auto(IMAGES * side * side, channels, 0.5f, 1.0f, 1.0f, input, output, output, true, WS);
  finish(count, "residual sum", side, channels, channels, 0);
}

int main(void) {
  convolve(1, 7, 2, 112, 3, 64, first_tile);
  for (int stage = 0; stage < 4; stage++) {
    const int blocks = stages[stage].blocks, side = stages[stage].side, width = stages[stage].width;
    if (stage == 0) {
      multiply(1, side, width, width);
    } else {
      multiply(1, 2 * side, 2 * width, width);
      convolve(1, 3, 2, side, width, width, stages[stage].strided_tile);
      downsample(side, 2 * width, 4 * width);
    }
    multiply(blocks - 1, side, 4 * width, width);
    convolve(blocks - (stage != 0), 3, 1, side, width, width, stages[stage].tile);
    multiply(blocks + (stage == 0), side, width, 4 * width);
    add(blocks, side, 4 * width);
  }
  if (start()) {
    tiled_global_average_auto(input, output, IMAGES, 2048, 7, WS);
    finish(1, "average", 7, 2048, 2048, 0);
  }
  multiply(1, 1, 2048, CLASSES);
  printf("all: ");
  print_figures(all_cycles, all_macs);
}
