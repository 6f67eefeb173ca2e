// Sound ways of sharing the matrix unit and its results that need less than a fence and a barrier at every step.
#include <assert.h>

#include "../faulty.h"

static block_t a, b, c, parts[NUM_CORES];

// The lanes of the issuing warp need no barrier.
static void within_a_warp(int lane) {
  for (int row = 0; row < DIM; row++) SHARED[row * DIM + lane] = row == lane;
  vx_fence();
  if (lane == 0) {
    configure(DIM);
    gemmini_mvout(b, 0);
  }
  vx_vote_all(1);
  gemmini_fence();
  assert(b[lane][lane] == 1);
}

// A loop may store C where it loaded the bias from.
static void in_place(void) {
  gemmini_loop_ws(1, 1, 1, 0, 0, 0, b, b, c, c, DIM, DIM, DIM, DIM, false, false, false, false, true, NO_ACTIVATION, 0,
                  0, false);
}

// A lock hands the unit over, and a later holder's wait covers the earlier holders' commands.
static void under_a_lock(int core) {
  static int lock, users;
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {
  }
  gemmini_mvin(b, 0);
  gemmini_mvout(parts[core], 0);
  if (++users == NUM_CORES) {
    gemmini_fence();
    for (int i = 0; i < NUM_CORES; i++) assert(parts[i][1][1] == 1);
  }
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}

// A flag tells another warp that the unit has finished. The operand is on the issuer's stack.
static void through_a_flag(int id) {
  static volatile int is_stored;
  if (id == 0) {
    block_t local = {{5}};
    vx_fence();
    gemmini_mvin(local, 0);
    gemmini_mvout(a, 0);
    gemmini_fence();
    is_stored = 1;
  } else if (id == 100) {
    while (!is_stored) {
    }
    assert(a[0][0] == 5);
  }
}

static void task(int id) {
  if (id < NUM_THREADS) within_a_warp(id);
  if (id == 0) in_place();
  // Everybody waits for the unit, after learning that the command has been issued.
  vx_barrier(1, NUM_WARPS);
  gemmini_fence();
  assert(c[id % DIM][id % DIM] == 1);
  if (id % (THREADS / NUM_CORES) == 0) under_a_lock(vx_core_id());
  vx_barrier(1, NUM_WARPS);
  through_a_flag(id);
}
ON_EVERY_THREAD(task)
