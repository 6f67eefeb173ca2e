
/* Its argument, which the compiler can no longer see into. These cores have no conditional move, so a compiler that
 * knows a value to be 0 or 1 turns arithmetic on it back into a branch, which is slow and parts the lanes of a warp. */
static inline __attribute__((always_inline)) uint32_t wm_opaque(uint32_t x) {
  __asm__("" : "+r"(x));
  return x;
}

