// The hart lets this program off, as Spike does, but hardware would not.
// run: --config gemmini-int8 --target rv64
// says: issued by the hart
#include "faulty.h"

block_t a, c;

int main(void) {
  a[0][0] = 3;
  configure(DIM);
  gemmini_mvin(a, 0);
  gemmini_mvout(c, 0); // <- race
  if (FIXED) gemmini_fence();
  printf("%d\n", c[0][0]); // <- race
}
