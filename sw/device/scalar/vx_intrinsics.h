/* The cluster's intrinsics on a scalar processor, which is one core that has nobody to wait for. */
#ifndef VX_INTRINSICS_H
#define VX_INTRINSICS_H

#include <warpmesh/scalar.h>

#define WM_INTRINSIC static inline __attribute__((always_inline))

#define vx_barrier(id, warps_per_core) (void)0
#define vx_fence() (void)0
#define vx_vote_all(predicate) (void)0

WM_INTRINSIC uintptr_t vx_cmov(unsigned condition, uintptr_t if_true, uintptr_t if_false) {
  return condition ? if_true : if_false;
}

WM_INTRINSIC int vx_core_id(void) { return 0; }
WM_INTRINSIC int vx_hart_id(void) { return 0; }
WM_INTRINSIC int vx_warp_id(void) { return WM_TAKES_TURNS ? (int)wm_processor.warp : 0; }
WM_INTRINSIC int vx_thread_id(void) { return WM_TAKES_TURNS ? (int)wm_processor.lane : 0; }

/* clusters.h declares these again, which leaves them static. */

WM_INTRINSIC void wm_spawn_others(void (*function)(const void *), const void *argument) {
  (void)function, (void)argument;
}

static inline void wm_spawn_all(void (*function)(const void *), const void *argument) {
  const uint32_t warps = (WM_CORES - WM_SPARE_CORE) * WM_WARPS;
  for (wm_processor.warp = 0; wm_processor.warp < warps; wm_processor.warp++) {
    for (wm_processor.lane = 0; wm_processor.lane < WM_LANES; wm_processor.lane++) function(argument);
  }
}

#endif
