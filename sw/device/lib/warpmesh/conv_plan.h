/* Chooses a convolution's tiles, and how their operands pass through the scratchpad.
 *
 * There are two methods, which conv_loop.h and conv_moves.h describe. A tile is as large as half the accumulator, so
 * the choice is how wide to make it: a wider one needs fewer loads of the input, and a taller one fewer of the weights.
 * Each width is costed in the cycles of the array, of the bus and of the thread that issues. */
#ifndef WARPMESH_CONV_PLAN_H
#define WARPMESH_CONV_PLAN_H

#include "conv_tiles.h"

/* The most columns in a move. */
#define WM_MOVE_COLUMNS (MAX_BLOCK_LEN * DIM)

/* The scratchpad's first rows, round which the weights of moves and products go. */
#define WM_WEIGHT_RING (WM_HALF_SCRATCHPAD * DIM / 2)

/* The most planes that are on chip together. */
#define WM_MOST_PLANES 8

/* A power of two that the sides of a tile of sums stay within if the loop pools it. */
#define WM_MOST_POOLED_SIDE 128

/* The loops that the unit takes before the first has finished. */
#define WM_QUEUED_LOOPS 8

/* From the end of a product until the first row of a load that waited for it, in cycles. */
#define WM_LOAD_CYCLES 300

/* What the issuing thread takes, in cycles: for an MVIN, a LOOP_WS, a plane, a slice, a tile and a LOOP_CONV_WS. */
#define WM_MOVE_CYCLES 36
#define WM_PRODUCT_CYCLES 80
#define WM_PLANE_CYCLES 300
#define WM_SLICE_CYCLES 500
#define WM_TILE_CYCLES 700
#define WM_LOOP_CONV_CYCLES 200

/* A layer that is shorter than this, in cycles, would lose more by comparing tiles than it could gain. */
#define WM_WORTH_COMPARING 100000

/* What a method may use. */
typedef struct {
  uint32_t rows;       /* of the scratchpad, from its first */
  uint32_t sum_blocks; /* in a tile */
} wm_conv_room_t;

typedef struct {
  wm_conv_tiling_t tiling;
  uint32_t depth; /* the channels that are loaded at a time */
  /* The rest is for moves and products. */
  uint32_t phases, planes;           /* a tile has a plane for each phase and each column of the kernel */
  uint32_t line_step;                /* lines of the input from one line of a plane to the next */
  uint32_t tap_lines, halo;          /* lines of a plane from one tap to the next, and from the first to the last */
  uint32_t loadable, step;           /* the most channels that a load could serve, and that a product takes */
  uint32_t buffers, buffer_rows;
  uint32_t spare_rows; /* those of all the buffers if there is only one plane to take them in turn, or else 0 */
} wm_conv_plan_t;

WM_INLINE uint32_t wm_conv_pixels(const wm_conv_tiling_t *tiling) { return tiling->lines * tiling->columns; }

/* The array's cycles for a block of channels at one tap. Weights take DIM cycles to enter. */
WM_INLINE uint32_t wm_conv_pass_cycles(const wm_conv_tiling_t *tiling) {
  return tiling->width / DIM * wm_max(wm_conv_pixels(tiling), DIM);
}

/* The loop. */

/* The pixels that it keeps of a tile's input. */
WM_INLINE uint64_t wm_conv_window(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  if (wm_conv_subsamples(shape)) return wm_conv_pixels(tiling);
  const uint32_t beyond = shape->down.stride - 1;
  return (uint64_t)(wm_conv_span(&shape->down, tiling->lines) + beyond) *
         (wm_conv_span(&shape->across, tiling->columns) + beyond);
}

/* The rows of the weights of a block of channels. */
WM_INLINE uint64_t wm_conv_weight_rows(const wm_conv_shape_t *shape, uint32_t width) {
  return (uint64_t)(shape->down.taps * shape->across.taps) * (width / DIM * wm_min(shape->group_channels, DIM));
}

/* The rows that a tile's operands take for each block of channels. */
WM_INLINE uint64_t wm_conv_loop_rows(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return wm_conv_window(shape, tiling) + wm_conv_weight_rows(shape, tiling->width);
}

