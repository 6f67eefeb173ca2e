// The loop over blocks goes one too far, so the unit stores a whole block in the next variable.
// says: just past the end of `blocks`
// engines: both
#include "faulty.h"

block_t before = {{1}}, blocks[2] = {{{1}}}, after = {{1}};

static void task(void) {
  configure(DIM);
  gemmini_mvin(before, 0);
  gemmini_mvin(after, DIM);
  gemmini_fence();
  const volatile int count = FIXED ? 2 : 3;
  for (int i = 0; i < count; i++) gemmini_mvout(blocks + i, 0); // <- out-of-bounds
  gemmini_fence();
}
ON_ONE_THREAD(task)
