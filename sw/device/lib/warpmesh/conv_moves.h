/* A convolution's tiles by moves and products, on any unit.
 *
 * A plane is loaded while the array works on those before it, and each product loads its own weights. The thread that
 * issues is nearly as busy as the array, so the innermost loops are small functions that keep everything in registers,
 * and what they need is worked out only when a place differs from the last. */
#ifndef WARPMESH_CONV_MOVES_H
#define WARPMESH_CONV_MOVES_H

#include "conv_planes.h"
#include "conv_stores.h"
#include "handover.h"

/* How products go through the planes and the weights. */
typedef struct {
  uint32_t tap_rows, tap_bytes;   /* to a phase's next tap */
  uint32_t step_rows, step_bytes; /* to the next product's channels */
  uint32_t entry, end;            /* the rows that a product's weights take in the ring, and the end of the latest */
  uint32_t rs1, rs2;              /* of the next LOOP_WS */
} wm_products_t;

/* Some channels of every plane. */
typedef struct {
  uint32_t shift, rows; /* from each plane's first row to theirs, and from there to the end of their last product's */
  uint32_t weights;
  uint32_t origin, channels; /* of the load, if there is one */
} wm_slice_t;

typedef enum { WM_LOADS_NOTHING, WM_LOADS_PIXELS, WM_LOADS_PADDING_TOO } wm_loading_t;

typedef struct {
  wm_products_t products;
  wm_slice_t slice;
  uint32_t weights, bias; /* addresses */
  uint32_t step;          /* the most channels in a product */
  uint32_t bounds;        /* the outputs and the channels that the loops are set for */
  uint32_t low, high;     /* the channels in the planes */
  uint32_t shift;         /* rows before the buffer of a tile's only plane, which takes them in turn */
  int32_t unfilled;       /* buffers whose padding is yet to be written */
  wm_planes_t planes;
} wm_moves_t;

/* The unit must already have the strides of the weights, the bias and the result. */
WM_INLINE void wm_begin_moves(wm_moves_t *m, const wm_conv_t *conv) {
  const wm_conv_shape_t *const shape = &m->planes.shape;
  m->weights = (uint32_t)(uintptr_t)conv->weights;
  m->bias = (uint32_t)(uintptr_t)conv->bias;
  m->products.tap_bytes =
      m->planes.plan.phases * shape->across.taps * shape->group_channels * shape->outputs * sizeof(elem_t);
  m->products.entry = DIM;
  while (m->products.entry < m->planes.plan.step / DIM * m->planes.plan.tiling.width) m->products.entry *= 2;
  m->products.end = m->shift = 0;
  wm_begin_planes(&m->planes, conv);
}

WM_INLINE void wm_use_planes(wm_moves_t *m, uint32_t first) {
  wm_describe_planes(&m->planes, first);
  m->unfilled = m->planes.plan.buffers;
  m->low = m->high = 0;
}

WM_NOINLINE void wm_enter_place(wm_moves_t *m, const wm_conv_place_t *place) {
  const wm_conv_plan_t *const plan = &m->planes.plan;
  m->low = m->high = 0;
  if (!wm_move_planes(&m->planes, place)) return;

  /* A loop finds the next block of channels only if that starts where the tile's pixels end. */
  const uint32_t blocks = m->planes.pitch == wm_round_up(place->lines * place->columns, DIM) ? plan->step / DIM : 1;
  m->step = blocks * DIM;
  m->products.step_rows = blocks * m->planes.pitch;
  m->products.step_bytes = blocks * DIM * m->planes.shape.outputs * sizeof(elem_t);
  m->products.tap_rows = plan->tap_lines * place->columns;
  m->bounds = 0;
  wm_use_planes(m, 0);
}

/* Takes a plane past the weights of its taps. */
WM_INLINE void wm_multiply_plane(wm_products_t *state, const wm_slice_t *slice, const wm_plane_t *plane) {
  wm_products_t s = *state;
  uint32_t first = plane->first_row + slice->shift, start = plane->weights + slice->weights;
  const uint32_t tap_rows = plane->tap_rows, end = first + slice->rows;
  do {
    uint32_t row = first, address = start;
    const uint32_t last = first + tap_rows;
    do {
      s.end %= WM_WEIGHT_RING;
      wm_set_register(WM_REGISTER_RS2_LOW, address);
      wm_set_register(WM_REGISTER_INST, WM_INSTRUCTION_OPCODE(k_LOOP_WS_CONFIG_ADDRS_AB));
      s.end += s.entry;
      WM_LOOP_SET(SPAD_AB, row, s.end)
      row = wm_opaque(row + s.tap_rows);
      address = wm_opaque(address + s.tap_bytes);
      WM_ISSUE_WORDS(k_LOOP_WS, s.rs1, s.rs2)
      s.rs1 = wm_opaque(s.rs1 | WM_LOOP_WS_ACCUMULATE(1));
      s.rs2 = wm_opaque(s.rs2 | WM_LOOP_WS_SKIP_LOAD_D(1));
    } while (row != last);
    first = wm_opaque(first + s.step_rows);
    start += s.step_bytes;
  } while (first < end);
  state->end = s.end;
  state->rs1 = s.rs1;
  state->rs2 = s.rs2;
}

