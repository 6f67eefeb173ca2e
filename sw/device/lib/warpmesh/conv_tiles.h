/* The tiles of a convolution's result, and the order in which a cluster takes them.
 *
 * A tile's sums fit in half the accumulator. Its *place* is some whole lines of an image, or a piece of one line, so
 * its pixels follow one another in the result. Its *part* is some outputs of one group. */
#ifndef WARPMESH_CONV_TILES_H
#define WARPMESH_CONV_TILES_H

#include "conv_shape.h"
#include "tile_walk.h"

/* The largest tile: `lines` x `columns` pixels of `width` outputs. */
typedef struct {
  uint32_t lines, columns, width;
} wm_conv_tiling_t;

/* Equal parts of a side, each at most `most` long. */
WM_INLINE uint32_t wm_equal_parts(uint32_t side, uint32_t most) {
  return side <= most ? side : wm_divide_up(side, wm_divide_up(side, most));
}

/* The length of the part of a side that starts at a multiple of `most`. It is constant if the compiler can see that all
 * are equal. */
WM_INLINE uint32_t wm_part_of(uint32_t side, uint32_t start, uint32_t most) {
  if (WM_IS_CONSTANT(side <= most) && side <= most) return side;
  return wm_is_even(side, most) ? most : wm_min(most, side - start);
}

/* Makes the place as large as so many pixels allow. */
WM_INLINE void wm_conv_fit_place(const wm_conv_shape_t *shape, uint32_t pixels, wm_conv_tiling_t *tiling) {
  const uint32_t line = shape->across.outputs;
  tiling->columns = wm_equal_parts(line, pixels);
  tiling->lines = pixels < 2 * line ? 1 : wm_equal_parts(shape->down.outputs, pixels / line);
}

/* Tiles that are at most so many blocks wide, and have at most so many in all. */
WM_INLINE wm_conv_tiling_t wm_conv_tiling(const wm_conv_shape_t *shape, uint32_t across, uint32_t blocks) {
  wm_conv_tiling_t tiling;
  tiling.width = wm_min(across * DIM, wm_round_up(shape->group_outputs, DIM));
  wm_conv_fit_place(shape, blocks / (tiling.width / DIM) * DIM, &tiling);
  return tiling;
}

WM_INLINE uint32_t wm_conv_places(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return shape->images * wm_divide_up(shape->down.outputs, tiling->lines) *
         wm_divide_up(shape->across.outputs, tiling->columns);
}

WM_INLINE uint32_t wm_conv_group_parts(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling) {
  return wm_divide_up(shape->group_outputs, tiling->width);
}

typedef struct {
  uint32_t image, y, x;
  uint32_t lines, columns;
} wm_conv_place_t;

typedef struct {
  uint32_t channel, group_output; /* the first of its group */
  uint32_t output;                /* its own first */
  uint32_t left;                  /* the cluster's tiles from this one on, at most */
} wm_conv_part_t;

WM_INLINE wm_conv_place_t wm_conv_place(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, uint32_t image,
                                        uint32_t y, uint32_t x) {
  const uint32_t height = shape->down.outputs, width = shape->across.outputs;
  const wm_conv_place_t place = {shape->images > 1 ? image : 0, tiling->lines < height ? y : 0,
                                 tiling->columns < width ? x : 0, wm_part_of(height, y, tiling->lines),
                                 wm_part_of(width, x, tiling->columns)};
  return place;
}

/* Each cluster takes an equal run of the tiles. Returns whether this one has any. */
WM_INLINE bool wm_conv_first_tile(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, wm_conv_place_t *place,
                                  wm_conv_part_t *part) {
  uint32_t group = 0, within = 0, image = 0, y = 0, x = 0;
  part->left = UINT32_MAX;
  if (WM_CLUSTERS > 1) {
    const uint32_t each = wm_conv_group_parts(shape, tiling), parts = each * shape->groups;
    const uint32_t tiles = wm_conv_places(shape, tiling) * parts, share = wm_divide_up(tiles, WM_CLUSTERS);
    const uint32_t first = wm_cluster_id() * share, down = wm_divide_up(shape->down.outputs, tiling->lines);
    if (first >= tiles) return false;
    part->left = share;
    within = first % each;
    group = first % parts / each;
    y = first / parts % down * tiling->lines;
    image = first / parts / down % shape->images;
    x = first / parts / down / shape->images * tiling->columns;
  }
  *place = wm_conv_place(shape, tiling, image, y, x);
  part->channel = group * shape->group_channels;
  part->group_output = group * shape->group_outputs;
  part->output = part->group_output + within * tiling->width;
  return true;
}

WM_INLINE uint32_t wm_conv_part_outputs(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling,
                                        const wm_conv_part_t *part) {
  const uint32_t group = wm_part_of(shape->outputs, part->group_output, shape->group_outputs);
  return wm_part_of(group, part->output - part->group_output, tiling->width);
}

/* The channels of a part's group. */
WM_INLINE uint32_t wm_conv_part_channels(const wm_conv_shape_t *shape, const wm_conv_part_t *part) {
  return wm_part_of(shape->channels, part->channel, shape->group_channels);
}

/* Returns false after the last part that the cluster has at this place. */
WM_INLINE bool wm_conv_next_part(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, wm_conv_part_t *part) {
  part->output += tiling->width;
  const bool ends_group =
      tiling->width >= shape->group_outputs || part->output >= part->group_output + shape->group_outputs;
  if (shape->groups > 1 && ends_group) {
    part->output = part->group_output += shape->group_outputs;
    part->channel += shape->group_channels;
  }
  return (WM_CLUSTERS == 1 || --part->left) && part->output < shape->outputs;
}

/* Goes on to the first part of the next place, if the cluster has one. Places go downwards first, so that most have
 * their padding where the one before had it. */
WM_INLINE bool wm_conv_next_place(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, wm_conv_place_t *place,
                                  wm_conv_part_t *part) {
  uint32_t image = place->image, y = place->y + place->lines, x = place->x;
  if (y == shape->down.outputs) {
    y = 0;
    if (++image == shape->images) image = 0, x += place->columns;
    if (x == shape->across.outputs) return false;
  }
  *place = wm_conv_place(shape, tiling, image, y, x);
  part->channel = part->group_output = part->output = 0;
  return part->left;
}

/* Elements of the result before a place. */
WM_INLINE uint32_t wm_conv_place_start(const wm_conv_shape_t *shape, const wm_conv_place_t *place) {
  return ((place->image * shape->down.outputs + place->y) * shape->across.outputs + place->x) * shape->output_stride;
}

#endif
