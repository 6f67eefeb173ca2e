/* Does one convolution for conv.rs. With WORDS it is compiled for that one, as a network's layer would be. */
#include <common.h>
#include <warpmesh/conv.h>

typedef struct {
  uint32_t done, height, width, scratch_elements, merged_elements;
} report_t;

typedef struct {
  wm_conv_t conv;
  report_t *report;
  const elem_t *plain; /* weights to merge first, or null */
} arguments_t;

#ifdef WORDS
static const union {
  uint32_t words[sizeof(arguments_t) / sizeof(uint32_t)];
  arguments_t arguments;
} fixed = {{WORDS}};
#define ARGUMENTS (&fixed.arguments)
#define FOLDED __attribute__((flatten))
#else
#define ARGUMENTS ((const arguments_t *)KERNEL_ARG_DEV_MEM_ADDR)
#define FOLDED
#endif

static __attribute__((noinline)) FOLDED bool convolve(void) { return wm_conv(&ARGUMENTS->conv); }

int main(void) {
  wm_conv_t conv = ARGUMENTS->conv;
  conv.weights = ARGUMENTS->plain;
  if (conv.weights && !wm_conv_merge(&conv, (elem_t *)ARGUMENTS->conv.weights)) return 1;
  MARK_BEG();
  const bool done = convolve();
  MARK_END();
  const report_t report = {done, wm_conv_height(&conv), wm_conv_width(&conv),
                           wm_conv_scratch_elements(&ARGUMENTS->conv), wm_conv_merged_elements(&conv)};
  if (vx_core_id() == 0) *ARGUMENTS->report = report;
  return 0;
}
