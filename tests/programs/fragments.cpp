// Fragments of both types and layouts, in main and shared memory, against plain loops.
// machine: virgo-fp32
// machine: virgo-fp32 lanes=16 warps=4
#include <stdio.h>
#include <vx_spawn.h>
#include <vx_tensor.h>

using namespace tensor;

constexpr int TILES = 2, LD = 11;
static int wrong[TILES * 8];

static float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
static int32_t fused(int32_t a, int32_t b, int32_t c) { return (int32_t)((uint32_t)a * (uint32_t)b + (uint32_t)c); }

/* Floats are inexact, and the integers' products overflow. */
template <typename T>
static T element(int seed, int i, int j) {
  const int32_t hashed = (int32_t)((uint32_t)(seed * 64 + i * 8 + j + 1) * 2654435761u);
  return (T)hashed / (T)77;
}

/* Each lane writes a column, so every fragment is made of other lanes' stores. */
template <typename T, frag_layout_t layout>
static fragment<T, layout> loaded(T *memory, int seed) {
  const int j = (int)fragment_row();
  for (int i = 0; i < 8; i++) memory[layout == row_major ? i * LD + j : j * LD + i] = element<T>(seed, i, j);
  fragment<T, layout> tile;
  load_matrix_sync(tile, memory, LD);
  return tile;
}

template <typename T, frag_layout_t of_a, frag_layout_t of_b>
static int mistakes(T *memory, int seed, mem_layout_t out) {
  const auto a = loaded<T, of_a>(memory, seed);
  auto b = loaded<T, of_b>(memory + 8 * LD, seed + 1);
  const auto c = loaded<T, row_major>(memory + 16 * LD, seed + 2);
  mma_sync(b, a, b, c);
  store_matrix_sync<T>(memory, b, LD, out);
  int count = 0;
  for (int i = 0, j = 7 - (int)fragment_row(); i < 8; i++) {
    T sum = element<T>(seed + 2, i, j);
    for (int k = 0; k < 8; k++) sum = fused(element<T>(seed, i, k), element<T>(seed + 1, k, j), sum);
    count += memory[out == mem_row_major ? i * LD + j : j * LD + i] != sum;
  }
  vx_vote_all(1);
  return count;
}

template <typename T>
static int mistakes_in(T *memory, int seed) {
  return mistakes<T, row_major, col_major>(memory, seed, mem_row_major) +
         mistakes<T, col_major, row_major>(memory, seed, mem_col_major);
}

static void task(int thread, void *) {
  static float floats[TILES][24 * LD];
  static int32_t integers[TILES][24 * LD];
  static int16_t narrow[TILES][64];
  const int tile = thread / 8;
  char *const shared = (char *)WM_SHARED_BASE + tile * 4096;
  wrong[thread] = mistakes_in(floats[tile], tile) + mistakes_in(integers[tile], tile) +
                  mistakes_in((float *)shared, tile) + mistakes_in((int32_t *)shared + 512, tile);

  fragment<float, row_major> half, three;
  fragment<int32_t, col_major> negative;
  fill_fragment(half, 0.5f), fill_fragment(three, size_t{3}), fill_fragment(negative, -2);
  /* The lanes come to it from two places. */
  if (thread % 2) mma_sync(half, half, three, half);
  else mma_sync(three, half, three, half), half = three;
  mma_sync(negative, negative, negative, negative);
  store_matrix_sync<int16_t>(narrow[tile], half, 8, mem_col_major);
  if (thread == 3) printf("%g %d %d\n", (double)half.data[5], narrow[0][62], (int)negative.data[7]);
}

int main() {
  if (vx_core_id() != 0) return 0;
  vx_spawn_tasks_contiguous(TILES * 8, task, nullptr);
  int count = 0;
  for (int each : wrong) count += each;
  printf("%d wrong\n", count);
}
