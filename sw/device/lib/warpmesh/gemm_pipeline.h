/* A product whose tiles the warps finish, each while the unit works on the next. */
#ifndef WARPMESH_GEMM_PIPELINE_H
#define WARPMESH_GEMM_PIPELINE_H

#include "handover.h"

/* Thread instructions for each element, roughly. */
#define WM_FINISH_INSTRUCTIONS 32

typedef struct {
  wm_product_t product; /* as the unit is told of it */
  const wm_handover_t *handover;
  uint32_t column;       /* of the whole C, at which the product starts */
  uint32_t tiles, loops; /* that have been handed over, and issued since */
} wm_pipeline_t;

WM_INLINE bool wm_issue_handed_loop(void *context, const wm_loop_t *loop) {
  wm_pipeline_t *const pipeline = (wm_pipeline_t *)context;
  wm_issue_bounds(loop->rows, loop->columns, loop->depth);
  wm_issue_slice(&pipeline->product, loop, false);
  pipeline->loops++;
  if (!loop->is_last) return true;
  const uint32_t column = pipeline->column + loop->column;
  const wm_handed_t tile = {loop->rows, loop->columns, column, loop->c, pipeline->product.c_stride};
  wm_hand_over(pipeline->handover, tile, loop->c_row, pipeline->tiles++, pipeline->loops);
  pipeline->loops = 0;
  return true;
}

/* Every `main` of a cluster calls this. */
WM_INLINE void wm_multiply_and_finish(const wm_gemm_t *gemm, const wm_part_t *part) {
  const wm_handover_t handover = wm_handover_of(gemm, part->product.c_stride);
  if (!wm_is_first_core()) {
    wm_take_over(&handover);
    return;
  }
  const wm_machine_t unit = wm_handover_machine();
  const wm_tiling_t plan = wm_plan_part(&unit, part, wm_divide_up(WM_FINISH_INSTRUCTIONS * DIM, WM_CORES * WM_LANES));
  wm_pipeline_t pipeline = {part->product, &handover, part->column, 0, 0};
  wm_product_t *const product = &pipeline.product;

  /* The walk gives each tile's place in C as a count of elements. */
  wm_work_t work = wm_work_of(product);
  work.c = wm_matrix(NULL, 1, product->c_stride, false, product->c_next);
  work.c.address = (uint32_t)((elem_t *)product->c - wm_finish_of(gemm).c);

  product->relu = false;
  product->c_scale = 1;
  product->full_c = WM_INTEGER_UNIT;
  product->c_stride = plan.width * DIM;
  wm_configure(product);
  wm_walk(&unit, &work, &plan, wm_issue_handed_loop, &pipeline);
  wm_end_handover(&handover, pipeline.tiles);
}

#endif
