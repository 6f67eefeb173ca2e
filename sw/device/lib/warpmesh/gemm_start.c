/* A product on the unit alone. */
#include <warpmesh/matmul.h>

#include "gemm_product.h"

WM_API bool wm_gemm_start(const wm_gemm_t *gemm) {
  if (!wm_gemm_is_valid(gemm) || !wm_unit_activates(gemm->activation) || !wm_unit_transposes(gemm)) return false;
  wm_release();
  const wm_product_t product = wm_product_of(gemm);
  const wm_progress_t progress = wm_begin_product(&product);
  wm_issue_rest(&product, &progress);
  return true;
}
