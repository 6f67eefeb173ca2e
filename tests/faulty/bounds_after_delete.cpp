// A pointer outlives its block, whose memory has since been given out again.
// says: read of 0x
// says: 4 bytes into a freed heap block of 40 bytes
// says: freed at tests/faulty/bounds_after_delete.cpp:11
#include "faulty.h"

static int *volatile kept, *volatile other, *volatile result;

static void task() {
  kept = new int[10]();      // <- out-of-bounds
  if (!FIXED) delete[] kept; // <- out-of-bounds
  other = new int[10]();
  result = other + kept[1]; // <- out-of-bounds
}
ON_ONE_THREAD(task)
