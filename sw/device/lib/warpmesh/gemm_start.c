/* A product on the unit alone. */
#include <warpmesh/matmul.h>

#include "gemm_issue.h"

WM_API bool wm_gemm_start(const wm_gemm_t *gemm) {
  if (!wm_gemm_is_valid(gemm) || !wm_unit_finishes(gemm) || !wm_unit_transposes(gemm)) return false;
  wm_release();
  const wm_part_t whole = wm_whole(wm_product_of(gemm));
  wm_issue_gemm(gemm, &whole);
  return true;
}
