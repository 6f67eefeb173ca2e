// A token passes from each thread to its neighbour, up the ids and down again, with nothing but polling.
#include "support.h"

static volatile unsigned up[THREADS + 1] = {1}, down[THREADS + 1];

static void task(int id, void *unused) {
  (void)unused;
  while (!up[id]) {
  }
  up[id + 1] = up[id] + 1;
  if (id == THREADS - 1) down[THREADS] = up[THREADS];
  while (!down[id + 1]) {
  }
  down[id] = down[id + 1] + 2;
}

int main(void) {
  if (on_every_thread(task)) printf("top %u, bottom %u\n", up[THREADS], down[0]);
}
