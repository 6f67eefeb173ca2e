// An unlock must be a release.
// says: or make that a release
#include "faulty.h"

int lock;
volatile int total;

static void task(int id) {
  if (id % 32 != 0) return;
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {
  }
  total += id; // <- race
  __atomic_exchange_n(&lock, 0, FIXED ? __ATOMIC_RELEASE : __ATOMIC_RELAXED);
}
ON_EVERY_THREAD(task)
