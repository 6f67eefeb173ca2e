// Every warp fills part of a tile and fences, but thread 0 does not wait for them.
// says: on the tile in rows 0-7
#include "faulty.h"

block_t c;

static void task(int id) {
  if (id < DIM * DIM) SHARED[id] = id; // <- race
  vx_fence();
  if (FIXED) vx_barrier(1, NUM_WARPS);
  if (id != 0) return;
  configure(DIM);
  gemmini_mvout(c, 0); // <- race
  gemmini_fence();
}
ON_EVERY_THREAD(task)
