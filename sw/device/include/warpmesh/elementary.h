/* Exponentials, logarithms and the error function, in few instructions and without a branch, so that the lanes of a
 * warp stay together. NaN gives NaN, and an infinity gives the function's limit.
 *
 * Each wm_NAME_to(x, precision) keeps within the relative error of that precision, which should be a constant. Plain
 * wm_NAME(x) is precise enough for the element type. */
#ifndef WARPMESH_ELEMENTARY_H
#define WARPMESH_ELEMENTARY_H

#include <include/gemmini_params.h>
#include <stdint.h>
#include <warpmesh/float16.h>

/* Without optimisation, each inlined copy would have a stack of its own. */
#ifdef __OPTIMIZE__
#define WM_MATH static inline __attribute__((always_inline))
#else
#define WM_MATH static inline
#endif

typedef enum {
  WM_FP16_PRECISION,  /* as the next, but a value below fp16's normal range may be off by 2.5e-8 */
  WM_HALF_PRECISION,  /* 2e-4, which leaves a 16-bit result within one unit in its last place */
  WM_SINGLE_PRECISION /* 1e-6 */
} wm_precision_t;

#ifdef ELEM_T_IS_LOWPREC_FLOAT
#define WM_ELEMENT_PRECISION (ELEM_T_EXP_BITS == 5 ? WM_FP16_PRECISION : WM_HALF_PRECISION)
#else
#define WM_ELEMENT_PRECISION WM_SINGLE_PRECISION
#endif

WM_MATH uint32_t wm_bits_of(float x) {
  wm_binary32_t both;
  both.value = x;
  return both.bits;
}

WM_MATH float wm_float_of(uint32_t bits) {
  const wm_binary32_t both = {bits};
  return both.value;
}

/* fmaxf and fminf in one instruction. GCC would call the C library. */
#ifdef WM_SCALAR
#define WM_EXTREMUM(name) /* scalar_math.h has them */
#elif defined(__riscv_flen) && !defined(__clang__)
#define WM_EXTREMUM(name)                                      \
  WM_MATH float wm_##name(float a, float b) {                  \
    __asm__(#name ".s %0, %1, %2" : "=f"(a) : "f"(a), "f"(b)); \
    return a;                                                  \
  }
#else
#define WM_EXTREMUM(name) \
  WM_MATH float wm_##name(float a, float b) { return __builtin_##name##f(a, b); }
#endif
WM_EXTREMUM(fmax)
WM_EXTREMUM(fmin)

/* NaN for NaN, and otherwise 0. Subtracting it brings back the NaN that a minimum or maximum has dropped. */
WM_MATH float wm_nan_of(float x) { return wm_float_of(wm_opaque(x == x) - 1); }

/* NaN gives `least`. */
WM_MATH float wm_clamp(float x, float least, float most) { return wm_fmin(wm_fmax(x, least), most); }

/* The polynomial in x with these coefficients, highest first. */
#define WM_POLYNOMIAL(x, ...)                                                                              \
  __extension__({                                                                                          \
    const float wm_terms_[] = {__VA_ARGS__}, wm_x_ = (x);                                                  \
    float wm_sum_ = wm_terms_[0];                                                                          \
    _Pragma("GCC unroll 16") for (unsigned wm_i_ = 1; wm_i_ < sizeof wm_terms_ / sizeof(float); wm_i_++) { \
      wm_sum_ = __builtin_fmaf(wm_sum_, wm_x_, wm_terms_[wm_i_]);                                          \
    }                                                                                                      \
    wm_sum_;                                                                                               \
  })

/* An exponential as 2^n (1 + excess). The low bits of `exponent` are n + 127, and its high bits shift away. */
typedef struct {
  uint32_t exponent;
  float excess;
} wm_exp_parts_t;

/* exp(a b), for a product below 170 in size, which is not rounded on the way. The polynomials here and below are
 * minimax fits. */
WM_MATH wm_exp_parts_t wm_exp_parts(float a, float b, wm_precision_t precision) {
  /* Adding 1.5 * 2^23 rounds to an integer, and leaves that in the low bits. */
  const float rounder = 0x1.8p23f + 127, in_octaves = b * 0x1.715476p0f;
  const float rounded = __builtin_fmaf(a, in_octaves, rounder), n = rounded - rounder;
  wm_exp_parts_t parts = {wm_bits_of(rounded), 0};
  if (precision != WM_SINGLE_PRECISION) {
    const float r = __builtin_fmaf(a, in_octaves, -n);
    parts.excess = r * WM_POLYNOMIAL(r, 0.05500893f, 0.24221095f, 0.6932829f);
  } else {
    /* ln 2 is in two parts, and n times the first is exact. */
    const float r = __builtin_fmaf(n, -0x1.7F7D1Cp-20f, __builtin_fmaf(a, b, n * -0x1.62E4p-1f));
    const float rest = WM_POLYNOMIAL(r, 0.0013882521f, 0.008366519f, 0.0416672f, 0.16666543f, 0.49999997f);
    parts.excess = __builtin_fmaf(rest, r * r, r);
  }
  return parts;
}

