/* The warps' part of attention: the online softmax. */
#ifndef WARPMESH_ATTENTION_SOFTMAX_H
#define WARPMESH_ATTENTION_SOFTMAX_H

#include <float.h>

#include "attention_blocks.h"

/* The maximum of a query that has seen no key. It is finite, so that a hidden score less it is no NaN. */
#define WM_FLASH_LOWEST (WM_FLASH_IS_FP16 ? -65536.0f : -FLT_MAX)

/* Scores that are worked on together, so that no instruction waits for the one before. */
#define WM_FLASH_BATCH (DIM < 4 ? DIM : 4)

typedef uint32_t __attribute__((may_alias)) wm_flash_word_t;

/* exp(x) for x up to 0, in single precision. It is exactly 1 at 0, and exactly 0 from -88 down. */
WM_INLINE float wm_flash_exp(float x) { return wm_exp_in_range(wm_fmax(x, -88), 1, WM_SINGLE_PRECISION); }

/* The exponential for 16-bit weights is a polynomial of degree 32 in y = SLOPE x + START, and takes seven instructions:
 * y is clamped at 0, and then squared five times, with a constant added each time. For x up to 0 it gives w / 32, where
 * w is within 1.3e-4 (exp(x) + 0.001) of exp(x), and is exactly 0 from -16.35 down. The division keeps a step's
 * weights times V within the range of fp16. The constants are a minimax fit. */
#define WM_FLASH_SLOPE 0x1.53DA0Ep-5f
#define WM_FLASH_START 0x1.5B1F96p-1f

WM_INLINE void wm_flash_short_exp(float y[WM_FLASH_BATCH]) {
  const float addends[] = {0x1.7DB3FAp-3f, 0x1.3862p-2f, -0x1.9F18ECp-4f, -0x1.75F30Ap-14f, -0x1.A18F52p-27f};
  WM_FLASH_EACH(i, WM_FLASH_BATCH) y[i] = wm_fmax(y[i], 0);
  WM_FLASH_EACH(n, sizeof addends / sizeof *addends) {
    WM_FLASH_EACH(i, WM_FLASH_BATCH) y[i] = __builtin_fmaf(y[i], y[i], addends[n]);
  }
}

/* Stores the maxima of the queries in one word, over a thread's rows. Floats of any width order as the high half of a
 * binary32 does, so 16-bit ones need no widening. Minus infinity may look like a NaN there, which fmaxf passes over. */
WM_INLINE void wm_flash_search(const wm_flash_plan_t *plan, const wm_flash_step_t *step, const wm_flash_place_t *me) {
  const uint32_t bits = 32 / WM_FLASH_PACKED;
  float maxima[WM_FLASH_PACKED];
  WM_FLASH_EACH(n, WM_FLASH_PACKED) {
    maxima[n] = wm_float_of((uint32_t)elem_t_to_elem_t_bits(wm_narrow(-__builtin_inff())) << (32 - bits));
  }
  WM_FLASH_EACH_BLOCK(step, step->scores + me->word_index, me->row, step->keys, plan->groups) {
    uint32_t words[WM_FLASH_SHARE];
    WM_FLASH_EACH(i, WM_FLASH_SHARE) words[i] = *(const wm_flash_word_t *)&at[i * DIM];
    WM_FLASH_EACH(i, WM_FLASH_SHARE * WM_FLASH_PACKED) {
      const uint32_t n = i % WM_FLASH_PACKED;
      maxima[n] = wm_fmax(maxima[n], wm_float_of(words[i / WM_FLASH_PACKED] << (32 - bits - n * bits)));
    }
  }
  WM_FLASH_EACH(n, WM_FLASH_PACKED) {
    me->found[n] = wm_widen(elem_t_bits_to_elem_t((elem_t_bits)(wm_bits_of(maxima[n]) >> (32 - bits))));
  }
}

/* The greatest of a query's partial maxima and an earlier one. */
WM_INLINE float wm_flash_maximum(const wm_flash_plan_t *plan, const float *partial, float maximum) {
  const float *const end = partial + plan->groups * WM_FLASH_PARTIALS;
  do {
    maximum = wm_fmax(maximum, wm_fmax(partial[0], partial[(WM_FLASH_SHARERS - 1) * DIM]));
  } while ((partial += WM_FLASH_PARTIALS) != end);
  return maximum;
}

/* Asks for a retry of the tile if a query's final maximum is large. Other queries will get the same bits from it. */
WM_INLINE void wm_flash_judge(const wm_flash_plan_t *plan, const wm_flash_step_t *step, uint32_t query, float maximum) {
  const bool is_large = __builtin_fabsf(maximum) * plan->scale > WM_ATTENTION_LARGE_SCORE && maximum > WM_FLASH_LOWEST;
  step->tile->offsets[query] = is_large ? -maximum : 0;
  if (is_large) __atomic_fetch_or(&step->tile->needs_retry, true, __ATOMIC_RELAXED);
}

