// The product is added to C, which holds only the simulator's pattern.
// run: --gemm 16x16x1
// says: read of C[
#include "faulty.h"

static void task(int id) {
  volatile float *const c = OPERAND(c);
  if (FIXED) c[id] = 0;
  c[id] += OPERAND(a)[id / 16] * OPERAND(b)[id % 16]; // <- uninitialized
}
ON_EVERY_THREAD(task)
