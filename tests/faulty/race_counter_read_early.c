// The additions are atomic, but nothing says that all have been made.
// says: atomic write
#include "faulty.h"

unsigned total;

static void task(int id) {
  __atomic_fetch_add(&total, id, __ATOMIC_RELAXED); // <- race
  if (FIXED) fence_and_barrier();
  if (id == 0) printf("%u\n", total); // <- race
}
ON_EVERY_THREAD(task)
