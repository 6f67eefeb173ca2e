// A value that does not fit its field ends the program. Any value but 0 sets a flag.
// machine: gemmini-int8 rv64
// machine: gemmini-int8 cores=1
// status: 1
#include "include/gemmini.h"

#undef ROCC_INSTRUCTION_RS1_RS2
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct) \
  { printf("%016llx %016llx\n", (unsigned long long)(rs1), (unsigned long long)(rs2)); }

int main(void) {
  gemmini_extended_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0, 1, 64, 0)
  gemmini_config_norm(0, 2, 2, 2, 1, 0, 0)
  for (volatile int rows = 0xFFFF; rows < 0x10002; rows = rows + 2) gemmini_extended_mvin(0, 0, 1, rows)
}
