/* The 16-bit type is IEEE binary16. */
#define ELEM_T_EXP_BITS 5
#define ELEM_T_SIG_BITS 11
static const elem_t elem_t_max = 0x7BFF;
static const elem_t elem_t_min = 0xFBFF;
#define MVIN_SCALE_IDENTITY 0x3C00

/* An element as a sum, which is exact. */
static inline float wm_widen(elem_t x) {
  wm_binary32_t wide = {(uint32_t)(x & 0x8000) << 16 | (uint32_t)(x & 0x7FFF) << 13};
  if ((x & 0x7C00) == 0x7C00) wide.bits |= 0x7F800000; /* infinity or NaN */
  return wide.value * 0x1p112f; /* corrects the exponent's bias, for subnormals too */
}

/* A sum as an element, rounded to nearest even. */
static inline elem_t wm_narrow(float x) {
  wm_binary32_t wide;
  wide.value = x;
  const uint32_t sign = wide.bits >> 16 & 0x8000;
  wide.bits &= 0x7FFFFFFF;
  if (wide.bits > 0x7F800000) return 0x7E00;
  if (wide.value >= 65520.0f) return (elem_t)(sign | 0x7C00);
  if (wide.value < 0x1p-14f) {
    wide.value += 0.5f; /* whose last place is that of a subnormal */
    return (elem_t)(sign | (wide.bits & 0x7FF));
  }
  return (elem_t)(sign | (wide.bits - (112u << 23) + 0xFFF + (wide.bits >> 13 & 1)) >> 13);
}
