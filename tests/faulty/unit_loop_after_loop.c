// The unit orders a loop's loads after an MVOUT, but not after another loop's store.
#include "faulty.h"

block_t a, b, c;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvout(b, 0);
  MULTIPLY(1, 1, 1, a, b, c); // <- race
  if (FIXED) gemmini_fence();
  MULTIPLY(1, 1, 1, a, c, NULL); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
