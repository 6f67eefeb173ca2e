#include <stdio.h>
#include <stdlib.h>

/* C would take a scale that is given as bits for a number, and the reverse, so the argument's type tells them apart.
 * These are 1 for any integer type, and for one as wide as an element. */
#define WM_IS_INTEGER(x) (__builtin_classify_type(x) != __builtin_classify_type(0.0))
#define WM_IS_ELEMENT(x) (WM_IS_INTEGER(x) && sizeof(x) == sizeof(elem_t))

/* The bits of a scale. A small number that was assigned to a 16-bit integer, such as 1.5 or 2, leaves those of a
 * subnormal or of zero, so these end the program. */
static inline elem_t wm_scale_bits(float x) {
  const elem_t bits = (elem_t)x;
  if (!(bits >> (ELEM_T_SIG_BITS - 1) & ((1 << ELEM_T_EXP_BITS) - 1))) {
    puts("a scale in a 16-bit integer is taken as bits, and these are 0 or subnormal; keep it in a float");
    exit(1);
  }
  return bits;
}

