/* Loads a tile's input for a unit that has only moves and products.
 *
 * A *plane* holds the pixels that a tile's outputs meet at one column of the kernel, a pixel to a row and without gaps,
 * so that one LOOP_WS takes them all past a block of weights. The next row of the kernel meets the same pixels, a line
 * further on, so it only starts lower in the plane. With a stride, that holds for the rows that are a stride apart,
 * which form a *phase* and have a plane of their own.
 *
 * Each plane has its own buffer. Loads leave the padding there alone, so that is written only when it moves. */
#ifndef WARPMESH_CONV_PLANES_H
#define WARPMESH_CONV_PLANES_H

#include "conv_plan.h"
#include "gemm_product.h"

/* How moves go through main memory and the scratchpad. */
typedef struct {
  uint32_t instruction;
  uint32_t line_bytes, strip_bytes, chunk_bytes; /* to the next line, the next DIM pixels and the next move's columns */
  uint32_t line_rows, chunk_rows;
} wm_steps_t;

typedef struct {
  uint32_t address, row; /* of the first pixel that is not padding, from the place's origin and in the first buffers */
  uint32_t rows, pixels; /* the lines of such pixels, times the plane's width; and how many are in a line */
  uint32_t first_row;
  uint32_t weights;  /* bytes before those of its first tap */
  uint32_t tap_rows; /* from its first tap's pixels to those that one past its last would meet */
  bool is_padded;
} wm_plane_t;

typedef struct {
  wm_conv_shape_t shape;
  wm_conv_plan_t plan;
  uint32_t input, fill; /* addresses; that of the padding is 0 for zeros */
  wm_steps_t loads;

  wm_conv_place_t place;
  uint32_t origin;       /* where its first output meets the first tap, even if that is outside the input */
  uint32_t above, below; /* its lines of padding */
  uint32_t pitch;        /* rows between a plane's blocks */

  uint32_t first, count; /* the planes that are described */
  wm_plane_t planes[WM_MOST_PLANES];

  elem_t padding[WM_INTEGER_UNIT ? WM_MOVE_COLUMNS : 1];
} wm_planes_t;

/* The registers keep their values, so the innermost loops write only those that change. */
WM_INLINE void wm_set_register(uint32_t offset, uint32_t value) { *wm_register(WM_REGISTERS_BASE, offset) = value; }

/* Moves some columns of a rectangle of pixels, which is not empty. `rows` is its lines times the plane's width. What
 * is left over from whole moves goes first, in both directions, so that no loop needs a test for it. */
WM_INLINE void wm_move_rectangle(const wm_steps_t *given, uint32_t address, uint32_t row, uint32_t rows,
                                 uint32_t pixels, uint32_t columns) {
  const wm_steps_t steps = *given;
  const uint32_t a_row = WM_TILE_ROWS(1) >> 32, a_column = WM_TILE_COLUMNS(1) >> 32;
  const uint32_t strip = (pixels - 1) / DIM, chunk = (columns - 1) / WM_MOVE_COLUMNS;
  const uint32_t first_width = (columns - chunk * WM_MOVE_COLUMNS) * a_column;
  const uint32_t chunks_rows = (chunk + 1) * steps.chunk_rows;
  uint32_t height = (pixels - strip * DIM) * a_row, strip_row = row + (strip + 1) * DIM;
  address += strip * steps.strip_bytes + chunk * steps.chunk_bytes;
  do {
    strip_row = wm_opaque(strip_row - DIM);
    uint32_t size = height | first_width, chunk_row = strip_row + chunks_rows, chunk_address = address;
    do {
      chunk_row = wm_opaque(chunk_row - steps.chunk_rows);
      wm_set_register(WM_REGISTER_RS2_HIGH, size);
      uint32_t from = chunk_address, to = chunk_row;
      const uint32_t last = chunk_row + rows;
      do {
        wm_set_register(WM_REGISTER_RS1_LOW, from);
        wm_set_register(WM_REGISTER_RS2_LOW, to);
        to = wm_opaque(to + steps.line_rows);
        wm_set_register(WM_REGISTER_INST, steps.instruction);
        from += steps.line_bytes;
      } while (to != last);
      size = wm_opaque(height | WM_MOVE_COLUMNS * a_column);
      chunk_address -= steps.chunk_bytes;
    } while (chunk_row != strip_row);
    height = wm_opaque(DIM * a_row);
    address -= steps.strip_bytes;
  } while (strip_row != row);
}

/* Writes padding all over a plane's buffer. */
WM_NOINLINE void wm_fill_plane(const wm_planes_t *p, uint32_t row) {
  const wm_steps_t steps = {WM_INSTRUCTION_OPCODE(k_MVIN3), 0, 0, 0, DIM, p->loads.chunk_rows};
  wm_move_rectangle(&steps, p->fill, row, wm_round_up(p->pitch, DIM), DIM, p->plan.depth);
}

/* Of `count` inputs that are `step` apart from `first` on, how many come before `limit`. */
WM_INLINE uint32_t wm_count_before(int32_t first, uint32_t count, uint32_t step, int32_t limit) {
  if (first + (int32_t)((count - 1) * step) < limit) return count;
  return first >= limit ? 0 : wm_divide_up(limit - first, step);
}

