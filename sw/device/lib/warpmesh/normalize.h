/* Products whose sums go through LayerNorm, softmax or iGELU: on the unit, and in software with the same bits. */
#ifndef WARPMESH_NORMALIZE_H
#define WARPMESH_NORMALIZE_H

#include "tile_commands.h"
#include "unit_arithmetic.h"

#ifdef HAS_NORMALIZATIONS

typedef struct {
  int32_t qb, qc, qln2, qln2_inv;
} wm_constants_t;

/* Toward zero. Gemmini's transformer gives a bert_scale of 0, and so divides by it. */
static inline int32_t wm_truncated(float x) {
  return x >= 0x1p31f ? INT32_MAX : x > -0x1p31f ? (int32_t)x : INT32_MIN;
}

/* The polynomials of I-BERT, for sums in units of `unit`. */
static inline wm_constants_t wm_constants(int act, float unit) {
  wm_constants_t c = {0, 0, 0, 0};
  if (act == IGELU) {
    c.qb = wm_truncated(-1.769f * 1.41421356f / unit);
    c.qc = wm_truncated(-2 / (0.2888f * unit * unit));
  } else if (act == SOFTMAX) {
    c.qb = wm_truncated(1.353f / unit);
    c.qc = wm_truncated(0.344f / (0.3585f * unit * unit));
    c.qln2 = wm_truncated(0.693147f / unit);
    c.qln2_inv = c.qln2 ? 65536 / c.qln2 : INT32_MAX;
  }
  return c;
}

/* In software. Integers wrap, as the unit's do. */

static inline acc_t wm_gelu(acc_t x, const wm_constants_t *c) {
  const acc_t magnitude = (acc_t)(x < 0 ? -(uint32_t)x : (uint32_t)x), limit = (acc_t) - (uint32_t)c->qb;
  const uint32_t root = (uint32_t)(magnitude < limit ? magnitude : limit) + c->qb, e = root * root + c->qc;
  return (acc_t)(x * (x < 0 ? c->qc - e : c->qc + e));
}

static inline acc_t wm_exponential(uint32_t q, const wm_constants_t *c) {
  const int64_t z = (int64_t)(acc_t)-q * c->qln2_inv >> 16;
  const uint32_t root = q + (uint32_t)z * c->qln2 + c->qb;
  return z < 0 || z > 31 ? 0 : (acc_t)(root * root + c->qc) >> z;
}

static inline uint32_t wm_root(uint32_t x) {
  uint32_t root = 0;
  for (uint32_t bit = 1u << 15; bit; bit >>= 1) root |= (root | bit) * (root | bit) <= x ? bit : 0;
  return root;
}

/* Gives the sum at a row and a column. */
typedef acc_t wm_sums_t(const wm_product_t *p, uint32_t i, uint32_t j);

static inline void wm_normalize_row(const wm_product_t *p, uint32_t i, int act, const wm_constants_t *c,
                                    wm_sums_t *sum_at) {
  uint32_t sum = 0, total = 0;
  acc_t top = INT32_MIN;
  for (uint32_t j = 0; act != IGELU && j < p->n; j++) {
    const acc_t x = sum_at(p, i, j);
    sum += x;
    top = x > top ? x : top;
  }
  const uint32_t centre = act == SOFTMAX ? top : (acc_t)sum / (acc_t)p->n;
  for (uint32_t j = 0; act != IGELU && j < p->n; j++) {
    const uint32_t q = sum_at(p, i, j) - centre;
    total += act == SOFTMAX ? (uint32_t)wm_exponential(q, c) : q * q;
  }
  float factor = p->c_scale;
  if (act == SOFTMAX) factor *= 127.0f / (float)(acc_t)total;
  if (act == LAYERNORM) factor *= 1.0f / (float)wm_max(1, wm_root((acc_t)total / (acc_t)p->n));
  for (uint32_t j = 0; j < p->n; j++) {
    const acc_t x = sum_at(p, i, j);
    const acc_t y = act == IGELU ? wm_gelu(x, c) : act == SOFTMAX ? wm_exponential(x - centre, c) : (acc_t)(x - centre);
    *(elem_t *)wm_c_at(p, i, j) = wm_stored(y, false, factor);
  }
}

/* On the unit. */

/* A loop normalises the rows that it stores, so a tile spans them. With no depth, its sums are those of D. */
static inline void wm_issue_whole_rows(const wm_product_t *p, int act) {
  const uint32_t width = wm_blocks(p->n), room = p->k ? wm_min(WM_HALF_ACCUMULATOR / width, WM_HALF_SCRATCHPAD - width)
                                                      : 2 * WM_HALF_ACCUMULATOR / width;
  const uint32_t height = wm_min(room, wm_blocks(p->m)), depth = WM_HALF_SCRATCHPAD / (height + width) * DIM;
  uint32_t slices = 0;
  for (uint32_t i = 0; i < p->m; i += height * DIM) {
    const uint32_t rows = wm_min(height * DIM, p->m - i);
    uint32_t from = 0;
    do {
      const uint32_t length = wm_min(depth, p->k - from), half = 1 + slices++ % 2;
      const bool is_last = from + length == p->k;
      WM_LOOP_BOUNDS(wm_blocks(rows), width, wm_blocks(length), wm_padding(rows), wm_padding(p->n), wm_padding(length))
      WM_LOOP_SET(ADDRS_AB, p->k ? wm_a_at(p, i, from) : NULL, p->k ? wm_b_at(p, from, 0) : NULL)
      WM_LOOP_SET(ADDRS_DC, p->d && !from ? wm_d_at(p, i, 0) : NULL, is_last ? wm_c_at(p, i, 0) : NULL)
      WM_LOOP_SET(STRIDES_AB, p->a_stride, p->b_stride)
      WM_LOOP_SET(STRIDES_DC, p->d_stride, p->c_stride)
      WM_LOOP(p->transpose_a, p->transpose_b, false, p->low_d, from || p->d, act, half, half, false,
              WM_LOOP_WS_SKIP_COMPUTE(!p->k))
      from += length;
    } while (from < p->k);
  }
}

static inline void wm_normalized_product(const wm_product_t *p, int act, float unit, bool in_software,
                                         wm_sums_t *sum_at) {
  const wm_constants_t c = wm_constants(act, unit);
  const uint32_t widest = p->k ? wm_min(WM_HALF_ACCUMULATOR, WM_HALF_SCRATCHPAD - 1) : 2 * WM_HALF_ACCUMULATOR;
  if (in_software) {
    for (uint32_t i = 0; i < p->m; i++) wm_normalize_row(p, i, act, &c, sum_at);
    return;
  }
  if (act != IGELU && wm_blocks(p->n) > widest) wm_refuse("a row is too long for the unit to normalise");
  wm_release();
  wm_configure_inputs(p, WEIGHT_STATIONARY);
  gemmini_extended_config_st(p->c_stride * sizeof(elem_t), act % SOFTMAX, p->c_scale);
  gemmini_config_norm(c.qln2, 0, 0, act == SOFTMAX, 0, c.qb, c.qc);
  gemmini_config_norm(c.qln2_inv, 1, 0, act == SOFTMAX, 0, c.qb, c.qc);
  if (act == IGELU) {
    const wm_machine_t machine = wm_machine();
    const wm_work_t work = wm_work_of(p);
    const wm_tiling_t plan = wm_plan_tiles(&machine, &work);
    wm_configure_loops(p);
    wm_issue_loops(p, &plan);
  } else {
    wm_issue_whole_rows(p, act);
  }
  wm_wait();
}

#endif
#endif
