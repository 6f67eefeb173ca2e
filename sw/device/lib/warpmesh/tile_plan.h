/* What the tiler is given, and what it gives. The cluster, the hart and the exported driver all use the tiler, so it is
 * plain C99 that knows the unit only as a wm_machine_t.
 *
 * C is cut into panels of columns, each panel into tiles, and each tile's dot products into slices. A slice is one
 * LOOP_WS. The slices of A, those of B and the tiles of C each go round a ring of buffers, so that the unit loads ahead
 * and stores behind while it multiplies. An operand is kept in its ring, and not loaded again, where there is room.
 *
 * tiler.h chooses a plan by the estimates of tile_cost.h, and tile_walk.h goes through it. */
#ifndef WARPMESH_TILE_PLAN_H
#define WARPMESH_TILE_PLAN_H

#include <stdbool.h>

#include "inline.h"

typedef struct {
  uint32_t dim, element_bytes;
  uint32_t operand_blocks, sum_blocks; /* that may be used, of the scratchpad and the accumulator: at least 2 */
  uint32_t beat_bytes, bytes_per_cycle;
  uint32_t loop_cycles; /* that the host takes to issue a loop much like the last */
} wm_machine_t;

/* A matrix in main memory, with the bytes from an element to the one below it, to the one on its right, and to its twin
 * in the next product of a batch. Rows and columns are those of the product, even if it is stored transposed. */
typedef struct {
  uint32_t address, down, across, next;
} wm_matrix_t;

/* A batch of products C = A B + D. */
typedef struct {
  uint32_t m, n, k, batch;
  wm_matrix_t a, b, c, d;
  bool has_d, transpose_a, transpose_b;
  uint32_t finish_cycles; /* that the host spends on each row of a block of C, once it is stored */
  uint32_t most_height, most_width, most_depth; /* in blocks */
} wm_work_t;

typedef struct {
  uint32_t height, width, depth; /* of the largest slice, in blocks */
  uint32_t a_blocks;             /* in A's ring. B's has the rest of the scratchpad */
  bool is_one_loop;              /* and so needs no rings */
  bool keeps_a;                  /* all of it, from panel to panel */
  bool keeps_b;                  /* one panel, from tile to tile */
} wm_tiling_t;

/* A product's sides in blocks. */
typedef struct {
  uint32_t m, n, k;
} wm_sides_t;

WM_INLINE wm_sides_t wm_sides(const wm_machine_t *unit, const wm_work_t *work) {
  wm_sides_t sides;
  sides.m = wm_divide_up(work->m, unit->dim);
  sides.n = wm_divide_up(work->n, unit->dim);
  sides.k = wm_divide_up(work->k, unit->dim);
  return sides;
}

#endif
