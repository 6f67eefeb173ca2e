// Random use of the whole allocator keeps every block's bytes, reuses memory, and takes no longer in a large heap.
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

enum { SLOTS = 24, STEPS = 400, MANY = 600, MIB = 1 << 20 };

static unsigned char *blocks[SLOTS];
static size_t sizes[SLOTS];
static void *volatile many[MANY], *volatile held;
static unsigned wrong;

static unsigned below(unsigned limit) {
  static uint32_t state = 1;
  return ((state = state * 1664525 + 1013904223) >> 8) % limit;
}

static void expect(const unsigned char *block, size_t bytes, unsigned char value) {
  for (size_t i = 0; i < bytes; i++) wrong += block[i] != value;
}

static void replace(unsigned slot) {
  const size_t bytes = 1 + below(below(8) ? 40 : 600), kind = below(5), alignment = kind < 3 ? 16 : 16u << below(5);
  void *block = blocks[slot];
  expect(blocks[slot], sizes[slot], (unsigned char)slot);
  if (kind) free(block);
  if (kind == 0) block = realloc(block, bytes);
  if (kind == 1) block = malloc(bytes);
  if (kind == 2) block = calloc(bytes, 1);
  if (kind == 3) block = memalign(alignment, bytes);
  if (kind == 4) wrong += posix_memalign(&block, alignment, bytes) != 0;
  if (kind == 0) expect((unsigned char *)block, bytes < sizes[slot] ? bytes : sizes[slot], (unsigned char)slot);
  if (kind == 2) expect((unsigned char *)block, bytes, 0);
  wrong += (uintptr_t)block % alignment != 0 || malloc_usable_size(block) != bytes;
  blocks[slot] = (unsigned char *)memset(block, (int)slot, sizes[slot] = bytes);
}

static size_t cycles_to_allocate(size_t bytes) {
  const size_t start = csr_read(0xB00);
  held = malloc(bytes);
  free(held);
  return csr_read(0xB00) - start;
}

static const char *say(int holds) { return holds ? "yes" : "no"; }

int main(void) {
  if (vx_core_id()) return 0;
  for (unsigned step = 0; step < STEPS; step++) replace(below(SLOTS));
  for (unsigned slot = 0; slot < SLOTS; slot++) free(blocks[slot]);
  printf("%u wrong; all merged: %s\n", wrong, say(mallinfo().ordblks == 1));

  for (unsigned i = 0; i < MANY; i++) many[i] = malloc(20);
  for (unsigned i = 0; i < MANY; i += 2) free(many[i]);
  printf("quick among holes: %s\n", say(cycles_to_allocate(100) < 4000 && cycles_to_allocate(MIB) < 4000));

  unsigned granted = 0;
  for (unsigned i = 0; i < 10; i++) {
    held = malloc(200 * MIB + i * MIB);
    held = realloc(held, 300 * MIB);
    granted += held != NULL;
    free(held);
  }
  printf("%u of 10 large blocks\n", granted);

  unsigned char *const own = (unsigned char *)memset(sbrk(5), 7, 5);
  held = malloc(290 * MIB);
  many[0] = aligned_alloc(4096, 20 * MIB);
  expect(own, 5, 7);
  printf("%u wrong; beyond sbrk: %s\n", wrong, say(held && (uintptr_t)many[0] > (uintptr_t)own));

  const volatile size_t huge = SIZE_MAX / 2 + 2;
  many[0] = calloc(huge, 2), many[2] = malloc(huge), many[4] = realloc(many[1], huge);
  printf("refused: %s\n", say(!many[0] && !many[2] && !many[4] && *(volatile int *)&errno == ENOMEM));
}
