/* Goes through the loops of a planned product, in order. */
#ifndef WARPMESH_TILE_WALK_H
#define WARPMESH_TILE_WALK_H

#include "tile_plan.h"

/* One slice of one tile. */
typedef struct {
  uint32_t rows, columns, depth; /* in elements */
  uint32_t column;               /* of C, at which the tile starts */
  uint32_t a, b, c, d;           /* where its parts of the matrices are in main memory */
  uint32_t a_row, b_end, c_row;  /* and in the unit: B is placed by the row just past it */
  bool loads_a, loads_b;         /* or else the operand is already there */
  bool is_first, is_last;        /* of its tile */
  bool is_opening;               /* the first of all */
  bool is_resized;               /* or else it has the sizes of the two loops before it */
} wm_loop_t;

/* Does something with a loop, and returns whether to go on. */
typedef bool wm_visitor_t(void *context, const wm_loop_t *loop);

/* A ring of equal buffers, each named by one of its rows. */
typedef struct {
  uint32_t first, last, step;
} wm_ring_t;

WM_INLINE uint32_t wm_turn(wm_ring_t ring, uint32_t row) {
  return row + ring.step > ring.last ? ring.first : row + ring.step;
}

/* Whether the compiler can see that a side is cut into equal parts, which spares the host their arithmetic. */
WM_INLINE bool wm_is_even(uint32_t side, uint32_t part) { return WM_IS_CONSTANT(side % part) && side % part == 0; }

typedef struct {
  const wm_work_t *work;
  uint32_t height, width, depth; /* in elements */
  wm_ring_t a, b, c;
  wm_visitor_t *visit;
  void *context;
} wm_tile_walk_t;

WM_INLINE bool wm_walk_slice(const wm_tile_walk_t *walk, wm_loop_t *loop, uint32_t depth, bool is_last) {
  loop->depth = depth;
  loop->is_last = is_last;
  const bool was_visited = loop->is_opening;
  loop->is_opening = false;
  if (!was_visited && !walk->visit(walk->context, loop)) return false;
  loop->a_row = wm_turn(walk->a, loop->a_row);
  loop->b_end = wm_turn(walk->b, loop->b_end);
  return true;
}

/* Visits a tile's slices, and moves `loop` down to the next tile. */
WM_INLINE bool wm_walk_tile(const wm_tile_walk_t *walk, wm_loop_t *loop, uint32_t rows, bool is_one_slice) {
  const wm_work_t *const work = walk->work;
  const uint32_t a = loop->a, b = loop->b;
  uint32_t left = work->k;
  loop->rows = rows;
  for (loop->is_first = true; !is_one_slice && left > walk->depth; loop->is_first = false, left -= walk->depth) {
    if (!wm_walk_slice(walk, loop, walk->depth, false)) return false;
    loop->a += walk->depth * work->a.across;
    loop->b += walk->depth * work->b.down;
  }
  if (!wm_walk_slice(walk, loop, wm_is_even(work->k, walk->depth) ? walk->depth : left, true)) return false;
  loop->a = a + rows * work->a.down;
  loop->b = b;
  loop->c += rows * work->c.down;
  loop->d += rows * work->d.down;
  loop->c_row = wm_turn(walk->c, loop->c_row);
  return true;
}

/* A kept operand goes through the same buffers each time. The one that replaces it starts after them. */
WM_INLINE bool wm_walk_panel(const wm_tile_walk_t *walk, wm_loop_t *loop, bool keeps_b, uint32_t row_step) {
  const uint32_t b_end = loop->b_end;
  const bool is_even = wm_is_even(walk->work->m, walk->height);
  uint32_t left = walk->work->m;
  loop->loads_b = true;
  for (;;) {
    const uint32_t rows = is_even ? walk->height : wm_next_share(left, walk->height, row_step);
    if (!wm_walk_tile(walk, loop, rows, false)) return false;
    left -= rows;
    if (!left) return true;
    if (!keeps_b) continue;
    loop->loads_b = false;
    /* The array soon finishes a tile of one slice, so a run of them has a loop in which little changes. */
    if (walk->work->k <= walk->depth) {
      for (; left >= (is_even ? 1 : 2) * walk->height; left -= walk->height, loop->is_resized = false) {
        loop->b_end = b_end;
        if (!wm_walk_tile(walk, loop, walk->height, true)) return false;
      }
      loop->is_resized = true;
      if (is_even) return true;
    }
    loop->b_end = b_end;
  }
}

/* The transposer takes whole blocks. */
WM_INLINE uint32_t wm_row_step(const wm_machine_t *unit, const wm_work_t *work) {
  return work->transpose_a ? unit->dim : 1;
}

/* The unit is idle until it has the first loop, so that is worked out by itself, ahead of all that the others need. */
WM_INLINE void wm_open(const wm_machine_t *unit, const wm_work_t *work, const wm_tiling_t *plan, wm_loop_t *loop) {
  const uint32_t dim = unit->dim;
  loop->rows = wm_next_share(work->m, plan->height * dim, wm_row_step(unit, work));
  loop->columns = wm_next_share(work->n, plan->width * dim, dim);
  loop->depth = wm_min(work->k, plan->depth * dim);
  loop->a = work->a.address;
  loop->b = work->b.address;
  loop->c = work->c.address;
  loop->d = work->d.address;
  loop->column = loop->a_row = loop->c_row = 0;
  loop->b_end = (plan->a_blocks + plan->width * plan->depth) * dim;
  loop->loads_a = loop->loads_b = loop->is_first = loop->is_opening = loop->is_resized = true;
  loop->is_last = loop->depth == work->k;
}

/* Returns false if the visitor stopped it. */
WM_INLINE bool wm_walk(const wm_machine_t *unit, const wm_work_t *work, const wm_tiling_t *plan, wm_visitor_t *visit,
                       void *context) {
  wm_loop_t loop;
  wm_open(unit, work, plan, &loop);
  if (!visit(context, &loop)) return false;
  if (plan->is_one_loop) return true;

  const uint32_t dim = unit->dim, a_rows = plan->a_blocks * dim;
  wm_tile_walk_t walk;
  walk.work = work;
  walk.height = plan->height * dim;
  walk.width = plan->width * dim;
  walk.depth = plan->depth * dim;
  walk.a.step = plan->height * walk.depth;
  walk.b.step = plan->width * walk.depth;
  walk.c.step = plan->height * walk.width;
  walk.a.first = walk.c.first = 0;
  walk.b.first = loop.b_end;
  walk.a.last = a_rows - walk.a.step;
  walk.b.last = unit->operand_blocks * dim;
  walk.c.last = unit->sum_blocks * dim - walk.c.step;
  walk.visit = visit;
  walk.context = context;

  const bool is_even = wm_is_even(work->n, walk.width);
  uint32_t item = 0;
  do {
    const uint32_t a_row = loop.a_row;
    loop.loads_a = true;
    for (loop.column = 0;;) {
      loop.columns = is_even ? walk.width : wm_next_share(work->n - loop.column, walk.width, dim);
      loop.a = work->a.address + item * work->a.next;
      loop.b = work->b.address + item * work->b.next + loop.column * work->b.across;
      loop.c = work->c.address + item * work->c.next + loop.column * work->c.across;
      loop.d = work->d.address + loop.column * work->d.across;
      if (!wm_walk_panel(&walk, &loop, plan->keeps_b, wm_row_step(unit, work))) return false;
      loop.column += loop.columns;
      if (loop.column == work->n) break;
      if (plan->keeps_a) loop.a_row = a_row, loop.loads_a = false;
    }
  } while (++item < work->batch);
  return true;
}

#endif
