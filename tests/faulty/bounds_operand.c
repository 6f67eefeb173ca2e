// One thread too many.
// run: --gemm 8x8x8
// says: just past the end of C, where C[8][0] would be
#include "faulty.h"

static void task(int id) {
  const int elements = ARGUMENTS->dim_m * ARGUMENTS->dim_n;
  float *const c = OPERAND(c);
  if (id < elements + !FIXED) c[id] = id; // <- out-of-bounds
}
ON_EVERY_THREAD(task)
