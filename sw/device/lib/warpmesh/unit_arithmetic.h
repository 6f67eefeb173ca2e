/* The unit's arithmetic, for the functions of Gemmini's library, which also work without the unit. */
#ifndef WARPMESH_UNIT_ARITHMETIC_H
#define WARPMESH_UNIT_ARITHMETIC_H

#include <stdbool.h>
#include <warpmesh/commands.h>

/* Whether the unit can apply a scale to elements that it loads, to sums that it loads, and to sums that it stores.
 * Work that needs a scale which it cannot apply is left to the calling thread. */

static inline bool wm_unit_loads_elements(scale_t scale) {
  return WM_SCALES_ELEMENTS || scale == (scale_t)MVIN_SCALE_IDENTITY;
}

static inline bool wm_unit_loads_sums(float scale) { return WM_SCALES_BIAS || scale == 1; }

static inline bool wm_unit_stores(float scale) { return WM_SCALES_STORES || scale == 1; }

/* The unit's addition, which wraps on integers. */
static inline acc_t wm_add(acc_t a, acc_t b) {
#ifdef ELEM_T_IS_FLOAT
  return a + b;
#else
  return (acc_t)((uint32_t)a + (uint32_t)b);
#endif
}

/* One step of the array. */
static inline acc_t wm_multiply_add(acc_t a, acc_t b, acc_t sum) {
#ifdef ELEM_T_IS_FLOAT
  return __builtin_fmaf(a, b, sum);
#else
  return sum + a * b;
#endif
}

/* The unit's maximum, which ranks floats by their sign and then their bits. */
static inline elem_t wm_larger(elem_t a, elem_t b) {
#ifdef ELEM_T_IS_FLOAT
  const elem_t_bits x = elem_t_to_elem_t_bits(a), y = elem_t_to_elem_t_bits(b);
  const bool has_negative = (x | y) >> (8 * sizeof x - 1);
  return (has_negative ? x < y : x > y) ? a : b;
#else
  return a > b ? a : b;
#endif
}

/* What the unit stores for a sum, at element width. */
static inline elem_t wm_stored(acc_t sum, bool relu, float scale) {
  return wm_narrow(ACC_SCALE(relu && sum < 0 ? 0 : sum, scale));
}

/* The local address of an accumulator row. */
static inline uint32_t wm_accumulator_row(uint32_t row, bool add) {
  return (uint32_t)(WM_LOCAL_ACCUMULATOR(1) | WM_LOCAL_ACCUMULATE(add) | WM_LOCAL_ROW(row));
}

#endif
