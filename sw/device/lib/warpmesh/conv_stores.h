/* How the unit turns a convolution's sums into results, where it can do that by itself. */
#ifndef WARPMESH_CONV_STORES_H
#define WARPMESH_CONV_STORES_H

#include <warpmesh/column_scales.h>

#include "conv_shape.h"
#include "gemm_product.h"

typedef struct {
  uint32_t address, element_bytes; /* of the result */
  bool is_full;                    /* it is the sums themselves */
  const float *scales;             /* one for each output, or null */
  uint32_t outputs;
  uint32_t first, count; /* the outputs whose scales the unit's table holds */
  bool has_all;          /* and whether those serve every tile */
  uint32_t range;        /* the second operand of CONFIG_COLUMNS */
} wm_conv_stores_t;

/* Fills the unit's table from a tile's first output on. That overwrites load state 0. Only a tile that starts a block
 * of the table can use it, so one that ends within a block is the last. */
WM_INLINE __attribute__((flatten)) void wm_conv_load_scales(wm_conv_stores_t *stores, uint32_t output,
                                                            uint32_t outputs) {
#if WM_HAS_COLUMN_SCALE
  if (!stores->scales) return;
  stores->first = output;
  stores->count = wm_min(stores->outputs - output, outputs % DIM ? outputs : WM_MOST_COLUMN_SCALES);
  wm_load_column_scales(stores->scales + output, stores->count);
#else
  (void)stores, (void)output, (void)outputs;
#endif
}

/* Fills the table at once, if that serves every tile. */
WM_INLINE wm_conv_stores_t wm_conv_begin_stores(const wm_conv_shape_t *shape, const wm_gemm_t *gemm,
                                                const wm_product_t *product, bool unit_finishes) {
  const uint32_t range = WM_CONFIG_COLUMNS_OFFSET(gemm->offset) | WM_CONFIG_COLUMNS_LEAST(wm_least_result(gemm)) |
                         WM_CONFIG_COLUMNS_MOST(wm_most_result(gemm));
  const float *const scales = unit_finishes ? gemm->scales : NULL;
  const uint32_t address = (uint32_t)WM_ADDRESS(product->c);
  wm_conv_stores_t stores = {address, wm_c_size(product), product->full_c, scales, shape->outputs, 0, 0, false, range};
#if WM_HAS_COLUMN_SCALE
  stores.has_all = shape->outputs <= WM_MOST_COLUMN_SCALES && (shape->groups == 1 || shape->group_outputs % DIM == 0);
  if (stores.has_all) wm_conv_load_scales(&stores, 0, DIM);
#endif
  return stores;
}

/* Comes before a tile's sums. Returns whether it had to fill the table. */
WM_INLINE bool wm_conv_use_scales(wm_conv_stores_t *stores, uint32_t output, uint32_t outputs) {
  if (!WM_HAS_COLUMN_SCALE || !stores->scales) return false;
  const bool fills = !stores->has_all && (output < stores->first || output + outputs > stores->first + stores->count ||
                                          (output - stores->first) % DIM);
  if (fills) wm_conv_load_scales(stores, output, outputs);
  const uint32_t first_block = WM_PLACE(CONFIG_COLUMNS_FIRST_BLOCK, (output - stores->first) / DIM);
  WM_ISSUE_WORDS(k_CONFIG_COLUMNS, WM_CONFIG_COLUMNS_ENABLE(1) | first_block, stores->range)
  return fills;
}

/* Leaves the unit as Gemmini's library expects it. */
WM_INLINE void wm_conv_end_stores(const wm_conv_stores_t *stores) {
#if WM_HAS_COLUMN_SCALE
  if (stores->scales) wm_use_store_scale();
#else
  (void)stores;
#endif
}

#endif
