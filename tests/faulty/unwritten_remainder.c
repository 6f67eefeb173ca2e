// The elements that do not fill a round are left out of the result.
// run: --gemm 20x16x1 --out c.npy
// finds: uninitialized
// says: nothing had written C[16][0]
// says: 64 words
#include "faulty.h"

static void task(int id) {
  const int elements = ARGUMENTS->dim_m * ARGUMENTS->dim_n;
  for (int i = id; i < (FIXED ? elements : elements / THREADS * THREADS); i += THREADS) OPERAND(c)[i] = i;
}
ON_EVERY_THREAD(task)
