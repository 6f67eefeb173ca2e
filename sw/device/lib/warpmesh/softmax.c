/* wm_softmax, in three passes over a row: for its maximum, for its sum, and for the result.
 * A float output holds the exponentials between the last two. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_SOFTMAX_C)
#define WARPMESH_SOFTMAX_C

#include <warpmesh/softmax.h>

#include "folds.h"

typedef struct {
  bool is_log;
  wm_walk_t walk;
} wm_softmax_job_t;

/* Exponentials of numbers that are not positive. NaN gives 0. */
WM_INLINE void wm_weigh(float *x, bool is_half) {
  WM_FOR_ELEMENTS(i) x[i] = wm_fmax(x[i], -88);
  if (is_half) WM_FOR_ELEMENTS(i) x[i] = wm_exp_in_range(x[i], 1, WM_HALF_PRECISION);
  else WM_FOR_ELEMENTS(i) x[i] = wm_exp_in_range(x[i], 1, WM_SINGLE_PRECISION);
}

WM_INLINE void wm_softmax_rows(const void *given, int32_t plain) {
  const wm_softmax_job_t *const job = (const wm_softmax_job_t *)given;
  const wm_walk_t *const walk = &job->walk;
  const bool is_log = job->is_log, is_half = !is_log && wm_bytes_of(walk->operands[1].type) < 4;
  const bool keeps_weights = !is_log && walk->operands[1].type < WM_INT8;
  WM_FOR_RUNS(run, walk, plain) {
    wm_cursor_t at[2];
    wm_locate(&run, at, 2);
    float x[WM_STRIP], most = wm_neutral(WM_FOLD_MAX), sum = 0, probe = 0;

    wm_cursor_t in = at[0];
    WM_FOR_STRIPS(strip, run) {
      wm_read(&in, strip, x);
      most = wm_fmax(most, wm_fold_all(WM_FOLD_MAX, x));
    }
    most = wm_fold_row(&run, WM_FOLD_MAX, most, 0);

    in = at[0];
    wm_cursor_t weights = at[1];
    WM_FOR_STRIPS(strip, run) {
      wm_read(&in, strip, x);
      WM_FOR_ELEMENTS(i) x[i] -= most;
      probe += wm_fold_all(WM_FOLD_SUM, x); /* NaN if any is, since none is positive */
      wm_weigh(x, is_half);
      if (keeps_weights) wm_write(&weights, strip, x);
      sum = wm_fold_strip(WM_FOLD_SUM, sum, strip, x);
    }
    sum = wm_fold_row(&run, WM_FOLD_SUM, sum + wm_nan_of(probe), 1);

    const float normaliser = is_log ? wm_log(sum) : 1 / sum;
    weights = at[1];
    WM_FOR_STRIPS(strip, run) {
      if (keeps_weights) {
        wm_read(&weights, strip, x);
      } else {
        wm_read(&at[0], strip, x);
        WM_FOR_ELEMENTS(i) x[i] -= most;
        if (!is_log) wm_weigh(x, is_half);
      }
      if (is_log) WM_FOR_ELEMENTS(i) x[i] -= normaliser;
      else WM_FOR_ELEMENTS(i) x[i] *= normaliser;
      wm_write(&at[1], strip, x);
    }
  }
}

WM_NOINLINE void wm_softmax_thread(const void *job) { wm_softmax_rows(job, 0); }

WM_NOINLINE void wm_plain_softmax_thread(const void *job) { wm_softmax_rows(job, WM_NOT_ALL_PACKED(2)); }

WM_OPERATOR wm_softmax(const wm_softmax_t *softmax) {
  const wm_tensor_t *const tensors[] = {&softmax->x, &softmax->out};
  const uint32_t rank = wm_rank_of(softmax->shape);
  wm_walk_t plan;
  wm_softmax_job_t job;
  job.is_log = softmax->is_log;
  if (softmax->inner_axes >= rank) return false;
  if (!wm_describe(&plan, softmax->shape, tensors, 2, rank - 1 - softmax->inner_axes)) return false;
  if (!wm_fills_rows(&plan, 2)) return false;
  wm_plan_rows(&plan, 2);
  const bool is_plain = wm_is_plain(&plan, WM_NOT_ALL_PACKED(2));
  wm_publish(&job.walk, &plan, 2);
  return wm_run_rows(is_plain ? wm_plain_softmax_thread : wm_softmax_thread, &job);
}

#endif
