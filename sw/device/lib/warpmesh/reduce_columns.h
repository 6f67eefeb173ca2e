/* Reductions down many short columns, as in a global pooling. The walk is across them, so that strips stay packed and
 * each of their elements has a total of its own. */
#ifndef WARPMESH_REDUCE_COLUMNS_H
#define WARPMESH_REDUCE_COLUMNS_H

#include <warpmesh/reduce.h>

#include "folds.h"

/* A column is added up one by one, which would lose too much if it were longer. */
#define WM_LONGEST_COLUMN 1024

/* A row is asked for this many before its turn, since few warps may be there to hide the wait. */
#define WM_ROWS_AHEAD 2
#ifdef WM_SCALAR
#define WM_PREFETCH(byte) __builtin_prefetch(&(byte))
#else
#define WM_PREFETCH(byte) __asm__ volatile("lb zero, %0" : : "m"(byte))
#endif

typedef struct {
  wm_reduce_op_t op;
  int32_t length, stride; /* of a column; the second in bytes */
  wm_walk_t walk;
} wm_columns_job_t;

WM_INLINE void wm_fold_columns(wm_fold_t fold, const wm_columns_job_t *job, int32_t plain, wm_cursor_t in,
                               wm_strip_t strip, float *totals) {
  const int32_t stride = job->stride, spread = vx_thread_id() * (WM_STRIP - 1) * (int32_t)sizeof(elem_t);
  const int32_t ahead = WM_ROWS_AHEAD * stride + spread; /* so that the lanes touch every line of the tile */
  WM_FOR_ELEMENTS(i) totals[i] = wm_neutral(fold);
  for (int32_t left = job->length; left > 0; left--, in.at += stride) {
    if (plain && left > WM_ROWS_AHEAD) WM_PREFETCH(in.at[ahead]);
    wm_fold_each(fold, totals, in, strip);
  }
  wm_dequantize_totals(wm_operand_of(strip, &in), fold == WM_FOLD_SUM ? (float)job->length : 1, totals);
}

WM_INLINE void wm_reduce_column_strips(const void *given, int32_t plain) {
  const wm_columns_job_t *const job = (const wm_columns_job_t *)given;
  WM_FOR_RUNS(run, &job->walk, plain) {
    wm_cursor_t at[2];
    wm_locate(&run, at, 2);
    WM_FOR_STRIPS(strip, run) {
      float totals[WM_STRIP];
      if (job->op == WM_REDUCE_MAX) wm_fold_columns(WM_FOLD_MAX, job, plain, at[0], strip, totals);
      else if (job->op == WM_REDUCE_MIN) wm_fold_columns(WM_FOLD_MIN, job, plain, at[0], strip, totals);
      else wm_fold_columns(WM_FOLD_SUM, job, plain, at[0], strip, totals);
      if (job->op == WM_REDUCE_MEAN) WM_FOR_ELEMENTS(i) totals[i] /= (float)job->length;
      wm_write(&at[1], strip, totals);
      at[0].at += WM_STRIP * job->walk.operands[0].step;
    }
  }
}

WM_NOINLINE void wm_columns_thread(const void *job) { wm_reduce_column_strips(job, 0); }

WM_NOINLINE void wm_plain_columns_thread(const void *job) { wm_reduce_column_strips(job, WM_NOT_ALL_PACKED(1)); }

/* Whether this way suits a plan whose walked axis is the reduced one: the next is contiguous and fills a tile, and an
 * eighth of the warps or more would have work. */
WM_INLINE bool wm_has_columns(wm_reduce_op_t op, const wm_walk_t *plan) {
  if (op != WM_REDUCE_SUM && op != WM_REDUCE_MEAN && op != WM_REDUCE_MAX && op != WM_REDUCE_MIN) return false;
  return wm_is_contiguous(&plan->operands[0], 1) && plan->sizes[1] >= WM_STRIP * WM_LANES &&
         plan->sizes[0] <= WM_LONGEST_COLUMN && wm_rows_along(plan, 0) >= WM_ALL_THREADS;
}

WM_INLINE bool wm_reduce_columns(wm_reduce_op_t op, wm_walk_t *plan) {
  wm_columns_job_t job;
  job.op = op;
  job.length = (int32_t)plan->sizes[0];
  job.stride = plan->operands[0].strides[0];
  wm_drop_walked_axis(plan, 2);
  wm_share_tiles(plan, 2, true);
  wm_publish(&job.walk, plan, 2);
  return wm_run_everywhere(wm_is_plain(plan, WM_NOT_ALL_PACKED(1)) ? wm_plain_columns_thread : wm_columns_thread, &job);
}

#endif
