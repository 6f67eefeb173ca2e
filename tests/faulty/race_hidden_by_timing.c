// The reader comes long after the writer, so the result is right, but only by luck.
// says: `message`
#include "faulty.h"

volatile int message;

static void task(int id) {
  if (id == 0) message = 42; // <- race
  if (FIXED) fence_and_barrier();
  if (id != THREADS - 1) return;
  for (volatile int delay = 0; delay < 20; delay++) {
  }
  printf("%d\n", message); // <- race
}
ON_EVERY_THREAD(task)
