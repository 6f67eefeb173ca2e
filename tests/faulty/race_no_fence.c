// A barrier orders no memory by itself.
// says: put `vx_fence()` between line 10 and the barrier at line 12
// says: scratchpad row
#include "faulty.h"

float out[THREADS];

static void task(int id) {
  const int other = THREADS - 1 - id;
  SHARED[id] = id; // <- race
  if (FIXED) vx_fence();
  vx_barrier(0, NUM_WARPS);
  out[id] = SHARED[other]; // <- race
}
ON_EVERY_THREAD(task)
