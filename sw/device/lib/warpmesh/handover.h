/* How the unit hands a tile of sums to the warps, which finish it, through one of two buffers. Floats go through shared
 * memory, so that C crosses the bus only once. Integer sums are too wide for its rows, and go through `scratch`.
 *
 * The first core's `main` issues the tiles, with wm_hand_over and wm_end_handover. The other cores' call wm_take_over.
 * Every warp but the issuing one takes a share, so that the unit is never kept waiting.
 *
 * A scalar processor reaches no shared memory. Its buffers are in the exchange, and it finishes the tiles itself. */
#ifndef WARPMESH_HANDOVER_H
#define WARPMESH_HANDOVER_H

#include <warpmesh/clusters.h>

#include "gemm_finish.h"

/* The blocks in a buffer. It has at most 2^15 elements, and both have at most a quarter of the scratchpad. */
#define WM_HANDED_BLOCKS                                    \
  wm_min(wm_min(WM_HALF_ACCUMULATOR, 0x8000 / (DIM * DIM)), \
         WM_INTEGER_UNIT ? UINT32_MAX : wm_max(1, WM_HALF_SCRATCHPAD / 4))
#define WM_HANDED_ELEMENTS (WM_HANDED_BLOCKS * DIM * DIM)

#ifdef WM_SCALAR
#define WM_HANDS_ON_CHIP false
#else
#define WM_HANDS_ON_CHIP (!WM_INTEGER_UNIT)
#endif

/* A thread takes a strip at a time: this many elements, one below the other. */
#define WM_STRIP_ROWS (DIM < 4 ? DIM : 4)

/* The elements of `scratch` that the buffers take. */
WM_INLINE size_t wm_handover_scratch(void) {
  return WM_INTEGER_UNIT ? (WM_CLUSTERS * 2 * WM_HANDED_ELEMENTS + 1) * sizeof(acc_t) : 0;
}

/* What is left of the unit. */
WM_INLINE wm_machine_t wm_handover_machine(void) {
  wm_machine_t unit = wm_machine();
  if (!WM_INTEGER_UNIT) unit.operand_blocks -= 2 * WM_HANDED_BLOCKS;
  unit.sum_blocks = 2 * WM_HANDED_BLOCKS;
  return unit;
}

/* The scratchpad row of a buffer of floats. */
WM_INLINE uint32_t wm_handed_row(uint32_t buffer) {
  return (wm_handover_machine().operand_blocks + buffer * WM_HANDED_BLOCKS) * DIM;
}

#define WM_FINISHING_THREADS (WM_THREADS - WM_LANES)

typedef struct {
  wm_finish_t finish;
  uint32_t c_stride;
  acc_t *sums; /* the two buffers, if they are in main memory */
} wm_handover_t;

WM_INLINE wm_handover_t wm_handover_of(const wm_gemm_t *gemm, uint32_t c_stride) {
#ifdef WM_SCALAR
  acc_t *const sums = WM_UNIT_SUMS;
#else
  acc_t *const sums = (acc_t *)(uintptr_t)wm_round_up((uintptr_t)gemm->scratch, sizeof(acc_t));
#endif
  const wm_handover_t handover = {wm_finish_of(gemm), c_stride, sums + wm_cluster_id() * 2 * WM_HANDED_ELEMENTS};
  return handover;
}

typedef struct {
  uint32_t rows, columns;
  uint32_t column, at;  /* of its first element in C */
  uint32_t sums_stride; /* that stores to main memory are configured for */
} wm_handed_t;

/* What the warps are told of a buffer. */
typedef struct {
  wm_handed_t tile;
  uint32_t reciprocal; /* of its columns. Dividing by multiplying is exact while the two multiply to less than 2^31 */
  bool is_last;
} wm_notice_t;

static inline wm_notice_t *wm_notice(uint32_t buffer) {
  static wm_notice_t notices[WM_CLUSTERS][2];
  return &notices[wm_cluster_id()][buffer];
}

WM_INLINE void wm_finish_rows(const wm_handover_t *handover, const wm_handed_t *tile, uint32_t buffer, uint32_t row,
                              uint32_t column, int height) {
  const uint32_t stride = handover->c_stride;
  float x[WM_STRIP_ROWS];
#ifdef ELEM_T_IS_FLOAT
  const uint32_t block = row / DIM * wm_blocks(tile->columns) + column / DIM;
  const elem_t *const handed =
      (const elem_t *)WM_SHARED_BASE + (wm_handed_row(buffer) + block * DIM + row % DIM) * DIM + column % DIM;
  WM_EACH(i, height) x[i] = wm_load(handed + i * DIM);
#else
  const acc_t *const handed = handover->sums + buffer * WM_HANDED_ELEMENTS + row * tile->sums_stride + column;
  WM_EACH(i, height) x[i] = (float)handed[i * tile->sums_stride];
#endif
  wm_finish_strip(&handover->finish, x, height, tile->column + column, tile->at + row * stride + column, stride);
}

