/* wm_reduce. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_REDUCE_C)
#define WARPMESH_REDUCE_C

#include <warpmesh/reduce.h>

#include "folds.h"
#include "reduce_columns.h"

typedef struct {
  wm_reduce_op_t op;
  bool takes_last;
  wm_walk_t walk;
} wm_reduce_job_t;

WM_INLINE wm_fold_t wm_fold_of(wm_reduce_op_t op) {
  if (op == WM_REDUCE_MAX || op == WM_REDUCE_ARGMAX) return WM_FOLD_MAX;
  if (op == WM_REDUCE_MIN || op == WM_REDUCE_ARGMIN) return WM_FOLD_MIN;
  return op == WM_REDUCE_PRODUCT ? WM_FOLD_PRODUCT : WM_FOLD_SUM;
}

/* wm_fold_strip, with one branch on a fold that is not constant. */
WM_INLINE float wm_fold_strip_by(wm_fold_t fold, float total, wm_strip_t strip, float *x) {
  const wm_fold_t of = fold & WM_OF_WORDS, kind = fold - of;
  if (kind == WM_FOLD_SUM) return wm_fold_strip(WM_FOLD_SUM + of, total, strip, x);
  if (kind == WM_FOLD_MAX) return wm_fold_strip(WM_FOLD_MAX + of, total, strip, x);
  if (kind == WM_FOLD_MIN) return wm_fold_strip(WM_FOLD_MIN + of, total, strip, x);
  return wm_fold_strip(WM_FOLD_PRODUCT + of, total, strip, x);
}

/* The first or last index of a value. Indices are folded as the bits of floats, which keep their order. */
WM_INLINE uint32_t wm_index_of(const wm_reduce_job_t *job, const wm_run_t *run, wm_cursor_t in, float wanted,
                               bool has_words) {
  const wm_fold_t fold = job->takes_last ? WM_FOLD_MAX : WM_FOLD_MIN;
  const float none = wm_neutral(fold);
  float found = none;
  uint32_t index = run->first;
  WM_FOR_STRIPS(strip, *run) {
    float x[WM_STRIP];
    wm_read(&in, strip, x);
    WM_FOR_ELEMENTS(i) {
      const bool is_wanted = has_words ? wm_word_of(x[i]) == wm_word_of(wanted) : x[i] == wanted;
      x[i] = wm_choose(is_wanted, wm_float_of(index), none);
      index += wm_team_of(run);
    }
    found = wm_fold_strip_by(fold, found, strip, x);
  }
  found = wm_fold_row(run, fold, found, 1);
  return vx_cmov(found == none, 0, wm_bits_of(found));
}

WM_INLINE void wm_reduce_rows(const void *given, int32_t plain, bool has_words) {
  const wm_reduce_job_t *const job = (const wm_reduce_job_t *)given;
  const wm_walk_t *const walk = &job->walk;
  const wm_reduce_op_t op = job->op;
  const wm_fold_t fold = wm_fold_of(op) + (has_words ? WM_OF_WORDS : 0);
  WM_FOR_RUNS(run, walk, plain) {
    wm_cursor_t at[2];
    wm_locate(&run, at, 2);
    wm_cursor_t in = at[0];
    float total = wm_neutral(fold);
    WM_FOR_STRIPS(strip, run) {
      float x[WM_STRIP];
      wm_read(&in, strip, x);
      if (op == WM_REDUCE_SUM_OF_SQUARES) WM_FOR_ELEMENTS(i) x[i] *= x[i];
      total = wm_fold_strip_by(fold, total, strip, x);
    }
    total = wm_fold_row(&run, fold, total, 0);
    const bool stores = run.first == 0 && run.count;
    if (op >= WM_REDUCE_ARGMAX) {
      const uint32_t index = wm_index_of(job, &run, at[0], total, has_words);
      if (stores) *(uint32_t *)at[1].at = index;
    } else if (stores) {
      if (op == WM_REDUCE_MEAN) total /= (float)walk->sizes[0];
      wm_store_as(&walk->operands[1], walk->operands[1].type, &at[1].at, &total, 1);
    }
  }
}

WM_NOINLINE void wm_reduce_thread(const void *job) { wm_reduce_rows(job, 0, false); }

WM_NOINLINE void wm_plain_reduce_thread(const void *job) { wm_reduce_rows(job, WM_NOT_ALL_PACKED(1), false); }

WM_NOINLINE void wm_word_reduce_thread(const void *job) { wm_reduce_rows(job, 0, true); }

WM_INLINE bool wm_reduces_words(const wm_reduce_t *reduce) {
  if (reduce->op == WM_REDUCE_MEAN || reduce->op == WM_REDUCE_SUM_OF_SQUARES) return false;
  return wm_is_word(&reduce->x) && wm_is_word(&reduce->out);
}

WM_OPERATOR wm_reduce(const wm_reduce_t *reduce) {
  if ((uint32_t)reduce->op > WM_REDUCE_ARGMIN || reduce->axis >= wm_rank_of(reduce->shape)) return false;
  if (reduce->op >= WM_REDUCE_ARGMAX && wm_type_of(&reduce->out) != WM_INT32) return false;
  wm_tensor_t out = reduce->out;
  out.broadcast |= WM_AXIS(reduce->axis);
  const wm_tensor_t *const tensors[] = {&reduce->x, &out};
  wm_walk_t plan;
  wm_reduce_job_t job;
  job.op = reduce->op;
  job.takes_last = reduce->takes_last;
  if (!wm_describe(&plan, reduce->shape, tensors, 2, reduce->axis)) return false;
  const bool has_words = wm_reduces_words(reduce);
  if (!has_words && wm_has_columns(reduce->op, &plan)) return wm_reduce_columns(reduce->op, &plan);
  if (has_words) WM_EACH(i, 2) wm_take_as_word(&plan.operands[i]);
  wm_plan_rows(&plan, 2);
  wm_publish(&job.walk, &plan, 2);
  if (has_words) return wm_run_rows(wm_word_reduce_thread, &job);
  const bool is_plain = wm_is_plain(&plan, WM_NOT_ALL_PACKED(1));
  return wm_run_rows(is_plain ? wm_plain_reduce_thread : wm_reduce_thread, &job);
}

#endif
