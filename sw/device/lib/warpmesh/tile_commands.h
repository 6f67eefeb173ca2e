/* Issues the commands of a tiled matrix product. */
#ifndef WARPMESH_TILE_COMMANDS_H
#define WARPMESH_TILE_COMMANDS_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/commands.h>

#include "blocks.h"
#include "tile_walk.h"
#include "tiler.h"

/* C = c_scale * relu(a_scale A * b_scale B + d_scale D), as the unit computes it. */
typedef struct {
  const elem_t *a, *b;
  const void *d; /* may be null */
  void *c;
  uint32_t m, n, k;
  uint32_t a_stride, b_stride, d_stride, c_stride; /* elements between rows as stored */
  uint32_t batch, a_next, b_next, c_next;          /* products, and elements between them. They share D */
  scale_t a_scale, b_scale;
  float d_scale, c_scale;
  bool relu, transpose_a, transpose_b;
  bool low_d;  /* D holds elements, not sums */
  bool full_c; /* C holds the sums themselves, with no scale */
} wm_product_t;

WM_INLINE size_t wm_d_size(const wm_product_t *p) { return p->low_d ? sizeof(elem_t) : sizeof(acc_t); }

WM_INLINE size_t wm_c_size(const wm_product_t *p) { return p->full_c ? sizeof(acc_t) : sizeof(elem_t); }

/* Where an element is, by its place in the product and not in storage. */

WM_INLINE const elem_t *wm_a_at(const wm_product_t *p, size_t i, size_t k) {
  return p->a + i * (p->transpose_a ? 1 : p->a_stride) + k * (p->transpose_a ? p->a_stride : 1);
}

WM_INLINE const elem_t *wm_b_at(const wm_product_t *p, size_t k, size_t j) {
  return p->b + j * (p->transpose_b ? p->b_stride : 1) + k * (p->transpose_b ? 1 : p->b_stride);
}

WM_INLINE const void *wm_d_at(const wm_product_t *p, size_t i, size_t j) {
  return (const char *)p->d + (i * p->d_stride + j) * wm_d_size(p);
}

WM_INLINE void *wm_c_at(const wm_product_t *p, size_t i, size_t j) {
  return (char *)p->c + (i * p->c_stride + j) * wm_c_size(p);
}

/* Sets up the array, and load states 0, 1 and 2 for A, B and D. */
WM_INLINE void wm_configure_inputs(const wm_product_t *p, int dataflow) {
  gemmini_extended_config_ex(dataflow, NO_ACTIVATION, 0, 1, p->transpose_a, p->transpose_b);
  WM_CONFIG_LOAD(p->a_stride * sizeof(elem_t), p->a_scale, false, DIM, 1, 0);
  WM_CONFIG_LOAD(p->b_stride * sizeof(elem_t), p->b_scale, false, DIM, 1, 1);
  if (p->d) gemmini_extended3_config_ld(p->d_stride * wm_d_size(p), p->d_scale, p->low_d, 2);
}

WM_INLINE void wm_configure_output(const wm_product_t *p) {
  WM_COMMAND(CONFIG,
             WM_CONFIG_KIND(CONFIG_ST) | WM_CONFIG_STORE_ACTIVATION(p->relu ? RELU : NO_ACTIVATION) |
                 WM_CONFIG_STORE_FULL_WIDTH_RELU(p->relu),
             WM_CONFIG_STORE_STRIDE(p->c_stride * wm_c_size(p)) | WM_CONFIG_STORE_SCALE(wm_float_bits(p->c_scale)))
}

/* Loops use two sets of registers in turn. This one has no stage, and only turns to the other set. */
WM_INLINE void wm_next_loop_registers(void) {
  WM_ISSUE_WORDS(k_LOOP_WS, 0,
                 WM_LOOP_WS_SKIP_LOAD_A(1) | WM_LOOP_WS_SKIP_LOAD_B(1) | WM_LOOP_WS_SKIP_LOAD_D(1) |
                     WM_LOOP_WS_SKIP_COMPUTE(1) | WM_LOOP_WS_SKIP_STORE(1))
}

