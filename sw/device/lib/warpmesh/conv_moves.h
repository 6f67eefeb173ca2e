/* A convolution's tiles by moves and products, on any unit.
 *
 * The planes of each slice of channels go round a ring of buffers, and are loaded while the array works on those before
 * them. Each product loads its own weights, round another ring. The thread that issues is nearly as busy as the array,
 * so a layer's constants are left to fold into all of this. */
#ifndef WARPMESH_CONV_MOVES_H
#define WARPMESH_CONV_MOVES_H

#include "conv_choice.h"
#include "conv_planes.h"
#include "conv_stores.h"
#include "handover.h"

/* How products go through the planes and the weights. */
typedef struct {
  uint32_t tap_rows, tap_bytes;         /* to a phase's next tap */
  uint32_t step_rows, step_bytes;       /* to the next product's channels */
  uint32_t ring_mask, weight_rows, end; /* the ring of weights, a product's share, and the row after the latest */
  uint32_t rs1, rs2;                    /* of the next LOOP_WS */
} wm_products_t;

/* A slice's channels: some products of the usual depth, and perhaps a shallower one. */
typedef struct {
  uint32_t steps, rest;
} wm_depth_t;

typedef struct {
  wm_conv_shape_t shape;
  wm_conv_plan_t plan;
  uint32_t input, weights, bias, padding; /* addresses */

  wm_conv_place_t place;
  uint32_t step;                     /* the most channels in a product there */
  uint32_t place_loads, strip_loads; /* slices loaded there, and at all the places that have its columns */
  uint32_t held_end;                 /* of the channels that were last loaded there, and are kept */
  uint32_t held_row, free_row;       /* the buffer of their first plane, and the one after their last */

  uint32_t pixels, outputs, depth;   /* the bounds of both sets of loop registers */
  wm_products_t *products;           /* apart from the rest, since its address may escape */
} wm_moves_t;

/* Gives both sets of loop registers their bounds, and leaves the same one next. */
WM_INLINE void wm_set_bounds(wm_moves_t *m, uint32_t pixels, uint32_t outputs, uint32_t depth) {
  if (__builtin_expect(!((pixels ^ m->pixels) | (outputs ^ m->outputs) | (depth ^ m->depth)), true)) return;
  WM_EACH(set, 2) {
    wm_issue_bounds(m->pixels = pixels, m->outputs = outputs, m->depth = depth);
    wm_next_loop_registers();
  }
}

/* The flags of a loop on the sums from this row on. A plane's blocks lie by column, as those of a transposed A do. */
WM_INLINE uint32_t wm_loop_on(uint32_t sums) {
  return WM_LOOP_WS_TRANSPOSE_A(1) | WM_LOOP_WS_SKIP_LOAD_A(1) | WM_LOOP_WS_EXPLICIT_ROW(1) |
         WM_PLACE(LOOP_WS_ACCUMULATOR_ROW, sums);
}

/* Takes `steps` equal parts of a plane's channels past the weights of its taps. */
WM_INLINE void wm_issue_products(wm_products_t *p, uint32_t row, uint32_t weights, uint32_t steps, uint32_t taps) {
  for (; steps; steps--, row += p->step_rows, weights += p->step_bytes) {
    uint32_t tap_row = row, address = weights;
    WM_UNROLL_IF_CONSTANT
    for (uint32_t left = taps; left; left--) {
      const uint32_t first = wm_here(p->end & p->ring_mask);
      wm_set_register(WM_REGISTER_RS2_LOW, address);
      p->end = wm_here(first + p->weight_rows);
      wm_set_register(WM_REGISTER_INST, WM_INSTRUCTION_OPCODE(k_LOOP_WS_CONFIG_ADDRS_AB));
      WM_LOOP_SET(SPAD_AB, tap_row, p->end)
      address = wm_here(address + p->tap_bytes);
      tap_row = wm_here(tap_row + p->tap_rows);
      WM_ISSUE_WORDS(k_LOOP_WS, p->rs1, p->rs2)
      p->rs1 |= WM_LOOP_WS_ACCUMULATE(1);
      p->rs2 |= WM_LOOP_WS_SKIP_LOAD_D(1);
    }
  }
}

WM_NOINLINE void wm_issue_products_apart(wm_products_t *given, uint32_t row, uint32_t weights, uint32_t steps,
                                         uint32_t taps) {
  wm_products_t p = *given;
  wm_issue_products(&p, row, weights, steps, taps);
  given->end = p.end;
  given->rs1 = p.rs1;
  given->rs2 = p.rs2;
}

