/* Control of inlining, and the integer functions that every part of the library uses. */
#ifndef WARPMESH_INLINE_H
#define WARPMESH_INLINE_H

#include <stdint.h>

/* The small steps of issuing go into one function, and that is never inlined, so its values fit in registers. */
#define WM_INLINE static inline __attribute__((always_inline))
#define WM_NOINLINE static __attribute__((noinline, unused))

WM_INLINE uint32_t wm_min(uint32_t a, uint32_t b) { return a < b ? a : b; }

WM_INLINE uint32_t wm_max(uint32_t a, uint32_t b) { return a > b ? a : b; }

WM_INLINE uint32_t wm_divide_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

#endif
