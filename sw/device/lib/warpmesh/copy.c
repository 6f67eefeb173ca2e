/* wm_copy and wm_gather. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_COPY_C)
#define WARPMESH_COPY_C

#include <warpmesh/copy.h>

#include "runs.h"

typedef uint16_t __attribute__((may_alias)) wm_any_16_t;
typedef uint32_t __attribute__((may_alias)) wm_any_32_t;

typedef struct {
  int32_t size, stride; /* of x, along the axis that a gather indexes */
  wm_walk_t walk;
} wm_gather_job_t;

typedef struct {
  const int32_t *indices;
  uint32_t count, size;
  uint32_t *has_stray;
} wm_index_check_t;

#define WM_MOVE_AS(type)                                 \
  do {                                                   \
    type bits[WM_STRIP];                                 \
    WM_EACH(i, WM_STRIP) bits[i] = *(const type *)at[i]; \
    wm_take_addresses(out, strip, step, at);             \
    WM_EACH(i, WM_STRIP) *(type *)at[i] = bits[i];       \
  } while (0)

/* From these addresses to the cursor. */
WM_INLINE void wm_move_strip(int32_t bytes, char **at, wm_cursor_t *out, wm_strip_t strip, int32_t step) {
  if (bytes == 4) WM_MOVE_AS(wm_any_32_t);
  else if (bytes == 2) WM_MOVE_AS(wm_any_16_t);
  else WM_MOVE_AS(uint8_t);
}

WM_INLINE int32_t wm_indexed_offset(const wm_gather_job_t *job, const char *at) {
  const int32_t index = *(const int32_t *)at;
  return (index + (index >> 31 & job->size)) * job->stride;
}

/* The operands are x, any indices, and out. */
WM_INLINE void wm_move_tiles(const wm_walk_t *walk, const wm_gather_job_t *gather, int count) {
  const int32_t bytes = wm_bytes_of(walk->operands[0].type);
  const int32_t x_step = walk->operands[0].step, out_step = walk->operands[count - 1].step;
  const int32_t index_step = gather ? walk->operands[1].step : 0;
  WM_FOR_RUNS(run, walk, 0) {
    wm_cursor_t at[3];
    wm_locate(&run, at, count);
    if (gather && !index_step && run.count) at[0].at += wm_indexed_offset(gather, at[1].at);
    WM_FOR_STRIPS(strip, run) {
      char *from[WM_STRIP], *indices[WM_STRIP];
      wm_take_addresses(&at[0], strip, x_step, from);
      if (index_step) {
        wm_take_addresses(&at[1], strip, index_step, indices);
        WM_EACH(i, WM_STRIP) from[i] += wm_indexed_offset(gather, indices[i]);
      }
      wm_move_strip(bytes, from, &at[count - 1], strip, out_step);
    }
  }
}

WM_NOINLINE void wm_copy_thread(const void *walk) { wm_move_tiles((const wm_walk_t *)walk, NULL, 2); }

WM_NOINLINE void wm_gather_thread(const void *given) {
  const wm_gather_job_t *const job = (const wm_gather_job_t *)given;
  wm_move_tiles(&job->walk, job, 3);
}

/* Each core checks them all, so the cores agree without meeting. */
WM_NOINLINE void wm_check_indices(const void *given) {
  const wm_index_check_t check = *(const wm_index_check_t *)given;
  const uint32_t threads = WM_WARPS * WM_LANES;
  uint32_t is_stray = 0;
  for (uint32_t i = (uint32_t)vx_hart_id() % threads; i < check.count; i += threads) {
    is_stray |= (uint32_t)check.indices[i] + check.size >= 2 * check.size;
  }
#ifdef WM_SCALAR
  *check.has_stray = is_stray;
#else
  if (is_stray) __atomic_fetch_or(check.has_stray, 1, __ATOMIC_RELAXED);
#endif
}

