/* The 16-bit type is bfloat16: the upper half of a binary32. */
#define ELEM_T_EXP_BITS 8
#define ELEM_T_SIG_BITS 8
static const elem_t elem_t_max = 0x7F7F;
static const elem_t elem_t_min = 0xFF7F;
#define MVIN_SCALE_IDENTITY 0x3F80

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
