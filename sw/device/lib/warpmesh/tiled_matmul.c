/* Gemmini's tiled_matmul and tiled_matmul_auto. */
#include <warpmesh/gemmini_library.h>

#include "normalize.h"
#include "tile_commands.h"
#include "unit_arithmetic.h"

/* These macros are for callers. */
#undef tiled_matmul
#undef tiled_matmul_auto

/* In software. */

/* One block's share of a dot product, in the array's order. */
static inline acc_t wm_block_sum(const wm_product_t *p, uint32_t i, uint32_t j, uint32_t from) {
  const bool a_scaled = p->a_scale != (scale_t)MVIN_SCALE_IDENTITY;
  const bool b_scaled = p->b_scale != (scale_t)MVIN_SCALE_IDENTITY;
  acc_t sum = 0;
  for (uint32_t k = from; k < from + DIM; k++) {
    if (k == p->k) return sum + 0; /* the padding's zeros turn -0 into +0 */
    const elem_t a = *wm_a_at(p, i, k), b = *wm_b_at(p, k, j);
    const acc_t x = wm_widen(a_scaled ? wm_scale_element(a, p->a_scale) : a);
    const acc_t y = wm_widen(b_scaled ? wm_scale_element(b, p->b_scale) : b);
    sum = wm_multiply_add(x, y, sum);
  }
  return sum;
}

/* An element of D as it reaches the accumulator. */
static inline acc_t wm_loaded_bias(const wm_product_t *p, uint32_t i, uint32_t j) {
  /* Volatile, or a compiler may fuse the scaling with the addition that follows, and round once instead of twice. */
  const volatile acc_t bias = p->low_d ? wm_widen(MVIN_SCALE(*(const elem_t *)wm_d_at(p, i, j), p->d_scale))
                                       : MVIN_SCALE_ACC(*(const acc_t *)wm_d_at(p, i, j), p->d_scale);
  return bias;
}

static inline acc_t wm_sum_at(const wm_product_t *p, uint32_t i, uint32_t j) {
  acc_t sum = p->d ? wm_loaded_bias(p, i, j) : 0;
  for (uint32_t from = 0; from < p->k; from += DIM) {
    const acc_t block = wm_block_sum(p, i, j, from);
    sum = p->d || from ? wm_add(sum, block) : block;
  }
  return sum;
}

static inline void wm_product_in_software(const wm_product_t *p) {
  for (uint32_t i = 0; i < p->m; i++) {
    for (uint32_t j = 0; j < p->n; j++) {
      const acc_t sum = wm_sum_at(p, i, j);
      if (p->full_c) {
        *(acc_t *)wm_c_at(p, i, j) = sum;
      } else {
        *(elem_t *)wm_c_at(p, i, j) = wm_stored(sum, p->relu, p->c_scale);
      }
    }
  }
}

/* Output-stationary. The unit has no loop for it, so these are single commands. Every block's sums leave the array and
 * are added in the accumulator: that is the weight-stationary order for floats, and keeps integers from saturating. */

/* Elements of K in one such block. Integer results have 20 bits, which 32 products could overflow. */
#if defined(ELEM_T_IS_FLOAT) || DIM <= 16
#define WM_OS_STEP DIM
#else
#define WM_OS_STEP 16
#endif

/* Moves a tile's bias into the accumulator, or its results out. */
static inline void wm_move_sums(const wm_product_t *p, const wm_loop_t *tile, bool out) {
  for (uint32_t i = 0, sums = tile->c_row; i < tile->rows; i += DIM) {
    for (uint32_t j = 0; j < tile->columns; j += DIM, sums += DIM) {
      const uint32_t rows = wm_min(DIM, tile->rows - i), columns = wm_min(DIM, tile->columns - j);
      const uint32_t local = wm_accumulator_row(sums, false);
      if (out) {
        gemmini_extended_mvout(tile->c + (i * p->c_stride + j) * wm_c_size(p), local | WM_LOCAL_FULL_WIDTH(p->full_c),
                               columns, rows);
      } else {
        gemmini_extended_mvin3(tile->d + (i * p->d_stride + j) * wm_d_size(p), local, columns, rows);
      }
    }
  }
}

