/* The unit's part of attention.
 *
 * Both products are a matrix from main memory times one in shared memory, and go to shared memory. A product is one
 * loop for each strip of its rows. Loops take turns at the two strip areas and the accumulator's halves, so one loop's
 * load and another's copy run under a third's arithmetic. */
#ifndef WARPMESH_ATTENTION_PRODUCTS_H
#define WARPMESH_ATTENTION_PRODUCTS_H

#include <stddef.h>
#include <warpmesh/commands.h>

#include "attention_plan.h"

WM_INLINE void wm_configure_attention(const wm_plan_t *plan) {
  gemmini_extended3_config_ld(plan->of.head * sizeof(float), MVIN_SCALE_IDENTITY, false, 0);
  gemmini_extended3_config_ld(plan->of.head * sizeof(float), MVIN_SCALE_IDENTITY, false, 1);
  gemmini_config_st(0);
}

/* Issues K Q^T or V^T P^T, and returns how many loops that took. */
WM_INLINE uint32_t wm_issue_strips(wm_plan_t *plan, const wm_step_t *step, bool is_scores) {
  if (!step->queries) return 0;
  const uint32_t head = plan->of.head, strip = plan->strip, earlier = plan->loops;
  const uint32_t rows = is_scores ? step->keys : head, columns = step->queries, depth = is_scores ? head : step->keys;
  const float *const a = (is_scores ? plan->of.k : plan->of.v) + step->key * head;
  const float *b = is_scores && step->key == 0 ? plan->of.q + step->query * head : NULL;
  const uint32_t b_row = is_scores ? wm_area_row(WM_QUERIES, 0) : wm_area_row(WM_SCORES, step->turn);
  const uint32_t c_row = wm_area_row(is_scores ? WM_SCORES : WM_PRODUCTS, step->turn), width = wm_blocks(columns);

  gemmini_extended_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0, 1, !is_scores, is_scores);
  uint32_t loops = earlier;
  for (uint32_t from = 0, height; from < rows; from += height, b = NULL, loops++) {
    height = wm_next_part(rows - from, strip);
    WM_LOOP_SET(ADDRS_AB, a + from * (is_scores ? head : 1), b)
    if (loops < 2) WM_LOOP_SET(STRIDES_AB, head, head) /* once for each set of loop registers */
    gemmini_loop_ws_spad(wm_blocks(height), width, wm_blocks(depth), wm_padding(height), wm_padding(columns),
                         wm_padding(depth), wm_area_row(WM_STRIPS, loops), b_row + wm_blocks(depth) * width * DIM, 0,
                         c_row + from * width, !is_scores, is_scores, false, false, false, NO_ACTIVATION, 0, 0, false,
                         WM_LOOP_WS_SKIP_LOAD_D(1) | WM_LOOP_WS_ADVANCE(1))
  }
  plan->loops = loops;
  return loops - earlier;
}

/* Adds the step of this turn to the plan, and starts on its scores. */
WM_NOINLINE void wm_issue_scores(wm_plan_t *plan, uint32_t turn) {
  wm_add_step(plan, turn);
  wm_issue_strips(plan, wm_step(plan, turn), true);
}

/* Starts on a step's weights times V, and waits for all earlier products. */
WM_NOINLINE void wm_issue_values(wm_plan_t *plan, const wm_step_t *step) {
  wm_wait_for_loops(wm_issue_strips(plan, step, false));
}

#endif