/* Multiplies by some channels of a plane. All but the last of a group's are in whole steps. */
WM_INLINE void wm_multiply_plane(wm_moves_t *m, uint32_t row, uint32_t weights, wm_depth_t depth, uint32_t taps) {
  wm_products_t *const p = m->products;
  if (WM_IS_CONSTANT(m->plan.pitch)) {
    wm_issue_products(p, row, weights, depth.steps, taps);
  } else {
    wm_issue_products_apart(p, row, weights, depth.steps, taps);
  }
  if (__builtin_expect(depth.rest, false)) {
    const uint32_t usual = m->depth;
    wm_set_bounds(m, m->pixels, m->outputs, depth.rest);
    wm_issue_products(p, row + depth.steps * p->step_rows, weights + depth.steps * p->step_bytes, 1, taps);
    wm_set_bounds(m, m->pixels, m->outputs, usual);
  }
}

WM_INLINE uint32_t wm_wrapped(const wm_conv_plan_t *plan, uint32_t row) {
  return plan->buffers == plan->planes || row == plan->ring + plan->buffers * plan->buffer_rows ? plan->ring : row;
}

/* Loads each plane of a slice if need be, and multiplies by its channels from `shift` rows on. Returns the buffer after
 * the last. */
WM_INLINE uint32_t wm_issue_planes(wm_moves_t *m, const wm_load_t *load, uint32_t row, uint32_t shift, uint32_t weights,
                                   wm_depth_t depth) {
  const wm_conv_shape_t *const shape = &m->shape;
  const wm_conv_plan_t *const plan = &m->plan;
  WM_UNROLL_IF_CONSTANT
  for (uint32_t phase = 0; phase < plan->phases; phase++) {
    const uint32_t taps = wm_phase_taps(plan, phase);
    const wm_extent_t lines = wm_plane_lines(shape, plan, &m->place, phase);
    WM_UNROLL_IF_CONSTANT
    for (uint32_t tap = 0; tap < shape->across.taps; tap++) {
      if (plan->buffers < plan->planes) row = wm_wrapped(plan, row);
      if (load->channels) wm_load_plane(shape, plan, load, row, lines, wm_plane_columns(shape, &m->place, tap));
      wm_multiply_plane(m, row + shift, weights, depth, taps);
      row += plan->buffer_rows;
      weights += shape->group_channels * shape->outputs * sizeof(elem_t);
    }
  }
  return wm_wrapped(plan, row);
}

WM_INLINE void wm_enter_place(wm_moves_t *m, const wm_conv_place_t *place) {
  if (place->x != m->place.x) m->strip_loads = 0;
  m->place = *place;
  m->place_loads = m->held_end = 0;
  /* A loop finds the next block of channels only if that starts where the tile's pixels end. */
  m->step = m->plan.pitch == wm_round_up(place->lines * place->columns, DIM) ? m->plan.step : DIM;
  m->products->tap_rows = m->plan.tap_lines * place->columns;
  m->products->step_rows = m->step / DIM * m->plan.pitch;
  m->products->step_bytes = m->step * m->shape.outputs * sizeof(elem_t);
}

/* Works out the sums of a tile at the present place, from an accumulator row on. Returns the loops that it took, or
 * fewer. */
WM_INLINE uint32_t wm_sum_by_moves(wm_moves_t *m, const wm_conv_part_t *part, uint32_t outputs, uint32_t sums) {
  const wm_conv_shape_t *const shape = &m->shape;
  const wm_conv_plan_t *const plan = &m->plan;
  const uint32_t channels = wm_conv_part_channels(shape, part);
  const uint32_t step = wm_min(channels, m->step);
  wm_set_bounds(m, m->place.lines * m->place.columns, outputs, step);
  m->products->rs1 = WM_LOOP_WS_ACCUMULATE(m->bias != 0);
  m->products->rs2 = wm_loop_on(sums) | WM_LOOP_WS_SKIP_STORE(1);
  WM_LOOP_SET(ADDRS_DC, m->bias ? m->bias + part->output * sizeof(acc_t) : 0, 0)

  const bool is_shared = plan->kept > shape->group_channels, loads = !plan->kept || part->channel >= m->held_end;
  const uint32_t within = is_shared ? part->channel % plan->kept : 0, first = part->channel - within;
  const uint32_t held = is_shared ? wm_part_of(shape->channels, first, plan->kept) : channels;
  if (loads) m->held_end = first + held, m->held_row = m->free_row;
  const uint32_t image = m->place.image * shape->down.inputs * shape->across.inputs * shape->input_stride;
  const uint32_t sets = plan->buffers < plan->planes ? UINT32_MAX : plan->buffers / plan->planes;
  uint32_t row = m->held_row;
  for (uint32_t from = 0; from < channels; from += plan->depth) {
    const wm_load_t load = {(uint32_t)(m->input + (image + first + from) * sizeof(elem_t)),
                            loads ? wm_part_of(held, from, plan->depth) : 0, m->padding, m->place_loads < sets,
                            m->strip_loads < sets};
    const uint32_t weights = m->weights + (from * shape->outputs + part->output) * sizeof(elem_t);
    const uint32_t deep = wm_part_of(channels, from, plan->depth);
    const wm_depth_t depth = {deep / step, wm_is_even(channels, step) ? 0 : deep % step};
    row = wm_issue_planes(m, &load, row, within / DIM * plan->pitch, weights, depth);
    m->place_loads += loads;
    m->strip_loads += loads;
  }
  m->free_row = row;
  return shape->down.taps * shape->across.taps * wm_divide_up(channels, m->step);
}

