// A result is read while the unit may still be storing it.
// engines: both
// says: wait for the unit (`gemmini_fence()`) between line 12 and line 14
// says: `c[2][3]`
#include "faulty.h"

block_t a, c;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvout(c, 0); // <- race
  if (FIXED) gemmini_fence();
  printf("%d\n", (int)c[2][3]); // <- race
}
ON_ONE_THREAD(task)
