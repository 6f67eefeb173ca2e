/* A thread's way through the tiles that walk.h gives its warp. A run is those of them that are in one row.
 *
 * A value that does not fit in the registers is dear: the stacks of a core's threads would fill its cache. So a thread
 * keeps little but a pointer for each operand, and reads the rest from the plan when it needs it. */
#ifndef WARPMESH_RUNS_H
#define WARPMESH_RUNS_H

#include "walk.h"

typedef struct {
  const wm_walk_t *walk;
  int32_t plain; /* a constant: for a plain walk the bits of `forms` that are clear, and otherwise 0 */
  uint32_t tiles_left, next_group, next_tile; /* a group is a row for each team of the warp */
  uint32_t row;                               /* beyond the last, if this thread has none */
  uint32_t first; /* the thread's first element in the row; the others follow at intervals of the team's size */
  int32_t count;  /* its elements */
  int32_t ragged; /* those of them in a tile that is not full */
} wm_run_t;

typedef struct {
  const wm_walk_t *walk;
  int32_t last_full; /* counted from here, the thread's last element in a full tile */
  int32_t least;     /* the least that that can be while the thread has elements left */
  int32_t forms;     /* the walk's; or all ones if any lane's strip is short, so that the lanes take one path */
} wm_strip_t;

/* A thread's place in an operand. */
typedef struct {
  char *at;
  int operand;
} wm_cursor_t;

/* The same value, from which the compiler can derive nothing ahead of time, to keep in a register. */
#define WM_AFRESH(value)                        \
  __extension__({                               \
    __typeof__((value) + 0) wm_copy_ = (value); \
    __asm__ volatile("" : "+r"(wm_copy_));      \
    wm_copy_;                                   \
  })

/* Consecutive warps go round the cores, so that a small job has them all. */
WM_INLINE uint32_t wm_warp_number(void) {
#ifdef WM_SCALAR
  return (uint32_t)vx_warp_id();
#else
  const uint32_t core = (uint32_t)vx_core_id() - WM_SPARE_CORE * (wm_cluster_id() + 1);
  return (uint32_t)vx_warp_id() * WM_WORKING_CORES + core;
#endif
}

WM_INLINE wm_run_t wm_begin_runs(const wm_walk_t *walk, int32_t plain) {
  const uint32_t tile = wm_warp_number() * walk->warp_tiles, row_tiles = walk->row_tiles;
  const uint32_t tiles = wm_min(walk->tiles - wm_min(tile, walk->tiles), walk->warp_tiles);
  const uint32_t group = tiles && tile >= row_tiles ? tile / row_tiles : 0;
  const wm_run_t run = {walk, plain, tiles, group, tile - group * row_tiles, 0, 0, 0, 0};
  return run;
}

WM_INLINE uint32_t wm_team_of(const wm_run_t *run) { return run->plain ? WM_LANES : run->walk->team; }

WM_INLINE bool wm_next_run(wm_run_t *run) {
  if (!run->tiles_left) return false;
  vx_vote_all(1); /* brings back the lanes that the last run left out */
  const wm_walk_t *const walk = run->walk;
  const uint32_t lane = (uint32_t)vx_thread_id(), team = wm_team_of(run), size = walk->sizes[0], rows = walk->rows;
  const uint32_t tiles = wm_min(run->tiles_left, walk->row_tiles - run->next_tile);
  const uint32_t start = run->next_tile * WM_STRIP * team;
  const uint32_t length = wm_min(tiles * WM_STRIP * team, size - wm_min(start, size));
  uint32_t count;
  if (run->plain) {
    run->row = run->next_group;
    run->first = start + lane;
    count = length / WM_LANES;
  } else if (team == 1) {
    run->row = run->next_group * WM_LANES + lane;
    run->first = start;
    count = length;
    run->ragged = (int32_t)(length % WM_STRIP);
  } else {
    run->row = run->next_group;
    run->first = start + lane;
    count = (length + WM_LANES - 1 - lane) / WM_LANES;
    run->ragged = (int32_t)(count - length / (WM_STRIP * WM_LANES) * WM_STRIP);
  }
  run->count = (int32_t)vx_cmov(run->row < rows, count, 0);
  run->tiles_left -= tiles;
  run->next_group++;
  run->next_tile = 0;
  return true;
}

#define WM_FOR_RUNS(run, walk, plain) for (wm_run_t run = wm_begin_runs(walk, plain); wm_next_run(&run);)

WM_INLINE wm_strip_t wm_strip_after(const wm_run_t *run, wm_strip_t strip, int32_t elements) {
  strip.last_full -= elements;
  __asm__ volatile("" : "+r"(strip.last_full));
  strip.forms = run->plain ? INT32_MAX & ~run->plain : strip.forms | strip.last_full >> 31;
  return strip;
}

WM_INLINE wm_strip_t wm_first_strip(const wm_run_t *run) {
  const wm_strip_t strip = {run->walk, run->count - run->ragged - 1, -run->ragged, run->walk->forms};
  return wm_strip_after(run, strip, 0);
}

#define WM_FOR_STRIPS(strip, run)                                                 \
  for (wm_strip_t strip = wm_first_strip(&(run)); strip.last_full >= strip.least; \
       strip = wm_strip_after(&(run), strip, WM_STRIP))

/* The thread's elements from this strip on. */
WM_INLINE int32_t wm_elements_left(wm_strip_t strip) { return WM_AFRESH(strip.last_full) + 1 - strip.least; }

WM_INLINE bool wm_is_ragged(wm_strip_t strip) { return strip.forms < 0; }

WM_INLINE const wm_operand_t *wm_operand_of(wm_strip_t strip, const wm_cursor_t *cursor) {
  return &WM_AFRESH(strip.walk)->operands[cursor->operand];
}

/* Puts a cursor for each operand at the start of the run. */
WM_INLINE void wm_locate(const wm_run_t *run, wm_cursor_t *cursors, int count) {
  const wm_walk_t *const walk = WM_AFRESH(run->walk);
  const uint32_t last = walk->rank - 1;
  WM_EACH(i, count) {
    cursors[i].at = walk->operands[i].base + (int32_t)run->first * walk->operands[i].strides[0];
    cursors[i].operand = i;
  }
  uint32_t rest = run->row;
  for (uint32_t axis = 1; axis < last; axis++) {
    const uint32_t outer_rest = wm_opaque(rest / walk->sizes[axis]);
    const int32_t coordinate = (int32_t)(rest - outer_rest * walk->sizes[axis]);
    WM_EACH(i, count) cursors[i].at += coordinate * walk->operands[i].strides[axis];
    rest = outer_rest;
  }
  WM_EACH(i, count) cursors[i].at += (int32_t)rest * walk->operands[i].outer_stride;
}

/* Gives the addresses of a strip's elements, and moves on. A short strip repeats its last, so it needs no other
 * special treatment: the repeats are computed alike, and stored to the same place. */
WM_INLINE void wm_take_addresses(wm_cursor_t *cursor, wm_strip_t strip, int32_t step, char **at) {
  step = WM_AFRESH(step);
  at[0] = cursor->at;
  if (wm_is_ragged(strip)) {
    const int32_t count = wm_elements_left(strip);
    WM_EACH(i, WM_STRIP - 1) at[i + 1] = at[i] + (int32_t)vx_cmov(wm_opaque(count < i + 2), 0, (uint32_t)step);
  } else {
    WM_EACH(i, WM_STRIP - 1) at[i + 1] = at[i] + step;
  }
  cursor->at = WM_AFRESH(at[WM_STRIP - 1] + step);
}

#endif
