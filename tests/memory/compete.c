// The unit of each cluster multiplies matrices, while all cores add 1 to each of N words.
#include <common.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/matmul.h>

enum { ROWS = 48, DEPTH = 480, MOST_CLUSTERS = 4 };
static elem_t a[ROWS][DEPTH], b[DEPTH][ROWS];
static wm_result_t c[MOST_CLUSTERS][ROWS][ROWS];
static _Alignas(128) volatile uint32_t from[N], to[N];

static void task(int id, void *unused) {
  (void)unused;
  // No two warps share a line of the L2. If they did, how far they drift apart would decide how often it is fetched.
  for (int i = id / WM_LANES * 4 * WM_LANES + id % WM_LANES; i < N; i += 4 * WM_ALL_THREADS)
    for (int j = 0; j < 4 * WM_LANES; j += WM_LANES) to[i + j] = from[i + j] + 1;
}

int main(void) {
  const bool drives = wm_is_first_core();
  const wm_gemm_t gemm = {.a = a[0], .b = b[0], .c = c[wm_cluster_id()][0], .m = ROWS, .n = ROWS, .k = DEPTH};
  MARK_BEG();
  if (drives && !wm_gemm_start(&gemm)) return 1;
  vx_spawn_tasks_cluster(WM_ALL_THREADS, task, NULL);
  if (drives) wm_wait();
  MARK_END();
}
