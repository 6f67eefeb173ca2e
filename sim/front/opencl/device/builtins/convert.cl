/* convert_TYPE, with and without saturation, in every rounding mode. */

/* Calls F(suffix, the function that rounds so, ...). */
#define ROUNDINGS(F, ...)                                                        \
  F(, trunc, __VA_ARGS__) F(_rte, rint, __VA_ARGS__) F(_rtz, trunc, __VA_ARGS__) \
  F(_rtp, ceil, __VA_ARGS__) F(_rtn, floor, __VA_ARGS__)

#define CONVERT_VECTOR(N, To, suffix, From) \
  BUILTIN To##N convert_##To##N##suffix(From##N x) ELEMENTS(N, To, convert_##To##suffix(x[i]))
#define CONVERT(To, suffix, From, value) \
  BUILTIN To convert_##To##suffix(From x) { return value; } VECTORS(CONVERT_VECTOR, To, suffix, From)

/* The least float that is too great for T. */
#define BEYOND(T) (2.0f * (GREATEST(T) / 2 + 1))

#define CLAMPED(To) (x > 0 ? (To)min((ulong)x, (ulong)GREATEST(To)) : (To)max((long)x, (long)LEAST(To)))
#define BETWEEN_INTEGERS(suffix, round, To, From) \
  CONVERT(To, suffix, From, x) CONVERT(To, _sat##suffix, From, CLAMPED(To))

#define FROM_FLOAT(suffix, round, To)                                                                          \
  CONVERT(To, suffix, float, round(x))                                                                         \
  CONVERT(To, _sat##suffix, float, ({                                                                          \
    float whole = round(x);                                                                                    \
    isnan(x) ? (To)0 : whole >= BEYOND(To) ? GREATEST(To) : whole <= (float)LEAST(To) ? LEAST(To) : (To)whole; \
  }))

#define TO_INTEGER(To, S, U)                                                     \
  ROUNDINGS(BETWEEN_INTEGERS, To, char) ROUNDINGS(BETWEEN_INTEGERS, To, uchar)   \
  ROUNDINGS(BETWEEN_INTEGERS, To, short) ROUNDINGS(BETWEEN_INTEGERS, To, ushort) \
  ROUNDINGS(BETWEEN_INTEGERS, To, int) ROUNDINGS(BETWEEN_INTEGERS, To, uint)     \
  ROUNDINGS(BETWEEN_INTEGERS, To, long) ROUNDINGS(BETWEEN_INTEGERS, To, ulong)   \
  ROUNDINGS(FROM_FLOAT, To)
INTEGER_TYPES(TO_INTEGER)

/* The neighbour of a float that is not zero: above it if `direction` is 1, and below it if that is -1. */
static float neighbour(float x, int direction) { return as_float(as_int(x) + (x > 0 ? direction : -direction)); }

#define TO_FLOAT(From, S, U)                                                                               \
  CONVERT(float, , From, x)                                                                                \
  CONVERT(float, _rte, From, x)                                                                            \
  CONVERT(float, _rtp, From, (float)x < BEYOND(From) && (From)(float)x < x ? neighbour(x, 1) : (float)x)   \
  CONVERT(float, _rtn, From, (float)x >= BEYOND(From) || (From)(float)x > x ? neighbour(x, -1) : (float)x) \
  CONVERT(float, _rtz, From, x > 0 ? convert_float_rtn(x) : convert_float_rtp(x))
INTEGER_TYPES(TO_FLOAT)

#define UNCHANGED(suffix, round, T) CONVERT(T, suffix, T, x)
ROUNDINGS(UNCHANGED, float)
