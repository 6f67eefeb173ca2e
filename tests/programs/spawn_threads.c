// Grids of blocks: each thread runs once with its own indices, and a block's threads meet in its local memory.
// machine: virgo-fp32
// machine: virgo-fp32 clusters=2 cores=3 warps=5 lanes=12
#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>

enum { MOST = 1024 };
static uint32_t visits[MOST], sums[MOST];

static uint32_t flat(dim3_t index, dim3_t size) { return (index.z * size.y + index.y) * size.x + index.x; }

static uint32_t count(dim3_t size) { return size.x * size.y * size.z; }

static void visit(void *step) {
  visits[flat(blockIdx, gridDim) * count(blockDim) + flat(threadIdx, blockDim)] += *(const uint32_t *)step;
}

/* Sums a block's ids in a tree. Threads return as soon as they have nothing left to add. */
static void reduce(void *unused) {
  (void)unused;
  uint32_t *const parts = __local_mem(blockDim.x * sizeof *parts);
  parts[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  for (uint32_t left = blockDim.x; left > 1;) {
    const uint32_t half = (left + 1) / 2;
    if (threadIdx.x >= half) return;
    __syncthreads();
    if (threadIdx.x + half < left) parts[threadIdx.x] += parts[threadIdx.x + half];
    left = half;
  }
  sums[blockIdx.x] = parts[0];
}

static void try_shape(uint32_t dimensions, const uint32_t *grid, const uint32_t *block) {
  static const uint32_t one = 1;
  vx_spawn_threads(dimensions, grid, block, visit, &one);
  wm_meet();
  if (vx_core_id() == 0) {
    unsigned once = 0, others = 0;
    while (visits[once] == 1) visits[once++] = 0;
    for (unsigned i = 0; i < MOST; i++) others += visits[i];
    printf("%u threads, and %u strays\n", once, others);
  }
  wm_meet();
}

static void try_reduction(uint32_t blocks, uint32_t threads) {
  vx_spawn_threads(1, &blocks, &threads, reduce, NULL);
  wm_meet();
  if (vx_core_id() == 0) {
    unsigned right = 0;
    for (unsigned i = 0; i < blocks; i++) right += sums[i] == i * threads * threads + threads * (threads - 1) / 2;
    printf("%u sums are right\n", right);
  }
  wm_meet();
}

int main(void) {
  try_shape(1, (uint32_t[]){10}, NULL);
  try_shape(2, (uint32_t[]){37, 27}, NULL);
  try_shape(1, NULL, (uint32_t[]){60});
  try_shape(3, (uint32_t[]){5, 3, 2}, (uint32_t[]){3, 2, 5});
  try_shape(2, (uint32_t[]){4, 0}, (uint32_t[]){2, 2});
  try_reduction(300, 1);
  try_reduction(70, 5);
  try_reduction(21, 27);
}
