/* Issues the commands of a tiled matrix product. */
#ifndef WARPMESH_TILE_COMMANDS_H
#define WARPMESH_TILE_COMMANDS_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/commands.h>

#include "tiler.h"

/* C = c_scale * relu(a_scale A * b_scale B + d_scale D), as the unit computes it. */
typedef struct {
  const elem_t *a, *b;
  const void *d; /* may be null */
  void *c;
  uint32_t m, n, k;
  uint32_t a_stride, b_stride, d_stride, c_stride; /* elements between rows as stored */
  scale_t a_scale, b_scale;
  float d_scale, c_scale;
  bool relu, transpose_a, transpose_b;
  bool low_d;  /* D holds elements, not sums */
  bool full_c; /* C holds the sums themselves, with no ReLU or scale */
} wm_product_t;

WM_INLINE size_t wm_d_size(const wm_product_t *p) { return p->low_d ? sizeof(elem_t) : sizeof(acc_t); }

WM_INLINE size_t wm_c_size(const wm_product_t *p) { return p->full_c ? sizeof(acc_t) : sizeof(elem_t); }

/* Where an element is, by its place in the product and not in storage. */

WM_INLINE const elem_t *wm_a_at(const wm_product_t *p, size_t i, size_t k) {
  return p->a + i * (p->transpose_a ? 1 : p->a_stride) + k * (p->transpose_a ? p->a_stride : 1);
}

WM_INLINE const elem_t *wm_b_at(const wm_product_t *p, size_t k, size_t j) {
  return p->b + j * (p->transpose_b ? p->b_stride : 1) + k * (p->transpose_b ? 1 : p->b_stride);
}

WM_INLINE const void *wm_d_at(const wm_product_t *p, size_t i, size_t j) {
  return (const char *)p->d + (i * p->d_stride + j) * wm_d_size(p);
}

WM_INLINE void *wm_c_at(const wm_product_t *p, size_t i, size_t j) {
  return (char *)p->c + (i * p->c_stride + j) * wm_c_size(p);
}

/* Sets up the array, and load states 0, 1 and 2 for A, B and D. */
WM_INLINE void wm_configure_inputs(const wm_product_t *p, int dataflow) {
  gemmini_extended_config_ex(dataflow, NO_ACTIVATION, 0, 1, p->transpose_a, p->transpose_b);
  WM_CONFIG_LOAD(p->a_stride * sizeof(elem_t), p->a_scale, false, DIM, 1, 0);
  WM_CONFIG_LOAD(p->b_stride * sizeof(elem_t), p->b_scale, false, DIM, 1, 1);
  if (p->d) gemmini_extended3_config_ld(p->d_stride * wm_d_size(p), p->d_scale, p->low_d, 2);
}

WM_INLINE void wm_configure_output(const wm_product_t *p) {
  gemmini_extended_config_st(p->c_stride * wm_c_size(p), p->relu ? RELU : NO_ACTIVATION, p->c_scale);
}

WM_INLINE void wm_configure(const wm_product_t *p, int dataflow) {
  wm_configure_inputs(p, dataflow);
  wm_configure_output(p);
}

/* What the issuing thread carries from slice to slice. */
typedef struct {
  uint32_t slices; /* issued so far */
  uint32_t from;   /* where along K the next starts */
  uint32_t depth;  /* the most elements whose load would be hidden */
} wm_progress_t;

/* Nothing hides the first slice's load, so it is thin: just enough work for the cycles that issuing the next takes. */
WM_INLINE wm_progress_t wm_no_progress(uint32_t issue_cycles) {
  const wm_progress_t progress = {0, 0, wm_divide_up(issue_cycles, WM_HALF_ACCUMULATOR * DIM) * DIM};
  return progress;
}

/* Those cycles, for a slice that is planned at run time and for one that is planned from constants. */
#define WM_ISSUE_CYCLES 768
#define WM_QUICK_ISSUE_CYCLES 512

