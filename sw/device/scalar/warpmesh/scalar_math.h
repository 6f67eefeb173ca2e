/* The cluster's arithmetic in plain C, with the same results on any processor that has IEEE 754 floats or emulates them.
 * Only the sign and the payload of a NaN may differ. */
#ifndef WARPMESH_SCALAR_MATH_H
#define WARPMESH_SCALAR_MATH_H

#if defined(__FAST_MATH__) || (__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16) || __FINITE_MATH_ONLY__
#error "the library needs floats that are rounded as IEEE 754 says: drop -ffast-math, and on x86 use SSE"
#endif
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the unit and the weights are little-endian"
#endif

/* The library says where a product is fused with a sum. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined(__FP_FAST_FMAF) || defined(__FP_FAST_FMA)
#pragma GCC optimize("fp-contract=off")
#endif

#include <stdbool.h>
#include <stdint.h>

#if !defined(__FP_FAST_FMAF) && !defined(__ARM_FEATURE_FMA) && !defined(__FMA__) && !defined(__riscv_flen)
/* a b + c, rounded once. The `fmaf` of newlib and picolibc rounds twice. */
static __attribute__((noinline, unused)) float wm_fused(float a, float b, float c) {
  const double product = (double)a * b; /* which is exact */
  union {
    double value;
    uint64_t bits;
  } sum = {product + c};
  /* The first rounding matters only if it lands half way between two floats. The sum then steps towards the truth. */
  if (!(sum.bits & 0xFFFFFFF)) {
    const double added = sum.value - product, lost = (product - (sum.value - added)) + (c - added);
    if (lost < 0 || lost > 0) sum.bits += (lost < 0) == (sum.value < 0) ? 1 : -1;
  }
  return (float)sum.value;
}
#define __builtin_fmaf wm_fused
#endif

static inline int32_t wm_signed_bits(float x) {
  int32_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

static inline bool wm_is_nan(float x) { return (wm_signed_bits(x) & INT32_MAX) > 0x7F800000; }

/* An integer with the order of the floats, in which -0 is below 0. */
static inline int32_t wm_rank(float x) { return wm_signed_bits(x) ^ (wm_signed_bits(x) >> 31 & INT32_MAX); }

static inline float wm_fmax(float a, float b) {
  return wm_is_nan(b) || (!wm_is_nan(a) && wm_rank(a) > wm_rank(b)) ? a : b;
}

static inline float wm_fmin(float a, float b) {
  return wm_is_nan(b) || (!wm_is_nan(a) && wm_rank(a) < wm_rank(b)) ? a : b;
}

static inline float wm_sqrt(float x) { return __builtin_sqrtf(x); }

/* Saturates. NaN gives the greatest value. */
static inline int32_t wm_nearest_integer(float x) {
  return x < -0x1p31f ? INT32_MIN : x < 0x1p31f ? (int32_t)__builtin_rintf(x) : INT32_MAX;
}

/* Gives the integer nearest to (float)sum * scale, which will be clamped to a byte, far sooner than emulated
 * floats would. Below 512, their two roundings move the product by less than the last of the 12 bits that this keeps
 * after the point. So it returns false if the product is as near as that to a tie, or if it or the scale is unusual. */
static inline bool wm_scale_in_integers(int32_t sum, float scale, int32_t *scaled) {
  enum { FRACTION_BITS = 12, ONE = 1 << FRACTION_BITS };
  const uint32_t bits = (uint32_t)wm_signed_bits(scale), shift = 127 + 23 - FRACTION_BITS - (bits >> 23);
  if (shift > 63) return false;
  const int64_t product = (int64_t)sum * (int32_t)((bits & 0x7FFFFF) | 0x800000) >> shift;
  if (product != (int32_t)product) return false;
  const int32_t raised = (int32_t)((uint32_t)product % ONE) + ONE / 2;
  *scaled = ((int32_t)product >> FRACTION_BITS) + raised / ONE;
  return raised != ONE && raised != ONE - 1;
}

/* For strips.h. */
#define WM_LOAD_HALVES(widen, in_c) WM_EACH(i, count) x[i] = in_c((const uint16_t *)at[i])
#define WM_LOAD_INTEGERS(type)                       \
  WM_EACH(i, count) whole[i] = *(const type *)at[i]; \
  WM_EACH(i, count) x[i] = (float)whole[i]

#endif
