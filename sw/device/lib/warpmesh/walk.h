/* How an operator's warps go through its tensors. Each `main` makes this plan, and runs.h follows it.
 *
 * Axes that are contiguous in every tensor are merged. One axis is then walked, and the others number the rows. A warp
 * works a tile at a time, in which each lane has a strip of WM_STRIP elements of a row. Either the lanes are a team
 * that interleaves its strips along one row, or each lane has a row of its own. Every warp gets an equal range of
 * tiles, so only a change of row takes any division.
 *
 * The loops here have constant limits, and the arrays no other indices than theirs. The compiler can then keep a plan
 * in registers, and with constant arguments work it all out. */
#ifndef WARPMESH_WALK_H
#define WARPMESH_WALK_H

#include <include/gemmini_params.h>
#include <stddef.h>
#include <warpmesh/clusters.h>
#include <warpmesh/tensor.h>

#include "inline.h"

#define WM_STRIP 8
#define WM_WORKING_CORES (WM_CLUSTERS * (WM_CORES - WM_SPARE_CORE))
#define WM_ALL_WARPS (WM_WORKING_CORES * WM_WARPS)
#define WM_MOST_OPERANDS 5
#define WM_ANY_AXIS WM_MAX_RANK

#define WM_EACH_AXIS_BACKWARDS(axis) \
  _Pragma("GCC unroll 8") for (uint32_t axis = WM_MAX_RANK - 1; axis < WM_MAX_RANK; axis--)

/* WM_INLINE, for a function so large that its copies would overflow the stack in a build without optimisation. */
#ifdef __OPTIMIZE__
#define WM_LARGE_INLINE WM_INLINE
#else
#define WM_LARGE_INLINE static inline
#endif

#ifndef ELEM_T_IS_FLOAT
#define WM_ELEMENT_TYPE WM_INT8
#elif ELEM_T_SIG_BITS == 24
#define WM_ELEMENT_TYPE WM_FP32
#elif ELEM_T_SIG_BITS == 11
#define WM_ELEMENT_TYPE WM_FP16
#else
#define WM_ELEMENT_TYPE WM_BF16
#endif

/* Bits of a walk's `forms`. An operand is packed if a tile's elements are side by side, which for the two commonest
 * types saves computing their addresses. */
#define WM_NOT_PACKED_ELEMENTS(operand) (1 << 2 * (operand))
#define WM_NOT_PACKED_FLOATS(operand) ((sizeof(elem_t) == sizeof(float) ? 1 : 2) << 2 * (operand))

/* The first of those bits for so many operands. */
#define WM_NOT_ALL_PACKED(count) (0x155 & (WM_NOT_PACKED_ELEMENTS(count) - 1))

typedef struct {
  char *base;     /* a constant is read from `scale` */
  wm_type_t type; /* never WM_ELEMENT */
  float scale;
  int32_t zero_point;
  int32_t step, outer_stride;   /* from one element of a strip to the next, and along the last of the axes */
  int32_t strides[WM_MAX_RANK]; /* all in bytes */
} wm_operand_t;

typedef struct {
  uint32_t rank, sizes[WM_MAX_RANK]; /* the walked axis, and then the others from the innermost; then 1 */
  uint32_t rows;
  int32_t forms;
  uint32_t team;       /* lanes on a row: 1 or WM_LANES */
  uint32_t row_tiles;  /* tiles from one row to the next */
  uint32_t tiles;      /* in all */
  uint32_t warp_tiles; /* for each warp */
  uint32_t parts;      /* warps that fold a row together */
  wm_operand_t operands[WM_MOST_OPERANDS];
} wm_walk_t;

/* What each thread does with a job that holds a walk. */
typedef void wm_thread_t(const void *job);

WM_INLINE wm_type_t wm_type_of(const wm_tensor_t *tensor) {
  return !tensor->data ? WM_FP32 : tensor->type == WM_ELEMENT ? WM_ELEMENT_TYPE : tensor->type;
}

WM_INLINE int32_t wm_bytes_of(wm_type_t type) {
  return type == WM_FP32 || type == WM_INT32 ? 4 : type == WM_FP16 || type == WM_BF16 ? 2 : 1;
}

WM_INLINE uint32_t wm_rank_of(const uint32_t *shape) {
  uint32_t rank = 0;
  WM_EACH(axis, WM_MAX_RANK) rank += shape[axis] != 0;
  return rank;
}

