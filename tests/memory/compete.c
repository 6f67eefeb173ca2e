// The unit of each cluster multiplies matrices, while all cores add 1 to each of N words.
#include <common.h>
#include <vx_spawn.h>
#include <warpmesh/clusters.h>
#include <warpmesh/matmul.h>

enum { ROWS = 48, DEPTH = 96, MOST_CLUSTERS = 4 };
static elem_t a[ROWS][DEPTH], b[DEPTH][ROWS];
static wm_result_t c[MOST_CLUSTERS][ROWS][ROWS];
static volatile uint32_t from[N], to[N];

static void task(int id, void *unused) {
  (void)unused;
  for (int i = id; i < N; i += WM_ALL_THREADS) to[i] = from[i] + 1;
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
