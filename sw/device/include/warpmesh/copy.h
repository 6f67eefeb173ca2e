/* Copies and gathers, on the warps. tensor.h has the conventions.
 *
 * Both move bits: x and out have one type, scales and zero points are ignored, and out overlaps no input. */
#ifndef WARPMESH_COPY_H
#define WARPMESH_COPY_H

#include <warpmesh/tensor.h>

/* out = x. Strides and broadcasting make that a transpose, a slice, an expansion or a part of a concatenation. */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  wm_tensor_t x, out;
} wm_copy_t;

WM_OPERATOR wm_copy(const wm_copy_t *copy);

/* Each element of out is the one of x with the same coordinates, except along `axis`, where `indices` gives it. */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  uint32_t axis, size; /* x has this size along that axis */
  /* The indices are WM_INT32 and have no `strides`. Broadcast along every other axis, they pick whole slices. A
   * negative one counts from the end, and one that is out of range makes the call invalid. */
  wm_tensor_t x, indices, out;
} wm_gather_t;

WM_OPERATOR wm_gather(const wm_gather_t *gather);

#ifdef WM_UNITY_BUILD
#include <warpmesh/copy.c>
#endif

#endif
