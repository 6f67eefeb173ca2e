/* Reads and writes strips of any type as floats. A branch on the type serves a whole strip, so the operators need no
 * code of their own for each type, or each mix of types. */
#ifndef WARPMESH_STRIPS_H
#define WARPMESH_STRIPS_H

#include <warpmesh/elementary.h>

#include "runs.h"

#define WM_FOR_ELEMENTS(i) WM_EACH(i, WM_STRIP)

/* Adding this rounds a float of less than 2^22 to an integer, and leaves that in the low bits. */
#define WM_ROUNDER 0x1.8p23f

WM_INLINE float wm_choose(bool condition, float if_true, float if_false) {
  return wm_float_of(vx_cmov(condition, wm_bits_of(if_true), wm_bits_of(if_false)));
}

WM_INLINE float wm_truth(bool condition) { return (float)wm_opaque(condition); }

/* A word is a WM_INT32 with no scale or zero point, or a constant that one can hold. A float would round it, so exact
 * arithmetic takes the operand for WM_FP32, and works on the bits. */
WM_INLINE bool wm_is_word(const wm_tensor_t *tensor) {
  const float value = tensor->value;
  if (!tensor->data) return value >= -0x1p31f && value < 0x1p31f && value == (float)(int32_t)value;
  return tensor->type == WM_INT32 && (tensor->scale == 0 || tensor->scale == 1) && !tensor->zero_point;
}

WM_INLINE void wm_take_as_word(wm_operand_t *operand) {
  if (!operand->base) operand->scale = wm_float_of((uint32_t)(int32_t)operand->scale);
  operand->type = WM_FP32;
}

WM_INLINE int32_t wm_word_of(float bits) { return (int32_t)wm_bits_of(bits); }

WM_INLINE int32_t wm_choose_word(bool condition, int32_t if_true, int32_t if_false) {
  return (int32_t)vx_cmov(condition, (uint32_t)if_true, (uint32_t)if_false);
}

WM_INLINE int32_t wm_lesser_word(int32_t a, int32_t b) { return wm_choose_word(a < b, a, b); }

WM_INLINE int32_t wm_greater_word(int32_t a, int32_t b) { return wm_choose_word(a < b, b, a); }

/* Turns an operand's integers into the numbers that they stand for. */
WM_INLINE void wm_dequantize(const wm_operand_t *operand, float *x, int count) {
  const float zero_point = (float)operand->zero_point, scale = operand->scale;
  WM_EACH(i, count) x[i] = (x[i] - zero_point) * scale;
}

#ifndef WM_SCALAR /* which has these in plain C */

/* The instruction itself, which a compiler that keeps `errno` would wrap in a test and a call. */
WM_INLINE float wm_sqrt(float x) {
  __asm__("fsqrt.s %0, %0" : "+f"(x));
  return x;
}

/* Saturates, as C's conversion need not. NaN gives the greatest value. */
WM_INLINE int32_t wm_nearest_integer(float x) {
  int32_t nearest;
  __asm__("fcvt.w.s %0, %1, rne" : "=r"(nearest) : "f"(x));
  return nearest;
}

/* Each kind of load below issues for a whole strip before any use, so that the cache misses overlap. */
#define WM_LOAD_HALVES(widen, in_c)                                                                              \
  WM_EACH(i, count) __asm__ volatile(".insn i LOAD_FP, 1, %0, %1" : "=f"(x[i]) : "m"(*(const uint16_t *)at[i])); \
  WM_EACH(i, count) __asm__ volatile(widen : "=f"(x[i]) : "f"(x[i]))

#define WM_LOAD_INTEGERS(type)                                \
  WM_EACH(i, count) whole[i] = *(const volatile type *)at[i]; \
  WM_EACH(i, count) __asm__ volatile("fcvt.s.w %0, %1" : "=f"(x[i]) : "r"(whole[i]))

#endif

WM_INLINE void wm_load_as(wm_type_t type, char *const *at, float *x, int count) {
  int32_t whole[WM_STRIP];
  if (type == WM_FP32) {
    WM_EACH(i, count) x[i] = *(const volatile float *)at[i];
    WM_EACH(i, count) WM_PIN(x[i]);
  } else if (type < WM_INT8) {
    if (type == WM_FP16) {
      WM_LOAD_HALVES(WM_WIDEN_FP16, wm_load_fp16);
    } else {
      WM_LOAD_HALVES(WM_WIDEN_BF16, wm_load_bf16);
    }
  } else if (type == WM_INT8) {
    WM_LOAD_INTEGERS(int8_t);
  } else if (type == WM_UINT8) {
    WM_LOAD_INTEGERS(uint8_t);
  } else {
    WM_LOAD_INTEGERS(int32_t);
  }
}

/* NaN gives the least value. */
WM_INLINE void wm_store_bytes(const wm_operand_t *operand, int32_t least, char *const *at, const float *x, int count) {
  const int32_t zero_point = operand->zero_point;
  const float scale = operand->scale, low = (float)(least - zero_point), high = low + UINT8_MAX;
  WM_EACH(i, count) {
    *(uint8_t *)at[i] = (uint8_t)(wm_bits_of(wm_clamp(x[i] / scale, low, high) + WM_ROUNDER) + (uint32_t)zero_point);
  }
}

