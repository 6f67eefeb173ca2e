/* Loads a tile's input for a unit that has only moves and products.
 *
 * A *plane* holds the pixels that a tile's outputs meet at one column of the kernel, a pixel to a row and without gaps,
 * so that one LOOP_WS takes them all past a block of weights. The next row of the kernel meets the same pixels, a line
 * further on, so it only starts lower in the plane. With a stride, that holds for the rows that are a stride apart,
 * which form a *phase* and have a plane of their own.
 *
 * Loads leave a buffer's padding alone. So where each plane has its own buffers, that is written only if it moves. */
#ifndef WARPMESH_CONV_PLANES_H
#define WARPMESH_CONV_PLANES_H

#include "conv_moves_plan.h"
#include "gemm_product.h"

/* Clang can be told to unroll a loop just where its count is constant. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define WM_UNROLL_IF_CONSTANT _Pragma("clang loop unroll(full)")
#else
#define WM_UNROLL_IF_CONSTANT
#endif

/* The registers keep their values, so the innermost loops write only those that change. */
#ifndef WM_SCALAR
WM_INLINE void wm_set_register(uint32_t offset, uint32_t value) { *wm_register(WM_REGISTERS_BASE, offset) = value; }
#endif

/* A value that is worked out at this point. The instruction just before its use would keep that waiting. */
WM_INLINE uint32_t wm_here(uint32_t value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

/* Some channels of a rectangle of pixels. */
typedef struct {
  uint32_t address, line_bytes, pixel_bytes, channel_bytes;
  uint32_t row, line_rows, pitch; /* in the scratchpad */
  uint32_t lines, pixels, channels;
} wm_rectangle_t;

/* Issues a move of the size that was last set, and steps on to the next. */
WM_INLINE void wm_move(uint32_t command, uint32_t *address, uint32_t *row, uint32_t bytes, uint32_t rows) {
  wm_set_register(WM_REGISTER_RS1_LOW, *address);
  *address = wm_here(*address + bytes);
  wm_set_register(WM_REGISTER_RS2_LOW, *row);
  *row = wm_here(*row + rows);
  wm_set_register(WM_REGISTER_INST, WM_INSTRUCTION_OPCODE(command));
}

/* Moves so many strips of each line. */
WM_INLINE void wm_move_strips(uint32_t command, const wm_rectangle_t *r, uint32_t address, uint32_t row,
                              uint32_t strips) {
  const uint32_t line_bytes = r->line_bytes - (strips - 1) * DIM * r->pixel_bytes;
  const uint32_t line_rows = r->line_rows - (strips - 1) * DIM;
  WM_UNROLL_IF_CONSTANT
  for (uint32_t lines = r->lines; lines; lines--) {
    WM_UNROLL_IF_CONSTANT
    for (uint32_t strip = 1; strip < strips; strip++) wm_move(command, &address, &row, DIM * r->pixel_bytes, DIM);
    wm_move(command, &address, &row, line_bytes, line_rows);
  }
}

WM_INLINE void wm_set_move_size(uint32_t rows, uint32_t columns) {
  wm_set_register(WM_REGISTER_RS2_HIGH, (WM_TILE_ROWS(1) >> 32) * rows | (WM_TILE_COLUMNS(1) >> 32) * columns);
}

WM_INLINE void wm_move_rectangle(uint32_t command, const wm_rectangle_t *r) {
  const uint32_t strips = r->pixels / DIM, rest = r->pixels % DIM;
  for (uint32_t channel = 0; channel < r->channels; channel += WM_MOVE_COLUMNS) {
    const uint32_t address = r->address + channel * r->channel_bytes, row = r->row + channel / DIM * r->pitch;
    const uint32_t columns = wm_part_of(r->channels, channel, WM_MOVE_COLUMNS);
    if (strips) {
      wm_set_move_size(DIM, columns);
      wm_move_strips(command, r, address, row, strips);
    }
    if (rest) {
      wm_set_move_size(rest, columns);
      wm_move_strips(command, r, address + strips * DIM * r->pixel_bytes, row + strips * DIM, 1);
    }
  }
}

/* Where nothing folds, the loops stay out of line, so that they have the registers to themselves. */
WM_NOINLINE void wm_move_apart(const wm_rectangle_t *given) {
  const wm_rectangle_t rectangle = *given;
  wm_move_rectangle(k_MVIN, &rectangle);
}

/* Writes padding, from `address` or else zeros, over some rows of each block of a plane. */
WM_NOINLINE void wm_fill_rows(uint32_t address, uint32_t row, uint32_t rows, uint32_t pitch, uint32_t channels) {
  const wm_rectangle_t filled = {address, 0, 0, 0, row, 0, pitch, 1, rows, channels};
  wm_move_rectangle(k_MVIN3, &filled);
}

/* Load state 0 is for the pixels, and state 2 for the padding as well as the bias. */
WM_INLINE void wm_configure_planes(const wm_conv_shape_t *shape, const wm_conv_plan_t *plan) {
  const uint32_t pitch = plan->pitch & WM_FIELD_MAX(CONFIG_LOAD_BLOCK_STEP);
  WM_CONFIG_LOAD(shape->across.stride * shape->input_stride * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, pitch, 1, 0)
  WM_CONFIG_LOAD(0, MVIN_SCALE_IDENTITY, false, pitch, 1, 2)
}

/* A plane's lines or columns. */
typedef struct {
  uint32_t before, inside, after; /* the padding, and what is between */
  uint32_t first;                 /* input that is inside */
} wm_extent_t;

/* How many steps cover a length, up to `most`. Padding is usually thin, and a division is slow. */
WM_INLINE uint32_t wm_steps_within(int32_t length, uint32_t step, uint32_t most) {
  if (!WM_IS_CONSTANT(step) && length <= (int32_t)step) return length > 0;
  return wm_min(wm_divide_up(wm_positive(length), step), most);
}

/* Of `count` inputs that are `step` apart from `first` on. */
WM_INLINE wm_extent_t wm_extent_of(const wm_conv_side_t *side, int32_t first, uint32_t count, uint32_t step) {
  wm_extent_t extent = {0, count, 0, (uint32_t)first};
  const int32_t beyond = first + (int32_t)((count - 1) * step + 1 - side->inputs);
  if (WM_IS_CONSTANT(step) ? !wm_conv_is_padded(side) : first >= 0 && beyond <= 0) return extent;
  extent.before = wm_steps_within(-first, step, count);
  extent.after = wm_steps_within(beyond, step, count);
  extent.inside = count - extent.before - extent.after;
  extent.first += extent.before * step;
  return extent;
}

WM_INLINE uint32_t wm_phase_taps(const wm_conv_plan_t *plan, uint32_t phase) {
  return plan->phase_taps + (phase < plan->longer_phases);
}

WM_INLINE wm_extent_t wm_plane_lines(const wm_conv_shape_t *shape, const wm_conv_plan_t *plan,
                                     const wm_conv_place_t *place, uint32_t phase) {
  const uint32_t lines = place->lines + (wm_phase_taps(plan, phase) - 1) * plan->tap_lines;
  return wm_extent_of(&shape->down, wm_conv_input(&shape->down, place->y, phase), lines, plan->line_step);
}

WM_INLINE wm_extent_t wm_plane_columns(const wm_conv_shape_t *shape, const wm_conv_place_t *place, uint32_t tap) {
  const wm_conv_side_t *const across = &shape->across;
  return wm_extent_of(across, wm_conv_input(across, place->x, tap), place->columns, across->stride);
}

/* What is loaded into each plane of a slice. */
typedef struct {
  uint32_t address, channels;      /* of the image's first pixel; or none */
  uint32_t padding;                /* its address, or 0 for zeros */
  bool fills_lines, fills_columns; /* of padding, which the buffers may not have yet */
} wm_load_t;

WM_INLINE void wm_load_plane(const wm_conv_shape_t *shape, const wm_conv_plan_t *plan, const wm_load_t *load,
                             uint32_t row, wm_extent_t y, wm_extent_t x) {
  const uint32_t width = x.before + x.inside + x.after, top = y.before * width, bottom = top + y.inside * width;
  if (__builtin_expect(load->fills_lines, false)) {
    if (load->fills_columns && x.inside != width) {
      wm_fill_rows(load->padding, row, plan->pitch, plan->pitch, plan->depth);
    } else {
      if (y.before) wm_fill_rows(load->padding, row, top, plan->pitch, plan->depth);
      if (y.after) wm_fill_rows(load->padding, row + bottom, y.after * width, plan->pitch, plan->depth);
    }
  }
  const uint32_t pixel = shape->input_stride * sizeof(elem_t), line = shape->across.inputs * pixel;
  const wm_rectangle_t inside = {load->address + y.first * line + x.first * pixel,
                                 plan->line_step * line,
                                 shape->across.stride * pixel,
                                 sizeof(elem_t),
                                 row + top + x.before,
                                 width,
                                 plan->pitch,
                                 y.inside,
                                 x.inside,
                                 load->channels};
  if (WM_IS_CONSTANT(plan->pitch)) {
    wm_move_rectangle(k_MVIN, &inside);
  } else {
    wm_move_apart(&inside);
  }
}

#endif
