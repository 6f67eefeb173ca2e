/* How a matrix product is cut up so that the array never waits. Internal: the names here may change.
 *
 * C is cut into tiles that fit in half the accumulator, and each tile's dot products into slices whose operands fit in
 * half the scratchpad. A slice is one LOOP_WS. Neighbouring slices use opposite halves of the scratchpad, and
 * neighbouring tiles opposite halves of the accumulator, so the unit loads the next slice and stores the last tile
 * while it multiplies. Sizes count blocks of DIM x DIM elements unless they say otherwise. */
#ifndef WARPMESH_TILING_H
#define WARPMESH_TILING_H

#include <include/gemmini_params.h>
#include <stdint.h>

#define WM_HALF_SCRATCHPAD (BANK_NUM * BANK_ROWS / DIM / 2)
#define WM_HALF_ACCUMULATOR (ACC_ROWS / DIM / 2)

static inline uint32_t wm_min(uint32_t a, uint32_t b) { return a < b ? a : b; }

static inline uint32_t wm_divide_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

static inline uint32_t wm_blocks(uint32_t elements) { return wm_divide_up(elements, DIM); }

/* Rows or columns missing from the last block. */
static inline uint32_t wm_padding(uint32_t elements) { return -elements % DIM; }

/* One side of a matrix, cut into parts that differ by a block at most: a short part could not hide the next one's load. */
typedef struct {
  uint32_t elements, parts;
  uint32_t blocks; /* in each part, but for the first `longer`, which have one more */
  uint32_t longer;
} wm_cut_t;

static inline wm_cut_t wm_cut(uint32_t elements, uint32_t most_blocks) {
  const uint32_t blocks = wm_blocks(elements), parts = wm_divide_up(blocks, most_blocks);
  const wm_cut_t cut = {elements, parts, blocks / parts, blocks % parts};
  return cut;
}

/* The element at which a part starts, which is where the one before it ends. */
static inline uint32_t wm_cut_start(const wm_cut_t *cut, uint32_t part) {
  return wm_min((part * cut->blocks + wm_min(part, cut->longer)) * DIM, cut->elements);
}

static inline uint32_t wm_cut_longest(const wm_cut_t *cut) { return cut->blocks + (cut->longer != 0); }

typedef struct {
  wm_cut_t rows, columns;
  uint32_t depth; /* of the deepest slice that fits */
} wm_tiling_t;

/* Chooses tiles for an m x n result, within the given limits, each at least 1. Square tiles need the least loading for
 * their work; a narrow matrix gets tall or wide ones instead. */
static inline wm_tiling_t wm_tiling_within(uint32_t m, uint32_t n, uint32_t most_height, uint32_t most_width,
                                           uint32_t most_depth) {
  most_height = wm_min(most_height, WM_HALF_SCRATCHPAD / 2);
  most_width = wm_min(most_width, WM_HALF_SCRATCHPAD / 2);
  const uint32_t square = 1u << __builtin_ctz(WM_HALF_ACCUMULATOR) / 2;
  const uint32_t narrowest = wm_min(wm_min(square, most_width), wm_blocks(n));
  wm_tiling_t tiling;
  tiling.rows = wm_cut(m, wm_min(WM_HALF_ACCUMULATOR / narrowest, most_height));
  const uint32_t height = wm_cut_longest(&tiling.rows);
  tiling.columns = wm_cut(n, wm_min(WM_HALF_ACCUMULATOR / height, most_width));
  tiling.depth = wm_min(WM_HALF_SCRATCHPAD / (height + wm_cut_longest(&tiling.columns)), most_depth);
  return tiling;
}

static inline wm_tiling_t wm_tiling(uint32_t m, uint32_t n) {
  return wm_tiling_within(m, n, UINT32_MAX, UINT32_MAX, UINT32_MAX);
}

/* A rectangle of a matrix, in elements. */
typedef struct {
  uint32_t row, column, rows, columns;
} wm_tile_t;

static inline uint32_t wm_tile_count(const wm_tiling_t *tiling) { return tiling->rows.parts * tiling->columns.parts; }

static inline wm_tile_t wm_tile(const wm_tiling_t *tiling, uint32_t index) {
  const uint32_t i = index / tiling->columns.parts, j = index - i * tiling->columns.parts;
  wm_tile_t tile;
  tile.row = wm_cut_start(&tiling->rows, i);
  tile.column = wm_cut_start(&tiling->columns, j);
  tile.rows = wm_cut_start(&tiling->rows, i + 1) - tile.row;
  tile.columns = wm_cut_start(&tiling->columns, j + 1) - tile.column;
  return tile;
}

#endif
