// The last warp runs off the end of shared memory.
// says: keep within the 65536 bytes of shared memory
#include "faulty.h"

static void task(int id) {
  SHARED[SMEM_SIZE / sizeof(float) - THREADS + (FIXED ? 0 : NUM_THREADS) + id] = id; // <- out-of-bounds
}
ON_EVERY_THREAD(task)
