/* This unit's sizes in blocks of DIM x DIM elements. */
#ifndef WARPMESH_BLOCKS_H
#define WARPMESH_BLOCKS_H

#include <include/gemmini_params.h>
#include <stdbool.h>

#include "inline.h"

/* Both are powers of two. */
#define WM_HALF_SCRATCHPAD (BANK_NUM * BANK_ROWS / DIM / 2)
#define WM_HALF_ACCUMULATOR (ACC_ROWS / DIM / 2)

WM_INLINE uint32_t wm_blocks(uint32_t elements) { return wm_divide_up(elements, DIM); }

/* Rows or columns missing from the last block. */
WM_INLINE uint32_t wm_padding(uint32_t elements) { return -elements % DIM; }

/* How many of the elements that are left along a side go into its next part; `most` is a multiple of DIM. */
WM_INLINE uint32_t wm_next_part(uint32_t left, uint32_t most) { return wm_next_share(left, most, DIM); }

#endif
