/* How attention is cut into steps, and where a step's matrices are in shared memory.
 *
 * A step pairs a tile of one head's queries with a tile of its keys. Everything but Q is held transposed, with a query
 * in each column. So a query belongs to one lane, its maximum and its sum need no shuffles, and a warp's access is one
 * line. The scratchpad holds, in this order:
 *
 *     2 strips     an eighth each, through which K and V pass
 *     queries      the tile of Q
 *     2 products   one step's (P V)^T; steps take turns
 *     output       the running sum of those, as floats
 *     2 scores     one step's K Q^T, which the warps turn into P^T; likewise
 *     partials     the maxima and sums of the threads that share a query, as floats
 *
 * The plan does not depend on the number of clusters, so neither do the result's bits. */
#ifndef WARPMESH_ATTENTION_PLAN_H
#define WARPMESH_ATTENTION_PLAN_H

#include <stdbool.h>
#include <warpmesh/attention.h>
#include <warpmesh/elementary.h>

#include "blocks.h"

/* In blocks. */
#define WM_FLASH_STRIP (WM_ATTENTION_ROWS / DIM)

/* Elements in a word. */
#define WM_FLASH_PACKED (uint32_t)(sizeof(float) / sizeof(elem_t))
#define WM_FLASH_IS_FP16 (sizeof(elem_t) == 2 && ELEM_T_EXP_BITS == 5)

/* The last warp of each core does no arithmetic, unless there are few others. The cluster's last thread issues. */
#define WM_FLASH_WARPS (WM_WARPS < 4 ? WM_WARPS : WM_WARPS - 1)
#define WM_FLASH_WORKERS (WM_CORES * WM_FLASH_WARPS * WM_LANES)

/* The search for maxima reads whole words. The threads of the queries in a word share each block's rows. */
#define WM_FLASH_SHARERS (WM_FLASH_WORKERS < 2 ? 1 : WM_FLASH_PACKED)

/* More queries in a tile load K and V less often, and more keys leave the warps fewer products to add. */
#define WM_FLASH_MOST_QUERIES 64
#define WM_FLASH_FEW_QUERIES 32

/* The least addend that does not hide its key: the float just above minus the element's largest power of two. */
#define WM_FLASH_LEAST_ADDEND (WM_FLASH_IS_FP16 ? -0x1.FFFFFEp14f : -0x1.FFFFFEp126f)

/* A step may need the mask's array; and to hide the keys after a causal query's own, or what pads a block or a word. */
enum { WM_FLASH_ARRAY = 1, WM_FLASH_REST = 2 };

/* A matrix for each head of each sequence. Strides count elements. */
typedef struct {
  uint32_t row, head, batch;
} wm_flash_strides_t;

/* What the warps and the issuing thread need to know of a step. One that does not exist has no queries. The
 * alignment makes it quick to index. */
typedef struct __attribute__((aligned(64))) {
  uint32_t queries, keys;
  uint32_t key, keys_after; /* how many of these queries' keys come before, and after */
  uint32_t width;           /* the queries, in whole blocks: elements in a row of the step's matrices */
  uint32_t seen;            /* the head's keys that a causal mask leaves the first query; each next one has one more */
  uint32_t mask;            /* the index in the mask of its first query and key */
  uint8_t masks;            /* WM_FLASH_ARRAY and WM_FLASH_REST, if it needs them */
  bool is_retry;
  struct wm_flash_tile *tile;
  elem_t *scores, *products, *o;
  const elem_t *k, *v;
} wm_flash_step_t;

/* A 16-bit float keeps too few of a large score's digits. So a tile in which some query's maximum is large is computed
 * once more, with that maximum subtracted in the accumulator. It is then the tile after next, by when the warps have
 * finished with it. */
typedef struct wm_flash_tile {
  uint32_t index;
  uint32_t needs_retry;
  float offsets[WM_FLASH_PACKED == 1 ? 1 : WM_FLASH_MOST_QUERIES]; /* what the retry adds to each query's scores */
} wm_flash_tile_t;

/* One cluster's work. The workers read what they need from here, and keep next to nothing. */
typedef struct {
  wm_flash_step_t steps[4]; /* by turn */

  /* The arguments, with their defaults. */
  const wm_attention_t *of;
  uint32_t head, key_length, heads, heads_per_key;
  wm_flash_strides_t q, k, v, o, mask_strides;
  const elem_t *mask;
  const bool *sees;
  float q_scale;           /* the part of the scale that the unit applies as it loads Q */
  float scale, mask_scale; /* what remains to apply to a score, and its inverse */

  /* The tiles. */
  uint32_t queries, keys, width;                   /* the largest, in elements; and the queries in whole blocks */
  uint32_t head_tiles, tiles;                      /* of queries, in a head and in all */
  uint32_t groups;                                 /* how many threads a query has; they take turns at its scores */
  uint32_t adders;                                 /* how many of the last of those take turns at its products */
  uint32_t score_rows, product_rows, product_keys; /* the most that one loop takes */
  elem_t *q_tile, *products, *scores;
  float *output, *partials;

  /* The issuing thread's progress. */
  uint32_t round, begun;        /* tiles that this cluster has begun, without and with its retries */
  uint32_t loops;               /* issued so far */
  uint32_t scanned;             /* the index of the row of the mask that the next two describe */
  uint32_t plain_keys, key_end; /* it changes no key before the first, and hides all from the second */
  wm_flash_tile_t recent[2];
} wm_flash_plan_t;

WM_INLINE uint32_t wm_flash_or(uint32_t given, uint32_t usual) { return given ? given : usual; }

