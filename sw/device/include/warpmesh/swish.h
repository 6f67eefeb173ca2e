/* The swish activation, without a branch, so that the lanes of a warp stay together. */
#ifndef WARPMESH_SWISH_H
#define WARPMESH_SWISH_H

#include <include/gemmini_params.h>
#include <stdint.h>

/* x / (1 + exp(-x)), to 3 units in the last place of the element type, down to subnormal results.
 * NaN gives NaN, infinity gives infinity, and minus infinity gives -0. */
static inline __attribute__((always_inline)) float wm_swish(float x) {
  union {
    float value;
    uint32_t bits;
  } rounded, scale, power;

  /* Below -110 the result rounds to -0, and above 30 the divisor rounds to 1. */
  const float dividend = __builtin_fmaxf(x, -110.0f), t = -__builtin_fminf(dividend, 30.0f);

  /* exp(t) = 2^n exp(r), where n is t / ln 2 rounded by adding 1.5 * 2^23, which leaves it in the low bits. */
  rounded.value = __builtin_fmaf(t, 0x1.715476p0f, 0x1.8p23f);
  const float n = rounded.value - 0x1.8p23f;
  float r = __builtin_fmaf(n, -0x1.62E430p-1f, t);

  /* Taylor's series for |r| <= ln 2 / 2, as far as the element type can tell. */
#ifdef ELEM_T_IS_LOWPREC_FLOAT
  float series = 1.0f / 24;
#else
  r = __builtin_fmaf(n, 0x1.05C610p-29f, r); /* the rest of ln 2 */
  float series = __builtin_fmaf(1.0f / 5040, r, 1.0f / 720);
  series = __builtin_fmaf(series, r, 1.0f / 120);
  series = __builtin_fmaf(series, r, 1.0f / 24);
#endif
  series = __builtin_fmaf(series, r, 1.0f / 6);
  series = __builtin_fmaf(series, r, 0.5f);
  series = __builtin_fmaf(series, r, 1.0f);
  series = __builtin_fmaf(series, r, 1.0f);

  /* exp(t) overflows well before the result underflows, so there both sides of the division shrink by 2^64. */
  scale.bits = (127u << 23) - wm_opaque(t > 64.0f) * (64u << 23);
  power.bits = scale.bits + (rounded.bits << 23);
  scale.bits |= wm_opaque(x == x) - 1; /* brings back the NaN that fmaxf dropped */
  return dividend * scale.value / __builtin_fmaf(series, power.value, scale.value);
}

#endif
