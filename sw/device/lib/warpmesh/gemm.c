/* Matrix products on the whole machine: the units multiply, and the warps do what they cannot.
 *
 * Each cluster takes a rectangle of C. The warps transpose an operand beforehand if the unit cannot, and apply an
 * activation to each finished tile of C, in main memory, while the unit works on the next. */
#if __riscv_xlen == 32

#include <warpmesh/gemm.h>

#include "gemm_product.h"

/* Runs a statement for this thread's strips of a matrix. A strip is `height` elements, one below the other from
 * (`row`, `column`), whose loads and arithmetic overlap. Neighbouring threads take neighbouring strips. */
#define WM_EACH_STRIP(first_row, end_row, height, columns, thread, threads)                                      \
  for (uint32_t down_ = (threads) / (columns) * (height), right_ = (threads) % (columns),                        \
                row = (first_row) + (thread) / (columns) * (height), column = (thread) % (columns), wraps_;      \
       row + (height) <= (end_row);                                                                              \
       wraps_ = -wm_opaque(column + right_ >= (columns)), column += right_ - ((columns) & wraps_),               \
                row += down_ + ((height) & wraps_))

#define WM_TRANSPOSED_STRIP 8
#define WM_ACTIVATED_STRIP 4

WM_INLINE void wm_transpose_rows(const elem_t *from, elem_t *to, uint32_t first_row, uint32_t rows, uint32_t columns,
                                 int height, uint32_t thread) {
  WM_EACH_STRIP(first_row, rows, height, columns, thread, WM_ALL_THREADS) {
    const elem_t *source = from + row * columns + column;
    elem_t values[WM_TRANSPOSED_STRIP], *const destination = to + column * rows + row;
#pragma GCC unroll 8
    for (int i = 0; i < height; i++, source += columns) values[i] = *source;
#pragma GCC unroll 8
    for (int i = 0; i < height; i++) destination[i] = values[i];
  }
}

/* One thread's part of turning a rows x columns matrix into its transpose. */
WM_NOINLINE void wm_transpose(const elem_t *from, elem_t *to, uint32_t rows, uint32_t columns, uint32_t thread) {
  const int height = WM_TRANSPOSED_STRIP;
  wm_transpose_rows(from, to, 0, rows, columns, height, thread);
  if (rows % height) wm_transpose_rows(from, to, rows - rows % height, rows, columns, 1, thread);
}

/* The activation that is left to the warps: swish for floats, and ReLU for integers. */
WM_INLINE wm_result_t wm_activated(wm_result_t x) {
#ifdef ELEM_T_IS_FLOAT
  return wm_narrow(wm_swish(wm_widen(x)));
#else
  return x & ~(x >> 31);
#endif
}

WM_INLINE void wm_activate_rows(wm_result_t *corner, uint32_t stride, uint32_t first_row, uint32_t rows,
                                uint32_t columns, int height, uint32_t thread, uint32_t threads) {
  WM_EACH_STRIP(first_row, rows, height, columns, thread, threads) {
    wm_result_t values[WM_ACTIVATED_STRIP], *const top = corner + row * stride + column;
#pragma GCC unroll 8
    for (int i = 0; i < height; i++) values[i] = top[i * stride];
#pragma GCC unroll 8
    for (int i = 0; i < height; i++) top[i * stride] = wm_activated(values[i]);
  }
}

/* The part that one of `threads` threads takes in activating a tile of C. */
WM_NOINLINE void wm_activate_tile(wm_result_t *corner, uint32_t stride, uint32_t rows, uint32_t columns,
                                  uint32_t thread, uint32_t threads) {
  const int height = WM_ACTIVATED_STRIP;
  wm_activate_rows(corner, stride, 0, rows, columns, height, thread, threads);
  if (rows % height) wm_activate_rows(corner, stride, rows - rows % height, rows, columns, 1, thread, threads);
}

static inline bool wm_warps_transpose_a(const wm_gemm_t *gemm) {
  return gemm->transpose_a && (!WM_HAS_TRANSPOSES || (gemm->transpose_b && gemm->m <= gemm->n));
}

static inline bool wm_warps_transpose_b(const wm_gemm_t *gemm) {
  return gemm->transpose_b && (!WM_HAS_TRANSPOSES || (gemm->transpose_a && gemm->m > gemm->n));
}

/* The same product, with copies in `scratch` in place of the operands that the warps transpose. */
static inline wm_gemm_t wm_with_copies(const wm_gemm_t *gemm) {
  wm_gemm_t copied = *gemm;
  if (wm_warps_transpose_a(gemm)) {
    copied.a = copied.scratch;
    copied.scratch += gemm->m * gemm->k;
    copied.transpose_a = false;
  }
  if (wm_warps_transpose_b(gemm)) {
    copied.b = copied.scratch;
    copied.transpose_b = false;
  }
  return copied;
}

static inline void wm_transposing_thread(int thread, void *request) {
  const wm_gemm_t *gemm = (const wm_gemm_t *)request;
  const wm_gemm_t copied = wm_with_copies(gemm);
  if (copied.a != gemm->a) wm_transpose(gemm->a, (elem_t *)copied.a, gemm->k, gemm->m, thread);
  if (copied.b != gemm->b) wm_transpose(gemm->b, (elem_t *)copied.b, gemm->n, gemm->k, thread);
}

/* Where one of `parts` equal parts of a side starts. Parts are whole blocks, and some may be empty. */
WM_INLINE uint32_t wm_part_start(uint32_t side, uint32_t part, uint32_t parts) {
  return wm_min(wm_blocks(side) * part / parts * DIM, side);
}

