// Each thread has 8 KiB of stack.
// says: stack overflow
#include "faulty.h"

static void task(void) {
  volatile float tile[FIXED ? 1024 : 4096];
  tile[vx_warp_id()] += 1; // <- out-of-bounds
}
ON_ONE_THREAD(task)
