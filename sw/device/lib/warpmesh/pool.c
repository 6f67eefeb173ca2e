/* wm_pool. The walk is along the channels, and each of its rows is a segment: a few neighbouring pixels of the output,
 * which share the cost of finding their place. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_POOL_C)
#define WARPMESH_POOL_C

#include <warpmesh/pool.h>
#include <warpmesh/reduce.h>

#include "folds.h"

#define WM_POOL_LIMIT (1u << 15)
#define WM_POOL_LONGEST_SEGMENT 8

/* A side with its defaults filled in. */
typedef struct {
  int32_t size, pooled, kernel, stride, dilation, before, after;
  int32_t bytes; /* from one pixel of x to the next */
} wm_pool_axis_t;

typedef struct {
  wm_pool_op_t op;
  wm_pool_axis_t down, across;
  uint32_t segments, segment_pixels; /* in a line of the output, and in each but the last */
  int32_t out_bytes;                 /* from one pixel of the output to the next */
  wm_walk_t walk;
} wm_pool_job_t;

/* The part of a window that is in the image. */
typedef struct {
  int32_t offset, step; /* in bytes */
  int32_t taps, padded_taps;
} wm_pool_taps_t;

/* Windows reach past an edge so seldom, and so little, that counting is quicker than dividing. */
WM_INLINE wm_pool_taps_t wm_pool_taps(const wm_pool_axis_t *axis, uint32_t place) {
  const int32_t dilation = axis->dilation;
  int32_t first = (int32_t)place * axis->stride - axis->before, last = first + (axis->kernel - 1) * dilation;
  int32_t taps = axis->kernel, padded_taps = taps;
  for (; first < 0; first += dilation) taps--;
  for (; last >= axis->size; last -= dilation, taps--) padded_taps -= last >= axis->size + axis->after;
  const wm_pool_taps_t inside = {first * axis->bytes, dilation * axis->bytes, taps, padded_taps};
  return inside;
}

/* Folds a strip of each pixel of a window, with integers taken as they are. */
WM_INLINE void wm_pool_strip(wm_fold_t fold, wm_cursor_t in, wm_strip_t strip, wm_pool_taps_t down,
                             wm_pool_taps_t across, float *total) {
  WM_FOR_ELEMENTS(i) total[i] = wm_neutral(fold);
  char *row = in.at;
  for (int32_t y = down.taps; y > 0; y--, row += down.step) {
    in.at = row;
    for (int32_t x = across.taps; x > 0; x--, in.at += across.step) wm_fold_each(fold, total, in, strip);
  }
}

WM_INLINE void wm_pool_window(wm_pool_op_t op, wm_cursor_t in, wm_strip_t strip, wm_pool_taps_t down,
                              wm_pool_taps_t across, float *total) {
  in.at += down.offset + across.offset;
  if (op == WM_POOL_MAX) {
    wm_pool_strip(WM_FOLD_MAX, in, strip, down, across, total);
    wm_dequantize_totals(wm_operand_of(strip, &in), 1, total);
  } else {
    wm_pool_strip(WM_FOLD_SUM, in, strip, down, across, total);
    const float taps = (float)(down.taps * across.taps);
    const float divisor = op == WM_POOL_AVERAGE ? taps : (float)(down.padded_taps * across.padded_taps);
    wm_dequantize_totals(wm_operand_of(strip, &in), taps, total);
    WM_FOR_ELEMENTS(i) total[i] /= divisor;
  }
}

#ifdef WM_SCALAR
/* The largest of some bytes needs no floats, if the output has their quantisation. Returns whether it has. */
WM_INLINE bool wm_pool_bytes(const wm_pool_job_t *job, const char *in, char *out, wm_strip_t strip, wm_pool_taps_t down,
                             wm_pool_taps_t across) {
  const wm_operand_t *const x = &job->walk.operands[0], *const y = &job->walk.operands[1];
  const bool are_alike = x->zero_point == y->zero_point && wm_bits_of(x->scale) == wm_bits_of(y->scale);
  if (job->op != WM_POOL_MAX || x->type != WM_INT8 || y->type != WM_INT8 || !are_alike) return false;
  in += down.offset + across.offset;
  for (uint32_t left = wm_min((uint32_t)wm_elements_left(strip), WM_STRIP); left; left--) {
    int32_t most = INT8_MIN;
    for (int32_t row = 0; row < down.taps; row++) {
      const int8_t *tap = (const int8_t *)in + row * down.step;
      for (int32_t taps = across.taps; taps > 0; taps--, tap += across.step) most = wm_greater_word(most, *tap);
    }
    *(int8_t *)out = (int8_t)most;
    in += x->step, out += y->step;
  }
  return true;
}
#endif

WM_INLINE void wm_pool_rows(const void *given, int32_t plain) {
  const wm_pool_job_t *const job = (const wm_pool_job_t *)given;
  WM_FOR_RUNS(run, &job->walk, plain) {
    wm_cursor_t at[2];
    wm_locate(&run, at, 2);
    const uint32_t height = (uint32_t)job->down.pooled, line = wm_opaque(run.row / job->segments);
    const uint32_t image = line < height ? 0 : wm_opaque(line / height);
    const uint32_t first = (run.row - line * job->segments) * job->segment_pixels;
    const uint32_t end = wm_min(first + job->segment_pixels, (uint32_t)job->across.pooled);
    const wm_pool_taps_t down = wm_pool_taps(&job->down, line - image * height);
    at[0].at += (int32_t)image * job->down.size * job->down.bytes;
    WM_FOR_STRIPS(strip, run) {
      char *to = at[1].at;
      for (uint32_t column = first; column < end; column++, to += job->out_bytes) {
#ifdef WM_SCALAR
        if (wm_pool_bytes(job, at[0].at, to, strip, down, wm_pool_taps(&job->across, column))) continue;
#endif
        float total[WM_STRIP];
        wm_cursor_t out = {to, at[1].operand};
        wm_pool_window(job->op, at[0], strip, down, wm_pool_taps(&job->across, column), total);
        wm_write(&out, strip, total);
      }
      WM_EACH(i, 2) at[i].at += WM_STRIP * job->walk.operands[i].step;
    }
  }
}

