// A flag hands over only what was fenced before it was set.
// says: put `vx_fence()` between line 9 and the hand-over at line 11
#include "faulty.h"

volatile int data, flag;

static void task(int id) {
  if (id == 0) {
    data = 7; // <- race
    if (FIXED) vx_fence();
    flag = 1;
  } else if (id == THREADS - 1) {
    while (!flag) {
    }
    printf("%d\n", data); // <- race
  }
}
ON_EVERY_THREAD(task)
