// Tells libstdc++ that there are several threads, so that it counts references atomically, and gives it their locks.
#pragma once
#pragma GCC system_header
#include <sys/lock.h>

#define __GTHREADS 1
#define __GTHREAD_MUTEX_INIT &__lock___libc_recursive_mutex
#define __GTHREAD_RECURSIVE_MUTEX_INIT __GTHREAD_MUTEX_INIT

typedef _LOCK_T __gthread_mutex_t, __gthread_recursive_mutex_t;
typedef int __gthread_once_t;

inline int __gthread_active_p() { return 1; }
inline int __gthread_mutex_lock(_LOCK_T *lock) { return __lock_acquire_recursive(*lock), 0; }
inline int __gthread_mutex_unlock(_LOCK_T *lock) { return __lock_release_recursive(*lock), 0; }
inline int __gthread_recursive_mutex_lock(_LOCK_T *lock) { return __gthread_mutex_lock(lock); }
inline int __gthread_recursive_mutex_unlock(_LOCK_T *lock) { return __gthread_mutex_unlock(lock); }
