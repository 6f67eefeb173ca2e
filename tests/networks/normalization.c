// LayerNorm and softmax of a 128 x 768 matrix, for gemmini-int8's RV64 hart: by the loops of tiled_norm_auto, and by
// single commands in the order of Gemmini's library. Each prints its cycles until the unit is idle.
#include "include/gemmini_testutils.h"

enum { ROWS = 128, COLUMNS = 768, PIECE = MAX_BLOCK_LEN * DIM };
static acc_t sums[ROWS][COLUMNS] row_align_acc(1);
static elem_t results[ROWS][COLUMNS] row_align(MAX_BLOCK_LEN);

// One pass over a row, unrolled so that the hart keeps ahead of the unit.
static inline void pass(size_t row, uint32_t step, uint32_t closing_step) {
  gemmini_config_norm(0, 0, true, 0, row % NORM_STAT_IDS, 0, 0);
  const uint32_t first = WM_LOCAL_ACCUMULATOR(1) | row % DIM;
#pragma GCC unroll COLUMNS / PIECE
  for (uint32_t column = 0; column < COLUMNS; column += PIECE) {
    const uint32_t flags = WM_LOCAL_NORMALIZE(column + PIECE < COLUMNS ? step : closing_step);
    gemmini_extended_mvout(&results[row][column], first + column + flags, PIECE, 1);
  }
}

// It takes the configuration that tiled_norm_auto has left.
static void normalize_by_steps(int act) {
  static const uint32_t steps[2][3][2] = {{{1, 2}, {3, 4}, {0, 0}}, {{5, 5}, {6, 7}, {0, 0}}};
  gemmini_config_ld(sizeof sums[0]);
  for (size_t row = 0; row < ROWS; row += NORM_STAT_IDS) {
    for (uint32_t column = 0; row % DIM == 0 && column < COLUMNS; column += DIM) {
      gemmini_mvin(&sums[row][column], WM_LOCAL_ACCUMULATOR(1) | column);
    }
    for (int number = 0; number < 3; number++) {
      const uint32_t *const pair = steps[act == SOFTMAX][number];
      for (size_t id = 0; id < NORM_STAT_IDS; id++) pass(row + id, pair[0], pair[1]);
    }
  }
  gemmini_fence();
}

static void measure(const char *name, int act) {
  uint64_t started = read_cycles();
  tiled_norm_auto(ROWS, COLUMNS, sums[0], results[0], 1, act, WS);
  printf("%lu cycles for %s by loops\n", (unsigned long)(read_cycles() - started), name);
  started = read_cycles();
  normalize_by_steps(act);
  printf("%lu cycles for %s by steps\n", (unsigned long)(read_cycles() - started), name);
}

int main(void) {
  measure("LayerNorm", LAYERNORM);
  measure("softmax", SOFTMAX);
}
