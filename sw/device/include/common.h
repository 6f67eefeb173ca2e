/* How a Virgo-style kernel gets its arguments and marks the part that is timed. */
#ifndef WARPMESH_COMMON_H
#define WARPMESH_COMMON_H

#include <stdint.h>
#include <warpmesh/arguments/virgo.h>
#include <warpmesh/isa.h>

#define KERNEL_ARG_DEV_MEM_ADDR WM_ARGUMENTS
#define DEV_SMEM_START_ADDR WM_SHARED_BASE

/* A run's kernel cycles go from the first MARK_BEG to the last MARK_END. Both are no-ops to the processor. */
#define MARK_BEG() __asm__ volatile("slti x0, x1, %0" : : "i"((int32_t)WM_MARK_BEGIN >> 20) : "memory")
#define MARK_END() __asm__ volatile("slti x0, x1, %0" : : "i"((int32_t)WM_MARK_END >> 20) : "memory")

#endif
