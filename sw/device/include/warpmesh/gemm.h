/* Matrix products on the whole cluster: the unit multiplies, and the warps do what it cannot.
 *
 * The warps transpose an operand beforehand if the unit cannot, and apply an activation to each finished tile of C, in
 * main memory, while the unit works on the next. */
#ifndef WARPMESH_GEMM_H
#define WARPMESH_GEMM_H

#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/matmul.h>
#include <warpmesh/swish.h>

#if WM_CLUSTERS != 1
#error "wm_gemm drives one cluster"
#endif

/* The barrier that wm_gemm uses. */
#define WM_GEMM_BARRIER (NUM_BARRIERS - 1)

/* Internal from here to wm_gemm_scratch_elements. */

/* A thread works on a strip: this many elements, one below the other, whose loads and arithmetic overlap. Neighbouring
 * lanes take neighbouring strips. A strip that would run off the bottom repeats the last row. */
#define WM_STRIP 4

/* One thread's part of turning a rows x columns matrix into its transpose. */
static inline void wm_transpose(const elem_t *from, elem_t *to, uint32_t rows, uint32_t columns, uint32_t thread) {
  for (uint32_t strip = thread; strip < wm_divide_up(rows, WM_STRIP) * columns; strip += WM_THREADS) {
    const uint32_t band = strip / columns, column = strip - band * columns;
    uint32_t row[WM_STRIP];
    elem_t value[WM_STRIP];
#pragma GCC unroll 4
    for (int i = 0; i < WM_STRIP; i++) {
      row[i] = i ? row[i - 1] + (row[i - 1] + 1 < rows) : band * WM_STRIP;
      value[i] = from[row[i] * columns + column];
    }
#pragma GCC unroll 4
    for (int i = 0; i < WM_STRIP; i++) to[column * rows + row[i]] = value[i];
  }
}

/* The activation that is left to the warps: swish for floats, and ReLU for integers. */
WM_INLINE wm_result_t wm_activate(wm_result_t x) {
#ifdef ELEM_T_IS_FLOAT
  return wm_narrow(wm_swish(wm_widen(x)));
#else
  return x & ~(x >> 31);
#endif
}

/* The part that one of `threads` threads takes in activating a tile of C. */
WM_INLINE void wm_activate_tile(wm_result_t *c, uint32_t stride, wm_tile_t tile, uint32_t thread, uint32_t threads) {
  wm_result_t *const corner = c + tile.row * stride + tile.column;
  for (uint32_t strip = thread; strip < wm_divide_up(tile.rows, WM_STRIP) * tile.columns; strip += threads) {
    const uint32_t band = strip / tile.columns, column = strip - band * tile.columns, top = band * WM_STRIP;
    wm_result_t *place[WM_STRIP], value[WM_STRIP];
#pragma GCC unroll 4
    for (int i = 0; i < WM_STRIP; i++) {
      place[i] = i ? place[i - 1] + (stride & -(uint32_t)(top + i < tile.rows)) : corner + top * stride + column;
      value[i] = *place[i];
    }
#pragma GCC unroll 4
    for (int i = 0; i < WM_STRIP; i++) *place[i] = wm_activate(value[i]);
  }
}

static inline bool wm_warps_transpose_a(const wm_gemm_t *gemm) {
  return gemm->transpose_a && (!WM_HAS_TRANSPOSES || (gemm->transpose_b && gemm->m <= gemm->n));
}

static inline bool wm_warps_transpose_b(const wm_gemm_t *gemm) {
  return gemm->transpose_b && (!WM_HAS_TRANSPOSES || (gemm->transpose_a && gemm->m > gemm->n));
}

/* The same product, with copies in `scratch` in place of the operands that the warps transpose. */
static inline wm_gemm_t wm_with_copies(const wm_gemm_t *gemm) {
  wm_gemm_t copied = *gemm;
  if (wm_warps_transpose_a(gemm)) {
    copied.a = copied.scratch;
    copied.scratch += gemm->m * gemm->k;
    copied.transpose_a = false;
  }
  if (wm_warps_transpose_b(gemm)) {
    copied.b = copied.scratch;
    copied.transpose_b = false;
  }
  return copied;
}

static inline void wm_transposing_thread(int thread, void *request) {
  const wm_gemm_t *gemm = (const wm_gemm_t *)request;
  const wm_gemm_t copied = wm_with_copies(gemm);
  if (copied.a != gemm->a) wm_transpose(gemm->a, (elem_t *)copied.a, gemm->k, gemm->m, thread);
  if (copied.b != gemm->b) wm_transpose(gemm->b, (elem_t *)copied.b, gemm->n, gemm->k, thread);
}

