/* Relational functions, and shuffles of a vector's elements. An operator already gives 1 for a true scalar and -1 for a
 * true element, as these functions must. */

#define TEST1(N, f, value) BUILTIN int##N f(float##N x) { return value; }
#define TEST2(N, f, value) BUILTIN int##N f(float##N x, float##N y) { return value; }
WIDTHS(TEST2, isequal, x == y)
WIDTHS(TEST2, isnotequal, x != y)
WIDTHS(TEST2, isgreater, x > y)
WIDTHS(TEST2, isgreaterequal, x >= y)
WIDTHS(TEST2, isless, x < y)
WIDTHS(TEST2, islessequal, x <= y)
WIDTHS(TEST2, islessgreater, x < y || x > y)
WIDTHS(TEST2, isordered, x == x && y == y)
WIDTHS(TEST2, isunordered, x != x || y != y)
WIDTHS(TEST1, isfinite, fabs(x) < INFINITY)
WIDTHS(TEST1, isinf, fabs(x) == INFINITY)
WIDTHS(TEST1, isnan, x != x)
WIDTHS(TEST1, isnormal, fabs(x) >= FLT_MIN && isfinite(x))

#define SIGN_BIT(N, f) TEST1(N, f, as_int##N(x) < 0)
WIDTHS(SIGN_BIT, signbit)

#define REDUCE_SIGNS(N, T)                                       \
  BUILTIN int any(T##N x) { return __builtin_reduce_or(x) < 0; } \
  BUILTIN int all(T##N x) { return __builtin_reduce_and(x) < 0; }
#define SIGNS(T, S, U) \
  BUILTIN int any(T x) { return x < 0; } BUILTIN int all(T x) { return x < 0; } VECTORS(REDUCE_SIGNS, T)
SIGNED_TYPES(SIGNS)

#define SELECTS(N, T, S, U)                                                          \
  BUILTIN T##N select(T##N x, T##N y, S##N z) { return z ? y : x; }                  \
  BUILTIN T##N select(T##N x, T##N y, U##N z) { return select(x, y, as_##S##N(z)); } \
  BUILTIN T##N bitselect(T##N x, T##N y, T##N z) {                                   \
    U##N mask = as_##U##N(z);                                                        \
    return as_##T##N((U##N)((as_##U##N(x) & ~mask) | (as_##U##N(y) & mask)));        \
  }

/* From M elements to N. */
#define SHUFFLE(N, M, T, U)                                              \
  BUILTIN T##N shuffle(T##M x, U##N from) ELEMENTS(N, T, x[from[i] % M]) \
  BUILTIN T##N shuffle2(T##M x, T##M y, U##N from) ELEMENTS(N, T, (from[i] & M ? y : x)[from[i] % M])
#define SHUFFLE_FROM(M, T, U) SHUFFLE(2, M, T, U) SHUFFLE(4, M, T, U) SHUFFLE(8, M, T, U) SHUFFLE(16, M, T, U)

#define CHOICES(T, S, U) \
  WIDTHS(SELECTS, T, S, U) SHUFFLE_FROM(2, T, U) SHUFFLE_FROM(4, T, U) SHUFFLE_FROM(8, T, U) SHUFFLE_FROM(16, T, U)
ALL_TYPES(CHOICES)
