/* Mathematical functions. What is not an instruction is the C library's or math.c's, or is made from those. */
#include "libm.h"

#define FLOAT1(f, value) UNARY(float, f, float, value)
#define FLOAT2(f, value) BINARY(float, f, float, float, value)

#define LIBRARY1(name) float name##f(float); FLOAT1(name, name##f(x))
#define LIBRARY2(name) float name##f(float, float); FLOAT2(name, name##f(x, y))
__LIBM_UNARY(LIBRARY1)
__LIBM_BINARY(LIBRARY2)
float frexpf(float, int *), remquof(float, float, int *), scalbnf(float, int);
float lgammaf_r(float, int *), __tgammaf(float), __pownf(float, int), __rootnf(float, int);

#define INLINE1(name) FLOAT1(name, __builtin_##name##f(x))
#define INLINE2(name) FLOAT2(name, __builtin_##name##f(x, y))
INLINE1(ceil) INLINE1(fabs) INLINE1(floor) INLINE1(rint) INLINE1(round) INLINE1(sqrt) INLINE1(trunc)
INLINE2(copysign) INLINE2(fmax) INLINE2(fmin)
VECTORS(MAP_FIRST, float, fmax, float)
VECTORS(MAP_FIRST, float, fmin, float)
TERNARY(float, fma, __builtin_fmaf(x, y, z))
TERNARY(float, mad, fma(x, y, z))

FLOAT1(rsqrt, 1 / sqrt(x))
FLOAT1(exp10, pow(10.0f, x))
FLOAT1(tgamma, __tgammaf(x))
FLOAT1(lgamma, ({ int sign; lgammaf_r(x, &sign); }))
FLOAT2(fdim, x <= y ? 0.0f : x - y)
FLOAT2(maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
FLOAT2(minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
FLOAT2(powr, !(x >= 0) || isnan(y) || (x == 1 ? isinf(y) : y == 0 && (x == 0 || isinf(x))) ? NAN : pow(fabs(x), y))
UNARY(float, nan, uint, as_float(0x7FC00000 | x))
UNARY(int, ilogb, float, x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : (int)logb(x))
BINARY(float, ldexp, float, int, scalbnf(x, y))
VECTORS(MAP_FIRST, float, ldexp, int)
BINARY(float, pown, float, int, __pownf(x, y))
BINARY(float, rootn, float, int, __rootnf(x, y))

/* sin(pi x) for |x| up to 1/2. The periods are removed exactly before pi comes in. */
static float near_sinpi(float x) {
  return fabs(x) <= 0.25f ? sin(M_PI_F * x) : copysign(cos(M_PI_F * (0.5f - fabs(x))), x);
}
static float near_cospi(float x) { return fabs(x) <= 0.25f ? cos(M_PI_F * x) : sin(M_PI_F * (0.5f - fabs(x))); }
static float by_parity(float whole) { return 2 * trunc(whole / 2) == whole ? 1 : -1; }
FLOAT1(sinpi, x - rint(x) == 0 ? copysign(0.0f, x) : by_parity(rint(x)) * near_sinpi(x - rint(x)))
FLOAT1(cospi, by_parity(rint(x)) * near_cospi(x - rint(x)) + 0.0f)
FLOAT1(tanpi, sinpi(x) / cospi(x))
FLOAT1(acospi, acos(x) / M_PI_F)
FLOAT1(asinpi, asin(x) / M_PI_F)
FLOAT1(atanpi, atan(x) / M_PI_F)
FLOAT2(atan2pi, atan2(x, y) / M_PI_F)

#define SAME1(prefix, f) FLOAT1(prefix##f, f(x))
#define RELAXED(prefix)                                                                                \
  SAME1(prefix, cos) SAME1(prefix, exp) SAME1(prefix, exp2) SAME1(prefix, exp10) SAME1(prefix, log)    \
  SAME1(prefix, log2) SAME1(prefix, log10) SAME1(prefix, rsqrt) SAME1(prefix, sin) SAME1(prefix, sqrt) \
  SAME1(prefix, tan) FLOAT1(prefix##recip, 1 / x) FLOAT2(prefix##divide, x / y) FLOAT2(prefix##powr, powr(x, y))
RELAXED(half_)
RELAXED(native_)

/* Functions of x with a second result, of type T. `value` sets `second`. */
#define SECOND_VECTOR(N, space, f, T)             \
  BUILTIN float##N f(float##N x, space T##N *out) \
      ELEMENTS(N, float, f(x[i], (space T *)out + i))
#define SECOND_IN(space, f, T, value)      \
  BUILTIN float f(float x, space T *out) { \
    T second = 0;                          \
    float first = value;                   \
    *out = second;                         \
    return first;                          \
  }                                        \
  VECTORS(SECOND_VECTOR, space, f, T)
SPACES(SECOND_IN, fract, float,
       (second = floor(x), isnan(x) || x == 0 ? x : isinf(x) ? copysign(0.0f, x) : fmin(x - second, 0x1.fffffep-1f)))
SPACES(SECOND_IN, modf, float, (second = trunc(x), copysign(isinf(x) ? 0.0f : x - second, x)))
SPACES(SECOND_IN, sincos, float, (second = cos(x), sin(x)))
SPACES(SECOND_IN, frexp, int, frexpf(x, &second))
SPACES(SECOND_IN, lgamma_r, int, lgammaf_r(x, &second))

#define REMQUO_VECTOR(N, space)                                      \
  BUILTIN float##N remquo(float##N x, float##N y, space int##N *out) \
      ELEMENTS(N, float, remquo(x[i], y[i], (space int *)out + i))
#define REMQUO(space, unused)                              \
  BUILTIN float remquo(float x, float y, space int *out) { \
    int quotient = 0;                                      \
    float rest = remquof(x, y, &quotient);                 \
    *out = quotient;                                       \
    return rest;                                           \
  }                                                        \
  VECTORS(REMQUO_VECTOR, space)
SPACES(REMQUO, )
