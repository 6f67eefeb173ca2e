/* Runs a function on many threads.
 *
 * `main` runs once on each core. Each of them calls a spawn function with the same arguments; it runs that core's
 * share of the tasks 0 to count - 1 and returns when they are done and their stores are complete. Cores do not wait
 * for each other: for that, follow with vx_barrier(id, 1). A task must not spawn. */
#ifndef VX_SPAWN_H
#define VX_SPAWN_H

#include <VX_config.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*vx_spawn_tasks_cb)(int task_id, void *arg);
typedef void (*vx_serial_cb)(void *arg);

/* Each core takes one range of ids, and each of its threads a run of consecutive ids within it.
 * A core is used only if there is a task for every one of its threads; the last one used takes the remainder. */
void vx_spawn_tasks(int count, vx_spawn_tasks_cb task, void *arg);

/* Cores take the same ranges, but neighbouring threads take neighbouring ids.
 * With as many tasks as the cluster has threads, a task's id is vx_hart_id(). */
void vx_spawn_tasks_contiguous(int count, vx_spawn_tasks_cb task, void *arg);

/* Neighbouring lanes take neighbouring ids, and consecutive warps of ids go round the cores. */
void vx_spawn_tasks_cluster(int count, vx_spawn_tasks_cb task, void *arg);

/* A grid of blocks of threads, as in later versions of Vortex. */

typedef void (*vx_kernel_func_cb)(void *arg);

typedef union {
  __extension__ struct {
    uint32_t x, y, z;
  };
  uint32_t m[3];
} dim3_t;

/* The calling thread's block and its place in that, and the sizes of the grid and of a block. */
extern __thread dim3_t blockIdx, threadIdx, gridDim, blockDim;

/* Runs `kernel` once for each thread of each block, and returns 0. `grid` and `block` have `dimensions` sizes, at most
 * three, and a null one stands for all ones. A block runs on one core, in whole warps. Blocks of one thread take a lane
 * each instead. A block with more threads than a core has, or a grid of 2^31 blocks or more, aborts the program. */
int vx_spawn_threads(uint32_t dimensions, const uint32_t *grid, const uint32_t *block, vx_kernel_func_cb kernel,
                     const void *arg);

/* Waits for the block's threads that have not returned, and orders their accesses before and after it. */
void __syncthreads(void);

/* The block's part of shared memory, aligned to 8 bytes. Every thread of the grid gives the same size. It aborts the
 * program if the parts of the blocks that run together do not fit. */
void *__local_mem(size_t bytes);

/* Waits, in warp 0, until the core's other warps have stopped. */
void vx_wspawn_wait(void);

/* Runs the callback for one calling lane of the warp at a time, in lane order. */
void vx_serial(vx_serial_cb callback, void *arg);

#ifdef __cplusplus
}
#endif

#endif