WM_NOINLINE void wm_pool_thread(const void *job) { wm_pool_rows(job, 0); }

WM_NOINLINE void wm_plain_pool_thread(const void *job) { wm_pool_rows(job, WM_NOT_ALL_PACKED(2)); }

WM_INLINE wm_pool_axis_t wm_pool_axis(uint32_t size, const wm_pool_side_t *side, bool rounds_up, uint32_t bytes) {
  const uint32_t kernel = side->kernel ? side->kernel : size, before = side->before, after = side->after;
  const uint32_t stride = wm_max(side->stride, 1), dilation = wm_max(side->dilation, 1);
  const uint32_t span = (kernel - 1) * dilation + 1, padded = before + size + after;
  uint32_t pooled = 0;
  if (size && (size | kernel | stride | dilation | before | after) < WM_POOL_LIMIT && wm_max(before, after) < span &&
      span <= padded) {
    pooled = (padded - span) / stride + 1;
    pooled += rounds_up && (padded - span) % stride && pooled * stride < before + size;
  }
  const wm_pool_axis_t axis = {(int32_t)size,     (int32_t)pooled, (int32_t)kernel, (int32_t)stride,
                               (int32_t)dilation, (int32_t)before, (int32_t)after,  (int32_t)bytes};
  return axis;
}

WM_API uint32_t wm_pooled_size(uint32_t size, const wm_pool_side_t *side, bool rounds_up) {
  return (uint32_t)wm_pool_axis(size, side, rounds_up, 0).pooled;
}

WM_INLINE bool wm_pools_whole(const wm_pool_axis_t *axis) {
  return axis->kernel == axis->size && !axis->before && !axis->after;
}

WM_INLINE bool wm_pool_globally(const wm_pool_t *pool, uint32_t batch) {
  const wm_reduce_op_t op = pool->op == WM_POOL_MAX ? WM_REDUCE_MAX : WM_REDUCE_MEAN;
  const wm_reduce_t reduce = {{batch, pool->height * pool->width, 1, pool->channels}, 1, op, pool->x, pool->out, false};
  return wm_reduce(&reduce);
}

WM_OPERATOR wm_pool(const wm_pool_t *pool) {
  const uint32_t batch = wm_max(pool->batch, 1), channels = pool->channels;
  const uint32_t pixel_bytes = channels * (uint32_t)wm_bytes_of(wm_type_of(&pool->x));
  wm_walk_t plan;
  wm_pool_job_t job;
  job.op = pool->op;
  job.down = wm_pool_axis(pool->height, &pool->down, pool->rounds_up, pool->width * pixel_bytes);
  job.across = wm_pool_axis(pool->width, &pool->across, pool->rounds_up, pixel_bytes);
  if ((uint32_t)pool->op > WM_POOL_PADDED_AVERAGE || !job.down.pooled || !job.across.pooled || !channels) return false;
  if (!pool->x.data || pool->x.strides || pool->x.broadcast) return false;
  if (wm_pools_whole(&job.down) && wm_pools_whole(&job.across)) return wm_pool_globally(pool, batch);

  const uint32_t height = (uint32_t)job.down.pooled, width = (uint32_t)job.across.pooled;
  uint32_t shape[WM_MAX_RANK] = {batch, height, width, channels};
  int32_t strides[WM_MAX_RANK];
  wm_strides_of(&pool->out, shape, strides);
  if (!strides[2] && width > 1) return false;

  /* Segments are as long as leaves each warp about four tiles. */
  const uint32_t tiles = batch * height * width * channels / (WM_STRIP * WM_LANES);
  job.segments = wm_divide_up(width, wm_min(wm_max(tiles / (4 * WM_ALL_WARPS), 1), WM_POOL_LONGEST_SEGMENT));
  job.segment_pixels = wm_divide_up(width, job.segments);
  job.out_bytes = strides[2] * wm_bytes_of(wm_type_of(&pool->out));
  shape[2] = job.segments;
  strides[2] *= (int32_t)job.segment_pixels;

  wm_tensor_t x = pool->x, out = pool->out;
  x.broadcast = WM_AXIS(3) - 1;
  out.strides = strides;
  const wm_tensor_t *const tensors[] = {&x, &out};
  if (!wm_describe(&plan, shape, tensors, 2, 3) || !wm_fills_rows(&plan, 2)) return false;
  const uint32_t without_teams = wm_tiles_along(&plan, 0, false);
  wm_share_tiles(&plan, 2, wm_tiles_along(&plan, 0, true) <= without_teams + without_teams / 4);
  const bool is_plain = wm_is_plain(&plan, WM_NOT_ALL_PACKED(2));
  wm_publish(&job.walk, &plan, 2);
  return wm_run_everywhere(is_plain ? wm_plain_pool_thread : wm_pool_thread, &job);
}

#endif
