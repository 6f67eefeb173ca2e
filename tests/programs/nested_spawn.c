// A task that spawns is told that it may not.
// status: 134
#include "support.h"

static void task(int id, void *unused) { vx_spawn_tasks(id + 2, task, unused); }

int main(void) { vx_spawn_tasks(1, task, NULL); }
