// The size is in elements instead of bytes.
// says: 2996 bytes past the end of a heap block of 1000 bytes
#include "faulty.h"

static void task(void) {
  const volatile size_t length = 1000;
  volatile int *const values = malloc(FIXED ? length * sizeof(int) : length); // <- out-of-bounds
  values[length - 1] = 1;                                                     // <- out-of-bounds
}
ON_ONE_THREAD(task)
