/* From a wm_gemm_t to the product that the unit computes. */
#ifndef WARPMESH_GEMM_PRODUCT_H
#define WARPMESH_GEMM_PRODUCT_H

#include "gemm_options.h"
#include "tile_commands.h"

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

#endif