/* A product whose tiles the warps activate. Only core 0's has any progress. */
typedef struct {
  const wm_gemm_t *gemm;
  wm_tiling_t tiling;
  wm_progress_t progress;
} wm_pipeline_t;

/* Issues a tile, if it has rows, and returns how many loops that took. */
WM_APART uint32_t wm_feed(wm_pipeline_t *pipeline, const wm_tile_t *tile) {
  if (!tile->rows) return 0;
  const wm_product_t product = wm_product_of(pipeline->gemm);
  const wm_tiling_t tiling = pipeline->tiling;
  wm_progress_t progress = pipeline->progress;
  const uint32_t before = progress.slices;
  if (before == 0) wm_configure(&product, WEIGHT_STATIONARY);
  wm_issue_tile(&product, &tiling, *tile, &progress);
  pipeline->progress = progress;
  return progress.slices - before;
}

/* Thread 0 issues the next tile, waits for this one to reach main memory, and lets the others at it. Its warp takes no
 * share until the last tile, so that the unit is never kept waiting, unless there is no other warp. */
static inline void wm_activating_thread(int task, void *state) {
  wm_pipeline_t *const pipeline = (wm_pipeline_t *)state;
  const wm_tiling_t tiling = pipeline->tiling;
  wm_result_t *const c = pipeline->gemm->c;
  const uint32_t thread = (uint32_t)task, first_worker = WM_THREADS > WM_LANES ? WM_LANES : 0;
  for (wm_tile_t tile = wm_first_tile(&tiling), next; tile.rows; tile = next) {
    next = wm_next_tile(&tiling, tile);
    const uint32_t idle = next.rows ? first_worker : 0;
    if (thread == 0) {
      const wm_tile_t issued = next;
      wm_wait_for_loops(wm_feed(pipeline, &issued));
    }
    vx_barrier(WM_GEMM_BARRIER, WM_WARPS);
    if (thread >= idle) wm_activate_tile(c, tiling.n, tile, thread - idle, WM_THREADS - idle);
  }
}

/* Waking the warps takes a while, so the unit gets its first tile before that. */
static inline void wm_multiply_and_activate(const wm_gemm_t *gemm) {
  wm_pipeline_t pipeline;
  pipeline.gemm = gemm;
  pipeline.tiling = wm_tiling(gemm->m, gemm->n);
  pipeline.progress = wm_no_progress(&pipeline.tiling);
  const wm_tile_t first = wm_first_tile(&pipeline.tiling);
  if (vx_core_id() == 0) wm_feed(&pipeline, &first);
  vx_spawn_tasks_contiguous(WM_THREADS, wm_activating_thread, &pipeline);
}

/* How many elements `scratch` must have room for: those of the operands that the warps transpose. Often none. */
static inline size_t wm_gemm_scratch_elements(const wm_gemm_t *gemm) {
  return (size_t)gemm->k * ((wm_warps_transpose_a(gemm) ? gemm->m : 0) + (wm_warps_transpose_b(gemm) ? gemm->n : 0));
}

/* Computes any product. Every core's `main` calls it with the same arguments, once the operands are visible to all,
 * and it returns on each when C is complete. It writes nothing in main memory but C, `scratch` and the stacks, and
 * overwrites shared memory, the accumulator and the unit's configuration.
 *
 * Returns false, having done nothing, if an argument is invalid. */
static inline __attribute__((warn_unused_result)) bool wm_gemm(const wm_gemm_t *gemm) {
  if (!wm_gemm_is_valid(gemm)) return false;
  wm_gemm_t copied;
  if (!wm_unit_transposes(gemm)) {
    if (!gemm->scratch) return false;
    vx_spawn_tasks_contiguous(WM_THREADS, wm_transposing_thread, (void *)gemm);
    copied = wm_with_copies(gemm);
    gemm = &copied;
    vx_barrier(WM_GEMM_BARRIER, 1);
  }
  if (!wm_unit_activates(gemm->activation)) {
    wm_multiply_and_activate(gemm);
  } else if (vx_core_id() == 0) {
    wm_issue_gemm(gemm);
    wm_wait();
  }
  vx_barrier(WM_GEMM_BARRIER, 1);
  return true;
}

#endif
