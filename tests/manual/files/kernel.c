/* The manual's kernel for a build of one's own. */
#include <vx_print.h>

int main(void) {
  vx_printf("hello\n");
  return 0;
}
