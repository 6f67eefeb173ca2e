/* An element as a sum, which is exact. */
static inline float wm_widen(elem_t x) {
  const wm_binary32_t wide = {(uint32_t)x << 16};
  return wide.value;
}

/* A sum as an element, rounded to nearest even. */
static inline elem_t wm_narrow(float x) {
  wm_binary32_t wide;
  wide.value = x;
  const uint32_t number = -wm_opaque(x == x); /* a mask, not a branch, so that the lanes of a warp stay together */
  return (elem_t)(((wide.bits + 0x7FFF + (wide.bits >> 16 & 1)) >> 16 & number) | (0x7FC0 & ~number));
}

/* A scale as a float. An element is the bits of a bfloat16, and anything else is a number. */
static inline float wm_factor(float x, int is_element) {
  return is_element && x >= 0 ? wm_widen(wm_scale_bits(x)) : x;
}
#define WM_FACTOR(x) wm_factor((float)(x), WM_IS_ELEMENT(x))
#define WM_LOAD_SCALE(x) WM_FACTOR(x)

/* The product, rounded once. An inexact binary32 is made odd, so that it cannot pass for a tie. */
static inline elem_t wm_scale_element(elem_t x, scale_t scale) {
  const double exact = (double)wm_widen(x) * scale;
  wm_binary32_t odd;
  odd.value = (float)exact;
  odd.bits = (odd.bits - (__builtin_fabs(odd.value) > __builtin_fabs(exact))) | (odd.value != exact);
  return wm_narrow(odd.value);
}
