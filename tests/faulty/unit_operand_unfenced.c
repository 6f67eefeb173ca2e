// An operand is written, and the command follows with no fence.
// says: put `vx_fence()` between line 9 and line 11
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  a[1][1] = 1; // <- race
  if (FIXED) vx_fence();
  gemmini_mvin(a, 0); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
