// An operand is refilled while the unit may still be loading it.
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0); // <- race
  if (FIXED) gemmini_fence();
  a[DIM - 1][0] = 1; // <- race
}
ON_ONE_THREAD(task)
