// A product that is quantised by channel: each column has its own scale, and the result an offset and a clamp.
// machine: gemmini-int8 rv64
// machine: fpga-small column_scale=true
#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

enum { ROWS = DIM + 1, COLUMNS = DIM + 3, FIRST = DIM * DIM + DIM, OFFSET = -100, LEAST = -110, MOST = 90 };
static elem_t a[ROWS][2], b[2][COLUMNS], c[ROWS][COLUMNS];
static float scales[FIRST + COLUMNS];

// It is one tile, so its first column is that of a store.
static void multiply(void) {
  tiled_matmul_auto(ROWS, COLUMNS, 2, a[0], b[0], NULL, c, 2, COLUMNS, 0, COLUMNS, 1, 1, 1, NO_ACTIVATION, 0x1p-8f, 0,
                    false, false, false, false, false, 0, WS);
}

static acc_t sum(int i, int j) { return a[i][0] * b[0][j] + a[i][1] * b[1][j]; }

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  for (int i = 0; i < 2 * ROWS; i++) a[i / 2][i % 2] = random_element();
  for (int i = 0; i < 2 * COLUMNS; i++) b[i % 2][i / 2] = random_element();
  for (int i = 0; i < FIRST + COLUMNS; i++) scales[i] = random_element() * 0.0003f;
  wm_load_column_scales(scales, FIRST + COLUMNS);
  wm_use_column_scales(FIRST, OFFSET, LEAST, MOST);
  multiply();
  int wrong = 0, seen = 0;
  for (int at = 0; at < ROWS * COLUMNS; at++) {
    const int i = at / COLUMNS, j = at % COLUMNS;
    const long value = lrintf((float)sum(i, j) * scales[FIRST + j]) + OFFSET;
    wrong += c[i][j] != (value < LEAST ? LEAST : value > MOST ? MOST : value);
    seen |= value < LEAST ? 1 : value > MOST ? 2 : value - OFFSET > INT8_MAX ? 4 : 8;
  }
  printf("%d wrong, %s\n", wrong, seen == 15 ? "with values below, within and above the limits" : "with too few kinds");

  wm_use_store_scale();
  multiply();
  printf("then %s\n", c[1][2] == ACC_SCALE(sum(1, 2), 0x1p-8f) ? "the store scale again" : "something else");
}
