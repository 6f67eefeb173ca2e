// Version 2's tile functions take strides that are too long for a CISC word.
// machine: virgo-attention dim=2 scratchpad_kib=16 cisc_tile=[2,2,2] cores=1
#include "elements.h"
#include "gemmini_mmio.h"

enum { TILE = 2 * DIM, WIDTH = 4096 + TILE };
static elem_t a[TILE][WIDTH], b[TILE][WIDTH], c[TILE][WIDTH];

int main(void) {
  for (int i = 0; i < TILE; i++) a[i][i] = element(i + 1), b[i][i] = element(10);
  vx_fence();
  gemmini_extended3_config_ld(sizeof a[0], MVIN_SCALE_IDENTITY, false, 0);
  gemmini_extended3_config_ld(sizeof b[0], MVIN_SCALE_IDENTITY, false, 1);
  gemmini_config_st(sizeof c[0]);
  gemmini_tile_load_ab(a[0], b[0], 0, 1, 0, 0, 0, TILE, WIDTH, WIDTH, TILE, TILE, TILE);
  gemmini_tile_compute(0, 1, 0, false);
  gemmini_tile_store_c_gmem(c[0], 0, 0, TILE, WIDTH, TILE, TILE);
  gemmini_fence();
  for (int i = 0; i < TILE; i++) printf("%d\n", integer(c[i][i]));
}
