/* The norms of a transformer: rows of floats that are contiguous and fill whole half tiles. A warp takes two rows at a
 * time, with half of each strip in either, so that they share the loads of the gain and the bias. That and the lack of
 * a walk save a third of the cycles. */
#ifndef WARPMESH_NORM_DENSE_H
#define WARPMESH_NORM_DENSE_H

#include <warpmesh/activations.h>

#include "folds.h"

#define WM_DENSE_TYPE (WM_ELEMENT_TYPE == WM_INT8 ? WM_FP32 : WM_ELEMENT_TYPE)
#define WM_HALF_STRIP (WM_STRIP / 2)

/* A lane adds up its elements of a row one by one, which would lose too much if they were more. */
#define WM_LONGEST_DENSE_ROW (1024 * WM_LANES)

/* The gain and the bias are WM_FP32. The residual and the bias may be null. */
typedef struct {
  char *x, *residual, *gain, *bias, *out;
  uint32_t rows, length;
  float epsilon, share; /* the second is 1 / length */
  bool centres;
} wm_dense_norm_t;

/* A lane's place in two rows of a tensor, or in the gain and the bias. */
typedef struct {
  char *at[2];
} wm_pair_t;

typedef struct {
  wm_pair_t x, residual;
  char *end; /* of x's first row */
  bool has_residual;
} wm_dense_input_t;

typedef struct {
  float mean[2], variance[2];
} wm_moments_t;

/* The rows are `apart` by so many bytes. An odd last row is paired with itself. */
WM_INLINE wm_pair_t wm_pair_at(char *first, uint32_t apart) {
  const wm_pair_t pair = {{first, first + apart}};
  return pair;
}

/* Gives the addresses of a strip, whose elements alternate between the two places, and moves on. */
WM_INLINE void wm_take_pair(wm_pair_t *pair, wm_type_t type, char **at) {
  const int32_t step = WM_LANES * wm_bytes_of(type);
  WM_FOR_ELEMENTS(i) at[i] = pair->at[i % 2] + i / 2 * step;
  WM_EACH(row, 2) pair->at[row] += WM_HALF_STRIP * step;
}

WM_INLINE void wm_read_pair(wm_pair_t *pair, wm_type_t type, float *x) {
  char *at[WM_STRIP];
  wm_take_pair(pair, type, at);
  wm_load_as(type, at, x, WM_STRIP);
}

WM_INLINE void wm_read_dense_sum(wm_dense_input_t *input, float *y) {
  wm_read_pair(&input->x, WM_DENSE_TYPE, y);
  if (!input->has_residual) return;
  float more[WM_STRIP];
  wm_read_pair(&input->residual, WM_DENSE_TYPE, more);
  WM_FOR_ELEMENTS(i) y[i] += more[i];
}

/* The place of a lane further on. */
WM_INLINE wm_dense_input_t wm_input_of_lane(wm_dense_input_t input, int lanes) {
  const int32_t bytes = lanes * wm_bytes_of(WM_DENSE_TYPE);
  WM_EACH(row, 2) input.x.at[row] += bytes, input.residual.at[row] += bytes;
  input.end += bytes;
  return input;
}

/* The nearer the origins are to the means, the less the variances lose. */
WM_INLINE wm_moments_t wm_dense_moments(const wm_dense_norm_t *job, wm_dense_input_t first, const float *origins) {
  float y[WM_STRIP], sums[2][WM_OWN_LANES] = {{0}}, squares[2][WM_OWN_LANES] = {{0}};
  for (int own = 0; own < WM_OWN_LANES; own++) {
    wm_dense_input_t input = wm_input_of_lane(first, own);
    do {
      wm_read_dense_sum(&input, y);
      WM_FOR_ELEMENTS(i) {
        y[i] -= origins[i % 2];
        sums[i % 2][own] += y[i];
        squares[i % 2][own] = __builtin_fmaf(y[i], y[i], squares[i % 2][own]);
      }
    } while (input.x.at[0] != input.end);
  }
  const float share = job->share;
  const bool centres = job->centres;
  wm_moments_t moments;
  WM_EACH(row, 2) {
    const float shift = centres ? wm_fold_lanes(WM_FOLD_SUM, sums[row]) * share : 0;
    moments.mean[row] = origins[row] + shift;
    moments.variance[row] = __builtin_fmaf(wm_fold_lanes(WM_FOLD_SUM, squares[row]), share, -(shift * shift));
  }
  return moments;
}

/* Whether a variance that was measured from 0 has lost more than a bit to the subtraction. */
WM_INLINE bool wm_has_lost_bits(const wm_moments_t *moments, int row) {
  return !(moments->mean[row] * moments->mean[row] <= moments->variance[row]);
}

WM_INLINE void wm_dense_norm_rows(const void *given, bool has_residual, bool has_bias) {
  const wm_dense_norm_t *const job = (const wm_dense_norm_t *)given;
  const uint32_t bytes = (uint32_t)wm_bytes_of(WM_DENSE_TYPE);
  if (WM_OWN_LANES > 1 && vx_thread_id()) return;
  for (uint32_t first = 2 * wm_warp_number(); first < job->rows; first += 2 * WM_ALL_WARPS) {
    const uint32_t lane = (uint32_t)vx_thread_id(), row_bytes = job->length * bytes;
    const uint32_t start = first * row_bytes + lane * bytes, apart = first + 1 < job->rows ? row_bytes : 0;
    const wm_pair_t x = wm_pair_at(job->x + start, apart);
    wm_dense_input_t input = {x, has_residual ? wm_pair_at(job->residual + start, apart) : x, x.at[0] + row_bytes,
                              has_residual};
    const float zeros[2] = {0, 0};
    wm_moments_t moments = wm_dense_moments(job, input, zeros);
    if (__builtin_expect(wm_has_lost_bits(&moments, 0) || wm_has_lost_bits(&moments, 1), 0)) {
      moments = wm_dense_moments(job, input, moments.mean);
      WM_EACH(row, 2) moments.variance[row] = wm_positive_part(moments.variance[row]);
    }
    float factors[2], offsets[2];
    WM_EACH(row, 2) factors[row] = 1 / wm_sqrt(moments.variance[row] + job->epsilon);
    WM_EACH(row, 2) offsets[row] = -moments.mean[row] * factors[row];

    for (int own = 0; own < WM_OWN_LANES; own++) {
      wm_dense_input_t rest = wm_input_of_lane(input, own);
      wm_pair_t out = wm_pair_at(job->out + start + own * bytes, apart);
      const uint32_t term = (lane + own) * sizeof(float);
      wm_pair_t affine = {{job->gain + term, (has_bias ? job->bias : job->gain) + term}};
      do {
        /* Loading all before any use saves a wait, but leaves no registers for a residual. */
        float y[WM_STRIP], terms[WM_STRIP];
        if (!has_residual) wm_read_pair(&affine, WM_FP32, terms);
        wm_read_dense_sum(&rest, y);
        if (has_residual) wm_read_pair(&affine, WM_FP32, terms);
        WM_FOR_ELEMENTS(i) y[i] = __builtin_fmaf(y[i], factors[i % 2], offsets[i % 2]);
        WM_FOR_ELEMENTS(i) y[i] = __builtin_fmaf(y[i], terms[i & ~1], has_bias ? terms[i | 1] : 0);
        char *to[WM_STRIP];
        wm_take_pair(&out, WM_DENSE_TYPE, to);
        wm_store_as(NULL, WM_DENSE_TYPE, to, y, WM_STRIP);
      } while (rest.x.at[0] != rest.end);
    }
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
