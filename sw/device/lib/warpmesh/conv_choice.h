/* Chooses a convolution's tiles. A wider one needs fewer loads of the input, a taller one fewer of the weights, and a
 * smaller one is finished sooner after the last product. Each is costed in the cycles of the array, the bus, the thread
 * that issues and the warps that finish. */
#ifndef WARPMESH_CONV_CHOICE_H
#define WARPMESH_CONV_CHOICE_H

#include "conv_loop_plan.h"
#include "conv_moves_plan.h"

/* What the warps take to finish a tile: for each element of each lane, and besides. */
#define WM_FINISH_LANE_CYCLES 40
#define WM_FINISH_TILE_CYCLES 1000

/* A layer that is shorter than this, in cycles, would lose more by comparing tiles than it could gain. */
#define WM_WORTH_COMPARING 100000

/* What a method may use. */
typedef struct {
  uint32_t rows;       /* of the scratchpad, from its first */
  uint32_t sum_blocks; /* in a tile */
  bool warps_finish;
} wm_conv_room_t;

/* The cycles of the busiest cluster, roughly. */
WM_INLINE float wm_conv_cycles(const wm_conv_shape_t *shape, const wm_conv_plan_t *plan, bool loops,
                               bool warps_finish) {
  const wm_conv_tiling_t *const tiling = &plan->tiling;
  const uint32_t group_parts = wm_conv_group_parts(shape, tiling), places = wm_conv_places(shape, tiling);
  const uint32_t channels = shape->group_channels, columns = shape->across.taps;
  const float blocks = (float)wm_blocks(channels), slices = (float)wm_divide_up(channels, plan->depth);
  const float passes = blocks * (float)(shape->down.taps * columns);
  const float average = (float)wm_conv_all_pixels(shape) / (float)places;
  const float pixels = WM_CLUSTERS > 1 ? (float)wm_conv_pixels(tiling) : average;
  const float width = (float)wm_blocks(shape->group_outputs) / (float)group_parts;

  /* These are for that cluster's average tile. */
  const float array = passes * width * __builtin_fmaxf(pixels, DIM), stored = pixels * width;
  float input, issue;
  if (loops) {
    input = blocks * (float)(uint32_t)wm_conv_window(shape, tiling);
    issue = slices * WM_LOOP_CONV_CYCLES;
  } else {
    const uint32_t lines = plan->phases * tiling->lines + (shape->down.taps - plan->phases) * plan->tap_lines;
    const float loads = blocks * (float)(columns * lines) / (float)(plan->kept ? group_parts : 1);
    const float moves = loads * (float)wm_blocks(tiling->columns) / (float)wm_min(plan->depth / DIM, MAX_BLOCK_LEN);
    const bool is_fixed = WM_CONV_KNOWS(channels) && tiling->columns == shape->across.outputs;
    const uint32_t plane = is_fixed ? WM_PLANE_CYCLES : WM_SLOW_PLANE_CYCLES;
    input = loads * (float)tiling->columns;
    issue = moves * WM_MOVE_CYCLES + slices * (float)(plan->planes * plane) +
            passes * DIM / (float)plan->step * WM_PRODUCT_CYCLES + WM_TILE_CYCLES;
  }
  const float rows = input + passes * width * DIM;
  const float bus = __builtin_fmaxf(rows, (rows + stored) * ((float)(DIM * sizeof(elem_t)) / WM_BYTES_PER_CYCLE));
  const float finish = stored * (DIM * (float)WM_FINISH_LANE_CYCLES / WM_CONV_LANES) + WM_FINISH_TILE_CYCLES;
  if (warps_finish) issue = 2 * issue + WM_FINISH_TILE_CYCLES;

  /* The parts never overlap perfectly, and nothing hides the first load or the end of the last tile. */
  const float longest = __builtin_fmaxf(__builtin_fmaxf(array, warps_finish ? finish : 0), __builtin_fmaxf(bus, issue));
  const float tiles = (float)wm_divide_up(places * group_parts * shape->groups, WM_CLUSTERS);
  return tiles * (longest + bus / 32 + issue / 12) + (loops ? rows / slices : 0) + stored + (warps_finish ? finish : 0);
}

WM_INLINE wm_conv_plan_t wm_conv_plan_for(const wm_conv_shape_t *shape, wm_conv_room_t room, bool loops,
                                          uint32_t across, uint32_t blocks) {
  const uint32_t widest = wm_min(blocks, wm_at_least_1(WM_WEIGHT_RING / DIM / 4));
  const wm_conv_tiling_t tiling = wm_conv_tiling(shape, wm_min(wm_at_least_1(across), widest), blocks);
  return loops ? wm_conv_plan_loop(shape, tiling) : wm_conv_plan_moves(shape, tiling, room.rows);
}

/* The usual tile is four blocks tall, so that loading the weights takes a quarter of the time. It is compared with
 * other heights, in the whole room and in half of it, if the compiler can do that or the layer is long enough. */
WM_INLINE wm_conv_plan_t wm_conv_plan(const wm_conv_shape_t *shape, wm_conv_room_t room, bool loops) {
  const float macs = (float)wm_conv_all_pixels(shape) * (float)shape->outputs *
                     (float)(shape->down.taps * shape->across.taps) * (float)shape->group_channels;
  wm_conv_plan_t best = wm_conv_plan_for(shape, room, loops, room.sum_blocks / 4, room.sum_blocks);
  if (!WM_CONV_KNOWS(macs) && macs < (float)WM_WORTH_COMPARING * DIM * DIM * WM_CLUSTERS) return best;
  float least = wm_conv_cycles(shape, &best, loops, room.warps_finish);
  const uint8_t heights[] = {8, 2, 16, 4};
  WM_EACH(number, 8) {
    if (number == 2 && !WM_CONV_KNOWS(macs)) break;
    const uint32_t blocks = wm_at_least_1(room.sum_blocks / (1 + number / 4)), across = blocks / heights[number % 4];
    const wm_conv_plan_t plan = wm_conv_plan_for(shape, room, loops, across, blocks);
    const float cycles = wm_conv_cycles(shape, &plan, loops, room.warps_finish);
    if (cycles < least) least = cycles, best = plan;
  }
  return best;
}

#endif
