/* Swish, and the logistic function behind it. elementary.h has the conventions. */
#ifndef WARPMESH_SWISH_H
#define WARPMESH_SWISH_H

#include <warpmesh/elementary.h>

/* dividend / (1 + exp(-u)), for u of at least -120, down to subnormal results. It is NaN if x is. */
WM_MATH float wm_logistic(float dividend, float u, float x, wm_precision_t precision) {
  const wm_exp_parts_t parts = wm_exp_parts(wm_fmin(u, 30), -1, precision);
  /* exp(-u) overflows well before the result underflows, so there both sides of the division shrink by 2^64. */
  const uint32_t shrink = wm_opaque(u < -64) << 29;
  const float power = wm_float_of((parts.exponent << 23) - shrink);
  const float scale = wm_float_of((wm_bits_of(1) - shrink) | wm_bits_of(wm_nan_of(x)));
  return dividend * scale / (__builtin_fmaf(parts.excess, power, power) + scale);
}

/* x / (1 + exp(-x)), to 3 units in the last place of a type of that precision. Minus infinity gives -0. */
WM_MATH float wm_swish_to(float x, wm_precision_t precision) {
  const float bounded = wm_fmax(x, -110);
  return wm_logistic(bounded, bounded, x, precision);
}

WM_MATH float wm_swish(float x) { return wm_swish_to(x, WM_ELEMENT_PRECISION); }

#endif
