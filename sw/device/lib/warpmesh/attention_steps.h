/* The order of a cluster's steps. The issuing thread works out each a turn before the warps need it. */
#ifndef WARPMESH_ATTENTION_STEPS_H
#define WARPMESH_ATTENTION_STEPS_H

#include <stddef.h>

#include "attention_plan.h"

WM_INLINE const wm_flash_step_t *wm_flash_step(const wm_flash_plan_t *plan, uint32_t turn) {
  return &plan->steps[turn % 4];
}

WM_INLINE uint32_t wm_flash_at(wm_flash_strides_t strides, uint32_t batch, uint32_t head, uint32_t row) {
  return batch * strides.batch + head * strides.head + row * strides.row;
}

/* Entries of a mask that are tested together. */
#define WM_FLASH_SCANNED 8

/* Looks over a row of the mask that all queries share. If it only hides the last keys, as a padding mask does, they are
 * left out, and the warps need not apply it. One key is always kept, so that a tile has a step. */
WM_NOINLINE void wm_flash_scan_mask(wm_flash_plan_t *plan, uint32_t row) {
  const bool *const sees = plan->sees;
  const elem_t *const mask = plan->mask;
  uint32_t plain = row, end = row + plan->key_length;
  while (end > row + 1 && (sees ? !sees[end - 1] : wm_load(&mask[end - 1]) < WM_FLASH_LEAST_ADDEND)) end--;
  for (; plain + WM_FLASH_SCANNED <= end; plain += WM_FLASH_SCANNED) { /* so that the loads overlap */
    uint32_t changes = 0;
    if (sees) WM_EACH(i, WM_FLASH_SCANNED) changes |= !sees[plain + i];
    else WM_EACH(i, WM_FLASH_SCANNED) changes |= elem_t_to_elem_t_bits(mask[plain + i]);
    if (sees ? changes : (elem_t_bits)(changes << 1)) break; /* a zero may have either sign */
  }
  while (plain < end && (sees ? sees[plain] : wm_load(&mask[plain]) == 0)) plain++;
  plan->scanned = row;
  plan->plain_keys = plain - row;
  plan->key_end = end - row;
}

/* Makes `step` the start of the cluster's next tile, and returns its queries, if there is one. A head's tiles are
 * assigned from the last, back and forth across the clusters, which evens out a causal mask's triangle. */
WM_INLINE const elem_t *wm_flash_begin_tile(wm_flash_plan_t *plan, wm_flash_step_t *step) {
  wm_flash_tile_t *const tile = step->tile = &plan->recent[plan->begun++ % 2];
  step->is_retry = WM_FLASH_PACKED > 1 && tile->needs_retry;
  tile->needs_retry = false;
  if (!step->is_retry) {
    const uint32_t round = plan->round++;
    tile->index = round * WM_CLUSTERS + (round % 2 ? WM_CLUSTERS - 1 - wm_cluster_id() : wm_cluster_id());
  }
  step->queries = step->key = step->keys_after = 0;
  if (tile->index >= plan->tiles) return NULL;

  const wm_attention_t *const of = plan->of;
  const uint32_t matrix = tile->index / plan->head_tiles, batch = matrix / plan->heads;
  const uint32_t head = matrix - batch * plan->heads, key_head = head / plan->heads_per_key;
  const uint32_t query = ((matrix + 1) * plan->head_tiles - 1 - tile->index) * plan->queries;
  const uint32_t seen = of->causal ? wm_min(of->past, plan->key_length) + query + 1 : plan->key_length;
  step->queries = wm_min(of->length - query, plan->queries);
  step->width = wm_blocks(step->queries) * DIM;
  step->seen = seen;
  step->mask = wm_flash_at(plan->mask_strides, batch, head, query);
  if ((plan->mask || plan->sees) && !plan->mask_strides.row && step->mask != plan->scanned) {
    wm_flash_scan_mask(plan, step->mask);
  }
  step->keys_after = wm_min(seen + step->queries - 1, plan->key_end);
  step->k = of->k + wm_flash_at(plan->k, batch, key_head, 0);
  step->v = of->v + wm_flash_at(plan->v, batch, key_head, 0);
  step->o = of->o + wm_flash_at(plan->o, batch, head, query);
  return of->q + wm_flash_at(plan->q, batch, head, query);
}

/* Adds the step of this turn, after that of the turn before. Returns the queries to load, if it begins a tile. */
WM_INLINE const elem_t *wm_flash_add_step(wm_flash_plan_t *plan, uint32_t turn) {
  wm_flash_step_t step = *wm_flash_step(plan, turn - 1);
  const elem_t *q = NULL;
  if (step.keys_after) {
    step.key += step.keys;
    step.mask += step.keys;
    step.k += step.keys * plan->k.row;
    step.v += step.keys * plan->v.row;
  } else {
    q = wm_flash_begin_tile(plan, &step);
  }
  step.keys = wm_min(step.keys_after, plan->keys);
  step.keys_after -= step.keys;
  const uint32_t end = step.key + step.keys;
  step.masks = (end > plan->plain_keys ? WM_FLASH_ARRAY : 0) |
               (end > step.seen || step.keys % DIM || step.queries % WM_FLASH_PACKED ? WM_FLASH_REST : 0);
  step.scores = plan->scores + turn % 2 * plan->keys * plan->width;
  step.products = plan->products + turn % 2 * wm_blocks(plan->head) * DIM * plan->width;
  plan->steps[turn % 4] = step;
  return q;
}

#endif
