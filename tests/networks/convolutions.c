/* Times wm_conv on the convolutions of ResNet-18 and ResNet-50, and on MobileNetV2's that are not plain products, at
 * batch 1. Each has a bias and ReLU, and on int8 a scale for each output. Values take no time, so all are zeros.
 *
 * A line gives a layer, its cycles from the call to the return, its bound and its multiply-adds. Each call is compiled
 * for its layer, unless -DUNKNOWN hides the arguments. -DFIRST=i -DCOUNT=n picks some, counting from 0. */
#include <stdio.h>
#include <warpmesh/conv.h>

enum { PLAIN, POOLED, RESIDUAL };

/* The side of the input, its channels, the outputs, the side of the kernel, the stride, the groups and what follows. */
#define EACH_LAYER(layer)                                                                                \
  layer(224, 3, 64, 7, 2, 1, PLAIN)                                                                      \
  layer(56, 64, 64, 3, 1, 1, PLAIN)         layer(28, 128, 128, 3, 1, 1, PLAIN)                          \
  layer(14, 256, 256, 3, 1, 1, PLAIN)       layer(7, 512, 512, 3, 1, 1, PLAIN)                           \
  layer(56, 64, 128, 3, 2, 1, PLAIN)        layer(28, 128, 256, 3, 2, 1, PLAIN)                          \
  layer(14, 256, 512, 3, 2, 1, PLAIN)       layer(56, 128, 128, 3, 2, 1, PLAIN)                          \
  layer(28, 256, 256, 3, 2, 1, PLAIN)       layer(14, 512, 512, 3, 2, 1, PLAIN)                          \
  layer(56, 64, 128, 1, 2, 1, PLAIN)        layer(28, 128, 256, 1, 2, 1, PLAIN)                          \
  layer(14, 256, 512, 1, 2, 1, PLAIN)       layer(56, 256, 512, 1, 2, 1, PLAIN)                          \
  layer(28, 512, 1024, 1, 2, 1, PLAIN)      layer(14, 1024, 2048, 1, 2, 1, PLAIN)                        \
  layer(56, 64, 64, 1, 1, 1, PLAIN)         layer(56, 64, 256, 1, 1, 1, PLAIN)                           \
  layer(56, 256, 64, 1, 1, 1, PLAIN)        layer(56, 256, 128, 1, 1, 1, PLAIN)                          \
  layer(28, 128, 512, 1, 1, 1, PLAIN)       layer(28, 512, 128, 1, 1, 1, PLAIN)                          \
  layer(28, 512, 256, 1, 1, 1, PLAIN)       layer(14, 256, 1024, 1, 1, 1, PLAIN)                         \
  layer(14, 1024, 256, 1, 1, 1, PLAIN)      layer(14, 1024, 512, 1, 1, 1, PLAIN)                         \
  layer(7, 512, 2048, 1, 1, 1, PLAIN)       layer(7, 2048, 512, 1, 1, 1, PLAIN)                          \
  layer(224, 3, 64, 7, 2, 1, POOLED)                                                                     \
  layer(56, 64, 64, 3, 1, 1, RESIDUAL)      layer(28, 128, 128, 3, 1, 1, RESIDUAL)                       \
  layer(14, 256, 256, 3, 1, 1, RESIDUAL)    layer(7, 512, 512, 3, 1, 1, RESIDUAL)                        \
  layer(56, 64, 256, 1, 1, 1, RESIDUAL)     layer(28, 128, 512, 1, 1, 1, RESIDUAL)                       \
  layer(14, 256, 1024, 1, 1, 1, RESIDUAL)   layer(7, 512, 2048, 1, 1, 1, RESIDUAL)                       \
  layer(224, 3, 32, 3, 2, 1, PLAIN)                                                                      \
  layer(112, 32, 32, 3, 1, 32, PLAIN)       layer(56, 144, 144, 3, 1, 144, PLAIN)                        \
  layer(28, 192, 192, 3, 1, 192, PLAIN)     layer(14, 384, 384, 3, 1, 384, PLAIN)                        \
  layer(14, 576, 576, 3, 1, 576, PLAIN)     layer(7, 960, 960, 3, 1, 960, PLAIN)                         \
  layer(112, 96, 96, 3, 2, 96, PLAIN)       layer(56, 144, 144, 3, 2, 144, PLAIN)                        \
  layer(28, 192, 192, 3, 2, 192, PLAIN)     layer(14, 576, 576, 3, 2, 576, PLAIN)

