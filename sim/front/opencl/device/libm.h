/* The functions that are the C library's under another name. Each list calls F(name), and the library's is namef. */
#define __LIBM_UNARY(F)                                                                                   \
  F(acos) F(acosh) F(asin) F(asinh) F(atan) F(atanh) F(cbrt) F(cos) F(cosh) F(erf) F(erfc) F(exp) F(exp2) \
  F(expm1) F(log) F(log10) F(log1p) F(log2) F(logb) F(sin) F(sinh) F(tan) F(tanh)
#define __LIBM_BINARY(F) F(atan2) F(fmod) F(hypot) F(nextafter) F(pow) F(remainder)

/* Those with other signatures. */
#define __LIBM_OTHERS(F) F(frexp) F(remquo) F(scalbn)