/* This cluster's rectangle of a product. Of the grids of clusters, the one is taken that leaves the busiest the least
 * to multiply and to load. */
WM_INLINE wm_product_t wm_cluster_partition(wm_product_t p) {
  if (WM_CLUSTERS == 1) return p;
  uint32_t across = 1, least = UINT32_MAX;
#pragma GCC unroll 8
  for (uint32_t parts = 1; parts <= WM_CLUSTERS; parts++) {
    if (WM_CLUSTERS % parts) continue;
    const uint32_t height = wm_divide_up(wm_blocks(p.m), WM_CLUSTERS / parts);
    const uint32_t width = wm_divide_up(wm_blocks(p.n), parts), cost = height * width + height + width;
    if (cost < least) least = cost, across = parts;
  }
  const uint32_t down = WM_CLUSTERS / across, i = wm_cluster_id() / across, j = wm_cluster_id() - i * across;
  const uint32_t row = wm_part_start(p.m, i, down), column = wm_part_start(p.n, j, across);
  p.a = wm_a_at(&p, row, 0);
  p.b = wm_b_at(&p, 0, column);
  if (p.d) p.d = wm_d_at(&p, row, column);
  p.c = wm_c_at(&p, row, column);
  p.m = wm_part_start(p.m, i + 1, down) - row;
  p.n = wm_part_start(p.n, j + 1, across) - column;
  return p;
}

/* A cluster's product, whose tiles the warps activate. Only the first core's has any progress. */
typedef struct {
  wm_product_t product;
  wm_tiling_t tiling;
  wm_progress_t progress;
} wm_pipeline_t;

/* Issues a tile, if it has rows, and returns how many loops that took. */
WM_NOINLINE uint32_t wm_issue_next_tile(wm_pipeline_t *pipeline, const wm_tile_t *tile) {
  if (!tile->rows) return 0;
  const wm_product_t product = pipeline->product;
  const wm_tiling_t tiling = pipeline->tiling;
  wm_progress_t progress = pipeline->progress;
  const uint32_t before = progress.slices;
  wm_issue_tile(&product, &tiling, *tile, &progress);
  pipeline->progress = progress;
  return progress.slices - before;
}

/* Thread 0 issues the next tile, waits for this one to reach main memory, and lets the others at it. Its warp takes no
 * share until the last tile, so that the unit is never kept waiting, unless there is no other warp. */
static inline void wm_activating_thread(int task, void *state) {
  wm_pipeline_t *const pipeline = (wm_pipeline_t *)state;
  const wm_tiling_t *const tiling = &pipeline->tiling;
  const uint32_t thread = (uint32_t)task % WM_THREADS, first_worker = WM_THREADS > WM_LANES ? WM_LANES : 0;
  for (wm_tile_t tile = wm_first_tile(tiling), next; tile.rows; tile = next) {
    next = wm_next_tile(tiling, tile);
    const uint32_t idle = next.rows ? first_worker : 0, stride = pipeline->product.c_stride;
    wm_result_t *const corner = (wm_result_t *)pipeline->product.c + tile.row * stride + tile.column;
    if (thread == 0) {
      const wm_tile_t issued = next;
      wm_wait_for_loops(wm_issue_next_tile(pipeline, &issued));
    }
    vx_barrier(WM_GEMM_BARRIER, WM_WARPS);
    if (thread >= idle) wm_activate_tile(corner, stride, tile.rows, tile.columns, thread - idle, WM_THREADS - idle);
  }
}

/* Waking the warps takes a while, so the unit gets its first tile before that. */
static inline void wm_multiply_and_activate(wm_pipeline_t *pipeline) {
  pipeline->tiling = wm_tiling(pipeline->product.m, pipeline->product.n);
  const wm_tile_t first = wm_first_tile(&pipeline->tiling);
  if (wm_is_first_core()) wm_issue_next_tile(pipeline, &first);
  vx_spawn_tasks_contiguous(WM_ALL_THREADS, wm_activating_thread, pipeline);
}

/* This cluster's part of a product that needs no more transposing than the unit can do. */
WM_INLINE void wm_multiply(const wm_gemm_t *gemm) {
  const wm_product_t product = wm_cluster_partition(wm_product_of(gemm));
  if (WM_CLUSTERS > 1 && !(product.m && product.n)) return;
  const bool issues = wm_is_first_core();
  wm_pipeline_t pipeline;
  if (issues) pipeline.progress = wm_begin_product(&product);
  pipeline.product = product;
  if (!wm_unit_activates(gemm->activation)) {
    wm_multiply_and_activate(&pipeline);
  } else if (issues) {
    wm_issue_rest(&pipeline.product, &pipeline.progress);
    wm_wait();
  }
}

WM_API size_t wm_gemm_scratch_elements(const wm_gemm_t *gemm) {
  return (size_t)gemm->k * ((wm_warps_transpose_a(gemm) ? gemm->m : 0) + (wm_warps_transpose_b(gemm) ? gemm->n : 0));
}

WM_API bool wm_gemm(const wm_gemm_t *gemm) {
  if (!wm_gemm_is_valid(gemm)) return false;
  wm_gemm_t copied;
  if (!wm_unit_transposes(gemm)) {
    if (!gemm->scratch) return false;
    vx_spawn_tasks_contiguous(WM_ALL_THREADS, wm_transposing_thread, (void *)gemm);
    copied = wm_with_copies(gemm);
    gemm = &copied;
    wm_meet();
  }
  wm_multiply(gemm);
  wm_meet();
  return true;
}

#endif
