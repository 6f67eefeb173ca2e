// Zero and tiny scales work as numbers. As 16 bits they are what is left of a number, and end the program.
// machine: virgo-fp16 rv64
// machine: virgo-fp32 element=fp16 load_scale=false cores=1
// machine: virgo-fp32 element=bf16 rv64
// status: 1
#include "elements.h"

static elem_t a, b, c;

int main(void) {
  a = element(1024), b = element(1024);
  for (volatile float scale = 0; scale < 0x1p-17f; scale = scale + 0x1p-18f) {
    tiled_matmul_auto(1, 1, 1, &a, &b, NULL, &c, 1, 1, 1, 1, scale, 1, 1, NO_ACTIVATION, 1, 0, false, false, false,
                      false, false, 0, WS);
    printf("%d\n", integer(c));
    tiled_resadd_auto(1, 1, scale, 1, 1, &a, &b, &c, false, WS);
    printf("%d\n", integer(c));
  }
  const elem_t truncated = (elem_t)1.5f;
  gemmini_extended_config_ld(0, truncated);
}