/* Turns a thread's scores into weights, in place, and returns their sum. The maximum is subtracted before the scale is
 * applied, which is exact for the scores that matter. fp16 has too little range for the order to count. */
WM_INLINE float wm_flash_exponentiate(const wm_flash_plan_t *plan, const wm_flash_step_t *step,
                                      const wm_flash_place_t *me, float maximum) {
  const float scale = plan->scale * (WM_FLASH_PACKED == 1 ? 1 : WM_FLASH_SLOPE);
  const float offset = __builtin_fmaf(-maximum, scale, WM_FLASH_START);
  float sum = 0;
  WM_FLASH_EACH_BLOCK(step, step->scores + me->index, me->row, step->keys, plan->groups) {
    WM_FLASH_EACH(batch, DIM / WM_FLASH_BATCH) {
      elem_t *const scores = at + batch * WM_FLASH_BATCH * DIM;
      float x[WM_FLASH_BATCH];
      WM_FLASH_EACH(i, WM_FLASH_BATCH) x[i] = wm_load(&scores[i * DIM]);
      if (WM_FLASH_PACKED == 1) {
        WM_FLASH_EACH(i, WM_FLASH_BATCH) x[i] = wm_flash_exp((x[i] - maximum) * scale);
      } else {
        WM_FLASH_EACH(i, WM_FLASH_BATCH) {
          x[i] = WM_FLASH_IS_FP16 ? __builtin_fmaf(x[i], scale, offset)
                                  : __builtin_fmaf(x[i] - maximum, scale, WM_FLASH_START);
        }
        wm_flash_short_exp(x);
      }
      elem_t weights[WM_FLASH_BATCH];
      WM_FLASH_EACH(i, WM_FLASH_BATCH) {
        sum += x[i];
        weights[i] = wm_narrow(x[i]);
      }
      WM_FLASH_EACH(i, WM_FLASH_BATCH) scores[i * DIM] = weights[i];
    }
  }
  return sum;
}

/* One over the sum of all a query's weights. It is finite even if they are all 0. */
WM_INLINE float wm_flash_inverse_total(const wm_flash_plan_t *plan, const float *partial) {
  float total = 0;
  const float *const end = partial + plan->groups * WM_FLASH_PARTIALS;
  do {
    total += partial[WM_FLASH_PARTIAL_SUM];
  } while ((partial += WM_FLASH_PARTIALS) != end);
  return 1 / wm_fmax(total, FLT_MIN);
}

/* Adds a step's product to the running output, which is first rescaled as the earlier weights were. After the last
 * step, the result goes to O instead, divided by the total weight. */
WM_INLINE void wm_flash_add_product(const wm_flash_plan_t *plan, const wm_flash_step_t *step,
                                    const wm_flash_place_t *me, float rescale, float inverse, bool is_first,
                                    bool is_last) {
  const uint32_t head = plan->head;
  elem_t *const o = step->o + me->query * plan->o.row, *const products = step->products;
  WM_FLASH_EACH_BLOCK(step, products + me->index, me->product_row, head, plan->adders) {
    float *const output = plan->output + (at - products);
#define WM_FLASH_SUM(i) \
  (is_first ? wm_load(&at[(i) * DIM]) : __builtin_fmaf(output[(i) * DIM], rescale, wm_load(&at[(i) * DIM])))
#define WM_FLASH_KEEP(i, sum) \
  (is_last ? wm_store(&o[row + (i)], (sum) * inverse) : (void)(output[(i) * DIM] = (sum)))
    if (row + DIM <= head) {
      WM_FLASH_UNROLL
      for (int from = 0; from < DIM; from += WM_FLASH_BATCH) {
        float sums[WM_FLASH_BATCH];
        WM_FLASH_EACH(i, WM_FLASH_BATCH) sums[i] = WM_FLASH_SUM(from + i);
        WM_FLASH_EACH(i, WM_FLASH_BATCH) WM_FLASH_KEEP(from + i, sums[i]);
      }
    } else {
      WM_FLASH_ROLLED
      for (uint32_t i = 0; row + i < head; i++) WM_FLASH_KEEP(i, WM_FLASH_SUM(i));
    }
  }
}

/* The same, compiled for each place that a step can have among its tile's. */
WM_INLINE void wm_flash_accumulate(const wm_flash_plan_t *plan, const wm_flash_step_t *step,
                                   const wm_flash_place_t *me, float rescale, float inverse) {
  if (step->key && step->keys_after) {
    wm_flash_add_product(plan, step, me, rescale, inverse, false, false);
  } else if (step->key) {
    wm_flash_add_product(plan, step, me, rescale, inverse, false, true);
  } else if (step->keys_after) {
    wm_flash_add_product(plan, step, me, rescale, inverse, true, false);
  } else {
    wm_flash_add_product(plan, step, me, rescale, inverse, true, true);
  }
}

#endif
