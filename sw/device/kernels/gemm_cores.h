/* What the two kernels share that leave the matrix unit out. They take the same wm_gemm_t as gemm.c, for one
 * product of dense matrices.
 *
 * Elements are widened to sums as they are loaded. Each sum starts from its bias and takes one fused multiply-add for
 * each k, in ascending order, so both kernels give the same bits. */
#pragma once

#include <common.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>

#include "../lib/warpmesh/gemm_finish.h"

#define UNROLLED(i, count) _Pragma("GCC unroll 8") for (uint32_t i = 0; i < (count); i++)

WM_INLINE acc_t first_sum(const wm_gemm_t &gemm, uint32_t row, uint32_t column) {
  if (!gemm.bias || row >= gemm.m || column >= gemm.n) return 0;
  return gemm.bias[(gemm.bias_is_row ? 0 : row * gemm.n) + column];
}

WM_NOINLINE void finish_element(const wm_gemm_t &gemm, uint32_t column, uint32_t at, acc_t sum) {
  if (WM_INTEGER_UNIT && !gemm.quantized) {
    gemm.c[at] = gemm.activation == WM_RELU && sum < 0 ? 0 : sum;
    return;
  }
  const wm_finish_t finish = wm_finish_of(&gemm);
  float x = WM_INTEGER_UNIT || gemm.activation == WM_RELU ? sum : wm_widen(wm_narrow(sum));
  wm_finish_strip(&finish, &x, 1, column, at, 0);
}

/* Stores an element of C, unless it is beyond the edge. */
WM_INLINE void finish(const wm_gemm_t &gemm, uint32_t row, uint32_t column, acc_t sum) {
  if (row >= gemm.m || column >= gemm.n) return;
  if (gemm.activation != WM_NO_ACTIVATION || (WM_INTEGER_UNIT && gemm.quantized)) {
    finish_element(gemm, column, row * gemm.n + column, sum);
  } else {
    gemm.c[row * gemm.n + column] = WM_INTEGER_UNIT ? sum : wm_narrow(sum);
  }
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
