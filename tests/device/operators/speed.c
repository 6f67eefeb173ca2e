/* Prints the cycles of each operator on the warps, beside its bound. docs/operators.md has the results. */
#include <stdio.h>
#include <warpmesh/copy.h>
#include <warpmesh/map.h>
#include <warpmesh/norm.h>
#include <warpmesh/pool.h>
#include <warpmesh/reduce.h>
#include <warpmesh/softmax.h>

enum { ROWS = 128, COLUMNS = 384, N = ROWS * COLUMNS, IMAGE = 112 * 112 * 64, TABLE = 1000, BYTES = sizeof(elem_t) };

/* The instructions that an element needs, with nothing for loops or addresses. */
enum {
  LOAD = BYTES == 4 ? 1 : BYTES == 2 ? 2 : 4,
  RAW_LOAD = BYTES == 4 ? 1 : 2,
  STORE = BYTES == 4 ? 1 : BYTES == 2 ? 2 : 7,
  EXP = BYTES == 4 ? 16 : 11,
  GELU = BYTES == 4 ? 35 : 26
};

#define ALIGNED __attribute__((aligned(64)))
static elem_t inputs[IMAGE] ALIGNED, others[N] ALIGNED, outputs[IMAGE / 4] ALIGNED;
static float gains[COLUMNS] ALIGNED, biases[COLUMNS] ALIGNED;
static int32_t tokens[ROWS] ALIGNED;

static void fill(const void *unused) {
  (void)unused;
  for (uint32_t i = (uint32_t)vx_hart_id(); i < IMAGE; i += WM_ALL_THREADS) {
    const int32_t odd = (int32_t)(i * 2654435761u) >> 28 | 1;
    inputs[i] = wm_narrow(odd);
    if (i < N) others[i] = wm_narrow(odd + 2);
    if (i < COLUMNS) gains[i] = biases[i] = (float)odd;
    if (i < ROWS) tokens[i] = (int32_t)(i * 389 % TABLE);
  }
}

static __attribute__((noinline)) void report(const char *name, unsigned cycles, unsigned bytes, unsigned work) {
  const unsigned bound = wm_max(bytes / 32, work / (WM_CLUSTERS * WM_CORES * WM_LANES));
  if (vx_core_id() == 0) printf("%s: %u %u\n", name, cycles, bound);
  wm_meet();
}

/* Each of so many elements needs these bytes of traffic and these instructions. */
#define TIME(name, elements, bytes, instructions, operator, type, ...)                                \
  do {                                                                                                \
    const unsigned start = csr_read(VX_CSR_MCYCLE);                                                   \
    if (!operator(&(type){__VA_ARGS__})) return 1;                                                    \
    report(name, csr_read(VX_CSR_MCYCLE) - start, (elements) * (bytes), (elements) * (instructions)); \
  } while (0)

#define SHAPE(...) .shape = {__VA_ARGS__}
#define X_TO_OUT .x.data = inputs, .out.data = outputs
#define STRIDES(...) .x.strides = (const int32_t[]){__VA_ARGS__}
#define MAP(name, n, bytes, instructions, ...) \
  TIME(name, n, bytes, instructions, wm_map, wm_map_t, .a.data = inputs, .out.data = outputs, __VA_ARGS__)
#define ADD(name, n, tensors, ...) \
  MAP(name, n, (tensors) * BYTES, 2 * LOAD + 1 + STORE, .op = WM_MAP_ADD, .b.data = others, __VA_ARGS__)
#define COPY(name, n, ...) TIME(name, n, 2 * BYTES, 0, wm_copy, wm_copy_t, X_TO_OUT, __VA_ARGS__)
#define REDUCE(name, n, ...) TIME(name, n, BYTES, RAW_LOAD + 1, wm_reduce, wm_reduce_t, X_TO_OUT, __VA_ARGS__)
#define SOFTMAX(name, n, ...) \
  TIME(name, n, 2 * BYTES, LOAD + EXP + 4 + STORE, wm_softmax, wm_softmax_t, X_TO_OUT, __VA_ARGS__)
#define NORM(name, n, tensors, ...)                                                                              \
  TIME(name, n, (tensors) * BYTES, ((tensors) - 1) * (LOAD + 1) + 5 + STORE, wm_layer_norm, wm_norm_t, X_TO_OUT, \
       .gain = {.data = gains, .type = WM_FP32}, .bias = {.data = biases, .type = WM_FP32}, __VA_ARGS__)
#define WINDOW {.kernel = 3, .stride = 2, .before = 1, .after = 1}

int main(void) {
  wm_spawn_all(fill, NULL);
  wm_meet();
  ADD("Add, 128 × 384", N, 3, SHAPE(ROWS, COLUMNS));
  ADD("Add a row, 128 × 384", N, 2, SHAPE(ROWS, COLUMNS), .b.broadcast = WM_AXIS(0));
  ADD("Add a row, 16384 × 3", N, 2, SHAPE(N / 3, 3), .b.broadcast = WM_AXIS(0));
  MAP("GELU, 128 × 384", N, 2 * BYTES, LOAD + GELU + STORE, SHAPE(ROWS, COLUMNS), .activation = WM_GELU);
  MAP("Quantise, 128 × 384", N, BYTES + 1, LOAD + 7, SHAPE(ROWS, COLUMNS), .out.type = WM_INT8, .out.scale = 0.3f);
  COPY("Copy, 128 × 384", N, SHAPE(ROWS, COLUMNS));
  COPY("Transpose, 384 × 128", N, SHAPE(ROWS, COLUMNS), STRIDES(1, ROWS));
  TIME("Gather 128 rows of 384", N, 2 * BYTES, 0, wm_gather, wm_gather_t, X_TO_OUT, SHAPE(ROWS, COLUMNS), .size = TABLE,
       .indices = {.data = tokens, .type = WM_INT32, .broadcast = WM_AXIS(1)});
  REDUCE("Sum each row, 128 × 384", N, SHAPE(ROWS, COLUMNS), .axis = 1);
  REDUCE("Sum each column, 128 × 384", N, SHAPE(ROWS, COLUMNS));
  REDUCE("Maximum of 49152", N, SHAPE(N), .op = WM_REDUCE_MAX);
  SOFTMAX("Softmax, 1 × 49152", N, SHAPE(N));
  SOFTMAX("Softmax, 384 × 128", N, SHAPE(COLUMNS, ROWS));
  SOFTMAX("Softmax, 4096 × 12", N, SHAPE(N / 12, 12));
  NORM("LayerNorm, 128 × 384", N, 2, SHAPE(ROWS, COLUMNS));
  NORM("The same with a residual", N, 3, SHAPE(ROWS, COLUMNS), .residual.data = others);
  TIME("Max pool 3 × 3 / 2, 112 × 112 × 64", IMAGE / 4, 5 * BYTES, 9 * (RAW_LOAD + 1) + STORE, wm_pool, wm_pool_t,
       X_TO_OUT, .height = 112, .width = 112, .channels = 64, .down = WINDOW, .across = WINDOW);
  TIME("Global average, 7 × 7 × 2048", 49 * 2048, BYTES, RAW_LOAD + 1, wm_pool, wm_pool_t, X_TO_OUT, .height = 7,
       .width = 7, .channels = 2048, .op = WM_POOL_AVERAGE);
  COPY("Copy 8", 0, SHAPE(8));
  ADD("Add 8", 0, 3, SHAPE(8));
  REDUCE("Sum 8", 0, SHAPE(8));
  SOFTMAX("Softmax of 8", 0, SHAPE(8));
  NORM("LayerNorm of 8", 0, 2, SHAPE(8));
}
