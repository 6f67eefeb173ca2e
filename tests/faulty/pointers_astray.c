// One stray access for each kind of object, on the cluster or on the hart. Most land in other objects.
// says: just past the end of `zeroed`, which has 256 bytes
// says: 4 bytes before `zeroed`
// says: 144 bytes past the end of `filled`
// says: 4194048 bytes past the end of `hidden`
// says: just past the end of `constant`
// says: `inner`, which has 12 bytes
// says: `small`, which has 4 bytes
// says: `placed`, which has 8 bytes
// says: `own`, which has 20 bytes
// says: just past the end of `text`, which has 5 bytes
// says: past the end of a heap block of 24 bytes
// says: the start of a freed heap block of 24 bytes
// says: which is code or a constant
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef FIXED
#define FIXED 0
#endif
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

int zeroed[64], filled[64] = {1}, small;
static int hidden[64];
static const int constant[4] = {1, 2, 3, 4};
static int placed[2] __attribute__((section(".own"))) = {1}, beside[2] __attribute__((section(".own"))) = {2};
static __thread int own[5];
static char text[5] __attribute__((aligned(8))), *volatile word = text;
static volatile int *volatile start = filled, sink;

// The index, or 0 in the corrected program. The compiler sees neither.
static __attribute__((noinline)) int stray(int index) { return sink = FIXED ? 0 : index, sink; }
#define AT(array, index) (((volatile int *)(array))[stray(index)])

static void variables(void) {
  static int inner[3];
  AT(zeroed, 64);       // <- out-of-bounds
  AT(zeroed, -1);       // <- out-of-bounds
  AT(start, 100);       // <- out-of-bounds
  AT(hidden, 0x100000); // <- out-of-bounds
  AT(constant, 4);      // <- out-of-bounds
  AT(inner, 3);         // <- out-of-bounds
  AT(&small, 1);        // <- out-of-bounds
  AT(beside, 1) = 1;
  AT(placed, 2);                 // <- out-of-bounds
  AT(own, 5);                    // <- out-of-bounds
  memset(word, 0, 5 + stray(1)); // <- out-of-bounds
}

static void blocks(void) {
  int *volatile first = malloc(24); // <- out-of-bounds
  int *volatile second = malloc(24), *volatile old = first;
  sink = AT(first, 12) + AT(second, 0); // <- out-of-bounds
  first = realloc(first, 4000);         // <- out-of-bounds
  AT(FIXED ? first : old, 0);           // <- out-of-bounds
}

static void wild(void) {
  AT(FIXED ? (uintptr_t)zeroed : 0x88000000, 0) = 1; // <- out-of-bounds
  AT(FIXED ? zeroed : constant, 0) = 1;              // <- out-of-bounds
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id()) return 0;
#endif
  variables();
  blocks();
  wild();
}
