// The last block of A has fewer rows than DIM.
// run: --gemm 12x8x8
// says: where A[12][0] would be
// says: MVIN
#include "faulty.h"

static void task(void) {
  configure(DIM);
  gemmini_extended_mvin(OPERAND(a) + DIM * DIM, 0, DIM, FIXED ? 4 : DIM); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
