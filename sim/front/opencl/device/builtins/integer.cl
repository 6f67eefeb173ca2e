/* Integer functions. */

#define SATURATED(T, operation, limit) ({ T exact; __builtin_##operation##_overflow(x, y, &exact) ? (limit) : exact; })

#define INTEGER_FUNCTIONS(T, S, U)                                                       \
  UNARY(U, abs, T, x > 0 ? (U)x : -(U)x)                                                 \
  BINARY(U, abs_diff, T, T, x > y ? (U)x - (U)y : (U)y - (U)x)                           \
  BINARY(T, add_sat, T, T, SATURATED(T, add, y > 0 ? GREATEST(T) : LEAST(T)))            \
  BINARY(T, sub_sat, T, T, SATURATED(T, sub, y > 0 ? LEAST(T) : GREATEST(T)))            \
  BINARY(T, hadd, T, T, (x >> 1) + (y >> 1) + (x & y & 1))                               \
  BINARY(T, rhadd, T, T, (x >> 1) + (y >> 1) + ((x | y) & 1))                            \
  BINARY(T, rotate, T, T, (U)x << (y & (BITS(T) - 1)) | (U)x >> (-(U)y & (BITS(T) - 1))) \
  UNARY(T, clz, T, __builtin_clzg((U)x, BITS(T)))                                        \
  UNARY(T, popcount, T, __builtin_popcountg((U)x))                                       \
  TERNARY(T, mad_hi, (U)mul_hi(x, y) + (U)z)
INTEGER_TYPES(INTEGER_FUNCTIONS)

/* W holds any product of two values of T, plus a third. */
#define PRODUCTS(T, W)                                                          \
  BINARY(T, mul_hi, T, T, (W)x * y >> BITS(T))                                  \
  TERNARY(T, mad_sat, ({                                                        \
    W exact = (W)x * y + z;                                                     \
    exact > GREATEST(T) ? GREATEST(T) : exact < LEAST(T) ? LEAST(T) : (T)exact; \
  }))

#define WIDENING(T, U, W) PRODUCTS(T, W) BINARY(W, upsample, T, U, (W)x << BITS(T) | y)
WIDENING(char, uchar, short)
WIDENING(uchar, uchar, ushort)
WIDENING(short, ushort, int)
WIDENING(ushort, ushort, uint)
WIDENING(int, uint, long)
WIDENING(uint, uint, ulong)
PRODUCTS(long, _BitInt(128))
PRODUCTS(ulong, unsigned _BitInt(128))

#define FAST_PRODUCTS(T) BINARY(T, mul24, T, T, (uint)x * (uint)y) TERNARY(T, mad24, (uint)x * (uint)y + (uint)z)
FAST_PRODUCTS(int)
FAST_PRODUCTS(uint)