#ifndef FIRST
#define FIRST 0
#endif
#ifndef COUNT
#define COUNT 100
#endif

#define ALIGNED __attribute__((aligned(128)))
static elem_t input[112 * 112 * 96] ALIGNED, weights[3 * 3 * 512 * 512] ALIGNED;
static elem_t output[112 * 112 * 64] ALIGNED, residual[56 * 56 * 256] ALIGNED, scratch[1 << 21] ALIGNED;
static acc_t bias[2048] ALIGNED;

#ifdef ELEM_T_IS_FLOAT
#define RESULT .output = output
#else
static float scales[2048] ALIGNED;
#define RESULT .quantized = output, .scales = scales
#endif

/* On a smaller array the warps are quicker at depthwise layers. */
#define MERGES (DIM >= 16)

static uint32_t blocks(uint32_t elements) { return (elements + DIM - 1) / DIM; }

/* The bound is that of the equivalent product, with the bytes of the layer's own tensors. */
static __attribute__((noinline)) void report(const wm_conv_t *conv, uint32_t cycles) {
  const unsigned groups = conv->groups, taps = conv->kernel.x, stride = conv->stride.x, side = conv->width;
  const unsigned channels = conv->channels, outputs = conv->outputs;
  const unsigned pixels = side / stride * (side / stride), depth = taps * taps * channels / groups;
  const unsigned array = blocks(depth) * blocks(outputs / groups) * groups * (pixels < DIM ? DIM : pixels);
  const unsigned results = wm_conv_height(conv) * wm_conv_width(conv) * (conv->residual ? 2 : 1);
  const unsigned elements = side * side * channels + (depth + results) * outputs;
  const unsigned memory = (elements * sizeof(elem_t) + outputs * sizeof(acc_t)) / WM_BYTES_PER_CYCLE;
  const char *const kind = groups > 1 ? "depthwise " : conv->residual ? "residual " : conv->pool.size ? "pooled " : "";
  printf("%s%ux%u/%u, %u, %u to %u: %u %u %u\n", kind, taps, taps, stride, side, channels, outputs, (unsigned)cycles,
         (array > memory ? array : memory) / NUM_CLUSTERS, pixels * depth * outputs);
}

static inline __attribute__((always_inline)) uint32_t now(void) {
  uint32_t cycles;
  __asm__ volatile("csrr %0, mcycle" : "=r"(cycles) : : "memory");
  return cycles;
}

#ifdef UNKNOWN
static __attribute__((noinline)) bool convolve(const wm_conv_t *conv) {
  __asm__("" : "+r"(conv));
  return wm_conv(conv);
}
#else
#define convolve wm_conv
#endif

#define NAME(side, from, to, taps, step, kind) time_##side##_##from##_##to##_##taps##_##step##_##kind
#define TIMED(side, from, to, taps, step, parts, kind)                                                       \
  static __attribute__((noinline, flatten)) bool NAME(side, from, to, taps, step, kind)(void) {              \
    static const wm_conv_t conv = {.input = input, .weights = weights, .bias = bias, .scratch = scratch,     \
                                   .height = side, .width = side, .channels = from, .outputs = to,           \
                                   .groups = parts, .kernel = {taps, taps}, .stride = {step, step},          \
                                   .before = {taps / 2, taps / 2}, .after = {taps / 2, taps / 2},            \
                                   .pool = {kind == POOLED ? 3 : 0, 2, 1},                                   \
                                   .residual = kind == RESIDUAL ? residual : NULL,                           \
                                   .activation = WM_RELU, .merged = MERGES, RESULT};                         \
    wm_meet();                                                                                               \
    const uint32_t start = now();                                                                            \
    if (!convolve(&conv)) return false;                                                                      \
    const uint32_t cycles = now() - start;                                                                   \
    if (vx_core_id() == 0) report(&conv, cycles);                                                            \
    return true;                                                                                             \
  }
EACH_LAYER(TIMED)

int main(void) {
  int number = 0;
#define RUN(side, from, to, taps, step, parts, kind) \
  if (number++ >= FIRST && number <= FIRST + COUNT && !NAME(side, from, to, taps, step, kind)()) return 1;
  EACH_LAYER(RUN)
}
