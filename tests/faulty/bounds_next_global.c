// The index is one too large, so the store lands in another variable.
// says: just past the end of `table`, which has 256 bytes; `
#include "faulty.h"

float before[64], table[64], after[64];

static void task(void) {
  float *volatile at = table;
  at[FIXED ? 63 : 64] = 1; // <- out-of-bounds
  *(volatile float *)before = *(volatile float *)after;
}
ON_ONE_THREAD(task)
