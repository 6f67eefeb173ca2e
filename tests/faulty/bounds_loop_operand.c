// B has one block, and the loop reads two.
// says: just past the end of a heap block
#include "faulty.h"

static block_t a[2], c;

static void task(void) {
  elem_t *const b = calloc(FIXED ? 2 : 1, sizeof(block_t)); // <- out-of-bounds
  vx_fence();
  configure(DIM);
  gemmini_extended3_config_ld(2 * DIM * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
  MULTIPLY(1, 1, 2, a, b, c); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
