// A scratchpad address is given in bytes.
// says: scratchpad row 4096 is past the last, 2047, so the unit uses row 0
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, FIXED ? 4096 / SPAD_ROW_SIZE : 4096); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
