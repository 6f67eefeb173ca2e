/* A convolution's plan: its tiles, and how their operands pass through the scratchpad.
 *
 * conv_loop_plan.h and conv_moves_plan.h make one for given tiles, and conv_choice.h chooses the tiles. */
#ifndef WARPMESH_CONV_PLAN_H
#define WARPMESH_CONV_PLAN_H

#include "conv_tiles.h"

/* From the end of a product until the first row of a load that waited for it, in cycles. */
#define WM_LOAD_CYCLES 300

/* What the issuing thread takes, in cycles: for an MVIN, a LOOP_WS, a plane, a tile of those and a LOOP_CONV_WS. It
 * takes twice as long while its core's other warps finish tiles. */
#define WM_MOVE_CYCLES 34
#define WM_PRODUCT_CYCLES 56
#define WM_PLANE_CYCLES 60
#define WM_SLOW_PLANE_CYCLES 750 /* if its sizes are not constants */
#define WM_TILE_CYCLES 200
#define WM_LOOP_CONV_CYCLES 200

typedef struct {
  wm_conv_tiling_t tiling;
  uint32_t depth; /* the channels that are loaded at a time */
  /* The rest is for moves and products. */
  uint32_t phases, planes;            /* a slice has a plane for each phase and each column of the kernel */
  uint32_t phase_taps, longer_phases; /* the taps of a phase, and how many have one more */
  uint32_t line_step;                 /* lines of the input from one line of a plane to the next */
  uint32_t tap_lines, halo;           /* lines of a plane from one tap to the next, and from the first to the last */
  uint32_t pitch;                     /* rows from one block of a plane's channels to the next */
  uint32_t buffers, buffer_rows;      /* a multiple of the planes, or fewer than those */
  uint32_t kept;                      /* the channels that stay on chip for all the parts that use them, or 0 */
  uint32_t step;                      /* the most channels in a product */
  uint32_t ring, weight_rows;         /* the first rows, round which the weights go, and a product's share */
} wm_conv_plan_t;

WM_INLINE uint32_t wm_conv_pixels(const wm_conv_tiling_t *tiling) { return tiling->lines * tiling->columns; }

/* The array's cycles for a block of channels at one tap. Weights take DIM cycles to enter. */
WM_INLINE uint32_t wm_conv_pass_cycles(const wm_conv_tiling_t *tiling) {
  return tiling->width / DIM * wm_max(wm_conv_pixels(tiling), DIM);
}

#endif