/* For the next loop, and every second one after it. */
WM_INLINE void wm_configure_loops(const wm_product_t *p) {
  WM_LOOP_SET(STRIDES_AB, p->a_stride, p->b_stride)
  WM_LOOP_SET(STRIDES_DC, p->d_stride, p->c_stride)
}

/* All that a weight-stationary product needs before its first slice. */
WM_INLINE void wm_configure(const wm_product_t *p) {
  wm_configure_inputs(p, WEIGHT_STATIONARY);
  wm_configure_output(p);
  wm_configure_loops(p);
}

/* Gives each set of loop registers half the scratchpad again, which Gemmini's programs take for granted. */
WM_INLINE void wm_restore_loops(void) {
  WM_LOOP_SET(SPAD_AB, 0, WM_HALF_SCRATCHPAD * DIM)
  wm_next_loop_registers();
  WM_LOOP_SET(SPAD_AB, WM_HALF_SCRATCHPAD * DIM, 2 * WM_HALF_SCRATCHPAD * DIM)
}

/* The unit as the tiler sees it. */
WM_INLINE wm_machine_t wm_machine(void) {
  const wm_machine_t unit = {DIM,           sizeof(elem_t),     2 * WM_HALF_SCRATCHPAD,      2 * WM_HALF_ACCUMULATOR,
                             WM_BEAT_BYTES, WM_BYTES_PER_CYCLE, WM_LOOP_CYCLES};
  return unit;
}

WM_INLINE wm_matrix_t wm_matrix(const void *first, uint32_t bytes, uint32_t stride, bool is_transposed, uint32_t next) {
  const wm_matrix_t matrix = {(uint32_t)WM_ADDRESS(first), (is_transposed ? 1 : stride) * bytes,
                              (is_transposed ? stride : 1) * bytes, next * bytes};
  return matrix;
}

WM_INLINE wm_work_t wm_work_of(const wm_product_t *p) {
  wm_work_t work;
  work.m = p->m;
  work.n = p->n;
  work.k = p->k;
  work.batch = p->batch;
  work.a = wm_matrix(p->a, sizeof(elem_t), p->a_stride, p->transpose_a, p->a_next);
  work.b = wm_matrix(p->b, sizeof(elem_t), p->b_stride, p->transpose_b, p->b_next);
  work.c = wm_matrix(p->c, wm_c_size(p), p->c_stride, false, p->c_next);
  work.d = wm_matrix(p->d, wm_d_size(p), p->d_stride, false, 0);
  work.has_d = p->d;
  work.transpose_a = p->transpose_a;
  work.transpose_b = p->transpose_b;
  work.finish_cycles = 0;
  work.most_height = work.most_width = work.most_depth = UINT32_MAX;
  return work;
}

/* Whether the compiler will make the estimates. Only Clang can be told to unroll a loop just where it folds away. */
WM_INLINE bool wm_is_free_to_plan(const wm_work_t *work) {
#ifdef __clang__
  (void)work;
  return WM_IS_CONSTANT(work->m + work->n + work->k + work->batch + work->transpose_a + work->transpose_b +
                        work->has_d + work->a.down + work->a.across + work->b.down + work->b.across + work->c.down +
                        work->d.down + work->most_height + work->most_width + work->most_depth);
#else
  return (void)work, false;
#endif
}

/* Out of line, so that small products do not pay for its registers. */
WM_NOINLINE wm_tiling_t wm_improved(wm_machine_t unit, wm_work_t work, wm_tiling_t best, uint32_t candidates) {
  wm_improve(&unit, &work, &best, candidates);
  return best;
}

