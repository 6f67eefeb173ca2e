// The flag is released before the data is written.
#include "faulty.h"

int flag;
volatile int data;

static void task(int id) {
  if (id == 0) {
    if (FIXED) data = 7;
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
    if (!FIXED) data = 7; // <- race
  } else if (id == THREADS - 1) {
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {
    }
    printf("%d\n", data); // <- race
  }
}
ON_EVERY_THREAD(task)
