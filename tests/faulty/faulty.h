// What the faulty programs share.
#pragma once
#include <stdlib.h>
#include <string.h>

#ifndef FIXED
#define FIXED 0
#endif

#if __riscv_xlen == 32
#include <common.h>
#include <gemmini_mmio.h>

#include "../programs/support.h"

#define SHARED ((volatile float *)SMEM_BASE)
#define ARGUMENTS ((const kernel_arg_t *)KERNEL_ARG_DEV_MEM_ADDR)
#define OPERAND(name) ((float *)(uintptr_t)ARGUMENTS->addr_##name)

// A `main` that runs `task(id)` on every thread.
#define ON_EVERY_THREAD(task)                        \
  static void call_##task(int id, void *unused) {    \
    (void)unused;                                    \
    task(id);                                        \
  }                                                  \
  int main(void) { on_every_thread(call_##task); }

// A `main` that runs `task()` on one thread.
#define ON_ONE_THREAD(task) \
  int main(void) {          \
    if (vx_core_id() == 0) task(); \
  }

static inline void fence_and_barrier(void) {
  vx_fence();
  vx_barrier(1, NUM_WARPS);
}
#else
#include <include/gemmini.h>
#endif

#define SUMS (1u << 31)
#define ADD (1u << 30)

typedef elem_t block_t[DIM][DIM];

// Sets the unit up for matrices of this width.
static inline void configure(unsigned columns) {
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  for (int state = 0; state < 3; state++) {
    gemmini_extended3_config_ld(columns * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, state);
  }
  gemmini_config_st(columns * sizeof(elem_t));
}

// One loop over dense matrices of i x k and k x j blocks.
#define MULTIPLY(i, j, k, a, b, c)                                                                              \
  gemmini_loop_ws(i, j, k, 0, 0, 0, a, b, NULL, c, (k) * DIM, (j) * DIM, 0, (j) * DIM, false, false, false, false, \
                  false, NO_ACTIVATION, 0, 0, false)
