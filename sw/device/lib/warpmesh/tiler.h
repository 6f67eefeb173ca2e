/* Chooses the plan for a product: wm_first_plan is a rule of thumb, and wm_improve estimates others. */
#ifndef WARPMESH_TILER_H
#define WARPMESH_TILER_H

#include "tile_cost.h"

/* The buffers that a ring should have: one to use, one to fill, and one that covers the latency of main memory. */
WM_INLINE uint32_t wm_buffers(const wm_machine_t *unit) { return wm_min(3, unit->operand_blocks / 2); }

/* The blocks of the largest tile. The host finishes one while the unit works on the next. */
WM_INLINE uint32_t wm_most_area(const wm_machine_t *unit, const wm_work_t *work) {
  return work->finish_cycles ? unit->sum_blocks / 2 : unit->sum_blocks;
}

/* The plan for tiles of at most this size, and slices of about `share` blocks of A and B together. */
WM_INLINE wm_tiling_t wm_plan_for(const wm_machine_t *unit, const wm_work_t *work, uint32_t height, uint32_t width,
                                  uint32_t share) {
  const wm_sides_t sides = wm_sides(unit, work);
  const uint32_t room = unit->operand_blocks, buffers = wm_buffers(unit), longest = room / buffers / 2;
  wm_tiling_t plan;
  plan.is_one_loop = false;
  plan.height = height = wm_min(wm_min(height, sides.m), wm_min(longest, work->most_height));
  plan.width = width = wm_min(wm_min(width, sides.n), wm_min(longest, work->most_width));
  plan.depth = wm_min(wm_max(wm_min(share, room / buffers) / (height + width), 1), wm_min(sides.k, work->most_depth));

  /* Keeping the smaller operand is worth slices of half that depth. */
  const bool b_is_smaller = height < sides.m;
  const uint32_t kept = b_is_smaller ? width : height, streamed = b_is_smaller ? height : width;
  if (plan.depth < sides.k && kept * sides.k < room && (b_is_smaller || width < sides.n)) {
    const uint32_t depth = (room - kept * sides.k) / (buffers * streamed + kept);
    if (2 * depth >= plan.depth) plan.depth = wm_min(plan.depth, depth);
  }

  /* A ragged slice or tile takes a whole buffer. */
  const uint32_t line = plan.depth == sides.k ? sides.k : sides.k + plan.depth - 1;
  const uint32_t all_of_a = (height == sides.m ? height : sides.m + height - 1) * line;
  uint32_t a = buffers * height * plan.depth, b = buffers * width * plan.depth;
  plan.keeps_b = height < sides.m && a + width * line <= room;
  if (plan.keeps_b) b = wm_max(b, width * line);
  plan.keeps_a = width < sides.n && all_of_a + b <= room;
  if (plan.keeps_a) a = all_of_a;
  plan.a_blocks = (room + a - b) / 2;
  return plan;
}

/* Nothing hides the first slice's load, so a slice is a small share of the operands, but it outlasts its commands. */
WM_INLINE uint32_t wm_usual_share(const wm_machine_t *unit, wm_sides_t sides) {
  return wm_max((sides.m + sides.n) * sides.k / 16, 3 * unit->loop_cycles / unit->dim);
}

/* Square tiles in half the accumulator need the least loading for their work. A shallow product is mostly stores, which
 * want long rows and a third buffer. */
WM_INLINE wm_tiling_t wm_usual_plan(const wm_machine_t *unit, const wm_work_t *work) {
  const wm_sides_t sides = wm_sides(unit, work);
  uint32_t area = unit->sum_blocks / 2, width = 1;
  while (4 * width * width <= area) width *= 2;
  if (sides.k <= 2) {
    width = area = wm_max(1, unit->sum_blocks / 3);
  } else if (sides.m < width) {
    width = area / sides.m;
  }
  width = wm_min(width, sides.n);
  return wm_plan_for(unit, work, area / width, width, wm_usual_share(unit, sides));
}

/* The other plans: tiles of some heights in some parts of the accumulator, and then the best tile in other slices. */
enum { WM_HEIGHTS = 8, WM_TILE_CANDIDATES = 5 * WM_HEIGHTS, WM_CANDIDATES = WM_TILE_CANDIDATES + 5 };

WM_INLINE wm_tiling_t wm_candidate(const wm_machine_t *unit, const wm_work_t *work, const wm_tiling_t *best,
                                   uint32_t number) {
  static const uint8_t heights[WM_HEIGHTS] = {1, 2, 4, 8, 16, 3, 5, 32}, parts[] = {2, 3, 4, 8, 1};
  uint32_t height = best->height, width = best->width, share = wm_usual_share(unit, wm_sides(unit, work));
  if (number < WM_TILE_CANDIDATES) {
    const uint32_t area = wm_min(wm_max(1, unit->sum_blocks / parts[number / WM_HEIGHTS]), wm_most_area(unit, work));
    height = wm_min(heights[number % WM_HEIGHTS], area);
    width = area / height;
  } else {
    share = unit->operand_blocks / wm_buffers(unit) >> (number - WM_TILE_CANDIDATES);
  }
  return wm_plan_for(unit, work, height, width, share);
}

/* Whether the product is so small that one loop is best. */
WM_INLINE bool wm_is_one_loop(const wm_machine_t *unit, const wm_work_t *work) {
  const wm_sides_t sides = wm_sides(unit, work);
  const uint32_t room = wm_min(wm_most_area(unit, work), unit->operand_blocks);
  const uint32_t small = wm_min(room, 2 * unit->loop_cycles / unit->dim);
  return (sides.m | sides.n | sides.k) <= small && (sides.m + sides.n) * sides.k <= small &&
         sides.m * sides.n <= small && work->batch == 1 && sides.m <= work->most_height &&
         sides.n <= work->most_width && sides.k <= work->most_depth;
}

WM_INLINE wm_tiling_t wm_first_plan(const wm_machine_t *unit, const wm_work_t *work) {
  if (!wm_is_one_loop(unit, work)) return wm_usual_plan(unit, work);
  const wm_sides_t sides = wm_sides(unit, work);
  const wm_tiling_t one = {sides.m, sides.n, sides.k, sides.m * sides.k, true, false, false};
  return one;
}

/* How many other plans are worth estimating as the program runs. An estimate takes the host as long as 25 loops, and
 * all of them should take a 200th of the array's time. */
WM_INLINE uint32_t wm_affordable(const wm_machine_t *unit, const wm_work_t *work) {
  const wm_sides_t sides = wm_sides(unit, work);
  const uint64_t blocks = (uint64_t)(sides.m * sides.n) * (sides.k * work->batch);
  const uint32_t blocks_each = 25 * 200 * unit->loop_cycles / unit->dim;
  if (blocks < WM_HEIGHTS * blocks_each) return 0;
  return wm_min(blocks >> 32 ? UINT32_MAX : (uint32_t)blocks / blocks_each, WM_CANDIDATES);
}

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* the loop below unrolls only where `candidates` is constant */
#endif

WM_INLINE void wm_improve(const wm_machine_t *unit, const wm_work_t *work, wm_tiling_t *best, uint32_t candidates) {
  uint64_t least = wm_cost(unit, work, best);
#ifdef __clang__
#pragma clang loop unroll(full)
#endif
  for (uint32_t number = 0; number < candidates; number++) {
    const wm_tiling_t plan = wm_candidate(unit, work, best, number);
    const uint64_t cost = wm_cost(unit, work, &plan);
    if (cost < least) least = cost, *best = plan;
  }
}

#endif
