// Several clusters: one start and one end, every task once, a stack, thread-local variables and heap for each thread,
// and shared memory for each cluster.
// machine: virgo-fp32 clusters=3 cores=2 warps=2
// machine: fpga-small clusters=8 cores=1 warps=3 lanes=2
// machine: virgo-fp32 warps=2
// status: 5
#include <stdlib.h>
#include <warpmesh/clusters.h>

#include "support.h"

#define TASKS 500

static unsigned starts, runs[TASKS], wrong;
static __thread int owner = -1;
static int *blocks[WM_ALL_THREADS];
static uintptr_t stacks[WM_ALL_THREADS];

__attribute__((constructor)) static void start(void) { count(&starts, 1); }

__attribute__((destructor)) static void end(void) {
  for (int id = 0; id < TASKS; id++) wrong += runs[id] != 3;
  for (int id = 0; id < WM_ALL_THREADS; id++) wrong += *blocks[id] != id || (id && stacks[id] >= stacks[id - 1]);
  printf("started %u time, %u wrong\n", starts, wrong);
}

static void run(int id, void *arg) {
  (void)arg;
  count(&runs[id], 1);
}

static void claim(int id, void *arg) {
  (void)arg;
  volatile int local = id;
  count(&wrong, id != vx_hart_id() || owner != -1 || *(volatile uint32_t *)WM_SHARED_BASE != wm_cluster_id());
  owner = id;
  stacks[id] = (uintptr_t)&local;
  blocks[id] = malloc(sizeof(int));
  *blocks[id] = owner;
}

int main(void) {
  if (wm_is_first_core()) *(volatile uint32_t *)WM_SHARED_BASE = wm_cluster_id();
  wm_meet();
  vx_spawn_tasks(TASKS, run, NULL);
  vx_spawn_tasks_contiguous(TASKS, run, NULL);
  vx_spawn_tasks_cluster(TASKS, run, NULL);
  vx_spawn_tasks_contiguous(WM_ALL_THREADS, claim, NULL);
  wm_meet();
  count(&wrong, !blocks[0] || !blocks[WM_ALL_THREADS - 1]);
  return vx_core_id() == vx_num_cores() - 1 ? 5 : 0;
}
