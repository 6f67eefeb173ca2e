// Warps started by hand find the stack and thread-local variables that start-up gave them. Also the CSR macros.
#include "support.h"

static unsigned sum;
static __thread unsigned weight = 3;

static void warp_main(void) {
  volatile unsigned on_stack = vx_warp_id();
  count(&sum, weight * on_stack);
  vx_fence();
  vx_tmc_zero();
}

int main(void) {
  vx_wspawn(5, warp_main);
  vx_wspawn_wait();
  if (!gather()) return 0;
  printf("sum %u; %d cores, %d warps, %d lanes\n", sum, vx_num_cores(), vx_num_warps(), vx_num_threads());
  csr_write(VX_CSR_FFLAGS, 1);
  csr_set(VX_CSR_FFLAGS, 6);
  csr_clear(VX_CSR_FFLAGS, 2);
  const unsigned set = csr_read_set(VX_CSR_FFLAGS, 8), cleared = csr_read_clear(VX_CSR_FFLAGS, 1);
  const unsigned swapped = csr_swap(VX_CSR_FFLAGS, 16), last = csr_read(VX_CSR_FFLAGS);
  printf("flags %u %u %u %u\n", set, cleared, swapped, last);
}
