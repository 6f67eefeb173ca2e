// The warps read the buffer that the next tile is being loaded into.
// run: --gemm 64x64x64
// says: LOOP_WS from CISC word 0x0000000b on the tile in rows 512-1023
#include "faulty.h"

float out[THREADS];

#define LOAD(opcode)                                                                                   \
  ROCC_INSTRUCTION_RS1_RS2(0, ARGUMENTS->addr_a, ARGUMENTS->addr_b, k_LOOP_WS_CONFIG_ADDRS_AB)         \
  GEMMINI_CISC_CMD_R(64 << 16 | 64 << 8 | 8);                                                          \
  GEMMINI_CISC_CMD_I(opcode)

static void task(int id) {
  if (id == 0) {
    configure(64);
    LOAD(10);
    gemmini_fence();
    LOAD(11); // <- race
  }
  vx_barrier(1, NUM_WARPS);
  out[id] = SHARED[(FIXED ? 0 : 64 * 64) + id]; // <- race
}
ON_EVERY_THREAD(task)
