/* The kernel behind `warpmesh gemm --kernel simt`: each thread keeps 4 x 4 sums in its registers.
 *
 * A warp takes one tile of C at a time. Its lanes share four rows, and take the columns in turn, so that a load from A
 * or from B touches one line. */
#include "gemm_cores.h"

constexpr uint32_t SIDE = 4, WIDTH = SIDE * WM_LANES;

WM_INLINE acc_t fused(acc_t a, acc_t b, acc_t sum) {
#ifdef ELEM_T_IS_FLOAT
  return __builtin_fmaf(a, b, sum);
#else
  return (acc_t)((uint32_t)sum + (uint32_t)(a * b));
#endif
}

/* `is_plain` promises a whole tile and no transposes, which makes most offsets constants. A row or a column beyond the
 * edge repeats the last. */
template <bool is_plain>
WM_INLINE void multiply_tile(const wm_gemm_t &gemm, uint32_t row, uint32_t column) {
  const bool transposes_a = !is_plain && gemm.transpose_a, transposes_b = !is_plain && gemm.transpose_b;
  const elem_t *a[SIDE], *b[SIDE];
  acc_t sums[SIDE][SIDE] = {};
  UNROLLED(i, SIDE) {
    const uint32_t of_a = row + i, of_b = column + i * WM_LANES;
    a[i] = gemm.a + (is_plain ? of_a : wm_min(of_a, gemm.m - 1)) * (transposes_a ? 1 : gemm.k);
    b[i] = gemm.b + (is_plain ? of_b : wm_min(of_b, gemm.n - 1)) * (transposes_b ? gemm.k : 1);
  }
  if (gemm.bias) UNROLLED(i, SIDE) UNROLLED(j, SIDE) sums[i][j] = first_sum(gemm, row + i, column + j * WM_LANES);

  const uint32_t a_step = transposes_a ? gemm.m : 1, b_step = transposes_b ? 1 : gemm.n;
  const auto add_step = [&]() __attribute__((always_inline)) {
    acc_t of_a[SIDE], of_b[SIDE];
    UNROLLED(i, SIDE) of_a[i] = wm_widen(*a[i]), of_b[i] = wm_widen(is_plain ? b[0][i * WM_LANES] : *b[i]);
    UNROLLED(i, SIDE) UNROLLED(j, SIDE) sums[i][j] = fused(of_a[i], of_b[j], sums[i][j]);
    UNROLLED(i, SIDE) a[i] += a_step, b[i] += b_step;
  };
  uint32_t left = gemm.k;
  for (; is_plain && left >= 8; left -= 8) UNROLLED(k, 8) add_step();
  for (; left; left--) add_step();
  UNROLLED(i, SIDE) UNROLLED(j, SIDE) finish(gemm, row + i, column + j * WM_LANES, sums[i][j]);
}

static void multiply(int thread, void *request) {
  const wm_gemm_t gemm = *(const wm_gemm_t *)request;
  const uint32_t across = wm_divide_up(gemm.n, WIDTH), tiles = wm_divide_up(gemm.m, SIDE) * across;
  for (uint32_t tile = (uint32_t)thread / WM_LANES; tile < tiles; tile += WM_ALL_THREADS / WM_LANES) {
    const uint32_t row = tile / across * SIDE, left = tile % across * WIDTH;
    const uint32_t column = left + (uint32_t)thread % WM_LANES;
    if (row + SIDE <= gemm.m && left + WIDTH <= gemm.n && !gemm.transpose_a && !gemm.transpose_b) {
      multiply_tile<true>(gemm, row, column);
    } else {
      multiply_tile<false>(gemm, row, column);
    }
  }
}

int main() { return on_every_thread(multiply); }
