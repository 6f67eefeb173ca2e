// The library applies every scale, whether or not the unit can, and takes each way of writing one.
// machine: fpga-small rv64
// machine: fpga-small load_scale=false store_scale=false cores=1
// machine: virgo-fp16 rv64
// machine: virgo-fp32 element=fp16 load_scale=false rv64
// machine: virgo-fp32 element=bf16 rv64
// machine: virgo-fp16 element=bf16 load_scale=false cores=1
// machine: virgo-fp32 load_scale=false store_scale=false rv64
#include "elements.h"

static elem_t a, b, c, low_bias;
static acc_t bias = 6;

// A macro, so that each scale keeps its type.
#define PRODUCT(A_scale, B_scale, D_scale, scale, low_D)                                                          \
  tiled_matmul_auto(1, 1, 1, &a, &b, low_D ? (void *)&low_bias : (void *)&bias, &c, 1, 1, 1, 1, A_scale, B_scale, \
                    D_scale, NO_ACTIVATION, scale, 0, false, false, false, false, low_D, 0, WS);                  \
  printf(" %d", integer(c))

#define SUM(A_scale, B_scale, C_scale)                                       \
  tiled_resadd_auto(1, 1, A_scale, B_scale, C_scale, &a, &b, &c, false, WS); \
  printf(" %d", integer(c))

int main(void) {
  a = element(2), b = element(4), low_bias = element(6);
  const scale_t load_one = MVIN_SCALE_IDENTITY;
  const scale_acc_t bias_one = MVIN_SCALE_IDENTITY;
  const acc_scale_t store_one = ACC_SCALE_IDENTITY;
  printf("ones:");
  PRODUCT(1, 1, 1, 1, false);
  PRODUCT(1.0, 1.0f, 1.0, ACC_SCALE_IDENTITY, true);
  PRODUCT(MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, MVIN_SCALE_IDENTITY, false);
  PRODUCT(load_one, load_one, bias_one, store_one, true);
  printf("\nproducts:");
  PRODUCT(3, 1, 1, 1, false);
  PRODUCT(1, -0.5, 1, 1, false);
  PRODUCT(1, 1, 4, 1, false);
  PRODUCT(1, 1, 0.5, 1, false);
  PRODUCT(1, 1, -2, 1, true);
  const acc_scale_t store_scale = 1.5f;
  PRODUCT(1, 1, 1, store_scale, false);
  PRODUCT(element(2), 1, element(2), element(2), false);
  printf("\nsums:");
  SUM(1, MVIN_SCALE_IDENTITY, store_one);
  SUM(3, 1, 1);
  SUM(1, 0.25, 1);
  SUM(1, 1, 0.5);
  puts("");
}
