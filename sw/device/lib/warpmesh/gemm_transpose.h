/* The operands that the warps transpose beforehand, into `scratch`. */
#ifndef WARPMESH_GEMM_TRANSPOSE_H
#define WARPMESH_GEMM_TRANSPOSE_H

#include <warpmesh/copy.h>
#include <warpmesh/gemm.h>

#include "gemm_product.h"

/* What a copy takes, roughly: cycles to start, and thread instructions for each element. */
#define WM_TRANSPOSE_CYCLES 3000
#define WM_TRANSPOSE_INSTRUCTIONS 24

/* The transposer passes whole blocks, so the array idles for the rows that pad a ragged A. */
WM_INLINE bool wm_copy_of_a_pays(const wm_gemm_t *gemm) {
  if (!gemm->transpose_a || gemm->transpose_b || gemm->m <= DIM) return false;
  const uint64_t idle = (uint64_t)wm_blocks(gemm->n) * wm_blocks(gemm->k) * wm_padding(gemm->m);
  const uint64_t instructions = (uint64_t)gemm->m * gemm->k * WM_TRANSPOSE_INSTRUCTIONS;
  return idle > WM_CLUSTERS * WM_TRANSPOSE_CYCLES + instructions / (WM_CORES * WM_LANES);
}

/* If the unit can take one, the warps take the smaller. */

WM_INLINE bool wm_warps_transpose_a(const wm_gemm_t *gemm) {
  return (gemm->transpose_a && (!WM_HAS_TRANSPOSES || (gemm->transpose_b && gemm->m <= gemm->n))) ||
         wm_copy_of_a_pays(gemm);
}

WM_INLINE bool wm_warps_transpose_b(const wm_gemm_t *gemm) {
  return gemm->transpose_b && (!WM_HAS_TRANSPOSES || (gemm->transpose_a && gemm->m > gemm->n));
}

WM_INLINE uint32_t wm_matrices(const wm_gemm_t *gemm, bool is_broadcast) {
  return is_broadcast ? 1 : wm_max(gemm->batch, 1);
}

WM_INLINE size_t wm_a_copy_elements(const wm_gemm_t *gemm) {
  return wm_warps_transpose_a(gemm) ? (size_t)wm_matrices(gemm, gemm->broadcast_a) * gemm->m * gemm->k : 0;
}

WM_INLINE size_t wm_b_copy_elements(const wm_gemm_t *gemm) {
  return wm_warps_transpose_b(gemm) ? (size_t)wm_matrices(gemm, gemm->broadcast_b) * gemm->n * gemm->k : 0;
}

/* From `count` matrices of `rows` x `columns`, with these strides between rows and matrices, to dense ones. */
WM_INLINE void wm_transpose(const elem_t *from, elem_t *to, uint32_t count, uint32_t rows, uint32_t columns,
                            uint32_t stride, uint32_t next) {
  const int32_t strides[WM_MAX_RANK] = {(int32_t)next, 1, (int32_t)stride};
  const wm_tensor_t x = {from, WM_ELEMENT, 0, strides, 0, 0, 0}, out = {to, WM_ELEMENT, 0, NULL, 0, 0, 0};
  const wm_copy_t copy = {{count, columns, rows}, x, out};
  if (!wm_copy(&copy)) __builtin_trap(); /* no matrix in memory is too large for it */
}

/* Makes the copies on the whole machine, and gives the same product of those, with what is left of `scratch`. */
WM_INLINE wm_gemm_t wm_with_copies(const wm_gemm_t *gemm) {
  const wm_product_t p = wm_product_of(gemm);
  wm_gemm_t copied = *gemm;
  if (wm_warps_transpose_a(gemm)) {
    wm_transpose(gemm->a, copied.scratch, wm_matrices(gemm, gemm->broadcast_a), gemm->k, gemm->m, p.a_stride, p.a_next);
    copied.a = copied.scratch;
    copied.a_stride = copied.a_batch_stride = 0;
    copied.transpose_a = false;
    copied.scratch += wm_a_copy_elements(gemm);
  }
  if (wm_warps_transpose_b(gemm)) {
    wm_transpose(gemm->b, copied.scratch, wm_matrices(gemm, gemm->broadcast_b), gemm->n, gemm->k, p.b_stride, p.b_next);
    copied.b = copied.scratch;
    copied.b_stride = copied.b_batch_stride = 0;
    copied.transpose_b = false;
    copied.scratch += wm_b_copy_elements(gemm);
  }
  return copied;
}

#endif