/* Stores those sums in main memory, as they are if `is_full`. */
WM_INLINE void wm_store_sums(uint32_t sums, uint32_t address, bool is_full) {
  WM_LOOP_SET(ADDRS_DC, 0, address)
  WM_ISSUE_WORDS(k_LOOP_WS, WM_LOOP_WS_FULL_C(is_full),
                 wm_loop_on(sums) | WM_LOOP_WS_SKIP_LOAD_B(1) | WM_LOOP_WS_SKIP_LOAD_D(1) | WM_LOOP_WS_SKIP_COMPUTE(1))
}

/* Every `main` of a cluster calls this. */
WM_INLINE void wm_convolve_by_moves(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm) {
  const bool warps_finish = !wm_unit_finishes(gemm);
  if (!warps_finish && !wm_is_first_core()) return;
  const wm_machine_t unit = warps_finish ? wm_handover_machine() : wm_machine();
  const wm_conv_room_t room = {unit.operand_blocks * DIM, unit.sum_blocks / 2, warps_finish};
  wm_moves_t m;
  m.shape = *shape;
  m.plan = wm_conv_plan(shape, room, false);
  const wm_conv_tiling_t *const tiling = &m.plan.tiling;
  wm_conv_place_t place;
  wm_conv_part_t part;
  if (!wm_conv_first_tile(shape, tiling, &place, &part)) return;

  wm_product_t product = wm_product_of(gemm);
  wm_handover_t handover;
  if (warps_finish) {
    handover = wm_handover_of(gemm, shape->output_stride);
    if (!wm_is_first_core()) {
      wm_take_over(&handover);
      return;
    }
    product.relu = false;
    product.c_scale = 1;
    product.full_c = WM_INTEGER_UNIT;
    product.c_stride = tiling->width;
  }
  wm_configure(&product);
  wm_next_loop_registers();
  wm_configure_loops(&product);
  wm_conv_stores_t stores = wm_conv_begin_stores(shape, gemm, &product, !warps_finish);
  wm_configure_planes(shape, &m.plan);

#ifdef WM_SCALAR
  elem_t *const padding = WM_UNIT_CONSTANTS(elem_t[WM_MOVE_COLUMNS]);
#else
  elem_t padding[WM_MOVE_COLUMNS];
#endif
  m.padding = 0;
  if (WM_INTEGER_UNIT && conv->pad_value) {
    __builtin_memset(padding, conv->pad_value, WM_MOVE_COLUMNS * sizeof *padding);
    m.padding = (uint32_t)WM_ADDRESS(padding);
    wm_release();
  }
  m.input = (uint32_t)WM_ADDRESS(conv->input);
  m.weights = (uint32_t)WM_ADDRESS(conv->weights);
  m.bias = (uint32_t)WM_ADDRESS(conv->bias);
  m.place = place;
  m.strip_loads = m.pixels = m.outputs = m.depth = 0;
  wm_products_t products;
  products.tap_bytes = m.plan.phases * shape->across.taps * shape->group_channels * shape->outputs * sizeof(elem_t);
  products.ring_mask = m.plan.ring - 1;
  products.weight_rows = m.plan.weight_rows;
  products.end = 0;
  m.products = &products;
  m.held_row = m.free_row = m.plan.ring;

  const uint32_t tile_rows = wm_power_from(wm_blocks(wm_conv_pixels(tiling)) * tiling->width);
  uint32_t tiles = 0;
  do {
    wm_enter_place(&m, &place);
    const uint32_t start = wm_conv_place_start(shape, &place);
    do {
      const uint32_t outputs = wm_conv_part_outputs(shape, tiling, &part), sums = tiles * tile_rows % ACC_ROWS;
      if (wm_conv_use_scales(&stores, part.output, outputs)) wm_configure_planes(shape, &m.plan);
      const uint32_t loops = wm_sum_by_moves(&m, &part, outputs, sums);
      if (warps_finish) {
        const wm_handed_t tile = {m.pixels, outputs, part.output, start + part.output, tiling->width};
        wm_hand_over(&handover, tile, sums, tiles, loops);
        m.depth = 0; /* It sets the bounds. */
      } else {
        wm_store_sums(sums, stores.address + (start + part.output) * stores.element_bytes, stores.is_full);
      }
      tiles++;
    } while (wm_conv_next_part(shape, tiling, &part));
  } while (wm_conv_next_place(shape, tiling, &place, &part));
  if (warps_finish) {
    wm_end_handover(&handover, tiles);
  } else {
    wm_restore_loops();
    wm_conv_end_stores(&stores);
    wm_wait();
  }
}

#endif
