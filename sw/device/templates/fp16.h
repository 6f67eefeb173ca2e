/* An element as a sum, which is exact, and a sum as an element, rounded to nearest even. */
static inline float wm_widen(elem_t x) { return wm_from_fp16(x); }
static inline elem_t wm_narrow(float x) { return wm_to_fp16(x); }

/* The same for an element in memory, in two instructions with any compiler. */
static inline float wm_load(const elem_t *from) { return wm_load_fp16(from); }
static inline void wm_store(elem_t *to, float x) { wm_store_fp16(to, x); }

/* A scale that is a number. MVIN_SCALE_IDENTITY is bits, so in a float it cannot be told from the number 15360. */
static inline float wm_scale_number(float x) {
  if (x == MVIN_SCALE_IDENTITY) {
    puts("a scale of 15360 is what MVIN_SCALE_IDENTITY becomes in a float; write 1 there");
    exit(1);
  }
  return x;
}

/* A bias or store scale as a float. An element, or MVIN_SCALE_IDENTITY, is the bits of a binary16, and anything else is
 * a number. */
static inline float wm_factor(float x, int is_integer, int is_element) {
  const int is_bits = is_integer && x >= 0 && (is_element || x == MVIN_SCALE_IDENTITY);
  return is_bits ? wm_widen(wm_scale_bits(x)) : wm_scale_number(x);
}
#define WM_FACTOR(x) wm_factor((float)(x), WM_IS_INTEGER(x), WM_IS_ELEMENT(x))

/* A load scale as a scale_t. The same holds, but any integer from 0x400, the least normal binary16, is bits too. */
static inline scale_t wm_load_scale(float x, int is_integer, int is_element) {
  if (is_element && x >= 0) return wm_scale_bits(x);
  return is_integer && x >= 0x400 && x <= UINT16_MAX ? (scale_t)x : wm_narrow(wm_scale_number(x));
}
#define WM_LOAD_SCALE(x) wm_load_scale((float)(x), WM_IS_INTEGER(x), WM_IS_ELEMENT(x))

/* The product is exact in binary32, or too small to round to anything but zero. */
static inline elem_t wm_scale_element(elem_t x, scale_t scale) { return wm_narrow(wm_widen(x) * wm_widen(scale)); }
