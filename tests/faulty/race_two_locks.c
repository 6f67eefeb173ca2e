// Two locks guard one variable. They are taken with LR and SC.
#include "faulty.h"

int locks[2];
volatile int total;

static void task(int id) {
  if (id % 16 != 0) return;
  int *const lock = &locks[FIXED ? 0 : id / 16 % 2];
  while (!__sync_bool_compare_and_swap(lock, 0, 1)) {
  }
  total += id; // <- race
  __sync_lock_release(lock);
}
ON_EVERY_THREAD(task)