/* The part that one of `threads` threads takes in finishing a tile. Neighbours take neighbouring strips. */
WM_INLINE void wm_finish_tile(const wm_handover_t *handover, wm_notice_t notice, uint32_t buffer, uint32_t thread,
                              uint32_t threads) {
  const wm_handed_t tile = notice.tile;
  for (uint32_t strip = thread;; strip += threads) {
    const uint32_t line = (uint32_t)((uint64_t)(2 * strip) * notice.reciprocal >> 32);
    const uint32_t column = strip - line * tile.columns;
    uint32_t row = line * WM_STRIP_ROWS;
    if (row + WM_STRIP_ROWS <= tile.rows) {
      wm_finish_rows(handover, &tile, buffer, row, column, WM_STRIP_ROWS);
      continue;
    }
    if (row >= tile.rows) return;
#pragma GCC unroll 1
    for (; row < tile.rows; row++) wm_finish_rows(handover, &tile, buffer, row, column, 1);
  }
}

WM_INLINE void wm_finish_tiles(const void *given, wm_activation_t activation) {
  wm_handover_t handover = *(const wm_handover_t *)given;
  handover.finish.activation = activation;
  const uint32_t thread = (uint32_t)vx_hart_id() % WM_THREADS - WM_LANES;
  for (uint32_t buffer = 0;; buffer ^= 1) {
    vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
    const wm_notice_t notice = *wm_notice(buffer);
    wm_finish_tile(&handover, notice, buffer, thread, WM_FINISHING_THREADS);
    if (notice.is_last) return;
  }
}

/* Each activation has a function of its own, since the constants of all would not fit in the registers. */
#define WM_FINISHER(kind) \
  static inline void wm_finish_with_##kind(const void *handover) { wm_finish_tiles(handover, WM_##kind); }
WM_EACH_ACTIVATION(WM_FINISHER)
#undef WM_FINISHER

typedef void wm_finisher_t(const void *handover);

WM_INLINE wm_finisher_t *wm_finisher(const wm_handover_t *handover) {
#define WM_FINISHER(kind) \
  if (!WM_INTEGER_UNIT && handover->finish.activation == WM_##kind) return wm_finish_with_##kind;
  WM_EACH_ACTIVATION(WM_FINISHER)
#undef WM_FINISHER
  return wm_finish_with_NO_ACTIVATION;
}

WM_INLINE void wm_take_over(const wm_handover_t *handover) { wm_spawn_all(wm_finisher(handover), handover); }

#ifdef WM_SCALAR
WM_NOINLINE void wm_release_buffer(const wm_handover_t *handover, uint32_t buffer) {
  const wm_finish_t finish = handover->finish;
  const wm_handed_t tile = wm_notice(buffer)->tile;
  const wm_result_t *sums = (const wm_result_t *)(handover->sums + buffer * WM_HANDED_ELEMENTS);
  wm_acquire(sums, tile.rows * tile.sums_stride * sizeof *sums);
  for (uint32_t row = 0; row < tile.rows; row++, sums += tile.sums_stride) {
    const uint32_t at = tile.at + row * handover->c_stride;
    for (uint32_t i = 0; i < tile.columns; i++) wm_finish_one(&finish, sums[i], tile.column + i, at + i);
  }
}
#else
/* Lets the warps at a buffer, once they are done with the other. On a machine of one warp, the caller finishes it. */
WM_INLINE void wm_release_buffer(const wm_handover_t *handover, uint32_t buffer) {
  if (WM_FINISHING_THREADS) {
    vx_barrier(WM_KERNEL_BARRIER, WM_WARPS);
  } else {
    wm_finish_tile(handover, *wm_notice(buffer), buffer, 0, 1);
  }
}
#endif

/* Has the unit store a tile from this accumulator row, and lets the warps at the one before. `number` counts the tiles
 * from 0, and at least `loops` loops have been issued since the last. */
WM_INLINE void wm_hand_over(const wm_handover_t *handover, wm_handed_t tile, uint32_t c_row, uint32_t number,
                            uint32_t loops) {
  const uint32_t buffer = number % 2;
  if (number) {
    wm_wait_for_loops(loops);
    wm_release_buffer(handover, !buffer);
  }
  wm_issue_bounds(tile.rows, tile.columns, 1);
  if (!WM_HANDS_ON_CHIP) WM_LOOP_SET(ADDRS_DC, 0, WM_ADDRESS(handover->sums + buffer * WM_HANDED_ELEMENTS))
  WM_LOOP(false, false, WM_INTEGER_UNIT, false, false, NO_ACTIVATION, 0, 0, false,
          WM_LOOP_WS_SKIP_LOAD_A(1) | WM_LOOP_WS_SKIP_LOAD_B(1) | WM_LOOP_WS_SKIP_LOAD_D(1) |
              WM_LOOP_WS_SKIP_COMPUTE(1) | WM_LOOP_WS_EXPLICIT_ROW(1) | WM_LOOP_WS_ACCUMULATOR_ROW(c_row) |
              (WM_HANDS_ON_CHIP ? WM_LOOP_WS_SPAD_ONLY(1) | WM_LOOP_WS_C_ROW(wm_handed_row(buffer)) : 0))
  if (!number && WM_WARPS > 1) wm_spawn_others(wm_finisher(handover), handover);
  const wm_notice_t notice = {tile, 0x80000000u / tile.columns + 1, false};
  *wm_notice(buffer) = notice;
  vx_fence();
}

/* Returns when this core is done with all `count` tiles, of which there is at least one. */
WM_INLINE void wm_end_handover(const wm_handover_t *handover, uint32_t count) {
  const uint32_t buffer = (count - 1) % 2;
  wm_notice(buffer)->is_last = true;
  vx_fence();
  wm_restore_loops();
  wm_wait();
  wm_release_buffer(handover, buffer);
  vx_wspawn_wait();
}

#endif
