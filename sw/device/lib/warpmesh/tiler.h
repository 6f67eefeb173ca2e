/* How a matrix product is cut up so that the array never waits.
 *
 * C is cut into tiles that fit in half the accumulator, and each tile's dot products into slices whose operands fit in
 * half the scratchpad. A slice is one LOOP_WS. Neighbouring slices use opposite halves of the scratchpad, and
 * neighbouring tiles opposite halves of the accumulator, so the unit loads the next slice and stores the last tile
 * while it multiplies.
 *
 * A lone thread takes several cycles for each instruction, and the array is idle until the first slice is issued. So
 * the usual case is planned from constants, with no division. */
#ifndef WARPMESH_TILER_H
#define WARPMESH_TILER_H

#include "blocks.h"

/* The size of C, and the largest tile and slice, in elements. */
typedef struct {
  uint32_t m, n;
  uint32_t height, width, depth;
} wm_tiling_t;

/* The tiles of a large m x n result, within limits that count blocks and are at least 1. Square tiles need the least
 * loading for their work. */
WM_INLINE wm_tiling_t wm_usual_tiling(uint32_t m, uint32_t n, uint32_t most_height, uint32_t most_width) {
  const uint32_t side = 1u << __builtin_ctz(WM_HALF_ACCUMULATOR) / 2;
  const uint32_t width = wm_min(wm_min(side, most_width), WM_HALF_SCRATCHPAD / 2);
  const uint32_t height = wm_min(wm_min(WM_HALF_ACCUMULATOR / width, most_height), WM_HALF_SCRATCHPAD / 2);
  const wm_tiling_t tiling = {m, n, height * DIM, width * DIM, WM_HALF_SCRATCHPAD / (height + width) * DIM};
  return tiling;
}

/* The tiles of any result. A narrow one gets tall or wide tiles instead. */
WM_INLINE wm_tiling_t wm_tiling_within(uint32_t m, uint32_t n, uint32_t most_height, uint32_t most_width,
                                       uint32_t most_depth) {
  most_height = wm_min(most_height, WM_HALF_SCRATCHPAD / 2);
  most_width = wm_min(most_width, WM_HALF_SCRATCHPAD / 2);
  const wm_tiling_t usual = wm_usual_tiling(m, n, most_height, most_width);
  uint32_t height = usual.height / DIM, width = usual.width / DIM;
  uint32_t depth = wm_opaque(usual.depth / DIM); /* or its division merges with the one below */
  if (m < usual.height || n < usual.width) {
    height = wm_min(wm_min(WM_HALF_ACCUMULATOR / wm_min(width, wm_blocks(n)), most_height), wm_blocks(m));
    width = wm_min(wm_min(WM_HALF_ACCUMULATOR / height, most_width), wm_blocks(n));
    depth = WM_HALF_SCRATCHPAD / (height + width);
  }
  const wm_tiling_t tiling = {m, n, height * DIM, width * DIM, wm_min(depth, most_depth) * DIM};
  return tiling;
}

WM_INLINE wm_tiling_t wm_tiling(uint32_t m, uint32_t n) {
  return wm_tiling_within(m, n, UINT32_MAX, UINT32_MAX, UINT32_MAX);
}

/* A rectangle of C, in elements. The one after the last has no rows. */
typedef struct {
  uint32_t row, column, rows, columns;
} wm_tile_t;

WM_INLINE wm_tile_t wm_first_tile(const wm_tiling_t *tiling) {
  const wm_tile_t tile = {0, 0, wm_next_part(tiling->m, tiling->height), wm_next_part(tiling->n, tiling->width)};
  return tile;
}

WM_INLINE wm_tile_t wm_next_tile(const wm_tiling_t *tiling, wm_tile_t tile) {
  tile.column += tile.columns;
  if (tile.column == tiling->n) {
    tile.column = 0;
    tile.row += tile.rows;
    tile.rows = wm_next_part(tiling->m - tile.row, tiling->height);
  }
  /* Nothing hides the last store, so the last tile is halved, if its halves still have more work than loading. */
  const uint32_t left = tiling->n - tile.column;
  const bool halve = tile.row + tile.rows == tiling->m && left <= tiling->width && wm_min(tile.rows, left) >= 4 * DIM;
  tile.columns = wm_next_part(left, halve ? wm_divide_up(left, 2 * DIM) * DIM : tiling->width);
  return tile;
}

#endif
