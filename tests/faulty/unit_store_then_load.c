// The unit does not order a load after its own store to main memory. It does order a store after the load of its rows.
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvout(a, 0); // <- race
  if (FIXED) gemmini_fence();
  gemmini_mvin(a, DIM); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
