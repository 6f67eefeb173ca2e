// A warp with no work leaves before the barrier.
// says: never came to barrier 3: core 3, warp 7
#include "faulty.h"

static void task(int id) {
  if (!FIXED && id >= THREADS - NUM_THREADS) vx_tmc_zero(); // <- deadlock
  vx_barrier(3, NUM_WARPS); // <- deadlock
}
ON_EVERY_THREAD(task)