/* Returns whether the tensor is valid. */
WM_INLINE bool wm_set_operand(wm_operand_t *operand, const wm_tensor_t *tensor) {
  operand->type = wm_type_of(tensor);
  operand->base = (char *)tensor->data;
  operand->scale = !tensor->data ? tensor->value : tensor->scale == 0 ? 1 : tensor->scale;
  operand->zero_point = tensor->zero_point;
  const bool is_aligned = ((uintptr_t)tensor->data & (uintptr_t)(wm_bytes_of(operand->type) - 1)) == 0;
  const int32_t least = operand->type == WM_INT8 ? INT8_MIN : 0;
  const bool has_zero = wm_bytes_of(operand->type) > 1 || (uint32_t)tensor->zero_point - (uint32_t)least <= UINT8_MAX;
  return (uint32_t)tensor->type <= WM_INT32 && is_aligned && has_zero && tensor->scale >= 0;
}

/* A tensor's stride along each axis, in elements. */
WM_INLINE void wm_strides_of(const wm_tensor_t *tensor, const uint32_t *shape, int32_t *strides) {
  uint32_t dense = 1;
  WM_EACH_AXIS_BACKWARDS(axis) {
    strides[axis] = 0;
    if (!shape[axis] || !tensor->data || tensor->broadcast & WM_AXIS(axis)) continue;
    strides[axis] = tensor->strides ? tensor->strides[axis] : (int32_t)dense;
    dense *= shape[axis];
  }
}

WM_INLINE uint32_t wm_pick(const uint32_t *by_axis, uint32_t axis) {
  uint32_t picked = by_axis[0];
  WM_EACH(each, WM_MAX_RANK) if ((uint32_t)each == axis) picked = by_axis[each];
  return picked;
}

/* Moves an entry to the front. */
WM_INLINE void wm_rotate(uint32_t *by_axis, uint32_t axis) {
  const uint32_t moved = wm_pick(by_axis, axis);
  WM_EACH_AXIS_BACKWARDS(each) if (each > 0 && each <= axis) by_axis[each] = by_axis[each - 1];
  by_axis[0] = moved;
}

/* Makes one of the merged axes the walked one. */
WM_INLINE void wm_bring_forward(wm_walk_t *walk, int count, uint32_t chosen) {
  if (!chosen) return;
  wm_rotate(walk->sizes, chosen);
  WM_EACH(i, count) wm_rotate((uint32_t *)walk->operands[i].strides, chosen);
}

/* Leaves the walked axis to the operator, and walks the next. */
WM_INLINE void wm_drop_walked_axis(wm_walk_t *walk, int count) {
  WM_EACH(axis, WM_MAX_RANK - 1) {
    walk->sizes[axis] = walk->sizes[axis + 1];
    WM_EACH(i, count) walk->operands[i].strides[axis] = walk->operands[i].strides[axis + 1];
  }
  walk->sizes[WM_MAX_RANK - 1] = 1;
  walk->rank--;
}

/* Whether no size follows a 0, and there are not too many elements. */
WM_INLINE bool wm_is_shape(const uint32_t *shape) {
  uint32_t elements = 1;
  WM_EACH(axis, WM_MAX_RANK) {
    if (!shape[axis]) continue;
    if ((axis > 0 && !shape[axis - 1]) || __builtin_mul_overflow(elements, shape[axis], &elements)) return false;
  }
  return elements <= WM_MAX_ELEMENTS;
}

/* Sets the operands and the merged axes, and returns whether the tensors are valid. The last is the output. The axis
 * `kept` is merged with none and becomes the walked one; without one, the innermost does. */
WM_LARGE_INLINE bool wm_describe(wm_walk_t *walk, const uint32_t *shape, const wm_tensor_t *const *tensors, int count,
                                 uint32_t kept) {
  if (!wm_is_shape(shape) || !tensors[count - 1]->data) return false;
  uint32_t strides[WM_MOST_OPERANDS][WM_MAX_RANK], rank = 0, after_kept = 0;
  bool is_valid = true, may_merge = false;
  WM_EACH(i, count) {
    is_valid &= wm_set_operand(&walk->operands[i], tensors[i]);
    wm_strides_of(tensors[i], shape, (int32_t *)strides[i]);
    WM_EACH(axis, WM_MAX_RANK) walk->operands[i].strides[axis] = 0;
  }
  WM_EACH(axis, WM_MAX_RANK) walk->sizes[axis] = 1;
  WM_EACH(axis, WM_MAX_RANK) {
    const uint32_t size = shape[axis];
    const bool is_kept = (uint32_t)axis == kept;
    if (size <= 1 && !is_kept) continue;
    is_valid &= strides[count - 1][axis] != 0 || is_kept;
    bool merges = may_merge && !is_kept;
    WM_EACH(i, count) {
      strides[i][axis] *= (uint32_t)wm_bytes_of(walk->operands[i].type);
      merges &= (uint32_t)walk->operands[i].strides[0] == strides[i][axis] * size;
    }
    if (!merges) {
      wm_bring_forward(walk, count, rank++); /* which is not yet in use */
      after_kept += (uint32_t)axis > kept;
    }
    walk->sizes[0] *= size;
    WM_EACH(i, count) walk->operands[i].strides[0] = (int32_t)strides[i][axis];
    may_merge = !is_kept;
  }
  walk->rank = wm_max(rank, 1);
  wm_bring_forward(walk, count, after_kept);
  return is_valid;
}

