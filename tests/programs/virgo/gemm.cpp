// A GEMM with the habits of Virgo's later one, for `--config virgo-fp16 --gemm MxNxK` in whole tiles. Thread 0 drives
// version 2's tile functions, while the others wreck their registers and stop, with no barrier. `main` never returns.
#include <vx_intrinsics.h>
#include <vx_print.h>
#include <vx_spawn.h>

#include <cstdint>

#include "common.h"
#include "include/gemmini.h"
#include "gemmini_mmio.h"

#define NUM_CLUSTERS 1
#define HW_TID() ({uint32_t gtid; asm volatile ("csrr %0, mhartid" : "=r" (gtid)); gtid;})

constexpr std::uint32_t TILE_M = 128, TILE_N = 64, TILE_K = 128;
constexpr std::uint32_t A_HEX[] = {0, 4}, B_HEX[] = {11, 15};

static void multiply(const kernel_arg_t *arg) {
  const auto *a = (const elem_t *)(uintptr_t)arg->addr_a, *b = (const elem_t *)(uintptr_t)arg->addr_b;
  const uint32_t m = arg->dim_m, n = arg->dim_n, k = arg->dim_k;
  MARK_BEG();
  gemmini_extended_config_ex(WEIGHT_STATIONARY, 0, 0, 1, 0, 0);
  gemmini_extended3_config_ld(k * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
  gemmini_extended3_config_ld(n * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 1);
  gemmini_extended_config_st(n * sizeof(elem_t), 0, MVIN_SCALE_IDENTITY);

  uint32_t tiles = 0, slices = 0;
  for (uint32_t i = 0; i < m / TILE_M; i++) {
    for (uint32_t j = 0; j < n / TILE_N; j++, tiles++) {
      for (uint32_t t = 0; t < k / TILE_K; t++, slices++) {
        const uint32_t a_hex = A_HEX[slices & 1], b_hex = B_HEX[slices & 1];
        gemmini_tile_load_ab(a, b, a_hex, b_hex, i, j, t, m, n, k, TILE_M, TILE_N, TILE_K);
        gemmini_fence();
        gemmini_tile_compute(a_hex, b_hex, 0, t != 0);
      }
      gemmini_fence();
      gemmini_tile_store_c_gmem((elem_t *)(uintptr_t)arg->addr_c, i, j, m, n, TILE_M, TILE_N);
    }
  }
  gemmini_fence();
  MARK_END();
  sprintf(PRINT_BUF, "%d tiles\n", (int)tiles);
}

static void task(int, kernel_arg_t *__UNIFORM__ arg) {
  if (HW_TID() == 0) multiply(arg);
  asm volatile(
      ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
      "  li x\\n, 0xa0a0a0a0\n"
      ".endr\n"
      "vx_tmc zero");
}

int main() {
  const uint32_t tasks = NUM_CLUSTERS * CORES_PER_CLUSTER * NUM_WARPS * NUM_THREADS;
  vx_spawn_tasks_cluster(tasks, (vx_spawn_tasks_cb)task, (kernel_arg_t *)KERNEL_ARG_DEV_MEM_ADDR);
  return 1;
}
