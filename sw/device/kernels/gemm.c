/* The kernel behind `warpmesh gemm`. That command compiles it for one product, as a program with fixed shapes would be,
 * by giving the words of a wm_gemm_t as WM_GEMM_WORDS. Without them it reads one from where the arguments go. */
#include <common.h>
#include <warpmesh/gemm.h>

#ifdef WM_GEMM_WORDS
static const union {
  uint32_t words[sizeof(wm_gemm_t) / sizeof(uint32_t)];
  wm_gemm_t gemm;
} fixed = {{WM_GEMM_WORDS}};
#define ARGUMENTS (&fixed.gemm)
#else
#define ARGUMENTS ((const wm_gemm_t *)KERNEL_ARG_DEV_MEM_ADDR)
#endif

int main(void) {
  wm_meet(); /* or the first core to leave the start-up code would count the rest of it */
  MARK_BEG();
  const bool done = wm_gemm(ARGUMENTS);
  MARK_END();
  return !done;
}
