/* Issues the commands of a tiled matrix product. Internal: matmul.h, gemm.h and tiled_matmul.h are built on it. */
#ifndef WARPMESH_PRODUCT_H
#define WARPMESH_PRODUCT_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/commands.h>
#include <warpmesh/tiling.h>

/* C = c_scale * relu(a_scale A * b_scale B + d_scale D), as the unit computes it. */
typedef struct {
  const elem_t *a, *b;
  const void *d; /* may be null */
  void *c;
  uint32_t m, n, k;
  uint32_t a_stride, b_stride, d_stride, c_stride; /* elements between rows as stored */
  scale_t a_scale, b_scale, d_scale;
  acc_scale_t c_scale;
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

/* Sets up the array, stores, and load states 0, 1 and 2 for A, B and D. */
WM_INLINE void wm_configure(const wm_product_t *p, int dataflow) {
  gemmini_extended_config_ex(dataflow, NO_ACTIVATION, 0, 1, p->transpose_a, p->transpose_b);
  gemmini_extended3_config_ld(p->a_stride * sizeof(elem_t), p->a_scale, false, 0);
  gemmini_extended3_config_ld(p->b_stride * sizeof(elem_t), p->b_scale, false, 1);
  if (p->d) gemmini_extended3_config_ld(p->d_stride * wm_d_size(p), p->d_scale, p->low_d, 2);
  gemmini_extended_config_st(p->c_stride * wm_c_size(p), p->relu ? RELU : NO_ACTIVATION, p->c_scale);
}

/* What the issuing thread carries from slice to slice. */
typedef struct {
  uint32_t slices; /* issued so far */
  uint32_t depth;  /* the most elements that the next may have */
} wm_progress_t;

/* Nothing hides the first slice's load, so it is thin: just enough work for the cycles that issuing the next takes. */
WM_INLINE wm_progress_t wm_no_progress(const wm_tiling_t *tiling) {
  const uint32_t issue_cycles = 768, blocks = wm_divide_up(issue_cycles, WM_HALF_ACCUMULATOR * DIM);
  const wm_progress_t progress = {0, wm_min(blocks * DIM, tiling->depth)};
  return progress;
}

/* Issues a tile, one loop for each slice. A slice is at most half as deep again as the one that hides its load. */
WM_INLINE void wm_issue_tile(const wm_product_t *p, const wm_tiling_t *tiling, wm_tile_t tile,
                             wm_progress_t *progress) {
  const void *d = p->d ? wm_d_at(p, tile.row, tile.column) : NULL;
  for (uint32_t from = 0, depth; from < p->k; from += depth, d = NULL) {
    depth = wm_next_part(p->k - from, progress->depth);
    void *const c = from + depth == p->k ? wm_c_at(p, tile.row, tile.column) : NULL;
    const uint32_t half = 1 + progress->slices % 2;

    WM_LOOP_BOUNDS(wm_blocks(tile.rows), wm_blocks(tile.columns), wm_blocks(depth), wm_padding(tile.rows),
                   wm_padding(tile.columns), wm_padding(depth))
    WM_COMMAND(LOOP_WS_CONFIG_ADDRS_AB, (uintptr_t)wm_a_at(p, tile.row, from), (uintptr_t)wm_b_at(p, from, tile.column))
    WM_COMMAND(LOOP_WS_CONFIG_ADDRS_DC, (uintptr_t)d, (uintptr_t)c)
    if (progress->slices++ < 2) { /* once for each of the unit's two sets of loop registers */
      WM_COMMAND(LOOP_WS_CONFIG_STRIDES_AB, p->a_stride, p->b_stride)
      WM_COMMAND(LOOP_WS_CONFIG_STRIDES_DC, p->d_stride, p->c_stride)
    }
    WM_LOOP(p->transpose_a, p->transpose_b, p->full_c, p->low_d, (from | (uintptr_t)d) != 0, NO_ACTIVATION, half, half,
            false, 0)
    progress->depth = wm_min((wm_blocks(depth) * 3 / 2 + 1) * DIM, tiling->depth);
  }
}

/* Issues a whole product, weight-stationary, without waiting for it. */
WM_INLINE void wm_issue_product(const wm_product_t *p, const wm_tiling_t *tiling) {
  wm_progress_t progress = wm_no_progress(tiling);
  wm_configure(p, WEIGHT_STATIONARY);
  for (wm_tile_t tile = wm_first_tile(tiling); tile.rows; tile = wm_next_tile(tiling, tile)) {
    wm_issue_tile(p, tiling, tile, &progress);
  }
}

#endif
