/* The operands of the operators on the warps: map.h, copy.h, reduce.h, softmax.h, norm.h and pool.h.
 *
 * Every core's `main` calls an operator with the same arguments, once the inputs are visible to all. It returns on each
 * when the result is complete, or returns false, having done nothing, if an argument is invalid. It uses neither the
 * matrix unit nor shared memory.
 *
 * An operator has one `shape` for all its tensors: up to WM_MAX_RANK sizes, outermost first, which end at the first 0.
 * It has at most WM_MAX_ELEMENTS. Arithmetic is in binary32, and the result is rounded once, as it is stored.
 * Where map.h and reduce.h say so, it is exact on WM_INT32 with no scale or zero point. */
#ifndef WARPMESH_TENSOR_H
#define WARPMESH_TENSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <warpmesh/linkage.h>

#define WM_MAX_RANK 6
#define WM_MAX_ELEMENTS (1u << 30)

/* A file may define this as 1, if a cluster has several cores. Its operators but wm_gather then leave out the first
 * core of each cluster, which must not call them, and return when the caller's own part is complete. That core can
 * meanwhile give the unit a product that needs no warps:
 *
 *     if (wm_is_first_core()) done = wm_gemm(&product);
 *     else done = wm_layer_norm(&norm), wm_meet();
 */
#ifndef WM_SPARE_CORE
#define WM_SPARE_CORE 0
#endif

/* A bit of a tensor's `broadcast`, and all of them. */
#define WM_AXIS(axis) (1u << (axis))
#define WM_EVERY_AXIS (WM_AXIS(WM_MAX_RANK) - 1)

/* Booleans are WM_UINT8. */
typedef enum { WM_ELEMENT, /* elem_t */ WM_FP32, WM_FP16, WM_BF16, WM_INT8, WM_UINT8, WM_INT32 } wm_type_t;

/* An output needs `data`, and no two of its elements may share a place. It may be an input too, element for element,
 * unless the operator says otherwise. It must not overlap one in any other way. */
typedef struct {
  const void *data;       /* The element whose coordinates are all 0, aligned to its type. Null for a constant. */
  wm_type_t type;
  uint32_t broadcast;     /* The axes along which the tensor has size 1, and repeats. */
  const int32_t *strides; /* For each axis, in elements; they may be negative. Null means dense and row-major. */
  /* An integer q stands for (q - zero_point) * scale. So x is stored as x / scale, rounded to nearest even, plus
   * zero_point, saturated. A scale of 0 means 1. Float types ignore both. */
  float scale;
  int32_t zero_point;
  float value; /* Every element of a constant. */
} wm_tensor_t;

/* In a unity build the checks and the plan are inlined into each call, where constant arguments reduce them to a few
 * stores. A lone thread would otherwise spend longer on them than the warps do on a small tensor. */
#if defined(WM_UNITY_BUILD) && defined(__OPTIMIZE__)
#define WM_OPERATOR WM_API __attribute__((always_inline, warn_unused_result)) bool
#else
#define WM_OPERATOR WM_API __attribute__((warn_unused_result)) bool
#endif

#endif
