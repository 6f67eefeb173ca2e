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
#include <warpmesh/arguments/gemm.h>
#include <warpmesh/commands.h>
#include <warpmesh/linkage.h>

/* Starts a product, and returns when its last command is queued. Leave the matrices alone until wm_wait() returns.
 * It overwrites shared memory, the accumulator and the unit's configuration.
 *
 * Returns false, having done nothing, if an argument is invalid or the product needs the cores: for an activation
 * other than ReLU, a residual, a scale that the unit cannot apply, or more transposes than it has. */
WM_API __attribute__((warn_unused_result)) bool wm_gemm_start(const wm_gemm_t *gemm);

#ifdef WM_UNITY_BUILD
#include <warpmesh/gemm_start.c>
#endif

#endif
