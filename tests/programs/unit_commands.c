// Single commands: a ragged product with a bias, accumulated twice, with a transposed operand, and a ReLU.
// machine: virgo-fp32
// machine: virgo-fp16
// machine: fpga-small
// machine: virgo-fp32 element=bf16 dim=4
// machine: gemmini-int8 rv64
#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

enum { A_ROW = 0, B_ROW = DIM, D_ROW = 2 * DIM };
static const uint32_t sums = 1u << 31, add = 1u << 30;
static elem_t a[2][3], b[3][3], d[2][3], c[2][3];

static void show(const char *name, uint32_t from, int activation) {
  gemmini_extended_config_st(sizeof c[0], activation, ACC_SCALE_IDENTITY);
  gemmini_extended_mvout(c, from, 3, 2);
  gemmini_fence();
  printf("%-10s", name);
  for (int i = 0; i < 6; i++) printf(" %3d", integer(c[i / 3][i % 3]));
  puts("");
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  for (int i = 0; i < 9; i++) b[i / 3][i % 3] = element(i - 4);
  for (int i = 0; i < 6; i++) a[i / 3][i % 3] = element(i + 1), d[i / 3][i % 3] = element(-i);
  wm_release();
  gemmini_flush(0);
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  gemmini_config_ld(sizeof a[0]);
  gemmini_extended3_config_ld(sizeof b[0], MVIN_SCALE_IDENTITY, false, 1);
  gemmini_extended3_config_ld(sizeof d[0], 2, false, 2);
  gemmini_extended_mvin(a, A_ROW, 3, 2);
  gemmini_extended_mvin2(b, B_ROW, 3, 3);
  gemmini_extended_mvin3(d, D_ROW, 3, 2);
  show("2D", D_ROW, NO_ACTIVATION);

  gemmini_extended_preload(B_ROW, sums, 3, 3, 3, 2);
  gemmini_extended_compute_preloaded(A_ROW, D_ROW, 3, 2, 3, 2);
  show("AB+2D", sums, NO_ACTIVATION);

  gemmini_extended_preload(GARBAGE_ADDR, sums | add, 3, 3, 3, 2);
  gemmini_extended_compute_accumulated(A_ROW, GARBAGE_ADDR, 3, 2, 3, 2);
  show("2AB+2D", sums, NO_ACTIVATION);

  gemmini_extended_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0, 1, false, true);
  gemmini_extended_preload(B_ROW, sums, 3, 3, 3, 2);
  gemmini_extended_compute_preloaded(A_ROW, GARBAGE_ADDR, 3, 2, 3, 2);
  show("AB'", sums, NO_ACTIVATION);
  show("relu(AB')", sums, RELU);

  gemmini_extended_mvout_spad(D_ROW, 1, sums, 3, 2);
  show("copy", D_ROW, NO_ACTIVATION);
}