WM_INLINE bool wm_conv_loop_fits(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return wm_conv_loop_rows(shape, tiling) <= WM_HALF_SCRATCHPAD * DIM;
}

/* For tiles that fit. Nothing hides the first load, so a slice is thin. But it outlasts the loads of the next, which
 * may bring a bias. */
WM_INLINE wm_conv_plan_t wm_conv_slice_loops(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling) {
  const uint32_t rows = (uint32_t)wm_conv_loop_rows(shape, &tiling), pass = wm_conv_pass_cycles(&tiling);
  const uint32_t gain = wm_at_least_1(wm_positive(shape->down.taps * shape->across.taps * pass - rows));
  const uint32_t whole_beats = wm_divide_up(WM_BEAT_BYTES, DIM * sizeof(elem_t));
  const uint32_t wanted = wm_max(wm_divide_up(WM_LOAD_CYCLES + pass, gain), whole_beats);
  const uint32_t needed = wm_blocks(shape->group_channels), slices = wm_at_least_1(needed / wanted);
  wm_conv_plan_t plan;
  __builtin_memset(&plan, 0, sizeof plan);
  plan.tiling = tiling;
  plan.depth = wm_min(wm_divide_up(needed, slices), WM_HALF_SCRATCHPAD * DIM / rows) * DIM;
  return plan;
}

WM_INLINE wm_conv_plan_t wm_conv_plan_loop(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling) {
  while (!wm_conv_loop_fits(shape, &tiling)) {
    const bool has_few_weights = wm_conv_weight_rows(shape, tiling.width) <= WM_HALF_SCRATCHPAD * DIM / 2;
    if (wm_conv_pixels(&tiling) > 1 && (has_few_weights || tiling.width == DIM)) {
      wm_conv_fit_place(shape, wm_conv_pixels(&tiling) * 3 / 4, &tiling);
    } else {
      tiling.width = wm_round_up(tiling.width / 2, DIM);
    }
  }
  return wm_conv_slice_loops(shape, tiling);
}

/* The most windows along a side of so many sums, in equal parts. */
WM_INLINE uint32_t wm_windows_within(const wm_conv_side_t *pooled, uint32_t sums) {
  return wm_equal_parts(pooled->outputs, wm_positive(sums - pooled->taps) / pooled->stride + 1);
}

/* The tiles are of the pooled result. Neighbours repeat the sums that their windows share, so a tile is as square and
 * as large as it can be, and one block wide. One window must fit. */
WM_INLINE wm_conv_plan_t wm_conv_plan_pooled(const wm_conv_shape_t *shape, const wm_conv_shape_t *pooling) {
  for (uint32_t pixels = wm_min(WM_HALF_ACCUMULATOR * DIM, WM_MOST_POOLED_SIDE * WM_MOST_POOLED_SIDE);; pixels /= 2) {
    wm_conv_tiling_t tiling = {0, 0, DIM}, sums = tiling;
    tiling.columns = wm_windows_within(&pooling->across, 1u << (__builtin_ctz(pixels) + 1) / 2);
    sums.columns = wm_conv_span(&pooling->across, tiling.columns);
    tiling.lines = wm_windows_within(&pooling->down, wm_min(pixels / sums.columns, WM_MOST_POOLED_SIDE));
    sums.lines = wm_conv_span(&pooling->down, tiling.lines);
    if (wm_conv_pixels(&sums) > WM_HALF_ACCUMULATOR * DIM || !wm_conv_loop_fits(shape, &sums)) continue;
    wm_conv_plan_t plan = wm_conv_slice_loops(shape, sums);
    plan.tiling = tiling;
    return plan;
  }
}

/* Moves and products. */

/* Rows from one block of a plane's channels to the next. A product takes whole blocks. */
WM_INLINE uint32_t wm_conv_pitch(uint32_t lines, uint32_t columns, uint32_t halo) {
  return wm_max((lines + halo) * columns, wm_round_up(lines * columns, DIM));
}

/* The channels that one load could serve. Groups share loads if each starts a block. */
WM_INLINE uint32_t wm_conv_loadable(const wm_conv_shape_t *shape) {
  return shape->group_channels % DIM ? shape->group_channels : shape->channels;
}

