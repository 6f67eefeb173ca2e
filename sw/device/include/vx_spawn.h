/* Runs a function on many threads.
 *
 * `main` runs once on each core. Each of them calls a spawn function with the same arguments; it runs that core's
 * share of the tasks 0 to count - 1 and returns when they are done and their stores are complete. Cores do not wait
 * for each other: for that, follow with vx_barrier(id, 1). A task must not spawn. */
#ifndef VX_SPAWN_H
#define VX_SPAWN_H

#include <VX_config.h>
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

/* Waits, in warp 0, until the core's other warps have stopped. */
void vx_wspawn_wait(void);

/* Runs the callback for one calling lane of the warp at a time, in lane order. */
void vx_serial(vx_serial_cb callback, void *arg);

#ifdef __cplusplus
}
#endif

#endif
