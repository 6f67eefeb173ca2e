// An index runs off the top of a thread's stack, into its neighbour's.
// says: the stack of core 0, warp 0, lane 4
#include "faulty.h"

static void task(int id) {
  volatile int local[4] = {FIXED ? 3 : 500};
  if (id == 5) local[local[0]] = 1; // <- out-of-bounds
}
ON_EVERY_THREAD(task)
