/* Comes before every program: what Clang does not declare. */
#pragma clang system_header

#define __SHUFFLES(T)                                                       \
  T __attribute__((overloadable)) intel_sub_group_shuffle(T, uint);         \
  T __attribute__((overloadable)) intel_sub_group_shuffle_xor(T, uint);     \
  T __attribute__((overloadable)) intel_sub_group_shuffle_down(T, T, uint); \
  T __attribute__((overloadable)) intel_sub_group_shuffle_up(T, T, uint);
#define __ALL_SHUFFLES(T) \
  __SHUFFLES(T) __SHUFFLES(T##2) __SHUFFLES(T##3) __SHUFFLES(T##4) __SHUFFLES(T##8) __SHUFFLES(T##16)
__ALL_SHUFFLES(int) __ALL_SHUFFLES(uint) __ALL_SHUFFLES(float) __SHUFFLES(long) __SHUFFLES(ulong)

#define __BLOCKS(N)                                                                           \
  uint##N __attribute__((overloadable)) intel_sub_group_block_read##N(const __global uint *); \
  void __attribute__((overloadable)) intel_sub_group_block_write##N(__global uint *, uint##N);
__BLOCKS() __BLOCKS(2) __BLOCKS(4) __BLOCKS(8)

/* A program may have an `expf` or a `memcpy` of its own, which must not be taken for the C library's. */
#include "libm.h"
#define __PRAGMA(text) _Pragma(#text)
#define __SET_APART(name) __PRAGMA(redefine_extname name __own_##name)
#define __SET_APART_F(name) __SET_APART(name##f)
__LIBM_UNARY(__SET_APART_F) __LIBM_BINARY(__SET_APART_F) __LIBM_OTHERS(__SET_APART_F)
__SET_APART(lgammaf_r)
__SET_APART(memcpy) __SET_APART(memmove) __SET_APART(memset) __SET_APART(fprintf) __SET_APART(strnlen)
