// Version 2's tile functions: a product of two slices goes to main memory, and products go to shared memory, where
// the warps read them block-tiled.
// machine: virgo-attention dim=4 scratchpad_kib=16 cisc_tile=[2,3,4]
// machine: virgo-fp16 dim=4 scratchpad_kib=16 cisc_tile=[2,3,4]
#include "common.h"
#include "elements.h"
#include "gemmini_mmio.h"
#include "support.h"

constexpr int TILE_M = 2 * DIM, TILE_N = 3 * DIM, TILE_K = 4 * DIM, M = 2 * TILE_M, N = 2 * TILE_N, K = 2 * TILE_K;
static elem_t a[M][K], b[K][N], c[M][N];
static unsigned right[3];

static int dot(int i, int j, int from, int to) {
  int sum = 0;
  for (int k = from; k < to; k++) sum += integer(a[i][k]) * integer(b[k][j]);
  return sum;
}

static int in_shared(int hexadecile, int i, int j) {
  const elem_t *tile = (const elem_t *)SPAD_TO_SMEM(hexadecile * SPAD_NUM_ROWS / 16);
  return integer(tile[SMEM_MAT_OFFSET(i, j, TILE_N)]);
}

static void fill(int k, void *) {
  for (int i = 0; i < M; i++) a[i][k] = element((i * 3 + k * k) % 7 - 3);
  for (int j = 0; j < N; j++) b[k][j] = element((j * j + k * 2) % 5 - 2);
}

static void check(int id, void *) {
  const int i = id / TILE_N, j = id % TILE_N, whole = dot(TILE_M + i, TILE_N + j, 0, K);
  count(&right[0], integer(c[TILE_M + i][TILE_N + j]) == whole);
  count(&right[1], in_shared(8, i, j) == whole);
  count(&right[2], in_shared(10, i, j) == dot(TILE_M + i, TILE_N + j, TILE_K, K));
}

int main() {
  vx_spawn_tasks(K, fill, nullptr);
  if (gather() && HW_TID() == 0) {
    use_gemmini(0);
    gemmini_extended_config_ex(WEIGHT_STATIONARY, 0, 0, 1, 0, 0);
    gemmini_extended3_config_ld(K * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
    gemmini_extended3_config_ld(N * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 1);
    gemmini_extended_config_st(N * sizeof(elem_t), 0, MVIN_SCALE_IDENTITY);
    for (int k = 0; k < 2; k++) {
      gemmini_tile_load_ab(a[0], b[0], 2 * k, 2 * k + 1, 1, 1, k, M, N, K, TILE_M, TILE_N, TILE_K);
      gemmini_tile_compute(2 * k, 2 * k + 1, 0, k > 0);
    }
    gemmini_tile_store_c_gmem(c[0], 1, 1, M, N, TILE_M, TILE_N);
    gemmini_tile_store_c_spad(8);
    gemmini_manual_job();
    gemmini_tile_compute<true>(2, 3, 10, true);
    virgo_fence(0);
    gemmini_fence();
    printf("unit %u has status %u\n", (unsigned)GEMMINI_TILE_IDX(), (unsigned)gemmini_status());
  }
  gather();
  vx_spawn_tasks(TILE_M * TILE_N, check, nullptr);
  if (gather()) printf("right: %u stored, %u copied, %u computed and copied\n", right[0], right[1], right[2]);
}
