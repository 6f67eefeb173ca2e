/* Estimates the cycles of a plan: those of whichever part of the machine has most to do, and those at the two ends, in
 * which the parts cannot overlap. It leaves out what all plans have in common. */
#ifndef WARPMESH_TILE_COST_H
#define WARPMESH_TILE_COST_H

#include "tile_plan.h"

/* Cycles for an answer from main memory, and for the host and its helpers to meet over a finished tile. */
#define WM_MEMORY_LATENCY 120
#define WM_MEETING_CYCLES 2000

WM_INLINE uint64_t wm_longer(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* What one pass over a matrix takes of a DMA engine, which moves a row of a block in a cycle, and of main memory. */
typedef struct {
  uint32_t engine, memory;
} wm_pass_t;

/* The matrix is stored in `lines` of `length` values, and each line is moved in `pieces`. A piece that is out of step
 * with the bus takes a beat more, unless it runs on into the next line. The first is taken to be in step, since a
 * compiler does not know addresses. */
WM_INLINE wm_pass_t wm_pass(const wm_machine_t *unit, const wm_matrix_t *matrix, bool is_transposed, uint32_t lines,
                            uint32_t length, uint32_t pieces, uint32_t piece_blocks) {
  const uint32_t pitch = is_transposed ? matrix->across : matrix->down;
  const uint32_t bytes = is_transposed ? matrix->down : matrix->across;
  const bool is_aligned = (pitch | piece_blocks * unit->dim * bytes) % unit->beat_bytes == 0;
  const bool runs_on = pieces == 1 && pitch == length * bytes;
  const uint32_t moved = lines * (length * bytes + (is_aligned || runs_on ? 0 : pieces * (unit->beat_bytes - bytes)));
  wm_pass_t pass;
  pass.engine = wm_max(lines * wm_divide_up(length, unit->dim), moved / unit->beat_bytes);
  pass.memory = moved / unit->bytes_per_cycle;
  return pass;
}

WM_INLINE uint32_t wm_pass_cycles(wm_pass_t pass) { return wm_max(pass.engine, pass.memory); }

WM_INLINE uint64_t wm_cost(const wm_machine_t *unit, const wm_work_t *work, const wm_tiling_t *plan) {
  const wm_sides_t sides = wm_sides(unit, work);
  const uint32_t dim = unit->dim, m = work->m, n = work->n, k = work->k;
  const uint32_t strips = wm_divide_up(sides.m, plan->height), panels = wm_divide_up(sides.n, plan->width);
  const uint32_t slices = wm_divide_up(sides.k, plan->depth), tiles = strips * panels;

  const bool flips_a = work->transpose_a, flips_b = work->transpose_b, has_d = work->has_d;
  const wm_pass_t a = wm_pass(unit, &work->a, flips_a, flips_a ? k : m, flips_a ? m : k, flips_a ? strips : slices,
                              flips_a ? plan->height : plan->depth);
  const wm_pass_t b = wm_pass(unit, &work->b, flips_b, flips_b ? n : k, flips_b ? k : n, flips_b ? slices : panels,
                              flips_b ? plan->depth : plan->width);
  const wm_pass_t c = wm_pass(unit, &work->c, false, m, n, panels, plan->width);
  const wm_pass_t d = wm_pass(unit, &work->d, false, !has_d ? 0 : work->d.down ? m : strips, n, panels, plan->width);
  const uint64_t a_passes = plan->keeps_a ? 1 : panels, b_passes = plan->keeps_b ? 1 : strips;

  /* A block of weights takes `dim` cycles to enter, and a transposed block of A as many to pass. */
  const uint32_t rows = flips_a || plan->height == 1 ? sides.m * dim : m;
  const uint64_t array = (uint64_t)(sides.n * sides.k) * rows;
  const uint64_t loads = a_passes * a.engine + b_passes * b.engine + d.engine;
  const uint64_t memory = a_passes * a.memory + b_passes * b.memory + c.memory + d.memory;

  /* One slice's load and product, and one tile's bias and store. */
  const uint32_t load = wm_pass_cycles(a) / (strips * slices) + wm_pass_cycles(b) / (panels * slices);
  const uint32_t product = wm_divide_up(rows, strips) * wm_divide_up(sides.n, panels) * plan->depth;
  const uint32_t bias = wm_pass_cycles(d) / tiles, store = wm_pass_cycles(c) / tiles;

  /* The tile that loads a kept panel may wait for it. */
  const uint32_t waits = plan->keeps_b && load > product ? panels * (slices - 1) * (load - product) : 0;

  /* A buffer of the accumulator is loaded, multiplied into and stored in turn. */
  const uint32_t buffers = wm_min(unit->sum_blocks / (plan->height * plan->width), 8);
  const uint32_t latency = (has_d ? 2 : 1) * WM_MEMORY_LATENCY;
  const uint64_t ring = (array + (uint64_t)tiles * (bias + store + latency)) * (256 / buffers) / 256;

  /* Starting a panel takes the host as long as a loop, and so does starting a tile, unless that is in a run. */
  const uint32_t apart = m == sides.m * dim && sides.m % plan->height == 0 ? 1 : 3;
  const uint32_t starts = panels * (1 + (plan->keeps_b && slices == 1 ? wm_min(strips, apart) : strips));
  const uint64_t issue = ((uint64_t)tiles * slices + starts) * unit->loop_cycles;
  const uint32_t finish = work->finish_cycles ? work->finish_cycles * (m * sides.n / tiles) + WM_MEETING_CYCLES : 0;

  const uint32_t fill = load + bias, drain = store + finish;
  uint64_t cycles = work->batch * wm_longer(array + waits, ring) + fill + drain;
  cycles = wm_longer(cycles, work->batch * issue - 2 * unit->loop_cycles + fill + product + drain);
  cycles = wm_longer(cycles, work->batch * loads + product + drain);
  cycles = wm_longer(cycles, work->batch * memory + product + finish);
  cycles = wm_longer(cycles, (uint64_t)work->batch * tiles * finish + fill + product * slices + store);
  /* Parts that are nearly as busy hold each other up now and then. Moving less also takes less energy. */
  return cycles + work->batch * (memory + issue + ring / 2) / 16;
}

#endif
