/* Attention's masks. A thread applies them to the scores that it is about to search, and a hidden score becomes minus
 * infinity. */
#ifndef WARPMESH_ATTENTION_MASK_H
#define WARPMESH_ATTENTION_MASK_H

#include "attention_blocks.h"

WM_INLINE void wm_flash_hide(elem_t *score) { *score = wm_narrow(-__builtin_inff()); }

/* Each of these applies a constant number of a mask's entries to as many rows. Most of a mask changes
 * nothing, so one branch first tests them all. */

WM_INLINE void wm_flash_apply_booleans(elem_t *at, const bool *sees, uint32_t count) {
  uint32_t entries[WM_FLASH_SHARE], all = true;
  WM_FLASH_EACH(i, count) all &= entries[i] = sees[i];
  if (all) return;
  WM_FLASH_EACH(i, count) {
    if (!entries[i]) wm_flash_hide(&at[i * DIM]);
  }
}

WM_INLINE void wm_flash_apply_addends(elem_t *at, const elem_t *mask, uint32_t count, float factor) {
  uint32_t any = 0;
  WM_FLASH_EACH(i, count) any |= elem_t_to_elem_t_bits(mask[i]);
  if (!(elem_t_bits)(any << 1)) return; /* a zero may have either sign */
  float addends[WM_FLASH_SHARE];
  WM_FLASH_EACH(i, count) addends[i] = wm_load(&mask[i]);
  WM_FLASH_EACH(i, count) {
    const float limit = (addends[i] - WM_FLASH_LEAST_ADDEND) * __builtin_inff();
    wm_store(&at[i * DIM], wm_fmin(__builtin_fmaf(addends[i], factor, wm_load(&at[i * DIM])), limit));
  }
}

WM_INLINE void wm_flash_apply(const wm_flash_plan_t *plan, bool is_boolean, elem_t *at, uint32_t entry,
                              uint32_t count) {
  if (is_boolean) {
    wm_flash_apply_booleans(at, plan->sees + entry, count);
  } else {
    wm_flash_apply_addends(at, plan->mask + entry, count, plan->mask_scale);
  }
}

/* The functions below take one query's scores, from the row `first`, which is that of `start` too. Each is small enough
 * to run in the registers that a call leaves free. */

WM_INLINE void wm_flash_mask_by(const wm_flash_plan_t *plan, const wm_flash_step_t *step, uint32_t query,
                                uint32_t first, elem_t *start, bool is_boolean) {
  const uint32_t entries = step->mask + query * plan->mask_strides.row, stride = plan->groups * DIM * step->width;
  uint32_t row = first;
  for (; row + WM_FLASH_SHARE <= step->keys; row += plan->groups * DIM, start += stride) {
    wm_flash_apply(plan, is_boolean, start, wm_opaque(entries + row), WM_FLASH_SHARE);
  }
  WM_FLASH_ROLLED
  for (; row < step->keys; row++, start += DIM) wm_flash_apply(plan, is_boolean, start, entries + row, 1);
}

WM_NOINLINE void wm_flash_mask_by_booleans(const wm_flash_plan_t *plan, const wm_flash_step_t *step, uint32_t query,
                                           uint32_t first, elem_t *start) {
  wm_flash_mask_by(plan, step, query, first, start, true);
}

WM_NOINLINE void wm_flash_mask_by_addends(const wm_flash_plan_t *plan, const wm_flash_step_t *step, uint32_t query,
                                          uint32_t first, elem_t *start) {
  wm_flash_mask_by(plan, step, query, first, start, false);
}

/* Hides the keys that come after a causal query's own, and whatever pads a block or a word. */
WM_NOINLINE void wm_flash_hide_rest(const wm_flash_plan_t *plan, const wm_flash_step_t *step, uint32_t query,
                                    uint32_t first, elem_t *start) {
  const uint32_t seen = query < step->queries ? wm_min(step->seen + query, step->key + step->keys) : 0;
  const uint32_t end = wm_blocks(step->keys) * DIM, down = plan->groups * DIM, stride = down * step->width;
  for (uint32_t row = first; row < end; row += down, start += stride) {
    const int32_t visible = (int32_t)wm_opaque(seen - step->key - row);
    if (visible >= (int32_t)WM_FLASH_SHARE) continue;
    WM_FLASH_EACH(i, WM_FLASH_SHARE) {
      if ((int32_t)i >= visible) wm_flash_hide(&start[i * DIM]);
    }
  }
}

WM_INLINE void wm_flash_mask(const wm_flash_plan_t *plan, const wm_flash_step_t *step, const wm_flash_place_t *me) {
  WM_FLASH_EACH(n, WM_FLASH_PACKED) {
    const uint32_t query = me->word + n, first = me->row + me->word_index / DIM % DIM;
    const uint32_t index = me->row * step->width + me->word_index + n;
    if (step->masks & WM_FLASH_ARRAY && query < step->queries) {
      (plan->sees ? wm_flash_mask_by_booleans : wm_flash_mask_by_addends)(plan, step, query, first,
                                                                          step->scores + index);
    }
    if (step->masks & WM_FLASH_REST) wm_flash_hide_rest(plan, step, query, first, step->scores + index);
  }
}

#endif
