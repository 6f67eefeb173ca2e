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

static inline size_t wm_d_size(const wm_product_t *p) { return p->low_d ? sizeof(elem_t) : sizeof(acc_t); }

static inline size_t wm_c_size(const wm_product_t *p) { return p->full_c ? sizeof(acc_t) : sizeof(elem_t); }

/* Where an element is, by its place in the product and not in storage. */

static inline const elem_t *wm_a_at(const wm_product_t *p, size_t i, size_t k) {
  return p->a + (p->transpose_a ? k * p->a_stride + i : i * p->a_stride + k);
}

static inline const elem_t *wm_b_at(const wm_product_t *p, size_t k, size_t j) {
  return p->b + (p->transpose_b ? j * p->b_stride + k : k * p->b_stride + j);
}

static inline const void *wm_d_at(const wm_product_t *p, size_t i, size_t j) {
  return (const char *)p->d + (i * p->d_stride + j) * wm_d_size(p);
}

static inline void *wm_c_at(const wm_product_t *p, size_t i, size_t j) {
  return (char *)p->c + (i * p->c_stride + j) * wm_c_size(p);
}

/* Sets up the array, stores, and load states 0, 1 and 2 for A, B and D. */
static inline void wm_configure(const wm_product_t *p, int dataflow) {
  gemmini_extended_config_ex(dataflow, NO_ACTIVATION, 0, 1, p->transpose_a, p->transpose_b);
  gemmini_extended3_config_ld(p->a_stride * sizeof(elem_t), p->a_scale, false, 0);
  gemmini_extended3_config_ld(p->b_stride * sizeof(elem_t), p->b_scale, false, 1);
  if (p->d) gemmini_extended3_config_ld(p->d_stride * wm_d_size(p), p->d_scale, p->low_d, 2);
  gemmini_extended_config_st(p->c_stride * wm_c_size(p), p->relu ? RELU : NO_ACTIVATION, p->c_scale);
}

/* What the issuing thread carries from slice to slice. */
typedef struct {
  uint32_t slices; /* issued so far */
  uint32_t depth;  /* the most that the next may have */
} wm_progress_t;

#define WM_PROGRESS_AT_START {0, 1}

/* Issues, as the product's slice number `slice`, the part of a tile's dot products from element `from` to `to`. */
static inline void wm_issue_slice(const wm_product_t *p, const wm_tile_t *tile, uint32_t from, uint32_t to,
                                  uint32_t slice) {
  const void *d = p->d && from == 0 ? wm_d_at(p, tile->row, tile->column) : NULL;
  void *c = to == p->k ? wm_c_at(p, tile->row, tile->column) : NULL;
  const uint32_t half = 1 + slice % 2;

  WM_LOOP_BOUNDS(wm_blocks(tile->rows), wm_blocks(tile->columns), wm_blocks(to - from), wm_padding(tile->rows),
                 wm_padding(tile->columns), wm_padding(to - from))
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_AB, (uintptr_t)wm_a_at(p, tile->row, from), (uintptr_t)wm_b_at(p, from, tile->column))
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_DC, (uintptr_t)d, (uintptr_t)c)
  if (slice < 2) { /* once for each of the unit's two sets of loop registers */
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_AB, p->a_stride, p->b_stride)
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_DC, p->d_stride, p->c_stride)
  }
  WM_LOOP(p->transpose_a, p->transpose_b, p->full_c, p->low_d, from != 0 || d, NO_ACTIVATION, half, half, false, 0)
}

/* Issues a tile, and returns how many loops that took.
 * Nothing hides the first slice's load, so a product starts with thin slices, each deep enough to hide the next. */
static inline uint32_t wm_issue_tile(const wm_product_t *p, const wm_tiling_t *tiling, uint32_t index,
                                     wm_progress_t *progress) {
  const wm_tile_t tile = wm_tile(tiling, index);
  const uint32_t before = progress->slices;
  for (uint32_t from = 0, to; from < p->k; from = to) {
    const uint32_t left = wm_blocks(p->k - from);
    to = wm_min(from + wm_divide_up(left, wm_divide_up(left, progress->depth)) * DIM, p->k);
    wm_issue_slice(p, &tile, from, to, progress->slices++);
    progress->depth = wm_min(progress->depth + progress->depth / 2 + 1, tiling->depth);
  }
  return progress->slices - before;
}

/* Issues a whole product, weight-stationary, without waiting for it. */
static inline void wm_issue_product(const wm_product_t *p, const wm_tiling_t *tiling) {
  wm_progress_t progress = WM_PROGRESS_AT_START;
  wm_configure(p, WEIGHT_STATIONARY);
  for (uint32_t index = 0; index < wm_tile_count(tiling); index++) wm_issue_tile(p, tiling, index, &progress);
}

#endif
