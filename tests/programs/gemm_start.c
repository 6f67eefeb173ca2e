// wm_gemm_start: a product may follow another with no wait between, and what the unit cannot do alone is refused.
// machine: virgo-fp32
// machine: fpga-small
// machine: gemmini-int8 rv64
#include <warpmesh/matmul.h>

#include "elements.h"
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

static const elem_t a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[3][2] = {{7, -8}, {9, 10}, {-11, 12}};
static const acc_t bias[2] = {1000, 2000};
static wm_result_t ab[2][2], gram[3][3];

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id() != 0) return 0;
#endif
  const wm_gemm_t first = {.a = a[0], .b = b[0], .bias = bias, .c = ab[0], .m = 2, .n = 2, .k = 3, .bias_is_row = true};
  const wm_gemm_t second = {.a = a[0], .b = a[0], .c = gram[0], .m = 3, .n = 3, .k = 2, .transpose_a = true};
  if (!wm_gemm_start(&first) || !wm_gemm_start(&second)) return 1;
  wm_wait();
  for (int i = 0; i < 4; i++) printf("%d%c", (int)ab[i / 2][i % 2], i < 3 ? ' ' : '\n');
  for (int i = 0; i < 9; i++) printf("%d%c", (int)gram[i / 3][i % 3], i < 8 ? ' ' : '\n');

  wm_gemm_t refused[6] = {first, first, first, second, first, first};
  refused[0].k = 0;
  refused[1].c = NULL;
  refused[2].activation = WM_SWISH;
  refused[3].transpose_b = true;
  refused[4].most = 6;
  refused[5].batch = 2, refused[5].c_batch_stride = 1;
  for (int i = 0; i < 6; i++) puts(wm_gemm_start(&refused[i]) ? "started" : "refused");
}