/* Whether the output, which is the last operand, has a place for each element along the walked axis. */
WM_INLINE bool wm_fills_rows(const wm_walk_t *walk, int count) {
  return walk->operands[count - 1].strides[0] != 0 || walk->sizes[0] == 1;
}

WM_INLINE bool wm_is_contiguous(const wm_operand_t *operand, uint32_t axis) {
  return operand->strides[axis] == wm_bytes_of(operand->type);
}

/* The rows that there would be if this axis were walked. */
WM_INLINE uint32_t wm_rows_along(const wm_walk_t *walk, uint32_t walked) {
  uint32_t rows = 1;
  WM_EACH(axis, WM_MAX_RANK) if ((uint32_t)axis != walked) rows *= walk->sizes[axis];
  return rows;
}

/* The tiles that there would then be, with teams or without. */
WM_INLINE uint32_t wm_tiles_along(const wm_walk_t *walk, uint32_t walked, bool has_teams) {
  const uint32_t rows = wm_rows_along(walk, walked), length = wm_pick(walk->sizes, walked);
  return has_teams ? rows * wm_divide_up(length, WM_STRIP * WM_LANES)
                   : wm_divide_up(rows, WM_LANES) * wm_divide_up(length, WM_STRIP);
}

/* Cuts the rows into tiles, and returns how many warps would take a row, or a row in each lane, to cover them all. */
WM_INLINE uint32_t wm_cut_rows(wm_walk_t *walk, int count, bool has_teams) {
  walk->rows = wm_rows_along(walk, 0);
  walk->team = has_teams ? WM_LANES : 1;
  walk->row_tiles = wm_divide_up(has_teams ? wm_divide_up(walk->sizes[0], WM_LANES) : walk->sizes[0], WM_STRIP);
  walk->forms = 0;
  WM_EACH(i, count) {
    wm_operand_t *const operand = &walk->operands[i];
    const bool is_packed = (has_teams || WM_LANES == 1) && wm_is_contiguous(operand, 0);
    if (!is_packed || operand->type != WM_ELEMENT_TYPE) walk->forms |= WM_NOT_PACKED_ELEMENTS(i);
    if (!is_packed || operand->type != WM_FP32) walk->forms |= WM_NOT_PACKED_FLOATS(i);
    operand->step = operand->strides[0] * (int32_t)walk->team;
    operand->outer_stride = (int32_t)wm_pick((const uint32_t *)operand->strides, walk->rank - 1);
  }
  return has_teams ? walk->rows : wm_divide_up(walk->rows, WM_LANES);
}

/* Shares out the tiles of an operator that need not keep a row together. */
WM_INLINE void wm_share_tiles(wm_walk_t *walk, int count, bool has_teams) {
  const uint32_t groups = wm_cut_rows(walk, count, has_teams);
  walk->parts = 1;
  walk->tiles = groups * walk->row_tiles;
  walk->warp_tiles = wm_divide_up(walk->tiles, WM_ALL_WARPS);
}

/* Plans an operator that may walk any axis. Teams on the innermost are quickest, unless it is short. In a transpose the
 * lanes lie along the output's innermost axis and walk the first input's, so both use whole lines of the cache. */
