// Residual additions and global averages give the same bits on the unit as in software, and write nothing else.
// The additions take any bit pattern, so they check the header's conversions on ties, subnormals, overflow and NaN.
// machine: gemmini-int8 accumulator_kib=2 rv64
// machine: fpga-small
// machine: virgo-fp32 accumulator_kib=1
// machine: virgo-fp32 element=fp16 rv64
// machine: virgo-fp16 rv64
// machine: virgo-fp32 element=bf16 rv64
#include <string.h>

#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

enum { ROWS = 19, COLUMNS = 37, STRIDE = 40, BATCHES = 18, CHANNELS = 9, SIDE = 2 };
static elem_t a[ROWS * STRIDE], b[ROWS * STRIDE], c[3][ROWS * STRIDE];

static void report(const char *name) {
  printf("%s %s\n", name, memcmp(c[WS], c[CPU], sizeof c[CPU]) ? "differs" : "agrees");
  memset(c, 0x5A, sizeof c);
}

static void known_answers(enum tiled_matmul_type_t type) {
  const elem_t x[4] = {element(1), element(-20), element(30), element(9)};
  elem_t sums[2], mean;
  tiled_resadd_auto(1, 2, 2, 1, ACC_SCALE_IDENTITY, x, x + 2, sums, true, type);
  tiled_global_average_auto(x, &mean, 1, 1, 2, type);
  printf("%d %d %d\n", integer(sums[0]), integer(sums[1]), integer(mean));
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  known_answers(WS);
  known_answers(CPU);
  for (int i = 0; i < ROWS * STRIDE; i++) {
    a[i] = elem_t_bits_to_elem_t((elem_t_bits)random_word());
    b[i] = elem_t_bits_to_elem_t((elem_t_bits)(elem_t_to_elem_t_bits(a[i]) ^ random_word() >> i % 32));
  }
  const scale_t one = MVIN_SCALE_IDENTITY;
  tiled_resadd_auto(ROWS, COLUMNS, one, one, ACC_SCALE_IDENTITY, a, b, c[WS], false, WS);
  resadd_cpu(ROWS, COLUMNS, COLUMNS, one, one, ACC_SCALE_IDENTITY, a, b, c[CPU], false);
  report("sum");

  for (int type = WS; type <= CPU; type++) {
    tiled_resadd_stride_auto(ROWS, COLUMNS, 0.3f, -2.5f, 0.5f, STRIDE, a, b,
                             c[type], true, (enum tiled_matmul_type_t)type);
  }
  report("scaled sum");

  for (int i = 0; i < ROWS * STRIDE; i++) a[i] = random_element();
  tiled_global_average_auto(a, c[WS], BATCHES, CHANNELS, SIDE, WS);
  tiled_global_average_auto(a, c[CPU], BATCHES, CHANNELS, SIDE, CPU);
  report("average of many images");
  tiled_global_average_auto(a, c[WS], 1, 83, 3, WS);
  tiled_global_average_auto(a, c[CPU], 1, 83, 3, CPU);
  report("average of many channels");
}
