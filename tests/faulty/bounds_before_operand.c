// A stencil reads the row above the first.
// run: --gemm 16x16x16
// says: before B, where B[-1][
#include "faulty.h"

static void task(int id) {
  const int above = FIXED && id < 16 ? id : id - 16;
  OPERAND(c)[id] = OPERAND(b)[above]; // <- out-of-bounds
}
ON_EVERY_THREAD(task)
