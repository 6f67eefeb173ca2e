// The counter functions, and the integer rounding macros.
// machine: gemmini-int8 rv64
#include "include/gemmini.h"

static elem_t block[DIM][4 * DIM] row_align(DIM);

static void load(void) {
  gemmini_block_mvin(block, 0, 4);
  gemmini_fence();
}

int main(void) {
  counter_configure(0, LOAD_ACTIVE_CYCLE);
  counter_configure(3, RDMA_BYTES_REC);
  counter_configure(7, EXE_ACTIVE_CYCLE);
  gemmini_config_ld(sizeof block[0]);
  load();
  printf("loading %d, bytes %u, executing %u\n", counter_read(0) > 0, (unsigned)counter_read(3),
         (unsigned)counter_read(7));
  counter_snapshot_take();
  load();
  printf("snapshot %u\n", (unsigned)counter_read(3));
  counter_snapshot_reset();
  printf("live %u\n", (unsigned)counter_read(3));
  counter_reset();
  printf("reset %u\n", (unsigned)counter_read(3));

  for (int x = -7; x <= 7; x += 2) printf("%d/%d ", ROUNDING_RIGHT_SHIFT(x, 1), (int)ROUND_NEAR_EVEN(x / 2.0f));
  printf("%d %d\n", (int)ACC_SCALE(1000, -0.5), MVIN_SCALE(5, 0.5));
}
