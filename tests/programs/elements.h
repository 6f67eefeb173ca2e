// What the programs for the matrix unit share, on any element type.
#pragma once
#include "include/gemmini.h"

static inline elem_t element(int value) { return wm_narrow(value); }

static inline int integer(elem_t value) { return (int)wm_widen(value); }

static inline uint32_t random_word(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

// Integers take their whole range. Floats lie between -4 and 4, and use every bit of their precision.
static inline elem_t random_element(void) {
#ifdef ELEM_T_IS_FLOAT
  return wm_narrow((float)(int32_t)random_word() * 0x1p-29f);
#else
  return (elem_t)random_word();
#endif
}
