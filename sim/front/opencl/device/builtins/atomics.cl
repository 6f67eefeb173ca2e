/* Atomic functions on 32 bits, under their OpenCL 1.1 names and under those of the older extensions. They order no
 * other access. */

#define UPDATE(prefix, space, T, name, operation) \
  BUILTIN T prefix##name(volatile space T *p, T x) { return __atomic_##operation(p, x, __ATOMIC_RELAXED); }

#define ATOMICS(prefix, space, T)                                                            \
  UPDATE(prefix, space, T, add, fetch_add) UPDATE(prefix, space, T, sub, fetch_sub)          \
  UPDATE(prefix, space, T, min, fetch_min) UPDATE(prefix, space, T, max, fetch_max)          \
  UPDATE(prefix, space, T, and, fetch_and) UPDATE(prefix, space, T, or, fetch_or)            \
  UPDATE(prefix, space, T, xor, fetch_xor) UPDATE(prefix, space, T, xchg, exchange_n)        \
  BUILTIN T prefix##inc(volatile space T *p) { return prefix##add(p, (T)1); }                \
  BUILTIN T prefix##dec(volatile space T *p) { return prefix##sub(p, (T)1); }                \
  BUILTIN T prefix##cmpxchg(volatile space T *p, T expected, T x) {                          \
    __atomic_compare_exchange_n(p, &expected, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                         \
  }

#define ATOMICS_IN(space)                                                                                           \
  ATOMICS(atomic_, space, int) ATOMICS(atomic_, space, uint) ATOMICS(atom_, space, int) ATOMICS(atom_, space, uint) \
  BUILTIN float atomic_xchg(volatile space float *p, float x) {                                                     \
    return as_float(atomic_xchg((volatile space uint *)p, as_uint(x)));                                             \
  }
ATOMICS_IN(global)
ATOMICS_IN(local)
