/* Element-wise arithmetic, casts and quantising, on the warps. tensor.h has the conventions. */
#ifndef WARPMESH_MAP_H
#define WARPMESH_MAP_H

#include <warpmesh/arguments/activation.h>
#include <warpmesh/tensor.h>

/* Comparisons and logic give 0 or 1, and take anything but 0 as true. Among unscaled WM_INT32 and whole constants,
 * these are exact: the identity, signs, rounding, sums, differences, products, extremes, comparisons and WHERE. */
typedef enum {
  /* Of a. */
  WM_MAP_IDENTITY, /* casts, quantises or dequantises by the tensors' types, or only activates */
  WM_MAP_NEGATE,
  WM_MAP_ABS,
  WM_MAP_SIGN,
  WM_MAP_RECIPROCAL,
  WM_MAP_SQRT,
  WM_MAP_ROUND, /* to nearest even */
  WM_MAP_FLOOR,
  WM_MAP_CEIL,
  WM_MAP_TRUNCATE,
  WM_MAP_NOT,
  WM_MAP_EXP,
  WM_MAP_LOG,
  WM_MAP_ERF,
  /* Of a and b. */
  WM_MAP_ADD,
  WM_MAP_SUBTRACT,
  WM_MAP_MULTIPLY,
  WM_MAP_DIVIDE,
  WM_MAP_MIN, /* as fminf and fmaxf, which pass over a NaN */
  WM_MAP_MAX,
  WM_MAP_LEAKY_RELU, /* a < 0 ? a b : a */
  WM_MAP_EQUAL,
  WM_MAP_NOT_EQUAL,
  WM_MAP_LESS, /* for the other two comparisons, exchange a and b */
  WM_MAP_LESS_OR_EQUAL,
  WM_MAP_AND,
  WM_MAP_OR,
  WM_MAP_XOR,
  WM_MAP_ELU, /* a < 0 ? b (exp(a) - 1) : a */
  WM_MAP_POWER,
  /* Of a, b and c. */
  WM_MAP_MULTIPLY_ADD, /* a b + c, fused */
  WM_MAP_CLIP,         /* min(max(a, b), c), or NaN if a is */
  WM_MAP_WHERE,        /* a ? b : c */
  WM_MAP_QUANTIZE,     /* round(a / b) + c, into an 8-bit type */
  WM_MAP_DEQUANTIZE    /* (a - c) b */
} wm_map_op_t;

/* out = activation(op(a, b, c)) */
typedef struct {
  uint32_t shape[WM_MAX_RANK];
  wm_map_op_t op;
  wm_tensor_t a, b, c, out;
  wm_activation_t activation; /* Any with WM_MAP_IDENTITY. With another operation, none, WM_RELU or WM_RELU6. */
} wm_map_t;

WM_OPERATOR wm_map(const wm_map_t *map);

#ifdef WM_UNITY_BUILD
#include <warpmesh/map.c>
#endif

#endif