/* A slice is at most half as deep again as the one that hides its load. */
WM_INLINE uint32_t wm_deeper(uint32_t depth) { return (wm_blocks(depth) * 3 / 2 + 1) * DIM; }

/* Issues the next slice of a tile, as one loop. */
WM_INLINE void wm_issue_slice(const wm_product_t *p, wm_tile_t tile, uint32_t depth, bool is_last,
                              wm_progress_t *progress) {
  const uint32_t from = progress->from, half = 1 + progress->slices % 2;
  const void *const d = p->d && from == 0 ? wm_d_at(p, tile.row, tile.column) : NULL;
  WM_LOOP_BOUNDS(wm_blocks(tile.rows), wm_blocks(tile.columns), wm_blocks(depth), wm_padding(tile.rows),
                 wm_padding(tile.columns), wm_padding(depth))
  WM_LOOP_SET(ADDRS_AB, wm_a_at(p, tile.row, from), wm_b_at(p, from, tile.column))
  WM_LOOP_SET(ADDRS_DC, d, is_last ? wm_c_at(p, tile.row, tile.column) : NULL)
  if (progress->slices++ < 2) { /* once for each of the unit's two sets of loop registers */
    WM_LOOP_SET(STRIDES_AB, p->a_stride, p->b_stride)
    WM_LOOP_SET(STRIDES_DC, p->d_stride, p->c_stride)
  }
  WM_LOOP(p->transpose_a, p->transpose_b, p->full_c, p->low_d, (from | (uintptr_t)d) != 0, NO_ACTIVATION, half, half,
          false, 0)
  progress->from = from + depth;
  progress->depth = wm_deeper(depth);
}

/* Issues what is left of a tile. */
WM_INLINE void wm_issue_tile(const wm_product_t *p, const wm_tiling_t *tiling, wm_tile_t tile,
                             wm_progress_t *progress) {
  do {
    const uint32_t left = p->k - progress->from, depth = wm_next_part(left, wm_min(progress->depth, tiling->depth));
    wm_issue_slice(p, tile, depth, depth == left, progress);
  } while (progress->from < p->k);
  progress->from = 0;
}

/* Issues what is left of a product, without waiting for it. */
WM_INLINE void wm_issue_tiles(const wm_product_t *p, const wm_tiling_t *tiling, wm_progress_t progress) {
  for (wm_tile_t tile = wm_first_tile(tiling); tile.rows; tile = wm_next_tile(tiling, tile)) {
    wm_issue_tile(p, tiling, tile, &progress);
  }
}

/* Issues a whole product, weight-stationary, without waiting for it. */
WM_INLINE void wm_issue_product(const wm_product_t *p, const wm_tiling_t *tiling) {
  wm_configure(p, WEIGHT_STATIONARY);
  wm_issue_tiles(p, tiling, wm_no_progress(WM_ISSUE_CYCLES));
}

#define WM_LEADING_SLICES 3

/* Configures the unit for a product that wm_tiling will cut up, and gets the array going before that is planned.
 * Every product that is large enough starts with the same slices, so these take little more than their stores. */
WM_INLINE wm_progress_t wm_begin_product(const wm_product_t *p) {
  const wm_tiling_t usual = wm_usual_tiling(p->m, p->n, UINT32_MAX, UINT32_MAX);
  const wm_tile_t tile = {0, 0, usual.height, usual.width};
  wm_progress_t progress = wm_no_progress(WM_ISSUE_CYCLES);
  wm_configure_inputs(p, WEIGHT_STATIONARY);
  if (p->m >= 2 * usual.height && p->n >= 2 * usual.width) {
    progress = wm_no_progress(WM_QUICK_ISSUE_CYCLES);
#pragma GCC unroll 8
    for (uint32_t n = 0; n < WM_LEADING_SLICES; n++) {
      const uint32_t depth = wm_min(progress.depth, usual.depth);
      if (progress.from + depth >= p->k) break;
      wm_issue_slice(p, tile, depth, false, &progress);
    }
  }
  wm_configure_output(p);
  return progress;
}

#endif
