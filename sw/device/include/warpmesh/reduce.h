/* Reductions along one axis, on the warps. tensor.h has the conventions. */
#ifndef WARPMESH_REDUCE_H
#define WARPMESH_REDUCE_H

#include <warpmesh/tensor.h>

/* Maxima and minima pass over NaNs. From and to unscaled WM_INT32, all but the mean and the sum of squares are exact,
 * and a sum or a product wraps. */
typedef enum {
  WM_REDUCE_SUM,
  WM_REDUCE_MEAN,
  WM_REDUCE_SUM_OF_SQUARES,
  WM_REDUCE_PRODUCT,
  WM_REDUCE_MAX,
  WM_REDUCE_MIN,
  WM_REDUCE_ARGMAX, /* out is WM_INT32; the index is 0 if all are NaN */
  WM_REDUCE_ARGMIN
} wm_reduce_op_t;

/* `shape` is that of x. Out has size 1 along `axis`, and does not overlap x. */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  uint32_t axis;
  wm_reduce_op_t op;
  wm_tensor_t x, out;
  bool takes_last; /* Of equal extremes, the index is the last one's and not the first's. */
} wm_reduce_t;

WM_OPERATOR wm_reduce(const wm_reduce_t *reduce);

#ifdef WM_UNITY_BUILD
#include <warpmesh/reduce.c>
#endif

#endif
