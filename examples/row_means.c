/* The kernel of docs/tutorial-kernel.md. The matrix unit computes C = A * B, and the warps take the mean of each row.
 * It needs an fp32 unit. -DNO_WAIT plants a race, and -DUSE_DOUBLE a slow line, for the tutorial to find. */
#include <common.h>
#include <stdio.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/matmul.h>

enum { M = 256, N = 16, K = 8 };
float a[M][K], b[K][N], c[M][N], means[M];

static void fill(int row, void *unused) {
  (void)unused;
  for (int k = 0; k < K; k++) a[row][k] = (float)row;
  if (row < K) {
    for (int n = 0; n < N; n++) b[row][n] = (float)n;
  }
}

static void average(int row, void *unused) {
  (void)unused;
  float mean = 0;
#ifdef USE_DOUBLE
  for (int n = 0; n < N; n++) mean += c[row][n] * (1.0 / N);
#else
  for (int n = 0; n < N; n++) mean += c[row][n] * (1.0f / N);
#endif
  means[row] = mean;
}

int main(void) {
  vx_spawn_tasks(M, fill, NULL);
  vx_barrier(0, 1);

  MARK_BEG();
  if (vx_core_id() == 0) {
    static const wm_gemm_t product = {.a = a[0], .b = b[0], .c = c[0], .m = M, .n = N, .k = K};
    if (!wm_gemm_start(&product)) return 1;
#ifndef NO_WAIT
    wm_wait();
#endif
  }
  vx_barrier(0, 1);

  vx_spawn_tasks(M, average, NULL);
  vx_barrier(0, 1);
  MARK_END();

  if (vx_core_id() == 0) printf("the last row's mean is %g\n", means[M - 1]);
  return 0;
}
