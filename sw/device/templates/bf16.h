/* An element as a sum, which is exact, and a sum as an element, rounded to nearest even. */
static inline float wm_widen(elem_t x) { return wm_from_bf16(x); }
static inline elem_t wm_narrow(float x) { return wm_to_bf16(x); }

/* The same for an element in memory, in two instructions with any compiler. */
static inline float wm_load(const elem_t *from) { return wm_load_bf16(from); }
static inline void wm_store(elem_t *to, float x) { wm_store_bf16(to, x); }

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
