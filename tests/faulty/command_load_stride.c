// B is wider than A, but both load states have A's stride.
// says: are 128 bytes apart by the loop's stride, but 64 by the load configuration
#include "faulty.h"

elem_t a[DIM][2 * DIM], b[2 * DIM][4 * DIM], c[DIM][4 * DIM];

static void task(void) {
  configure(2 * DIM);
  gemmini_config_st(sizeof c[0]);
  if (FIXED) gemmini_extended3_config_ld(sizeof b[0], MVIN_SCALE_IDENTITY, false, 1);
  MULTIPLY(1, 4, 2, a, b, c); // <- bad-command
  gemmini_fence();
}
ON_ONE_THREAD(task)
