// A warp's lanes may store one value together. If they each mean to add to it, all but one addition is lost.
#include "faulty.h"

volatile int counts[THREADS / NUM_THREADS];

static void task(int id) {
  volatile int *const mine = &counts[id / NUM_THREADS];
  *mine = 5;
  if (!FIXED) *mine += 1; // <- race
}
ON_EVERY_THREAD(task)
