// vx_split narrows the thread mask to each side, vx_join brings the sides together, and vx_pred stops lanes.
#include "support.h"

static int outer[8], inner[8], joined[8], survivors[8], chosen[8];
static unsigned agreed_token = 1;

static void task(int lane, void *unused) {
  (void)unused;
  const unsigned odd = vx_split(lane % 2);
  outer[lane] = vx_thread_mask();
  if (lane % 2) {
    const unsigned low = vx_split(lane < 4);
    inner[lane] = vx_thread_mask();
    vx_join(low);
  }
  vx_join(odd);
  joined[lane] = vx_thread_mask();
  agreed_token = vx_split(1);
  vx_join(agreed_token);
  chosen[lane] = (int)vx_cmov(lane & 2, 0xA, 0xB);
  vx_pred(lane % 3 == 0, 0);
  survivors[lane] = vx_thread_mask();
}

static void show(const char *name, const int *values) {
  printf("%-9s", name);
  for (int lane = 0; lane < 8; lane++) printf(" %02x", values[lane]);
  puts("");
}

int main(void) {
  vx_spawn_tasks(8, task, NULL);
  if (!gather()) return 0;
  show("outer", outer);
  show("inner", inner);
  show("joined", joined);
  show("chosen", chosen);
  show("survivors", survivors);
  printf("token when all agree: %u\n", agreed_token);
}
