/* Gemmini's C interface to the matrix unit. It works on the RV32 cluster and on the RV64 hart alike. */
#ifndef GEMMINI_H
#define GEMMINI_H

/* Programs count on getting these from here. */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <type_traits>
#include <utility>
#endif

#include <include/gemmini_params.h>
#include <warpmesh/column_scales.h>
#include <warpmesh/commands.h>
#include <warpmesh/convolution.h>
#include <warpmesh/counters.h>
#include <warpmesh/gemmini_library.h>

/* The parts of Gemmini's library that this unit has no commands for. A call that is compiled is an error. */
#ifndef HAS_NORMALIZATIONS
void wm_normalization(int, ...)
    __attribute__((error("this configuration has no normalisation; add it with `--set normalization=true`")));
#define tiled_norm_auto(...) wm_normalization(0, __VA_ARGS__)
#endif
#if !WM_HAS_CONVOLUTION
void wm_convolution(int, ...)
    __attribute__((error("this configuration has no convolution loop; add it with `--set convolution=true`")));
#define tiled_conv(...) wm_convolution(0, __VA_ARGS__)
#define tiled_conv_auto(...) wm_convolution(0, __VA_ARGS__)
#define tiled_conv_stride_auto(...) wm_convolution(0, __VA_ARGS__)
#define tiled_conv_dw_auto(...) wm_convolution(0, __VA_ARGS__)
#define gemmini_loop_conv_ws(...) wm_convolution(0, __VA_ARGS__)
#endif

#endif
