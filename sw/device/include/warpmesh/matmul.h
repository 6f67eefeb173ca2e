/* Matrix products of any size on the unit alone, issued by one thread of the cluster or by the RV64 hart.
 *
 *     if (wm_gemm_start(&(wm_gemm_t){.a = a, .b = b, .c = c, .m = 100, .n = 30, .k = 77})) {
 *       ... other work ...
 *       wm_wait();
 *     }
 *
 * For what the unit cannot do by itself, see gemm.h. */
#ifndef WARPMESH_MATMUL_H
#define WARPMESH_MATMUL_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/commands.h>
#include <warpmesh/tiling.h>

/* An element of C: a float is rounded to the element type, and an integer keeps all 32 bits. */
#ifdef ELEM_T_IS_FLOAT
typedef elem_t wm_result_t;
#else
typedef acc_t wm_result_t;
#endif

typedef enum {
  WM_NO_ACTIVATION,
  WM_RELU,
  WM_SWISH /* x / (1 + exp(-x)), for float types only */
} wm_activation_t;

/* C = activation(A B + bias). Matrices are in main memory, dense, row-major and aligned to their elements, and C
 * overlaps no other. Each sum starts from its bias and takes the blocks along K in order, whatever the tiling. */
typedef struct {
  const elem_t *a;   /* m x k */
  const elem_t *b;   /* k x n */
  const acc_t *bias; /* m x n, or null */
  wm_result_t *c;    /* m x n */
  elem_t *scratch;   /* for wm_gemm only */
  uint32_t m, n, k;  /* at least 1 */
  wm_activation_t activation;
  bool bias_is_row; /* the bias is one row of n, added to every row */
  bool transpose_a; /* A is stored as k x m */
  bool transpose_b; /* B is stored as n x k */
} wm_gemm_t;

/* Internal from here to wm_gemm_start. */

/* The unit's ReLU comes with narrowing to an element, so it is no use for 32-bit integers. */
static inline bool wm_unit_activates(wm_activation_t activation) {
  return activation == WM_NO_ACTIVATION || (activation == WM_RELU && sizeof(wm_result_t) == sizeof(elem_t));
}

static inline bool wm_unit_transposes(const wm_gemm_t *gemm) {
  return gemm->transpose_a + gemm->transpose_b <= WM_HAS_TRANSPOSES;
}

static inline bool wm_gemm_is_valid(const wm_gemm_t *gemm) {
#ifdef ELEM_T_IS_FLOAT
  const unsigned last_activation = WM_SWISH;
#else
  const unsigned last_activation = WM_RELU;
#endif
  return gemm->a && gemm->b && gemm->c && gemm->m && gemm->n && gemm->k &&
         (unsigned)gemm->activation <= last_activation;
}

/* What the issuing thread carries from slice to slice. */
typedef struct {
  uint32_t a_stride, b_stride, bias_stride; /* in elements */
  uint32_t depth;                           /* the most that the next slice may have */
  uint32_t slices;                          /* issued so far */
} wm_issuer_t;

/* Configures the unit for a product. */
static inline wm_issuer_t wm_begin_product(const wm_gemm_t *gemm) {
  wm_issuer_t issuer;
  issuer.a_stride = gemm->transpose_a ? gemm->m : gemm->k;
  issuer.b_stride = gemm->transpose_b ? gemm->k : gemm->n;
  issuer.bias_stride = gemm->bias_is_row ? 0 : gemm->n;
  issuer.depth = 1;
  issuer.slices = 0;
  gemmini_extended_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0, 1, gemm->transpose_a, gemm->transpose_b);
  gemmini_extended3_config_ld(issuer.a_stride * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
  gemmini_extended3_config_ld(issuer.b_stride * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 1);
  if (gemm->bias) gemmini_extended3_config_ld(issuer.bias_stride * sizeof(acc_t), MVIN_SCALE_IDENTITY, false, 2);
  const bool relu = gemm->activation == WM_RELU && wm_unit_activates(WM_RELU);
  gemmini_extended_config_st(gemm->n * sizeof(wm_result_t), relu ? RELU : NO_ACTIVATION, ACC_SCALE_IDENTITY);
  return issuer;
}

