// No command has this number.
#include "faulty.h"

static void task(void) {
  ROCC_INSTRUCTION_RS1_RS2(0, 0, 0, FIXED ? k_FLUSH : 99); // <- bad-command
  gemmini_fence();
}
ON_ONE_THREAD(task)
