/* Matrix products of any size on the unit alone, issued by one thread of the cluster or by the RV64 hart.
 *
 *     if (wm_gemm_start(&(wm_gemm_t){.a = a, .b = b, .c = c, .m = 100, .n = 30, .k = 77})) {
 *       ... other work ...
 *       wm_wait();
 *     }
 *
 * For what the unit cannot do by itself, see gemm.h. */
#ifndef WARPMESH_MATMUL_H
#define WARPMESH_MATMUL_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/product.h>

typedef enum {
  WM_NO_ACTIVATION,
  WM_RELU,
  WM_SWISH /* x / (1 + exp(-x)), for float types only */
} wm_activation_t;

/* C = activation(A B + bias). Matrices are in main memory, dense, row-major and aligned to their elements, and C
 * overlaps no other. Each sum starts from its bias and takes the blocks along K in order, whatever the tiling. */
typedef struct {
  const elem_t *a;   /* m x k */
  const elem_t *b;   /* k x n */
  const acc_t *bias; /* m x n, or null */
  wm_result_t *c;    /* m x n */
  elem_t *scratch;   /* for wm_gemm only */
  uint32_t m, n, k;  /* at least 1 */
  wm_activation_t activation;
  bool bias_is_row; /* the bias is one row of n, added to every row */
  bool transpose_a; /* A is stored as k x m */
  bool transpose_b; /* B is stored as n x k */
} wm_gemm_t;

/* Internal from here to wm_gemm_start. */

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

WM_APART void wm_issue_rest(const wm_product_t *given, const wm_progress_t *progress) {
  const wm_product_t product = *given;
  const wm_tiling_t tiling = wm_tiling(product.m, product.n);
  wm_issue_tiles(&product, &tiling, *progress);
}

/* Starts a product, and returns when its last command is queued. Leave the matrices alone until wm_wait() returns.
 * It overwrites shared memory, the accumulator and the unit's configuration.
 *
 * Returns false, having done nothing, if an argument is invalid or the product needs the cores: for swish, for ReLU on
 * integers, or for more transposes than the unit has. */
static inline __attribute__((warn_unused_result)) bool wm_gemm_start(const wm_gemm_t *gemm) {
  if (!wm_gemm_is_valid(gemm) || !wm_unit_activates(gemm->activation) || !wm_unit_transposes(gemm)) return false;
  wm_release();
  const wm_product_t product = wm_product_of(gemm);
  const wm_progress_t progress = wm_begin_product(&product);
  wm_issue_rest(&product, &progress);
  return true;
}

#endif
