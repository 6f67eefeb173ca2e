// More columns are stored than were loaded, on elements of one byte.
// run: --config fpga-small
// says: scratchpad row 0, column 5
#include "faulty.h"

block_t a, c;

static void task(void) {
  configure(DIM);
  gemmini_extended_mvin(a, 0, 5, DIM);
  gemmini_extended_mvout(c, 0, FIXED ? 5 : 6, DIM); // <- uninitialized
  gemmini_fence();
}
ON_ONE_THREAD(task)
