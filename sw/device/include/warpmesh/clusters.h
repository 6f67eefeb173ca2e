/* Working on several clusters. Each has its own matrix unit, shared memory and barriers, at the same addresses and
 * ids, so clusters meet only through main memory. */
#ifndef WARPMESH_CLUSTERS_H
#define WARPMESH_CLUSTERS_H

#include <stdbool.h>
#include <stdint.h>
#include <vx_intrinsics.h>

/* Threads in one cluster, and in all. */
#define WM_THREADS (WM_CORES * WM_WARPS * WM_LANES)
#define WM_ALL_THREADS (WM_CLUSTERS * WM_THREADS)

/* The barrier that wm_meet and the bundled kernels use. */
#define WM_KERNEL_BARRIER (NUM_BARRIERS - 1)

/* The caller's cluster, below NUM_CLUSTERS. */
WM_INTRINSIC uint32_t wm_cluster_id(void) { return WM_CLUSTERS == 1 ? 0 : (uint32_t)vx_core_id() / WM_CORES; }

/* True on one core of each cluster. */
WM_INTRINSIC bool wm_is_first_core(void) { return (uint32_t)vx_core_id() == wm_cluster_id() * WM_CORES; }

#ifdef __cplusplus
extern "C" {
#endif

/* From `main`: runs the function once on every thread of this core, and returns when their stores are complete. It is
 * far quicker than the functions of vx_spawn.h, but the function must return on every thread, and must not spawn. */
void wm_spawn_all(void (*function)(const void *), const void *argument);

/* Starts the function on every thread of this core's other warps, and returns at once. vx_wspawn_wait waits for them. */
void wm_spawn_others(void (*function)(const void *), const void *argument);

/* Internal. Returns once one thread of every cluster has called it. */
void wm_global_barrier(void);

#ifdef __cplusplus
}
#endif

/* Called by every `main`: waits for those of all cores of all clusters, and orders their memory accesses. */
WM_INTRINSIC void wm_meet(void) {
  vx_fence();
  vx_barrier(WM_KERNEL_BARRIER, 1);
#if WM_CLUSTERS > 1
  if (wm_is_first_core()) wm_global_barrier();
  vx_barrier(WM_KERNEL_BARRIER, 1);
#endif
}

#endif