/* exp(a b), for a product from -88 to 88. Below -87.7 it is 0. */
WM_MATH float wm_exp_in_range(float a, float b, wm_precision_t precision) {
  const wm_exp_parts_t parts = wm_exp_parts(a, b, precision);
  const float power = wm_float_of(parts.exponent << 23);
  return __builtin_fmaf(parts.excess, power, power);
}

/* exp(x) - 1, for x from -88 to 88, in single precision. */
WM_MATH float wm_expm1_in_range(float x) {
  const wm_exp_parts_t parts = wm_exp_parts(x, 1, WM_SINGLE_PRECISION);
  const float power = wm_float_of(parts.exponent << 23);
  return __builtin_fmaf(parts.excess, power, power - 1);
}

WM_MATH float wm_exp_to(float x, wm_precision_t precision) {
  const wm_exp_parts_t parts = wm_exp_parts(wm_clamp(x, -105, 89), 1, precision);
  /* 2^n may be beyond the range, so it is applied in two halves. */
  const uint32_t both = parts.exponent + 127;
  const float first = wm_float_of(both >> 1 << 23), second = wm_float_of((both + 1) >> 1 << 23);
  return __builtin_fmaf(__builtin_fmaf(parts.excess, first, first), second, wm_nan_of(x));
}

WM_MATH float wm_exp(float x) { return wm_exp_to(x, WM_ELEMENT_PRECISION); }

/* erf(t) = 1 - exp(-t p(t)), for t from 0 to 4, where it rounds to 1. */
WM_MATH float wm_erf_to(float x, wm_precision_t precision) {
  const float t = wm_fmin(__builtin_fabsf(x), 4);
  const float p = precision != WM_SINGLE_PRECISION
                      ? WM_POLYNOMIAL(t, 0.0020767045f, -0.020653782f, 0.10323512f, 0.6365701f, 1.12838f)
                      : WM_POLYNOMIAL(t, 4.070786e-5f, -3.8100014e-4f, 0.0012517452f, 2.0571807e-4f, -0.019321717f,
                                      0.10281441f, 0.63661647f, 1.1283792f);
  return __builtin_copysignf(wm_expm1_in_range(-t * p), x) - wm_nan_of(x);
}

WM_MATH float wm_erf(float x) { return wm_erf_to(x, WM_ELEMENT_PRECISION); }

/* The rest are always in single precision. */

WM_MATH float wm_tanh(float x) {
  const float excess = wm_expm1_in_range(2 * wm_fmin(__builtin_fabsf(x), 10));
  return __builtin_copysignf(excess / (excess + 2), x) - wm_nan_of(x);
}

/* ln(1 + x), for x from -0.5 to 1. */
WM_MATH float wm_log1p_in_range(float x) {
  const float s = x / (2 + x);
  return s * WM_POLYNOMIAL(s * s, 0.2802446f, 0.27999142f, 0.400217f, 0.6666641f, 2);
}

/* A negative x gives NaN, and 0 gives minus infinity. */
WM_MATH float wm_log(float x) {
  /* x = 2^n m, with m from 0.75 to 1.5. A subnormal is made normal first. */
  const uint32_t lift = wm_opaque(x < 0x1p-126f) << 28, bits = wm_bits_of(x * wm_float_of(wm_bits_of(1) + lift));
  const int32_t n = (int32_t)(bits - wm_bits_of(0.75f)) >> 23;
  const float m = wm_float_of(bits - ((uint32_t)n << 23));
  const float finite = __builtin_fmaf((float)(n - (int32_t)(lift >> 23)), 0x1.62E43p-1f, wm_log1p_in_range(m - 1));
  const uint32_t at_infinity = -wm_opaque(x == __builtin_inff()) & wm_bits_of(__builtin_inff());
  const uint32_t at_zero = -wm_opaque(x == 0) & wm_bits_of(-__builtin_inff());
  return finite + wm_float_of(at_infinity | at_zero | (wm_opaque(x >= 0) - 1));
}

#endif
