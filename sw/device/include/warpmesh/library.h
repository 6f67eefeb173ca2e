/* What the functions of Gemmini's library share.
 *
 * One thread calls them. Matrices are in main memory and strides count elements. Each call overwrites the scratchpad,
 * the accumulator and the unit's configuration, and returns when its result is complete. */
#ifndef WARPMESH_LIBRARY_H
#define WARPMESH_LIBRARY_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <warpmesh/commands.h>

/* Who does the work: the array in either dataflow, or the calling thread. All three give the same bits. */
enum tiled_matmul_type_t { OS, WS, CPU };

/* These functions return nothing, so a request that cannot be met ends the program. */
static inline __attribute__((noreturn)) void wm_refuse(const char *why) {
  puts(why);
  exit(1);
}

/* The unit's addition, which wraps on integers. */
static inline acc_t wm_add(acc_t a, acc_t b) {
#ifdef ELEM_T_IS_FLOAT
  return a + b;
#else
  return (acc_t)((uint32_t)a + (uint32_t)b);
#endif
}

/* What the unit stores for a sum, at element width. */
static inline elem_t wm_stored(acc_t sum, bool relu, acc_scale_t scale) {
  return wm_narrow(ACC_SCALE(relu && sum < 0 ? 0 : sum, scale));
}

/* The local address of an accumulator row. */
static inline uint32_t wm_accumulator_row(uint32_t row, bool add) {
  return (uint32_t)(WM_LOCAL_ACCUMULATOR(1) | WM_LOCAL_ACCUMULATE(add) | WM_LOCAL_ROW(row));
}

#endif
