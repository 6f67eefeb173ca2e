/* FlashAttention: the units do both products, and the warps the softmax between them.
 *
 * Each cluster takes some tiles of queries, and runs a pipeline over their steps. In turn t,
 *
 *     the unit   multiplies step t-1's weights by V, and then works out step t+1's scores;
 *     the warps  turn step t's scores into weights, and add step t-2's product to the output.
 *
 * The unit gets a turn's commands as soon as the warps have finished the turn before, so it is never idle as long as
 * they are the quicker. */
#include <include/gemmini_params.h>
#include <warpmesh/isa.h>

#if __riscv_xlen == 32 && defined(ELEM_T_IS_FLOAT) && !defined(ELEM_T_IS_LOWPREC_FLOAT) && WM_HAS_TRANSPOSES

#include <warpmesh/attention.h>

#include "attention_products.h"
#include "attention_softmax.h"

WM_INLINE void wm_sync_warps(void) {
  vx_fence();
  vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
}

static inline void wm_attention_thread(int task, void *planned) {
  wm_plan_t *const plan = (wm_plan_t *)planned;
  const uint32_t thread = (uint32_t)task % WM_THREADS, group = thread / plan->queries;
  const wm_position_t me = {group < plan->groups ? thread - group * plan->queries : UINT32_MAX /* in no tile */, group};
  const bool issues = thread == WM_THREADS - 1;

  /* Of the query's scores so far; the thread's share of their weights; and what older steps keep for their products. */
  float maximum = 0, sum = 0, old_rescale = 0, older_rescale = 0, older_total = 0;

  for (uint32_t turn = 0;; turn++) {
    const wm_step_t *const now = wm_step(plan, turn), *const old = wm_step(plan, turn - 1);
    const wm_step_t *const older = wm_step(plan, turn - 2);
    /* If the unit is idle, the warps are the slower, and should not wait for it to be given more. */
    const bool is_idle = issues && !*wm_register(WM_REGISTERS_BASE, WM_REGISTER_OCCUPANCY);
    if (issues && !is_idle) wm_issue_values(plan, old);
    vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
    if (is_idle) wm_issue_values(plan, old);

    if (me.column < older->queries) wm_accumulate(plan, older, me, older_rescale, older_total);
    if (!(now->queries | old->queries)) return;
    if (me.column < old->queries && !old->keys_after) older_total = wm_total_weight(plan, me);
    if (me.column < now->queries) wm_partial_maximum(plan, now, me);
    wm_sync_warps();

    older_rescale = old_rescale;
    if (me.column < now->queries) {
      const float before = now->key ? maximum : -__builtin_inff();
      maximum = wm_maximum(plan, me, before);
      old_rescale = wm_rescale_factor(plan, before, maximum);
      const bool is_large = __builtin_fabsf(maximum) * plan->scale > WM_LARGE_SCORE;
      if (is_large) wm_refine(plan, now, me, maximum);
      sum = wm_exponentiate(plan, now, me, is_large ? 0 : maximum, sum * old_rescale);
    }
    if (issues) wm_issue_scores(plan, turn + 1);
    wm_sync_warps();
  }
}

WM_API bool wm_attention(const wm_attention_t *attention) {
  const bool has_matrices = attention->q && attention->k && attention->v && attention->o;
  if (!has_matrices || !attention->length || !attention->head || attention->head > WM_ATTENTION_MAX_HEAD) return false;
  static wm_plan_t plans[WM_CLUSTERS];
  wm_plan_t *const plan = &plans[wm_cluster_id()];
  if (wm_is_first_core()) {
    wm_make_plan(plan, attention);
    wm_configure_attention(plan);
    wm_issue_scores(plan, 0);
    vx_fence();
  }
  vx_barrier(WM_KERNEL_BARRIER, 1);
  vx_spawn_tasks_cluster(WM_ALL_THREADS, wm_attention_thread, plan);
  wm_meet();
  return true;
}

#endif
