// The store's stride is given in elements.
// says: but 16 by the store configuration
#include "faulty.h"

elem_t a[2 * DIM][2 * DIM], c[2 * DIM][2 * DIM];

static void task(void) {
  configure(2 * DIM);
  gemmini_config_st(FIXED ? sizeof c[0] : 2 * DIM);
  MULTIPLY(2, 2, 2, a, a, c); // <- bad-command
  gemmini_fence();
}
ON_ONE_THREAD(task)
