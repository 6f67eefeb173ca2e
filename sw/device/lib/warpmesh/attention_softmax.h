/* The warps' part of attention: the online softmax.
 *
 * Scores stay as the unit summed them until their maximum has been taken off, which is exact for those that matter.
 * Only then are they scaled, so large scores lose nothing more.
 *
 * Each stage is a function of its own that calls no other, so that it runs in registers. */
#ifndef WARPMESH_ATTENTION_SOFTMAX_H
#define WARPMESH_ATTENTION_SOFTMAX_H

#include <stddef.h>

#include "attention_plan.h"

/* In powers of two of a weight. Below a score of 64, binary32 sums are good enough for 1 part in 10,000 of the
 * output; above it, the scores whose weights are not negligible get back what rounding took. */
#define WM_LARGE_SCORE 92.0f
#define WM_NEGLIGIBLE 12.0f

/* A thread's position: its query within a tile, and which of that query's threads it is. */
typedef struct {
  uint32_t column, group;
} wm_position_t;

/* 2^x for x below 127, to 2 parts in 10^7. It is exactly 1 at 0, and exactly 0 from -127 down. */
WM_INLINE float wm_exp2(float x) {
  const float rounder = 0x1.8p23f + 127; /* leaves the biased exponent in the low bits */
  union {
    float value;
    uint32_t bits;
  } power;
  x = __builtin_fmaxf(x, -127.0f);
  power.value = x + rounder;
  const float r = x - (power.value - rounder);
  power.bits <<= 23;
  float minimax = __builtin_fmaf(0x1.5BBA14p-10f, r, 0x1.3CEA88p-7f);
  minimax = __builtin_fmaf(minimax, r, 0x1.C6B752p-5f);
  minimax = __builtin_fmaf(minimax, r, 0x1.EBF9BCp-3f);
  minimax = __builtin_fmaf(minimax, r, 0x1.62E42Ap-1f);
  return __builtin_fmaf(minimax, r, 1.0f) * power.value;
}

/* Repeats a statement for each of the thread's blocks in a matrix of the step. `row` is the block's first row, and
 * `at` points to the top of the thread's column in it; the next element is DIM further. */
#define WM_EACH_BLOCK(plan, step, me, matrix, rows)                                                  \
  const uint32_t end_ = (rows), down_ = (plan)->groups * DIM, stride_ = down_ * (step)->width;       \
  uint32_t row = (me).group * DIM;                                                                   \
  for (float *at = (matrix) + row * (step)->width + (me).column / DIM * DIM * DIM + (me).column % DIM; \
       row < end_; row += down_, at += stride_)

#define WM_UNROLL _Pragma("GCC unroll 32")

/* Hides the keys that the query may not see, and those that pad the last block, and stores the thread's maximum. */
WM_NOINLINE void wm_partial_maximum(const wm_plan_t *plan, const wm_step_t *step, wm_position_t me) {
  const uint32_t seen = wm_max(step->query + me.column + 1, step->key) - step->key;
  const uint32_t visible = plan->of.causal ? wm_min(seen, step->keys) : step->keys;
  float *const partial = &plan->maxima[me.group * plan->queries + me.column], maximum = -__builtin_inff();
  WM_EACH_BLOCK(plan, step, me, wm_area(WM_SCORES, step->turn), step->keys) {
    if (row + DIM > visible) {
      WM_UNROLL
      for (uint32_t i = 0; i < DIM; i++) {
        if (row + i >= visible) at[i * DIM] = -__builtin_inff();
      }
    }
    WM_UNROLL
    for (int i = 0; i < DIM; i++) maximum = __builtin_fmaxf(maximum, at[i * DIM]);
  }
  *partial = maximum;
}

/* The greatest of a query's partial maxima and an earlier one. */
WM_INLINE float wm_maximum(const wm_plan_t *plan, wm_position_t me, float maximum) {
  const float *partial = plan->maxima + me.column;
  for (uint32_t left = plan->groups; left; left--, partial += plan->queries) {
    maximum = __builtin_fmaxf(maximum, *partial);
  }
  return maximum;
}

/* What weights are to be multiplied by when the maximum that they are relative to rises. */
WM_NOINLINE float wm_rescale_factor(const wm_plan_t *plan, float from, float to) {
  return wm_exp2((from - to) * plan->scale);
}

/* The true dot product less `rounded`. Starting from `rounded` keeps the sum larger than its terms, so that what each
 * addition loses can be recovered. */
