/* A store scale for each column, with an offset and a clamp, on a unit that has the part `column_scale`.
 * include/gemmini.h includes this. Gemmini has nothing like it. */
#ifndef WARPMESH_COLUMN_SCALES_H
#define WARPMESH_COLUMN_SCALES_H

#include <warpmesh/commands.h>

#if WM_HAS_COLUMN_SCALE

/* Makes `count` sums, in neighbouring rows from the accumulator's local address `from` on, the table of scales. */
#define wm_set_column_scales(from, count) WM_COMMAND(SET_COLUMN_SCALES, 0, WM_TILE(from, count, 1))

/* Loads the table from main memory. It overwrites load state 0 and the first rows of the accumulator, and does not
 * wait. The table holds up to WM_MOST_COLUMN_SCALES. */
static inline void wm_load_column_scales(const float *scales, uint32_t count) {
  wm_release();
  gemmini_config_ld(DIM * sizeof *scales);
  const uint32_t rows = count / DIM, local = (uint32_t)WM_LOCAL_ACCUMULATOR(1);
  uint32_t row = 0;
  for (; row + DIM <= rows; row += DIM) gemmini_mvin(scales + row * DIM, local + row);
  if (rows % DIM) gemmini_extended_mvin(scales + row * DIM, local + row, DIM, rows % DIM);
  if (count % DIM) gemmini_extended_mvin(scales + rows * DIM, local + rows, count % DIM, 1);
  wm_set_column_scales(local, count);
}

/* From here on, column c of each store of sums as elements is clamp(round(sum * scales[first + c]) + offset, least,
 * most), in place of the store scale. `first` is a multiple of DIM. */
static inline void wm_use_column_scales(uint32_t first, int8_t offset, int8_t least, int8_t most) {
  if (first % DIM) wm_refuse("wm_use_column_scales: `first` is not a multiple of DIM");
  WM_COMMAND(CONFIG_COLUMNS, WM_CONFIG_COLUMNS_ENABLE(1) | WM_PUT(CONFIG_COLUMNS_FIRST_BLOCK, first / DIM),
             WM_CONFIG_COLUMNS_OFFSET(offset) | WM_CONFIG_COLUMNS_LEAST(least) | WM_CONFIG_COLUMNS_MOST(most))
}

/* Goes back to the store scale, as Gemmini's library expects. */
static inline void wm_use_store_scale(void) { WM_COMMAND(CONFIG_COLUMNS, 0, 0) }

#endif
#endif