/* Multiplies by each plane, having first loaded it if the slice says so. */
WM_NOINLINE void wm_issue_planes(wm_moves_t *m, wm_loading_t loading) {
  const wm_planes_t *const p = &m->planes;
  const wm_slice_t *const slice = &m->slice;
  const wm_plane_t *plane = p->planes, *const end = plane + p->count;
  do {
    if (loading != WM_LOADS_NOTHING) {
      if (__builtin_expect(loading == WM_LOADS_PADDING_TOO && plane->is_padded, false)) {
        wm_fill_plane(p, slice->shift + plane->first_row);
      }
      const wm_plane_t it = *plane;
      const uint32_t address = slice->origin + it.address, row = slice->shift + it.row, channels = slice->channels;
      if (it.pixels) wm_move_rectangle(&p->loads, address, row, it.rows, it.pixels, channels);
    }
    wm_multiply_plane(&m->products, slice, plane);
  } while (++plane != end);
}

/* Gives both sets of loop registers their bounds, and leaves the same one next. */
WM_NOINLINE void wm_set_bounds(uint32_t pixels, uint32_t outputs, uint32_t channels) {
  for (int set = 0; set < 2; set++) {
    wm_issue_bounds(pixels, outputs, channels);
    wm_next_loop_registers();
  }
}

/* The flags of a loop on the sums from this row on. A plane's blocks lie by column, as those of a transposed A do. */
WM_INLINE uint32_t wm_loop_on(uint32_t sums) {
  return WM_LOOP_WS_TRANSPOSE_A(1) | WM_LOOP_WS_SKIP_LOAD_A(1) | WM_LOOP_WS_EXPLICIT_ROW(1) |
         sums * (uint32_t)WM_LOOP_WS_ACCUMULATOR_ROW(1);
}

/* Works out the sums of a tile at the present place, from an accumulator row on. Channels that the planes still hold
 * are not loaded again. */
WM_INLINE void wm_sum_by_moves(wm_moves_t *m, uint32_t channel, uint32_t output, uint32_t outputs, uint32_t sums) {
  wm_planes_t *const p = &m->planes;
  const uint32_t end = wm_min(channel + p->shape.group_channels, p->shape.channels), has_bias = wm_opaque(m->bias != 0);
  m->products.rs1 = WM_LOOP_WS_ACCUMULATE(has_bias);
  m->products.rs2 = wm_loop_on(sums) | WM_LOOP_WS_SKIP_STORE(1);
  WM_LOOP_SET(ADDRS_DC, (m->bias + output * sizeof(acc_t)) & -has_bias, 0)

  uint32_t first = 0;
  do {
    if (__builtin_expect(first != p->first, false)) wm_use_planes(m, first);
    uint32_t from = channel, weights = m->weights + output * sizeof(elem_t);
    do {
      const uint32_t step = m->step, pitch = p->pitch, bounds = m->bounds;
      const uint32_t row_bytes = p->shape.outputs * sizeof(elem_t);
      uint32_t low = m->low, high = m->high, shift = m->shift;
      wm_loading_t loading = WM_LOADS_NOTHING;
      if (from - low >= high - low) {
        const uint32_t next = shift + p->plan.buffer_rows, fills = wm_opaque(m->unfilled > 0);
        loading = (wm_loading_t)(WM_LOADS_PIXELS + fills);
        m->unfilled -= p->count & -fills;
        m->shift = shift = next & -wm_opaque(next < p->plan.spare_rows);
        m->low = low = from;
        m->high = high = wm_min(from + p->plan.depth, wm_min(channel + p->plan.loadable, p->shape.channels));
        m->slice.origin = p->origin + from * sizeof(elem_t);
        m->slice.channels = high - from;
      }

      /* All the products of a slice are equally deep. */
      uint32_t deep = wm_min(high, end) - from, channels = deep;
      if (deep > step) channels = deep / step * step, deep = step;
      if (__builtin_expect(bounds != (outputs << 16 | deep), false)) {
        m->bounds = outputs << 16 | deep;
        wm_set_bounds(p->place.lines * p->place.columns, outputs, deep);
      }
      m->slice.shift = shift + (from - low) / DIM * pitch;
      m->slice.rows = wm_blocks(channels) * pitch;
      m->slice.weights = weights;
      wm_issue_planes(m, loading);
      from += channels;
      weights += channels * row_bytes;
    } while (from != end);
  } while ((first += p->count) != p->plan.planes);
}