/* Lays out the planes of a plan that has its tiling. A tile of one line shares no lines between its taps, so those may
 * be dealt to any number of phases. Returns the rows of each block of channels. */
WM_INLINE uint32_t wm_conv_lay_out(const wm_conv_shape_t *shape, wm_conv_plan_t *plan, uint32_t least_phases) {
  const wm_conv_side_t *const down = &shape->down;
  const bool is_line = plan->tiling.lines == 1;
  plan->phases = wm_min(is_line ? least_phases : down->stride, down->taps);
  plan->line_step = is_line ? plan->phases * down->dilation : down->stride;
  plan->tap_lines = is_line ? 1 : down->dilation;
  plan->halo = (down->taps - 1) / plan->phases * plan->tap_lines;
  plan->planes = plan->phases * shape->across.taps;
  return wm_conv_pitch(plan->tiling.lines, plan->tiling.columns, wm_min(plan->halo, UINT16_MAX));
}

WM_INLINE wm_conv_plan_t wm_conv_plan_moves(const wm_conv_shape_t *shape, wm_conv_tiling_t tiling, uint32_t rows) {
  const uint32_t room = wm_min(rows - WM_WEIGHT_RING, WM_FIELD_MAX(CONFIG_LOAD_BLOCK_STEP));
  wm_conv_plan_t plan;
  plan.tiling = tiling;
  plan.loadable = wm_conv_loadable(shape);

  /* A product's last block may reach past its plane, and should not hold up the load of the next. */
  uint32_t blocks = wm_min(wm_blocks(plan.loadable), MAX_BLOCK_LEN), phases = 1, most_buffers = WM_MOST_PLANES;
  uint32_t pitch, slack;
  for (;;) {
    pitch = wm_conv_lay_out(shape, &plan, phases);
    slack = plan.halo ? DIM : 0;
    plan.buffers = wm_min(plan.planes == 1 ? 2 : plan.planes, most_buffers);
    if (pitch <= room && plan.buffers * (blocks * pitch + slack) <= room) break;
    const uint32_t pixels = wm_conv_pixels(&plan.tiling);
    if (blocks > 2) {
      blocks /= 2;
    } else if (pixels > DIM || plan.tiling.lines > 1) {
      wm_conv_fit_place(shape, pixels * 7 / 8, &plan.tiling);
    } else if (plan.halo) {
      phases *= 2;
    } else if (blocks > 1) {
      blocks = 1;
    } else {
      most_buffers = plan.buffers - 1;
    }
  }

  /* Each slice costs the thread that issues, so a group's channels take few. But a plane must be loaded within the work
   * that the unit can have queued, which its loops or the ring of weights limit. */
  const uint32_t needed = wm_blocks(shape->group_channels), least = blocks, ring = WM_WEIGHT_RING / plan.tiling.width;
  const bool is_level = pitch == wm_round_up(wm_conv_pixels(&plan.tiling), DIM);
  uint32_t step = 1;
  if (needed > least) {
    const uint32_t queued = (is_level ? ring : wm_min(ring, WM_QUEUED_LOOPS)) * wm_conv_pass_cycles(&plan.tiling);
    const uint32_t moving = (plan.tiling.lines + plan.halo + 1) * wm_blocks(plan.tiling.columns) * WM_MOVE_CYCLES;
    const uint32_t hidden = wm_at_least_1(queued * 3 / 4 / moving);
    const uint32_t most = wm_min((room / plan.buffers - slack) / (pitch * least), hidden);
    blocks = wm_equal_parts(wm_divide_up(needed, least), most) * least;
  }
  if (is_level) {
    step = wm_min(blocks, needed);
    while (step > wm_at_least_1(ring / 2)) step /= 2;
    if (needed > least) blocks -= blocks % step;
  }
  plan.step = step * DIM;
  plan.depth = blocks * DIM;
  plan.buffer_rows = blocks * pitch + slack;
  plan.spare_rows = plan.planes == 1 ? plan.buffers * plan.buffer_rows : 0;
  return plan;
}

/* The costs. */

