/* The cluster's runtime: entering and leaving `main`, the console, and the spawn functions. */
#include <stdlib.h>
#include <unistd.h>
#include <vx_intrinsics.h>
#include <vx_print.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/isa.h>

#include "platform.h"

#define ALL_CORES (WM_CLUSTERS * WM_CORES)
#define CORE_THREADS (WM_WARPS * WM_LANES)

/* One core's tasks in a spawn. Its thread t starts at id `first + t / WM_LANES * warp_step + t % WM_LANES` and goes on
 * in steps of `pass_step` while below `end`; or, if `run` is set, takes that many ids in a row. */
typedef struct {
  vx_spawn_tasks_cb task; /* null while the core is in `main` */
  void *arg;
  unsigned first, end, warp_step, pass_step;
  unsigned run, longer_runs; /* the first `longer_runs` threads take one id more */
} task_range_t;

static task_range_t ranges[ALL_CORES];

/* In cluster_start.S: runs wm_run_thread on the core's first threads, which fill this many warps, and waits. */
void wm_launch(unsigned threads, unsigned warps);

static unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }

static bool in_main(void) { return vx_hart_id() % CORE_THREADS == 0 && !ranges[vx_core_id()].task; }

void wm_enter(void) {
  static uint32_t constructed;
  static char *no_arguments[1];
  if (vx_core_id() == 0) {
    wm_construct();
    __atomic_exchange_n(&constructed, 1, __ATOMIC_RELEASE);
  }
  wm_await(&constructed, 1);
  exit(main(0, no_arguments));
}

bool wm_leave(void) {
  static uint32_t left;
  return in_main() && __atomic_add_fetch(&left, 1, __ATOMIC_ACQ_REL) == ALL_CORES;
}

void wm_global_barrier(void) {
  static uint32_t arrivals; /* at this meeting and all earlier ones */
  const uint32_t all_here = (__atomic_fetch_add(&arrivals, 1, __ATOMIC_ACQ_REL) / WM_CLUSTERS + 1) * WM_CLUSTERS;
  wm_await(&arrivals, all_here);
}

void _exit(int status) {
  *(volatile int *)WM_EXIT_STATUS = status;
  for (;;) vx_tmc_zero();
}

void wm_console_put(char character) {
  ((volatile char *)WM_CONSOLE)[(unsigned)vx_hart_id() % WM_CONSOLE_BYTES] = character;
}

void vx_putchar(int character) { wm_console_put((char)character); }

int vx_vprintf(const char *format, va_list arguments) { return vprintf(format, arguments); }

int vx_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vprintf(format, arguments);
  va_end(arguments);
  return length;
}

void vx_putint(int value, int base) {
  char digits[sizeof value * 8 + 1];
  if (itoa(value, digits, base)) fputs(digits, stdout);
}

void vx_putfloat(float value, int precision) { printf("%.*f", precision, (double)value); }

void wm_run_thread(void) {
  const task_range_t range = ranges[vx_core_id()];
  const unsigned warp = (unsigned)vx_warp_id(), lane = (unsigned)vx_thread_id();
  unsigned id = range.first + warp * range.warp_step + lane, end = range.end;
  if (range.run) {
    const unsigned thread = warp * WM_LANES + lane;
    id = range.first + thread * range.run + min(thread, range.longer_runs);
    end = id + range.run + (thread < range.longer_runs);
  }
  for (; id < end; id += range.pass_step) range.task((int)id, range.arg);
}

static void launch(task_range_t range, unsigned threads) {
  if (!in_main()) {
    fputs("vx_spawn_tasks: only main may spawn tasks\n", stderr);
    abort();
  }
  if (threads == 0) return;
  task_range_t *const mine = &ranges[vx_core_id()];
  *mine = range;
  wm_launch(threads, (threads + WM_LANES - 1) / WM_LANES);
  mine->task = NULL;
}

/* This core's range of ids, with neighbouring threads on neighbouring ids. */
static task_range_t range_of_core(int count, vx_spawn_tasks_cb task, void *arg) {
  const unsigned tasks = count < 0 ? 0 : (unsigned)count, core = (unsigned)vx_core_id();
  const unsigned cores = tasks < CORE_THREADS ? 1 : min(ALL_CORES, tasks / CORE_THREADS), each = tasks / cores;
  const unsigned first = core < cores ? core * each : tasks, end = core + 1 < cores ? first + each : tasks;
  return (task_range_t){task, arg, .first = first, .end = end, .warp_step = WM_LANES, .pass_step = CORE_THREADS};
}

void vx_spawn_tasks_contiguous(int count, vx_spawn_tasks_cb task, void *arg) {
  const task_range_t range = range_of_core(count, task, arg);
  launch(range, min(range.end - range.first, CORE_THREADS));
}

void vx_spawn_tasks(int count, vx_spawn_tasks_cb task, void *arg) {
  task_range_t range = range_of_core(count, task, arg);
  const unsigned tasks = range.end - range.first;
  if (tasks > CORE_THREADS) {
    range.run = tasks / CORE_THREADS;
    range.longer_runs = tasks % CORE_THREADS;
    range.pass_step = 1;
  }
  launch(range, min(tasks, CORE_THREADS));
}

void vx_spawn_tasks_cluster(int count, vx_spawn_tasks_cb task, void *arg) {
  const unsigned core = (unsigned)vx_core_id(), round = WM_CORES * WM_LANES, end = count < 0 ? 0 : (unsigned)count;
  const unsigned first = core / WM_CORES * WM_CORES * CORE_THREADS + core % WM_CORES * WM_LANES;
  const unsigned span = end - min(first, end), threads = span / round * WM_LANES + min(span % round, WM_LANES);
  const unsigned all = ALL_CORES * CORE_THREADS;
  launch((task_range_t){task, arg, .first = first, .end = end, .warp_step = round, .pass_step = all},
         min(threads, CORE_THREADS));
}

void vx_wspawn_wait(void) {
  /* Exactly a read and a branch, which the simulator can tell from work when it looks for a deadlock. */
  unsigned warps;
  __asm__ volatile("1: csrr %0, %1\n  bne %0, %2, 1b" : "=&r"(warps) : "i"(VX_CSR_WARP_MASK), "r"(1) : "memory");
}

void vx_serial(vx_serial_cb callback, void *arg) {
  const unsigned me = 1u << vx_thread_id();
  for (unsigned waiting = (unsigned)vx_vote_ballot(1); waiting; waiting &= waiting - 1) {
    if ((waiting & -waiting) == me) callback(arg);
    vx_vote_all(1); /* the others wait here for that lane */
  }
}
