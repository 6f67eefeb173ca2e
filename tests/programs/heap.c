// Threads that allocate at once get separate blocks, and a request that cannot be met gets null.
#include <stdlib.h>
#include <string.h>

#include "support.h"

#define TASKS 40

static unsigned char *blocks[TASKS];
static unsigned intact;

static void fill(int id, void *unused) {
  (void)unused;
  blocks[id] = (unsigned char *)malloc(1);
  blocks[id] = (unsigned char *)realloc(blocks[id], 10 + id);
  memset(blocks[id], id, 10 + id);
}

static void check(int id, void *unused) {
  (void)unused;
  for (int i = 0; i < 10 + id; i++) count(&intact, blocks[id][i] == id);
  free(blocks[id]);
}

int main(void) {
  vx_spawn_tasks_cluster(TASKS, fill, NULL);
  gather();
  vx_spawn_tasks_cluster(TASKS, check, NULL);
  if (!gather()) return 0;
  void *volatile too_much = malloc(1 << 30);
  printf("%u bytes intact; a gibibyte is %s\n", intact, too_much ? "granted" : "refused");
}
