/* Tasks on a scalar processor, which does them in order. */
#ifndef VX_SPAWN_H
#define VX_SPAWN_H

static inline void vx_spawn_tasks_contiguous(int count, void (*task)(int, void *), void *argument) {
  for (int id = 0; id < count; id++) task(id, argument);
}

static inline void vx_wspawn_wait(void) {}

#endif