WM_LARGE_INLINE void wm_plan_elements(wm_walk_t *walk, int count) {
  const wm_operand_t *const input = &walk->operands[0];
  const bool is_strided = input->strides[0] != 0 && !wm_is_contiguous(input, 0);
  uint32_t other = 0;
  bool transposes = false;
  WM_EACH(axis, WM_MAX_RANK) {
    if (axis == 0 || (uint32_t)axis >= walk->rank || transposes) continue;
    transposes = is_strided && wm_is_contiguous(input, (uint32_t)axis) && walk->sizes[axis] >= WM_STRIP;
    if (transposes || !other || walk->sizes[axis] > wm_pick(walk->sizes, other)) other = (uint32_t)axis;
  }
  const bool has_few_rows = wm_rows_along(walk, other) < WM_LANES;
  const uint32_t inner_tiles = wm_tiles_along(walk, 0, true), other_tiles = wm_tiles_along(walk, other, has_few_rows);
  const bool walks_inner = inner_tiles <= (transposes ? other_tiles / 2 : other_tiles + other_tiles / 4);
  if (!walks_inner) wm_bring_forward(walk, count, other);
  wm_share_tiles(walk, count, walks_inner || has_few_rows);
}

/* Whether teams suit the walked axis, which is fixed. Without them a short row needs no exchange between lanes, but the
 * rows in progress must stay in the cache. */
WM_INLINE bool wm_teams_suit(const wm_walk_t *walk) {
  const uint32_t rows = wm_rows_along(walk, 0), length = walk->sizes[0];
  if (length <= WM_STRIP) return false;
  if (!wm_is_contiguous(&walk->operands[0], 0)) return 2 * rows <= WM_LANES;
  return length >= WM_STRIP * WM_LANES || 4 * rows <= WM_ALL_THREADS;
}

/* Rows of fewer tiles are not worth the barriers that splitting them takes. */
#define WM_LEAST_SPLIT_TILES 4

/* Plans an operator that folds each row. A warp takes whole rows. If that would leave half the warps idle, each takes a
 * part of one instead; every warp then has one run, even if that is empty, so that all meet at the barriers. */
WM_LARGE_INLINE void wm_plan_rows(wm_walk_t *walk, int count) {
  const uint32_t groups = wm_cut_rows(walk, count, wm_teams_suit(walk));
  const bool splits = !WM_SPARE_CORE && 2 * groups <= WM_ALL_WARPS && walk->row_tiles >= WM_LEAST_SPLIT_TILES;
  walk->parts = splits ? wm_min(WM_ALL_WARPS / groups, walk->row_tiles) : 1;
  if (splits) {
    walk->warp_tiles = wm_divide_up(walk->row_tiles, walk->parts);
    walk->row_tiles = walk->warp_tiles * walk->parts;
    walk->tiles = walk->warp_tiles * WM_ALL_WARPS;
  } else {
    walk->warp_tiles = wm_divide_up(groups, WM_ALL_WARPS) * walk->row_tiles;
    walk->tiles = groups * walk->row_tiles;
  }
}

/* Whether teams walk full tiles only, and these bits of `forms` are clear. Such a walk is plain: a copy of an
 * operator's loops that is compiled for it has no branch on types or strides, and needs few registers. */
WM_INLINE bool wm_is_plain(const wm_walk_t *walk, int32_t clear) {
  return !(walk->forms & clear) && walk->sizes[0] % (WM_STRIP * WM_LANES) == 0;
}

/* Copies a finished plan into a job. The compiler folds constants far better in a plan whose address goes nowhere. */
WM_INLINE void wm_publish(wm_walk_t *to, const wm_walk_t *plan, int count) {
  to->rank = plan->rank, to->rows = plan->rows, to->forms = plan->forms, to->team = plan->team, to->parts = plan->parts;
  to->row_tiles = plan->row_tiles, to->tiles = plan->tiles, to->warp_tiles = plan->warp_tiles;
  WM_EACH(i, count) {
    const wm_operand_t *const from = &plan->operands[i];
    wm_operand_t *const operand = &to->operands[i];
    operand->base = from->base ? from->base : (char *)&operand->scale;
    operand->type = from->type, operand->scale = from->scale, operand->zero_point = from->zero_point;
    operand->step = from->step, operand->outer_stride = from->outer_stride;
  }
  WM_EACH(axis, WM_MAX_RANK) {
    if (axis > 0 && (uint32_t)axis + 1 >= plan->rank) continue; /* the last has `outer_stride` */
    to->sizes[axis] = plan->sizes[axis];
    WM_EACH(i, count) to->operands[i].strides[axis] = plan->operands[i].strides[axis];
  }
}

/* Runs a function on every thread of the machine, waits for them all, and returns true. */
WM_INLINE bool wm_run_everywhere(wm_thread_t *thread, const void *job) {
  wm_spawn_all(thread, job);
  if (!WM_SPARE_CORE) wm_meet();
  return true;
}

#endif
