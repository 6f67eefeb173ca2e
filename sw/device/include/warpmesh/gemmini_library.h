/* The functions of Gemmini's library. include/gemmini.h includes this.
 *
 * One thread calls them. Matrices are in main memory and strides count elements. Each call overwrites the scratchpad,
 * the accumulator and the unit's configuration, and returns when its result is complete. */
#ifndef WARPMESH_GEMMINI_LIBRARY_H
#define WARPMESH_GEMMINI_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <warpmesh/commands.h>
#include <warpmesh/linkage.h>

/* Who does the work: the array in either dataflow, or the calling thread. All three give the same bits. */
enum tiled_matmul_type_t { OS, WS, CPU };

/* C = scale * act(A_scale A * B_scale B + D_scale D), where C is rows x columns and dot products have `depth` terms.
 *
 * D may be null. With repeating_bias it is one row; with low_D it holds elements instead of sums. With full_C, C holds
 * the sums themselves, and neither act nor scale applies. The tile sizes count blocks, and are upper limits: tiles
 * shrink to fit. weightA is ignored.
 *
 * `act` is NO_ACTIVATION or RELU or, on a unit with normalisation, IGELU, LAYERNORM or SOFTMAX. bert_scale is then the
 * real value of one unit of a sum. The last two work on whole rows, of at most ACC_ROWS / 2 columns. */
WM_API void tiled_matmul(size_t rows, size_t columns, size_t depth, const elem_t *A, const elem_t *B, const void *D,
                         void *C, size_t stride_A, size_t stride_B, size_t stride_D, size_t stride_C, scale_t A_scale,
                         scale_t B_scale, float D_scale, int act, float scale, acc_scale_t bert_scale,
                         bool repeating_bias, size_t tile_I, size_t tile_J, size_t tile_K, bool transpose_A,
                         bool transpose_B, bool full_C, bool low_D, uint8_t weightA, enum tiled_matmul_type_t type);

/* The same, with the tiles left to the library. */
WM_API void tiled_matmul_auto(size_t rows, size_t columns, size_t depth, const elem_t *A, const elem_t *B,
                              const void *D, void *C, size_t stride_A, size_t stride_B, size_t stride_D,
                              size_t stride_C, scale_t A_scale, scale_t B_scale, float D_scale, int act, float scale,
                              acc_scale_t bert_scale, bool repeating_bias, bool transpose_A, bool transpose_B,
                              bool full_C, bool low_D, uint8_t weightA, enum tiled_matmul_type_t type);

#ifdef HAS_NORMALIZATIONS
/* LAYERNORM or SOFTMAX of each row of a dense matrix of sums, times `scale`. A row has at most ACC_ROWS columns.
 * Softmax takes one unit of a sum for 0.05, and gives 127 for a probability of 1. */
WM_API void tiled_norm_auto(size_t rows, size_t columns, const acc_t *in, elem_t *out, float scale, int act,
                            enum tiled_matmul_type_t type);
#endif

/* C = C_scale * relu(A_scale A + B_scale B), in software. Each term is rounded to an element before the addition. */
WM_API void resadd_cpu(size_t rows, size_t columns, size_t stride, scale_t A_scale, scale_t B_scale, float C_scale,
                       const elem_t *A, const elem_t *B, elem_t *C, bool relu);

/* The same on the unit, unless the type is CPU. C may be A or B. */
WM_API void tiled_resadd_stride_auto(size_t rows, size_t columns, scale_t A_scale, scale_t B_scale, float C_scale,
                                     size_t stride, const elem_t *A, const elem_t *B, elem_t *C, bool relu,
                                     enum tiled_matmul_type_t type);

/* The same for dense matrices. */
WM_API void tiled_resadd_auto(size_t rows, size_t columns, scale_t A_scale, scale_t B_scale, float C_scale,
                              const elem_t *A, const elem_t *B, elem_t *C, bool relu, enum tiled_matmul_type_t type);

/* output[batch][channel] is the mean of input[batch][y][x][channel] over a dim x dim image: the sum, times the
 * binary32 nearest to 1 / (dim * dim). A unit that does not scale its stores leaves the work to the calling thread. */
WM_API void tiled_global_average_auto(const elem_t *input, elem_t *output, int batches, int channels, int dim,
                                      enum tiled_matmul_type_t type);

#ifdef WM_UNITY_BUILD
#include <warpmesh/tiled_elementwise.c>
#include <warpmesh/tiled_matmul.c>
#endif

/* A 16-bit scale may be a number or bits, which only its type at the call can tell. */
#ifdef ELEM_T_IS_LOWPREC_FLOAT
#define tiled_matmul(I, J, K, A, B, D, C, sA, sB, sD, sC, A_scale, B_scale, D_scale, act, scale, ...) \
  tiled_matmul(I, J, K, A, B, D, C, sA, sB, sD, sC, WM_LOAD_SCALE(A_scale), WM_LOAD_SCALE(B_scale),   \
               WM_FACTOR(D_scale), act, WM_FACTOR(scale), __VA_ARGS__)
#define tiled_matmul_auto(I, J, K, A, B, D, C, sA, sB, sD, sC, A_scale, B_scale, D_scale, act, scale, ...) \
  tiled_matmul_auto(I, J, K, A, B, D, C, sA, sB, sD, sC, WM_LOAD_SCALE(A_scale), WM_LOAD_SCALE(B_scale),   \
                    WM_FACTOR(D_scale), act, WM_FACTOR(scale), __VA_ARGS__)
#define WM_RESADD_SCALES(A, B, C) WM_LOAD_SCALE(A), WM_LOAD_SCALE(B), WM_FACTOR(C)
#define resadd_cpu(I, J, stride, A, B, C, ...) resadd_cpu(I, J, stride, WM_RESADD_SCALES(A, B, C), __VA_ARGS__)
#define tiled_resadd_auto(I, J, A, B, C, ...) tiled_resadd_auto(I, J, WM_RESADD_SCALES(A, B, C), __VA_ARGS__)
#define tiled_resadd_stride_auto(I, J, A, B, C, ...) \
  tiled_resadd_stride_auto(I, J, WM_RESADD_SCALES(A, B, C), __VA_ARGS__)
#endif

#endif
