// A block starts in the accumulator and ends outside it.
// engines: both
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, SUMS + ACC_ROWS - (FIXED ? DIM : 1)); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
