// Two cores issue commands. They happen not to meet, but nothing keeps them apart.
// says: two threads write RS1, RS2 and INST
#include "faulty.h"

int main(void) {
  if (vx_core_id() == 0) gemmini_config_ld(32); // <- bad-command
  if (FIXED) vx_barrier(0, 1);
  for (volatile int delay = 0; delay < 20 * vx_core_id(); delay++) {
  }
  if (vx_core_id() == 1) gemmini_config_st(64); // <- bad-command
}