/* The visitor of a product whose slices are one block deep. It loads even the operands that the plan keeps. */
static inline bool wm_issue_os_slice(void *product, const wm_loop_t *loop) {
  wm_product_t slice = *(const wm_product_t *)product, *const p = &slice;
  const uint32_t height = wm_blocks(loop->rows) * DIM, width = wm_blocks(loop->columns) * DIM;
  const uint32_t a_rows = loop->a_row, b_rows = loop->b_end - width;
  slice.a = (const elem_t *)(uintptr_t)loop->a;
  slice.b = (const elem_t *)(uintptr_t)loop->b;
  if (loop->is_first && p->d) wm_move_sums(p, loop, false);
  for (uint32_t k = 0; k < loop->depth; k += WM_OS_STEP) {
    const uint32_t length = wm_min(WM_OS_STEP, loop->depth - k);
    for (uint32_t i = 0; i < height; i += DIM) {
      const uint32_t rows = wm_min(DIM, loop->rows - i);
      gemmini_extended_mvin(wm_a_at(p, i, k), a_rows + i, p->transpose_a ? rows : length,
                            p->transpose_a ? length : rows);
    }
    for (uint32_t j = 0; j < width; j += DIM) {
      const uint32_t columns = wm_min(DIM, loop->columns - j);
      gemmini_extended_mvin2(wm_b_at(p, k, j), b_rows + j, p->transpose_b ? length : columns,
                             p->transpose_b ? columns : length);
    }
    for (uint32_t i = 0; i < height; i += DIM) {
      for (uint32_t j = 0; j < width; j += DIM) {
        const uint32_t rows = wm_min(DIM, loop->rows - i), columns = wm_min(DIM, loop->columns - j);
        const uint32_t c = wm_accumulator_row(loop->c_row + i / DIM * width + j, p->d || !loop->is_first || k);
        gemmini_extended_preload(GARBAGE_ADDR, c, DIM, DIM, columns, rows);
        gemmini_extended_compute_preloaded(a_rows + i, b_rows + j, length, rows, columns, length);
      }
    }
  }
  if (loop->is_last) wm_move_sums(p, loop, true);
  return true;
}

/* Whether to work output-stationary. Since the bits are the same, a dataflow that this unit lacks, or that cannot do
 * the transposes, gives way to the other. */
static inline bool wm_choose_os(const wm_product_t *p, enum tiled_matmul_type_t type) {
  if (!WM_HAS_TRANSPOSES && (p->transpose_a || p->transpose_b)) wm_refuse("tiled_matmul: this unit cannot transpose");
  const bool os_can = WM_HAS_OUTPUT_STATIONARY && (p->transpose_a || !p->transpose_b);
  const bool ws_can = !(p->transpose_a && p->transpose_b);
  if (!os_can && !ws_can) wm_refuse("tiled_matmul: this unit cannot transpose both A and B");
  return os_can && (type == OS || !ws_can);
}

/* Whether the unit can apply every scale that the product uses. */
static inline bool wm_unit_scales(const wm_product_t *p) {
  const bool loads_d = p->low_d ? wm_unit_loads_elements(WM_LOAD_SCALE(p->d_scale)) : wm_unit_loads_sums(p->d_scale);
  return wm_unit_loads_elements(p->a_scale) && wm_unit_loads_elements(p->b_scale) && (!p->d || loads_d) &&
         (p->full_c || wm_unit_stores(p->c_scale));
}

