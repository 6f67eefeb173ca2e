// Thread 0 waits for the load, but on the wrong side of the barrier.
// engines: both
#include "faulty.h"

block_t a;
float out[THREADS];

static void task(int id) {
  if (id == 0) {
    configure(DIM);
    gemmini_mvin(a, 0); // <- race
    if (FIXED) gemmini_fence();
  }
  vx_barrier(1, NUM_WARPS);
  if (id == 0) gemmini_fence();
  if (id >= NUM_THREADS) out[id] = SHARED[id % DIM]; // <- race
}
ON_EVERY_THREAD(task)
