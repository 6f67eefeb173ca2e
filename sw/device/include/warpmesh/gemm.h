/* Matrix products on the whole machine: the units multiply, and the warps do what they cannot.
 *
 * For a product that one thread starts on its own unit, see matmul.h. */
#ifndef WARPMESH_GEMM_H
#define WARPMESH_GEMM_H

#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/linkage.h>
#include <warpmesh/matmul.h>
#include <warpmesh/swish.h>

/* The barrier that wm_gemm uses. */
#define WM_GEMM_BARRIER WM_KERNEL_BARRIER

/* How many elements `scratch` must have room for: those of the operands that the warps transpose and, on int8, two
 * tiles of sums for each cluster if the warps finish them. Often none. */
WM_API size_t wm_gemm_scratch_elements(const wm_gemm_t *gemm);

/* Computes any product. Every core's `main` calls it with the same arguments, once the operands are visible to all,
 * and it returns on each when C is complete. It writes nothing in main memory but C, `scratch`, the stacks and the
 * runtime's variables, and overwrites shared memory, the accumulator and the unit's configuration.
 *
 * Returns false, having done nothing, if an argument is invalid. */
WM_API __attribute__((warn_unused_result)) bool wm_gemm(const wm_gemm_t *gemm);

#ifdef WM_UNITY_BUILD
#include <warpmesh/gemm.c>
#endif

#endif
