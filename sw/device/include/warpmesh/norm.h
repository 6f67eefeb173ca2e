/* LayerNorm and RMSNorm along the last axis, on the warps. tensor.h has the conventions. */
#ifndef WARPMESH_NORM_H
#define WARPMESH_NORM_H

#include <warpmesh/tensor.h>

/* Both normalise y = x + residual. A residual, gain or bias without `data` is left out. */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  wm_tensor_t x, residual;
  wm_tensor_t gain, bias; /* One row each, whatever their `broadcast`. */
  wm_tensor_t out;
  float epsilon; /* 0 means 1e-5. */
} wm_norm_t;

/* out = (y - mean(y)) / sqrt(variance(y) + epsilon) * gain + bias */
WM_OPERATOR wm_layer_norm(const wm_norm_t *norm);

/* out = y / sqrt(mean(y^2) + epsilon) * gain + bias */
WM_OPERATOR wm_rms_norm(const wm_norm_t *norm);

#ifdef WM_UNITY_BUILD
#include <warpmesh/norm.c>
#endif

#endif
