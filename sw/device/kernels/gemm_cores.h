/* What the two kernels share that leave the matrix unit out. They take the same wm_gemm_t as gemm.c.
 *
 * Elements are widened to sums as they are loaded. Each sum starts from its bias and takes one fused multiply-add for
 * each k, in ascending order, so both kernels give the same bits. */
#pragma once

#include <common.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/swish.h>

#include "../lib/warpmesh/gemm_product.h"

#define UNROLLED(i, count) _Pragma("GCC unroll 8") for (uint32_t i = 0; i < (count); i++)

WM_INLINE acc_t first_sum(const wm_gemm_t &gemm, uint32_t row, uint32_t column) {
  if (!gemm.bias || row >= gemm.m || column >= gemm.n) return 0;
  return gemm.bias[(gemm.bias_is_row ? 0 : row * gemm.n) + column];
}

WM_NOINLINE wm_result_t activated(acc_t sum, wm_activation_t activation) {
  if (activation == WM_RELU && sum < 0) sum = 0;
#ifdef ELEM_T_IS_FLOAT
  return activation == WM_SWISH ? wm_narrow(wm_swish(wm_widen(wm_narrow(sum)))) : wm_narrow(sum);
#else
  return sum;
#endif
}

/* Stores an element of C, unless it is beyond the edge. */
WM_INLINE void finish(const wm_gemm_t &gemm, uint32_t row, uint32_t column, acc_t sum) {
  const bool is_plain = sizeof(wm_result_t) == sizeof(acc_t) && gemm.activation == WM_NO_ACTIVATION;
  if (row < gemm.m && column < gemm.n) gemm.c[row * gemm.n + column] = is_plain ? sum : activated(sum, gemm.activation);
}

/* `main`, given what each thread of the machine does. */
WM_INLINE int on_every_thread(vx_spawn_tasks_cb thread) {
  MARK_BEG();
  if (!wm_gemm_is_valid((const wm_gemm_t *)KERNEL_ARG_DEV_MEM_ADDR)) return 1;
  vx_spawn_tasks_cluster(WM_ALL_THREADS, thread, (void *)KERNEL_ARG_DEV_MEM_ADDR);
  wm_meet();
  MARK_END();
  return 0;
}
