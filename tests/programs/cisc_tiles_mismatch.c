// The tile functions stop at a tile that is not the unit's.
// machine: virgo-attention dim=2 scratchpad_kib=16 cisc_tile=[2,2,1] cores=1
// status: 1
#include "gemmini_mmio.h"

static elem_t a[4][4], b[4][4];

int main(void) { gemmini_tile_load_ab(a[0], b[0], 0, 1, 0, 0, 0, 4, 4, 4, 4, 4, 4); }
