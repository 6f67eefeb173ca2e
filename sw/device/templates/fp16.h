/* The 16-bit type is IEEE binary16. */
#define ELEM_T_EXP_BITS 5
#define ELEM_T_SIG_BITS 11
static const elem_t elem_t_max = 0x7BFF;
static const elem_t elem_t_min = 0xFBFF;
#define MVIN_SCALE_IDENTITY 0x3C00

/* An element as a sum, which is exact. Neither conversion branches, so the lanes of a warp stay together. */
static inline float wm_widen(elem_t x) {
  const uint32_t magnitude = (uint32_t)(x & 0x7FFF) << 13, special = -(uint32_t)((x & 0x7C00) == 0x7C00) & 0x7F800000;
  const wm_binary32_t wide = {(uint32_t)(x & 0x8000) << 16 | magnitude | special};
  return wide.value * 0x1p112f; /* corrects the exponent's bias, for subnormals too */
}

/* A sum as an element, rounded to nearest even. */
static inline elem_t wm_narrow(float x) {
  wm_binary32_t given, binade, rounded;
  const float magnitude = __builtin_fminf(__builtin_fabsf(x), 0x1p16f); /* which encodes as infinity */
  given.value = x;
  binade.value = __builtin_fmaxf(magnitude, 0x1p-14f);
  binade.bits &= 0x7F800000;
  const float rounder = binade.value * 0x1p13f; /* its last place is the result's */
  rounded.value = (magnitude + rounder - rounder) * 0x1p-112f;
  return (elem_t)((given.bits >> 16 & 0x8000) | rounded.bits >> 13 | (uint32_t)(x != x) << 9);
}
