/* wm_layer_norm and wm_rms_norm, in two passes over a row: for its statistics, and for the result. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_NORM_C)
#define WARPMESH_NORM_C

#include <warpmesh/norm.h>

#include "folds.h"
#include "norm_dense.h"

enum { WM_NORM_X, WM_NORM_RESIDUAL, WM_NORM_GAIN, WM_NORM_BIAS, WM_NORM_OUT, WM_NORM_OPERANDS };

typedef struct {
  bool centres, has_residual;
  float epsilon;
  wm_walk_t walk;
} wm_norm_job_t;

WM_INLINE void wm_read_sum(wm_cursor_t *x, wm_cursor_t *residual, bool has_residual, wm_strip_t strip, float *y) {
  wm_read(x, strip, y);
  if (!has_residual) return;
  float more[WM_STRIP];
  wm_read(residual, strip, more);
  WM_FOR_ELEMENTS(i) y[i] += more[i];
}

WM_NOINLINE void wm_norm_thread(const void *given) {
  const wm_norm_job_t *const job = (const wm_norm_job_t *)given;
  const wm_walk_t *const walk = &job->walk;
  const bool has_residual = job->has_residual;
  WM_FOR_RUNS(run, walk, 0) {
    wm_cursor_t at[WM_NORM_OPERANDS];
    wm_locate(&run, at, WM_NORM_OPERANDS);

    /* Each thread measures from the mean of its first strip, so a large mean does not swamp the variance. */
    float y[WM_STRIP], origin = 0, sum = 0, squares = 0;
    wm_cursor_t x = at[WM_NORM_X], residual = at[WM_NORM_RESIDUAL];
    bool sets_origin = job->centres;
    WM_FOR_STRIPS(strip, run) {
      wm_read_sum(&x, &residual, has_residual, strip, y);
      if (sets_origin) origin = wm_fold_all(WM_FOLD_SUM, y) * (1.0f / WM_STRIP);
      sets_origin = false;
      WM_FOR_ELEMENTS(i) y[i] -= origin;
      sum = wm_fold_strip(WM_FOLD_SUM, sum, strip, y);
      squares += wm_sum_of_squares(y);
    }
    const float count = (float)run.count, length = (float)walk->sizes[0];
    float mean = 0;
    if (job->centres) {
      mean = wm_fold_row(&run, WM_FOLD_SUM, __builtin_fmaf(origin, count, sum), 0) / length;
      const float shift = origin - mean;
      squares = __builtin_fmaf(shift, __builtin_fmaf(shift, count, 2 * sum), squares);
    }
    const float variance = wm_fold_row(&run, WM_FOLD_SUM, squares, 1) / length;
    const float factor = 1 / wm_sqrt(variance + job->epsilon), offset = -mean * factor;

    WM_FOR_STRIPS(strip, run) {
      float gain[WM_STRIP], bias[WM_STRIP];
      wm_read_sum(&at[WM_NORM_X], &at[WM_NORM_RESIDUAL], has_residual, strip, y);
      wm_read(&at[WM_NORM_GAIN], strip, gain);
      wm_read(&at[WM_NORM_BIAS], strip, bias);
      WM_FOR_ELEMENTS(i) y[i] = __builtin_fmaf(__builtin_fmaf(y[i], factor, offset), gain[i], bias[i]);
      wm_write(&at[WM_NORM_OUT], strip, y);
    }
  }
}

/* Whether an operand has this type and contiguous rows, which start so many elements apart. */
WM_INLINE bool wm_has_rows(const wm_walk_t *walk, int index, wm_type_t type, uint32_t apart) {
  const wm_operand_t *const operand = &walk->operands[index];
  return operand->type == type && wm_is_contiguous(operand, 0) &&
         (walk->rank == 1 || (uint32_t)operand->strides[1] == apart * (uint32_t)wm_bytes_of(type));
}

WM_INLINE bool wm_is_dense_norm(const wm_walk_t *walk, bool has_bias) {
  const uint32_t length = walk->sizes[0];
  if (walk->rank > 2 || walk->parts > 1 || length % (WM_HALF_STRIP * WM_LANES) || length > WM_LONGEST_DENSE_ROW) {
    return false;
  }
  return wm_has_rows(walk, WM_NORM_X, WM_DENSE_TYPE, length) && wm_has_rows(walk, WM_NORM_OUT, WM_DENSE_TYPE, length) &&
         wm_has_rows(walk, WM_NORM_RESIDUAL, WM_DENSE_TYPE, length) && wm_has_rows(walk, WM_NORM_GAIN, WM_FP32, 0) &&
         (!has_bias || wm_has_rows(walk, WM_NORM_BIAS, WM_FP32, 0));
}

WM_INLINE wm_tensor_t wm_row_or(wm_tensor_t tensor, uint32_t axis, float otherwise) {
  tensor.broadcast = WM_AXIS(axis) - 1;
  tensor.value = otherwise;
  return tensor;
}

WM_INLINE bool wm_norm(const wm_norm_t *norm, bool centres) {
  const uint32_t rank = wm_rank_of(norm->shape);
  if (!rank || !(norm->epsilon >= 0)) return false;
  const wm_tensor_t gain = wm_row_or(norm->gain, rank - 1, 1), bias = wm_row_or(norm->bias, rank - 1, 0);
  const wm_tensor_t *const residual = norm->residual.data ? &norm->residual : &norm->x;
  const wm_tensor_t *const tensors[] = {&norm->x, residual, &gain, &bias, &norm->out};
  const float epsilon = norm->epsilon == 0 ? 1e-5f : norm->epsilon;
  wm_walk_t plan;
  if (!wm_describe(&plan, norm->shape, tensors, WM_NORM_OPERANDS, rank - 1)) return false;
  if (!wm_fills_rows(&plan, WM_NORM_OPERANDS)) return false;
  wm_plan_rows(&plan, WM_NORM_OPERANDS);
  if (wm_is_dense_norm(&plan, bias.data != NULL)) {
    const wm_operand_t *const at = plan.operands;
    const wm_dense_norm_t job = {at[WM_NORM_X].base,    (char *)norm->residual.data, at[WM_NORM_GAIN].base,
                                 at[WM_NORM_BIAS].base, at[WM_NORM_OUT].base,        plan.rows,
                                 plan.sizes[0],         epsilon,                     1 / (float)plan.sizes[0],
                                 centres};
    return wm_dense_norm(&job);
  }
  wm_norm_job_t job;
  job.centres = centres;
  job.has_residual = norm->residual.data != NULL;
  job.epsilon = epsilon;
  wm_publish(&job.walk, &plan, WM_NORM_OPERANDS);
  return wm_run_rows(wm_norm_thread, &job);
}

WM_OPERATOR wm_layer_norm(const wm_norm_t *norm) { return wm_norm(norm, true); }

WM_OPERATOR wm_rms_norm(const wm_norm_t *norm) { return wm_norm(norm, false); }

#endif
