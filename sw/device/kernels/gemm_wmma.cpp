/* The kernel behind `warpmesh gemm --kernel wmma`: each eight lanes take one tile of C at a time, as a fragment. */
#include <vx_tensor.h>

#include "gemm_cores.h"

using namespace tensor;

constexpr uint32_t SIDE = WM_MMA_SIDE;

/* The tile at (row, column) of a matrix, with `beyond` wherever it has no element. */
template <bool is_whole, frag_layout_t layout>
WM_INLINE fragment<acc_t, layout> tile_of(const elem_t *matrix, uint32_t rows, uint32_t columns, uint32_t row,
                                          uint32_t column, acc_t beyond) {
  const uint32_t down = layout == row_major ? columns : 1, across = layout == row_major ? 1 : rows;
  const elem_t *const corner = matrix + row * down + column * across;
  fragment<acc_t, layout> tile{};
  if (is_whole && sizeof(elem_t) == sizeof(acc_t)) {
    load_matrix_sync(tile, corner, layout == row_major ? columns : rows);
    return tile;
  }
  const uint32_t i = fragment_row();
  UNROLLED(j, SIDE) {
    const bool is_inside = is_whole || (row + i < rows && column + j < columns);
    tile.data[j] = is_inside ? wm_widen(corner[i * down + j * across]) : beyond;
  }
  return tile;
}

template <bool is_whole, frag_layout_t of_a, frag_layout_t of_b>
WM_INLINE void add_step(fragment<acc_t, row_major> &sums, const wm_gemm_t &gemm, uint32_t row, uint32_t column,
                        uint32_t k) {
  /* Beyond K the products are -0, which changes no sum. */
  const auto a = tile_of<is_whole, of_a>(gemm.a, gemm.m, gemm.k, row, k, -acc_t{});
  const auto b = tile_of<is_whole, of_b>(gemm.b, gemm.k, gemm.n, k, column, acc_t{});
  mma_sync(sums, a, b, sums);
}

template <frag_layout_t of_a, frag_layout_t of_b>
static void multiply(int thread, void *request) {
  const wm_gemm_t gemm = *(const wm_gemm_t *)request;
  const uint32_t across = wm_divide_up(gemm.n, SIDE), tiles = wm_divide_up(gemm.m, SIDE) * across;
  for (uint32_t tile = (uint32_t)thread / SIDE; tile < tiles; tile += WM_ALL_THREADS / SIDE) {
    const uint32_t row = tile / across * SIDE, column = tile % across * SIDE;
    fragment<acc_t, row_major> sums{};
    if (gemm.bias) UNROLLED(j, SIDE) sums.data[j] = first_sum(gemm, row + fragment_row(), column + j);
    const uint32_t whole = row + SIDE <= gemm.m && column + SIDE <= gemm.n ? gemm.k / SIDE * SIDE : 0;
    for (uint32_t k = 0; k < whole; k += SIDE) add_step<true, of_a, of_b>(sums, gemm, row, column, k);
    for (uint32_t k = whole; k < gemm.k; k += SIDE) add_step<false, of_a, of_b>(sums, gemm, row, column, k);
    UNROLLED(j, SIDE) finish(gemm, row + fragment_row(), column + j, sums.data[j]);
  }
}

int main() {
  static const vx_spawn_tasks_cb by_transposes[2][2] = {
      {multiply<row_major, row_major>, multiply<row_major, col_major>},
      {multiply<col_major, row_major>, multiply<col_major, col_major>},
  };
  const wm_gemm_t *const gemm = (const wm_gemm_t *)KERNEL_ARG_DEV_MEM_ADDR;
  return on_every_thread(by_transposes[gemm->transpose_a][gemm->transpose_b]);
}
