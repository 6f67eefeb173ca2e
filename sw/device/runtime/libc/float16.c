/* The conversions of `_Float16` and `__bf16` that Clang leaves to a library, and that GCC's library lacks. */
#include <stdint.h>

#include "hook.h"

/* `wide` as a float, made odd if it is inexact, so that rounding that again gives what one rounding would. */
#define ROUNDED_TO_ODD(wide)                                                                                \
  ({                                                                                                        \
    union {                                                                                                 \
      float value;                                                                                          \
      uint32_t bits;                                                                                        \
    } odd = {(float)(wide)};                                                                                \
    odd.bits = (odd.bits - ((wide) < 0 ? odd.value < (wide) : odd.value > (wide))) | (odd.value != (wide)); \
    odd.value;                                                                                              \
  })

#if defined(__riscv_zfh) && defined(__FLT16_MAX__)
WEAK _Float16 __truncdfhf2(double x) { return (_Float16)ROUNDED_TO_ODD(x); }
WEAK _Float16 __trunctfhf2(long double x) { return (_Float16)ROUNDED_TO_ODD(x); }

/* A float holds every half, and every integer that a half can come near. It is volatile, or the compiler would see
 * that, and have each function call itself. */
#define THROUGH_FLOAT(name, from, to) \
  WEAK to name(from x) {              \
    volatile float value = (float)x;  \
    return (to)value;                 \
  }
THROUGH_FLOAT(__floatdihf, int64_t, _Float16)
THROUGH_FLOAT(__floatundihf, uint64_t, _Float16)
THROUGH_FLOAT(__fixhfdi, _Float16, int64_t)
THROUGH_FLOAT(__fixunshfdi, _Float16, uint64_t)
#endif

#ifdef __riscv_zfbfmin
WEAK __bf16 __truncdfbf2(double x) { return (__bf16)ROUNDED_TO_ODD(x); }
#endif
