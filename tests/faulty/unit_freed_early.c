// A block is freed while the unit may still be storing to it.
// says: gemmini_fence
#include "faulty.h"

static void task(void) {
  elem_t *const block = malloc(sizeof(block_t));
  configure(DIM);
  gemmini_mvin(0, 0);
  gemmini_mvout(block, 0); // <- race
  if (FIXED) gemmini_fence();
  free(block); // <- race
  gemmini_fence();
}
ON_ONE_THREAD(task)
