// Two groups of warps have a barrier each, and one reads what the other wrote.
#include "faulty.h"

int values[THREADS], out[THREADS];

static void task(int id) {
  const int half = NUM_WARPS / 2;
  values[id] = id; // <- race
  vx_fence();
  vx_barrier(1 + vx_warp_id() / half, half);
  out[id] = values[id ^ (FIXED ? 1 : half) * NUM_THREADS]; // <- race
}
ON_EVERY_THREAD(task)
