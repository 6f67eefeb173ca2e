/* Lays out the scratchpad for a convolution by moves and products: a ring of weights, and then a ring of buffers for
 * the planes that conv_planes.h describes. */
#ifndef WARPMESH_CONV_MOVES_PLAN_H
#define WARPMESH_CONV_MOVES_PLAN_H

#include "conv_plan.h"

/* The most columns in a move. */
#define WM_MOVE_COLUMNS (MAX_BLOCK_LEN * DIM)

/* The most rows in the ring of weights, and the most products that it need hold. That is more than the unit queues. */
#define WM_WEIGHT_RING (WM_HALF_SCRATCHPAD * DIM / 2)
#define WM_RING_PRODUCTS 16

/* Lays out the planes of a plan that has its tiling. A tile of one line shares no lines between its taps, so those may
 * be dealt to any number of phases. A product takes whole blocks. */
WM_INLINE void wm_conv_lay_out(const wm_conv_shape_t *shape, wm_conv_plan_t *plan, uint32_t least_phases) {
  const wm_conv_side_t *const down = &shape->down;
  const wm_conv_tiling_t *const tiling = &plan->tiling;
  const bool is_line = tiling->lines == 1;
  plan->phases = wm_min(is_line ? least_phases : down->stride, down->taps);
  plan->line_step = is_line ? plan->phases * down->dilation : down->stride;
  plan->tap_lines = is_line ? 1 : down->dilation;
  plan->halo = wm_min((down->taps - 1) / plan->phases * plan->tap_lines, UINT16_MAX);
  plan->planes = plan->phases * shape->across.taps;
  plan->pitch = wm_max((tiling->lines + plan->halo) * tiling->columns, wm_round_up(wm_conv_pixels(tiling), DIM));
}

/* A product's last block may reach past its plane, and should not hold up the load of the next. */
WM_INLINE uint32_t wm_conv_slack(const wm_conv_plan_t *plan) { return plan->halo ? DIM : 0; }

/* The rows that each plane's blocks can have, if it has a buffer of its own and there are at least two. */
WM_INLINE uint32_t wm_plane_room(const wm_conv_plan_t *plan, uint32_t room) {
  return wm_positive(room / wm_max(plan->planes, 2) - wm_conv_slack(plan));
}

/* Shrinks the tiles until all the planes of so many blocks fit, or failing that until one block of one plane does. */
WM_INLINE void wm_fit_planes(const wm_conv_shape_t *shape, wm_conv_plan_t *plan, uint32_t room, uint32_t blocks) {
  wm_conv_tiling_t *const tiling = &plan->tiling;
  wm_conv_lay_out(shape, plan, 1);
  const uint32_t rows = wm_plane_room(plan, room) / blocks / DIM * DIM;
  if (plan->pitch <= rows) return;
  const uint32_t lines = wm_at_least_1(wm_positive(rows / tiling->columns - plan->halo));
  tiling->lines = wm_equal_parts(shape->down.outputs, wm_min(lines, tiling->lines));
  wm_conv_lay_out(shape, plan, 1);
  if (plan->pitch <= wm_plane_room(plan, room)) return;
  tiling->lines = 1;
  tiling->columns = wm_equal_parts(shape->across.outputs, wm_min(tiling->columns, wm_round_up(room / 4 + 1, DIM)));
  wm_conv_lay_out(shape, plan, shape->down.taps);
}

/* The powers of two on either side of x, which is not 0. */
WM_INLINE uint32_t wm_power_within(uint32_t x) { return 0x80000000u >> __builtin_clz(x); }
WM_INLINE uint32_t wm_power_from(uint32_t x) { return wm_power_within(2 * x - 1); }

/* This has no loop, so that it folds. */
WM_INLINE wm_conv_plan_t wm_conv_plan_moves(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling, uint32_t rows) {
  const uint32_t channels = shape->group_channels, needed = wm_blocks(channels);
  /* Groups share moves if each starts a block. */
  const uint32_t move = wm_min(channels % DIM ? needed : wm_blocks(shape->channels), MAX_BLOCK_LEN);
  wm_conv_plan_t plan;
  plan.tiling = tiling;
  plan.ring = wm_min(WM_WEIGHT_RING, wm_power_from(wm_min(needed, 4) * tiling.width * WM_RING_PRODUCTS));
  const uint32_t room = wm_min(rows - plan.ring, WM_FIELD_MAX(CONFIG_LOAD_BLOCK_STEP));
  wm_fit_planes(shape, &plan, room, wm_min(move, 2));

  /* Nothing hides the first load, so a slice is thin. But it far outlasts a load's latency and its own commands. */
  const uint32_t pass = wm_conv_pass_cycles(&plan.tiling), work = shape->down.taps * shape->across.taps * pass;
  const uint32_t lasts = wm_max(2 * WM_LOAD_CYCLES, WM_CONV_KNOWS(work) ? 0 : 8 * plan.planes * WM_SLOW_PLANE_CYCLES);
  const uint32_t wanted = wm_max(wm_min(wm_divide_up(wm_divide_up(lasts, work), move) * move, needed), move);
  uint32_t blocks = wm_min(wanted, wm_at_least_1(wm_plane_room(&plan, room) / plan.pitch));
  blocks = blocks < needed ? wm_power_within(blocks) : blocks - blocks % needed;
  plan.phase_taps = shape->down.taps / plan.phases;
  plan.longer_phases = shape->down.taps % plan.phases;
  plan.depth = blocks * DIM;
  plan.buffer_rows = blocks * plan.pitch + wm_conv_slack(&plan);

  const uint32_t most = room / plan.buffer_rows, sets = most / plan.planes, slices = wm_divide_up(needed, blocks);
  const bool is_shared = blocks > needed, keeps = slices <= sets && (is_shared || tiling.width < shape->group_outputs);
  plan.kept = !keeps ? 0 : is_shared ? plan.depth : channels;
  plan.buffers = sets ? wm_min(sets, wm_max(keeps ? 2 * slices : 0, plan.planes > 1 ? 2 : 4)) * plan.planes : most;

  const uint32_t deepest = wm_power_within(wm_at_least_1(plan.ring / 4 / tiling.width));
  const bool is_level = plan.pitch == wm_round_up(wm_conv_pixels(&plan.tiling), DIM);
  plan.step = (is_level ? wm_min(wm_min(blocks, needed), deepest) : 1) * DIM;
  plan.weight_rows = wm_power_from(plan.step / DIM * tiling.width);
  return plan;
}

#endif
