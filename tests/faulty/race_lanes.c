// Two lanes of one instruction write the same byte. Different bytes of one word are no race.
// says: two writes of `bytes[1][
// says: 32 times
#include "faulty.h"

char bytes[NUM_CORES][THREADS / NUM_CORES];

static void task(int id) {
  const int core = id / sizeof bytes[0], lane = id % sizeof bytes[0];
  if (core == 1) bytes[core][FIXED ? lane : lane / 2] = id; // <- race
}
ON_EVERY_THREAD(task)
