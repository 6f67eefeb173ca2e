/* Matrix products on the whole machine. Each cluster takes a part of C, its unit multiplies, and its warps do what the
 * unit cannot. */
#if __riscv_xlen == 32 || defined(WM_SCALAR)

#include <warpmesh/gemm.h>

#include "gemm_issue.h"
#include "gemm_pipeline.h"
#include "gemm_transpose.h"

/* This cluster's part of a product, which may be empty. It is some of the batch or else a rectangle of whole blocks of
 * each C, whichever leaves the busiest cluster the least to multiply and to load. */
WM_INLINE wm_part_t wm_cluster_part(wm_product_t whole) {
  wm_part_t part = wm_whole(whole);
  if (WM_CLUSTERS == 1) return part;
  const uint32_t m = wm_blocks(whole.m), n = wm_blocks(whole.n), batch = wm_divide_up(whole.batch, WM_CLUSTERS);
  uint32_t across = 0; /* stands for the batch */
  uint64_t least = whole.batch > 1 ? (uint64_t)batch * (m + 1) * (n + 1) : UINT64_MAX;
#pragma GCC unroll 8
  for (uint32_t parts = 1; parts <= WM_CLUSTERS; parts++) {
    if (WM_CLUSTERS % parts) continue;
    const uint64_t cost =
        (uint64_t)whole.batch * (wm_divide_up(m, WM_CLUSTERS / parts) + 1) * (wm_divide_up(n, parts) + 1);
    if (cost < least) least = cost, across = parts;
  }
  uint32_t item = 0, row = 0;
  if (across) {
    part.m = wm_min(whole.m, wm_divide_up(m, WM_CLUSTERS / across) * DIM);
    part.n = wm_min(whole.n, wm_divide_up(n, across) * DIM);
    row = wm_min(wm_cluster_id() / across * part.m, whole.m);
    part.column = wm_min(wm_cluster_id() % across * part.n, whole.n);
  } else {
    part.batch = batch;
    item = wm_min(wm_cluster_id() * batch, whole.batch);
  }
  part.product = wm_product_from(whole, item, row, part.column);
  part.product.m = wm_min(part.product.m, part.m);
  part.product.n = wm_min(part.product.n, part.n);
  part.product.batch = wm_min(part.product.batch, part.batch);
  return part;
}

WM_INLINE bool wm_is_empty(const wm_product_t *p) { return WM_CLUSTERS > 1 && !(p->m && p->n && p->batch); }

WM_INLINE void wm_multiply_plain(const wm_gemm_t *gemm) {
  const wm_part_t part = wm_cluster_part(wm_plain_product(gemm));
  if (wm_is_empty(&part.product) || !wm_is_first_core()) return;
  wm_issue_part(&part);
  wm_wait();
}

WM_INLINE bool wm_multiply(const wm_gemm_t *given) {
  const bool needs_scratch = !wm_unit_transposes(given) || (WM_INTEGER_UNIT && !wm_unit_finishes(given));
  if (!wm_gemm_is_valid(given) || (needs_scratch && !given->scratch)) return false;
  const wm_gemm_t gemm = given->scratch ? wm_with_copies(given) : *given;
  const wm_part_t part = wm_cluster_part(wm_product_of(&gemm));
  if (wm_is_empty(&part.product)) return true;
  if (!wm_unit_finishes(&gemm)) {
    wm_multiply_and_finish(&gemm, &part);
  } else if (wm_is_first_core()) {
    wm_issue_gemm(&gemm, &part);
    wm_wait();
  }
  return true;
}

/* Where nothing folds, the rest stays out of line, so that a plain product has the registers to itself. */
WM_NOINLINE bool wm_multiply_apart(const wm_gemm_t *gemm) { return wm_multiply(gemm); }

WM_API size_t wm_gemm_scratch_elements(const wm_gemm_t *gemm) {
  return wm_a_copy_elements(gemm) + wm_b_copy_elements(gemm) + (wm_unit_finishes(gemm) ? 0 : wm_handover_scratch());
}

#if WM_FIXED_SHAPES && defined(__OPTIMIZE__)
__attribute__((always_inline))
#endif
WM_API bool wm_gemm(const wm_gemm_t *gemm) {
  if (wm_gemm_is_plain(gemm) && !wm_copy_of_a_pays(gemm)) {
    wm_multiply_plain(gemm);
  } else if (!(WM_FIXED_SHAPES || WM_IS_CONSTANT(gemm->m) ? wm_multiply(gemm) : wm_multiply_apart(gemm))) {
    return false;
  }
  wm_meet();
  return true;
}

#endif
