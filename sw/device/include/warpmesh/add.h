/* The sum of two quantised arrays, as in a residual connection, on an int8 unit. */
#ifndef WARPMESH_ADD_H
#define WARPMESH_ADD_H

#include <include/gemmini_params.h>
#include <stdbool.h>
#include <warpmesh/arguments/activation.h>
#include <warpmesh/linkage.h>

#ifndef ELEM_T_IS_FLOAT

/* out = activation(scale (a_weight (a - a_offset) + b_weight (b - b_offset))), rounded once to even, and then offset
 * and clamped. The ratio of the weights stands for that of the operands' scales. */
typedef struct {
  const int8_t *a, *b;
  int8_t *out; /* It may be `a` or `b`, and must not overlap them in any other way. */
  uint32_t count;
  float scale;                /* 0 stands for 1. */
  wm_activation_t activation; /* None or WM_RELU. */
  int8_t a_weight, b_weight;
  int8_t a_offset, b_offset, offset; /* What stands for zero in each array. */
  int8_t least, most;                /* The results' range, unless both are 0. */
} wm_add_t;

/* It is called as wm_gemm is, and overwrites the same. Returns false, having done nothing, if an argument is invalid. */
WM_API __attribute__((warn_unused_result)) bool wm_add(const wm_add_t *add);

#ifdef WM_UNITY_BUILD
#include <warpmesh/add.c>
#endif

#endif
#endif
