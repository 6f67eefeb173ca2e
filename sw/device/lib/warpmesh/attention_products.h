/* The unit's part of attention.
 *
 * Both products are a matrix from main memory times one in shared memory, and go to shared memory. A loop takes as many
 * of the product's rows as half the accumulator holds, and as much of their depth as a strip does. Loops take turns at
 * the strips and at the accumulator's halves, so one loop's load and another's copy run under a third's arithmetic. */
#ifndef WARPMESH_ATTENTION_PRODUCTS_H
#define WARPMESH_ATTENTION_PRODUCTS_H

#include <stddef.h>
#include <warpmesh/commands.h>

#include "attention_steps.h"

WM_INLINE void wm_flash_configure(const wm_flash_plan_t *plan) {
  const scale_t q_scale = WM_FLASH_IS_FP16 ? (scale_t)wm_narrow(plan->q_scale) : (scale_t)MVIN_SCALE_IDENTITY;
  WM_CONFIG_LOAD(plan->q.row * sizeof(elem_t), q_scale, false, DIM, 1, 1)
  if (WM_FLASH_PACKED > 1) gemmini_extended3_config_ld(0, MVIN_SCALE_IDENTITY, false, 2);
  gemmini_config_st(0);
}

WM_INLINE uint32_t wm_flash_row(const elem_t *shared) {
  return (uint32_t)((uintptr_t)shared - WM_SHARED_BASE) / (DIM * sizeof(elem_t));
}

/* A turn begins with two barriers. After the first the warps have finished the turn before, and after the second the
 * unit has. */
WM_INLINE void wm_flash_barrier(void) { vx_barrier(WM_KERNEL_BARRIER, WM_WARPS); }

/* Issues K Q^T, whose first loop loads `q` unless that is null, or V^T P^T. That one also takes the issuing thread
 * through the two barriers, on either side of its first loop, so that neither the unit nor the warps wait long. */
WM_INLINE void wm_flash_issue(wm_flash_plan_t *plan, const wm_flash_step_t *step, bool is_scores, const elem_t *q) {
  const uint32_t rows = is_scores ? step->keys : plan->head, depth = is_scores ? plan->head : step->keys;
  const uint32_t columns = step->queries, width = wm_blocks(columns), stride = is_scores ? plan->k.row : plan->v.row;
  const uint32_t tallest = is_scores ? plan->score_rows : plan->product_rows;
  const uint32_t deepest = is_scores ? depth : plan->product_keys;
  const uint32_t b_row = wm_flash_row(is_scores ? plan->q_tile : step->scores);
  const uint32_t c_row = wm_flash_row(is_scores ? step->scores : step->products);
  const elem_t *const a = is_scores ? step->k : step->v;
  const bool has_offsets = WM_FLASH_PACKED > 1 && is_scores && step->is_retry;

  gemmini_extended_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0, 1, !is_scores, is_scores);
  gemmini_extended3_config_ld(stride * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
  const uint32_t earlier = plan->loops;
  uint32_t loops = earlier;
  for (uint32_t row = 0, height; row < rows; row += height) {
    height = wm_min(rows - row, tallest);
    for (uint32_t from = 0, to; from < depth; from = to, q = NULL, loops++) {
      to = wm_min(from + deepest, depth);
      if (loops - earlier < 2) { /* once for each set of loop registers */
        WM_LOOP_SET(STRIDES_AB, stride, plan->q.row)
        if (has_offsets) {
          WM_LOOP_SET(ADDRS_DC, step->tile->offsets, NULL)
          WM_LOOP_SET(STRIDES_DC, 0, 0)
        }
      }
      WM_LOOP_SET(ADDRS_AB, is_scores ? a + row * stride : a + from * stride + row, q)
      WM_LOOP_SET(SPAD_AB, loops % 2 * WM_FLASH_STRIP * DIM, b_row + wm_blocks(to) * width * DIM)
      WM_LOOP_BOUNDS(wm_blocks(height), width, wm_blocks(to - from), wm_padding(height), wm_padding(columns),
                     wm_padding(to - from))
      const bool begins_turn = !is_scores && loops == earlier;
      if (begins_turn) wm_flash_barrier();
      WM_LOOP(!is_scores, is_scores, false, false, from || has_offsets, NO_ACTIVATION, 0, 0, false,
              WM_LOOP_WS_SPAD_ONLY(1) | WM_LOOP_WS_C_ROW(c_row + row * width) | WM_LOOP_WS_SKIP_LOAD_D(!has_offsets) |
                  (to == depth ? WM_LOOP_WS_ADVANCE(1) : WM_LOOP_WS_SKIP_STORE(1)))
      if (begins_turn) {
        wm_wait_for_loops(1);
        wm_flash_barrier();
      }
    }
  }
  plan->loops = loops;
}

/* Adds the step of this turn to the plan, and starts on its scores. */
WM_NOINLINE void wm_flash_issue_scores(wm_flash_plan_t *plan, uint32_t turn) {
  const elem_t *const q = wm_flash_add_step(plan, turn);
  if (wm_flash_step(plan, turn)->queries) wm_flash_issue(plan, wm_flash_step(plan, turn), true, q);
  vx_fence();
}

/* Begins the turn after a step, and starts on that step's weights times V. */
WM_NOINLINE void wm_flash_issue_values(wm_flash_plan_t *plan, const wm_flash_step_t *step) {
  if (step->queries) {
    wm_flash_issue(plan, step, false, NULL);
  } else {
    wm_flash_barrier();
    wm_wait_for_loops(0);
    wm_flash_barrier();
  }
}

#endif