WM_INLINE wm_tiling_t wm_plan_tiles(const wm_machine_t *unit, const wm_work_t *work) {
  wm_tiling_t best = wm_first_plan(unit, work);
  if (best.is_one_loop) return best;
  if (wm_is_free_to_plan(work)) {
    /* The count stays unknown until the sizes are known, or Clang would spend seconds on unrolling dead code. */
    wm_improve(unit, work, &best, WM_IS_CONSTANT(work->m ^ work->n ^ work->k) ? (uint32_t)WM_CANDIDATES : work->m);
  } else if (wm_affordable(unit, work)) {
    best = wm_improved(*unit, *work, best, wm_affordable(unit, work));
  }
  return best;
}

/* A value that is known to fit, in its place in the low word of an operand. */
#define WM_PLACE(field, value) ((uint32_t)WM_##field(1) * (value))

WM_INLINE void wm_issue_bounds(uint32_t rows, uint32_t columns, uint32_t depth) {
  WM_COMMAND(LOOP_WS_CONFIG_BOUNDS,
             WM_PLACE(LOOP_BOUNDS_PAD_I, wm_padding(rows)) | WM_PLACE(LOOP_BOUNDS_PAD_J, wm_padding(columns)) |
                 WM_LOOP_BOUNDS_PAD_K(1) * wm_padding(depth),
             WM_PLACE(LOOP_BOUNDS_I, wm_blocks(rows)) | WM_PLACE(LOOP_BOUNDS_J, wm_blocks(columns)) |
                 WM_LOOP_BOUNDS_K(1) * wm_blocks(depth))
}

/* Issues a slice whose bounds are set, and the store of its tile if `stores`. */
WM_INLINE void wm_issue_slice(const wm_product_t *p, const wm_loop_t *loop, bool stores) {
  WM_LOOP_SET(ADDRS_AB, loop->a, loop->b)
  WM_LOOP_SET(ADDRS_DC, loop->is_first ? loop->d : 0, stores ? loop->c : 0)
  WM_LOOP_SET(SPAD_AB, loop->a_row, loop->b_end)
  WM_ISSUE_WORDS(k_LOOP_WS,
                 WM_PLACE(LOOP_WS_ACCUMULATE, !loop->is_first || p->d) | WM_PLACE(LOOP_WS_FULL_C, p->full_c) |
                     WM_PLACE(LOOP_WS_LOW_D, p->low_d),
                 WM_PLACE(LOOP_WS_TRANSPOSE_A, p->transpose_a) | WM_PLACE(LOOP_WS_TRANSPOSE_B, p->transpose_b) |
                     WM_PLACE(LOOP_WS_SKIP_LOAD_D, !p->d) | WM_PLACE(LOOP_WS_EXPLICIT_ROW, 1) |
                     WM_PLACE(LOOP_WS_SKIP_LOAD_A, !loop->loads_a) | WM_PLACE(LOOP_WS_SKIP_LOAD_B, !loop->loads_b) |
                     WM_PLACE(LOOP_WS_ACCUMULATOR_ROW, loop->c_row))
  /* The other set of registers needs the strides too, and the first slice need not wait for that. */
  if (loop->is_opening) wm_configure_loops(p);
}

/* The visitor of a product that goes straight to main memory. */
WM_INLINE bool wm_issue_loop(void *product, const wm_loop_t *loop) {
  if (loop->is_resized) wm_issue_bounds(loop->rows, loop->columns, loop->depth);
  wm_issue_slice((const wm_product_t *)product, loop, loop->is_last);
  return true;
}

/* Issues a product on a unit that has been configured for it, without waiting. */
WM_INLINE void wm_issue_loops(const wm_product_t *p, const wm_tiling_t *plan) {
  const wm_machine_t unit = wm_machine();
  const wm_work_t work = wm_work_of(p);
  wm_walk(&unit, &work, plan, wm_issue_loop, (void *)p);
  wm_restore_loops();
}

#endif
