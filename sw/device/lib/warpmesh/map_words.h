/* The operations of wm_map that are exact on words, which strips.h defines. */
#ifndef WARPMESH_MAP_WORDS_H
#define WARPMESH_MAP_WORDS_H

#include <warpmesh/map.h>

#include "strips.h"

WM_INLINE bool wm_compares(wm_map_op_t op) { return op >= WM_MAP_EQUAL && op <= WM_MAP_LESS_OR_EQUAL; }

/* Bit i is set if operand i of a, b, c and out is to be a word. It is 0 if the operation has no exact form. */
WM_INLINE uint32_t wm_word_operands(wm_map_op_t op) {
  enum { A = 1, B = 2, C = 4, OUT = 8 };
  if (op <= WM_MAP_ABS || (op >= WM_MAP_ROUND && op <= WM_MAP_TRUNCATE)) return A | OUT;
  if ((op >= WM_MAP_ADD && op <= WM_MAP_MULTIPLY) || op == WM_MAP_MIN || op == WM_MAP_MAX) return A | B | OUT;
  if (op == WM_MAP_MULTIPLY_ADD || op == WM_MAP_CLIP) return A | B | C | OUT;
  return op == WM_MAP_WHERE ? B | C | OUT : wm_compares(op) ? A | B : 0;
}

WM_INLINE int32_t wm_saturate(int64_t wide) {
  const int32_t low = (int32_t)wide, high = (int32_t)(wide >> 32);
  return wm_choose_word(high == low >> 31, low, high >> 31 ^ INT32_MAX);
}

/* Gives the result's bits, and a float for a comparison. */
WM_INLINE float wm_map_word(wm_map_op_t op, wm_activation_t activation, float first, int32_t b, int32_t c) {
  int32_t a = wm_word_of(first);
  switch (op) {
  case WM_MAP_EQUAL: return wm_truth(a == b);
  case WM_MAP_NOT_EQUAL: return wm_truth(a != b);
  case WM_MAP_LESS: return wm_truth(a < b);
  case WM_MAP_LESS_OR_EQUAL: return wm_truth(a <= b);
  case WM_MAP_NEGATE: a = wm_saturate(-(int64_t)a); break;
  case WM_MAP_ABS: a = wm_greater_word(a, wm_saturate(-(int64_t)a)); break;
  case WM_MAP_ADD: a = wm_saturate((int64_t)a + b); break;
  case WM_MAP_SUBTRACT: a = wm_saturate((int64_t)a - b); break;
  case WM_MAP_MULTIPLY: /* c is 0 */
  case WM_MAP_MULTIPLY_ADD: a = wm_saturate((int64_t)a * b + c); break;
  case WM_MAP_MIN: a = wm_lesser_word(a, b); break;
  case WM_MAP_MAX: a = wm_greater_word(a, b); break;
  case WM_MAP_CLIP: a = wm_lesser_word(wm_greater_word(a, b), c); break;
  case WM_MAP_WHERE: a = wm_choose_word(first == 0, c, b); break;
  default: break;
  }
  if (activation != WM_NO_ACTIVATION) a = wm_greater_word(a, 0);
  return wm_float_of((uint32_t)(activation == WM_RELU6 ? wm_lesser_word(a, 6) : a));
}

#endif
