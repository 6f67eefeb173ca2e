// gemmini_nn.h, and the one convolution that needs no loop, on the image 1 ... 16 with answers worked by hand.
// machine: gemmini-int8 rv64
// machine: fpga-small
// machine: virgo-fp32 element=fp16 rv64
#include "elements.h"
#include "include/gemmini_nn.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

static elem_t image[1][4][4][1], wide[16][2], kernel[9][2], patches[4][9], result[16];

static void show(const char *name, int count) {
  printf("%s:", name);
  for (int i = 0; i < count; i++) printf(" %d", integer(result[i]));
  printf("\n");
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  static struct ConvParams p;
  p.batch_size = p.in_channels = p.padding = p.pool_padding = 1;
  p.in_row_dim = p.in_col_dim = 4;
  p.out_row_dim = p.out_col_dim = p.stride = p.pool_stride = 2;
  p.kernel_size = p.pool_size = 3;
  p.bias = true;
  p.output_scale = 1;
  p.res_scale = WM_LOAD_SCALE(2.0f);
  const acc_t bias[2] = {1, -100};
  elem_t ones[9];
  for (int i = 0; i < 16; i++) image[0][i / 4][i % 4][0] = wide[i][0] = element(i + 1);
  for (int i = 0; i < 9; i++) ones[i] = kernel[i][0] = element(1), kernel[i][1] = element(i - 4);

  im2col(1, 1, 4, 4, 4, 9, image, patches, &p);
  tiled_matmul_nn_auto(4, 2, 9, patches, kernel, bias, result, NO_ACTIVATION, 1, true, WS, true, "product");
  show("im2col", 8);
  im2col_with_col2im(16, 2, 4, 9, wide, patches, &p);
  tiled_matmul_nn_stride_auto(4, 1, 9, 9, 2, 1, patches, &kernel[0][1], NULL, result, RELU, 1, false, WS);
  show("im2col of a matrix", 4);
  conv_dw(4, 1, 1, 1, 4, 4, 2, 2, 3, image, ones, bias, result, &p);
  show("depthwise", 4);
  pool(1, 1, 4, 4, 2, 2, image, result, &p);
  show("pool", 4);
  p.out_row_dim = p.out_col_dim = 4;
  pool_with_col2im(16, 2, 1, 1, 2, 2, wide, result, &p);
  show("pool of a matrix", 4);
  resadd1(1, 1, 2, image, kernel, result, true, &p);
  show("resadd", 4);
  resadd2(4, 2, 1, 1, 2, wide, kernel, result, false, &p);
  show("resadd of a matrix", 4);
  vecadd(2, kernel[0], ones, result, p.res_scale);
  show("vecadd", 2);
  tiled_conv_downsample(1, 4, 4, 1, 2, 2, 2, 1, 2, 2, image[0][0][0], kernel[3], bias, result, NO_ACTIVATION, 1, WS);
  show("downsample", 8);
}
