/* The mathematical functions for which the C library's have a greater error than OpenCL allows. The linker sends the
 * calls of a function NAME to __wrap_NAME, and those of __real_NAME to the library. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The rounding errors below are recovered exactly, which takes each operation as it is written. */
#pragma STDC FP_CONTRACT OFF

#define fabsf __builtin_fabsf
#define fmaf __builtin_fmaf
#define copysignf __builtin_copysignf

/* A value with twice a float's precision: the sum of the two, of which `low` is far the smaller. */
struct wide {
  float high, low;
};

static const struct wide LN2 = {0x1.62e430p-1f, -0x1.05c610p-29f};

static uint32_t to_bits(float x) { return __builtin_bit_cast(uint32_t, x); }
static float from_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

/* Exact, if `large` is zero or has the greater exponent. */
static struct wide add(float large, float small) {
  float sum = large + small;
  return (struct wide){sum, small - (sum - large)};
}

static struct wide multiply(struct wide a, struct wide b) {
  float product = a.high * b.high;
  return (struct wide){product, fmaf(a.high, b.low, fmaf(a.low, b.high, fmaf(a.high, b.high, -product)))};
}

static struct wide divide(float a, struct wide b) {
  float quotient = a / b.high;
  return (struct wide){quotient, fmaf(-quotient, b.low, fmaf(-quotient, b.high, a)) / b.high};
}

static struct wide widen(int n) { return add(n - n % 256, n % 256); }

/* Of a finite x above 0. With x = 2^e m and s = (m - 1) / (m + 1), it is e ln 2 + 2 (s + s^3 / 3 + s^5 / 5 + ...). */
static struct wide logarithm(float x) {
  bool is_subnormal = x < 0x1p-126f;
  uint32_t bits = to_bits(is_subnormal ? x * 0x1p23f : x);
  int32_t e = (int32_t)(bits - to_bits((float)M_SQRT1_2)) >> 23;
  float m = from_bits(bits - ((uint32_t)e << 23));

  struct wide s = divide(m - 1, add(1, m));
  float square = s.high * s.high, series = 1.0f / 13;
  for (int n = 11; n >= 3; n -= 2) series = fmaf(series, square, 1.0f / n);
  struct wide of_m = add(2 * s.high, 2 * fmaf(s.high * square, series, fmaf(s.low, square, s.low)));
  struct wide of_e = multiply((struct wide){e - 23 * is_subnormal}, LN2), sum = add(of_e.high, of_m.high);
  return (struct wide){sum.high, sum.low + (of_e.low + of_m.low)};
}

/* e^x times a factor that is not far from 1. With x = n ln 2 + r, that is 2^n (1 + r + r^2 / 2 + ...). */
static float exponential(struct wide x, float factor) {
  if (fabsf(x.high) > 128) return x.high > 0 ? INFINITY : 0;
  float n = __builtin_rintf(x.high * (float)M_LOG2E);
  struct wide r = add(fmaf(-n, LN2.high, x.high), fmaf(-n, LN2.low, x.low)), start = add(1, r.high);
  float series = 1.0f / 40320;
  for (int k = 7, factorial = 5040; k >= 2; factorial /= k--) series = fmaf(series, r.high, 1.0f / factorial);
  float near_1 = start.high + fmaf(r.high * r.high, series, fmaf(r.low, start.high, start.low));
  /* 2^n may be no float, but its halves are. */
  int half = (int)n / 2;
  return near_1 * factor * from_bits((127 + half) << 23) * from_bits((127 + (int)n - half) << 23);
}

/* |x|^y, for a y that is neither 0 nor NaN. */
static float power(float x, struct wide y) {
  x = fabsf(x);
  if (x == 1 || x != x) return x;
  if (x == 0 || x == INFINITY) return (x == 0) == (y.high < 0) ? INFINITY : 0;
  return exponential(multiply(y, logarithm(x)), 1);
}

float __wrap_powf(float x, float y) {
  if (y == 0 || x == 1) return 1;
  bool is_whole = __builtin_truncf(y) == y, is_odd = is_whole && fabsf(y) < 0x1p24f && (int)y & 1;
  if (y != y || (x < 0 && x > -INFINITY && !is_whole)) return NAN;
  return copysignf(power(x, (struct wide){y}), is_odd ? x : 1);
}

float __pownf(float x, int n) { return n == 0 ? 1 : copysignf(power(x, widen(n)), n & 1 ? x : 1); }

float __rootnf(float x, int n) {
  return n == 0 || (x < 0 && !(n & 1)) ? NAN : copysignf(power(x, divide(1, widen(n))), n & 1 ? x : 1);
}

float __wrap_cbrtf(float x) { return __rootnf(x, 3); }

float __real_erfcf(float), __real_lgammaf_r(float, int *);

/* The library rounds x^2. This is Laplace's continued fraction, which has converged by its 20th term. */
float __wrap_erfcf(float x) {
  if (!(x >= 2)) return __real_erfcf(x);
  float fraction = x;
  for (int term = 20; term > 0; term--) fraction = x + 0.5f * term / fraction;
  return exponential(multiply((struct wide){-x}, (struct wide){x}), (float)(M_2_SQRTPI / 2) / fraction);
}

/* The library overflows just below 0, and gives the poles a sign. */
float __wrap_lgammaf_r(float x, int *sign) {
  if (x <= 0 && __builtin_truncf(x) == x) return *sign = 0, INFINITY;
  if (x < 0 && x > -0x1p-24f) return *sign = -1, -logf(-x);
  return __real_lgammaf_r(x, sign);
}

/* The library takes the exponential of lgamma, which in float loses more than OpenCL allows. */
float __tgammaf(float x) { return (float)tgamma(x); }
