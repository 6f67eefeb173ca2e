// Atomic operations on shared memory, from every thread at once.
#include "common.h"
#include "support.h"

static unsigned *const shared = (unsigned *)DEV_SMEM_START_ADDR;

static void task(int id, void *unused) {
  (void)unused;
  count(&shared[id % 4], id);
  __atomic_fetch_or(&shared[4], 1u << id % 31, __ATOMIC_RELAXED);
  __atomic_fetch_xor(&shared[5], id + 1, __ATOMIC_RELAXED);
  if (id % 9) return;
  unsigned seen = 0;
  while (!__atomic_compare_exchange_n(&shared[6], &seen, seen + 3, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
  }
}

int main(void) {
  for (int i = 0; vx_core_id() == 0 && i < 7; i++) shared[i] = 0;
  gather();
  if (!on_every_thread(task)) return 0;
  printf("add %u %u %u %u\n", shared[0], shared[1], shared[2], shared[3]);
  printf("or %x, xor %u, compare and swap %u\n", shared[4], shared[5], shared[6]);
}
