// A spawn returns when its own core's tasks are done, and not the others'.
#include "faulty.h"

int results[THREADS];

static void task(int id, void *unused) {
  (void)unused;
  results[id] = id; // <- race
}

int main(void) {
  vx_spawn_tasks_contiguous(THREADS, task, NULL);
  if (FIXED) vx_barrier(0, 1);
  if (vx_core_id() == 0) printf("%d\n", results[THREADS - 1]); // <- race
}
