/* Issues a product that the unit finishes by itself. */
#ifndef WARPMESH_GEMM_ISSUE_H
#define WARPMESH_GEMM_ISSUE_H

#include <warpmesh/column_scales.h>

#include "gemm_product.h"

#if WM_HAS_COLUMN_SCALE
typedef struct {
  wm_product_t product;
  int8_t offset, least, most;
} wm_scaled_product_t;

WM_INLINE bool wm_issue_scaled_loop(void *context, const wm_loop_t *loop) {
  const wm_scaled_product_t *const scaled = (const wm_scaled_product_t *)context;
  if (loop->is_last && loop->loads_b) {
    wm_use_column_scales(loop->column / DIM * DIM, scaled->offset, scaled->least, scaled->most);
  }
  return wm_issue_loop((void *)&scaled->product, loop);
}

/* Takes as many columns at a time as the unit's table has scales. */
WM_INLINE void wm_issue_scaled(const wm_gemm_t *gemm, wm_part_t part) {
  const wm_machine_t unit = wm_machine();
  part.n = wm_min(part.n, WM_MOST_COLUMN_SCALES);
  const wm_tiling_t plan = wm_plan_part(&unit, &part, 0);
  for (uint32_t column = 0; column < part.product.n; column += WM_MOST_COLUMN_SCALES) {
    wm_scaled_product_t scaled = {wm_product_from(part.product, 0, 0, column), gemm->offset,
                                  (int8_t)wm_least_result(gemm), (int8_t)wm_most_result(gemm)};
    scaled.product.n = wm_min(scaled.product.n, WM_MOST_COLUMN_SCALES);
    wm_load_column_scales(gemm->scales + part.column + column, scaled.product.n);
    wm_configure(&scaled.product);
    const wm_work_t work = wm_work_of(&scaled.product);
    wm_walk(&unit, &work, &plan, wm_issue_scaled_loop, &scaled);
  }
  wm_use_store_scale();
  wm_restore_loops();
}
#endif

WM_INLINE void wm_issue_part(const wm_part_t *part) {
  const wm_machine_t unit = wm_machine();
  wm_configure(&part->product);
  const wm_tiling_t plan = wm_plan_part(&unit, part, 0);
  wm_issue_loops(&part->product, &plan);
}

/* Issues a part of a product that the unit finishes, without waiting. */
WM_INLINE void wm_issue_gemm(const wm_gemm_t *gemm, const wm_part_t *part) {
#if WM_HAS_COLUMN_SCALE
  if (gemm->scales) {
    wm_issue_scaled(gemm, *part);
    return;
  }
#else
  (void)gemm;
#endif
  wm_issue_part(part);
}

#endif
