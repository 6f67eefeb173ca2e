// What each macro sends, with a different value in every field.
// machine: gemmini-int8
#include "gemmini_mmio.h"

#undef ROCC_INSTRUCTION_RS1_RS2
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct) \
  { printf("%3d %016llx %016llx\n", funct, (unsigned long long)(rs1), (unsigned long long)(rs2)); }

int main(void) {
  if (vx_core_id() != 0) return 0;
  puts("moves");
  gemmini_mvin((void *)0xA0000000, 5)
  gemmini_block_mvin((void *)0xA0000000, INT32_MIN, 4)
  gemmini_extended_mvin2(1, 2, 3, 4)
  gemmini_extended_mvin3(1, 2, 3, 4)
  gemmini_mvout(1, 2)
  gemmini_mvout_spad(1, 2)
  gemmini_extended_mvout_spad(1, 2, 3, 4, 5)
  puts("products");
  gemmini_preload_zeros(7)
  gemmini_extended_preload(1, 2, 3, 4, 5, 6)
  gemmini_compute_preloaded(1, 2)
  gemmini_compute_accumulated(1, GARBAGE_ADDR)
  puts("configuration");
  gemmini_config_ex(OUTPUT_STATIONARY, RELU, 3)
  gemmini_extended3_config_ex(WEIGHT_STATIONARY, 0, 5, 2.0, 6, 7, false, true, true)
  gemmini_config_ld(48)
  gemmini_extended5_config_ld(1, -0.5, true, 3, 4, 2)
  gemmini_config_st(48)
  gemmini_extended2_config_st(1, RELU, 0.25, 2, 3, 4, 5, 6, 7, 8, 1, 2)
  gemmini_config_norm(9, 1, 0, 1, 1, -2, 3)
  gemmini_flush(1)
  puts("loops");
  gemmini_loop_ws(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, true, false, true, false, true, SOFTMAX, 1, 2, true)
  sp_tiled_matmul_full_spad_ws(16, 256, 0, 512, 1, 2, 3, 0, 0, 0, false, true, false, true, false, 0,
                               loop_matmul_skips(1, 1, 1, 0, 0))
  printf("%x %x %x %x\n", (unsigned)GEMMINI_INST_ADDR, (unsigned)SMEM_TO_SPAD(0xFF000120), (unsigned)SPAD_TO_SMEM(3),
         SMEM_MAT_OFFSET(17, 35, 48));
}
