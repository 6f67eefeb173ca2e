/* Loads and stores of vectors and of halves, and copies by a whole work-group. */

#define LOAD(N, space, T) BUILTIN T##N vload##N(size_t index, const space T *p) ELEMENTS(N, T, p[index * N + i])
#define STORE(N, space, T) BUILTIN void vstore##N(T##N x, size_t index, space T *p) { EACH(N) p[index * N + i] = x[i]; }
#define ACCESSES_IN(space, T) VECTORS(LOAD, space, T) VECTORS(STORE, space, T)
#define ACCESSES(T, S, U) SPACES(ACCESSES_IN, T) VECTORS(LOAD, constant, T)
ALL_TYPES(ACCESSES)

/* The shift puts a half's fields where a float's are, and the product corrects the bias, of subnormal values too. */
static float from_half(ushort bits) {
  uint magnitude = (bits & 0x7FFF) << 13;
  float value = magnitude >= 0x7C00 << 13 ? as_float(magnitude | 0x7F800000) : as_float(magnitude) * 0x1p112f;
  return bits & 0x8000 ? -value : value;
}

/* The distance between the halves around a finite value. */
static float half_spacing(float x) { return fmax(as_float(as_uint(x) & 0x7F800000) * 0x1p-10f, 0x1p-24f); }

/* The bits of a value that is rounded already. Past the greatest half, it is infinite if `may_overflow`. */
static ushort half_bits(float x, bool may_overflow) {
  ushort sign = as_uint(x) >> 16 & 0x8000;
  return isnan(x) ? 0x7E00 : sign | (fabs(x) > 65504 ? 0x7BFF + may_overflow : as_uint(fabs(x) * 0x1p-112f) >> 13);
}

#define TO_HALF(suffix, round, may_overflow)                                                                         \
  static ushort to_half##suffix(float x) {                                                                           \
    return isfinite(x) ? half_bits(round(x / half_spacing(x)) * half_spacing(x), may_overflow) : half_bits(x, true); \
  }
TO_HALF(, rint, true)
TO_HALF(_rte, rint, true)
TO_HALF(_rtz, trunc, false)
TO_HALF(_rtp, ceil, x > 0)
TO_HALF(_rtn, floor, x < 0)

/* Aligned vectors of 3 lie 4 apart. */
#define ALIGNED(N) (N + (N == 3))

#define LOAD_HALVES(N, space)                                                                                        \
  BUILTIN float##N vload_half##N(size_t index, const space half *p) ELEMENTS(N, float, vload_half(index * N + i, p)) \
  BUILTIN float##N vloada_half##N(size_t index, const space half *p)                                                 \
      ELEMENTS(N, float, vload_half(index * ALIGNED(N) + i, p))
#define LOAD_HALF(space, unused)                                                                                      \
  BUILTIN float vload_half(size_t index, const space half *p) { return from_half(((const space ushort *)p)[index]); } \
  VECTORS(LOAD_HALVES, space)
SPACES(LOAD_HALF, )
LOAD_HALF(constant, )

#define STORE_HALVES(N, space, suffix)                                            \
  BUILTIN void vstore_half##N##suffix(float##N x, size_t index, space half *p) {  \
    EACH(N) vstore_half##suffix(x[i], index * N + i, p);                          \
  }                                                                               \
  BUILTIN void vstorea_half##N##suffix(float##N x, size_t index, space half *p) { \
    EACH(N) vstore_half##suffix(x[i], index * ALIGNED(N) + i, p);                 \
  }
#define STORE_HALF(space, suffix)                                          \
  BUILTIN void vstore_half##suffix(float x, size_t index, space half *p) { \
    ((space ushort *)p)[index] = to_half##suffix(x);                       \
  }                                                                        \
  VECTORS(STORE_HALVES, space, suffix)
#define STORE_HALF_ROUNDED(suffix, round, unused) SPACES(STORE_HALF, suffix)
ROUNDINGS(STORE_HALF_ROUNDED, )

/* The work-items share the copy and make it at once, so waiting for it is a barrier. */
#define GROUP_COPY(T, to_space, from_space, to_index, from_index)                                                \
  BUILTIN event_t async_work_group_strided_copy(to_space T *to, const from_space T *from, size_t count,          \
                                                size_t stride, event_t event) {                                  \
    for (size_t i = linear_local_id(); i < count; i += group_size()) to[to_index] = from[from_index];            \
    return event;                                                                                                \
  }                                                                                                              \
  BUILTIN event_t async_work_group_copy(to_space T *to, const from_space T *from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, 1, event);                                             \
  }
#define GROUP_COPIES(N, T)                       \
  GROUP_COPY(T##N, local, global, i, i * stride) \
  GROUP_COPY(T##N, global, local, i * stride, i) \
  BUILTIN void prefetch(const global T##N *p, size_t count) {}
#define GROUP_COPIES_OF(T, S, U) WIDTHS(GROUP_COPIES, T)
ALL_TYPES(GROUP_COPIES_OF)

BUILTIN void wait_group_events(int count, event_t *events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

/* Clang calls it by the name that it has in OpenCL C 2.0. */
void wait_for_generic_events(int count, event_t *events) __asm__("_Z17wait_group_eventsiPU9CLgeneric9ocl_event");
void wait_for_generic_events(int count, event_t *events) { wait_group_events(count, events); }