WM_API void tiled_matmul(size_t rows, size_t columns, size_t depth, const elem_t *A, const elem_t *B, const void *D,
                         void *C, size_t stride_A, size_t stride_B, size_t stride_D, size_t stride_C, scale_t A_scale,
                         scale_t B_scale, float D_scale, int act, float scale, acc_scale_t bert_scale,
                         bool repeating_bias, size_t tile_I, size_t tile_J, size_t tile_K, bool transpose_A,
                         bool transpose_B, bool full_C, bool low_D, uint8_t weightA, enum tiled_matmul_type_t type) {
  (void)weightA;
#ifdef HAS_NORMALIZATIONS
  if (act < NO_ACTIVATION || act > SOFTMAX) wm_refuse("tiled_matmul: there is no such activation");
#else
  (void)bert_scale;
  if (act != NO_ACTIVATION && act != RELU) wm_refuse("tiled_matmul: the activation must be NO_ACTIVATION or RELU");
#endif
  if (!depth || !tile_I || !tile_J || !tile_K) wm_refuse("tiled_matmul: depth and tile sizes must be at least 1");
  if (!rows || !columns) return;

  wm_product_t product;
  product.a = A;
  product.b = B;
  product.d = D;
  product.c = C;
  product.m = rows;
  product.n = columns;
  product.k = depth;
  product.a_stride = stride_A;
  product.b_stride = stride_B;
  product.d_stride = repeating_bias ? 0 : stride_D;
  product.c_stride = stride_C;
  product.batch = 1;
  product.a_next = product.b_next = product.c_next = 0;
  product.a_scale = A_scale;
  product.b_scale = B_scale;
  product.d_scale = D_scale;
  product.c_scale = scale;
  product.relu = act == RELU && !full_C;
  product.transpose_a = transpose_A;
  product.transpose_b = transpose_B;
  product.low_d = low_D;
  product.full_c = full_C;
  const bool in_software = type == CPU || !wm_unit_scales(&product);
#ifdef HAS_NORMALIZATIONS
  if (act > RELU && !full_C) {
    wm_normalized_product(&product, act, bert_scale, in_software || (transpose_A && transpose_B), wm_sum_at);
    return;
  }
#endif
  if (in_software) {
    wm_product_in_software(&product);
    return;
  }

  const bool is_os = wm_choose_os(&product, type);
  const wm_machine_t unit = wm_machine();
  wm_work_t work = wm_work_of(&product);
  work.most_height = tile_I;
  work.most_width = tile_J;
  work.most_depth = is_os ? 1 : tile_K;
  const wm_tiling_t plan = wm_plan_tiles(&unit, &work);
  wm_release();
  if (is_os) {
    wm_configure_inputs(&product, OUTPUT_STATIONARY);
    wm_configure_output(&product);
    wm_walk(&unit, &work, &plan, wm_issue_os_slice, &product);
  } else {
    wm_configure(&product);
    wm_issue_loops(&product, &plan);
  }
  wm_wait();
}

WM_API void tiled_matmul_auto(size_t rows, size_t columns, size_t depth, const elem_t *A, const elem_t *B,
                              const void *D, void *C, size_t stride_A, size_t stride_B, size_t stride_D,
                              size_t stride_C, scale_t A_scale, scale_t B_scale, float D_scale, int act, float scale,
                              acc_scale_t bert_scale, bool repeating_bias, bool transpose_A, bool transpose_B,
                              bool full_C, bool low_D, uint8_t weightA, enum tiled_matmul_type_t type) {
  tiled_matmul(rows, columns, depth, A, B, D, C, stride_A, stride_B, stride_D, stride_C, A_scale, B_scale, D_scale,
               act, scale, bert_scale, repeating_bias, UINT32_MAX, UINT32_MAX, UINT32_MAX, transpose_A, transpose_B,
               full_C, low_D, weightA, type);
}

#ifdef HAS_NORMALIZATIONS
/* The matrix is the bias of a product with no depth. */
WM_API void tiled_norm_auto(size_t rows, size_t columns, const acc_t *in, elem_t *out, float scale, int act,
                            enum tiled_matmul_type_t type) {
  if (act != LAYERNORM && act != SOFTMAX) wm_refuse("tiled_norm_auto: the activation must be LAYERNORM or SOFTMAX");
  if (!rows || !columns) return;
  const uint32_t m = rows, n = columns;
  const wm_product_t product = {NULL, NULL, in, out, m, n, 0, 0, 0, n, n, 1, 0, 0, 0,
                                1, 1, 1, scale, false, false, false, false, false};
  wm_normalized_product(&product, act, 0.05f, type == CPU, wm_sum_at);
}
#endif
