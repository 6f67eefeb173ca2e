// tiled_matmul gives the same bits on the unit, in either dataflow, as in software, and writes nothing else.
// machine: gemmini-int8 dim=4 rv64
// machine: gemmini-int8 rv64
// machine: gemmini-int8 dim=4
// machine: gemmini-int8 dim=32 rv64
// machine: virgo-fp32 dim=4
// machine: virgo-fp32 dim=2 output_stationary=true scratchpad_kib=1 accumulator_kib=1 rv64
// machine: virgo-fp16 dim=4 rv64
// machine: virgo-fp32 dim=8 element=bf16 output_stationary=true rv64
#include <string.h>

#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

// Ragged in all three dimensions. Every matrix has a wider stride than it needs.
enum { M = DIM + 1, N = DIM + DIM / 2 + 1, K = 2 * DIM + 1, STRIDE = K + 2 };
enum { BIAS = 1, ROW = 2, LOW_D = 4, FULL_C = 8, ACTIVATE = 16, SCALE = 32, FLIP_A = 64, FLIP_B = 128, SMALL = 256 };

static elem_t a[K * STRIDE], b[K * STRIDE], low_d[M * STRIDE];
static acc_t d[M * STRIDE], c[3][M * STRIDE];

static void multiply(int flags, enum tiled_matmul_type_t type) {
  const bool scale = flags & SCALE;
  const void *bias = !(flags & BIAS) ? NULL : flags & LOW_D ? (const void *)low_d : (const void *)d;
  const size_t tile = flags & SMALL ? 1 : 100;
  memset(c[type], 0x5A, sizeof c[type]);
  // The scales are those that the unit has, so that it does the work.
  const bool scale_d = scale && (flags & LOW_D || WM_SCALES_BIAS);
  const float c_scale = !WM_SCALES_STORES ? 1 : scale ? 0.007f : 1.0f / 256;
  tiled_matmul(M, N, K, a, b, bias, c[type], STRIDE, STRIDE - 1, STRIDE, STRIDE, scale ? 0.3f : 1, scale ? -1.7f : 1,
               scale_d ? 3 : 1, flags & ACTIVATE ? RELU : NO_ACTIVATION, c_scale, 0, flags & ROW, tile, tile, tile,
               flags & FLIP_A, flags & FLIP_B, flags & FULL_C, flags & LOW_D, 0, type);
}

static void compare(const char *name, int flags) {
#ifndef ACC_READ_FULL_WIDTH
  flags &= ~FULL_C;
#endif
  if (!WM_HAS_OUTPUT_STATIONARY && flags & FLIP_A) flags &= ~FLIP_B;
  multiply(flags, CPU);
  multiply(flags, WS);
  multiply(flags, OS);
  printf("%s: WS %s, OS %s\n", name, memcmp(c[WS], c[CPU], sizeof c[CPU]) ? "differs" : "agrees",
         memcmp(c[OS], c[CPU], sizeof c[CPU]) ? "differs" : "agrees");
}

// One product whose value is known, so that the three cannot be wrong together.
static void known_answer(enum tiled_matmul_type_t type) {
  const elem_t x[2] = {element(3), element(-4)}, y[4] = {element(5), element(6), element(7), element(-8)};
  const acc_t bias[2] = {2, 1};
  elem_t z[2];
  tiled_matmul_auto(1, 2, 2, x, y, bias, z, 2, 2, 2, 2, MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY,
                    NO_ACTIVATION, ACC_SCALE_IDENTITY, 0, false, false, false, false, false, 0, type);
  printf("%d %d\n", integer(z[0]), integer(z[1]));
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  known_answer(OS);
  known_answer(WS);
  known_answer(CPU);
  for (int i = 0; i < K * STRIDE; i++) a[i] = random_element(), b[i] = random_element();
  for (int i = 0; i < M * STRIDE; i++) low_d[i] = random_element(), d[i] = 100 * wm_widen(random_element());
  compare("plain", 0);
  compare("bias, sums, small tiles", BIAS | FULL_C | SMALL);
  compare("scaled bias row, ReLU", BIAS | ROW | ACTIVATE | SCALE);
  compare("scaled narrow bias, A transposed", BIAS | LOW_D | SCALE | FULL_C | FLIP_A);
  compare("B transposed", FLIP_B | ACTIVATE | SMALL);
  compare("both transposed", FLIP_A | FLIP_B | FULL_C);
  for (int i = 0; i < K * STRIDE; i++) a[i] = b[i] = elem_t_min;
  compare("extremes", FULL_C);
}
