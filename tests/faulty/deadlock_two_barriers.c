// The cores disagree on the barrier.
#include "faulty.h"

int main(void) {
  if (vx_core_id() < 2) {
    vx_barrier(1, 1); // <- deadlock
    puts("low");
  } else {
    __asm__ volatile("nop");
    vx_barrier(FIXED ? 1 : 2, 1); // <- deadlock
    __asm__ volatile("nop");
  }
}
