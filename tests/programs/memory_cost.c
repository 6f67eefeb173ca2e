// The memory functions take no more cycles than plain loops over aligned words, even when they are not aligned.
// They also work on shared memory and on the print buffer.
#include <gemmini_mmio.h>
#include <string.h>

#include "support.h"

enum { WORDS = 1 << 10, BYTES = 4 * WORDS };
static int a[WORDS + 2], b[WORDS + 2];
int uncached[WORDS];
static volatile size_t bytes = BYTES;
static volatile int sink;

#define CYCLES(work)                              \
  ({                                              \
    const size_t start = csr_read(VX_CSR_MCYCLE); \
    work;                                         \
    __asm__ volatile("" : : : "memory");          \
    csr_read(VX_CSR_MCYCLE) - start;              \
  })
#define LOOP(work) CYCLES(for (int i = 0; i < WORDS; i++) work)
#define WITHIN(limit, name, work) printf("%s: %s\n", name, CYCLES(work) <= limit ? "quick" : "slow")

int main(void) {
  if (vx_core_id()) return 0;
  volatile int *x = a, *y = b;
  char *p = (char *)a, *q = (char *)b;
  LOOP(x[i] = y[i]);  // fills the cache
  const size_t fill = LOOP(x[i] = 0), copy = LOOP(x[i] = y[i]), compare = LOOP(if (x[i] != y[i]) break);
  WITHIN(fill, "memset", memset(p + 1, 0, bytes));
  WITHIN(fill, "memcpy", memcpy(p, q, bytes));
  WITHIN(fill, "memcpy, uncached", memcpy(p, uncached, bytes));
  WITHIN(copy, "memcpy, misaligned", memcpy(p + 1, q + 2, bytes));
  WITHIN(copy, "memmove, down and misaligned", memmove(p + 3, p, bytes));
  WITHIN(compare, "memcmp", sink = memcmp(p, q, bytes));
  WITHIN(compare, "memcmp, misaligned", sink = memcmp(p + 1, q + 2, bytes));

  static const char text[] = "through shared memory and the print buffer, in order\n";
  char *shared = (char *)SMEM_BASE;
  bytes = sizeof text;
  memset(shared, '-', 2 * bytes);
  memcpy(shared + 1, text, bytes);
  memmove(shared + 3, shared + 1, bytes);
  memcpy(PRINT_BUF, shared + 3, bytes);
  return memcmp(shared + 3, text, bytes);
}
