// Each thread reads another's element with no barrier after the writes.
// says: of `values[
// says: put `vx_fence()` and a barrier between line
#include "faulty.h"

int values[THREADS], out[THREADS];

static void task(int id) {
  values[id] = id; // <- race
  if (FIXED) fence_and_barrier();
  out[id] = values[(id + 64) % THREADS]; // <- race
}
ON_EVERY_THREAD(task)
