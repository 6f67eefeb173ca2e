// Another warp finds the unit idle. It cannot tell "finished" from "not begun".
#include "faulty.h"

block_t a;

static void task(int id) {
  if (id == 0) {
    configure(DIM);
    gemmini_mvin(a, 0); // <- race
  }
  if (FIXED) vx_barrier(1, NUM_WARPS);
  if (id != THREADS - 1) return;
  for (volatile int delay = 0; delay < 40; delay++) {
  }
  gemmini_fence();
  printf("%d\n", (int)SHARED[0]); // <- race
}
ON_EVERY_THREAD(task)
