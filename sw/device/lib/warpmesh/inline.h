/* Control of inlining, and the integer functions that every part of the library uses. */
#ifndef WARPMESH_INLINE_H
#define WARPMESH_INLINE_H

#include <stdint.h>

/* Small steps go into one function, so that constants fold and values stay in registers. Without optimisation that
 * would only make its frame too large for a thread's stack. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define WM_INLINE static inline __attribute__((always_inline))
#define WM_IS_CONSTANT(value) __builtin_constant_p(value)
#else
#define WM_INLINE static inline
#define WM_IS_CONSTANT(value) 0
#endif
#define WM_NOINLINE static __attribute__((noinline, unused))

/* Has a float worked out, and in a register, at this point. */
#ifdef WM_SCALAR
#define WM_PIN(x) (void)(x)
#else
#define WM_PIN(x) __asm__ volatile("" : "+f"(x))
#endif

/* Initialises a structure in either language, with no warning. */
#ifdef __cplusplus
#define WM_ZEROS {}
#else
#define WM_ZEROS {0}
#endif

/* A loop of a few passes, whose number is constant. */
#define WM_EACH(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++)

WM_INLINE uint32_t wm_min(uint32_t a, uint32_t b) { return a < b ? a : b; }

WM_INLINE uint32_t wm_max(uint32_t a, uint32_t b) { return a > b ? a : b; }

WM_INLINE uint32_t wm_divide_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

/* For a `step` that is a power of two. */
WM_INLINE uint32_t wm_round_up(uint32_t a, uint32_t step) { return (a + step - 1) & (0 - step); }

/* How much of what is `left` goes into the next part, which is at most `most` and, unless it is the last, a multiple of
 * `step`. The last two parts share what remains, since a sliver would keep the unit waiting. */
WM_INLINE uint32_t wm_next_share(uint32_t left, uint32_t most, uint32_t step) {
  return left >= 2 * most ? most : left <= most ? left : wm_round_up((left + 1) / 2, step);
}

#endif
