/* picolibc's time.h, with the clocks that runtime/libc/clocks.c adds to it. */
#pragma once
#pragma GCC system_header

#if __has_include(<picolibc.h>)
#include <sys/types.h>
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_CPUTIME 200809L
#define _POSIX_THREAD_CPUTIME 200809L
#endif

#include_next <time.h>

#ifndef TIME_UTC
#define TIME_UTC 1
__BEGIN_DECLS
int timespec_get(struct timespec *time, int base);
__END_DECLS
#endif
