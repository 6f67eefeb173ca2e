// The size is in elements instead of bytes.
// says: past the end of the heap
#include "faulty.h"

static void task(void) {
  volatile int *const values = malloc(FIXED ? 1000 * sizeof(int) : 1000);
  values[999] = 1; // <- out-of-bounds
}
ON_ONE_THREAD(task)
