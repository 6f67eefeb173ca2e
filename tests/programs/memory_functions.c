// memcpy, memmove, memset and memcmp agree with loops over bytes at every alignment, and stay within their ranges.
// machine: virgo-fp32 cores=1
// machine: gemmini-int8 rv64
#include <stdio.h>
#include <string.h>

enum { WORD = sizeof(long), ROOM = 24 * WORD };
typedef volatile unsigned char byte;

// Through pointers, so that the compiler cannot do the work itself.
static void *(*volatile copy)(void *, const void *, size_t) = memcpy;
static void *(*volatile move)(void *, const void *, size_t) = memmove;
static void *(*volatile set)(void *, int, size_t) = memset;
static int (*volatile compare)(const void *, const void *, size_t) = memcmp;

static unsigned char a[ROOM] __attribute__((aligned(8))), b[ROOM] __attribute__((aligned(8)));
static int cases, wrong;

static void number(byte *bytes, int first) {
  for (int at = 0; at < ROOM; at++) bytes[at] = first + at;
}

// `a` was numbered from 0, and then `count` bytes at `to` became `first`, `first + step` and so on.
static void expect(void *result, int to, int count, int first, int step) {
  cases++;
  wrong += result != a + to;
  for (int at = 0; at < ROOM; at++) {
    wrong += a[at] != (unsigned char)(at >= to && at < to + count ? first + (at - to) * step : at);
    ((byte *)a)[at] = at;
  }
}

int main(void) {
  static const int counts[] = {0, 3 * WORD - 1, 3 * WORD, 11 * WORD + 1, 20 * WORD + WORD / 2};
  number(a, 0), number(b, 77);
  for (unsigned which = 0; which < sizeof counts / sizeof *counts; which++) {
    const int count = counts[which];
    for (int to = 1; to <= WORD; to++) {
      expect(set(a + to, 0x1F0, count), to, count, 0xF0, 0);
      for (int from = 1; from <= WORD; from++) {
        expect(move(a + to, a + from, count), to, count, from, 1);
        expect(move(a + to + WORD, a + from, count), to + WORD, count, from, 1);
        void *result = copy(a + to, b + from, count);
        wrong += compare(a + to, b + from, count) != 0;
        for (int at = count - 1; at >= 0; at -= 3 * WORD + 1) {
          a[to + at] ^= 0x80;
          const int order = compare(a + to, b + from, count);
          wrong += order == 0 || (order > 0) != (a[to + at] > b[from + at]);
          a[to + at] ^= 0x80;
        }
        expect(result, to, count, 77 + from, 1);
      }
    }
  }
  printf("%d wrong, %s\n", wrong, cases == 5 * WORD * (1 + 3 * WORD) ? "all tried" : "some left out");
}
