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

/* The cycles that a warp spends between these count towards the region `name`, a string literal, in the report and the
 * timeline. Regions may nest and overlap. Each mark is one no-op, after the name's address is put in a register. */
#define WM_REGION_BEGIN(name) WM_REGION_MARK(WM_MARK_ENTER, name)
#define WM_REGION_END(name) WM_REGION_MARK(WM_MARK_LEAVE, name)
#define WM_REGION_MARK(mark, name) \
  __asm__ volatile("slti x0, %0, %1" : : "r"("" name), "i"((int32_t)(mark) >> 20) : "memory")

#endif
