/* Matrix products on the whole cluster: the unit multiplies, and the warps do what it cannot.
 *
 * The warps transpose an operand beforehand if the unit cannot, and apply an activation to each finished tile of C, in
 * main memory, while the unit works on the next. */
#ifndef WARPMESH_GEMM_H
#define WARPMESH_GEMM_H

#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/matmul.h>
#include <warpmesh/swish.h>

#if WM_CLUSTERS != 1
#error "wm_gemm drives one cluster"
#endif

/* The barrier that wm_gemm uses. */
#define WM_GEMM_BARRIER (NUM_BARRIERS - 1)

/* Internal from here to wm_gemm_scratch_elements. */

#define WM_THREADS (WM_CORES * WM_WARPS * WM_LANES)

/* A thread works on a strip: this many elements, one below the other, whose loads and arithmetic overlap. Neighbouring
 * lanes take neighbouring strips. A strip that would run off the bottom repeats the last row. */
#define WM_STRIP 4

static inline void wm_gather_warps(void) {
  vx_fence();
  vx_barrier(WM_GEMM_BARRIER, WM_WARPS);
}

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
static inline __attribute__((always_inline)) wm_result_t wm_activate(wm_result_t x) {
#ifdef ELEM_T_IS_FLOAT
  return wm_narrow(wm_swish(wm_widen(x)));
#else
  return x & ~(x >> 31);
#endif
}

/* The part that one of `threads` threads takes in activating a tile of C. */
static inline void wm_activate_tile(const wm_gemm_t *gemm, wm_tile_t tile, uint32_t thread, uint32_t threads) {
  const uint32_t stride = gemm->n;
  wm_result_t *const corner = gemm->c + tile.row * stride + tile.column;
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

/* Replaces the operands that the unit cannot transpose with transposed copies. */
static inline void wm_transpose_operands(wm_gemm_t *gemm, uint32_t thread) {
  const bool a = wm_warps_transpose_a(gemm), b = wm_warps_transpose_b(gemm);
  if (a) {
    wm_transpose(gemm->a, gemm->scratch, gemm->k, gemm->m, thread);
    gemm->a = gemm->scratch;
    gemm->scratch += gemm->m * gemm->k;
    gemm->transpose_a = false;
  }
  if (b) {
    wm_transpose(gemm->b, gemm->scratch, gemm->n, gemm->k, thread);
    gemm->b = gemm->scratch;
    gemm->transpose_b = false;
  }
  if (a || b) wm_gather_warps();
}

/* Thread 0 issues each tile, waits for the tile before it to reach main memory, and lets the others at that one. Its
 * warp takes no share until the last tile, so that the unit is never kept waiting, unless there is no other warp. */
static inline void wm_gemm_thread(int task, void *request) {
  const uint32_t thread = (uint32_t)task, first_worker = WM_THREADS > WM_LANES ? WM_LANES : 0;
  wm_gemm_t gemm = *(const wm_gemm_t *)request;
  wm_transpose_operands(&gemm, thread);
  const bool activate = !wm_unit_activates(gemm.activation);
  if (thread != 0 && !activate) return;

  const wm_product_t product = wm_product_of(&gemm);
  const wm_tiling_t tiling = wm_tiling(gemm.m, gemm.n);
  const uint32_t tiles = wm_tile_count(&tiling);
  wm_progress_t progress = WM_PROGRESS_AT_START;
  if (thread == 0) wm_configure(&product, WEIGHT_STATIONARY);
  for (uint32_t next = 0; next <= tiles; next++) {
    const uint32_t loops = thread == 0 && next < tiles ? wm_issue_tile(&product, &tiling, next, &progress) : 0;
    if (next == 0 || !activate) continue;
    if (thread == 0) wm_wait_for_loops(loops);
    vx_barrier(WM_GEMM_BARRIER, WM_WARPS);
    const uint32_t idle = next < tiles ? first_worker : 0;
    if (thread >= idle) wm_activate_tile(&gemm, wm_tile(&tiling, next - 1), thread - idle, WM_THREADS - idle);
  }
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
  if (!wm_gemm_is_valid(gemm) || (!gemm->scratch && !wm_unit_transposes(gemm))) return false;
  const bool first_core = vx_core_id() == 0;
  if (!wm_unit_transposes(gemm) || !wm_unit_activates(gemm->activation)) {
    vx_spawn_tasks_contiguous(WM_THREADS, wm_gemm_thread, (void *)gemm);
  } else if (first_core) {
    wm_gemm_thread(0, (void *)gemm);
  }
  if (first_core) wm_wait();
  vx_barrier(WM_GEMM_BARRIER, 1);
  return true;
}

#endif
