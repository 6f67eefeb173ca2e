// The next round overwrites what a slower warp is still reading.
#include "faulty.h"

volatile float out[THREADS];

static void task(int id) {
  for (int round = 0; round < 3; round++) {
    SHARED[id] = round + id; // <- race
    fence_and_barrier();
    out[id] = SHARED[THREADS - 1 - id]; // <- race
    if (FIXED) vx_barrier(2, NUM_WARPS);
  }
}
ON_EVERY_THREAD(task)
