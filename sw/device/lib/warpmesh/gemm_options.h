/* What a wm_gemm_t asks for: whether that is valid, and how much of it the unit can do. */
#ifndef WARPMESH_GEMM_OPTIONS_H
#define WARPMESH_GEMM_OPTIONS_H

#include <warpmesh/arguments/gemm.h>
#include <warpmesh/commands.h>

#include "inline.h"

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

WM_INLINE uint8_t wm_gemm_has_range(const wm_gemm_t *gemm) { return gemm->offset | gemm->least | gemm->most; }

/* Whether it is a valid product of dense matrices, with no more than a bias and ReLU. */
WM_INLINE bool wm_gemm_is_plain(const wm_gemm_t *gemm) {
  return !(gemm->a_stride | gemm->b_stride | gemm->c_stride | gemm->batch | (uintptr_t)gemm->residual |
           (uintptr_t)gemm->scales | wm_float_bits(gemm->scale) | (uintptr_t)gemm->quantized |
           wm_gemm_has_range(gemm) | (uint32_t)gemm->activation / (WM_RELU + 1) | wm_gemm_lacks(gemm) |
           (uint32_t)!gemm->c | (uint32_t)(gemm->transpose_a + gemm->transpose_b > WM_HAS_TRANSPOSES));
}

WM_INLINE bool wm_gemm_is_scaled(const wm_gemm_t *gemm) { return gemm->scales || gemm->scale != 0; }

WM_INLINE bool wm_gemm_is_valid(const wm_gemm_t *gemm) {
  if (wm_gemm_lacks(gemm) || (gemm->scales && gemm->scale != 0)) return false;
  if (gemm->c_stride && gemm->c_stride < gemm->n) return false;
  if (gemm->batch > 1 && gemm->c_batch_stride && gemm->c_batch_stride < gemm->n) return false;
  if (!gemm->quantized && wm_gemm_has_range(gemm)) return false;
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
  if (gemm->quantized && wm_gemm_has_range(gemm)) return false;
  return gemm->scale == 0 || (WM_SCALES_STORES && gemm->scale > 0);
}

WM_INLINE bool wm_unit_transposes(const wm_gemm_t *gemm) {
  return gemm->transpose_a + gemm->transpose_b <= WM_HAS_TRANSPOSES;
}

#endif
