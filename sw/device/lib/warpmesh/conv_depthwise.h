/* A depthwise 3 x 3 convolution on the warps, where the array could use only its diagonal.
 *
 * A thread takes one channel of a few columns of the result, and goes down the image with the weights in its registers.
 * It loads each line of the input once, and adds it to the sums of all the lines that meet it. */
#ifndef WARPMESH_CONV_DEPTHWISE_H
#define WARPMESH_CONV_DEPTHWISE_H

#include "conv_shape.h"
#include "gemm_finish.h"

/* The kernel's side, the columns that a thread takes, and the most of the input that those meet. */
#define WM_TAPS 3
#define WM_SWATH 4
#define WM_SWATH_INPUTS ((WM_SWATH - 1) * 2 + WM_TAPS)

#define WM_EACH_OF(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

/* A float between 2^23 and 2^24 holds a sum of int8 products exactly, in its low bits. */
#define WM_INTEGER_ZERO 0x1.8p23f

WM_INLINE bool wm_warps_convolve(const wm_conv_t *conv, const wm_conv_shape_t *shape) {
#ifdef WM_SCALAR
  if (WM_INTEGER_UNIT) return false; /* even the diagonal is quicker than one thread, and the sums are the same */
#endif
  const wm_conv_side_t *const down = &shape->down, *const across = &shape->across;
  const bool is_depthwise = shape->groups > 1 && shape->groups == shape->channels && shape->groups == shape->outputs;
  return is_depthwise && down->taps == WM_TAPS && across->taps == WM_TAPS && (down->dilation | across->dilation) == 1 &&
         down->stride == across->stride && down->stride <= 2 && (!WM_INTEGER_UNIT || conv->quantized);
}

/* A task is one channel of a swath, for a band of lines. */
typedef struct {
  wm_conv_shape_t shape;
  const elem_t *input, *weights;
  const acc_t *bias;
  wm_finish_t finish;
  uint32_t swaths, bands, band_lines;
  uint32_t first_task, end_task; /* of this core */
  elem_t padding;
} wm_depthwise_t;

/* Where a thread is in the input. A column of padding stays at one address. */
typedef struct {
  uintptr_t columns[WM_SWATH_INPUTS];
  uint32_t steps[WM_SWATH_INPUTS];
  uint32_t line, height;
  float padding;
} wm_reader_t;

/* An element as a register holds it. WM_HOLD keeps a compiler from converting one before it has loaded the next, which
 * would make their misses wait for each other. */
#if defined(ELEM_T_IS_LOWPREC_FLOAT) && ELEM_T_EXP_BITS == 5 && defined(__riscv_zfh) && defined(__FLT16_MAX__)
typedef _Float16 __attribute__((may_alias)) wm_held_t;
#define WM_HOLD(x) WM_PIN(x)
#define WM_HELD_VALUE(x) ((float)(x))
#elif defined(ELEM_T_IS_FLOAT) && !defined(ELEM_T_IS_LOWPREC_FLOAT)
typedef float wm_held_t;
#define WM_HOLD(x) WM_PIN(x)
#define WM_HELD_VALUE(x) (x)
#else
typedef elem_t wm_held_t;
#define WM_HOLD(x) __asm__ volatile("" : "+r"(x))
#define WM_HELD_VALUE(x) ((float)wm_widen(x))
#endif

WM_INLINE void wm_read_line(wm_reader_t *reader, float *x, int count) {
  if (__builtin_expect(reader->line++ < reader->height, true)) {
    wm_held_t held[WM_SWATH_INPUTS];
    WM_EACH_OF(i, count) held[i] = *(const volatile wm_held_t *)reader->columns[i];
    WM_EACH_OF(i, count) reader->columns[i] += reader->steps[i];
    WM_EACH_OF(i, count) WM_HOLD(held[i]);
    WM_EACH_OF(i, count) x[i] = WM_HELD_VALUE(held[i]);
  } else {
    WM_EACH_OF(i, count) x[i] = reader->padding;
  }
}

