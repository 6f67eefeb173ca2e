/* How attention is cut into steps, and where a step's matrices are in shared memory.
 *
 * A step pairs a tile of queries with a tile of keys. Everything but Q is held transposed, with a query in each
 * column. So a query belongs to one lane, its maximum and its sum need no shuffles, and a warp's access is one line.
 *
 *     eighths of the scratchpad
 *     1  1     strips       K and V pass through these, a strip of keys or of V's columns at a time
 *     1        queries      the tile of Q
 *     1  1     products     one step's (P V)^T; steps take turns
 *     1        output       the running sum of those
 *     1  1     scores       one step's K Q^T, which the warps turn into P^T, and a number for each thread; likewise
 *
 * The plan does not depend on the number of clusters, so neither do the result's bits. */
#ifndef WARPMESH_ATTENTION_PLAN_H
#define WARPMESH_ATTENTION_PLAN_H

#include <stdbool.h>
#include <warpmesh/attention.h>

#include "tiler.h"

/* In blocks. */
#define WM_EIGHTH (WM_HALF_SCRATCHPAD / 4)

/* The eighth at which each area starts. */
typedef enum { WM_STRIPS = 0, WM_QUERIES = 2, WM_PRODUCTS = 3, WM_OUTPUT = 5, WM_SCORES = 6 } wm_area_t;

/* The first scratchpad row of an area, or of the one of a pair whose turn it is. */
WM_INLINE uint32_t wm_area_row(wm_area_t area, uint32_t turn) { return (area + turn % 2) * WM_EIGHTH * DIM; }

WM_INLINE float *wm_area(wm_area_t area, uint32_t turn) {
  return (float *)WM_SHARED_BASE + wm_area_row(area, turn) * DIM;
}

/* What the warps and the issuing thread need to know of a step. One that does not exist has no queries. */
typedef struct {
  uint32_t query, queries; /* the first, and how many */
  uint32_t key, keys;
  uint32_t keys_after; /* how many are left for these queries */
  uint32_t width;      /* the queries, in whole blocks: elements in a row of the step's matrices */
  uint32_t turn;
} wm_step_t;

/* One cluster's work. Only its issuing thread changes it, so that the others need keep next to nothing: their
 * stacks, being apart, would not stay in the cache. */
typedef struct {
  wm_step_t steps[4]; /* by turn */
  wm_attention_t of;
  uint32_t queries, keys, strip; /* the largest tiles, in elements */
  uint32_t groups;               /* how many threads a query has; they take turns at its blocks */
  float *maxima, *sums;          /* a row for each group, through which those threads combine their own */
  float scale;                   /* turns a score into a power of two */
  uint32_t tiles, round;         /* tiles of queries in all, and how many this cluster has begun */
  uint32_t loops;                /* issued so far */
} wm_plan_t;

/* More queries load K and V less often, and more keys make fewer steps. Past this and WM_ATTENTION_MOST_KEYS,
 * little is gained, and more time goes in the pipeline's ends and in the masked half of the diagonal. */
#define WM_MOST_QUERIES 64

/* The cluster's last warp only issues commands, unless there are few others. */
#define WM_WORKERS (WM_CORES * WM_WARPS > 4 ? WM_THREADS - WM_LANES : WM_THREADS)

/* Leaves a plan with no steps. */
WM_INLINE void wm_make_plan(wm_plan_t *plan, const wm_attention_t *attention) {
  const uint32_t head = wm_blocks(attention->head), widest = wm_min(WM_MOST_QUERIES / DIM, WM_HALF_ACCUMULATOR);
  const uint32_t width = wm_max(1, wm_min(wm_min(widest, WM_WORKERS / DIM), WM_EIGHTH / wm_max(head, 8)));
  /* Each block of keys leaves room for one more row, since it may have a group to itself. */
  const uint32_t room = wm_min(WM_ATTENTION_MOST_KEYS / DIM, WM_EIGHTH * DIM / (DIM + 1) / width);
  plan->of = *attention;
  plan->queries = wm_min(width * DIM, WM_WORKERS);
  plan->groups = wm_min(WM_WORKERS / plan->queries, room);
  plan->keys = room / plan->groups * plan->groups * DIM;
  plan->strip = wm_min(WM_HALF_ACCUMULATOR / width, WM_EIGHTH / wm_max(head, plan->keys / DIM)) * DIM;
  plan->maxima = wm_area(WM_SCORES, 0) + plan->keys * width * DIM;
  plan->sums = wm_area(WM_SCORES, 1) + plan->keys * width * DIM;
  plan->scale = 0x1.715476p0f / __builtin_sqrtf((float)attention->head); /* log2(e) over the root */
  plan->tiles = wm_divide_up(attention->length, plan->queries);
  plan->round = plan->loops = 0;
  for (int n = 0; n < 4; n++) plan->steps[n].queries = plan->steps[n].keys_after = 0;
}

WM_INLINE const wm_step_t *wm_step(const wm_plan_t *plan, uint32_t turn) { return &plan->steps[turn % 4]; }

/* Adds the step of this turn, after that of the turn before. Tiles of queries are assigned from the last, back and
 * forth across the clusters, which evens out a causal mask's triangle. */
WM_INLINE void wm_add_step(wm_plan_t *plan, uint32_t turn) {
  wm_step_t step = *wm_step(plan, turn - 1);
  step.key += step.keys;
  if (!step.keys_after) {
    const uint32_t round = plan->round++, length = plan->of.length;
    const uint32_t index = round * WM_CLUSTERS + (round % 2 ? WM_CLUSTERS - 1 - wm_cluster_id() : wm_cluster_id());
    step.query = index < plan->tiles ? (plan->tiles - 1 - index) * plan->queries : length;
    step.queries = wm_min(length - step.query, plan->queries);
    step.width = wm_blocks(step.queries) * DIM;
    step.key = 0;
    if (step.queries) step.keys_after = plan->of.causal ? step.query + step.queries : length;
  }
  step.keys = wm_min(step.keys_after, plan->keys);
  step.keys_after -= step.keys;
  step.turn = turn;
  plan->steps[turn % 4] = step;
}

#endif
