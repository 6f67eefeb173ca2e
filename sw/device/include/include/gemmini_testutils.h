/* What Gemmini's test programs share: a cycle counter, and software references on DIM x DIM blocks.
 * A function's last array is its result, unless it says otherwise. 16-bit floats are worked on by their values. */
#ifndef GEMMINI_TESTUTILS_H
#define GEMMINI_TESTUTILS_H

#include <assert.h>
#include <include/gemmini.h>

/* Cycles since the program started. */
static inline uint64_t read_cycles(void) {
#if __riscv_xlen == 64
  uint64_t cycles;
  __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
  return cycles;
#else
  uint32_t high, low, again;
  do {
    __asm__ volatile("rdcycleh %0\n rdcycle %1\n rdcycleh %2" : "=r"(high), "=r"(low), "=r"(again) : : "memory");
  } while (high != again);
  return (uint64_t)high << 32 | low;
#endif
}

#define WM_EACH_ELEMENT(i, j)      \
  for (size_t i = 0; i < DIM; i++) \
    for (size_t j = 0; j < DIM; j++)

/* The nearest element; an integer saturates. */
static inline elem_t wm_nearest_element(full_t x) {
#ifdef ELEM_T_IS_FLOAT
  return wm_narrow((acc_t)x);
#else
  return (elem_t)(x > elem_t_max ? elem_t_max : x < elem_t_min ? elem_t_min : x);
#endif
}

/* The same, except that an integer wraps. */
static inline elem_t wm_wrapped_element(full_t x) {
#ifdef ELEM_T_IS_FLOAT
  return wm_nearest_element(x);
#else
  return (elem_t)x;
#endif
}

/* `sum` plus element (i, j) of A B. */
static inline full_t wm_plus_product(full_t sum, const elem_t A[DIM][DIM], const elem_t B[DIM][DIM], size_t i, size_t j,
                                     bool transpose_a, bool transpose_b) {
  for (size_t k = 0; k < DIM; k++) {
    sum += (full_t)wm_widen(transpose_a ? A[k][i] : A[i][k]) * wm_widen(transpose_b ? B[j][k] : B[k][j]);
  }
  return sum;
}

/* C = A B + D. `matmul` has a wide C, `matmul_full` a wide D too, and `matmul_short` neither. */
#define WM_MATMULS(suffix, transpose_a, transpose_b)                                                      \
  WM_MATMUL(matmul##suffix, elem_t, wm_widen, full_t, (full_t), transpose_a, transpose_b)                 \
  WM_MATMUL(matmul_full##suffix, full_t, (full_t), full_t, (full_t), transpose_a, transpose_b)            \
  WM_MATMUL(matmul_short##suffix, elem_t, wm_widen, elem_t, wm_wrapped_element, transpose_a, transpose_b)
#define WM_MATMUL(name, D_type, from_D, C_type, to_C, transpose_a, transpose_b)                                   \
  static inline void name(const elem_t A[DIM][DIM], const elem_t B[DIM][DIM], const D_type D[DIM][DIM],           \
                          C_type C[DIM][DIM]) {                                                                   \
    WM_EACH_ELEMENT(i, j) C[i][j] = to_C(wm_plus_product(from_D(D[i][j]), A, B, i, j, transpose_a, transpose_b)); \
  }
WM_MATMULS(, false, false)
WM_MATMULS(_A_transposed, true, false)
WM_MATMULS(_B_transposed, false, true)
WM_MATMULS(_AB_transposed, true, true)

/* Here the result comes first. */
static inline void matadd(full_t sum[DIM][DIM], const full_t x[DIM][DIM], const full_t y[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) sum[i][j] = x[i][j] + y[i][j];
}

/* Divides by two to the power `shift`, as the output-stationary dataflow does. */
static inline void matshift(const full_t in[DIM][DIM], elem_t out[DIM][DIM], int shift) {
  WM_EACH_ELEMENT(i, j) out[i][j] = wm_nearest_element(ROUNDING_RIGHT_SHIFT(in[i][j], shift));
}

/* Scales as a store does. */
static inline void matscale(const full_t in[DIM][DIM], elem_t out[DIM][DIM], float scale) {
  WM_EACH_ELEMENT(i, j) out[i][j] = wm_narrow(ACC_SCALE(in[i][j], scale));
}
#ifdef ELEM_T_IS_LOWPREC_FLOAT
#define matscale(in, out, scale) matscale(in, out, WM_FACTOR(scale))
#endif

static inline void matrelu(const elem_t in[DIM][DIM], elem_t out[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) out[i][j] = wm_widen(in[i][j]) < 0 ? 0 : in[i][j];
}

static inline void transpose(const elem_t in[DIM][DIM], elem_t out[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) {
    if (j > i) break;
    const elem_t below = in[i][j], above = in[j][i]; /* `out` may be `in` */
    out[j][i] = below;
    out[i][j] = above;
  }
}

/* Any two NaNs are equal, and so are both zeros. */
static inline bool wm_same_element(elem_t x, elem_t y) {
  const acc_t a = wm_widen(x), b = wm_widen(y);
#ifdef ELEM_T_IS_FLOAT
  if (__builtin_isnan(a) && __builtin_isnan(b)) return true;
#endif
  return a == b;
}

static inline int is_equal(const elem_t x[DIM][DIM], const elem_t y[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) if (!wm_same_element(x[i][j], y[i][j])) return 0;
  return 1;
}

static inline int is_equal_transposed(const elem_t x[DIM][DIM], const elem_t y[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) if (!wm_same_element(x[i][j], y[j][i])) return 0;
  return 1;
}

/* Whether the first rows and columns of two arrays of any type are equal, by `==`. */
#define MAT_IS_EQUAL(rows, columns, x, y)                                                                     \
  ({                                                                                                          \
    int wm_equal = 1;                                                                                         \
    for (size_t wm_i = 0; wm_equal && wm_i < (size_t)(rows); wm_i++) {                                        \
      for (size_t wm_j = 0; wm_j < (size_t)(columns); wm_j++) wm_equal &= (x)[wm_i][wm_j] == (y)[wm_i][wm_j]; \
    }                                                                                                         \
    wm_equal;                                                                                                 \
  })

/* A row to a line: integers in decimal, and floats as their bits in hexadecimal. */

#ifdef ELEM_T_IS_FLOAT
#define WM_PRINT(T, x) printf("%x ", (unsigned)T##_to_##T##_bits(x))
#else
#define WM_PRINT(T, x) printf("%d ", (int)(x))
#endif

static inline void printMatrix(const elem_t x[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) {
    WM_PRINT(elem_t, x[i][j]);
    if (j == DIM - 1) puts("");
  }
}

static inline void printMatrixAcc(const acc_t x[DIM][DIM]) {
  WM_EACH_ELEMENT(i, j) {
    WM_PRINT(acc_t, x[i][j]);
    if (j == DIM - 1) puts("");
  }
}

#endif
