// Nothing is mapped at a null pointer.
#include "faulty.h"

int value, *volatile pointer = FIXED ? &value : NULL;

static void task(void) {
  *pointer = 1; // <- out-of-bounds
}
ON_ONE_THREAD(task)