WM_INLINE void wm_store_int32(const wm_operand_t *operand, char *const *at, const float *x, int count) {
  const float scale = operand->scale;
  const int32_t zero_point = operand->zero_point;
  const int32_t limit = zero_point < 0 ? INT32_MIN : INT32_MAX;
  WM_EACH(i, count) {
    int32_t sum;
    const bool overflows = __builtin_add_overflow(wm_nearest_integer(x[i] / scale), zero_point, &sum);
    *(int32_t *)at[i] = wm_choose_word(overflows, limit, sum);
  }
}

WM_INLINE void wm_store_as(const wm_operand_t *operand, wm_type_t type, char *const *at, const float *x, int count) {
  if (type == WM_FP32) {
    WM_EACH(i, count) *(float *)at[i] = x[i];
  } else if (type < WM_INT8) {
    if (type == WM_FP16) WM_EACH(i, count) wm_store_fp16((uint16_t *)at[i], x[i]);
    else WM_EACH(i, count) wm_store_bf16((uint16_t *)at[i], x[i]);
  } else if (type == WM_INT32) {
    wm_store_int32(operand, at, x, count);
  } else {
    wm_store_bytes(operand, type == WM_INT8 ? INT8_MIN : 0, at, x, count);
  }
}

/* Gives the addresses of a packed strip, which are constant offsets from its place, and moves on. */
WM_INLINE void wm_take_packed(char **place, wm_type_t type, char **at) {
  const int32_t step = WM_LANES * wm_bytes_of(type);
  WM_FOR_ELEMENTS(i) at[i] = *place + i * step;
  *place += WM_STRIP * step;
}

WM_INLINE void wm_read_packed(char **place, wm_type_t type, float *x) {
  char *at[WM_STRIP];
  wm_take_packed(place, type, at);
  wm_load_as(type, at, x, WM_STRIP);
}

/* Only an integer type needs the operand. */
WM_INLINE void wm_write_packed(char **place, const wm_operand_t *operand, wm_type_t type, const float *x) {
  char *at[WM_STRIP];
  wm_take_packed(place, type, at);
  wm_store_as(operand, type, at, x, WM_STRIP);
}

WM_INLINE bool wm_has_packed_elements(wm_strip_t strip, const wm_cursor_t *cursor) {
  return __builtin_expect(!(strip.forms & WM_NOT_PACKED_ELEMENTS(cursor->operand)), 1);
}

WM_INLINE bool wm_has_packed_floats(wm_strip_t strip, const wm_cursor_t *cursor) {
  return !(strip.forms & WM_NOT_PACKED_FLOATS(cursor->operand));
}

/* Reads the strip at the cursor, and moves on. Unless it `scales`, integers are taken as they are. */
WM_LARGE_INLINE void wm_take(wm_cursor_t *cursor, wm_strip_t strip, float *x, bool scales) {
  char *at[WM_STRIP];
  if (wm_has_packed_elements(strip, cursor)) {
    wm_read_packed(&cursor->at, WM_ELEMENT_TYPE, x);
    if (scales && sizeof(elem_t) == 1) wm_dequantize(wm_operand_of(strip, cursor), x, WM_STRIP);
  } else if (wm_has_packed_floats(strip, cursor)) {
    wm_read_packed(&cursor->at, WM_FP32, x);
  } else {
    const wm_operand_t *const operand = wm_operand_of(strip, cursor);
    const wm_type_t type = operand->type;
    if (operand->step) {
      wm_take_addresses(cursor, strip, operand->step, at);
      wm_load_as(type, at, x, WM_STRIP);
      if (scales && type >= WM_INT8) wm_dequantize(operand, x, WM_STRIP);
    } else {
      wm_load_as(type, &cursor->at, x, 1);
      if (scales && type >= WM_INT8) wm_dequantize(operand, x, 1);
      WM_FOR_ELEMENTS(i) x[i] = x[0];
    }
  }
}

WM_INLINE void wm_read(wm_cursor_t *cursor, wm_strip_t strip, float *x) { wm_take(cursor, strip, x, true); }

WM_LARGE_INLINE void wm_write(wm_cursor_t *cursor, wm_strip_t strip, const float *x) {
  char *at[WM_STRIP];
  if (wm_has_packed_elements(strip, cursor)) {
    wm_write_packed(&cursor->at, wm_operand_of(strip, cursor), WM_ELEMENT_TYPE, x);
  } else if (wm_has_packed_floats(strip, cursor)) {
    wm_write_packed(&cursor->at, NULL, WM_FP32, x);
  } else {
    const wm_operand_t *const operand = wm_operand_of(strip, cursor);
    wm_take_addresses(cursor, strip, operand->step, at);
    wm_store_as(operand, operand->type, at, x, WM_STRIP);
  }
}

#endif
