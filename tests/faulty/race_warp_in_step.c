// Lanes have their own PCs, so one may read before its neighbour has written. A vote brings them together.
#include "faulty.h"

volatile int values[THREADS], out[THREADS];

static void task(int id) {
  values[id] = id; // <- race
  if (FIXED) vx_vote_all(1);
  out[id] = values[id ^ 1]; // <- race
}
ON_EVERY_THREAD(task)
