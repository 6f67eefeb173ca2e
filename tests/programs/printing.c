// Every way to print. Lines printed at once by the lanes of a warp stay whole.
#include <vx_print.h>

#include "gemmini_mmio.h"
#include "support.h"

static void together(int id, void *unused) {
  (void)id, (void)unused;
  printf("%s %d\n", "together", 3);
}

static void introduce(void *word) { vx_printf("%s %d\n", (const char *)word, vx_thread_id()); }

static void in_turn(int id, void *word) {
  if (id % 3) vx_serial(introduce, word);
}

int main(void) {
  if (vx_core_id() != 0) return 0;
  puts("puts");
  fprintf(stderr, "%5d|%-4s|%#x|%.3f|%g|%lld\n", -42, "ab", 255u, 3.14159, 1e-10, 1LL << 40);
  vx_putint(-17, 10);
  vx_putchar(' ');
  vx_putint(-1, 2);
  vx_putchar(' ');
  vx_putfloat(-2.5f, 2);
  vx_putchar('\n');
  sprintf(PRINT_BUF, "a constant in the print buffer\n");
  sprintf(PRINT_BUF, "%d then ", 1);
  snprintf(PRINT_BUF, 16, "shorter\n");
  vx_spawn_tasks(3, together, NULL);
  vx_spawn_tasks(8, in_turn, (void *)"lane");
  printf("input is %s\n", getchar() == EOF ? "empty" : "there");
}
