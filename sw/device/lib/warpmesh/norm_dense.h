/* The norms of a transformer: rows of floats that are contiguous and fill whole tiles, with a warp for each. Finding a
 * row takes so little here that they need a quarter fewer cycles than by a walk. */
#ifndef WARPMESH_NORM_DENSE_H
#define WARPMESH_NORM_DENSE_H

#include <warpmesh/activations.h>

#include "folds.h"

#define WM_DENSE_TYPE (WM_ELEMENT_TYPE == WM_INT8 ? WM_FP32 : WM_ELEMENT_TYPE)

/* The gain and the bias are WM_FP32. The residual and the bias may be null. */
typedef struct {
  char *x, *residual, *gain, *bias, *out;
  uint32_t rows, length;
  float epsilon;
  bool centres;
} wm_dense_norm_t;

/* A lane's place in x and the residual. */
typedef struct {
  char *x, *residual, *end;
  bool has_residual;
} wm_dense_row_t;

typedef struct {
  float mean, mean_square;
} wm_moments_t;

WM_INLINE void wm_read_dense_sum(wm_dense_row_t *row, float *y) {
  wm_read_packed(&row->x, WM_DENSE_TYPE, y);
  if (!row->has_residual) return;
  float more[WM_STRIP];
  wm_read_packed(&row->residual, WM_DENSE_TYPE, more);
  WM_FOR_ELEMENTS(i) y[i] += more[i];
}

/* Measured from `origin`. `share` is the reciprocal of the row's length. */
WM_INLINE wm_moments_t wm_dense_moments(wm_dense_row_t row, float origin, float share) {
  float y[WM_STRIP], sum = 0, squares = 0;
  do {
    wm_read_dense_sum(&row, y);
    WM_FOR_ELEMENTS(i) y[i] -= origin;
    sum += wm_fold_all(WM_FOLD_SUM, y);
    squares += wm_sum_of_squares(y);
  } while (row.x != row.end);
  const wm_moments_t moments = {wm_fold_team(WM_LANES, WM_FOLD_SUM, sum) * share,
                                wm_fold_team(WM_LANES, WM_FOLD_SUM, squares) * share};
  return moments;
}

WM_INLINE void wm_dense_norm_rows(const void *given, bool has_residual, bool has_bias) {
  const wm_dense_norm_t *const job = (const wm_dense_norm_t *)given;
  const uint32_t lane = (uint32_t)vx_thread_id(), length = job->length, bytes = (uint32_t)wm_bytes_of(WM_DENSE_TYPE);
  const float share = 1 / (float)length;
  for (uint32_t number = wm_warp_number(); number < job->rows; number += WM_ALL_WARPS) {
    const uint32_t start = (number * length + lane) * bytes;
    char *const x = job->x + start;
    wm_dense_row_t row = {x, has_residual ? job->residual + start : NULL, x + length * bytes, has_residual};

    const wm_moments_t raw = wm_dense_moments(row, 0, share);
    float mean = job->centres ? raw.mean : 0, variance = raw.mean_square - mean * mean;
    if (__builtin_expect(!(mean * mean <= variance), 0)) { /* so the subtraction has lost more than a bit */
      const wm_moments_t centred = wm_dense_moments(row, mean, share);
      mean += centred.mean;
      variance = wm_positive_part(centred.mean_square - centred.mean * centred.mean);
    }
    const float factor = 1 / wm_sqrt(variance + job->epsilon), offset = -mean * factor;

    char *gain = job->gain + lane * sizeof(float), *bias = has_bias ? job->bias + lane * sizeof(float) : NULL;
    char *out = job->out + start;
    do {
      float y[WM_STRIP], gains[WM_STRIP], biases[WM_STRIP];
      wm_read_dense_sum(&row, y);
      wm_read_packed(&gain, WM_FP32, gains);
      if (has_bias) wm_read_packed(&bias, WM_FP32, biases);
      WM_FOR_ELEMENTS(i) y[i] = __builtin_fmaf(y[i], factor, offset);
      WM_FOR_ELEMENTS(i) y[i] = has_bias ? __builtin_fmaf(y[i], gains[i], biases[i]) : y[i] * gains[i];
      wm_write_packed(&out, NULL, WM_DENSE_TYPE, y);
    } while (row.x != row.end);
  }
}

#define WM_DENSE_NORM_THREAD(name, has_residual, has_bias) \
  WM_NOINLINE void name(const void *job) { wm_dense_norm_rows(job, has_residual, has_bias); }

WM_DENSE_NORM_THREAD(wm_dense_norm_thread, false, false)
WM_DENSE_NORM_THREAD(wm_biased_norm_thread, false, true)
WM_DENSE_NORM_THREAD(wm_residual_norm_thread, true, false)
WM_DENSE_NORM_THREAD(wm_biased_residual_norm_thread, true, true)

WM_INLINE bool wm_dense_norm(const wm_dense_norm_t *job) {
  if (!job->residual) return wm_run_everywhere(job->bias ? wm_biased_norm_thread : wm_dense_norm_thread, job);
  return wm_run_everywhere(job->bias ? wm_biased_residual_norm_thread : wm_residual_norm_thread, job);
}

#endif
