// Lanes of a warp loop, recurse and switch each their own way.
// machine: virgo-fp32
// machine: virgo-fp32 cores=3 warps=2 lanes=5
#include "support.h"

static unsigned steps, fibonacci_sum, switch_sum;

static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void task(int id, void *unused) {
  (void)unused;
  unsigned mine = 0;
  for (unsigned n = id + 1; n != 1; mine++) n = n % 2 ? 3 * n + 1 : n / 2;
  count(&steps, mine);
  count(&fibonacci_sum, fibonacci(id % 10));
  switch (id % 5) {
    case 0: count(&switch_sum, 1); break;
    case 1: count(&switch_sum, 100); break;
    case 2: return;
    case 3: count(&switch_sum, 10000); __attribute__((fallthrough));
    default: count(&switch_sum, 1000000);
  }
}

int main(void) {
  vx_spawn_tasks_cluster(100, task, NULL);
  if (gather()) printf("Collatz steps %u\nFibonacci sum %u\nswitch sum %u\n", steps, fibonacci_sum, switch_sum);
}
