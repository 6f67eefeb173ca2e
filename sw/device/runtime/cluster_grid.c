/* vx_spawn_threads: a grid of blocks, run as tasks.
 *
 * A core has as many slots as it can hold blocks, and each slot runs its blocks one after another. The cores' barriers
 * span the cluster, so those of a block are made of atomics. */
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>
#include <warpmesh/isa.h>

#define ALL_CORES (WM_CLUSTERS * WM_CORES)
#define CORE_THREADS (WM_WARPS * WM_LANES)

/* A slot's barrier is one word: two counts of threads, and two bits that flip to let the threads go on. */
#define COUNT_LIMIT 0x800u
#define WAITING 1u
#define RETURNED COUNT_LIMIT
#define BARRIER_PHASE (COUNT_LIMIT * COUNT_LIMIT)
#define BLOCK_PHASE (2 * BARRIER_PHASE)
_Static_assert(CORE_THREADS < COUNT_LIMIT, "a count holds all of a block's threads");

typedef struct {
  vx_kernel_func_cb kernel;
  void *arg;
  dim3_t grid, block;
  uint32_t blocks, block_threads;
} launch_t;

__thread dim3_t blockIdx, threadIdx, gridDim, blockDim;
static __thread uint32_t block_threads, slot; /* which is counted across the cluster */

static uint32_t barriers[WM_CLUSTERS][WM_CORES * WM_WARPS];

static void __attribute__((noreturn)) refuse(const char *reason) {
  fputs(reason, stderr);
  abort();
}

static dim3_t coordinates(uint32_t index, const dim3_t *size) {
  if (index < size->x) return (dim3_t){.x = index}; /* dividing is slow */
  return (dim3_t){.x = index % size->x, .y = index / size->x % size->y, .z = index / size->x / size->y};
}

/* Counts the thread as WAITING or RETURNED, and waits for `phase` to flip. The last thread to come flips one by the
 * same instructions as the others execute, since lanes that spun ahead of it would hold it up. */
static void meet(uint32_t state, uint32_t phase) {
  uint32_t *const barrier = &barriers[(unsigned)vx_core_id() / WM_CORES][slot];
  const uint32_t word = __atomic_add_fetch(barrier, state, __ATOMIC_ACQ_REL);
  const uint32_t waiting = word / WAITING % COUNT_LIMIT, returned = word / RETURNED % COUNT_LIMIT;
  const uint32_t release = waiting ? BARRIER_PHASE | waiting * WAITING : BLOCK_PHASE | returned * RETURNED;
  __atomic_fetch_xor(barrier, vx_cmov(waiting + returned == block_threads, release, 0), __ATOMIC_ACQ_REL);
  if (state == RETURNED) vx_vote_all(1); /* leaves the warp to the lanes that still work */
  while (!((__atomic_load_n(barrier, __ATOMIC_RELAXED) ^ word) & phase)) {
  }
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

void __syncthreads(void) {
  if (block_threads > 1) meet(WAITING, BARRIER_PHASE);
}

void *__local_mem(size_t bytes) {
  const size_t stride = (bytes + 7) & ~(size_t)7;
  if (bytes > WM_SHARED_BYTES || (slot + 1) * stride > WM_SHARED_BYTES) {
    refuse("__local_mem: the blocks that run together need more shared memory than there is\n");
  }
  return (void *)(WM_SHARED_BASE + slot * stride);
}

static void enter(const launch_t *launch, uint32_t own_slot, uint32_t thread) {
  gridDim = launch->grid;
  blockDim = launch->block;
  threadIdx = coordinates(thread, &launch->block);
  block_threads = launch->block_threads;
  slot = own_slot;
}

/* The task of a block of one thread. */
static void run_block(int id, void *shared) {
  const launch_t *const launch = shared;
  enter(launch, (unsigned)id % (WM_CORES * CORE_THREADS), 0);
  blockIdx = coordinates((unsigned)id, &launch->grid);
  launch->kernel(launch->arg);
}

/* The task of a hardware thread, which has the same place in each block of its slot. */
static void run_slot(int id, void *shared) {
  (void)id;
  const launch_t launch = *(const launch_t *)shared;
  const unsigned warps = (launch.block_threads + WM_LANES - 1) / WM_LANES, slots = WM_WARPS / warps;
  const unsigned core = (unsigned)vx_core_id(), slot_in_core = (unsigned)vx_warp_id() / warps;
  const unsigned thread = (unsigned)vx_warp_id() % warps * WM_LANES + (unsigned)vx_thread_id();
  if (slot_in_core >= slots || thread >= launch.block_threads) return;
  enter(&launch, slot_in_core * WM_CORES + core % WM_CORES, thread);
  for (uint32_t block = slot_in_core * ALL_CORES + core; block < launch.blocks; block += slots * ALL_CORES) {
    blockIdx = coordinates(block, &launch.grid);
    launch.kernel(launch.arg);
    meet(RETURNED, BLOCK_PHASE);
  }
}

/* Fills in the three sizes, and returns their product, or UINT32_MAX if that is more. */
static uint32_t measure(uint32_t dimensions, const uint32_t *given, dim3_t *size) {
  uint32_t product = 1;
  for (uint32_t axis = 0; axis < 3; axis++) {
    size->m[axis] = given && axis < dimensions ? given[axis] : 1;
    if (__builtin_mul_overflow(product, size->m[axis], &product)) product = UINT32_MAX;
  }
  return product;
}

int vx_spawn_threads(uint32_t dimensions, const uint32_t *grid, const uint32_t *block, vx_kernel_func_cb kernel,
                     const void *arg) {
  if (dimensions > 3) refuse("vx_spawn_threads: a grid has at most three dimensions\n");
  launch_t launch = {.kernel = kernel, .arg = (void *)arg};
  launch.blocks = measure(dimensions, grid, &launch.grid);
  launch.block_threads = measure(dimensions, block, &launch.block);
  if (launch.blocks > INT_MAX) refuse("vx_spawn_threads: the grid has 2^31 blocks or more\n");
  if (launch.block_threads > CORE_THREADS) {
    refuse("vx_spawn_threads: a block has more threads than a core; raise `warps` or `lanes`\n");
  }
  if (launch.block_threads == 1) {
    vx_spawn_tasks_cluster((int)launch.blocks, run_block, &launch);
  } else if (launch.block_threads > 1) {
    vx_spawn_tasks_contiguous(ALL_CORES * CORE_THREADS, run_slot, &launch);
  }
  return 0;
}