WM_INLINE wm_flash_strides_t wm_flash_strides(uint32_t row, uint32_t head, uint32_t batch, uint32_t columns,
                                              uint32_t rows, uint32_t heads) {
  row = wm_flash_or(row, columns);
  head = wm_flash_or(head, rows * row);
  const wm_flash_strides_t strides = {row, head, wm_flash_or(batch, wm_max(heads * head, rows * row))};
  return strides;
}

/* The blocks of keys that fit beside this many blocks of queries. Each may have a group, and so partials, to itself. */
WM_INLINE uint32_t wm_flash_room(uint32_t width, uint32_t head_blocks) {
  const uint32_t all = 6 * WM_FLASH_STRIP, fixed = (3 + WM_FLASH_PACKED) * head_blocks * width;
  return fixed < all ? (all - fixed) * DIM / (2 * DIM + WM_FLASH_PACKED * (WM_FLASH_SHARERS + 1)) / width : 0;
}

/* Chooses the tiles' sizes and lays out shared memory. */
WM_INLINE void wm_flash_choose_tiles(wm_flash_plan_t *plan, uint32_t length) {
  const uint32_t head = wm_blocks(plan->head), keys = wm_blocks(plan->key_length);
  const uint32_t wanted = wm_min(keys, WM_ATTENTION_MOST_KEYS / DIM);
  const uint32_t most = wm_min(WM_FLASH_MOST_QUERIES, WM_FLASH_WORKERS - WM_FLASH_WORKERS % WM_FLASH_SHARERS);
  uint32_t width = wm_min(wm_min(wm_max(most / DIM, 1), WM_HALF_ACCUMULATOR), wm_blocks(length)), room;
  for (;; width /= 2) {
    room = wm_min(wm_flash_room(width, head), wanted);
    if (width == 1 || room == wanted || (width * DIM <= WM_FLASH_FEW_QUERIES && room >= width)) break;
  }
  if (room < keys) room = wm_divide_up(keys, wm_divide_up(keys, room)); /* so that the last step is no sliver */

  const uint32_t row = width * DIM, product = head * DIM * row;
  plan->queries = wm_min(row, most);
  plan->keys = room * DIM;
  plan->width = row;
  plan->groups = wm_min(WM_FLASH_WORKERS / plan->queries, room);
  /* A block of a product is half the work of a block of scores, so the groups that have one fewer may do them all. */
  const uint32_t lighter = plan->groups - room % plan->groups, tallest = WM_HALF_ACCUMULATOR / width;
  plan->adders = 2 * lighter >= head ? lighter : plan->groups;
  plan->score_rows = wm_min(tallest, WM_FLASH_STRIP / head) * DIM;
  plan->product_rows = wm_min(tallest, head) * DIM;
  plan->product_keys = WM_FLASH_STRIP * DIM / plan->product_rows * DIM;
  plan->q_tile = (elem_t *)WM_SHARED_BASE + 2 * WM_FLASH_STRIP * DIM * DIM;
  plan->products = plan->q_tile + product;
  plan->output = (float *)(plan->products + 2 * product);
  plan->scores = (elem_t *)(plan->output + product);
  plan->partials = (float *)(plan->scores + 2 * plan->keys * row);
}

/* The power of two in the scale keeps fp16 scores in range, and the unit applies it without rounding. */
WM_INLINE void wm_flash_split_scale(wm_flash_plan_t *plan, float scale) {
  plan->q_scale = 1;
  if (WM_FLASH_IS_FP16 && WM_SCALES_ELEMENTS) {
    plan->q_scale = wm_float_of(wm_bits_of(wm_clamp(scale, 0x1p-14f, 1)) & 0x7F800000);
    scale /= plan->q_scale;
  }
  plan->scale = scale;
  plan->mask_scale = 1 / scale;
}

/* Leaves a plan with no steps. */
WM_INLINE void wm_flash_make_plan(wm_flash_plan_t *plan, const wm_attention_t *of) {
  const uint32_t length = of->length, head = of->head, key_length = wm_flash_or(of->key_length, length);
  const uint32_t heads = wm_flash_or(of->heads, 1), key_heads = wm_flash_or(of->key_heads, heads);
  plan->of = of;
  plan->head = head;
  plan->key_length = key_length;
  plan->heads = heads;
  plan->heads_per_key = heads / key_heads;
  plan->q = wm_flash_strides(of->q_stride, of->q_head_stride, of->q_batch_stride, head, length, heads);
  plan->k = wm_flash_strides(of->k_stride, of->k_head_stride, of->k_batch_stride, head, key_length, key_heads);
  plan->v = wm_flash_strides(of->v_stride, of->v_head_stride, of->v_batch_stride, head, key_length, key_heads);
  plan->o = wm_flash_strides(of->o_stride, of->o_head_stride, of->o_batch_stride, head, length, heads);
  const wm_flash_strides_t mask_strides = {of->mask_stride, of->mask_head_stride, of->mask_batch_stride};
  plan->mask_strides = mask_strides;
  plan->mask = of->mask;
  plan->sees = of->sees;
  plan->scanned = UINT32_MAX;
  plan->plain_keys = of->mask || of->sees ? 0 : key_length;
  plan->key_end = key_length;
  wm_flash_choose_tiles(plan, length);
  wm_flash_split_scale(plan, of->scale != 0 ? of->scale : 1 / __builtin_sqrtf((float)head));
  plan->head_tiles = wm_divide_up(length, plan->queries);
  plan->tiles = plan->head_tiles * heads * wm_flash_or(of->batch, 1);
  plan->round = plan->begun = plan->loops = 0;
  for (int n = 0; n < 4; n++) plan->steps[n].queries = plan->steps[n].keys_after = 0;
}

#endif
