// The size is in elements instead of bytes.
// says: past the end of the heap
#include "faulty.h"

static void task(void) {
  const volatile size_t length = 1000;
  volatile int *const values = malloc(FIXED ? length * sizeof(int) : length);
  values[length - 1] = 1; // <- out-of-bounds
}
ON_ONE_THREAD(task)
