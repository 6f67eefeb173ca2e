// What the programs for the cluster share.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>

#define THREADS (NUM_CORES * NUM_WARPS * NUM_THREADS)

// From `main`: waits for every core's, and is true on core 0.
static inline bool gather(void) {
  vx_fence();
  vx_barrier(0, 1);
  return vx_core_id() == 0;
}

// Runs the task once on every thread, with vx_hart_id() as its id. True on core 0, once all have finished.
static inline bool on_every_thread(vx_spawn_tasks_cb task) {
  vx_spawn_tasks_contiguous(THREADS, task, NULL);
  return gather();
}

static inline void count(unsigned *counter, unsigned amount) { __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED); }