/* The cycles of the busiest cluster, roughly. */
WM_INLINE float wm_conv_cycles(const wm_conv_shape_t *shape, const wm_conv_plan_t *plan, bool loops) {
  const wm_conv_tiling_t *const tiling = &plan->tiling;
  const uint32_t parts = shape->groups * wm_conv_group_parts(shape, tiling), places = wm_conv_places(shape, tiling);
  const uint32_t channels = shape->group_channels, columns = shape->across.taps;
  const float blocks = (float)wm_blocks(channels), slices = (float)wm_divide_up(channels, plan->depth);
  const float passes = blocks * (float)(shape->down.taps * columns);
  const float pixels = (float)wm_conv_all_pixels(shape) / (float)places;

  /* These are for the average tile. */
  const float array = passes * (float)(tiling->width / DIM) * __builtin_fmaxf(pixels, DIM);
  float rows = passes * (float)tiling->width + pixels * (float)(tiling->width / DIM), issue;
  if (loops) {
    rows += blocks * (float)(uint32_t)wm_conv_window(shape, tiling);
    issue = slices * WM_LOOP_CONV_CYCLES;
  } else {
    /* The input of a whole place may stay for all its parts. */
    const bool stays = shape->groups == 1 && channels <= plan->depth && plan->planes <= plan->buffers;
    const uint32_t lines = plan->phases * tiling->lines + (shape->down.taps - plan->phases) * plan->tap_lines;
    const float loads = (float)columns * (stays ? 1 / (float)parts : 1);
    const float strips = (float)wm_blocks(tiling->columns) * blocks / (float)wm_min(plan->depth / DIM, MAX_BLOCK_LEN);
    rows += loads * blocks * (float)(lines * tiling->columns);
    const float moves = strips * (float)(lines + plan->phases), planes = slices * (float)plan->phases;
    issue = loads * (moves * WM_MOVE_CYCLES + planes * WM_PLANE_CYCLES) + slices * WM_SLICE_CYCLES +
            passes * DIM / (float)plan->step * WM_PRODUCT_CYCLES + WM_TILE_CYCLES;
  }
  const float bus = rows * __builtin_fmaxf(1, (float)(DIM * sizeof(elem_t)) / WM_BYTES_PER_CYCLE);

  /* The three never overlap perfectly. */
  const float tile = __builtin_fmaxf(array, __builtin_fmaxf(bus, issue)) + (bus + issue) / 16;
  return tile * (float)wm_divide_up(places * parts, WM_CLUSTERS);
}

WM_INLINE wm_conv_plan_t wm_conv_plan_for(const wm_conv_shape_t *shape, wm_conv_room_t room, bool loops,
                                          uint32_t across) {
  const wm_conv_tiling_t tiling = wm_conv_tiling(shape, across, room.sum_blocks);
  return loops ? wm_conv_plan_loop(shape, tiling) : wm_conv_plan_moves(shape, tiling, room.rows);
}

WM_INLINE uint32_t wm_conv_widest(wm_conv_room_t room) {
  return wm_min(room.sum_blocks, wm_at_least_1(WM_WEIGHT_RING / DIM / 4));
}

/* Without a comparison, a tile is four blocks tall, so that loading the weights takes a quarter of the time. */
WM_INLINE wm_conv_plan_t wm_conv_plan(const wm_conv_shape_t *shape, wm_conv_room_t room, bool loops) {
  const float macs = (float)wm_conv_all_pixels(shape) * (float)shape->outputs *
                     (float)(shape->down.taps * shape->across.taps) * (float)shape->group_channels;
  const uint32_t most = wm_min(wm_conv_widest(room), wm_blocks(shape->group_outputs));
  const uint32_t usual = wm_min(wm_at_least_1(room.sum_blocks / 4), most);
  wm_conv_plan_t best = wm_conv_plan_for(shape, room, loops, usual);
  if (macs < (float)WM_WORTH_COMPARING * DIM * DIM * WM_CLUSTERS || most == 1) return best;
  float least = wm_conv_cycles(shape, &best, loops);
  WM_EACH(i, 2) {
    const uint32_t across = i ? wm_min(2 * usual, most) : usual / 2;
    if (!across || across == usual) continue;
    const wm_conv_plan_t plan = wm_conv_plan_for(shape, room, loops, across);
    const float cycles = wm_conv_cycles(shape, &plan, loops);
    if (cycles < least) least = cycles, best = plan;
  }
  return best;
}

#endif
