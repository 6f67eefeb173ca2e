
typedef uint32_t acc_t_bits;
typedef uint32_t scale_acc_t_bits;
#define ACC_SCALE_IDENTITY 1.0

/* The nearest integer, ties to even, in the type of x. */
#define ROUND_NEAR_EVEN(x) ((__typeof__((x) + 0))__builtin_rint(x))

#ifdef ELEM_T_IS_FLOAT

#define ACC_T_EXP_BITS 8
#define ACC_T_SIG_BITS 24
typedef float acc_t;
typedef double full_t;

#define WM_SCALE_SUM(x, scale) ((acc_t)(x) * (acc_t)(scale))
#define WM_SCALE_ELEMENT(x, scale) wm_narrow(wm_widen(x) * wm_widen(scale))
#define ROUNDING_RIGHT_SHIFT(x, shift) ((x) / (acc_t)((uint32_t)1 << (shift)))

#else

typedef int32_t acc_t;
typedef int64_t full_t;

/* x times scale in binary32, rounded to the nearest integer, ties to even, and saturated to an element. */
static inline elem_t wm_scale_integer(acc_t x, float scale) {
  const float product = (float)x * scale;
  if (product >= INT8_MAX) return INT8_MAX;
  if (product <= INT8_MIN) return INT8_MIN;
  return (elem_t)__builtin_lrintf(product);
}

/* x divided by two to the power shift, rounded to nearest, ties to even. A negative shift multiplies. */
static inline full_t wm_shift_integer(full_t x, int shift) {
  if (shift <= 0) return (full_t)((uint64_t)x << -shift);
  return (x + ((full_t)1 << (shift - 1)) - 1 + (x >> shift & 1)) >> shift;
}

#define WM_SCALE_SUM(x, scale) ((acc_t)wm_scale_integer(x, scale))
#define WM_SCALE_ELEMENT(x, scale) wm_scale_integer(x, scale)
#define ROUNDING_RIGHT_SHIFT(x, shift) ((__typeof__((x) + 0))wm_shift_integer(x, shift))

#endif

/* What the unit does to a sum that it stores, to an element that it loads, and to a sum that it loads. */
#ifdef HAS_ACC_SCALE
#define ACC_SCALE(x, scale) WM_SCALE_SUM(x, scale)
#elif defined(ELEM_T_IS_FLOAT)
#define ACC_SCALE(x, scale) ((void)(scale), (x))
#else
#define ACC_SCALE(x, scale) ((void)(scale), (acc_t)wm_narrow(x))
#endif
#ifdef HAS_MVIN_SCALE
#define MVIN_SCALE(x, scale) WM_SCALE_ELEMENT(x, scale)
#else
#define MVIN_SCALE(x, scale) ((void)(scale), (x))
#endif
#ifdef HAS_MVIN_ACC_SCALE
#define MVIN_SCALE_ACC(x, scale) WM_SCALE_SUM(x, scale)
#else
#define MVIN_SCALE_ACC(x, scale) ((void)(scale), (x))
#endif

/* Align a variable to this many rows of the scratchpad, or of the accumulator. */
#define row_align(rows) __attribute__((aligned((rows) * DIM * sizeof(elem_t))))
#define row_align_acc(rows) __attribute__((aligned((rows) * DIM * sizeof(acc_t))))