/* Issues the part of a tile's dot products that runs from element `from` for `length` elements. */
static inline void wm_issue_slice(const wm_gemm_t *gemm, wm_issuer_t *issuer, const wm_tile_t *tile, uint32_t from,
                                  uint32_t length) {
  const size_t a = gemm->transpose_a ? from * issuer->a_stride + tile->row : tile->row * issuer->a_stride + from;
  const size_t b = gemm->transpose_b ? tile->column * issuer->b_stride + from : from * issuer->b_stride + tile->column;
  const acc_t *bias = gemm->bias && from == 0 ? gemm->bias + tile->row * issuer->bias_stride + tile->column : NULL;
  wm_result_t *c = from + length == gemm->k ? gemm->c + tile->row * gemm->n + tile->column : NULL;
  const uint32_t half = 1 + issuer->slices % 2;

  WM_LOOP_BOUNDS(wm_blocks(tile->rows), wm_blocks(tile->columns), wm_blocks(length), wm_padding(tile->rows),
                 wm_padding(tile->columns), wm_padding(length))
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_AB, (uintptr_t)(gemm->a + a), (uintptr_t)(gemm->b + b))
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_DC, (uintptr_t)bias, (uintptr_t)c)
  if (issuer->slices++ < 2) { /* once for each of the unit's two sets of loop registers */
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_AB, issuer->a_stride, issuer->b_stride)
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_DC, issuer->bias_stride, gemm->n)
  }
  WM_LOOP(gemm->transpose_a, gemm->transpose_b, sizeof(wm_result_t) != sizeof(elem_t), false, from != 0 || bias,
          NO_ACTIVATION, half, half, false, 0)
}

/* Issues a tile, and returns how many loops that took.
 * Nothing hides the first slice's load, so a product starts with thin slices, each deep enough to hide the next. */
static inline uint32_t wm_issue_tile(const wm_gemm_t *gemm, wm_issuer_t *issuer, const wm_tiling_t *tiling,
                                     uint32_t index) {
  const wm_tile_t tile = wm_tile(tiling, index);
  const uint32_t before = issuer->slices;
  for (uint32_t from = 0; from < gemm->k;) {
    const uint32_t left = wm_blocks(gemm->k - from);
    const uint32_t depth = wm_divide_up(left, wm_divide_up(left, issuer->depth));
    const uint32_t length = wm_min(depth * DIM, gemm->k - from);
    wm_issue_slice(gemm, issuer, &tile, from, length);
    from += length;
    issuer->depth = wm_min(issuer->depth + issuer->depth / 2 + 1, tiling->depth);
  }
  return issuer->slices - before;
}

/* Starts a product, and returns when its last command is queued. Leave the matrices alone until wm_wait() returns.
 * It overwrites shared memory, the accumulator and the unit's configuration.
 *
 * Returns false, having done nothing, if an argument is invalid or the product needs the cores: for swish, for ReLU on
 * integers, or for more transposes than the unit has. */
static inline __attribute__((warn_unused_result)) bool wm_gemm_start(const wm_gemm_t *request) {
  const wm_gemm_t gemm = *request;
  if (!wm_gemm_is_valid(&gemm) || !wm_unit_activates(gemm.activation) || !wm_unit_transposes(&gemm)) return false;
  wm_release();
  wm_issuer_t issuer = wm_begin_product(&gemm);
  const wm_tiling_t tiling = wm_tiling(gemm.m, gemm.n);
  for (uint32_t index = 0; index < wm_tile_count(&tiling); index++) wm_issue_tile(&gemm, &issuer, &tiling, index);
  return true;
}

#endif
