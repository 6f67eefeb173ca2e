// A store of other rows may overtake a load.
#include "faulty.h"

block_t a, b;

static void task(void) {
  configure(DIM);
  gemmini_mvin(b, DIM);
  gemmini_mvin(a, 0); // <- race
  if (FIXED) gemmini_fence();
  gemmini_mvout(a, DIM); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