/* No more than the loops that this takes. */
WM_INLINE uint32_t wm_least_loops(const wm_moves_t *m) {
  const wm_planes_t *const p = &m->planes;
  const uint32_t each_tap = p->shape.groups > 1 ? 1 : wm_divide_up(p->shape.channels, m->step);
  return p->shape.down.taps * p->shape.across.taps * each_tap;
}

/* Stores those sums in main memory, as they are if `is_full`. */
WM_INLINE void wm_store_sums(uint32_t sums, uint32_t address, bool is_full) {
  WM_LOOP_SET(ADDRS_DC, 0, address)
  WM_ISSUE_WORDS(k_LOOP_WS, WM_LOOP_WS_FULL_C(is_full),
                 wm_loop_on(sums) | WM_LOOP_WS_SKIP_LOAD_B(1) | WM_LOOP_WS_SKIP_LOAD_D(1) | WM_LOOP_WS_SKIP_COMPUTE(1))
}

/* Works out the cluster's tiles from this one on. The unit finishes them, or else the warps, through a `handover`. */
WM_INLINE void wm_issue_tiles_by_moves(wm_moves_t *m, const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling,
                                       wm_conv_place_t place, wm_conv_part_t part, wm_conv_stores_t *stores,
                                       const wm_handover_t *handover) {
  uint32_t tiles = 0;
  do {
    wm_enter_place(m, &place);
    const uint32_t start = wm_conv_place_start(shape, &place);
    do {
      const uint32_t outputs = wm_conv_part_outputs(tiling, &part), sums = tiles % 2 * WM_HALF_ACCUMULATOR * DIM;
      if (!handover && wm_conv_use_scales(stores, part.output, outputs)) wm_configure_planes(&m->planes);
      wm_sum_by_moves(m, part.channel, part.output, outputs, sums);
      if (handover) {
        const uint32_t pixels = place.lines * place.columns;
        const wm_handed_t tile = {pixels, outputs, part.output, start + part.output, tiling->width};
        wm_hand_over(handover, tile, sums, tiles, wm_least_loops(m));
        m->bounds = 0;
      } else {
        wm_store_sums(sums, stores->address + (start + part.output) * stores->element_bytes, stores->is_full);
      }
      tiles++;
    } while (wm_conv_next_part(shape, tiling, &part));
  } while (wm_conv_next_place(shape, tiling, &place, &part));
  if (handover) {
    wm_end_handover(handover, tiles);
  } else {
    wm_restore_loops();
    wm_conv_end_stores(stores);
    wm_wait();
  }
}

/* Every `main` of a cluster calls this. */
WM_INLINE void wm_convolve_by_moves(const wm_conv_t *conv, const wm_conv_shape_t *shape, const wm_gemm_t *gemm,
                                    bool warps_finish) {
  const wm_machine_t unit = warps_finish ? wm_handover_machine() : wm_machine();
  const wm_conv_room_t room = {unit.operand_blocks * DIM, unit.sum_blocks / 2};
  if (!warps_finish && !wm_is_first_core()) return;
  const wm_conv_plan_t plan = wm_conv_plan(shape, room, false);
  wm_conv_place_t place;
  wm_conv_part_t part;
  if (!wm_conv_first_tile(shape, &plan.tiling, &place, &part)) return;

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
    product.c_stride = plan.tiling.width;
  }
  wm_configure(&product);
  wm_next_loop_registers();
  wm_configure_loops(&product);
  wm_conv_stores_t stores;
  if (!warps_finish) stores = wm_conv_begin_stores(shape, gemm, &product);
  wm_moves_t moves;
  moves.planes.shape = *shape;
  moves.planes.plan = plan;
  wm_begin_moves(&moves, conv);
  wm_issue_tiles_by_moves(&moves, shape, &plan.tiling, place, part, &stores, warps_finish ? &handover : NULL);
}

#endif