/* Adds a line of the input, through a row of the kernel, to some sums. */
WM_INLINE void wm_add_line(float *to, const float *from, const float *x, const float *row, int stride) {
  WM_EACH(tap, WM_TAPS) {
    WM_EACH(i, WM_SWATH) to[i] = __builtin_fmaf(x[i * stride + tap], row[tap], tap ? to[i] : from[i]);
  }
  WM_EACH(i, WM_SWATH) WM_PIN(to[i]); /* so that no two lines are in the registers at once */
}

/* A clamp drops NaN, which is rare enough to be tested for in all of them at once. */
WM_INLINE void wm_clamp_swath(float *x, float least, float most) {
  float total = x[0];
  WM_EACH(i, WM_SWATH - 1) total += x[i + 1];
  if (__builtin_expect(total == total, true)) {
    WM_EACH(i, WM_SWATH) x[i] = wm_clamp(x[i], least, most);
  } else {
    WM_EACH(i, WM_SWATH) x[i] = wm_clamp(x[i], least, most) - wm_nan_of(x[i]);
  }
}

WM_INLINE void wm_convolve_swath(const wm_depthwise_t *d, uint32_t image, uint32_t y, uint32_t x, uint32_t channel,
                                 int stride, bool clamps) {
  const wm_conv_shape_t *const shape = &d->shape;
  const int count = (WM_SWATH - 1) * stride + WM_TAPS;
  const uint32_t pixel = shape->input_stride, width = shape->across.inputs;
  const uint32_t left = x * stride - shape->across.padding;
  wm_reader_t reader;
  reader.line = y * stride - shape->down.padding;
  reader.height = shape->down.inputs;
  reader.padding = (float)wm_load(&d->padding);
  const uint32_t corner = (image * reader.height + wm_positive(reader.line)) * width + left;
  uintptr_t column = (uintptr_t)d->input + (int32_t)(corner * pixel + channel) * sizeof(elem_t);
  WM_EACH_OF(i, count) {
    reader.columns[i] = vx_cmov(left + i < width, column, (uintptr_t)&d->padding);
    reader.steps[i] = vx_cmov(left + i < width, width * pixel * sizeof(elem_t), 0);
    column += pixel * sizeof(elem_t);
  }

  float weights[WM_TAPS * WM_TAPS], start[WM_SWATH];
  wm_held_t held[WM_TAPS * WM_TAPS];
  const elem_t *weight = d->weights + channel;
  WM_EACH_OF(i, WM_TAPS * WM_TAPS) held[i] = *(const volatile wm_held_t *)weight, weight += shape->outputs;
  const acc_t bias = d->bias ? d->bias[channel] : 0;
  WM_EACH_OF(i, WM_TAPS * WM_TAPS) WM_HOLD(held[i]);
  WM_EACH_OF(i, WM_TAPS * WM_TAPS) weights[i] = WM_HELD_VALUE(held[i]);
  WM_EACH(i, WM_SWATH) start[i] = WM_INTEGER_UNIT ? WM_INTEGER_ZERO : (float)bias;

  wm_finish_t finish = d->finish;
  if (finish.scales) finish.scale = finish.scales[channel];
  finish.scales = NULL;
  if (clamps) finish.residual = NULL, finish.activation = WM_NO_ACTIVATION;
  if (clamps && !WM_INTEGER_UNIT) finish.scale = 1;
  const uint32_t step = shape->output_stride, line = shape->across.outputs * step, columns = shape->across.outputs - x;
  uint32_t at = (image * shape->down.outputs + y) * line + x * step + channel;
  const uint32_t end = at + wm_min(d->band_lines, shape->down.outputs - y) * line;

  /* The sums that have had one row of the kernel, two, and all three. */
  float in[WM_SWATH_INPUTS], one[WM_SWATH], two[WM_SWATH], all[WM_SWATH];
  wm_read_line(&reader, in, count);
  wm_add_line(one, start, in, weights, stride);
  if (stride == 1) {
    wm_read_line(&reader, in, count);
    wm_add_line(two, one, in, weights + WM_TAPS, stride);
    wm_add_line(one, start, in, weights, stride);
  }
  do {
    if (stride == 2) {
      wm_read_line(&reader, in, count);
      wm_add_line(two, one, in, weights + WM_TAPS, stride);
    }
    wm_read_line(&reader, in, count);
    wm_add_line(all, two, in, weights + 2 * WM_TAPS, stride);
    if (stride == 1) wm_add_line(two, one, in, weights + WM_TAPS, stride);
    wm_add_line(one, start, in, weights, stride);
    if (WM_INTEGER_UNIT) {
      const uint32_t added = (uint32_t)bias - wm_float_bits(WM_INTEGER_ZERO);
      WM_EACH(i, WM_SWATH) all[i] = (float)(int32_t)(wm_float_bits(all[i]) + added);
    } else if (clamps) {
      wm_clamp_swath(all, finish.least, finish.most);
    }
    if (columns >= WM_SWATH) {
      wm_finish_strip(&finish, all, WM_SWATH, 0, at, step);
    } else {
      WM_EACH(i, WM_SWATH - 1) if ((uint32_t)i < columns) wm_finish_strip(&finish, all + i, 1, 0, at + i * step, 0);
    }
    at += line;
  } while (at != end);
}

