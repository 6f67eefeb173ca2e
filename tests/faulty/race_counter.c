// A counter that is not atomic.
// says: `totals.bins[3]`
// says: use an atomic or a lock
#include "faulty.h"

struct {
  char name[6];
  unsigned bins[8];
} totals;

static void task(int id) {
  if (FIXED) return count(&totals.bins[3], id);
  totals.bins[3] += id; // <- race
}
ON_EVERY_THREAD(task)
