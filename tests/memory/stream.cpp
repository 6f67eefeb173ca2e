// Every thread takes part in adding 1 to each of N floats, so the cores read and write 4 N bytes each.
#include <vx_spawn.h>

float x[N], y[N];

static void task(int id, void *) {
  for (int i = id * 4; i < N; i += 1024)
    for (int j = 0; j < 4; j++) y[i + j] = x[i + j] + 1;
}

int main() { vx_spawn_tasks_contiguous(256, task, nullptr); }
