// Attention with the habits of Virgo's, for `--config virgo-attention`: head size 64, whole tiles, and K given
// transposed. Each 64 x 64 tile fills a hexadecile. A round is two products and a load, as CISC words, and every
// thread polls the unit. It uses std::pair and std::is_same_v without their headers.
#include <float.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>

#include <cstdint>

#include "common.h"
#include "include/gemmini.h"
#include "gemmini_mmio.h"

static_assert(NUM_CORES == 4 && NUM_WARPS == 8 && NUM_THREADS == 8 && SMEM_SIZE == 256 << 10);
static_assert(std::is_same_v<elem_t, float>);

constexpr uint32_t TILE = 64, BLOCKS = TILE / DIM, SHARE = 16; // four threads to a row
enum : uint32_t { Q = 0, K = 1, V = 3, S = 5, PV = 7, O = 8 }; // K, V and S have two hexadeciles each

static uint32_t first_row(uint32_t hex) { return hex * SPAD_NUM_ROWS / 16; }

static float &at(uint32_t hex, uint32_t row, uint32_t column) {
  return ((float *)SPAD_TO_SMEM(first_row(hex)))[SMEM_MAT_OFFSET(row, column, TILE)];
}

// Warps 0-3 and 4-7 of each core are groups with barriers of their own; barrier 7 is everyone's.
static void meet(uint32_t id, uint32_t warps) {
  vx_fence();
  vx_barrier(id, warps);
}

static void load(const float *a, uint32_t a_hex, const float *b, uint32_t b_hex, uint32_t length) {
  ROCC_INSTRUCTION_RS1_RS2(XCUSTOM_ACC, (uint64_t)a, (uint64_t)b, k_LOOP_WS_CONFIG_ADDRS_AB)
  GEMMINI_CISC_CMD_R(length << 20 | TILE << 8 | GEMMINI_CISC_SET_AB_STRIDE);
  GEMMINI_CISC_CMD_I(b_hex << 16 | a_hex << 8 | GEMMINI_CISC_LOAD_TO_HEXADECILES);
}

template <typename Combine>
static float across_row(float x, Combine combine) {
  for (int lanes = 1; lanes < 4; lanes *= 2) {
    x = combine(x, elem_t_bits_to_elem_t(vx_shfl_bfly(elem_t_to_elem_t_bits(x), lanes, NUM_THREADS - 1, 0)));
  }
  return x;
}

// Turns a thread's share of a row into weights. Returns the row's new maximum, and the sum of its weights.
static std::pair<float, float> weigh(uint32_t hex, uint32_t row, uint32_t first, float maximum) {
  for (uint32_t j = first; j < first + SHARE; j++) maximum = fmaxf(maximum, at(hex, row, j) / 8);
  maximum = across_row(maximum, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (uint32_t j = first; j < first + SHARE; j++) sum += at(hex, row, j) = exp(at(hex, row, j) / 8 - maximum);
  return {maximum, across_row(sum, [](float a, float b) { return a + b; })};
}

static void task(int id, kernel_arg_t *__UNIFORM__ arg) {
  const auto *q = (const float *)(uintptr_t)arg->addr_q, *k = (const float *)(uintptr_t)arg->addr_k;
  const auto *v = (const float *)(uintptr_t)arg->addr_v;
  const uint32_t length = arg->dim_seqlen, tiles = length / TILE, row = id / 4, first = id % 4 * SHARE;
  if (id == 0) {
    gemmini_extended_config_ex(WEIGHT_STATIONARY, 0, 0, 1, 0, 0);
    gemmini_extended3_config_ld(arg->dim_headdim * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 0);
    gemmini_extended3_config_ld(length * sizeof(elem_t), MVIN_SCALE_IDENTITY, false, 1);
    gemmini_extended_config_st(arg->dim_headdim * sizeof(elem_t), 0, MVIN_SCALE_IDENTITY);
  }

  for (uint32_t i = 0; i < tiles; i++) {
    if (id == 0) {
      load(q + i * TILE * TILE, Q, k, K, length);
      sp_tiled_matmul_full_spad_ws(first_row(Q), first_row(K), 0, first_row(S), BLOCKS, BLOCKS, BLOCKS, 0, 0, 0, 0, 0,
                                   0, 0, 0, NO_ACTIVATION, loop_matmul_skips(1, 1, 1, 0, 0));
      load(v, V, k + 1 % tiles * TILE, K + 1, length);
      gemmini_fence();
    }
    meet(7, NUM_WARPS);

    float maximum = -FLT_MAX, total = 0;
    for (uint32_t j = 0; j < tiles; j++) {
      const uint32_t now = j % 2, next = 1 - now;
      const auto [greater, sum] = weigh(S + now, row, first, maximum);
      const float shrink = exp(maximum - greater);
      maximum = greater, total = total * shrink + sum;
      meet(7, NUM_WARPS);
      if (id == 0) {
        gemmini_tile_compute<true>(S + now, V + now, PV, false);
        gemmini_tile_compute<true>(Q, K + next, S + next, false);
        load(v + (j + 1) % tiles * TILE * TILE, V + next, k + (j + 2) % tiles * TILE, K + now, length);
      }
      meet(7, NUM_WARPS);
      virgo_fence(2);
      for (uint32_t c = first; c < first + SHARE; c++) at(O, row, c) = (j ? at(O, row, c) * shrink : 0) + at(PV, row, c);
      meet(vx_warp_id() / 4, NUM_WARPS / 2);
      gemmini_fence();
    }

    float *const o = (float *)(uintptr_t)arg->addr_o + (i * TILE + row) * TILE;
    for (uint32_t c = first; c < first + SHARE; c++) o[c] = at(O, row, c) / total;
    meet(7, NUM_WARPS);
  }
}

int main() {
  MARK_BEG();
  vx_spawn_tasks_cluster(TILE * TILE / SHARE, (vx_spawn_tasks_cb)task, (kernel_arg_t *)KERNEL_ARG_DEV_MEM_ADDR);
  MARK_END();
}
