/* The unit adds two arrays as a product: rows of DIM elements of each, side by side, times two diagonal blocks. The
 * warps make those blocks, and do the last few elements, or all where the read-out cannot finish them. */
#include <warpmesh/add.h>

#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(ELEM_T_IS_FLOAT)

#include <warpmesh/clusters.h>
#include <warpmesh/column_scales.h>

#include "gemm_finish.h"

typedef struct {
  int8_t weights[2 * DIM * DIM];
  acc_t bias[DIM];
  float scales[DIM];
} wm_add_operands_t;

#ifdef WM_SCALAR
#define wm_add_operands (*WM_UNIT_CONSTANTS(wm_add_operands_t[1]))
#else
static wm_add_operands_t wm_add_operands __attribute__((aligned(WM_BEAT_BYTES)));
#endif

WM_INLINE wm_gemm_t wm_add_as_gemm(const wm_add_t *add) {
  wm_gemm_t gemm = WM_ZEROS;
  gemm.a = add->a;
  gemm.b = wm_add_operands.weights;
  gemm.bias = wm_add_operands.bias;
  gemm.bias_is_row = true;
  gemm.quantized = add->out;
  gemm.m = wm_divide_up(add->count, DIM);
  gemm.a_stride = gemm.n = DIM;
  gemm.k = 2 * DIM;
  gemm.activation = add->activation;
  gemm.offset = add->offset;
  gemm.least = add->least;
  gemm.most = add->most;
  if (WM_HAS_COLUMN_SCALE) {
    gemm.scales = wm_add_operands.scales;
  } else {
    gemm.scale = add->scale;
  }
  return gemm;
}

WM_INLINE uint32_t wm_add_unit_rows(const wm_add_t *add) {
  const wm_gemm_t gemm = wm_add_as_gemm(add);
  return wm_unit_finishes(&gemm) ? add->count / DIM : 0;
}

static inline void wm_add_on_warps(const void *given) {
  const wm_add_t add = *(const wm_add_t *)given;
  const uint32_t thread = (uint32_t)vx_hart_id();
  const acc_t bias = -add.a_weight * add.a_offset - add.b_weight * add.b_offset;
  wm_gemm_t gemm = wm_add_as_gemm(&add);
  gemm.scales = NULL;
  gemm.scale = add.scale;
  const wm_finish_t finish = wm_finish_of(&gemm);
  for (uint32_t i = thread; i < 2 * DIM * DIM; i += WM_ALL_THREADS) {
    wm_add_operands.weights[i] = i % DIM != i / DIM % DIM ? 0 : i < DIM * DIM ? add.a_weight : add.b_weight;
    if (i < DIM) wm_add_operands.bias[i] = bias, wm_add_operands.scales[i] = finish.scale;
  }
  for (uint32_t i = wm_add_unit_rows(&add) * DIM + thread; i < add.count; i += WM_ALL_THREADS) {
    wm_finish_one(&finish, add.a_weight * add.a[i] + add.b_weight * add.b[i] + bias, 0, i);
  }
}

typedef struct {
  wm_product_t product;
  uint32_t to_b; /* from where a tile's second slice would be */
} wm_adding_t;

WM_INLINE bool wm_issue_adding_loop(void *context, const wm_loop_t *loop) {
  wm_adding_t *const adding = (wm_adding_t *)context;
  wm_loop_t slice = *loop;
  if (loop->is_last) slice.a += adding->to_b;
  return wm_issue_loop(&adding->product, &slice);
}

/* This cluster's share of the rows. */
WM_INLINE void wm_add_on_unit(const wm_add_t *add, wm_gemm_t gemm) {
  gemm.m = wm_add_unit_rows(add);
  const uint32_t share = wm_divide_up(gemm.m, WM_CLUSTERS), first = wm_cluster_id() * share;
  if (first >= gemm.m) return;
  wm_adding_t adding = {wm_product_from(wm_product_of(&gemm), 0, first, 0), (uintptr_t)add->b - (uintptr_t)add->a - DIM};
  adding.product.m = wm_min(adding.product.m, share);
  const wm_machine_t unit = wm_machine();
  wm_work_t work = wm_work_of(&adding.product);
  work.most_depth = 1;
  const wm_tiling_t plan = wm_usual_plan(&unit, &work);
#if WM_HAS_COLUMN_SCALE
  wm_load_column_scales(gemm.scales, DIM);
  wm_use_column_scales(0, gemm.offset, (int8_t)wm_least_result(&gemm), (int8_t)wm_most_result(&gemm));
#endif
  wm_configure(&adding.product);
  wm_walk(&unit, &work, &plan, wm_issue_adding_loop, &adding);
#if WM_HAS_COLUMN_SCALE
  wm_use_store_scale();
#endif
  wm_restore_loops();
  wm_wait();
}

WM_API bool wm_add(const wm_add_t *add) {
  const wm_gemm_t gemm = wm_add_as_gemm(add);
  if (!add->b || !wm_gemm_is_valid(&gemm)) return false;
  wm_spawn_all(wm_add_on_warps, add);
  wm_meet();
  if (wm_is_first_core()) wm_add_on_unit(add, gemm);
  wm_meet();
  return true;
}

#endif
