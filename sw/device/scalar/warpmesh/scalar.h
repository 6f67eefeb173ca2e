/* The operator library on a scalar processor, which drives the unit through the exported driver. A source includes this
 * before any other part of the library.
 *
 * The processor is a cluster of one thread. It cannot reach shared memory, and the unit cannot reach its stack or its
 * variables. So whatever passes between the two besides tensors goes through a piece of main memory, the *exchange*.
 *
 * The order of a sum along a row depends on the cluster's size. A source with such operators defines WM_TAKES_TURNS as
 * 1. It then sees the configuration's sizes, and the processor takes the place of each thread in turn. */
#ifndef WARPMESH_SCALAR_H
#define WARPMESH_SCALAR_H

#define WM_SCALAR

#include <warpmesh/scalar_math.h>

#include <include/gemmini_params.h>
#include <stddef.h>
#include <warpmesh.h>
#include <warpmesh/isa.h>

enum { WM_CLUSTER_LANES = WM_CORES * WM_LANES };

#ifdef WM_TAKES_TURNS
#define WM_SPARE_CORE ((uint32_t)wm_processor.spares_core)
#else
#define WM_TAKES_TURNS 0
#define WM_SPARE_CORE 0
#undef WM_CORES
#undef WM_WARPS
#undef WM_LANES
#define WM_CORES 1
#define WM_WARPS 1
#define WM_LANES 1
#endif

/* The exchange has a few constants that the processor makes, and then the tiles that the unit hands over. No line of a
 * cache holds both. */
#define WM_CONSTANT_BYTES ((2 * DIM * DIM + 2 * DIM * sizeof(acc_t) + 127) / 128 * 128)
#define WM_EXCHANGE_BYTES (WM_CONSTANT_BYTES + ACC_ROWS * DIM * sizeof(acc_t))
#define WM_UNIT_SUMS ((acc_t *)(wm_processor.arena + WM_CONSTANT_BYTES))
#define WM_UNIT_CONSTANTS(array)                                        \
  __extension__({                                                       \
    _Static_assert(sizeof(array) <= WM_CONSTANT_BYTES, "they must fit"); \
    *(__typeof__(array) *)wm_processor.arena;                           \
  })

/* Some bytes of the arena. */
typedef struct {
  uint32_t offset, bytes;
} wm_range_t;

/* A call of the library, which returns false if it is refused. */
typedef struct {
  bool (*function)(const char *weights, char *arena);
  const wm_range_t *ranges; /* its operands and results but for weights, up to one of no bytes */
  bool spares_core;         /* on the cluster, it would */
} wm_call_t;

typedef struct {
  /* The caller of wm_run_call sets these. */
  const warpmesh_t *unit;
  char *arena;      /* which starts with the exchange */
  uintptr_t offset; /* a pointer, less the address at which the unit finds the same byte */

  const wm_range_t *ranges;
  bool spares_core;
  bool is_released;   /* the unit can see all that it will read */
  int status;         /* of the first failure, after which nothing more is sent or waited for */
  uint32_t words[4];  /* the operands of the next command */
  uint32_t warp, lane; /* whose turn it is */
} wm_processor_t;

extern wm_processor_t wm_processor;

/* The status of a call that the library refuses. The driver has none like it. */
#define WM_REFUSED (-100)

/* Makes a call, and returns its status. */
int wm_run_call(const wm_call_t *call, const char *weights);

static inline void wm_refuse(const char *why) {
  (void)why;
  if (!wm_processor.status) wm_processor.status = WM_REFUSED;
}

#endif
