/* Folds a row into one number: first each thread its strips, then the lanes of a team, then the warps on that row. */
#ifndef WARPMESH_FOLDS_H
#define WARPMESH_FOLDS_H

#include "strips.h"

/* One of the first four, plus WM_OF_WORDS if the floats hold words. Their sums and products wrap. */
enum { WM_FOLD_SUM, WM_FOLD_PRODUCT, WM_FOLD_MAX, WM_FOLD_MIN, WM_OF_WORDS };
typedef uint32_t wm_fold_t;

/* How often an operator may call wm_fold_row for one row. */
#define WM_MOST_TURNS 2

WM_INLINE float wm_neutral(wm_fold_t fold) {
  const uint32_t of_words[] = {0, 1, (uint32_t)INT32_MIN, INT32_MAX};
  if (fold & WM_OF_WORDS) return wm_float_of(of_words[fold - WM_OF_WORDS]);
  const float infinity = __builtin_inff();
  return fold == WM_FOLD_SUM ? 0 : fold == WM_FOLD_PRODUCT ? 1 : fold == WM_FOLD_MAX ? -infinity : infinity;
}

WM_INLINE uint32_t wm_fold_words(wm_fold_t fold, int32_t a, int32_t b) {
  if (fold == WM_FOLD_SUM) return (uint32_t)a + (uint32_t)b;
  if (fold == WM_FOLD_PRODUCT) return (uint32_t)a * (uint32_t)b;
  return (uint32_t)(fold == WM_FOLD_MAX ? wm_greater_word(a, b) : wm_lesser_word(a, b));
}

WM_INLINE float wm_fold_pair(wm_fold_t fold, float a, float b) {
  if (fold & WM_OF_WORDS) return wm_float_of(wm_fold_words(fold - WM_OF_WORDS, wm_word_of(a), wm_word_of(b)));
  if (fold == WM_FOLD_SUM) return a + b;
  if (fold == WM_FOLD_PRODUCT) return a * b;
  return fold == WM_FOLD_MAX ? wm_fmax(a, b) : wm_fmin(a, b);
}

/* Replaces the repeats in a short strip. */
WM_INLINE void wm_blank_repeats(wm_strip_t strip, float *x, float blank) {
  if (!wm_is_ragged(strip)) return;
  const int32_t count = wm_elements_left(strip);
  WM_EACH(i, WM_STRIP - 1) x[i + 1] = wm_choose(count < i + 2, blank, x[i + 1]);
}

/* By halves, so that few steps wait for another, and sums lose little. */
WM_INLINE float wm_fold_all(wm_fold_t fold, const float *x) {
  float tree[2 * WM_STRIP - 1];
  WM_FOR_ELEMENTS(i) tree[i] = x[i];
  WM_EACH(i, WM_STRIP - 1) tree[WM_STRIP + i] = wm_fold_pair(fold, tree[2 * i], tree[2 * i + 1]);
  return tree[2 * WM_STRIP - 2];
}

WM_INLINE float wm_sum_of_squares(const float *x) {
  float sum = x[0] * x[0];
  WM_EACH(i, WM_STRIP - 1) sum = __builtin_fmaf(x[i + 1], x[i + 1], sum);
  return sum;
}

/* Adds a strip to `total`, and spoils it. */
WM_LARGE_INLINE float wm_fold_strip(wm_fold_t fold, float total, wm_strip_t strip, float *x) {
  wm_blank_repeats(strip, x, wm_neutral(fold));
  return wm_fold_pair(fold, total, wm_fold_all(fold, x));
}

/* Folds the strip at a place into `totals`, element by element, with integers taken as they are. */
WM_INLINE void wm_fold_each(wm_fold_t fold, float *totals, wm_cursor_t in, wm_strip_t strip) {
  float x[WM_STRIP];
  wm_take(&in, strip, x, false);
  WM_FOR_ELEMENTS(i) totals[i] = wm_fold_pair(fold, totals[i], x[i]);
}

/* Then turns them into the numbers that they stand for. Each is a sum of so many `terms`, or 1 for an extreme. */
WM_INLINE void wm_dequantize_totals(const wm_operand_t *operand, float terms, float *totals) {
  if (operand->type < WM_INT8) return;
  const float zero = terms * (float)operand->zero_point, scale = operand->scale;
  WM_FOR_ELEMENTS(i) totals[i] = (totals[i] - zero) * scale;
}

#ifdef WM_SCALAR
#include <warpmesh/scalar_folds.h>
#else

WM_INLINE float wm_fold_team(uint32_t team, wm_fold_t fold, float value) {
  if (team == 1) return value;
  if ((WM_LANES & (WM_LANES - 1)) == 0) {
    WM_EACH(level, __builtin_ctz(WM_LANES)) {
      const int other = vx_shfl_bfly(wm_bits_of(value), 1 << level, WM_LANES - 1, 0);
      value = wm_fold_pair(fold, value, wm_float_of((uint32_t)other));
    }
    return value;
  }
  float total = wm_neutral(fold);
  for (int lane = 0; lane < WM_LANES; lane++) {
    total = wm_fold_pair(fold, total, wm_float_of((uint32_t)vx_shfl_idx(wm_bits_of(value), lane, WM_LANES - 1, 0)));
  }
  return total;
}

/* The lanes whose work the caller does, and the fold of a whole warp's values, of which it has so many. */
#define WM_OWN_LANES 1
WM_INLINE float wm_fold_lanes(wm_fold_t fold, const float *own) { return wm_fold_team(WM_LANES, fold, *own); }

/* As wm_meet, for every thread. */
WM_INLINE void wm_meet_all_threads(void) {
  vx_fence();
  vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
#if WM_CLUSTERS > 1
  if ((uint32_t)vx_hart_id() % WM_THREADS == 0) wm_global_barrier();
  vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
#endif
}

/* Gives every thread on a row the fold of all their values. Each call for that row has a `turn` of its own. */
WM_LARGE_INLINE float wm_fold_row(const wm_run_t *run, wm_fold_t fold, float value, int turn) {
  static float partial[WM_MOST_TURNS][WM_ALL_WARPS][WM_LANES];
  const wm_walk_t *const walk = run->walk;
  value = wm_fold_team(wm_team_of(run), fold, value);
  if (walk->parts == 1) return value;
  const uint32_t lane = (uint32_t)vx_thread_id();
  partial[turn][wm_warp_number()][lane] = value;
  wm_meet_all_threads();
  const uint32_t first = (run->next_group - 1) * walk->parts, end = wm_min(first + walk->parts, WM_ALL_WARPS);
  float total = wm_neutral(fold);
  for (uint32_t warp = first + (wm_team_of(run) == 1 ? 0 : lane); warp < end; warp += wm_team_of(run)) {
    total = wm_fold_pair(fold, total, partial[turn][warp][lane]);
  }
  return wm_fold_team(wm_team_of(run), fold, total);
}

/* wm_run_everywhere, for a job whose walk wm_plan_rows has planned. */
#define wm_run_rows(thread, job) wm_run_everywhere(thread, job)

#endif
#endif
