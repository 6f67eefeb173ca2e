// Each spawn function runs each id exactly once, on the thread that its rule names, at awkward counts.
// machine: virgo-fp32
// machine: virgo-fp32 cores=1 warps=1 lanes=1
// machine: virgo-fp32 cores=3 warps=5 lanes=3
// machine: virgo-fp32 cores=2 warps=2 lanes=32
// machine: virgo-fp32 cores=2 warps=32 lanes=2
#include "support.h"

#define CORE_THREADS (NUM_WARPS * NUM_THREADS)
#define MOST (2 * THREADS + 13)

enum { PLAIN, CONTIGUOUS, CLUSTER };

static unsigned runs[MOST], harts[MOST], strays, miscounted, misplaced;

static void record(int id, void *tasks) {
  if (id < 0 || id >= *(const int *)tasks) {
    count(&strays, 1);
  } else {
    count(&runs[id], 1);
    harts[id] = vx_hart_id();
  }
}

static bool is_placed(int rule, int tasks, int id) {
  const int core = harts[id] / CORE_THREADS, thread = harts[id] % CORE_THREADS;
  if (rule == CLUSTER) {
    return id % THREADS == NUM_THREADS * (NUM_CORES * (thread / NUM_THREADS) + core) + thread % NUM_THREADS;
  }
  const int full = tasks / CORE_THREADS, cores = full < 1 ? 1 : full < NUM_CORES ? full : NUM_CORES;
  const int each = tasks / cores, owner = id / each < cores ? id / each : cores - 1, within = id - owner * each;
  if (core != owner) return false;
  if (rule == CONTIGUOUS) return thread == within % CORE_THREADS;
  return within == 0 ? thread == 0 : harts[id] - harts[id - 1] <= 1;
}

typedef struct {
  int rule, tasks;
} trial_t;

static void check(int thread, void *arg) {
  const trial_t *trial = (const trial_t *)arg;
  for (int id = thread; id < trial->tasks; id += THREADS) {
    count(&miscounted, runs[id] != 1);
    count(&misplaced, !is_placed(trial->rule, trial->tasks, id));
    runs[id] = 0;
  }
}

int main(void) {
  static const char *const names[] = {"plain", "contiguous", "cluster"};
  void (*const spawn[])(int, vx_spawn_tasks_cb, void *) = {vx_spawn_tasks, vx_spawn_tasks_contiguous,
                                                           vx_spawn_tasks_cluster};
  const int counts[] = {-1, 0, 1, NUM_THREADS + 1, CORE_THREADS - 1, 2 * CORE_THREADS + 3,
                        THREADS - 1, THREADS, THREADS + 1, MOST};
  for (int rule = PLAIN; rule <= CLUSTER; rule++) {
    for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++) {
      trial_t trial = {rule, counts[i]};
      spawn[rule](trial.tasks, record, &trial.tasks);
      gather();
      vx_spawn_tasks_contiguous(THREADS, check, &trial);
      gather();
    }
    if (vx_core_id() != 0) continue;
    printf("%s: %u strays, %u miscounted, %u misplaced\n", names[rule], strays, miscounted, misplaced);
  }
}
