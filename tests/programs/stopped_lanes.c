// A task may stop its lane with ruined registers, even the lane that called the spawn. The others carry on, `main`
// resumes with its variables intact, and the next spawn has every lane again. Only lanes with a task are enabled.
#include "support.h"

static unsigned finished, masks[2];
static __thread unsigned visits;

static void stop_even_lanes(int id, void *unused) {
  (void)unused;
  visits++;
  if (id % 2 == 0) {
    __asm__ volatile(".irp r, sp, gp, tp, s0, s1, s2, s3, s4, s11\n li \\r, 0\n .endr\n"
                     "fmv.w.x fs0, zero\n"
                     "vx_tmc zero");
  }
  count(&finished, 1);
}

static void count_visits(int id, void *unused) {
  (void)id, (void)unused;
  count(&finished, 1000 * ++visits);
}

static void note_mask(int id, void *unused) {
  (void)unused;
  masks[id / NUM_THREADS] = vx_thread_mask();
}

int main(void) {
  const int kept = vx_num_warps() * 11;
  const float kept_float = (float)vx_num_threads() / 16;
  on_every_thread(stop_even_lanes);
  on_every_thread(count_visits);
  vx_spawn_tasks_contiguous(11, note_mask, NULL);
  if (gather()) printf("%u; kept %d and %.1f; masks %x %x\n", finished, kept, kept_float, masks[0], masks[1]);
}
