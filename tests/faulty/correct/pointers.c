// What correct programs, their compilers and the C library do with pointers. Runs on the cluster and on the hart.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#endif

#define APART __attribute__((noinline))
enum { N = 37 };

static int first[N], second[N], third[N];
static char odd[7], text[11] = "0123456789";
static __thread int own[5];
static int listed[3] __attribute__((section(".listed"))) = {1, 2, 3}, last __attribute__((section(".listed"))) = 4;
static int *const ends[] = {first + N, second + N};
static volatile int count = N, far = 1000;

typedef struct node {
  int value;
  struct link {
    struct link *next;
  } link;
} node_t;

static APART void add(int *to, const int *a, const int *b, int n) {
  for (int i = 0; i < n; i++) to[i] = a[i] + b[n - 1 - i];
}

static APART int *choose(int *a, int *b, uintptr_t mask) {
  return (int *)(((uintptr_t)a & mask) | ((uintptr_t)b & ~mask));
}

static int compare(const void *a, const void *b) { return **(int *const *)b - **(int *const *)a; }

static void arithmetic(void) {
  for (int i = far; i < far + count; i++) first[i - 1000] = second[i - 1000] = i - 1000;
  add(third, first, second, count);
  assert(third[5] == N - 1 && ends[count - N][-1] == N - 1);

  const volatile uintptr_t distance = (uintptr_t)second - (uintptr_t)first, words = (intptr_t)distance >> 2;
  assert(*(int *)((uintptr_t)&first[2] + distance) == 2 && *(int *)((uintptr_t)&first[3] + words * 4) == 3);
  const volatile uintptr_t both = (uintptr_t)first ^ (uintptr_t)third;
  assert(*(int *)(both ^ (uintptr_t)first) == N - 1);
  assert(choose(first, third, count - N)[1] == N - 1 && choose(first, third, N - 1 - count)[1] == 1);

  for (int i = 0; i < count - N + 3; i++) last += listed[i]++ + own[i]++;
  assert(last == 10);
}

/* A pointer that is copied a byte at a time loses its origin, and leaves none behind in the word that it replaces. */
static void copies(void) {
  int *volatile from = &second[4], *volatile to = first;
  for (size_t i = 0; i < sizeof to; i++) ((volatile char *)&to)[i] = ((volatile char *)&from)[i];
  volatile int local[N] = {0};
  assert(*to == 4 && local[to - second] == 0 && local[ends[1] - to] == 0);

  int *sorted[] = {&first[1], &third[0], &second[7]};
  qsort(sorted, 3, sizeof *sorted, compare);
  assert(*sorted[0] == N - 1 && *sorted[1] == 7 && *sorted[2] == 1);
}

static void strings(void) {
  for (size_t length = 0; length < (size_t)count - N + sizeof odd; length++) {
    char *const copy = strndup(text + length % 4, length), *const twin = strdup(copy);
    assert(strlen(strcpy(odd, copy)) == length && !strcmp(copy, twin) && !memcmp(odd, twin, length + 1));
    assert(!strchr(copy, 'x') && !memchr(twin, 'x', length));
    free(copy);
    free(twin);
  }
  for (size_t bytes = count - N; bytes < 70; bytes += 23) {
    for (size_t skip = 0; skip < 4; skip++) {
      char *const from = memset(malloc(bytes + skip), 1, bytes + skip), *const to = malloc(bytes + 1);
      memmove(memcpy(to + 1, from + skip, bytes), to + 1 + (bytes > 0), bytes - (bytes > 0));
      assert(!bytes || ((volatile char *)to)[bytes] == 1);
      free(from);
      free(to);
    }
  }
  assert(snprintf(odd, sizeof odd, "%.1f%s", 0.5 * count, text + 8) == 6);
}

static void heap(void) {
  node_t *nodes = malloc(sizeof *nodes);
  char *const taken = sbrk(10);
  struct link *volatile link = &nodes->link;
  const uintptr_t old = (uintptr_t)nodes;
  nodes->value = 9;
  nodes = realloc(nodes, (size_t)far * sizeof *nodes);
  link = (struct link *)((uintptr_t)link + ((uintptr_t)nodes - old));
  assert(((node_t *)((char *)link - offsetof(node_t, link)))->value == 9);
  ((volatile char *)taken)[9] = 1;
  *(volatile char *)(((uintptr_t)nodes + 63) & ~(uintptr_t)63) = 1;
  free(nodes);
}

int main(void) {
#if __riscv_xlen == 32
  if (vx_core_id()) return 0;
#endif
  arithmetic();
  copies();
  strings();
  heap();
}
