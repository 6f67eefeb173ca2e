/* Softmax, on the warps. tensor.h has the conventions. */
#ifndef WARPMESH_SOFTMAX_H
#define WARPMESH_SOFTMAX_H

#include <warpmesh/tensor.h>

/* out = exp(x) / sum(exp(x)), along one axis. Minus infinity gives 0. A row that has a NaN or plus infinity, or only
 * minus infinity, gives NaNs. */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  uint32_t inner_axes; /* How many axes follow that one, so by default it is the last. */
  wm_tensor_t x, out;
  bool is_log; /* Gives the logarithm. */
} wm_softmax_t;

WM_OPERATOR wm_softmax(const wm_softmax_t *softmax);

#ifdef WM_UNITY_BUILD
#include <warpmesh/softmax.c>
#endif

#endif
