/* From a wm_gemm_t to the product that the unit computes. */
#ifndef WARPMESH_GEMM_PRODUCT_H
#define WARPMESH_GEMM_PRODUCT_H

#include <warpmesh/arguments/gemm.h>

#include "tile_commands.h"

/* The unit's ReLU comes with narrowing to an element, so it is no use for 32-bit integers. */
WM_INLINE bool wm_unit_activates(wm_activation_t activation) {
  return activation == WM_NO_ACTIVATION || (activation == WM_RELU && sizeof(wm_result_t) == sizeof(elem_t));
}

WM_INLINE bool wm_unit_transposes(const wm_gemm_t *gemm) {
  return gemm->transpose_a + gemm->transpose_b <= WM_HAS_TRANSPOSES;
}

WM_INLINE bool wm_gemm_is_valid(const wm_gemm_t *gemm) {
#ifdef ELEM_T_IS_FLOAT
  const unsigned last_activation = WM_SWISH;
#else
  const unsigned last_activation = WM_RELU;
#endif
  uintptr_t a = (uintptr_t)gemm->a, b = (uintptr_t)gemm->b, c = (uintptr_t)gemm->c;
  uint32_t m = gemm->m, n = gemm->n, k = gemm->k, activation = gemm->activation;
  /* Has all the loads issued before the first test, so that their cache misses overlap. */
  __asm__("" : "+r"(a), "+r"(b), "+r"(c), "+r"(m), "+r"(n), "+r"(k), "+r"(activation));
  return a && b && c && m && n && k && activation <= last_activation;
}

/* The unit's part of the work. */
WM_INLINE wm_product_t wm_product_of(const wm_gemm_t *gemm) {
  wm_product_t product;
  product.a = gemm->a;
  product.b = gemm->b;
  product.d = gemm->bias;
  product.c = gemm->c;
  product.m = gemm->m;
  product.n = gemm->n;
  product.k = gemm->k;
  product.a_stride = gemm->transpose_a ? gemm->m : gemm->k;
  product.b_stride = gemm->transpose_b ? gemm->k : gemm->n;
  product.d_stride = gemm->bias_is_row ? 0 : gemm->n;
  product.c_stride = gemm->n;
  product.a_scale = product.b_scale = MVIN_SCALE_IDENTITY;
  product.d_scale = product.c_scale = 1;
  product.relu = gemm->activation == WM_RELU;
  product.transpose_a = gemm->transpose_a;
  product.transpose_b = gemm->transpose_b;
  product.low_d = false;
  product.full_c = sizeof(wm_result_t) != sizeof(elem_t);
  return product;
}

WM_NOINLINE void wm_issue_rest(const wm_product_t *given, const wm_progress_t *progress) {
  const wm_product_t product = *given;
  const wm_tiling_t tiling = wm_tiling(product.m, product.n);
  wm_issue_tiles(&product, &tiling, *progress);
}

#endif
