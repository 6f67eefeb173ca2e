// The library says what it cannot do, and ends the program.
// machine: fpga-small cores=1
// machine: fpga-small rv64
// status: 1
#include "include/gemmini.h"

int main(void) {
  static elem_t x[1];
  tiled_matmul_auto(1, 1, 1, x, x, NULL, x, 1, 1, 1, 1, 1, 1, 1, NO_ACTIVATION, 1, 0, false, true, true, false, false,
                    0, WS);
  puts("carried on");
}
