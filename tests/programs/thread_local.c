// Every thread has its own copy of each thread-local variable, initialised and aligned, and its own errno.
// machine: virgo-fp32
// machine: virgo-fp32 cores=5 warps=3 lanes=2
#include <errno.h>
#include <stdlib.h>

#include "support.h"

static __thread volatile int initialised = 42;
static __thread volatile char odd_size[3] = {1, 2, 3};
static __thread volatile int zeroed[20] __attribute__((aligned(256)));
static unsigned not_fresh, not_aligned, not_mine;

static void task(int id, void *unused) {
  (void)unused;
  const volatile uintptr_t address = (uintptr_t)zeroed;
  count(&not_fresh, initialised != 42 || odd_size[2] != 3 || zeroed[0] || zeroed[19] || errno);
  count(&not_aligned, address % 256 != 0);
  initialised = zeroed[0] = zeroed[19] = id;
  if (id % 2 && strtol("99999999999", NULL, 10) == 0) return;
  vx_fence();
  vx_barrier(1, NUM_WARPS);
  count(&not_mine, initialised != id || zeroed[0] != id || zeroed[19] != id || errno != (id % 2 ? ERANGE : 0));
}

int main(void) {
  if (on_every_thread(task)) printf("%u not fresh, %u not aligned, %u overwritten\n", not_fresh, not_aligned, not_mine);
}
