/* The kernel behind `warpmesh gemm`. The host puts a wm_gemm_t where the arguments go. */
#include <common.h>
#include <warpmesh/gemm.h>

int main(void) {
  MARK_BEG();
  const bool done = wm_gemm((const wm_gemm_t *)KERNEL_ARG_DEV_MEM_ADDR);
  MARK_END();
  return !done;
}
