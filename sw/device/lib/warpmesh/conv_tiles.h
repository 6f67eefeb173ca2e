/* The tiles of a convolution's result, and the order in which a cluster takes them.
 *
 * A tile's sums fit in half the accumulator. Its *place* is some whole lines of an image, or a piece of one line, so
 * its pixels follow one another in the result. Its *part* is some outputs of one group. */
#ifndef WARPMESH_CONV_TILES_H
#define WARPMESH_CONV_TILES_H

#include "conv_shape.h"

/* The largest tile: `lines` x `columns` pixels of `width` outputs. */
typedef struct {
  uint32_t lines, columns, width;
} wm_conv_tiling_t;

/* Equal parts of a side, each at most `most` long. */
WM_INLINE uint32_t wm_equal_parts(uint32_t side, uint32_t most) {
  return side <= most ? side : wm_divide_up(side, wm_divide_up(side, most));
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
  uint32_t channel, output; /* its group's first channel, and its own first output */
  uint32_t group_end;       /* the output after its group's last */
  uint32_t left;            /* the cluster's tiles from this one on, at most */
} wm_conv_part_t;

WM_INLINE wm_conv_place_t wm_conv_place(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, uint32_t image,
                                        uint32_t y, uint32_t x) {
  const wm_conv_place_t place = {image, y, x, wm_min(tiling->lines, shape->down.outputs - y),
                                 wm_min(tiling->columns, shape->across.outputs - x)};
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
  part->output = group * shape->group_outputs + within * tiling->width;
  part->group_end = wm_min((group + 1) * shape->group_outputs, shape->outputs);
  return true;
}

WM_INLINE uint32_t wm_conv_part_outputs(const wm_conv_tiling_t *tiling, const wm_conv_part_t *part) {
  return wm_min(tiling->width, part->group_end - part->output);
}

/* The channel after the last of a part's group. */
WM_INLINE uint32_t wm_conv_part_end(const wm_conv_shape_t *shape, const wm_conv_part_t *part) {
  return wm_min(part->channel + shape->group_channels, shape->channels);
}

/* Returns false after the last part that the cluster has at this place. */
WM_INLINE bool wm_conv_next_part(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, wm_conv_part_t *part) {
  part->output += tiling->width;
  if (part->output >= part->group_end) {
    part->output = part->group_end;
    part->channel += shape->group_channels;
    part->group_end = wm_min(part->group_end + shape->group_outputs, shape->outputs);
  }
  return --part->left && part->output < shape->outputs;
}

/* Goes on to the first part of the next place, if the cluster has one. Places go downwards first, so that most have
 * their padding where the one before had it. */
WM_INLINE bool wm_conv_next_place(const wm_conv_shape_t *shape, const wm_conv_tiling_t *tiling, wm_conv_place_t *place,
                                  wm_conv_part_t *part) {
  uint32_t image = place->image, y = place->y + place->lines, x = place->x;
  if (y == shape->down.outputs) {
    y = 0;
    if (++image == shape->images) image = 0, x += place->columns;
  }
  *place = wm_conv_place(shape, tiling, image, y, x);
  part->channel = part->output = 0;
  part->group_end = shape->group_outputs;
  return part->left && place->columns;
}

/* Elements of the result before a place. */
WM_INLINE uint32_t wm_conv_place_start(const wm_conv_shape_t *shape, const wm_conv_place_t *place) {
  return ((place->image * shape->down.outputs + place->y) * shape->across.outputs + place->x) * shape->output_stride;
}

#endif
