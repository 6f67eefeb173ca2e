// B is loaded into other rows than those that the product reads.
// says: scratchpad row 8, column 0
#include "faulty.h"

block_t a, b;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvin(b, FIXED ? DIM : 2 * DIM);
  gemmini_preload(DIM, SUMS);
  gemmini_compute_preloaded(0, GARBAGE_ADDR); // <- uninitialized
  gemmini_fence();
}
ON_ONE_THREAD(task)
