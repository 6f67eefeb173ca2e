// A barrier spans one cluster. Each cluster has its own shared memory, so there is no race on that.
// run: --set clusters=2
// says: a hand-over through an atomic
#include "faulty.h"

int arrived;
volatile int message;

int main(void) {
  if (vx_core_id() % CORES_PER_CLUSTER == 0) SHARED[0] = 1;
  if (vx_core_id() == 0) message = 42; // <- race
  gather();
  if (FIXED) __atomic_fetch_add(&arrived, 1, __ATOMIC_RELEASE);
  while (FIXED && __atomic_load_n(&arrived, __ATOMIC_ACQUIRE) < vx_num_cores()) {
  }
  if (vx_core_id() == CORES_PER_CLUSTER) printf("%d\n", message); // <- race
}