/* Neighbouring threads take neighbouring channels. */
WM_INLINE void wm_depthwise_tasks(const wm_depthwise_t *d, int stride, bool clamps) {
  const uint32_t threads = WM_WARPS * WM_LANES;
  for (uint32_t task = d->first_task + (uint32_t)vx_hart_id() % threads; task < d->end_task; task += threads) {
    const uint32_t swath = task / d->shape.channels, band = swath / d->swaths, image = band / d->bands;
    wm_convolve_swath(d, image, (band - image * d->bands) * d->band_lines, (swath - band * d->swaths) * WM_SWATH,
                      task - swath * d->shape.channels, stride, clamps);
    __asm__ volatile("" : : : "memory"); /* what is kept for the next task would not fit in the registers */
  }
}

/* The usual layer only `clamps` its sums, after a scale if they are integers, and has nothing left to test. */
#define WM_DEPTHWISE_THREAD(name, stride, clamps) \
  static inline void name(const void *d) { wm_depthwise_tasks((const wm_depthwise_t *)d, stride, clamps); }
WM_DEPTHWISE_THREAD(wm_depthwise_thread, 1, false)
WM_DEPTHWISE_THREAD(wm_strided_thread, 2, false)
WM_DEPTHWISE_THREAD(wm_clamping_thread, 1, true)
WM_DEPTHWISE_THREAD(wm_strided_clamping_thread, 2, true)

/* Every `main` calls this. The image is cut into bands only if there would be too few tasks without. */
WM_INLINE void wm_convolve_on_warps(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  const uint32_t swaths = wm_divide_up(shape->across.outputs, WM_SWATH);
  const uint32_t whole = shape->images * swaths * shape->channels;
  const uint32_t band_lines = wm_divide_up(shape->down.outputs, wm_at_least_1(2 * WM_ALL_THREADS / whole));
  const uint32_t bands = wm_divide_up(shape->down.outputs, band_lines), tasks = whole * bands;
  const uint32_t share = wm_divide_up(tasks, WM_CLUSTERS * WM_CORES * WM_LANES) * WM_LANES;
  const uint32_t first = vx_core_id() * share;
  wm_depthwise_t d = {*shape, conv->input, conv->weights, conv->bias, wm_finish_of(gemm), swaths, bands, band_lines,
                      first, wm_min(first + share, tasks), (elem_t)conv->pad_value};
  const wm_activation_t activation = gemm->activation;
  const bool clamps = !gemm->residual && (WM_INTEGER_UNIT || !wm_gemm_is_scaled(gemm)) &&
                      (activation <= WM_RELU || activation == WM_RELU6);
  if (!WM_INTEGER_UNIT) {
    d.finish.least = activation == WM_NO_ACTIVATION ? -__builtin_inff() : 0;
    d.finish.most = activation == WM_RELU6 ? 6 : __builtin_inff();
  }
  if (shape->down.stride == 1) {
    wm_spawn_all(clamps ? wm_clamping_thread : wm_depthwise_thread, &d);
  } else {
    wm_spawn_all(clamps ? wm_strided_clamping_thread : wm_strided_thread, &d);
  }
}

#endif
