/* From a wm_gemm_t to the product that the unit computes. */
#ifndef WARPMESH_GEMM_PRODUCT_H
#define WARPMESH_GEMM_PRODUCT_H

#include <warpmesh/arguments/gemm.h>
#include <warpmesh/column_scales.h>

#include "tile_commands.h"

#ifdef ELEM_T_IS_FLOAT
#define WM_INTEGER_UNIT false
#else
#define WM_INTEGER_UNIT true
#endif

/* The length of a row as it is stored. */

WM_INLINE uint32_t wm_a_length(const wm_gemm_t *gemm) { return gemm->transpose_a ? gemm->m : gemm->k; }

WM_INLINE uint32_t wm_b_length(const wm_gemm_t *gemm) { return gemm->transpose_b ? gemm->k : gemm->n; }

/* Not 0 if an operand is missing. These are arithmetic, since a branch takes as long as three instructions. */
WM_INLINE uint32_t wm_gemm_lacks(const wm_gemm_t *gemm) {
  return (uint32_t)!gemm->a | (uint32_t)!gemm->b | (uint32_t)!gemm->m | (uint32_t)!gemm->n | (uint32_t)!gemm->k;
}

/* Whether it is a valid product of dense matrices, with no more than a bias and ReLU. */
WM_INLINE bool wm_gemm_is_plain(const wm_gemm_t *gemm) {
  return !(gemm->a_stride | gemm->b_stride | gemm->c_stride | gemm->batch | (uintptr_t)gemm->residual |
           (uintptr_t)gemm->scales | wm_float_bits(gemm->scale) | (uintptr_t)gemm->quantized |
           (uint32_t)gemm->activation / (WM_RELU + 1) | wm_gemm_lacks(gemm) | (uint32_t)!gemm->c |
           (uint32_t)(gemm->transpose_a + gemm->transpose_b > WM_HAS_TRANSPOSES));
}

WM_INLINE bool wm_gemm_is_scaled(const wm_gemm_t *gemm) { return gemm->scales || gemm->scale != 0; }

WM_INLINE bool wm_gemm_is_valid(const wm_gemm_t *gemm) {
  if (wm_gemm_lacks(gemm) || (gemm->scales && gemm->scale != 0)) return false;
  if (gemm->c_stride && gemm->c_stride < gemm->n) return false;
  if (!WM_INTEGER_UNIT) return gemm->c && !gemm->quantized && (uint32_t)gemm->activation < WM_ACTIVATIONS;
  if ((uint32_t)gemm->activation > WM_RELU) return false;
  if (gemm->quantized) return !gemm->c && gemm->least <= gemm->most;
  return gemm->c && !wm_gemm_is_scaled(gemm) && !gemm->residual;
}

/* The range of a quantised result. ReLU raises its lower end to the number that stands for zero. */

WM_INLINE int32_t wm_most_result(const wm_gemm_t *gemm) { return gemm->least || gemm->most ? gemm->most : INT8_MAX; }

WM_INLINE int32_t wm_least_result(const wm_gemm_t *gemm) {
  const int32_t least = gemm->least || gemm->most ? gemm->least : INT8_MIN, most = wm_most_result(gemm);
  if (gemm->activation != WM_RELU || gemm->offset <= least) return least;
  return gemm->offset < most ? gemm->offset : most;
}

/* Whether the unit's read-out can do all that comes after the sums. Its ReLU comes before its one scale. */
WM_INLINE bool wm_unit_finishes(const wm_gemm_t *gemm) {
  if (gemm->activation > WM_RELU || gemm->residual) return false;
  if (gemm->scales) return WM_HAS_COLUMN_SCALE;
  if (gemm->quantized && (gemm->offset || gemm->least || gemm->most)) return false;
  return gemm->scale == 0 || (WM_SCALES_STORES && gemm->scale > 0);
}

WM_INLINE bool wm_unit_transposes(const wm_gemm_t *gemm) {
  return gemm->transpose_a + gemm->transpose_b <= WM_HAS_TRANSPOSES;
}

/* The product, if it is plain. */
WM_INLINE wm_product_t wm_plain_product(const wm_gemm_t *gemm) {
  wm_product_t product;
  product.a = gemm->a;
  product.b = gemm->b;
  product.d = gemm->bias;
  product.c = gemm->c;
  product.m = gemm->m;
  product.n = gemm->n;
  product.k = gemm->k;
  product.a_stride = wm_a_length(gemm);
  product.b_stride = wm_b_length(gemm);
  product.d_stride = gemm->bias_is_row ? 0 : gemm->n;
  product.c_stride = gemm->n;
  product.batch = 1;
  product.a_next = product.b_next = product.c_next = 0;
  product.a_scale = product.b_scale = MVIN_SCALE_IDENTITY;
  product.d_scale = product.c_scale = 1;
  product.relu = gemm->activation == WM_RELU;
  product.transpose_a = gemm->transpose_a;
  product.transpose_b = gemm->transpose_b;
  product.low_d = false;
  product.full_c = WM_INTEGER_UNIT;
  return product;
}

WM_INLINE uint32_t wm_given_or(uint32_t given, uint32_t otherwise) { return given ? given : otherwise; }

