typedef union {
  uint32_t bits;
  float value;
} wm_binary32_t;

/* C would take a scale that is given as bits for a number, and the reverse, so the argument's type tells them apart.
 * These are 1 for any integer type, and for one as wide as an element. */
#define WM_IS_INTEGER(x) (__builtin_classify_type(x) != __builtin_classify_type(0.0))
#define WM_IS_ELEMENT(x) (WM_IS_INTEGER(x) && sizeof(x) == sizeof(elem_t))

