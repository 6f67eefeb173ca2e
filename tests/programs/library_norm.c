// LayerNorm, softmax and iGELU give the answers worked by hand, and the same bits on the unit as in software.
// machine: gemmini-int8 rv64
// machine: gemmini-int8 dim=4 scratchpad_kib=1 accumulator_kib=2
#include <string.h>

#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

// A row of WIDE sums takes more than half of the accumulator.
enum { ROWS = DIM + 2, COLUMNS = 2 * DIM + 3, DEPTH = DIM + 5, WIDE = ACC_ROWS / 2 + 1 };
static elem_t a[ROWS * DEPTH], b[DEPTH * COLUMNS], c[3][ROWS * COLUMNS + 2 * WIDE];
static acc_t sums[ROWS * COLUMNS + 2 * WIDE];

static void show(const elem_t *row) {
  for (int i = 0; i < 6; i++) printf("%d%c", row[i], i < 5 ? ' ' : '\n');
}

static void known_answers(enum tiled_matmul_type_t type) {
  static const acc_t x[3][6] = {{-9, -4, -3, 0, 2, 5}, {20, 10, 0, -20, -60, -500}, {-4, -2, -1, 1, 2, 7}};
  tiled_norm_auto(1, 6, x[0], c[0], 1, LAYERNORM, type);
  show(c[0]);
  tiled_norm_auto(1, 6, x[1], c[0], 1, SOFTMAX, type);
  show(c[0]);
  tiled_matmul_auto(1, 6, 1, a, b, x[2], c[0], 1, 6, 6, 6, 1, 1, 1, IGELU, 1, 0.8f, false, false, false, false, false,
                    0, type);
  show(c[0]);
}

static void report(const char *name, int act) {
  printf("%s %d %s\n", name, act, memcmp(c[WS], c[CPU], sizeof c[CPU]) ? "differs" : "agrees");
  memset(c, 0x5A, sizeof c);
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  known_answers(WS);
  known_answers(CPU);
  for (int i = 0; i < ROWS * DEPTH; i++) a[i] = random_element() / 32;
  for (int i = 0; i < DEPTH * COLUMNS; i++) b[i] = random_element() / 32;
  for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) sums[i] = random_element();
  memset(c, 0x5A, sizeof c);

  for (int act = LAYERNORM; act <= SOFTMAX; act++) {
    for (int type = WS; type <= CPU; type++) {
      tiled_matmul_auto(ROWS, COLUMNS - 1, DEPTH, a, b, sums, c[type], DEPTH, COLUMNS, COLUMNS, COLUMNS, 1, 1, 1, act,
                        act == IGELU ? 0.001f : 9.3f, 0.1f, true, false, false, false, false, 0,
                        (enum tiled_matmul_type_t)type);
    }
    report("product", act);
    if (act == IGELU) continue;
    // The products between these change the accumulator half.
    for (int type = WS; type <= CPU; type++) {
      tiled_norm_auto(2, WIDE, sums, c[type], 20.5f, act, (enum tiled_matmul_type_t)type);
      tiled_norm_auto(ROWS, COLUMNS, sums, c[type] + 2 * WIDE, 3, act, (enum tiled_matmul_type_t)type);
    }
    report("rows", act);
    tiled_matmul_auto(1, 1, 1, a, b, NULL, c[OS], 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, false, false, false, false, false, 0,
                      WS);
  }
}