WM_INLINE float wm_rounding_error(const float *q, const float *k, uint32_t head, float rounded) {
  float sum = rounded, lost = 0;
#pragma GCC unroll 4
  for (uint32_t i = 0; i < head; i++) {
    const float next = __builtin_fmaf(q[i], k[i], sum);
    lost += __builtin_fmaf(q[i], k[i], sum - next);
    sum = next;
  }
  return sum - 2 * rounded + lost;
}

/* Takes the maximum off large scores, and corrects those near it. The limit on a correction keeps the weights finite
 * where one rounding is worth more than the whole range of an exponent. */
WM_NOINLINE void wm_refine(const wm_plan_t *plan, const wm_step_t *step, wm_position_t me, float maximum) {
  const uint32_t head = plan->of.head;
  const float *const q = plan->of.q + (step->query + me.column) * head, *const k = plan->of.k + step->key * head;
  const float near = WM_NEGLIGIBLE / plan->scale;
  WM_EACH_BLOCK(plan, step, me, wm_area(WM_SCORES, step->turn), step->keys) {
#pragma GCC unroll 1
    for (uint32_t i = 0; i < DIM; i++) {
      float relative = at[i * DIM] - maximum;
      if (relative > -near) {
        const float error = wm_rounding_error(q, k + (row + i) * head, head, at[i * DIM]);
        relative += __builtin_fmaxf(-near, __builtin_fminf(error, near));
      }
      at[i * DIM] = relative;
    }
  }
}

/* Turns scores into weights, in place, and adds them to the thread's sum. */
WM_NOINLINE float wm_exponentiate(const wm_plan_t *plan, const wm_step_t *step, wm_position_t me, float offset,
                                  float earlier) {
  float *const partial = &plan->sums[me.group * plan->queries + me.column], sum = 0;
  const float scale = plan->scale;
  WM_EACH_BLOCK(plan, step, me, wm_area(WM_SCORES, step->turn), step->keys) {
    WM_UNROLL
    for (int i = 0; i < DIM; i++) sum += at[i * DIM] = wm_exp2((at[i * DIM] - offset) * scale);
  }
  return *partial = earlier + sum;
}

/* The sum of all a query's weights so far. */
WM_INLINE float wm_total_weight(const wm_plan_t *plan, wm_position_t me) {
  const float *partial = plan->sums + me.column;
  float total = 0;
  for (uint32_t left = plan->groups; left; left--, partial += plan->queries) total += *partial;
  return total;
}

/* Adds a step's product to the running output, which is first rescaled as the earlier weights were. After the last
 * step, the result goes to O instead, divided by the total weight. */
WM_INLINE void wm_add_product(const wm_plan_t *plan, const wm_step_t *step, wm_position_t me, float rescale,
                              float total, bool is_first, bool is_last) {
  const ptrdiff_t to_output = wm_area(WM_OUTPUT, 0) - wm_area(WM_PRODUCTS, step->turn);
  const uint32_t head = plan->of.head;
  float *const o = plan->of.o + (step->query + me.column) * head;
  const float inverse = 1 / total;
  WM_EACH_BLOCK(plan, step, me, wm_area(WM_PRODUCTS, step->turn), head) {
    float *const output = at + to_output, sums[DIM];
#define WM_SUM(i) (is_first ? at[(i) * DIM] : __builtin_fmaf(output[(i) * DIM], rescale, at[(i) * DIM]))
#define WM_KEEP(i, sum) (is_last ? (o[row + (i)] = (sum) * inverse) : (output[(i) * DIM] = (sum)))
    if (row + DIM <= head) {
      WM_UNROLL
      for (int i = 0; i < DIM; i++) sums[i] = WM_SUM(i);
      WM_UNROLL
      for (int i = 0; i < DIM; i++) WM_KEEP(i, sums[i]);
    } else {
      for (uint32_t i = 0; row + i < head; i++) WM_KEEP(i, WM_SUM(i));
    }
  }
}

/* The same, compiled for each place that a step can have among its tile's. */
WM_NOINLINE void wm_accumulate(const wm_plan_t *plan, const wm_step_t *step, wm_position_t me, float rescale,
                               float total) {
  if (step->key && step->keys_after) {
    wm_add_product(plan, step, me, rescale, total, false, false);
  } else if (step->key) {
    wm_add_product(plan, step, me, rescale, total, false, true);
  } else if (step->keys_after) {
    wm_add_product(plan, step, me, rescale, total, true, false);
  } else {
    wm_add_product(plan, step, me, rescale, total, true, true);
  }
}

#endif
