/* The kernel behind `warpmesh attention`. The host puts a wm_attention_t where the arguments go. */
#include <common.h>
#include <warpmesh/attention.h>

int main(void) {
  MARK_BEG();
  const bool done = wm_attention((const wm_attention_t *)KERNEL_ARG_DEV_MEM_ADDR);
  MARK_END();
  return !done;
}
