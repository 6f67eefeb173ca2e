// Votes and shuffles, across a whole warp, in segments, and among the lanes that took a branch.
#include "support.h"

static const char *const names[] = {"all", "any", "uni", "ballot", "up", "down", "idx", "segments", "sum", "some"};
static int results[10][8];

static void task(int lane, void *unused) {
  (void)unused;
  const int value = 10 + lane;
  results[0][lane] = 10 * vx_vote_all(lane < 8) + vx_vote_all(lane < 7);
  results[1][lane] = 10 * vx_vote_any(lane == 7) + vx_vote_any(lane == 8);
  results[2][lane] = 10 * vx_vote_uni(0) + vx_vote_uni(lane == 3);
  results[3][lane] = vx_vote_ballot(lane % 3 == 0);
  results[4][lane] = vx_shfl_up(value, 2, 7, 0);
  results[5][lane] = vx_shfl_down(value, 3, 7, 0);
  results[6][lane] = vx_shfl_idx(value, 7 - lane, 7, 0);
  results[7][lane] = vx_shfl_idx(value, 1, 3, 4);
  int sum = value;
  for (int distance = 4; distance; distance /= 2) sum += vx_shfl_bfly(sum, distance, 7, 0);
  results[8][lane] = sum;
  if (lane >= 5) results[9][lane] = vx_vote_ballot(1);
}

int main(void) {
  vx_spawn_tasks(8, task, NULL);
  if (!gather()) return 0;
  for (int row = 0; row < 10; row++) {
    printf("%-8s", names[row]);
    for (int lane = 0; lane < 8; lane++) printf(" %3d", results[row][lane]);
    puts("");
  }
}
