// A block is stored one byte too far on.
// run: --gemm 8x8x8 --config gemmini-int8
// says: write of
#include "faulty.h"

block_t a;

static void task(void) {
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvout((char *)OPERAND(c) + !FIXED, 0); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
