/* Conversions between floats and the bit patterns of 16-bit floats, whatever the element type.
 *
 * With FORMAT as fp16 or bf16:
 *
 *   float wm_from_FORMAT(uint16_t)         float wm_load_FORMAT(const uint16_t *)
 *   uint16_t wm_to_FORMAT(float)           void wm_store_FORMAT(uint16_t *, float)
 *
 * Widening is exact, narrowing rounds to nearest even, and a NaN stays a NaN. A load or store takes two instructions,
 * given Zfh, and for bf16 Zfbfmin too. Define WM_ZFBFMIN if the core has that and the compiler does not know it. For
 * any other core the conversions are in software. None branches, so the lanes of a warp stay together. */
#ifndef WARPMESH_FLOAT16_H
#define WARPMESH_FLOAT16_H

#include <stdint.h>

#define WM_CONVERSION static inline __attribute__((always_inline))

typedef union {
  uint32_t bits;
  float value;
} wm_binary32_t;

#define WM_ACCESS_BY_VALUE(format)                                                               \
  WM_CONVERSION float wm_load_##format(const uint16_t *from) { return wm_from_##format(*from); } \
  WM_CONVERSION void wm_store_##format(uint16_t *to, float x) { *to = wm_to_##format(x); }

/* For a compiler that has the type. */
#define WM_CONVERT_BY_TYPE(format, type)             \
  typedef union {                                    \
    uint16_t bits;                                   \
    type value;                                      \
  } wm_##format##_t;                                 \
  WM_CONVERSION float wm_from_##format(uint16_t x) { \
    const wm_##format##_t narrow = {x};              \
    return (float)narrow.value;                      \
  }                                                  \
  WM_CONVERSION uint16_t wm_to_##format(float x) {   \
    wm_##format##_t narrow;                          \
    narrow.value = (type)x;                          \
    return narrow.bits;                              \
  }                                                  \
  WM_ACCESS_BY_VALUE(format)

/* The conversions from operand 1 to operand 0, for any assembler. */
#define WM_WIDEN_FP16 ".insn r OP_FP, 0, 0x20, %0, %1, f2"
#define WM_WIDEN_BF16 ".insn r OP_FP, 0, 0x20, %0, %1, f6"
#define WM_NARROW_FP16 ".insn r OP_FP, 0, 0x22, %0, %1, f0"
#define WM_NARROW_BF16 ".insn r OP_FP, 0, 0x22, %0, %1, f8"

/* For a compiler that lacks the type. */
#define WM_CONVERT_BY_ASSEMBLY(format, widen, narrow)           \
  WM_CONVERSION float wm_from_##format(uint16_t bits) {         \
    float x;                                                    \
    __asm__("fmv.h.x %0, %1" : "=f"(x) : "r"(bits));            \
    __asm__(widen : "=f"(x) : "f"(x));                          \
    return x;                                                   \
  }                                                             \
  WM_CONVERSION uint16_t wm_to_##format(float x) {              \
    uint32_t bits;                                              \
    __asm__(narrow : "=f"(x) : "f"(x));                         \
    __asm__("fmv.x.h %0, %1" : "=r"(bits) : "f"(x));            \
    return (uint16_t)bits;                                      \
  }                                                             \
  WM_CONVERSION float wm_load_##format(const uint16_t *from) {  \
    float x;                                                    \
    __asm__("flh %0, %1" : "=f"(x) : "m"(*from));               \
    __asm__(widen : "=f"(x) : "f"(x));                          \
    return x;                                                   \
  }                                                             \
  WM_CONVERSION void wm_store_##format(uint16_t *to, float x) { \
    __asm__(narrow : "=f"(x) : "f"(x));                         \
    __asm__("fsh %1, %0" : "=m"(*to) : "f"(x));                 \
  }

#if defined(__riscv_zfh) && defined(__FLT16_MAX__)
WM_CONVERT_BY_TYPE(fp16, _Float16)
#elif defined(__riscv_zfh)
WM_CONVERT_BY_ASSEMBLY(fp16, WM_WIDEN_FP16, WM_NARROW_FP16)
#else
WM_CONVERSION float wm_from_fp16(uint16_t x) {
  const uint32_t magnitude = (uint32_t)(x & 0x7FFF) << 13, special = -(uint32_t)((x & 0x7C00) == 0x7C00) & 0x7F800000;
  const wm_binary32_t wide = {(uint32_t)(x & 0x8000) << 16 | magnitude | special};
  return wide.value * 0x1p112f; /* corrects the exponent's bias, for subnormals too */
}

WM_CONVERSION uint16_t wm_to_fp16(float x) {
  wm_binary32_t given, binade, rounded;
  const float magnitude = __builtin_fminf(__builtin_fabsf(x), 0x1p16f); /* which encodes as infinity */
  given.value = x;
  binade.value = __builtin_fmaxf(magnitude, 0x1p-14f);
  binade.bits &= 0x7F800000;
  const float rounder = binade.value * 0x1p13f; /* its last place is the result's */
  rounded.value = (magnitude + rounder - rounder) * 0x1p-112f;
  return (uint16_t)((given.bits >> 16 & 0x8000) | rounded.bits >> 13 | (uint32_t)(x != x) << 9);
}
WM_ACCESS_BY_VALUE(fp16)
#endif

#if defined(__riscv_zfbfmin)
WM_CONVERT_BY_TYPE(bf16, __bf16)
#elif defined(__riscv_zfh) && defined(WM_ZFBFMIN)
WM_CONVERT_BY_ASSEMBLY(bf16, WM_WIDEN_BF16, WM_NARROW_BF16)
#else
WM_CONVERSION float wm_from_bf16(uint16_t x) {
  const wm_binary32_t wide = {(uint32_t)x << 16};
  return wide.value;
}

WM_CONVERSION uint16_t wm_to_bf16(float x) {
  wm_binary32_t wide;
  wide.value = x;
  uint32_t number = -(uint32_t)(x == x);
  __asm__("" : "+r"(number)); /* or the mask would become a branch */
  return (uint16_t)(((wide.bits + 0x7FFF + (wide.bits >> 16 & 1)) >> 16 & number) | (0x7FC0 & ~number));
}
WM_ACCESS_BY_VALUE(bf16)
#endif

#endif
