/* How a Virgo-style kernel gets its arguments and marks the part that is timed. */
#ifndef WARPMESH_COMMON_H
#define WARPMESH_COMMON_H

#include <stdint.h>
#include <warpmesh/isa.h>

#define KERNEL_ARG_DEV_MEM_ADDR WM_ARGUMENTS
#define DEV_SMEM_START_ADDR WM_SHARED_BASE

/* What the host puts at KERNEL_ARG_DEV_MEM_ADDR. Matrices are dense and row-major. */
typedef struct {
  union {
    struct { /* C (m x n) = A (m x k) B (k x n) */
      uint32_t dim_m, dim_n, dim_k;
      uint64_t addr_a, addr_b, addr_c;
    };
    struct { /* attention */
      uint32_t dim_seqlen, dim_headdim;
      uint64_t addr_q, addr_k, addr_v, addr_o;
    };
  };
} kernel_arg_t;

/* A run's kernel cycles go from the first MARK_BEG to the last MARK_END. Both are no-ops to the processor. */
#define MARK_BEG() __asm__ volatile("slti x0, x1, %0" : : "i"((int32_t)WM_MARK_BEGIN >> 20) : "memory")
#define MARK_END() __asm__ volatile("slti x0, x1, %0" : : "i"((int32_t)WM_MARK_END >> 20) : "memory")

#endif