/* Describes as many planes as there are buffers for, from the `first`. */
WM_NOINLINE void wm_describe_planes(wm_planes_t *p, uint32_t first) {
  const wm_conv_side_t *const down = &p->shape.down, *const across = &p->shape.across;
  const wm_conv_plan_t *const plan = &p->plan;
  const uint32_t columns = across->taps, width = p->place.columns;
  const uint32_t pixel = p->shape.input_stride * sizeof(elem_t);
  const uint32_t tap_bytes = p->shape.group_channels * p->shape.outputs * sizeof(elem_t);
  p->first = first;
  p->count = wm_min(plan->planes - first, plan->buffers);
  wm_plane_t *plane = p->planes, *const end = plane + p->count;
  uint32_t first_row = WM_WEIGHT_RING;
  for (uint32_t phase = first / columns, column = first % columns; plane != end; phase++, column = 0) {
    const uint32_t taps = wm_divide_up(down->taps - phase, plan->phases);
    const uint32_t lines = p->place.lines + (taps - 1) * plan->tap_lines;
    const int32_t top = wm_conv_input(down, p->place.y, phase);
    const uint32_t above = wm_count_before(top, lines, plan->line_step, 0);
    const uint32_t real = wm_count_before(top, lines, plan->line_step, down->inputs) - above;
    const uint32_t address = (phase * down->dilation + above * plan->line_step) * across->inputs * pixel;
    for (; column < columns && plane != end; column++, plane++, first_row += plan->buffer_rows) {
      const int32_t left = wm_conv_input(across, p->place.x, column);
      const uint32_t skipped = wm_count_before(left, width, across->stride, 0);
      const uint32_t pixels = wm_count_before(left, width, across->stride, across->inputs) - skipped;
      const wm_plane_t described = {address + (column * across->dilation + skipped * across->stride) * pixel,
                                    first_row + above * width + skipped,
                                    real * width,
                                    real ? pixels : 0,
                                    first_row,
                                    (phase * across->taps + column) * tap_bytes,
                                    taps * plan->tap_lines * width,
                                    real * pixels != lines * width};
      *plane = described;
    }
  }
}

WM_INLINE void wm_begin_planes(wm_planes_t *p, const wm_conv_t *conv) {
  const uint32_t pixel = p->shape.input_stride * sizeof(elem_t);
  const wm_steps_t loads = {WM_INSTRUCTION_OPCODE(k_MVIN), p->plan.line_step * p->shape.across.inputs * pixel,
                            DIM * p->shape.across.stride * pixel, WM_MOVE_COLUMNS * sizeof(elem_t), 0, 0};
  p->loads = loads;
  p->input = (uint32_t)(uintptr_t)conv->input;
  p->fill = 0;
  p->place.lines = p->place.x = p->above = p->below = 0;
  if (WM_INTEGER_UNIT && conv->pad_value) {
    __builtin_memset(p->padding, conv->pad_value, sizeof p->padding);
    p->fill = (uint32_t)(uintptr_t)p->padding;
    wm_release();
  }
}

/* Load state 0 is for the pixels, and state 2 for the padding as well as the bias. */
WM_INLINE void wm_configure_planes(const wm_planes_t *p) {
  const uint32_t pitch = p->pitch & WM_FIELD_MAX(CONFIG_LOAD_BLOCK_STEP);
  const uint32_t stride = p->shape.across.stride * p->shape.input_stride * sizeof(elem_t);
  WM_CONFIG_LOAD(stride, MVIN_SCALE_IDENTITY, false, pitch, 1, 0)
  WM_CONFIG_LOAD(0, MVIN_SCALE_IDENTITY, false, pitch, 1, 2)
}

/* Goes to a place. Returns whether its planes differ from those of the last, and must be described. */
WM_INLINE bool wm_move_planes(wm_planes_t *p, const wm_conv_place_t *place) {
  const wm_conv_shape_t *const shape = &p->shape;
  const int32_t top = wm_conv_input(&shape->down, place->y, 0), left = wm_conv_input(&shape->across, place->x, 0);
  const uint32_t above = wm_positive(-top);
  const uint32_t below = wm_positive(top + (int32_t)(wm_conv_span(&shape->down, place->lines) - shape->down.inputs));
  const bool differs =
      (place->lines ^ p->place.lines) | (place->x ^ p->place.x) | (above ^ p->above) | (below ^ p->below);
  const uint32_t pixel = (place->image * shape->down.inputs + top) * shape->across.inputs + left;
  p->origin = p->input + pixel * shape->input_stride * sizeof(elem_t);
  p->place = *place;
  if (!differs) return false;
  p->above = above;
  p->below = below;
  p->pitch = wm_conv_pitch(place->lines, place->columns, p->plan.halo);
  p->loads.line_rows = place->columns;
  p->loads.chunk_rows = MAX_BLOCK_LEN * p->pitch;
  wm_configure_planes(p);
  return true;
}

#endif
