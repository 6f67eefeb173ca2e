// The first product is added to whatever the accumulator holds.
// says: addition to accumulator row 0, column 0
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  for (int k = 0; k < 2; k++) {
    gemmini_preload(0, FIXED && k == 0 ? SUMS : SUMS | ADD);
    gemmini_compute_preloaded(0, GARBAGE_ADDR); // <- uninitialized
  }
  gemmini_fence();
}
ON_ONE_THREAD(task)
