/* FlashAttention: the units do both products, and the warps the softmax between them.
 *
 * Each cluster takes some tiles of queries, of any heads, and runs one pipeline over all their steps. In turn t,
 *
 *     the unit   multiplies step t-1's weights by V, and then works out step t+1's scores;
 *     the warps  find step t's maxima, add step t-2's product to the output, and turn step t's scores into weights.
 *
 * The unit gets a turn's commands as soon as the warps have finished the turn before, so it is never idle as long as
 * they are the quicker. */
#include <include/gemmini_params.h>
#include <warpmesh/isa.h>

#if __riscv_xlen == 32 && defined(ELEM_T_IS_FLOAT) && WM_HAS_TRANSPOSES

#include <warpmesh/attention.h>

#include "attention_mask.h"
#include "attention_products.h"
#include "attention_softmax.h"

/* Of the workers alone. */
#define WM_FLASH_BARRIER (WM_KERNEL_BARRIER - 1)

/* Waits until the step of this turn has its scores, and the step two before its product. */
WM_INLINE void wm_flash_begin_turn(wm_flash_plan_t *plan, uint32_t turn, bool issues) {
  if (issues) {
    wm_flash_issue_values(plan, wm_flash_step(plan, turn - 1));
  } else {
    wm_flash_barrier();
    wm_flash_barrier();
  }
}

/* Two steps in a row are empty only when no tile is left, nor any retry. */
WM_INLINE bool wm_flash_is_last(const wm_flash_plan_t *plan, uint32_t turn) {
  return !(wm_flash_step(plan, turn)->queries | wm_flash_step(plan, turn - 1)->queries);
}

/* The turns of a thread that does arithmetic. It issues too only in a cluster that has no warp to spare. */
WM_INLINE void wm_flash_work(wm_flash_plan_t *plan, uint32_t thread, bool issues) {
  wm_flash_place_t me = wm_flash_place(plan, thread);

  /* Of the query's scores so far; the thread's share of their weights; and what older steps keep for their products. */
  float maximum = 0, sum = 0, old_rescale = 0, older_rescale = 0, older_inverse = 0;

  for (uint32_t turn = 0;; turn++) {
    const wm_flash_step_t *const now = wm_flash_step(plan, turn), *const old = wm_flash_step(plan, turn - 1);
    wm_flash_begin_turn(plan, turn, issues);
    wm_flash_keep_in_registers(&me);

    const float inverse = older_inverse;
    if (me.product_row < plan->head && me.query < old->queries && !old->keys_after) {
      older_inverse = wm_flash_inverse_total(plan, me.partials);
    }
    if (me.word < now->queries) {
      if (__builtin_expect(now->masks, false)) wm_flash_mask(plan, now, &me);
      wm_flash_search(plan, now, &me);
    }
    vx_fence();
    vx_barrier(WM_FLASH_BARRIER, WM_FLASH_WARPS);

    const wm_flash_step_t *const older = wm_flash_step(plan, turn - 2);
    if (me.product_row < plan->head && me.query < older->queries) {
      wm_flash_accumulate(plan, older, &me, older_rescale, inverse);
    }
    older_rescale = old_rescale;
    if (me.query < now->queries) {
      const float before = now->key ? maximum : WM_FLASH_LOWEST;
      maximum = wm_flash_maximum(plan, me.partials, before);
      if (now->key) old_rescale = wm_flash_exp((before - maximum) * plan->scale);
      sum = now->key ? sum * old_rescale : 0;
      sum += wm_flash_exponentiate(plan, now, &me, maximum);
      if (!now->keys_after) {
        me.partials[me.row / DIM * WM_FLASH_PARTIALS + WM_FLASH_PARTIAL_SUM] = sum;
        if (WM_FLASH_PACKED > 1 && !me.row && !now->is_retry) wm_flash_judge(plan, now, me.query, maximum);
      }
    } else if (wm_flash_is_last(plan, turn)) {
      return;
    }
    vx_fence();
    if (issues) wm_flash_issue_scores(plan, turn + 1);
  }
}

static inline void wm_flash_thread(const void *planned) {
  wm_flash_plan_t *const plan = (wm_flash_plan_t *)planned;
  /* Neighbouring warps are on different cores, so that each core has a part of every group. */
  const uint32_t warp = (uint32_t)vx_warp_id() * WM_CORES + (uint32_t)vx_core_id() % WM_CORES;
  const uint32_t thread = warp * WM_LANES + (uint32_t)vx_thread_id();
  const bool issues = thread == WM_THREADS - 1;
  if (thread < WM_FLASH_WORKERS) {
    wm_flash_work(plan, thread, WM_FLASH_WORKERS == WM_THREADS && issues);
    return;
  }
  for (uint32_t turn = 0;; turn++) {
    wm_flash_begin_turn(plan, turn, issues);
    if (wm_flash_is_last(plan, turn)) return;
    if (issues) wm_flash_issue_scores(plan, turn + 1);
  }
}

WM_INLINE bool wm_flash_is_valid(const wm_attention_t *of) {
  const bool has_sizes = of->length && of->head && of->head <= WM_ATTENTION_MAX_HEAD;
  const bool shares_keys = !of->key_heads || wm_flash_or(of->heads, 1) % of->key_heads == 0;
  const bool has_scale = of->scale == 0 || (of->scale >= 0x1p-32f && of->scale <= 0x1p32f);
  return of->q && of->k && of->v && of->o && has_sizes && shares_keys && has_scale && !(of->mask && of->sees) &&
         (of->causal || !of->past);
}

WM_API bool wm_attention(const wm_attention_t *attention) {
  if (!wm_flash_is_valid(attention)) return false;
  static wm_flash_plan_t plans[WM_CLUSTERS];
  wm_flash_plan_t *const plan = &plans[wm_cluster_id()];
  if (wm_is_first_core()) {
    wm_flash_make_plan(plan, attention);
    wm_flash_configure(plan);
    wm_flash_issue_scores(plan, 0);
  }
  vx_barrier(WM_KERNEL_BARRIER, 1);
  wm_spawn_all(wm_flash_thread, plan);
  wm_meet();
  return true;
}

#endif
