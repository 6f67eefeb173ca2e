// picolibc's math.h, with the float overloads that a C++ library would add. Without them exp(1.0f) is the double
// function, which these cores compute in software.
#pragma once
#include_next <math.h>

extern "C++" {
#include <type_traits>

// The overloads are templates that take only float, so that an integer argument still means double.
template <class... T>
using wm_if_float = std::enable_if_t<(std::is_same_v<T, float> && ...), float>;

#define WM_OVERLOAD(name)                                         \
  template <class... T>                                           \
  inline wm_if_float<T...> name(T... x) { return name##f(x...); } \
  namespace std { using ::name, ::name##f; }
WM_OVERLOAD(acos) WM_OVERLOAD(asin) WM_OVERLOAD(atan) WM_OVERLOAD(atan2) WM_OVERLOAD(cbrt) WM_OVERLOAD(ceil)
WM_OVERLOAD(copysign) WM_OVERLOAD(cos) WM_OVERLOAD(cosh) WM_OVERLOAD(erf) WM_OVERLOAD(erfc) WM_OVERLOAD(exp)
WM_OVERLOAD(exp2) WM_OVERLOAD(expm1) WM_OVERLOAD(fabs) WM_OVERLOAD(floor) WM_OVERLOAD(fma) WM_OVERLOAD(fmax)
WM_OVERLOAD(fmin) WM_OVERLOAD(fmod) WM_OVERLOAD(hypot) WM_OVERLOAD(log) WM_OVERLOAD(log10) WM_OVERLOAD(log1p)
WM_OVERLOAD(log2) WM_OVERLOAD(nearbyint) WM_OVERLOAD(pow) WM_OVERLOAD(rint) WM_OVERLOAD(round) WM_OVERLOAD(sin)
WM_OVERLOAD(sinh) WM_OVERLOAD(sqrt) WM_OVERLOAD(tan) WM_OVERLOAD(tanh) WM_OVERLOAD(trunc)
#undef WM_OVERLOAD

// C's abs would cut these down to an int.
extern "C" int abs(int);
inline long abs(long x) { return __builtin_labs(x); }
inline long long abs(long long x) { return __builtin_llabs(x); }
inline float abs(float x) { return __builtin_fabsf(x); }
inline double abs(double x) { return __builtin_fabs(x); }
namespace std { using ::abs; }
}
