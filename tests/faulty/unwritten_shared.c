// Shared memory does not start as zeros.
// says: shared memory is not cleared
#include "faulty.h"

static void task(int id) {
  if (FIXED && id < 8) SHARED[id] = 0;
  fence_and_barrier();
  __atomic_fetch_add((unsigned *)SMEM_BASE + id % 8, 1, __ATOMIC_RELAXED); // <- uninitialized
}
ON_EVERY_THREAD(task)
