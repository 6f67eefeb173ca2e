// Adapts the host's libstdc++ headers to picolibc. None of the library's compiled code is linked: what its headers
// call is in runtime/libc/cxx.c.
#pragma once
#pragma GCC system_header
// A tree that holds the whole library has there each header that one of ours hides.
#if __has_include(<packaged/bits/c++config.h>)
#include <packaged/bits/c++config.h>
#else
#include_next <bits/c++config.h>
#endif

// No compiled library holds an instance of any template.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

// The Bessel functions and their like would triple the time that <math.h> takes to compile.
#if !__STDCPP_WANT_MATH_SPEC_FUNCS__
#undef _GLIBCXX_USE_STD_SPEC_FUNCS
#endif

// Clang warns of std::stable_sort's own use of a deprecated function.
#ifdef __clang__
#undef _GLIBCXX17_DEPRECATED
#define _GLIBCXX17_DEPRECATED
#endif

// What the host has and these processors lack.
#undef _GLIBCXX_HAS_GTHREADS
#undef _GLIBCXX_HAVE_LINUX_FUTEX
#undef _GLIBCXX_HAVE_OBSOLETE_ISINF
#undef _GLIBCXX_HAVE_OBSOLETE_ISNAN
#undef _GLIBCXX_HAVE_POSIX_SEMAPHORE
#undef _GLIBCXX_HAVE_UCHAR_H
#undef _GLIBCXX_USE_C11_UCHAR_CXX11
#undef _GLIBCXX_USE_UCHAR_C8RTOMB_MBRTOC8_CXX20
#undef _GLIBCXX_USE_UCHAR_C8RTOMB_MBRTOC8_FCHAR8_T
