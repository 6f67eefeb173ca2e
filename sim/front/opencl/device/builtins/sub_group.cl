/* cl_intel_subgroups. A sub-group is a warp. */

BUILTIN uint get_max_sub_group_size(void) { return min(csr(CSR_NUMT), group_size()); }
BUILTIN uint get_sub_group_size(void) { return min(csr(CSR_NUMT), group_size() - csr(CSR_TID)); }
BUILTIN uint get_num_sub_groups(void) { return csr(CSR_NUMW); }
BUILTIN uint get_sub_group_id(void) { return csr(CSR_WID); }
BUILTIN uint get_sub_group_local_id(void) { return csr(WM_THREAD_ID); }

#define COLLECTIVE(functs, value, control)                                                          \
  ({                                                                                                \
    uint result;                                                                                    \
    __asm__ volatile(INSTRUCTION(functs) "%0, %1, %z2" : "=r"(result) : "r"(value), "rJ"(control)); \
    result;                                                                                         \
  })

BUILTIN int sub_group_all(int predicate) { return COLLECTIVE(WM_OP_VOTE_ALL, predicate != 0, 0); }
BUILTIN int sub_group_any(int predicate) { return COLLECTIVE(WM_OP_VOTE_ANY, predicate != 0, 0); }

/* A vote waits for the whole warp. */
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) {
  mem_fence(flags);
  sub_group_any(0);
  __asm__ volatile("" : : : "memory");
}

/* Bits 5:0 of a shuffle's control are the lane to read, and bits 11:6 the last that may be read. */
BUILTIN uint intel_sub_group_shuffle(uint x, uint lane) { return COLLECTIVE(WM_OP_SHFL_IDX, x, (lane & 31) | 31 << 6); }

#define SHUFFLE_AS(T, Words) \
  BUILTIN T intel_sub_group_shuffle(T x, uint lane) { return as_##T(intel_sub_group_shuffle(as_##Words(x), lane)); }
#define SHUFFLE_VECTOR(N, T) \
  BUILTIN T##N intel_sub_group_shuffle(T##N x, uint lane) ELEMENTS(N, T, intel_sub_group_shuffle(x[i], lane))
SHUFFLE_AS(int, uint)
SHUFFLE_AS(float, uint)
SHUFFLE_AS(long, uint2)
SHUFFLE_AS(ulong, uint2)

#define RELATIVE_SHUFFLES(N, T)                                                                      \
  BUILTIN T##N intel_sub_group_shuffle_xor(T##N x, uint mask) {                                      \
    return intel_sub_group_shuffle(x, get_sub_group_local_id() ^ mask);                              \
  }                                                                                                  \
  BUILTIN T##N intel_sub_group_shuffle_down(T##N x, T##N next, uint distance) {                      \
    uint lane = get_sub_group_local_id() + distance, lanes = get_max_sub_group_size();               \
    T##N near = intel_sub_group_shuffle(x, lane), far = intel_sub_group_shuffle(next, lane - lanes); \
    return lane < lanes ? near : far;                                                                \
  }                                                                                                  \
  BUILTIN T##N intel_sub_group_shuffle_up(T##N previous, T##N x, uint distance) {                    \
    return intel_sub_group_shuffle_down(previous, x, get_max_sub_group_size() - distance);           \
  }

/* An operation over the lanes before `end`, in their order. */
#define FOLD(T, name, identity, step)                                                                       \
  static T fold_##name##_##T(T x, uint end) {                                                               \
    T all = identity;                                                                                       \
    for (uint lane = 0; lane < get_sub_group_size(); lane++) {                                              \
      T one = intel_sub_group_shuffle(x, lane);                                                             \
      all = lane < end ? step : all;                                                                        \
    }                                                                                                       \
    return all;                                                                                             \
  }                                                                                                         \
  BUILTIN T sub_group_reduce_##name(T x) { return fold_##name##_##T(x, UINT_MAX); }                         \
  BUILTIN T sub_group_scan_exclusive_##name(T x) { return fold_##name##_##T(x, get_sub_group_local_id()); } \
  BUILTIN T sub_group_scan_inclusive_##name(T x) { return fold_##name##_##T(x, get_sub_group_local_id() + 1); }

#define SUB_GROUP_FUNCTIONS(T, least, greatest)                                              \
  RELATIVE_SHUFFLES(, T)                                                                     \
  BUILTIN T sub_group_broadcast(T x, uint lane) { return intel_sub_group_shuffle(x, lane); } \
  FOLD(T, add, 0, all + one) FOLD(T, min, greatest, min(all, one)) FOLD(T, max, least, max(all, one))
SUB_GROUP_FUNCTIONS(int, INT_MIN, INT_MAX)
SUB_GROUP_FUNCTIONS(uint, 0, UINT_MAX)
SUB_GROUP_FUNCTIONS(long, LONG_MIN, LONG_MAX)
SUB_GROUP_FUNCTIONS(ulong, 0, ULONG_MAX)
SUB_GROUP_FUNCTIONS(float, -INFINITY, INFINITY)

#define VECTOR_SHUFFLES(N, T) SHUFFLE_VECTOR(N, T) RELATIVE_SHUFFLES(N, T)
VECTORS(VECTOR_SHUFFLES, int)
VECTORS(VECTOR_SHUFFLES, uint)
VECTORS(VECTOR_SHUFFLES, float)

BUILTIN uint intel_sub_group_block_read(const global uint *p) { return p[get_sub_group_local_id()]; }
BUILTIN void intel_sub_group_block_write(global uint *p, uint x) { p[get_sub_group_local_id()] = x; }
#define BLOCKS(N)                                                                     \
  BUILTIN uint##N intel_sub_group_block_read##N(const global uint *p)                 \
      ELEMENTS(N, uint, intel_sub_group_block_read(p + i * get_max_sub_group_size())) \
  BUILTIN void intel_sub_group_block_write##N(global uint *p, uint##N x) {            \
    EACH(N) intel_sub_group_block_write(p + i * get_max_sub_group_size(), x[i]);      \
  }
BLOCKS(2) BLOCKS(4) BLOCKS(8)
