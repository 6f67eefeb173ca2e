// The manual's kernel, for `--gemm MxNxK`.
#include <common.h>
#include <warpmesh/gemm.h>

int main() {
  const auto *arg = (const kernel_arg_t *)KERNEL_ARG_DEV_MEM_ADDR;
  wm_gemm_t gemm = {};
  gemm.a = (const elem_t *)(uintptr_t)arg->addr_a;
  gemm.b = (const elem_t *)(uintptr_t)arg->addr_b;
  gemm.c = (elem_t *)(uintptr_t)arg->addr_c;
  gemm.m = arg->dim_m;
  gemm.n = arg->dim_n;
  gemm.k = arg->dim_k;
  return !wm_gemm(&gemm);
}
