// `exit` in a task stops that lane alone, and the first status that is not zero is the run's.
// status: 7
#include <stdlib.h>

#include "support.h"

static unsigned finished;

static void task(int id, void *unused) {
  (void)unused;
  if (id == 0 || id == 77) exit(id ? 7 : 0);
  count(&finished, 1);
}

static void farewell(void) { puts("farewell"); }

int main(void) {
  if (vx_core_id() == 0) atexit(farewell);
  if (on_every_thread(task)) printf("%u finished\n", finished);
  return 9;
}
