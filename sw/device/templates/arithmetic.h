
#define ACC_SCALE_IDENTITY 1.0

/* The nearest integer, ties to even, in the type of x. */
#define ROUND_NEAR_EVEN(x) ((__typeof__((x) + 0))__builtin_rint(x))

/* A bias or store scale as a float, and a load scale as a scale_t. */
#ifndef ELEM_T_IS_LOWPREC_FLOAT
#define WM_FACTOR(x) ((float)(x))
#define WM_LOAD_SCALE(x) ((scale_t)(x))
#endif

#ifdef ELEM_T_IS_FLOAT

typedef double full_t;

/* A sum as it is scaled to be stored, and a bias as it is scaled to be loaded. */
#define ACC_SCALE(x, scale) ((acc_t)(x) * WM_FACTOR(scale))
#define MVIN_SCALE_ACC(x, scale) ACC_SCALE(x, scale)
#define ROUNDING_RIGHT_SHIFT(x, shift) ((x) / (acc_t)((uint32_t)1 << (shift)))

#else

typedef int64_t full_t;

/* x times scale in binary32, rounded to the nearest integer, ties to even, and saturated to an element. NaN gives 0. */
static inline elem_t wm_scale_element(float x, float scale) {
  const float product = x * scale;
  if (product != product) return 0;
  if (product >= INT8_MAX) return INT8_MAX;
  if (product <= INT8_MIN) return INT8_MIN;
  return (elem_t)__builtin_lrintf(product);
}

/* x divided by two to the power shift, rounded to nearest, ties to even. A negative shift multiplies. */
static inline full_t wm_shift_integer(full_t x, int shift) {
  if (shift <= 0) return (full_t)((uint64_t)x << -shift);
  return (x + ((full_t)1 << (shift - 1)) - 1 + (x >> shift & 1)) >> shift;
}

/* A sum as it is scaled to be stored, and a bias as it is scaled to be loaded: rounded to even, and wrapped. */
#define ACC_SCALE(x, scale) ((acc_t)wm_scale_element((float)(x), WM_FACTOR(scale)))
#define MVIN_SCALE_ACC(x, scale) ((acc_t)__builtin_llrint((double)(x) * WM_FACTOR(scale)))
#define ROUNDING_RIGHT_SHIFT(x, shift) ((__typeof__((x) + 0))wm_shift_integer(x, shift))

#endif

/* An element as it is scaled to be loaded. */
#define MVIN_SCALE(x, scale) wm_scale_element(x, WM_LOAD_SCALE(scale))

/* Align a variable to this many rows of the scratchpad, or of the accumulator. */
#define row_align(rows) __attribute__((aligned((rows) * DIM * sizeof(elem_t))))
#define row_align_acc(rows) __attribute__((aligned((rows) * DIM * sizeof(acc_t))))