/* Takes neighbouring elements as one of two or four bytes, if all such are aligned. `stride` is any further step. */
WM_INLINE void wm_join_elements(wm_walk_t *walk, int count, int32_t stride) {
  wm_operand_t *const x = &walk->operands[0], *const out = &walk->operands[count - 1];
  if (!wm_is_contiguous(x, 0) || !wm_is_contiguous(out, 0)) return;
  const uint32_t row_bytes = walk->sizes[0] * (uint32_t)x->strides[0];
  uint32_t low_bits = row_bytes | (uint32_t)stride | (uintptr_t)x->base | (uintptr_t)out->base;
  WM_EACH(axis, WM_MAX_RANK) if (axis > 0) low_bits |= (uint32_t)(x->strides[axis] | out->strides[axis]);
  if (low_bits % 2) return;
  x->type = out->type = low_bits % 4 ? WM_FP16 : WM_INT32;
  x->strides[0] = out->strides[0] = wm_bytes_of(x->type);
  walk->sizes[0] = low_bits % 4 ? row_bytes / 2 : row_bytes / 4;
}

WM_INLINE bool wm_can_move(const wm_tensor_t *x, const wm_tensor_t *out) {
  return x->data && wm_type_of(x) == wm_type_of(out);
}

WM_OPERATOR wm_copy(const wm_copy_t *copy) {
  const wm_tensor_t *const tensors[] = {&copy->x, &copy->out};
  wm_walk_t plan, walk;
  if (!wm_can_move(&copy->x, &copy->out) || !wm_describe(&plan, copy->shape, tensors, 2, WM_ANY_AXIS)) return false;
  wm_join_elements(&plan, 2, 0);
  wm_plan_elements(&plan, 2);
  wm_publish(&walk, &plan, 2);
  return wm_run_everywhere(wm_copy_thread, &walk);
}

WM_OPERATOR wm_gather(const wm_gather_t *gather) {
  const wm_tensor_t *const indices = &gather->indices;
  const uint32_t rank = wm_rank_of(gather->shape);
  if (!wm_can_move(&gather->x, &gather->out) || gather->axis >= rank) return false;
  if (wm_type_of(indices) != WM_INT32 || indices->strides || gather->size - 1 >= WM_MAX_ELEMENTS) return false;

  /* To the walk, x repeats along the indexed axis. */
  int32_t strides[WM_MAX_RANK];
  uint32_t x_shape[WM_MAX_RANK], count = 1, has_stray = 0;
  WM_EACH(axis, WM_MAX_RANK) {
    x_shape[axis] = (uint32_t)axis == gather->axis ? gather->size : gather->shape[axis];
    if (!(indices->broadcast & WM_AXIS(axis))) count *= wm_max(gather->shape[axis], 1);
  }
  wm_strides_of(&gather->x, x_shape, strides);
  wm_tensor_t x = gather->x;
  x.strides = strides;
  x.broadcast = WM_AXIS(gather->axis);
  const int32_t stride = (int32_t)wm_pick((const uint32_t *)strides, gather->axis) * wm_bytes_of(wm_type_of(&x));
  const wm_tensor_t *const tensors[] = {&x, indices, &gather->out};
  wm_walk_t plan;
  if (!wm_describe(&plan, gather->shape, tensors, 3, WM_ANY_AXIS)) return false;
  if (!plan.operands[1].strides[0]) wm_join_elements(&plan, 3, stride);
  wm_plan_elements(&plan, 3);
  wm_gather_job_t job;
  job.size = (int32_t)gather->size;
  job.stride = stride;
  wm_publish(&job.walk, &plan, 3);

  const wm_index_check_t check = {(const int32_t *)indices->data, count, gather->size, &has_stray};
  wm_spawn_all(wm_check_indices, &check);
  if (!has_stray) return wm_run_everywhere(wm_gather_thread, &job);
  wm_meet(); /* since the caller may now change the indices */
  return false;
}

#endif
