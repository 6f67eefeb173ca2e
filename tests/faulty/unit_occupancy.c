// The wait leaves two loops unfinished, and the result of one of them is read.
// Memory is slow, so that they are unfinished even where unoptimised code issues them.
// run: --set dram_bytes_per_cycle=1
// engines: both
// says: `c[1][0][0]`
// says: the wait at line 14 leaves this command unfinished
#include "faulty.h"

elem_t a[4 * DIM][4 * DIM], b[4 * DIM][4 * DIM], c[3][4 * DIM][4 * DIM];

static void task(void) {
  configure(4 * DIM);
  for (int i = 0; i < 3; i++) MULTIPLY(4, 4, 4, a, b, c[i]); // <- race
  wm_wait_for_loops(FIXED ? 1 : 2);
  printf("%d\n", (int)c[1][0][0]); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
