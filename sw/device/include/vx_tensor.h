/* Matrix fragments, which the lanes of a warp hold in their registers and multiply with the `mma` collective.
 *
 * A fragment is an 8 x 8 tile of `float` or of a 32-bit integer: lane i holds row i, and data[j] is element (i, j). Any
 * fragment can be A, B or C. All eight lanes must call each function, with the same arguments. In a wider warp, each
 * aligned group of eight lanes has a tile of its own. Leading dimensions count elements. */
#ifndef __VX_TENSOR_H__
#define __VX_TENSOR_H__

#ifndef __cplusplus
#error "vx_tensor.h is C++: name the file .cpp"
#endif

#include <stddef.h>
#include <stdint.h>
#include <vx_intrinsics.h>
#include <warpmesh/isa.h>

#if WM_LANES % WM_MMA_SIDE
#error "fragments need warps of 8, 16, 24 or 32 lanes"
#endif

#define WM_FRAGMENT_INLINE inline __attribute__((always_inline))
#define WM_EACH_COLUMN(j) _Pragma("GCC unroll 8") for (size_t j = 0; j < WM_MMA_SIDE; j++)

namespace tensor {

/* How the memory that a fragment is loaded from is laid out, and that which it is stored to. */
enum frag_layout_t { row_major, col_major };
enum mem_layout_t { mem_row_major, mem_col_major };

template <typename T, frag_layout_t L>
struct fragment {
  static_assert(sizeof(T) == 4, "a fragment holds float or a 32-bit integer");
  typedef T DType;
  static constexpr frag_layout_t Layout = L;
  typedef T VType __attribute__((vector_size(WM_MMA_SIDE * sizeof(T))));
  VType data;
};

/* The row of a fragment that the calling lane holds. */
WM_FRAGMENT_INLINE size_t fragment_row() {
  size_t lane;
  __asm__("csrr %0, %1" : "=r"(lane) : "i"(VX_CSR_THREAD_ID));
  return WM_LANES == WM_MMA_SIDE ? lane : lane % WM_MMA_SIDE;
}

namespace detail {

template <typename T> constexpr int format = WM_MMA_FORMAT_INT32;
template <> inline constexpr int format<float> = WM_MMA_FORMAT_FP32;

/* Waits for the other lanes, which orders their accesses with the caller's. */
WM_FRAGMENT_INLINE void meet() { vx_vote_all(1); }

/* `mma` keeps integers in float registers too. */
template <typename T>
WM_FRAGMENT_INLINE float to_register(T value) { return __builtin_bit_cast(float, value); }

static_assert(WM_MMA_REGISTER_A == 0 && WM_MMA_REGISTER_B == 10 && WM_MMA_REGISTER_C == 24, "the registers below");

#define WM_COLUMNS(each, name, r0, r1, r2, r3, r4, r5, r6, r7)                \
  each(name, 0, r0), each(name, 1, r1), each(name, 2, r2), each(name, 3, r3), \
  each(name, 4, r4), each(name, 5, r5), each(name, 6, r6), each(name, 7, r7)
#define WM_ROW_A(each) WM_COLUMNS(each, a, 0, 1, 2, 3, 4, 5, 6, 7)
#define WM_ROW_B(each) WM_COLUMNS(each, b, 10, 11, 12, 13, 14, 15, 16, 17)
#define WM_ROW_C(each) WM_COLUMNS(each, c, 24, 25, 26, 27, 28, 29, 30, 31)
#define WM_DECLARE(name, j, number) name##j __asm__("f" #number) = name[j]
#define WM_INPUT(name, j, number) "f"(name##j)
#define WM_OUTPUT(name, j, number) "+f"(name##j)
#define WM_KEEP(name, j, number) name[j] = name##j
#define WM_MMA_USING(format, ...) \
  __asm__ volatile(WM_INSN(WM_OP_MMA, "x%[type], x%[type], x0") : WM_ROW_C(WM_OUTPUT) : __VA_ARGS__, [type] "i"(format))
#ifdef __clang__
#define WM_MMA(format) WM_MMA_USING(format, WM_ROW_A(WM_INPUT), WM_ROW_B(WM_INPUT))
#else
/* GCC allows 30 operands. It never moves a named register's value, so a use on either side holds A in place. */
#define WM_HOLD_A() __asm__ volatile("" : WM_ROW_A(WM_OUTPUT))
#define WM_MMA(format) ({ WM_HOLD_A(); WM_MMA_USING(format, WM_ROW_B(WM_INPUT)); WM_HOLD_A(); })
#endif

/* No template, since GCC ignores the registers that are named in one. */
WM_FRAGMENT_INLINE void mma(bool is_float, const float *a, const float *b, float *c) {
  register float WM_ROW_A(WM_DECLARE), WM_ROW_B(WM_DECLARE), WM_ROW_C(WM_DECLARE);
  if (is_float) WM_MMA(WM_MMA_FORMAT_FP32);
  else WM_MMA(WM_MMA_FORMAT_INT32);
  WM_ROW_C(WM_KEEP);
}

#undef WM_COLUMNS
#undef WM_ROW_A
#undef WM_ROW_B
#undef WM_ROW_C
#undef WM_DECLARE
#undef WM_INPUT
#undef WM_OUTPUT
#undef WM_KEEP
#undef WM_MMA_USING
#undef WM_HOLD_A
#undef WM_MMA

}  // namespace detail

/* Sets every element to `value`, converted as by a cast. */
template <typename Frag, typename Value>
WM_FRAGMENT_INLINE void fill_fragment(Frag &frag, Value value) {
  const auto element = static_cast<typename Frag::DType>(value);
  frag.data = typename Frag::VType{element, element, element, element, element, element, element, element};
}

template <typename Frag>
WM_FRAGMENT_INLINE void fill_fragment(Frag &frag, size_t value) {
  fill_fragment<Frag, typename Frag::DType>(frag, static_cast<typename Frag::DType>(value));
}

/* Element (i, j) is ptr[i * ld + j] if the fragment is row_major, and ptr[j * ld + i] if not, in main or shared memory.
 * It sees what any of the lanes stored before the call. */
template <typename Frag>
WM_FRAGMENT_INLINE void load_matrix_sync(Frag &frag, const void *ptr, size_t ld) {
  const size_t down = Frag::Layout == row_major ? ld : 1, across = Frag::Layout == row_major ? 1 : ld;
  const auto *row = static_cast<const typename Frag::DType *>(ptr) + fragment_row() * down;
  typename Frag::VType data{};
  detail::meet();
  WM_EACH_COLUMN(j) data[j] = row[j * across];
  frag.data = data;
}

/* D = A B + C, where D may be any of the others. Floats start from C and take one fused multiply-add for each k, in
 * ascending order. Integers wrap. */
template <typename FragD, typename FragA, typename FragB, typename FragC>
WM_FRAGMENT_INLINE void mma_sync(FragD &D, const FragA &A, const FragB &B, const FragC &C) {
  using detail::format;
  constexpr int type = format<typename FragD::DType>;
  static_assert(format<typename FragA::DType> == type && format<typename FragB::DType> == type &&
                    format<typename FragC::DType> == type,
                "the fragments of one product are all float or all integers");
  float a[WM_MMA_SIDE], b[WM_MMA_SIDE], c[WM_MMA_SIDE];
  WM_EACH_COLUMN(j) {
    a[j] = detail::to_register(A.data[j]);
    b[j] = detail::to_register(B.data[j]);
    c[j] = detail::to_register(C.data[j]);
  }
  detail::mma(type == WM_MMA_FORMAT_FP32, a, b, c);
  typename FragD::VType data{};
  WM_EACH_COLUMN(j) data[j] = __builtin_bit_cast(typename FragD::DType, c[j]);
  D.data = data;
}

/* The inverse of a load, with each element cast to Type, which must be written: store_matrix_sync<float>(...).
 * Afterwards any of the lanes may read any element. */
template <typename Type, typename Frag>
WM_FRAGMENT_INLINE void store_matrix_sync(void *ptr, const Frag &frag, size_t ld, mem_layout_t layout) {
  const size_t down = layout == mem_row_major ? ld : 1, across = layout == mem_row_major ? 1 : ld;
  Type *const row = static_cast<Type *>(ptr) + fragment_row() * down;
  detail::meet();
  WM_EACH_COLUMN(j) row[j * across] = static_cast<Type>(frag.data[j]);
  detail::meet();
}

}  // namespace tensor

#undef WM_FRAGMENT_INLINE
#undef WM_EACH_COLUMN

#endif
