// Every thread takes one lock, so a holder must get to run while lanes of its own warp spin.
#include "support.h"

static unsigned lock;
static volatile unsigned entries, id_sum;

static void task(int id, void *unused) {
  (void)unused;
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {
  }
  entries = entries + 1;
  id_sum = id_sum + id;
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}

int main(void) {
  if (on_every_thread(task)) printf("%u entries, ids sum to %u\n", entries, id_sum);
}
