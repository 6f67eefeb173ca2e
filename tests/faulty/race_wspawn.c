// Warp 0 reads before the warps that it started have stopped.
#include "faulty.h"

volatile int results[NUM_WARPS];

static void warp_main(void) {
  results[vx_warp_id()] = 1; // <- race
  vx_tmc_zero();
}

static void task(void) {
  vx_wspawn(NUM_WARPS, warp_main);
  if (FIXED) vx_wspawn_wait();
  printf("%d\n", results[2]); // <- race
}
ON_ONE_THREAD(task)