/* Any product, as if the unit finished it. */
WM_INLINE wm_product_t wm_product_of(const wm_gemm_t *gemm) {
  wm_product_t p = wm_plain_product(gemm);
  p.a_stride = wm_given_or(gemm->a_stride, p.a_stride);
  p.b_stride = wm_given_or(gemm->b_stride, p.b_stride);
  p.c_stride = wm_given_or(gemm->c_stride, p.c_stride);
  if (gemm->batch > 1) {
    p.batch = gemm->batch;
    if (!gemm->broadcast_a) p.a_next = wm_given_or(gemm->a_batch_stride, (p.transpose_a ? p.k : p.m) * p.a_stride);
    if (!gemm->broadcast_b) p.b_next = wm_given_or(gemm->b_batch_stride, (p.transpose_b ? p.n : p.k) * p.b_stride);
    p.c_next = wm_given_or(gemm->c_batch_stride, p.m * p.c_stride);
    /* Products that share B, and whose rows follow on, are one taller product. */
    const bool rows_follow = !p.transpose_a && p.a_next == p.m * p.a_stride && p.c_next == p.m * p.c_stride;
    if (!p.b_next && rows_follow && !(p.d && p.d_stride)) p.m *= p.batch, p.batch = 1;
  }
  if (WM_INTEGER_UNIT && gemm->quantized) p.c = gemm->quantized, p.full_c = false;
  if (gemm->scale != 0) p.c_scale = gemm->scale;
  if (gemm->scales) p.relu = false;
  return p;
}

/* The part of a product that starts at an element of C, up to its far corner. */
WM_INLINE wm_product_t wm_product_from(wm_product_t p, uint32_t item, uint32_t row, uint32_t column) {
  p.a = wm_a_at(&p, row, 0) + item * p.a_next;
  p.b = wm_b_at(&p, 0, column) + item * p.b_next;
  if (p.d) p.d = wm_d_at(&p, row, column);
  p.c = (char *)wm_c_at(&p, row, column) + item * p.c_next * wm_c_size(&p);
  p.batch -= item;
  p.m -= row;
  p.n -= column;
  return p;
}

/* One unit's part of a product. */
typedef struct {
  wm_product_t product;
  uint32_t column;      /* of the whole C, at which it starts */
  uint32_t m, n, batch; /* of the largest part. All parts have its plan, which is so known before the cluster is */
} wm_part_t;

WM_INLINE wm_part_t wm_whole(wm_product_t product) {
  const wm_part_t part = {product, 0, product.m, product.n, product.batch};
  return part;
}

WM_INLINE wm_tiling_t wm_plan_part(const wm_machine_t *unit, const wm_part_t *part, uint32_t finish_cycles) {
  wm_work_t largest = wm_work_of(&part->product);
  largest.m = part->m;
  largest.n = part->n;
  largest.batch = part->batch;
  largest.finish_cycles = finish_cycles;
  return wm_plan_tiles(unit, &largest);
}

#if WM_HAS_COLUMN_SCALE
typedef struct {
  wm_product_t product;
  int8_t offset, least, most;
} wm_scaled_product_t;

WM_INLINE bool wm_issue_scaled_loop(void *context, const wm_loop_t *loop) {
  const wm_scaled_product_t *const scaled = (const wm_scaled_product_t *)context;
  if (loop->is_last && loop->loads_b) {
    wm_use_column_scales(loop->column / DIM * DIM, scaled->offset, scaled->least, scaled->most);
  }
  return wm_issue_loop((void *)&scaled->product, loop);
}

/* Takes as many columns at a time as the unit's table has scales. */
WM_INLINE void wm_issue_scaled(const wm_gemm_t *gemm, wm_part_t part) {
  const wm_machine_t unit = wm_machine();
  part.n = wm_min(part.n, WM_MOST_COLUMN_SCALES);
  const wm_tiling_t plan = wm_plan_part(&unit, &part, 0);
  for (uint32_t column = 0; column < part.product.n; column += WM_MOST_COLUMN_SCALES) {
    wm_scaled_product_t scaled = {wm_product_from(part.product, 0, 0, column), gemm->offset,
                                  (int8_t)wm_least_result(gemm), (int8_t)wm_most_result(gemm)};
    scaled.product.n = wm_min(scaled.product.n, WM_MOST_COLUMN_SCALES);
    wm_load_column_scales(gemm->scales + part.column + column, scaled.product.n);
    wm_configure(&scaled.product);
    const wm_work_t work = wm_work_of(&scaled.product);
    wm_walk(&unit, &work, &plan, wm_issue_scaled_loop, &scaled);
  }
  wm_use_store_scale();
  wm_restore_loops();
}
#endif

WM_INLINE void wm_issue_part(const wm_part_t *part) {
  const wm_machine_t unit = wm_machine();
  wm_configure(&part->product);
  const wm_tiling_t plan = wm_plan_part(&unit, part, 0);
  wm_issue_loops(&part->product, &plan);
}

/* Issues a part of a product that the unit finishes, without waiting. */
WM_INLINE void wm_issue_gemm(const wm_gemm_t *gemm, const wm_part_t *part) {
#if WM_HAS_COLUMN_SCALE
  if (gemm->scales) {
    wm_issue_scaled(gemm, *part);
    return;
  }
#else
  (void)gemm;
#endif
  wm_issue_part(part);
}

#endif
