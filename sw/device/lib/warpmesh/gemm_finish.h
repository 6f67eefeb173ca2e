/* What comes after the sums of a product, where the cores do it: the scale, the residual and the activation. */
#ifndef WARPMESH_GEMM_FINISH_H
#define WARPMESH_GEMM_FINISH_H

#include <warpmesh/activations.h>

#include "gemm_product.h"

typedef struct {
  elem_t *c;
  const elem_t *residual;
  const float *scales;
  float scale, residual_scale;
  wm_activation_t activation;
  int32_t offset, residual_offset;
  float least, most; /* before the offset is added */
} wm_finish_t;

WM_INLINE wm_finish_t wm_finish_of(const wm_gemm_t *gemm) {
  wm_finish_t finish;
  finish.c = WM_INTEGER_UNIT ? (elem_t *)gemm->quantized : (elem_t *)gemm->c;
  finish.residual = gemm->residual;
  finish.scales = gemm->scales;
  finish.scale = gemm->scale != 0 ? gemm->scale : 1;
  finish.residual_scale = gemm->residual_scale != 0 ? gemm->residual_scale : 1;
  finish.activation = gemm->activation;
  finish.offset = gemm->offset;
  finish.residual_offset = WM_INTEGER_UNIT ? gemm->residual_offset : 0;
  finish.least = (float)(wm_least_result(gemm) - gemm->offset);
  finish.most = (float)(wm_most_result(gemm) - gemm->offset);
  return finish;
}

/* Finishes `height` sums of one column, and stores them `stride` apart from element `at` of C on. Their loads and
 * arithmetic overlap, and share the branches. */
WM_INLINE void wm_finish_strip(const wm_finish_t *finish, float *x, int height, uint32_t column, uint32_t at,
                               uint32_t stride) {
  const float scale = finish->scales ? finish->scales[column] : finish->scale;
  WM_EACH(i, height) x[i] *= scale;
  if (finish->residual) {
    const elem_t *const residual = finish->residual + at;
    WM_EACH(i, height) {
      const float added = (float)(wm_load(residual + i * stride) - finish->residual_offset);
      x[i] = __builtin_fmaf(added, finish->residual_scale, x[i]);
    }
  }
  elem_t *const c = finish->c + at;
#ifdef ELEM_T_IS_FLOAT
  wm_activate_all(finish->activation, x, height);
  WM_EACH(i, height) wm_store(c + i * stride, x[i]);
#else
  WM_EACH(i, height) {
    /* The addition rounds to an integer, and leaves that in the low bits. */
    const float rounded = wm_fmin(wm_fmax(x[i], finish->least), finish->most) + 0x1.8p23f;
    c[i * stride] = (elem_t)(wm_float_bits(rounded) + (uint32_t)finish->offset);
  }
#endif
}

/* The same for one sum, as the unit stores it. */
WM_INLINE void wm_finish_one(const wm_finish_t *finish, wm_result_t sum, uint32_t column, uint32_t at) {
#if defined(WM_SCALAR) && !defined(ELEM_T_IS_FLOAT)
  int32_t scaled;
  if (!finish->residual && wm_scale_in_integers(sum, finish->scales ? finish->scales[column] : finish->scale, &scaled)) {
    const int32_t least = (int32_t)finish->least, most = (int32_t)finish->most;
    finish->c[at] = (elem_t)((scaled < least ? least : scaled > most ? most : scaled) + finish->offset);
    return;
  }
#endif
  float x = WM_INTEGER_UNIT ? (float)sum : (float)wm_widen((elem_t)sum);
  wm_finish_strip(finish, &x, 1, column, at, 0);
}

#endif
