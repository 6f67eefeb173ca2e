// Barriers span the cluster, match by id wherever they are in the code, and may take only some of each core's warps.
// machine: virgo-fp32
// machine: virgo-fp32 cores=3 warps=2 lanes=7
#include "support.h"

static unsigned values[2][THREADS], arrived[2], early, wrong;

static void dawdle(int turns) {
  for (volatile int turn = 0; turn < turns; turn = turn + 1) {
  }
}

static void task(int id, void *unused) {
  (void)unused;
  // Each round reads what a thread on another core wrote in the round before.
  values[0][id] = id;
  for (int round = 0; round < 5; round++) {
    if (id == 0) dawdle(20);
    vx_fence();
    vx_barrier(1, NUM_WARPS);
    values[~round & 1][id] = values[round & 1][(id + THREADS / 2 + 1) % THREADS];
  }
  count(&wrong, values[1][id] != (unsigned)(id + 5 * (THREADS / 2 + 1)) % THREADS);

  // Odd and even warps each have a barrier of their own, which lanes reach by two different paths.
  const int group = vx_warp_id() % 2;
  if (id % 2) {
    dawdle(id % 16);
    count(&arrived[group], 1);
    vx_fence();
    vx_barrier(2 + group, NUM_WARPS / 2);
  } else {
    count(&arrived[group], 1);
    vx_fence();
    vx_barrier(2 + group, NUM_WARPS / 2);
    dawdle(1);
  }
  count(&early, arrived[group] != THREADS / 2);
}

int main(void) {
  if (on_every_thread(task)) printf("%u stale reads, %u early leavers\n", wrong, early);
}
