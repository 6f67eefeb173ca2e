/* How the threads of attention share a step's matrices. */
#ifndef WARPMESH_ATTENTION_BLOCKS_H
#define WARPMESH_ATTENTION_BLOCKS_H

#include "attention_plan.h"

#define WM_FLASH_UNROLL _Pragma("GCC unroll 64")
#define WM_FLASH_ROLLED _Pragma("GCC unroll 1")
#define WM_FLASH_EACH(i, count) WM_FLASH_UNROLL for (uint32_t i = 0; i < (count); i++)

/* The rows of each block that one thread masks and searches. */
#define WM_FLASH_SHARE (DIM / WM_FLASH_SHARERS)

/* A query's partial results: for each group, the maxima of its sharers and then its sum. They are DIM apart. */
#define WM_FLASH_PARTIALS ((WM_FLASH_SHARERS + 1) * DIM)
#define WM_FLASH_PARTIAL_SUM (WM_FLASH_SHARERS * DIM)

/* A thread's place. It has one query in every few rows of blocks, and in the search for maxima a word's queries in a
 * share of those rows. What a thread has no part in lies beyond every matrix. */
typedef struct {
  uint32_t query, word;
  uint32_t row, product_row;  /* where its first block starts */
  uint32_t index, word_index; /* of its first element in a row of blocks; the next is DIM further */
  float *partials;            /* those of its query */
  float *found;               /* where its search's maxima go */
} wm_flash_place_t;

WM_INLINE wm_flash_place_t wm_flash_place(const wm_flash_plan_t *plan, uint32_t thread) {
  const uint32_t groups = plan->groups, group = thread / plan->queries, query = thread - group * plan->queries;
  const uint32_t words = wm_divide_up(plan->queries, WM_FLASH_PACKED), share = query >= words;
  const uint32_t word = (query - share * words) * WM_FLASH_PACKED, adder = groups - 1 - group;
  const uint32_t partials = groups * WM_FLASH_PARTIALS, found = group * WM_FLASH_PARTIALS + share * DIM;
  wm_flash_place_t me;
  me.query = group < groups ? query : UINT32_MAX;
  me.word = group < groups ? word : UINT32_MAX;
  me.row = group * DIM;
  me.product_row = adder < plan->adders ? adder * DIM : UINT32_MAX;
  me.index = query / DIM * DIM * DIM + query % DIM;
  me.word_index = (word / DIM * DIM + share * WM_FLASH_SHARE) * DIM + word % DIM;
  me.partials = plan->partials + query / DIM * partials + query % DIM;
  me.found = plan->partials + word / DIM * partials + word % DIM + found;
  return me;
}

/* Stops the compiler from deriving values from a place outside the loop. It would keep them on the stack, and the
 * threads' stacks, being apart, push each other out of the cache. */
WM_INLINE void wm_flash_keep_in_registers(wm_flash_place_t *me) {
  __asm__ volatile(""
                   : "+r"(me->query), "+r"(me->word), "+r"(me->row), "+r"(me->product_row), "+r"(me->index),
                     "+r"(me->word_index), "+r"(me->partials));
}

/* Repeats a statement for every `groups`-th row of blocks in a matrix of `rows`, from the one that starts at `first`.
 * `row` is where it starts, and `at` points as far into it as `start` does into the matrix. */
#define WM_FLASH_EACH_BLOCK(step, start, first, rows, groups)                            \
  const uint32_t end_ = (rows), down_ = (groups) * DIM, stride_ = down_ * (step)->width; \
  uint32_t row = (first);                                                                \
  for (elem_t *at = (start) + row * (step)->width; row < end_; row += down_, at += stride_)

#endif
